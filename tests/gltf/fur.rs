//! Which parts grow fur, from which source, and what the caller can change.

use glam::Vec3;
use image::ImageFormat::Png;
use pelage::FurLengthSource::{Attribute, Automatic, Color0Alpha, Color1Alpha, Texture, Uniform};
use pelage::PartFur::{BaldByMask, BaldByName, BaldByRequest, BaldUnpainted, Grown};
use pelage::{Model, PartFur};
use serde_json::json;

use crate::file::{File, picture};
use crate::{assert_near, assert_refused};

fn furs(model: &Model) -> Vec<PartFur> {
    model.parts().iter().map(|part| part.fur).collect()
}

/// A triangle with this name, and a body.
fn with_body(name: &str) -> File {
    let mut file = File::triangle();
    file.json["meshes"][0]["name"] = json!(name);
    file.add_box("Trunk", Vec3::ZERO, Vec3::splat(4.0), 1);
    file
}

fn with_every_source() -> File {
    let mut file = File::triangle();
    file.attribute("_FUR_LENGTH", "SCALAR", &[0.5; 3]);
    file.attribute("COLOR_0", "VEC4", &[0.5; 12]);
    file.attribute("COLOR_1", "VEC4", &[0.5; 12]);
    file.texture(&picture(&[[128; 4]], Png));
    file.json["images"][0]["name"] = json!("fox_fur_length");
    file
}

#[test]
fn inverted_lengths_load_as_their_complement_and_no_paint_as_bald() {
    let load = |alpha: Option<f32>, invert_fur| {
        let mut file = File::triangle();
        alpha
            .into_iter()
            .for_each(|alpha| file.attribute("COLOR_0", "VEC4", &[0.5, 0.5, 0.5, alpha].repeat(3)));
        let options = pelage::LoadOptions { invert_fur, ..Default::default() };
        format!("{:?}", Model::from_gltf_with(&file.glb(), &options).unwrap().levels())
    };
    assert_eq!(load(Some(0.25), true), load(Some(0.75), false));
    assert_eq!(load(Some(1.0), true), load(Some(0.0), false));
    assert!(load(None, true).contains("fur: 0.0") && !load(None, false).contains("fur: 0.0"));
}

#[test]
fn sources_rank_in_the_documented_order() {
    let mut file = with_every_source();
    for (source, attribute) in [
        (Attribute, "_FUR_LENGTH"),
        (Color0Alpha, "COLOR_0"),
        (Color1Alpha, "COLOR_1"),
        (Texture, "TEXCOORD_0"),
    ] {
        assert_eq!(file.load().fur_length_source(), source);
        file.primitive()["attributes"].as_object_mut().unwrap().remove(attribute);
    }
    assert_eq!(file.load().fur_length_source(), Automatic);
}

#[test]
fn the_caller_can_reorder_the_sources_or_give_a_map() {
    let file = with_every_source();
    for first in [Color1Alpha, Texture, Automatic, Uniform] {
        let model = file.load_with(|options| options.fur_lengths.insert(0, first)).unwrap();
        assert_eq!(furs(&model), [Grown(first)]);
    }
    assert_eq!(file.load_with(|options| options.fur_lengths.clear()).unwrap().fur_length_source(), Uniform);
    let with_map = |file: &File, map: Vec<u8>| file.load_with(|options| options.fur_map = Some(map));
    assert_eq!(with_map(&file, picture(&[[9; 4]], Png)).unwrap().fur_length_source(), Texture);
    assert_refused(with_map(&file, vec![1, 2, 3]), "fur_map");
    assert_refused(with_map(&File::triangle(), picture(&[[9; 4]], Png)), "no part of the model has UVs");
}

#[test]
fn lost_alpha_is_told_from_no_paint_and_the_warning_says_how_to_export() {
    for (kind, colors, words) in [
        ("VEC4", &[1.0; 4][..], "no fur length is painted"),
        ("VEC3", &[0.5; 3], "have no alpha"),
        ("VEC4", &[0.5, 0.5, 0.5, 1.0], "alpha is 1 everywhere"),
    ] {
        let mut file = File::triangle();
        file.attribute("COLOR_0", kind, &colors.repeat(3));
        let model = file.load();
        let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
        assert!(warning.contains(words) && warning.contains("export_vertex_color='NAME'"), "{warning}");
    }
}

#[test]
fn a_second_colour_set_behind_real_colours_is_no_fur_length() {
    let mut file = File::triangle();
    file.attribute("COLOR_0", "VEC3", &[0.5; 9]);
    file.attribute("COLOR_1", "VEC4", &[0.5; 12]);
    assert_eq!(file.load().fur_length_source(), Automatic);
}

#[test]
fn names_make_parts_bald_by_whole_words() {
    for name in ["Eye.L", "LEye", "eyes2", "frontClaws", "TEETH_01", "Horns", "hoof_l", "Hooves", "irises"] {
        assert_eq!(furs(&with_body(name).load()), [BaldByName, Grown(Automatic)], "{name}");
    }
    for name in ["Eyebrow", "eyebrow_fur", "EyeLid", "Keyed", "Thorn", "Snail", "body_no_eyes", "горло"]
    {
        assert_eq!(furs(&with_body(name).load()), [Grown(Automatic); 2], "{name}");
    }
}

#[test]
fn the_name_of_the_whole_animal_shaves_nothing() {
    let mut file = with_body("SabreTooth");
    file.json["meshes"][1]["name"] = json!("SabreTooth");
    file.primitive()["material"] = json!(file.push("materials", json!({"name": "Eyes"})));
    assert_eq!(furs(&file.load()), [BaldByName, Grown(Automatic)]);
}

#[test]
fn a_part_is_masked_where_its_alpha_really_cuts_it() {
    for (mode, alpha, fur) in [
        ("MASK", 0, BaldByMask),
        ("BLEND", 0, BaldByMask),
        ("MASK", 255, Grown(Automatic)),
        ("OPAQUE", 0, Grown(Automatic)),
    ] {
        let mut file = with_body("Mane");
        file.texture(&picture(&[[255; 4], [9, 9, 9, alpha]], Png))["alphaMode"] = json!(mode);
        assert_eq!(furs(&file.load()), [fur, Grown(Automatic)], "{mode} {alpha}");
    }
}

#[test]
fn a_masks_vertex_alpha_is_no_paint_and_masks_never_shave_a_whole_model() {
    let mut file = with_body("Mane");
    file.attribute("COLOR_0", "VEC4", &[0.5; 12]);
    file.primitive()["material"] = json!(file.push("materials", json!({"alphaMode": "MASK"})));
    assert_eq!(furs(&file.load()), [BaldByMask, Grown(Automatic)]);
    file.json["scenes"][0]["nodes"] = json!([0]);
    assert_eq!(furs(&file.load()), [Grown(Color0Alpha)]);
    assert!(file.load().warnings()[0].contains("alpha masks"));
}

#[test]
fn the_caller_can_shave_or_spare_parts_by_name() {
    let mut file = with_body("Horse_Mane.001");
    file.attribute("COLOR_0", "VEC4", &[0.5; 12]);
    file.add_box("Nose", Vec3::ZERO, Vec3::ONE, 1)["material"] = json!(0);
    file.push("materials", json!({"name": "Soft Velvet"}));
    assert_eq!(furs(&file.load()), [Grown(Color0Alpha), BaldUnpainted, BaldByName]);
    let model = file.load_with(|options| {
        options.bald = vec!["MANE".into(), "run".into(), String::new()];
        options.furry = vec!["soft_velvet".into()];
    });
    let model = model.unwrap();
    assert_eq!(furs(&model), [BaldByRequest, Grown(Automatic), Grown(Automatic)]);
    assert!(model.warnings().iter().any(|warning| warning.ends_with(r#"is named "run""#)));
}

#[test]
fn selected_parts_share_a_skeleton_and_a_scale_with_the_rest() {
    let mut file = crate::morphs::blinking_arm();
    file.json["meshes"][0]["name"] = json!("Tail");
    file.add_box("Trunk", Vec3::ZERO, Vec3::splat(4.0), 1);
    let half = |only: &[String], without: &[String]| {
        file.load_with(|options| {
            (options.only, options.without, options.height) = (only.into(), without.into(), Some(2.0))
        })
    };
    let (tail, trunk) = (half(&["tail".into()], &[]).unwrap(), half(&[], &["tail".into()]).unwrap());
    let palette = trunk.skeleton().rest();
    assert_eq!((tail.skeleton().rest(), tail.morphs().rest()), (palette.clone(), trunk.morphs().rest()));
    assert_eq!([&tail, &trunk].map(|model| model.levels()[0].triangles() == 12), [false, true]);
    assert_near(trunk.bounds(&palette).unwrap().max, [1.0, 2.0, 1.0]);
    assert_near(tail.bounds(&palette).unwrap().max, [0.5, 1.5, 0.5]);
    assert_near(tail.morphed_bounds(&palette, &[0.0; 5]).unwrap().max, [0.5, 1.5, 0.0]);
    assert_refused(half(&["wing".into()], &[]), r#"no part is left with only ["wing"]"#);
    assert_refused(
        file.load_with(|options| options.height = Some(f32::NAN)),
        "height must be a positive number",
    );
}
