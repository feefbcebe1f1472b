"""Posing a quadruped: the trunk by turning its joints, the legs by inverse kinematics.

The skeleton needs hips, spine, chest, head, ear.L/R, joints named neck* and tail*, and the legs in LEGS.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rig import FORE, HIND, Skeleton, named
from sculpt import Floats, length, unit, vec

FPS = 60
TAU = 2 * math.pi
LEGS = ((HIND, "L"), (FORE, "L"), (HIND, "R"), (FORE, "R"))

# For each joint, the 4x4 matrix that takes its flesh from the rest pose to its place in the world.
Pose = dict[str, Floats]


@dataclass(frozen=True)
class Clip:
    """Poses 1/FPS seconds apart; the last repeats the first."""

    name: str
    poses: list[Pose]


def loop(name: str, seconds: float, pose_at: Callable[[float], Pose]) -> Clip:
    """Samples a pose for each phase from 0 to 1."""
    frames = round(seconds * FPS)
    return Clip(name, [pose_at(i % frames / frames) for i in range(frames + 1)])


def turn(pitch: float = 0.0, yaw: float = 0.0, roll: float = 0.0) -> Floats:
    """Positive pitch lowers the nose and raises the tail; positive yaw looks left."""
    (cp, cy, cr), (sp, sy, sr) = np.cos([pitch, yaw, roll]), np.sin([pitch, yaw, roll])
    about_x = vec([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    about_y = vec([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    return about_y @ about_x @ vec([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])


def _place(turn: Floats, rest: Floats, target: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn, target - turn @ rest
    return matrix


def _aim(rest: Floats, posed: Floats) -> Floats:
    """The rotation from one direction to another that keeps the hinge across the body."""

    def axes(direction: Floats) -> Floats:
        forward = unit(np.cross(vec((1, 0, 0)), direction))
        return vec([unit(direction), forward, np.cross(unit(direction), forward)])

    return axes(posed).T @ axes(rest)


def trunk(skeleton: Skeleton, turns: dict[str, Floats], shift: Floats) -> Pose:
    """Turns each joint about its head, and moves the root by `shift`."""
    pose: Pose = {}
    for name, joint in skeleton.items():
        head = vec(joint.head)
        parent = pose[joint.parent] if joint.parent else _place(np.eye(3), np.zeros(3), shift)
        pose[name] = parent @ _place(turns.get(name, np.eye(3)), head, head)
    return pose


def plant(skeleton: Skeleton, pose: Pose, leg: int, step: Floats, fold: float, curl: float) -> None:
    """Poses a leg with its paw `step` from rest, its last long bone pitched by `fold`, its paw by `curl`."""
    bones, side = LEGS[leg]
    names = [f"{bone}.{side}" for bone in bones]
    top, knee, ankle, ball = (vec(skeleton[name].head) for name in names)
    new_top = (pose[names[0]] @ np.append(top, 1.0))[:3]
    # The shoulder blade slides after the foot, and the pelvis gives a little.
    new_top += (0, -0.06 * abs(step[2]), (0.3 if bones is FORE else 0.12) * step[2])
    new_ankle = ball + step + turn(fold) @ (ankle - ball)
    upper, lower, span = (float(length(v)) for v in (knee - top, ankle - knee, new_ankle - new_top))
    if span >= upper + lower:
        raise ValueError(f"{names[0]} cannot reach its foot; shorten the stride or crouch more")
    axis = unit(new_ankle - new_top)
    along = (span**2 + upper**2 - lower**2) / (2 * span)
    bend = unit(np.cross(vec((1 if bones is FORE else -1, 0, 0)), axis))
    new_knee = new_top + axis * along + bend * math.sqrt(upper**2 - along**2)
    pose[names[0]] = _place(_aim(knee - top, new_knee - new_top), top, new_top)
    pose[names[1]] = _place(_aim(ankle - knee, new_ankle - new_knee), knee, new_knee)
    pose[names[2]] = _place(turn(fold), ankle, new_ankle)
    pose[names[3]] = _place(turn(curl), ball, ball + step)


def bend_neck(skeleton: Skeleton, pitch: float, yaw: float) -> dict[str, Floats]:
    """Shares a turn among the neck's joints."""
    neck = named(skeleton, "neck")
    return {name: turn(pitch / len(neck), yaw / len(neck)) for name in neck}
