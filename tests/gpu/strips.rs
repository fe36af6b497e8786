//! Thin tubes are strips that face the viewer, and look as their rings would.

use crate::stage::*;
use lissom::document::{Appearance, Color, Shading};
use lissom::geometry::{Frame, Path, Tube, Twist};
use lissom::glam::{Affine3A, UVec2, Vec3, vec3};
use lissom::scene::Item;

fn hook() -> Tube {
    let points = [[0.0, -0.8, 0.0], [0.5, 0.0, 0.5], [-0.5, 0.3, -0.4], [0.1, 0.8, 0.2]];
    Tube::along(Path::bezier(points)).radius(0.012)
}

fn finely(tube: &Tube) -> Tube {
    tube.clone().sides(48).segments(240)
}

/// Nine of a tube side by side, each turned its own way.
fn row(tube: &Tube, look: &Appearance, scale: Vec3) -> Vec<Item> {
    let one = |index: u8| {
        let mut item = shape(tube, &[], Vec3::X * (0.15 * f32::from(index) - 0.6), look.clone());
        item.world_from_object *=
            Affine3A::from_rotation_y(index.into()) * Affine3A::from_scale(scale);
        item
    };
    (0..9).map(one).collect()
}

/// The light that is in the wrong place, and the light that is too much, as shares of it all.
fn errors(shot: &Shot, reference: &Shot) -> (f32, f32) {
    let wrong = shot.light().zip(reference.light()).map(|((_, a), (_, b))| (a - b).abs());
    let all = reference.total_light();
    (wrong.sum::<f32>() / all, shot.total_light() / all - 1.0)
}

#[test]
fn each_kind_of_thin_tube_looks_round_to_both_eyes() {
    let loop_ = [[0.0, -0.7, 0.0], [0.3, 0.0, 0.3], [0.0, 0.7, 0.0], [-0.3, 0.1, -0.2]];
    let (lit, simple) = (Appearance::default(), look(Shading::Simple, Vec3::ONE));
    let kinds = [
        ("default", hook(), &lit, Vec3::ONE),
        ("fixed", hook().frame(Frame::Fixed).caps(false), &simple, Vec3::ONE),
        ("squashed and mirrored", hook(), &simple, vec3(-1.0, 0.8, 0.5)),
        ("closed", Tube::along(Path::through(loop_).closed(true)).radius(0.012), &lit, Vec3::ONE),
        ("tapered", hook().radii(vec![0.012, 0.008, 0.0]), &simple, Vec3::ONE),
        ("coloured", hook().colors(vec![Color::BLACK, Color::WHITE]), &lit, Vec3::ONE),
    ];
    let mut stage = Stage::new();
    stage.size = UVec2::splat(256);
    for (name, tube, look, scale) in kinds {
        let [(strips, few), (rings, many), (reference, _)] =
            [tube.clone(), tube.clone().sides(6), finely(&tube)].map(|tube| {
                stage.list.items = row(&tube, look, scale);
                let name = format!("strips {name} {:?}", tube.sides);
                (stage.shoot_from(&stage.eye().pair(), &name), stage.statistics.triangles)
            });
        let ((wrong, extra), (rings_wrong, _)) =
            (errors(&strips, &reference), errors(&rings, &reference));
        println!("{name}: {few} triangles, {wrong} wrong beside {rings_wrong}, {extra} too much");
        assert!(2 * few < many && wrong < rings_wrong && extra.abs() < 0.03, "{name}");
    }
}

#[test]
fn a_tube_keeps_its_light_as_it_turns_from_rings_into_a_strip_and_thins_away() {
    let (mut stage, look) = (Stage::new(), look(Shading::Simple, Vec3::ONE));
    stage.size = UVec2::splat(256);
    let mut counts = Vec::new();
    for step in 0..14 {
        let tube = hook().radius(0.04 * 0.82_f32.powi(step));
        let [reference, shot] = [finely(&tube), tube].map(|tube| {
            stage.list.items = row(&tube, &look, Vec3::ONE);
            stage.shoot("thinning")
        });
        counts.push(stage.statistics.triangles);
        let (_, extra) = errors(&shot, &reference);
        assert!(extra.abs() < 0.04, "{extra} too much at step {step}");
    }
    assert!(counts[0] > 5 * counts[13], "{counts:?}");
}

#[test]
fn a_strip_that_points_at_the_eye_is_a_disc() {
    let mut stage = Stage::new();
    stage.size = UVec2::splat(256);
    let tube = Tube::along(Path::straight(Vec3::ZERO, Vec3::NEG_Z)).radius(0.017);
    stage.add(shape(&tube, &[], Vec3::ZERO, unlit(Vec3::ONE)));
    let (light, disc) =
        (stage.shoot("end-on").total_light(), std::f32::consts::PI * (128.0_f32 * 0.017).powi(2));
    assert!(
        stage.statistics.triangles < 20 && (light / disc - 1.0).abs() < 0.1,
        "{light} of {disc}"
    );
}

#[test]
fn strips_cast_the_shadows_that_rings_do() {
    let mut stage = Stage::outdoors(vec3(0.0, 2.0, 1.5), Vec3::ZERO);
    let thin = hook().radius(0.004);
    let [none, rings, strips] =
        [(finely(&thin), false), (finely(&thin), true), (thin, true)].map(|(tube, casts)| {
            stage.list.items = row(&tube, &unlit(Vec3::ZERO), Vec3::ONE);
            for item in &mut stage.list.items {
                item.world_from_object.translation.y += 0.8;
                (item.casts_shadow, item.audience) = (casts, lissom::scene::Audience::Onlookers);
            }
            stage.shoot("strip-shadows").total_light()
        });
    assert!(stage.statistics.shadow_triangles < 9 * 150, "{:?}", stage.statistics);
    assert!(
        none - rings > 10.0 && ((none - strips) / (none - rings) - 1.0).abs() < 0.1,
        "{none} {rings} {strips}"
    );
}

#[test]
fn a_distant_tube_that_must_have_rings_is_as_wide_as_a_round_one() {
    let mut stage = Stage::new();
    let path = Path::straight(vec3(-0.02, -0.9, 0.0), vec3(0.02, 0.9, 0.0));
    let [(round, _), (chosen, triangles), (inside, same)] =
        [Some(64), None, Some(5)].map(|sides| {
            let tube = Tube::along(path.clone()).radius(0.015).sides(sides);
            stage.list.items = row(&tube, &unlit(Vec3::ONE), Vec3::ONE);
            let twisted =
                shape(&tube, &[Twist::default().angle(0.01).into()], Vec3::ZERO, unlit(Vec3::ONE));
            stage.list.items.iter_mut().for_each(|item| item.form = twisted.form.clone());
            (stage.shoot("thin-tubes").total_light(), stage.statistics.triangles)
        });
    assert!(triangles == same && inside < 0.95 * round, "{triangles}, {same}; {inside} of {round}");
    assert!((chosen / round - 1.0).abs() < 0.02, "{chosen} of {round}");
}
