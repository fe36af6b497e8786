//! Which parts of a headset's image the window shows.

use crate::gpu::Region;
use crate::gpu::present::Blit;
use crate::panel::Mirror;
use crate::render::{Fov, VisibilityMask};
use glam::{UVec2, Vec2};

/// What a headset's left eye was shown. The right eye has the same size.
pub struct EyeImage<'a> {
    /// How much of its layer, from the top left, holds the picture.
    pub size: UVec2,
    /// What that spans.
    pub fov: Fov,
    /// The parts that were left out.
    pub mask: &'a VisibilityMask,
}

/// The parts of the eyes' image to copy, and the size of the copy, which is no larger than the
/// window needs. None if this mirror draws a view of its own.
pub(super) fn blits(
    mirror: Mirror,
    &EyeImage { size: eye, fov: left, mask }: &EyeImage,
    window: UVec2,
) -> Option<(Vec<Blit>, UVec2)> {
    /// Copying more than this would take a noticeable share of the headset's frame.
    const LARGEST: UVec2 = UVec2::new(1920, 1200);
    let fit = |size: Vec2, room: Vec2| size * (room / size).min_element();
    let whole = |size: Vec2| size.round().as_uvec2().max(UVec2::ONE);
    let shrunk = |size: Vec2, room: Vec2| whole(fit(size, room.min(size)));
    let (all, room) = (eye.as_vec2(), window.min(LARGEST).as_vec2());
    let region = |offset, size, layer| Region { offset, size, layer, level: 0 };
    match mirror {
        Mirror::OneEye => {
            let hidden = mask.in_image(0, left).map(|corners| corners.map(|at| at * all));
            // An eye sees further outwards and downwards, so straight ahead is off centre.
            let [left, right, up, down] = [left.left, left.right, left.up, left.down].map(f32::tan);
            let ahead = all * Vec2::new(left / (left - right), up / (up - down));
            let half = fit(window.as_vec2(), all) / 2.0;
            let middle = ahead.max(half).min(all - half);
            let crop = whole(2.0 * half * clear_share(middle, half, hidden)).min(eye);
            let offset = (middle - crop.as_vec2() / 2.0).round().as_uvec2().min(eye - crop);
            let size = shrunk(crop.as_vec2(), room);
            Some((
                vec![Blit { from: region(offset, crop, 0), to: region(UVec2::ZERO, size, 0) }],
                size,
            ))
        }
        Mirror::BothEyes => {
            let each = shrunk(all, room / Vec2::new(2.0, 1.0));
            let blit = |layer| Blit {
                from: region(UVec2::ZERO, eye, layer),
                to: region(UVec2::X * each * layer, each, 0),
            };
            Some((vec![blit(0), blit(1)], each * UVec2::new(2, 1)))
        }
        Mirror::Steadied | Mirror::Free => None,
    }
}

/// How far a rectangle must be scaled down about its middle to touch none of these triangles. It
/// stops at a half, past which a black corner is the lesser evil.
fn clear_share(middle: Vec2, half: Vec2, hidden: impl Iterator<Item = [Vec2; 3]>) -> f32 {
    let edges = hidden.flat_map(|corners| {
        let [a, b, c] = corners.map(|at| (at - middle) / half);
        [(a, b), (b, c), (c, a)]
    });
    // A growing square first meets an edge at one of its ends, or with a corner, on a diagonal.
    let meetings = edges.flat_map(|(from, to)| {
        let on = |diagonal: Vec2| from.perp_dot(diagonal) / (from - to).perp_dot(diagonal);
        let shares = [0.0, on(Vec2::ONE), on(Vec2::new(1.0, -1.0))].into_iter();
        shares.filter(|share| (0.0..=1.0).contains(share)).map(move |share| from.lerp(to, share))
    });
    meetings.map(|at| at.abs().max_element()).fold(1.0, f32::min).max(0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EYE: UVec2 = UVec2::new(2000, 2200);

    /// It sees twice as far down as up.
    fn fov() -> Fov {
        Fov { left: -0.9, right: 0.8, up: 0.6_f32.atan(), down: -1.2_f32.atan() }
    }

    fn unmasked() -> EyeImage<'static> {
        static NONE: VisibilityMask = VisibilityMask([Vec::new(), Vec::new()]);
        EyeImage { size: EYE, fov: fov(), mask: &NONE }
    }

    #[test]
    fn one_eye_is_cropped_until_it_is_clear_of_what_the_lens_hides() {
        // It cuts the top right corner off a view from −1 to 1, along x + y = 1.2.
        let corner = [[1.0, 0.2], [1.0, 1.0], [0.2, 1.0]].map(Vec2::from);
        let mask = VisibilityMask([vec![corner], Vec::new()]);
        let size = UVec2::splat(1000);
        let eye = EyeImage { size, fov: Fov::vertical(90.0, size), mask: &mask };
        let crop = |window: [u32; 2]| {
            let from = blits(Mirror::OneEye, &eye, window.into()).unwrap().0[0].from;
            (from.offset.to_array(), from.size.to_array())
        };
        assert_eq!(crop([500, 500]), ([200, 200], [600, 600]));
        assert_eq!(crop([800, 400]), ([100, 300], [800, 400]));
        assert_eq!(crop([1000, 100]), ([0, 450], [1000, 100]));
    }

    #[test]
    fn one_eye_is_cropped_to_the_window_around_straight_ahead() {
        let (blits, size) = blits(Mirror::OneEye, &unmasked(), UVec2::new(1000, 500)).unwrap();
        assert_eq!(size, UVec2::new(1000, 500));
        assert_eq!(
            (blits[0].from.offset, blits[0].from.size),
            ([0, 233].into(), [2000, 1000].into())
        );
    }

    #[test]
    fn every_blit_lies_inside_its_images_and_the_blits_cover_the_copy() {
        for window in [[1, 1], [1, 3000], [5000, 2], [1280, 720], [7680, 4320]].map(UVec2::from) {
            for mirror in [Mirror::OneEye, Mirror::BothEyes] {
                let (blits, size) = blits(mirror, &unmasked(), window).unwrap();
                for Blit { from, to } in &blits {
                    assert!(
                        (from.offset + from.size).cmple(EYE).all() && from.size.min_element() > 0
                    );
                    assert!((to.offset + to.size).cmple(size).all() && to.size.min_element() > 0);
                }
                let covered: u32 = blits.iter().map(|blit| blit.to.size.element_product()).sum();
                assert_eq!(covered, size.element_product());
                assert!(size.x <= 1920 && size.y <= 1200);
            }
        }
    }
}
