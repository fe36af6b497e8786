//! Revolved surfaces and ribbons with a `thickness`.

use crate::cases::random::Random;
use crate::measure::*;
use lissom::geometry::*;
use lissom::glam::{Vec2, Vec3};
use std::f32::consts::PI;

const SHADE: [[f32; 2]; 4] = [[0.14, -0.2], [0.11, -0.1], [0.04, -0.02], [0.0, 0.0]];
const VASE: [[f32; 2]; 5] = [[0.12, 0.0], [0.28, 0.25], [0.22, 0.55], [0.08, 0.8], [0.16, 1.0]];
const CUP: [[f32; 2]; 3] = [[0.0, 0.0], [0.3, 0.0], [0.3, 0.5]];

fn straight(points: &[[f32; 2]]) -> Revolve {
    revolve(points).smooth(false)
}

fn cylinder(radius: f32, height: f32) -> f32 {
    PI * radius * radius * height
}

/// The edges of its mesh that lie in one half plane, as (radius, height).
fn section(shape: &Revolve) -> Vec<[Vec2; 2]> {
    let mesh = form(&shape.clone().around(4), &[]).mesh(None);
    let edges = mesh.corners().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges = edges.filter(|edge| edge.iter().all(|end| end.x == 0.0 && end.z >= 0.0));
    let edges = edges.map(|edge| edge.map(|end| Vec2::new(end.z, end.y)));
    edges.filter(|[a, b]| a.to_array() < b.to_array()).collect()
}

fn crosses_itself(edges: &[[Vec2; 2]]) -> bool {
    let parts = |[a, b]: [Vec2; 2], ends: [Vec2; 2]| {
        let [c, d] = ends.map(|end| (end - a).perp_dot((b - a).normalize()));
        c.min(d) < -1e-5 && c.max(d) > 1e-5
    };
    edges.iter().any(|&one| edges.iter().any(|&other| parts(one, other) && parts(other, one)))
}

#[test]
fn a_shell_has_the_volume_of_its_closed_form_however_it_is_listed() {
    let ball: Vec<_> = (0..=24).map(|step| (step as f32 * PI / 24.0).sin_cos().into()).collect();
    let stepped = [[0.3, 0.0], [0.3, 0.2], [0.1, 0.2], [0.1, 0.5]];
    // Pappus's theorem, for the quarter disc inside the step.
    let fillet = PI * 0.05 * 0.05 / 4.0 * 2.0 * PI * (0.1 - 4.0 * 0.05 / (3.0 * PI));
    let step = cylinder(0.3, 0.2) - cylinder(0.25, 0.15) - cylinder(0.1, 0.05) + fillet;
    let spool = [[0.3, 0.0], [0.3, 0.08], [0.1, 0.08], [0.1, 0.5]];
    let cases = [
        (straight(&CUP[1..]), 0.05, cylinder(0.3, 0.5) - cylinder(0.25, 0.5)),
        (straight(&CUP), 0.05, cylinder(0.3, 0.5) - cylinder(0.25, 0.45)),
        (straight(&CUP[1..]).caps(true), 0.05, cylinder(0.3, 0.5) - cylinder(0.25, 0.4)),
        (straight(&CUP[..2]), 0.05, cylinder(0.3, 0.05)),
        (straight(&[[0.1, 0.0], [0.3, 0.0]]), 0.05, cylinder(0.3, 0.05) - cylinder(0.1, 0.05)),
        (straight(&stepped), 0.05, step + cylinder(0.1, 0.3) - cylinder(0.05, 0.3)),
        (revolve(&ball), 0.2, 4.0 / 3.0 * PI * (1.0 - 0.8_f32.powi(3))),
        // These are too thick to leave a hollow.
        (straight(&CUP), 0.4, cylinder(0.3, 0.5)),
        (straight(&spool), 9.0, cylinder(0.3, 0.08) + cylinder(0.1, 0.42)),
        (revolve(&ball), 1.5, 4.0 / 3.0 * PI),
    ];
    for (shape, thickness, expected) in cases {
        let mut points: Vec<_> = shape.profile.points().map(Vec2::into).collect();
        for &axis in &Axis::ALL[..2] {
            points.reverse();
            let mut shell = shape.clone().thickness(thickness).axis(axis).around(12);
            shell.profile = revolve(&points).profile;
            let (form, what) = (form(&shell, &[]), &shell);
            let mesh = form.mesh(None);
            assert!(is_watertight(&mesh) && !form.two_sided(), "{what:?}");
            assert!(least_agreement(&mesh) > 0.9 && is_watertight(&drawn(&form, 1.0)), "{what:?}");
            // The area of a regular dodecagon is 3r².
            assert_within(volume(&mesh) * PI / 3.0, expected, 0.002, what);
        }
    }
}

#[test]
fn a_wall_keeps_the_outside_and_is_as_thick_as_it_says_without_crossing_itself() {
    let dimpled = [[0.0, 0.15], [0.2, 0.0], [0.3, 0.3], [0.2, 0.5], [0.0, 0.4]];
    let finned = [[0.2, 0.0], [0.2, 0.3], [0.5, 0.3], [0.5, 0.33], [0.2, 0.33], [0.2, 0.7]];
    // Its ring is joined to the body by a web that is thinner than two walls.
    let ring = [[0.5, 0.3], [0.5, 0.1], [0.9, 0.1], [0.9, 0.5], [0.5, 0.5], [0.5, 0.33]];
    let ringed = [&finned[..2], &ring, &finned[4..]].concat();
    let smooth = [&SHADE[..], &VASE, &dimpled, &ringed[3..]].map(revolve);
    for shape in smooth.into_iter().chain([&VASE[..], &dimpled, &finned, &ringed].map(straight)) {
        let outside = section(&shape);
        let depth = |edges: &[[Vec2; 2]], point: Vec2| {
            let lines = edges.iter().map(|edge| edge.map(|end| end.extend(0.0)));
            lines.map(|line| to_line(line, point.extend(0.0))).fold(f32::MAX, f32::min)
        };
        for thickness in [0.002, 0.03, 0.1] {
            let shell = shape.clone().thickness(thickness);
            let edges = section(&shell);
            assert!(is_watertight(&form(&shell.clone().around(3), &[]).mesh(None)), "{shell:?}");
            assert!(!crosses_itself(&edges), "{shell:?}");
            assert!(outside.iter().all(|edge| depth(&edges, edge[0]) < 7e-4), "{shell:?}");
            let depths = edges.as_flattened().iter().map(|&point| depth(&outside, point));
            let deepest = depths.fold(0.0, f32::max);
            assert!((deepest - thickness).abs() < 7e-4, "{deepest} for {shell:?}");
        }
    }
}

#[test]
fn a_ring_and_a_thickness_of_zero_are_left_as_they_were() {
    let ring = straight(&[[0.1, 0.0], [0.3, 0.0], [0.3, 0.1], [0.1, 0.0]]);
    assert_eq!(form(&ring.clone().thickness(0.01), &[]), form(&ring, &[]));
    assert_eq!(form(&revolve(&VASE).thickness(0.0), &[]), form(&revolve(&VASE), &[]));
    assert_eq!(form(&Ribbon::default().thickness(0.0), &[]), form(&Ribbon::default(), &[]));
}

#[test]
fn a_ray_meets_the_outside_the_inside_and_the_rim() {
    let cup = form(&straight(&CUP).thickness(0.05), &[]);
    let rays = [
        ([0.0, 0.3, 1.0], Vec3::NEG_Z, 0.7),
        ([0.0, 0.3, 0.0], Vec3::Z, 0.25),
        ([0.01, 1.0, 0.1], Vec3::NEG_Y, 0.95),
        ([0.01, 1.0, 0.27], Vec3::NEG_Y, 0.5),
    ];
    for (origin, direction, distance) in rays {
        assert_within(cup.raycast(None, origin.into(), direction).unwrap(), distance, 0.01, origin);
    }
}

#[test]
fn the_outside_keeps_its_texture_and_its_handles() {
    let (plain, shell) = (revolve(&VASE), revolve(&VASE).thickness(0.02));
    assert_eq!(shell.handles(), plain.handles());
    let vertices = form(&shell, &[]).mesh(None).vertices;
    for (index, [radius, height]) in VASE.into_iter().enumerate() {
        let (position, uv) = (Vec3::new(0.0, height, radius), Vec2::new(0.0, index as f32 / 4.0));
        assert!(vertices.iter().any(|it| (it.position, it.uv) == (position, uv)), "{position}");
    }
}

#[test]
fn a_thick_ribbon_is_a_bar_that_lies_and_is_textured_as_the_ribbon_is() {
    let leg = Path::polyline([[0.0, 0.0, 0.0], [0.0, 0.2, 0.0], [0.0, 1.0, 0.0]]);
    let bar = form(&Ribbon::along(leg).side(Vec3::Z).thickness(0.02), &[]);
    let mesh = bar.mesh(None);
    assert_near(mesh.bounds().min, [-0.01, 0.0, -0.05], 1e-6);
    assert_near(mesh.bounds().max, [0.01, 1.0, 0.05], 1e-6);
    let front: Vec<_> = mesh.vertices.iter().filter(|it| it.normal.x < -0.99).collect();
    let is_mapped =
        |it: &&Vertex| it.uv.distance(Vec2::new(it.position.z / 0.1 + 0.5, it.position.y)) < 1e-5;
    assert!(front.len() >= 6 && front.iter().all(is_mapped), "{front:?}");

    let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    for (closed, length) in [(false, 3.0), (true, 4.0)] {
        for side in [Vec3::Y, Vec3::Z] {
            let ribbon = Ribbon::along(Path::polyline(square).closed(closed)).side(side);
            let mesh = form(&ribbon.clone().thickness(0.02), &[]).mesh(None);
            assert!(is_watertight(&mesh), "{ribbon:?}");
            assert_within(volume(&mesh), length * 0.1 * 0.02, 1e-4, ribbon);
        }
    }
}

#[test]
fn a_twist_does_not_fold_the_two_sides_of_a_wall_together() {
    let hexagon = straight(&[[0.3, 0.0], [0.3, 1.0]]).around(6).along(12).thickness(0.005);
    let bar = Ribbon::default().width(0.3).thickness(0.005).segments(12);
    for shape in [&hexagon as &dyn Generated, &bar] {
        let expected = volume(&form(shape, &[]).mesh(None));
        for angle in [60.0, -60.0] {
            let mesh = form(shape, &[Twist::default().angle(angle).into()]).mesh(None);
            assert!(is_watertight(&mesh));
            // Parallel folds change it a little. Opposite ones would all but empty or double it.
            assert_within(volume(&mesh), expected, 0.03, angle);
        }
    }
}

#[test]
fn any_shell_is_closed_and_faces_outward() {
    for (seed, key) in (0..60).zip(["revolve", "revolve", "ribbon"].iter().cycle()) {
        let mut random = Random::ordinary(seed);
        let (shape, twist) = (random.shell(key), random.deformer("twist"));
        // A loop of two points runs back along itself, and so its faces coincide.
        if shape.path().is_some_and(|path| path.closed && path.points.len() == 2) {
            continue;
        }
        let form = form(shape.generated().unwrap(), &[twist]);
        let mesh = drawn(&form, 0.01);
        assert!(is_watertight(&mesh) && volume(&mesh) > 0.0, "seed {seed}: {shape:?}");
    }
}

#[test]
fn the_longest_and_most_ragged_profile_is_closed() {
    let tooth = |index: usize| [[0.3, 0.4][index % 2], index as f32 / 100.0];
    let saw: Vec<_> = (0..Profile::MOST_POINTS).map(tooth).collect();
    let shell = straight(&saw).thickness(0.004).around(3);
    assert!(is_watertight(&form(&shell, &[]).mesh(None)));
}
