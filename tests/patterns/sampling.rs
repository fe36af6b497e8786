//! The values and gradients of patterns.

use crate::checks::{self, assert_near, assortment, pattern, points};
use crate::reference;
use lissom::geometry::pattern::{Pattern, hash};
use lissom::glam::Vec3;
use serde_json::json;

fn heights(pattern: &Pattern, time: f64, points: &[Vec3]) -> Vec<(f32, Vec3)> {
    let snapshot = pattern.snapshot(time);
    points.iter().map(|at| snapshot.sample(*at)).map(|at| (at.height(), at.slope())).collect()
}

#[test]
fn known_values_hold() {
    assert_eq!(hash(0, &[]), 0x02cc_5d05);
    assert_eq!(hash(0, &[0, 0, 0]), 0x832b_6334);
    assert_eq!(hash(7, &[1, (-3_i32).cast_unsigned(), 5]), 0xa610_7567);
    checks::known_values_hold(&mut heights);
}

#[test]
fn heights_and_slopes_match_the_formulas() {
    checks::heights_and_slopes_match_the_formulas(&mut heights);
}

#[test]
fn motion_is_smooth_after_a_day() {
    checks::motion_is_smooth_after_a_day(&mut heights);
}

#[test]
fn tiles_have_no_seam() {
    checks::tiles_have_no_seam(&mut heights);
}

#[test]
fn curl_has_no_divergence() {
    checks::curl_has_no_divergence(&mut heights);

    let curl = json!({ "strength": 1, "frequency": [3, 1, 2], "octaves": 2 });
    let solid = pattern(json!({ "at": "position", "curl": curl })).snapshot(0.0);
    let mut largest = 0f32;
    for point in points(50) {
        let change = |axis: Vec3| solid.curl_offset(point + axis) - solid.curl_offset(point - axis);
        let stretch = Vec3::from(Vec3::AXES.map(|axis| change(axis * 2e-4).dot(axis) / 4e-4));
        assert!(stretch.element_sum().abs() < 0.01, "{stretch} at {point}");
        largest = largest.max(stretch.max_element());
    }
    assert!(largest > 1.0);
}

#[test]
fn every_channel_has_its_own_true_gradient() {
    for pattern in assortment() {
        let snapshot = pattern.snapshot(1.3);
        for point in points(4) {
            let found = snapshot.sample(point);
            for channel in 0..reference::channels(&pattern).0 {
                let expected = reference::sample(&pattern, 1.3, point, channel);
                assert_near((found.value[channel], found.gradient[channel]), expected, &pattern);
            }
        }
    }
}

#[test]
fn values_stay_in_range_and_use_it() {
    for pattern in assortment() {
        let (range, found) = (pattern.range(), heights(&pattern, 0.6, &points(300)));
        let (least, most) =
            found.iter().fold((1f32, -1f32), |(a, b), (h, _)| (a.min(*h), b.max(*h)));
        assert!(range.contains(&least) && range.contains(&most), "{}", json!(pattern));
        assert!(most - least > 0.25, "{least} to {most} for {}", json!(pattern));
    }
}

#[test]
fn octaves_finer_than_a_pixel_fade_to_their_mean() {
    for (source, mean) in [("value_noise", 0.5), ("gradient_noise", 0.5), ("sine_waves", 0.0)] {
        let [coarse, both] = [1, 2].map(|octaves| {
            let settings = json!({
                "source": source, "frequency": 4, "lacunarity": 4, "octaves": octaves, "adaptive": false,
            });
            pattern(settings).snapshot(0.0)
        });
        for point in points(20) {
            let height = |footprint| both.sample_blurred(point, footprint).height();
            assert_eq!(height(1.0 / 64.0), height(0.0), "four pixels to the finest cell");
            let without_detail = coarse.sample(point).height() + 0.25 * mean;
            assert!((height(1.0 / 32.0) - without_detail).abs() < 1e-6, "two pixels to it");
            let halfway = (height(0.0) + without_detail) / 2.0;
            assert!((height(3.0 / 128.0) - halfway).abs() < 1e-6);
            assert_eq!(height(1.0), 0.75 * mean);
            assert_eq!(both.sample_blurred(point, 1.0).slope(), Vec3::ZERO);
        }
    }
}

#[test]
fn the_most_extreme_settings_stay_finite() {
    for source in ["value_noise", "gradient_noise", "sine_waves", "hash"] {
        for (frequency, tiling) in [(0.001, false), (1e4, false), (1e4, true)] {
            let extreme = pattern(json!({
                "source": source, "at": "position", "frequency": frequency, "tiling": tiling,
                "octaves": 10, "lacunarity": 5, "persistence": 0.95,
                "animating": true, "sliding": true, "speed": -1e6, "temporal_lacunarity": 1e6, "velocity": 1e6,
                "curl": { "strength": 1, "frequency": frequency, "octaves": 3, "lacunarity": 5 },
            }));
            for (height, slope) in heights(&extreme, 1e9, &[Vec3::splat(-1e-20), Vec3::splat(1e6)])
            {
                assert!(height.abs() <= 1.0001 && slope.is_finite(), "{}", json!(extreme));
            }
        }
    }
}
