"""The bald parts of a face: eyes and nose."""

from dataclasses import dataclass

import numpy as np

from sculpt import MIRROR, Field, Floats, Ints, Point, cast, frame, length, unit, vec
from surface import Mesh

SEGMENTS = 32
ANGLES = np.linspace(0, 2 * np.pi, SEGMENTS, endpoint=False, dtype=np.float64)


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


def _loft(front: Floats, rings: Floats, back: Floats) -> tuple[Mesh, Ints]:
    """Closes a stack of rings with two poles; also gives each triangle's band, counted from the front."""
    faces, bands = [], []
    last = len(rings) * SEGMENTS
    for i in range(SEGMENTS):
        j = (i + 1) % SEGMENTS
        faces += [(last, i, j), (last + 1, last - SEGMENTS + j, last - SEGMENTS + i)]
        bands += [0, len(rings)]
        for ring in range(1, len(rings)):
            inner, outer = (ring - 1) * SEGMENTS, ring * SEGMENTS
            faces += [(inner + i, outer + i, outer + j), (inner + i, outer + j, inner + j)]
            bands += [ring, ring]
    return Mesh(np.vstack([*rings, front, back]), np.array(faces)), np.array(bands)


@dataclass(frozen=True)
class Eye:
    """The left eye: an almond-shaped dome laid on the head, so it fits any skull. Sizes are half-sizes."""

    centre: Point
    facing: Point
    slant: float
    width: float
    height: float
    iris: float
    pupil: tuple[float, float]

    def _almond(self, angle: Floats) -> Floats:
        """The lids' distance from the centre: two circular arcs that meet at the corners."""
        offset = (self.width**2 - self.height**2) / (2 * self.height)
        rise = offset * np.abs(np.sin(angle - self.slant))
        return vec(np.sqrt(rise**2 + self.width**2) - rise)

    def _axes(self) -> Floats:
        across = unit(np.cross(vec((0, 1, 0)), vec(self.facing)))
        return frame(np.cross(vec(self.facing), across), self.facing)

    def clearance(self, p: Floats) -> Floats:
        """Roughly how far points are outside the lids of the nearer eye."""
        q = (np.column_stack([np.abs(p[:, 0]), p[:, 1:]]) - self.centre) @ self._axes().T
        flat = length(q[:, :2]) - self._almond(np.arctan2(q[:, 1], q[:, 0]))
        return vec(np.maximum(flat, np.abs(q[:, 2]) - 1.5 * self.width))

    def pair(self, head: Field, joint: str, iris_colour: Point) -> Feature:
        across, up, out = self._axes()
        lids = self._almond(ANGLES)
        iris = np.minimum(self.iris, lids * (0.8 - 0.07 * np.sin(ANGLES)))
        pupil = 1 / np.hypot(np.cos(ANGLES) / self.pupil[0], np.sin(ANGLES) / self.pupil[1])
        pupil = np.minimum(pupil, iris * 0.95)
        spokes = np.outer(np.cos(ANGLES), across) + np.outer(np.sin(ANGLES), up)
        start = self.centre + out * 2 * self.width
        rings = []
        for radius in (pupil / 2, pupil, (pupil + iris) / 2, iris, lids):
            bulge = self.height * (0.05 + 0.22 * (1 - (radius / lids) ** 2))
            rings.append(cast(head, start + spokes * radius[:, None], -out) + np.outer(bulge, out))
        middle = cast(head, start[None], -out)[0]
        rings.append(rings[-1] + (spokes * 0.05 - out * 0.25) * self.height)
        left, bands = _loft(middle + out * self.height * 0.27, vec(rings), middle - out * self.height)
        mesh = Mesh(
            np.vstack([left.points, left.points * MIRROR]),
            np.vstack([left.faces, left.faces[:, ::-1] + len(left.points)]),
        )
        materials = (Material("Pupil", (0.004, 0.003, 0.003), 0.1), Material("Iris", iris_colour, 0.1))
        return Feature("Eyes", joint, mesh, materials, np.tile(np.isin(bands, (2, 3)), 2).astype(np.int64))


def nose(joint: str, centre: Point, radii: Point, colour: Point) -> Feature:
    """A rounded triangle, broad above and narrow below."""
    arc = np.linspace(0, np.pi, 10)[1:-1, None]
    x, y = np.sin(arc) ** 0.8 * np.cos(ANGLES), np.sin(arc) ** 0.8 * np.sin(ANGLES)
    rings = np.stack([x * (1 + 0.35 * y), y - 0.18 * y * y, np.cos(arc) + 0 * x], axis=2)
    ball, bands = _loft(vec((0, 0, 1)), rings, vec((0, 0, -1)))
    mesh = Mesh(ball.points * radii + centre, ball.faces)
    return Feature("Nose", joint, mesh, (Material("Nose", colour, 0.4),), bands * 0)
