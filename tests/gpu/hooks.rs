//! The host's own WGSL, and the built-in light that it replaces.

use pelage::glam::{Affine3A, Vec3, Vec4};
use pelage::wgpu::util::DeviceExt;
use pelage::wgpu::{self, TextureFormat};
use pelage::{Budget, Coat, Creature, Hooks, Lighting, Renderer, Target};

use crate::host::{HDR, Host, at, error, read};
use crate::rig::{GPU, Rig, camera, orthographic};
use crate::shapes::{ball, painted_ball};

/// Turns about y by the first parameter, and moves along x by the host's own uniform.
pub const TURN_AND_SLIDE: &str = "
@group(1) @binding(0) var<uniform> host_slide: f32;

fn deform(vertex: RestVertex, parameters: vec4f) -> mat4x4f {
    let c = cos(parameters.x);
    let s = sin(parameters.x);
    return mat4x4f(c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, host_slide + parameters.y, 0, 0, 1);
}";

pub fn one_uniform(value: f32) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
    let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
    let layout =
        GPU.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let (contents, usage) = (&value.to_le_bytes(), wgpu::BufferUsages::UNIFORM);
    let buffer =
        GPU.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let group =
        GPU.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
    (layout, group)
}

#[test]
fn a_lighting_hook_reads_its_own_bindings_and_can_call_the_built_in_light() {
    let (mut rig, camera) = (Rig::with(&ball(0.1), Coat::PLUSH).0, camera(0.4 * Vec3::Z, Vec3::ZERO));
    let plain = Host::new(&mut rig, HDR, Hooks::default()).color(&mut rig, &camera);
    let (layout, group) = one_uniform(4.0);
    let source = "@group(1) @binding(0) var<uniform> host_gain: f32;
        fn lighting(surface: Surface) -> vec3f { return host_gain * daylight(surface, 1.0); }";
    let host = Host::new(
        &mut rig,
        HDR,
        Hooks { lighting: Some(Lighting::Color(source)), layout: Some(&layout), ..Hooks::default() },
    );
    assert!(
        rig.view
            .prepare(&mut GPU.encoder(), &mut rig.crowd, &camera)
            .unwrap_err()
            .to_string()
            .contains("hook_bindings")
    );
    rig.view.hook_bindings = Some(group);
    assert!(error(&host.color(&mut rig, &camera), &plain.iter().map(|pixel| pixel * 4.0).collect()) < 0.001);
}

#[test]
fn a_g_buffer_gets_the_documented_surface_near_and_far() {
    let source = "
        struct GBuffer {
            @location(0) position: vec4f, @location(1) normal: vec4f,
            @location(2) strand: vec4f, @location(3) albedo: vec4f,
        }
        fn gbuffer(s: Surface) -> GBuffer {
            return GBuffer(vec4f(s.position, s.to_eye.z), vec4f(s.normal, s.roughness), vec4f(s.strand, s.pixel.x), vec4f(s.albedo, s.occlusion));
        }";
    let (mut rig, id) = Rig::with(&painted_ball(0.2, 32, |_| [0.5, 0.25, 1.0, 1.0]), Coat::PLUSH);
    let center = Vec3::new(1.0, 2.0, 0.5);
    rig.crowd.move_creature(id, Affine3A::from_translation(center)).unwrap();
    let wide = TextureFormat::Rgba16Float;
    let host = Host::new(
        &mut rig,
        HDR.with_color(wide).with_color(wide).with_color(wide),
        Hooks { lighting: Some(Lighting::GBuffer(source)), ..Hooks::default() },
    );
    for metres in [0.5, 2.0] {
        let layers = host.colors(&mut rig, &orthographic(center, metres));
        let [position, normal, strand, albedo] = std::array::from_fn(|layer| at(&layers[layer], 160, 120));
        let above = position.truncate() - center;
        assert!((0.2..0.228).contains(&above.length()) && position.w == 1.0, "{position}");
        assert!(normal.abs_diff_eq(Vec4::new(0.0, 0.0, 1.0, 0.95), 0.08), "{normal}");
        assert!(strand.z > 0.8 && strand.y < -0.15 && strand.w == 160.5, "it droops: {strand}");
        assert!(
            albedo.truncate().abs_diff_eq(Vec3::new(0.5, 0.25, 1.0), 0.05) && (0.6..=1.0).contains(&albedo.w),
            "{albedo}"
        );
    }
}

#[test]
fn a_deformation_moves_body_shells_and_depth_as_a_joint_would_and_is_not_culled() {
    let striped = painted_ball(0.1, 32, |direction| [1.0, direction.x.abs(), 0.2, 0.6 + 0.4 * direction.z]);
    let (mut rig, id) = Rig::with(&striped, Coat { density: 150.0, ..Coat::PLUSH });
    let creature = rig.crowd.creature(id).unwrap();
    let moved = Affine3A::from_translation(Vec3::X) * Affine3A::from_rotation_y(2.0);
    let pose = rig.crowd.add_pose(creature.model, &[moved]).unwrap();
    rig.crowd.set_creature(id, Creature { pose: Some(pose), ..creature }).unwrap();
    // The ball's own bounds are far outside this view.
    let camera = orthographic(Vec3::X, 0.3);
    let shoot = |host: &Host, rig: &mut Rig| {
        // A turned joint has a looser box, which could pick another mesh level.
        rig.view.settings.mesh_error = 0.0;
        let (color, depth) = (host.color(rig, &camera), host.depth());
        host.pass(&[], &depth, true, |pass| rig.view.draw_prepass(pass));
        (color, read(&depth))
    };
    let expected = shoot(&Host::new(&mut rig, HDR, Hooks::default()), &mut rig);

    let (layout, group) = one_uniform(1.0);
    let hooks = Hooks {
        deformation: Some(TURN_AND_SLIDE),
        deformation_margin: 1.2,
        layout: Some(&layout),
        ..Hooks::default()
    };
    let host = Host::new(&mut rig, HDR, hooks);
    rig.view.hook_bindings = Some(group);
    rig.view.settings.budget = Budget { fragments: Some(u32::MAX), triangles: None };
    rig.crowd.set_pose(pose, &[Affine3A::IDENTITY]).unwrap();
    rig.crowd.set_pose_parameters(pose, 2.0 * Vec4::X).unwrap();
    let (color, depth) = shoot(&host, &mut rig);
    assert!(error(&color, &expected.0) < 0.002 && error(&depth, &expected.1) < 0.002);
}

#[test]
fn a_broken_hook_points_at_the_hosts_own_line() {
    let message =
        |hooks| Renderer::with_hooks(&GPU.device, &GPU.queue, HDR, hooks).err().unwrap().to_string();
    let head = "fn lighting(surface: Surface) -> vec3f {\r\n";
    for (body, words) in [
        (
            "  let a = 1.0;\r\n  return surface.colour;\r\n}",
            "lighting hook, line 3: invalid field accessor `colour`",
        ),
        ("  return vec3f(1.0)\n}", "lighting hook, line 3: expected `;`"),
        ("\n\n  return surface.pixel;\n}", "lighting hook, line 4"),
        ("  return vec3f();", "lighting hook, line 2"),
        ("  return vec3f();\n}\nfn grow() {}", "lighting hook, line 4: redefinition of `grow`"),
    ] {
        let source = format!("{head}{body}");
        let message = Renderer::with_hooks(
            &GPU.device,
            &GPU.queue,
            HDR,
            Hooks { lighting: Some(Lighting::Color(&source)), ..Hooks::default() },
        );
        let message = message.err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
    let lighting = |source| Hooks { lighting: Some(Lighting::Color(source)), ..Hooks::default() };
    assert!(message(lighting("")).contains("must define `fn lighting(surface: Surface) -> vec3f`"));
    let deformation = |source| Hooks { deformation: Some(source), ..Hooks::default() };
    assert!(
        message(deformation("\nfn deform(v: RestVertex, p: vec4f) -> mat4x4f { return q; }"))
            .contains("deformation hook, line 2")
    );
    assert!(message(deformation(TURN_AND_SLIDE)).contains("group: 1"), "it has no layout");
}

#[test]
fn fog_acts_alike_on_skin_shells_and_distant_creatures() {
    let (mut rig, _) = Rig::with(&ball(0.2), Coat::PLUSH);
    let host = Host::new(&mut rig, Target::new(TextureFormat::Rgba16Float, HDR.depth), Hooks::default());
    rig.view.environment.fog = Vec3::Z;
    for metres in [0.5, 4.0] {
        // The ball is 5 m away. This camera's depth runs forwards.
        let mut camera = orthographic(Vec3::ZERO, metres);
        camera.clip_from_view.z_axis.z *= -1.0;
        camera.clip_from_view.w_axis.z = 0.0;
        let [clear, foggy] = [f32::INFINITY, 4.9].map(|distance| {
            rig.view.environment.fog_distance = distance;
            host.color(&mut rig, &camera)
        });
        let halfway = clear.iter().map(|pixel| (pixel + Vec4::Z * pixel.w) / 2.0).collect();
        assert!(error(&foggy, &halfway) < 0.015);
    }
}

#[test]
fn depth_passes_and_counting_need_nothing_of_a_lighting_hook() {
    let (mut rig, camera) = (Rig::with(&ball(0.1), Coat::PLUSH).0, orthographic(Vec3::ZERO, 0.3));
    let (layout, group) = one_uniform(1.0);
    let source = "@group(1) @binding(0) var<uniform> host_id: f32;
        struct GBuffer { @location(0) id: vec4u }
        fn gbuffer(surface: Surface) -> GBuffer { return GBuffer(vec4u(u32(host_id))); }";
    let hooks =
        Hooks { lighting: Some(Lighting::GBuffer(source)), layout: Some(&layout), ..Hooks::default() };

    let shadow = Host::new(&mut rig, Target { colors: [None; 8], ..HDR }, hooks);
    assert!(rig.overdraw(&camera).covered_pixels > 10_000);
    let map = shadow.depth();
    shadow.pass(&[], &map, true, |pass| rig.view.draw_opaque(pass));
    assert!(at(&read(&map), 160, 120).x > 0.5);

    Host::new(
        &mut rig,
        Target { reversed_depth: true, ..Target::new(TextureFormat::Rgba32Uint, HDR.depth) },
        hooks,
    );
    rig.view.hook_bindings = Some(group);
    rig.view.settings.debug_view = Some(pelage::DebugView::Overdraw);
    assert!(
        rig.view
            .prepare(&mut GPU.encoder(), &mut rig.crowd, &camera)
            .unwrap_err()
            .to_string()
            .contains("integer")
    );
    rig.view.settings.debug_view = None;
    assert!(rig.overdraw(&camera).covered_pixels > 10_000);
}
