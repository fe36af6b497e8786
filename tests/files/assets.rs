//! Models travel as blobs that hold everything they need, and nothing else.

use crate::support::*;
use lissom::document::{Asset, Document, Object, Settings, Shape};
use lissom::files::{self, Opened, Source};
use serde_json::json;

/// A glTF file whose buffer and texture are beside it.
pub fn write_loose_gltf(folder: &Folder, inside: &str) -> std::path::PathBuf {
    let mut file = rich_gltf();
    file.json["buffers"][0]["uri"] = json!("data%20♻.bin");
    file.json["images"] = json!([{ "uri": "maps/a b.png" }]);
    folder.write(&format!("{inside}/data ♻.bin"), &file.binary);
    folder.write(&format!("{inside}/maps/a b.png"), png([128, 128, 255, 255]));
    folder.write(&format!("{inside}/model.gltf"), file.json.to_string())
}

fn only_blob(opened: &Opened) -> &[u8] {
    let [Asset::Hash(hash)] = opened.document.assets().collect::<Vec<_>>()[..] else {
        panic!("one hash")
    };
    assert_eq!(blake3::hash(&opened.assets[hash]).as_bytes(), &hash.0);
    &opened.assets[hash]
}

#[test]
fn a_blob_is_the_same_from_anywhere_and_decodes_alone() {
    let folder = Folder::new();
    let here = files::open(write_loose_gltf(&folder, "here")).unwrap();
    std::fs::rename(write_loose_gltf(&folder, "far/away"), folder.path("far/away/renamed.gltf"))
        .unwrap();
    let there = files::open(folder.path("far/away/renamed.gltf")).unwrap();
    assert_eq!(here.files.len(), 3);
    folder.write("here/maps/a b.png", png([0; 4]));
    let repainted = files::open(folder.path("here/model.gltf")).unwrap();
    drop(folder);
    assert_eq!(only_blob(&here), only_blob(&there));
    assert_ne!(only_blob(&here), only_blob(&repainted));
    crate::gltf::assert_rich(&decode(only_blob(&here)).parts[0].appearance);
}

#[test]
fn paths_may_be_typed_in_any_way() {
    let folder = Folder::new();
    let absolute = folder.write("new parts/труба é.Obj", TRIANGLE_OBJ);
    folder.write("new parts/tap.obj", TRIANGLE_OBJ);
    folder.write("Users/pipe.obj", TRIANGLE_OBJ);
    for typed in [
        r#""new parts/труба é.Obj""#,
        r#""./new parts/труба \u00e9.Obj""#,
        r#"'new parts\труба é.Obj'"#,
        r#""new parts\\труба é.Obj""#,
        r#""new parts\труба é.Obj""#,
        r#"".\new parts\tap.obj""#,
        r#""New Parts/tap.OBJ""#,
        r#"".\Users\pipe.obj""#,
        &format!("'{}'", absolute.display()),
    ] {
        let scene = folder
            .write("scene.toml", format!("[[object]]\nmodel = {typed} # a\\b\nhandles = true"));
        let opened = files::open(scene).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(only_blob(&opened), TRIANGLE_OBJ.as_bytes(), "{typed}");
    }
}

#[test]
fn trouble_with_an_asset_points_at_the_line_that_names_it() {
    let folder = Folder::new();
    write_loose_gltf(&folder, "a");
    let open = |line: &str| files::open(folder.write("s.toml", format!("[[object]]\n{line}")));
    let at = |column| format!("{}:2:{column}: ", folder.path("s.toml").display());
    let refused = |line: &str, column, cause| {
        let message = open(line).unwrap_err().to_string();
        assert!(message.starts_with(&at(column)), "{message}");
        assert_says(message, cause);
    };
    refused("model = 'a/modle.gltf'", 9, "did you mean `model.gltf`?");
    refused("texture = 'a/model.gltf'", 11, "PNG or JPEG");
    refused("model = 'a/maps/a b.png'", 9, "an image, not a model");
    refused(&format!("model = 'blake3:{}'", "0".repeat(64)), 9, "name a file");

    std::fs::remove_file(folder.path("a/maps/a b.png")).unwrap();
    let warnings = open("model = 'a/model.gltf'").unwrap().warnings;
    assert!(warnings.len() == 1 && warnings[0].starts_with(&at(9)), "{warnings:?}");
    assert_says(&warnings[0], "maps/a b.png");
    std::fs::remove_file(folder.path("a/data ♻.bin")).unwrap();
    refused("model = 'a/model.gltf'", 9, "`data ♻.bin` is missing");
}

#[test]
fn a_blob_from_a_host_reads_no_path_even_after_it_is_saved_and_opened() {
    let folder = Folder::new();
    let mut file = rich_gltf();
    file.json["images"] = json!([{ "uri": folder.write("private.png", png([7; 4])) }]);
    assert!(decode(file.glb()).parts[0].appearance.color_texture.is_none());

    let hash = lissom::document::AssetHash(blake3::hash(&file.glb()).into());
    let document =
        Document::new(Settings::default(), [Shape::Model(Asset::Hash(hash)).into()]).unwrap();
    Source::default()
        .save(&document, &[(hash, file.glb().into())].into(), folder.path("copy.toml"))
        .unwrap();
    let copy = files::open(folder.path("copy.toml")).unwrap();
    assert!(!copy.files.contains(&folder.path("private.png")));
    assert!(decode(only_blob(&copy)).parts[0].appearance.color_texture.is_none());
}

#[test]
fn a_texture_that_is_no_image_is_not_bundled() {
    let folder = Folder::new();
    folder.write("notes.txt", "private words");
    folder.write("a.mtl", "newmtl a\nmap_Kd notes.txt");
    let obj =
        folder.write("a.obj", format!("mtllib a.mtl\nmtllib notes.txt\nusemtl a\n{TRIANGLE_OBJ}"));
    let opened = files::open(obj).unwrap();
    assert!(!String::from_utf8_lossy(only_blob(&opened)).contains("private words"));
    assert_eq!(opened.warnings.len(), 2);
}

#[test]
fn a_scene_built_in_code_gets_its_files() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE_OBJ);
    let document =
        Document::new(Settings::default(), [Object::from(Shape::Model("a.obj".into()))]).unwrap();
    assert_eq!(
        only_blob(&files::load_assets(&document, folder.path("")).unwrap()),
        TRIANGLE_OBJ.as_bytes()
    );
}

#[test]
fn a_buffer_cannot_name_just_any_file() {
    let folder = Folder::new();
    let mut file = rich_gltf();
    for (uri, is_read) in [("../a.bin", true), ("a.raw", true), ("../key", false), (".key", false)]
    {
        folder.write(&format!("in/{uri}"), &file.binary);
        file.json["buffers"][0]["uri"] = json!(uri);
        let opened = files::open(folder.write("in/model.gltf", file.json.to_string()));
        assert_eq!(opened.is_ok(), is_read, "{uri}");
    }
}

#[test]
fn a_built_in_model_needs_no_file_when_saved_resumed_or_sent() {
    let (folder, text) = (Folder::new(), "[[object]]\nmodel = \"builtin:pencil\"\n");
    let mut opened = files::parse(text, "s.toml", ".").unwrap();
    assert!(opened.files.is_empty() && decode(only_blob(&opened)).parts.len() > 1);
    opened.source.save(&opened.document, &opened.assets, folder.path("host.toml")).unwrap();
    assert_eq!(folder.read("host.toml"), text);
    Source::default().save(&opened.document, &opened.assets, folder.path("joiner.toml")).unwrap();
    assert_eq!(folder.names(), ["host.toml", "joiner.toml"]);
    assert_eq!(files::open(folder.path("joiner.toml")).unwrap().document, opened.document);

    let misspelt = files::parse(&text.replace("pencil", "pensil"), "s.toml", ".");
    assert_says(misspelt.unwrap_err(), "did you mean `builtin:pencil`?");
}

#[test]
fn progress_counts_the_files_that_have_been_read() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE_OBJ);
    let scene = folder.write("s.toml", "object = [{ model = 'a.obj' }, { model = 'b.obj' }]");
    let progress = files::Progress::default();
    assert_says(files::open_with_progress(&scene, &progress).unwrap_err(), "b.obj");
    assert_eq!(progress.fraction(), 0.5);
    folder.write("b.obj", TRIANGLE_OBJ);
    files::open_with_progress(&scene, &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
}
