//! The extensions of glTF's materials, and how textures are laid out.

use crate::scenes::{card, png, staged, with_image};
use crate::stage::{Shot, linear};
use crate::support::{assert_says, decode};
use lissom::glam::{Vec3, vec3};
use serde_json::{Value, json};

fn shot(model: Vec<u8>, more: &str, name: &str) -> Shot {
    staged(&format!("[[object]]\nmodel = 'card.glb'\n{more}"), &[("card.glb", model)], 0.0)
        .0
        .shoot(name)
}

fn plastic(color: [f32; 3], roughness: f32, extensions: Value) -> Vec<u8> {
    let pbr = json!({ "baseColorFactor": Vec3::from(color).extend(1.0), "metallicFactor": 0, "roughnessFactor": roughness });
    card(json!({ "pbrMetallicRoughness": pbr, "extensions": extensions })).glb()
}

#[test]
fn glass_shows_what_is_behind_it_less_so_if_it_is_frosted_and_is_tinted_by_its_volume() {
    let behind =
        "[[object]]\nbox = { size = 0.4 }\nposition = [0, 0, -0.5]\ncolor = '#f00'\nunlit = true";
    let glass = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let through = |roughness| {
        let shot = shot(plastic([1.0; 3], roughness, glass.clone()), behind, "glass");
        linear(shot.at(Vec3::ZERO)[0]) - linear(shot.at(Vec3::X * 0.6)[0])
    };
    assert!(
        through(0.0) > 0.9 && (0.05..0.3).contains(&through(0.8)),
        "{} {}",
        through(0.0),
        through(0.8)
    );

    let mut green = glass.clone();
    green["KHR_materials_volume"] = json!({ "thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [0.1, 0.9, 0.1] });
    let [red, green, _] = shot(plastic([1.0; 3], 0.0, green), "", "green-glass").at(Vec3::ZERO);
    assert!(green > red + 60, "{red} {green}");
}

#[test]
fn gold_looks_the_same_as_specular_glossiness_as_it_does_as_metallic_roughness() {
    let gold = png(2, |_, _| [255, 195, 86, 153]);
    let older = card(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": { "index": 0 },
    }}}));
    let newer = card(
        json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "roughnessFactor": 0.4 } }),
    );
    let [older, newer] = [older, newer].map(|file| with_image(file, &gold));
    let recoloured = shot(older.clone(), "color = '#00f'", "gold-recoloured").at(Vec3::ZERO);
    assert!(recoloured[2] > 2 * recoloured[0], "{recoloured:?}");
    let (older, newer) = (shot(older, "", "gold-older"), shot(newer, "", "gold-newer"));
    assert!(
        newer.at(Vec3::ZERO)[0] > 150 && older.difference(&newer) < 1.0,
        "{}",
        older.difference(&newer)
    );
}

#[test]
fn a_clear_coat_adds_a_sharp_highlight_to_a_rough_base() {
    let sun = "sun = { direction = [0, 0, 1] }\n[[object]]\nmodel = 'card.glb'";
    let [middle, side] = [Vec3::ZERO, Vec3::X * 0.7].map(|at| {
        [json!({}), json!({ "KHR_materials_clearcoat": { "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.15 } })]
            .map(|coat| staged(sun, &[("card.glb", plastic([0.1; 3], 1.0, coat))], 0.0).0.shoot("clearcoat").green(at))
    });
    assert!(middle[1] > middle[0] + 100 && side[1].abs_diff(side[0]) < 15, "{middle:?} {side:?}");
}

#[test]
fn sheen_shows_its_colour_at_a_grazing_angle() {
    let sheen = json!({ "KHR_materials_sheen": { "sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.4 } });
    let [facing, grazing] = [0, 80].map(|turn| {
        let cloth = plastic([0.02; 3], 1.0, sheen.clone());
        let [red, green, _] =
            shot(cloth, &format!("rotation = [0, -{turn}, 0]"), "sheen").at(Vec3::ZERO).map(linear);
        red - green
    });
    assert!(grazing > 0.15 && grazing > 4.0 * facing, "{facing} {grazing}");
}

/// White in its top left quarter, and else black.
fn corner() -> Vec<u8> {
    png(16, |x, y| if x < 8 && y < 8 { [255; 4] } else { [0, 0, 0, 255] })
}

/// Whether one channel is bright in the top left, top right, bottom left and bottom right quarters.
fn quarters(shot: &Shot, channel: usize) -> [bool; 4] {
    [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]
        .map(|(x, y)| shot.at(vec3(x, y, 0.0))[channel] > 140)
}

#[test]
fn each_texture_has_its_own_coordinates_and_transform_and_an_export_keeps_them() {
    let moved = |transform: Value| json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let turned = json!({ "rotation": std::f32::consts::FRAC_PI_2, "offset": [0, 1] });
    for (glow, expected) in [
        (json!({ "index": 0, "texCoord": 1 }), [false, false, false, true]),
        (moved(json!({ "offset": [0, 0.5] })), [false, false, true, false]),
        (moved(turned), [false, true, false, false]),
        (moved(json!({ "texCoord": 1, "offset": [0.5, 0] })), [false, false, true, false]),
    ] {
        let color = moved(json!({ "offset": [0.5, 0] }));
        let pbr = json!({ "baseColorTexture": color, "baseColorFactor": [0, 1, 0, 1], "metallicFactor": 0 });
        let file = card(
            json!({ "pbrMetallicRoughness": pbr, "emissiveTexture": glow, "emissiveFactor": [1, 0, 0] }),
        );
        let text = "[[object]]\nmodel = 'card.glb'\ndeform = [{ bend = { angle = 1 } }]";
        let (mut stage, scene) = staged(text, &[("card.glb", with_image(file, &corner()))], 0.0);
        let exported = lissom::files::encode_glb(&scene.solids()).unwrap();
        for shot in [stage.shoot("mappings"), shot(exported, "", "mappings-exported")] {
            assert_eq!(
                (quarters(&shot, 1), quarters(&shot, 0)),
                ([false, true, false, false], expected)
            );
        }
    }
}

#[test]
fn made_up_tangents_follow_the_normal_map_and_not_the_colour() {
    let slope = png(2, |_, _| [220, 128, 220, 255]);
    let lit = |color_set: u32, normal_set: u32| {
        let color = json!({ "index": 0, "texCoord": color_set });
        let file = card(json!({
            "pbrMetallicRoughness": { "baseColorTexture": color, "metallicFactor": 0 },
            "normalTexture": { "index": 0, "texCoord": normal_set },
        }));
        let text = "sun = { direction = [1, 0, 1] }\n[[object]]\nmodel = 'card.glb'";
        staged(text, &[("card.glb", with_image(file, &slope))], 0.0)
            .0
            .shoot("tangents")
            .green(Vec3::ZERO)
    };
    assert!(lit(0, 0).abs_diff(lit(1, 1)) > 20);
    assert_eq!([lit(1, 0), lit(0, 1)], [lit(0, 0), lit(1, 1)]);
}

#[test]
fn an_export_keeps_the_layers() {
    let texture = json!({ "index": 0 });
    let layered = plastic(
        [0.8, 0.2, 0.1],
        0.3,
        json!({
            "KHR_materials_ior": { "ior": 2 }, "KHR_materials_specular": { "specularColorFactor": [0.2, 1, 1] },
            "KHR_materials_transmission": { "transmissionFactor": 0.9, "transmissionTexture": texture },
            "KHR_materials_clearcoat": { "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.4, "clearcoatNormalTexture": texture },
            "KHR_materials_sheen": { "sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 1, "sheenColorTexture": texture },
        }),
    );
    let (mut stage, scene) =
        staged("[[object]]\nmodel = 'card.glb'", &[("card.glb", layered)], 0.0);
    let (own, plain) =
        (stage.shoot("layers"), shot(plastic([0.8, 0.2, 0.1], 0.3, json!({})), "", "no-layers"));
    let exported = shot(lissom::files::encode_glb(&scene.solids()).unwrap(), "", "layers-exported");
    assert!(own.difference(&exported) < 0.1 && own.difference(&plain) > 10.0);
}

#[test]
fn what_is_left_out_is_named_once_and_leaves_it_neither_black_nor_white() {
    let missing = json!({ "index": 0 });
    let mut file = card(json!({
        "pbrMetallicRoughness": { "baseColorTexture": missing, "metallicRoughnessTexture": missing },
        "emissiveTexture": missing, "emissiveFactor": [1, 1, 1],
        "extensions": { "KHR_materials_iridescence": {}, "KHR_materials_anisotropy": {} },
    }));
    file.json["images"] = json!([{ "uri": "gone.png" }]);
    let warnings = decode(file.glb()).warnings;
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert_says(&warnings[0], "without KHR_materials_anisotropy, KHR_materials_iridescence");
    assert!((100..200).contains(&shot(file.glb(), "", "left-out").green(Vec3::ZERO)));
}

#[test]
fn a_scenes_texture_is_tiled_and_slid() {
    let tiled = |keys: &str| {
        let text = format!(
            "[[object]]\nplane = {{ size = [2, 2] }}\nrotation = [90, 0, 0]\ntexture = 'a.png'\nunlit = true\n{keys}"
        );
        staged(&text, &[("a.png", corner())], 0.0).0.shoot("tiling")
    };
    assert_eq!(quarters(&tiled(""), 0), [true, false, false, false]);
    assert_eq!(quarters(&tiled("texture_offset = [0.5, 0]"), 0), [false, true, false, false]);
    assert_eq!(quarters(&tiled("tiling = 0.5\ntexture_offset = [0, 0.5]"), 0), [true; 4]);
    assert_eq!(quarters(&tiled("tiling = [1, 0.5]"), 0), [false; 4]);
    let twice = tiled("tiling = 2");
    assert_eq!(
        [-0.75, -0.25, 0.25, 0.75].map(|x| twice.at(vec3(x, -0.25, 0.0))[0]),
        [255, 0, 255, 0]
    );
}
