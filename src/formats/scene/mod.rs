//! Reads scenes from their text or from a bare model, and writes their text.

#[cfg(feature = "core")]
pub(super) mod addition;
mod bare;
pub(crate) mod builtin;
mod canonical;
mod compact;
mod layout;
mod loader;
mod misplaced;
mod models;
mod patch;
mod remedies;
mod schema;
mod shaders;
mod source;
mod text;
mod totals;
mod writer;

pub(crate) use bare::open_bare;
pub use canonical::canonical_json;
#[cfg(feature = "core")]
pub(crate) use models::complete as complete_for_model;
pub use schema::json_schema;
pub(crate) use source::AssetPaths;
pub use source::Source;

use super::error::{Error, Result, refuse};
use super::{Progress, Resolver, foreign, gather, limits, names};
use crate::document::{AssetHash, Assets, Document, Image, Model, Object, Settings};
use crate::parameter::{Invalid, Param, suggest};
use loader::Loader;
use std::path::{Path, PathBuf};
use std::{collections::HashMap, sync::Arc};
use text::SceneText;

/// The version of the scene file format.
pub const VERSION: u32 = 1;

/// A scene, with everything that it needs read and checked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Opened {
    /// The scene. Each of its assets is a hash.
    pub document: Document,
    /// The blob for each hash.
    pub assets: Assets,
    /// Its models, as [`decode_model`](crate::files::decode_model) gives them.
    pub models: HashMap<AssetHash, Arc<Model>>,
    /// Its images, as [`decode_image`](crate::files::decode_image) gives them.
    pub images: HashMap<AssetHash, Arc<Image>>,
    /// What was missing or left out, for the user to read.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// How it was written, to save it in the same form.
    pub source: Source,
    /// What an export shows instead, if it is a bare model.
    pub(crate) bowed: Option<Document>,
    /// The scenes whose steps it joins, as they were asked for, if it is not one scene.
    #[cfg(feature = "app")]
    pub(crate) parts: Vec<PathBuf>,
}

/// Reads the bytes of a scene file. Errors call it `name`, and its paths start from `folder`.
pub(crate) fn parse(
    resolver: &dyn Resolver,
    bytes: &[u8],
    name: &str,
    folder: &Path,
    progress: &Progress,
) -> Result<Opened> {
    if bytes.len() > limits::SCENE_BYTES {
        refuse!("`{name}` is over the limit of {} MiB; split the scene", limits::SCENE_BYTES >> 20);
    }
    read(resolver, SceneText::decode(name, bytes)?, folder, progress)
}

/// Reads the files that a scene built in code names, starting from `folder`.
pub(crate) fn load_assets(
    resolver: &dyn Resolver,
    document: &Document,
    folder: &Path,
) -> Result<Opened> {
    let given = document.objects().map(|(_, object)| &**object);
    totals::check(resolver, folder, given).map_err(|(_, error)| error)?;
    let mut loader = Loader::new(resolver, folder);
    let mut objects = Vec::new();
    for (id, object) in document.objects() {
        let mut object = Object::clone(object);
        for (_, kind, asset) in object.assets_mut().filter(|(.., asset)| asset.hash().is_none()) {
            loader.load(kind, asset, &Progress::default())?;
        }
        let warning = loader.complete(&mut object).map_err(|it| Error::new(it.to_string()))?;
        loader.warnings.extend(warning);
        objects.push((id, Arc::new(object)));
    }
    let document = Document::with_ids(Settings::clone(document.settings()), objects);
    loader.finish(document.map_err(|invalid| Error::new(invalid.to_string()))?, None)
}

fn read(
    resolver: &dyn Resolver,
    mut text: SceneText,
    folder: &Path,
    progress: &Progress,
) -> Result<Opened> {
    let (settings, mut objects) = text.describe()?;
    // Mistakes in the text come first: they take no time to find.
    let invalid = |invalid: Invalid, objects: &[Object]| {
        text.locate(&invalid.param, Error::new(explain(&invalid, objects)))
    };
    let count = objects.iter().flat_map(Object::assets).count();
    let written = Document::new(settings.clone(), objects.iter().cloned());
    let written = written.and_then(|it| it.check_steps().map(|()| it));
    let mut document = written.map_err(|error| invalid(error, &objects))?;

    let mut loader = Loader::new(resolver, folder);
    if count > 0 {
        totals::check(resolver, folder, objects.iter())
            .map_err(|(at, error)| text.locate(&at, error))?;
        let slots = objects
            .iter_mut()
            .enumerate()
            .flat_map(|(index, object)| object.assets_mut().map(move |slot| (index, slot)));
        for (done, (index, (key, kind, asset))) in slots.enumerate() {
            let (param, warned) =
                (Param::from("object").join(index).join(key), loader.warnings.len());
            let loaded = loader.load(kind, asset, &progress.step(done, count));
            loaded.map_err(|error| text.locate(&param, error))?;
            if loader.warnings.len() > warned {
                let place = text.place_of(&param);
                loader.warnings[warned..].iter_mut().for_each(|w| *w = format!("{place}: {w}"));
            }
        }
        for index in 0..objects.len() {
            let at = |invalid: Invalid| invalid.inside(index).inside("object");
            let warning =
                loader.complete(&mut objects[index]).map_err(|it| invalid(at(it), &objects))?;
            let place = || text.place_of(&Param::from("object").join(index).join("model"));
            loader.warnings.extend(warning.map(|warning| format!("{}: {warning}", place())));
        }
        document = Document::new(settings, objects).map_err(|error| invalid(error, &[]))?;
    }
    progress.reach(1, 1);
    loader.finish(document, Some(text))
}

/// Names an object as its author would, not by its place in the list.
fn explain(invalid: &Invalid, objects: &[Object]) -> String {
    let keys: Vec<&str> = invalid.param.keys().collect();
    let ["object", index, ref inner @ ..] = keys[..] else { return invalid.to_string() };
    let object = index.parse().ok().and_then(|index: usize| objects.get(index));
    let inner = Invalid::new(inner.join("."), &invalid.problem);
    match object.and_then(|object| object.name.as_deref()).filter(|name| name.len() <= 200) {
        Some(name) if inner.param.is_whole() => format!("`{name}` {inner}"),
        Some(name) => format!("in `{name}`, {inner}"),
        None if inner.param.is_whole() => format!("this object {inner}"),
        None => inner.to_string(),
    }
}

/// A name that is nearly that of a file of the same kind beside it is probably a typing mistake.
pub(crate) fn check_exists(
    resolver: &dyn Resolver,
    path: &Path,
    is_same_kind: impl Fn(&Path) -> bool,
) -> Result<()> {
    let siblings = resolver.siblings_if_missing(path);
    let alike = siblings.iter().filter(|other| is_same_kind(other));
    let mut names: Vec<_> = alike.filter_map(|other| other.file_name()?.to_str()).collect();
    names.sort_unstable();
    let (false, Some(typed)) = (names.is_empty(), path.file_name()) else { return Ok(()) };
    let hint = suggest(&typed.to_string_lossy(), names);
    refuse!("cannot read `{}`: there is no such file; {hint}", path.display())
}

pub(crate) fn is_scene(path: &Path) -> bool {
    names::extension(path) == "toml"
}

pub(crate) fn is_model(path: &Path) -> bool {
    let extension = names::extension(path);
    gather::MODEL_EXTENSIONS
        .iter()
        .chain(foreign::MODEL_EXTENSIONS)
        .any(|known| *known == extension)
}

/// Whether it is a scene with its models and images in one file, as a page downloads it.
pub(crate) fn is_archive(path: &Path) -> bool {
    names::extension(path) == "zip"
}

/// Whether it is a model or a picture, which opens as a scene made for it.
pub(crate) fn is_bare(path: &Path) -> bool {
    is_model(path) || is_image(path)
}

pub(crate) fn is_image(path: &Path) -> bool {
    super::images::EXTENSIONS.contains(&names::extension(path).as_str())
}
