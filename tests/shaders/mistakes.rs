//! What is said about a shader that is wrong, and what is accepted from one that is only untidy.

use crate::open;

const SCENE: &str = r#"[[object]]
box = {}
deform = [{ shader = { file = "own.glsl", parameters = { depth = 1 } } }]"#;
const START: &str = "vec3 deform(vec3 position, vec3 normal, vec2 uv) {\n";

#[test]
fn a_mistake_is_named_at_its_own_line_and_column() {
    for (body, place, cause) in [
        ("\n  return position * dpeth;\n}", ":3:21:", "did you mean `depth`?"),
        ("  return bend(position, 9.0, 0.0, 1.0);\n}", ":2:10:", "lissom/bend.glsl"),
        ("  return position;\n", ":1:50:", "never closed"),
        ("  return position × 2.0;\n}", ":2:19:", "no `×`"),
        ("  return position;\n}\n#include \"/etc/hostname\"", ":4:", "only Lissom's own files"),
        ("  return position;\n}\nuniform float size;", ":4:1:", "`parameters`"),
    ] {
        let error = open(SCENE, format!("{START}{body}")).unwrap_err().to_string();
        assert!(error.contains(&format!("own.glsl{place}")) && error.contains(cause), "{error}");
    }
    for wrong in ["", "float deform(float x) { return x; }"] {
        let error = open(SCENE, wrong).unwrap_err().to_string();
        assert!(error.contains("`vec3 deform(vec3 position, vec3 normal, vec2 uv)`"), "{error}");
    }
}

#[test]
fn a_file_is_accepted_as_editors_save_it() {
    let clean = format!("{START}  return position * depth;\n}}");
    let windows = format!("\u{feff}#version 450\n// Größe\n{clean}").replace('\n', "\r\n");
    for text in [windows.as_bytes(), &[b"/* Gr\xf6\xdfe */", clean.as_bytes()].concat()] {
        assert_eq!(open(SCENE, text).unwrap().files.len(), 1, "it is watched for saves");
    }
}

#[test]
fn a_parameter_that_glsl_could_not_name_is_refused() {
    for (name, cause) in [("time", "given already"), ("\"a b\"", "no name in GLSL")] {
        let error = open(&SCENE.replace("depth", name), "").unwrap_err().to_string();
        assert!(error.starts_with("scene.toml:3:") && error.contains(cause), "{error}");
    }
}
