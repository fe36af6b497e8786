//! Colours along tubes and ribbons.

use crate::stage::*;
use lissom::document::{Color, Object};
use lissom::geometry::pattern::{Bump, Coordinates, Paint, Pattern};
use lissom::geometry::{Frame, Path, Ribbon, Tube, Twist};
use lissom::glam::{Vec3, vec3};
use lissom::scene::Scene;

const RGB: [Color; 3] = [Color::hex(0xff0000), Color::hex(0x00ff00), Color::hex(0x0000ff)];

/// From the middle of one row of pixels to that of another.
fn upright() -> Path {
    Path::straight(height(-48.0), height(48.0))
}

fn height(pixels: f32) -> Vec3 {
    Vec3::Y * (pixels + 0.5) / 64.0
}

fn shot(stage: &mut Stage, scene: &mut Scene, name: &str) -> Shot {
    scene.update(0.0);
    stage.show(scene, &[]);
    stage.shoot(name)
}

/// The same objects, spawned and in a document.
fn both(objects: &[Object]) -> [Scene; 2] {
    let (mut spawned, mut shared) = (Scene::new(), Scene::new());
    objects.iter().for_each(|object| _ = spawned.spawn(object.clone()));
    let document = lissom::document::Document::new(Default::default(), objects.iter().cloned());
    shared.sync(&document.unwrap(), &Default::default());
    [spawned, shared]
}

#[test]
fn colours_blend_in_linear_light_along_even_a_single_face_and_the_material_multiplies_them() {
    let tube = Tube::along(upright()).radius(0.02).segments(1).colors(RGB);
    let ribbon = || Object::from(Ribbon::along(upright()).colors(RGB));
    let grey = Color::hex(0x808080);
    let paint = Paint::default().ramp([grey]);
    let cases = [
        (tube.clone().into(), 1.0),
        (tube.frame(Frame::Fixed).into(), 1.0),
        (ribbon(), 1.0),
        (ribbon().deformed(Twist::default().angle(40.0)), 1.0),
        (ribbon().color(grey), grey.linear().x),
        (ribbon().paint(paint), grey.linear().x),
    ];
    let mut stage = Stage::new();
    for (object, brightness) in cases {
        for mut scene in both(&[object.unlit(true)]) {
            let shot = shot(&mut stage, &mut scene, "colors");
            let expected = [(-36.0, vec3(0.75, 0.25, 0.0)), (24.0, vec3(0.0, 0.5, 0.5))];
            for (pixels, color) in expected {
                assert_shows(shot.at(height(pixels)), color * brightness, 2.0);
            }
        }
    }
}

#[test]
fn one_colour_along_a_bumpy_tube_is_lit_as_its_material_would_be() {
    let orange = Color::hex(0xd9822b);
    let mut stage = Stage::new();
    for at in [Coordinates::Uv, Coordinates::Position] {
        let bump = Bump::default().amount(0.02).pattern(Pattern::default().at(at).frequency(9.0));
        let tube = Tube::along(upright()).radius(0.3);
        let objects = [tube.clone().colors([orange]).into(), Object::from(tube).color(orange)];
        let [along, material] = objects.map(|object| {
            let [mut scene, _] = both(&[object.bump(bump.clone())]);
            shot(&mut stage, &mut scene, "colors-bumpy")
        });
        assert!(along.total_light() > 100.0 && along.difference(&material) < 0.01);
    }
}

#[test]
fn tubes_that_differ_only_in_their_colours_are_one_draw() {
    let color = |number: u8| Color([5 * number, 255 - 5 * number, 40]);
    let place = |number: u8| Vec3::X * (f32::from(number) * 2.0 - 39.5) / 64.0;
    let tube = |number: u8| {
        let colors = vec![color(number); 1 + usize::from(number % 5)];
        let tube = Tube::along(upright()).radius(0.012).sides(8).segments(1).colors(colors);
        Object::from(tube).position(place(number)).unlit(true)
    };
    let (mut stage, all) = (Stage::new(), Vec::from_iter((0..40).map(tube)));
    stage.renderer.options.multisample = false;
    for (mut one, mut many) in both(&all[..1]).into_iter().zip(both(&all)) {
        shot(&mut stage, &mut one, "colors-one");
        let draws = stage.statistics.draws;
        let shot = shot(&mut stage, &mut many, "colors-many");
        assert_eq!(stage.statistics.draws, draws);
        (0..40).for_each(|it| assert_shows(shot.at(place(it)), color(it).linear(), 1.0));
    }
}
