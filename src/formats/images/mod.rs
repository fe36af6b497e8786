//! Images from their files: PNG, JPEG, WebP, KTX2 and Radiance HDR.

mod color_space;
mod jpeg;
mod ktx2;
mod orientation;
mod png;
mod radiance;
#[cfg(any(feature = "render", all(feature = "web", target_arch = "wasm32")))]
pub(super) mod shrink;
mod webp;

pub use png::encode_png;

use super::error::{Error, Result, refuse};
use super::{foreign, limits};
use crate::document::{Color, Image};
use color_space::ColorSpace;
use glam::{UVec2, Vec3};
use orientation::Orientation;
use std::fmt::Display;

/// The endings of the files that open as images.
pub(crate) const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "ktx2", "hdr"];

#[derive(Clone, Copy)]
pub(super) enum ImageFormat {
    Png,
    Jpeg,
    WebP,
    Ktx2,
    Radiance,
}

impl ImageFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::WebP => "webp",
            Self::Ktx2 => "ktx2",
            Self::Radiance => "hdr",
        }
    }
}

/// How a model's texture is read. It is never turned, since UVs are laid out on the stored pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Samples {
    AsStored,
    /// Converted from the file's colour space to sRGB.
    Colors,
}

/// The pixels as a file holds them, and what it says about showing them.
#[derive(Default)]
struct Stored {
    rgba: Vec<u8>,
    space: ColorSpace,
    orientation: Orientation,
}

/// Decodes a PNG, JPEG, WebP, KTX2 or Radiance HDR file of at most [`limits::IMAGE_SIDE`] pixels a side.
///
/// It comes out upright and in sRGB, as a viewer shows it. A normal map keeps its numbers.
pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    let (size, Stored { mut rgba, space, orientation }) = read(bytes)?;
    if !is_normal_map(&rgba) {
        space.convert_to_srgb(&mut rgba);
    }
    let (size, rgba) = orientation.upright(size, rgba);
    Ok(Image { width: size.x, height: size.y, rgba })
}

pub(super) fn decode_texture(bytes: &[u8], samples: Samples) -> Result<Image> {
    let (size, Stored { mut rgba, space, .. }) = read(bytes)?;
    if samples == Samples::Colors {
        space.convert_to_srgb(&mut rgba);
    }
    Ok(Image { width: size.x, height: size.y, rgba })
}

/// The size of an image, and its amounts of light in rows from the top. Only HDR files pass 1.
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene is lit by one"))]
pub(crate) fn decode_light(bytes: &[u8]) -> Result<(UVec2, Vec<Vec3>)> {
    if let Some(ImageFormat::Radiance) = format(bytes) {
        size(bytes)?;
        return radiance::light(bytes);
    }
    let Image { width, height, rgba } = decode_image(bytes)?;
    let linear: Vec<f32> = (0..=u8::MAX).map(|level| Color([level; 3]).linear().x).collect();
    let light = |pixel: &[u8]| Vec3::from([0, 1, 2].map(|at| linear[usize::from(pixel[at])]));
    Ok((UVec2::new(width, height), rgba.chunks_exact(4).map(light).collect()))
}

fn read(bytes: &[u8]) -> Result<(UVec2, Stored)> {
    let (format, size) = size(bytes)?;
    let stored = match format {
        ImageFormat::Png => png::read(bytes),
        ImageFormat::Jpeg => jpeg::read(bytes),
        ImageFormat::WebP => webp::read(bytes),
        ImageFormat::Ktx2 => ktx2::read(bytes),
        ImageFormat::Radiance => radiance::read(bytes),
    }?;
    if stored.rgba.len() != 4 * size.element_product() as usize {
        return Err(damaged("its pixels do not fill it"));
    }
    Ok((size, stored))
}

/// The format that the bytes begin like, if it is one that can be decoded.
pub(super) fn format(bytes: &[u8]) -> Option<ImageFormat> {
    Some(match bytes {
        [0xff, 0xd8, 0xff, ..] => ImageFormat::Jpeg,
        _ if bytes.starts_with(b"\x89PNG\r\n\x1a\n") => ImageFormat::Png,
        _ if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") => ImageFormat::WebP,
        _ if bytes.starts_with(b"\xabKTX 20\xbb") => ImageFormat::Ktx2,
        _ if bytes.starts_with(b"#?RADIANCE") || bytes.starts_with(b"#?RGBE") => {
            ImageFormat::Radiance
        }
        _ => return None,
    })
}

/// Refuses what looks like a sound image of a kind that cannot be decoded.
pub(super) fn check_kind(bytes: &[u8]) -> Result<()> {
    match format(bytes) {
        Some(ImageFormat::Ktx2) => ktx2::check_kind(bytes),
        None if foreign::image_format(bytes).is_some() => Err(foreign::as_image(bytes)),
        _ => Ok(()),
    }
}

/// How many pixels its header says that it has.
pub(super) fn pixels(bytes: &[u8]) -> Result<usize> {
    size(bytes).map(|(_, size)| size.element_product() as usize)
}

/// The stored width and height, checked against the limit before any pixel is decoded.
fn size(bytes: &[u8]) -> Result<(ImageFormat, UVec2)> {
    let format = format(bytes).ok_or_else(|| foreign::as_image(bytes))?;
    let size = match format {
        ImageFormat::Png => png::size(bytes),
        ImageFormat::Jpeg => jpeg::size(bytes),
        ImageFormat::WebP => webp::size(bytes),
        ImageFormat::Ktx2 => ktx2::size(bytes),
        ImageFormat::Radiance => radiance::size(bytes),
    }?;
    let (most, UVec2 { x: width, y: height }) = (limits::IMAGE_SIDE, size);
    if size.max_element() > most || size.min_element() == 0 {
        refuse!(
            "the image is {width} × {height} pixels, but a side may have 1 to {most}; resize it"
        );
    }
    Ok((format, size))
}

/// Whether its pixels are unit vectors that point out of the surface, and straight out on average.
///
/// Editors tag normal maps with a colour space too, and an image is decoded once for all its uses.
fn is_normal_map(rgba: &[u8]) -> bool {
    let (pixels, _) = rgba.as_chunks::<4>();
    let (mut count, mut units, mut sum) = (0, 0, Vec3::ZERO);
    for &[x, y, z, _] in pixels.iter().step_by((pixels.len() / 4096) | 1) {
        let vector = Color([x, y, z]).srgb() * 2.0 - 1.0;
        units += usize::from(vector.z > -0.05 && (0.85..1.1).contains(&vector.length()));
        (count, sum) = (count + 1, sum + vector);
    }
    10 * units >= 9 * count && sum.truncate().length() < 0.2 * sum.z
}

/// Four samples for each pixel, from one to four.
fn to_rgba<T: Copy>(samples: Vec<T>, channels: usize, opaque: T) -> Vec<T> {
    fn expand<T: Copy, const N: usize>(samples: &[T], pixel: impl Fn([T; N]) -> [T; 4]) -> Vec<T> {
        samples.as_chunks().0.iter().copied().map(pixel).collect::<Vec<_>>().into_flattened()
    }
    match channels {
        1 => expand(&samples, |[grey]| [grey, grey, grey, opaque]),
        2 => expand(&samples, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => expand(&samples, |[red, green, blue]| [red, green, blue, opaque]),
        _ => samples,
    }
}

/// Room for pixels. A few bytes can honestly describe a huge image, so it may not be there.
fn zeros(length: usize) -> Result<Vec<u8>> {
    if Vec::<u8>::new().try_reserve_exact(length).is_err() {
        refuse!("there is not enough memory for the image's {} MiB; resize it", length >> 20);
    }
    Ok(vec![0; length])
}

fn damaged(error: impl Display) -> Error {
    Error::new(format!(
        "the image is damaged ({}); copy or save it again",
        error.to_string().trim()
    ))
}

fn cut_short() -> Error {
    Error::new("the image is cut short; copy or save it again")
}
