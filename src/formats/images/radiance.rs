//! Radiance HDR, whose pixels are three mantissas and the exponent that they share.

use super::{Orientation, Stored, cut_short, damaged};
use crate::document::Color;
use crate::formats::error::{Result, refuse};
use glam::{UVec2, Vec3};

struct Header<'a> {
    size: UVec2,
    orientation: Orientation,
    rows: &'a [u8],
}

pub(super) fn size(bytes: &[u8]) -> Result<UVec2> {
    Ok(header(bytes)?.size)
}

/// Its pixels in sRGB, clipped at white.
pub(super) fn read(bytes: &[u8]) -> Result<Stored> {
    let header = header(bytes)?;
    let mut rgba = pixels(&header)?;
    let level = |[mantissa, exponent]: [u8; 2]| {
        Color::from_linear(unpack([mantissa, mantissa, mantissa, exponent])).0[0]
    };
    let table: Vec<u8> = (0..=u16::MAX).map(|both| level(both.to_le_bytes())).collect();
    for pixel in rgba.as_chunks_mut().0 {
        let [red, green, blue, exponent] = *pixel;
        let level = |mantissa| table[usize::from(u16::from_le_bytes([mantissa, exponent]))];
        *pixel = [level(red), level(green), level(blue), u8::MAX];
    }
    Ok(Stored { rgba, orientation: header.orientation, ..Stored::default() })
}

pub(super) fn light(bytes: &[u8]) -> Result<(UVec2, Vec<Vec3>)> {
    let header = header(bytes)?;
    let (size, pixels) = header.orientation.upright(header.size, pixels(&header)?);
    Ok((size, pixels.as_chunks().0.iter().copied().map(unpack).collect()))
}

fn unpack([red, green, blue, exponent]: [u8; 4]) -> Vec3 {
    // An exponent of 128 is 1/256 for each step of a mantissa. The least ones are black.
    let step = f32::from_bits(u32::from(exponent.saturating_sub(9)) << 23);
    Vec3::new(red.into(), green.into(), blue.into()) * step
}

fn header(mut rest: &[u8]) -> Result<Header<'_>> {
    let mut line = || {
        let end = rest.iter().position(|&byte| byte == b'\n').ok_or_else(cut_short)?;
        rest.split_off(..=end).map(<[u8]>::trim_ascii).ok_or_else(cut_short)
    };
    loop {
        match line()? {
            b"" => break,
            b"FORMAT=32-bit_rle_xyze" => {
                refuse!("it is an HDR image in XYZ colours, which cannot be read; save it in RGB")
            }
            _ => {}
        }
    }
    let words: Vec<_> = str::from_utf8(line()?).unwrap_or_default().split(' ').take(5).collect();
    let (y, x, transposed) = match words[..] {
        [y @ ("-Y" | "+Y"), _, x @ ("-X" | "+X"), _] => (y, x, false),
        [x @ ("-X" | "+X"), _, y @ ("-Y" | "+Y"), _] => (y, x, true),
        _ => return Err(damaged("it does not give its size")),
    };
    let size = UVec2::new(words[3].parse().map_err(damaged)?, words[1].parse().map_err(damaged)?);
    let orientation =
        Orientation { transposed, right_to_left: x == "-X", bottom_to_top: y == "+Y" };
    Ok(Header { size, orientation, rows: rest })
}

/// Memory is taken a row at a time, so a header cannot ask for more than the file fills.
fn pixels(&Header { size, rows: mut rest, .. }: &Header) -> Result<Vec<u8>> {
    let (mut all, mut row) = (Vec::new(), vec![[0; 4]; size.x as usize]);
    for _ in 0..size.y {
        match *rest {
            [2, 2, high @ ..128, low, ref runs @ ..] if row.len() >= 8 => {
                if usize::from(u16::from_be_bytes([high, low])) != row.len() {
                    return Err(damaged("a row has the wrong length"));
                }
                rest = runs;
                (0..4).try_for_each(|channel| read_channel(&mut rest, &mut row, channel))?;
            }
            _ => read_whole_pixels(&mut rest, &mut row)?,
        }
        if all.try_reserve(4 * row.len()).is_err() {
            refuse!("there is not enough memory for the image; resize it");
        }
        all.extend_from_slice(row.as_flattened());
    }
    Ok(all)
}

fn read_channel(rest: &mut &[u8], mut row: &mut [[u8; 4]], channel: usize) -> Result<()> {
    while !row.is_empty() {
        let code = usize::from(*rest.split_off_first().ok_or_else(cut_short)?);
        let (count, given) = if code > 128 { (code - 128, 1) } else { (code, code) };
        let values = rest.split_off(..given).ok_or_else(cut_short)?;
        let run =
            row.split_off_mut(..count).ok_or_else(|| damaged("a run passes its row's end"))?;
        run.iter_mut().zip(values.iter().cycle()).for_each(|(pixel, &it)| pixel[channel] = it);
    }
    Ok(())
}

/// The older form, where a pixel of three ones repeats the one before.
fn read_whole_pixels(rest: &mut &[u8], mut row: &mut [[u8; 4]]) -> Result<()> {
    let (mut last, mut shift) = ([0; 4], 0);
    while !row.is_empty() {
        let (&pixel, after) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let count;
        (*rest, count, last, shift) = match pixel {
            [1, 1, 1, times] => (after, usize::from(times) << shift, last, 16.min(shift + 8)),
            _ => (after, 1, pixel, 0),
        };
        row.split_off_mut(..count).ok_or_else(|| damaged("a run passes its row's end"))?.fill(last);
    }
    Ok(())
}
