//! Each shape, deformer and mask against its Rust twin.

use crate::cases::degrees;
use crate::cases::random::{Random, SHAPES};
use crate::rig::in_shader;
use lissom::document::Shape;
use lissom::geometry::{Deformer, DeformerKind, Form, Join, Mesh, Path, Region, Source};
use lissom::geometry::{Revolve, Ribbon, Sweep, Tube};

/// Compares positions to `tolerance` metres where nothing is stretched, and directions to match.
fn assert_twins(form: &Form, mesh: &Mesh, tolerance: f32, what: &dyn std::fmt::Debug) {
    for (given, shader) in mesh.vertices.iter().zip(in_shader(form, mesh)) {
        let (rest, rust) = (form.rest(given), form.apply(given));
        let stretch = (rust.du.length() + rust.dv.length()) / (rest.du.length() + rest.dv.length());
        let allowed = tolerance * stretch.max(1.0);
        let errors = [
            rust.position.distance(shader.position),
            rust.uv.distance(shader.uv),
            degrees(rust.normal, shader.normal).to_radians() / 100.0,
            rust.du.distance(shader.du) / rust.du.length().max(rest.du.length()) / 100.0,
            rust.dv.distance(shader.dv) / rust.dv.length().max(1.0) / 100.0,
        ];
        let agree = errors.iter().all(|error| *error <= allowed);
        assert!(agree, "{errors:?} over {allowed}:\n{rust:?}\n{shader:?}\n{what:?}");
    }
}

fn on_cloud(stack: &[Deformer], random: &mut Random, tolerance: f32) {
    let (cloud, scale, offset) = (random.cloud(100), random.between(0.8, 1.6), random.vector(0.2));
    let form = Form::new(Source::Mesh { bounds: cloud.bounds(), scale, offset }, stack, 1.5);
    assert_twins(&form, &cloud, tolerance, &stack);
}

/// A form, and a few hundred vertices from all over its template.
pub fn sampled(shape: &Shape, stack: &[Deformer]) -> (Form, Mesh) {
    let form = Form::new(Source::Generated(shape.generated().unwrap()), stack, 1.5);
    let all = form.grid(form.rest_bounds().size().length() / 100.0).unwrap().template().vertices;
    let vertices = all.iter().step_by(all.len().div_ceil(400)).copied().collect();
    (form, Mesh { vertices, triangles: Vec::new() })
}

/// A stack that needs all of the shader's code, so that it takes one pipeline for each shape.
fn full_stack(random: &mut Random, depth: usize) -> Vec<Deformer> {
    let mut stack =
        Vec::from(["displace", "curve", "wave", "twirl"].map(|key| random.dressed(key)));
    stack.extend(random.stack(depth - 4));
    stack
}

#[test]
fn each_shape() {
    let mut codes = std::collections::BTreeSet::new();
    for key in SHAPES {
        for seed in 0..if ["tube", "ribbon", "sweep"].contains(&key) { 100 } else { 20 } {
            let shape = Random::ordinary(seed).shape(key);
            let (form, mesh) = sampled(&shape, &[]);
            assert_twins(&form, &mesh, 1e-5, &shape);
            codes.insert(form.variant().shape);
        }
    }
    assert!(codes.into_iter().eq(0..10));
}

#[test]
fn each_kind_of_join_with_any_number_of_faces() {
    // A long leg, a stub, a reversal, a hairpin, a gentle turn and one out of the plane.
    let points = [
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [1.0, 0.01, 0.0],
        [1.0, 0.0, 0.6],
        [1.0, 0.005, 0.3],
        [0.9, 0.1, 1.5],
        [0.7, 0.2, 2.0],
        [0.2, 0.8, 1.7],
    ];
    for (seed, segments) in
        (0..).zip([None, None, None, Some(8), Some(15), Some(22), Some(30), Some(45), Some(120)])
    {
        let mut random = Random::ordinary(seed);
        let path = Path::polyline(points).closed(seed % 2 == 1);
        for &join in Join::ALL {
            let shapes: [Shape; 3] = [
                Tube::along(path.clone()).radii([0.02, 0.04]).join(join).segments(segments).into(),
                Ribbon::along(path.clone()).join(join).segments(segments).into(),
                Sweep::new(random.outline(0.05), path.clone())
                    .smooth(seed % 3 == 0)
                    .join(join)
                    .segments(segments)
                    .into(),
            ];
            for shape in shapes {
                let form = Form::new(Source::Generated(shape.generated().unwrap()), &[], 0.0);
                assert_twins(&form, &form.grid(0.001).unwrap().template(), 1e-5, &shape);
            }
        }
    }
}

#[test]
fn profiles_with_steps_listed_either_way() {
    let (mut radii, mut heights) =
        ([0.1, 0.3, 0.3, 0.2, 0.25, 0.25, 0.25, 0.0], [0.0, 0.1, 0.1, 0.3, 0.5, 0.5, 0.5, 0.6]);
    for count in [2, 2, 8, 8] {
        radii.reverse();
        heights.reverse();
        let shape = Revolve::new(&radii[..count], &heights[..count]).caps(true).into();
        let (form, mesh) = sampled(&shape, &[]);
        assert_twins(&form, &mesh, 1e-5, &shape);
    }
}

#[test]
fn shells() {
    for (seed, key) in (0..40).zip(["revolve", "ribbon"].iter().cycle()) {
        let shape = Random::ordinary(seed).shell(key);
        let (form, mesh) = sampled(&shape, &[]);
        assert_twins(&form, &mesh, 1e-5, &shape);
    }
}

#[test]
fn each_deformer() {
    for key in DeformerKind::built_in_keys() {
        for seed in 0..if *key == "curve" { 60 } else { 12 } {
            let mut random = Random::ordinary(seed);
            let deformer = random.deformer(key);
            on_cloud(std::slice::from_ref(&deformer), &mut random, 1e-5);
            on_cloud(&[deformer.placed(random.space())], &mut random, 1e-5);
        }
    }
}

#[test]
fn each_deformer_under_each_mask() {
    for key in DeformerKind::built_in_keys() {
        for (seed, region) in (0..12).zip(Region::KEYS.iter().cycle()) {
            let mut random = Random::ordinary(seed);
            on_cloud(&[random.dressed(key).masked(random.mask(region))], &mut random, 1e-5);
        }
    }
}

#[test]
fn stacks_eight_deep_on_models_and_on_each_shape() {
    for (seed, key) in (0..40).zip(SHAPES.iter().cycle()) {
        let mut random = Random::ordinary(seed);
        let (shape, stack) = (random.shape(key), full_stack(&mut random, 8));
        on_cloud(&stack, &mut random, 1e-4);
        let (form, mesh) = sampled(&shape, &stack);
        assert_twins(&form, &mesh, 1e-4, &(seed, shape, stack));
    }
}

#[test]
fn any_valid_input_gives_finite_vertices() {
    for (seed, key) in (0..480).zip(SHAPES.iter().cycle()) {
        let mut random = Random::extreme(seed);
        let depth = random.choose(&[0, 0, 4, 8, Deformer::MOST]);
        let stack = if depth == 0 { Vec::new() } else { full_stack(&mut random, depth) };
        let shape = random.shape(key);
        let (form, mesh) = sampled(&shape, &stack);
        for made in in_shader(&form, &mesh) {
            let finite = [made.position, made.du, made.dv].iter().all(|part| part.is_finite());
            let sound = finite && made.uv.is_finite() && made.normal.is_normalized();
            assert!(sound, "seed {seed} gives {made:?} for {shape:?} under {stack:?}");
        }
    }
}
