//! Large scenes and models, through the real program and under a cap on its memory.

use crate::damage::{changed, jpeg_claiming, much_used_mesh};
use crate::support::*;
use serde_json::{Value, json};
use std::io::Write;
use std::process::Command;

/// What the program says on standard error, when it may take no more than so many megabytes.
fn capped(folder: &Folder, megabytes: u32, arguments: &str) -> Result<String, String> {
    capped_with(Command::new("sh"), folder, megabytes, arguments)
}

fn capped_with(
    mut command: Command,
    folder: &Folder,
    megabytes: u32,
    arguments: &str,
) -> Result<String, String> {
    let script = format!("ulimit -d {megabytes}000 && exec \"$0\" {arguments}");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_lissom")]).current_dir(folder.path(""));
    let output = command.output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    match output.status.code() {
        Some(0) => Ok(said),
        Some(1) => Err(said),
        _ => panic!("`{arguments}` ended with {}: {said}", output.status),
    }
}

fn write_scene(folder: &Folder, count: u32, object: impl Fn(u32) -> String) {
    let object = |n| format!("[[object]]\nposition = [{n}, 0, 0]\n{}\n", object(n));
    folder.write("s.toml", (0..count).map(object).collect::<String>());
}

/// The JSON of the GLB that the scene exports to, and the file's length.
fn glb(folder: &Folder, megabytes: u32) -> (Value, usize) {
    assert_eq!(capped(folder, megabytes, "export s.toml -o out.glb"), Ok(String::new()));
    let bytes = std::fs::read(folder.path("out.glb")).unwrap();
    (Gltf::from_glb(&bytes).json, bytes.len())
}

fn count(file: &Value, list: &str) -> usize {
    file[list].as_array().unwrap().len()
}

#[test]
fn ten_thousand_spheres_share_one_mesh_whatever_their_radii_and_colours() {
    let folder = Folder::new();
    write_scene(&folder, 10_000, |n| format!("sphere.radius = 0.01{n:04}\ncolor = '#{n:06x}'"));
    let (file, length) = glb(&folder, 300);
    let counts = ["nodes", "materials", "accessors"].map(|list| count(&file, list));
    assert!(counts == [10_000, 10_000, 4] && length < 10 << 20, "{counts:?} in {length} bytes");
    let node = &file["nodes"][7000];
    assert_eq!(
        (&node["name"], &node["translation"]),
        (&json!("sphere 7001"), &json!([7e3, 0., 0.]))
    );
    assert!((node["scale"][1].as_f64().unwrap() - 0.017).abs() < 1e-8, "{node}");
}

#[test]
fn a_hundred_spheres_of_a_million_triangles_share_one_mesh() {
    let folder = Folder::new();
    write_scene(&folder, 100, |_| "sphere = { around = 512, along = 1024 }".into());
    let (file, length) = glb(&folder, 200);
    assert_eq!(["nodes", "meshes"].map(|list| count(&file, list)), [100, 1]);
    assert_eq!(file["accessors"][0]["count"], 513 * 1025);
    assert!(length < 32 << 20, "{length} bytes");
}

#[test]
fn copies_of_a_model_and_of_a_paint_are_stored_once() {
    let folder = Folder::new();
    folder.write("part.glb", much_used_mesh(5));
    write_scene(&folder, 1000, |_| "model = 'part.glb'\npaint = {}".into());
    let (file, _) = glb(&folder, 100);
    assert_eq!(["nodes", "meshes", "images"].map(|list| count(&file, list)), [1000, 1, 1]);
    let refusal = capped(&folder, 100, "export s.toml -o out.obj").unwrap_err();
    assert_says(refusal, "100000000 triangles, but the limit is 64000000");
}

#[test]
fn each_format_is_written_without_holding_all_the_meshes() {
    let folder = Folder::new();
    // Their vertices alone take 66 MB.
    write_scene(&folder, 100, |n| format!("plane = {{ size = [1, 1.{n:02}], segments = 100 }}"));
    for name in ["out.glb", "out.obj", "out.stl"] {
        capped(&folder, 40, &format!("export s.toml -o {name}")).unwrap();
    }
    assert_eq!(folder.path("out.stl").metadata().unwrap().len(), 84 + 50 * 100 * 20_000);
    assert_eq!(folder.names(), ["out.glb", "out.obj", "out.stl", "s.toml"]);
}

#[test]
fn an_export_past_the_limits_is_refused_with_the_count() {
    let folder = Folder::new();
    let refusal = |name: &str| {
        let said = capped(&folder, 100, &format!("export s.toml -o {name}")).unwrap_err();
        assert_eq!(folder.names(), ["s.toml"]);
        said
    };
    write_scene(&folder, 100, |_| "sphere = { around = 512, along = 1024 }".into());
    assert_says(refusal("out.stl"), "104857600 triangles, but the limit is 64000000");
    assert_says(refusal("out.obj"), "use .glb");
    write_scene(&folder, 200, |n| {
        format!("torus = {{ radius = 1.{n:03}, around = 512, along = 512 }}")
    });
    assert_says(refusal("out.glb"), "104857600 triangles");

    let rough = "{ displace.pattern = { octaves = 10, curl = { strength = 0.1, octaves = 3 } } },";
    let shape = |n| format!("sphere = {{ radius = 1.{n}, around = 512, along = 1024 }}");
    write_scene(&folder, 10, |n| format!("{}\ndeform = [{}]", shape(n), rough.repeat(32)));
    assert_says(refusal("out.glb"), &format!("{} steps", 10_u64 * 513 * 1025 * 32 * 14));
    write_scene(&folder, 2000, |n| format!("plane = {{}}\npaint.pattern.seed = {n}"));
    assert_says(refusal("out.glb"), "fewer different paints");

    let zigzag: String = (0..10_000).map(|n| format!("[{n}, {}, 0],", n % 2)).collect();
    write_scene(&folder, 1, |_| format!("tube = {{ polyline = [{zigzag}], sides = 512 }}"));
    assert_says(refusal("out.stl"), "the limit for one shape is 16000000");
}

/// An OBJ file whose faces use so many different textures of this size.
fn write_textured_obj(folder: &Folder, name: &str, textures: u8, side: u16) {
    let (mut obj, mut mtl) = (format!("mtllib {name}.mtl\n{TRIANGLE_OBJ}"), String::new());
    for n in 0..textures {
        folder.write(&format!("{name}{n}.jpg"), jpeg_claiming(side, side, n));
        obj += &format!("usemtl m{n}\nf 1 2 3\n");
        mtl += &format!("newmtl m{n}\nmap_Kd {name}{n}.jpg\n");
    }
    folder.write(&format!("{name}.obj"), obj);
    folder.write(&format!("{name}.mtl"), mtl);
}

#[test]
fn a_scenes_images_and_textures_are_added_up_before_any_is_decoded() {
    let folder = Folder::new();
    let check = || capped(&folder, 50, "check s.toml").unwrap_err();
    // Only decoding finds these cut short, so that complaint shows that the total was accepted.
    let photo = |tag| {
        jpeg_claiming(6000, 4000, tag)
            .split_last_chunk::<3>()
            .map(|(start, _)| [start, &[tag]].concat())
    };
    (0..30).for_each(|n| _ = folder.write(&format!("{n}.jpg"), photo(n).unwrap()));
    let picture = |n| format!("plane = {{}}\ntexture = '{n}.jpg'");
    write_scene(&folder, 30, picture);
    assert_says(check(), "s.toml:92:11: with `22.jpg`");
    assert_says(check(), "552000000 pixels in all, but the limit is 536870912");
    assert_says(check(), "set LISSOM_LARGE_SCENES=1");
    let mut lifted = Command::new("sh");
    lifted.env("LISSOM_LARGE_SCENES", "1");
    let lifted = capped_with(lifted, &folder, 50, "check s.toml");
    assert_says(lifted.unwrap_err(), "`0.jpg`: the image is cut short");
    write_scene(&folder, 22, picture);
    assert_says(check(), "`0.jpg`: the image is cut short");

    write_textured_obj(&folder, "a", 16, 4096);
    write_scene(&folder, 13, |n| if n == 0 { "model = 'a.obj'".into() } else { picture(n) });
    assert_says(check(), &format!("{} pixels in all", (1 << 28) + 12 * 24_000_000));

    (0..30).for_each(|n| _ = folder.write(&format!("{n}.jpg"), photo(0).unwrap()));
    write_scene(&folder, 30, picture);
    assert_says(check(), "`0.jpg`: the image is cut short");
}

#[test]
fn a_scenes_triangles_are_added_up_before_any_model_is_decoded() {
    let folder = Folder::new();
    (0..9).for_each(|n| _ = folder.write(&format!("{n}.glb"), much_used_mesh(400 - n)));
    write_scene(&folder, 9, |n| format!("model = '{n}.glb'"));
    let refusal = capped(&folder, 50, "check s.toml").unwrap_err();
    assert_says(refusal, "71280000 triangles in all, but the limit is 64000000");
}

#[test]
fn a_model_past_its_limits_is_refused_before_the_memory_is_taken() {
    let folder = Folder::new();
    write_textured_obj(&folder, "a", 17, 4096);

    let mut file = Gltf::new(&TRIANGLE);
    let numbered = |entry: fn(u8) -> Value| (0..17).map(entry).collect::<Value>();
    let views = (0..17).map(|n| json!({ "bufferView": file.view(&jpeg_claiming(4096, 4096, n)) }));
    file.json["images"] = views.collect();
    file.json["textures"] = numbered(|n| json!({ "source": n }));
    file.json["materials"] = numbered(|n| json!({ "emissiveTexture": { "index": n } }));
    file.json["meshes"][0]["primitives"] =
        numbered(|n| json!({ "attributes": { "POSITION": 0 }, "material": n }));
    folder.write("a.glb", file.glb());

    let mut stl = std::fs::File::create(folder.path("a.stl")).unwrap();
    stl.write_all(&[&[0; 80][..], &8_000_001_u32.to_le_bytes()].concat()).unwrap();
    stl.set_len(84 + 50 * 8_000_001).unwrap();

    let face = format!("f{}\n", " 1 2 3".repeat(334));
    folder.write("faces.obj", [TRIANGLE_OBJ, &face.repeat(8000)].concat());

    let (pixels, triangles) = ("285212672 pixels in all, but the limit", "8000001 triangles, but");
    for (name, cause) in
        [("a.obj", pixels), ("a.glb", pixels), ("a.stl", triangles), ("faces.obj", triangles)]
    {
        assert_says(capped(&folder, 50, &format!("check {name}")).unwrap_err(), cause);
    }
    assert_refused(file.glb(), pixels);
}

#[test]
fn lying_files_of_the_plain_formats_are_refused_under_a_cap() {
    let mut stl = binary_stl("", &prism(3, 1.0, 1.0));
    stl[80..84].copy_from_slice(&7_000_000_u32.to_le_bytes());
    let mut glb = rich_gltf().glb();
    glb[8..12].fill(0xff);
    let folder = Folder::new();
    for (name, bytes, cause) in [
        ("count.glb", changed("/accessors/0/count", json!(20_000_000)), "claims 20000000"),
        ("length.glb", glb, "claims 4294967295"),
        ("uses.glb", much_used_mesh(10_000), "the limit is"),
        ("count.stl", stl, "claims 7000000"),
        (
            "values.gltf",
            format!("{{\"nodes\":[{}{{}}]}}", "{},".repeat(3_000_000)).into(),
            "its JSON has over 4000000 values",
        ),
        ("index.obj", format!("{TRIANGLE_OBJ}f 1 2 2000000000").into(), ":5:7: "),
    ] {
        folder.write(name, bytes);
        assert_says(capped(&folder, 100, &format!("check {name}")).unwrap_err(), cause);
    }
}

#[test]
fn lying_files_and_bombs_of_the_compressed_formats_are_refused_under_a_cap() {
    use crate::compressed::{accessor, edited, meshopt_with};
    use crate::{images::ktx2_with, three_mf::much_used_wedge, writers::*};
    let replaced = |mut bytes: Vec<u8>, mark: &[u8], skip: usize, with: &[u8]| {
        let at = bytes.windows(mark.len()).rposition(|part| part == mark).unwrap() + skip;
        bytes[at..][..with.len()].copy_from_slice(with);
        bytes
    };
    // Seven million faces, in the JSON and in the stream's header.
    let draco = edited("ring-draco-sequential.glb", |file| {
        accessor(file, "indices")["count"] = json!(21e6)
    });
    let draco = replaced(draco, b"DRACO", 11, b"\xc0\x9f\xab\x03\xc0\x9f\xab\x03\0");
    let huge_stream = edited("ring-meshopt-ext.glb", |file| {
        let view = file.view(&vec![0; 1 << 20]);
        file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = json!({
            "buffer": 0, "byteOffset": file.json["bufferViews"][view]["byteOffset"],
            "byteLength": 1 << 20, "byteStride": 256, "count": 4_000_000, "mode": "ATTRIBUTES",
        });
    });
    let bomb = three_mf(vec![b' '; 70 << 20], &[]);
    let understated = replaced(bomb.clone(), b"PK\x01\x02", 24, &9000_u32.to_le_bytes());
    let cloud = "ply\nformat binary_big_endian 1.0\nelement vertex 20000000\nproperty float x\nend_header\n";
    let huge = [0xff, 0x3f, 0xff, 0x3f];

    let folder = Folder::new();
    for (name, bytes, cause) in [
        ("draco.glb", draco, "Draco data is cut short or damaged"),
        ("count.glb", meshopt_with("count", json!(60_000_000)), "claims 60000000 elements"),
        ("streams.glb", huge_stream, "decompressed, it is over the limit"),
        ("cloud.ply", cloud.into(), "claims 20000000 of `vertex`"),
        ("bomb.3mf", bomb, "unpacks to 70 MiB"),
        ("understated.3mf", understated, "cut short or damaged"),
        (
            "items.3mf",
            three_mf(model_part("", "", &"<item objectid='1'/>".repeat(800_000)), &[]),
            "over 200000 objects",
        ),
        ("uses.3mf", much_used_wedge(12), "but the limit is"),
        ("a.hdr", b"#?RADIANCE\n\n-Y 8192 +X 8192\n\x02\x02\x20\0".into(), "cut short"),
        ("zstd.ktx2", ktx2_with("ramps-alpha-uastc-zstd.ktx2", 20, &[8192; 2]), "do not match"),
        ("etc1s.ktx2", ktx2_with("ramps-etc1s.ktx2", 20, &[8192; 2]), "not enough memory"),
        ("side.webp", replaced(sample("ramps.webp"), b"VP8 ", 14, &huge), "16383 × 16383"),
        (
            "frame.webp",
            replaced(sample("ramps-alpha.webp"), b"VP8 ", 14, &huge),
            "a frame is larger",
        ),
    ] {
        folder.write(name, bytes);
        assert_says(capped(&folder, 65, &format!("check {name}")).unwrap_err(), cause);
    }
}
