//! Decoded images and materials: what is drawn and exported.

use super::{Layers, Shading};
use crate::geometry::pattern::{Bump, Paint};
use glam::{Affine2, Vec3, Vec4};
use std::sync::Arc;

/// Pixels of four bytes (RGBA, not premultiplied), in rows from the top.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// `4 * width * height` bytes.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The alpha of 128 pixels from all over it, each with that of a pixel three away each way.
    #[cfg(feature = "files")]
    pub(crate) fn sample_alpha(&self) -> impl Iterator<Item = [u8; 2]> {
        let (width, height) = (self.width as usize, self.height as usize);
        let alpha = move |x: usize, y: usize| {
            let index = y.checked_rem(height)? * width + x.checked_rem(width)?;
            self.rgba.get(4 * index + 3).copied()
        };
        (0..128u8).filter_map(move |count| {
            // Steps in irrational ratios do not fall in with a pattern's period.
            let at = (glam::vec2(0.754_877_7, 0.569_840_3) * f32::from(count) + 0.5).fract();
            let (x, y) = ((at.x * width as f32) as usize, (at.y * height as f32) as usize);
            Some([alpha(x, y)?, alpha(x + 3, y + 3)?])
        })
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({} x {})", self.width, self.height)
    }
}

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

/// An image, and how it is sampled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// Its pixels. Whether they are sRGB depends on the use.
    pub image: Arc<Image>,
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Whether its pixels show as squares when magnified.
    pub pixelated: bool,
    /// From a vertex's texture coordinates to its own. Both have v running down the image.
    pub transform: Affine2,
    /// Whether it starts from the second coordinates that a model's vertices have.
    pub(crate) uses_second_uv: bool,
}

impl From<Arc<Image>> for Texture {
    fn from(image: Arc<Image>) -> Self {
        let (wrap, transform) = ([Wrap::Repeat; 2], Affine2::IDENTITY);
        Self { image, wrap, pixelated: false, transform, uses_second_uv: false }
    }
}

/// What a surface's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    #[default]
    Opaque,
    /// It cuts holes where it is below this.
    Cutout(f32),
    /// It lets what is behind show through.
    Blend,
}

/// A metallic-roughness material as glTF defines it, with Lissom's patterns. Colours are linear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Appearance {
    /// How it is lit.
    pub shading: Shading,
    /// RGBA. It multiplies the colour texture, the vertex colours and the paint.
    pub color: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The light that it gives off.
    pub emission: Vec3,
    /// What alpha does.
    pub alpha: Alpha,
    /// Whether its back is drawn too.
    pub two_sided: bool,
    /// Whether the back is left out even of an open shape, such as a ribbon or an uncapped tube.
    pub front_only: bool,
    /// Whether the mesh's vertex colours count.
    pub vertex_colors: bool,
    /// Whether v = 0 is the top of an image, as in glTF, and not the bottom. Either way, the green
    /// of a normal map points up the image.
    pub v_runs_down: bool,
    /// sRGB.
    pub color_texture: Option<Texture>,
    /// Linear, with roughness in green and metalness in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Linear, in tangent space.
    pub normal_texture: Option<Texture>,
    /// Scales the red and green of the normal texture.
    pub normal_strength: f32,
    /// Linear, in red.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// sRGB. It multiplies `emission`.
    pub emission_texture: Option<Texture>,
    /// A pattern that colours it.
    pub paint: Option<Paint>,
    /// A pattern that tilts its normals.
    pub bump: Option<Bump>,
    pub(crate) layers: Option<Arc<Layers>>,
    /// Whether its mesh is the small solids that a model's points and lines have become.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene asks"))]
    pub(crate) is_thickened: bool,
    /// Whether a frame waits for its mesh and images to reach the GPU. Those that a program has
    /// added may last only one frame, and would otherwise never be seen.
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer asks"))]
    pub(crate) is_urgent: bool,
}

impl Appearance {
    #[cfg(feature = "files")]
    pub(crate) fn thickened(self) -> Self {
        Self { is_thickened: true, two_sided: false, ..self }
    }

    /// Whether a pattern is sampled at its vertices, so that it needs them all.
    #[cfg(feature = "scene")]
    pub(crate) fn has_vertex_pattern(&self) -> bool {
        self.paint.iter().any(|it| it.per_vertex) || self.bump.iter().any(|it| it.per_vertex)
    }

    #[cfg(feature = "scene")]
    pub(crate) fn changes_with_time(&self) -> bool {
        self.paint.iter().any(Paint::animated) || self.bump.iter().any(Bump::animated)
    }

    /// What multiplies the colours along a tube or ribbon whose material has this RGBA. The default
    /// grey only stands in for a colour that nobody gave, so it must not dim them.
    #[cfg(feature = "scene")]
    pub(crate) fn under_colors(color: Vec4) -> Vec4 {
        let is_default = color.truncate() == Self::default().color.truncate();
        if is_default { Vec4::ONE.with_w(color.w) } else { color }
    }
}

impl Default for Appearance {
    /// Pale, smooth plastic.
    fn default() -> Self {
        Self {
            shading: Shading::default(),
            color: Vec4::new(0.7, 0.7, 0.7, 1.0),
            metallic: 0.0,
            roughness: 0.45,
            emission: Vec3::ZERO,
            alpha: Alpha::Opaque,
            two_sided: false,
            front_only: false,
            vertex_colors: true,
            v_runs_down: false,
            color_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_strength: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emission_texture: None,
            paint: None,
            bump: None,
            layers: None,
            is_thickened: false,
            is_urgent: false,
        }
    }
}
