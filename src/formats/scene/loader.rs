//! Reads, hashes and checks the models, images and shaders of a scene.

use super::{Opened, Source, builtin, check_exists, models, shaders, text::SceneText};
use crate::document::{Asset, AssetHash, AssetKind, Assets, Document, Image, Model, Object, Shape};
use crate::formats::error::{Error, Result, printable, refuse};
use crate::formats::limits::{LIFT_VARIABLE, SCENE_JOINTS};
use crate::formats::{Progress, Resolver, decode_image, gather, import, limits, names};
use crate::parameter::Invalid;
use std::path::{Path, PathBuf};
use std::{collections::HashMap, sync::Arc};

pub(super) struct Loader<'a> {
    resolver: &'a dyn Resolver,
    folder: PathBuf,
    hashes: HashMap<(AssetKind, String), AssetHash>,
    /// The path that each asset was first written as.
    paths: HashMap<AssetHash, String>,
    /// What messages call each shader.
    shader_names: HashMap<AssetHash, String>,
    assets: Assets,
    pub models: HashMap<AssetHash, Arc<Model>>,
    images: HashMap<AssetHash, Arc<Image>>,
    pub warnings: Vec<String>,
    files: Vec<PathBuf>,
    /// How many the objects so far will pose.
    joints: usize,
}

impl<'a> Loader<'a> {
    pub fn new(resolver: &'a dyn Resolver, folder: &Path) -> Self {
        Self {
            resolver,
            folder: folder.into(),
            hashes: HashMap::new(),
            paths: HashMap::new(),
            shader_names: HashMap::new(),
            assets: Assets::default(),
            models: HashMap::new(),
            images: HashMap::new(),
            warnings: Vec::new(),
            files: Vec::new(),
            joints: 0,
        }
    }

    /// Turns a path into a hash.
    pub fn load(&mut self, kind: AssetKind, asset: &mut Asset, progress: &Progress) -> Result<()> {
        let Asset::Path(written) = asset else {
            refuse!("only a room can supply an asset by its hash; name a file");
        };
        if written.is_empty() {
            refuse!("the path is empty; name a file");
        }
        let key = (kind, written.clone());
        let hash = match (self.hashes.get(&key), builtin::model(written)?) {
            (Some(&hash), _) => hash,
            (None, Some(blob)) => self.add(kind, blob.into(), written, progress)?,
            _ => self.read(kind, &self.resolver.asset(&self.folder, written), written, progress)?,
        };
        self.hashes.insert(key, hash);
        *asset = Asset::Hash(hash);
        Ok(())
    }

    /// Reads the file at `path`, which a saved scene is to call `written`.
    pub fn read(
        &mut self,
        kind: AssetKind,
        path: &Path,
        written: &str,
        progress: &Progress,
    ) -> Result<AssetHash> {
        check_exists(self.resolver, path, |other| match kind {
            AssetKind::Shader => names::extension(other) == "glsl",
            _ => super::is_bare(other),
        })?;
        let blob: Arc<[u8]> = match kind {
            AssetKind::Model => gather::model(self.resolver, path, &mut self.files)?.0.into(),
            AssetKind::Image | AssetKind::Shader => {
                self.files.push(path.into());
                let is_image = kind == AssetKind::Image;
                let most = if is_image { limits::ASSET_BYTES } else { limits::SHADER_BYTES };
                self.resolver.read(path, most)?.into()
            }
        };
        let hash = self.add(kind, blob, &path.to_string_lossy(), progress)?;
        self.paths.entry(hash).or_insert_with(|| written.into());
        Ok(hash)
    }

    /// Decodes a blob that messages are to call `name`. A model is built in, or has been measured.
    fn add(
        &mut self,
        kind: AssetKind,
        blob: Arc<[u8]>,
        name: &str,
        progress: &Progress,
    ) -> Result<AssetHash> {
        let hash = AssetHash::of(&blob);
        let about = |error: Error| error.in_file(name);
        match kind {
            AssetKind::Model if !self.models.contains_key(&hash) => {
                let model = import::decode_measured(&blob, progress).map_err(about)?;
                let warnings = model.warnings.iter().map(|warning| format!("`{name}`: {warning}"));
                self.warnings.extend(warnings.map(|warning| printable(&warning)));
                self.models.insert(hash, Arc::new(model));
            }
            AssetKind::Image if !self.images.contains_key(&hash) => {
                self.images.insert(hash, Arc::new(decode_image(&blob).map_err(about)?));
            }
            AssetKind::Shader => _ = self.shader_names.insert(hash, name.into()),
            _ => {}
        }
        self.assets.insert(hash, blob);
        Ok(hash)
    }

    /// Checks an object against its model, and perhaps gives a warning.
    pub fn complete(&mut self, object: &mut Object) -> Result<Option<String>, Invalid> {
        let Shape::Model(Asset::Hash(hash)) = object.shape else { return Ok(None) };
        let Some(model) = self.models.get(&hash) else { return Ok(None) };
        self.joints += model.rig.as_ref().filter(|_| object.is_posed()).map_or(0, |it| it.size());
        if self.joints > SCENE_JOINTS && !self.resolver.allows_large_scenes() {
            let problem = format!(
                "takes the scene past {SCENE_JOINTS} moving joints; animate fewer models, or set \
                 {LIFT_VARIABLE}=1 to open it anyway"
            );
            return Err(Invalid::new("model", problem));
        }
        let is_stl =
            self.paths.get(&hash).is_some_and(|it| names::extension(Path::new(it)) == "stl");
        models::complete(object, model, is_stl)
    }

    pub fn finish(mut self, document: Document, text: Option<SceneText>) -> Result<Opened> {
        shaders::check(&document, &self.assets, &self.shader_names, &mut self.warnings)?;
        let Self { resolver, folder, paths, assets, models, images, warnings, files, .. } = self;
        let source = Source::new(text, document.clone(), resolver.canonical(&folder), paths);
        Ok(Opened {
            document,
            assets,
            models,
            images,
            warnings,
            files,
            source,
            bowed: None,
            #[cfg(feature = "app")]
            parts: Vec::new(),
        })
    }
}
