//! Tubes, ribbons and curves keep their width through the corners of their paths.

use crate::cases::random::Random;
use crate::measure::*;
use lissom::geometry::pattern::Color;
use lissom::geometry::*;
use lissom::glam::{Vec3, vec3};
use std::f32::consts::PI;

const RADIUS: f32 = 0.02;
/// It turns by 90°, 90° and 150°.
const HOOK: [Vec3; 5] =
    [Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 0.2), vec3(0.2, 0.0, 0.2), vec3(0.9, 0.0, 0.6)];
const ELBOW: [Vec3; 3] = [Vec3::X, Vec3::ZERO, Vec3::Y];
/// Closed, it is left with a twist.
const SKEW: [Vec3; 4] = [Vec3::ZERO, Vec3::X, vec3(1.0, 0.7, 0.0), vec3(0.6, 0.7, 0.8)];
/// It turns by 172°.
const HAIRPIN: [Vec3; 3] = [Vec3::ZERO, Vec3::Y, vec3(0.1, 0.0, 0.1)];

fn legs(points: &[Vec3], closed: bool) -> Vec<[Vec3; 2]> {
    let count = points.len() - usize::from(!closed);
    (0..count).map(|index| [points[index], points[(index + 1) % points.len()]]).collect()
}

/// The same straight legs, written in each way that makes corners.
fn spellings(points: &[Vec3], closed: bool) -> [Path; 4] {
    let bezier = |handle: f32| {
        let each = |[a, b]: [Vec3; 2]| [a.lerp(b, handle), b.lerp(a, handle), b];
        Path::bezier([points[0]].into_iter().chain(legs(points, closed).into_iter().flat_map(each)))
    };
    let doubled = Path::through(points.iter().flat_map(|&point| [point; 2]));
    [Path::polyline(points.to_vec()), bezier(1.0 / 3.0), bezier(0.0), doubled]
        .map(|it| it.closed(closed))
}

/// Points along each leg that are clear of the others.
fn along_legs(legs: &[[Vec3; 2]], clearance: f32) -> Vec<(Vec3, Vec3)> {
    let all =
        legs.iter().flat_map(|&[a, b]| (1..10).map(move |it| (a.lerp(b, it as f32 / 10.0), b - a)));
    let near = |point| legs.iter().filter(|leg| to_line(**leg, point) < clearance).count();
    all.filter(|(point, _)| near(*point) == 1)
        .map(|(at, heading)| (at, heading.normalize()))
        .collect()
}

#[track_caller]
fn assert_keeps_radius(mesh: &Mesh, legs: &[[Vec3; 2]], what: impl std::fmt::Debug) {
    let points = along_legs(legs, 2.5 * RADIUS);
    assert!(points.len() >= 4 * legs.len());
    for (point, _) in points {
        assert_within(to_surface(mesh, point), RADIUS, 0.03, (point, &what));
    }
}

#[test]
fn a_tube_keeps_its_radius_on_every_leg_and_is_closed() {
    for (points, closed) in [(&HOOK[..], false), (&SKEW, false), (&SKEW, true), (&HAIRPIN, false)] {
        for (index, path) in spellings(points, closed).into_iter().enumerate() {
            for &join in Join::ALL {
                let (frame, spacing) = (Frame::ALL[join as usize], Spacing::ALL[index % 2]);
                let tube = Tube::along(path.clone()).join(join);
                for tube in [tube.clone(), tube.frame(frame).spacing(spacing)] {
                    let mesh = form(&tube, &[]).mesh(None);
                    assert_keeps_radius(&mesh, &legs(points, closed), &tube);
                    assert!(is_watertight(&mesh), "{tube:?}");
                }
            }
        }
    }
}

#[test]
fn a_ribbon_keeps_its_width_on_every_leg_and_one_side_up() {
    let hairpin = HAIRPIN.map(|point| vec3(point.y, 0.0, point.x));
    let stubs = [Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 0.01), vec3(0.0, 0.0, 0.5)];
    for points in [&HOOK[..], &hairpin, &stubs] {
        for (path, &join) in spellings(points, false)
            .iter()
            .flat_map(|it| Join::ALL.iter().map(move |join| (it, join)))
        {
            let ribbon = Ribbon::along(path.clone()).width(2.0 * RADIUS).side(Vec3::Z).join(join);
            let mesh = form(&ribbon, &[]).mesh(None);
            for (point, heading) in along_legs(&legs(points, false), 2.5 * RADIUS) {
                let side = heading.cross(Vec3::Y) * RADIUS;
                for (by, gap) in [(1.0, 0.0), (-1.0, 0.0), (1.2, 0.2), (-1.2, 0.2)] {
                    let found = to_surface(&mesh, point + side * by) / RADIUS;
                    assert!((found - gap).abs() < 0.01, "{found} at {point} of {ribbon:?}");
                }
            }
            assert!(least_agreement(&mesh) > 0.999, "{ribbon:?}");
        }
    }
}

#[test]
fn joins_have_the_volumes_and_areas_of_their_closed_forms() {
    let r = 0.1_f32;
    // A round join has a quarter of a ball in place of the two wedges that make a mitre's point.
    let volumes = [2.0 * PI * r * r, 2.0 * PI * r * r + (PI - 4.0) / 3.0 * r.powi(3)];
    let areas = [4.0 * r, 4.0 * r + (PI / 4.0 - 1.0) * r * r];
    for path in spellings(&ELBOW, false) {
        for (index, &join) in Join::ALL.iter().enumerate() {
            let mesh =
                form(&Tube::along(path.clone()).radius(r).sides(256).join(join), &[]).mesh(None);
            assert_within(volume(&mesh), volumes[index], 4e-4, (&path, join));
            let tip = to_surface(&mesh, vec3(-1.0, -1.0, 0.0));
            assert_within(2f32.sqrt() - tip, [2f32.sqrt() * r, r][index], 0.01, (&path, join));
            let ribbon = Ribbon::along(path.clone()).width(2.0 * r).side(Vec3::Y).join(join);
            assert_within(area(&form(&ribbon, &[]).mesh(None)), areas[index], 2e-4, (&path, join));
        }
    }
}

#[test]
fn a_mitre_is_a_crease_and_its_legs_are_shaded_as_cylinders() {
    let mesh = form(&Tube::along(Path::polyline(HOOK)), &[]).mesh(None);
    assert!(least_agreement(&mesh) > 0.995, "{}", least_agreement(&mesh));
    // Four legs of one face each, and two caps.
    assert_eq!(mesh.triangles.len(), 32 * (4 * 2 + 2));
}

/// A tube with round joins is all that is within its radius of its path, apart from at its ends.
#[test]
fn short_legs_and_reversals_leave_no_gap_no_spike_and_nothing_inside_out() {
    for seed in 0..24 {
        let mut random = Random::ordinary(seed);
        let mut points = vec![Vec3::NEG_Y, Vec3::ZERO];
        while points.len() < 6 {
            let [before, last] = [2, 1].map(|back| points[points.len() - back]);
            let step = match random.choose(&[true, false, false]) {
                true => (before - last) * random.between(0.1, 0.5),
                false => random.vector(1.0).normalize() * random.choose(&[0.005, 0.02, 0.1]),
            };
            points.extend((step.angle_between(last - before) > 0.7).then_some(last + step));
        }
        points.push(points[4] + (points[4] - points[5]).normalize() * 0.5);
        let all = legs(&points, false);
        let mesh =
            form(&Tube::along(Path::polyline(points.clone())).join(Join::Round), &[]).mesh(None);
        for point in (0..100).map(|it| points[1 + it % 5] + random.vector(2.0 * RADIUS)) {
            let gap = all.iter().map(|leg| to_line(*leg, point)).fold(1.0, f32::min) / RADIUS;
            let inside = winding(&mesh, point);
            assert!(gap > 0.97 || inside > 0, "{inside} at {gap} radii: {point} in {points:?}");
            assert!(gap < 1.0 || inside == 0, "{inside} at {gap} radii: {point} in {points:?}");
        }
    }
}

#[test]
fn a_mitre_that_would_be_a_spike_is_round() {
    let stubs = [Vec3::ZERO, Vec3::Y * 0.03, vec3(0.02, 0.0, 0.0)];
    for points in [HAIRPIN, stubs] {
        let tube = Tube::along(Path::polyline(points));
        let top = form(&tube, &[]).mesh(None).bounds().max.y;
        assert_within(top - points[1].y, RADIUS, 0.01, points);
    }
}

#[test]
fn a_curved_path_has_its_corners_joined_too() {
    let heart = [[0.0, 0.0], [0.9, 0.6], [0.4, 1.2], [0.0, 0.7], [-0.4, 1.2], [-0.9, 0.6]];
    let path = Path::bezier(heart.map(|[x, y]| vec3(x, y, 0.2 * x * y))).closed(true);
    for (radius, &join) in
        [0.01, 0.06].into_iter().flat_map(|it| Join::ALL.iter().map(move |join| (it, join)))
    {
        let form = form(&Tube::along(path.clone()).radius(radius).join(join), &[]);
        let mesh = form.mesh(None);
        assert!(is_watertight(&mesh));
        for (position, x, _, z) in form.frames(61) {
            for across in [x, -x, z, -z] {
                assert!(
                    winding(&mesh, position + across * 0.93 * radius) > 0,
                    "{position} {join:?}"
                );
            }
        }
    }
}

#[test]
fn radii_and_colours_are_those_of_the_corner_all_through_its_join() {
    let colors = [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex);
    let tube = Tube::along(Path::polyline(ELBOW)).radii([0.02, 0.08, 0.03]).colors(colors);
    let mesh = form(&tube.join(Join::Round), &[]).mesh(None);
    let outer = mesh.vertices.iter().filter(|it| it.position.x < -1e-4 && it.position.y < -1e-4);
    assert!(outer.clone().count() > 50);
    for vertex in outer {
        assert_within(vertex.position.length(), 0.08, 1e-4, vertex);
        assert_eq!(vertex.color, [0, u16::MAX, 0, u16::MAX]);
    }
}

#[test]
fn the_point_of_a_mitre_is_within_bounds_and_can_be_picked() {
    for path in spellings(&HOOK, false) {
        let ribbon = Ribbon::along(path.clone()).side(Vec3::Z).width(2.0 * RADIUS);
        for form in [form(&Tube::along(path), &[]), form(&ribbon, &[])] {
            // It reaches 3.9 radii from the corner.
            let tip = HOOK[3] + vec3(-0.065, 0.0, -0.0175);
            assert!(form.raycast(None, tip + Vec3::Y, Vec3::NEG_Y).is_some_and(|far| far > 0.98));
            let (bounds, made) = (form.bounds().grown(1e-6), form.mesh(None).bounds());
            assert_eq!(bounds.union(made), bounds);
        }
    }
}

#[test]
fn a_corner_takes_only_its_own_faces_and_a_fixed_number_is_kept() {
    let mut points: Vec<_> =
        (0..500).map(|it| vec3(it as f32, (it as f32 / 9.0).sin(), 0.0) * 0.01).collect();
    points.push(points[499] + Vec3::Z * 0.05);
    let tube = Tube::along(Path::polyline(points)).join(Join::Round);
    let faces = |tube: &Tube, tolerance| form(tube, &[]).grid(tolerance).unwrap().faces()[1];
    assert_eq!(faces(&tube, 1e-3), 512);
    let elbow = Tube::along(Path::polyline(ELBOW)).join(Join::Round);
    assert!(faces(&elbow, 1e-5) > 2 * faces(&elbow, 1e-2));
    for (count, path) in (4..30).zip(spellings(&HOOK, false).into_iter().cycle()) {
        let tube = Tube::along(path).segments(count);
        let mesh = form(&tube, &[]).mesh(None);
        assert_eq!(faces(&tube, 1e-3), count);
        assert!(is_watertight(&mesh));
        assert_keeps_radius(&mesh, &legs(&HOOK, false), count);
    }
}

#[test]
fn a_shape_on_a_curve_keeps_its_thickness_too() {
    let rod = Cylinder::default().radius(RADIUS).caps(false).along(240).around(24);
    for (points, closed) in [(&HOOK[..], false), (&SKEW, true), (&HAIRPIN, false)] {
        for path in &spellings(points, closed)[..2] {
            let mesh = form(&rod, &[Curve::along(path.clone()).into()]).mesh(None);
            assert_keeps_radius(&mesh, &legs(points, closed), path);
        }
    }
}
