//! Finds the model in the ZIP archive that a 3MF file is.

use super::xml::{Tag, tags};
use crate::formats::error::{Error, Result};
pub(super) use crate::formats::unzip::{Package, key};

/// The key of the model part that says what to build.
pub(super) fn root(package: &Package) -> Result<String> {
    const USUAL: &str = "3d/3dmodel.model";
    let mut root = package.has(USUAL).then(|| USUAL.into());
    if let Some(relationships) = package.read("_rels/.rels")? {
        tags(&relationships, |tag| {
            if let Tag::Open(tag) = tag
                && tag.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel"))
            {
                root = tag.get("Target").map(|target| key(target.as_bytes()));
            }
            Ok(())
        })?;
    }
    root.ok_or_else(|| {
        Error::new("it is a compressed archive, and not 3MF; unpack it and open what it holds")
    })
}
