//! Converts an image's colours to sRGB. Those outside it are clipped.

use crate::document::Color;
use glam::{Vec2, Vec3};
use qcms::{CIE_xyY, CIE_xyYTRIPLE, DataType, Intent, Profile, Transform};

/// What a file says that its samples mean.
#[derive(Default)]
pub(super) enum ColorSpace {
    #[default]
    Srgb,
    /// A profile. One that cannot be used counts as sRGB, as it does in a viewer.
    Icc(Vec<u8>),
    Described {
        transfer: Transfer,
        primaries: Primaries,
        /// The RGBA samples, if they have 16 bits. Rounding them first would band the shadows.
        exact: Option<Vec<u16>>,
    },
}

/// The curve from a sample to an amount of light.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Transfer {
    Srgb,
    Gamma(f32),
    /// The perceptual quantiser of BT.2100.
    Pq,
    /// The hybrid log-gamma of BT.2100.
    Hlg,
}

/// The chromaticities of red, green, blue and white.
#[derive(Clone, Copy)]
pub(super) struct Primaries(pub [Vec2; 4]);

impl ColorSpace {
    pub fn convert_to_srgb(self, rgba: &mut [u8]) {
        match self {
            Self::Srgb => {}
            Self::Icc(profile) => _ = apply_profile(&profile, rgba),
            Self::Described { transfer, primaries, exact } => {
                if transfer != Transfer::Srgb {
                    transfer.apply(exact.as_deref(), rgba);
                }
                primaries.apply(rgba);
            }
        }
    }
}

impl Transfer {
    /// By its number in ITU-T H.273.
    pub fn coded(code: u8) -> Option<Self> {
        Some(match code {
            // Computers show video's curve as sRGB.
            1 | 6 | 13 | 14 | 15 => Self::Srgb,
            4 => Self::Gamma(2.2),
            5 => Self::Gamma(2.8),
            8 => Self::Gamma(1.0),
            16 => Self::Pq,
            18 => Self::Hlg,
            _ => return None,
        })
    }

    /// The HDR curves give 1 at the white of a page, which BT.2408 puts at 203 cd/m².
    fn light(self, sample: f32) -> f32 {
        match self {
            Self::Srgb => Color::from_srgb(Vec3::splat(sample)).linear().x,
            Self::Gamma(gamma) => sample.powf(gamma),
            Self::Pq => {
                let root = sample.powf(1.0 / 78.84375);
                let ratio = (root - 0.8359375).max(0.0) / (18.851_563 - 18.6875 * root);
                ratio.powf(1.0 / 0.159_301_76) * 10_000.0 / 203.0
            }
            Self::Hlg => {
                let scene = match sample {
                    ..=0.5 => sample * sample / 3.0,
                    _ => (((sample - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0,
                };
                scene.powf(1.2) * 1000.0 / 203.0
            }
        }
    }

    /// Puts the samples on sRGB's curve.
    fn apply(self, exact: Option<&[u16]>, rgba: &mut [u8]) {
        let white = if exact.is_some() { u16::MAX } else { u8::MAX.into() };
        let light = |sample| Vec3::splat(self.light(f32::from(sample) / f32::from(white)));
        let table: Vec<u8> = (0..=white).map(|at| Color::from_linear(light(at)).0[0]).collect();
        for (at, sample) in rgba.iter_mut().enumerate().filter(|(at, _)| at % 4 != 3) {
            *sample = table[exact.map_or(usize::from(*sample), |exact| exact[at].into())];
        }
    }
}

impl Primaries {
    pub const SRGB: Self = Self::with_d65([0.64, 0.33, 0.3, 0.6, 0.15, 0.06]);

    const fn with_d65([rx, ry, gx, gy, bx, by]: [f32; 6]) -> Self {
        Self([Vec2::new(rx, ry), Vec2::new(gx, gy), Vec2::new(bx, by), Vec2::new(0.3127, 0.329)])
    }

    /// By their number in ITU-T H.273: those of sRGB, BT.2020 and Display P3.
    pub fn coded(code: u8) -> Option<Self> {
        match code {
            1 => Some(Self::SRGB),
            9 => Some(Self::with_d65([0.708, 0.292, 0.17, 0.797, 0.131, 0.046])),
            12 => Some(Self::with_d65([0.68, 0.32, 0.265, 0.69, 0.15, 0.06])),
            _ => None,
        }
    }

    /// Converts samples that are on sRGB's curve already.
    fn apply(self, rgba: &mut [u8]) -> Option<()> {
        if self.0.iter().zip(Self::SRGB.0).all(|(own, srgb)| own.abs_diff_eq(srgb, 0.002)) {
            return Some(());
        }
        let [red, green, blue, white] =
            self.0.map(|point| CIE_xyY { x: point.x.into(), y: point.y.into(), Y: 1.0 });
        let light = |level| (Transfer::Srgb.light(level as f32 / 255.0) * 65535.0).round() as u16;
        let curve: Vec<u16> = (0..256).map(light).collect();
        let primaries = CIE_xyYTRIPLE { red, green, blue };
        let profile = Profile::new_rgb_with_table(white, primaries, &curve)?;
        to_srgb(&profile, DataType::RGBA8, DataType::RGBA8)?.apply(rgba);
        Some(())
    }
}

fn apply_profile(icc: &[u8], rgba: &mut [u8]) -> Option<()> {
    let profile = Profile::new_from_slice(icc, true)?;
    match icc.get(16..20)? {
        b"RGB " => {
            let transform = to_srgb(&profile, DataType::RGBA8, DataType::RGBA8)?;
            // Most profiles are some maker's sRGB, and converting would only add rounding errors.
            let probe = |n: u32| [n % 16, n / 16 % 16, n / 256, 15].map(|step| 17 * step as u8);
            let before: Vec<u8> = (0..4096).flat_map(probe).collect();
            let mut after = before.clone();
            transform.apply(&mut after);
            if before.iter().zip(after).any(|(before, after)| before.abs_diff(after) > 2) {
                transform.apply(rgba);
            }
        }
        b"GRAY" => {
            let (levels, mut table): (Vec<u8>, _) = ((0..=u8::MAX).collect(), [0; 3 * 256]);
            to_srgb(&profile, DataType::Gray8, DataType::RGB8)?.convert(&levels, &mut table);
            for sample in rgba.chunks_exact_mut(4).flat_map(|pixel| &mut pixel[..3]) {
                *sample = table[3 * usize::from(*sample)];
            }
        }
        _ => {}
    }
    Some(())
}

/// RGB from a JPEG's CMYK, where 255 is no ink.
pub(super) fn inks_to_srgb(mut cmyk: Vec<u8>, icc: Option<&[u8]>) -> Vec<u8> {
    let profile = icc.filter(|icc| has_ink_table(icc) == Some(true));
    let profile = profile.and_then(|icc| Profile::new_from_slice(icc, false));
    let Some(transform) = profile.and_then(|it| to_srgb(&it, DataType::CMYK, DataType::RGB8))
    else {
        let under = |ink: u8, black: u8| ((u32::from(ink) * u32::from(black) + 127) / 255) as u8;
        let pixels = cmyk.as_chunks().0.iter();
        return pixels.flat_map(|&[c, m, y, k]| [c, m, y].map(|ink| under(ink, k))).collect();
    };
    cmyk.iter_mut().for_each(|ink| *ink = !*ink);
    let mut rgb = vec![0; cmyk.len() / 4 * 3];
    transform.convert(&cmyk, &mut rgb);
    // Black point compensation: viewers show the darkest that the press can print as black.
    let mut darkest = [0; 3];
    transform.convert(&[u8::MAX; 4], &mut darkest);
    let black = Color(darkest).linear().dot(Vec3::new(0.2126, 0.7152, 0.0722)).min(0.1);
    let stretch = |level| Color::from_linear((Color([level; 3]).linear() - black) / (1.0 - black));
    let table: Vec<u8> = (0..=u8::MAX).map(|level| stretch(level).0[0]).collect();
    rgb.iter_mut().for_each(|level| *level = table[usize::from(*level)]);
    rgb
}

/// Whether a profile is for CMYK and has a table from four inks. qcms panics on any other table.
fn has_ink_table(icc: &[u8]) -> Option<bool> {
    let tag = icc.get(132..)?.chunks_exact(12).find(|tag| tag.starts_with(b"A2B0"))?;
    let table = icc.get(u32::from_be_bytes(*tag[4..].first_chunk()?) as usize..)?;
    let has_four_inputs = matches!(table, [b'm', b'f', b't', _, _, _, _, _, 4, 3, 2..=255, ..]);
    Some(&icc[16..20] == b"CMYK" && has_four_inputs)
}

fn to_srgb(profile: &Profile, from: DataType, to: DataType) -> Option<Transform> {
    let mut srgb = Profile::new_sRGB();
    srgb.precache_output_transform();
    Transform::new_to(profile, &srgb, from, to, Intent::Perceptual)
}
