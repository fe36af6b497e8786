//! What stands still is neither uploaded nor drawn into the shadow map again, and no change is missed.

use crate::stage::*;
use lissom::document::{Color, Document, Object, Shape};
use lissom::geometry::{Bend, Path, Sphere, Transform, Tube};
use lissom::glam::{Vec3, vec3};
use lissom::hecs::Entity;
use lissom::render::{Options, Renderer};
use lissom::scene::{MeshMaterial, Parent, Scene, Stack};

fn field() -> impl Iterator<Item = Object> {
    (0..600_u16).map(|index| {
        let path = Path::bezier([[0.0; 3], [0.0, 0.1, 0.0], [0.05, 0.2, 0.0], [0.0, 0.3, 0.1]]);
        let mut object =
            Object::from(Tube::along(path).radius(if index == 310 { 0.06 } else { 0.01 }));
        object.transform.position =
            0.1 * vec3(f32::from(index % 30) - 10.0, 0.0, f32::from(index / 30) - 10.0);
        object
    })
}

fn stage() -> Stage {
    Stage::outdoors(vec3(0.0, 2.0, 1.0), Vec3::ZERO)
}

fn frame(stage: &mut Stage, scene: &mut Scene) -> Shot {
    scene.update(0.0);
    scene.draw(&[], &mut stage.list);
    stage.shoot("still")
}

/// What a renderer and a draw list that remember nothing would show.
fn afresh(stage: &mut Stage, scene: &Scene) -> Shot {
    let renderer = Renderer::new(stage.renderer.gpu(), Options::pictures()).unwrap();
    let (renderer, list) =
        (std::mem::replace(&mut stage.renderer, renderer), std::mem::take(&mut stage.list));
    scene.draw(&[], &mut stage.list);
    let shot = stage.shoot("afresh");
    (stage.renderer, stage.list) = (renderer, list);
    shot
}

#[test]
fn a_turning_head_uploads_a_tenth_and_draws_no_shadow() {
    let (mut spawned, mut shared) = (Scene::new(), Scene::new());
    field().for_each(|object| _ = spawned.spawn(object));
    shared.sync(&Document::new(Default::default(), field()).unwrap(), &Default::default());
    for mut scene in [spawned, shared] {
        let mut stage = stage();
        frame(&mut stage, &mut scene);
        let first = stage.statistics;
        (0..3).for_each(|_| drop(frame(&mut stage, &mut scene)));
        stage.camera = stage.camera.look_at(Vec3::X);
        let (turned, kept) = (frame(&mut stage, &mut scene), stage.statistics);
        assert!(first.shadow_draws > 0 && kept.shadow_draws == 0, "{first:?} {kept:?}");
        assert!(kept.visible > 100 && 10 * kept.uploaded < first.uploaded, "{first:?} {kept:?}");
        assert_eq!(turned.difference(&afresh(&mut stage, &scene)), 0.0);
    }
}

#[test]
fn each_kind_of_change_to_one_entity_among_still_ones_shows_in_its_frame() {
    type Change = fn(&mut Scene, Entity);
    let changes: [(&str, Change); 8] = [
        ("a point", |scene, it| {
            let shape = scene.world_mut().query_one_mut::<&mut Shape>(it).unwrap();
            shape.path_mut().unwrap().points_mut()[3].at.x += 0.2;
        }),
        ("a move through a shared borrow", |scene, it| {
            scene.world().get::<&mut Transform>(it).unwrap().position.y += 0.2;
        }),
        ("a colour", |scene, it| {
            scene.world().get::<&mut MeshMaterial>(it).unwrap().set_color(Color::BLACK);
        }),
        ("a deformer", |scene, it| {
            scene
                .world()
                .get::<&mut Stack>(it)
                .unwrap()
                .0
                .push(Bend::default().angle(90.0).top(0.3).into());
        }),
        ("a parent", |scene, it| {
            let parent = scene.world_mut().spawn((Transform::default().position(Vec3::X * 0.3),));
            scene.world_mut().insert_one(it, Parent(parent)).unwrap();
        }),
        ("no parent", |scene, it| _ = scene.world_mut().remove_one::<Parent>(it).unwrap()),
        ("a neighbour", |scene, _| _ = scene.spawn(Sphere::default().radius(0.1))),
        ("its end", |scene, it| scene.world_mut().despawn(it).unwrap()),
    ];
    let (mut stage, mut scene) = (stage(), Scene::new());
    let entities: Vec<_> = field().map(|object| scene.spawn(object)).collect();
    for (name, change) in changes {
        let before = (0..5).map(|_| frame(&mut stage, &mut scene)).last().unwrap();
        assert_eq!(stage.statistics.shadow_draws, 0, "before {name}");
        change(&mut scene, entities[310]);
        let after = frame(&mut stage, &mut scene);
        assert!(after.difference(&before) > 0.01, "{name} does not show");
        assert_eq!(after.difference(&afresh(&mut stage, &scene)), 0.0, "{name}");
    }
}

#[test]
fn a_kept_shadow_follows_the_sun_and_a_change_made_after_the_update_shows() {
    let (mut stage, mut scene) = (stage(), Scene::new());
    let ball = scene.spawn(Sphere::default().radius(0.3));
    let before = (0..5).map(|_| frame(&mut stage, &mut scene)).last().unwrap();
    stage.settings().sun.direction = Vec3::ONE;
    stage.shoot("still");
    assert!(stage.statistics.shadow_draws > 0);

    *scene.world().get::<&mut Shape>(ball).unwrap() = Sphere::default().radius(0.6).into();
    scene.draw(&[], &mut stage.list);
    assert!(stage.shoot("still").difference(&before) > 1.0);
    assert!(frame(&mut stage, &mut scene).difference(&afresh(&mut stage, &scene)) == 0.0);
}
