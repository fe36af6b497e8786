//! What can be asked of an export, and what it reports.

use super::ExportFormat;
use crate::document::Id;
use crate::formats::error::{Result, refuse};
use crate::formats::names::is_page;
use glam::Vec3;
use std::{ops::RangeInclusive, path::Path};

/// Which objects an export holds, and whether it is for a 3D printer.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The objects to write, each with its children. With none, all are written.
    pub only: Vec<Id>,
    /// Whether to write STL or 3MF in millimetres, with z up, centred in x and y and standing on
    /// z = 0. A single chosen object stands on its own axis, however it is turned in the scene.
    pub print: bool,
    /// The height of a print, in millimetres. By default it has its true size.
    pub height: Option<f32>,
}

impl ExportOptions {
    /// The heights that a print may be given, in millimetres.
    pub const HEIGHTS: RangeInclusive<f32> = 0.1..=10_000.0;

    /// Checks that they go together, and suit a model or a web page of this name.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene takes options"))]
    pub(crate) fn check(&self, path: &Path) -> Result<()> {
        let (format, name) = (ExportFormat::of(path), path.display());
        let (least, most) = Self::HEIGHTS.into_inner();
        if let Some(height) = self.height.filter(|height| !Self::HEIGHTS.contains(height)) {
            refuse!("a print cannot be {height} mm tall; give a height from {least} to {most} mm");
        }
        if self.height.is_some() && !self.print {
            refuse!("only a print can be given a height");
        }
        if self.print && !matches!(format, Ok(ExportFormat::Stl | ExportFormat::ThreeMf)) {
            refuse!("cannot print to `{name}`; end the name in .stl or .3mf");
        }
        if is_page(path) && !self.only.is_empty() {
            refuse!("a web page holds the whole scene; to choose objects, export a model");
        }
        if is_page(path) { Ok(()) } else { format.map(drop) }
    }
}

/// What there is to tell of an export that has been written.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Exported {
    /// What may be wrong with it, each with its remedy. They are in the log too.
    pub warnings: Vec<String>,
    /// The width, depth and height of a print, in millimetres.
    pub size: Option<Vec3>,
}
