//! Which way up an image is stored.

use glam::UVec2;

/// How stored pixels are put upright: transposed first, and then mirrored.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Orientation {
    /// Whether the stored rows are columns.
    pub transposed: bool,
    pub right_to_left: bool,
    pub bottom_to_top: bool,
}

impl Orientation {
    /// Damaged metadata counts as none, as it does in a viewer.
    pub fn from_exif(exif: Option<&[u8]>) -> Self {
        let code = exif.and_then(exif_code).unwrap_or(1);
        Self {
            transposed: matches!(code, 5..=8),
            right_to_left: matches!(code, 2 | 3 | 6 | 7),
            bottom_to_top: matches!(code, 3 | 4 | 7 | 8),
        }
    }

    /// The size and the pixels, of four bytes each, as they are to be seen.
    pub fn upright(self, stored: UVec2, pixels: Vec<u8>) -> (UVec2, Vec<u8>) {
        if self == Self::default() {
            return (stored, pixels);
        }
        let size = if self.transposed { UVec2::new(stored.y, stored.x) } else { stored };
        let mut upright = Vec::with_capacity(pixels.len());
        for y in 0..size.y {
            let y = if self.bottom_to_top { size.y - 1 - y } else { y };
            for x in 0..size.x {
                let x = if self.right_to_left { size.x - 1 - x } else { x };
                let at = if self.transposed { x * stored.x + y } else { y * stored.x + x };
                upright.extend_from_slice(&pixels[4 * at as usize..][..4]);
            }
        }
        (size, upright)
    }
}

/// The orientation tag in the first directory of a TIFF structure.
fn exif_code(exif: &[u8]) -> Option<u32> {
    const TAG: u32 = 0x112;
    const ENTRY: usize = 12;
    let tiff = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let number = |bytes: &[u8]| {
        let push = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
        match tiff.starts_with(b"II") {
            true => bytes.iter().rfold(0, push),
            false => bytes.iter().fold(0, push),
        }
    };
    let (count, entries) = tiff.get(number(tiff.get(4..8)?) as usize..)?.split_at_checked(2)?;
    let mut entries = entries.chunks_exact(ENTRY).take(number(count) as usize);
    entries.find(|entry| number(&entry[..2]) == TAG).map(|entry| number(&entry[8..10]))
}
