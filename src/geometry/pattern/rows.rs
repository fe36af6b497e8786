//! A pattern at one moment, as the parameter rows that `shaders/pattern/pattern.glsl` reads.
//!
//! | Row | x, y, z | w |
//! | --- | --- | --- |
//! | 0 | the seed, the main layer's [`Mode`], the curl's | the curl's reach |
//! | 1 + 3o | octave o's frequency | its weight |
//! | 2 + 3o | the fraction of a cell that it has slid by | the fraction of a time step |
//! | 3 + 3o | the whole cells that it has slid by | the whole time steps |
//!
//! The curl's octaves follow the main layer's, and then come the rows of any shader of either.
//! Everything that grows with time is split into whole and fraction in double precision, so single
//! precision is as good after a year as at the start.

use super::{Layer, Pattern, Smoothness, Source, Wave};
use crate::geometry::interface::shared;
use glam::{DVec3, UVec4, Vec3, Vec4};

/// Past this, single precision cannot tell one cell of a unit from the next.
const MOST_FREQUENCY: f64 = (1 << 24) as f64;

shared! {
    pub(super) fn declare;
    pub(super) const ROWS_PER_OCTAVE: usize = 3;
    /// Added to an octave's number in a curl, so that it hashes unlike the main layer's.
    pub(super) const CURL_KEY: usize = 256;

    const MODE_FIELD_MASK: u32 = 15;
    const MODE_OCTAVES_SHIFT: u32 = 0;
    const MODE_CHANNELS_SHIFT: u32 = 4;
    const MODE_SOURCE_SHIFT: u32 = 8;
    /// Of the wave for sine waves, and otherwise of the smoothness.
    const MODE_STYLE_SHIFT: u32 = 12;
    pub(super) const MODE_SOLID: u32 = 1 << 16;
    pub(super) const MODE_TILING: u32 = 1 << 17;
    pub(super) const MODE_ANIMATING: u32 = 1 << 18;
    pub(super) const MODE_STAGGERED: u32 = 1 << 19;
    pub(super) const MODE_USER: u32 = 1 << 20;
}

/// A layer's counts, choices and flags, as bit fields of one word. Zero is no layer.
#[derive(Clone, Copy)]
pub(super) struct Mode(pub u32);

impl Mode {
    fn new(pattern: &Pattern, layer: &Layer, channels: u32) -> Self {
        let waves = layer.source == Source::SineWaves;
        let style = if waves { layer.wave as u32 } else { layer.smoothness as u32 };
        let flags = (MODE_SOLID * u32::from(pattern.dimensions() == 3))
            | (MODE_TILING * u32::from(pattern.tiling))
            | (MODE_ANIMATING * u32::from(pattern.animating))
            | (MODE_USER * u32::from(layer.shader.is_some()))
            | (MODE_STAGGERED * u32::from(layer.staggered || layer.source != Source::Hash));
        let fields = (layer.octaves.clamp(1, 10) << MODE_OCTAVES_SHIFT)
            | (channels << MODE_CHANNELS_SHIFT)
            | ((layer.source as u32) << MODE_SOURCE_SHIFT)
            | (style << MODE_STYLE_SHIFT);
        Self(fields | flags)
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn octaves(self) -> usize {
        self.field(MODE_OCTAVES_SHIFT)
    }

    pub fn channels(self) -> u32 {
        self.field(MODE_CHANNELS_SHIFT) as u32
    }

    pub fn source(self) -> Source {
        Source::ALL[self.field(MODE_SOURCE_SHIFT)]
    }

    pub fn smoothness(self) -> Smoothness {
        Smoothness::ALL[self.field(MODE_STYLE_SHIFT)]
    }

    pub fn wave(self) -> Wave {
        Wave::ALL[self.field(MODE_STYLE_SHIFT)]
    }

    fn field(self, shift: u32) -> usize {
        ((self.0 >> shift) & MODE_FIELD_MASK) as usize
    }
}

pub(super) fn words(row: Vec4) -> UVec4 {
    bytemuck::cast(row)
}

pub(super) fn row_of(words: [u32; 4]) -> Vec4 {
    bytemuck::cast(words)
}

impl Pattern {
    /// Appends the rows that [`super::sample`] and the shaders read, at `time` in seconds.
    #[doc(hidden)]
    pub fn pack(&self, time: f64, rows: &mut Vec<Vec4>) {
        let curl = self.curl.as_ref().map(|curl| (&curl.layer, self.reach(curl)));
        let curl = curl.filter(|(_, reach)| *reach != 0.0);
        let main_mode = Mode::new(self, &self.layer, self.channel_count());
        let curl_mode = curl.map_or(Mode(0), |(layer, _)| Mode::new(self, layer, 1));
        let reach = curl.map_or(0.0, |(_, reach)| reach);
        rows.push(row_of([self.seed, main_mode.0, curl_mode.0, reach.to_bits()]));
        self.pack_octaves(&self.layer, main_mode, time, rows);
        if let Some((layer, _)) = curl {
            self.pack_octaves(layer, curl_mode, time, rows);
        }
        let layers = [&self.layer].into_iter().chain(curl.map(|(layer, _)| layer));
        layers.flat_map(|layer| &layer.shader).for_each(|shader| shader.pack(rows));
    }

    /// What turns the curl's slope into a distance: its strength in cells, over its steepest slope.
    fn reach(&self, curl: &super::Curl) -> f32 {
        let gentleness = match (curl.layer.source, curl.layer.smoothness) {
            (Source::SineWaves, _) => std::f32::consts::TAU.recip(),
            (Source::Hash, _) | (_, Smoothness::Step) => 0.0,
            (Source::GradientNoise, _) | (_, Smoothness::Linear) => 1.0,
            (_, Smoothness::Smooth) => 2.0 / 3.0,
            (_, Smoothness::Smoother) => 8.0 / 15.0,
        };
        curl.strength * gentleness / curl.layer.frequency.spread(self.dimensions()).max_element()
    }

    fn pack_octaves(&self, layer: &Layer, mode: Mode, time: f64, rows: &mut Vec<Vec4>) {
        let dimensions = self.dimensions();
        let waves = layer.source == Source::SineWaves;
        let velocity = self.velocity.spread(dimensions).as_dvec3();
        let mut slide = if self.sliding { velocity * time } else { DVec3::ZERO };
        if self.layer.source == Source::Hash && dimensions == 2 {
            slide -= DVec3::new(0.5, 0.5, 0.0);
        }
        // A dimension that is not used has no frequency, so that it cannot fade the octave.
        let used = match layer.wave {
            Wave::U if waves => DVec3::X,
            Wave::V if waves => DVec3::Y,
            _ if waves || dimensions == 2 => DVec3::new(1.0, 1.0, 0.0),
            _ => DVec3::ONE,
        };
        let octaves = mode.octaves() as i32;
        let weight = |octave| layer.persistence.powi(octave);
        let total: f32 = (0..octaves).map(weight).sum();
        let scale = if layer.adaptive { total.recip() } else { 1.0 - layer.persistence };

        for octave in 0..octaves {
            let first = layer.frequency.spread(dimensions).as_dvec3();
            let mut frequency = first * f64::from(layer.lacunarity).powi(octave);
            if self.tiling {
                frequency = (frequency + 0.5).floor().max(DVec3::ONE);
            }
            frequency = frequency.min(DVec3::splat(MOST_FREQUENCY)) * used;
            let rate = f64::from(layer.speed) * f64::from(layer.temporal_lacunarity).powi(octave);
            let clock = if self.animating { rate * time } else { 0.0 };
            let slide = if waves { slide + velocity * clock } else { slide };
            let cells = frequency * if self.tiling { slide.fract_gl() } else { slide };
            let moved = cells.extend(clock);
            let wrapped = |whole: f64| whole.rem_euclid(2f64.powi(32)) as u32;
            rows.extend([
                Vec3::extend(frequency.as_vec3(), weight(octave) * scale),
                moved.fract_gl().as_vec4(),
                row_of(moved.floor().to_array().map(wrapped)),
            ]);
        }
    }
}
