//! PNG and JPEG.

use super::error::{Error, Result, refuse};
use super::{foreign, limits};
use crate::document::Image;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, codecs::png::PngEncoder};
use std::io::Cursor;

/// Decodes a PNG or JPEG file of at most [`limits::IMAGE_SIDE`] pixels a side.
pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    let (width, height) = size(bytes)?;
    if format(bytes) == Some(ImageFormat::Jpeg) && !jpeg_ends(bytes) {
        refuse!("the image is cut short; copy or save it again");
    }
    let rgba = reader(bytes)?.decode().map_err(damaged)?.into_rgba8().into_raw();
    Ok(Image { width, height, rgba })
}

/// The bytes of a PNG file.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    let Image { width, height, rgba } = image;
    if rgba.len() as u128 != 4 * u128::from(*width) * u128::from(*height) || rgba.is_empty() {
        refuse!("{} bytes are not an image of {width} × {height} RGBA pixels", rgba.len());
    }
    let mut png = Vec::new();
    let encoder = PngEncoder::new(&mut png);
    if rgba.chunks_exact(4).all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<u8> = rgba.chunks_exact(4).flat_map(|p| [p[0], p[1], p[2]]).collect();
        encoder.write_image(&rgb, *width, *height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(rgba, *width, *height, ExtendedColorType::Rgba8)
    }
    .map_err(|error| Error::new(format!("the image cannot be a PNG: {error}")))?;
    Ok(png)
}

/// The format that the bytes begin like, if it is one that can be decoded.
pub(super) fn format(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(|f| matches!(f, ImageFormat::Png | ImageFormat::Jpeg))
}

/// How many pixels its header says that it has.
pub(super) fn pixels(bytes: &[u8]) -> Result<usize> {
    size(bytes).map(|(width, height)| width as usize * height as usize)
}

/// The width and height, checked against the limit before any pixel is decoded.
fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let (width, height) = reader(bytes)?.into_dimensions().map_err(damaged)?;
    let most = limits::IMAGE_SIDE;
    if width.max(height) > most || width.min(height) == 0 {
        refuse!(
            "the image is {width} × {height} pixels, but a side may have 1 to {most}; resize it"
        );
    }
    Ok((width, height))
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    match format(bytes) {
        Some(format) => Ok(ImageReader::with_format(Cursor::new(bytes), format)),
        None => Err(foreign::as_image(bytes)),
    }
}

fn damaged(error: image::ImageError) -> Error {
    Error::new(format!(
        "the image is damaged ({}); copy or save it again",
        error.to_string().trim()
    ))
}

/// The decoder would paint the missing part of a JPEG grey and say nothing.
fn jpeg_ends(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // Step over the headers, whose thumbnail has an end of its own.
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4) {
        match marker {
            START_OF_SCAN => break,
            0xff => at += 1,
            _ => at += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    bytes.get(at..).is_some_and(|scans| scans.windows(2).rev().any(|pair| pair == END_OF_IMAGE))
}
