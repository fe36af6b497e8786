//! The triangles of each shape: their layout, and that solids are closed and face outward.

use crate::cases::degrees;
use crate::cases::random::{Random, SHAPES, plain};
use crate::measure::{assert_near, drawn, form, is_watertight, volume};
use lissom::geometry::*;
use lissom::glam::{Vec2, Vec3};
use lissom::parameter::Parameters;
use std::f32::consts::PI;

/// Each closed shape, with its volume.
fn solids() -> Vec<(Box<dyn Generated>, f32)> {
    // On the other side it would reach past the centre of a bend, and be turned inside out.
    let square = [Vec3::ZERO, -Vec3::X, Vec3::Y - Vec3::X, Vec3::Y];
    let tube = |path| Tube::along(path).radius(0.1);
    let cone = |axis| Revolve::new(&[0.3, 0.0], &[0.0, 1.0]).axis(axis).caps(true);
    vec![
        (Box::new(Cuboid::default().size(Vec3::new(0.2, 1.0, 0.3))), 0.06),
        (Box::new(Sphere::default()), PI / 6.0),
        (Box::new(Cylinder::default().radius(0.2)), PI * 0.04),
        (Box::new(Torus::default()), 2.0 * PI * PI * 0.4 * 0.01),
        (Box::new(tube(Path::default())), PI * 0.01),
        (Box::new(tube(Path::default()).frame(Frame::Fixed)), PI * 0.01),
        (Box::new(tube(Path::default()).radii(vec![0.3, 0.0])), PI * 0.03),
        (Box::new(tube(Path::polyline(square))), PI * 0.03),
        (Box::new(tube(Path::polyline(square).closed(true))), PI * 0.04),
        (Box::new(Sweep::default()), 0.01),
        (Box::new(cone(Axis::X)), PI * 0.03),
        (Box::new(cone(Axis::Y)), PI * 0.03),
        (Box::new(cone(Axis::Z)), PI * 0.03),
    ]
}

#[test]
fn solids_are_watertight_with_their_true_volumes() {
    for (index, (solid, expected)) in solids().into_iter().enumerate() {
        let form = form(&*solid, &[]);
        let mesh = form.mesh(None);
        assert!(is_watertight(&mesh) && !form.two_sided(), "solid {index}");
        assert!((volume(&mesh) / expected - 1.0).abs() < 0.01, "{index}: {}", volume(&mesh));
        for tolerance in [1.0, 0.03, 0.004] {
            assert!(is_watertight(&drawn(&form, tolerance)), "solid {index} at {tolerance}");
        }
    }
}

#[test]
fn deformed_solids_stay_watertight_and_face_outward() {
    let flipped = Curve::default().range([0.5, -0.5]);
    let mirror = Transform::default().scale(Vec3::new(-1.0, 1.0, 1.0));
    let others = [
        flipped.into(),
        Cubify::default().amount(0.3).into(),
        plain::<Deformer>("twist").placed(mirror),
        plain::<Deformer>("bend").masked(GradientMask::default()),
    ];
    // A displacement parts faces whose normals differ, and a strong pull onto a surface leaves no inside.
    let keys = DeformerKind::built_in_keys()
        .iter()
        .filter(|key| !["displace", "spherify", "cubify"].contains(key));
    for deformer in keys.map(|key| plain(key)).chain(others) {
        for (index, (solid, _)) in solids().into_iter().enumerate() {
            let mesh = drawn(&form(&*solid, std::slice::from_ref(&deformer)), 0.02);
            assert!(is_watertight(&mesh) && volume(&mesh) > 0.0, "{index} under {deformer:?}");
            let agreement = mesh.triangles.iter().map(|triangle| {
                let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
                let area = (b.position - a.position).cross(c.position - a.position);
                Vec2::new(area.dot(a.normal + b.normal + c.normal) / 3.0, area.length())
            });
            let total: Vec2 = agreement.sum();
            assert!(total.x > 0.8 * total.y, "the normals of {index} under {deformer:?}: {total}");
        }
    }
}

#[test]
fn a_tube_on_any_path_is_watertight() {
    for seed in 0..60 {
        let lissom::document::Shape::Tube(tube) = Random::ordinary(seed).shape("tube") else {
            unreachable!()
        };
        // Two points closed into a loop run out and back through the same places.
        if !(tube.path.closed && tube.path.points.len() == 2) {
            assert!(is_watertight(&drawn(&form(&tube.clone().caps(true), &[]), 0.01)), "{tube:?}");
        }
    }
}

#[test]
fn open_shapes_show_their_backs() {
    let open: [&dyn Generated; 5] = [
        &Ribbon::default(),
        &Plane::default(),
        &Revolve::default(),
        &Tube::default().caps(false),
        &Cylinder::default().caps(false),
    ];
    for shape in open {
        let form = form(shape, &[]);
        assert!(form.two_sided() && !is_watertight(&form.mesh(None)));
    }
}

#[test]
fn a_revolved_grid_is_laid_out_in_rings() {
    let shape = Revolve::from_radii(&[0.5, 1.0, 0.25]).around(5).along(3);
    let mesh = form(&shape, &[]).mesh(None);
    assert_eq!((mesh.vertices.len(), mesh.triangles.len()), (24, 30));
    for (index, vertex) in mesh.vertices.iter().enumerate() {
        let uv = Vec2::new((index % 6) as f32 / 5.0, (index / 6) as f32 / 3.0);
        assert!(vertex.uv.distance(uv) < 1e-6, "{vertex:?}");
    }
    assert_eq!(mesh.triangles[..2], [[0, 1, 7], [0, 7, 6]]);
    mesh.vertices
        .chunks(6)
        .for_each(|ring| assert_eq!(Vertex { uv: ring[0].uv, ..ring[5] }, ring[0]));
}

#[test]
fn a_profile_needs_two_radii_and_a_height_for_each() {
    let complaint = |shape: Revolve| shape.validate().unwrap_err().to_string();
    assert_eq!(complaint(Revolve::from_radii(&[1.0])), "`radii` has 1 number, but needs 2 to 1000");
    assert!(complaint(Revolve::new(&[1.0; 3], &[0.0; 2])).contains("one for each radius"));
    assert!(complaint(Revolve::from_radii(&[1.0, -1.0])).starts_with("`radii.1` is -1"));
    assert!(complaint(Revolve::default().around(2)).starts_with("`around` is 2"));
}

#[test]
fn a_ribbon_runs_left_to_right_with_v_by_length() {
    let ribbon = Ribbon::along(Path::polyline([Vec3::ZERO, Vec3::Y, Vec3::Y * 4.0])).width(0.2);
    let mesh = form(&ribbon, &[]).mesh(None);
    let uvs: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.uv.to_array()).collect();
    assert_eq!(uvs, [[0.0, 0.0], [1.0, 0.0], [0.0, 0.25], [1.0, 0.25], [0.0, 1.0], [1.0, 1.0]]);
    assert_eq!(mesh.triangles[..2], [[0, 1, 3], [0, 3, 2]]);
    assert_near(mesh.vertices[0].position, [-0.1, 0.0, 0.0], 0.0);
    assert_near(mesh.vertices[0].normal, Vec3::Z, 0.0);
}

#[test]
fn a_path_with_no_length_has_no_triangles() {
    for &kind in PathKind::ALL {
        for count in [0, 1, 4] {
            let ribbon = Ribbon::along(Path::new(kind, vec![Vec3::ONE; count]));
            assert_eq!(form(&ribbon, &[]).mesh(None).triangles.len(), 0, "{kind:?} of {count}");
        }
    }
}

#[test]
fn a_tube_passes_through_its_radii() {
    let radii = [0.1, 0.3, 0.05];
    let tube = Tube::default().radii(radii.to_vec()).caps(false).sides(3).segments(2);
    for (ring, radius) in form(&tube, &[]).mesh(None).vertices.chunks(4).zip(radii) {
        assert!((ring[0].position.with_y(0.0).length() - radius).abs() < 1e-6, "{ring:?}");
    }
    let cone = form(&tube.radii(vec![1.0, 0.0]), &[]).mesh(None);
    assert!(degrees(cone.vertices[0].normal, Vec3::Y + Vec3::Z) < 0.01);
}

#[test]
fn a_grid_keeps_near_its_tolerance() {
    let mut random = Random::ordinary(5);
    let shapes = SHAPES.map(|key| (random.shape(key), Vec::new()));
    let smooth =
        DeformerKind::built_in_keys().iter().filter(|key| !["displace", "spherify"].contains(key));
    let slab = || Cuboid::default().size(Vec3::new(0.4, 1.2, 0.2)).into();
    let hook = Path::through([[0.0, 0.0, 0.0], [0.0, 0.8, 0.0], [0.2, 0.8, 0.0], [0.2, 0.0, 0.0]]);
    let hooked = Curve::along(hook).spacing(Spacing::ArcLength);
    let rod = || Tube::default().into();
    let others =
        [(rod(), vec![hooked.into()]), (rod(), vec![Taper::default().factor(20.0).into()])];
    for (mut shape, stack) in
        shapes.into_iter().chain(others).chain(smooth.map(|key| (slab(), vec![plain(key)])))
    {
        // At a corner the surface jumps, so no tolerance applies there.
        shape.path_mut().into_iter().for_each(|path| path.kind = PathKind::Through);
        match &mut shape {
            lissom::document::Shape::Tube(tube) => tube.segments = None,
            lissom::document::Shape::Ribbon(ribbon) => ribbon.segments = None,
            lissom::document::Shape::Sweep(sweep) => sweep.segments = None,
            lissom::document::Shape::Revolve(revolve) => revolve.along = None,
            _ => {}
        }
        let form = form(shape.generated().unwrap(), &stack);
        let (coarse, fine) = (PickTree::new(drawn(&form, 0.004)), drawn(&form, 0.001));
        let surface = Form::new(Source::mesh(coarse.mesh()), &[], 0.0);
        for vertex in fine.vertices.iter().step_by(fine.vertices.len().div_ceil(300)) {
            let near = surface.nearest(Some(&coarse), vertex.position, 0.008);
            assert!(near.is_some(), "{vertex:?} of {shape:?} under {stack:?}");
        }
    }
}
