//! The measurements must be true.

use pelage::glam::{Affine3A, Mat4, Vec3};
use pelage::wgpu::{self, Features};
use pelage::{Camera, Coat, Creature, Crowd, DebugView, Measure, Mesh, Method, Model, View};
use pelage_cli::{Canvas, Gpu};

use crate::pictures::{assert_alike, covered, linear};
use crate::rig::{FOX, GPU, Rig, SIZE, camera, orthographic};
use crate::shapes::{ball, carpet, painted_ball};

const PIXELS: u64 = (SIZE.x * SIZE.y) as u64;

/// Bald walls that fill an orthographic view. Each is a model of its own, so they are drawn in this order.
fn walls(crowd: &mut Crowd, depths: impl IntoIterator<Item = f32>) {
    let coat = crowd.add_coat(&Coat { length: 0.0, ..Coat::PLUSH }).unwrap();
    for z in depths {
        let positions = &[[-0.7, -0.6, z], [2.2, -0.6, z], [-0.7, 1.7, z]];
        let wall = Model::from_mesh(Mesh { positions, indices: &[0, 1, 2], ..Mesh::default() }).unwrap();
        let model = crowd.add_model(&wall).unwrap();
        crowd.add_creature(Creature::new(model, coat)).unwrap();
    }
}

#[test]
fn k_full_screen_layers_count_as_exactly_k() {
    for k in [1, 2, 7] {
        let mut rig = Rig::new();
        walls(&mut rig.crowd, (0..k).map(|layer| 0.1 * layer as f32));
        let overdraw = rig.overdraw(&orthographic(Vec3::ZERO, 1.0));
        assert_eq!((overdraw.fragments.shaded, overdraw.fragments.kept), (k * PIXELS, k * PIXELS));
        assert_eq!((u64::from(overdraw.covered_pixels), u64::from(overdraw.peak)), (PIXELS, k));
        assert_eq!(overdraw.mean(), k as f32);
        assert!(overdraw.species.iter().map(|(_, own)| own.shaded).eq(vec![PIXELS; k as usize]));
    }
}

#[test]
fn layers_that_fail_the_depth_test_do_not_count() {
    let mut rig = Rig::new();
    walls(&mut rig.crowd, [0.1, 0.0, 0.2, -0.1]);
    let overdraw = rig.overdraw(&orthographic(Vec3::ZERO, 1.0));
    assert!(overdraw.species.iter().map(|(_, own)| own.shaded).eq([PIXELS, 0, PIXELS, 0]));
}

#[test]
#[cfg(target_os = "linux")]
fn the_count_agrees_with_vulkans_pipeline_statistics() {
    let gpu = Gpu::with_features(Features::PIPELINE_STATISTICS_QUERY).unwrap();
    let (mut crowd, mut view) = (Crowd::new(&gpu.device, &gpu.queue), View::new(&gpu.renderer));
    walls(&mut crowd, [0.0, 0.1, 0.2, 0.3, 0.4]);
    let ty = wgpu::QueryType::PipelineStatistics(wgpu::PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS);
    let queries = gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count: 1 });
    let buffer = |usage| {
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 8,
            usage,
            mapped_at_creation: false,
        })
    };
    let resolved = buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
    let mapped = buffer(wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);

    let mut encoder = gpu.encoder();
    view.prepare(&mut encoder, &mut crowd, &orthographic(Vec3::ZERO, 1.0)).unwrap();
    let mut pass = Canvas::new(&gpu, SIZE).unwrap().begin_pass(&mut encoder, Some(Vec3::ZERO), None);
    pass.begin_pipeline_statistics_query(&queries, 0);
    view.draw_opaque(&mut pass);
    pass.end_pipeline_statistics_query();
    drop(pass);
    view.profile(&mut encoder, Measure::Overdraw);
    encoder.resolve_query_set(&queries, 0..1, &resolved, 0);
    encoder.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, 8);
    encoder.map_buffer_on_submit(&mapped, wgpu::MapMode::Read, .., drop);
    gpu.finish(encoder).unwrap();

    let invocations: u64 = bytemuck::pod_read_unaligned(&mapped.get_mapped_range(..).unwrap());
    let shaded = view.report().unwrap().overdraw.as_ref().unwrap().fragments.shaded;
    assert_eq!(shaded, 5 * PIXELS);
    // Vulkan may count the idle lanes along the edges that clipping makes.
    assert!(
        (shaded..shaded + shaded / 20).contains(&invocations),
        "Vulkan counted {invocations}, not {shaded}"
    );
}

#[test]
fn cut_out_shells_count_as_kept_or_discarded_with_one_sample_each() {
    let mut rig = Rig::new();
    let positions = &[[-2.0, -2.0, 0.0], [6.0, -2.0, 0.0], [-2.0, 6.0, 0.0]];
    let wall = Model::from_mesh(Mesh { positions, indices: &[0, 1, 2], ..Mesh::default() }).unwrap();
    let creature = rig.species(&wall, Coat { droop: 0.0, ..Coat::PLUSH });
    rig.crowd.add_creature(creature).unwrap();
    rig.view.settings.method = Method::Classic;
    // At 5 m there are 14 shells, drawn from the skin up. A strand narrows upwards, so each pixel keeps
    // every shell up to its tip, and discards the rest.
    let fragments = rig.overdraw(&orthographic(Vec3::ZERO, 0.2)).fragments;
    assert!(fragments.kept > 2 * PIXELS && fragments.discarded > 8 * PIXELS, "{fragments:?}");
    assert_eq!((fragments.shaded, fragments.samples), (15 * PIXELS, 15 * PIXELS));
}

#[test]
fn fragments_and_samples_fall_with_distance() {
    let (mut rig, _) = Rig::with(&FOX, Coat { length: 0.15, density: 150.0, ..Coat::PLUSH });
    let counts = [0.6, 1.5, 20.0].map(|x| rig.overdraw(&camera(Vec3::new(x, 0.3, 0.0), 0.3 * Vec3::Y)));
    assert!(counts.is_sorted_by(|near, far| near.fragments.shaded > 2 * far.fragments.shaded), "{counts:?}");
    assert!(counts[0].mean() > counts[2].mean() + 0.2, "{counts:?}");
    assert!(counts[0].fragments.samples > counts[0].fragments.shaded && counts[2].fragments.samples == 0);
}

#[test]
fn a_herds_mean_overdraw_is_at_most_half_of_classics() {
    let (mut rig, id) = Rig::with(&FOX, Coat::PLUSH);
    for i in 1..16 {
        let transform =
            Affine3A::from_translation(Vec3::new((i % 4) as f32 * 0.7, 0.0, (i / 4) as f32 * -1.3));
        rig.crowd.add_creature(Creature { transform, ..rig.crowd.creature(id).unwrap() }).unwrap();
    }
    let [adaptive, classic] = [Method::Adaptive, Method::Classic].map(|method| {
        rig.view.settings.method = method;
        rig.overdraw(&camera(Vec3::new(1.0, 1.0, 2.0), Vec3::X)).mean()
    });
    assert!((1.0..classic / 2.0).contains(&adaptive), "{adaptive} against {classic}");
}

#[test]
fn counters_say_why_creatures_were_culled_and_what_the_rest_got() {
    let mut rig = Rig::new();
    let creature = rig.species(&ball(0.1), Coat::PLUSH);
    // The view runs from z = 5 to z = -5.
    for (place, count) in [(Vec3::ZERO, 1), (9.0 * Vec3::Z, 2), (-9.0 * Vec3::Z, 3), (9.0 * Vec3::X, 4)] {
        let creature = Creature { transform: Affine3A::from_translation(place), ..creature };
        (0..count).for_each(|_| _ = rig.crowd.add_creature(creature).unwrap());
    }
    // 0.028 m of fur is 22 pixels here: two and a half shells' worth.
    let counters = rig.count(&orthographic(Vec3::ZERO, 0.3));
    assert_eq!([counters.culled.behind, counters.culled.beyond, counters.culled.beside], [2, 3, 4]);
    assert_eq!(counters.shells, [0, 0, 0, 1]);
    assert_eq!(
        counters.levels.iter().position(|&count| count == 1),
        Some(counters.batches[0].level as usize)
    );

    (0..10_000).for_each(|_| _ = rig.crowd.add_creature(creature).unwrap());
    let each = (rig.count(&orthographic(9.0 * Vec3::Y, 0.3)).gpu_bytes - counters.gpu_bytes) / 10_000;
    assert!((80..=256).contains(&each), "{each} bytes a creature");
}

#[test]
fn gpu_times_arrive_without_blocking_and_are_unavailable_without_timers() {
    for (features, stages) in
        [(Features::TIMESTAMP_QUERY, &["cull", "graze", "opaque", "blended"][..]), (Features::empty(), &[])]
    {
        let gpu = Gpu::with_features(features).unwrap();
        let (mut crowd, mut view) = (Crowd::new(&gpu.device, &gpu.queue), View::new(&gpu.renderer));
        let creature =
            Creature::new(crowd.add_model(&ball(0.1)).unwrap(), crowd.add_coat(&Coat::PLUSH).unwrap());
        crowd.add_creature(creature).unwrap();
        for frame in 1..=2 {
            let mut encoder = gpu.encoder();
            view.prepare(&mut encoder, &mut crowd, &orthographic(Vec3::ZERO, 0.3)).unwrap();
            Canvas::new(&gpu, SIZE).unwrap().draw(&mut encoder, &view, Vec3::ZERO);
            view.profile(&mut encoder, Measure::Overdraw);
            assert_eq!(view.report().map_or(0, |report| report.frame), frame - 1);
            gpu.finish(encoder).unwrap();
        }
        let report = view.report().unwrap();
        assert_eq!(report.times.stages().map(|(name, _)| name).collect::<Vec<_>>(), stages);
        assert_eq!(report.fragments_per_second().is_some(), !stages.is_empty());

        // Once a frame has gone by unprofiled, nothing more is timed.
        (0..2).for_each(|_| {
            view.prepare(&mut gpu.encoder(), &mut crowd, &orthographic(Vec3::ZERO, 0.3)).unwrap()
        });
        assert!(view.timestamp_writes(pelage::Pass::Both).is_none());
    }
}

/// The value on the legend whose colour is nearest to a pixel's.
fn read_off(rig: &mut Rig, view: DebugView, camera: &Camera, pixel: (u32, u32)) -> u32 {
    rig.view.settings.debug_view = Some(view);
    let color = linear(&rig.draw(camera)[pixel]);
    let distance = |(_, stop): &(u32, [f32; 3])| color.distance(Vec3::from(*stop) * 0.9);
    view.legend().into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap().0
}

#[test]
fn debug_views_match_their_legends() {
    let half_cropped =
        painted_ball(0.1, 32, |direction| [1.0, 1.0, 1.0, if direction.x < -0.3 { 0.25 } else { 1.0 }]);
    let (mut rig, _) =
        Rig::with(&half_cropped, Coat { length: 0.032, thickness: 1.0, droop: 0.0, ..Coat::PLUSH });
    let (camera, middle) = (orthographic(Vec3::ZERO, 0.3), (160, 120));
    let level = rig.count(&camera).batches[0].level;
    assert_eq!(read_off(&mut rig, DebugView::Level, &camera, middle), level);
    assert_eq!(read_off(&mut rig, DebugView::Shells, &camera, middle), 4);
    assert_eq!(read_off(&mut rig, DebugView::FurLength, &camera, middle), 32);
    assert_eq!(read_off(&mut rig, DebugView::FurLength, &camera, (110, 120)), 8);
    assert_eq!(read_off(&mut rig, DebugView::Grazing, &camera, middle), 0);
    let outline = (250..262).map(|x| read_off(&mut rig, DebugView::Grazing, &camera, (x, 120)));
    assert_eq!(outline.max(), Some(1));
    let (mut floor, _) = Rig::with(&carpet(1.0, 8), Coat { length: 0.034, ..Coat::PLUSH });
    let low = Camera { view_from_world: camera.view_from_world * Mat4::from_rotation_x(0.05), ..camera };
    assert_eq!(read_off(&mut floor, DebugView::Grazing, &low, (160, 112)), 2);

    let mut rig = Rig::new();
    walls(&mut rig.crowd, [0.0, 0.1, 0.2, 0.3]);
    assert_eq!(read_off(&mut rig, DebugView::Overdraw, &orthographic(Vec3::ZERO, 1.0), middle), 4);
}

#[test]
fn measuring_does_not_change_the_picture() {
    let (mut rig, _) = Rig::with(&FOX, Coat::PLUSH);
    let camera = camera(Vec3::new(0.7, 0.4, 0.5), 0.3 * Vec3::Y);
    let before = rig.draw(&camera);
    let overdraw = rig.overdraw(&camera);
    assert_alike(&rig.draw(&camera), &before, 0.0);
    assert!((1.0..1.1).contains(&(overdraw.covered_pixels as f32 / covered(&before).count() as f32)));
}

#[test]
fn a_frozen_view_goes_on_culling_for_the_old_camera() {
    let (mut rig, id) = Rig::with(&ball(0.1), Coat::PLUSH);
    let aside =
        Creature { transform: Affine3A::from_translation(Vec3::X), ..rig.crowd.creature(id).unwrap() };
    rig.crowd.add_creature(aside).unwrap();
    let close = rig.count(&orthographic(Vec3::ZERO, 0.3));
    rig.view.settings.freeze_culling = true;
    let picture = rig.draw(&orthographic(Vec3::ZERO, 2.0));
    assert_eq!(GPU.counters(&rig.view).unwrap(), close);
    assert!(covered(&picture).count() > 400 && covered(&picture).all(|(x, _)| x < 180));
    rig.view.settings.freeze_culling = false;
    assert_eq!(rig.count(&orthographic(Vec3::ZERO, 2.0)).visible, 2);
}
