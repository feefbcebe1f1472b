//! Odd input gives a frame or a clear error.

use std::fmt::Debug;

use pelage::glam::{Affine3A, Mat4, UVec2, Vec3};
use pelage::wgpu::TextureFormat;
use pelage::{Camera, Coat, Creature, Error, Mesh, Method, Model, Renderer, Settings, Target};
use pelage_cli::Canvas;

use crate::pictures::{assert_alike, covered};
use crate::rig::{FOX, GPU, Rig, SIZE, camera};
use crate::shapes::ball;

#[track_caller]
fn assert_refused<T: Debug>(result: pelage::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}

fn close() -> Camera {
    camera(0.3 * Vec3::Z, Vec3::ZERO)
}

#[test]
fn an_empty_crowd_and_an_unprepared_view_draw_nothing() {
    let mut rig = Rig::new();
    let (canvas, mut encoder) = (Canvas::new(&GPU, SIZE).unwrap(), GPU.encoder());
    canvas.draw(&mut encoder, &rig.view, Vec3::ZERO);
    GPU.finish(encoder).unwrap();
    assert_eq!(covered(&canvas.read(&GPU).unwrap()).count(), 0);
    for method in Method::ALL {
        assert_eq!(covered(&rig.draw_as(method, &close())).count(), 0);
        assert_eq!(rig.count(&close()).triangles, 0);
    }
}

#[test]
fn none_one_and_the_most_shells_and_samples_each_give_a_frame() {
    let (mut rig, _) = Rig::with(&ball(0.05), Coat { length: 0.1, ..Coat::PLUSH });
    let triangles = [(0, 1), (1, 1), (8, 64)].map(|(outer_shells, samples_per_shell)| {
        rig.view.settings = Settings { outer_shells, samples_per_shell, ..Settings::default() };
        assert!(covered(&rig.draw(&close())).count() > 10_000);
        rig.count(&close()).outer_triangles
    });
    assert!(triangles[0] == 0 && triangles.is_sorted_by(|a, b| a < b), "{triangles:?}");
}

#[test]
fn a_bad_camera_or_setting_is_named() {
    let mut rig = Rig::new();
    let mut prepare = |camera: Camera, settings: Settings, wind: f32| {
        (rig.view.settings, rig.view.environment.wind) = (settings, wind);
        rig.view.prepare(&mut GPU.encoder(), &mut rig.crowd, &camera)
    };
    let good = Settings::default();
    assert_refused(prepare(Camera { view_from_world: Mat4::NAN, ..close() }, good, 0.0), "camera's matrices");
    assert_refused(prepare(Camera { clip_from_view: Mat4::ZERO, ..close() }, good, 0.0), "camera's matrices");
    assert_refused(prepare(Camera { size: UVec2::X, ..close() }, good, 0.0), "size");
    assert_refused(prepare(close(), good, f32::NAN), "wind: NaN");
    assert_refused(prepare(close(), Settings { outer_shells: 9, ..good }, 0.0), "outer_shells");
    assert_refused(prepare(close(), Settings { samples_per_shell: 0, ..good }, 0.0), "samples_per_shell");
    assert_refused(prepare(close(), Settings { mesh_error: f32::NAN, ..good }, 0.0), "mesh_error");
    assert_refused(
        prepare(close(), Settings { max_outer_triangles: u32::MAX, ..good }, 0.0),
        "max_outer_triangles",
    );

    let renderer = |target| Renderer::new(&GPU.device, &GPU.queue, target).map(drop);
    assert_refused(
        renderer(Target::new(TextureFormat::R32Uint, TextureFormat::Depth32Float)),
        "the device refused",
    );
    assert_refused(
        renderer(Target { depth: TextureFormat::R8Unorm, ..Canvas::TARGET }),
        "not a depth format",
    );
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut rig, id) = Rig::with(&ball(0.05), Coat::PLUSH);
    let (before, creature) = (rig.draw(&close()), rig.crowd.creature(id).unwrap());
    let fox = rig.crowd.add_model(&FOX).unwrap();
    let pose = rig.crowd.add_pose(fox, &FOX.skeleton().rest()).unwrap();

    let crowd = &mut rig.crowd;
    assert_refused(crowd.move_creature(id, Affine3A::NAN), "transform must be finite");
    assert_refused(crowd.add_creature(Creature { tint: Vec3::NAN, ..creature }), "tint");
    assert_refused(crowd.set_creature(id, Creature { pose: Some(pose), ..creature }), "another model");
    assert_refused(crowd.set_pose(pose, &[Affine3A::IDENTITY]), "1 matrices, and its model has 28 joints");
    assert_refused(crowd.add_pose(creature.model, &[Affine3A::NAN]), "joint 0 is not finite");
    assert_refused(crowd.set_coat(creature.coat, &Coat { density: 0.0, ..Coat::PLUSH }), "density");
    assert_refused(crowd.add_coat(&Coat { length: f32::NAN, ..Coat::PLUSH }), "length");
    assert_alike(&rig.draw(&close()), &before, 0.0);
}

#[test]
fn a_creature_scaled_to_nothing_is_not_seen() {
    let (mut rig, id) = Rig::with(&ball(0.05), Coat::PLUSH);
    rig.crowd.move_creature(id, Affine3A::from_scale(Vec3::ZERO)).unwrap();
    assert_eq!(covered(&rig.draw(&close())).count(), 0);
}

#[test]
fn a_stale_handle_is_an_error_even_after_its_slot_is_reused() {
    let (mut rig, old) = Rig::with(&ball(0.05), Coat::PLUSH);
    let creature = rig.crowd.creature(old).unwrap();
    rig.crowd.remove_creature(old).unwrap();
    let new = rig.crowd.add_creature(creature).unwrap();
    assert!(matches!(rig.crowd.creature(old), Err(Error::StaleHandle("creature"))));
    assert_refused(rig.crowd.move_creature(old, Affine3A::IDENTITY), "stale creature handle");
    assert_refused(rig.crowd.remove_creature(old), "stale creature handle");
    assert_eq!(rig.crowd.creature(new).unwrap(), creature);
    assert_refused(Rig::new().crowd.add_creature(creature), "stale model handle");
}

#[test]
fn the_257th_coat_is_refused() {
    let mut rig = Rig::new();
    assert!((0..256).all(|_| rig.crowd.add_coat(&Coat::PLUSH).is_ok()));
    assert_refused(rig.crowd.add_coat(&Coat::PLUSH), "too many coats: 257, and the limit is 256");
}

#[test]
fn bad_slices_are_named() {
    let positions = &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let good = Mesh { positions, indices: &[0, 1, 2], ..Mesh::default() };
    assert_refused(Model::from_mesh(Mesh::default()), "no triangles");
    assert_refused(Model::from_mesh(Mesh { indices: &[0, 1], ..good }), "whole triangles");
    assert_refused(Model::from_mesh(Mesh { indices: &[0, 1, 3], ..good }), "index 3 is out of range");
    assert_refused(Model::from_mesh(Mesh { colors: &[[1.0; 4]], ..good }), "1 colors for 3 positions");
    assert_refused(Model::from_mesh(Mesh { joints: &[[0; 4]; 3], ..good }), "0 weights for 3 joints");
    assert_refused(Model::from_mesh(Mesh { positions: &[[f32::NAN; 3]; 3], ..good }), "not finite");
    assert_refused(Model::from_mesh(good).unwrap().with_height(1.0), "flat");
    assert_refused(FOX.clone().with_height(-1.0), "height");
}
