//! Checks of the shaders that need no GPU.

use bytemuck::{Pod, Zeroable};
use encase::ShaderSize;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, TypeInner, back};

use super::shaders::{Fragment, Sources};
use super::{gpu, shaders};
use crate::crowd::gpu as crowd;

fn parse(source: &str) -> (Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    // Half floats in a `u32` are core WebGPU, though naga counts them as a capability.
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16_IN_FLOAT32);
    let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

/// A struct's size, and each field's name, offset and size.
type Layout = (usize, Vec<(String, usize, usize)>);

fn wgsl_layout(module: &Module, name: &str) -> Option<Layout> {
    let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name))?;
    let TypeInner::Struct { members, span } = &ty.inner else { panic!("{name} is not a struct") };
    let size = |ty| module.types[ty].inner.size(module.to_ctx()) as usize;
    let fields =
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize, size(member.ty)));
    Some((*span as usize, fields.collect()))
}

/// Finds each field in the bytes that would be sent to the GPU, by setting it alone.
macro_rules! rust_layout {
    ($blank:expr, $bytes:expr, $($field:ident)+) => {
        ($bytes(&$blank).len(), vec![$({
            let mut value = $blank;
            bytemuck::bytes_of_mut(&mut value.$field).fill(1);
            let bytes = $bytes(&value);
            let offset = bytes.iter().position(|&byte| byte == 1).unwrap();
            (stringify!($field).to_owned(), offset, bytes.iter().filter(|&&byte| byte == 1).count())
        }),+])
    };
}

fn raw(value: &impl Pod) -> Vec<u8> {
    bytemuck::bytes_of(value).into()
}

#[test]
fn rust_and_wgsl_lay_out_every_shared_struct_alike() {
    let (module, _) = parse(&Sources::default().cull());
    let (overdraw, _) = parse(&shaders::overdraw());
    let (import, _) = parse(&crate::crowd::import_shader());
    macro_rules! check {
        ($side:ident::$name:ident: $($field:ident)+) => {
            let wgsl = [&module, &overdraw, &import].into_iter().find_map(|module| wgsl_layout(module, stringify!($name)));
            assert_eq!(Some(rust_layout!($side::$name::zeroed(), raw, $($field)+)), wgsl);
        };
    }
    check!(crowd::Creature: world_from_model previous tint stretch model_and_coat pose source edit lag seed length_and_wetness);
    check!(crowd::Pose: center stretch half_size first_joint parameters previous_parameters joint_count first_box
        source palette_edit parameters_edit weights_edit weight_rows swell);
    check!(crowd::JointBox: center half_size);
    check!(crowd::Model: first_level level_count longest_fur areas);
    check!(crowd::Level: first_index index_count front_count first_vertex vertex_count error overhang);
    check!(crowd::Coat: root_color density tip_color clump_strands layers period kind pattern stamp thinning
        length thickness spread uneven comb clumping curl curl_turns guard_hairs undercoat root_shade tip_shade shade_exponent
        bleach variation shine roughness rim self_shadow half_lambert droop sway gusts lag soak stone grain veins);
    check!(crowd::Vertex: position paint shape joints weights groom uv uv_gradients material first_rider
        rider_count);
    check!(gpu::Entry: creature shells detail level);
    check!(gpu::Profile: thickness apex near_side stamp);
    check!(gpu::Pick: batch slot shells depth priority level sight);
    check!(gpu::Batch: first_entry index_count instance_count first_index base_vertex first_instance creatures);
    check!(gpu::NearList: count chunks unsorted far_to_near);
    check!(gpu::Tally: outer_draw vertex_dispatch graze_dispatch emit_dispatch on_demand
        first_open_batch culled near creatures_without_room triangles_without_room least_priority mesh_triangles demands shell_counts);
    check!(gpu::Steering: mesh_cut shell_cut fragments);
    check!(gpu::Survey: triangles hit_count probes hits);
    check!(gpu::Sums: shaded kept samples covered peak);

    let blank = gpu::View {
        clip_from_world: Zeroable::zeroed(),
        previous_clip_from_world: Zeroable::zeroed(),
        ..Default::default()
    };
    let view = rust_layout!(blank.clone(), gpu::View::bytes, clip_from_world planes eye focal_length forward
        perspective to_sun kinds sun mirrored sky culling ground method wind wind_phases creature_count batch_count
        most_shells samples mesh_error triangle_room size quality fragment_budget triangle_budget deform_margin jitter fog
        fog_density previous_clip_from_world previous_wind previous_wind_phases edit shell_shift dither_shift
        far_depth corner depth_step water_level wave_height splash rain time distant_error);
    assert_eq!(view.0 as u64, gpu::View::SHADER_SIZE.get());
    assert_eq!(view, wgsl_layout(&module, "View").unwrap());

    let offsets = wgsl_layout(&module, "Vertex").unwrap().1.into_iter().map(|(_, offset, _)| offset as u64);
    assert!(offsets.eq(crowd::Vertex::ATTRIBUTES.map(|attribute| attribute.offset)));
}

#[test]
fn every_shader_translates_for_vulkan_metal_and_direct3d() {
    let draw = |fragment| Sources::default().draw(fragment);
    for source in [
        Sources::default().cull(),
        Sources { multisampled: true, ..Sources::default() }.cull(),
        draw(Fragment::Color),
        draw(Fragment::Masked),
        crate::crowd::import_shader(),
        shaders::overdraw(),
    ] {
        let (module, info) = parse(&source);
        let (module, info) =
            back::pipeline_constants::process_overrides(&module, &info, None, &Default::default()).unwrap();
        back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();

        let options = back::msl::Options { lang_version: (2, 4), ..Default::default() };
        let (_, metal) = back::msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok));

        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let direct3d =
            back::hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(direct3d.entry_point_names.iter().all(Result::is_ok));
    }
}
