//! A glTF file's JSON and buffers, with every look-up checked.

use super::{compressed::Compressed, draco, meshopt, unparsed::Unparsed};
use crate::formats::bundle::Bundle;
use crate::formats::error::{Error, Result, refuse};
use crate::formats::import::{Reference, Role, without_bom};
use crate::formats::names::readable;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf_json::{self as json, Index, Value, root::Get};
use percent_encoding::percent_decode_str;
use std::borrow::Cow;

/// A parsed value takes far more memory than its text.
const MOST_JSON_VALUES: usize = 4_000_000;

pub(super) struct File<'a> {
    pub root: json::Root,
    pub unparsed: Unparsed,
    pub bundle: &'a Bundle<'a>,
    /// A buffer that cannot be had is an error only if something needs it.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    pub compressed: Compressed,
    /// Whether an accessor leaves its data compressed until an element is read.
    pub is_for_counting: bool,
    most_elements: usize,
}

impl<'a> File<'a> {
    pub fn new(bundle: &'a Bundle<'a>) -> Result<Self> {
        let Parsed { mut root, unparsed, mut compressed, binary } = parse(bundle.model)?;
        compressed.find_draco(&mut root)?;
        let contents = |(index, buffer): (usize, &json::Buffer)| match (&buffer.uri, binary) {
            (Some(uri), _) if is_inline(uri) => inline(uri).map(Cow::from),
            (Some(uri), _) => bundle.file(uri.as_bytes()).map(Cow::from).ok_or_else(|| {
                let subject = format!("its buffer `{}`", readable(&path_of(uri)));
                match bundle.cause(uri.as_bytes()) {
                    Some(cause) => cause.about(subject),
                    None => Error::new(format!("{subject} is missing; put it beside the model")),
                }
            }),
            (None, Some(binary)) if index == 0 => Ok(binary.into()),
            (None, _) => refuse!("buffer {index} has no data; export the model again"),
        };
        let buffers: Vec<_> = root.buffers.iter().enumerate().map(contents).collect();
        let largest = buffers.iter().flatten().map(|buffer| buffer.len()).max().unwrap_or(0);
        let most_elements = largest.saturating_mul(if compressed.is_empty() { 1 } else { 64 });
        let is_for_counting = false;
        Ok(Self { root, unparsed, bundle, buffers, compressed, is_for_counting, most_elements })
    }

    /// A file whose accessors give their counts without decompressing anything.
    ///
    /// Damage to compressed data goes unreported, and reads as zeros.
    pub fn for_counting(bundle: &'a Bundle<'a>) -> Result<Self> {
        Ok(Self { is_for_counting: true, ..Self::new(bundle)? })
    }

    pub fn get<T>(&self, index: Index<T>, what: &str) -> Result<&T>
    where
        json::Root: Get<T>,
    {
        match self.root.get(index) {
            Some(found) => Ok(found),
            None => refuse!("it refers to {what} {index}, which does not exist; export it again"),
        }
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let stored = self.stored(index)?;
        if self.compressed.meshopt_stream(index.value()).is_none() {
            return Ok(stored);
        }
        let contents = self.compressed.meshopt_view(index.value(), stored);
        contents.map_err(|error| error.about(format_args!("view {index}")))
    }

    /// The length of [`Self::view`], which is not decompressed to find it.
    pub fn view_length(&self, index: Index<json::buffer::View>) -> Result<u64> {
        let stored = self.stored(index)?;
        match self.compressed.meshopt_stream(index.value()) {
            Some(stream) => stream.length().map_err(|it| it.about(format_args!("view {index}"))),
            None => Ok(stored.len() as u64),
        }
    }

    /// A view's bytes as they are in the file.
    fn stored(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = self.get(index, "buffer view")?;
        let (number, start, length) = match self.compressed.meshopt_stream(index.value()) {
            Some(stream) => (stream.buffer, stream.byte_offset, stream.byte_length),
            None => (view.buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0),
        };
        self.get(number, "buffer")?;
        let buffer = self.buffers[number.value()].as_ref().map_err(Error::clone)?;
        let end = start.saturating_add(length);
        if end > buffer.len() as u64 {
            refuse!(
                "buffer {number} is cut short: it holds {} bytes, but view {index} ends at {end}; \
                 copy or export the model again",
                buffer.len()
            );
        }
        Ok(&buffer[start as usize..end as usize])
    }

    /// The most vertices that its buffers could describe.
    pub fn most_elements(&self) -> usize {
        self.most_elements
    }
}

pub(in crate::formats::import) fn references(model: &[u8]) -> Result<Vec<Reference>> {
    let Parsed { root, compressed, .. } = parse(model)?;
    let buffers = root.buffers.into_iter().enumerate();
    let buffers = buffers.filter(|(index, _)| !compressed.fallbacks.contains(index));
    let buffers = buffers.map(|(_, buffer)| (buffer.uri, Role::Buffer));
    let all = buffers.chain(root.images.into_iter().map(|image| (image.uri, Role::Image)));
    let outside = all.filter_map(|(uri, role)| Some((uri.filter(|uri| !is_inline(uri))?, role)));
    Ok(outside
        .map(|(uri, role)| Reference { path: path_of(&uri), name: uri.into(), role })
        .collect())
}

/// What a `data:` URI holds.
pub(super) fn inline(uri: &str) -> Result<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    match uri.split_once(";base64,").map(|(_, data)| BASE64.decode(data)) {
        Some(Ok(bytes)) => Ok(bytes),
        _ => refuse!("a `data:` URI in it is not sound base64; export the model again"),
    }
}

pub(super) fn is_inline(uri: &str) -> bool {
    uri.starts_with("data:")
}

pub(super) fn path_of(uri: &str) -> Vec<u8> {
    percent_decode_str(uri.trim_start_matches("file://")).collect()
}

struct Parsed<'a> {
    root: json::Root,
    unparsed: Unparsed,
    compressed: Compressed,
    /// A GLB's own buffer.
    binary: Option<&'a [u8]>,
}

fn parse(model: &[u8]) -> Result<Parsed<'_>> {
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
        refuse!("its glTF version is `{version}`, and only 2 can be read; export it as glTF 2.0");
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
        refuse!("its glTF version is `{version}`, and only 2 can be read; export it as glTF 2.0");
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
