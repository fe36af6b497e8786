//! Makes an asset's blob from its files, and a file from a blob.

use super::bundle::{self, Bundle};
use super::error::{Error, Result, refuse};
use super::import::{self, Format, Reference, Role, Size};
use super::{Resolver, foreign, images, limits, names};
use crate::document::{AssetHash, AssetKind, Assets};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The endings of the files that open as models.
pub(crate) const MODEL_EXTENSIONS: [&str; 7] =
    ["glb", "gltf", "obj", "stl", "ply", "3mf", bundle::EXTENSION];

/// The blob that opening this file as an asset would give.
pub(crate) fn read_asset(resolver: &dyn Resolver, kind: AssetKind, path: &Path) -> Result<Vec<u8>> {
    match kind {
        AssetKind::Model => model(resolver, path, &mut Vec::new()).map(|(blob, _)| blob),
        AssetKind::Image | AssetKind::Shader => resolver.read(path, limits::ASSET_BYTES),
    }
}

/// The blob for the model at `path`, if it is within the limits, and its size once decoded.
///
/// Each file that was read is added to `read`.
pub(super) fn model(
    resolver: &dyn Resolver,
    path: &Path,
    read: &mut Vec<PathBuf>,
) -> Result<(Vec<u8>, Size)> {
    let (extension, name) = (names::extension(path), path.display());
    if foreign::MODEL_EXTENSIONS.contains(&extension.as_str()) {
        refuse!("`{name}`: .{extension} files cannot be read; export the model as GLB, OBJ or STL");
    }
    let about = |error: Error| error.in_file(&name);
    let head = resolver.head(path, Format::HEAD);
    if let Some((head, length)) = head.filter(|(head, _)| !Bundle::is_bundle(head)) {
        import::check_head(&head, length).map_err(about)?;
    }
    let model = resolver.read(path, limits::ASSET_BYTES)?;
    read.push(path.to_owned());
    let mut files = None;
    if !Bundle::is_bundle(&model) {
        let format = Format::of(&model).map_err(about)?;
        if matches!(&extension[..], "glb" | "gltf") && !matches!(format, Format::Glb | Format::Gltf)
        {
            let unlike = || Error::new("it does not begin as glTF does; copy or export it again");
            return Err(about(foreign::as_model(&model).unwrap_or_else(unlike)));
        }
        let wanted = format.references(&model).map_err(about)?;
        if !wanted.is_empty() {
            files = Some(companions(resolver, path, model.len(), wanted, read)?);
        }
    }
    let Some(files) = files else {
        let size = Bundle::read(&model).and_then(|bundle| import::measure(&bundle));
        return Ok((model, size.map_err(about)?));
    };
    let files = files.iter().map(|(key, contents)| (key.as_str(), &contents[..])).collect();
    let bundle = Bundle { model: &model, files };
    let size = import::measure(&bundle).map_err(about)?;
    Ok((bundle.write(), size))
}

/// The bundle's entries for the files that a model of `size` bytes wants.
fn companions(
    resolver: &dyn Resolver,
    path: &Path,
    mut size: usize,
    mut wanted: Vec<Reference>,
    read: &mut Vec<PathBuf>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let (folder, model) = (names::folder_of(path), path.display());
    let (mut files, mut seen) = (BTreeMap::new(), BTreeSet::new());
    while let Some(Reference { name, path: written, role }) = wanted.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        if seen.len() > limits::MODEL_FILES {
            refuse!("`{model}` refers to over {} files; export it as one GLB", limits::MODEL_FILES);
        }
        // Decoding reports what is missing or unfit, since a joiner has to hear of it too.
        let Some(found) = resolver.companion(folder, &written) else { continue };
        let contents = match resolver.read(&found, limits::ASSET_BYTES) {
            Ok(contents) => check_fit(role, &found, folder, &contents).map(|()| contents),
            Err(error) if role == Role::Buffer => return Err(error),
            // The error itself has a path, which a room must not see.
            Err(_) => Err(Error::new("it cannot be read; check its size and its permissions")),
        };
        if let (Role::Materials, Ok(contents)) = (role, &contents) {
            wanted.extend(Reference::in_materials(&name, contents));
        }
        let (key, contents) = match contents {
            Ok(contents) => (bundle::file_key(&name).into_owned(), contents),
            Err(cause) => (bundle::cause_key(&name), cause.problem().into()),
        };
        size += key.len() + contents.len() + 8;
        if size > limits::ASSET_BYTES {
            let limit = limits::ASSET_BYTES >> 20;
            refuse!(
                "`{model}` and its files are over the limit of {limit} MiB; use smaller textures"
            );
        }
        read.push(found);
        files.insert(key, contents);
    }
    Ok(files)
}

/// What is bundled goes to everyone in a room, so a "texture" must not bring along just any file.
fn check_fit(role: Role, path: &Path, folder: &Path, contents: &[u8]) -> Result<()> {
    let ends_in = |endings: &[&str]| endings.contains(&names::extension(path).as_str());
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_beside = path.parent() == Some(folder) && !hidden;
    match role {
        Role::Buffer if !ends_in(&["bin", "glbin", "glbuf"]) && !is_beside => {
            refuse!("it neither ends in .bin nor lies beside the model; move or rename it")
        }
        Role::Materials if !ends_in(&["mtl"]) && !contents.windows(6).any(|w| w == b"newmtl") => {
            refuse!("it is not an MTL file in UTF-8; export the model again")
        }
        Role::Image if images::format(contents).is_none() && !ends_in(&images::EXTENSIONS) => {
            Err(foreign::as_image(contents))
        }
        _ => Ok(()),
    }
}

/// An asset as a file that is named by its hash.
pub(crate) fn named_asset(
    kind: AssetKind,
    hash: AssetHash,
    assets: &Assets,
) -> Result<(String, Cow<'_, [u8]>)> {
    let Some(blob) = assets.get(&hash) else {
        refuse!("cannot save yet: a model or image has not arrived; save again when it has");
    };
    let (extension, bytes) = asset_file(kind, blob);
    Ok((format!("{}.{extension}", &hash.to_string()[..32]), bytes))
}

/// A blob as a file: its ending, and bytes that open again without any other file being read.
fn asset_file(kind: AssetKind, blob: &[u8]) -> (&'static str, Cow<'_, [u8]>) {
    match (kind, images::format(blob)) {
        (AssetKind::Model, _) => model_file(blob),
        (AssetKind::Shader, _) => ("glsl", blob.into()),
        (AssetKind::Image, format) => (format.map_or("png", |it| it.extension()), blob.into()),
    }
}

fn model_file(blob: &[u8]) -> (&'static str, Cow<'_, [u8]>) {
    if Bundle::is_bundle(blob) {
        return (bundle::EXTENSION, blob.into());
    }
    match Format::of(blob) {
        Ok(format) if format.references(blob).is_ok_and(|references| references.is_empty()) => {
            (format.extension(), blob.into())
        }
        _ => (bundle::EXTENSION, Bundle { model: blob, files: BTreeMap::new() }.write().into()),
    }
}
