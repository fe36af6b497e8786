//! Labels and slides.

use crate::stage::*;
use lissom::document::{Anchor, Facing, Label, Object};
use lissom::glam::{UVec2, Vec3, Vec4};
use lissom::scene::{Scene, Text};

fn write(stage: &mut Stage, words: &str, size: f32, name: &str) -> Shot {
    let mut text = Text::new(words.into(), Vec3::ZERO, size);
    text.plate = Vec4::ZERO;
    stage.list.texts = vec![text];
    stage.shoot(name)
}

#[test]
fn a_huge_letter_has_sharp_edges_and_a_tiny_word_keeps_its_ink() {
    let mut stage = Stage::new();
    stage.size = UVec2::splat(512);
    let huge = write(&mut stage, "O", 2.4, "huge-letter");
    let row: Vec<_> = (0..512).map(|x| huge.pixel(x, 256)[1]).collect();
    assert!(row.iter().filter(|&&byte| byte == 255).count() > 100);
    assert!(row.iter().filter(|&&byte| byte != 0 && byte != 255).count() <= 8, "two at each edge");

    let mut ink =
        |size: f32| write(&mut stage, "Bézier", size, "ink").total_light() / (size * size);
    let (large, tiny) = (ink(0.5), ink(0.03));
    assert!((0.8..1.15).contains(&(tiny / large)), "{tiny} for {large}");
}

#[test]
fn a_label_reads_the_same_from_behind_and_is_hidden_by_what_is_in_front() {
    let mut stage = Stage::new();
    let mut text = Text::new("Fig. 4".into(), Vec3::ZERO, 0.4);
    (text.facing, text.plate) = (Facing::Fixed, Vec4::new(0.0, 0.0, 1.0, 1.0));
    stage.list.texts.push(text);
    let front = stage.shoot("label");
    assert_eq!([0.28, 0.4].map(|y| front.at(Vec3::Y * y)), [[0, 0, 255], [0; 3]]);
    stage.camera = stage.camera.eye(Vec3::Z * -2.0).look_at(Vec3::ZERO);
    assert!(stage.shoot("label-behind").difference(&front) < 0.1);
    stage.add(square(2.0, Vec3::Z * -0.1, unlit(Vec3::ZERO))).world_from_object.matrix3.z_axis *=
        -1.0;
    assert!(front.total_light() > 100.0);
    assert_eq!(stage.shoot("label-hidden").total_light(), 0.0);
}

/// Needs fonts for Arabic, Hebrew and Chinese, which `scripts/test` installs.
#[test]
fn other_scripts_are_shaped_from_the_systems_fonts() {
    let mut stage = Stage::new();
    stage.size = UVec2::new(256, 128);
    let mut alike = |a: &str, b: &str| {
        let first = write(&mut stage, a, 0.8, "script");
        assert!(first.total_light() > 50.0);
        first.difference(&write(&mut stage, b, 0.8, "script-too")) < 0.05
    };
    // U+202D forces left to right, so the second of each pair is spelled as it must appear.
    assert!(alike("אבג", "\u{202d}גבא") && !alike("אבג", "\u{202d}אבג"));
    assert!(alike("بيت", "\u{fe91}\u{fef4}\u{fe96}"), "letters take their joined forms");
    assert!(!alike("王小明", "山田花"), "both are rows of boxes");
}

#[test]
fn a_label_whose_words_change_never_blinks_and_ends_on_the_last() {
    let mut stage = Stage::new();
    let last = write(&mut stage, "1000", 0.5, "last-words");
    write(&mut stage, "0", 0.5, "first-words");
    stage.renderer.options.complete = false;
    for number in 1..30 {
        assert!(write(&mut stage, &number.to_string(), 0.5, "changing").total_light() > 20.0);
    }
    assert_eq!(write(&mut stage, "1000", 0.5, "changed").difference(&last), 0.0);
}

#[test]
fn glyphs_are_still_drawn_after_more_than_the_atlas_holds() {
    let mut stage = Stage::new();
    let before = write(&mut stage, "Zoë 龍", 0.4, "before-the-flood");
    for start in [0x4e00, 0x5000, 0x5200] {
        let flood: String = (start..start + 400).filter_map(char::from_u32).collect();
        write(&mut stage, &flood, 0.005, "flood");
    }
    assert!(write(&mut stage, "Zoë 龍", 0.4, "after-the-flood").difference(&before) < 0.01);
}

fn show(stage: &mut Stage, object: Object, name: &str) -> Shot {
    let mut scene = Scene::new();
    scene.spawn(object);
    scene.update(0.0);
    stage.show(&scene, &[]);
    stage.shoot(name)
}

#[test]
fn an_anchored_label_keeps_its_place_from_behind() {
    let mut stage = Stage::new();
    let label = Label::default().text("Fig").size(0.4).plate(false).anchor(Anchor::TopLeft);
    let front = show(&mut stage, label.into(), "anchored");
    stage.camera = stage.camera.eye(Vec3::Z * -2.0).look_at(Vec3::ZERO);
    for (shot, is_right) in [(front, true), (stage.shoot("anchored-behind"), false)] {
        assert!(shot.total_light() > 50.0);
        let mut lit = shot.light().filter(|(_, light)| *light > 0.0);
        assert!(lit.all(|(at, _)| (at.x > 64.0) == is_right && at.y > 64.0));
    }
}

#[test]
fn a_rule_is_as_thick_as_tex_says_even_when_that_is_less_than_a_pixel() {
    let mut stage = Stage::new();
    for thickness in [0.5, 0.04] {
        let text = format!(r"$\rule{{4em}}{{{thickness}em}}$");
        let label = Label::default().text(&*text).markup(true).size(0.25).plate(false);
        // A metre is 64 pixels, and maths is set at 1.2 times the label's size and a little bolder.
        let expected = 4.0 * (thickness + 0.014) * (1.2 * 0.25 * 64.0_f32).powi(2);
        let found = show(&mut stage, label.into(), "rule").total_light();
        assert!((0.8..1.1).contains(&(found / expected)), "{found} for {expected}");
    }
}

#[test]
fn a_slide_is_upright_and_has_its_true_colours_up_to_its_edges() {
    let colors = [[200, 30, 10], [20, 180, 60], [5, 40, 220], [250, 250, 250]];
    let picture = image(16, |x, y| {
        let [r, g, b] = colors[(x / 8 + y / 8 * 2) as usize];
        [r, g, b, 255]
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.png"), lissom::files::encode_png(&picture).unwrap())
        .unwrap();
    let text = "[[object]]\nslide = 'a.png'\nposition = [0, 0, 0]";
    let mut stage = Stage::outdoors(Vec3::Z * 2.0, Vec3::ZERO);
    Scene::at(&lissom::files::parse(text, "test", folder.path()).unwrap(), 0.0)
        .draw(&[], &mut stage.list);
    stage.settings().floor.visible = false;
    let shot = stage.shoot("slide");
    let corners = [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
    assert_eq!(corners.map(|(x, y)| shot.at(0.48 * Vec3::new(x, y, 0.0))), colors);
}
