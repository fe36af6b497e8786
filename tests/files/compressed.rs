//! Draco and meshopt, against the plain file that their own encoders were given.

use crate::support::*;
use crate::writers::sample;
use lissom::files;
use serde_json::{Value, json};

const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: &str = "EXT_meshopt_compression";

/// A sample with a change to its JSON.
pub fn edited(name: &str, edit: impl FnOnce(&mut Gltf)) -> Vec<u8> {
    let mut file = Gltf::from_glb(&sample(name));
    edit(&mut file);
    file.glb()
}

/// The accessor of one of the primitive's attributes, or of its indices.
pub fn accessor<'a>(file: &'a mut Gltf, name: &str) -> &'a mut Value {
    let primitive = file.primitive().clone();
    let index = primitive["attributes"].get(name).unwrap_or(&primitive["indices"]);
    &mut file.json["accessors"][index.as_u64().unwrap() as usize]
}

#[test]
fn each_encoding_gives_the_plain_surface_with_its_skin_and_morph() {
    let morphed = decode(sample("ring.glb"));
    let unmorphed =
        decode(edited("ring.glb", |file| file.json["meshes"][0]["weights"] = json!([0])));
    assert!(area(&morphed.parts[0].mesh) > 1.1 * area(&unmorphed.parts[0].mesh));
    for (name, twin) in [
        ("draco-edgebreaker", &unmorphed),
        ("draco-valence", &unmorphed),
        ("draco-sequential", &morphed),
        ("meshopt-ext", &morphed),
        ("meshopt-filters", &morphed),
        ("meshopt-khr", &morphed),
    ] {
        let model = decode(sample(&format!("ring-{name}.glb")));
        assert_same_surface(&model, twin, name);
        let (mesh, plain) = (&model.parts[0].mesh, &twin.parts[0].mesh);
        assert_eq!(mesh.triangles.len(), plain.triangles.len(), "{name}");
        for vertex in mesh.vertices.iter().step_by(7) {
            // gltfpack undoes its scaling of UVs in a texture's transform, and the ring has none.
            let has_uvs = !matches!(name, "meshopt-ext" | "meshopt-khr");
            let is_twin = |other: &lissom::geometry::Vertex| {
                other.position.distance(vertex.position) < 0.002
                    && other.normal.distance(vertex.normal) < 0.03
                    && (!has_uvs || other.uv.distance(vertex.uv) < 0.002)
                    && other.color.iter().zip(vertex.color).all(|(a, b)| a.abs_diff(b) < 800)
            };
            assert!(plain.vertices.iter().any(is_twin), "{name}: {vertex:?}");
        }
    }
}

#[test]
fn draco_goes_by_its_stream_where_exporters_are_careless() {
    const NAME: &str = "ring-draco-edgebreaker.glb";
    let clean = only_mesh(sample(NAME));
    let edits: [fn(&mut Gltf); 3] = [
        |file| accessor(file, "POSITION")["count"] = json!(500),
        |file| _ = file.primitive().as_object_mut().unwrap().remove("indices"),
        |file| file.primitive()["mode"] = json!(5),
    ];
    for edit in edits {
        assert_eq!(only_mesh(edited(NAME, edit)), clean);
    }

    // Two primitives share their accessors, and only one has a sound stream.
    let shared = edited(NAME, |file| {
        let mut other = file.primitive().clone();
        other["extensions"][DRACO]["bufferView"] = json!(file.view(b"not Draco"));
        file.json["meshes"].as_array_mut().unwrap().push(json!({ "primitives": [other] }));
    });
    assert_eq!(only_mesh(shared), clean);
}

#[test]
fn a_plain_copy_beside_draco_is_read_and_a_meshopt_fallback_is_not_packed() {
    let mut file = Gltf::new(&TRIANGLE);
    file.primitive()["extensions"][DRACO] =
        json!({ "bufferView": 0, "attributes": { "POSITION": 0 } });
    assert_eq!(area(&only_mesh(file.glb())), 0.5);

    let folder = Folder::new();
    folder.write("fallback.bin", [0; 99]);
    let glb = edited("ring-meshopt-ext.glb", |file| {
        file.json["buffers"][1]["uri"] = json!("fallback.bin")
    });
    let opened = files::open(folder.write("a.glb", &glb)).unwrap();
    assert_eq!(**opened.assets.values().next().unwrap(), *glb);
}

#[test]
fn meshopts_index_sequences_of_either_width_are_read() {
    for (stride, component) in [(2, 5123), (4, 5125)] {
        let mut file = Gltf::new(&TRIANGLE);
        // Its header; 2, 0 and 1 as zigzagged steps, each doubled; and its padding.
        let view = file.view(&[0xd1, 8, 6, 4, 0, 0, 0, 0]);
        let stream = json!({
            "buffer": 0, "byteOffset": 36, "byteLength": 8, "byteStride": stride, "count": 3, "mode": "INDICES",
        });
        file.json["bufferViews"][view]["extensions"][MESHOPT] = stream;
        let indices =
            json!({ "bufferView": view, "componentType": component, "type": "SCALAR", "count": 3 });
        file.json["accessors"].as_array_mut().unwrap().push(indices);
        file.primitive()["indices"] = json!(1);
        assert_eq!(only_mesh(file.glb()).triangles, [[2, 0, 1]]);
    }
}

/// The meshopt sample with one setting of its first view changed.
pub fn meshopt_with(key: &str, value: Value) -> Vec<u8> {
    edited("ring-meshopt-ext.glb", |file| {
        file.json["bufferViews"][0]["extensions"][MESHOPT][key] = value
    })
}

#[test]
fn lies_are_named() {
    assert_refused(meshopt_with("count", json!(4_000_000_000_u32)), "claims 4000000000 elements");
    assert_refused(meshopt_with("count", json!(9000)), "meshopt data is cut short or damaged");
    assert_refused(meshopt_with("byteLength", json!(100)), "meshopt data is cut short or damaged");
    assert_refused(meshopt_with("byteStride", json!(7)), "do not agree");
    assert_refused(meshopt_with("filter", json!("NEW")), "damaged meshopt settings");

    let draco = |edit: fn(&mut Gltf)| edited("ring-draco-valence.glb", edit);
    assert_refused(
        draco(|file| accessor(file, "indices")["count"] = json!(30)),
        "more than its mesh claims",
    );
    assert_refused(
        draco(|file| accessor(file, "indices")["count"] = json!(3e7)),
        "but the limit is",
    );
    let renumbered =
        |file: &mut Gltf| file.primitive()["extensions"][DRACO]["attributes"]["NORMAL"] = json!(9);
    assert_refused(draco(renumbered), "an attribute is missing");
    let shortened = |file: &mut Gltf| {
        let view = file.primitive()["extensions"][DRACO]["bufferView"].as_u64().unwrap();
        file.json["bufferViews"][view as usize]["byteLength"] = json!(900);
    };
    assert_refused(draco(shortened), "Draco data is cut short or damaged");
}
