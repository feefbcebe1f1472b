"""Shapes as blended signed distance fields.

Every module here works in glTF's frame: metres, +Y up, +Z forward, +X to the animal's left.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Point = tuple[float, float, float]
Field = Callable[[Floats], Floats]

MIRROR = np.array([-1.0, 1.0, 1.0])


def vec(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def length(v: Floats) -> Floats:
    return vec(np.linalg.norm(v, axis=-1))


def unit(v: ArrayLike) -> Floats:
    return vec(vec(v) / np.maximum(length(vec(v)), 1e-12)[..., None])


def folded(p: Floats) -> Floats:
    """Points mirrored onto the left half."""
    return np.column_stack([np.abs(p[:, 0]), p[:, 1:]])


def moved(point: Point, by: ArrayLike) -> Point:
    x, y, z = point + vec(by)
    return x, y, z


def ramp(start: float, end: float, x: ArrayLike) -> Floats:
    """Smoothstep from 0 at `start` to 1 at `end`, in either direction."""
    t = np.clip((vec(x) - start) / (end - start), 0.0, 1.0)
    return vec(t * t * (3.0 - 2.0 * t))


def frame(up: ArrayLike, forward: ArrayLike) -> Floats:
    """Orthonormal rows: across, exactly `up`, and as near to `forward` as that allows."""
    y = unit(up)
    x = unit(np.cross(y, vec(forward)))
    return vec([x, y, np.cross(x, y)])


def ellipsoid(centre: Point, radii: Point, up: Point = (0, 1, 0)) -> Field:
    axes = frame(up, (0, 0, 1))

    def field(p: Floats) -> Floats:
        q = (p - centre) @ axes.T / radii + 1e-9
        k = length(q)
        return k * (k - 1.0) / length(q / radii)

    return field


def cone(a: Point, b: Point, ra: float, rb: float, thin: float = 1.0, along: Point = (1, 0, 0)) -> Field:
    """A tapered capsule, scaled by `thin` in the direction `along`."""
    axis = vec(b) - a
    flat = frame(axis, along)[2]

    def field(p: Floats) -> Floats:
        q = p - a
        q = q + np.outer(q @ flat, flat) * (1.0 / thin - 1.0)
        t = np.clip(q @ axis / (axis @ axis), 0.0, 1.0)
        return vec((length(q - np.outer(t, axis)) - (ra + (rb - ra) * t)) * min(thin, 1.0) ** 0.5)

    return field


def soft_min(a: Floats, b: Floats, blend: float) -> Floats:
    h = np.maximum(blend - np.abs(a - b), 0.0) / blend
    return vec(np.minimum(a, b) - h * h * blend / 4.0)


def carve(field: Field, hollow: Field, blend: float) -> Field:
    return lambda p: -soft_min(-field(p), hollow(p), blend)


@dataclass(frozen=True)
class Part:
    """A lump of flesh that follows `joint` and melts into the parts before it over `blend` metres."""

    joint: str
    field: Field
    blend: float

    def mirrored(self) -> "Part":
        return replace(self, joint=self.joint.replace(".L", ".R"), field=lambda p: self.field(p * MIRROR))


def rounded(knots: Floats, passes: int) -> Floats:
    """Cuts the corners of a polyline, keeping its ends."""
    for _ in range(passes):
        a, b = knots[:-1], knots[1:]
        cuts = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, knots.shape[1])
        knots = np.vstack([knots[0], cuts[1:-1], knots[-1]])
    return knots


def tube(joints: Sequence[str], path: Sequence[Point], radii: Sequence[float]) -> list[Part]:
    """A smooth limb with a joint for each span of `path`, whose corners are cut to leave no kinks."""
    knots = rounded(np.column_stack([path, radii, np.arange(len(path))]), 2)
    # Blending the spans with each other would raise a ring at every knot.
    return [
        Part(
            joints[int((a[4] + b[4]) / 2)], cone(tuple(a[:3]), tuple(b[:3]), a[3], b[3]), 1e-4 if i else 0.02
        )
        for i, (a, b) in enumerate(pairwise(knots))
    ]


def paired(*parts: Part) -> list[Part]:
    """Left-hand parts, each followed by its right-hand twin."""
    return [side for part in parts for side in (part, part.mirrored())]


def union(parts: Sequence[Part]) -> Field:
    def field(p: Floats) -> Floats:
        # Blending depends on order, so fold onto the left half to keep the sides alike.
        p = folded(p)
        distance = parts[0].field(p)
        for part in parts[1:]:
            distance = soft_min(distance, part.field(p), part.blend)
        # Flat soles on the ground.
        return -soft_min(-distance, p[:, 1], 0.004)

    return field


def project(field: Field, p: Floats, steps: int = 2) -> Floats:
    """Moves points that are near the surface onto it."""
    for _ in range(steps):
        slope = np.stack([field(p + e) - field(p - e) for e in np.eye(3) * 5e-4], axis=1) / 1e-3
        p = p - unit(slope) * np.clip(field(p) / np.maximum(length(slope), 0.5), -0.003, 0.003)[:, None]
    return p


def cast(field: Field, origins: Floats, direction: Floats) -> Floats:
    """Where rays from outside first meet the surface."""
    for _ in range(48):
        origins = origins + np.outer(field(origins) * 0.6, direction)
    return origins


def noise(p: Floats, wavelength: float, seed: int) -> Floats:
    """Smooth variation, mostly within -1 to 1."""
    random = np.random.RandomState(seed)
    waves = unit(random.normal(size=(12, 3))) * random.uniform(0.6, 1.5, (12, 1)) * 2 * np.pi / wavelength
    return vec(np.sin(p @ waves.T + random.uniform(0, 2 * np.pi, 12)).sum(axis=1) / 5.0)
