//! Who may change which object. An authority decides by this, and a replica foresees its answer.

use super::{Lock, Member, Rejection, Role};
use crate::document::{Document, Edit, Editors, Id, Object, Shape};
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
    match edit {
        Edit::Settings(new) if new.interface != scene.settings().interface => {
            Err(Rejection::NotTeacher)
        }
        Edit::Add { id, object } | Edit::Replace { id, object } => {
            let before = scene.get(*id).map(|before| &**before);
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
        Edit::Set { param, .. } | Edit::Assign { param, .. } if param.as_str() == "edit" => {
            Err(Rejection::NotTeacher)
        }
        Edit::Assign { id, param, data } if param.as_str() == "owner" => {
            let after = scene.assigned(*id, param, data.as_ref())?;
            check_rights(who, *id, scene.get(*id).map(|before| &**before), &after)
        }
        _ => Ok(()),
    }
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
