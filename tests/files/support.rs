//! Small models made on the spot, and measures of meshes.

use lissom::document::{Image, Model};
use lissom::files::{self, Progress};
use lissom::geometry::{Mesh, Vertex};
use lissom::glam::Vec3;
use serde_json::{Value, json};
use std::{collections::HashMap, fs, path::PathBuf};

pub const TRIANGLE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
pub const TRIANGLE: [f32; 9] = [0., 0., 0., 1., 0., 0., 0., 1., 0.];

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of `name`, whose folder exists.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn decode(bytes: impl AsRef<[u8]>) -> Model {
    files::decode_model(bytes.as_ref(), &Progress::default()).unwrap_or_else(|e| panic!("{e}"))
}

pub fn only_mesh(bytes: impl AsRef<[u8]>) -> Mesh {
    let model = decode(bytes);
    assert_eq!(model.parts.len(), 1);
    Mesh::clone(&model.parts[0].mesh)
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let result = files::decode_model(bytes.as_ref(), &Progress::default());
    assert_says(result.map(|model| model.parts.len()).expect_err(words), words);
}

#[track_caller]
pub fn assert_says(message: impl ToString, words: &str) {
    let message = message.to_string();
    assert!(message.contains(words), "`{words}` is not in:\n{message}");
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-5), "{found} is not {expected}");
}

/// Two pixels side by side: this colour and white.
pub fn png(rgba: [u8; 4]) -> Vec<u8> {
    files::encode_png(&Image { width: 2, height: 1, rgba: [rgba, [255; 4]].concat() }).unwrap()
}

pub fn area(mesh: &Mesh) -> f64 {
    mesh.corners()
        .map(|[a, b, c]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length() / 2.0)
        .sum()
}

/// Holds two models to the same area, and to vertices in the same places, within 1%.
pub fn assert_same_surface(model: &Model, twin: &Model, name: &str) {
    let total = |model: &Model| model.parts.iter().map(|part| area(&part.mesh)).sum::<f64>();
    let ratio = total(model) / total(twin);
    assert!((ratio - 1.0).abs() < 0.01, "{name}: {ratio} times the area");
    let [own, others] = [model, twin].map(|model| {
        let vertices = model.parts.iter().flat_map(|part| &part.mesh.vertices);
        vertices.map(|vertex| vertex.position).collect::<Vec<_>>()
    });
    let reach = 0.01 * twin.bounds().size().max_element();
    for (from, to) in [(&own, &others), (&others, &own)] {
        for point in from.iter().step_by(from.len().div_ceil(100)) {
            assert!(to.iter().any(|other| other.distance(*point) < reach), "{name}: {point}");
        }
    }
}

/// Positive if it faces outward.
pub fn volume(mesh: &Mesh) -> f64 {
    mesh.corners().map(|[a, b, c]| a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3())) / 6.0).sum()
}

/// Whether each edge, told by its ends' exact positions, is run once in each direction.
pub fn is_watertight<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> bool {
    let mut runs = HashMap::new();
    for corners in meshes.into_iter().flat_map(Mesh::corners) {
        let [a, b, c] = corners.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        for edge in [(a, b), (b, c), (c, a)] {
            *runs.entry(edge).or_insert(0) += 1;
        }
    }
    runs.iter().all(|(&(a, b), &count)| a != b && count == 1 && runs.get(&(b, a)) == Some(&1))
}

/// A capped prism up the y axis, as CAD programs cut one. No two triangles share a vertex.
pub fn prism(sides: u32, radius: f32, height: f32) -> Mesh {
    let rim = |side: u32, y: f32| {
        let angle = std::f32::consts::TAU * (side % sides) as f32 / sides as f32;
        Vec3::new(radius * angle.cos(), y, -radius * angle.sin())
    };
    let mut mesh = Mesh::default();
    for side in 0..sides {
        let [a, b, c, d] =
            [rim(side, 0.0), rim(side + 1, 0.0), rim(side + 1, height), rim(side, height)];
        for corners in [[a, b, c], [a, c, d], [Vec3::ZERO, b, a], [Vec3::Y * height, d, c]] {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
            mesh.triangles.push([0, 1, 2].map(|corner| mesh.vertices.len() as u32 + corner));
            mesh.vertices.extend(corners.map(|corner| Vertex::new(corner, normal)));
        }
    }
    mesh
}

pub fn binary_stl(header: &str, mesh: &Mesh) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for corners in mesh.corners() {
        bytes.extend([0; 12]);
        bytes.extend(corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

/// A glTF file being made: one node with one primitive, whose positions are accessor 0.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new(positions: &[f32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{}] }],
            "accessors": [], "bufferViews": [], "buffers": [{ "byteLength": 0 }],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", "VEC3", positions);
        file
    }

    pub fn from_glb(bytes: &[u8]) -> Self {
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let json = serde_json::from_slice(&bytes[20..][..length]).unwrap();
        Self { json, binary: bytes[28 + length..].into() }
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.binary.len());
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "componentType": component, "type": shape, "count": count });
        self.push("accessors", accessor)
    }

    pub fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        let width = if shape == "MAT4" { 16 } else { shape[3..].parse().unwrap() };
        self.accessor(bytemuck::cast_slice(numbers), 5126, shape, numbers.len() / width)
    }

    pub fn attribute(&mut self, name: &str, shape: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = json!(self.floats(shape, numbers));
    }

    pub fn indices(&mut self, indices: &[u16]) {
        let accessor = self.accessor(bytemuck::cast_slice(indices), 5123, "SCALAR", indices.len());
        self.primitive()["indices"] = json!(accessor);
    }

    /// Gives the primitive this material, whose texture 0 is a PNG inside the file.
    pub fn material(&mut self, material: Value) {
        self.json["images"] = json!([{ "bufferView": self.view(&png([128, 128, 255, 255])), "mimeType": "image/png" }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"] = json!([material]);
        self.primitive()["material"] = json!(0);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (length, binary) = (28 + text.len() + self.binary.len(), &self.binary);
        let pieces: [&[u8]; 9] = [
            b"glTF",
            &word(2),
            &word(length),
            &word(text.len()),
            b"JSON",
            &text,
            &word(binary.len()),
            b"BIN\0",
            binary,
        ];
        pieces.concat()
    }
}

/// A triangle with every kind of data that a glTF file can give it.
pub fn rich_gltf() -> Gltf {
    let mut file = Gltf::new(&TRIANGLE);
    file.indices(&[0, 1, 2]);
    file.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
    file.attribute("TEXCOORD_0", "VEC2", &[0., 0.5, 0.5, 0.5, 0., 0.]);
    file.attribute("COLOR_0", "VEC3", &[1., 0.5, 0.].repeat(3));
    file.material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0.25, "roughnessFactor": 0.5,
            "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 0 },
        },
        "normalTexture": { "index": 0, "scale": 2 }, "occlusionTexture": { "index": 0, "strength": 0.5 },
        "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    file.json["textures"][0]["sampler"] = json!(0);
    file.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }]);
    file
}

/// Adds the JSON pointer of `value`, which is `at`, and those of all that it holds.
pub fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Object(map) => {
            map.iter().for_each(|(key, v)| pointers(v, format!("{at}/{key}"), all))
        }
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(i, v)| pointers(v, format!("{at}/{i}"), all))
        }
        _ => {}
    }
    all.push(at);
}
