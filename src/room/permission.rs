//! Who may change which object. An authority decides by this, and a replica foresees its answer.

use super::{Lock, Member, Rejection, Role};
use crate::document::{CopyOf, Document, Edit, Editors, Id, Object, Shape};
use crate::parameter::Param;

/// Checks that someone may change one parameter, or with the empty name all of an object.
pub(crate) fn check_change(
    who: &Member,
    scene: &Document,
    id: Id,
    param: &Param,
) -> Result<(), Rejection> {
    let Some(object) = scene.get(id).filter(|_| who.role != Role::Teacher) else { return Ok(()) };
    let moves = || matches!(param.keys().next(), Some("position" | "rotation" | "scale"));
    check_exercise(who, scene, id)?;
    // Through what others' work stands on, follows or reads, they could move or hide that too.
    let key = param.keys().next();
    let is_for_using =
        key == Some(object.shape.key()) || key == Some("deform") || moves() && object.movable;
    let is_open = |copy: &CopyOf| copy.is_owned_by(&who.name) && !copy.handed_in;
    if !is_for_using && scene.copy_around(id).is_none() && scene.supports_exercise(id, is_open) {
        return Err(Rejection::Protected);
    }
    let may = match (object.edit, &object.owner) {
        (Some(Editors::Teacher), _) => false,
        (_, Some(owner)) => *owner == who.name,
        // A program's state and controls are there to be used, and not to be deleted.
        (None, None)
            if id.creator != who.id
                && (object.shape.is_interface() || panel_of(scene, object).is_some()) =>
        {
            object.shape.holds_value_at(param) && !object.is_private() || object.movable && moves()
        }
        _ => true,
    };
    if may { Ok(()) } else { Err(Rejection::Protected) }
}

/// An original is the teacher's, and a copy is its owners' until they hand it in.
fn check_exercise(who: &Member, scene: &Document, id: Id) -> Result<(), Rejection> {
    let Some((_, head)) = scene.exercise_head(id) else { return Ok(()) };
    match head.copy.as_ref().filter(|copy| copy.is_owned_by(&who.name)) {
        Some(copy) if copy.handed_in => Err(Rejection::HandedIn),
        Some(_) => Ok(()),
        None => Err(Rejection::Protected),
    }
}

/// Checks that someone may hold a lock. One on a whole object is how it is carried.
pub(super) fn check_lock(who: &Member, scene: &Document, lock: &Lock) -> Result<(), Rejection> {
    let param = if lock.param.is_whole() { "position".into() } else { lock.param.clone() };
    check_change(who, scene, lock.id, &param)
}

/// Checks that someone may make an edit.
pub(crate) fn check_edit(who: &Member, scene: &Document, edit: &Edit) -> Result<(), Rejection> {
    if who.role == Role::Teacher {
        return Ok(());
    }
    edit.id().map_or(Ok(()), |id| check_change(who, scene, id, &edit.param()))?;
    // Losing what it follows or reads would change a protected object for good.
    if let Edit::Remove { id } | Edit::Replace { id, .. } = edit
        && scene.dependants(*id).any(|(_, it)| it.edit == Some(Editors::Teacher))
    {
        return Err(Rejection::Protected);
    }
    match edit {
        Edit::Settings(new) => {
            let old = scene.settings();
            let is_same = (&new.interface, &new.step, new.group_size)
                == (&old.interface, &old.step, old.group_size);
            if is_same { Ok(()) } else { Err(Rejection::NotTeacher) }
        }
        Edit::Remove { id } if scene.get(*id).is_some_and(|it| it.copy.is_some()) => {
            Err(Rejection::NotTeacher)
        }
        Edit::Add { id, object } | Edit::Replace { id, object } => {
            let before = scene.get(*id).map(|before| &**before);
            check_class_keys(before, object)?;
            let parent = object.parent.as_deref().and_then(|name| scene.named(name));
            let is_new_parent = before.is_none_or(|before| before.parent != object.parent);
            if let Some(parent) = parent.filter(|_| is_new_parent) {
                check_exercise(who, scene, parent)?;
                // In a copy, something of everyone's would be out of their sight.
                let is_shared =
                    before.is_some() && id.creator != who.id && scene.copy_around(*id).is_none();
                if is_shared && scene.copy_around(parent).is_some() {
                    return Err(Rejection::Protected);
                }
            }
            // A new row moves the others, and a new widget could no longer be deleted.
            let panel = panel_of(scene, object)
                .filter(|&new| before.and_then(|it| panel_of(scene, it)) != Some(new));
            panel.map_or(Ok(()), |panel| check_change(who, scene, panel, &Param::whole()))?;
            let takes_over =
                id.creator != who.id && before.is_some_and(|it| !it.shape.is_interface());
            if takes_over && object.shape.is_interface() {
                return Err(Rejection::Protected);
            }
            check_rights(who, *id, before, object)
        }
        Edit::Set { id, param, .. } | Edit::Assign { id, param, .. }
            if match param.keys().next() {
                Some("steps") => scene.get(*id).is_some_and(|it| it.copy.is_some()),
                key => matches!(key, Some("edit" | "each" | "copy" | "poll")),
            } =>
        {
            Err(Rejection::NotTeacher)
        }
        Edit::Assign { id, param, data } if param.as_str() == "owner" => {
            let after = scene.assigned(*id, param, data.as_ref())?;
            check_rights(who, *id, scene.get(*id).map(|before| &**before), &after)
        }
        _ => Ok(()),
    }
}

/// Only a teacher sets an exercise or a poll, and only the authority says whose a copy is.
fn check_class_keys(before: Option<&Object>, after: &Object) -> Result<(), Rejection> {
    let is_fair = match before.filter(|before| before.copy.is_some()) {
        Some(head) => {
            (&head.copy, &head.name, &head.parent, &head.steps)
                == (&after.copy, &after.name, &after.parent, &after.steps)
        }
        None => !after.heads_exercise(),
    };
    let keeps_poll = !matches!(after.shape, Shape::Poll(_))
        || before.is_some_and(|before| before.shape == after.shape);
    if is_fair && keeps_poll { Ok(()) } else { Err(Rejection::NotTeacher) }
}

/// A student may own what they make, and pass on what they own, but shut nobody out of the rest.
fn check_rights(
    who: &Member,
    id: Id,
    before: Option<&Object>,
    after: &Object,
) -> Result<(), Rejection> {
    let owner = before.and_then(|before| before.owner.as_ref());
    let claims_own =
        (before.is_none() || id.creator == who.id) && after.owner.as_ref() == Some(&who.name);
    let owner_is_fair = after.owner.as_ref() == owner || owner == Some(&who.name) || claims_own;
    match owner_is_fair && after.edit != Some(Editors::Teacher) {
        true => Ok(()),
        false => Err(Rejection::NotTeacher),
    }
}

/// The panel that lays an object out.
fn panel_of(scene: &Document, object: &Object) -> Option<Id> {
    let parent = scene.named(object.parent.as_deref().filter(|_| object.shape.is_row())?)?;
    matches!(scene.get(parent)?.shape, Shape::Panel(_)).then_some(parent)
}
