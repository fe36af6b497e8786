//! Normal maps and bump patterns, against bumps that are really there.

use crate::stage::*;
use lissom::document::Shading;
use lissom::geometry::pattern::{Bump, Pattern};
use lissom::geometry::{Bounds, Displace, Mesh, Vertex};
use lissom::glam::{UVec2, Vec3};
use lissom::scene::Scene;
use std::{ffi::OsStr, io::Write, sync::Arc};

const BEND: &str = "[{ bend = { angle = 50, bottom = -1, top = 1 }, rotation = [0, 90, 0] }]";

fn open(stage: &mut Stage, corpus: &OsStr, name: &str, deform: &str) {
    let text = format!(
        "[[object]]\nmodel = 'models/{name}/{name}.gltf'\ndeform = {deform}\n\
         color = '#fff'\nshading = 'simple'"
    );
    let opened = lissom::files::parse(&text, name, corpus).unwrap();
    let settings = stage.list.settings.clone();
    Scene::at(&opened, 0.0).draw(&[], &mut stage.list);
    stage.list.settings = settings;
}

/// Points of each modelled dome, with the same points of each flat plate that maps that dome.
fn twins(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    let points = || mesh.vertices.iter().map(|vertex| vertex.position);
    let plates = mesh.corners().map(Bounds::of).filter(|it| it.size().abs_diff_eq(PLATE, 0.01));
    let mut pairs = Vec::new();
    for middle in plates.map(Bounds::center).filter(|middle| middle.z > -0.005) {
        let in_row = |at: &Vec3| at.z > 0.0804 && (at.y - middle.y).abs() < 0.01;
        let to_the_left = points().filter(|at| in_row(at) && at.x < middle.x);
        let top = to_the_left.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        let dome = points().filter(|at| at.z > 0.06 && at.distance(top) < 0.1);
        pairs.extend(dome.map(|at| [at, middle + (at - top).with_z(0.0)]));
    }
    pairs
}

const PLATE: Vec3 = Vec3::new(0.3, 0.3, 0.0);

fn mapped_domes_shade_like_modelled_ones(name: &str) {
    let Some(corpus) = std::env::var_os("LISSOM_CORPUS") else {
        // Straight to the stream, since the test harness hides what a passing test prints.
        let notice = format!("{name} was not checked: set LISSOM_CORPUS\n");
        return std::io::stderr().write_all(notice.as_bytes()).unwrap();
    };
    let mut stage = Stage::new();
    stage.size = UVec2::new(1024, 768);
    stage.renderer.options.multisample = false;
    let mut pairs = Vec::new();
    for deform in ["[]", BEND] {
        open(&mut stage, &corpus, name, deform);
        let item = stage.list.items[0].clone();
        if pairs.is_empty() {
            pairs = twins(item.mesh.as_ref().unwrap());
            assert!(pairs.len() > 500, "{}", pairs.len());
        }
        let moved = |at| item.form.apply(&Vertex::new(at, Vec3::Z));
        let Vertex { position, normal, .. } = moved(Vec3::ZERO);
        assert_eq!(normal.y.abs() > 0.3, deform == BEND);
        stage.camera = stage.camera.eye(position + 40.0 * normal).look_at(position).fov(3.2);
        for aside in [Vec3::X, Vec3::Y] {
            stage.settings().sun.direction = normal + aside;
            let shot = stage.shoot(name);
            let light = |at| linear(shot.at(moved(at).position)[1]);
            let worst = |of: &dyn Fn([Vec3; 2]) -> f32| {
                pairs.iter().map(|&pair| of(pair).abs()).fold(0.0, f32::max)
            };
            let error = worst(&|[dome, plate]| light(dome) - light(plate));
            let relief = worst(&|[dome, plate]| light(dome) - light(plate + Vec3::X * 0.13));
            assert!(error < 0.06 && relief > 0.25, "{error} of {relief}, with {deform}, {aside}");
        }
    }
}

#[test]
fn normal_tangent_test_shades_alike_straight_and_bent() {
    mapped_domes_shade_like_modelled_ones("NormalTangentTest");
}

#[test]
fn normal_tangent_mirror_test_shades_alike_straight_and_bent() {
    mapped_domes_shade_like_modelled_ones("NormalTangentMirrorTest");
}

#[test]
fn a_bump_shades_like_the_displacement_by_the_same_pattern() {
    let mut stage = Stage::new();
    stage.camera = stage.camera.eye(Vec3::Z * 100.0).fov(1.1);
    let (mesh, plain) = (Arc::new(sheet(2.0, 96)), look(Shading::Simple, Vec3::ONE));
    for at in ["uv", "position"] {
        let settings = serde_json::json!({ "at": at, "frequency": 3, "octaves": 1 });
        let pattern: Pattern = serde_json::from_value(settings).unwrap();
        let mut shoot = |stack: &[_], bump| {
            let mut look = plain.clone();
            look.bump = bump;
            stage.list.items = vec![model(mesh.clone(), stack, Vec3::ZERO, look)];
            stage.shoot("bump")
        };
        let flat = shoot(&[], None);
        let lift = Displace::default().amount(0.2).pattern(pattern.clone());
        let displaced = shoot(&[lift.into()], None);
        assert!(displaced.difference(&flat) > 5.0);
        for per_vertex in [false, true] {
            let bump = Bump::default().amount(0.2).pattern(pattern.clone()).per_vertex(per_vertex);
            let difference = shoot(&[], Some(bump)).difference(&displaced);
            assert!(difference < 0.6, "{difference} at {at}, per vertex: {per_vertex}");
        }
    }
}
