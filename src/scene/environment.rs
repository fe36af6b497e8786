//! Prefilters a panorama, so that a surface of any roughness mirrors it with two samples.
//!
//! All of it goes into one image, which `environment.glsl` reads. The panorama fills its width and
//! the top 8/9 of its height. Below lie copies that are blurred by the GGX lobe of each roughness,
//! each 1/8 as wide. The last lobe is the cosine, so that copy is also the diffuse light.
//! A texel holds the square root of light / (1 + light), which fits up to 127 into a byte.

use crate::document::{Image, Texture, Wrap};
use crate::geometry::interface::shared;
use glam::{UVec2, Vec2, Vec3, Vec3A};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

shared! {
    pub(crate) fn declare as ENVIRONMENT;
    /// How many blurred copies there are, at even steps of roughness up to 1.
    const BLURS: usize = 5;
    /// What part of a copy's width and height repeats its edges, on each side.
    const MARGIN: f32 = 1.0 / 16.0;
    const TILE_WIDTH: f32 = 1.0 / 8.0;
    const TILE_HEIGHT: f32 = 1.0 / 9.0;
}

/// The width at which each blur is worked out.
const WIDTHS: [u32; BLURS] = [128, 64, 48, 32, 32];

#[derive(Debug)]
pub(crate) struct Environment {
    pub texture: Texture,
    /// The light on a white surface that faces up.
    pub above: Vec3,
    /// Its mean colour just above the horizon.
    pub horizon: Vec3,
}

/// Linear light, in rows from the zenith.
struct Panorama {
    size: UVec2,
    light: Vec<Vec3>,
}

impl Environment {
    pub fn new(size: UVec2, mut light: Vec<Vec3>) -> Self {
        light
            .iter_mut()
            .for_each(|it| *it = it.map(|part| if part > 0.0 { part.min(1e6) } else { 0.0 }));
        let width = size.x.min(2 * size.y).next_power_of_two().clamp(512, 4096);
        let sharp = Panorama { size, light }.within(width);
        let small = sharp.resized(WIDTHS[0]);
        let roughness = |blur: usize| (blur + 1) as f32 / BLURS as f32;
        let blurs: [_; BLURS] =
            std::array::from_fn(|it| small.resized(WIDTHS[it]).blurred(roughness(it)));

        let height = width / 16 * 9;
        let mut rgba = Vec::with_capacity(4 * (width * height) as usize);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let at = Vec2::new((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
            let light = if at.y < 1.0 - TILE_HEIGHT {
                sharp.sample(at.with_y(at.y / (1.0 - TILE_HEIGHT)))
            } else {
                let tile = Vec2::new(at.x / TILE_WIDTH, (at.y - 1.0) / TILE_HEIGHT + 1.0);
                let within = (tile.with_x(tile.x.fract()) - MARGIN) / (1.0 - 2.0 * MARGIN);
                blurs[(tile.x as usize).min(BLURS - 1)].sample(within)
            };
            // Rounding up or down by turns hides the steps in a clear sky.
            let dither = [0.125, 0.625, 0.875, 0.375][(x % 2 + 2 * (y % 2)) as usize];
            let byte =
                |light: f32| ((light / (1.0 + light)).sqrt() * 255.0 + dither).min(254.0) as u8;
            rgba.extend([byte(light.x), byte(light.y), byte(light.z), u8::MAX]);
        }
        let image = Arc::new(Image { width, height, rgba });
        Self {
            texture: Texture { wrap: [Wrap::Repeat, Wrap::Clamp], ..image.into() },
            above: blurs[BLURS - 1].mean_of_row(0),
            horizon: small.mean_of_row(small.size.y / 2 - 1),
        }
    }
}

impl Panorama {
    fn within(self, width: u32) -> Self {
        if self.size.x > width || self.size.y > width { self.resized(width) } else { self }
    }

    fn row(&self, y: u32) -> &[Vec3] {
        &self.light[(y * self.size.x) as usize..][..self.size.x as usize]
    }

    fn mean_of_row(&self, y: u32) -> Vec3 {
        self.row(y).iter().sum::<Vec3>() / self.size.x as f32
    }

    /// Each new texel is the mean of those that it covers, so a small sun keeps its light.
    fn resized(&self, width: u32) -> Self {
        let size = UVec2::new(width, width / 2);
        let covered = |at: u32, old: u32, new: u32| {
            at * old / new..((at + 1) * old / new).max(at * old / new + 1)
        };
        let mean = |x: u32, y: u32| {
            let (across, down) = (covered(x, self.size.x, size.x), covered(y, self.size.y, size.y));
            let count = (across.len() * down.len()) as f32;
            down.flat_map(|y| &self.row(y)[across.start as usize..across.end as usize])
                .sum::<Vec3>()
                / count
        };
        Self {
            size,
            light: (0..size.y).flat_map(|y| (0..size.x).map(move |x| mean(x, y))).collect(),
        }
    }

    fn sample(&self, uv: Vec2) -> Vec3 {
        let at = uv * self.size.as_vec2() - 0.5;
        let (corner, part, last) =
            (at.floor().as_ivec2(), at - at.floor(), self.size.as_ivec2() - 1);
        let along = |y: i32| {
            let row = self.row(y.clamp(0, last.y) as u32);
            let texel = |x: i32| row[x.rem_euclid(last.x + 1) as usize];
            texel(corner.x).lerp(texel(corner.x + 1), part.x)
        };
        along(corner.y).lerp(along(corner.y + 1), part.y)
    }

    /// A lobe looks the same all round a row, so its weights are found once for each pair of rows.
    fn blurred(&self, roughness: f32) -> Self {
        let (width, height) = (self.size.x as usize, self.size.y);
        let latitude = |y: u32| (PI * (y as f32 + 0.5) / height as f32).sin_cos();
        let mut light = Vec::with_capacity(self.light.len());
        for y in 0..height {
            let (mut sums, mut total) = (vec![Vec3A::ZERO; width], 0.0);
            for (from, step) in (0..height).flat_map(|from| (0..width).map(move |it| (from, it))) {
                let ((sine, cosine), (its_sine, its_cosine)) = (latitude(y), latitude(from));
                let facing = cosine * its_cosine
                    + sine * its_sine * (TAU * step as f32 / width as f32).cos();
                let spread = (1.0 + facing) / 2.0 * (roughness.powi(4) - 1.0) + 1.0;
                let lobe = facing * (roughness.powi(4) / spread).powi(2);
                if lobe > 2e-4 {
                    let (weight, (before, after)) =
                        (lobe * its_sine, self.row(from).split_at(step));
                    for (sum, &texel) in sums.iter_mut().zip(after.iter().chain(before)) {
                        *sum += Vec3A::from(texel) * weight;
                    }
                    total += weight;
                }
            }
            light.extend(sums.into_iter().map(|sum| Vec3::from(sum / total)));
        }
        Self { size: self.size, light }
    }
}
