//! Names the images that a draw samples, and says how a back end must store them.

use super::pipeline::{PipelineKey, feature};
use crate::document::{Color, Image, Map, Texture, Wrap};
use crate::geometry::interface::shared;
use crate::scene::Item;
use glam::Vec3;
use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

shared! {
    pub(super) fn declare;
    /// The bindings that follow those of a material's own images.
    pub const ENVIRONMENT_SLOT: usize = Map::ALL.len();
    /// Only the vertex shader reads this one.
    pub const MORPH_SLOT: usize = ENVIRONMENT_SLOT + 1;
}

pub const SLOTS: usize = MORPH_SLOT + 1;

/// What the shaders call the sampler of each slot.
pub const SAMPLER_NAMES: [&str; SLOTS] = [
    "color_map",
    "normal_map",
    "finish_map",
    "occlusion_map",
    "emission_map",
    "specular_map",
    "specular_color_map",
    "transmission_map",
    "clearcoat_map",
    "clearcoat_roughness_map",
    "clearcoat_normal_map",
    "sheen_color_map",
    "sheen_roughness_map",
    "environment_map",
    "morph_table",
];

/// The pixels of slots that have no image: one that changes nothing, a flat normal, a dull sky, and
/// no morphs.
pub const BLANKS: [[u8; 4]; 4] = [[255; 4], [128, 128, 255, 255], [140, 140, 140, 255], [0; 4]];

/// The place in [`BLANKS`] of a slot's.
pub fn blank(slot: usize) -> usize {
    match Map::ALL.get(slot) {
        Some(Map::Normal | Map::ClearcoatNormal) => 1,
        Some(_) => 0,
        None if slot == ENVIRONMENT_SLOT => 2,
        None => 3,
    }
}

/// What an image's bytes mean on the GPU.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Linear,
    Srgb,
    /// sRGB, multiplied by alpha in linear light, so that filtering ignores the colour of what is clear.
    Premultiplied,
    /// Each texel is a number, and there are no mipmaps.
    Words,
}

impl Encoding {
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Srgb | Self::Premultiplied)
    }

    pub fn levels(self, size: glam::UVec2) -> u32 {
        if self == Self::Words { 1 } else { size.max_element().ilog2() + 1 }
    }

    /// The bytes to upload for some of an image's.
    pub fn convert(self, rgba: &[u8]) -> Cow<'_, [u8]> {
        /// By alpha, and then by level.
        static PRODUCTS: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
            let light: [f32; 256] = std::array::from_fn(|level| Color([level as u8; 3]).linear().x);
            let byte = |light: f32| Color::from_linear(Vec3::X * light).0[0];
            (0..=u8::MAX).map(|alpha| light.map(|it| byte(it * f32::from(alpha) / 255.0))).collect()
        });
        let mut bytes = Cow::Borrowed(rgba);
        if self == Self::Premultiplied {
            for [red, green, blue, alpha] in bytes.to_mut().as_chunks_mut().0 {
                if *alpha != u8::MAX {
                    let products = &PRODUCTS[usize::from(*alpha)];
                    [*red, *green, *blue] =
                        [*red, *green, *blue].map(|it| products[usize::from(it)]);
                }
            }
        }
        bytes
    }
}

/// The images of one draw, by their bindings.
#[derive(Clone, Copy)]
pub struct Slots<'a>(pub [Option<(&'a Texture, Encoding)>; SLOTS]);

impl<'a> Slots<'a> {
    pub(crate) fn new(
        item: Option<&'a Item>,
        pipeline: PipelineKey,
        environment: Option<&'a Texture>,
    ) -> Self {
        let mut slots = [None; SLOTS];
        let of_material = item.iter().filter(|_| pipeline.has(feature::MAPS));
        for (map, texture) in of_material.flat_map(|item| item.appearance.maps()) {
            let encoding = match map {
                Map::Color if pipeline.has(feature::PREMULTIPLIED) => Encoding::Premultiplied,
                Map::Color | Map::Emission | Map::SpecularColor | Map::SheenColor => Encoding::Srgb,
                _ => Encoding::Linear,
            };
            slots[map as usize] = Some((texture, encoding));
        }
        let morphs = item.and_then(|item| item.model_part()?.morphs.as_ref());
        slots[MORPH_SLOT] = morphs.zip(pipeline.has(feature::MORPHED).then_some(Encoding::Words));
        slots[ENVIRONMENT_SLOT] =
            environment.zip(pipeline.has(feature::ENVIRONMENT).then_some(Encoding::Linear));
        Self(slots)
    }

    /// Each that has an image.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &'a Texture, Encoding)> {
        (0..)
            .zip(self.0)
            .filter_map(|(slot, it)| it.map(|(texture, encoding)| (slot, texture, encoding)))
    }

    pub fn key(&self) -> TextureSetKey {
        let name = |(it, encoding): (&Texture, _)| {
            ((Arc::as_ptr(&it.image).addr(), encoding), it.wrap, it.pixelated)
        };
        TextureSetKey(self.0.map(|slot| slot.map(name)))
    }
}

/// Whether an image has the bytes that its size calls for. One built in code may not, and is left
/// out with a warning.
pub fn is_whole(image: &Image) -> bool {
    let bytes = (4 * u64::from(image.width)).checked_mul(image.height.into());
    let is_whole = !image.rgba.is_empty() && bytes == Some(image.rgba.len() as u64);
    if !is_whole {
        log::warn!("{image:?} has {} bytes, so it is left out", image.rgba.len());
    }
    is_whole
}

/// Names an image on the GPU, by the address of its `Arc`.
pub type ImageKey = (usize, Encoding);

/// Names a draw's images, and how they are sampled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextureSetKey([Option<(ImageKey, [Wrap; 2], bool)>; SLOTS]);

impl TextureSetKey {
    pub fn images(&self) -> impl Iterator<Item = ImageKey> {
        self.0.iter().flatten().map(|slot| slot.0)
    }
}

/// Most slots are empty.
impl std::hash::Hash for TextureSetKey {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.iter().enumerate().filter(|(_, slot)| slot.is_some()).for_each(|it| it.hash(state));
    }
}
