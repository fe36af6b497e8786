//! A glTF file's JSON and buffers, with every look-up checked.

use super::parse::{Parsed, parse};
use super::{compressed::Compressed, unparsed::Unparsed};
use crate::formats::bundle::Bundle;
use crate::formats::error::{Error, Result, refuse};
use crate::formats::import::{Reference, Role};
use crate::formats::names::readable;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf_json::{self as json, Index, root::Get};
use percent_encoding::percent_decode_str;
use std::borrow::Cow;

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
