"""What describes an animal, and the steps from that to a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from comb import comb
from export import Creature, write
from features import Feature
from gait import Gait, stride
from paint import Coat
from pose import Clip
from rig import Skeleton, skin_weights
from sculpt import Field, Part, Point, union
from surface import Mesh, tessellate


@dataclass(frozen=True)
class Species:
    """`tessellate` explains `bounds` and `cell`, and `comb` explains `fall` and `hang`."""

    name: str
    parts: Sequence[Part]
    bounds: tuple[Point, Point]
    cell: float
    edge_length: Field
    groom: Callable[[Mesh], Coat]
    features: Callable[[Field], Sequence[Feature]]  # Given the body's shape to lie on.
    skeleton: Skeleton
    gaits: Sequence[Gait]
    idle: Clip
    fall: float
    hang: Field | None = None

    def save(self) -> None:
        """Writes a .glb named after the species, beside this file."""
        shape = union(self.parts)
        body = tessellate(shape, *self.bounds, self.edge_length, self.cell)
        weights = skin_weights(body, self.parts, self.skeleton)
        creature = Creature(
            name=self.name,
            body=body,
            coat=self.groom(body).rgba(),
            comb=comb(body, self.skeleton, weights, self.fall, self.hang),
            weights=weights,
            features=self.features(shape),
            skeleton=self.skeleton,
            clips=[*(stride(self.skeleton, gait) for gait in self.gaits), self.idle],
        )
        write(creature, Path(__file__).resolve().with_name(f"{self.name.lower()}.glb"))
