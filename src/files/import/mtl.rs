//! The materials of an OBJ file, as metallic-roughness ones.
//!
//! tobj's own reader panics on `Kd 0.5` and takes a texture's options for its name.

use super::{Builder, Reference, Role, factor, number, plain_look, text};
use crate::document::{Alpha, Appearance, Image, Texture, Wrap};
use crate::files::{bundle::Bundle, error::Result};
use glam::{Vec3, Vec4};
use std::collections::HashMap;

const MOST_MATERIALS: usize = 65_536;
const COLOR_MAP: &[&str] = &["map_kd"];
const EMISSION_MAP: &[&str] = &["map_ke"];
const NORMAL_MAP: &[&str] = &["norm", "map_bump", "bump"];
const ALPHA_MAP: &[&str] = &["map_d"];
const NUMBERS: &[&str] = &["kd", "ke", "ns", "pr", "pm", "d", "tr"];

pub(super) struct Material {
    pub name: String,
    /// The folder of its file, from the model's, ending in a slash.
    folder: String,
    /// What follows each key that is used.
    statements: HashMap<&'static str, String>,
}

/// A texture's statement.
struct Map {
    path: String,
    clamp: bool,
    strength: f32,
}

pub(super) fn read(library: &str, contents: &[u8]) -> Vec<Material> {
    let folder = &library[..library.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    let mut materials: Vec<Material> = Vec::new();
    for line in text(contents).split(['\n', '\r']) {
        let Some((key, rest)) = line.trim().split_once([' ', '\t']) else { continue };
        let mut known =
            [COLOR_MAP, EMISSION_MAP, NORMAL_MAP, ALPHA_MAP, NUMBERS].into_iter().flatten();
        let begins = key.eq_ignore_ascii_case("newmtl");
        if begins && materials.len() == MOST_MATERIALS {
            break;
        } else if begins {
            let name = rest.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            materials.push(Material { name, folder: folder.into(), statements: HashMap::new() });
        } else if let Some(key) = known.find(|known| known.eq_ignore_ascii_case(key))
            && let Some(material) = materials.last_mut()
        {
            let before_comment = rest.split(" # ").next().unwrap_or_default();
            material.statements.insert(key, before_comment.trim().into());
        }
    }
    materials
}

pub(super) fn references(library: &str, contents: &[u8]) -> Vec<Reference> {
    let maps =
        |material: Material| [COLOR_MAP, EMISSION_MAP, NORMAL_MAP].map(|keys| material.map(keys));
    let maps = read(library, contents).into_iter().flat_map(maps).flatten();
    maps.map(|map| Reference::new(map.path, Role::Image)).collect()
}

impl Material {
    /// The conversion is the inverse of the one that Blender exports with.
    pub fn appearance(&self, bundle: &Bundle, builder: &mut Builder) -> Result<Appearance> {
        let mut texture = |keys| -> Result<Option<Texture>> {
            let Some(Map { path, clamp, .. }) = self.map(keys) else { return Ok(None) };
            let wrap = [if clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
            let image = builder.image(&path, bundle.files.get(path.as_str()).copied())?;
            Ok(image.map(|image| Texture { wrap, ..image.into() }))
        };
        let mut look = plain_look(false);
        look.color_texture = texture(COLOR_MAP)?;
        look.emission_texture = texture(EMISSION_MAP)?;
        look.normal_texture = texture(NORMAL_MAP)?;
        if look.normal_texture.take_if(|texture| is_grey(&texture.image)).is_some() {
            let name = &self.name;
            builder.warn(format!(
                "the bump map of `{name}` holds heights, so it is left out; bake it to a normal map"
            ));
        }
        look.normal_strength = self.map(NORMAL_MAP).map_or(1.0, |map| factor(map.strength, 100.0));

        for key in NUMBERS.iter().filter(|key| self.number(key).is_none()) {
            if let Some(written) = self.statements.get(key) {
                let name = &self.name;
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
        look.color = Vec4::from((
            rgb("kd", &look.color_texture).unwrap_or(look.color.truncate()),
            factor(opacity.unwrap_or(1.0), 1.0),
        ));
        look.emission = rgb("ke", &look.emission_texture).unwrap_or_default();
        let from_exponent = |exponent| 1.0 - (factor(exponent, 1000.0) / 1000.0).sqrt();
        let roughness = self.number("pr").or(self.number("ns").map(from_exponent));
        look.roughness = factor(roughness.unwrap_or(look.roughness), 1.0);
        look.metallic = factor(self.number("pm").unwrap_or(0.0), 1.0);
        if look.color.w < 1.0 {
            look.alpha = Alpha::Blend;
        } else if self.map(ALPHA_MAP).is_some() {
            look.alpha = Alpha::Cutout(0.5);
        }
        Ok(look)
    }

    fn numbers(&self, key: &str) -> impl Iterator<Item = f32> {
        let words = self.statements.get(key).into_iter().flat_map(|rest| rest.split_whitespace());
        words.map_while(number)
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
        let mut rest = keys.iter().find_map(|key| self.statements.get(key))?.as_str();
        let (mut clamp, mut strength, mut option, mut arguments) = (false, 1.0, "", 0);
        while let Some((word, after)) = rest.split_once([' ', '\t']) {
            let number = number(word);
            let most = match option {
                "" => 0,
                "-o" | "-s" | "-t" => 3,
                "-mm" => 2,
                _ => 1,
            };
            if arguments < most && (arguments == 0 || number.is_some()) {
                arguments += 1;
                clamp |= (option, word) == ("-clamp", "on");
                strength = number.filter(|_| option == "-bm").unwrap_or(strength);
            } else if word.starts_with('-') {
                (option, arguments) = (word, 0);
            } else {
                break;
            }
            rest = after.trim_start();
        }
        let name = rest.trim_matches('"');
        let folder =
            if name.starts_with(['/', '\\']) || name.contains(':') { "" } else { &self.folder };
        Some(Map { path: format!("{folder}{name}"), clamp, strength })
    }
}

fn is_grey(image: &Image) -> bool {
    image.rgba.chunks_exact(4).all(|p| p[0].abs_diff(p[2]) < 8 && p[1].abs_diff(p[2]) < 8)
}
