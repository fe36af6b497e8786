//! What is see-through, and images with alpha.

use crate::scenes::{card, png, staged, with_image};
use crate::stage::{Stage, assert_shows, image, square, unlit};
use crate::support::Gltf;
use lissom::document::Alpha;
use lissom::glam::{Vec3, vec3};
use serde_json::{Value, json};

#[test]
fn a_ball_in_a_ball_blends_in_order_from_every_side() {
    let ball =
        |keys: &str| format!("[[object]]\nunlit = true\nopacity = 0.5\ntwo_sided = true\n{keys}\n");
    let outer = ball("sphere = { radius = 0.5 }\ncolor = '#00f'");
    let inner = ball("sphere = { radius = 0.2 }\nposition = [0, 0, 0.01]\ncolor = '#f00'");
    let long = ball(
        "box = { size = [3, 0.6, 0.6] }\nposition = [1.1, 0, 0]\nrotation = [40, 0, 0]\ncolor = '#00f'",
    );
    for text in [outer.clone() + &inner, inner.clone() + &outer, long + &inner] {
        let (mut stage, _) = staged(&text, &[], 0.0);
        for eye in [Vec3::Z, Vec3::NEG_Z, vec3(0.4, 0.8, 0.4), vec3(-0.3, -0.2, 0.9)] {
            stage.camera = stage.camera.eye(2.0 * eye).look_at(Vec3::ZERO);
            assert_shows(stage.shoot("nested").at(Vec3::ZERO), vec3(0.375, 0.0, 0.5625), 2.0);
        }
    }
}

#[test]
fn solid_parts_of_a_blended_mesh_hide_what_is_behind_them() {
    // The near card comes first. It is green on its left and clear on its right, and the far one red.
    let mut file = two_cards(json!({
        "alphaMode": "BLEND", "extensions": { "KHR_materials_unlit": {} },
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
    }));
    file.attribute(
        "TEXCOORD_0",
        "VEC2",
        &[[0., 0.25, 0., 0.25, 1., 0.25, 1., 0.25], [0.75; 8]].concat(),
    );
    let atlas =
        png(
            16,
            |x, y| if y >= 8 { [255, 0, 0, 255] } else { [0, 255, 0, if x < 8 { 255 } else { 0 }] },
        );
    let (mut stage, _) =
        staged("[[object]]\nmodel = 'cards.glb'", &[("cards.glb", with_image(file, &atlas))], 0.0);
    let shot = stage.shoot("blend-but-solid");
    assert_eq!([-0.5, 0.5].map(|x| shot.at(Vec3::X * x)), [[0, 255, 0], [255, 0, 0]]);
}

#[test]
fn the_colour_of_clear_texels_never_shows_near_or_far() {
    for (alpha, side) in [
        (Alpha::Blend, 4),
        (Alpha::Blend, 1024),
        (Alpha::Cutout(0.5), 4),
        (Alpha::Cutout(0.5), 1024),
    ] {
        let (mut stage, mut look) = (Stage::new(), unlit(Vec3::ONE));
        let stripes =
            image(side, |x, _| if x % 2 == 0 { [0, 255, 0, 255] } else { [255, 0, 0, 0] });
        (look.alpha, look.color_texture) = (alpha, Some(stripes.into()));
        stage.add(square(2.0, Vec3::ZERO, look));
        let shot = stage.shoot("fringes");
        assert!(shot.image.rgba.chunks(4).all(|pixel| pixel[0] == 0), "{alpha:?} {side}");
        assert!(
            (shot.total_light() / 128.0 / 128.0 - 0.5).abs() < 0.03,
            "{alpha:?} {side}: {}",
            shot.total_light()
        );
    }
}

#[test]
fn a_fence_covers_as_much_from_afar_and_a_gradient_is_still_cut_at_its_threshold() {
    for multisample in [true, false] {
        let covered = |threshold, alpha: fn(u32) -> u8| {
            let (mut stage, mut look) = (Stage::new(), unlit(Vec3::ONE));
            let texture = image(1024, |x, _| [255, 255, 255, alpha(x)]);
            (look.alpha, look.color_texture) = (Alpha::Cutout(threshold), Some(texture.into()));
            stage.renderer.options.multisample = multisample;
            stage.add(square(2.0, Vec3::ZERO, look));
            stage.shoot("fence").total_light() / 128.0 / 128.0
        };
        let found = [
            covered(0.5, |x| if x % 8 < 1 { 255 } else { 0 }),
            covered(0.5, |x| if x % 8 < 6 { 255 } else { 0 }),
            covered(0.8, |x| (x / 4) as u8),
        ];
        assert!(Vec3::from(found).abs_diff_eq(vec3(0.125, 0.75, 0.2), 0.03), "{found:?}");
    }
}

/// One mesh of two cards, with the near one first.
fn two_cards(material: Value) -> Gltf {
    let mut file = card(material);
    let corners = |z| [[-1., 1., z], [-1., -1., z], [1., -1., z], [1., 1., z]];
    file.attribute("POSITION", "VEC3", [corners(0.0), corners(-0.1)].as_flattened().as_flattened());
    file.attribute("TEXCOORD_0", "VEC2", &[0.0; 16]);
    file.indices(&[0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]);
    file
}

#[test]
fn the_far_side_of_murky_glass_is_not_drawn_over_the_near() {
    let mut file = two_cards(json!({
        "pbrMetallicRoughness": { "metallicFactor": 0 },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 0.1 } },
    }));
    file.attribute(
        "COLOR_0",
        "VEC3",
        [[[0., 1., 0.]; 4], [[1., 0., 0.]; 4]].as_flattened().as_flattened(),
    );
    let (mut stage, _) = staged("[[object]]\nmodel = 'a.glb'", &[("a.glb", file.glb())], 0.0);
    let [red, green, _] = stage.shoot("murky").at(Vec3::ZERO);
    assert!(green > red + 60, "{red} {green}");
}

#[test]
fn the_parts_of_a_playing_model_are_sorted_where_they_are() {
    let paint = |color| {
        json!({
            "alphaMode": "BLEND", "extensions": { "KHR_materials_unlit": {} },
            "pbrMetallicRoughness": { "baseColorFactor": color },
        })
    };
    let mut file = card(paint([0., 1., 0., 0.5]));
    file.json["materials"].as_array_mut().unwrap().push(paint([1., 0., 0., 0.5]));
    let mut other = file.json["meshes"][0].clone();
    other["primitives"][0]["material"] = json!(1);
    file.json["meshes"].as_array_mut().unwrap().push(other);
    (file.json["nodes"], file.json["scenes"][0]["nodes"]) =
        (json!([{ "mesh": 0 }, { "mesh": 1 }]), json!([0, 1]));
    let input = file.accessor(bytemuck::cast_slice(&[0f32, 1.]), 5126, "SCALAR", 2);
    let output = file.floats("VEC3", &[0., 0., -0.2, 0., 0., 0.2]);
    file.json["animations"] = json!([{
        "samplers": [{ "input": input, "output": output }],
        "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
    }]);
    for (time, expected) in [(0.0, vec3(0.25, 0.5, 0.0)), (1.0, vec3(0.5, 0.25, 0.0))] {
        let text = "[[object]]\nmodel = 'a.glb'\nplay = true";
        let (mut stage, _) = staged(text, &[("a.glb", file.glb())], time);
        assert_shows(stage.shoot("posed-order").at(Vec3::ZERO), expected, 2.0);
    }
}
