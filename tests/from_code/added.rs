//! Meshes and images that are added while a scene runs.

use crate::{assert_says, drawn, warnings_of};
use lissom::document::Image;
use lissom::geometry::Mesh;
use lissom::hecs::Entity;
use lissom::prelude::*;
use lissom::scene::{Ray, Scene};
use std::sync::Arc;

/// A square of side 2 that faces +Z.
fn wall(z: f32) -> Mesh {
    Mesh::surface([1, 1], |u, v| [2.0 * u - 1.0, 2.0 * v - 1.0, z]).unwrap()
}

fn pixel(red: u8) -> Image {
    Image { width: 1, height: 1, rgba: vec![red, 0, 0, 255] }
}

fn depth(scene: &Scene) -> Option<f32> {
    let ray = Ray { origin: vec3(0.1, 0.2, 0.0), direction: Vec3::NEG_Z };
    scene.pick_entity(ray, |_| true).map(|hit| (hit.distance * 100.0).round() / 100.0)
}

fn set<T: Send + Sync + 'static>(scene: &mut Scene, entity: Entity, component: T) {
    scene.world_mut().insert_one(entity, component).unwrap();
}

#[test]
fn a_new_mesh_and_image_in_every_frame_show_at_once_and_do_not_pile_up() {
    let room = lissom::files::parse("[[object]]\nname = 'it'\nsphere = {}", "test", ".").unwrap();
    let mut spawned = Scene::new();
    spawned.spawn(Object::from(Sphere::default()).name("it"));
    for mut scene in [Scene::at(&room, 0.0), spawned] {
        let (entity, mut earlier) = (scene.named("it").unwrap(), Vec::new());
        for frame in 1..20 {
            let mesh = scene.add_mesh(wall(-f32::from(frame))).unwrap();
            let image = scene.add_image(pixel(frame)).unwrap();
            set(&mut scene, entity, Shape::Model(mesh));
            let material = Material::default().texture(image);
            set(&mut scene, entity, lissom::scene::MeshMaterial::from(material));
            scene.update(frame.into());
            assert_eq!(depth(&scene), Some(frame.into()));

            let item = drawn(&scene).items.remove(0);
            let image = &item.appearance.color_texture.as_ref().unwrap().image;
            assert_eq!(image.rgba[0], frame);
            earlier.push((Arc::downgrade(item.mesh.as_ref().unwrap()), Arc::downgrade(image)));
        }
        assert_eq!(earlier.iter().filter(|(mesh, _)| mesh.strong_count() > 0).count(), 1);
        assert_eq!(earlier.iter().filter(|(_, image)| image.strong_count() > 0).count(), 1);
    }
}

#[test]
fn a_mesh_is_subdivided_and_deformed_in_the_frame_that_adds_it() {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(wall(-1.0)).unwrap();
    scene.spawn(Object::from(mesh).deformed(Bend::default().angle(90.0)));
    scene.update(0.0);
    let item = drawn(&scene).items.remove(0);
    let bent = item.form.mesh(item.mesh.as_deref());
    assert!(bent.triangles.len() > 1000 && bent.bounds() != wall(-1.0).bounds());
}

#[test]
fn what_is_added_once_waits_for_as_long_as_it_takes() {
    let mut scene = Scene::new();
    let pages = [-1.0, -2.0].map(|z| scene.add_mesh(wall(z)).unwrap());
    let entity = scene.spawn(Object::default());
    for (page, expected) in [(0, 1.0), (1, 2.0), (0, 1.0)] {
        for frame in 0..400 {
            scene.add_mesh(wall(-9.0)).unwrap();
            scene.update(frame.into());
        }
        set(&mut scene, entity, Shape::Model(pages[page].clone()));
        scene.update(0.0);
        assert_eq!(depth(&scene), Some(expected));
    }
}

#[test]
fn what_an_entity_shows_outlasts_what_the_same_line_adds_later() {
    let mut scene = Scene::new();
    for frame in 0..5 {
        let mesh = scene.add_mesh(wall(-1.0)).unwrap();
        let image = scene.add_image(pixel(frame)).unwrap();
        scene.spawn(Object::from(mesh).texture(image));
        scene.update(frame.into());
    }
    // Each is found again when its material or its stack changes.
    for (stack, material) in scene
        .world_mut()
        .query_mut::<(&mut lissom::scene::Stack, &mut lissom::scene::MeshMaterial)>()
    {
        stack.0.push(Twist::default().into());
        material.set_color(Color::WHITE);
    }
    assert_says(&warnings_of(|| scene.update(5.0)), &[]);
    let list = drawn(&scene);
    assert_eq!(list.items.iter().filter(|it| it.appearance.color_texture.is_some()).count(), 5);
}

#[test]
fn one_that_has_gone_or_is_misused_says_where_it_was_added_once() {
    let mut scene = Scene::new();
    let add = |frame: u8| {
        let mesh = scene.add_mesh(wall(-1.0)).unwrap();
        scene.update(frame.into());
        mesh
    };
    let kept: Vec<_> = (0..4).map(add).collect();
    let image = scene.add_image(pixel(0)).unwrap();
    let said = warnings_of(|| {
        for (frame, asset) in (4..).zip([&kept[0], &kept[1], &image, &image]) {
            scene.spawn(asset.clone());
            scene.update(frame.into());
        }
    });
    assert_says(&said, &[&[file!(), "add it again"], &[file!(), "is an image"]]);
}

#[test]
fn a_broken_mesh_or_image_is_refused_by_name() {
    let mut scene = Scene::new();
    let mut broken = |damage: fn(&mut Mesh)| {
        let mut mesh = wall(0.0);
        damage(&mut mesh);
        scene.add_mesh(mesh).unwrap_err().param.to_string()
    };
    assert_eq!(broken(|mesh| mesh.triangles.clear()), "triangles");
    assert_eq!(broken(|mesh| mesh.triangles[1][2] = 4), "triangles.1");
    assert_eq!(broken(|mesh| mesh.vertices[2].position.y = f32::NAN), "vertices.2.position");
    assert_eq!(broken(|mesh| mesh.vertices[3].normal = Vec3::ZERO), "vertices.3.normal");
    assert_eq!(broken(|mesh| mesh.vertices[0].uv.x = f32::INFINITY), "vertices.0.uv");
    for (width, height, key) in [(0, 1, "width"), (1, u32::MAX, "height"), (2, 2, "rgba")] {
        let refusal = scene.add_image(Image { width, height, ..pixel(0) }).unwrap_err();
        assert_eq!(refusal.param.as_str(), key);
    }
}
