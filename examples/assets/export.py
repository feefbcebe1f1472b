"""Assembles a creature in Blender and writes it as a .glb."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import bpy
import numpy as np
from mathutils import Matrix

from features import Feature, Material
from pose import FPS, Clip
from readback import check_body
from rig import Skeleton
from sculpt import Floats, vec
from surface import Mesh

Object: TypeAlias = Any

# Blender is Z-up; its exporter undoes this.
TO_BLENDER = vec([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
COAT = "Coat"
COMB = "_FUR_COMB"


@dataclass(frozen=True)
class Creature:
    name: str
    body: Mesh
    coat: Floats  # Linear albedo and relative fur length, for each vertex.
    comb: Floats
    weights: Floats
    features: Sequence[Feature]
    skeleton: Skeleton
    clips: Sequence[Clip]


def _material(spec: Material) -> Object:
    if spec.name in bpy.data.materials:
        return bpy.data.materials[spec.name]
    material = bpy.data.materials.new(spec.name)
    material.use_nodes = True
    material.use_backface_culling = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*spec.colour, 1.0)
    inputs["Roughness"].default_value = spec.roughness
    return material


def _armature(name: str, skeleton: Skeleton) -> Object:
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for joint_name, joint in skeleton.items():
        bone = armature.data.edit_bones.new(joint_name)
        bone.head, bone.tail = TO_BLENDER[:3, :3] @ joint.head, TO_BLENDER[:3, :3] @ joint.tail
        if joint.parent:
            bone.parent = armature.data.edit_bones[joint.parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def _skinned(name: str, mesh: Mesh, armature: Object, weights: dict[str, Floats]) -> Object:
    data = bpy.data.meshes.new(name)
    data.from_pydata((mesh.points @ TO_BLENDER[:3, :3].T).tolist(), [], mesh.faces.tolist())
    data.shade_smooth()
    thing = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(thing)
    thing.parent = armature
    thing.modifiers.new("skin", "ARMATURE").object = armature
    for joint, column in weights.items():
        group = thing.vertex_groups.new(name=joint)
        for vertex in np.flatnonzero(column).tolist():
            group.add([vertex], column[vertex], "REPLACE")
    return data


def _animate(armature: Object, clip: Clip) -> None:
    action = bpy.data.actions.new(clip.name)
    action.use_fake_user = True
    armature.animation_data_create().action = action
    for bone in armature.pose.bones:
        rest = TO_BLENDER.T @ vec(bone.bone.matrix_local)
        for frame, pose in enumerate(clip.poses):
            parent = pose[bone.parent.name] if bone.parent else np.eye(4)
            local = Matrix((np.linalg.inv(parent @ rest) @ pose[bone.name] @ rest).tolist())
            # Rounding lets the exporter see which channels never move.
            bone.location = [round(x, 6) for x in local.to_translation()]
            bone.rotation_quaternion = local.to_quaternion()
            bone.keyframe_insert("location", frame=frame)
            bone.keyframe_insert("rotation_quaternion", frame=frame)
        bone.matrix_basis = Matrix()
    armature.animation_data.action = None


def write(creature: Creature, path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    armature = _armature(creature.name, creature.skeleton)

    weights = dict(zip(creature.skeleton, creature.weights.T, strict=True))
    body = _skinned("Body", creature.body, armature, weights)
    body.color_attributes.new(COAT, "FLOAT_COLOR", "POINT").data.foreach_set("color", creature.coat.ravel())
    # The exporter leaves the axes of custom attributes alone, so this one stays in glTF's frame.
    body.attributes.new(COMB, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", creature.comb.ravel())
    body.materials.append(_material(Material("Fur", (1, 1, 1), 0.95)))
    for feature in creature.features:
        rigid = {feature.joint: np.ones(len(feature.mesh.points))}
        data = _skinned(feature.name, feature.mesh, armature, rigid)
        for spec in feature.materials:
            data.materials.append(_material(spec))
        data.polygons.foreach_set("material_index", feature.slots.tolist())
    for clip in creature.clips:
        _animate(armature, clip)

    bpy.ops.export_scene.gltf(
        filepath=str(path),
        # The other modes can lose alpha, or move the paint to COLOR_1.
        export_vertex_color="NAME",
        export_vertex_color_name=COAT,
        export_all_vertex_colors=False,
        export_attributes=True,
        export_texcoords=False,
    )
    check_body(path, {"POSITION": creature.body.points, "COLOR_0": creature.coat, COMB: creature.comb})
