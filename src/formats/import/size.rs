//! Counts a model's triangles and pixels, and refuses it before memory is taken for them.

use super::{Builder, Format, gltf, obj, ply, stl, three_mf};
use crate::formats::error::{Result, refuse};
use crate::formats::{bundle::Bundle, foreign, limits};

/// What a file holds once it is decoded.
#[derive(Clone, Copy, Default)]
pub(in crate::formats) struct Size {
    pub triangles: usize,
    pub pixels: usize,
}

/// The size of a model that is within the limits, from its headers and a count of its faces.
pub(in crate::formats) fn measure(bundle: &Bundle) -> Result<Size> {
    let mut builder = Builder::for_measuring();
    let triangles = match Format::of(bundle.model)? {
        Format::Glb | Format::Gltf => gltf::measure(bundle, &mut builder),
        Format::Obj => obj::measure(bundle, &mut builder),
        Format::BinaryStl => Ok(stl::binary_facets(bundle.model, bundle.model.len())),
        Format::TextStl => Ok(stl::text_facets(bundle.model)),
        Format::Ply => ply::measure(bundle, &mut builder),
        Format::ThreeMf => three_mf::measure(bundle.model, &mut builder),
    };
    let triangles = triangles.map_err(|error| foreign::as_model(bundle.model).unwrap_or(error))?;
    check_triangles(triangles)?;
    let (pixels, most) = (builder.pixels, limits::MODEL_PIXELS);
    if pixels > most {
        refuse!(
            "its textures have {pixels} pixels in all, but the limit is {most}; make them smaller"
        );
    }
    Ok(Size { triangles, pixels })
}

/// Refuses a file of `length` bytes whose first bytes already show that it is past the limits.
pub(in crate::formats) fn check_head(head: &[u8], length: usize) -> Result<()> {
    match Format::of_head(head, length) {
        Ok(Format::BinaryStl) => check_triangles(stl::binary_facets(head, length)),
        _ => Ok(()),
    }
}

pub(super) fn check_triangles(count: usize) -> Result<()> {
    if count > limits::TRIANGLES {
        refuse!(
            "it has at least {count} triangles, but the limit is {}; simplify it, \
             for example with Blender's Decimate",
            limits::TRIANGLES
        );
    }
    Ok(())
}
