//! KTX2 with Basis Universal's ETC1S or UASTC, or plain bytes. Only the largest level is read.

use super::{Orientation, Stored, cut_short, damaged, to_rgba, zeros};
use crate::formats::error::{Result, refuse};
use basisu::basislz::decoder::BitwiseDecoder;
use basisu::basislz::etc1s::Etc1sTranscoder;
use basisu::basislz::huffman::{FAST_LOOKUP_BITS, HuffmanDecodingTable};
use glam::UVec2;
use ruzstd::decoding::StreamingDecoder;
use std::{borrow::Cow, io::Read};

// Where the header has its fields.
const VULKAN_FORMAT: usize = 12;
const WIDTH: usize = 20;
const HEIGHT: usize = 24;
const DEPTH: usize = 28;
const LAYERS: usize = 32;
const FACES: usize = 36;
const LEVELS: usize = 40;
const SUPERCOMPRESSION: usize = 44;
const DESCRIPTOR: usize = 48;
const KEYS: usize = 56;
const GLOBAL_DATA: usize = 64;
const FIRST_LEVEL: usize = 80;

const ZSTANDARD: usize = 2;

#[derive(Clone, Copy)]
enum Encoding {
    Etc1s,
    Uastc,
    Plain { channels: usize },
}

pub(super) fn size(bytes: &[u8]) -> Result<UVec2> {
    encoding(bytes)?;
    check_kind(bytes)?;
    Ok(UVec2::new(word(bytes, WIDTH)? as u32, word(bytes, HEIGHT)? as u32))
}

/// Refuses a file whose header is whole, and says that it holds what cannot be decoded.
pub(super) fn check_kind(bytes: &[u8]) -> Result<()> {
    let is_above = |at, most| word(bytes, at).is_ok_and(|count| count > most);
    let kind = match encoding(bytes) {
        Ok(None) => "in neither ETC1S nor UASTC",
        _ if is_above(DEPTH, 1) || is_above(LAYERS, 1) || is_above(FACES, 1) => {
            "with several faces or layers"
        }
        _ => return Ok(()),
    };
    refuse!("it is a KTX2 image {kind}, which cannot be read; save it as PNG or JPEG")
}

fn encoding(bytes: &[u8]) -> Result<Option<Encoding>> {
    let model = word(span(bytes, DESCRIPTOR, 4)?, 12)? & 0xff;
    Ok(Some(match (word(bytes, VULKAN_FORMAT)?, model, word(bytes, SUPERCOMPRESSION)?) {
        (0, 163, 1) => Encoding::Etc1s,
        (0, 166, 0 | ZSTANDARD) => Encoding::Uastc,
        (23 | 29, _, 0 | ZSTANDARD) => Encoding::Plain { channels: 3 },
        (37 | 43, _, 0 | ZSTANDARD) => Encoding::Plain { channels: 4 },
        _ => return Ok(None),
    }))
}

pub(super) fn read(bytes: &[u8]) -> Result<Stored> {
    let size = size(bytes)?;
    let rgba = match encoding(bytes)? {
        Some(Encoding::Plain { channels }) => {
            let samples = level(bytes, channels * size.element_product() as usize)?;
            to_rgba(samples.into_owned(), channels, u8::MAX)
        }
        Some(Encoding::Uastc) => uastc(bytes, size)?,
        _ => etc1s(bytes, size)?,
    };
    const KEY: &[u8] = b"KTXorientation\0";
    let mut entries = span(bytes, KEYS, 4)?.windows(KEY.len() + 2);
    let directions = entries.find_map(|entry| entry.strip_prefix(KEY)).unwrap_or(b"rd");
    let (right_to_left, bottom_to_top) = (directions[0] == b'l', directions[1] == b'u');
    let orientation = Orientation { transposed: false, right_to_left, bottom_to_top };
    Ok(Stored { rgba, orientation, ..Stored::default() })
}

/// The largest level, which must have `length` bytes once it is decompressed.
fn level(bytes: &[u8], length: usize) -> Result<Cow<'_, [u8]>> {
    let mut level = Cow::from(span(bytes, FIRST_LEVEL, 8)?);
    if word(bytes, SUPERCOMPRESSION)? == ZSTANDARD {
        let window = length.next_power_of_two().max(8 << 20) as u64;
        let stream = StreamingDecoder::new_with_max_window_size(&level[..], window);
        let mut plain = Vec::new();
        stream
            .map_err(damaged)?
            .take(length as u64 + 1)
            .read_to_end(&mut plain)
            .map_err(damaged)?;
        level = plain.into();
    }
    if level.len() != length {
        return Err(damaged("its pixels do not match its size"));
    }
    Ok(level)
}

fn uastc(bytes: &[u8], size: UVec2) -> Result<Vec<u8>> {
    let (width, height) = (size.x as usize, size.y as usize);
    let blocks = level(bytes, 16 * width.div_ceil(4) * height.div_ceil(4))?;
    let mut rgba = zeros(4 * width * height)?;
    let pixels = rgba.as_chunks_mut().0;
    for (number, block) in blocks.as_chunks().0.iter().enumerate() {
        let colors = basisu::uastc::unpack::unpack_uastc(block, false);
        let colors = colors.ok_or_else(|| damaged("a block is not UASTC"))?;
        let (left, top) = (4 * (number % width.div_ceil(4)), 4 * (number / width.div_ceil(4)));
        for (y, row) in (top..height).zip(colors.chunks_exact(4)) {
            (left..width).zip(row).for_each(|(x, color)| pixels[y * width + x] = color.c);
        }
    }
    Ok(rgba)
}

fn etc1s(bytes: &[u8], size: UVec2) -> Result<Vec<u8>> {
    const FIRST_IMAGE: usize = 20;
    const IMAGE: usize = 20;
    let global = span(bytes, GLOBAL_DATA, 8)?;
    let books = global.get(FIRST_IMAGE + IMAGE * word(bytes, LEVELS)?.clamp(1, 32)..);
    let mut books = books.ok_or_else(cut_short)?;
    let mut book = |at| books.split_off(..word(global, at)?).ok_or_else(cut_short);
    let (endpoints, selectors, tables) = (book(4)?, book(8)?, book(12)?);
    let (counts, mut codec) = (word(global, 0)? as u32, Etc1sTranscoder::new());
    // The selectors have a table, unless the third of the flags before it says that they are raw.
    let selector_tables = usize::from(selectors.first().is_some_and(|flags| flags & 4 == 0));
    let is_sound = has_sound_tables(endpoints, 0, 4)
        && has_sound_tables(selectors, 3, selector_tables)
        && has_sound_tables(tables, 0, 4)
        && codec.decode_palettes(counts & 0xffff, endpoints, counts >> 16, selectors)
        && codec.decode_tables(tables);
    if !is_sound {
        return Err(damaged("its codebooks are not ETC1S"));
    }

    let level = span(bytes, FIRST_LEVEL, 8)?;
    let slice = |at| {
        let (start, length) = (word(global, at)?, word(global, at + 4)?);
        level.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(cut_short)
    };
    let (color, alpha) = (slice(FIRST_IMAGE + 4)?, slice(FIRST_IMAGE + 12)?);
    let (UVec2 { x, y }, mut rgba) = ((size + 3) / 4, zeros(4 * size.element_product() as usize)?);
    let done = match alpha {
        [] => codec.transcode_slice_rgba32(color, x, y, size.x, size.y, None, &mut rgba),
        _ => codec.transcode_image_rgba32(color, alpha, x, y, size.x, size.y, None, &mut rgba),
    };
    done.map(|()| rgba).ok_or_else(|| damaged("its blocks are not ETC1S"))
}

/// Whether `count` Huffman tables follow `skipped` bits. The crate panics on a lone long code.
fn has_sound_tables(bytes: &[u8], skipped: u32, count: usize) -> bool {
    let (mut bits, mut table) = (BitwiseDecoder::new(bytes), HuffmanDecodingTable::new());
    bits.get_bits(skipped);
    (0..count).all(|_| {
        let is_read = bits.read_huffman_table(&mut table);
        let mut used = table.code_sizes.iter().filter(|&&size| size > 0);
        let is_short = used.next().is_none_or(|&size| u32::from(size) <= FAST_LOOKUP_BITS);
        is_read && (is_short || used.next().is_some())
    })
}

fn word(bytes: &[u8], at: usize) -> Result<usize> {
    let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
    Ok(u32::from_le_bytes(*word) as usize)
}

/// The part of the file whose offset and length, of `width` bytes each, are at `at`.
///
/// No file within the limits needs more than the low four.
fn span(bytes: &[u8], at: usize, width: usize) -> Result<&[u8]> {
    let (start, length) = (word(bytes, at)?, word(bytes, at + width)?);
    bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(cut_short)
}
