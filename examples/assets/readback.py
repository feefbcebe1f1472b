"""Checks a written .glb, since the exporter can drop or alter an attribute without a word."""

import json
from pathlib import Path

import numpy as np

from sculpt import Floats, vec

# glTF's component types, and what stands for 1 in each.
COMPONENTS = {5123: ("<u2", 65535), 5126: ("<f4", 1)}


def _by_position(positions: Floats, values: Floats) -> Floats:
    """Vertices in an order that does not depend on the exporter's."""
    return vec(values[np.lexsort(positions.astype(np.float32).T)])


def check_body(path: Path, expected: dict[str, Floats]) -> None:
    """One primitive alone must be painted, and hold the `expected` attributes, POSITION among them."""
    data = path.read_bytes()
    size = int.from_bytes(data[12:16], "little")
    gltf = json.loads(data[20 : 20 + size])
    primitives = [primitive["attributes"] for mesh in gltf["meshes"] for primitive in mesh["primitives"]]
    painted = [attributes for attributes in primitives if "COLOR_0" in attributes]
    if len(painted) != 1 or not expected.keys() <= painted[0].keys():
        raise ValueError(f"{path}: expected {', '.join(expected)} on the body, and no paint elsewhere")

    def read(name: str) -> Floats:
        accessor = gltf["accessors"][painted[0][name]]
        count, width = expected[name].shape
        if (accessor["count"], accessor["type"]) != (count, f"VEC{width}"):
            raise ValueError(f"{path}: {name} is not {count} vectors of {width}")
        kind, one = COMPONENTS[accessor["componentType"]]
        start = 28 + size + gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
        stored = np.frombuffer(data, kind, count * width, start).reshape(count, width)
        return vec(stored / one)

    for name, values in expected.items():
        written = _by_position(read("POSITION"), read(name))
        if not np.allclose(written, _by_position(expected["POSITION"], values), atol=1e-3):
            raise ValueError(f"{path}: {name} differs from what was built")
