//! Patterns through the shipped shaders, against the same formulas as their Rust twins.

#[cfg(feature = "glsl")]
mod channels;
#[path = "../../patterns/checks.rs"]
mod checks;
#[path = "../../patterns/reference.rs"]
mod reference;

use crate::stage::{Stage, assert_shows, look, model, sheet, square, unlit};
use checks::{DAY, assortment, pattern, points};
use lissom::document::{Appearance, Shading};
use lissom::geometry::pattern::{self, Bump, Color, Paint, Pattern};
use lissom::geometry::{Displace, Form, Mesh, Source, Vertex};
use lissom::glam::{Affine3A, Quat, Vec3};
use lissom::render::{Probe, Probed};
use lissom::scene::Item;
use serde_json::json;
use std::sync::Arc;

/// Vertices at these points of a pattern, displaced along +Z, painted and bumped by it.
fn probed(probe: &mut Probe, pattern: &Pattern, time: f64, points: &[Vec3]) -> Vec<Probed> {
    let vertex = |&at: &Vec3| Vertex { uv: at.truncate(), ..Vertex::new(at, Vec3::Z) };
    let mesh = Mesh { vertices: points.iter().map(vertex).collect(), triangles: Vec::new() };
    let displace = Displace::default().amount(1.0).pattern(pattern.clone());
    let form = Form::new(Source::mesh(&mesh), &[displace.into()], time);
    let mut look = look(Shading::Simple, Vec3::ONE);
    look.paint = Some(Paint::default().pattern(pattern.clone()).per_vertex(true));
    look.bump = Some(Bump::default().pattern(pattern.clone()).amount(1.0).per_vertex(true));
    let item = Item::new(Arc::new(form), Affine3A::IDENTITY, Arc::new(look));
    probe.item(&item, &mesh.vertices, time).unwrap()
}

/// One test, as they all need one pipeline that is slow to compile.
#[test]
fn the_vertex_shader_passes_every_check() {
    let stage = Stage::new();
    let mut probe = Probe::new(stage.renderer.gpu()).unwrap();
    let mut heights = |pattern: &Pattern, time, points: &[Vec3]| {
        let height = |at: Probed| (at.vertex.position.z - at.rest_position.z, at.bump_slope);
        probed(&mut probe, pattern, time, points).into_iter().map(height).collect()
    };
    checks::known_values_hold(&mut heights);
    checks::heights_and_slopes_match_the_formulas(&mut heights);
    checks::tiles_have_no_seam(&mut heights);
    checks::curl_has_no_divergence(&mut heights);
    checks::motion_is_smooth_after_a_day(&mut heights);

    let points = points(20);
    for pattern in assortment() {
        let mut rows = Vec::new();
        Paint::default().pattern(pattern.clone()).pack(1.3, &mut rows);
        for (found, at) in probed(&mut probe, &pattern, 1.3, &points).iter().zip(&points) {
            let expected = pattern::paint_color(&rows, *at, Vec3::ZERO);
            assert!(found.color.truncate().distance(expected) < 3e-4, "{}", json!(pattern));
        }
    }
}

/// The middles of some pixels of a sheet that fills the view, and their uv.
fn pixels() -> impl Iterator<Item = (Vec3, Vec3)> {
    points(40).into_iter().map(|point| {
        let at = ((point * 40.0).floor() + 0.5).with_z(0.0) / 64.0;
        (at, (at + 1.0) / 2.0)
    })
}

fn painted(pattern: Pattern) -> Appearance {
    let mut look = unlit(Vec3::ONE);
    look.paint = Some(Paint::default().pattern(pattern).ramp(vec![Color::BLACK, Color::WHITE]));
    look
}

#[test]
fn pixels_show_the_formulas_at_the_rooms_time() {
    let mut stage = Stage::new();
    for (at, time) in [("uv", 0.4), ("position", DAY + 0.4)] {
        let pattern = pattern(json!({
            "at": at, "source": "gradient_noise", "frequency": 2, "octaves": 3, "animating": true,
            "sliding": true, "velocity": 0.3, "curl": { "strength": 0.3, "frequency": 1.5 },
        }));
        stage.list.items = vec![square(2.0, Vec3::ZERO, painted(pattern.clone()))];
        stage.list.time = time;
        let shot = stage.shoot(&format!("pattern-at-{at}"));
        for (position, uv) in pixels() {
            let point = if at == "uv" { uv } else { position };
            let height = reference::sample(&pattern, time, point, 0).0;
            assert_shows(shot.at(position), Color::from_srgb(Vec3::splat(height)).linear(), 1.0);
        }
    }
}

#[test]
fn a_bump_is_lit_like_the_displacement_that_it_stands_for() {
    let mut stage = Stage::new();
    // So shallow that perspective hardly moves it, and lit from so low that it still shows.
    stage.settings().sun.direction = Vec3::new(1.0, 0.6, 0.3);
    let place = Affine3A::from_quat(Quat::from_rotation_z(0.5));
    for at in ["uv", "position"] {
        let pattern = pattern(json!({ "at": at, "frequency": 3, "curl": { "strength": 0.2 } }));
        let displace = Displace::default().amount(0.03).pattern(pattern.clone());
        let mut shoot = |name: &str, cuts, stack: &[_], bump| {
            let mut look = look(Shading::Simple, Vec3::ONE);
            look.bump = bump;
            stage.list.items = vec![model(Arc::new(sheet(3.0, cuts)), stack, Vec3::ZERO, look)];
            stage.list.items[0].world_from_object = place;
            stage.shoot(&format!("pattern-{name}-at-{at}"))
        };
        let bump = Bump::default().amount(0.03).pattern(pattern);
        let displaced = shoot("displaced", 96, &[displace.into()], None);
        let flat = shoot("flat", 1, &[], None).difference(&displaced);
        let per_pixel = shoot("bumped", 1, &[], Some(bump.clone())).difference(&displaced);
        let per_vertex =
            shoot("coarse", 96, &[], Some(bump.per_vertex(true))).difference(&displaced);
        assert!(
            flat > 1.0 && per_pixel.max(per_vertex) < 0.2 * flat,
            "{flat} {per_pixel} {per_vertex}"
        );
    }
}

#[test]
fn octaves_finer_than_a_pixel_do_not_shimmer() {
    let mut stage = Stage::new();
    // The sheet is 128 pixels wide, so only the first two octaves have cells of two pixels or more.
    let layers = |octaves| {
        pattern(
            json!({ "frequency": 4, "lacunarity": 5, "octaves": octaves, "persistence": 0.7, "adaptive": false }),
        )
    };
    stage.add(square(2.0, Vec3::ZERO, painted(layers(6))));
    let shot = stage.shoot("pattern-faded");
    let mean_of_the_rest = 0.5 * (0.7f32.powi(2) - 0.7f32.powi(6));
    let mut left_out = 0f32;
    for (position, uv) in pixels() {
        let height = reference::sample(&layers(2), 0.0, uv, 0).0 + mean_of_the_rest;
        assert_shows(shot.at(position), Color::from_srgb(Vec3::splat(height)).linear(), 1.0);
        left_out = left_out.max((reference::sample(&layers(6), 0.0, uv, 0).0 - height).abs());
    }
    assert!(left_out > 0.04, "the fine octaves would not have shown anyway");

    let mut fine = look(Shading::Simple, Vec3::ONE);
    stage.list.items = vec![square(2.0, Vec3::ZERO, fine.clone())];
    let flat = stage.shoot("pattern-without-bump");
    fine.bump = Some(Bump::default().pattern(pattern(json!({ "frequency": 70 }))));
    stage.list.items = vec![square(2.0, Vec3::ZERO, fine)];
    assert!(stage.shoot("pattern-faded-bump").difference(&flat) < 0.01);
}
