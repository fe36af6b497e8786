//! Patterns straight from their formulas, in double precision, with numerical derivatives.

use lissom::geometry::pattern::{Coordinates, Layer, Pattern, PerDimension};
use lissom::geometry::pattern::{Smoothness, Source, Wave, hash};
use lissom::glam::{DVec3, Vec3};
use std::f64::consts::TAU;

/// How many channels a pattern has, and which is its height.
pub fn channels(pattern: &Pattern) -> (usize, usize) {
    let count = if pattern.layer.source == Source::ColorNoise { 4 } else { pattern.channels };
    (count as usize, if count == 4 { 3 } else { 0 })
}

/// One channel's value and gradient.
pub fn sample(pattern: &Pattern, time: f64, point: Vec3, channel: usize) -> (f32, Vec3) {
    let value = |point| value(pattern, time, point, channel);
    // Wider than the curl's own step, whose rounding it would otherwise magnify.
    (value(point.as_dvec3()) as f32, gradient(value, point.as_dvec3(), 2e-5).as_vec3())
}

fn gradient(value: impl Fn(DVec3) -> f64, at: DVec3, step: f64) -> DVec3 {
    let slope = |axis: DVec3| (value(at + axis * step) - value(at - axis * step)) / (2.0 * step);
    DVec3::from_array(DVec3::AXES.map(slope))
}

fn value(pattern: &Pattern, time: f64, mut point: DVec3, channel: usize) -> f64 {
    let solid = pattern.at == Coordinates::Position;
    if pattern.layer.source == Source::Hash && !solid {
        point -= 0.5;
    }
    if pattern.sliding {
        point += each(pattern.velocity) * time;
    }
    if let Some(curl) = &pattern.curl {
        let factor = match (curl.layer.source, curl.layer.smoothness) {
            (Source::SineWaves, _) => 1.0 / TAU,
            (Source::GradientNoise, _) | (_, Smoothness::Linear) => 1.0,
            (_, Smoothness::Smooth) => 2.0 / 3.0,
            _ => 8.0 / 15.0,
        };
        let reach = f64::from(curl.strength) * factor / each(curl.layer.frequency).max_element();
        let potential = Sum { pattern, layer: &curl.layer, key: 256, channels: 1, channel: 0 };
        let slope = gradient(|point| potential.at(point, time), point, 1.0 / 65536.0);
        point += reach * slope.cross(if solid { DVec3::ONE.normalize() } else { DVec3::Z });
    }
    let channels = channels(pattern).0;
    Sum { pattern, layer: &pattern.layer, key: 0, channels, channel }.at(point, time)
}

fn each(setting: PerDimension) -> DVec3 {
    match setting {
        PerDimension::All(all) => Vec3::splat(all),
        PerDimension::Two(two) => two.extend(0.0),
        PerDimension::Three(three) => three,
    }
    .as_dvec3()
}

struct Sum<'a> {
    pattern: &'a Pattern,
    layer: &'a Layer,
    key: u32,
    channels: usize,
    channel: usize,
}

impl Sum<'_> {
    fn at(&self, point: DVec3, time: f64) -> f64 {
        let (layer, mut sum, mut weights) = (self.layer, 0.0, 0.0);
        for octave in 0..layer.octaves {
            let power = |base: f32| f64::from(base).powi(octave as i32);
            let mut frequency = each(layer.frequency) * power(layer.lacunarity);
            if self.pattern.tiling {
                frequency = frequency.round().max(DVec3::ONE);
            }
            let clock = f64::from(layer.speed) * power(layer.temporal_lacunarity) * time;
            sum += power(layer.persistence) * self.octave(octave, point, frequency, clock);
            weights += power(layer.persistence);
        }
        if layer.adaptive { sum / weights } else { sum * f64::from(1.0 - layer.persistence) }
    }

    fn octave(&self, octave: u32, point: DVec3, frequency: DVec3, clock: f64) -> f64 {
        let Self { pattern, layer, .. } = self;
        if layer.source == Source::SineWaves {
            let travelled = each(pattern.velocity) * clock * f64::from(pattern.animating);
            let [a, b, _] = (frequency * (point + travelled)).to_array().map(|x| (TAU * x).sin());
            return match layer.wave {
                Wave::U => a,
                Wave::V => b,
                Wave::Average => (a + b) / 2.0,
                _ => a * b,
            };
        }

        let dimensions = if pattern.at == Coordinates::Position { 3 } else { 2 };
        let (place, mut sum) = (frequency * point, 0.0);
        for corner in 0..1 << dimensions {
            let (mut words, mut weight, mut offset) = (vec![self.key + octave], 1.0, vec![]);
            for axis in 0..dimensions {
                let far = f64::from((corner >> axis) & 1);
                let index = place[axis].floor() + far;
                let wrapped =
                    if pattern.tiling { index.rem_euclid(frequency[axis]) } else { index };
                words.push(wrapped as i64 as u32);
                offset.push(place[axis] - index);
                let eased = ease(layer.smoothness, place[axis] - place[axis].floor());
                weight *= if far == 1.0 { eased } else { 1.0 - eased };
            }
            let odd = words[1..].iter().filter(|index| *index % 2 == 1).count() % 2;
            let staggered = layer.staggered || layer.source != Source::Hash;
            let clock = clock + 0.5 * odd as f64 * f64::from(staggered);
            let [now, next] = [0, 1].map(|later| {
                let step = pattern.animating.then_some((clock.floor() as i64 + later) as u32);
                let words: Vec<u32> = words.iter().copied().chain(step).collect();
                self.corner(hash(pattern.seed, &words), &offset)
            });
            if layer.source == Source::Hash {
                return now;
            }
            sum += weight * (now + (next - now) * ease(Smoothness::Smooth, clock - clock.floor()));
        }
        sum
    }

    fn corner(&self, hash: u32, offset: &[f64]) -> f64 {
        if self.layer.source != Source::GradientNoise {
            return self.field(hash);
        }
        // With no words, the hash only adds a constant to the seed and finishes it.
        let finish = |word: u32| self::hash(word.wrapping_sub(0x1656_67b1), &[]);
        let parts = (1..).map(|axis| self.field(finish(hash.wrapping_add(axis))) - 0.5);
        let slope: Vec<f64> = parts.take(offset.len()).collect();
        let dot = |other: &[f64]| slope.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        0.5 + dot(offset) / (dot(&slope) * offset.len() as f64).sqrt().max(1e-9)
    }

    fn field(&self, hash: u32) -> f64 {
        let widths: &[u32] = match self.channels {
            1 => return f64::from(hash >> 8) / 2f64.powi(24),
            2 => &[16, 16],
            3 => &[11, 11, 10],
            _ => &[8; 4],
        };
        let (below, size) = (widths[..self.channel].iter().sum::<u32>(), 1 << widths[self.channel]);
        f64::from((hash >> below) % size) / f64::from(size)
    }
}

fn ease(smoothness: Smoothness, r: f64) -> f64 {
    match smoothness {
        Smoothness::Step => r.round(),
        Smoothness::Linear => r,
        Smoothness::Smooth => 3.0 * r.powi(2) - 2.0 * r.powi(3),
        _ => 6.0 * r.powi(5) - 15.0 * r.powi(4) + 10.0 * r.powi(3),
    }
}
