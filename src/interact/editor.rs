//! Turns what the panel asks for into edits that the room will take.

use super::command::Change;
use crate::document::{CopyOf, Edit, Editors, Id, Object, Shape};
use crate::geometry::Transform;
use crate::parameter::Parameters;
use crate::room::{Hold, Lock, Rejection, Role};
use crate::session::Link;
use std::sync::Arc;

/// An object under a name that is free. A copy belongs to whoever made the copy.
pub(super) fn with_free_name(mut object: Object, link: &Link) -> Arc<Object> {
    let is_free = |name: &String| link.finished().named(name).is_none();
    if let Some(name) = object.name.take_if(|name| !is_free(name)) {
        let numbered = name.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok());
        let stem = numbered.map_or(name.as_str(), |(stem, _)| stem);
        object.name = (2..).map(|number| format!("{stem} {number}")).find(is_free);
    }
    object.drawn_by.iter_mut().for_each(|author| *author = link.name().into());
    object.copy = None;
    if link.role() == Role::Student {
        object.each = None;
        object.edit.take_if(|editors| *editors == Editors::Teacher);
        object.owner.iter_mut().for_each(|owner| *owner = link.name().into());
    }
    Arc::new(in_this_step(object, link))
}

/// What someone makes stays with the lesson's step, or is a part of their copy if they have one there.
pub(super) fn in_this_step(mut object: Object, link: &Link) -> Object {
    let (scene, step) = (link.finished(), link.step());
    if object.parent.is_some() || !object.steps.is_empty() {
        return object;
    }
    let is_open = |(id, copy): &(Id, &CopyOf)| {
        copy.is_owned_by(link.name()) && !copy.handed_in && scene.is_in_step(*id, step)
    };
    let head = scene.copies().find(is_open).filter(|_| link.role() == Role::Student);
    let within = head.and_then(|(id, _)| {
        let head = scene.get(id).filter(|head| !matches!(head.shape, Shape::Panel(_)))?;
        let transform =
            Transform::from_matrix(&(scene.world_from(id).inverse() * object.transform.matrix()));
        transform.validate().ok().map(|()| (head.name.clone(), transform))
    });
    match within {
        Some(place) => (object.parent, object.transform) = place,
        None => object.steps.extend((!scene.settings().step.is_empty()).then_some(step)),
    }
    object
}

/// The edit that makes a change, unless it changes nothing.
pub(super) fn changed(id: Id, Change(change): &Change, link: &Link) -> Option<Edit> {
    let before = link.finished().get(id)?;
    let mut object = Object::clone(before);
    change(&mut object);
    (object != **before).then(|| Edit::Replace { id, object: Arc::new(object) })
}

/// Why the room would refuse an edit. A refused one must not become a step to undo.
pub(super) fn refusal(edit: &Edit, link: &Link) -> Option<&'static str> {
    if link.rules().frozen && link.role() == Role::Student {
        return Some("the teacher has frozen editing");
    }
    match link.check_permission(edit) {
        Err(Rejection::HandedIn) => {
            return Some("that has been handed in; take it back to change it");
        }
        Err(_) => return Some("that is not yours to change"),
        Ok(()) => {}
    }
    let hold = link.hold(&Lock::new(edit.id()?, edit.param()));
    matches!(hold, Hold::Theirs(_)).then_some("someone else is holding that")
}
