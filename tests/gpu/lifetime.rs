//! Whatever is added can be removed, and its memory used again.

use std::collections::VecDeque;

use fastrand::Rng;
use pelage::glam::{Affine3A, Vec3};
use pelage::{Coat, Creature, Crowd, Error, Model, PendingCounters, Renderer, View};
use pelage_cli::{Canvas, Gpu};

use crate::pictures::assert_alike;
use crate::rig::{FOX, GPU, Rig, SIZE, camera, random_point};
use crate::shapes::{ball, painted_ball};

#[test]
fn memory_stays_flat_over_10_000_frames_of_spawning_and_removing() {
    let models = [3, 5, 9].map(|rings| painted_ball(0.1, rings, |_| [1.0; 4]));
    let (mut rig, random, camera) = (Rig::new(), &mut Rng::with_seed(6), camera(3.0 * Vec3::Z, Vec3::ZERO));
    // The lists that outer shells use are of a fixed size, and leaving them out keeps this quick.
    rig.view.settings.outer_shells = 0;
    let (mut herds, mut bytes) = (VecDeque::new(), Vec::new());
    for frame in 0..10_000 {
        let mut creature = rig.species(&models[random.usize(..3)], Coat::PLUSH);
        creature.pose = Some(rig.crowd.add_pose(creature.model, &[Affine3A::IDENTITY]).unwrap());
        creature.transform = Affine3A::from_translation(random_point(random));
        let ids: Vec<_> = (0..random.u8(1..9)).map(|_| rig.crowd.add_creature(creature).unwrap()).collect();
        herds.push_back((creature, ids));
        if herds.len() > 12 {
            let (creature, ids) = herds.remove(random.usize(..3)).unwrap();
            ids.into_iter().for_each(|id| rig.crowd.remove_creature(id).unwrap());
            rig.crowd.remove_coat(creature.coat).and(rig.crowd.remove_model(creature.model)).unwrap();
        }
        let mut encoder = GPU.encoder();
        rig.view.prepare(&mut encoder, &mut rig.crowd, &camera).unwrap();
        GPU.finish(encoder).unwrap();
        if frame % 1000 == 999 {
            bytes.push((rig.crowd.gpu_bytes(), GPU.counters(&rig.view).unwrap().gpu_bytes));
        }
    }
    assert!(
        bytes[9].0 <= bytes[0].0 * 3 / 2 && bytes[9].1 <= bytes[0].1 + 200_000 && bytes[9] == bytes[4],
        "{bytes:?}"
    );
}

#[test]
fn reused_memory_draws_the_right_thing() {
    let (mut fresh, camera) =
        (Rig::with(&FOX, Coat::PLUSH).0, camera(Vec3::new(0.8, 0.4, 0.4), 0.3 * Vec3::Y));
    let mut rig = Rig::new();
    let [first, _, last] =
        [&ball(0.1), &ball(0.2), &*FOX].map(|model| rig.species(model, Coat { length: 0.2, ..Coat::PLUSH }));
    rig.draw(&camera);
    for gone in [first, last] {
        rig.crowd.remove_model(gone.model).and(rig.crowd.remove_coat(gone.coat)).unwrap();
    }
    let fox = rig.species(&FOX, Coat::PLUSH);
    rig.crowd.add_creature(fox).unwrap();
    assert_alike(&rig.draw(&camera), &fresh.draw(&camera), 0.0);
}

#[test]
fn what_is_in_use_cannot_be_removed_and_what_is_removed_is_stale() {
    let mut rig = Rig::new();
    let mut creature = rig.species(&ball(0.1), Coat::PLUSH);
    let crowd = &mut rig.crowd;
    let pose = crowd.add_pose(creature.model, &[Affine3A::IDENTITY]).unwrap();
    creature.pose = Some(pose);
    let id = crowd.add_creature(creature).unwrap();
    for refusal in
        [crowd.remove_pose(pose), crowd.remove_coat(creature.coat), crowd.remove_model(creature.model)]
    {
        assert!(refusal.unwrap_err().to_string().contains("cannot be removed while"));
    }
    crowd.remove_creature(id).and(crowd.remove_model(creature.model)).unwrap();
    assert!(matches!(crowd.remove_pose(pose), Err(Error::StaleHandle("pose"))));
    assert!(matches!(crowd.add_creature(creature), Err(Error::StaleHandle("model"))));
}

#[test]
fn a_handle_from_another_crowd_is_stale() {
    let [(_, theirs), (mut rig, ours)] = [0.1, 0.2].map(|radius| Rig::with(&ball(radius), Coat::PLUSH));
    assert!(matches!(rig.crowd.remove_creature(theirs), Err(Error::StaleHandle("creature"))));
    assert!(rig.crowd.creature(ours).is_ok());
}

#[test]
fn a_full_buffer_is_an_error_value() {
    let mut rig = Rig::new();
    let refusal = std::iter::repeat_with(|| rig.crowd.add_model(&FOX)).find_map(Result::err).unwrap();
    assert!(matches!(refusal, Error::Limit { what: "vertices", .. }), "{refusal}");
    assert_eq!(rig.count(&camera(Vec3::Z, Vec3::ZERO)).visible, 0);
}

#[test]
fn after_a_lost_device_a_new_one_draws_the_same_models() {
    let pictures = [true, false].map(|lose| {
        let gpu = Gpu::new().unwrap();
        let (mut crowd, mut view) = (Crowd::new(&gpu.device, &gpu.queue), View::new(&gpu.renderer));
        let creature = Creature::new(crowd.add_model(&FOX).unwrap(), crowd.add_coat(&Coat::PLUSH).unwrap());
        crowd.add_creature(creature).unwrap();
        let (canvas, mut encoder) = (Canvas::new(&gpu, SIZE).unwrap(), gpu.encoder());
        view.prepare(&mut encoder, &mut crowd, &camera(Vec3::ONE, Vec3::ZERO)).unwrap();
        canvas.draw(&mut encoder, &view, Vec3::ZERO);
        gpu.finish(encoder).unwrap();
        let picture = canvas.read(&gpu).unwrap();
        if lose {
            gpu.device.destroy();
        }
        picture
    });
    assert_alike(&pictures[0], &pictures[1], 0.0);
}

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Model, Crowd, Renderer, View, PendingCounters, Error)>();
};
