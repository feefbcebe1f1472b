"""Parts of the body that several species have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rig import FORE, HIND, Skeleton, paired_chain
from sculpt import Floats, Part, Point, carve, cone, ellipsoid, frame, moved, vec


@dataclass(frozen=True)
class Ear:
    """The left ear: a flattened leaf, hollow on the side it is `facing`."""

    root: Point
    tip: Point
    facing: Point
    waist: float  # How far from the root the hollow is widest.
    radii: tuple[float, float, float]  # At the root, waist and tip.

    def _axes(self) -> Floats:
        return frame(vec(self.tip) - self.root, self.facing)

    def local(self, p: Floats) -> Floats:
        """Points as distances from the root: across, towards the tip, and out of the hollow."""
        return vec((p - self.root) @ self._axes().T)

    def hollow(self, p: Floats) -> Floats:
        _, wide, narrow = self.radii
        start = moved(self.root, vec((0, self.waist, 0.49 * wide)) @ self._axes())
        end = moved(self.tip, vec((0, 0.44 * (narrow - wide), 0.8 * narrow)) @ self._axes())
        return cone(start, end, 0.81 * wide, 0.65 * narrow, 0.75, self.facing)(p)

    def field(self, p: Floats) -> Floats:
        waist = moved(self.root, self.waist * self._axes()[1])
        base = cone(self.root, waist, *self.radii[:2], 0.62, self.facing)
        point = cone(waist, self.tip, *self.radii[1:], 0.62, self.facing)
        return carve(lambda q: np.minimum(base(q), point(q)), self.hollow, 0.135 * self.radii[1])(p)

    def part(self, blend: float) -> Part:
        return Part("ear.L", self.field, blend)


@dataclass(frozen=True)
class HoofedLeg:
    """A left leg, from the shoulder or hip down to where it sinks into its hoof."""

    fore: bool
    joints: tuple[Point, Point, Point, Point]  # The last is the fetlock.
    radii: tuple[float, float, float, float]

    def _bones(self) -> Sequence[str]:
        return FORE if self.fore else HIND

    def paw(self) -> str:
        return f"{self._bones()[3]}.L"

    def sole(self) -> Point:
        x, y, z = self.joints[3]
        return x, 0.0, z + 0.2 * y

    def skeleton(self) -> Skeleton:
        return paired_chain("chest" if self.fore else "hips", self._bones(), [*self.joints, self.sole()])

    def parts(self) -> list[Part]:
        upper, middle, lower, paw = (f"{bone}.L" for bone in self._bones())
        top, elbow, knee, fetlock = self.joints
        broad, thick, knobbly, slim = self.radii
        coronet = moved(self.sole(), (0, 0.72 * fetlock[1], -0.07 * fetlock[1]))
        return [
            Part(upper, cone(top, elbow, broad, thick, 0.8), 0.6 * broad),
            Part(middle, cone(elbow, knee, thick, 0.9 * knobbly, 0.88), 0.4 * thick),
            Part(lower, ellipsoid(knee, (knobbly, 1.25 * knobbly, knobbly)), 0.4 * slim),
            Part(lower, cone(knee, fetlock, 0.95 * slim, 0.92 * slim), 0.5 * slim),
            Part(paw, cone(fetlock, coronet, slim, 1.1 * slim), 0.3 * slim),
        ]
