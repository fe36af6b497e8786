//! Changes to what an object is made of, rather than to one of its values.

use crate::document::{Animation, Object, Slider, View};
use crate::geometry::{Bounds, Deformer};
use crate::interact::Change;
use crate::parameter::{self, Data, Param};

/// A stack, with the place that each deformer had before a change unless it is new.
pub(super) type Stack = Vec<(Option<usize>, Deformer)>;

/// Sets a setting as a scene file would write it, or with `None` leaves it out.
pub(super) fn write(param: Param, written: Option<Data>) -> Change {
    keeping_controls(move |object| {
        // It fails if someone has meanwhile removed the part that it is in.
        if let Ok(rewritten) = object.rewritten(&param, written.as_ref()) {
            *object = rewritten;
        }
    })
}

/// Gives a setting of the table at `outer` one of its start values, for a shape that fills `rest`.
pub(super) fn start(outer: Param, name: &'static str, rest: Bounds) -> Change {
    keeping_controls(move |object| _ = parameter::start(object, &outer, name, rest.extent()))
}

/// Adds, removes or reorders deformers. Sliders and animations stay with theirs.
pub(super) fn restack(change: impl Fn(&mut Stack) + Send + Sync + 'static) -> Change {
    Change::new(move |object| {
        let before = object.clone();
        let mut stack = (0..).map(Some).zip(std::mem::take(&mut object.deform)).collect();
        change(&mut stack);
        let places: Vec<_>;
        (places, object.deform) = stack.into_iter().unzip();
        object.keep_controls(&before, |param| {
            let Some(inside) = param.as_str().strip_prefix("deform.") else { return Some(param) };
            let (was, rest) = inside.split_once('.')?;
            let now = places.iter().position(|place| *place == was.parse().ok())?;
            Some(format!("deform.{now}.{rest}").into())
        });
    })
}

pub(super) fn has_slider(object: &Object, param: &Param) -> bool {
    object.sliders.iter().any(|slider| object.means(&slider.parameter, param))
}

pub(super) fn toggle_slider(param: Param, caption: String) -> Change {
    Change::new(move |object| {
        match object.sliders.iter().position(|slider| object.means(&slider.parameter, &param)) {
            Some(place) => _ = object.sliders.0.remove(place),
            None => object.sliders.0.push(Slider::from(param.as_str()).label(caption.clone())),
        }
    })
}

pub(super) fn animate(param: Param, amplitude: f32) -> Change {
    keeping_controls(move |object| {
        object.animate.push(Animation::default().parameter(param.to_string()).amplitude(amplitude));
    })
}

pub(super) fn stop_animation(place: usize) -> Change {
    keeping_controls(move |object| {
        if place < object.animate.len() {
            object.animate.remove(place);
        }
    })
}

pub(super) fn toggle_view(view: View) -> Change {
    Change::new(move |object| match object.show.contains(&view) {
        true => object.show.retain(|shown| *shown != view),
        false => object.show.push(view),
    })
}

fn keeping_controls(change: impl Fn(&mut Object) + Send + Sync + 'static) -> Change {
    Change::new(move |object| {
        let before = object.clone();
        change(object);
        object.keep_controls(&before, Some);
    })
}
