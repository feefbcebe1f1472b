//! Only bodies cast shadows, and fur receives them cleanly.

use indicatif::ProgressBar;
use pelage::glam::{Affine3A, Vec3};
use pelage::wgpu::TextureFormat;
use pelage::{Coat, Creature, Hooks, Method, Target};
use pelage_cli::Stage;
use pelage_cli::render::shoot;
use pelage_cli::scene::Scene;

use crate::host::{Host, read};
use crate::pictures::{covered, difference, mean, reds};
use crate::rig::{FOX, GPU, Rig, SIZE, camera, random_transform};
use crate::shapes::ball;

#[test]
fn the_shadow_pass_is_the_same_with_fur_on_and_off() {
    let (mut rig, random) = (Rig::new(), &mut fastrand::Rng::with_seed(8));
    let fox = rig.species(&FOX, Coat::PLUSH);
    for _ in 0..200 {
        rig.crowd.add_creature(Creature { transform: random_transform(random, 6.0), ..fox }).unwrap();
    }
    let host = Host::new(
        &mut rig,
        Target { reversed_depth: true, ..Target::shadow(TextureFormat::Depth32Float) },
        Hooks::default(),
    );
    let casts =
        [(0.0, Method::Bare), (0.3, Method::Adaptive), (0.3, Method::Classic)].map(|(length, method)| {
            rig.crowd.set_coat(fox.coat, &Coat { length, ..Coat::PLUSH }).unwrap();
            rig.view.settings.method = method;
            let (triangles, map) = (rig.count(&camera(Vec3::ONE, Vec3::ZERO)).triangles, host.depth());
            host.pass(&[], &map, true, |pass| rig.view.draw_opaque(pass));
            (triangles, read(&map))
        });
    assert!(casts[0].1.iter().filter(|depth| depth.x > 0.0).count() > 5000);
    assert!(casts[0] == casts[1] && casts[0] == casts[2]);
}

#[test]
fn a_blocker_darkens_the_coat_and_an_open_coat_stays_clean() {
    for length in [0.0, 0.028, 0.1] {
        let picture = |shadows, blocked| {
            let mut scene = Scene::default();
            (scene.stage.shadows, scene.stage.background, scene.camera.fov) = (shadows, Vec3::ZERO, 30.0);
            let mut stage = Stage::new(&GPU, &scene).unwrap();
            let (crowd, to_sun) = (&mut stage.crowd, stage.view.environment.to_sun.normalize());
            let creature = Creature::new(
                crowd.add_model(&ball(0.2)).unwrap(),
                crowd.add_coat(&Coat { length, ..Coat::PLUSH }).unwrap(),
            );
            crowd.add_creature(creature).unwrap();
            if blocked {
                crowd
                    .add_creature(Creature {
                        transform: Affine3A::from_translation(2.0 * to_sun),
                        ..creature
                    })
                    .unwrap();
            }
            stage.scene.camera.eye = Some(1.2 * to_sun);
            shoot(&GPU, &mut stage, SIZE, 0.0, 1, &ProgressBar::hidden()).unwrap().picture
        };
        let (open, plain) = (picture(true, false), picture(false, false));
        assert!(
            covered(&open).count() > 10_000 && difference(&open, &plain) < 0.001,
            "acne on {length} m of fur"
        );
        let [lit, dark] = [open, picture(true, true)].map(|picture| mean(reds(&picture, 140..180, 100..140)));
        assert!(dark < 0.35 * lit);
    }
}
