//! The colours of paints, and the normals of bumps.

use crate::checks::{pattern, points};
use lissom::geometry::pattern::{Bump, Color, Paint, bump_normal, bump_slope, paint_color, sample};
use lissom::glam::{Vec2, Vec3};
use serde_json::{Value, from_value, json};

fn painted(paint: Value, point: Vec3) -> String {
    // Rows before its own must not matter.
    let mut rows = vec![Default::default(); 3];
    from_value::<Paint>(paint).unwrap().pack(0.0, &mut rows);
    Color::from_linear(paint_color(&rows[3..], point, Vec3::ZERO)).to_string()
}

#[test]
fn a_ramp_spans_the_range_of_its_pattern() {
    let waves = json!({ "source": "sine_waves" });
    let paint = json!({ "pattern": waves, "ramp": ["#204060", "#ff8000", "#010203"] });
    for (u, expected) in [(0.75, "#204060"), (0.0, "#ff8000"), (0.25, "#010203")] {
        assert_eq!(painted(paint.clone(), Vec3::X * u), expected);
    }
    let paint = json!({ "pattern": waves, "ramp": ["#000", "#c86420"] });
    assert_eq!(painted(paint, Vec3::ZERO), "#643210");
    assert_eq!(painted(json!({ "ramp": ["#abc"] }), Vec3::ONE), "#aabbcc");
}

#[test]
fn each_source_has_colours_of_its_own() {
    let own = |pattern: Value, point| painted(json!({ "pattern": pattern }), point);
    assert_eq!(own(json!({ "source": "sine_waves" }), Vec3::X * 0.75), "#00ff00");
    assert_eq!(own(json!({ "source": "sine_waves" }), Vec3::X * 0.25), "#ffffff");
    assert_eq!(own(json!({ "persistence": 0.75, "adaptive": false }), Vec3::ZERO), "#be0000");

    // The hash of the first cell is 0x832b6334.
    assert_eq!(own(json!({ "source": "color_noise" }), Vec3::ZERO), "#34632b");
    for (channels, expected) in [(1, "#838383"), (2, "#638300"), (3, "#66ad82")] {
        let cells = json!({ "source": "hash", "channels": channels });
        assert_eq!(own(cells, Vec3::splat(0.6)), expected);
    }
}

#[test]
fn a_bump_shades_a_plane_as_if_it_were_displaced() {
    let pattern = pattern(json!({ "frequency": 3, "curl": { "strength": 0.2, "frequency": 2 } }));
    let mut rows = Vec::new();
    Bump::default().pattern(pattern).amount(0.2).pack(0.0, &mut rows);
    // Two metres along u, sheared, and either way round.
    for along_v in [Vec3::new(0.3, 0.0, -0.5), Vec3::new(0.3, 0.0, 0.5)] {
        let along_u = Vec3::X * 2.0;
        let raised = |uv: Vec3| {
            along_u * uv.x + along_v * uv.y + Vec3::Y * 0.2 * sample(&rows[1..], uv, 0.0).height()
        };
        for uv in points(30) {
            let [a, b] =
                [Vec3::X, Vec3::Y].map(|axis| raised(uv + axis * 1e-3) - raised(uv - axis * 1e-3));
            let expected = a.cross(b).normalize() * -along_v.z.signum();
            let slopes = bump_slope(&rows, uv, Vec3::ZERO).truncate();
            let found = bump_normal(Vec3::Y, [along_u, along_v], slopes);
            assert!(found.distance(expected) < 2e-3, "{found} is not {expected}");
        }
    }
    assert_eq!(bump_normal(Vec3::Y, [Vec3::ZERO, Vec3::Z], Vec2::ONE), Vec3::Y, "at a pole");
}

#[test]
fn bumpiness_scales_each_direction() {
    let [plain, scaled] = [json!(1), json!([0, -2])].map(|bumpiness| {
        let mut rows = Vec::new();
        from_value::<Bump>(json!({ "bumpiness": bumpiness })).unwrap().pack(0.0, &mut rows);
        bump_slope(&rows, Vec3::splat(0.4), Vec3::ZERO).truncate()
    });
    assert!(plain.abs().min_element() > 1e-4);
    assert_eq!(scaled, plain * Vec2::new(0.0, -2.0));
}
