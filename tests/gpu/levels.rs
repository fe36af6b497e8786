//! Models and round shapes have the triangles that their size on screen needs.

use crate::stage::*;
use crate::steady::settle;
use lissom::document::Object;
use lissom::geometry::{Bend, Cuboid, Deformer, Form, Generated, Revolve, Sphere, Torus, Twist};
use lissom::glam::{UVec2, Vec3};
use lissom::scene::{Scene, Stack};
use std::sync::Arc;

/// How far the outlines of two white shapes are apart, in pixels: on average, and at worst.
fn apart(a: &Shot, b: &Shot) -> (f32, f32) {
    let pairs = || a.light().zip(b.light()).map(|((_, a), (_, b))| (a, b));
    let edge = pairs().filter(|(_, b)| (0.01..0.99).contains(b)).count() as f32;
    let (sum, worst) = pairs()
        .fold((0.0, 0.0), |(sum, worst), (a, b)| (sum + (a - b).abs(), (a - b).abs().max(worst)));
    (sum / edge, worst)
}

#[test]
fn a_model_sheds_triangles_with_distance_and_keeps_its_outline() {
    let ring = Torus::default().around(200).along(100);
    let mesh = Arc::new(Form::new((&ring).into(), &[], 0.0).mesh(None));
    let mut stage = Stage::new();
    stage.size = UVec2::splat(256);
    for stack in [vec![], vec![Twist::default().angle(40.0).bottom(-1.0).into()]] {
        let counts = [2.0, 6.0, 18.0].map(|distance: f32| {
            stage.camera =
                stage.camera.eye(distance * Vec3::new(0.0, 0.6, 0.8)).look_at(Vec3::ZERO);
            stage.list.items = vec![shape(&ring, &stack, Vec3::ZERO, unlit(Vec3::ONE))];
            let whole = stage.shoot("model-whole");
            stage.list.items = vec![model(mesh.clone(), &stack, Vec3::ZERO, unlit(Vec3::ONE))];
            // A program's own mesh must last a while before it gets levels.
            (0..if distance == 2.0 { 30 } else { 0 })
                .for_each(|_| drop(stage.shoot("model-level")));
            let (mean, _) = apart(&stage.shoot("model-level"), &whole);
            assert!(mean < 0.3, "{mean} pixels at {distance} m");
            stage.statistics.triangles
        });
        assert!(counts.is_sorted_by(|a, b| a > b) && counts[2] < 40_000 / 10, "{counts:?}");
    }
}

#[test]
fn the_outline_of_a_turned_shape_stays_within_the_tolerance() {
    let vase = Revolve::new(
        &[0.0, 0.4, 0.42, 0.6, 0.2, 0.15, 0.4],
        &[-0.8, -0.79, -0.7, -0.2, 0.3, 0.6, 0.8],
    );
    let radii = Vec::from_iter((0..=200).map(|index| 0.5 + 0.2 * (index as f32 * 0.03).sin()));
    let many =
        Revolve::new(&radii, &Vec::from_iter((0..=200).map(|index| index as f32 * 0.008 - 0.8)));
    let shapes: [[&dyn Generated; 2]; 4] = [
        [&vase, &vase.clone().around(256).along(600)],
        [&many, &many.clone().around(256).along(600)],
        [&Sphere::default(), &Sphere::default().around(256).along(128)],
        [&Torus::default(), &Torus::default().around(256).along(128)],
    ];
    let mut stage = Stage::new();
    for (number, pair) in shapes.into_iter().enumerate() {
        for size in [40, 130, 400] {
            stage.size = UVec2::splat(size);
            let [reference, chosen] = [pair[1], pair[0]].map(|it| {
                stage.list.items = vec![shape(it, &[], Vec3::Y * 0.03, unlit(Vec3::ONE))];
                stage.shoot("outline")
            });
            let ((mean, worst), triangles) =
                (apart(&chosen, &reference), stage.statistics.triangles);
            // A pixel has four samples, so one that is 0.3 out may lose two, or three at a corner.
            assert!(mean < 0.3 && worst < 0.8, "shape {number} at {size}: {mean}, {worst}");
            assert!(triangles < 20 * size as usize, "shape {number} at {size}: {triangles}");
        }
    }
}

#[test]
fn an_object_is_in_every_frame_while_its_first_deformer_is_compiled() {
    let cube = Form::new((&Cuboid::default()).into(), &[], 0.0).mesh(None);
    let tube = lissom::geometry::Path::straight(Vec3::NEG_Y, Vec3::Y);
    let deformers: [Deformer; 2] = [Bend::default().angle(30.0).into(), Twist::default().into()];
    for kind in 0..3 {
        let (mut stage, mut scene) = (Stage::new(), Scene::new());
        let object = match kind {
            0 => Object::from(Sphere::default()),
            1 => Object::from(lissom::geometry::Tube::along(tube.clone()).radius(0.03)),
            _ => Object::from(scene.add_mesh(cube.clone()).unwrap()),
        };
        let entity = scene.spawn(object);
        let frame = |scene: &mut Scene, stage: &mut Stage| {
            scene.update(0.0);
            stage.show(scene, &[]);
            stage.shoot("first-deformer").total_light()
        };
        stage.renderer.options.complete = false;
        frame(&mut scene, &mut stage);
        let before = settle(&mut stage, "first-deformer").total_light();
        if kind == 1 {
            // A strip's rings are compiled ahead. Drawing some is the only way to wait for that.
            let begun = stage.statistics.pipelines;
            let thick = scene.spawn(lissom::geometry::Tube::along(tube.clone()).radius(0.3));
            frame(&mut scene, &mut stage);
            settle(&mut stage, "first-deformer");
            assert_eq!(stage.statistics.pipelines, begun, "they were not compiled ahead");
            scene.world_mut().despawn(thick).unwrap();
        }
        for deformer in &deformers {
            scene.world().get::<&mut Stack>(entity).unwrap().0.push(deformer.clone());
            for count in 0.. {
                let light = frame(&mut scene, &mut stage);
                assert!(
                    light > 0.6 * before && before > 10.0,
                    "{light} of {before} for kind {kind}"
                );
                if stage.statistics.waiting == 0 && scene.loading().is_none() {
                    assert!(count > 0, "nothing was compiled for kind {kind}");
                    break;
                }
            }
        }
    }
}

#[test]
fn a_programs_mesh_that_is_too_much_work_is_simplified_at_once_and_not_left_out() {
    let ball = Form::new((&Sphere::default().around(200).along(100)).into(), &[], 0.0).mesh(None);
    for complete in [true, false] {
        let mut stage = Stage::new();
        (stage.renderer.options.budget, stage.renderer.options.complete) = (Some(5000), complete);
        stage.add(model(Arc::new(ball.clone()), &[], Vec3::ZERO, unlit(Vec3::ONE)));
        assert_eq!(settle(&mut stage, "own-mesh").green(Vec3::ZERO), 255);
        assert!(logged::warnings().is_empty());
    }
}
