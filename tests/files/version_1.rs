//! Files of format version 1 keep their meaning. New keys may be added to them, but no line may change.

use crate::support::*;
use lissom::files::{self, Opened, canonical_json};
use serde_json::Value;
use std::collections::BTreeSet;

pub const SCENE: &str = include_str!("version_1/scene.toml");
pub const ROOM: &str = include_str!("version_1/room.toml");

fn open(folder: &Folder, text: &str) -> Opened {
    folder.write("parts/wedge.obj", TRIANGLE_OBJ);
    folder.write("parts/tile.png", png([128, 128, 255, 255]));
    folder.write("parts/arm.glb", include_bytes!("../../docs/scenes/arm.glb"));
    let deformer = "vec3 deform(vec3 position, vec3 normal, vec2 uv) { return position; }";
    folder
        .write("parts/own.glsl", format!("{deformer} float pattern(vec3 point) {{ return 0.0; }}"));
    files::open(folder.write("scene.toml", text)).unwrap_or_else(|error| panic!("{error}"))
}

/// `found` may have more keys, which later versions bring.
fn assert_means(found: &Value, kept: &Value, at: &str) {
    match (found, kept) {
        (_, Value::Object(kept)) => kept
            .iter()
            .for_each(|(key, kept)| assert_means(&found[key], kept, &format!("{at}.{key}"))),
        (Value::Array(found), Value::Array(kept)) if found.len() == kept.len() => {
            let pairs = found.iter().zip(kept).enumerate();
            pairs.for_each(|(n, (found, kept))| assert_means(found, kept, &format!("{at}.{n}")));
        }
        // A hash depends on the encoder that made the file.
        (Value::String(found), _) if kept == "blake3:" => assert_says(found, "blake3:"),
        _ => assert_eq!(found, kept, "{at}"),
    }
}

#[test]
fn a_scene_and_a_saved_room_mean_what_they_did_and_save_as_they_are() {
    for (text, meaning) in
        [(SCENE, include_str!("version_1/scene.json")), (ROOM, include_str!("version_1/room.json"))]
    {
        let folder = Folder::new();
        let Opened { document, assets, mut source, mut warnings, .. } = open(&folder, text);
        warnings.retain(|warning| cfg!(feature = "glsl") || !warning.contains("--features glsl"));
        assert_eq!(warnings, [""; 0]);
        let found = canonical_json(&document).parse().unwrap();
        assert_means(&found, &meaning.parse().unwrap(), "");
        source.save(&document, &assets, folder.path("saved.toml")).unwrap();
        assert_eq!(folder.read("saved.toml"), text);

        // A joiner has no written form to keep to.
        files::Source::default().save(&document, &assets, folder.path("afresh.toml")).unwrap();
        assert_eq!(files::open(folder.path("afresh.toml")).unwrap().document, document);
    }
}

/// Each table of the schema is known by its keys, so one that has many uses need be filled only once.
fn list_keys(schema: &Value, scene: Option<&Value>, keys: &mut BTreeSet<(Vec<String>, String)>) {
    for form in schema["anyOf"].as_array().into_iter().flatten() {
        list_keys(form, scene, keys);
    }
    match (schema.get("items"), scene) {
        (Some(item), None) => list_keys(item, None, keys),
        (Some(item), Some(Value::Array(all))) => {
            all.iter().for_each(|each| list_keys(item, Some(each), keys))
        }
        _ => {}
    }
    let Some(table) = schema["properties"].as_object() else { return };
    for (key, inner) in table.iter().filter(|(key, _)| scene.is_none_or(|s| s.get(key).is_some())) {
        keys.insert((table.keys().cloned().collect(), key.clone()));
        list_keys(inner, scene.map(|scene| &scene[key]), keys);
    }
}

#[test]
fn the_scene_uses_every_key() {
    let schema: Value = files::json_schema().parse().unwrap();
    let scene = serde_json::json!(SCENE.parse::<toml::Table>().unwrap());
    let (mut known, mut used) = Default::default();
    list_keys(&schema, None, &mut known);
    list_keys(&schema, Some(&scene), &mut used);
    let unused: Vec<_> = known.difference(&used).collect();
    assert!(known.len() > 200 && unused.is_empty(), "add these to scene.toml: {unused:?}");
}
