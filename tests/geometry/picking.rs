//! What is drawn is what is hit.

use crate::cases::random::{Random, SHAPES, plain};
use crate::measure::{assert_near, drawn, form};
use lissom::geometry::*;
use lissom::glam::{DMat3, Vec3};

/// Tests every triangle, by solving for the point in float64.
fn first_hit(mesh: &Mesh, origin: Vec3, direction: Vec3) -> Option<f32> {
    let hits = mesh.corners().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let axes = DMat3::from_cols(b - a, c - a, -direction.as_dvec3());
        let found = axes.try_inverse()? * (origin.as_dvec3() - a);
        (found.min_element() >= 0.0 && found.x + found.y <= 1.0).then_some(found.z as f32)
    });
    hits.min_by(f32::total_cmp)
}

/// The middle of a triangle, and its normal.
fn some_face(mesh: &Mesh, random: &mut Random) -> (Vec3, Vec3) {
    let [a, b, c] = random.choose(&mesh.triangles).map(|i| mesh.vertices[i as usize].position);
    ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or(Vec3::Y))
}

fn ring() -> PickTree {
    PickTree::new(form(&Torus::default().around(32).along(16), &[]).mesh(None))
}

#[test]
fn a_ray_meets_a_deformed_model_where_every_triangle_says() {
    let (tree, mut hits) = (ring(), 0);
    let model = tree.mesh();
    for (seed, key) in (0..78).zip(DeformerKind::built_in_keys().iter().cycle()) {
        let mut random = Random::ordinary(seed);
        let stack = [vec![random.dressed(key)], random.stack([0, 0, 2, 7][seed as usize % 4])];
        let source = Source::Mesh { bounds: model.bounds(), scale: 1.3, offset: Vec3::Y * 0.2 };
        let form = Form::new(source, &stack.concat(), 1.0);
        let mesh = form.mesh(Some(model));
        for miss in [0.0, 0.0, 0.0, 0.1, 0.3] {
            let aim = some_face(&mesh, &mut random).0 + random.vector(miss);
            let origin = random.vector(2.0);
            let found = form.raycast(Some(&tree), origin, aim - origin);
            let expected = first_hit(&mesh, origin, aim - origin);
            let error = found.unwrap_or(-1.0) - expected.unwrap_or(-1.0);
            assert!(error.abs() < 1e-3, "{found:?} is not {expected:?} in {stack:?}");
            hits += u32::from(found.is_some());
        }
    }
    assert!((250..390).contains(&hits), "{hits} of 390 rays hit");
}

#[test]
fn every_drawn_face_of_a_generated_shape_is_near_what_is_picked() {
    let (mut rays, mut hits) = (0, 0);
    let kinds = DeformerKind::built_in_keys();
    for (seed, key) in (0..104).zip(SHAPES.iter().cycle()) {
        let mut random = Random::ordinary(seed);
        let (shape, kind) = (random.shape(key), kinds[seed as usize % kinds.len()]);
        let form = form(shape.generated().unwrap(), &[plain(kind)]);
        let size = form.rest_bounds().size().length();
        let (mesh, slack) = (drawn(&form, size / 500.0), size / 100.0);
        for _ in 0..3 {
            let (middle, normal) = some_face(&mesh, &mut random);
            assert!(form.nearest(None, middle, slack).is_some(), "{middle}: {kind} on {shape:?}");
            // The two grids differ, so a ray at an edge or a crease may meet only one.
            let hit = form.raycast(None, middle + normal * slack, -normal);
            (rays, hits) = (rays + 1, hits + u32::from(hit.is_some_and(|far| far < 2.0 * slack)));
        }
    }
    assert!(hits * 100 >= rays * 97, "{hits} of {rays} rays hit");
}

#[test]
fn a_bent_rod_is_hit_where_it_is_and_not_where_it_was() {
    let rod = Tube::default().radius(0.05);
    let bent = form(&rod, &[Bend::default().angle(90.0).into()]);
    assert_eq!(bent.raycast(None, Vec3::new(0.0, 0.9, 1.0), Vec3::NEG_Z), None);
    let tip = std::f32::consts::FRAC_2_PI;
    let far = bent.raycast(None, Vec3::new(2.0, tip, 0.0), Vec3::NEG_X).unwrap();
    assert!((far - (2.0 - tip)).abs() < 1e-5, "{far}");
    assert_eq!(bent.raycast(None, Vec3::new(2.0, tip, 0.0), Vec3::X), None);
}

#[test]
fn no_ray_slips_between_triangles() {
    let tree = ring();
    let form = Form::new(Source::mesh(tree.mesh()), &[plain("twist")], 0.0);
    for vertex in &form.mesh(Some(tree.mesh())).vertices {
        let hit = form.raycast(Some(&tree), vertex.position + vertex.normal * 0.05, -vertex.normal);
        assert!(hit.is_some_and(|far| (far - 0.05).abs() < 1e-4), "{hit:?} at {vertex:?}");
    }
}

#[test]
fn the_nearest_point_of_a_box_is_on_a_face_an_edge_or_a_corner() {
    let cube = form(&Cuboid::default(), &[]);
    let tree = PickTree::new(form(&Cuboid::default().segments(5), &[]).mesh(None));
    let model = Form::new(Source::mesh(tree.mesh()), &[], 0.0);
    let mut random = Random::ordinary(1);
    for point in (0..100).map(|_| random.vector(1.0)).filter(|p| p.abs().max_element() > 0.5) {
        let expected = point.clamp(Vec3::splat(-0.5), Vec3::splat(0.5));
        for (form, tree) in [(&cube, None), (&model, Some(&tree))] {
            assert_near(form.nearest(tree, point, 2.0).unwrap(), expected, 1e-3);
            assert_eq!(form.nearest(tree, point, 0.99 * point.distance(expected)), None);
        }
    }
    assert_near(cube.nearest(None, Vec3::new(0.4, 0.1, 0.2), 1.0).unwrap(), [0.5, 0.1, 0.2], 1e-6);
}

#[test]
fn nothing_is_hit_on_an_empty_mesh_or_by_a_ray_that_is_not_one() {
    let (empty, ball) = (PickTree::new(Mesh::default()), form(&Sphere::default(), &[]));
    let nothing = Form::new(Source::mesh(empty.mesh()), &[plain("bend")], 0.0);
    assert_eq!(nothing.raycast(Some(&empty), Vec3::Z, Vec3::NEG_Z), None);
    assert_eq!(nothing.nearest(Some(&empty), Vec3::Z, f32::INFINITY), None);
    for (origin, direction) in
        [(Vec3::ZERO, Vec3::ZERO), (Vec3::NAN, Vec3::X), (Vec3::Z, Vec3::NAN)]
    {
        assert_eq!(ball.raycast(None, origin, direction), None);
    }
    assert_eq!(ball.nearest(None, Vec3::NAN, 1.0), None);
}

#[test]
fn picking_allocates_nothing() {
    let (tree, stack) = (ring(), DeformerKind::built_in_keys().iter().map(|key| plain(key)));
    let stack: Vec<Deformer> = stack.collect();
    let model = Form::new(Source::mesh(tree.mesh()), &stack, 0.0);
    let shape = form(&Torus::default().around(32).along(16), &stack);
    let counted = allocation_counter::measure(|| {
        for (form, tree) in [(&model, Some(&tree)), (&shape, None)] {
            let aim = form.nearest(tree, Vec3::Z, 9.0).unwrap();
            form.raycast(tree, Vec3::Z, aim - Vec3::Z);
        }
    });
    assert_eq!(counted.count_total, 0);
}
