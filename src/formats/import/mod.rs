//! Turns a model's blob into meshes and materials.

mod attributes;
mod builder;
mod format;
mod gltf;
mod normals;
mod obj;
mod origin;
mod ply;
mod polygon;
mod size;
mod stl;
mod tangents;
mod text;
mod thicken;
mod three_mf;
mod weld;

pub(super) use format::{Format, Reference, Role};
pub(super) use size::{Size, check_head, measure};

use super::bundle::Bundle;
use super::error::{Result, refuse};
use super::{Progress, foreign};
use crate::document::Model;
use attributes::plain_appearance;
use builder::Builder;

/// Decodes a glTF, GLB, OBJ, STL, PLY or 3MF file, or a blob of [`Assets`](crate::document::Assets).
///
/// It never touches the file system: a file that the blob lacks counts as missing.
pub fn decode_model(bytes: &[u8], progress: &Progress) -> Result<Model> {
    measure(&Bundle::read(bytes)?)?;
    decode_measured(bytes, progress)
}

/// [`decode_model`], for a blob that is known to be within the limits.
pub(super) fn decode_measured(bytes: &[u8], progress: &Progress) -> Result<Model> {
    let bundle = Bundle::read(bytes)?;
    // Any file passes for OBJ or binary STL at first, so their complaints may be beside the point.
    decode(&bundle, progress).map_err(|error| foreign::as_model(bundle.model).unwrap_or(error))
}

fn decode(bundle: &Bundle, progress: &Progress) -> Result<Model> {
    let mut builder = Builder::default();
    match Format::of(bundle.model)? {
        Format::Glb | Format::Gltf => gltf::decode(bundle, &mut builder, progress)?,
        Format::Obj => obj::decode(bundle, &mut builder, progress)?,
        Format::BinaryStl => {
            builder.add(stl::decode_binary(bundle.model, progress)?, plain_appearance(false))
        }
        Format::TextStl => {
            let text = text::lossy_text(bundle.model);
            builder.origin = stl::text_origin(&text);
            builder.add(stl::decode_text(&text, builder.origin, progress)?, plain_appearance(false))
        }
        Format::Ply => ply::decode(bundle, &mut builder, progress)?,
        Format::ThreeMf => three_mf::decode(bundle.model, &mut builder, progress)?,
    }
    if builder.model.parts.is_empty() {
        refuse!("it holds no triangles; export the model as a mesh with faces");
    }
    progress.reach(1, 1);
    Ok(builder.finish())
}
