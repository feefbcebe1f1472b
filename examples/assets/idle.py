"""Clips for an animal that stands still."""

import math
from dataclasses import dataclass

import numpy as np

from pose import LEGS, TAU, Clip, Pose, bend_neck, loop, plant, trunk, turn
from rig import Skeleton, named
from sculpt import Floats, ramp, vec


@dataclass(frozen=True)
class Reach:
    """The pitches, in radians, that bring the mouth to the grass."""

    back: float
    neck: float
    head: float


def _during(t: float, start: float, end: float, ease: float) -> float:
    return float(ramp(start, start + ease, t) * ramp(end, end - ease, t))


def _stand(skeleton: Skeleton, turns: dict[str, Floats], t: float, breath: float) -> Pose:
    """Shifts the weight from side to side over planted feet."""
    shift = skeleton["hips"].head[1] * vec((0.013 * math.sin(TAU * t), -0.006 + 0.003 * breath, 0))
    pose = trunk(skeleton, turns, shift)
    for leg in range(len(LEGS)):
        plant(skeleton, pose, leg, np.zeros(3), 0.0, 0.0)
    return pose


def _watch_pose(skeleton: Skeleton, t: float) -> Pose:
    breath = math.sin(3 * TAU * t)
    left, right = _during(t, 0.1, 0.45, 0.11), _during(t, 0.52, 0.92, 0.13)
    look = 0.3 * left - 0.26 * right
    turns = {
        "spine": turn(-0.008 * breath),
        "chest": turn(0.012 * breath, 0.08 * look),
        **bend_neck(skeleton, 0.05 * right - 0.04 * left, 0.7 * look),
        "head": turn(0.008 * breath, look, 0.16 * right),
        "ear.L": turn(-0.2 * _during(t, 0.3, 0.36, 0.03), 0.4 * _during(t, 0.05, 0.25, 0.04)),
        "ear.R": turn(-0.2 * _during(t, 0.8, 0.86, 0.03), -0.4 * _during(t, 0.46, 0.64, 0.04)),
    }
    for i, name in enumerate(named(skeleton, "tail")):
        turns[name] = turn(0, 0.08 * math.sin(2 * TAU * t - 0.6 * i))
    return _stand(skeleton, turns, t, breath)


def _graze_pose(skeleton: Skeleton, reach: Reach, t: float) -> Pose:
    breath = math.sin(3 * TAU * t)
    down, cropping = _during(t, 0.1, 0.74, 0.16), _during(t, 0.24, 0.6, 0.04)
    tug = cropping * (0.5 + 0.5 * math.sin(11 * TAU * t)) ** 3
    look = 0.22 * _during(t, 0.72, 1.0, 0.1) + 0.1 * cropping * math.sin(3 * TAU * t)
    chew = 14 * TAU * t
    left = _during(t, 0.03, 0.07, 0.02) + _during(t, 0.44, 0.48, 0.02)
    right = _during(t, 0.35, 0.39, 0.02) + _during(t, 0.85, 0.89, 0.02)
    turns = {
        "hips": turn(0.4 * reach.back * down),
        "spine": turn(0.6 * reach.back * down - 0.004 * breath),
        "chest": turn(reach.back * down + 0.006 * breath),
        **bend_neck(skeleton, reach.neck * down - 0.02 * tug, look),
        "head": turn(reach.head * down - 0.09 * tug, 0.6 * look),
        "jaw": turn(0.035 * (1 - math.cos(chew)), 0.045 * math.sin(chew)),
        "ear.L": turn(0, 0.5 * left, 0.25 * left),
        "ear.R": turn(0, -0.5 * right, -0.25 * right),
    }
    swish = 0.03 + 0.2 * (_during(t, 0.28, 0.46, 0.06) + _during(t, 0.78, 0.94, 0.06))
    for i, name in enumerate(named(skeleton, "tail")):
        # A hanging tail swings about the body's long axis.
        turns[name] = turn(0, 0, swish * math.sin(10 * TAU * t - 0.7 * i))
    return _stand(skeleton, turns, t, breath)


def watch(skeleton: Skeleton, seconds: float) -> Clip:
    """Breathing, a look to each side, ear flicks and a slow tail."""
    return loop("Idle", seconds, lambda t: _watch_pose(skeleton, t))


def graze(skeleton: Skeleton, reach: Reach, seconds: float) -> Clip:
    """Starts with the head up, crops some grass, then looks up to chew it. Needs a joint named jaw."""
    return loop("Idle", seconds, lambda t: _graze_pose(skeleton, reach, t))
