//! WebP, lossy and lossless. An animation gives its first frame.

use super::{ColorSpace, Orientation, Stored, cut_short, damaged, to_rgba, zeros};
use crate::formats::error::Result;
use glam::UVec2;
use image_webp::WebPDecoder;
use std::io::Cursor;

const RIFF_HEADER: usize = 12;

pub(super) fn size(bytes: &[u8]) -> Result<UVec2> {
    Ok(decoder(bytes)?.dimensions().into())
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored> {
    let mut decoder = decoder(bytes)?;
    let size = UVec2::from(decoder.dimensions());
    check_frames(&bytes[RIFF_HEADER..], size, true)?;
    let mut samples = zeros(4 * size.element_product() as usize)?;
    samples.truncate(decoder.output_buffer_size().unwrap_or_default());
    decoder.read_image(&mut samples).map_err(damaged)?;
    Ok(Stored {
        rgba: to_rgba(samples, if decoder.has_alpha() { 4 } else { 3 }, u8::MAX),
        space: decoder.icc_profile().map_err(damaged)?.map_or(ColorSpace::Srgb, ColorSpace::Icc),
        orientation: Orientation::from_exif(decoder.exif_metadata().map_err(damaged)?.as_deref()),
    })
}

fn decoder(bytes: &[u8]) -> Result<WebPDecoder<Cursor<&[u8]>>> {
    let (_, whole, _) = chunk(bytes).ok_or_else(cut_short)?;
    let mut decoder = WebPDecoder::new(Cursor::new(&bytes[..8 + whole.len()])).map_err(damaged)?;
    decoder.set_memory_limit(bytes.len());
    Ok(decoder)
}

/// The crate takes memory for the size that a lossy frame claims, and only then compares it.
fn check_frames(mut chunks: &[u8], canvas: UVec2, is_outermost: bool) -> Result<()> {
    const FRAME_HEADER: usize = 16;
    while let Some((kind, contents, rest)) = chunk(chunks) {
        match (kind, contents) {
            (b"ANMF", _) if is_outermost => {
                check_frames(contents.get(FRAME_HEADER..).unwrap_or_default(), canvas, false)?
            }
            (b"VP8 ", &[_, _, _, _, _, _, a, b, c, d, ..]) => {
                let sides = [[a, b], [c, d]].map(|side| u16::from_le_bytes(side) & 0x3fff);
                if UVec2::from(sides.map(u32::from)).cmpgt(canvas).any() {
                    return Err(damaged("a frame is larger than the picture"));
                }
            }
            _ => {}
        }
        chunks = rest;
    }
    if chunks.starts_with(b"VP8") || chunks.starts_with(b"ANMF") {
        return Err(cut_short());
    }
    Ok(())
}

/// The kind and the contents of the chunk that `bytes` begin with, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
    let (kind, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (contents, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((kind, contents, rest.get(contents.len() % 2..).unwrap_or_default()))
}
