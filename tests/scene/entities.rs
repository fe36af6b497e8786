//! One kind of object: what holds for the document's entities holds for spawned ones.

use crate::{assert_near, drawn, opened, place};
use lissom::document::{Document, Edit, Id, Limb, View};
use lissom::files::Opened;
use lissom::geometry::Bounds;
use lissom::glam::{UVec2, Vec4};
use lissom::hecs::Entity;
use lissom::jobs::Jobs;
use lissom::parameter::Value;
use lissom::plan::{Capabilities, Eye, Options, Planner, Resident, Textures, Viewport};
use lissom::prelude::*;
use lissom::scene::{Animations, DrawList, MeshMaterial, Parent, Ray, Scene, Stack, Style, Views};

/// The same objects, in a document and spawned.
fn both(text: &str) -> [Scene; 2] {
    let mut spawned = Scene::new();
    let written = opened(text);
    written.document.objects().for_each(|(_, object)| _ = spawned.spawn(Object::clone(object)));
    spawned.update(0.0);
    [Scene::at(&written, 0.0), spawned]
}

/// Each draw's instances, with the triangles' kind and whether they have images.
fn planned(scene: &Scene) -> Vec<(String, bool, Vec<Vec4>)> {
    let (list, size) = (drawn(scene, &[]), UVec2::splat(256));
    let camera = lissom::document::Camera::default().eye([0.0, 0.0, 5.0]);
    let viewport =
        Viewport { eyes: &[Eye::of(&camera, size)], size, onlooker: false, passthrough: false };
    let mut planner = Planner::new(Capabilities::default(), Jobs::inline());
    let plan = planner.plan(&list, viewport, &Options::pictures());
    let bytes = plan.instance_bytes().collect::<Vec<_>>().concat();
    let (mut resident, mut rows) = (Resident::default(), vec![Vec4::ZERO; plan.page_sizes()[0]]);
    resident.update(&plan);
    for (start, block) in resident.stale(&plan, 0) {
        rows[start..][..block.len()].copy_from_slice(block);
    }
    let surfaces = plan.eye_pass().iter().filter(|draw| plan.item(draw).is_some());
    // The matrix and the colour come before the form. Where those rows lie does not matter.
    let summary = |draw: &lissom::plan::Draw| {
        let form = u32::from_ne_bytes(bytes[draw.offset..][..4].try_into().unwrap()) as usize;
        let first = rows[form - 4..form].to_vec();
        (format!("{:?}", draw.pipeline), draw.textures != Textures::None, first)
    };
    surfaces.map(summary).collect()
}

fn get<T: Clone + Send + Sync + 'static>(scene: &Scene, entity: Entity) -> T {
    (*scene.world().get::<&T>(entity).unwrap()).clone()
}

fn change<T: Send + Sync + 'static>(scene: &mut Scene, name: &str, change: impl FnOnce(&mut T)) {
    let entity = scene.named(name).unwrap();
    change(scene.world_mut().query_one_mut::<&mut T>(entity).unwrap());
    scene.update(0.0);
}

/// How far it is to the nearest surface, looking down −Z from 5 metres.
fn depth(scene: &Scene, x: f32, y: f32) -> Option<f32> {
    let ray = Ray { origin: vec3(x, y, 5.0), direction: Vec3::NEG_Z };
    scene.pick_entity(ray, |_| true).map(|hit| hit.distance)
}

const BALL: &str = "[[object]]\nname = 'ball'\nsphere = { radius = 0.5 }\ncolor = '#f00'";

#[test]
fn a_system_that_changes_a_shape_or_a_stack_sees_the_change() {
    for mut scene in both(BALL) {
        let near =
            |scene: &Scene, to: f32| assert!((depth(scene, 0.0, 0.0).unwrap() - to).abs() < 0.01);
        near(&scene, 4.5);
        change(&mut scene, "ball", |shape: &mut Shape| *shape = Cuboid::default().size(2.0).into());
        near(&scene, 4.0);
        let before = planned(&scene);
        change(&mut scene, "ball", |Stack(stack)| stack.push(Twist::default().into()));
        assert_ne!(planned(&scene), before);
        change(&mut scene, "ball", |Stack(stack)| stack.clear());
        change(&mut scene, "ball", |shape: &mut Shape| {
            *shape = Sphere::default().radius(0.5).into()
        });
        near(&scene, 4.5);

        change(&mut scene, "ball", |shape: &mut Shape| *shape = Label::default().text("hi").into());
        assert_eq!((&*drawn(&scene, &[]).texts[0].text, planned(&scene).len()), ("hi", 0));
        change(&mut scene, "ball", |shape: &mut Shape| *shape = Limb::default().into());
        assert_eq!(drawn(&scene, &[]).items.len(), 5);
    }
}

#[test]
fn a_system_that_changes_a_material_sees_what_a_file_would_give() {
    let blue = BALL.replace("#f00", "#00f");
    let [blue, glass] = [blue.clone(), blue + "\nopacity = 0.5"].map(|it| planned(&both(&it)[0]));
    for mut scene in both(BALL) {
        assert_ne!(planned(&scene), blue);
        change(&mut scene, "ball", |it: &mut MeshMaterial| it.set_color(Color::hex(0x0000ff)));
        assert_eq!(planned(&scene), blue);
        change(&mut scene, "ball", |it: &mut MeshMaterial| it.set(it.get().opacity(0.5)));
        assert_eq!(planned(&scene), glass);
    }
}

const ARM: &str = r#"object = [
    { name = "hose", tube = { through = [[0, 0, 0], { follow = "tip", offset = [0, 0.5, 0] }], radius = 0.05 } },
    { name = "tip", parent = "arm", position = [1, 0, 0], sphere = { radius = 0.1 } },
    { name = "arm", position = [0, 1, 0], animate = [{ parameter = "position.y", amplitude = 0.5, period = 4 }] },
]"#;

#[test]
fn parents_animations_and_followers_work_alike() {
    for mut scene in both(ARM) {
        for (time, height) in [(0.0, 1.0), (1.0, 1.5), (1.0, 1.5), (3.0, 0.5)] {
            scene.update(time);
            assert_near(place(&scene, "tip"), [1.0, height, 0.0], 1e-5);
            assert!(depth(&scene, 0.98, 0.98 * (height + 0.5)).is_some(), "the hose's end");
        }
        let arm = scene.named("arm").unwrap();
        scene.world_mut().query_one_mut::<&mut Transform>(arm).unwrap().position.y = 5.0;
        scene.update(1.0);
        assert_near(place(&scene, "tip"), [1.0, 5.5, 0.0], 1e-5);
        scene.world_mut().remove_one::<Animations>(arm).unwrap();
        scene.update(1.0);
        assert_near(place(&scene, "tip"), [1.0, 5.0, 0.0], 1e-5);
    }
}

#[test]
fn a_parent_can_be_changed_lost_or_run_in_a_circle() {
    for mut scene in both(ARM) {
        let [hose, tip, arm] = ["hose", "tip", "arm"].map(|name| scene.named(name).unwrap());
        scene.world_mut().insert_one(hose, Parent(tip)).unwrap();
        scene.update(0.0);
        assert_near(place(&scene, "hose"), [1.0, 1.0, 0.0], 1e-6);
        scene.world_mut().insert_one(arm, Parent(hose)).unwrap();
        scene.update(0.0);
        assert!(place(&scene, "hose").is_finite());
        scene.world_mut().despawn(arm).unwrap();
        scene.update(0.0);
        assert_near(place(&scene, "hose"), [1.0, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn what_is_spawned_can_ride_on_and_follow_the_documents_objects() {
    let [mut scene, _] = both(ARM);
    scene
        .spawn(Object::from(Sphere::default()).name("hat").parent("tip").position([0.0, 0.2, 0.0]));
    let leash = scene.spawn(Tube::along(Path::straight(Vec3::NEG_X, Vec3::ZERO)).radius(0.05));
    scene.update(1.0);
    assert_near(place(&scene, "hat"), [1.0, 1.7, 0.0], 1e-5);
    let points: [Point; 2] = [Vec3::NEG_X.into(), "arm".into()];
    *scene.world_mut().query_one_mut::<&mut Shape>(leash).unwrap() =
        Tube::along(Path::through(points)).radius(0.05).into();
    scene.update(1.0);
    assert_eq!(scene.touch_entity(vec3(-0.5, 0.75, 0.0), 0.06, |_| true).unwrap().entity, leash);
    assert_eq!(
        scene.touch(vec3(-0.5, 0.75, 0.0), 0.06, |_| true),
        None,
        "it is not the document's"
    );
}

#[test]
fn teaching_views_show_for_one_entity_or_for_all() {
    let wires =
        |list: DrawList| list.items.iter().filter(|it| it.style == Style::Wireframe).count();
    for mut scene in both(&format!("{BALL}\n[[object]]\nbox = {{}}")) {
        assert_eq!(wires(drawn(&scene, &[View::Wireframe])), 2);
        let [once, again] = [(); 2].map(|()| drawn(&scene, &[View::Polygon]));
        assert!(once.items.iter().any(|it| (it.appearance.color * it.tint).truncate() == Vec3::X));
        assert!(once.shows_the_same_as(&again), "a still scene can be left undrawn");
        let ball = scene.named("ball").unwrap();
        scene.world_mut().insert_one(ball, Views(vec![View::Wireframe])).unwrap();
        scene.update(0.0);
        assert_eq!((wires(drawn(&scene, &[])), planned(&scene).len()), (1, 3));
    }
}

#[test]
fn a_spawned_object_loads_its_model_and_image_from_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.png");
    let dot = lissom::document::Image { width: 1, height: 1, rgba: vec![9; 4] };
    lissom::files::write_png(&dot, &path).unwrap();
    let mut scene = Scene::new();
    scene.spawn(
        Object::from(Sphere::default()).texture(path.to_str().unwrap()).position([2.0, 0.0, 0.0]),
    );
    scene.spawn(Object::model("missing.glb"));
    let pencil = scene.spawn(Object::model("builtin:pencil").fit(1.0));
    scene.finish_loading();
    assert_eq!(scene.loading(), None);
    assert_eq!(planned(&scene).iter().filter(|(_, has_images, _)| *has_images).count(), 1);
    let bounds = drawn(&scene, &[])
        .items
        .iter()
        .map(|it| it.form.bounds())
        .fold(Bounds::EMPTY, Bounds::union);
    assert!((bounds.size().max_element() - 1.0).abs() < 1e-4, "{bounds:?}");
    let ray = Ray { origin: bounds.center() + Vec3::Z, direction: Vec3::NEG_Z };
    assert_eq!(scene.pick_entity(ray, |_| true).unwrap().entity, pencil);
}

#[test]
fn a_path_in_a_document_is_never_read() {
    let document = Document::new(Settings::default(), [Object::model("builtin:pencil")]).unwrap();
    let mut scene = Scene::new();
    scene.sync(&document, &Default::default());
    scene.finish_loading();
    assert!(drawn(&scene, &[]).items.is_empty());
}

#[test]
fn a_shape_and_a_transform_are_enough_for_an_object() {
    let mut scene = Scene::new();
    scene.world_mut().spawn((Shape::from(Sphere::default().radius(0.5)), Transform::default()));
    scene.update(0.0);
    assert_eq!(planned(&scene), planned(&both("[[object]]\nsphere = { radius = 0.5 }")[0]));
}

#[test]
fn a_cleared_world_gets_the_documents_objects_back_and_no_others() {
    let Opened { mut document, assets, .. } = opened(ARM);
    let mut scene = Scene::new();
    scene.sync(&document, &assets);
    scene.spawn(Object::from(Sphere::default()).name("gone"));
    scene.update(0.0);
    scene.world_mut().clear();
    // These take the handles that the others had.
    let new = [(); 4].map(|()| scene.spawn(Object::label("new")));
    scene.update(0.0);
    assert_eq!((scene.entity(Id::in_scene(0)), scene.named("gone")), (None, None));
    assert_eq!((scene.solids().len(), drawn(&scene, &[]).texts.len()), (0, 4));

    let (id, param) = (Id::in_scene(2), "position.x".into());
    document.apply(&Edit::Set { id, param, value: Value::Number(3.0) }).unwrap();
    document.apply(&Edit::Remove { id: Id::in_scene(0) }).unwrap();
    scene.sync(&document, &assets);
    scene.update(0.0);
    assert_near(place(&scene, "tip"), [4.0, 1.0, 0.0], 1e-5);
    assert!(new.iter().all(|&it| matches!(get::<Shape>(&scene, it), Shape::Label(_))));
    assert_eq!(scene.world().len(), 6);
}

#[test]
fn a_spawned_child_finds_its_parent_again_unless_it_was_given_another() {
    let Opened { mut document, assets, .. } = opened(ARM);
    let mut scene = Scene::new();
    let [_, moved] =
        ["hat", "moved"].map(|name| scene.spawn(Object::label("x").name(name).parent("tip")));
    let mut hat_after = |scene: &mut Scene, edit: Option<&Edit>| {
        edit.inspect(|edit| document.apply(edit).unwrap());
        scene.sync(&document, &assets);
        scene.update(0.0);
        place(scene, "hat")
    };
    assert_eq!(hat_after(&mut scene, None), vec3(1.0, 1.0, 0.0));
    let pivot = scene.world_mut().spawn((Transform::default().position([0.0, 0.0, 7.0]),));
    scene.world_mut().insert_one(moved, Parent(pivot)).unwrap();
    let id = Id::in_scene(1);
    assert_eq!(hat_after(&mut scene, Some(&Edit::Remove { id })), Vec3::ZERO);
    let object = Object::default().name("tip").position([2.0, 0.0, 0.0]).into();
    assert_eq!(hat_after(&mut scene, Some(&Edit::Add { id, object })), 2.0 * Vec3::X);
    assert_eq!(place(&scene, "moved"), 7.0 * Vec3::Z);
}

#[test]
fn a_model_outlasts_a_short_absence_and_not_a_long_one() {
    let mut scene = Scene::new();
    let mesh = |scene: &mut Scene| {
        scene.spawn(Object::model("builtin:pencil"));
        scene.finish_loading();
        let mesh = std::sync::Arc::downgrade(drawn(scene, &[]).items[0].mesh.as_ref().unwrap());
        scene.world_mut().clear();
        scene.update(0.0);
        mesh
    };
    let (first, second) = (mesh(&mut scene), mesh(&mut scene));
    assert!(first.ptr_eq(&second) && first.strong_count() > 0);
    (0..400).for_each(|_| scene.update(0.0));
    assert_eq!(first.strong_count(), 0);
}

#[test]
fn a_change_shows_by_the_next_frame_among_thousands() {
    let mut scene = Scene::new();
    let all: Vec<_> = (0..3000).map(|_| scene.spawn(Sphere::default())).collect();
    scene.update(0.0);
    let world = scene.world_mut();
    world.insert_one(all[1500], Shape::from(Label::default().text("hi"))).unwrap();
    world.insert_one(all[2999], MeshMaterial::from(Material::default().unlit(true))).unwrap();
    scene.update(0.0);
    drawn(&scene, &[]);
    scene.update(0.0);
    assert_eq!((drawn(&scene, &[]).texts.len(), planned(&scene).len()), (1, 2));
}
