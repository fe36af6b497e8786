//! glTF's animations.

use super::{File, accessor::Accessor};
use crate::document::Object;
use crate::document::rig::{Channel, Clip, Interpolation, Property};
use crate::formats::error::{Error, Result, refuse};
use crate::formats::import::Builder;
use gltf_json::{self as json, Index};
use serde::Deserialize;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The most numbers in all of a model's keyframes.
const MOST_NUMBERS: usize = 32_000_000;
const MOST_CLIPS: usize = 1024;

#[derive(Deserialize)]
struct Animation {
    name: Option<String>,
    channels: Vec<GivenChannel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct GivenChannel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<Index<json::Node>>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: Index<json::Accessor>,
    output: Index<json::Accessor>,
    interpolation: Option<String>,
}

/// Their properties name nodes as the file does, and so does `first` of their weights. One that is
/// damaged is left out with a warning, since the model is still of use.
pub(super) fn read(file: &File, builder: &mut Builder) -> Vec<Clip> {
    let (mut reader, mut clips) = (Reader { file, arrays: HashMap::new(), numbers: 0 }, Vec::new());
    for (number, given) in (1..).zip(&file.unparsed.animations) {
        if number > MOST_CLIPS {
            builder.warn(format!("only its first {MOST_CLIPS} animations can be played"));
            break;
        }
        let animation = Animation::deserialize(given).map_err(|error| {
            Error::new(format!("it is damaged ({error}); export the model again"))
        });
        match animation.and_then(|animation| reader.clip(animation, number)) {
            Ok(clip) if clip.channels.is_empty() => {}
            Ok(mut clip) => {
                // Some programs give every clip the same name.
                if clips.iter().any(|other: &Clip| other.name == clip.name) {
                    clip.name = format!("{:.190} {number}", clip.name);
                }
                clips.push(clip);
            }
            Err(cause) => builder.warn(format!("animation {number} is left out: {cause}")),
        }
    }
    clips
}

struct Reader<'a> {
    file: &'a File<'a>,
    /// Many channels may share one, by its accessor and whether it holds times.
    arrays: HashMap<(usize, bool), Arc<[f32]>>,
    numbers: usize,
}

impl Reader<'_> {
    fn clip(
        &mut self,
        Animation { name, channels, samplers }: Animation,
        number: usize,
    ) -> Result<Clip> {
        let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| number.to_string());
        let name = name.chars().take(Object::LONGEST_NAME).collect();
        let mut clip = Clip { name, duration: 0.0, channels: Vec::new() };
        let mut seen = HashSet::new();
        // Of two channels that set one property, only the later counts.
        for GivenChannel { sampler, target } in channels.into_iter().rev() {
            let wanted = self.property(&target)?.filter(|(property, _)| seen.insert(*property));
            let Some((property, width)) = wanted else { continue };
            let Some(Sampler { input, output, interpolation }) = samplers.get(sampler) else {
                refuse!("it refers to sampler {sampler}, which does not exist; export it again");
            };
            let (interpolation, each) = match interpolation.as_deref() {
                Some("STEP") => (Interpolation::Step, width),
                Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3 * width),
                _ => (Interpolation::Linear, width),
            };
            let (times, values) = (self.array(*input, true)?, self.array(*output, false)?);
            let Some(last) = times.last().filter(|_| values.len() / each >= times.len()) else {
                refuse!("accessor {output} has too few values for its keys; export it again");
            };
            clip.duration = clip.duration.max(*last);
            clip.channels.push(Channel { property, interpolation, times, values });
        }
        Ok(clip)
    }

    /// With the numbers in each of its values. None for one that cannot be played.
    fn property(&self, Target { node, path }: &Target) -> Result<Option<(Property, usize)>> {
        let Some(index) = *node else { return Ok(None) };
        let (mesh, node) = (self.file.get(index, "node")?.mesh, index.value());
        Ok(match (path.as_str(), mesh) {
            ("translation", _) => Some((Property::Translation(node), 3)),
            ("rotation", _) => Some((Property::Rotation(node), 4)),
            ("scale", _) => Some((Property::Scale(node), 3)),
            ("weights", Some(mesh)) => {
                let primitives = &self.file.get(mesh, "mesh")?.primitives;
                let count =
                    primitives.first().and_then(|it| it.targets.as_ref()).map_or(0, Vec::len);
                (count > 0).then_some((Property::Weights { first: node, count }, count))
            }
            _ => None,
        })
    }

    fn array(&mut self, index: Index<json::Accessor>, are_times: bool) -> Result<Arc<[f32]>> {
        if let Some(known) = self.arrays.get(&(index.value(), are_times)) {
            return Ok(known.clone());
        }
        let accessor = Accessor::new(self.file, index, if are_times { &[1] } else { &[1, 3, 4] })?;
        self.numbers = self.numbers.saturating_add(accessor.count.saturating_mul(accessor.width));
        if self.numbers > MOST_NUMBERS {
            refuse!("the model's keyframes have over {MOST_NUMBERS} numbers; export fewer clips");
        }
        let element = |at| accessor.vector(at, 0).to_array().into_iter().take(accessor.width);
        let array: Arc<[f32]> = (0..accessor.count).flat_map(element).collect();
        if !array.iter().all(|number| number.abs() <= 1e9) || are_times && !array.is_sorted() {
            refuse!(
                "accessor {index} has keys that are not numbers, or not in order; export it again"
            );
        }
        self.arrays.insert((index.value(), are_times), array.clone());
        Ok(array)
    }
}
