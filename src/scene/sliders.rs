//! Lays out and draws the sliders of an object.

use super::components::Placed;
use super::handles::world_from_parent;
use super::{DrawList, Knobs, Text};
use crate::document::{Facing, Object, Slider};
use crate::geometry::{Bounds, Handle, Transform};
use crate::parameter::{Entry, Limits, Parameters};
use glam::{Affine3A, Vec3};
use hecs::World;
use std::sync::Arc;

const HALF_LENGTH: Vec3 = Vec3::new(0.15, 0.0, 0.0);
const ROW_HEIGHT: f32 = 0.11;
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
}

impl Rails {
    /// Returns the knobs, in the space of the object's parent.
    pub fn lay_out(&mut self, object: &Object, rest: Bounds) -> Vec<(Handle, Limits)> {
        let found = |slider: &Slider| object.find(&slider.parameter).ok();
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
            rail.knob(slider, entry)
        };
        rails.map(knob).collect()
    }

    fn place(&mut self, object: &Object, rest: Bounds, entries: &[Entry]) {
        let around =
            rest.union(Bounds::of([rest.center()])).transformed(&object.transform.matrix());
        let rows = ROW_HEIGHT * (entries.len() as f32 - 1.0);
        let lowest = if object.parent.is_some() { f32::MIN } else { LOWEST + rows };
        let top = (around.min.y - ROW_HEIGHT).max(lowest);
        let top = Vec3::new(around.center().x, top, around.max.z + 0.12);
        let rail = |(row, (slider, entry)): (usize, (&Slider, &Entry))| Rail {
            center: slider.position.unwrap_or(top - Vec3::Y * ROW_HEIGHT * row as f32),
            ends: slider.ends(entry),
            caption: "".into(),
        };
        self.rails = object.sliders.iter().zip(entries).enumerate().map(rail).collect();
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
            crate::parameter::Value::Whole(_) => 0,
            _ => (2.0 - (max - min).log10().floor()).clamp(0.0, 6.0) as usize,
        };
        let name = slider.label.as_ref().unwrap_or(&slider.parameter);
        self.caption = format!("{name}  {value:.decimals$}").into();
        let step = 2.0 * HALF_LENGTH / (right - left);
        let origin = self.center - HALF_LENGTH - left * step;
        let limits = Limits { min: min.into(), max: max.into() };
        (Handle::number(entry.param, value.clamp(min, max), origin, step), limits)
    }
}

pub(super) fn draw(world: &World, knobs: &Knobs, list: &mut DrawList) {
    for (rails, placed, transform) in &mut world.query::<(&Rails, &Placed, &Transform)>() {
        let world_from_parent = world_from_parent(placed, transform);
        for rail in &rails.rails {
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
