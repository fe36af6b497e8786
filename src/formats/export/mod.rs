//! Writes deformed objects as GLB, OBJ, STL or 3MF, one mesh at a time.

#[cfg(feature = "scene")]
mod budget;
mod contents;
mod glb;
#[cfg(feature = "scene")]
mod lazy_mesh;
mod obj;
mod options;
mod paint;
#[cfg(feature = "scene")]
mod plan;
mod print;
mod stl;
mod three_mf;
mod warnings;
mod welded;

pub use options::{ExportOptions, Exported};
pub(crate) use warnings::Warnings;
#[cfg(feature = "scene")]
pub(crate) use {
    contents::FILL_HOLES,
    plan::{Posed, PosedPart},
};

use super::error::{Error, Result, refuse};
use super::names;
use crate::document::Appearance;
use crate::geometry::{Auxiliary, Mesh};
use contents::Contents;
use print::Bed;
use std::io::{self, Cursor, Read, Seek, Write};
use std::{path::Path, sync::Arc};

/// One object, or one part of a model, as it is exported.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solid {
    /// Its name in the exported file. Consecutive solids of one name are parts of one object.
    pub name: String,
    /// Its triangles: deformed, in world space and facing outward.
    pub mesh: Mesh,
    /// Its material. Only GLB keeps it.
    pub appearance: Arc<Appearance>,
    /// The moment, in seconds, at which a pattern that paints it is caught.
    pub time: f64,
    /// What has its second texture coordinates, if it has any.
    pub(crate) auxiliary: Arc<[Auxiliary]>,
}

impl Solid {
    /// A solid at time 0.
    pub fn new(name: impl Into<String>, mesh: Mesh, appearance: Arc<Appearance>) -> Self {
        Self { name: name.into(), mesh, appearance, time: 0.0, auxiliary: Arc::default() }
    }
}

/// The bytes of a GLB file that holds the solids with their materials and textures.
pub fn encode_glb(solids: &[Solid]) -> Result<Vec<u8>> {
    Export::of_solids(solids, ExportFormat::Glb).into_bytes().map(|(bytes, _)| bytes)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    Glb,
    Obj,
    Stl,
    ThreeMf,
}

impl ExportFormat {
    /// The one that a file's name ends in.
    pub fn of(path: &Path) -> Result<Self> {
        match names::extension(path).as_str() {
            "glb" => Ok(Self::Glb),
            "obj" => Ok(Self::Obj),
            "stl" => Ok(Self::Stl),
            "3mf" => Ok(Self::ThreeMf),
            _ => {
                refuse!(
                    "cannot export to `{}`; end the name in .3mf, .glb, .obj or .stl",
                    path.display()
                )
            }
        }
    }
}

/// An export that is within the limits, and ready to be written.
pub(crate) struct Export<'a> {
    contents: Contents<'a>,
    format: ExportFormat,
    /// What it stands on, if it is for a printer.
    bed: Option<Bed>,
}

impl<'a> Export<'a> {
    pub fn of_solids(solids: &'a [Solid], format: ExportFormat) -> Self {
        Self { contents: Contents::of_solids(solids), format, bed: None }
    }

    pub fn into_bytes(self) -> Result<(Vec<u8>, Exported)> {
        let mut bytes = Vec::new();
        let written = self.write(|| Ok(Cursor::new(Vec::new())), &mut bytes);
        written.map(|()| (bytes, self.finish())).map_err(|error| Error::new(error.to_string()))
    }

    /// GLB and STL begin with sizes that are known only at the end, so the rest waits in a `spool`.
    pub fn write<S: Read + Write + Seek>(
        &self,
        spool: impl FnOnce() -> io::Result<S>,
        to: &mut dyn Write,
    ) -> io::Result<()> {
        let Self { contents, format, bed } = self;
        match format {
            ExportFormat::Glb => glb::write(contents, spool()?, to),
            ExportFormat::Obj => obj::write(contents, to),
            ExportFormat::Stl => stl::write(contents, *bed, spool()?, to),
            ExportFormat::ThreeMf => three_mf::write(contents, bed.unwrap_or(Bed::UNCENTRED), to),
        }
    }

    /// What there is to tell, once it has been written.
    pub fn finish(self) -> Exported {
        let warnings = self.contents.warnings.into_list();
        Exported { warnings, size: self.bed.and_then(|bed| bed.size) }
    }
}
