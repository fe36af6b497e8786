//! Colours and patterns as they are written, and their mistakes.

use crate::checks::{assortment, pattern};
use lissom::geometry::pattern::{Color, Paint, Pattern};
use lissom::parameter::{Parameters, Value};
use serde_json::{from_value, json};

#[test]
fn a_colour_reads_the_same_however_it_is_typed() {
    for typed in ["#ff8800", "#FF8800", "#f80", "#F80", "ff8800", " #f80 "] {
        assert_eq!(json!(from_value::<Color>(json!(typed)).unwrap()), "#ff8800");
    }
    for typed in ["", "#", "#ff88", "#ff880000", "orange", "#+f+f+f", "#ffé80"] {
        let error = typed.parse::<Color>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("`{typed}` is not a colour")), "{error}");
    }
}

#[test]
fn every_byte_of_a_colour_survives_light_and_parameters() {
    assert!((Color::hex(0x808080).linear().x - 0.215_860_5).abs() < 1e-6);
    for byte in 0..=255 {
        let (color, mut copy) = (Color([byte, 255 - byte, 7]), Color::BLACK);
        assert_eq!(Color::from_linear(color.linear()), color);
        assert!(copy.assign(color.value().unwrap()) && copy == color);
    }
}

#[test]
fn a_pattern_is_written_as_it_is_read() {
    for pattern in assortment() {
        assert_eq!(from_value::<Pattern>(json!(pattern)).unwrap(), pattern);
    }
}

#[test]
fn one_frequency_is_one_number_to_a_slider() {
    let mut even = pattern(json!({ "frequency": 4 }));
    even.set(&"frequency".into(), Value::Number(6.0)).unwrap();
    assert_eq!(json!(even)["frequency"], 6.0);
    let mut grain = pattern(json!({ "frequency": [8, 2] }));
    grain.set(&"frequency.y".into(), Value::Number(3.0)).unwrap();
    assert_eq!(json!(grain)["frequency"], json!([8.0, 3.0]));
}

#[test]
fn a_bad_setting_is_named_with_its_range() {
    for (written, expected) in [
        (json!({ "octaves": 11 }), "octaves` is 11, but must be a number from 1 to 10"),
        (
            json!({ "curl": { "octaves": 4 } }),
            "curl.octaves` is 4, but must be a number from 1 to 3",
        ),
        (
            json!({ "curl": { "strength": 1.5 } }),
            "strength` is 1.5, but must be a number from -1 to 1",
        ),
        (json!({ "frequency": [4, 0] }), "frequency.y` is 0, but must be a number from 0.001 to"),
        (json!({ "lacunarity": 0.5 }), "lacunarity` is 0.5, but must be a number from 1 to 5"),
        (json!({ "persistence": 1 }), "persistence` is 1, but must be a number from 0 to 0.95"),
        (json!({ "channels": 5 }), "channels` is 5, but must be a number from 1 to 4"),
        (json!({ "frequency": [1, 2, 3] }), "needs 1 or 2 numbers, as the pattern is at \"uv\""),
        (json!({ "at": "position", "velocity": [1, 2] }), "velocity` needs 1 or 3 numbers"),
        (json!({ "frequency": [1, 2, 3, 4] }), "expected 1 to 3 numbers here, but found 4"),
        (json!({ "source": "value-noise" }), "value_noise"),
    ] {
        let error = match from_value::<Paint>(json!({ "pattern": written })) {
            Ok(paint) => paint.validate().unwrap_err().to_string(),
            Err(error) => error.to_string(),
        };
        assert!(error.contains(expected), "{error}");
    }
    let error = Paint::default().ramp(vec![Color::WHITE; 65]).validate().unwrap_err();
    assert_eq!(error.to_string(), "`ramp` has 65 colours, but may have at most 64");
}
