//! Turns what the panel asks for into edits that the room will take.

use super::command::Change;
use super::history::{History, apply_undoably};
use crate::document::{CopyOf, Document, Edit, Editors, Id, Object, Shape};
use crate::geometry::Transform;
use crate::parameter::Parameters;
use crate::room::{Hold, Lock, Rejection, Role};
use crate::session::Link;
use glam::Vec3;
use std::collections::{HashMap, HashSet};
use std::{borrow::Cow, sync::Arc};

/// Why something was not done, for the person to read.
pub(super) type Refusal = Cow<'static, str>;
pub(super) type Result<T> = std::result::Result<T, Refusal>;

pub(super) const GONE: &str = "that object is no longer in the scene";
/// In one step. This is well within what a room takes at once.
const MOST_EDITS: usize = 3000;

/// Makes all of these edits or none, as one step to undo.
pub(super) fn submit(edits: Vec<Edit>, link: &mut Link, history: &mut History) -> Result<()> {
    make(edits, link).map(|undo| history.record(undo))
}

/// Makes all of these edits or none, and gives those that would take them back.
pub(super) fn make(edits: Vec<Edit>, link: &mut Link) -> Result<Vec<Edit>> {
    check_count(edits.len())?;
    let (mut trial, mut undo) = (link.finished().clone(), Vec::new());
    for edit in &edits {
        check(edit, link)?;
        undo.push(apply_undoably(&mut trial, edit).map_err(|it| Rejection::from(it).to_string())?);
    }
    edits.into_iter().for_each(|edit| link.submit(edit));
    Ok(undo.into_iter().rev().flatten().collect())
}

fn check_count(edits: usize) -> Result<()> {
    match edits > MOST_EDITS {
        true => {
            Err(format!("that is over {MOST_EDITS} changes at once; select fewer objects").into())
        }
        false => Ok(()),
    }
}

/// The edits that copy these objects with their children, `aside` from them in the world, and the
/// ids of the objects' own copies. The copies link to each other where their originals do.
pub(super) fn duplicates(
    roots: &[Id],
    aside: Vec3,
    link: &mut Link,
) -> Result<(Vec<Edit>, Vec<Id>)> {
    let scene = link.finished().clone();
    // The students' copies that stand on an object are theirs, and stay out of its duplicate.
    let family = |root: &Id| {
        let mut family = scene.family(*root);
        family.retain(|id| {
            scene.lineage(*id).take_while(|it| it.0 != *root).all(|it| it.1.copy.is_none())
        });
        family
    };
    let families: Vec<_> = roots.iter().rev().flat_map(family).collect();
    check_count(families.len())?;
    let (mut names, mut taken) = (HashMap::new(), HashSet::new());
    for name in families.iter().filter_map(|id| scene.get(*id)?.name.as_ref()) {
        let free = scene.free_name(name, |it| !taken.contains(it));
        taken.insert(free.clone());
        names.insert(name.clone(), free);
    }
    let (mut objects, mut copies) = (Vec::new(), Vec::new());
    for original in families {
        let (id, mut object) = (link.new_id(), Object::clone(scene.get(original).ok_or(GONE)?));
        object.name = object.name.map(|name| names[&name].clone());
        object.rename_links_by(&names);
        if roots.contains(&original) {
            let parent_from_world =
                object.transform.matrix() * scene.world_from(original).inverse();
            let aside = parent_from_world.transform_vector3(aside);
            object.transform =
                object.transform.position(object.transform.position + aside).tidied();
            object.sliders.0.iter_mut().flat_map(|it| &mut it.position).for_each(|it| *it += aside);
            copies.insert(0, id);
        }
        // A student's duplicate of their copy becomes a part of it, like all else that they make.
        if object.copy.is_some() && link.role() == Role::Student {
            let parent = scene.lineage(original).nth(1).map(|(id, _)| scene.world_from(id));
            object.transform =
                Transform::from_matrix(&(parent.unwrap_or_default() * object.transform.matrix()));
            (object.parent, object.steps) = (None, Vec::new());
        }
        objects.push((id, as_own(object, link)));
    }
    Ok((scene.edits_to_add(objects).ok_or("there is no room for a copy in this scene")?, copies))
}

/// An object as this person may add it: under a name that is free, and theirs if it was anyone's.
pub(super) fn as_own(mut object: Object, link: &Link) -> Object {
    object.name = object.name.map(|name| link.finished().free_name(&name, |_| true));
    object.drawn_by.iter_mut().for_each(|author| *author = link.name().into());
    object.copy = None;
    if link.role() == Role::Student {
        object.each = None;
        object.edit.take_if(|editors| *editors == Editors::Teacher);
        object.owner.iter_mut().for_each(|owner| *owner = link.name().into());
    }
    in_this_step(object, link)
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
pub(super) fn changed(id: Id, Change(change): &Change, scene: &Document) -> Option<Edit> {
    let before = scene.get(id)?;
    let mut object = Object::clone(before);
    change(&mut object);
    (object != **before).then(|| Edit::Replace { id, object: Arc::new(object) })
}

/// Says why the room would refuse an edit. A refused one must not become a step to undo.
pub(super) fn check(edit: &Edit, link: &Link) -> Result<()> {
    let is_held = |id| matches!(link.hold(&Lock::new(id, edit.param())), Hold::Theirs(_));
    Err(Cow::Borrowed(match link.check_permission(edit) {
        _ if link.rules().frozen && link.role() == Role::Student => {
            "the teacher has frozen editing"
        }
        Err(Rejection::HandedIn) => "that has been handed in; take it back to change it",
        Err(_) => "that is not yours to change",
        Ok(()) if edit.id().is_some_and(is_held) => "someone else is holding that",
        Ok(()) => return Ok(()),
    }))
}
