"""A yak. Run this file, with requirements.txt installed in Python 3.11, to rebuild yak.glb."""

import numpy as np

from anatomy import Ear, HoofedLeg
from features import Eye, Feature, NosePad, Patch, hooves, horns
from gait import TROTTING, WALKING, Gait
from idle import Reach, graze
from paint import Coat, off_line
from rig import chain, paired_chain
from sculpt import Field, Floats, Part, cone, ellipsoid, folded, length, noise, paired, ramp, tube, vec
from species import Species
from surface import Mesh

SPINE = [(0, 0.98, -0.62), (0, 0.98, -0.35), (0, 0.98, 0.05), (0, 0.95, 0.48), (0, 0.97, 0.72)]
POLL, MOUTH = (0, 1.01, 0.92), (0, 0.72, 1.36)
TAIL = [(0, 1.08, -0.8), (0, 1.05, -0.98), (0, 0.88, -1.06), (0, 0.7, -1.08), (0, 0.52, -1.07)]
TAIL_JOINTS = [f"tail{i}" for i in range(4)]
FORELEG = HoofedLeg(
    fore=True,
    joints=((0.24, 0.88, 0.45), (0.25, 0.61, 0.29), (0.225, 0.32, 0.34), (0.222, 0.125, 0.338)),
    radii=(0.22, 0.145, 0.078, 0.066),
)
HINDLEG = HoofedLeg(
    fore=False,
    joints=((0.19, 0.92, -0.62), (0.225, 0.63, -0.53), (0.2, 0.36, -0.7), (0.2, 0.125, -0.665)),
    radii=(0.24, 0.17, 0.074, 0.063),
)
EAR = Ear(
    root=(0.18, 1.0, 0.985),
    tip=(0.4, 0.935, 1.01),
    facing=(0.0, -0.15, 1.0),
    waist=0.135,
    radii=(0.046, 0.068, 0.036),
)
HORN = [(0.12, 1.11, 1.02), (0.29, 1.11, 1.02), (0.44, 1.15, 1.06), (0.5, 1.3, 1.1), (0.43, 1.44, 1.04)]
EYE = Eye(
    centre=(0.152, 0.97, 1.19),
    facing=(0.95, 0.1, 0.9),
    slant=-0.05,
    width=0.044,
    height=0.031,
    iris=0.034,
    pupil=(0.024, 0.019),
)
NOSE = NosePad(
    centre=(0, 0.8, 1.41),
    facing=(0, 0.25, 1.0),
    slant=0.0,
    width=0.1,
    height=0.044,
    taper=0.11,
    nostril=Patch((0.06, 0.806, 1.395), (0.4, 0.25, 1.0), slant=0.55, width=0.028, height=0.0125),
)

SKELETON = (
    chain(None, ["hips", "spine", "chest", "neck0", "neck1", "head"], [*SPINE, POLL, NOSE.centre])
    | chain("head", ["jaw"], [(0, 0.85, 1.03), MOUTH])
    | chain("hips", TAIL_JOINTS, TAIL)
    | paired_chain("head", ["ear"], [EAR.root, EAR.tip])
    | FORELEG.skeleton()
    | HINDLEG.skeleton()
)

WALK = Gait(
    name="Walk",
    seconds=1.3,
    speed=0.7,
    duty=0.66,
    footfalls=WALKING,
    lean=(1.25, 1.15),
    lift=0.075,
    tuck=0.6,
    crouch=0.016,
    bounce=0.009,
    sway=0.035,
    neck_drop=0.06,
    tail_lift=0.04,
)
TROT = Gait(
    name="Run",
    seconds=0.7,
    speed=2.1,
    duty=0.42,
    footfalls=TROTTING,
    lean=(1.25, 1.15),
    lift=0.14,
    tuck=1.1,
    crouch=0.042,
    bounce=0.022,
    sway=0.025,
    neck_drop=0.12,
    tail_lift=0.5,
)
REACH = Reach(back=0.07, neck=1.1, head=-0.75)

BROWN, UMBER, RUSSET = (0.115, 0.048, 0.022), (0.066, 0.033, 0.02), (0.2, 0.075, 0.026)
TAWNY, MILK, SOOT = (0.39, 0.22, 0.09), (0.68, 0.57, 0.42), (0.025, 0.016, 0.012)
HOOF = (0.04, 0.03, 0.023)

FORELOCK = ellipsoid((0, 1.125, 1.1), (0.145, 0.09, 0.14))
PARTS = [
    Part("chest", ellipsoid((0, 0.9, 0.25), (0.39, 0.44, 0.48)), 0.1),
    Part("chest", ellipsoid((0, 1.22, 0.3), (0.25, 0.28, 0.35)), 0.12),
    Part("spine", ellipsoid((0, 0.87, -0.22), (0.38, 0.39, 0.5)), 0.1),
    Part("spine", cone((0, 1.22, 0.15), (0, 1.05, -0.45), 0.19, 0.17), 0.08),
    Part("hips", ellipsoid((0, 0.91, -0.6), (0.3, 0.3, 0.31)), 0.08),
    # Shells cannot hang far, so flesh gives the skirt its straight sides.
    *paired(Part("spine", ellipsoid((0.21, 0.6, -0.12), (0.18, 0.23, 0.36)), 0.12)),
    Part("neck0", cone((0, 1.03, 0.52), (0, 0.99, 0.68), 0.32, 0.27, 0.9), 0.1),
    Part("neck0", ellipsoid((0, 0.69, 0.62), (0.16, 0.24, 0.21)), 0.12),
    Part("neck1", cone((0, 0.95, 0.76), (0, 0.96, 0.88), 0.26, 0.215, 0.85), 0.05),
    Part("head", ellipsoid((0, 0.975, 1.06), (0.205, 0.2, 0.2)), 0.04),
    *paired(Part("head", ellipsoid((0.115, 0.97, 1.15), (0.07, 0.07, 0.07)), 0.03)),
    Part("head", cone((0, 0.93, 1.15), (0, 0.82, 1.285), 0.14, 0.102, 1.1), 0.04),
    Part("head", ellipsoid((0, 0.782, 1.315), (0.148, 0.088, 0.1)), 0.04),
    Part("jaw", cone((0, 0.84, 1.06), (0, 0.718, 1.305), 0.115, 0.06, 1.5), 0.025),
    Part("head", FORELOCK, 0.04),
    *paired(EAR.part(0.02), *FORELEG.parts(), *HINDLEG.parts()),
    *tube(TAIL_JOINTS, TAIL, [0.07, 0.06, 0.075, 0.095, 0.06]),
]


def edge_length(p: Floats) -> Floats:
    """Triangles go where the shape or the paint is finest."""
    size = 0.062 - 0.026 * ramp(0.5, 0.3, p[:, 1]) - 0.024 * ramp(-0.9, -0.98, p[:, 2])
    size -= 0.042 * ramp(0.8, 0.98, p[:, 2])
    size -= 0.009 * ramp(1.2, 1.28, p[:, 2]) * ramp(0.8, 0.75, p[:, 1])
    size -= 0.007 * ramp(0.2, 0.24, np.abs(p[:, 0])) * ramp(0.9, 0.94, p[:, 2])
    return vec(np.minimum(size, 0.011 + 0.3 * np.maximum(EYE.clearance(p), 0)))


def groom(mesh: Mesh) -> Coat:
    p, normal = mesh.points, mesh.normals()
    left = folded(p)
    x, y, z = left.T
    eye, nose = EYE.clearance(p), NOSE.clearance(p)
    # Stretched, since colour runs down the locks.
    streaks = noise(p * (1, 0.2, 1), 0.17, 1)
    head, tail = ramp(0.84, 1.04, z), ramp(-0.92, -1.0, z)
    ears = ramp(0.05, 0.005, EAR.field(left)) * ramp(0.0, 0.05, EAR.local(left)[:, 1])
    forelock = ramp(0.06, 0.0, FORELOCK(p)) * ramp(1.0, 1.11, y)
    snout = length((p - (0, 0.75, 1.37)) * (0.65, 0.9, 0.9))
    legs = ramp(0.44, 0.17, y) * ramp(0.06, 0.12, x) * ramp(0.2, 0.3, np.abs(z + 0.14))

    coat = Coat(len(p), BROWN, fur=0.45)
    paint, trim = coat.paint, coat.trim
    paint(RUSSET, ramp(0.8, 1.2, y + 0.08 * streaks) * (1 - 0.6 * head))
    paint(UMBER, ramp(0.9, 0.5, y + 0.1 * streaks) * (1 - head))
    saddle = ramp(1.08, 1.36, y + 0.04 * streaks + 0.12 * ramp(0.1, -0.3, z)) * ramp(0.8, 0.5, z)
    paint(TAWNY, 0.85 * saddle * ramp(-0.85, -0.45, z))
    paint(TAWNY, 0.7 * tail * ramp(0.9, 0.55, y + 0.08 * streaks))
    paint(RUSSET, forelock)
    paint(TAWNY, 0.6 * forelock * ramp(0.13, 0.03, x))
    paint(TAWNY, 0.45 * ramp(0.045, 0.005, eye))
    paint(TAWNY, 0.8 * ramp(0.016, -0.002, EAR.hollow(left)) * ears)
    paint(TAWNY, 0.7 * ramp(0.19, 0.12, snout))
    paint(MILK, ramp(0.15, 0.11, snout))
    lip = off_line(p, [1.22, 1.25, 1.31, 1.39], [0.758, 0.73, 0.71, 0.711])
    paint(SOOT, 0.9 * ramp(0.011, 0.002, lip) * ramp(1.23, 1.27, z))

    trim(1.0, np.maximum(ramp(1.1, 0.72, y), tail * ramp(1.15, 0.9, y)))
    trim(0.13, legs)
    trim(0.14 + 0.22 * ramp(1.14, 0.98, z), head)
    trim(0.7, head * ramp(-0.2, -0.9, normal[:, 1]) * ramp(1.28, 1.08, z))
    trim(0.62, forelock * ramp(0.03, 0.13, eye))
    trim(0.09, ears)
    trim(0.05, np.maximum(ramp(0.22, 0.13, snout), ramp(0.07, 0.015, eye)))
    trim(0.0, np.maximum.reduce([ramp(0.022, 0.002, eye), ramp(0.025, 0.0, nose), ramp(0.1, 0.06, y)]))
    return coat


def hanging(p: Floats) -> Floats:
    """The forelock, cheeks and beard."""
    return ramp(0.8, 0.95, p[:, 2]) * ramp(1.32, 1.22, p[:, 2]) * ramp(0.26, 0.2, np.abs(p[:, 0]))


def features(shape: Field) -> list[Feature]:
    return [
        EYE.pair(shape, iris_colour=(0.085, 0.032, 0.01)),
        *NOSE.features(shape, colour=(0.07, 0.045, 0.038)),
        horns(HORN, [0.062, 0.056, 0.045, 0.029, 0.006], colour=(0.66, 0.55, 0.37)),
        *hooves(FORELEG, HOOF),
        *hooves(HINDLEG, HOOF),
    ]


YAK = Species(
    name="Yak",
    parts=PARTS,
    bounds=((-0.52, -0.04, -1.25), (0.52, 1.58, 1.5)),
    cell=0.009,
    edge_length=edge_length,
    groom=groom,
    features=features,
    skeleton=SKELETON,
    gaits=(WALK, TROT),
    idle=graze(SKELETON, REACH, seconds=11.0),
    fall=5.0,
    hang=hanging,
)

if __name__ == "__main__":
    YAK.save()
