//! Finds the files that a model refers to, and bundles them with it.

use super::bundle::{self, Bundle};
use super::error::{Result, refuse};
use super::import::{Format, Reference, Role};
use super::{disk, images, limits};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The endings of the files that open as models.
pub(super) const MODEL_EXTENSIONS: [&str; 5] = ["glb", "gltf", "obj", "stl", bundle::EXTENSION];

/// The endings of model formats that have to be converted first.
pub(super) const FOREIGN_EXTENSIONS: [&str; 17] = [
    "3ds", "3mf", "abc", "blend", "dae", "drc", "fbx", "iges", "igs", "ply", "skp", "sldprt",
    "step", "stp", "usd", "usdc", "usdz",
];

/// The blob for the model at `path`. Each file that was read is added to `read`.
pub(super) fn model(path: &Path, read: &mut Vec<PathBuf>) -> Result<Vec<u8>> {
    let (extension, name) = (disk::extension(path), path.display());
    if FOREIGN_EXTENSIONS.contains(&extension.as_str()) {
        refuse!("`{name}`: .{extension} files cannot be read; export the model as GLB, OBJ or STL");
    }
    let model = disk::read(path, limits::ASSET_BYTES)?;
    read.push(path.to_owned());
    if Bundle::is_bundle(&model) {
        return Ok(model);
    }
    let about = |error: super::Error| error.in_file(&name);
    let format = Format::of(&model).map_err(about)?;
    if matches!(extension.as_str(), "glb" | "gltf") && !matches!(format, Format::Glb | Format::Gltf)
    {
        refuse!("`{name}`: it does not begin as glTF does; copy or export it again");
    }
    let mut wanted = format.references(&model).map_err(about)?;
    if wanted.is_empty() {
        return Ok(model);
    }

    let (folder, mut size) = (disk::folder_of(path), model.len());
    let (mut files, mut seen) = (BTreeMap::new(), BTreeSet::new());
    while let Some(Reference { name: key, path: written, role }) = wanted.pop() {
        if !seen.insert(key.clone()) {
            continue;
        }
        if seen.len() > limits::MODEL_FILES {
            refuse!("`{name}` refers to over {} files; export it as one GLB", limits::MODEL_FILES);
        }
        // Decoding reports what is missing, since a joiner has to hear of it too.
        let Some(found) = find(folder, &written) else { continue };
        let Some(contents) = read_as(role, &found, folder)? else { continue };
        size += key.len() + contents.len() + 8;
        if size > limits::ASSET_BYTES {
            let limit = limits::ASSET_BYTES >> 20;
            refuse!(
                "`{name}` and its files are over the limit of {limit} MiB; use smaller textures"
            );
        }
        if role == Role::Materials {
            wanted.extend(Reference::in_materials(&key, &contents));
        }
        read.push(found);
        files.insert(key, contents);
    }
    let files = files.iter().map(|(name, contents)| (name.as_str(), &contents[..])).collect();
    Ok(Bundle { model: &model, files }.write())
}

/// What is bundled goes to everyone in a room, so a "texture" must not bring along just any file.
fn read_as(role: Role, path: &Path, folder: &Path) -> Result<Option<Vec<u8>>> {
    let contents = match disk::read(path, limits::ASSET_BYTES) {
        Ok(contents) => contents,
        Err(error) if role == Role::Buffer => return Err(error),
        Err(_) => return Ok(None),
    };
    let extension = disk::extension(path);
    let fits = match role {
        Role::Buffer => {
            let hidden = path.file_name().is_some_and(|n| n.as_encoded_bytes().starts_with(b"."));
            ["bin", "glbin", "glbuf"].contains(&extension.as_str())
                || path.parent() == Some(folder) && !hidden
        }
        Role::Materials => extension == "mtl" || contents.windows(6).any(|word| word == b"newmtl"),
        Role::Image => {
            images::format(&contents).is_some()
                || ["png", "jpg", "jpeg"].contains(&extension.as_str())
        }
    };
    Ok(fits.then_some(contents))
}

/// Exporters write the paths of their own machine, so a file is also looked for beside the model.
fn find(folder: &Path, written: &str) -> Option<PathBuf> {
    let written = PathBuf::from(written.replace('\\', "/"));
    let bare = Path::new(written.file_name()?);
    // On Windows, opening `//host/share` would contact that host.
    let local = Some(&written).filter(|path| !path.to_string_lossy().starts_with("//"));
    let mut guesses =
        local.cloned().into_iter().chain([bare.into(), Path::new("textures").join(bare)]);
    guesses.find_map(|guess| disk::find_in_any_case(folder, &guess))
}

/// A blob as a file: its ending, and bytes that open again without any other file being read.
pub(super) fn standalone_model(blob: &[u8]) -> (&'static str, std::borrow::Cow<'_, [u8]>) {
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
