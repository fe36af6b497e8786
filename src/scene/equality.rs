//! Whether two draw lists give the same picture, so that a still scene costs a laptop nothing.

use crate::document::Appearance;
use crate::scene::chunk::InstanceChunk;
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
            chunks,
            warnings: _,
            personal_from: _,
        } = self;
        (items.len(), texts.len()) == (other.items.len(), other.texts.len())
            && *settings == other.settings
            && *lines == other.lines
            && chunks.len() == other.chunks.len()
            && chunks.iter().zip(&other.chunks).all(|(a, b)| same_chunk(a, b))
            && items.iter().zip(&other.items).all(|(a, b)| same_item(a, b))
            && texts.iter().zip(&other.texts).all(|(a, b)| same_text(a, b))
    }
}

fn same_chunk(a: &InstanceChunk, b: &InstanceChunk) -> bool {
    a.arrays == b.arrays && a.items.iter().zip(&b.items).all(|(a, b)| same_item(a, b))
}

fn same_item(a: &Item, b: &Item) -> bool {
    let Item {
        form,
        mesh,
        world_from_object,
        appearance,
        tint,
        glow,
        style,
        audience,
        casts_shadow,
        program,
        object: _,
    } = a;
    (world_from_object, tint, glow) == (&b.world_from_object, &b.tint, &b.glow)
        && (style, audience, casts_shadow) == (&b.style, &b.audience, &b.casts_shadow)
        && mesh.as_ref().map(Arc::as_ptr) == b.mesh.as_ref().map(Arc::as_ptr)
        && program.as_ref().map(Arc::as_ptr) == b.program.as_ref().map(Arc::as_ptr)
        && Arc::ptr_eq(appearance, &b.appearance)
        && !changes_with_time(appearance)
        && (Arc::ptr_eq(form, &b.form) || *form == b.form)
}

fn changes_with_time(Appearance { paint, bump, .. }: &Appearance) -> bool {
    paint.iter().any(|paint| paint.animated()) || bump.iter().any(|bump| bump.animated())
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
