//! Parses a glTF file's JSON, which may be a chunk of a GLB.

use super::{compressed::Compressed, draco, meshopt, unparsed::Unparsed};
use crate::formats::error::{Error, Result, refuse};
use crate::formats::import::text::without_bom;
use gltf_json::{self as json, Value};

/// A parsed value takes far more memory than its text.
const MOST_JSON_VALUES: usize = 4_000_000;

pub(super) struct Parsed<'a> {
    pub root: json::Root,
    pub unparsed: Unparsed,
    pub compressed: Compressed,
    /// A GLB's own buffer.
    pub binary: Option<&'a [u8]>,
}

pub(super) fn parse(model: &[u8]) -> Result<Parsed<'_>> {
    let (text, binary) = if model.starts_with(b"glTF") { split_glb(model)? } else { (model, None) };
    if text.iter().filter(|byte| matches!(byte, b',' | b'{' | b'[')).count() > MOST_JSON_VALUES {
        refuse!("its JSON has over {MOST_JSON_VALUES} values; join its meshes and export it again");
    }
    // Some exporters pad the chunk with zeros.
    let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
    let text = without_bom(&text[..text.len() - padding]);
    let damaged = |error: serde_json::Error| {
        let problem = format!("its JSON is cut short or damaged ({error}); export it again");
        if error.line() == 0 || model.starts_with(b"glTF") {
            return Error::new(problem);
        }
        let above = text.split_inclusive(|&byte| byte == b'\n').take(error.line() - 1);
        let offset = above.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
        Error::in_text(&String::from_utf8_lossy(text), offset, problem)
    };
    let mut root: serde_json::Map<String, Value> = serde_json::from_slice(text).map_err(damaged)?;

    let version =
        root.get("asset").and_then(|asset| asset["version"].as_str()).unwrap_or("unknown");
    if !version.starts_with('2') {
        return Err(wrong_version(version));
    }
    for extension in root.get("extensionsRequired").and_then(Value::as_array).into_iter().flatten()
    {
        check_required(extension.as_str().unwrap_or_default())?;
    }
    root.values_mut().for_each(make_whole);
    let (compressed, unparsed) = (Compressed::new(&root)?, Unparsed::take(&mut root));
    // The crate rejects sound files for their cameras, and for scenes with no nodes.
    root.remove("cameras");
    for scene in root.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten() {
        scene.as_object_mut().map(|scene| scene.entry("nodes").or_insert(Value::Array(Vec::new())));
    }
    let root = serde_json::from_value(root.into()).map_err(damaged)?;
    Ok(Parsed { root, unparsed, compressed, binary })
}

fn wrong_version(version: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "its glTF version is `{version}`, and only 2 can be read; export it as glTF 2.0"
    ))
}

/// glTF lets an integer be written `3.0`, and the crate does not.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        _ => {
            if let Some(whole) = value.as_f64().filter(|n| f64::from(*n as u32) == *n) {
                *value = (whole as u32).into();
            }
        }
    }
}

/// Refuses an extension without which the model would come out wrong.
fn check_required(extension: &str) -> Result<()> {
    /// The starts of the names of those that are read, or whose loss does little harm.
    const ALLOWED: &[&str] = &[
        draco::EXTENSION,
        meshopt::EXTENSIONS[0],
        meshopt::EXTENSIONS[1],
        "KHR_mesh_quantization",
        "KHR_texture_basisu",
        "KHR_texture_transform",
        "KHR_materials_",
        "KHR_lights_",
        "KHR_animation_",
        "EXT_mesh_gpu_instancing",
        "EXT_texture_",
        "EXT_lights_",
    ];
    if !ALLOWED.iter().any(|start| extension.starts_with(start)) {
        refuse!("it needs the glTF extension {extension}; export it without that");
    }
    Ok(())
}

fn split_glb(glb: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| glb.get(at..at + 4)?.try_into().ok().map(u32::from_le_bytes);
    let (Some(version), Some(length)) = (word(4), word(8)) else {
        refuse!("it is cut short inside its header; copy or export it again");
    };
    if version != 2 {
        return Err(wrong_version(version));
    }
    let Some(glb) = glb.get(..length as usize).filter(|glb| glb.len() >= 20) else {
        refuse!(
            "it is cut short or damaged: its header claims {length} bytes, but it has {}; \
             copy or export it again",
            glb.len()
        );
    };
    let chunks = chunk(&glb[12..], b"JSON").and_then(|(json, rest)| match rest {
        [] => Some((json, None)),
        _ => Some((json, Some(chunk(rest, b"BIN\0")?.0))),
    });
    match chunks {
        Some(chunks) => Ok(chunks),
        None => refuse!("it is damaged: its chunks do not fit its length; copy or export it again"),
    }
}

/// The contents of the chunk that `bytes` begin with, if it is of this kind, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Option<(&'a [u8], &'a [u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*length) as usize)
}
