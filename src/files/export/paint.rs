//! Turns a painted pattern into what other programs understand.

use super::Solid;
use crate::document::{Appearance, Color, Image, Texture, Wrap};
use crate::geometry::pattern::{self, Coordinates};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// In pixels.
const SIDE: u32 = 512;

/// The solid's material, with its paint as a texture where one fits, or else as its mean colour.
pub(super) fn baked(Solid { mesh, appearance, time, .. }: &Solid) -> Appearance {
    let mut look = Appearance::clone(appearance);
    let Some(paint) = look.paint.take() else { return look };
    let mut rows = Vec::new();
    paint.pack(*time, &mut rows);
    let color_at = |point: Vec3, footprint| pattern::paint_color(&rows, point, footprint);

    let in_square = |uv: Vec2| (uv - 0.5).abs().max_element() < 0.501;
    let fits = mesh.vertices.iter().all(|vertex| in_square(vertex.uv));
    if !fits || paint.pattern.at != Coordinates::Uv || look.color_texture.is_some() {
        const SAMPLES: u16 = 1000;
        // Steps in irrational ratios meet every part of a pattern's cells.
        let step = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
        let sum: Vec3 = (0..SAMPLES).map(|n| color_at(step * f32::from(n), Vec3::ZERO)).sum();
        look.color *= (sum / f32::from(SAMPLES)).extend(1.0);
        return look;
    }

    let pixel = |index: u32| {
        let at = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let uv = if look.v_runs_down { at } else { at.with_y(1.0 - at.y) };
        let color = color_at(uv.extend(0.0), Vec3::splat(1.0 / SIDE as f32));
        let Color([red, green, blue]) = Color::from_linear(color);
        [red, green, blue, u8::MAX]
    };
    let image =
        Image { width: SIDE, height: SIDE, rgba: (0..SIDE * SIDE).flat_map(pixel).collect() };
    look.color_texture = Some(Texture { wrap: [Wrap::Clamp; 2], ..Arc::new(image).into() });
    look
}
