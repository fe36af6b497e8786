//! Normals and tangents against numerical derivatives of positions.

use crate::cases::degrees;
use crate::cases::random::Random;
use crate::measure::{form, on_cube};
use lissom::geometry::*;
use lissom::glam::{Vec2, Vec3};

/// The derivative along the plane of a vertex, unless a crease or a sharp curl is too near to tell.
fn differenced(form: &Form, vertex: &Vertex, by: Vec2, step: f32) -> Option<Vec3> {
    let at = |steps: f32| {
        let shift = by * (step * steps);
        let position = vertex.position + vertex.du * shift.x + vertex.dv * shift.y;
        form.apply(&Vertex { position, uv: vertex.uv + shift, ..*vertex }).position
    };
    let [a, b, c, d, e] = [-2.0, -1.0, 0.0, 1.0, 2.0].map(at);
    let slope = (d - b) / (2.0 * step);
    let thirds = [d - a - 3.0 * (c - b), e - b - 3.0 * (d - c)];
    thirds.iter().all(|third| third.length() < 0.005 * step * slope.length()).then_some(slope)
}

/// Checks vertices to within a fraction of each derivative, and returns the share that could be.
fn check(stack: &[Deformer], random: &mut Random, tolerance: f32) -> f32 {
    let (form, cloud) = (on_cube(stack, 1.5), random.cloud(16));
    let checked = cloud.vertices.iter().filter_map(|vertex| {
        let [du, dv] = [Vec2::X, Vec2::Y].map(|by| differenced(&form, vertex, by, 1e-3));
        let (du, dv, made) = (du?, dv?, form.apply(vertex));
        let scale = du.length().max(dv.length());
        for (exact, numerical) in [(made.du, du), (made.dv, dv)] {
            let error = exact.distance(numerical) / scale;
            assert!(error < tolerance, "{exact} is not {numerical} at {vertex:?} in {stack:?}");
        }
        let normal = du.cross(dv) * if form.mirrored() { -1.0 } else { 1.0 };
        let allowed = (2.0 * tolerance * scale * scale / normal.length()).to_degrees();
        let error = degrees(made.normal, normal);
        assert!(error < allowed, "the normal is {error}° off at {vertex:?} in {stack:?}");
        Some(())
    });
    checked.count() as f32 / cloud.vertices.len() as f32
}

fn check_each_kind(dress: impl Fn(Deformer, &mut Random) -> Deformer) {
    for key in DeformerKind::built_in_keys() {
        let shares = (0..24).map(|seed| {
            let mut random = Random::ordinary(seed);
            check(&[dress(random.deformer(key), &mut random)], &mut random, 0.01)
        });
        let share = shares.sum::<f32>() / 24.0;
        assert!(share > 0.7, "only {share} of the vertices of {key} could be checked");
    }
}

#[test]
fn each_deformer() {
    check_each_kind(|deformer, _| deformer);
}

#[test]
fn each_deformer_in_axes_of_its_own() {
    check_each_kind(|deformer, random| deformer.placed(random.space()));
}

#[test]
fn each_deformer_under_each_mask() {
    for region in Region::KEYS {
        check_each_kind(|deformer, random| deformer.masked(random.mask(region)));
    }
}

#[test]
fn stacks_eight_deep() {
    let shares = (0..100).map(|seed| {
        let mut random = Random::ordinary(seed);
        // A move along the normal is exact only on a plane, which the surface is before the first step.
        let mut later = random.stack(16);
        later.retain(|step| step.kind.key() != "displace");
        for step in &mut later {
            if let DeformerKind::Inflate(inflate) = &mut step.kind {
                inflate.thickness = 0.0;
            }
        }
        let stack: Vec<_> = random.stack(1).into_iter().chain(later).take(8).collect();
        assert_eq!(stack.len(), 8);
        check(&stack, &mut random, 0.02)
    });
    let share = shares.sum::<f32>() / 100.0;
    assert!(share > 0.5, "only {share} of the vertices could be checked");
}

#[test]
fn each_shape_along_the_edges_of_a_fine_grid() {
    let wander = [[0.0, 0.0, 0.0], [0.3, 0.4, 0.1], [0.0, 0.8, 0.4], [-0.4, 0.6, 0.1]];
    let (open, (around, along)) = (Path::through(wander), (Some(32), Some(240)));
    // At a knot the curvature jumps, and with it the derivative on a wall, the more the thicker it is.
    let tube = |path: &Path| Tube::along(path.clone()).radius(0.03).sides(around).segments(along);
    let vase = Revolve::new(&[0.1, 0.3, 0.1, 0.2], &[0.0, 0.3, 0.7, 1.0]);
    let leaf = [[0.02, 0.0], [0.02, 0.0], [0.0, 0.012], [-0.012, 0.0], [0.0, -0.008]];
    let ring = (0..24_u8).map(|it| Vec2::from_angle(f32::from(it * 10).to_radians() * 1.5) * 0.02);
    let stepped = Revolve::new(&[0.2, 0.3, 0.3, 0.1, 0.2], &[1.0, 0.6, 0.6, 0.3, 0.0]);
    let shapes: [&dyn Generated; 15] = [
        &Sweep::new(leaf, Path::bezier(wander)).scales([1.0, 0.5]).segments(along),
        &Sweep::new(ring, Path::bezier(wander)).smooth(true).segments(along),
        &stepped.caps(true).around(around).along(along),
        &tube(&open).segments(None).spacing(Spacing::ArcLength).radii(vec![0.01, 0.03]),
        &tube(&Path::bezier(wander)).radii(vec![0.02, 0.08, 0.04]),
        &tube(&open).spacing(Spacing::ArcLength).frame(Frame::Fixed),
        &tube(&open.clone().closed(true)).spacing(Spacing::ArcLength).radii(vec![0.015, 0.03]),
        &tube(&Path::bezier(wander)).frame(Frame::Fixed),
        &Ribbon::along(open.clone().closed(true)).width(0.002).segments(along),
        &vase.axis(Axis::X).caps(true).around(around).along(along),
        &Sphere::default().around(around).along(around),
        &Torus::default().around(around).along(around),
        &Cylinder::default().around(around),
        &Cuboid::default().size(Vec3::new(0.2, 0.5, 0.9)),
        &Plane::default().size(Vec2::new(0.3, 0.8)),
    ];
    for (index, shape) in shapes.into_iter().enumerate() {
        let mesh = form(shape, &[]).mesh(None);
        assert!(!mesh.triangles.is_empty());
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let (step, chord) = (to.uv - from.uv, to.position - from.position);
                let predicted = from.du.midpoint(to.du) * step.x + from.dv.midpoint(to.dv) * step.y;
                let error = predicted.distance(chord) / chord.length();
                assert!(error < 0.04, "shape {index} is {error} off from {from:?} to {to:?}");
                let lean = degrees(from.normal, from.du.cross(from.dv) * from.tangent().w);
                let is_mirrored = index == 2 && from.normal.y.abs() < 1.0;
                assert_eq!(from.tangent().w < 0.0, is_mirrored, "shape {index} at {from:?}");
                assert!(lean < 0.01, "shape {index} leans {lean}° at {from:?}");
            }
        }
    }
}
