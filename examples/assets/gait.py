"""Looping, in-place clips for a quadruped, with the feet placed by inverse kinematics.

The skeleton needs hips, spine, chest, neck, head, ear.L/R, joints named tail*, and the legs in LEGS.
"""

import math
from dataclasses import dataclass

import numpy as np

from rig import Skeleton
from sculpt import Floats, length, ramp, unit, vec

FPS = 60
TAU = 2 * math.pi
FORE = ("upper_arm", "forearm", "pastern", "forepaw")
HIND = ("thigh", "shin", "hock", "hindpaw")
LEGS = ((HIND, "L"), (FORE, "L"), (HIND, "R"), (FORE, "R"))

# For each joint, the 4x4 matrix that takes its flesh from the rest pose to its place in the world.
Pose = dict[str, Floats]


@dataclass(frozen=True)
class Clip:
    """Poses 1/FPS seconds apart; the last repeats the first."""

    name: str
    poses: list[Pose]


@dataclass(frozen=True)
class Gait:
    """Lengths are in metres and angles in radians."""

    name: str
    seconds: float
    speed: float
    duty: float  # The share of the cycle that a foot spends on the ground.
    footfalls: tuple[float, float, float, float]  # In the order of LEGS.
    lift: float
    crouch: float
    bounce: float
    sway: float
    neck_drop: float
    tail_lift: float


def _turn(pitch: float = 0.0, yaw: float = 0.0, roll: float = 0.0) -> Floats:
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


def _trunk(skeleton: Skeleton, turns: dict[str, Floats], shift: Floats) -> Pose:
    pose: Pose = {}
    for name, joint in skeleton.items():
        head = vec(joint.head)
        parent = pose[joint.parent] if joint.parent else _place(np.eye(3), np.zeros(3), shift)
        pose[name] = parent @ _place(turns.get(name, np.eye(3)), head, head)
    return pose


def _plant(skeleton: Skeleton, pose: Pose, leg: int, step: Floats, fold: float, curl: float) -> None:
    """Poses a leg with its paw `step` from rest, its last long bone pitched by `fold`, its paw by `curl`."""
    bones, side = LEGS[leg]
    names = [f"{bone}.{side}" for bone in bones]
    top, knee, ankle, ball = (vec(skeleton[name].head) for name in names)
    new_top = (pose[names[0]] @ np.append(top, 1.0))[:3]
    # The shoulder blade slides after the foot, and the pelvis gives a little.
    new_top += (0, -0.06 * abs(step[2]), (0.3 if bones is FORE else 0.12) * step[2])
    new_ankle = ball + step + _turn(fold) @ (ankle - ball)
    upper, lower, span = (float(length(v)) for v in (knee - top, ankle - knee, new_ankle - new_top))
    if span >= upper + lower:
        raise ValueError(f"{names[0]} cannot reach its foot; shorten the stride or crouch more")
    axis = unit(new_ankle - new_top)
    along = (span**2 + upper**2 - lower**2) / (2 * span)
    bend = unit(np.cross(vec((1 if bones is FORE else -1, 0, 0)), axis))
    new_knee = new_top + axis * along + bend * math.sqrt(upper**2 - along**2)
    pose[names[0]] = _place(_aim(knee - top, new_knee - new_top), top, new_top)
    pose[names[1]] = _place(_aim(ankle - knee, new_ankle - new_knee), knee, new_knee)
    pose[names[2]] = _place(_turn(fold), ankle, new_ankle)
    pose[names[3]] = _place(_turn(curl), ball, ball + step)


def _footstep(gait: Gait, phase: float, fore: bool) -> tuple[Floats, float, float]:
    """The paw's offset, fold and curl, `phase` of a cycle after it landed."""
    stride = gait.speed * gait.seconds
    swing = max(phase - gait.duty, 0.0) / (1 - gait.duty)
    # The paw stands still in the world until it swings, then eases one stride forward.
    z = stride * (gait.duty / 2 - phase + float(ramp(0, 1, swing)))
    arc = math.sin(math.pi * swing**0.85) ** 1.5
    push = float(ramp(0.55 * gait.duty, gait.duty, phase) * ramp(0.8, 0.1, swing))
    fold = -2.4 * z + 0.2 * push + 1.15 * arc if fore else -3.2 * z + 0.4 * arc
    curl = (1.25 if fore else 0.8) * arc * float(ramp(1.0, 0.4, swing))
    return vec((0, gait.lift * arc, z)), fold, curl


def _tail(skeleton: Skeleton) -> list[str]:
    return [name for name in skeleton if name.startswith("tail")]


def _stride_pose(skeleton: Skeleton, gait: Gait, t: float) -> Pose:
    # Each girdle is lowest as its feet take the weight: on landing in a walk, at mid-stance in a run.
    dip = 0.05 if gait.duty > 0.5 else gait.duty / 2
    hind, fore = t - gait.footfalls[0], t - gait.footfalls[1]
    hind_rise, fore_rise = (-gait.bounce * math.cos(2 * TAU * (u - dip)) for u in (hind, fore))
    pitch = (hind_rise - fore_rise) / (skeleton["neck"].head[2] - skeleton["hips"].head[2])
    hip_yaw, chest_yaw = (-gait.sway * math.cos(TAU * u) for u in (hind, fore))
    roll = 0.5 * gait.sway * math.sin(TAU * hind)
    nod = 0.035 * math.cos(2 * TAU * (fore - dip - 0.08))
    turns = {
        "hips": _turn(pitch, hip_yaw, roll),
        "spine": _turn(0, -1.3 * hip_yaw, -roll),
        "chest": _turn(0, 0.3 * hip_yaw + 0.6 * chest_yaw),
        "neck": _turn(gait.neck_drop + nod - pitch, -0.6 * chest_yaw),
        "head": _turn(-0.8 * gait.neck_drop - 0.6 * nod, -0.2 * chest_yaw),
        "ear.L": _turn(nod - 0.5 * gait.neck_drop),
        "ear.R": _turn(nod - 0.5 * gait.neck_drop),
    }
    for i, name in enumerate(_tail(skeleton)):
        flop = 4 * gait.bounce * math.cos(2 * TAU * (hind - dip) - 0.8 * (i + 1))
        wag = 1.3 * gait.sway * math.cos(TAU * hind - 0.7 * (i + 1))
        turns[name] = _turn(gait.tail_lift * (1.0, 0.4, 0.0, -0.2)[min(i, 3)] + flop, wag)
    pose = _trunk(skeleton, turns, vec((0, hind_rise - gait.crouch, 0)))
    for leg, footfall in enumerate(gait.footfalls):
        _plant(skeleton, pose, leg, *_footstep(gait, (t - footfall) % 1.0, LEGS[leg][0] is FORE))
    return pose


def _idle_pose(skeleton: Skeleton, t: float) -> Pose:
    def during(start: float, end: float, ease: float) -> float:
        return float(ramp(start, start + ease, t) * ramp(end, end - ease, t))

    breath = math.sin(3 * TAU * t)
    left, right = during(0.1, 0.45, 0.11), during(0.52, 0.92, 0.13)
    look = 0.3 * left - 0.26 * right
    turns = {
        "spine": _turn(-0.008 * breath),
        "chest": _turn(0.012 * breath, 0.08 * look),
        "neck": _turn(0.05 * right - 0.04 * left, 0.7 * look),
        "head": _turn(0.008 * breath, look, 0.16 * right),
        "ear.L": _turn(-0.2 * during(0.3, 0.36, 0.03), 0.4 * during(0.05, 0.25, 0.04)),
        "ear.R": _turn(-0.2 * during(0.8, 0.86, 0.03), -0.4 * during(0.46, 0.64, 0.04)),
    }
    for i, name in enumerate(_tail(skeleton)):
        turns[name] = _turn(0, 0.08 * math.sin(2 * TAU * t - 0.6 * i))
    pose = _trunk(skeleton, turns, vec((0.004 * math.sin(TAU * t), -0.002 + 0.001 * breath, 0)))
    for leg in range(len(LEGS)):
        _plant(skeleton, pose, leg, np.zeros(3), 0.0, 0.0)
    return pose


def _phases(seconds: float) -> list[float]:
    frames = round(seconds * FPS)
    return [i % frames / frames for i in range(frames + 1)]


def stride(skeleton: Skeleton, gait: Gait) -> Clip:
    """One stride. The feet hold still when the animal is moved along +Z at `gait.speed`."""
    return Clip(gait.name, [_stride_pose(skeleton, gait, t) for t in _phases(gait.seconds)])


def idle(skeleton: Skeleton, seconds: float) -> Clip:
    """Breathing, a look to each side, ear flicks and a slow tail."""
    return Clip("Idle", [_idle_pose(skeleton, t) for t in _phases(seconds)])
