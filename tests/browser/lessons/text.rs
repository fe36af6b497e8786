//! Scripts that the bundled font lacks, which the browser draws for us.

use super::ALIKE;
use super::difference::difference;
use super::studio::{Studio, Target};
use image::RgbImage;

/// White on black.
fn label(studio: &mut Studio, text: &str, name: &str) -> RgbImage {
    let shot = studio.open_text(&format!(
        "view = {{ eye = [0, 1, 2], look_at = [0, 1, 0], fov = 30 }}
         floor = {{ visible = false }}
         sky = {{ background = '#000000' }}
         [[object]]
         label = {{ text = '{text}', size = 0.15 }}
         position = [0, 1, 0]"
    ));
    studio.shoot(&shot, Target::Canvas, name)
}

/// The columns that have ink.
fn inked(picture: &RgbImage) -> Vec<u32> {
    let has_ink = |&x: &u32| (0..picture.height()).any(|y| picture[(x, y)][0] > 160);
    (0..picture.width()).filter(has_ink).collect()
}

#[test]
fn chinese_is_not_boxes_and_arabic_letters_are_joined() {
    let mut studio = Studio::chromium();
    let [a, b] = ["中文", "你好"].map(|text| label(&mut studio, text, "text"));
    assert!(difference(&a, &b, "text") > 4.0 * ALIKE, "boxes would all look the same");
    let mut strokes =
        |text| inked(&label(&mut studio, text, "text")).chunk_by(|a, b| b - a == 1).count();
    assert_eq!(strokes("محمد"), 1);
    assert_eq!(strokes("م ح م د"), 4);
    let mut width = |text| inked(&label(&mut studio, text, "text")).len();
    assert!(width("Ada 李明 محمد علي 😀") > 2 * width("Ada"), "the scripts share a line");
}
