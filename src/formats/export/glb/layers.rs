//! The extensions of a GLB's material.

use super::Glb;
use crate::document::{Layers, Texture};
use glam::Vec3;
use serde_json::{Value, json};
use std::io;

impl Glb<'_> {
    pub(super) fn add_layers(&mut self, layers: &Layers, material: &mut Value) -> io::Result<()> {
        let mut add = |name, mut settings: Value, textures: &[(&str, &Option<Texture>)]| {
            for (key, texture) in textures {
                self.texture(texture)?.into_iter().for_each(|info| settings[*key] = info);
            }
            if let Some(normals) = settings.get_mut("clearcoatNormalTexture") {
                normals["scale"] = json!(layers.clearcoat_normal_strength);
            }
            self.extensions.insert(name);
            material["extensions"][name] = settings;
            io::Result::Ok(())
        };
        if layers.changes_specular() {
            let ior = if layers.ior == 0.0 { 0.0 } else { layers.ior.max(1.0) };
            add("KHR_materials_ior", json!({ "ior": ior }), &[])?;
            add(
                "KHR_materials_specular",
                json!({ "specularFactor": layers.specular, "specularColorFactor": layers.specular_color }),
                &[
                    ("specularTexture", &layers.specular_texture),
                    ("specularColorTexture", &layers.specular_color_texture),
                ],
            )?;
        }
        if layers.transmission > 0.0 {
            add(
                "KHR_materials_transmission",
                json!({ "transmissionFactor": layers.transmission }),
                &[("transmissionTexture", &layers.transmission_texture)],
            )?;
        }
        if layers.transmission > 0.0 && layers.transmittance != Vec3::ONE {
            let volume = json!({
                "thicknessFactor": 0.01, "attenuationDistance": 0.01, "attenuationColor": layers.transmittance,
            });
            add("KHR_materials_volume", volume, &[])?;
        }
        if layers.clearcoat > 0.0 {
            add(
                "KHR_materials_clearcoat",
                json!({ "clearcoatFactor": layers.clearcoat, "clearcoatRoughnessFactor": layers.clearcoat_roughness }),
                &[
                    ("clearcoatTexture", &layers.clearcoat_texture),
                    ("clearcoatRoughnessTexture", &layers.clearcoat_roughness_texture),
                    ("clearcoatNormalTexture", &layers.clearcoat_normal_texture),
                ],
            )?;
        }
        if layers.sheen_color != Vec3::ZERO {
            add(
                "KHR_materials_sheen",
                json!({ "sheenColorFactor": layers.sheen_color, "sheenRoughnessFactor": layers.sheen_roughness }),
                &[
                    ("sheenColorTexture", &layers.sheen_color_texture),
                    ("sheenRoughnessTexture", &layers.sheen_roughness_texture),
                ],
            )?;
        }
        Ok(())
    }
}
