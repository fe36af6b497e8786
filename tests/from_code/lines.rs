//! Lines last for the frame that they are drawn in.

use crate::{assert_says, drawn, warnings_of};
use lissom::app::Still;
use lissom::prelude::*;
use lissom::scene::Scene;

fn ends(scene: &Scene) -> Vec<[Vec3; 2]> {
    drawn(scene).lines.iter().map(|line| line.ends).collect()
}

#[test]
fn a_line_lasts_one_frame_however_often_that_is_updated() {
    let mut scene = Scene::new();
    scene.line(Vec3::ZERO, Vec3::X, Color::WHITE);
    scene.finish_loading();
    scene.polyline([Vec3::X, Vec3::Y, Vec3::Z], Color::WHITE);
    scene.update(1.0);
    scene.update(1.0);
    scene.finish_loading();
    assert_eq!(ends(&scene), [[Vec3::ZERO, Vec3::X], [Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z]]);
    scene.line(Vec3::ZERO, Vec3::Z, Color::WHITE);
    scene.update(1.0);
    assert_eq!(ends(&scene), [[Vec3::ZERO, Vec3::Z]]);
    scene.update(2.0);
    assert!(ends(&scene).is_empty());
}

#[test]
fn a_picture_has_the_lines_of_its_moment() {
    let app = App::new().system(|tick| {
        tick.scene.line([0.0; 3], [tick.time as f32, 0.0, 0.0], Color::hex(0xff0000));
    });
    let (list, _) = Still::default().compose(&app.scene_at(0.5).unwrap());
    let [line] = list.lines[..] else { panic!("{:?}", list.lines) };
    assert!((line.ends[1].x - 0.5).abs() < 1e-3 && line.color == Vec3::X.extend(1.0));
}

#[test]
fn a_point_that_is_not_finite_leaves_a_gap_and_is_told_of_once() {
    let mut scene = Scene::new();
    let points = [Vec3::ZERO, Vec3::X, Vec3::NAN, Vec3::Y, Vec3::Z];
    let said = warnings_of(|| (0..2).for_each(|_| scene.polyline(points, Color::WHITE)));
    assert_says(&said, &[&[file!(), "NaN"]]);
    assert_eq!(ends(&scene)[..2], [[Vec3::ZERO, Vec3::X], [Vec3::Y, Vec3::Z]]);
}
