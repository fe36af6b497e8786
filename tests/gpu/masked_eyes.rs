//! The visibility mask. `scripts/test` runs these on a driver with multiview too.

use crate::depth::draw_depths;
use crate::stage::*;
use crate::steady::assert_steady_frames_allocate_nothing;
use lissom::glam::{UVec2, Vec2, Vec3};
use lissom::render::{Eye, Fov, VisibilityMask};

/// A white wall, two metres before eyes that see further outwards than inwards, and down than up.
/// The left eye's top left corner is hidden, and the right eye's bottom right.
fn masked() -> (Stage, [Eye; 2]) {
    let mut stage = Stage::new();
    stage.add(square(3.5, Vec3::ZERO, unlit(Vec3::ONE)));
    let mut eyes = stage.eye().pair();
    for (eye, edges) in eyes.iter_mut().zip([[-0.6, 0.4, 0.3, -0.7], [-0.4, 0.6, 0.3, -0.7]]) {
        let [left, right, up, down] = edges.map(f32::atan);
        eye.fov = Fov { left, right, up, down };
    }
    let corners =
        [[[-0.6, 0.3], [-0.1, 0.3], [-0.6, -0.2]], [[0.6, -0.7], [0.6, -0.2], [0.1, -0.7]]];
    let mask = VisibilityMask(corners.map(|corner| vec![corner.map(Vec2::from)]));
    stage.renderer.set_visibility_mask(&mask).unwrap();
    (stage, eyes)
}

#[test]
fn each_eye_leaves_out_its_own_triangles_at_any_resolution_until_the_mask_changes() {
    let (mut stage, eyes) = masked();
    for (multisample, side) in [(true, 128), (false, 128), (true, 64)] {
        stage.renderer.options.multisample = multisample;
        stage.renderer.options.quality.resolution = side as f32 / 128.0;
        let shot = stage.shoot_from(&eyes, &format!("masked-{side}"));
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            // The pixels on the triangle's edge are partly covered.
            if x + y + 1 == side / 2 {
                continue;
            }
            let expected = if x + y < side / 2 { 0 } else { 255 };
            assert_eq!(shot.pixel(x, y)[1], expected, "left {x}, {y}");
            assert_eq!(shot.pixel(128 + side - 1 - x, side - 1 - y)[1], expected, "right {x}, {y}");
        }
    }
    stage.renderer.options.quality.resolution = 1.0;
    stage.renderer.set_visibility_mask(&VisibilityMask::default()).unwrap();
    assert_eq!(stage.shoot_from(&eyes, "unmasked").total_light(), 2.0 * 128.0 * 128.0);
}

#[test]
fn a_depth_target_has_the_hidden_parts_infinitely_far_away() {
    let (mut stage, eyes) = masked();
    // Older software drivers mix up the views of what is clipped, so this wall is inside both.
    stage.list.items = vec![square(1.0, Vec3::ZERO, unlit(Vec3::ONE))];
    let hidden = |x: f32| vec![[[0.0, 0.0], [x, 0.0], [0.0, -0.2]].map(Vec2::from)];
    stage.renderer.set_visibility_mask(&VisibilityMask([hidden(-0.2), hidden(0.2)])).unwrap();
    for multisample in [true, false] {
        stage.renderer.options.multisample = multisample;
        let both = draw_depths(&mut stage, &eyes);
        for (depths, (ahead, outwards)) in both.iter().zip([(0.6, -0.05), (0.4, 0.05)]) {
            let at = |x: f32| {
                let UVec2 { x, y } = (Vec2::new(ahead + x, 0.35) * 128.0).as_uvec2();
                depths[(128 * y + x) as usize]
            };
            assert_eq!(at(outwards), 0.0);
            assert!((at(-outwards) - 0.025).abs() < 1e-6, "{}", at(-outwards));
            assert!(depths.iter().all(|&depth| depth < 0.026));
        }
    }
}

#[test]
fn a_steady_frame_with_a_mask_allocates_nothing() {
    assert_steady_frames_allocate_nothing(&mut masked().0);
}
