//! Projection, stereo and targets.

use crate::depth::draw_depths;
use crate::stage::*;
use lissom::avatar::Pose;
use lissom::glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};
use lissom::gpu::Error;
use lissom::render::{Eye, Fov, Target};
use lissom::scene::{Audience, Line, Text};

const FOV: Fov = Fov { left: -0.948912, right: 0.894034, up: 0.970919, down: -0.975546 };

#[test]
fn straight_ahead_is_off_centre_and_edge_rays_land_on_the_edges_of_canted_eyes() {
    let mut stage = Stage::new();
    stage.size = UVec2::splat(400);
    let mirrored = Fov { left: -FOV.right, right: -FOV.left, ..FOV };
    for cant in [0.0f32, 10.0] {
        let eyes = [(-1.0, FOV), (1.0, mirrored)].map(|(side, fov)| {
            let turn = Quat::from_rotation_y(-side * cant.to_radians());
            Eye { pose: Pose::new(Vec3::new(side * 0.032, 1.6, 0.0), turn), fov }
        });
        for (index, eye) in eyes.iter().enumerate() {
            // The lit area's middle and size, in units of half the view, with y down.
            let mut seen = |low: Vec2, high: Vec2| {
                let (middle, size) = (low.midpoint(high).extend(-1.0), (high - low).extend(1.0));
                let place = Affine3A::from_translation(middle) * Affine3A::from_scale(size);
                stage.list.clear();
                stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::ONE))).world_from_object =
                    eye.pose.matrix() * place;
                let shot = stage.shoot_from(&eyes, "canted");
                let own = shot.light().filter(|(at, _)| at.x as usize / 400 == index);
                let sum: Vec3 = own.map(|(at, light)| (at % 400.0).extend(1.0) * light).sum();
                (sum.truncate() / sum.z / 200.0 - 1.0, sum.z / 40_000.0)
            };
            let (ahead, _) = seen(Vec2::splat(-0.2), Vec2::splat(0.2));
            assert!((ahead.x - [0.05695, -0.05695][index]).abs() < 0.002, "{ahead}");

            // A sheet from an edge ray to straight ahead fills just that quarter of the view.
            let Fov { left, right, up, down } = eye.fov;
            for (x, y, corner) in [(left, up, Vec2::NEG_ONE), (right, down, Vec2::ONE)] {
                let edge = Vec2::new(x.tan(), y.tan());
                let (middle, area) = seen(edge.min(edge / 2.0), edge.max(edge / 2.0));
                assert!(middle.abs_diff_eq(corner.lerp(ahead, 0.25), 0.003), "{middle}");
                assert!((area - ((corner - ahead) / 2.0).element_product()).abs() < 0.003);
            }
        }
    }
}

/// An old software driver draws each eye in turn, so `scripts/test` runs this on a newer one too.
#[test]
fn each_eye_of_a_stereo_pass_matches_a_pass_of_its_own() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.0, 1.0), Vec3::Y * 0.6);
    if std::env::var_os("LISSOM_EXPECT_MULTIVIEW").is_some() {
        assert!(stage.renderer.gpu().draws_two_views(), "{}", stage.renderer.gpu().name());
    }
    stage.add(square(0.5, Vec3::Y * 0.6, Default::default()));
    // It is clipped by the edge of each view, which is where drivers have mixed the views up.
    stage.add(square(1.5, Vec3::new(-1.2, 0.8, 0.2), unlit(Vec3::Y * 0.3)));
    let mut text = Text::new("both".into(), Vec3::new(0.0, 1.0, 0.2), 0.1);
    text.facing = lissom::document::Facing::Fixed;
    stage.list.texts.push(text);
    stage.list.lines.push(Line::new([Vec3::ZERO, Vec3::new(0.5, 1.0, 0.5)], Vec4::ONE));
    let eyes = stage.eye().pair();
    let both = stage.shoot_from(&eyes, "stereo");
    let alone = eyes.map(|eye| stage.shoot_from(&[eye], "one-eye"));
    assert!(alone[0].difference(&alone[1]) > 2.0);
    for (side, alone) in (0..).zip(&alone) {
        let pixels = (0..256).flat_map(|y| (0..256).map(move |x| (x, y)));
        let unlike =
            |&(x, y): &_| both.pixel(x + 256 * side, y)[1].abs_diff(alone.pixel(x, y)[1]) > 1;
        assert!(pixels.filter(unlike).count() < 20);
    }
}

#[test]
fn what_only_one_eye_sees_is_kept_and_what_neither_sees_is_culled() {
    let mut stage = Stage::new();
    for at in [Vec3::new(-0.1, 0.0, 1.85), Vec3::new(0.1, 0.0, 1.85), Vec3::X * 3.0, Vec3::Z * 3.0]
    {
        stage.add(square(0.01, at, unlit(Vec3::ONE)));
    }
    let shot = stage.shoot_from(&stage.eye().pair(), "culled");
    assert_eq!(stage.statistics.visible, 2);
    assert_eq!([6, 121, 134, 249].map(|x| shot.pixel(x, 64)[1]), [255, 0, 0, 255]);
}

#[test]
fn a_depth_target_gets_near_over_distance_with_and_without_multisampling() {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::ONE)));
    let eyes = stage.eye().pair();
    for (multisample, near) in [(true, 0.05), (false, 0.1)] {
        (stage.renderer.options.multisample, stage.renderer.options.near) = (multisample, near);
        let [_, depths] = draw_depths(&mut stage, &eyes);
        assert!((depths[64 * 128 + 64] - near / 2.0).abs() < 1e-6, "{}", depths[64 * 128 + 64]);
        assert_eq!(depths[0], 0.0);
    }
}

#[test]
fn only_an_onlooker_sees_a_persons_own_head() {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::ONE))).audience = Audience::Onlookers;
    assert_eq!(stage.shoot("own-head").total_light(), 0.0);
    let image = stage.renderer.offscreen(stage.size, 1).unwrap();
    let mut target = Target::from(&image);
    target.onlooker = true;
    stage.renderer.draw(&stage.list, &[stage.eye()], target).unwrap();
    assert_eq!(stage.renderer.read(&image).unwrap().rgba[4 * (64 * 128 + 64)], 255);
}

#[test]
fn half_the_resolution_draws_the_same_view_into_the_top_left_quarter() {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::new(0.5, 0.5, 0.0), unlit(Vec3::ONE)));
    stage.renderer.options.quality.resolution = 0.5;
    let shot = stage.shoot("half-resolution");
    assert_eq!(stage.statistics.size, UVec2::splat(64));
    assert_eq!(
        [(31, 0), (32, 0), (63, 31), (63, 32)].map(|(x, y)| shot.pixel(x, y)[1]),
        [0, 255, 255, 0]
    );
}

#[test]
fn an_impossible_size_is_refused_with_the_limit() {
    let stage = Stage::new();
    for size in [UVec2::new(0, 10), UVec2::new(10, 1 << 20)] {
        let error = stage.renderer.offscreen(size, 1).err().unwrap();
        assert!(matches!(error, Error::ImageSize { most: 4096.., .. }), "{error}");
    }
}
