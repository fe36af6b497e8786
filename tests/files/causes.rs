//! A file that cannot be used is blamed for what is really wrong with it.

use crate::support::*;
use lissom::files;
use serde_json::json;

const AVIF: &[u8] = b"\0\0\0\x1cftypavif\0\0\0\0";

/// The only warning, which a joiner must get from the blob too.
fn warning(path: std::path::PathBuf) -> String {
    let opened = files::open(path).unwrap();
    let [warning] = &decode(opened.assets.values().next().unwrap()).warnings[..] else {
        panic!("{:?}", opened.warnings)
    };
    assert_says(&opened.warnings[0], warning);
    assert!(!warning.contains("missing"), "{warning}");
    warning.clone()
}

#[test]
fn utf_16_is_named_in_either_order_with_or_without_its_mark() {
    let folder = Folder::new();
    let model = folder.write("a.obj", format!("mtllib a.mtl\nusemtl red\n{TRIANGLE_OBJ}"));
    for mark in ["", "\u{feff}"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let encode = |text: &str| -> Vec<u8> {
                [mark, text].concat().encode_utf16().flat_map(order).collect()
            };
            folder.write("a.mtl", encode("newmtl red\nKd 1 0 0\n"));
            assert_says(warning(model.clone()), "it is UTF-16 text; save it as UTF-8");
            assert_refused(encode(TRIANGLE_OBJ), "UTF-16");
            #[cfg(feature = "glsl")]
            {
                folder
                    .write("a.glsl", encode("vec3 deform(vec3 p, vec3 n, vec2 uv) { return p; }"));
                let scene = "[[object]]\nbox = {}\ndeform = [{ shader.file = 'a.glsl' }]";
                let refusal = files::open(folder.write("s.toml", scene)).unwrap_err();
                assert_says(refusal, "a.glsl`: it is UTF-16 text");
            }
        }
    }
}

#[test]
fn a_decimal_comma_is_named_wherever_it_is() {
    let problem = |line: &str| {
        let error = files::parse(&format!("[[object]]\n{line}\n"), "s.toml", ".").unwrap_err();
        assert_eq!(error.place().unwrap().line, 2, "{error}");
        error.problem().to_owned()
    };
    for (line, right) in [
        ("sphere.radius = 0,03", "0.03"),
        ("sphere = { radius = 0,03 }", "0.03"),
        ("sphere={radius=1,5}", "1.5"),
        ("sphere = { radius = 12,5, around = 8 }", "12.5"),
        ("deform = [{ bend = { angle = -22,5 } }]", "-22.5"),
        ("position = [0, 1,05, 2]", "1.05"),
        ("position = [0, 1,5, 2]", "1.5"),
        ("position = [0,5; 1; 2]", "0.5"),
        ("tube.through = [[0, 0, 0], [0, 1,5, 0]]", "1.5"),
    ] {
        assert_says(problem(line), "has a decimal comma");
        assert_says(problem(line), &format!("as in {right}"));
    }
    for line in ["position = [1,2]", "position = [1,0 3]", "scale = 1,2,3", "name = '0,03' x"] {
        assert!(!problem(line).contains("decimal comma"), "{line}");
    }
}

#[test]
fn a_model_in_another_format_is_named_by_its_ending_or_its_contents() {
    let folder = Folder::new();
    for (format, contents) in [
        ("USDA", &b"#usda 1.0\ndef Mesh \"a\" {\n}\n"[..]),
        ("OFF", b"# a triangle\nOFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"),
        ("FBX", b"Kaydara FBX Binary  \0\x1a\0"),
    ] {
        let ending = format.to_lowercase();
        let named = folder.write(&format!("a.{ending}"), contents);
        assert_says(files::open(named).unwrap_err(), &format!(".{ending} files cannot be read"));
        for name in ["a.obj", "a.glb", "a.txt"] {
            let cause = format!("in the {format} format, which cannot be read");
            assert_says(files::open(folder.write(name, contents)).unwrap_err(), &cause);
        }
    }
    assert_refused("0.1 0.2 0.3\n", "it is not glTF, OBJ, STL, PLY or 3MF");
    assert_refused(AVIF, "an image (AVIF), not a model");
    assert_refused(b"PK\x03\x04\0\0", "archive");
    assert_refused(&binary_stl("BMW wheel", &prism(3, 1.0, 1.0))[..200], "cut short");
}

#[test]
fn a_texture_in_another_format_is_named_and_not_called_missing() {
    let folder = Folder::new();
    let bc7 = crate::images::ktx2_with("ramps-uastc.ktx2", 12, &[145]);
    let avif = "it is an image in the AVIF format, which cannot be read; save it as PNG or JPEG";
    for (name, bytes, cause, extension) in [
        ("a.avif", AVIF, avif, "EXT_texture_avif"),
        ("renamed.png", AVIF, avif, "EXT_texture_avif"),
        ("a.ktx2", &bc7, "it is a KTX2 image in neither ETC1S nor UASTC", "KHR_texture_basisu"),
    ] {
        folder.write(name, bytes);
        folder.write("a.mtl", format!("newmtl a\nmap_Kd {name}"));
        let obj = folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{TRIANGLE_OBJ}"));
        assert_says(warning(obj), &format!("`{name}` is left out: {cause}"));

        let mut file = rich_gltf();
        for image in [json!({ "uri": name }), json!({ "bufferView": file.view(bytes) })] {
            let source = json!({ "source": 0 });
            for texture in [json!({ "extensions": { extension: source } }), source] {
                (file.json["images"][0], file.json["textures"][0]) = (image.clone(), texture);
                assert_says(warning(folder.write("a.glb", file.glb())), cause);
            }
        }
        let scene = folder.write("s.toml", format!("[[object]]\nbox = {{}}\ntexture = '{name}'"));
        assert_says(files::open(scene).unwrap_err(), cause);
    }
    assert_says(files::open(folder.path("a.avif")).unwrap_err(), &avif["it is ".len()..]);
}
