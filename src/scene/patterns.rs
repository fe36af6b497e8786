//! The system that copies each named pattern's settings into the links to it.

use super::MeshMaterial;
use super::components::{Shared, Stack};
use super::mirror::Mirror;
use super::names::Names;
use super::surfaces::Surface;
use crate::document::{Shape, patterns_in_stack, patterns_in_stack_mut};
use crate::geometry::pattern::Pattern;
use hecs::{Satisfies, World};

#[inline]
pub(super) fn has_link(Stack(stack): &Stack, material: &MeshMaterial) -> bool {
    let mut all = patterns_in_stack(stack).chain(material.base().patterns());
    all.any(|(_, pattern)| pattern.link().is_some())
}

/// A link whose pattern has gone keeps its last copy.
pub(super) fn resolve(world: &World, names: &Names, mirror: &Mirror) {
    type User<'a> = (&'a mut Stack, &'a mut MeshMaterial, Satisfies<&'a Shared>);
    for (stack, material, is_shared) in &mut world.query::<User>().with::<&Surface>() {
        let changed = |link: &Pattern| {
            let name = link.link()?;
            let entity = names.find_for(is_shared, world, mirror, name)?;
            let shape = world.get::<&Shape>(entity).ok()?;
            let named = shape.pattern().filter(|named| !named.has_settings_of(link))?;
            Some(Pattern { link: link.link.clone(), ..named.clone() })
        };
        let refresh = |link: &mut Pattern| changed(link).into_iter().for_each(|new| *link = new);
        patterns_in_stack_mut(&mut stack.0).for_each(refresh);
        if material.base().patterns().any(|(_, link)| changed(link).is_some()) {
            let mut new = material.get();
            new.patterns_mut().for_each(refresh);
            material.set(new);
        }
    }
}
