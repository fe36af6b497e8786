//! A panorama as the backdrop and as the light.

use crate::scenes::{png, staged};
use crate::stage::{Shot, assert_shows, linear};
use lissom::glam::{Vec3, vec3};

/// A ball under a panorama, with no sun and no floor.
fn ball(panorama: Vec<u8>, own: &str, keys: &str) -> Shot {
    let settings = "sun = { strength = 0 }\nfloor = { visible = false }";
    let text = format!(
        "{settings}\n[[object]]\nenvironment = 'sky.png'\n{own}\n[[object]]\nsphere = {{}}\ncolor = '#fff'\n{keys}"
    );
    staged(&text, &[("sky.png", panorama)], 0.0).0.shoot("environment")
}

/// Red towards −Z, green towards +X, blue towards +Z and black towards −X.
fn compass() -> Vec<u8> {
    png(64, |x, _| {
        [[0, 0, 188, 255], [0, 0, 0, 255], [188, 0, 0, 255], [0, 188, 0, 255]]
            [(x as usize + 8) / 16 % 4]
    })
}

#[test]
fn it_is_the_backdrop_and_a_mirror_shows_each_side_of_it() {
    let shot = ball(compass(), "", "metallic = 1\nroughness = 0");
    assert_shows(shot.at(vec3(0.0, 0.8, 0.0)), Vec3::X * 0.5, 2.0);
    assert_shows(shot.at(vec3(0.0, 0.0, 0.5)), Vec3::Z * 0.5, 4.0);
    assert_shows(shot.at(vec3(0.32, 0.0, 0.384)), Vec3::Y * 0.5, 4.0);
    assert_shows(shot.at(vec3(-0.32, 0.0, 0.384)), Vec3::ZERO, 4.0);
    // A quarter turn takes +X to −Z, as it does any object's.
    assert_shows(
        ball(compass(), "rotation = [0, 90, 0]", "").at(vec3(0.0, 0.8, 0.0)),
        Vec3::Y * 0.5,
        2.0,
    );
}

#[test]
fn a_white_ball_vanishes_in_even_light_at_any_roughness() {
    for keys in [
        "roughness = 1",
        "roughness = 0.1",
        "metallic = 1\nroughness = 0.3",
        "metallic = 1\nroughness = 0.7",
    ] {
        let shot = ball(png(8, |_, _| [160, 160, 160, 255]), "", keys);
        assert!(shot.image.rgba.chunks(4).all(|pixel| pixel[1].abs_diff(160) <= 4), "{keys}");
    }
}

#[test]
fn a_matt_surface_gets_the_cosine_weighted_light() {
    let shot = ball(
        png(64, |_, y| if y < 32 { [188, 188, 188, 255] } else { [0, 0, 0, 255] }),
        "",
        "roughness = 1",
    );
    for up in [-0.6f32, 0.0, 0.6] {
        let found = linear(shot.at(vec3(0.0, up, (1.0 - up * up).sqrt()) * 0.5)[1]);
        assert!((found - 0.5 * (1.0 + up) / 2.0).abs() < 0.02, "{found} at {up}");
    }
}
