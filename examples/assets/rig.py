"""Skeletons and skin weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sculpt import Floats, Part, Point
from surface import Mesh


@dataclass(frozen=True)
class Joint:
    parent: str | None
    head: Point
    tail: Point


# Parents come before their children.
Skeleton = dict[str, Joint]

FORE = ("upper_arm", "forearm", "pastern", "forepaw")
HIND = ("thigh", "shin", "hock", "hindpaw")


def named(skeleton: Skeleton, prefix: str) -> list[str]:
    return [name for name in skeleton if name.startswith(prefix)]


def chain(parent: str | None, names: Sequence[str], points: Sequence[Point]) -> Skeleton:
    parents = [parent, *names]
    return {name: Joint(parents[i], points[i], points[i + 1]) for i, name in enumerate(names)}


def paired_chain(parent: str, names: Sequence[str], points: Sequence[Point]) -> Skeleton:
    """A left-hand chain and its mirror image, suffixed .L and .R."""
    left = chain(parent, [f"{name}.L" for name in names], points)
    return left | chain(parent, [f"{name}.R" for name in names], [(-x, y, z) for x, y, z in points])


def skin_weights(mesh: Mesh, parts: Sequence[Part], skeleton: Skeleton) -> Floats:
    """A row for each vertex and a column for each joint, with at most four entries a row."""
    names = list(skeleton)
    nearest = np.argmin([part.field(mesh.points) for part in parts], axis=0)
    weights: Floats = np.eye(len(names))[[names.index(parts[i].joint) for i in nearest]]
    # Spreading over the surface never leaks between legs, and is tightest where the mesh is finest.
    for _ in range(16):
        weights = 0.25 * weights + 0.75 * mesh.blur(weights)
    # Subtracting the fifth weight, instead of dropping it, leaves no step where a joint falls out.
    weights = np.maximum(weights - np.sort(weights, axis=1)[:, -5:-4] - 0.002, 0.0)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
