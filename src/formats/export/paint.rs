//! Turns a painted pattern into what other programs understand.

use crate::document::{Appearance, Color, Image};
use crate::geometry::Mesh;
use crate::geometry::pattern::{self, Coordinates};
use glam::{Vec2, Vec3, Vec4};

/// Of a texture, in pixels.
const SIDE: u32 = 512;
/// The points that a mean colour is taken over.
const SAMPLES: u16 = 1000;

/// A material's paint at one moment. Equal ones are baked once.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Painting {
    /// The bits of the pattern's rows.
    rows: Vec<[u32; 4]>,
    v_runs_down: bool,
    /// Whether it becomes a texture, and not its mean colour.
    pub is_texture: bool,
}

/// Whether one texture covers the mesh without repeating.
pub(super) fn fits_a_texture(mesh: &Mesh) -> bool {
    mesh.vertices.iter().all(|vertex| (vertex.uv - 0.5).abs().max_element() < 0.501)
}

impl Painting {
    pub fn of(appearance: &Appearance, time: f64, fits_a_texture: bool) -> Option<Self> {
        let (paint, mut rows) = (appearance.paint.as_ref()?, Vec::new());
        paint.pack(time, &mut rows);
        Some(Self {
            rows: bytemuck::cast_slice(&rows).to_vec(),
            v_runs_down: appearance.v_runs_down,
            is_texture: fits_a_texture
                && paint.pattern.at == Coordinates::Uv
                && appearance.color_texture.is_none(),
        })
    }

    /// At how many points baking samples the pattern.
    #[cfg(feature = "scene")]
    pub fn samples(&self) -> u64 {
        if self.is_texture { (SIDE * SIDE).into() } else { SAMPLES.into() }
    }

    pub fn mean_color(&self) -> Vec3 {
        let rows = self.rows();
        // Steps in irrational ratios meet every part of a pattern's cells.
        let step = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
        let color = |n| pattern::paint_color(&rows, step * f32::from(n), Vec3::ZERO);
        (0..SAMPLES).map(color).sum::<Vec3>() / f32::from(SAMPLES)
    }

    pub fn image(&self) -> Image {
        let rows = self.rows();
        let pixel = |index: u32| {
            let at = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
            let uv = if self.v_runs_down { at } else { at.with_y(1.0 - at.y) };
            let color = pattern::paint_color(&rows, uv.extend(0.0), Vec3::splat(1.0 / SIDE as f32));
            let Color([red, green, blue]) = Color::from_linear(color);
            [red, green, blue, u8::MAX]
        };
        Image { width: SIDE, height: SIDE, rgba: (0..SIDE * SIDE).flat_map(pixel).collect() }
    }

    fn rows(&self) -> Vec<Vec4> {
        self.rows.iter().map(|&row| bytemuck::cast(row)).collect()
    }
}
