//! The teaching views, and lines.

use crate::stage::*;
use lissom::glam::{Vec3, Vec4};
use lissom::scene::{Line, Style};

#[test]
fn a_wireframe_shows_the_edges_over_its_own_surface() {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::Z)));
    let wires = stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::Z)));
    (wires.style, wires.tint) = (Style::Wireframe, Vec4::new(0.0, 1.0, 0.0, 1.0));
    let shot = stage.shoot("wireframe");
    assert!(shot.pixel(64, 63)[1] > 150, "the diagonal");
    assert_eq!(shot.at(Vec3::new(0.2, -0.2, 0.0)), [0, 0, 255]);
}

#[test]
fn the_uv_view_is_a_chequer_that_reddens_with_u_and_greens_with_v() {
    let mut stage = Stage::new();
    stage.add(square(2.0, Vec3::ZERO, unlit(Vec3::ZERO))).style = Style::Uv;
    let shot = stage.shoot("uv");
    let cell = |i: u32, j: u32| shot.pixel(16 * i + 8, 119 - 16 * j).map(i32::from);
    assert!(cell(6, 0)[0] > cell(0, 0)[0] + 40 && cell(0, 6)[1] > cell(0, 0)[1] + 40);
    assert!(
        (cell(3, 3)[2] - cell(4, 3)[2]).abs() > 25 && (cell(3, 3)[2] - cell(4, 4)[2]).abs() < 5
    );
}

#[test]
fn a_ghost_veils_what_is_behind_it_but_not_the_surface_that_it_lies_on() {
    let mut stage = Stage::new();
    stage.add(square(0.5, Vec3::ZERO, unlit(Vec3::X)));
    stage.add(square(4.0, Vec3::NEG_Z, unlit(Vec3::Z)));
    let ghost = stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::X)));
    (ghost.style, ghost.tint) = (Style::Ghost, Vec4::new(0.0, 1.0, 0.0, 0.5));
    let shot = stage.shoot("ghost");
    assert_eq!(shot.at(Vec3::ZERO), [255, 0, 0]);
    assert!(
        matches!(shot.at(Vec3::X * 0.4), [0, 60..200, 150..250]),
        "{:?}",
        shot.at(Vec3::X * 0.4)
    );
}

#[test]
fn what_is_revealed_shows_faintly_where_it_is_hidden() {
    let mut stage = Stage::new();
    stage.add(square(2.0, Vec3::new(1.0, 0.0, 0.1), unlit(Vec3::ZERO)));
    stage.add(square(0.8, Vec3::Y * 0.5, unlit(Vec3::ONE))).style = Style::Revealed;
    for (y, revealed) in [(-0.4, true), (-0.8, false)] {
        let ends =
            [-0.9, 0.9].map(|x| Vec3::new(x, (y * 64.0f32).round() / 64.0 - 0.5 / 64.0, 0.0));
        stage.list.lines.push(Line::new(ends, Vec4::ONE).revealed(revealed));
    }
    let shot = stage.shoot("revealed");
    let pair = |y: f32| [-0.3, 0.3].map(|x| shot.green(Vec3::new(x, y, 0.0)));
    let lines = [0, 1].map(|line| pair(stage.list.lines[line].ends[0].y));
    assert!(matches!(pair(0.5), [255, 100..180]), "{:?}", pair(0.5));
    assert!(matches!(lines, [[250..=255, 100..180], [250..=255, 0]]), "{lines:?}");
}

#[test]
fn a_line_keeps_its_width_at_any_distance_even_from_behind_the_eye() {
    let mut stage = Stage::new();
    let ends = [Vec3::new(-0.5, 0.0, 5.0), Vec3::new(-0.5, 0.0, -500.0)];
    stage.list.lines.push(Line::new(ends, Vec4::ONE));
    let shot = stage.shoot("line");
    for x in [2, 30, 60] {
        let width: f32 = (0..128).map(|y| linear(shot.pixel(x, y)[1])).sum();
        assert!((1.1..1.4).contains(&width), "{width} pixels at {x}");
    }
    assert!((66..128).all(|x| shot.pixel(x, 64) == [0; 3]));
}
