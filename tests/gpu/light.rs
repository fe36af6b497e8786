//! The sun, its shadows and the sky.

use crate::stage::*;
use lissom::document::{Appearance, Color, Shading};
use lissom::geometry::{Bend, Cylinder, Sphere, Torus};
use lissom::glam::{Affine3A, Quat, UVec2, Vec3};

/// The point that faces the stage's camera from a ball at the origin, and the normal there.
fn on_ball(radius: f32, x: f32, y: f32) -> (Vec3, Vec3) {
    let normal = Vec3::new(x, y, (1.0 - x * x - y * y).sqrt());
    (normal * radius, normal)
}

#[test]
fn simple_shading_is_its_formula_and_nothing_else() {
    let mut stage = Stage::new();
    stage.size = UVec2::splat(512);
    let (color, sun) = (Vec3::new(0.9, 0.5, 0.1), Vec3::new(0.3, 1.0, 0.5));
    stage.settings().sun = stage.settings().sun.direction(sun).shadows(true).strength(3.0);
    stage.add(shape(&Sphere::default().radius(0.8), &[], Vec3::ZERO, look(Shading::Simple, color)));
    stage.add(shape(&Sphere::default(), &[], sun * 3.0, Appearance::default()));
    let shot = stage.shoot("simple");
    for (x, y) in [(0.0, 0.0), (0.3, 0.5), (-0.6, 0.2), (0.1, -0.7)] {
        let (point, normal) = on_ball(0.8, x, y);
        assert_shows(
            shot.at(point),
            color * (0.2 + 0.8 * normal.dot(sun.normalize()).max(0.0)),
            1.0,
        );
    }
}

#[test]
fn under_even_light_white_neither_gains_nor_loses_energy() {
    let mut stage = Stage::new();
    let settings = stage.settings();
    (settings.sky.top, settings.sky.horizon) = (Color::WHITE, Color::WHITE);
    (settings.floor.color, settings.sky.strength, settings.sun.strength) = (Color::WHITE, 0.3, 0.0);
    let mut greens = Vec::new();
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.1), (1.0, 0.1), (1.0, 0.5), (1.0, 1.0)] {
        let mut look = look(Shading::Physical, Vec3::ONE);
        (look.metallic, look.roughness) = (metallic, roughness);
        stage.list.items = vec![shape(&Sphere::default().radius(0.8), &[], Vec3::ZERO, look)];
        let shot = stage.shoot("furnace");
        greens.extend([-0.8, 0.0, 0.5].map(|y| shot.green(on_ball(0.8, 0.0, y).0)));
    }
    assert!(
        greens.iter().all(|green| (green - greens[0]).abs() <= 3 && *green > 100),
        "{greens:?}"
    );
}

#[test]
fn the_highlight_lies_where_the_sun_is_mirrored_and_emission_needs_no_light() {
    let mut stage = Stage::new();
    let (point, normal) = on_ball(0.8, 0.3, 0.4);
    stage.settings().sun.direction = (point - stage.camera.eye).reflect(normal);
    (stage.settings().sky.strength, stage.settings().floor.color) = (0.0, Color::BLACK);
    let mut look = look(Shading::Physical, Vec3::ZERO);
    (look.roughness, look.emission) = (0.2, Vec3::X * 0.5);
    stage.add(shape(&Sphere::default().radius(0.8), &[], Vec3::ZERO, look));
    let shot = stage.shoot("highlight");
    assert!(shot.green(point) > 230);
    assert_shows(shot.at(on_ball(0.8, -0.6, -0.5).0), Vec3::X * 0.5, 1.0);
}

#[test]
fn a_two_sided_surface_is_lit_the_same_on_either_side() {
    let mut stage = Stage::new();
    stage.settings().sun.shadows = true;
    let mut look = Appearance::default();
    look.two_sided = true;
    stage.add(square(1.0, Vec3::ZERO, look));
    let front = stage.shoot("front");
    stage.list.items[0].world_from_object = Affine3A::from_rotation_y(std::f32::consts::PI);
    assert!(front.green(Vec3::ZERO) > 150);
    assert!(stage.shoot("back").difference(&front) < 0.05);
}

#[test]
fn a_shadow_follows_the_bend_and_is_cast_from_out_of_view() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 0.4, 2.5), Vec3::ZERO);
    stage.settings().sun.direction = Vec3::Y;
    stage.settings().floor.grid = false;
    let bare = stage.shoot("no-shadow");
    for angle in [90.0f32, -90.0] {
        let (pole, bend) = (Cylinder::default().radius(0.1), Bend::default().bottom(-0.5).top(0.5));
        let stack = [bend.angle(angle).into()];
        stage.list.items = vec![shape(&pole, &stack, Vec3::Y * 4.0, Appearance::default())];
        let shot = stage.shoot("bent-shadow");
        assert_eq!(stage.statistics.visible, 0);
        let darkening = |x: f32| bare.green(Vec3::X * x) - shot.green(Vec3::X * x);
        // A quarter circle of length 1 reaches 2/π = 0.64 m sideways.
        let side = angle.signum();
        assert!(darkening(0.55 * side) > 25, "{}", darkening(0.55 * side));
        assert!(darkening(0.72 * side) <= 1 && darkening(-0.2 * side) <= 1);
    }
}

#[test]
fn surfaces_that_face_the_sun_do_not_shade_themselves() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.3, 1.6), Vec3::Y);
    stage.settings().floor.visible = false;
    let sun = stage.settings().sun.direction.normalize();
    let mut items = vec![shape(&Sphere::default(), &[], Vec3::Y, Appearance::default())];
    for degrees in [0.0f32, 45.0, 80.0] {
        let normal =
            Quat::from_axis_angle(sun.cross(Vec3::Z).normalize(), degrees.to_radians()) * sun;
        let mut sheet = square(1.0, Vec3::Y, Appearance::default());
        sheet.world_from_object *= Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Z, normal));
        items.push(sheet);
    }
    // A far caster stretches the map over a whole classroom.
    let far = shape(&Torus::default(), &[], Vec3::new(9.0, 0.0, -6.0), Appearance::default());
    for (item, fine) in items.iter().flat_map(|item| [(item, true), (item, false)]) {
        stage.renderer.options.quality.fine_shadows = fine;
        stage.list.items = vec![item.clone(), far.clone()];
        let shaded = stage.shoot("acne");
        stage.list.items.iter_mut().for_each(|item| item.casts_shadow = false);
        let plain = stage.shoot("no-acne");
        let pairs = shaded.image.rgba.iter().zip(&plain.image.rgba);
        assert!(pairs.map(|(a, b)| a.abs_diff(*b)).max() <= Some(2));
    }
}

#[test]
fn the_sky_has_no_bands_and_meets_the_floor_without_a_line() {
    let mut stage = Stage::outdoors(Vec3::Y * 1.6, Vec3::new(0.0, 1.6, -1.0));
    stage.settings().sky.top = Color::hex(0x202838);
    stage.settings().sky.horizon = Color::hex(0x303848);
    stage.settings().floor.grid = false;
    let shot = stage.shoot("dusk");
    let row = |y| (96..160).map(|x| f32::from(shot.pixel(x, y)[1])).sum::<f32>() / 64.0;
    // Undithered, a row's mean would step by a whole byte.
    assert!((0..127).all(|y| (row(y + 1) - row(y)).abs() < 0.6));
    assert!(row(127) - row(0) > 10.0 && (row(128) - row(127)).abs() < 1.0);
}
