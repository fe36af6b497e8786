//! Patterns as colour and as relief: the twin of `shaders/pattern/surface.glsl`.
//!
//! Each packs one row of its own and then its pattern, so `&rows[1..]` is the pattern's rows.

use super::color::decode_srgb;
use super::rows::{row_of, words};
use super::sample::sample_over;
use super::{Color, Pattern, PerDimension, Source};
use crate::parameter::{Invalid, parameters};
use glam::{Vec2, Vec3, Vec4};

parameters! {
    /// A pattern that colours a surface.
    pub struct Paint {
        /// The pattern.
        pattern: Pattern = Pattern::default();
        /// Colours spread evenly from the least height to the greatest, and blended in sRGB.
        /// With none, each source has colours of its own.
        ramp: Vec<Color> = Vec::new();
        /// Whether it is worked out at the vertices and blended between, which is cheaper.
        per_vertex: bool = false;
    }
    checked by Paint::check_ramp;
}

impl Paint {
    /// The most colours in a ramp.
    pub const MOST_COLORS: usize = 64;

    /// Whether it depends on the time.
    pub fn animated(&self) -> bool {
        self.pattern.animated()
    }

    /// Appends the rows that [`paint_color`] and the shaders read, at `time` in seconds.
    #[doc(hidden)]
    pub fn pack(&self, time: f64, rows: &mut Vec<Vec4>) {
        let (start, ramp) = (rows.len(), self.colors());
        rows.push(Vec4::ZERO);
        self.pattern.pack(time, rows);
        let (ramp_row, least) = ((rows.len() - start) as u32, *self.pattern.range().start());
        rows[start] =
            row_of([ramp_row, ramp.len() as u32, least.to_bits(), self.per_vertex.into()]);
        rows.extend(ramp.iter().map(|color| color.srgb().extend(1.0)));
    }

    /// The ramp in use. With none, the channels are the colour.
    fn colors(&self) -> &[Color] {
        const RED_TO_WHITE: &[Color] = &[Color::hex(0xff0000), Color::BLACK, Color::WHITE];
        const GREEN_TO_WHITE: &[Color] = &[Color::hex(0x00ff00), Color::BLACK, Color::WHITE];
        match self.pattern.layer.source {
            _ if !self.ramp.is_empty() || self.pattern.layer.shader.is_some() => &self.ramp,
            Source::SineWaves => GREEN_TO_WHITE,
            Source::ValueNoise | Source::GradientNoise if self.pattern.channels == 1 => {
                RED_TO_WHITE
            }
            _ => &[],
        }
    }

    fn check_ramp(&self) -> Result<(), Invalid> {
        let (found, most) = (self.ramp.len(), Self::MOST_COLORS);
        if found <= most {
            return Ok(());
        }
        Err(Invalid::new("ramp", format!("has {found} colours, but may have at most {most}")))
    }
}

/// The linear colour of the [`Paint`] in `rows`, for a pixel that is `footprint` wide on each axis.
pub fn paint_color(rows: &[Vec4], point: Vec3, footprint: Vec3) -> Vec3 {
    let (header, least) = (words(rows[0]), rows[0].z);
    let sample = sample_over(&rows[1..], point, footprint);
    let ramp = &rows[header.x as usize..][..header.y as usize];
    let Some(last) = ramp.len().checked_sub(1) else { return decode_srgb(sample.value.truncate()) };
    let place = ((sample.height() - least) / (1.0 - least)).clamp(0.0, 1.0) * last as f32;
    let (below, above) = (ramp[place as usize], ramp[last.min(place as usize + 1)]);
    decode_srgb(below.lerp(above, place.fract()).truncate())
}

parameters! {
    /// A pattern that tilts a surface's shading as if it were raised, without moving it.
    pub struct Bump {
        /// The pattern.
        pattern: Pattern = Pattern::default();
        /// How far a height of 1 seems to be raised, in metres.
        amount: f32 = 0.01, within -1.0..=1.0;
        /// A factor on the slope along each of the pattern's dimensions.
        bumpiness: PerDimension = PerDimension::All(1.0), within -100.0..=100.0;
        /// Whether it is worked out at the vertices and blended between, which is cheaper.
        per_vertex: bool = false;
    }
    checked by Bump::check_dimensions;
}

impl Bump {
    /// Whether it depends on the time.
    pub fn animated(&self) -> bool {
        self.pattern.animated()
    }

    /// Appends the rows that [`bump_slope`] and the shaders read, at `time` in seconds.
    #[doc(hidden)]
    pub fn pack(&self, time: f64, rows: &mut Vec<Vec4>) {
        let gain = self.amount * self.bumpiness.spread(self.pattern.dimensions());
        let [x, y, z] = gain.to_array().map(f32::to_bits);
        rows.push(row_of([x, y, z, self.per_vertex.into()]));
        self.pattern.pack(time, rows);
    }

    /// Gives `bumpiness` as many numbers as its pattern has dimensions, with the same effect.
    pub(crate) fn fit_bumpiness(&mut self) {
        if self.check_dimensions().is_err() {
            let each = self.bumpiness.spread(3);
            let is_flat = self.pattern.dimensions() == 2;
            self.bumpiness = if is_flat { each.truncate().into() } else { each.into() };
        }
    }

    fn check_dimensions(&self) -> Result<(), Invalid> {
        self.pattern.check_fit("bumpiness", self.bumpiness)
    }
}

/// How many metres the [`Bump`] in `rows` rises for each unit along its pattern's axes.
pub fn bump_slope(rows: &[Vec4], point: Vec3, footprint: Vec3) -> Vec3 {
    rows[0].truncate() * sample_over(&rows[1..], point, footprint).slope()
}

/// The unit `normal` of a surface, tilted as if it rose by `slopes` over two `steps` along it.
///
/// It is exact on a plane, and first-order on a curved surface.
pub fn bump_normal(normal: Vec3, steps: [Vec3; 2], slopes: Vec2) -> Vec3 {
    let [a, b] = steps;
    let area = a.cross(b).dot(normal);
    if area.abs() < 1e-12 {
        return normal;
    }
    (normal - (slopes.x * b.cross(normal) + slopes.y * normal.cross(a)) / area).normalize_or(normal)
}
