//! The extensions of a glTF material.

use super::{File, textures::Textures};
use crate::document::{Appearance, Layers};
use crate::formats::error::Result;
use crate::formats::import::{Builder, attributes::factor};
use glam::Vec3;
use gltf_json::{self as json, Value};
use std::{collections::BTreeSet, sync::Arc};

/// The older material model, which downloaded files often still use.
pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const IOR: &str = "KHR_materials_ior";
const SPECULAR: &str = "KHR_materials_specular";
const TRANSMISSION: &str = "KHR_materials_transmission";
const VOLUME: &str = "KHR_materials_volume";
const CLEARCOAT: &str = "KHR_materials_clearcoat";
const SHEEN: &str = "KHR_materials_sheen";
const LAYERS: [&str; 7] =
    [SPECULAR_GLOSSINESS, IOR, SPECULAR, TRANSMISSION, VOLUME, CLEARCOAT, SHEEN];

/// One of a material's extensions, or null.
pub(super) fn extension<'a>(material: &'a json::Material, name: &str) -> &'a Value {
    material.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&Value::Null)
}

pub(super) fn number(given: &Value, absent: f32, most: f32) -> f32 {
    given.as_f64().map_or(absent, |number| factor(number as f32, most))
}

fn color(given: &Value, absent: f32, most: f32) -> Vec3 {
    [0, 1, 2].map(|part| number(&given[part], absent, most)).into()
}

pub(super) fn add(
    given: &json::Material,
    look: &mut Appearance,
    textures: &mut Textures,
) -> Result<()> {
    let all @ [older, ior, specular, transmission, volume, clearcoat, sheen] =
        LAYERS.map(|name| extension(given, name));
    if all.iter().all(|it| it.is_null()) {
        return Ok(());
    }
    let depth = number(&volume["thicknessFactor"], 0.0, 1e9)
        / number(&volume["attenuationDistance"], f32::INFINITY, 1e9).max(1e-9);
    let mut layers = Layers {
        ior: number(&ior["ior"], 1.5, 1e6),
        specular: number(&specular["specularFactor"], 1.0, 1.0),
        specular_texture: textures.unparsed(&specular["specularTexture"])?,
        specular_color: color(&specular["specularColorFactor"], 1.0, 1000.0),
        specular_color_texture: textures.unparsed(&specular["specularColorTexture"])?,
        glossiness: None,
        transmission: number(&transmission["transmissionFactor"], 0.0, 1.0),
        transmission_texture: textures.unparsed(&transmission["transmissionTexture"])?,
        // Most rays cross far less than the whole thickness, so a dense volume is not left black.
        transmittance: color(&volume["attenuationColor"], 1.0, 1.0).powf(depth.min(2.0)),
        clearcoat: number(&clearcoat["clearcoatFactor"], 0.0, 1.0),
        clearcoat_texture: textures.unparsed(&clearcoat["clearcoatTexture"])?,
        clearcoat_roughness: number(&clearcoat["clearcoatRoughnessFactor"], 0.0, 1.0),
        clearcoat_roughness_texture: textures.unparsed(&clearcoat["clearcoatRoughnessTexture"])?,
        clearcoat_normal_texture: textures.unparsed(&clearcoat["clearcoatNormalTexture"])?,
        clearcoat_normal_strength: number(
            &clearcoat["clearcoatNormalTexture"]["scale"],
            1.0,
            100.0,
        ),
        sheen_color: color(&sheen["sheenColorFactor"], 0.0, 1.0),
        sheen_color_texture: textures.unparsed(&sheen["sheenColorTexture"])?,
        sheen_roughness: number(&sheen["sheenRoughnessFactor"], 0.0, 1.0),
        sheen_roughness_texture: textures.unparsed(&sheen["sheenRoughnessTexture"])?,
    };
    if !older.is_null() {
        let named = &older["specularGlossinessTexture"];
        let (texture, glossiness) =
            (textures.unparsed(named)?, number(&older["glossinessFactor"], 1.0, 1.0));
        // Without the texture that it needs, it would be a white mirror.
        let is_lacking = texture.is_none() && !named.is_null();
        let alphas = texture
            .iter()
            .flat_map(|it| it.image.sample_alpha())
            .map(|[alpha, _]| f32::from(alpha));
        let (sum, count) =
            alphas.fold((0.0, 0.0), |(sum, count), alpha| (sum + alpha, count + 255.0));
        let mean = if count > 0.0 {
            sum / count
        } else if is_lacking {
            0.5
        } else {
            1.0
        };
        (look.metallic, look.roughness) = (0.0, 1.0 - glossiness * mean);
        layers.ior = if is_lacking { 1.5 } else { 0.0 };
        layers.specular_color = color(&older["specularFactor"], 1.0, 1.0);
        layers.glossiness = texture.is_some().then_some(glossiness);
        layers.specular_color_texture = texture;
    }
    look.layers = Some(Arc::new(layers));
    Ok(())
}

/// Names all that would change how the model looks, but is not drawn.
pub(super) fn warn_of_the_rest(file: &File, builder: &mut Builder) {
    let own =
        file.root.materials.iter().flat_map(|it| &it.extensions).flat_map(|it| it.others.keys());
    let is_left_out = |name: &&str| {
        let is_parsed = matches!(*name, "KHR_materials_unlit" | "KHR_materials_emissive_strength");
        (name.contains("_materials_") || name.contains("_animation_"))
            && !is_parsed
            && !LAYERS.contains(name)
    };
    let all = own.chain(&file.root.extensions_used).map(String::as_str);
    let names: BTreeSet<_> = all.filter(is_left_out).collect();
    if !names.is_empty() {
        let names: Vec<_> = names.into_iter().take(16).map(|name| format!("{name:.60}")).collect();
        builder.warn(format!("it is shown without {}", names.join(", ")));
    }
}
