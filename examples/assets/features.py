"""The bald parts: eyes, noses, horns and hooves.

The renderer gives a clear coat to whatever has a roughness under 0.5.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anatomy import HoofedLeg
from sculpt import Field, Floats, Ints, Point, cast, folded, frame, length, rounded, unit, vec
from surface import Mesh

EYE_ROUGHNESS, NOSE_ROUGHNESS, HORN_ROUGHNESS, HOOF_ROUGHNESS = 0.1, 0.3, 0.48, 0.6


def _circle(segments: int) -> Floats:
    return np.linspace(0, 2 * np.pi, segments, endpoint=False, dtype=np.float64)


ANGLES = _circle(32)


@dataclass(frozen=True)
class Material:
    name: str
    colour: Point
    roughness: float


@dataclass(frozen=True)
class Feature:
    """A rigid mesh on one joint. `slots` picks each triangle's material."""

    name: str
    joint: str
    mesh: Mesh
    materials: tuple[Material, ...]
    slots: Ints


def _plain(name: str, joint: str, mesh: Mesh, material: Material) -> Feature:
    return Feature(name, joint, mesh, (material,), np.zeros(len(mesh.faces), np.int64))


def _pair(name: str, left: Mesh, materials: tuple[Material, ...], slots: Ints) -> Feature:
    """Something on each side of the head."""
    return Feature(name, "head", left.joined(left.mirrored()), materials, np.tile(slots, 2))


def _loft(front: Floats, rings: Floats, back: Floats) -> tuple[Mesh, Ints]:
    """Closes a stack of rings with two poles; also gives each triangle's band, counted from the front."""
    faces, bands = [], []
    segments = rings.shape[1]
    last = len(rings) * segments
    for i in range(segments):
        j = (i + 1) % segments
        faces += [(last, i, j), (last + 1, last - segments + j, last - segments + i)]
        bands += [0, len(rings)]
        for ring in range(1, len(rings)):
            inner, outer = (ring - 1) * segments, ring * segments
            faces += [(inner + i, outer + i, outer + j), (inner + i, outer + j, inner + j)]
            bands += [ring, ring]
    return Mesh(np.vstack([*rings, front, back]), np.array(faces)), np.array(bands)


@dataclass(frozen=True)
class Patch:
    """An almond laid on the left or middle of the head, so it fits any skull. Sizes are half-sizes."""

    centre: Point
    facing: Point
    slant: float
    width: float
    height: float

    def outline(self, angle: Floats) -> Floats:
        """The edge's distance from the centre: two circular arcs that meet at the corners."""
        offset = (self.width**2 - self.height**2) / (2 * self.height)
        rise = offset * np.abs(np.sin(angle - self.slant))
        return vec(np.sqrt(rise**2 + self.width**2) - rise)

    def _axes(self) -> Floats:
        across = unit(np.cross(vec((0, 1, 0)), vec(self.facing)))
        return frame(np.cross(vec(self.facing), across), self.facing)

    def clearance(self, p: Floats) -> Floats:
        """Roughly how far points are outside the edge, on the nearer side."""
        q = (folded(p) - self.centre) @ self._axes().T
        flat = length(q[:, :2]) - self.outline(np.arctan2(q[:, 1], q[:, 0]))
        return vec(np.maximum(flat, np.abs(q[:, 2]) - 1.5 * self.width))

    def dome(self, head: Field, radii: Sequence[Floats], rim: float, bulge: float) -> tuple[Mesh, Ints]:
        """Rings at `radii` and at the edge, raised by `rim` and, in the middle, by `bulge` more."""
        across, up, out = self._axes()
        edge = self.outline(ANGLES)
        spokes = np.outer(np.cos(ANGLES), across) + np.outer(np.sin(ANGLES), up)
        start = self.centre + out * 2 * self.width
        rings = []
        for radius in (*radii, edge):
            lift = rim + bulge * (1 - (radius / edge) ** 2)
            rings.append(cast(head, start + spokes * radius[:, None], -out) + np.outer(lift, out))
        middle = cast(head, start[None], -out)[0]
        rings.append(rings[-1] + (spokes * 0.05 - out * 0.2) * self.height - out * rim)
        return _loft(middle + out * (rim + bulge), vec(rings), middle - out * self.height)


@dataclass(frozen=True)
class Eye(Patch):
    iris: float
    pupil: tuple[float, float]

    def pair(self, head: Field, iris_colour: Point) -> Feature:
        # A ring of iris all round the pupil stares, so the upper lid hides that part of it.
        above = np.maximum(np.sin(ANGLES), 0.0)
        iris = np.minimum(self.iris, self.outline(ANGLES) * (0.86 - 0.12 * above))
        pupil = 1 / np.hypot(np.cos(ANGLES) / self.pupil[0], np.sin(ANGLES) / self.pupil[1])
        pupil = np.minimum(pupil * (1 + 0.6 * above**2), iris * 0.99)
        radii = (pupil / 2, pupil, (pupil + iris) / 2, iris)
        left, bands = self.dome(head, radii, 0.05 * self.height, 0.3 * self.height)
        materials = (
            Material("Pupil", (0.004, 0.003, 0.003), EYE_ROUGHNESS),
            Material("Iris", iris_colour, EYE_ROUGHNESS),
        )
        return _pair("Eyes", left, materials, np.isin(bands, (2, 3)).astype(np.int64))


@dataclass(frozen=True)
class NosePad(Patch):
    """A grazer's flat nose: a shield, broad above and narrow below."""

    taper: float
    nostril: Patch

    def outline(self, angle: Floats) -> Floats:
        oval = 1 / np.hypot(np.cos(angle) / self.width, np.sin(angle) / self.height)
        square = np.arctan2(np.sin(angle) / self.height, np.cos(angle) / self.width)
        return vec(oval * (1 + self.taper * np.sin(3 * square)))

    def features(self, head: Field, colour: Point) -> list[Feature]:
        lift = 0.07 * self.height
        pad, _ = self.dome(head, [self.outline(ANGLES) * k for k in (0.3, 0.6, 0.85)], lift, 0.0)
        left, bands = self.nostril.dome(head, [self.nostril.outline(ANGLES) / 2], 1.4 * lift, 0.0)
        return [
            _plain("Nose", "head", pad, Material("Nose", colour, NOSE_ROUGHNESS)),
            # Matte, so that they read as holes.
            _pair("Nostrils", left, (Material("Nostril", (0.005, 0.004, 0.004), 0.9),), bands * 0),
        ]


def button_nose(centre: Point, radii: Point, colour: Point) -> Feature:
    """A rounded triangle, broad above and narrow below."""
    arc = np.linspace(0, np.pi, 10)[1:-1, None]
    x, y = np.sin(arc) ** 0.8 * np.cos(ANGLES), np.sin(arc) ** 0.8 * np.sin(ANGLES)
    rings = np.stack([x * (1 + 0.35 * y), y - 0.18 * y * y, np.cos(arc) + 0 * x], axis=2)
    ball, _ = _loft(vec((0, 0, 1)), rings, vec((0, 0, -1)))
    mesh = Mesh(ball.points * radii + centre, ball.faces)
    return _plain("Nose", "head", mesh, Material("Nose", colour, NOSE_ROUGHNESS))


def horns(path: Sequence[Point], radii: Sequence[float], colour: Point) -> Feature:
    """A pair, from the left one's `path`, root first. It must not run along Z."""
    knots = rounded(np.column_stack([path, radii]), 2)[::-1]
    centres, around = knots[:, :3], _circle(14)
    rings = []
    for centre, radius, heading in zip(centres, knots[:, 3], np.gradient(centres, axis=0), strict=True):
        across, _, front = frame(heading, (0, 0, 1))
        rings.append(centre + radius * (np.outer(np.cos(around), across) + np.outer(np.sin(around), front)))
    left, bands = _loft(centres[0] + radii[-1] * unit(centres[0] - centres[1]), vec(rings), centres[-1])
    return _pair("Horns", left, (Material("Horn", colour, HORN_ROUGHNESS),), bands * 0)


def hooves(leg: HoofedLeg, colour: Point) -> list[Feature]:
    """The cloven hooves of a leg and its twin."""
    radius, height = 1.22 * leg.radii[3], 0.7 * leg.joints[3][1]
    around = _circle(12)
    # One toe's plan: flat against the cleft, and drawn in towards it at the front.
    z = -np.sin(around)
    x = np.maximum(np.cos(around), -0.5) * (0.62 - 0.1 * z) + 0.36
    profile = ((1.0, 0.8, -0.1), (0.8, 0.98, -0.06), (0.12, 1.12, 0.16), (0.0, 1.08, 0.16), (0.0, 0.9, 0.16))
    rings = [np.column_stack([x * k, 0 * x + y, z * k + ahead]) for y, k, ahead in profile]
    toe, _ = _loft(vec((0.36, 1, 0)), vec(rings), vec((0.36, 0, 0)))
    hoof = toe.joined(toe.mirrored())
    left = Mesh(hoof.points * (radius, height, radius) + leg.sole(), hoof.faces)
    material = Material("Hoof", colour, HOOF_ROUGHNESS)
    sides = {leg.paw(): left, leg.paw().replace(".L", ".R"): left.mirrored()}
    return [_plain(f"Hoof {joint}", joint, mesh, material) for joint, mesh in sides.items()]
