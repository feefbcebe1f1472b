"""Makes the stones and the stone fence: `python examples/assets/stones.py`.

Each piece is a lumpy ellipsoid that planes cut into facets. Its paint is in COLOR_0, with moss in
alpha, inverted. Nothing here needs Blender.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from scipy.spatial import ConvexHull, KDTree

Floats = NDArray[np.float64]
Field = Callable[[Floats], Floats]
Random = np.random.Generator

WARM_TOP = np.array([0.36, 0.31, 0.235])
COOL_FLANK = np.array([0.135, 0.16, 0.195])
LICHEN = np.array([0.46, 0.46, 0.33])
# Edges are rounded over about three times this share of the radius.
ROUNDING = 0.018
# Small cuts that knock the corners off.
CHIPS = 22
UP = np.array([0.0, 1.0, 0.0])


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def ramp(low: float, high: float, values: Floats) -> Floats:
    share = np.clip((values - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


def noise(random: Random, frequency: float) -> Field:
    """Smooth, with a standard deviation of 1."""
    waves = unit(random.normal(size=(18, 3))) * random.uniform(0.6, 1.5, (18, 1)) * frequency
    phases = random.uniform(0.0, 2.0 * np.pi, 18)
    return lambda points: np.sin(points @ waves.T + phases).sum(axis=-1) / 3.0


def spiral(count: int) -> Floats:
    """Directions that are spread evenly."""
    heights = 1.0 - (2.0 * np.arange(count) + 1.0) / count
    turns, across = np.arange(count) * np.pi * (3.0 - 5.0**0.5), np.sqrt(1.0 - heights**2)
    return np.stack([across * np.cos(turns), heights, across * np.sin(turns)], axis=-1)


@dataclass
class Piece:
    radii: tuple[float, float, float]
    center: tuple[float, float, float]
    triangles: int
    random_cuts: int = 8
    # Further planes: a normal, and a distance as a share of the radius.
    cuts: list[tuple[tuple[float, float, float], float]] = field(default_factory=list)
    strata: float = 0.0
    hollow: float = 0.0
    lean: float = 0.0

    def surface(self, random: Random) -> Field:
        """From a direction to the point that lies that way."""
        spread = unit(spiral(self.random_cuts) + random.normal(0.0, 0.3, (self.random_cuts, 3)))
        normals = unit(np.array([*spread, *(normal for normal, _ in self.cuts)]))
        reaches = np.array([*random.uniform(0.72, 0.86, len(spread)), *(reach for _, reach in self.cuts)])
        lumps, dents = noise(random, 2.2), noise(random, 8.0)
        probes, chips = spiral(2000), unit(random.normal(size=(CHIPS, 3)))
        hull = (
            probes * np.minimum((reaches / np.maximum(probes @ normals.T, 1e-3)).min(axis=1), 1.15)[:, None]
        )
        normals = np.concatenate([normals, chips])
        reaches = np.concatenate([reaches, (hull @ chips.T).max(axis=0) * random.uniform(0.88, 0.97, CHIPS)])

        def point(ways: Floats) -> Floats:
            planes = reaches / np.maximum(ways @ normals.T, 1e-3)
            limits = np.column_stack([planes, 1.15 + 0.07 * lumps(ways)])
            radius = -ROUNDING * np.logaddexp.reduce(-limits / ROUNDING, axis=-1)
            points = ways * radius[:, None]
            ledges = self.strata * np.tanh(4.0 * np.sin(13.0 * points[:, 1] + 0.9 * lumps(points)))
            points *= 1.0 + 0.006 * dents(points)[:, None] + ledges[:, None] * (1.0 - UP)
            points[:, 1] -= self.hollow * ramp(0.55, 1.0, ways[:, 1])
            points *= self.radii
            points[:, 0] += self.lean * points[:, 1]
            return np.asarray(points + self.center)

        return point

    def mesh(self, random: Random) -> trimesh.Trimesh:
        surface = self.surface(random)
        dense = spiral(15 * self.triangles)
        points, normals = surface(dense), normals_of(surface, dense)
        # Vertices spread out over position and normal together, and so gather along edges.
        places = np.column_stack([points / np.mean(self.radii), 0.3 * normals])
        chosen = spiral(self.triangles // 2 + 2)
        centers = places[KDTree(dense).query(chosen)[1]]
        for _ in range(25):
            owners = KDTree(centers).query(places)[1]
            sums = np.column_stack([centers, chosen, np.ones(len(chosen))]) * 1e-6
            np.add.at(sums, owners, np.column_stack([places, dense, np.ones(len(dense))]))
            centers, chosen = sums[:, :6] / sums[:, 9:], unit(sums[:, 6:9])
        faces = ConvexHull(chosen).simplices
        inward = np.linalg.det(chosen[faces]) < 0.0
        faces[inward] = faces[inward, ::-1]
        return trimesh.Trimesh(
            surface(chosen), faces, vertex_normals=normals_of(surface, chosen), process=False
        )


def normals_of(surface: Field, ways: Floats) -> Floats:
    across = 0.01 * unit(np.cross(ways, [0.31, 0.52, 0.79]))
    steps = [
        surface(unit(ways + step)) - surface(unit(ways - step)) for step in (across, np.cross(ways, across))
    ]
    return unit(np.cross(steps[0], steps[1]))


def paint(mesh: trimesh.Trimesh, moss: float, random: Random) -> Floats:
    """Linear colours, and an alpha that is 0 where moss is full."""
    size = float(np.sqrt(mesh.area)) / 2.0
    points, normals = np.asarray(mesh.vertices) / size, np.asarray(mesh.vertex_normals)
    ways = unit(points[KDTree(points).query(points, 24)[1][:, 1:]] - points[:, None])
    hollowness = np.einsum("vnk,vk->v", ways, normals) / ways.shape[1]
    broad, fine, spots = (noise(random, frequency)(points) for frequency in (4.0, 14.0, 22.0))

    warmth = ramp(-0.2, 0.85, normals[:, 1] + 0.2 * broad)[:, None]
    shade = 1.0 - np.clip(2.0 * (hollowness + 0.06), -0.3, 0.5)
    shade *= 1.0 + 0.07 * np.sin(38.0 * points[:, 1] + 1.5 * broad) + 0.04 * fine
    shade *= 0.6 + 0.4 * ramp(-0.02, 0.14, points[:, 1])
    colors = (COOL_FLANK + (WARM_TOP - COOL_FLANK) * warmth) * shade[:, None]
    colors += (LICHEN - colors) * (0.7 * ramp(1.6, 2.1, spots) * ramp(-0.2, 0.3, normals[:, 1]))[:, None]

    liking = 0.8 * normals[:, 1] + 0.36 * noise(random, 5.0)(points) + 0.17 * fine + 1.5 * hollowness
    threshold = float(np.quantile(liking, 1.0 - moss))
    return np.column_stack([colors, 1.0 - ramp(threshold - 0.4, threshold + 0.4, liking)])


def block(radii: tuple[float, float, float], center: tuple[float, float, float], triangles: int) -> Piece:
    """A roughly dressed stone, whose faces lie at `radii` from its centre."""
    faces = [
        (1.0, 0.0, 0.0),
        (0.0, 1.0, 0.0),
        (0.0, 0.0, 1.0),
        (-1.0, 0.0, 0.0),
        (0.0, -1.0, 0.0),
        (0.0, 0.0, -1.0),
    ]
    x, y, z = (radius / 0.6 for radius in radii)
    return Piece((x, y, z), center, triangles, 6, [(face, 0.6) for face in faces])


FLAT_TOP = ((0.05, 1.0, 0.03), 0.6)
# Each stone's pieces, and the share of it that is mossy. They stand a little way into y = 0.
STONES: dict[str, tuple[list[Piece], float]] = {
    "boulder": ([Piece((0.56, 0.4, 0.46), (0.0, 0.17, 0.0), 2400, 9)], 0.17),
    "split_boulder": (
        [
            Piece((0.5, 0.46, 0.47), (-0.17, 0.2, 0.0), 1300, 7, [((1.0, 0.0, 0.2), 0.3)], lean=-0.1),
            Piece((0.42, 0.39, 0.43), (0.15, 0.15, 0.04), 1100, 7, [((-1.0, 0.0, -0.2), 0.3)], lean=0.16),
        ],
        0.15,
    ),
    "stepping_stone": ([Piece((0.5, 0.24, 0.42), (0.0, 0.09, 0.0), 2400, 7, [FLAT_TOP], hollow=0.07)], 0.07),
    "cliff": (
        [Piece((0.85, 1.05, 0.62), (0.0, 0.5, 0.0), 2400, 8, [FLAT_TOP, ((0.1, 0.1, 1.0), 0.6)], 0.04)],
        0.16,
    ),
    # It runs along X, from 0 to 2 m.
    "fence": (
        [block((0.075, 0.6, 0.1), (x, 0.45, 0.0), 700) for x in (0.075, 1.925)]
        + [block((0.94, 0.055, 0.04), (1.0, y, 0.0), 500) for y in (0.4, 0.8)],
        0.16,
    ),
}


def main() -> None:
    for seed, (name, (pieces, moss)) in enumerate(STONES.items(), start=11):
        random = np.random.default_rng(seed)
        mesh = trimesh.util.concatenate([piece.mesh(random) for piece in pieces])
        assert isinstance(mesh, trimesh.Trimesh)
        colors: Floats = 255.0 * paint(mesh, moss, random).clip(0.0, 1.0)
        mesh.visual = trimesh.visual.ColorVisuals(mesh, vertex_colors=colors.round().astype(np.uint8))
        glb = trimesh.exchange.gltf.export_glb(trimesh.Scene({name: mesh}), include_normals=True)
        Path(__file__).with_name(f"{name}.glb").write_bytes(glb)


if __name__ == "__main__":
    main()
