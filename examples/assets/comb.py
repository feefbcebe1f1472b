"""The direction in which fur lies."""

import numpy as np

from rig import Joint, Skeleton
from sculpt import Field, Floats, length, ramp, unit, vec
from surface import Mesh

DOWN = vec((0, -1, 0))
TRUNK = ("hips", "spine", "chest", "neck")
FACE = ("head", "jaw")


def _flow(name: str, joint: Joint, fall: float) -> Floats:
    """Away from the nose: against the bones that lead to it, and along all others."""
    bone = unit(vec(joint.tail) - joint.head)
    if name.startswith(FACE):
        return -bone
    return unit(fall * DOWN - bone) if name.startswith(TRUNK) else bone


def comb(mesh: Mesh, skeleton: Skeleton, weights: Floats, fall: float, hang: Field | None) -> Floats:
    """A tangent for each vertex, from 0 (upright) to 1 (flat) long.

    `fall` is how far fur on the trunk drops for each metre that it sweeps back. A large one parts it at
    the spine. Where `hang` is 1, as on a forelock, fur ignores the bones and falls straight down.
    """
    flow = weights @ vec([_flow(name, joint, fall) for name, joint in skeleton.items()])
    if hang:
        flow += (DOWN - flow) * hang(mesh.points)[:, None]
    for _ in range(6):
        flow = mesh.blur(flow)
    # Where the flow meets the skin head on, as at the tip of the tail, little of it is left.
    lie = mesh.tangent(flow)
    lie = unit(lie) * np.tanh(2.5 * length(lie))[:, None]
    # The head's bone ends at the nose, where the flow starts.
    head = skeleton["head"]
    lie *= ramp(0.0, 0.25, length(mesh.points - head.tail) / length(vec(head.tail) - head.head))[:, None]
    # The two flanks' fur meets under the belly.
    trunk = weights @ vec([name.startswith(TRUNK) for name in skeleton])
    lie *= 1 - (trunk * ramp(0.75, 1.0, mesh.normals() @ DOWN))[:, None]
    for _ in range(3):
        lie = mesh.tangent(0.5 * (lie + mesh.blur(lie)))
    return lie
