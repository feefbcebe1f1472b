"""Colour and fur length, laid on in strokes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sculpt import Floats, Point, vec


def off_line(p: Floats, z: Sequence[float], y: Sequence[float]) -> Floats:
    """How far points are above or below a line drawn on the side view, such as the lips'."""
    return vec(np.abs(p[:, 1] - np.interp(p[:, 2], z, y)))


class Coat:
    """Each stroke has an opacity for every vertex, and covers the strokes before it."""

    def __init__(self, vertices: int, colour: Point, fur: float) -> None:
        self._colour = np.tile(vec(colour), (vertices, 1))
        self._fur = np.full(vertices, fur)

    def paint(self, pigment: Point, amount: ArrayLike) -> None:
        self._colour += (pigment - self._colour) * np.clip(vec(amount), 0, 1)[:, None]

    def trim(self, fur: ArrayLike, amount: ArrayLike) -> None:
        self._fur += (vec(fur) - self._fur) * np.clip(vec(amount), 0, 1)

    def rgba(self) -> Floats:
        """Linear albedo and relative fur length."""
        return np.column_stack([self._colour, self._fur])
