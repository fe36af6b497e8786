//! Damaged, lying and oversized files are refused, and never cause a panic.

use crate::fuzzed::{self, survives};
use crate::support::*;
use lissom::files::{self, limits};
use lissom::geometry::subdivide;
use lissom::glam::{Affine3A, Vec3};
use serde_json::{Value, json};

fn samples() -> Vec<Vec<u8>> {
    let folder = Folder::new();
    folder.write("a.png", png([1, 2, 200, 255]));
    folder.write("a.mtl", "newmtl a\nKd 1 0 0\nd 0.5\nmap_Kd -o 1 2 a.png\nnorm a.png\n");
    let obj = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 1 1 0\nv 1 3 0\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\n\
               f 1/1/1 2/2/1 3/3/1 4/-1/1\nf 1 2 3\n";
    let bundle =
        files::open(folder.write("a.obj", obj)).unwrap().assets.into_values().next().unwrap();
    let text = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid";
    vec![rich_gltf().glb(), binary_stl("", &prism(3, 1.0, 1.0)), text.into(), bundle.to_vec()]
}

#[test]
fn every_truncation_of_a_binary_model_is_refused() {
    for sample in &samples()[..3] {
        assert!(survives(sample));
        assert_eq!((0..sample.len()).find(|&length| survives(&sample[..length])), None);
    }
}

#[test]
fn changed_bytes_give_an_error_or_a_sound_model() {
    let mut random = fastrand::Rng::with_seed(1);
    for sample in samples() {
        let mut outcomes = [0, 0];
        for _ in 0..1500 {
            let mut bytes = sample.clone();
            for _ in 0..random.usize(1..4) {
                let likely = *random.choice(b"0123456789-/ \n\\e\x7f\xff\0").unwrap();
                bytes[random.usize(..sample.len())] =
                    if random.bool() { likely } else { random.u8(..) };
            }
            outcomes[usize::from(survives(&bytes))] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
    }
}

#[test]
fn the_fuzzers_seeds_decode_and_are_refused_when_cut_short() {
    for (name, bytes) in fuzzed::seeds() {
        assert!(fuzzed::check(&bytes), "{name}");
        // OBJ has no end mark, and text may lose its last line end.
        let needed = match name.rsplit('.').next().unwrap() {
            "obj" => 0,
            "ply" => bytes.len() - 3,
            _ => bytes.len(),
        };
        let mut lengths = (0..needed).rev().step_by(needed / 300 + 1);
        assert_eq!(lengths.find(|&length| fuzzed::check(&bytes[..length])), None, "{name}");
    }
}

#[test]
fn the_fuzzers_seeds_survive_changed_bytes() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1), [0, 0]);
    for (_, seed) in fuzzed::seeds() {
        for _ in 0..60 {
            let mut bytes = seed.clone();
            bytes[random.usize(..seed.len())] ^= 1 << random.u8(..8);
            outcomes[usize::from(fuzzed::check(&bytes))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn any_json_value_may_be_wrong() {
    let mut file = rich_gltf();
    file.attribute("TANGENT", "VEC4", &[1., 0., 0., 1.].repeat(3));
    file.attribute("JOINTS_0", "VEC4", &[0.; 12]);
    file.attribute("WEIGHTS_0", "VEC4", &[0.25; 12]);
    file.primitive()["targets"] = json!([{ "POSITION": 0, "NORMAL": 0 }]);
    file.json["skins"] =
        json!([{ "joints": [1], "inverseBindMatrices": file.floats("MAT4", &[1.; 16]) }]);
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "weights": [1], "children": [1] },
        { "mesh": 0, "scale": [1, 1, 1], "rotation": [0, 0, 0, 1] },
    ]);
    file.json["bufferViews"][0]["byteStride"] = json!(12);
    file.json["accessors"][0]["byteOffset"] = json!(0);
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": { "bufferView": 1, "byteOffset": 0, "componentType": 5123 }, "values": { "bufferView": 0 },
    });
    assert!(survives(&file.glb()));
    let mut all = Vec::new();
    pointers(&file.json, String::new(), &mut all);
    let wrong = json!([
        0,
        1,
        2,
        7,
        5120,
        5125,
        u32::MAX,
        u64::MAX,
        -1,
        1e-30,
        1e30,
        1e300,
        "MAT3",
        null,
        [],
        {}
    ]);
    for (pointer, value) in
        all.iter().flat_map(|p| wrong.as_array().unwrap().iter().map(move |v| (p, v)))
    {
        let mut changed = file.clone();
        *changed.json.pointer_mut(pointer).unwrap() = value.clone();
        assert!(
            std::panic::catch_unwind(|| survives(&changed.glb())).is_ok(),
            "{pointer} = {value}"
        );
    }
}

/// A few hundred kilobytes that ask for a mesh of 20,000 triangles `uses` times.
pub fn much_used_mesh(uses: usize) -> Vec<u8> {
    let mut file = Gltf::new(&TRIANGLE);
    file.indices(&[0, 1, 2].repeat(20_000));
    file.json["nodes"] = json!(vec![json!({ "mesh": 0 }); uses]);
    file.json["scenes"][0]["nodes"] = json!((0..uses).collect::<Vec<_>>());
    file.glb()
}

pub fn changed(pointer: &str, value: Value) -> Vec<u8> {
    let mut file = rich_gltf();
    *file.json.pointer_mut(pointer).unwrap() = value;
    file.glb()
}

#[test]
fn lies_are_named() {
    assert_refused(
        changed("/accessors/0/count", json!(4_000_000_000_u64)),
        "claims 4000000000 elements",
    );
    assert_refused(changed("/accessors/0/count", json!(2)), "uses vertex 2");
    assert_refused(changed("/accessors/2/count", json!(2)), "2 elements for 3 vertices");
    assert_refused(changed("/bufferViews/0/byteLength", json!(1 << 30)), "cut short");
    assert_refused(changed("/nodes/0", json!({ "children": [0] })), "its own ancestor");
    assert_refused(changed("/asset/version", json!("1.0")), "glTF 2.0");
    let no_data = json!({ "componentType": 5126, "type": "VEC3", "count": 20_000_000 });
    assert_refused(changed("/accessors/0", no_data), "has no data");
    assert_refused(much_used_mesh(10_000), &format!("the limit is {}", limits::TRIANGLES));
    assert_refused("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused("", "empty");
}

#[test]
fn a_long_chain_of_nodes_does_not_overflow_the_stack() {
    let mut file = Gltf::new(&TRIANGLE);
    let chain = (1..30_000).map(|child| json!({ "children": [child] }));
    file.json["nodes"] = chain.chain([json!({ "mesh": 0 })]).collect();
    assert_eq!(area(&only_mesh(file.glb())), 0.5);
}

#[test]
fn models_at_the_edges_of_floats_are_cut_without_harm() {
    for (size, offset) in
        [(1e-30, 0.0), (1e-6, 0.0), (1e9, 0.0), (1.0, 1e6), (64.0, 9e8), (0.0, 1.0)]
    {
        let glb = Gltf::new(&TRIANGLE.map(|part| part * size + offset)).glb();
        assert!(survives(&glb));
        let coarse = decode(glb).parts[0].mesh.clone();
        let fine = &subdivide::for_bending(std::slice::from_ref(&coarse))[0];
        assert!(fine.vertices.iter().all(|vertex| vertex.position.is_finite()));
        assert_eq!(fine.bounds(), coarse.bounds());
    }
}

#[test]
fn a_direction_whose_square_underflows_is_kept() {
    let (normal, tiny) = (Vec3::new(0.0, 0.6, 0.8), 1e-22);
    let mut given = Gltf::new(&TRIANGLE);
    given.attribute("NORMAL", "VEC3", &(normal * tiny).to_array().repeat(3));
    let mut scaled = Gltf::new(&TRIANGLE);
    scaled.attribute("NORMAL", "VEC3", &normal.to_array().repeat(3));
    let mut turned = scaled.clone();
    scaled.json["nodes"][0]["scale"] = json!(Vec3::splat(tiny.sqrt()));
    turned.json["nodes"][0]["rotation"] = json!([0.0, 0.0, tiny, 0.0]);
    let row = ["0 0 0 0 6e-23 8e-23"];
    let columns = "float x, float y, float z, float nx, float ny, float nz";
    let point = crate::writers::ply("ascii", &[("vertex", columns, &row)]);
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 6e-23 8e-23\nf 1//1 2//1 3//1\n";

    let mut moved = only_mesh(Gltf::new(&TRIANGLE).glb());
    moved.vertices.iter_mut().for_each(|vertex| vertex.normal = normal);
    moved.transform(&Affine3A::from_scale(Vec3::splat(tiny.sqrt())));
    for (name, mesh, expected) in [
        ("given", only_mesh(given.glb()), normal),
        ("scaled", only_mesh(scaled.glb()), normal),
        ("turned", only_mesh(turned.glb()), normal.with_y(-0.6)),
        ("point", only_mesh(point), normal),
        ("obj", only_mesh(obj), normal),
        ("moved", moved, normal),
    ] {
        let found = mesh.vertices[0].normal;
        assert!(found.abs_diff_eq(expected, 1e-5), "{name}: {found}");
    }
}

#[test]
fn a_joint_that_shrinks_to_almost_nothing_leaves_unit_normals() {
    let mut file = crate::creature::creature();
    for exponent in 0..30 {
        file.json["nodes"][1]["scale"] = json!(Vec3::splat(0.1_f32.powi(exponent)));
        assert!(survives(&file.glb()), "1e-{exponent}");
    }
}

fn jpeg(width: u32, height: u32) -> Vec<u8> {
    let (mut bytes, mut random) = (Vec::new(), fastrand::Rng::with_seed(2));
    let noise = image::RgbImage::from_fn(width, height, |_, _| [random.u8(..); 3].into());
    noise.write_to(&mut std::io::Cursor::new(&mut bytes), image::ImageFormat::Jpeg).unwrap();
    bytes
}

/// A few bytes whose header claims this size. The `tag` after its end makes it a different file.
pub fn jpeg_claiming(width: u16, height: u16, tag: u8) -> Vec<u8> {
    let mut bytes = jpeg(8, 8);
    let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    bytes[frame + 5..frame + 9]
        .copy_from_slice([height, width].map(u16::to_be_bytes).as_flattened());
    bytes.push(tag);
    bytes
}

#[test]
fn damaged_and_oversized_images_are_refused() {
    let refusal = |bytes: &[u8]| files::decode_image(bytes).unwrap_err();
    let (png, jpeg) = (png([1, 2, 3, 4]), jpeg(64, 32));
    assert_eq!(files::decode_image(&png).unwrap().rgba, [1, 2, 3, 4, 255, 255, 255, 255]);
    assert_eq!(files::decode_image(&jpeg).unwrap().rgba.len(), 64 * 32 * 4);
    assert_says(refusal(&png[..png.len() - 24]), "damaged");
    assert_says(refusal(&jpeg[..jpeg.len() * 3 / 4]), "cut short");
    assert_says(refusal(b"GIF89a"), "PNG or JPEG");

    let huge = jpeg_claiming(60138, 60138, 0);
    assert_says(refusal(&huge), "60138 × 60138 pixels, but a side may have 1 to 8192");
    let wide = lissom::document::Image { width: 8193, height: 1, rgba: vec![0; 4 * 8193] };
    assert_says(refusal(&files::encode_png(&wide).unwrap()), "8193 × 1");

    assert_refused(
        changed("/bufferViews/5/byteLength", json!(40)),
        "the texture `image 0`: the image is damaged",
    );
}
