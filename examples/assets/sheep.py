"""A dark-faced sheep. Run this file, with requirements.txt installed in Python 3.11, to rebuild sheep.glb."""

import numpy as np

from anatomy import Ear, HoofedLeg
from features import Eye, Feature, NosePad, Patch, hooves
from gait import TROTTING, WALKING, Gait
from idle import Reach, graze
from paint import Coat, off_line
from rig import chain, paired_chain
from sculpt import Field, Floats, Part, cone, ellipsoid, folded, length, noise, paired, ramp, tube, vec
from species import Species
from surface import Mesh

SPINE = [(0, 0.56, -0.28), (0, 0.56, -0.12), (0, 0.55, 0.08), (0, 0.55, 0.24), (0, 0.665, 0.365)]
POLL, MOUTH = (0, 0.8, 0.46), (0, 0.745, 0.69)
TAIL = [(0, 0.63, -0.39), (0, 0.605, -0.48), (0, 0.52, -0.51)]
TAIL_JOINTS = ["tail0", "tail1"]
FORELEG = HoofedLeg(
    fore=True,
    joints=((0.11, 0.53, 0.255), (0.112, 0.39, 0.17), (0.1, 0.205, 0.195), (0.098, 0.068, 0.193)),
    radii=(0.095, 0.062, 0.033, 0.027),
)
HINDLEG = HoofedLeg(
    fore=False,
    joints=((0.105, 0.54, -0.28), (0.118, 0.385, -0.235), (0.105, 0.225, -0.335), (0.105, 0.068, -0.315)),
    radii=(0.125, 0.085, 0.033, 0.027),
)
EAR = Ear(
    root=(0.064, 0.846, 0.508),
    tip=(0.2, 0.8, 0.522),
    facing=(0.0, -0.25, 1.0),
    waist=0.088,
    radii=(0.022, 0.039, 0.023),
)
EYE = Eye(
    centre=(0.057, 0.823, 0.6),
    facing=(0.9, 0.14, 0.9),
    slant=-0.06,
    width=0.0235,
    height=0.0168,
    iris=0.0185,
    pupil=(0.0135, 0.0102),
)
NOSE = NosePad(
    centre=(0, 0.765, 0.7),
    facing=(0, 0.3, 1.0),
    slant=0.0,
    width=0.024,
    height=0.0135,
    taper=0.15,
    nostril=Patch((0.0125, 0.7655, 0.698), (0.2, 0.3, 1.0), slant=0.6, width=0.0095, height=0.003),
)

SKELETON = (
    chain(None, ["hips", "spine", "chest", "neck0", "neck1", "head"], [*SPINE, POLL, NOSE.centre])
    | chain("head", ["jaw"], [(0, 0.775, 0.53), MOUTH])
    | chain("hips", TAIL_JOINTS, TAIL)
    | paired_chain("head", ["ear"], [EAR.root, EAR.tip])
    | FORELEG.skeleton()
    | HINDLEG.skeleton()
)

WALK = Gait(
    name="Walk",
    seconds=0.9,
    speed=0.6,
    duty=0.63,
    footfalls=WALKING,
    lean=(2.0, 1.9),
    lift=0.055,
    tuck=0.6,
    crouch=0.01,
    bounce=0.005,
    sway=0.035,
    neck_drop=0.16,
    tail_lift=0.05,
)
TROT = Gait(
    name="Run",
    seconds=0.5,
    speed=1.8,
    duty=0.4,
    footfalls=TROTTING,
    lean=(2.0, 1.9),
    lift=0.09,
    tuck=1.1,
    crouch=0.028,
    bounce=0.014,
    sway=0.025,
    neck_drop=0.22,
    tail_lift=0.3,
)
REACH = Reach(back=0.11, neck=1.75, head=-1.15)

CREAM, IVORY, OAT = (0.8, 0.68, 0.48), (0.87, 0.78, 0.61), (0.6, 0.48, 0.32)
CHARCOAL, ASH, SOOT = (0.046, 0.037, 0.033), (0.105, 0.085, 0.074), (0.012, 0.009, 0.008)
HOOF = (0.022, 0.018, 0.016)

PARTS = [
    Part("spine", ellipsoid((0, 0.52, -0.05), (0.228, 0.22, 0.34)), 0.04),
    Part("chest", ellipsoid((0, 0.525, 0.17), (0.185, 0.195, 0.2)), 0.04),
    Part("hips", ellipsoid((0, 0.54, -0.24), (0.19, 0.185, 0.2)), 0.04),
    Part("neck0", cone((0, 0.56, 0.26), (0, 0.66, 0.355), 0.155, 0.128), 0.05),
    Part("neck1", cone((0, 0.68, 0.375), (0, 0.785, 0.445), 0.122, 0.098), 0.03),
    Part("head", ellipsoid((0, 0.818, 0.538), (0.087, 0.086, 0.096)), 0.025),
    Part("head", cone((0, 0.805, 0.58), (0, 0.764, 0.661), 0.056, 0.038), 0.025),
    *paired(
        Part("head", ellipsoid((0.043, 0.82, 0.58), (0.033, 0.034, 0.033)), 0.014),
        Part("head", ellipsoid((0.014, 0.749, 0.666), (0.028, 0.022, 0.034)), 0.012),
    ),
    Part("jaw", cone((0, 0.772, 0.555), (0, 0.732, 0.66), 0.05, 0.021, 1.3), 0.014),
    # The topknot.
    Part("head", ellipsoid((0, 0.897, 0.526), (0.074, 0.052, 0.082)), 0.015),
    Part("head", ellipsoid((0, 0.86, 0.47), (0.07, 0.065, 0.07)), 0.025),
    *paired(EAR.part(0.012), *FORELEG.parts(), *HINDLEG.parts()),
    *tube(TAIL_JOINTS, TAIL, [0.04, 0.036, 0.03]),
]


def bare_face(p: Floats) -> Floats:
    """Metres inside the line where the fleece ends."""
    x, y, z = folded(p).T
    behind = z - np.interp(y, [0.68, 0.74, 0.8, 0.88], [0.6, 0.535, 0.508, 0.51])
    brow = np.interp(x, [0.0, 0.025, 0.05, 0.09], [0.86, 0.867, 0.874, 0.866]) - y
    return vec(np.minimum(behind, brow))


def edge_length(p: Floats) -> Floats:
    """Triangles go where the shape or the paint is finest."""
    size = 0.031 - 0.015 * ramp(0.38, 0.26, p[:, 1]) - 0.012 * ramp(-0.42, -0.47, p[:, 2])
    size -= 0.0215 * ramp(0.38, 0.5, p[:, 2]) * ramp(0.62, 0.7, p[:, 1])
    size -= 0.0048 * ramp(0.6, 0.645, p[:, 2]) * ramp(0.79, 0.76, p[:, 1])
    size -= 0.002 * ramp(0.09, 0.11, np.abs(p[:, 0])) * ramp(0.47, 0.49, p[:, 2])
    return vec(np.minimum(size, 0.0055 + 0.3 * np.maximum(EYE.clearance(p), 0)))


def groom(mesh: Mesh) -> Coat:
    p, normal = mesh.points, mesh.normals()
    left = folded(p)
    x, y, z = left.T
    face, eye, nose = bare_face(p), EYE.clearance(p), NOSE.clearance(p)
    ear_height = EAR.local(left)[:, 1]
    ears = ramp(0.02, 0.006, EAR.field(left)) * ramp(0.012, 0.03, ear_height)
    inner_ear = ramp(0.008, -0.001, EAR.hollow(left)) * ears
    cuff = y + 0.006 * noise(p, 0.07, 1) - 0.275

    coat = Coat(len(p), CREAM, fur=1.0)
    paint, trim = coat.paint, coat.trim
    paint(IVORY, ramp(-0.2, 0.9, normal[:, 1] + 0.3 * noise(p, 0.25, 2)))
    paint(OAT, 0.6 * ramp(0.5, 0.28, y + 0.04 * noise(p, 0.2, 3)))
    paint(CHARCOAL, np.maximum.reduce([ramp(-0.004, 0.006, face), ears, ramp(0.008, -0.008, cuff)]))
    paint(ASH, 0.75 * ramp(0.075, 0.015, length(p - (0, 0.745, 0.69))))
    paint(ASH, ramp(0.016, 0.003, eye))
    paint((0.22, 0.115, 0.095), 0.85 * inner_ear)
    lip = off_line(p, [0.61, 0.63, 0.66, 0.7], [0.756, 0.74, 0.731, 0.732])
    paint(SOOT, ramp(0.0055, 0.001, lip) * ramp(0.612, 0.63, z))
    paint(SOOT, ramp(0.0045, 0.001, x) * ramp(0.68, 0.69, z) * ramp(0.727, 0.732, y) * ramp(0.77, 0.76, y))

    # The fleece thins towards the face and the cuffs, so that it ends in a curve and not a cliff.
    trim(0.6, ramp(0.33, 0.5, z) * ramp(0.6, 0.75, y))
    trim(0.65, ramp(-0.44, -0.49, z))
    trim(0.1, ramp(0.13, -0.01, cuff) * ramp(0.02, 0.06, x))
    trim(0.08, ramp(-0.026, 0.004, face))
    trim(0.08, ramp(0.03, 0.0, EAR.field(left)) * ramp(-0.01, 0.02, ear_height))
    trim(0.06, np.maximum(ears, ramp(0.6, 0.66, z)))
    trim(0.0, np.maximum.reduce([ramp(0.012, 0.001, eye), ramp(0.012, 0.0, nose), ramp(0.055, 0.035, y)]))
    return coat


def features(shape: Field) -> list[Feature]:
    return [
        EYE.pair(shape, iris_colour=(0.115, 0.05, 0.014)),
        *NOSE.features(shape, colour=(0.075, 0.043, 0.04)),
        *hooves(FORELEG, HOOF),
        *hooves(HINDLEG, HOOF),
    ]


SHEEP = Species(
    name="Sheep",
    parts=PARTS,
    bounds=((-0.29, -0.02, -0.6), (0.29, 1.0, 0.77)),
    cell=0.005,
    edge_length=edge_length,
    groom=groom,
    features=features,
    skeleton=SKELETON,
    gaits=(WALK, TROT),
    idle=graze(SKELETON, REACH, seconds=9.0),
    fall=0.8,
)

if __name__ == "__main__":
    SHEEP.save()
