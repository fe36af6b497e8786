//! What a frame costs, and what it leaves behind.

use crate::stage::*;
use crate::steady::{assert_steady_frames_allocate_nothing, settle};
use lissom::document::{Appearance, Shading};
use lissom::geometry::pattern::Paint;
use lissom::geometry::{Cuboid, Form, Path, Source, Sphere, Tube};
use lissom::glam::{UVec2, Vec3, Vec4};
use lissom::scene::{Line, Scene, Style, Text};
use std::sync::Arc;

fn add_tubes(stage: &mut Stage, count: u32) {
    for index in 0..count {
        let (share, foot) = (index as f32 / count as f32, Vec3::ZERO);
        let mut tube = Tube::default().sides(5).segments(4);
        tube.path = Path::bezier([foot, Vec3::Y * 0.1, Vec3::Y * 0.2, Vec3::new(share, 0.4, 0.1)]);
        let at = Vec3::new(share - 0.5, 0.0, -share);
        stage.add(shape(&tube, &[], at, look(Shading::Physical, Vec3::new(share, 0.3, 0.1))));
    }
}

#[test]
fn draws_do_not_grow_with_objects() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.0, 2.0), Vec3::ZERO);
    stage.size = UVec2::splat(64);
    let [few, many] = [2, 2000].map(|count| {
        stage.list.clear();
        add_tubes(&mut stage, count);
        stage.shoot("tubes");
        stage.statistics
    });
    assert_eq!((few.draws, few.shadow_draws), (3, 1), "the tubes, the floor and the sky");
    assert_eq!((many.draws, many.shadow_draws, many.visible), (3, 1, 2000));
    assert_eq!(many.triangles, 1000 * few.triangles);
}

#[test]
fn only_the_pipelines_in_use_are_built() {
    let mut stage = Stage::new();
    stage.shoot("nothing");
    assert_eq!(stage.statistics.pipelines, 0);
    stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::X)));
    stage.add(square(1.0, Vec3::X, unlit(Vec3::Y)));
    stage.add(square(1.0, Vec3::Z * 5.0, Appearance::default()));
    stage.shoot("one-pipeline");
    assert_eq!(stage.statistics.pipelines, 1, "the lit square is behind the camera");
}

#[test]
fn a_shape_is_tessellated_by_its_error_on_screen() {
    let mut stage = Stage::new();
    stage.size = UVec2::splat(512);
    let triangles = [2.0, 8.0, 64.0].map(|distance: f32| {
        let at = Vec3::Z * (2.0 - distance);
        stage.list.items = vec![shape(&Sphere::default(), &[], at, unlit(Vec3::ONE))];
        let radius = (stage.shoot("cut").total_light() / std::f32::consts::PI).sqrt();
        let exact = 512.0 * (0.5 / distance).asin().tan();
        assert!((radius - exact).abs() < 0.3, "{radius} for {exact} pixels");
        stage.statistics.triangles
    });
    assert!(triangles[0] > 2 * triangles[1] && triangles[1] > 2 * triangles[2], "{triangles:?}");
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.0, 2.0), Vec3::ZERO);
    stage.renderer.options.complete = false;
    stage.size = UVec2::splat(32);
    add_tubes(&mut stage, 50);
    let mut painted = unlit(Vec3::ONE);
    painted.color_texture = Some(image(4, |_, _| [200; 4]).into());
    painted.paint = Some(Paint::default().per_vertex(true));
    stage.add(square(1.0, Vec3::Y, painted)).tint.w = 0.5;
    stage.add(square(1.0, Vec3::Y, unlit(Vec3::ONE))).style = Style::Wireframe;
    stage.list.texts.push(Text::new("steady".into(), Vec3::Y * 0.5, 0.1));
    stage.list.lines.push(Line::new([Vec3::ZERO, Vec3::Y], Vec4::ONE).revealed(true));
    settle(&mut stage, "steady");
    assert_steady_frames_allocate_nothing(&mut stage);
}

#[test]
fn large_things_arrive_in_the_background_and_leave_with_their_last_arc() {
    let mut stage = Stage::new();
    stage.renderer.options.complete = false;
    stage.shoot("empty");
    stage.shoot("empty");
    let (_, idle) = stage.renderer.gpu().allocations();

    let mut textured = unlit(Vec3::ONE);
    textured.color_texture =
        Some(image(1024, |_, y| [0, if y < 768 { 255 } else { 90 }, 0, 255]).into());
    stage.add(model(Arc::new(sheet(1.8, 200)), &[], Vec3::ZERO, textured));
    stage.shoot("arriving");
    assert!(stage.statistics.waiting > 0, "the first frame waited for all of it");
    let shot = settle(&mut stage, "arrived");
    assert_eq!([0.8, -0.8].map(|y| shot.at(Vec3::Y * y)), [[0, 255, 0], [0, 90, 0]]);
    assert!(stage.renderer.gpu().allocations().1 > idle + (8 << 20));

    stage.list.clear();
    (0..3).for_each(|_| drop(stage.shoot("left")));
    assert_eq!(stage.renderer.gpu().allocations().1, idle);
}

#[test]
fn a_surface_does_not_blink_while_its_new_pipeline_is_compiled() {
    let mut stage = Stage::new();
    stage.add(square(1.0, Vec3::ZERO, unlit(Vec3::Y * 0.5)));
    stage.shoot("before-glow");
    stage.renderer.options.complete = false;
    stage.list.items[0].glow = Vec3::X;
    assert!(stage.shoot("glow-coming").green(Vec3::ZERO) > 185);
    assert_shows(settle(&mut stage, "glowing").at(Vec3::ZERO), Vec3::new(1.0, 0.5, 0.0), 1.0);
}

#[test]
fn broken_meshes_images_and_transforms_are_left_out() {
    let mut stage = Stage::new();
    let (mut mesh, mut look) = (sheet(1.0, 1), unlit(Vec3::ONE));
    mesh.triangles[1] = [0, 1, 4_000_000];
    let mut short = (*image(8, |_, _| [0; 4])).clone();
    short.rgba.pop();
    look.color_texture = Some(Arc::new(short).into());
    stage.add(model(Arc::new(mesh), &[], Vec3::ZERO, look));
    stage.add(model(Arc::default(), &[], Vec3::ZERO, unlit(Vec3::ONE)));
    stage.add(square(9.0, Vec3::NAN, unlit(Vec3::ONE)));
    assert!((stage.shoot("broken").total_light() - 64.0 * 64.0 / 2.0).abs() < 40.0);
}

#[test]
fn what_a_program_spawns_looks_like_the_same_in_a_scene_file() {
    let text = r##"object = [
        { tube = { bezier = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]], radius = 0.1 }, color = "#f80" },
        { sphere = { radius = 0.2 }, position = [-0.5, 0.3, 0], color = "#08f" },
        { sphere = { radius = 0.2 }, position = [0.5, 0.3, 0], color = "#f08" },
        { box = { size = 0.3 }, position = [-0.9, 0.4, 0], scale = [-1, 2, 1], deform = [{ twist = {} }] },
        { torus = {}, position = [0, 0.2, 0.6], color = "#0f4", opacity = 0.5 },
        { sphere = { radius = 0.2 }, position = [0, 0.9, -0.5], paint = { pattern = { frequency = 9 } } },
        { sphere = {}, position = [0, 0, 50], metallic = 1 },
        { label = { text = "Label", size = 0.2 }, position = [0, 1.3, 0] },
    ]"##;
    let opened = lissom::files::parse(text, "test", ".").unwrap();
    let mut spawned = Scene::new();
    opened.document.objects().for_each(|(_, object)| _ = spawned.spawn((**object).clone()));
    spawned.update(0.0);
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.5, 3.0), Vec3::Y * 0.5);
    let [written, spawned] = [Scene::at(&opened, 0.0), spawned].map(|scene| {
        scene.draw(&[], &mut stage.list);
        (stage.shoot("spawned"), stage.statistics.visible, stage.statistics.triangles)
    });
    assert_eq!((spawned.0.difference(&written.0), spawned.1, spawned.2), (0.0, 6, written.2));
}

#[test]
fn what_falls_between_samples_is_culled_and_the_picture_is_the_same() {
    let mut stage = Stage::new();
    stage.size = UVec2::new(33, 24);
    let speck = |size: f32| {
        let cube = Cuboid::default().size(size);
        let mesh = Form::new((&cube).into(), &[], 0.0).mesh(None);
        (Arc::new(mesh), unlit(Vec3::ONE))
    };
    for (multisample, size) in [(false, 0.02), (true, 0.005)] {
        stage.renderer.options.multisample = multisample;
        let ((mesh, look), mut random) = (speck(size), fastrand::Rng::with_seed(1));
        let places = [(); 3000].map(|()| Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)));
        stage.list.items =
            places.iter().map(|&at| model(mesh.clone(), &[], at, look.clone())).collect();
        let (culled, visible) = (stage.shoot("specks"), stage.statistics.visible);
        // With bounds as wide as the view, none is culled.
        let wide =
            Source::Mesh { bounds: mesh.bounds().grown(1.0), scale: 1.0, offset: Vec3::ZERO };
        let form = Arc::new(Form::new(wide, &[], 0.0));
        stage.list.items.iter_mut().for_each(|item| item.form = form.clone());
        assert_eq!(stage.shoot("specks").difference(&culled), 0.0);
        assert!(
            culled.total_light() > 5.0 && visible < 1500 && stage.statistics.visible == 3000,
            "{visible}"
        );
    }
}
