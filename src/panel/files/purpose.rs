//! What a file is chosen for, and so which files a dialog offers.

use super::names;
use crate::document::AssetKind;
use crate::formats::{Addition, ExportOptions, IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use crate::interact::{Overview, import::ImportAs};
use crate::panel::FileRequest;
use std::path::{Path, PathBuf};

pub(super) enum Purpose {
    Open,
    Save,
    /// With the name to suggest, which ends as the chosen format does.
    Export(String, ExportOptions),
    Import(ImportAs),
}

impl Purpose {
    /// `last_folder` is where a file was last chosen.
    pub fn request(&self, overview: &Overview, last_folder: Option<&Path>) -> FileRequest {
        let (title, filter, endings) = match self {
            Self::Open => {
                ("Open", "Scenes and models", [&["toml", "zip"], &MODEL_EXTENSIONS[..]].concat())
            }
            Self::Save => ("Save as", "Scenes", vec!["toml"]),
            Self::Export(name, _) => {
                let chosen =
                    names::export_endings().filter(|it| names::ends_in(name.as_ref(), &[it]));
                ("Export", "This format", chosen.collect())
            }
            Self::Import(purpose) => {
                let (title, kind) = match purpose {
                    ImportAs::Objects(Some(Addition::Environment)) => {
                        ("Choose a panorama", AssetKind::Image)
                    }
                    ImportAs::Objects(Some(Addition::Picture)) => {
                        ("Add a picture", AssetKind::Image)
                    }
                    ImportAs::Objects(_) => ("Add a model", AssetKind::Model),
                    ImportAs::Key(key) => ("Choose a file", key.kind),
                };
                match kind {
                    AssetKind::Model => (title, "Models", MODEL_EXTENSIONS.into()),
                    AssetKind::Image => (title, "Pictures", IMAGE_EXTENSIONS.into()),
                    AssetKind::Shader => (title, "Shaders", vec!["glsl"]),
                }
            }
        };
        let files = &overview.files;
        let own = files.path.as_deref().and_then(Path::parent);
        let folder = match self {
            Self::Save => own.or(last_folder),
            _ => last_folder.or(own),
        };
        let folder = folder.or_else(|| files.recent.first()?.parent());
        FileRequest {
            title,
            filter,
            endings,
            folder: folder.filter(|it| !it.as_os_str().is_empty()).map(Into::into),
            new_name: match self {
                Self::Save => Some(format!("{}.toml", names::scene_stem(overview))),
                Self::Export(name, _) => Some(name.clone()),
                _ => None,
            },
            takes_several: matches!(
                self,
                Self::Import(ImportAs::Objects(Some(Addition::Model | Addition::Picture)))
            ),
        }
    }

    /// The path that was chosen, with an ending if it is to be written and has none that suits.
    pub fn with_ending(&self, path: &Path) -> PathBuf {
        match self {
            Self::Save if !names::ends_in(path, &["toml"]) => path.with_added_extension("toml"),
            Self::Export(name, _)
                if !names::ends_in(path, &Vec::from_iter(names::export_endings())) =>
            {
                path.with_added_extension(Path::new(name).extension().unwrap_or_default())
            }
            _ => path.into(),
        }
    }
}
