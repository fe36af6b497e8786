//! Colours, textures, alpha and patterns.

use crate::stage::*;
use lissom::document::{Alpha, Material, Shading, Texture};
use lissom::geometry::pattern::{self, Layer, Paint, Pattern};
use lissom::geometry::{Cuboid, Frame, Generated, Path, Revolve, Ribbon, Sphere, Tube};
use lissom::glam::{Affine3A, UVec2, Vec2, Vec3};
use std::sync::Arc;

#[test]
fn unlit_colours_are_exact_with_one_sample_and_with_four() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.0, 2.0), Vec3::Y);
    stage.add(square(0.5, Vec3::Y, unlit(Vec3::splat(0.5))));
    let orange = [0xd9, 0x82, 0x2b];
    stage.add(square(0.5, Vec3::new(0.6, 1.0, 0.0), unlit(orange.map(linear).into())));
    for multisample in [false, true] {
        stage.renderer.options.multisample = multisample;
        let shot = stage.shoot("unlit");
        assert!(
            shot.at(Vec3::Y).iter().all(|byte| byte.abs_diff(188) <= 1),
            "{:?}",
            shot.at(Vec3::Y)
        );
        assert_eq!(shot.at(Vec3::new(0.6, 1.0, 0.0)), orange);
        assert!(shot.image.rgba.chunks(4).all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn four_samples_smooth_an_edge_in_linear_light() {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::X / 128.0, unlit(Vec3::ONE)));
    assert_shows(stage.shoot("edge").pixel(32, 64), Vec3::splat(0.5), 1.0);
}

#[test]
fn a_texture_is_upright_and_averages_in_linear_light_when_far_away() {
    let mut stage = Stage::new();
    let corners = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [99, 99, 99, 255]];
    let mut texture = Texture::from(image(2, |x, y| corners[(2 * y + x) as usize]));
    texture.pixelated = true;
    for (v_runs_down, top_left, bottom_right) in [(false, 0, 3), (true, 2, 1)] {
        let mut look = unlit(Vec3::ONE);
        (look.color_texture, look.v_runs_down) = (Some(texture.clone()), v_runs_down);
        stage.list.items = vec![square(1.0, Vec3::ZERO, look)];
        let shot = stage.shoot("upright");
        assert_eq!(shot.at(Vec3::new(-0.1, 0.1, 0.0)), corners[top_left][..3]);
        assert_eq!(shot.at(Vec3::new(0.1, -0.1, 0.0)), corners[bottom_right][..3]);
    }
    let mut look = unlit(Vec3::ONE);
    look.color_texture = Some(image(256, |x, y| [255 * ((x ^ y) & 1) as u8; 4]).into());
    stage.list.items = vec![square(0.37, Vec3::ZERO, look)];
    let shot = stage.shoot("mipmaps");
    (56..72).for_each(|x| assert_shows(shot.pixel(x, 60), Vec3::splat(0.5), 2.0));
}

#[test]
fn vertex_colours_and_the_tint_multiply_the_colour() {
    let mut stage = Stage::new();
    let mut mesh = sheet(1.0, 1);
    mesh.vertices.iter_mut().for_each(|vertex| vertex.color = [32768, 65535, 65535, 65535]);
    stage.add(model(Arc::new(mesh), &[], Vec3::ZERO, unlit(Vec3::splat(0.8)))).tint.z = 0.25;
    assert_shows(stage.shoot("vertex-colours").at(Vec3::ZERO), Vec3::new(0.4, 0.8, 0.2), 1.0);
}

#[test]
fn see_through_surfaces_blend_from_far_to_near_in_any_order() {
    let mut stage = Stage::new();
    for (z, color) in [(0.4, Vec3::X), (0.0, Vec3::Z), (0.2, Vec3::Y)] {
        let mut look = unlit(color);
        (look.alpha, look.color.w) = (Alpha::Blend, 0.5);
        stage.add(square(1.0, Vec3::Z * z, look));
    }
    for _ in 0..2 {
        assert_shows(stage.shoot("blended").at(Vec3::ZERO), Vec3::new(0.5, 0.25, 0.125), 2.0);
        stage.list.items.reverse();
    }
}

#[test]
fn a_cutout_has_holes_and_so_has_its_shadow() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.5, 3.0), Vec3::Y * 0.5);
    stage.settings().sun.direction = Vec3::new(0.0, 1.0, -1.0);
    stage.settings().floor.grid = false;
    let bare = stage.shoot("bare");
    let mut look = unlit(Vec3::X);
    look.color_texture =
        Some(image(16, |x, _| [255, 255, 255, if x < 8 { 160 } else { 90 }]).into());
    look.alpha = Alpha::Cutout(0.5);
    stage.add(square(1.0, Vec3::Y * 0.7, look));
    for multisample in [true, false] {
        stage.renderer.options.multisample = multisample;
        let shot = stage.shoot("cutout");
        let change = |x, y, z| shot.green(Vec3::new(x, y, z)) - bare.green(Vec3::new(x, y, z));
        assert_eq!(shot.at(Vec3::new(-0.25, 0.7, 0.0)), [255, 0, 0]);
        assert!(change(0.25, 0.7, 0.0).abs() <= 1 && change(0.25, 0.0, 0.7).abs() <= 1);
        assert!(change(-0.25, 0.0, 0.7) < -25);
        assert!(shot.image.rgba.chunks(4).all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn a_mirrored_object_shows_its_front_and_is_lit_alike() {
    let mut stage = Stage::new();
    stage.add(square(0.8, Vec3::X * -0.5, look(Shading::Simple, Vec3::ONE)));
    stage.add(square(0.8, Vec3::X * 0.5, look(Shading::Simple, Vec3::ONE))).world_from_object *=
        Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let shot = stage.shoot("mirrored");
    assert!(shot.green(Vec3::X * 0.5) > 180);
    assert_eq!(shot.at(Vec3::X * 0.5), shot.at(Vec3::X * -0.5));
    stage.camera = stage.camera.eye(Vec3::Z * -2.0).look_at(Vec3::ZERO);
    assert_eq!(stage.shoot("mirrored-behind").total_light(), 0.0);
}

#[test]
fn paint_matches_its_twin_per_pixel_and_per_vertex_and_fades_when_finer_than_a_pixel() {
    let mut stage = Stage::new();
    let mut painted = |frequency: f32, per_vertex| {
        let noise = Pattern::from(Layer::default().frequency(frequency).octaves(2));
        let paint = Paint::default().pattern(noise).per_vertex(per_vertex);
        let (mut look, mut rows) = (unlit(Vec3::ONE), Vec::new());
        paint.pack(0.0, &mut rows);
        look.paint = Some(paint);
        stage.list.items = vec![model(Arc::new(sheet(2.0, 128)), &[], Vec3::ZERO, look)];
        (stage.shoot("paint"), rows)
    };
    for (per_vertex, within) in [(false, 1.0), (true, 6.0)] {
        let (shot, rows) = painted(3.0, per_vertex);
        for (x, y) in (0..128).map(|x| (x, x * 37 % 128)) {
            let uv = Vec2::new(x as f32 + 0.5, 127.5 - y as f32) / 128.0;
            let expected = pattern::paint_color(&rows, uv.extend(0.0), Vec3::ZERO);
            assert_shows(shot.pixel(x, y), expected, within);
        }
    }
    let (fine, _) = painted(101.0, false);
    assert!((0..128).all(|x| fine.pixel(x, 40) == fine.pixel(0, 0)));
}

#[test]
fn the_back_of_an_open_shape_is_drawn_unless_its_material_says_not() {
    let mut stage = Stage::new();
    let pipe = Tube::along(Path::straight(Vec3::ZERO, Vec3::NEG_Z)).radius(0.5).caps(false);
    for (two_sided, inside) in [(None, 255), (Some(true), 255), (Some(false), 0)] {
        let look = Material::default().two_sided(two_sided).over(&unlit(Vec3::ONE), |_| None);
        stage.list.items = vec![shape(&pipe, &[], Vec3::ZERO, look)];
        assert_eq!(stage.shoot("inside").green(Vec3::X * 0.42), inside, "{two_sided:?}");
    }
}

/// The probe reads back the full shaders. This ties the smaller builds of them to those.
#[test]
fn every_shape_looks_the_same_when_a_white_texture_calls_for_the_full_shaders() {
    let mut stage = Stage::new();
    let points = [[-0.3, -0.3, 0.0], [0.4, -0.1, 0.2], [-0.4, 0.1, 0.3], [0.3, 0.3, 0.0]];
    let tube = Tube::along(Path::bezier(points)).radius(0.1);
    let shapes: [&dyn Generated; 6] = [
        &tube.clone().frame(Frame::Fixed),
        &tube,
        &Ribbon::along(Path::through(points)),
        &Revolve::default(),
        &Sphere::default().radius(0.3),
        &Cuboid::default().size(0.4),
    ];
    for (shading, shapes) in [(Shading::Simple, &shapes[..]), (Shading::Physical, &shapes[1..2])] {
        let [small, full] = [None, Some(image(1, |_, _| [255; 4]).into())].map(|texture| {
            let mut look = look(shading, Vec3::new(0.8, 0.5, 0.2));
            look.color_texture = texture;
            let place = |index: u32| UVec2::new(index % 3, index / 3).as_vec2() * 0.6 - 0.5;
            let item = |(index, it): (u32, &&dyn Generated)| {
                shape(*it, &[], place(index).extend(0.0), look.clone())
            };
            stage.list.items = (0..).zip(shapes).map(item).collect();
            stage.shoot("kits")
        });
        assert!(small.total_light() > 30.0 && small.difference(&full) < 0.02);
    }
}
