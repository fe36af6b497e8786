//! Parsers for the values of flags.

use glam::{UVec2, Vec3};

/// A moment on the clock.
pub fn seconds(text: &str) -> Result<f64, String> {
    let time = text.trim().parse().ok().filter(|time: &f64| time.abs() <= 1e9);
    time.ok_or_else(|| "expected a number of seconds from -1e9 to 1e9, such as 2.5".into())
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Result<Vec3, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.abs() <= 1e6);
    let parts: Option<Vec<f32>> = text.split(',').map(number).collect();
    let point = parts.and_then(|parts| parts.try_into().ok()).map(Vec3::from_array);
    point.ok_or_else(|| "expected X,Y,Z in metres, each from -1e6 to 1e6, such as 0,1.6,2".into())
}

/// `WxH`.
pub fn size(text: &str) -> Result<UVec2, String> {
    const LARGEST: u32 = 8192;
    let side = |part: &str| part.trim().parse().ok().filter(|side| (1..=LARGEST).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some(UVec2::new(side(w)?, side(h)?)));
    size.ok_or_else(|| {
        format!("expected WxH in pixels, each from 1 to {LARGEST}, such as 1280x720")
    })
}
