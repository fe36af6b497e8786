//! What a program adds in a frame is in that frame's picture, with no waiting.

use crate::stage::*;
use lissom::document::{Color, Image, Object};
use lissom::geometry::Mesh;
use lissom::glam::Vec3;
use lissom::scene::Scene;

#[test]
fn a_large_mesh_and_an_image_that_last_one_frame_are_seen_upright() {
    let (mut stage, mut scene) = (Stage::new(), Scene::new());
    for (frame, top) in
        [[255, 0, 0], [0, 255, 0], [255, 0, 255], [0, 0, 255]].into_iter().enumerate()
    {
        let wall = Mesh::surface([128, 128], |u, v| [2.0 * u - 1.0, 2.0 * v - 1.0, 0.0]).unwrap();
        let rows = [[top[0], top[1], top[2], 255], [0, 0, 0, 255]].map(|row| row.repeat(8));
        let image = Image { width: 1, height: 16, rgba: rows.concat() };
        let (wall, image) = (scene.add_mesh(wall).unwrap(), scene.add_image(image).unwrap());
        scene.world_mut().clear();
        scene.spawn(Object::from(wall).texture(image).unlit(true));
        scene.line([-1.0, -0.5, 0.01], [1.0, -0.5, 0.01], Color::WHITE);
        scene.update(frame as f64);
        stage.show(&scene, &[]);
        // Only the first frame waits, for its pipelines.
        stage.renderer.options.complete = frame == 0;
        let shot = stage.shoot("added");
        assert_eq!((shot.at(Vec3::Y * 0.5), stage.statistics.waiting), (top, 0));
        assert_eq!(shot.at(Vec3::Y * -0.7), [0; 3]);
        assert!(shot.at(Vec3::new(0.0, -0.5, 0.01))[0] > 100, "there is no line");
    }
}
