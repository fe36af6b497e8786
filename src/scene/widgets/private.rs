//! The values that this person has given to the room's private widgets.

use crate::document::Shape;
use crate::scene::Shared;
use hecs::World;

/// The widget as this person last left it.
pub(in crate::scene) struct OwnValue(pub Shape);

/// Puts them back, after an edit of an object has rewritten its shape.
pub(in crate::scene) fn keep_own_values(world: &mut World) {
    for (shape, OwnValue(own), shared) in world.query_mut::<(&mut Shape, &OwnValue, &Shared)>() {
        match (shape, own) {
            _ if !shared.object.is_private() => {}
            (Shape::Toggle(it), Shape::Toggle(own)) => it.value = own.value,
            (Shape::Slider(it), Shape::Slider(own)) => {
                let [left, right] = it.range;
                it.value = own.value.max(left.min(right)).min(left.max(right));
            }
            (Shape::Choice(it), Shape::Choice(own)) => it.choose_as(own),
            _ => {}
        }
    }
}
