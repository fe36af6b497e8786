//! Lays out and draws the sliders of an object, and the toggles and choices among them.

use super::components::{Hidden, Placed};
use super::handles::world_from_parent;
use super::{DrawList, Knobs, Text, widgets::Face};
use crate::document::{Facing, Object, Slider};
use crate::geometry::{Bounds, Handle, Transform};
use crate::parameter::{Entry, Kind, Limits, Value};
use glam::{Affine3A, Vec3};
use hecs::{Entity, World};
use std::sync::Arc;

const HALF_LENGTH: Vec3 = Vec3::new(0.15, 0.0, 0.0);
const ROW_HEIGHT: f32 = 0.11;
/// Above and below a toggle or a choice, together.
const GAP: f32 = 0.02;
/// A slider under an object on the floor would be out of reach.
const LOWEST: f32 = 0.75;

/// An object's sliders. Their places and scales are kept, so that none moves while it is dragged.
#[derive(Default)]
pub(super) struct Rails {
    sliders: Vec<Slider>,
    rails: Vec<Rail>,
    object_position: Vec3,
}

struct Rail {
    center: Vec3,
    ends: [f32; 2],
    caption: Arc<str>,
    /// In place of a knob, for a flag or a choice.
    face: Option<Face>,
}

impl Rails {
    /// Returns the knobs, in the space of the object's parent. `duration` is that of its clip.
    pub fn lay_out(
        &mut self,
        object: &Object,
        rest: Bounds,
        duration: Option<f32>,
    ) -> Vec<(Handle, Limits)> {
        let found = |slider: &Slider| object.controlled(&slider.parameter).ok();
        let entries: Vec<Entry> = object.sliders.iter().filter_map(found).collect();
        if self.sliders != *object.sliders {
            self.place(object, rest, &entries);
        }
        let moved = object.transform.position - self.object_position;
        let moves_itself =
            entries.iter().any(|entry| entry.param.keys().next() == Some("position"));
        self.object_position = object.transform.position;
        let rails = self.rails.iter_mut().zip(&self.sliders).zip(entries);
        let knob = |((rail, slider), entry): ((&mut Rail, &Slider), Entry)| {
            if slider.position.is_none() && !moves_itself {
                rail.center += moved;
            }
            if let Some(duration) =
                duration.filter(|it| *it > 0.0 && entry.param.as_str() == "play.time")
            {
                rail.ends = slider.range.unwrap_or([0.0, duration]);
            }
            rail.face = face(slider, &entry);
            rail.face.is_none().then(|| rail.knob(slider, entry))
        };
        rails.filter_map(knob).collect()
    }

    fn place(&mut self, object: &Object, rest: Bounds, entries: &[Entry]) {
        let around =
            rest.union(Bounds::of([rest.center()])).transformed(&object.transform.matrix());
        let height = |(slider, entry): (&Slider, &Entry)| {
            face(slider, entry).map_or(ROW_HEIGHT, |it| it.height() + GAP)
        };
        let rows = object.sliders.iter().zip(entries).map(height).sum::<f32>() - ROW_HEIGHT;
        let lowest = if object.parent.is_some() { f32::MIN } else { LOWEST + rows };
        let top = (around.min.y - ROW_HEIGHT).max(lowest);
        let (top, mut used) = (Vec3::new(around.center().x, top, around.max.z + 0.12), 0.0);
        let rail = |row @ (slider, entry): (&Slider, &Entry)| {
            // A rail lies below the middle of its row, to leave room for its caption.
            let below =
                face(slider, entry).map_or(0.0, |_| (height(row) - ROW_HEIGHT) / 2.0 - 0.02);
            let center = slider.position.unwrap_or(top - Vec3::Y * (used + below));
            used += height(row);
            Rail { center, ends: slider.ends(entry), caption: "".into(), face: None }
        };
        self.rails = object.sliders.iter().zip(entries).map(rail).collect();
        self.sliders = object.sliders.to_vec();
        self.object_position = object.transform.position;
    }
}

impl Rail {
    fn knob(&mut self, slider: &Slider, entry: Entry) -> (Handle, Limits) {
        let value = entry.value.number().unwrap_or_default();
        let [left, right] = self.ends;
        let (min, max) = (left.min(right), left.max(right));
        let decimals = match entry.value {
            Value::Whole(_) => 0,
            _ => decimals(self.ends),
        };
        self.caption = format!("{}  {value:.decimals$}", name(slider)).into();
        let step = 2.0 * HALF_LENGTH / (right - left);
        let origin = self.center - HALF_LENGTH - left * step;
        let limits = Limits { min: min.into(), max: max.into() };
        (Handle::number(entry.param, value.clamp(min, max), origin, step), limits)
    }
}

/// Enough to show a hundredth of a slider's length.
pub(super) fn decimals([left, right]: [f32; 2]) -> usize {
    (2.0 - (right - left).abs().log10().floor()).clamp(0.0, 6.0) as usize
}

fn face(slider: &Slider, entry: &Entry) -> Option<Face> {
    let (words, chosen) = match (entry.value, entry.kind) {
        (Value::Flag(on), _) => (&[][..], on.into()),
        (Value::Choice(index), Kind::Choice(words)) => (words, index.into()),
        _ => return None,
    };
    Some(Face::of_parameter(entry.param.clone(), name(slider), words, chosen))
}

/// A file may give it a label of any length, which a drag would lay out again in each frame.
fn name(slider: &Slider) -> &str {
    let name = slider.label.as_ref().unwrap_or(&slider.parameter);
    name.char_indices().nth(Object::LONGEST_NAME).map_or(name, |(end, _)| &name[..end])
}

/// Visits each toggle and choice, with its map into the world.
pub(super) fn each_face(world: &World, mut visit: impl FnMut(Entity, Affine3A, &Face)) {
    for (entity, rails, placed, transform) in
        &mut world.query::<(Entity, &Rails, &Placed, &Transform)>().without::<&Hidden>()
    {
        for Rail { center, face, .. } in &rails.rails {
            let Some(face) = face else { continue };
            let place = world_from_parent(placed, transform) * Affine3A::from_translation(*center);
            if place.is_finite() {
                visit(entity, place, face);
            }
        }
    }
}

pub(super) fn draw(world: &World, knobs: &Knobs, list: &mut DrawList) {
    for (rails, placed, transform) in
        &mut world.query::<(&Rails, &Placed, &Transform)>().without::<&Hidden>()
    {
        let world_from_parent = world_from_parent(placed, transform);
        for rail in rails.rails.iter().filter(|rail| rail.face.is_none()) {
            let ends = [rail.center - HALF_LENGTH, rail.center + HALF_LENGTH];
            let ends = ends.map(|end| world_from_parent.transform_point3(end));
            list.items.push(knobs.rod(ends, 0.004, Vec3::splat(0.08)));
            let above = Affine3A::from_translation(rail.center + Vec3::Y * 0.048);
            list.texts.push(Text {
                world_from_text: world_from_parent * above,
                facing: Facing::Fixed,
                ..Text::new(rail.caption.clone(), Vec3::ZERO, 0.028)
            });
        }
    }
}
