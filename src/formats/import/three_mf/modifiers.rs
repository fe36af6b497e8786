//! PrusaSlicer keeps modifiers and support blockers in an object's mesh, and lists them apart.

use super::package::Package;
use super::part::Part;
use super::xml::{Tag, tags};
use crate::formats::error::Result;
use std::collections::BTreeMap;

/// Takes out the triangles that are no part of the print.
pub(super) fn remove(package: &Package, part: &mut Part) -> Result<()> {
    let Some(list) = package.read("metadata/slic3r_pe_model.config")? else { return Ok(()) };
    // For each object, the last triangle of each such volume by its first.
    let mut hidden: BTreeMap<u32, BTreeMap<usize, usize>> = BTreeMap::new();
    let (mut object, mut volume) = (None::<u32>, None::<(usize, usize)>);
    tags(&list, |tag| {
        let Tag::Open(tag) = tag else { return Ok(()) };
        match (tag.name, tag.get("key"), tag.get("value")) {
            ("object", ..) => object = tag.optional("id")?,
            ("volume", ..) => volume = tag.optional("firstid")?.zip(tag.optional("lastid")?),
            (_, Some("volume_type"), Some("ModelPart")) => {}
            (_, Some("volume_type"), _) if let Some(object) = object => {
                hidden.entry(object).or_default().extend(volume)
            }
            _ => {}
        }
        Ok(())
    })?;
    for (id, object) in &mut part.objects {
        let Some(volumes) = hidden.get(id) else { continue };
        let is_shown = |at| volumes.range(..=at).next_back().is_none_or(|(_, &last)| last < at);
        let mut numbers = 0..;
        object.triangles.retain(|_| numbers.next().is_some_and(is_shown));
    }
    Ok(())
}
