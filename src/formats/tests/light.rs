//! Images as amounts of light.

use crate::document::Image;
use crate::formats::{decode_light, encode_png};
use glam::{UVec2, Vec3};

#[test]
fn radiance_passes_white_and_comes_in_rows_from_the_top() {
    // Two rows from the bottom, of which the first repeats its pixel.
    let pixels = [[128, 64, 0, 131], [1, 1, 1, 1], [128, 128, 128, 128], [9, 9, 9, 0]];
    let file = [b"#?RGBE\r\nEXPOSURE=1\r\n\r\n+Y 2 +X 2\r\n", pixels.as_flattened()].concat();
    let bright = Vec3::new(4.0, 2.0, 0.0);
    let light = vec![Vec3::splat(0.5), Vec3::ZERO, bright, bright];
    assert_eq!(decode_light(&file), Ok((UVec2::splat(2), light)));
}

#[test]
fn other_images_are_taken_off_srgbs_curve() {
    let png = encode_png(&Image { width: 1, height: 1, rgba: vec![255, 188, 0, 255] }).unwrap();
    let (size, light) = decode_light(&png).unwrap();
    assert!(size == UVec2::ONE && light[0].abs_diff_eq(Vec3::new(1.0, 0.503, 0.0), 1e-3));
}
