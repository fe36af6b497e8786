//! Which of a glTF file's views and accessors are compressed. Each stream is decoded once, on demand.

use super::{draco, meshopt};
use crate::formats::error::{Error, Result, refuse};
use crate::formats::limits;
use gltf_json::{self as json, Value};
use serde::Deserialize;
use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Compressed {
    /// By the number of the view that each stands for.
    meshopt: HashMap<usize, (meshopt::Stream, OnceCell<Result<meshopt::Decoded>>)>,
    /// The buffers that only readers without meshopt need.
    pub fallbacks: HashSet<usize>,
    /// By the accessor's number.
    draco_sources: HashMap<usize, draco::Source>,
    /// By the number of the view that holds each.
    draco: HashMap<usize, OnceCell<Result<draco::Decoded>>>,
    /// Many streams may name the same few bytes, so what they decode to is added up.
    decoded_bytes: Cell<u64>,
}

impl Compressed {
    /// Finds the meshopt streams, which the gltf-json crate would drop.
    pub fn new(root: &serde_json::Map<String, Value>) -> Result<Self> {
        let with_settings = |list: &str| {
            let entries = root.get(list).and_then(Value::as_array).into_iter().flatten();
            entries.enumerate().filter_map(|(at, entry)| Some((at, meshopt::settings(entry)?)))
        };
        let mut found = Self::default();
        for (view, settings) in with_settings("bufferViews") {
            let Ok(stream) = meshopt::Stream::deserialize(settings) else {
                refuse!("view {view} has damaged meshopt settings; export the model again");
            };
            found.meshopt.insert(view, (stream, OnceCell::new()));
        }
        let fallbacks = with_settings("buffers").filter(|(_, it)| it["fallback"] == true);
        found.fallbacks.extend(fallbacks.map(|(buffer, _)| buffer));
        Ok(found)
    }

    pub fn find_draco(&mut self, root: &mut json::Root) -> Result<()> {
        self.draco_sources = draco::sources(root)?;
        let views = self.draco_sources.values().map(|source| source.view.value());
        self.draco = views.map(|view| (view, OnceCell::new())).collect();
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.meshopt.is_empty() && self.draco.is_empty()
    }

    pub fn meshopt_stream(&self, view: usize) -> Option<&meshopt::Stream> {
        self.meshopt.get(&view).map(|(stream, _)| stream)
    }

    /// The contents of a view that has a meshopt stream, whose compressed bytes are given.
    pub fn meshopt_view(&self, view: usize, bytes: &[u8]) -> Result<&[u8]> {
        let (stream, decoded) = &self.meshopt[&view];
        let decode = || self.reserve(stream.length()?).and_then(|()| stream.decode(bytes));
        decoded.get_or_init(decode).as_ref().map(meshopt::Decoded::bytes).map_err(Error::clone)
    }

    pub fn draco_source(&self, accessor: usize) -> Option<draco::Source> {
        self.draco_sources.get(&accessor).copied()
    }

    /// The array at one of its sources, whose view's bytes are given.
    pub fn draco_array(&self, source: draco::Source, bytes: &[u8]) -> Result<&draco::Array> {
        let decode = || draco::decode(bytes, source.triangles, |length| self.reserve(length));
        let arrays = self.draco[&source.view.value()].get_or_init(decode);
        let array = arrays.as_ref().map_err(Error::clone)?.get(&source.attribute);
        match (array, source.attribute) {
            (Some(indices), None) if indices.count as u64 / 3 > source.triangles => {
                Err(draco::damaged("it holds more than its mesh claims"))
            }
            _ => array.ok_or_else(|| draco::damaged("an attribute is missing")),
        }
    }

    fn reserve(&self, length: u64) -> Result<()> {
        self.decoded_bytes.update(|total| total.saturating_add(length));
        if self.decoded_bytes.get() > limits::ASSET_BYTES as u64 {
            let limit = limits::ASSET_BYTES >> 20;
            refuse!("decompressed, it is over the limit of {limit} MiB; simplify the model");
        }
        Ok(())
    }
}
