//! Names the images of a material.

use crate::document::{Appearance, Texture, Wrap};
use std::sync::Arc;

/// Which of a material's five images hold sRGB colours, in the order of `surface/fragment.glsl`.
pub const SRGB: [bool; 5] = [true, false, false, false, true];
pub const NORMAL_SLOT: usize = 1;

/// The images that a material has.
pub fn slots(appearance: &Appearance) -> [Option<&Texture>; 5] {
    [
        appearance.color_texture.as_ref(),
        appearance.normal_texture.as_ref(),
        appearance.metallic_roughness_texture.as_ref(),
        appearance.occlusion_texture.as_ref(),
        appearance.emission_texture.as_ref(),
    ]
}

/// Names a material's images, by the addresses of their `Arc`s, and how they are sampled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureSetKey([Option<(usize, [Wrap; 2], bool)>; 5]);

impl TextureSetKey {
    pub fn of(appearance: &Appearance) -> Self {
        let name = |it: &Texture| (Arc::as_ptr(&it.image).addr(), it.wrap, it.pixelated);
        Self(slots(appearance).map(|slot| slot.map(name)))
    }

    /// The address of each image, and whether it is sRGB.
    pub fn images(&self) -> impl Iterator<Item = (usize, bool)> {
        self.0.iter().zip(SRGB).filter_map(|(slot, srgb)| Some(((*slot)?.0, srgb)))
    }
}
