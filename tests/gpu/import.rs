//! Transforms and palettes from the host's own buffers must act as those from the CPU do.

use fastrand::Rng;
use pelage::glam::{Affine3A, Mat4, Vec2, Vec3};
use pelage::wgpu::util::{BufferInitDescriptor, DeviceExt};
use pelage::wgpu::{Buffer, BufferUsages};
use pelage::{Coat, Creature, Hooks, Matrices};

use crate::host::Host;
use crate::motion::{MOVING, assert_moved, front, right};
use crate::pictures::assert_alike;
use crate::rig::{FOX, GPU, Rig, camera, random_transform};
use crate::shapes::ball;

fn buffer(matrices: &[Affine3A], usage: BufferUsages) -> Buffer {
    let matrices: Vec<_> = matrices.iter().copied().map(Mat4::from).collect();
    GPU.device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&matrices),
        usage,
    })
}

/// Each is this frame's matrices and the last one's.
pub fn import(rig: &mut Rig, transforms: [&[Affine3A]; 2], palettes: [&[Affine3A]; 2]) {
    let mut encoder = GPU.encoder();
    let [current, previous] = &transforms.map(|matrices| buffer(matrices, BufferUsages::STORAGE));
    rig.crowd.import_transforms(&mut encoder, Matrices { current, previous }).unwrap();
    let [current, previous] = &palettes.map(|matrices| buffer(matrices, BufferUsages::STORAGE));
    rig.crowd.import_palettes(&mut encoder, Matrices { current, previous }).unwrap();
    GPU.finish(encoder).unwrap();
}

#[test]
fn imported_creatures_are_drawn_and_culled_as_the_cpus_are() {
    let random = &mut Rng::with_seed(4);
    let (mut cpu, mut gpu) = (Rig::new(), Rig::new());
    let (on_cpu, on_gpu) = (cpu.species(&FOX, Coat::PLUSH), gpu.species(&FOX, Coat::PLUSH));
    let (mut transforms, mut palettes) = (Vec::new(), Vec::new());
    for i in 0..60 {
        let (transform, leap) =
            (random_transform(random, 2.5), Affine3A::from_translation(Vec3::Y * random.f32()));
        let palette: Vec<_> =
            FOX.skeleton().sample(&FOX.clips()[1], random.f32()).iter().map(|&joint| leap * joint).collect();
        let posed = |rig: &mut Rig, creature: Creature, palette: &[_]| Creature {
            pose: rig.crowd.add_pose(creature.model, palette).ok(),
            ..creature
        };
        let creature = Creature { transform, ..posed(&mut cpu, on_cpu, &palette) };
        cpu.crowd.add_creature(creature).unwrap();
        // One in five stays on the CPU.
        let creature = if i % 5 == 0 {
            Creature { transform, ..posed(&mut gpu, on_gpu, &palette) }
        } else {
            let creature = Creature {
                source: Some(transforms.len() as u32),
                ..posed(&mut gpu, on_gpu, &FOX.skeleton().rest())
            };
            gpu.crowd.set_pose_source(creature.pose.unwrap(), Some(palettes.len() as u32)).unwrap();
            transforms.push(transform);
            palettes.extend(palette);
            creature
        };
        gpu.crowd.add_creature(creature).unwrap();
    }
    import(&mut gpu, [&transforms; 2], [&palettes; 2]);
    let camera = camera(2.0 * Vec3::Z, Vec3::ZERO);
    assert_alike(&gpu.draw(&camera), &cpu.draw(&camera), 0.001);
    let [ours, expected] = [gpu.count(&camera), cpu.count(&camera)];
    assert!(expected.visible < 50 && (ours.visible, ours.levels) == (expected.visible, expected.levels));
}

#[test]
fn imports_have_motion_vectors() {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat::PLUSH);
    let host = Host::new(&mut rig, MOVING, Hooks::default());
    let creature = rig.crowd.creature(id).unwrap();
    let pose = rig.crowd.add_pose(creature.model, &[Affine3A::IDENTITY]).unwrap();
    rig.crowd.set_pose_source(pose, Some(0)).unwrap();
    rig.crowd.set_creature(id, Creature { source: Some(0), pose: Some(pose), ..creature }).unwrap();
    host.motion(&mut rig, &front());
    import(&mut rig, [&[right(9.0)], &[right(4.0)]], [&[right(3.0)], &[right(1.0)]]);
    assert_moved(&host, &mut rig, &front(), 7.0 * Vec2::X);

    // Handed back to the CPU, it must not seem to leap from the placeholders.
    rig.crowd.set_pose_source(pose, None).and(rig.crowd.set_pose(pose, &[right(3.0)])).unwrap();
    rig.crowd.set_creature(id, Creature { transform: right(9.0), pose: Some(pose), ..creature }).unwrap();
    assert_moved(&host, &mut rig, &front(), Vec2::ZERO);
}

#[test]
fn a_buffer_that_cannot_be_bound_is_an_error() {
    let mut rig = Rig::new();
    for (matrices, usage, words) in
        [(1, BufferUsages::VERTEX, "STORAGE"), (0, BufferUsages::STORAGE, "0 bytes")]
    {
        let current = &buffer(&vec![Affine3A::IDENTITY; matrices], usage);
        let refusal =
            rig.crowd.import_transforms(&mut GPU.encoder(), Matrices { current, previous: current });
        assert!(refusal.unwrap_err().to_string().contains(words));
    }
}
