//! What must hold of a pattern's height, wherever it is worked out.

use super::reference;
use lissom::geometry::pattern::{Pattern, Source};
use lissom::glam::Vec3;
use lissom::parameter::Parameters;
use serde_json::{Value, json};

/// The height and its gradient at each point, at a time.
pub type Heights<'a> = &'a mut dyn FnMut(&Pattern, f64, &[Vec3]) -> Vec<(f32, Vec3)>;

pub const DAY: f64 = 86_400.0;

pub fn pattern(written: Value) -> Pattern {
    let pattern: Pattern = serde_json::from_value(written).unwrap();
    pattern.validate().unwrap();
    pattern
}

/// The same scattered points each time, from −1.5 to 1.5.
pub fn points(count: usize) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..count).map(|_| Vec3::from_array([(); 3].map(|()| 3.0 * random.f32() - 1.5))).collect()
}

/// Each source curled by each other, and every other setting at least once.
pub fn assortment() -> Vec<Pattern> {
    let mut all = vec![
        json!({ "smoothness": "step", "frequency": 3.3, "seed": 4_000_000_000u32 }),
        json!({ "smoothness": "linear", "frequency": [2.1, 0.7], "octaves": 2, "adaptive": false }),
        json!({ "smoothness": "smooth", "octaves": 4, "lacunarity": 1.7, "persistence": 0.8 }),
        json!({ "octaves": 3, "persistence": 0, "channels": 2, "animating": true, "speed": -0.3 }),
        json!({ "frequency": 4.5, "octaves": 2, "tiling": true, "animating": true, "sliding": true }),
        json!({ "octaves": 10, "lacunarity": 1.2, "animating": true, "temporal_lacunarity": 2.1 }),
        json!({ "source": "hash", "frequency": 7, "animating": true, "staggered": false }),
        json!({ "source": "hash", "frequency": 5, "tiling": true, "channels": 2 }),
        json!({ "source": "sine_waves", "frequency": 1.3, "octaves": 2, "animating": true }),
        json!({ "source": "sine_waves", "wave": "v", "tiling": true, "sliding": true, "animating": true }),
        json!({ "source": "sine_waves", "wave": "average", "sliding": true, "velocity": [0.3, -0.7] }),
        json!({ "at": "position", "frequency": [1, 2, 3], "sliding": true, "velocity": [0.1, 0, -3] }),
        json!({ "frequency": 2, "curl": { "strength": 0.2, "smoothness": "smooth", "frequency": 0.6 } }),
        json!({ "frequency": 2, "curl": { "strength": 1, "smoothness": "step" } }),
    ];
    for (index, source) in Source::WORDS.iter().enumerate() {
        for (other, curl) in Source::WORDS.iter().enumerate() {
            let solid = (index + other) % 3 == 0;
            all.push(json!({
                "source": source, "wave": "product", "frequency": 1.9, "octaves": 2, "seed": other,
                "channels": 1 + (index + other) % 4, "animating": other % 2 == index / 2 % 2,
                "at": if solid { "position" } else { "uv" },
                "curl": {
                    "source": curl, "wave": "product", "strength": -0.4, "octaves": 2, "speed": 0.37,
                    "frequency": if solid { json!(1.2) } else { json!([1.6, 0.7]) },
                },
            }));
        }
    }
    all.into_iter().map(pattern).collect()
}

pub fn assert_near((value, slope): (f32, Vec3), expected: (f32, Vec3), pattern: &Pattern) {
    let near = (value - expected.0).abs() < 5e-5
        && slope.distance(expected.1) < 2e-3 * (1.0 + expected.1.length());
    assert!(near, "{value} {slope} is not {expected:?} for {}", json!(pattern));
}

pub fn known_values_hold(heights: Heights) {
    let noise =
        pattern(json!({ "source": "value_noise", "seed": 0, "frequency": 4, "octaves": 3 }));
    let (value, slope) = heights(&noise, 0.0, &[Vec3::new(0.3, 0.7, 0.0)])[0];
    assert!((value - 0.472_495_8).abs() < 1e-6, "{value}");
    assert!(slope.distance(Vec3::new(-0.448_371_3, 1.034_849_4, 0.0)) < 2e-5, "{slope}");

    // A grid point shows its own hash: that of the words (octave, x, y).
    let (value, _) = heights(&Pattern::default(), 0.0, &[Vec3::ZERO])[0];
    assert!((value - (0x832b_6334_u32 >> 8) as f32 / 16_777_216.0).abs() < 1e-7, "{value}");
    let [first, both] = [1, 2].map(|octaves| {
        let layers = json!({ "seed": 7, "octaves": octaves, "lacunarity": 1, "adaptive": false });
        heights(&pattern(layers), 0.0, &[Vec3::new(-3.0, 5.0, 0.0)])[0].0
    });
    assert!((4.0 * (both - first) - (0xa610_7567_u32 >> 8) as f32 / 16_777_216.0).abs() < 1e-6);
}

/// A day is as exact as the first second, so nothing stutters in a room that is left running.
pub fn heights_and_slopes_match_the_formulas(heights: Heights) {
    let points = points(12);
    for pattern in assortment() {
        for time in if pattern.animated() { &[0.37, -2.2, DAY + 0.011][..] } else { &[0.0] } {
            for (found, point) in heights(&pattern, *time, &points).into_iter().zip(&points) {
                let channel = reference::channels(&pattern).1;
                assert_near(found, reference::sample(&pattern, *time, *point, channel), &pattern);
            }
        }
    }
}

pub fn tiles_have_no_seam(heights: Heights) {
    // Pairs of points a hair apart across an edge, near the origin and far from it.
    let edges = points(12).into_iter().enumerate().flat_map(|(i, point)| {
        let (axis, edge) = (Vec3::AXES[i % 2], [0.0, 1.0, -3.0][i % 3]);
        [-1e-5, 1e-5].map(|hair| point * (1.0 - axis) + axis * (edge + hair))
    });
    let edges: Vec<Vec3> = edges.collect();
    let moved: Vec<Vec3> = edges.iter().map(|point| point + Vec3::new(2.0, -1.0, 1.0)).collect();
    for source in ["value_noise", "color_noise", "gradient_noise", "sine_waves"] {
        for (frequency, moving, at) in
            [(4.5, false, "uv"), (3.0, true, "uv"), (2.6, true, "position")]
        {
            let pattern = pattern(json!({
                "source": source, "wave": "product", "at": at, "tiling": true,
                "frequency": frequency, "octaves": 3, "lacunarity": 1.7,
                "animating": moving, "sliding": moving, "velocity": 0.3,
                "curl": { "strength": 0.1, "frequency": 2.5 },
            }));
            let (here, there) = (heights(&pattern, 7.3, &edges), heights(&pattern, 7.3, &moved));
            assert!(here.iter().any(|other| (other.0 - here[0].0).abs() > 0.02), "it is flat");
            for (pair, far) in here.chunks(2).zip(there.chunks(2)) {
                assert!((pair[0].0 - pair[1].0).abs() < 1e-3, "a seam in {}", json!(pattern));
                assert!((pair[0].0 - far[0].0).abs() < 1e-4, "no period in {}", json!(pattern));
            }
        }
    }
}

/// A slow wave along an axis is nearly that coordinate of the curled point, so its slope shows
/// how the curl stretches that axis. The two stretches must cancel.
pub fn curl_has_no_divergence(heights: Heights) {
    const SLOW: f32 = 0.05;
    let points = points(40);
    for source in ["value_noise", "gradient_noise", "sine_waves"] {
        let [along_u, along_v] = [("u", 0), ("v", 1)].map(|(wave, axis)| {
            let pattern = pattern(json!({
                "source": "sine_waves", "wave": wave, "frequency": SLOW,
                "curl": { "source": source, "wave": "product", "strength": 0.8, "frequency": [8, 2] },
            }));
            let stretch = |(sine, slope): (f32, Vec3)| {
                slope[axis] / (std::f32::consts::TAU * SLOW * (1.0 - sine * sine).sqrt()) - 1.0
            };
            heights(&pattern, 0.0, &points).into_iter().map(stretch).collect::<Vec<f32>>()
        });
        assert!(along_u.iter().any(|stretch| stretch.abs() > 0.3), "{source} does not curl");
        for (u, v) in along_u.iter().zip(along_v) {
            assert!((u + v).abs() < 2e-3, "{source} stretches by {u} and {v}");
        }
    }
}

/// After a day, a clock in single precision would stand still for 8 ms at a time.
pub fn motion_is_smooth_after_a_day(heights: Heights) {
    let points = points(6);
    for (source, sliding) in [("value_noise", false), ("value_noise", true), ("sine_waves", true)] {
        let pattern = pattern(json!({
            "source": source, "animating": true, "sliding": sliding, "velocity": 0.13,
            "octaves": 10, "lacunarity": 1.1, "persistence": 0.9, "speed": 0.01,
        }));
        let frames = [0.0, 1.0, 2.0, 3.0].map(|frame| DAY + frame / 900.0);
        let found = frames.map(|time| heights(&pattern, time, &points));
        let mut largest = 0f32;
        for (index, point) in points.iter().enumerate() {
            let exact = frames.map(|time| reference::sample(&pattern, time, *point, 0).0);
            for frame in 1..frames.len() {
                let step = found[frame][index].0 - found[frame - 1][index].0;
                let expected = exact[frame] - exact[frame - 1];
                assert!((step - expected).abs() < 3e-6, "{source} moves by {step}, not {expected}");
                largest = largest.max(expected.abs());
            }
        }
        assert!(largest > 1e-4, "{source} hardly moves");
    }
}
