//! The materials and textures of a GLB.

use super::Glb;
use crate::document::{Alpha, Appearance, Image, Shading, Texture, Wrap};
use crate::formats::{encode_png, export::paint::Painting};
use glam::{Affine2, Vec3, Vec4};
use gltf_json::texture::{
    CLAMP_TO_EDGE, LINEAR, LINEAR_MIPMAP_LINEAR, MIRRORED_REPEAT, NEAREST, REPEAT,
};
use serde_json::{Value, json};
use std::{io, sync::Arc};

/// What a paint has become.
#[derive(Clone, Copy)]
pub(super) enum Baked {
    Texture(usize),
    Mean(Vec3),
}

impl Glb<'_> {
    pub(super) fn material(
        &mut self,
        appearance: &Appearance,
        painting: Option<Painting>,
    ) -> io::Result<usize> {
        let (color, color_texture) = match painting.map(|it| self.bake(it)).transpose()? {
            Some(Baked::Texture(index)) => (appearance.color, Some(json!({ "index": index }))),
            Some(Baked::Mean(mean)) => {
                (appearance.color * mean.extend(1.0), self.texture(&appearance.color_texture)?)
            }
            None => (appearance.color, self.texture(&appearance.color_texture)?),
        };
        let Appearance { metallic, roughness, normal_strength, occlusion_strength, .. } =
            *appearance;
        let cutoff = if let Alpha::Cutout(below) = appearance.alpha { below } else { 0.0 };
        let factors = Vec4::new(metallic, roughness, normal_strength, occlusion_strength);
        if ![color, factors, appearance.emission.extend(cutoff)].iter().all(|it| it.is_finite()) {
            return Err(io::Error::other("a material has a number that is not finite"));
        }
        let strength = appearance.emission.max_element().max(1.0);
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": color.clamp(Vec4::ZERO, Vec4::ONE),
                "metallicFactor": appearance.metallic,
                "roughnessFactor": appearance.roughness,
            },
            "emissiveFactor": appearance.emission / strength,
            "doubleSided": appearance.two_sided,
        });
        match appearance.alpha {
            Alpha::Opaque => {}
            Alpha::Blend => material["alphaMode"] = json!("BLEND"),
            Alpha::Cutout(below) => {
                (material["alphaMode"], material["alphaCutoff"]) = (json!("MASK"), json!(below))
            }
        }
        let mut extend = |name, settings| {
            self.extensions.insert(name);
            material["extensions"][name] = settings;
        };
        if appearance.shading == Shading::Unlit {
            extend("KHR_materials_unlit", json!({}));
        } else if strength > 1.0 {
            extend("KHR_materials_emissive_strength", json!({ "emissiveStrength": strength }));
        }

        if let Some(info) = color_texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = info;
        }
        if let Some(info) = self.texture(&appearance.metallic_roughness_texture)? {
            material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = info;
        }
        if let Some(info) = self.texture(&appearance.normal_texture)? {
            material["normalTexture"] = info;
            material["normalTexture"]["scale"] = json!(normal_strength);
        }
        if let Some(info) = self.texture(&appearance.occlusion_texture)? {
            material["occlusionTexture"] = info;
            material["occlusionTexture"]["strength"] = json!(occlusion_strength);
        }
        if let Some(info) = self.texture(&appearance.emission_texture)? {
            material["emissiveTexture"] = info;
        }
        if appearance.shading != Shading::Unlit {
            self.add_layers(appearance.layers(), &mut material)?;
        }
        Ok(self.share("materials", material))
    }

    fn bake(&mut self, painting: Painting) -> io::Result<Baked> {
        let baked = match self.paintings.get(&painting) {
            Some(&baked) => baked,
            None if painting.is_texture => {
                let source = self.image(&painting.image())?;
                Baked::Texture(self.sampled(source, [Wrap::Clamp; 2], false))
            }
            None => Baked::Mean(painting.mean_color()),
        };
        self.paintings.insert(painting, baked);
        Ok(baked)
    }

    /// How a material refers to a texture.
    pub(super) fn texture(&mut self, texture: &Option<Texture>) -> io::Result<Option<Value>> {
        let Some(Texture { image, wrap, pixelated, transform, uses_second_uv }) = texture else {
            return Ok(None);
        };
        let source = match self.images.get(&Arc::as_ptr(image)) {
            Some(&source) => source,
            None => self.image(image)?,
        };
        self.images.insert(Arc::as_ptr(image), source);
        let mut info = json!({ "index": self.sampled(source, *wrap, *pixelated) });
        if *uses_second_uv {
            info["texCoord"] = json!(1);
        }
        if *transform != Affine2::IDENTITY && transform.is_finite() {
            // glTF has no shear, which only a texture that is both turned and stretched can have.
            let (scale, angle, offset) = transform.to_scale_angle_translation();
            self.extensions.insert("KHR_texture_transform");
            info["extensions"]["KHR_texture_transform"] =
                json!({ "scale": scale, "rotation": -angle, "offset": offset });
        }
        Ok(Some(info))
    }

    fn image(&mut self, image: &Image) -> io::Result<usize> {
        let view = self.view(&encode_png(image).map_err(io::Error::other)?, None)?;
        Ok(self.push("images", json!({ "bufferView": view, "mimeType": "image/png" })))
    }

    /// The texture that samples an image in this way.
    fn sampled(&mut self, source: usize, wrap: [Wrap; 2], pixelated: bool) -> usize {
        let [along_u, along_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = self.share(
            "samplers",
            json!({
                "magFilter": if pixelated { NEAREST } else { LINEAR },
                "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": along_u, "wrapT": along_v,
            }),
        );
        self.share("textures", json!({ "source": source, "sampler": sampler }))
    }
}
