//! Faults that the users of similar systems have reported.

use crate::cases::degrees;
use crate::cases::random::Random;
use crate::measure::{assert_near, drawn, form, is_watertight, moved};
use lissom::geometry::*;
use lissom::glam::{Quat, Vec2, Vec3};

/// Nine points of a trefoil knot.
fn knot() -> Vec<Vec3> {
    let point = |step| {
        let t = step as f32 / 9.0 * std::f32::consts::TAU;
        let (x, y) = (t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos());
        Vec3::new(x, y, -(3.0 * t).sin()) / 3.0
    };
    (0..9).map(point).collect()
}

#[test]
fn a_tube_does_not_twist_on_a_planar_s_or_a_vertical_line() {
    let s = Path::bezier([[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [2.0, -1.0, 0.0], [3.0, 0.0, 0.0]]);
    for path in [s, Path::straight(Vec3::ZERO, Vec3::Y), Path::straight(Vec3::Y, Vec3::ZERO)] {
        for &frame in Frame::ALL {
            let tube = Tube::along(path.clone()).frame(frame).caps(false);
            let mesh = form(&tube.sides(4).segments(200), &[]).mesh(None);
            assert_eq!(mesh.vertices.len(), 5 * 201);
            mesh.vertices.iter().step_by(5).for_each(|top| assert_near(top.normal, Vec3::Z, 1e-5));
        }
    }
}

#[test]
fn a_closed_loop_has_no_seam_and_spreads_its_twist_evenly() {
    let path = Path::through(knot()).closed(true);
    let tube = form(&Tube::along(path.clone()).spacing(Spacing::ArcLength), &[]);
    let (frames, twist) = (tube.frames(801).collect::<Vec<_>>(), tube.seam_twist());
    assert!(twist.abs() > 20.0, "this loop leaves only {twist}°");
    assert_eq!(frames[0], frames[800]);
    for &[(_, x, tangent, _), (_, next_x, next_tangent, _)] in frames.array_windows() {
        let carried = Quat::from_rotation_arc(tangent, next_tangent) * x;
        let roll = carried.cross(next_x).dot(next_tangent).asin().to_degrees();
        assert!((roll - twist / 800.0).abs() < 0.003, "{roll}° of {twist}°");
    }
    assert!(is_watertight(&drawn(&tube, 0.005)));

    let ribbon = form(&Ribbon::along(path), &[]).mesh(None).vertices;
    for (first, last) in ribbon[..2].iter().zip(&ribbon[ribbon.len() - 2..]) {
        assert_eq!((first.position, first.normal), (last.position, last.normal));
    }
}

#[test]
fn appending_a_point_to_a_ribbon_turns_no_earlier_segment() {
    let mut random = Random::ordinary(3);
    let points: Vec<_> = (0..30).map(|_| random.vector(1.0)).collect();
    let rungs = |kind, count: usize, each: usize| {
        let ribbon = Ribbon::along(Path::new(kind, points[..count].to_vec()));
        form(&ribbon.segments((each * (count - 1)) as u32), &[]).mesh(None).vertices
    };
    for count in 3..30 {
        // The old end becomes a corner, and a spline's last segment bends to meet the new one.
        for (kind, each) in [(PathKind::Polyline, 1), (PathKind::Through, 4)] {
            let (before, after) = (rungs(kind, count, each), rungs(kind, count + 1, each));
            for (old, new) in before.iter().zip(&after).take(2 * each * (count - 2) + 2) {
                assert_near(new.position, old.position, 1e-4);
                assert!(degrees(new.normal, old.normal) < 0.05, "{kind:?} at {count}");
            }
        }
    }
}

#[test]
fn a_bent_sphere_keeps_equal_normals_across_its_seam() {
    let ball = form(&Sphere::default().around(16).along(8), &[]).mesh(None);
    let bent = |angle| {
        let bend = Bend::default().angle(angle).bottom(-0.5).top(0.5);
        Form::new(Source::mesh(&ball), &[bend.into()], 0.0).mesh(Some(&ball)).vertices
    };
    for (before, after) in ball.vertices.iter().zip(bent(0.0)) {
        assert_near(after.normal, before.normal, 1e-6);
    }
    for ring in bent(45.0).chunks(17) {
        assert_ne!(ring[0].uv, ring[16].uv);
        assert_eq!((ring[0].position, ring[0].normal), (ring[16].position, ring[16].normal));
    }
}

#[test]
fn a_mask_keeps_the_first_layer_of_a_folded_strip_still() {
    // The first fold lays the top of the strip back down, 0.2/π to the side.
    let first = Deformer::from(Bend::default().angle(180.0).bottom(0.4).top(0.5));
    let gap = 0.2 / std::f32::consts::PI;
    let downward = Transform::default().position(Vec3::X * gap).rotation(Vec3::X * 180.0);
    let second = Deformer::from(Bend::default().angle(180.0).bottom(-0.2).top(-0.1));
    let layer = BoxMask::default().center(Vec3::X * (gap + 0.49)).softness(0.01);
    let strip = Ribbon::default().side(Vec3::Z).width(0.2);
    let rest = form(&strip, &[]).rest_bounds();
    let fold = |second: Deformer| {
        let source = Source::Mesh { bounds: rest, scale: 1.0, offset: Vec3::ZERO };
        Form::new(source, &[first.clone(), second.placed(downward)], 0.0)
    };
    let (masked, unmasked) = (fold(second.clone().masked(layer)), fold(second));
    for point in (0..=40).map(|step| Vec3::new(0.0, step as f32 / 100.0, 0.1)) {
        assert_near(moved(&masked, point), point, 1e-7);
    }
    assert!(moved(&unmasked, Vec3::ZERO).length() > 0.1);
    assert_near(moved(&masked, Vec3::Y), [2.0 * gap, 0.4, 0.0], 1e-5);
}

#[test]
fn a_revolved_sphere_of_six_segments_matches_at_its_seam_and_is_finite_at_its_poles() {
    let arc = (0..=6).map(|step| Vec2::from_angle((step as f32 * 30.0 - 90.0).to_radians()));
    let (radii, heights): (Vec<_>, Vec<_>) = arc.map(|at| (at.x.max(0.0), at.y)).unzip();
    let revolved = Revolve::new(&radii, &heights).around(6).along(6);
    for shape in [&revolved as &dyn Generated, &Sphere::default().around(6).along(6)] {
        let mesh = form(shape, &[]).mesh(None);
        assert!(is_watertight(&mesh));
        for ring in mesh.vertices.chunks(7) {
            assert_eq!((ring[0].normal, ring[0].tangent()), (ring[6].normal, ring[6].tangent()));
        }
        for vertex in &mesh.vertices {
            assert!(degrees(vertex.normal, vertex.position) < 15.1, "{vertex:?}");
            assert!(vertex.tangent().truncate().is_normalized(), "{vertex:?}");
        }
    }
}
