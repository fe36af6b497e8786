//! What holds for any valid shape and stack.

use crate::cases::random::{Random, SHAPES, plain};
use crate::measure::{form, on_cube};
use lissom::geometry::*;
use lissom::glam::Vec3;
use lissom::parameter::{Parameters, Value};

/// Checks that a vertex is finite and inside the form's bounds.
#[track_caller]
fn assert_sound(form: &Form, given: &Vertex, what: &dyn std::fmt::Debug) {
    let (made, bounds) = (form.apply(given), form.bounds());
    let finite = [made.position, made.du, made.dv].iter().all(|vector| vector.is_finite());
    assert!(finite && made.uv.is_finite() && made.tangent().is_finite(), "{made:?} of {what:?}");
    assert!(made.normal.is_normalized(), "{made:?} of {what:?}");
    let room = bounds.grown(1e-6 + 1e-4 * bounds.min.abs().max(bounds.max.abs()).max_element());
    let inside = made.position.cmpge(room.min).all() && made.position.cmple(room.max).all();
    assert!(inside && room.size().is_finite(), "{bounds:?} lacks {made:?} of {what:?}");
}

fn check_shapes(random: fn(u64) -> Random, depths: &[usize]) {
    for (seed, key) in (0..400).zip(SHAPES.iter().cycle()) {
        let mut random = random(seed);
        let depth = random.choose(depths);
        let (shape, stack) = (random.shape(key), random.stack(depth));
        let form = Form::new(Source::Generated(shape.generated().unwrap()), &stack, 1e6);
        assert!(
            form.parameter_rows().iter().all(|row| row.is_finite()) || stack.iter().any(has_bits)
        );
        let template = form.grid(form.rest_bounds().size().length() / 40.0).unwrap().template();
        for given in template.vertices.iter().step_by(template.vertices.len().div_ceil(100)) {
            assert_sound(&form, given, &(seed, &shape, &stack));
        }
        for (position, x, tangent, z) in form.frames(5) {
            let units = [x, tangent, z].iter().all(|axis| axis.is_normalized());
            assert!(position.is_finite() && units, "{shape:?} {stack:?}");
        }
    }
}

/// A pattern's rows hold whole numbers, whose bits may be those of a NaN.
fn has_bits(deformer: &Deformer) -> bool {
    deformer.kind.key() == "displace"
}

#[test]
fn ordinary_shapes_are_finite_and_within_their_bounds() {
    check_shapes(Random::ordinary, &[0, 1, 2, 8]);
}

#[test]
fn extreme_shapes_are_finite_and_within_their_bounds() {
    check_shapes(Random::extreme, &[0]);
}

#[test]
fn shells_are_finite_and_within_their_bounds() {
    for (seed, key) in (0..300).zip(["revolve", "revolve", "ribbon"].iter().cycle()) {
        let mut random = if seed % 4 == 0 { Random::ordinary(seed) } else { Random::extreme(seed) };
        let shape = random.shell(key);
        let form = form(shape.generated().unwrap(), &[]);
        assert!(form.parameter_rows().iter().all(|row| row.is_finite()), "{shape:?}");
        let template = form.grid(form.rest_bounds().size().length() / 40.0).unwrap().template();
        for given in template.vertices.iter().step_by(template.vertices.len().div_ceil(100)) {
            assert_sound(&form, given, &(seed, &shape));
        }
    }
}

#[test]
fn extreme_stacks_are_finite_and_within_their_bounds() {
    check_shapes(Random::extreme, &[1, 2, 8, Deformer::MOST]);
}

/// Picking sends small boxes through a stack, where bounds have the least room to spare.
#[test]
fn each_deformer_keeps_a_box_of_any_size_within_its_bounds() {
    for (seed, key) in (0..1300).zip(DeformerKind::built_in_keys().iter().cycle()) {
        let mut random = if seed % 3 == 0 { Random::extreme(seed) } else { Random::ordinary(seed) };
        let mut stack = [random.dressed(key)];
        if let DeformerKind::Curve(curve) = &mut stack[0].kind {
            curve.range.get_or_insert([-0.5, 0.5]);
        }
        for scale in [2.0, 0.3, 0.02] {
            let (mut mesh, offset) = (random.cloud(8), random.vector(0.6));
            let bounds = mesh.bounds();
            mesh.vertices.extend(bounds.corners().map(|corner| Vertex::new(corner, Vec3::Y)));
            let form = Form::new(Source::Mesh { bounds, scale, offset }, &stack, 2.0);
            mesh.vertices.iter().for_each(|given| assert_sound(&form, given, &(seed, &stack)));
        }
    }
}

#[test]
fn bounds_leave_little_to_spare() {
    let rod = Cylinder::default().radius(0.1).height(2.0);
    for key in DeformerKind::built_in_keys() {
        let form = form(&rod, &[plain(key)]);
        let mesh = form.mesh_on(form.grid(0.01).unwrap());
        let spare = form.bounds().size().length() / mesh.bounds().size().length();
        assert!(spare < 1.6, "the box of {key} is {spare} times too long");
    }
}

#[test]
fn no_number_may_be_infinite_or_out_of_range() {
    fn check(mut thing: impl Parameters + Clone + PartialEq + std::fmt::Debug) {
        let before = thing.clone();
        for entry in thing.entries().iter().filter(|e| matches!(e.value, Value::Number(_))) {
            let (min, max) = (entry.limits.min as f32, entry.limits.max as f32);
            for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, min - 1.0, max + 1.0] {
                let error = thing.set(&entry.param, Value::Number(bad)).unwrap_err();
                assert_eq!(error.param, entry.param);
            }
        }
        assert_eq!(thing, before);
    }
    let mut random = Random::ordinary(1);
    SHAPES.iter().for_each(|key| check(random.shape(key)));
    DeformerKind::built_in_keys().iter().for_each(|key| check(random.dressed(key)));
    Region::KEYS.iter().for_each(|key| check(random.mask(key)));
}

#[test]
fn whatever_is_written_is_read_back_the_same() {
    for seed in 0..20 {
        let mut random = Random::ordinary(seed);
        let written = (SHAPES.map(|key| random.shape(key)), random.stack(8));
        let text = serde_json::to_string(&written).unwrap();
        assert_eq!(written, serde_json::from_str(&text).unwrap());
    }
}

#[test]
fn rebuilding_a_form_gives_a_new_one_and_allocates_nothing() {
    let mut reused = on_cube(&[], 0.0);
    for (seed, key) in (0..80).zip(SHAPES.iter().cycle()) {
        let mut random = Random::ordinary(seed);
        let (shape, stack) = (random.shape(key), random.stack(seed as usize % 5));
        let source = Source::Generated(shape.generated().unwrap());
        reused.build(source, &stack, 0.0);
        let counted = allocation_counter::measure(|| reused.build(source, &stack, 1.0));
        assert_eq!(counted.count_total, 0, "{shape:?} {stack:?}");
        let new = Form::new(source, &stack, 1.0);
        let bits = |form: &Form| bytemuck::cast_slice::<_, u32>(form.parameter_rows()).to_vec();
        assert_eq!((bits(&reused), reused.bounds()), (bits(&new), new.bounds()));
    }
}

#[test]
fn a_tube_in_the_fixed_frame_is_five_rows() {
    let tube = Tube::default().frame(Frame::Fixed);
    assert_eq!(form(&tube, &[]).parameter_rows().len(), 5);
}
