"""Walks and trots, looping in place."""

import math
from dataclasses import dataclass

from pose import LEGS, TAU, Clip, Pose, bend_neck, loop, plant, trunk, turn
from rig import FORE, Skeleton, named
from sculpt import Floats, ramp, vec

# When each foot lands, in the order of LEGS.
WALKING = (0.0, 0.22, 0.5, 0.72)
TROTTING = (0.0, 0.5, 0.5, 0.0)


@dataclass(frozen=True)
class Gait:
    """Lengths are in metres and angles in radians."""

    name: str
    seconds: float
    speed: float
    duty: float  # The share of the cycle that a foot spends on the ground.
    footfalls: tuple[float, float, float, float]
    lean: tuple[float, float]  # How far the fore and hind shanks tilt for each metre that the foot travels.
    lift: float
    tuck: float  # How far the wrist and toes fold as a foot is lifted.
    crouch: float
    bounce: float
    sway: float
    neck_drop: float
    tail_lift: float


def _footstep(gait: Gait, phase: float, fore: bool) -> tuple[Floats, float, float]:
    """The paw's offset, fold and curl, `phase` of a cycle after it landed."""
    stride = gait.speed * gait.seconds
    swing = max(phase - gait.duty, 0.0) / (1 - gait.duty)
    # The paw stands still in the world until it swings, then eases one stride forward.
    z = stride * (gait.duty / 2 - phase + float(ramp(0, 1, swing)))
    arc = math.sin(math.pi * swing**0.85) ** 1.5
    push = float(ramp(0.55 * gait.duty, gait.duty, phase) * ramp(0.8, 0.1, swing))
    fold = -gait.lean[0] * z + 0.2 * push + gait.tuck * arc if fore else -gait.lean[1] * z + 0.4 * arc
    curl = (1.1 if fore else 0.7) * gait.tuck * arc * float(ramp(1.0, 0.4, swing))
    return vec((0, gait.lift * arc, z)), fold, curl


def _stride_pose(skeleton: Skeleton, gait: Gait, t: float) -> Pose:
    # Each girdle is lowest as its feet take the weight: on landing in a walk, at mid-stance in a run.
    dip = 0.05 if gait.duty > 0.5 else gait.duty / 2
    hind, fore = t - gait.footfalls[0], t - gait.footfalls[1]
    hind_rise, fore_rise = (-gait.bounce * math.cos(2 * TAU * (u - dip)) for u in (hind, fore))
    pitch = (hind_rise - fore_rise) / (skeleton["chest"].tail[2] - skeleton["hips"].head[2])
    hip_yaw, chest_yaw = (-gait.sway * math.cos(TAU * u) for u in (hind, fore))
    roll = 0.5 * gait.sway * math.sin(TAU * hind)
    nod = 0.035 * math.cos(2 * TAU * (fore - dip - 0.08))
    turns = {
        "hips": turn(pitch, hip_yaw, roll),
        "spine": turn(0, -1.3 * hip_yaw, -roll),
        "chest": turn(0, 0.3 * hip_yaw + 0.6 * chest_yaw),
        **bend_neck(skeleton, gait.neck_drop + nod - pitch, -0.6 * chest_yaw),
        "head": turn(-0.8 * gait.neck_drop - 0.6 * nod, -0.2 * chest_yaw),
        "ear.L": turn(nod - 0.5 * gait.neck_drop),
        "ear.R": turn(nod - 0.5 * gait.neck_drop),
    }
    for i, name in enumerate(named(skeleton, "tail")):
        flop = 4 * gait.bounce * math.cos(2 * TAU * (hind - dip) - 0.8 * (i + 1))
        wag = 1.3 * gait.sway * math.cos(TAU * hind - 0.7 * (i + 1))
        turns[name] = turn(gait.tail_lift * (1.0, 0.4, 0.0, -0.2)[min(i, 3)] + flop, wag)
    pose = trunk(skeleton, turns, vec((0, hind_rise - gait.crouch, 0)))
    for leg, footfall in enumerate(gait.footfalls):
        plant(skeleton, pose, leg, *_footstep(gait, (t - footfall) % 1.0, LEGS[leg][0] is FORE))
    return pose


def stride(skeleton: Skeleton, gait: Gait) -> Clip:
    """One stride. The feet hold still when the animal is moved along +Z at `gait.speed`."""
    return loop(gait.name, gait.seconds, lambda t: _stride_pose(skeleton, gait, t))
