//! Builds small glTF files.

use glam::{Vec3, Vec3Swizzles};
use serde_json::{Value, json};

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// An image of one row.
pub fn picture(texels: &[[u8; 4]], format: image::ImageFormat) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(image).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// Node 0 shows mesh 0, whose positions are [`TRIANGLE`], in accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{}]}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", "VEC3", &TRIANGLE);
        file
    }

    /// The triangle on an arm: its corner at x = 1 follows `elbow` (node 2), and the rest `shoulder` (node 1).
    pub fn arm() -> Self {
        let mut file = Self::triangle();
        file.push("nodes", json!({"name": "shoulder", "children": [2]}));
        file.push("nodes", json!({"name": "elbow", "translation": [1, 0, 0]}));
        let binds = [-1.0, 0.0].map(|x| glam::Mat4::from_translation(Vec3::X * x).to_cols_array());
        let binds = file.floats("MAT4", binds.as_flattened());
        file.push("skins", json!({"joints": [2, 1], "inverseBindMatrices": binds}));
        file.json["nodes"][0]["skin"] = json!(0);
        let joints = file.accessor("VEC4", 5121, 3, &[1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
        file.primitive()["attributes"]["JOINTS_0"] = json!(joints);
        file.attribute("WEIGHTS_0", "VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3));
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Appends to one of the file's top-level lists, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list =
            self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count}),
        )
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector["VEC".len()..].parse().unwrap(),
        };
        self.accessor(kind, 5126, numbers.len() / width, bytemuck::cast_slice(numbers))
    }

    pub fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = json!(self.floats(kind, numbers));
    }

    /// Shows a flat-shaded box with `cuts` × `cuts` quads on each side, and returns its primitive.
    pub fn add_box(&mut self, name: &str, center: Vec3, size: Vec3, cuts: u16) -> &mut Value {
        let mut corners = Vec::new();
        for out in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let (across, up) = (out.yzx().abs(), out.cross(out.yzx().abs()));
            let along = |step: u16| 2.0 * f32::from(step) / f32::from(cuts) - 1.0;
            for (x, y) in (0..cuts * cuts).map(|quad| (quad % cuts, quad / cuts)) {
                let quad = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y), (x + 1, y + 1), (x, y + 1)];
                corners.extend(
                    quad.map(|(x, y)| center + (out + across * along(x) + up * along(y)) * size / 2.0),
                );
            }
        }
        let primitive =
            json!({"attributes": {"POSITION": self.floats("VEC3", bytemuck::cast_slice(&corners))}});
        let mesh = self.push("meshes", json!({"name": name, "primitives": [primitive]}));
        let node = self.push("nodes", json!({"mesh": mesh}));
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(json!(node));
        &mut self.json["meshes"][mesh]["primitives"][0]
    }

    /// Gives the first primitive a material with this base colour image, and returns the material.
    pub fn texture(&mut self, image: &[u8]) -> &mut Value {
        let view = self.view(image);
        let source = self.push("images", json!({"name": "hide", "bufferView": view}));
        let texture = json!({"index": self.push("textures", json!({"source": source}))});
        let material = self.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": texture}}));
        self.primitive()["material"] = json!(material);
        self.attribute("TEXCOORD_0", "VEC2", &[0.25, 0.5, 0.5, 0.5, 1.75, 0.5]);
        &mut self.json["materials"][material]
    }

    /// Adds a clip of one channel, with keys at 0 and 2 seconds.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let kind = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let input = self.floats("SCALAR", &[0.0, 2.0]);
        let output = self.floats(kind, values);
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"name": path, "samplers": [sampler], "channels": [channel]}));
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}
