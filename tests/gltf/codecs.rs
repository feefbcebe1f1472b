//! Files packed with meshopt and Draco read like plain ones.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use glam::{Quat, Vec3};
use meshopt::EncodeExpMode;
use pelage::FurLengthSource;
use serde_json::json;

use crate::file::File;
use crate::{assert_faulty, assert_near};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
const FACES: [u32; 12] = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const MESHOPT: &str = "KHR_meshopt_compression";
const DRACO: &str = "KHR_draco_mesh_compression";

impl File {
    /// An accessor whose view is packed, and falls back on buffer 1.
    fn packed(
        &mut self,
        kind: (&str, u32),
        count: usize,
        layout: (&str, &str, usize),
        bytes: &[u8],
    ) -> usize {
        let (mode, filter, stride) = layout;
        let accessor = self.accessor(kind.0, kind.1, count, bytes);
        self.json["accessors"][accessor]["normalized"] = json!(mode == "ATTRIBUTES" && kind.1 != 5126);
        let view = &mut self.json["bufferViews"][accessor];
        let packing = json!({
            "buffer": 0, "byteOffset": view["byteOffset"], "byteLength": bytes.len(),
            "mode": mode, "filter": filter, "byteStride": stride, "count": count,
        });
        *view = json!({
            "buffer": 1, "byteLength": count * stride, "byteStride": stride, "extensions": {MESHOPT: packing},
        });
        accessor
    }

    fn packed_attribute<T>(&mut self, kind: (&str, u32), filter: &str, elements: &[T]) -> usize {
        let bytes = meshopt::encode_vertex_buffer(elements).unwrap();
        self.packed(kind, elements.len(), ("ATTRIBUTES", filter, size_of::<T>()), &bytes)
    }
}

/// A painted tetrahedron that a clip turns by 90°, with every filter. Views 1 to 3 are its indices,
/// positions and normals.
pub fn meshopt_file(index_mode: &str) -> File {
    let mut file = File::triangle();
    let encode =
        if index_mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    let indices = file.packed(("SCALAR", 5123), 12, (index_mode, "NONE", 2), &encode(&FACES, 4).unwrap());
    let positions = meshopt::encode_filter_exp(&CORNERS, 15, EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.6, -0.8, 0.0]; 4], 8);
    let colors = meshopt::encode_filter_color::<u8>(&[[1.0, 0.5, 0.0, 0.5]; 4], 8);
    let attributes = json!({
        "POSITION": file.packed_attribute(("VEC3", 5126), "EXPONENTIAL", &positions),
        "NORMAL": file.packed_attribute(("VEC3", 5120), "OCTAHEDRAL", &normals),
        "COLOR_0": file.packed_attribute(("VEC4", 5121), "COLOR", &colors),
    });
    *file.primitive() = json!({"attributes": attributes, "indices": indices});
    file.animate(0, "rotation", "STEP", &[0.0; 8]);
    let turns = meshopt::encode_filter_quat(&[Quat::from_rotation_arc(Vec3::X, Vec3::Y).to_array(); 2], 16);
    file.json["animations"][0]["samplers"][0]["output"] =
        json!(file.packed_attribute(("VEC4", 5122), "QUATERNION", &turns));
    file.push("buffers", json!({"byteLength": 999, "extensions": {MESHOPT: {"fallback": true}}}));
    file.json["extensionsRequired"] = json!([MESHOPT]);
    file
}

/// The tetrahedron with byte colours. Speed 10 is the sequential method, and the others are Edgebreaker's.
pub fn draco_file(speed: i32) -> File {
    let mut mesh = Mesh::new();
    mesh.set_num_points(CORNERS.len());
    let colors = [[255_u8, 0, 0, 128]; 4];
    for (kind, width, data_type, bytes) in [
        (GeometryAttributeType::Position, 3, DataType::Float32, bytemuck::cast_slice(&CORNERS)),
        (GeometryAttributeType::Color, 4, DataType::Uint8, colors.as_flattened()),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, data_type, false, CORNERS.len());
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(4);
    mesh.set_faces_from_flat_indices(&FACES);
    let (mut encoder, mut options, mut stream) =
        (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    options.set_compression_level(10 - speed);
    options.set_attribute_int(0, "quantization_bits", 16);
    encoder.encode(&options, &mut stream).unwrap();

    let mut file = File::triangle();
    let packing =
        json!({"bufferView": file.view(stream.data()), "attributes": {"POSITION": 0, "COLOR_0": 1}});
    file.json["accessors"] = json!([
        {"type": "VEC3", "componentType": 5126, "count": 4},
        {"type": "VEC4", "componentType": 5121, "count": 4, "normalized": true},
        {"type": "SCALAR", "componentType": 5123, "count": 12},
    ]);
    *file.primitive() =
        json!({"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2, "extensions": {DRACO: packing}});
    file.json["extensionsRequired"] = json!([DRACO]);
    file
}

#[track_caller]
fn assert_painted_tetrahedron(file: &File) {
    assert_near(file.rest_bounds().max, [1.0, 2.0, 3.0]);
    assert_eq!(file.load().levels()[0].triangles(), 4);
    assert_eq!(file.load().fur_length_source(), FurLengthSource::Color0Alpha);
}

#[test]
fn meshopt_is_read_in_every_mode_and_through_its_filters() {
    for mode in ["TRIANGLES", "INDICES"] {
        assert_painted_tetrahedron(&meshopt_file(mode));
    }
    let model = meshopt_file("INDICES").load();
    let turned = model.bounds(&model.skeleton().sample(&model.clips()[0], 1.0)).unwrap();
    assert!(turned.size().abs_diff_eq(Vec3::new(2.0, 1.0, 3.0), 1e-3), "{turned:?}");
}

#[test]
fn the_older_meshopt_name_is_read_and_a_fallback_file_is_never_opened() {
    let mut file = meshopt_file("TRIANGLES");
    file.json["buffers"][1]["uri"] = json!("lost.bin");
    file.json = file.json.to_string().replace("KHR_meshopt", "EXT_meshopt").parse().unwrap();
    assert_painted_tetrahedron(&file);
}

#[test]
fn meshopt_faults_name_their_view() {
    for (view, key, value, words) in [
        (1, "count", json!(11), "buffer view 1: 11 indices do not make whole triangles"),
        (1, "byteStride", json!(3), "buffer view 1: meshopt's mode Triangles cannot"),
        (2, "byteStride", json!(260), "buffer view 2: meshopt's mode Attributes cannot"),
        (2, "filter", json!("QUATERNION"), "buffer view 2: filter Quaternion cannot"),
        (2, "byteLength", json!(9), "buffer view 2: its meshopt data is damaged"),
        (2, "count", json!(u64::MAX), "buffer view 2: too many bytes"),
        (3, "mode", json!("ZIP"), "buffer view 3: unknown variant `ZIP`"),
        (3, "buffer", json!(1), "buffer view 3: buffer 1 has no data"),
    ] {
        let mut file = meshopt_file("TRIANGLES");
        file.json["bufferViews"][view]["extensions"][MESHOPT][key] = value;
        assert_faulty(&file, words);
    }
}

#[test]
fn draco_is_read_by_each_method_beside_plain_attributes() {
    for speed in [0, 5, 10] {
        let mut file = draco_file(speed);
        assert_painted_tetrahedron(&file);
        file.primitive()["targets"] = json!([{"POSITION": file.floats("VEC3", &[1.0; 12])}]);
        file.json["meshes"][0]["weights"] = json!([1]);
        assert_near(file.rest_bounds().max, [2.0, 3.0, 4.0]);
    }
}

#[test]
fn draco_faults_name_their_primitive() {
    let ids = format!("/meshes/0/primitives/0/extensions/{DRACO}/attributes");
    for (pointer, value, words) in [
        ("/bufferViews/1/byteLength", 20, "mesh 0, primitive 0: Draco data"),
        (&format!("{ids}/POSITION"), 7, "POSITION: the Draco stream has no attribute 7"),
        (&format!("{ids}/COLOR_0"), 0, "COLOR_0: Draco attribute 0 has 3 components"),
    ] {
        let mut file = draco_file(5);
        *file.json.pointer_mut(pointer).unwrap() = json!(value);
        assert_faulty(&file, words);
    }
}
