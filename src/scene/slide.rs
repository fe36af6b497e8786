//! A slide's rectangle and material, which depend on its picture.

use crate::document::{Alpha, Appearance, Asset, Image, Shading, Texture, Wrap};
use crate::geometry::Plane;
use glam::{Affine3A, Vec2, Vec3A, Vec4};
use std::sync::Arc;

/// The size that a slide is fitted to, in metres.
const BOARD: Vec2 = Vec2::new(1.6, 1.0);

/// Stands a plane up, to face +Z.
pub(super) const UPRIGHT: Affine3A =
    Affine3A::from_cols(Vec3A::X, Vec3A::Z, Vec3A::NEG_Y, Vec3A::ZERO);

/// A slide whose picture has loaded.
pub(super) struct Slide {
    pub asset: Asset,
    pub plane: Plane,
    /// Before the object's own material.
    pub appearance: Appearance,
}

impl Slide {
    pub fn new(asset: &Asset, image: Arc<Image>) -> Self {
        let pixels = Vec2::new(image.width as f32, image.height as f32).max(Vec2::ONE);
        let plane = Plane::default().size(pixels * (BOARD / pixels).min_element());
        let is_opaque = image.rgba.as_chunks::<4>().0.iter().all(|pixel| pixel[3] == u8::MAX);
        let appearance = Appearance {
            shading: Shading::Unlit,
            color: Vec4::ONE,
            alpha: if is_opaque { Alpha::Opaque } else { Alpha::Blend },
            // Or each edge would be tinged with the opposite one.
            color_texture: Some(Texture { wrap: [Wrap::Clamp; 2], ..image.into() }),
            ..Appearance::default()
        };
        Self { asset: asset.clone(), plane, appearance }
    }
}
