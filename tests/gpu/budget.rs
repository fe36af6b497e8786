//! Scenes that are too much work for one frame.

use crate::stage::{logged::warnings, *};
use crate::steady::{assert_steady_frames_allocate_nothing, settle};
use lissom::document::{Camera, Object, Shading, View};
use lissom::geometry::{Bend, Form, Path, Sphere, Tube, Twist};
use lissom::glam::{UVec2, Vec3};
use lissom::scene::{Scene, Style};
use std::sync::Arc;

const FINEST: &str = "around = 512, along = 1024";

fn open(text: &str) -> Scene {
    Scene::at(&lissom::files::parse(text, "test", ".").unwrap(), 0.0)
}

/// Ten rows of ten balls with these counts, of which the nearest are named first.
fn balls(counts: &str) -> String {
    let ball = |index: i32| {
        let at = Vec3::new((index % 10) as f32 - 4.5, 0.5, -(index / 10) as f32) * 0.5;
        let shape = format!("sphere = {{ radius = 0.2, {counts} }}");
        format!("[[object]]\nname = 'ball {index}'\n{shape}\nposition = {at}\n")
    };
    (0..100).map(ball).collect()
}

/// A ball of the same size as [`Sphere::default`], under the heaviest stack that noise can make.
fn crumpled(name: &str) -> String {
    let pattern = "{ at = 'position', frequency = 3, octaves = 10, curl = { octaves = 3 } }";
    let stack = format!("{{ displace = {{ amount = 0.004, pattern = {pattern} }} }},").repeat(32);
    let shape = format!("sphere = {{ {FINEST} }}\nposition = [0, 1, 0]");
    format!("[[object]]\nname = '{name}'\n{shape}\ndeform = [{stack}]\n")
}

fn outdoors() -> Stage {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.8, 2.5), Vec3::new(0.0, 0.4, -1.0));
    stage.size = UVec2::new(320, 180);
    stage
}

fn triangles(stage: &Stage) -> u64 {
    (stage.statistics.triangles + stage.statistics.shadow_triangles) as u64
}

#[track_caller]
fn assert_one_warning(about: &str) {
    let said = warnings();
    assert!(said.len() == 1 && said[0].contains(about), "{said:?}");
}

#[test]
fn faces_that_cannot_be_seen_go_first_and_one_warning_names_an_object() {
    let mut stage = outdoors();
    open(&balls("")).draw(&[], &mut stage.list);
    let (plain, needed) = (stage.shoot("balls-plain"), triangles(&stage));
    assert_eq!(warnings(), [""; 0]);

    let scene = open(&balls(FINEST));
    scene.draw(&[], &mut stage.list);
    let held = stage.shoot("balls-held");
    assert_eq!((held.difference(&plain), triangles(&stage)), (0.0, needed));
    assert_one_warning("`ball 0` and 99 more are drawn coarser");

    // Another view, and another renderer as a headset's mirror has, have nothing to add.
    let mut mirror = outdoors();
    mirror.camera = mirror.camera.eye(Vec3::new(3.0, 1.0, 1.0));
    scene.draw(&[], &mut mirror.list);
    mirror.shoot("balls-mirror");
    assert_eq!(stage.shoot("balls-held").difference(&held), 0.0);
    assert_eq!(warnings(), [""; 0]);
}

#[test]
fn a_heavy_stack_gets_fewer_vertices_and_its_neighbour_keeps_all_of_its_own() {
    let neighbour = "[[object]]\ntorus = { around = 90, along = 40 }\nposition = [1.5, 1, 0]\n";
    let mut stage = outdoors();
    let budget = 2_000_000;
    stage.renderer.options.budget = Some(budget);
    let [light, heavy, both] = [neighbour.into(), crumpled("rock"), crumpled("rock") + neighbour]
        .map(|text| {
            open(&text).draw(&[], &mut stage.list);
            let shot = stage.shoot("crumpled");
            (triangles(&stage), shot, warnings())
        });
    assert_eq!((light.0, light.2.len()), (2 * 2 * 90 * 40, 0));
    assert_eq!(both.0, light.0 + heavy.0);
    assert!(both.2.len() == 1 && both.2[0].starts_with("`rock` is drawn coarser"), "{:?}", both.2);
    let work = heavy.0 / 2 * 32 * 14;
    assert!((budget / 6..budget).contains(&work), "{work}");
    assert_ne!(heavy.1.at(Vec3::Y), light.1.at(Vec3::Y), "it is still there");
}

#[test]
fn another_heavy_object_gets_a_warning_of_its_own() {
    let (mut stage, mut scene) = (outdoors(), Scene::new());
    stage.renderer.options.budget = Some(160_000);
    for name in ["rock", "stone"] {
        let opened = lissom::files::parse(&crumpled(name), "test", ".").unwrap();
        scene.sync(&opened.document, &opened.assets);
        for time in [0.0, 1.0] {
            scene.update(time);
            scene.draw(&[], &mut stage.list);
            stage.shoot("crumpled-again");
        }
        assert_one_warning(name);
    }
}

#[test]
fn shadows_and_teaching_views_count_and_a_wireframe_stays_on_its_surface() {
    let scene = open("[[object]]\nsphere = { around = 63, along = 63 }\ndeform = [{ bend = {} }]");
    let (mut stage, one_pass) = (outdoors(), 2 * 64 * 64);
    let mut is_whole = |passes: u64, shadows: bool, views: &[View]| {
        scene.draw(views, &mut stage.list);
        stage.list.items[0].casts_shadow = shadows;
        stage.renderer.options.budget = Some(passes * one_pass);
        stage.shoot("passes");
        stage.statistics.triangles >= 2 * 63 * 63
    };
    assert!(is_whole(1, false, &[]) && is_whole(2, true, &[]) && !is_whole(1, true, &[]));
    assert!(!is_whole(2, true, &[View::Wireframe]) && !is_whole(1, false, &[View::Rest]));

    // Edges that were tessellated more finely or more coarsely would not end where the surface does.
    let mut stage = Stage::new();
    stage.renderer.options.budget = Some(150);
    let ball = shape(&Sphere::default().radius(0.8), &[], Vec3::ZERO, unlit(Vec3::X));
    stage.add(ball.clone());
    stage.add(shape(&Sphere::default().radius(0.8), &[], Vec3::ZERO, unlit(Vec3::Y))).style =
        Style::Wireframe;
    let shot = stage.shoot("coarse-wireframe");
    let outline = (0..128).filter_map(|y| (0..128).map(|x| shot.pixel(x, y)).find(|it| it[0] > 0));
    assert!(stage.statistics.triangles < 75 && outline.clone().count() > 64);
    assert!(outline.clone().all(|[red, green, _]| red == green), "{:?}", Vec::from_iter(outline));
}

#[test]
fn a_deformed_model_is_simplified_and_does_not_blink_meanwhile() {
    let pipe = Tube::along(Path::straight(Vec3::NEG_Y * 0.7, Vec3::Y * 0.7)).radius(0.2);
    // A cap's long triangles would rule out the finely sliced levels.
    let pipe = pipe.caps(false);
    let mesh = Arc::new(Form::new((&pipe.sides(200).segments(300)).into(), &[], 0.0).mesh(None));
    let stack = [Twist::default().into(), Bend::default().angle(50.0).into()];
    let mut stage = Stage::new();
    stage.add(model(mesh.clone(), &stack, Vec3::NEG_X * 0.3, look(Shading::Simple, Vec3::ONE)));
    // No level is fine enough for this, so only the budget can choose one.
    stage.renderer.options.quality.tolerance = 1e-4;
    let whole = stage.shoot("model-whole");
    assert_eq!((stage.statistics.triangles, warnings().len()), (mesh.triangles.len(), 0));

    stage.renderer.options.complete = false;
    for budget in [120_000, 40_000, 12_000] {
        stage.renderer.options.budget = Some(budget);
        assert!(stage.shoot("model-meanwhile").difference(&whole) < 1.0);
        let difference = settle(&mut stage, "model-simplified").difference(&whole);
        let work = 3 * triangles(&stage) / 2;
        assert!(difference < 1.0 && (budget / 8..budget).contains(&work), "{difference}, {work}");
    }
    assert_one_warning("the shape at [");
    assert_steady_frames_allocate_nothing(&mut stage);
}

#[test]
fn a_path_with_more_corners_than_rings_still_reaches_its_end() {
    let points = (0..=2000).map(|index| {
        let along = index as f32 / 1000.0 - 1.0;
        Vec3::new(0.8 * along, 0.3 * (3.0 * along).sin(), 0.0)
    });
    let mut stage = Stage::new();
    let tube = Tube::along(Path::polyline(points)).radius(0.05);
    stage.add(shape(&tube, &[], Vec3::ZERO, unlit(Vec3::ONE)));
    stage.renderer.options.budget = Some(500);
    let shot = stage.shoot("skipped-corners");
    assert!(stage.statistics.triangles < 1000);
    for along in [-0.97f32, -0.5, 0.0, 0.5, 0.97] {
        assert_eq!(shot.green(Vec3::new(0.8 * along, 0.3 * (3.0 * along).sin(), 0.0)), 255);
    }
}

#[test]
fn what_is_too_much_at_its_coarsest_is_left_out_from_the_smallest_up() {
    let (mut stage, mut scene) = (Stage::new(), Scene::new());
    let ball = |radius, at: Vec3| {
        let mut object = Object::from(Sphere::default().radius(radius));
        (object.transform.position, object.material.shading) = (at, Some(Shading::Unlit));
        object
    };
    for index in 0..3000 {
        let at = Vec3::new((index % 60) as f32 / 40.0 - 0.75, (index / 60) as f32 / 60.0, 0.0);
        scene.spawn(ball(0.01, at));
    }
    scene.spawn(ball(0.3, Vec3::NEG_Y * 0.5));
    scene.update(0.0);
    stage.show(&scene, &[]);
    stage.renderer.options.budget = Some(20_000);
    let shot = stage.shoot("left-out");
    assert!((500..1250).contains(&stage.statistics.visible) && triangles(&stage) <= 40_000);
    assert!(shot.green(Vec3::new(0.27, -0.5, 0.0)) > 100, "the large ball is there, and round");
    assert_eq!(warnings().iter().filter(|it| it.contains("more are left out")).count(), 1);
    assert_steady_frames_allocate_nothing(&mut stage);
}

#[test]
fn the_normals_of_heavy_objects_are_thinned_and_stay_on_every_object() {
    let mut list = Default::default();
    open(&balls(FINEST)).draw(&[View::Normals], &mut list);
    assert_eq!((list.lines.len(), warnings().len()), (100 * 2 * 401, 0));

    let rocks: String = (0..8).map(|index| crumpled(&format!("rock {index}"))).collect();
    let scene = open(&rocks);
    (0..2).for_each(|_| scene.draw(&[View::Normals], &mut list));
    // A normal is two lines, and a step for its vertex, and for each deformer and octave.
    let steps = list.lines.len() / 2 * (1 + 32 * 14);
    assert!((240_000..=250_000).contains(&steps), "{steps}");
    assert_one_warning("`rock 0` and 7 more are shown with fewer normals");
}

#[test]
fn the_benchmarks_100_000_tubes_at_2048_pixels_are_within_the_budget() {
    let (mut scene, cell) = (Scene::new(), 8.0 / 317.0);
    for index in 0..100_000 {
        let foot = Vec3::new((index % 317) as f32, 0.0, -(index / 317) as f32) * cell;
        let (foot, height) = (foot - Vec3::new(4.0, 0.0, 2.0), 1.5 * cell);
        let mut path = Path::straight(foot, foot + height * Vec3::Y);
        path.points_mut()[3].at += height * Vec3::new(0.5, 0.0, 0.5);
        scene.spawn(Tube::along(path).radius(0.04 * height).caps(false));
    }
    scene.update(0.0);
    // A small picture is tessellated as the large one is, and none of its tubes falls between samples.
    let mut stage = Stage::limited(|it| it.standard_sample_locations = 0);
    stage.renderer.options.quality.tolerance *= stage.size.y as f32 / 2048.0;
    stage.camera = Camera::default().fov(90.0);
    stage.show(&scene, &[]);
    stage.shoot("tubes");
    assert!(stage.statistics.visible > 80_000 && triangles(&stage) > 1_000_000);
    assert_eq!(warnings(), [""; 0]);
}
