//! JPEG, in grey, RGB or the four inks of print.

use super::color_space::{ColorSpace, inks_to_srgb};
use super::{Orientation, Stored, cut_short, damaged, to_rgba, zeros};
use crate::formats::error::Result;
use glam::UVec2;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace::{CMYK, RGB, YCCK};
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace, options::DecoderOptions};

pub(super) fn size(bytes: &[u8]) -> Result<UVec2> {
    let info = headers(bytes, RGB)?.info();
    Ok(info.map(|info| UVec2::new(info.width.into(), info.height.into())).unwrap_or_default())
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored> {
    if !ends(bytes) {
        return Err(cut_short());
    }
    let mut decoder = headers(bytes, RGB)?;
    let has_inks = matches!(decoder.input_colorspace(), Some(CMYK | YCCK));
    if has_inks {
        decoder = headers(bytes, CMYK)?;
    }
    let mut samples = zeros(decoder.output_buffer_size().unwrap_or_default())?;
    decoder.decode_into(&mut samples).map_err(damaged)?;
    let mut profile = decoder.icc_profile();
    if has_inks {
        samples = inks_to_srgb(samples, profile.take().as_deref());
    }
    Ok(Stored {
        rgba: to_rgba(samples, 3, u8::MAX),
        space: profile.map_or(ColorSpace::Srgb, ColorSpace::Icc),
        orientation: Orientation::from_exif(decoder.exif().map(Vec::as_slice)),
    })
}

/// A decoder that has read the headers.
fn headers(bytes: &[u8], output: colorspace::ColorSpace) -> Result<JpegDecoder<ZCursor<&[u8]>>> {
    // Our own limit on the size has the better message.
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = options.set_strict_mode(false).jpeg_set_out_colorspace(output);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    Ok(decoder)
}

/// The decoder would paint the missing part of a JPEG grey and say nothing.
fn ends(bytes: &[u8]) -> bool {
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
