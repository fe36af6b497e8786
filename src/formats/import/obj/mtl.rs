//! The materials of an OBJ file, as metallic-roughness ones.
//!
//! tobj's own reader panics on `Kd 0.5` and takes a texture's options for its name.

use super::syntax::{before, first_word};
use crate::document::{Alpha, Appearance, Image, Texture, Wrap};
use crate::formats::import::attributes::{factor, plain_appearance};
use crate::formats::import::text::{lines, number, unquoted, without_bom, words};
use crate::formats::import::{Builder, Reference, Role};
use crate::formats::{bundle::Bundle, error::Result, images::Samples, names::readable};
use glam::{Vec3, Vec4};
use std::collections::HashMap;

const MOST_MATERIALS: usize = 65_536;
const COLOR_MAP: &[&str] = &["map_kd"];
const EMISSION_MAP: &[&str] = &["map_ke"];
const NORMAL_MAP: &[&str] = &["norm", "map_bump", "bump"];
const ALPHA_MAP: &[&str] = &["map_d"];
const NUMBERS: &[&str] = &["kd", "ke", "ns", "pr", "pm", "d", "tr"];

pub(super) struct Material {
    pub name: Vec<u8>,
    /// The folder of its file, from the model's, ending in a slash.
    folder: Vec<u8>,
    /// What follows each key that is used.
    statements: HashMap<&'static str, Vec<u8>>,
}

/// A texture's statement.
struct Map {
    path: Vec<u8>,
    clamp: bool,
    strength: f32,
}

pub(super) fn read(library: &[u8], contents: &[u8]) -> Vec<Material> {
    let folder = &library[..library
        .iter()
        .rposition(|byte| matches!(byte, b'/' | b'\\'))
        .map_or(0, |slash| slash + 1)];
    let mut materials: Vec<Material> = Vec::new();
    for line in lines(without_bom(contents)) {
        let Some((key, rest)) = first_word(line.trim_ascii()) else { continue };
        let mut known =
            [COLOR_MAP, EMISSION_MAP, NORMAL_MAP, ALPHA_MAP, NUMBERS].into_iter().flatten();
        let begins = key.eq_ignore_ascii_case(b"newmtl");
        if begins && materials.len() == MOST_MATERIALS {
            break;
        } else if begins {
            let name = words(rest).collect::<Vec<_>>().join(&b' ');
            materials.push(Material { name, folder: folder.into(), statements: HashMap::new() });
        } else if let Some(key) = known.find(|known| known.as_bytes().eq_ignore_ascii_case(key))
            && let Some(material) = materials.last_mut()
        {
            material.statements.insert(key, before(rest, b" # ").trim_ascii().into());
        }
    }
    materials
}

pub(in crate::formats::import) fn references(library: &[u8], contents: &[u8]) -> Vec<Reference> {
    let maps =
        |material: Material| [COLOR_MAP, EMISSION_MAP, NORMAL_MAP].map(|keys| material.map(keys));
    let maps = read(library, contents).into_iter().flat_map(maps).flatten();
    maps.map(|map| Reference::new(map.path, Role::Image)).collect()
}

impl Material {
    /// The conversion is the inverse of the one that Blender exports with.
    pub fn appearance(&self, bundle: &Bundle, builder: &mut Builder) -> Result<Appearance> {
        let mut texture = |keys, samples| -> Result<Option<Texture>> {
            let Some(Map { path, clamp, .. }) = self.map(keys) else { return Ok(None) };
            let wrap = [if clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
            let image = builder.texture(&path, bundle.file_or_cause(&path), samples)?;
            Ok(image.map(|image| Texture { wrap, ..image.into() }))
        };
        let mut appearance = plain_appearance(false);
        appearance.color_texture = texture(COLOR_MAP, Samples::Colors)?;
        appearance.emission_texture = texture(EMISSION_MAP, Samples::Colors)?;
        appearance.normal_texture = texture(NORMAL_MAP, Samples::AsStored)?;
        if appearance.normal_texture.take_if(|texture| is_grey(&texture.image)).is_some() {
            let name = readable(&self.name);
            builder.warn(format!(
                "the bump map of `{name}` holds heights, so it is left out; bake it to a normal map"
            ));
        }
        appearance.normal_strength =
            self.map(NORMAL_MAP).map_or(1.0, |map| factor(map.strength, 100.0));

        for key in NUMBERS.iter().filter(|key| self.number(key).is_none()) {
            if let Some(written) = self.statements.get(key) {
                let (name, written) = (readable(&self.name), readable(written));
                builder.warn(format!(
                    "`{written:.40}` in material `{name}` is not a number, so it is left out"
                ));
            }
        }
        // A texture replaces its colour, which many exporters leave black or grey.
        let rgb = |key, texture: &Option<Texture>| {
            texture.as_ref().map(|_| Vec3::ONE).or(self.color(key))
        };
        let opacity =
            self.number("d").or(self.number("tr").filter(|&tr| tr < 1.0).map(|tr| 1.0 - tr));
        appearance.color = Vec4::from((
            rgb("kd", &appearance.color_texture).unwrap_or(appearance.color.truncate()),
            factor(opacity.unwrap_or(1.0), 1.0),
        ));
        appearance.emission = rgb("ke", &appearance.emission_texture).unwrap_or_default();
        let from_exponent = |exponent| 1.0 - (factor(exponent, 1000.0) / 1000.0).sqrt();
        let roughness = self.number("pr").or(self.number("ns").map(from_exponent));
        appearance.roughness = factor(roughness.unwrap_or(appearance.roughness), 1.0);
        appearance.metallic = factor(self.number("pm").unwrap_or(0.0), 1.0);
        if appearance.color.w < 1.0 {
            appearance.alpha = Alpha::Blend;
        } else if self.map(ALPHA_MAP).is_some() {
            appearance.alpha = Alpha::Cutout(0.5);
        }
        Ok(appearance)
    }

    fn numbers(&self, key: &str) -> impl Iterator<Item = f32> {
        self.statements.get(key).into_iter().flat_map(|rest| words(rest)).map_while(number)
    }

    fn number(&self, key: &str) -> Option<f32> {
        self.numbers(key).next()
    }

    /// One number stands for a grey.
    fn color(&self, key: &str) -> Option<Vec3> {
        let mut parts = self.numbers(key).map(|part| factor(part, 1.0));
        let red = parts.next()?;
        Some(Vec3::new(red, parts.next().unwrap_or(red), parts.next().unwrap_or(red)))
    }

    /// Options such as `-s 1 1 1` come first; all the rest is the name, spaces included.
    fn map(&self, keys: &[&str]) -> Option<Map> {
        let mut rest = keys.iter().find_map(|key| self.statements.get(key))?.as_slice();
        let (mut clamp, mut strength, mut option, mut arguments) = (false, 1.0, &b""[..], 0);
        while let Some((word, after)) = first_word(rest) {
            let number = number(word);
            let most = match option {
                b"" => 0,
                b"-o" | b"-s" | b"-t" => 3,
                b"-mm" => 2,
                _ => 1,
            };
            if arguments < most && (arguments == 0 || number.is_some()) {
                arguments += 1;
                clamp |= option == b"-clamp" && word == b"on";
                strength = number.filter(|_| option == b"-bm").unwrap_or(strength);
            } else if word.starts_with(b"-") {
                (option, arguments) = (word, 0);
            } else {
                break;
            }
            rest = after;
        }
        let name = unquoted(rest);
        let is_absolute = matches!(name, [b'/' | b'\\', ..]) || name.contains(&b':');
        let folder = if is_absolute { &[] } else { &self.folder[..] };
        Some(Map { path: [folder, name].concat(), clamp, strength })
    }
}

fn is_grey(image: &Image) -> bool {
    image.rgba.chunks_exact(4).all(|p| p[0].abs_diff(p[2]) < 8 && p[1].abs_diff(p[2]) < 8)
}
