//! How an object's description overrides the material that it would have.

use super::{Alpha, Appearance, Asset, Color, Image, Object, Texture};
use crate::geometry::pattern::{Bump, Paint, Pattern, PerDimension};
use crate::parameter::{Invalid, choices, parameters};
use glam::{Affine2, Vec2, Vec3};
use std::sync::Arc;

choices! {
    /// How a surface is lit.
    pub enum Shading {
        /// By the sun and the sky, with shadows and tone mapping.
        #[default]
        Physical = "physical",
        /// Its colour times 0.2 + 0.8 · max(normal · sun, 0), and nothing else. It is quick.
        Simple = "simple",
        /// Not at all: its colour comes out exactly.
        Unlit = "unlit",
    }
}

parameters! {
    /// An object's look. Whatever is absent comes from its model, or else from pale plastic.
    pub struct Material {
        /// Replaces a model's colours, textured and per-vertex ones too.
        color: Option<Color> = None, within 0.0..=1.0, start |_| Color::hex(0xd9822b);
        /// Whether the colour comes out exactly, with no lighting.
        unlit: Option<bool> = None, start |_| true;
        /// How it is lit, unless it is `unlit`.
        shading: Option<Shading> = None, start |_| Shading::Simple;
        /// 0 for paint or plastic, 1 for bare metal.
        metallic: Option<f32> = None, within 0.0..=1.0, start |_| 1.0;
        /// 0 for a mirror, 1 for chalk.
        roughness: Option<f32> = None, within 0.0..=1.0, start |_| 0.5;
        /// The light that it gives off.
        emission: Option<Color> = None, within 0.0..=1.0, start |_| Color::hex(0x804000);
        /// Multiplies the emission.
        emission_strength: Option<f32> = None, within 0.0..=1000.0, start |_| 1.0;
        /// Below 1, what is behind shows through.
        opacity: Option<f32> = None, within 0.0..=1.0, start |_| 0.5;
        /// Cuts holes where the texture's alpha is below this.
        cutout: Option<f32> = None, within 0.0..=1.0, start |_| 0.5;
        /// Whether its back is drawn too. By default that of an open shape is.
        two_sided: Option<bool> = None, start |_| true;
        /// An image that multiplies the colour.
        texture: Option<Asset> = None;
        /// How many times the `texture` and the `normal_map` repeat: one number, or one for u and v.
        tiling: Option<PerDimension> = None, start |_| 2.0;
        /// Slides them along u and v, in tiles.
        texture_offset: Option<Vec2> = None, start |_| Vec2::ZERO;
        /// A tangent-space normal map, with green up.
        normal_map: Option<Asset> = None;
        /// Scales the normal map's slopes.
        normal_strength: Option<f32> = None, within 0.0..=100.0, start |_| 1.0;
        /// A pattern that colours it.
        paint: Option<Paint> = None, start |_| Paint::default()
            .ramp([Color::hex(0x1c6ea4), Color::hex(0xf3f0e6)])
            .pattern(Pattern::default().frequency(6.0));
        /// A pattern that tilts its normals.
        bump: Option<Bump> = None, start |_| Bump::default().amount(0.003).pattern(Pattern::default().frequency(16.0));
    }
    checked by Material::check_tiling;
    inline in Object.material;
}

impl Material {
    /// `base` with these overrides. An image that `image` does not have yet is left out.
    pub fn over(
        &self,
        base: &Appearance,
        mut image: impl FnMut(&Asset) -> Option<Arc<Image>>,
    ) -> Appearance {
        let transform = self.uv_transform(base.v_runs_down);
        let mut texture =
            |asset: &Option<Asset>| Some(Texture { transform, ..image(asset.as_ref()?)?.into() });
        let mut look = base.clone();
        let recolors = self.color.is_some() || self.texture.is_some() || self.paint.is_some();
        if let Some(layers) = look.layers.as_mut().filter(|_| recolors || self.roughness.is_some())
        {
            let layers = Arc::make_mut(layers);
            layers.glossiness.take_if(|_| self.roughness.is_some());
            if recolors {
                layers.forget_specular_color();
            }
        }
        if recolors {
            look.color = self.color.map_or(Vec3::ONE, Color::linear).extend(base.color.w);
            look.color_texture = texture(&self.texture);
            look.vertex_colors = false;
        }
        look.shading = match (self.unlit, self.shading.unwrap_or(base.shading)) {
            (Some(true), _) => Shading::Unlit,
            (Some(false), Shading::Unlit) => Shading::Physical,
            (_, shading) => shading,
        };
        if self.metallic.is_some() || self.roughness.is_some() {
            look.metallic_roughness_texture = None;
        }
        look.metallic = self.metallic.unwrap_or(base.metallic);
        look.roughness = self.roughness.unwrap_or(base.roughness);
        if let Some(emission) = self.emission {
            (look.emission, look.emission_texture) = (emission.linear(), None);
        }
        look.emission *= self.emission_strength.unwrap_or(1.0);
        look.color.w = self.opacity.unwrap_or(look.color.w);
        look.alpha = match (self.cutout, self.opacity) {
            (Some(threshold), _) => Alpha::Cutout(threshold),
            (None, Some(..1.0)) => Alpha::Blend,
            (None, _) => base.alpha,
        };
        look.two_sided = self.two_sided.unwrap_or(base.two_sided);
        look.front_only = self.two_sided.map_or(base.front_only, |both| !both);
        look.normal_texture = texture(&self.normal_map).or(look.normal_texture);
        look.normal_strength = self.normal_strength.unwrap_or(base.normal_strength);
        look.paint = self.paint.clone().or(look.paint);
        look.bump = self.bump.clone().or(look.bump);
        look
    }

    fn repeats(&self) -> Vec2 {
        match self.tiling {
            Some(PerDimension::All(both)) => Vec2::splat(both),
            Some(PerDimension::Two(each)) => each,
            _ => Vec2::ONE,
        }
    }

    fn uv_transform(&self, v_runs_down: bool) -> Affine2 {
        let tiling = self.repeats();
        let mut offset = self.texture_offset.unwrap_or_default();
        if !v_runs_down {
            offset.y = 1.0 - tiling.y - offset.y;
        }
        Affine2::from_scale_angle_translation(tiling, 0.0, offset)
    }

    fn check_tiling(&self) -> Result<(), Invalid> {
        match self.tiling {
            Some(PerDimension::Three(_)) => {
                Err(Invalid::new("tiling", "has three numbers; give one, or one each for u and v"))
            }
            _ if self.normal_map.is_some() && self.repeats().min_element() < 0.0 => {
                Err(Invalid::new("tiling", "is negative, which would invert the `normal_map`"))
            }
            _ => Ok(()),
        }
    }
}
