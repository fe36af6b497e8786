//! PNG.

use super::color_space::{ColorSpace, Primaries, Transfer};
use super::{Orientation, Stored, damaged, to_rgba, zeros};
use crate::document::Image;
use crate::formats::error::{Error, Result, refuse};
use crate::formats::limits;
use glam::{UVec2, Vec2};
use png::{BitDepth, ColorType, Transformations};
use std::io::Cursor;

pub(super) fn size(bytes: &[u8]) -> Result<UVec2> {
    Ok(reader(bytes)?.info().size().into())
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored> {
    let mut reader = reader(bytes)?;
    let mut samples = zeros(reader.output_buffer_size().unwrap_or_default())?;
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let (info, channels) = (reader.info(), frame.color_type.samples());
    let mut space = color_space(info);
    if frame.bit_depth == BitDepth::Sixteen {
        let wide = samples.as_chunks().0.iter().copied().map(u16::from_be_bytes);
        if let ColorSpace::Described { exact, .. } = &mut space {
            *exact = Some(to_rgba(wide.clone().collect(), channels, u16::MAX));
        }
        samples = wide.map(|sample| ((u32::from(sample) + 128) / 257) as u8).collect();
    }
    let orientation = Orientation::from_exif(info.exif_metadata.as_deref());
    Ok(Stored { rgba: to_rgba(samples, channels, u8::MAX), space, orientation })
}

fn reader(bytes: &[u8]) -> Result<png::Reader<Cursor<&[u8]>>> {
    // It bounds a row and the compressed chunks beside the pixels, such as a profile.
    let limits = png::Limits { bytes: limits::ASSET_BYTES / 32 + bytes.len() };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.read_info().map_err(damaged)
}

/// The first of cICP, iCCP, sRGB, and gAMA with cHRM, as the specification ranks them.
fn color_space(info: &png::Info) -> ColorSpace {
    let coded = info.coding_independent_code_points.and_then(|codes| {
        Some((Transfer::coded(codes.transfer_function)?, Primaries::coded(codes.color_primaries)?))
    });
    let (transfer, primaries) = match (coded, &info.icc_profile, info.srgb) {
        (Some(coded), ..) => coded,
        (_, Some(profile), _) => return ColorSpace::Icc(profile.to_vec()),
        (.., Some(_)) => return ColorSpace::Srgb,
        _ => {
            // Programs write 1/2.2 to mean sRGB.
            let gamma = info.gama_chunk.map(|gamma| 1.0 / gamma.into_value());
            let gamma = gamma.filter(|gamma| gamma.is_finite() && (gamma - 2.2).abs() > 0.05);
            let primaries = info.chrm_chunk.map(|all| {
                let points = [all.red, all.green, all.blue, all.white];
                Primaries(points.map(|(x, y)| Vec2::new(x.into_value(), y.into_value())))
            });
            (gamma.map_or(Transfer::Srgb, Transfer::Gamma), primaries.unwrap_or(Primaries::SRGB))
        }
    };
    ColorSpace::Described { transfer, primaries, exact: None }
}

/// The bytes of a PNG file.
pub fn encode_png(image: &Image) -> Result<Vec<u8>> {
    let Image { width, height, rgba } = image;
    if rgba.len() as u128 != 4 * u128::from(*width) * u128::from(*height) || rgba.is_empty() {
        refuse!("{} bytes are not an image of {width} × {height} RGBA pixels", rgba.len());
    }
    let write = |color, samples: &[u8]| {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, *width, *height);
        encoder.set_color(color);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Adaptive);
        encoder.write_header()?.write_image_data(samples)?;
        Ok::<_, png::EncodingError>(png)
    };
    if rgba.chunks_exact(4).all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<u8> = rgba.chunks_exact(4).flat_map(|p| [p[0], p[1], p[2]]).collect();
        write(ColorType::Rgb, &rgb)
    } else {
        write(ColorType::Rgba, rgba)
    }
    .map_err(|error| Error::new(format!("the image cannot be a PNG: {error}")))
}
