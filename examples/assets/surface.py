"""Turns a distance field into a watertight mesh of even, well-shaped triangles.

Decimation would leave slivers, which streak vertex paint and crease when they are skinned.
"""

import math
from collections import Counter
from dataclasses import dataclass

import bpy
import numpy as np

from sculpt import MIRROR, Field, Floats, Ints, Point, project, unit, vec


@dataclass(frozen=True)
class Mesh:
    points: Floats
    faces: Ints

    def edges(self) -> Ints:
        """Directed edges; in a closed mesh each has its reverse."""
        return self.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)

    def normals(self) -> Floats:
        a, b, c = self.points[self.faces.T]
        total = np.zeros_like(self.points)
        np.add.at(total, self.faces, np.cross(b - a, c - a)[:, None])
        return unit(total)

    def tangent(self, vectors: Floats) -> Floats:
        """The part of each vertex's vector that lies along the surface."""
        normals = self.normals()
        return vec(vectors - normals * (vectors * normals).sum(axis=1, keepdims=True))

    def mirrored(self) -> "Mesh":
        return Mesh(self.points * MIRROR, self.faces[:, ::-1])

    def joined(self, other: "Mesh") -> "Mesh":
        faces = np.vstack([self.faces, other.faces + len(self.points)])
        return Mesh(np.vstack([self.points, other.points]), faces)

    def blur(self, values: Floats) -> Floats:
        """The mean of each vertex's neighbours."""
        start, end = self.edges().T
        total = np.zeros_like(values)
        np.add.at(total, start, values[end])
        return vec(total / np.bincount(start)[:, None])

    def check_watertight(self) -> None:
        edges = Counter((a, b) for a, b in self.edges().tolist())
        if any(count != 1 or edges[b, a] != 1 for (a, b), count in edges.items()):
            raise ValueError("the body is not a closed, consistently wound manifold")
        start, end = self.edges().T
        reached = np.arange(len(self.points)) == 0
        while (front := reached[start] & ~reached[end]).any():
            reached[end[front]] = True
        if not reached.all():
            raise ValueError("the body is in several pieces; overlap its parts more")
        if len(self.points) - len(edges) // 2 + len(self.faces) != 2:
            raise ValueError("the body has a tunnel; thicken thin parts or part those that touch")


def _voxelise(field: Field, low: Point, high: Point, cell: float) -> Mesh:
    """Surface nets, passed through Blender's voxel remesher to make them manifold."""
    shape = np.ceil((vec(high) - low) / cell / 4).astype(int)
    coarse = field(low + (np.indices(shape).reshape(3, -1).T * 4 + 1.5) * cell).reshape(shape)
    grid = coarse.repeat(4, 0).repeat(4, 1).repeat(4, 2)
    near = np.abs(grid) < 5 * cell
    grid[near] = field(low + np.argwhere(near) * cell)
    inside = grid < 0
    quads = []
    for axis in range(3):
        u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)[1:]
        following = np.roll(inside, -1, axis)
        ring = np.array([-u - v, -v, 0 * u, -u])
        quads.append(np.argwhere(inside & ~following)[:, None] + ring)
        quads.append(np.argwhere(~inside & following)[:, None] + ring[::-1])
    cells, index = np.unique(np.concatenate(quads).reshape(-1, 3), axis=0, return_inverse=True)
    data = bpy.data.meshes.new("net")
    data.from_pydata(project(field, low + (cells + 0.5) * cell).tolist(), [], index.reshape(-1, 4).tolist())
    net = bpy.data.objects.new("net", data)
    bpy.context.collection.objects.link(net)
    net.modifiers.new("remesh", "REMESH").voxel_size = cell
    result = net.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    mesh = Mesh(
        vec([vertex.co for vertex in result.vertices]),
        np.array([list(triangle.vertices) for triangle in result.loop_triangles]),
    )
    bpy.data.objects.remove(net)
    return mesh


class _Editor:
    """Edge splits, collapses and flips, after Botsch and Kobbelt's isotropic remeshing."""

    def __init__(self, mesh: Mesh, sizes: Floats) -> None:
        self.points: list[list[float]] = mesh.points.tolist()
        self.sizes: list[float] = sizes.tolist()
        # fans[a][b] is the third corner of the triangle that holds the edge from a to b.
        self.fans: list[dict[int, int]] = [{} for _ in self.points]
        for a, b, c in mesh.faces.tolist():
            self.add(a, b, c)

    def add(self, a: int, b: int, c: int) -> None:
        self.fans[a][b], self.fans[b][c], self.fans[c][a] = c, a, b

    def remove(self, a: int, b: int, c: int) -> None:
        del self.fans[a][b], self.fans[b][c], self.fans[c][a]

    def edges(self) -> list[tuple[int, int]]:
        return [(a, b) for a, fan in enumerate(self.fans) for b in fan if a < b]

    def stretch(self, a: int, b: int) -> float:
        return 2 * math.dist(self.points[a], self.points[b]) / (self.sizes[a] + self.sizes[b])

    def midpoint(self, a: int, b: int) -> list[float]:
        return [(p + q) / 2 for p, q in zip(self.points[a], self.points[b], strict=True)]

    def split(self, a: int, b: int) -> None:
        middle = len(self.points)
        self.points.append(self.midpoint(a, b))
        self.sizes.append((self.sizes[a] + self.sizes[b]) / 2)
        self.fans.append({})
        for p, q in ((a, b), (b, a)):
            apex = self.fans[p][q]
            self.remove(p, q, apex)
            self.add(p, middle, apex)
            self.add(middle, q, apex)

    def collapse(self, a: int, b: int) -> None:
        # A third shared neighbour would pinch the surface.
        if len(self.fans[a].keys() & self.fans[b].keys()) != 2:
            return
        if any(self.stretch(a, other) > 1.6 for other in self.fans[b]):
            return
        self.points[a] = self.midpoint(a, b)
        fan = list(self.fans[b].items())
        for p, q in fan:
            self.remove(b, p, q)
        for p, q in fan:
            if a not in (p, q):
                self.add(a, p, q)

    def flip(self, a: int, b: int) -> None:
        c, d = self.fans[a][b], self.fans[b][a]
        # Only flips that bring the four valences nearer to six.
        gain = len(self.fans[a]) + len(self.fans[b]) - len(self.fans[c]) - len(self.fans[d])
        if gain > 2 and d not in self.fans[c]:
            self.remove(a, b, c)
            self.remove(b, a, d)
            self.add(a, d, c)
            self.add(b, c, d)

    def even_out(self) -> Mesh:
        for a, b in self.edges():
            if self.stretch(a, b) > 4 / 3:
                self.split(a, b)
        for a, b in self.edges():
            if b in self.fans[a] and self.stretch(a, b) < 0.75:
                self.collapse(a, b)
        for a, b in self.edges():
            if b in self.fans[a]:
                self.flip(a, b)
        faces = [(a, b, c) for a, fan in enumerate(self.fans) for b, c in fan.items() if a < min(b, c)]
        used, index = np.unique(faces, return_inverse=True)
        return Mesh(vec(self.points)[used], index.reshape(-1, 3))


def tessellate(field: Field, low: Point, high: Point, edge_length: Field, cell: float) -> Mesh:
    """Meshes the surface between `low` and `high`. `cell` must resolve the thinnest part."""
    mesh = _voxelise(field, low, high, cell)
    for _ in range(10):
        mesh = _Editor(mesh, edge_length(mesh.points)).even_out()
        for _ in range(2):
            pull = mesh.tangent(mesh.blur(mesh.points) - mesh.points)
            mesh = Mesh(mesh.points + 0.6 * pull, mesh.faces)
        mesh = Mesh(project(field, mesh.points), mesh.faces)
    mesh.check_watertight()
    return mesh
