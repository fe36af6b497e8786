//! Whether two draw lists give the same picture, so that a still scene costs a laptop nothing.

use crate::scene::{DrawList, Item, Text};
use std::sync::Arc;

impl DrawList {
    /// It may take equal lists for different ones, but never the reverse.
    #[doc(hidden)]
    pub fn shows_the_same_as(&self, other: &Self) -> bool {
        let DrawList {
            time: _,
            settings,
            items,
            texts,
            lines,
            environment,
            chunks,
            warnings: _,
            personal_from: _,
        } = self;
        let sky = |it: &Option<(Arc<_>, f32)>| it.as_ref().map(|it| (Arc::as_ptr(&it.0), it.1));
        (items.len(), texts.len()) == (other.items.len(), other.texts.len())
            && *settings == other.settings
            && sky(environment) == sky(&other.environment)
            && *lines == other.lines
            && chunks.iter().map(|it| it.version).eq(other.chunks.iter().map(|it| it.version))
            && items.iter().zip(&other.items).all(|(a, b)| same_item(a, b))
            && texts.iter().zip(&other.texts).all(|(a, b)| same_text(a, b))
    }
}

pub(super) fn same_item(a: &Item, b: &Item) -> bool {
    (a.tint, a.glow, a.audience) == (b.tint, b.glow, b.audience)
        && same_shadow(a, b)
        && !a.appearance.changes_with_time()
}

pub(super) fn same_shadow(a: &Item, b: &Item) -> bool {
    let Item {
        form,
        mesh,
        world_from_object,
        appearance,
        tint,
        glow: _,
        style,
        audience: _,
        casts_shadow,
        program,
        object: _,
        part: _,
    } = a;
    (world_from_object, tint.w) == (&b.world_from_object, b.tint.w)
        && (style, casts_shadow) == (&b.style, &b.casts_shadow)
        && mesh.as_ref().map(Arc::as_ptr) == b.mesh.as_ref().map(Arc::as_ptr)
        && program.as_ref().map(Arc::as_ptr) == b.program.as_ref().map(Arc::as_ptr)
        && Arc::ptr_eq(appearance, &b.appearance)
        && (Arc::ptr_eq(form, &b.form) || *form == b.form)
}

fn same_text(a: &Text, b: &Text) -> bool {
    let Text {
        text,
        world_from_text,
        size,
        width,
        color,
        plate,
        facing,
        audience,
        is_markup,
        align,
        anchor,
    } = a;
    (text, world_from_text, size, width) == (&b.text, &b.world_from_text, &b.size, &b.width)
        && (color, plate, facing, audience) == (&b.color, &b.plate, &b.facing, &b.audience)
        && (is_markup, align, anchor) == (&b.is_markup, &b.align, &b.anchor)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    fn still(object: &str) -> bool {
        let text = format!("[[object]]\n{object}");
        let opened = crate::files::parse(&text, "test", ".").unwrap();
        let mut scene = Scene::new();
        let [before, after] = [1.0, 1.3].map(|time| {
            let mut list = DrawList::default();
            scene.sync(&opened.document, &opened.assets);
            scene.update(time);
            scene.draw(&[], &mut list);
            list
        });
        before.shows_the_same_as(&after)
    }

    #[test]
    fn time_changes_only_the_look_of_what_moves_with_it() {
        assert!(still("sphere = {}"));
        assert!(still("label = { text = 'hello' }"));
        assert!(still("sphere = {}\npaint = { pattern = { animating = false } }"));
        assert!(!still("sphere = {}\npaint = { pattern = { animating = true } }"));
        assert!(!still("sphere = {}\nanimate = [{ parameter = 'radius', amplitude = 0.01 }]"));
        assert!(!still("sphere = {}\nanimate = [{ parameter = 'position.x' }]"));
        assert!(!still("sphere = {}\nbump = { pattern = { animating = true } }"));
    }
}
