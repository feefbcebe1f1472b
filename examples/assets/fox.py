"""A red fox. Run this file, with requirements.txt installed in Python 3.11, to rebuild fox.glb."""

import numpy as np

from anatomy import Ear
from features import Eye, Feature, button_nose
from gait import TROTTING, WALKING, Gait
from idle import watch
from paint import Coat, off_line
from rig import FORE, HIND, chain, paired_chain
from sculpt import Field, Floats, Part, Point, cone, ellipsoid, folded, length, noise, paired, ramp, tube, vec
from species import Species
from surface import Mesh

SPINE = [(0, 0.315, -0.16), (0, 0.315, -0.07), (0, 0.31, 0.05), (0, 0.335, 0.17), (0, 0.425, 0.25)]
TAIL = [
    (0, 0.325, -0.2),
    (0, 0.298, -0.27),
    (0, 0.252, -0.335),
    (0, 0.215, -0.41),
    (0, 0.202, -0.49),
    (0, 0.226, -0.595),
]
TAIL_JOINTS = [f"tail{i}" for i in range(5)]
SHOULDER, ELBOW, WRIST = (0.048, 0.298, 0.162), (0.052, 0.198, 0.108), (0.043, 0.072, 0.13)
FOREPAW = (0.043, 0.018, 0.139)
HIP, KNEE, HOCK = (0.046, 0.305, -0.155), (0.055, 0.2, -0.118), (0.052, 0.108, -0.207)
HINDPAW = (0.052, 0.018, -0.195)
EAR = Ear(
    root=(0.038, 0.474, 0.268),
    tip=(0.089, 0.589, 0.284),
    facing=(0.42, 0.0, 1.0),
    waist=0.05,
    radii=(0.042, 0.037, 0.007),
)
NOSE = (0, 0.4245, 0.4225)
EYE = Eye(
    centre=(0.0345, 0.459, 0.344),
    facing=(0.55, 0.15, 1.0),
    slant=0.28,
    width=0.0188,
    height=0.012,
    iris=0.013,
    pupil=(0.0088, 0.0082),
)

SKELETON = (
    chain(None, ["hips", "spine", "chest", "neck", "head"], [*SPINE, NOSE])
    | chain("hips", TAIL_JOINTS, TAIL)
    | paired_chain("head", ["ear"], [EAR.root, EAR.tip])
    | paired_chain("chest", FORE, [SHOULDER, ELBOW, WRIST, FOREPAW, (0.043, 0.012, 0.175)])
    | paired_chain("hips", HIND, [HIP, KNEE, HOCK, HINDPAW, (0.052, 0.012, -0.16)])
)

WALK = Gait(
    name="Walk",
    seconds=0.8,
    speed=0.45,
    duty=0.62,
    footfalls=WALKING,
    lean=(2.4, 3.2),
    lift=0.036,
    tuck=1.15,
    crouch=0.009,
    bounce=0.003,
    sway=0.055,
    neck_drop=0.14,
    tail_lift=0.06,
)
TROT = Gait(
    name="Run",
    seconds=0.4,
    speed=1.5,
    duty=0.38,
    footfalls=TROTTING,
    lean=(2.4, 3.2),
    lift=0.055,
    tuck=1.15,
    crouch=0.022,
    bounce=0.008,
    sway=0.03,
    neck_drop=0.34,
    tail_lift=0.27,
)

ORANGE, GOLD, RUST = (0.58, 0.135, 0.02), (0.7, 0.235, 0.045), (0.31, 0.065, 0.016)
WHITE, CREAM, SOOT = (0.86, 0.82, 0.75), (0.8, 0.66, 0.52), (0.024, 0.015, 0.012)


def paw(joint: str, ball: Point) -> list[Part]:
    x, _, z = ball
    pad = Part(joint, ellipsoid((x, 0.013, z + 0.007), (0.0175, 0.016, 0.023)), 0.012)
    toes = [((x + dx, 0.008, z + 0.027 - 0.7 * abs(dx))) for dx in (-0.0125, 0, 0.0125)]
    return [pad, *(Part(joint, ellipsoid(toe, (0.0085, 0.0105, 0.012)), 0.004) for toe in toes)]


PARTS = [
    Part("chest", ellipsoid((0, 0.285, 0.095), (0.068, 0.087, 0.115)), 0.03),
    Part("spine", cone((0, 0.29, 0.02), (0, 0.302, -0.08), 0.074, 0.06, 0.9), 0.025),
    Part("hips", ellipsoid((0, 0.303, -0.145), (0.056, 0.058, 0.075)), 0.025),
    Part("neck", cone((0, 0.32, 0.175), (0, 0.418, 0.252), 0.063, 0.054), 0.03),
    Part("neck", ellipsoid((0, 0.325, 0.225), (0.053, 0.078, 0.048), up=(0, 1, 0.4)), 0.025),
    Part("head", ellipsoid((0, 0.452, 0.289), (0.067, 0.057, 0.067)), 0.02),
    *paired(
        Part("head", ellipsoid((0.035, 0.424, 0.293), (0.04, 0.033, 0.046)), 0.014),
        Part("head", cone((0.045, 0.429, 0.286), (0.084, 0.416, 0.26), 0.032, 0.012), 0.014),
    ),
    Part("head", cone((0, 0.433, 0.336), (0, 0.4205, 0.41), 0.029, 0.0145, 1.12), 0.022),
    Part("head", cone((0, 0.41, 0.325), (0, 0.4065, 0.401), 0.023, 0.009, 1.15), 0.006),
    *paired(
        EAR.part(0.012),
        Part("upper_arm.L", cone(SHOULDER, ELBOW, 0.043, 0.028, 0.68), 0.022),
        Part("forearm.L", cone(ELBOW, WRIST, 0.026, 0.015, 0.86), 0.01),
        Part("pastern.L", cone(WRIST, FOREPAW, 0.015, 0.014), 0.004),
        *paw("forepaw.L", FOREPAW),
        Part("thigh.L", cone((0.042, 0.284, -0.155), KNEE, 0.06, 0.032, 0.6), 0.03),
        Part("shin.L", cone((0.055, 0.203, -0.128), HOCK, 0.035, 0.016, 0.72), 0.014),
        Part("hock.L", cone((0.052, 0.114, -0.211), HINDPAW, 0.016, 0.0145, 0.9), 0.006),
        *paw("hindpaw.L", HINDPAW),
    ),
    *tube(TAIL_JOINTS, TAIL, [0.026, 0.036, 0.058, 0.068, 0.056, 0.008]),
]


def edge_length(p: Floats) -> Floats:
    """Triangles go where the shape or the paint is finest."""
    size = 0.015 - 0.006 * ramp(0.22, 0.12, p[:, 1]) * ramp(-0.3, -0.26, p[:, 2])
    size -= 0.0025 * ramp(0.05, 0.02, p[:, 1])
    size -= 0.0094 * ramp(0.35, 0.4, p[:, 1]) * ramp(0.2, 0.27, p[:, 2])
    size -= 0.0026 * ramp(0.33, 0.36, p[:, 2]) * ramp(0.435, 0.42, p[:, 1])
    size -= 0.0013 * ramp(0.49, 0.52, p[:, 1])
    return vec(np.minimum(size, 0.003 + 0.3 * np.maximum(EYE.clearance(p), 0)))


def groom(mesh: Mesh) -> Coat:
    p, normal = mesh.points, mesh.normals()
    left = folded(p)
    x, y, z = left.T
    ragged = noise(p, 0.04, 1)
    head = ramp(0.36, 0.4, y) * ramp(0.215, 0.26, z)
    tail = ramp(-0.23, -0.28, z) * ramp(0.13, 0.145, y)
    _, ear_height, ear_depth = EAR.local(left).T
    ears = ramp(0.028, 0.048, ear_height) * ramp(0.012, 0.004, EAR.field(left))
    inner_ear = ramp(0.004, 0.0, EAR.hollow(left)) * ramp(0.022, 0.04, ear_height)
    eye, snout = EYE.clearance(p), length(p - NOSE)

    coat = Coat(len(p), ORANGE, fur=0.75)
    paint, trim = coat.paint, coat.trim
    paint(GOLD, 0.25 + 0.25 * noise(p, 0.13, 2) + 0.45 * ramp(0.33, 0.22, y) * (1 - tail))
    paint(RUST, ramp(0.25, 0.95, normal[:, 1] + 0.12 * ragged) * ramp(0.25, 0.1, z) * 0.8)
    paint(RUST, ramp(-0.35, -0.47, z) * 0.6)
    paint(RUST, ramp(0.026, 0.0, x) * ramp(0.3, 0.39, z) * head * 0.5)
    paint(GOLD, ramp(0.018, 0.004, length(left - (0.026, 0.48, 0.34))))

    # The white runs along the lip, under the eye and out to the tip of the cheek.
    mask_line = np.interp(z, [0.25, 0.29, 0.325, 0.36, 0.42], [0.424, 0.437, 0.438, 0.426, 0.42])
    paint(WHITE, ramp(0.004, -0.004, y - mask_line) * ramp(0.238, 0.258, z) * ramp(0.37, 0.39, y))
    bib_line = np.interp(y, [0.22, 0.28, 0.34, 0.42], [0.185, 0.205, 0.215, 0.25])
    bib_width = np.interp(y, [0.2, 0.27, 0.34, 0.4], [0.012, 0.03, 0.052, 0.08])
    bib = ramp(-0.007, 0.007, np.minimum(z - bib_line, bib_width - x) + 0.003 * ragged)
    paint(WHITE, bib * ramp(0.425, 0.41, y))
    paint(WHITE, ramp(-0.5, -0.8, normal[:, 1]) * ramp(0.045, 0.03, x) * ramp(0.17, 0.19, y) * (1 - tail))
    paint(WHITE, ramp(-0.47, -0.492, z + 0.011 * ragged))

    stocking = y + 0.007 * ragged + 0.025 * ramp(0.0, -0.05, z) - 0.015 * normal[:, 2]
    paint(RUST, ramp(0.215, 0.16, stocking) * (1 - tail) * ramp(0.022, 0.03, x))
    paint(SOOT, ramp(0.175, 0.115, stocking) * (1 - tail))
    ear_back = ramp(0.008, 0.0, ear_depth - 0.008 * ramp(0.06, 0.1, ear_height))
    paint(SOOT, ears * np.maximum(ear_back * ramp(0.03, 0.055, ear_height), ramp(0.08, 0.105, ear_height)))
    paint(CREAM, inner_ear * ramp(0.118, 0.1, ear_height))
    paint((0.42, 0.22, 0.15), inner_ear * ramp(0.009, -0.005, ear_depth) * ramp(0.1, 0.05, ear_height))

    tear = cone((0.021, 0.452, 0.355), (0.024, 0.434, 0.372), 0.003, 0.003)(left)
    paint((0.13, 0.04, 0.015), 0.55 * ramp(0.006, -0.002, tear))
    paint(SOOT, ramp(0.004, -0.003, eye))
    lip = off_line(p, [0.34, 0.355, 0.375, 0.42], [0.418, 0.4115, 0.409, 0.409])
    paint(SOOT, 0.9 * ramp(0.0032, 0.0, lip) * ramp(0.34, 0.355, z))
    paint(SOOT, ramp(0.014, 0.01, snout))

    # Full on the back, tail and ruff, then cropped on the legs, face (but for the cheeks) and ears.
    trim(1.0, np.maximum.reduce([ramp(0.29, 0.34, y), tail, bib]))
    trim(0.2, ramp(0.27, 0.12, y) * (1 - tail) * ramp(0.012, 0.03, x))
    trim(0.26, ramp(0.25, 0.315, z + 0.5 * np.maximum(y - 0.45, 0)) * ramp(0.36, 0.4, y))
    trim(0.8, head * ramp(0.056, 0.082, x) * ramp(0.465, 0.44, y))
    trim(0.2 + 0.2 * inner_ear * ramp(0.1, 0.06, ear_height), np.maximum(ears, inner_ear))
    trim(0.0, 0.45 * ramp(0.34, 0.39, z))
    trim(0.0, ramp(0.02, 0.0, y))
    trim(0.0, ramp(0.017, 0.001, eye))
    trim(0.0, ramp(0.03, 0.012, snout))
    return coat


def features(shape: Field) -> list[Feature]:
    return [
        EYE.pair(shape, iris_colour=(0.15, 0.045, 0.008)),
        button_nose(NOSE, (0.0125, 0.0098, 0.0095), colour=(0.012, 0.01, 0.01)),
    ]


FOX = Species(
    name="Fox",
    parts=PARTS,
    bounds=((-0.13, -0.02, -0.66), (0.13, 0.63, 0.46)),
    cell=0.003,
    edge_length=edge_length,
    groom=groom,
    features=features,
    skeleton=SKELETON,
    gaits=(WALK, TROT),
    idle=watch(SKELETON, seconds=6.0),
    fall=0.6,
)

if __name__ == "__main__":
    FOX.save()
