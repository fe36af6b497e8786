//! Paths of many segments, and the frames along them.

use crate::cases::degrees;
use crate::cases::random::Random;
use crate::measure::{assert_near, form, moved, on_cube};
use lissom::geometry::*;
use lissom::glam::{DQuat, DVec3, Vec3};
use lissom::parameter::Parameters;

/// A place on a path, found by many small steps in float64.
#[derive(Clone, Copy)]
struct Station {
    position: DVec3,
    tangent: DVec3,
    x: DVec3,
    distance: f64,
}

const STEPS: usize = 2000;

fn integrated(points: &[Vec3]) -> Vec<Station> {
    let (position, tangent, x) = (points[0].as_dvec3(), DVec3::Y, DVec3::X);
    let (mut last, mut stations) = (Station { position, tangent, x, distance: 0.0 }, Vec::new());
    for (segment, control) in points.array_windows::<4>().step_by(3).enumerate() {
        for step in 0..=STEPS {
            let (t, [a, b, c, d]) = (step as f64 / STEPS as f64, control.map(|p| p.as_dvec3()));
            let [near, middle, far] = [a.lerp(b, t), b.lerp(c, t), c.lerp(d, t)];
            let [from, to] = [near.lerp(middle, t), middle.lerp(far, t)];
            let (position, tangent) = (from.lerp(to, t), (to - from).normalize());
            let turn = last.tangent.cross(tangent).extend(1.0 + last.tangent.dot(tangent));
            let x = DQuat::from_vec4(turn).normalize() * last.x;
            let distance = last.distance + position.distance(last.position);
            last = Station { position, tangent, x, distance };
            // A joint belongs to the segment that starts there.
            stations.truncate(segment * STEPS + step);
            stations.push(last);
        }
    }
    stations
}

#[test]
fn frames_on_any_curve_match_a_fine_integration() {
    for seed in 0..40 {
        let mut random = Random::ordinary(seed);
        let count = [4, 4, 7, 19][seed as usize % 4];
        let points: Vec<_> = (0..count).map(|_| random.vector(0.5)).collect();
        let stations = integrated(&points);
        let length = stations[stations.len() - 1].distance;
        let tube = Tube::along(Path::bezier(points));

        let frames = form(&tube, &[]).frames(stations.len()).collect::<Vec<_>>();
        for ((position, x, tangent, _), station) in frames.iter().zip(&stations).skip(1).step_by(98)
        {
            assert_near(*position, station.position.as_vec3(), 1e-5);
            assert!(degrees(*tangent, station.tangent.as_vec3()) < 0.01, "seed {seed}");
            assert!(degrees(*x, station.x.as_vec3()) < 0.1, "seed {seed}");
        }
        let evenly = form(&tube.spacing(Spacing::ArcLength), &[]).frames(41).collect::<Vec<_>>();
        for (index, (position, ..)) in evenly.into_iter().enumerate() {
            let distance = length * index as f64 / 40.0;
            let next = stations.partition_point(|station| station.distance < distance);
            let [from, to] = [1, 0].map(|back| stations[next.clamp(1, stations.len() - 1) - back]);
            let part = (distance - from.distance) / (to.distance - from.distance);
            let expected = from.position.lerp(to.position, part).as_vec3();
            assert_near(position, expected, 1e-4 * length as f32);
        }
    }
}

/// The centripetal Catmull-Rom spline between the middle points, by Barry and Goldman's pyramid.
fn pyramid(points: [Vec3; 4], part: f32) -> Vec3 {
    let mut knots = [0.0; 4];
    (1..4).for_each(|i| knots[i] = knots[i - 1] + points[i].distance(points[i - 1]).sqrt());
    let t = knots[1] + (knots[2] - knots[1]) * part;
    let mix = |a: Vec3, b, i: usize, j: usize| a.lerp(b, (t - knots[i]) / (knots[j] - knots[i]));
    let [a, b, c] = [0, 1, 2].map(|i| mix(points[i], points[i + 1], i, i + 1));
    mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2)
}

#[test]
fn through_is_a_centripetal_spline() {
    let mut random = Random::ordinary(2);
    let points: Vec<_> = (0..6).map(|_| random.vector(1.0)).collect();
    let tube = |closed| form(&Tube::along(Path::through(points.clone()).closed(closed)), &[]);
    let (open, closed) =
        (tube(false).frames(21).collect::<Vec<_>>(), tube(true).frames(25).collect::<Vec<_>>());
    for step in 0..24 {
        let around = [5, 0, 1, 2].map(|offset| points[(step / 4 + offset) % 6]);
        let expected = pyramid(around, (step % 4) as f32 / 4.0);
        assert_near(closed[step].0, expected, 1e-5);
        if (4..=16).contains(&step) || step == 0 || step == 20 {
            assert_near(open[step].0, expected, 1e-5);
        }
    }
}

#[test]
fn an_open_spline_takes_the_directions_given_for_its_ends() {
    let path = Path::through([Vec3::ZERO, Vec3::ONE]);
    let steered = path.start_direction(Vec3::Z * 5.0).end_direction(Vec3::NEG_X);
    let frames = form(&Tube::along(steered), &[]).frames(2).collect::<Vec<_>>();
    assert_near(frames[0].2, Vec3::Z, 1e-6);
    assert_near(frames[1].2, Vec3::NEG_X, 1e-6);
}

#[test]
fn a_closed_path_may_repeat_its_first_point_or_leave_it_out() {
    let mut random = Random::ordinary(4);
    let points: Vec<_> = (0..6).map(|_| random.vector(1.0)).collect();
    for &kind in PathKind::ALL {
        let closed = |points| form(&Tube::along(Path::new(kind, points).closed(true)), &[]);
        assert_eq!(closed(points.clone()), closed([&points[..], &points[..1]].concat()));
    }
}

#[test]
fn a_tube_is_a_cylinder_laid_along_its_path() {
    let mut compared = 0;
    for seed in 0..40 {
        let mut random = Random::ordinary(seed);
        let (frame, spacing) = (random.choose(Frame::ALL), random.choose(Spacing::ALL));
        // At a corner a tube has a join, which a cylinder has no rings for.
        let path = Some(random.path()).filter(|path| match path.kind {
            PathKind::Bezier => path.points.len() == 4,
            PathKind::Through => !path.closed || path.points.len() > 2,
            _ => false,
        });
        let Some(path) = path else { continue };
        let (around, along) = (Some(6), Some(13));
        let rod = Cylinder::default().radius(0.001).caps(false).around(around).along(along);
        let laid = form(&rod, &[Curve::along(path.clone()).frame(frame).spacing(spacing).into()]);
        let tube = Tube::along(path).frame(frame).spacing(spacing).radius(0.001).caps(false);
        let tube = form(&tube.sides(around).segments(along), &[]).mesh(None);
        for (a, b) in tube.vertices.iter().zip(&laid.mesh(None).vertices) {
            assert_near(a.position, b.position, 1e-5);
            assert!(degrees(a.normal, b.normal) < 0.1 && a.uv == b.uv, "seed {seed}: {a:?} {b:?}");
        }
        compared += 1;
    }
    assert!(compared >= 8, "only {compared} paths had no corner");
}

#[test]
fn a_shape_goes_round_a_closed_path_again_beyond_its_range() {
    let path = Path::through([Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::Z]).closed(true);
    let form = on_cube(&[Curve::along(path).into()], 0.0);
    for y in [-0.5, -0.2, 0.3] {
        assert_near(moved(&form, [0.1, y + 1.0, 0.05]), moved(&form, [0.1, y, 0.05]), 1e-5);
        assert_near(moved(&form, [0.1, y - 2.0, 0.05]), moved(&form, [0.1, y, 0.05]), 1e-5);
    }
}

#[test]
fn the_longest_path_is_as_good_at_its_end_as_at_its_start() {
    let angle = |index: usize| (index % 10) as f32 * 36f32.to_radians();
    let point = |index| Vec3::new(angle(index).cos(), angle(index).sin(), 0.0);
    for kind in [PathKind::Through, PathKind::Polyline] {
        let ribbon = Ribbon::along(Path::new(kind, (0..Path::MOST_POINTS).map(point)));
        ribbon.validate().unwrap();
        let form = form(&ribbon.side(Vec3::Z), &[]);
        let mesh = form.mesh_on(form.grid(0.05).unwrap());
        assert!(mesh.triangles.len() >= 2 * (Path::MOST_POINTS - 1));
        for vertex in &mesh.vertices {
            assert!((vertex.position.z.abs() - 0.05).abs() < 1e-4, "{vertex:?}");
            assert!((vertex.position.truncate().length() - 1.0).abs() < 0.06, "{vertex:?}");
        }
    }
}

#[test]
fn a_wrong_count_of_points_is_named() {
    let complaint =
        |kind, count| Path::new(kind, vec![Vec3::ZERO; count]).validate().unwrap_err().to_string();
    assert_eq!(
        complaint(PathKind::Bezier, 5),
        "`bezier` has 5 points, but needs 3n + 1, such as 4 or 7"
    );
    assert_eq!(complaint(PathKind::Through, 1), "`through` has 1 point, but needs at least 2");
    assert!(complaint(PathKind::Polyline, Path::MOST_POINTS + 1).contains("at most 10000"));
}
