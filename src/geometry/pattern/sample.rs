//! Summing octaves and curling them: the twin of `shaders/pattern/pattern.glsl`.

use super::octave::{Cell, Field, noise, waves};
use super::rows::{CURL_KEY, MODE_SOLID, MODE_TILING, MODE_USER, Mode, ROWS_PER_OCTAVE, words};
use super::{Pattern, Source};
use glam::{Mat3, UVec3, Vec2, Vec3, Vec4};

/// A pattern at one point.
///
/// The fourth channel is always the height: a pattern with fewer has its first there too. One
/// channel also fills the second and third, and two leave the third at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Each channel's value.
    pub value: Vec4,
    /// Each channel's gradient, in the pattern's coordinates.
    pub gradient: [Vec3; 4],
}

impl Sample {
    /// The value that displaces, bumps and picks from a ramp.
    pub fn height(&self) -> f32 {
        self.value.w
    }

    /// The gradient of [`Self::height`].
    pub fn slope(&self) -> Vec3 {
        self.gradient[3]
    }
}

/// A [`Pattern`] at one moment, ready to be sampled at many points.
#[derive(Clone, Debug)]
pub struct Snapshot(Vec<Vec4>);

impl Pattern {
    /// The pattern at `time` in seconds.
    pub fn snapshot(&self, time: f64) -> Snapshot {
        let mut rows = Vec::new();
        self.pack(time, &mut rows);
        Snapshot(rows)
    }
}

impl Snapshot {
    /// The pattern in full detail. One that is sampled at uv ignores z.
    pub fn sample(&self, point: Vec3) -> Sample {
        self.sample_blurred(point, 0.0)
    }

    /// The pattern as a pixel of this width shows it, without the octaves that would shimmer.
    pub fn sample_blurred(&self, point: Vec3, width: f32) -> Sample {
        sample(&self.0, point, width)
    }

    /// How far the curl moves `point`. As a field, it has no divergence.
    pub fn curl_offset(&self, point: Vec3) -> Vec3 {
        layer(&self.0, 1, point, Vec3::ZERO).gradient[3].cross(swirl(&self.0))
    }
}

/// Where the pattern in `rows` is sampled on a surface. It maps the derivatives of both alike.
pub fn point(rows: &[Vec4], uv: Vec2, rest_position: Vec3) -> Vec3 {
    if Mode(words(rows[0]).y).has(MODE_SOLID) { rest_position } else { uv.extend(0.0) }
}

/// The pattern whose rows, from [`super::Pattern::pack`], begin `rows`.
///
/// `footprint` is the width of a pixel in the pattern's coordinates, or 0 for full detail.
/// An octave fades to its mean as its cells shrink from four pixels wide to two.
pub fn sample(rows: &[Vec4], point: Vec3, footprint: f32) -> Sample {
    sample_over(rows, point, Vec3::splat(footprint))
}

pub(super) fn sample_over(rows: &[Vec4], point: Vec3, footprint: Vec3) -> Sample {
    let (curl, swirl) = (layer(rows, 1, point, footprint), swirl(rows));
    let main = layer(rows, 0, point + curl.gradient[3].cross(swirl), footprint);
    let chained = |gradient: Vec3| gradient + curl.curvature * swirl.cross(gradient);
    let mut sample = Sample { value: main.value, gradient: main.gradient.map(chained) };
    if Mode(words(rows[0]).y).channels() == 2 {
        (sample.value.z, sample.gradient[2]) = (0.0, Vec3::ZERO);
    }
    sample
}

/// The axis that the curl turns about, times its reach. A solid's is slanted, to show on every face.
fn swirl(rows: &[Vec4]) -> Vec3 {
    let solid = Mode(words(rows[0]).y).has(MODE_SOLID);
    rows[0].w * if solid { Vec3::ONE.normalize() } else { Vec3::Z }
}

/// Layer 0 is the main one and 1 is the curl.
fn layer(rows: &[Vec4], layer: usize, point: Vec3, footprint: Vec3) -> Field {
    let header = words(rows[0]);
    let mode = Mode(header[1 + layer]);
    let first = 1 + layer * Mode(header.y).octaves() * ROWS_PER_OCTAVE;
    let is_waves = mode.source() == Source::SineWaves;
    let mean = if is_waves { 0.0 } else { 0.5 };

    let mut sum = Field::ZERO;
    for (octave, rows) in rows[first..].chunks(ROWS_PER_OCTAVE).take(mode.octaves()).enumerate() {
        let (frequency, weight) = (rows[0].truncate(), rows[0].w);
        let fade = (4.0 * (frequency * footprint).max_element() - 1.0).clamp(0.0, 1.0);
        // Only a GPU can run a user's shader, so here it is as flat as a faded octave.
        let fade = if mode.has(MODE_USER) { 1.0 } else { fade };
        let shown = weight * (1.0 - fade * fade * (3.0 - 2.0 * fade));
        sum.value += (weight - shown) * mean;
        if shown <= 0.0 {
            continue;
        }
        let cell = locate(rows, point, mode.has(MODE_TILING));
        let field = if is_waves {
            waves(mode.wave(), cell.within)
        } else {
            noise(mode, header.x, (CURL_KEY * layer + octave) as u32, &cell)
        };
        let stretch = Mat3::from_diagonal(frequency);
        sum.value += shown * field.value;
        for (sum, gradient) in sum.gradient.iter_mut().zip(field.gradient) {
            *sum += shown * frequency * gradient;
        }
        sum.curvature += shown * stretch * field.curvature * stretch;
    }
    sum
}

fn locate(octave: &[Vec4], point: Vec3, tiling: bool) -> Cell {
    let (frequency, fractions, wholes) = (octave[0].truncate(), octave[1], words(octave[2]));
    let point = if tiling { point.fract_gl() } else { point };
    let place = (frequency * point + fractions.truncate()).map(|part| part.clamp(-1e9, 1e9));
    let mut index = place.floor().as_ivec3().as_uvec3().wrapping_add(wholes.truncate());
    let mut next = index.wrapping_add(UVec3::ONE);
    if tiling {
        let period = frequency.as_uvec3().max(UVec3::ONE);
        (index, next) = (index % period, next % period);
    }
    Cell { index, next, within: place.fract_gl(), step: wholes.w, phase: fractions.w }
}
