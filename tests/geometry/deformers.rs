//! What each deformer and mask does, against values worked out by hand.

use crate::cases::random::{Random, plain};
use crate::measure::{assert_near, form, moved, on_cube, volume};
use lissom::geometry::pattern::{Layer, Pattern, Source as Noise};
use lissom::geometry::*;
use lissom::glam::{Vec2, Vec3};

#[track_caller]
fn assert_sends(deformer: impl Into<Deformer>, pairs: &[([f32; 3], [f32; 3])]) {
    let form = on_cube(&[deformer.into()], 0.0);
    pairs.iter().for_each(|&(from, to)| assert_near(moved(&form, from), to, 1e-5));
}

#[test]
fn those_between_two_heights_leave_what_is_below_and_carry_what_is_above() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let check = |deformer: Deformer, [middle, above]: [[f32; 3]; 2]| {
        let below = [1.0, -1.0, 0.0];
        assert_sends(
            deformer,
            &[(below, below), ([1.0, 0.5, 0.0], middle), ([1.0, 2.0, 0.0], above)],
        );
    };
    for (bottom, top) in [(0.0, 1.0), (1.0, 0.0)] {
        let twist = Twist::default().angle(90.0).bottom(bottom).top(top);
        check(twist.into(), [[half, 0.5, -half], [0.0, 2.0, -1.0]]);
        let taper = Taper::default().factor(0.2).bottom(bottom).top(top);
        check(taper.into(), [[0.6, 0.5, 0.0], [0.2, 2.0, 0.0]]);
        let bulge = Bulge::default().amount(0.7).bottom(bottom).top(top);
        check(bulge.into(), [[1.7, 0.5, 0.0], [1.0, 2.0, 0.0]]);
        let squash = Squash::default().factor(0.25).bottom(bottom).top(top);
        check(squash.into(), [[2.0, 0.125, 0.0], [1.0, 1.25, 0.0]]);
        let flare = Flare::default().factor(3.0).power(2.0).bottom(bottom).top(top);
        check(flare.into(), [[1.5, 0.5, 0.0], [3.0, 2.0, 0.0]]);
        let skew = Skew::default().amount(-0.4).bottom(bottom).top(top);
        check(skew.into(), [[0.8, 0.5, 0.0], [0.6, 2.0, 0.0]]);
    }
}

#[test]
fn a_squash_with_no_roundness_keeps_the_volume() {
    for factor in [0.3, 2.5] {
        let squash = Squash::default().factor(factor).roundness(0.0).bottom(-0.5).top(0.5);
        let found = volume(&form(&Cuboid::default(), &[squash.into()]).mesh(None));
        assert!((found - 1.0).abs() < 1e-4, "{found}");
    }
}

#[test]
fn a_wave_travels_at_its_speed_even_after_a_year() {
    let wave = Wave::default().amplitude(0.1).wavelength(2.0).along(Axis::Z).across(Axis::X);
    assert_sends(wave.clone(), &[([0.0, 0.0, 0.5], [0.1, 0.0, 0.5]), ([0.0; 3], [0.0; 3])]);
    assert_sends(wave.clone().phase(90.0), &[([0.0, 0.0, 1.0], [0.1, 0.0, 1.0])]);
    assert!(!on_cube(&[wave.clone().into()], 0.0).animated());
    for time in [0.5, 32e6 + 0.5] {
        let form = on_cube(&[wave.clone().speed(0.5).into()], time);
        assert_near(moved(&form, [0.0, 0.0, 0.75]), [0.1, 0.0, 0.75], 1e-6);
        assert!(form.animated());
    }
}

#[test]
fn a_ripple_spreads_from_its_centre_and_dies_at_its_radius() {
    let ripple = Ripple::default().center(Vec3::X).amplitude(0.1).wavelength(0.25).radius(2.0);
    let rim = [1.0, 0.0, 2.0];
    assert_sends(ripple.clone(), &[([1.0, 3.0, 0.0], [1.0, 3.1, 0.0]), (rim, rim)]);
    let crest = |time| {
        let form = on_cube(&[ripple.clone().speed(0.1).into()], time);
        let height = |mm: &u16| moved(&form, [1.0, 0.0, f32::from(*mm) / 1000.0]).y;
        (420..680).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap()
    };
    assert!(crest(0.0).abs_diff(530) <= 2 && crest(1.0).abs_diff(630) <= 2, "{}", crest(0.0));
}

#[test]
fn spherify_and_the_magnet_move_points_along_the_radius() {
    let (center, x) = (Vec3::Y, |x| [x, 1.0, 0.0]);
    let ball = Spherify::default().center(center).radius(2.0);
    assert_sends(ball.clone(), &[(x(0.1), x(2.0)), (x(-9.0), x(-2.0)), (x(0.0), x(0.0))]);
    assert_sends(ball.amount(0.5), &[(x(1.0), x(1.5))]);
    let magnet = Magnet::default().center(center).radius(2.0);
    assert_sends(magnet.clone().strength(1.0), &[(x(1.0), x(0.4375)), (x(2.0), x(2.0))]);
    assert_sends(magnet.strength(-1.0), &[(x(1.0), x(1.5625)), (x(3.0), x(3.0))]);
}

#[test]
fn cylindrify_and_cubify_draw_points_onto_their_surfaces() {
    let can = Cylindrify::default().center(Vec3::X).radius(2.0).amount(1.0);
    let axis = [1.0, 5.0, 0.0];
    assert_sends(can.clone(), &[([1.3, 7.0, 0.4], [2.2, 7.0, 1.6]), (axis, axis)]);
    assert_sends(can.amount(0.5), &[([1.0, 3.0, 1.0], [1.0, 3.0, 1.5])]);
    let cube = Cubify::default().center(Vec3::Y).size(Vec3::new(2.0, 4.0, 6.0)).amount(1.0);
    let (middle, edge) = ([0.0, 1.0, 0.0], 0.5_f32.powf(0.01));
    let pairs = [
        ([0.2, 1.1, 0.3], [1.0, 1.5, 1.5]),
        ([0.0, 1.0, -9.0], [0.0, 1.0, -3.0]),
        ([0.1, 1.2, 0.0], [edge, 1.0 + 2.0 * edge, 0.0]),
        (middle, middle),
    ];
    assert_sends(cube.clone().roundness(0.02), &pairs);
    assert_sends(cube.roundness(1.0), &[([0.3, 1.8, 0.0], [0.6, 2.6, 0.0])]);
}

#[test]
fn a_twirl_turns_most_at_its_centre_and_dies_at_its_radius() {
    let twirl = Twirl::default().center(Vec3::X).radius(2.0).angle(160.0);
    // Halfway out it turns by 9/16 of its angle.
    let rim = [3.0, 0.5, 0.0];
    assert_sends(twirl, &[([2.0, 4.0, 0.0], [1.0, 4.0, -1.0]), (rim, rim)]);
}

#[test]
fn inflating_adds_the_volume_of_the_air_or_a_thickness() {
    let air = Inflate::default().center(Vec3::splat(0.1)).radius(0.5);
    let found = volume(&form(&Cuboid::default(), &[air.into()]).mesh(None));
    assert!((found - 1.0 - std::f32::consts::PI / 6.0).abs() < 2e-3, "{found}");
    let thicker = Inflate::default().radius(0.0).thickness(0.05);
    let (ring, thick) = (Torus::default().around(8).along(8), Torus::default().tube_radius(0.15));
    let expected = form(&thick.around(8).along(8), &[]).mesh(None).vertices;
    for (found, expected) in form(&ring, &[thicker.into()]).mesh(None).vertices.iter().zip(expected)
    {
        assert_near(found.position, expected.position, 1e-6);
        assert_near(found.normal, expected.normal, 1e-6);
    }
}

#[test]
fn what_melts_sinks_and_spreads_but_never_passes_through_its_floor_or_itself() {
    for amount in [0.1, 0.5, 1.0] {
        let form = on_cube(&[Melt::default().amount(amount).spread(3.0).into()], 0.0);
        assert_near(moved(&form, Vec3::X), [1.0 + 3.0 * amount, 0.0, 0.0], 1e-5);
        let side: Vec<_> =
            (0..=100).map(|it| moved(&form, [1.0, it as f32 / 100.0, 0.0])).collect();
        assert!(side.array_windows().all(|[low, high]| high.y > low.y && high.x <= low.x));
        assert_near(side[100], [1.0, 1.0 - 0.85 * amount, 0.0], 0.15 * amount);
    }
    assert_sends(Melt::default().amount(0.0), &[([0.3; 3], [0.3; 3])]);
}

#[test]
fn a_lattice_blends_its_offsets_by_bernstein_weights() {
    let mut lattice = Lattice::new([2, 3, 1]);
    lattice.cage.offsets_mut()[3] = Vec3::Z;
    let pairs = [
        ([0.5, 0.0, 0.0], [0.5, 0.0, 0.5]),
        ([0.0, 0.25, 0.0], [0.0, 0.25, 0.1875]),
        ([-0.5, 0.0, 0.0], [-0.5, 0.0, 0.0]),
        ([7.0, 0.0, 0.0], [7.0, 0.0, 0.5]),
    ];
    assert_sends(lattice, &pairs);
}

#[test]
fn a_displacement_follows_the_normal() {
    let waves = Pattern::from(Layer::default().source(Noise::SineWaves));
    let form = on_cube(&[Displace::default().amount(0.1).pattern(waves).into()], 0.0);
    for (u, height) in [(0.25, 0.1), (0.5, 0.0), (0.75, -0.1)] {
        let vertex = Vertex { uv: Vec2::new(u, 0.0), ..Vertex::new(Vec3::ZERO, Vec3::NEG_Z) };
        assert_near(form.apply(&vertex).position, Vec3::NEG_Z * height, 1e-5);
    }
}

#[test]
fn a_mask_is_whole_inside_half_midway_through_its_edge_and_nothing_beyond() {
    let weights = |mask: Mask| {
        let shift = Skew::default().amount(1.0).bottom(-9.0).top(-8.0);
        let form = on_cube(&[Deformer::from(shift).masked(mask)], 0.0);
        Vec3::new(0.9, 1.1, 1.3).map(|y| moved(&form, [0.0, y, 0.0]).x)
    };
    let lying = BoxMask::default().size(Vec3::new(1.0, 9.0, 9.0)).rotation(Vec3::Z * 90.0);
    let masks: [Mask; 3] = [
        lying.center(Vec3::Y * 0.5).softness(0.2).into(),
        SphereMask::default().center(Vec3::NEG_Y).radius(2.0).softness(0.2).into(),
        GradientMask::default().from(Vec3::Y * 1.2).to(Vec3::Y).into(),
    ];
    for mask in masks {
        assert_near(weights(mask.clone()), [1.0, 0.5, 0.0], 1e-5);
        assert_near(weights(mask.invert(true).strength(0.5)), [0.0, 0.25, 0.5], 1e-5);
    }
    assert_near(weights(SphereMask::default().radius(1.0).softness(0.0).into()), Vec3::X, 0.0);
}

#[test]
fn a_stack_is_its_steps_in_order() {
    for seed in 0..30 {
        let mut random = Random::ordinary(seed);
        // A displacement samples the shape as it was before the stack, so it cannot be run alone.
        let mut stack = random.stack(10);
        stack.retain(|step| step.kind.key() != "displace");
        let steps: Vec<_> = stack.chunks(1).map(|step| on_cube(step, 1.0)).collect();
        for vertex in random.cloud(4).vertices {
            let expected = steps.iter().fold(vertex, |vertex, step| step.apply(&vertex));
            assert_eq!(on_cube(&stack, 1.0).apply(&vertex), expected);
        }
    }
}

#[test]
fn a_placed_deformer_acts_in_its_own_axes() {
    let mut random = Random::ordinary(6);
    for key in ["bend", "twist", "taper", "wave", "ripple", "magnet"] {
        let (deformer, space) = (random.deformer(key), random.space());
        let own = on_cube(std::slice::from_ref(&deformer), 0.0);
        let placed = [deformer.placed(space)];
        for point in (0..10).map(|_| random.vector(0.5)) {
            let found = moved(&on_cube(&placed, 0.0), space.matrix().transform_point3(point));
            assert_near(found, space.matrix().transform_point3(moved(&own, point)), 1e-5);
        }
    }
}

#[test]
fn an_empty_mesh_stays_empty() {
    for key in DeformerKind::built_in_keys() {
        let form = Form::new(Source::mesh(&Mesh::default()), &[plain(key)], 0.0);
        assert!(form.bounds().is_empty(), "{key}");
        assert_eq!(form.mesh(Some(&Mesh::default())), Mesh::default());
    }
}

#[test]
fn a_flipped_range_reverses_the_winding_and_the_tangent_sign() {
    let cube = form(&Cuboid::default(), &[]).mesh(None);
    let flip = Deformer::from(Curve::default().range([0.5, -0.5]));
    for (times, sign) in [(1, -1.0), (2, 1.0)] {
        let mesh = on_cube(&vec![flip.clone(); times], 0.0).mesh(Some(&cube));
        assert!((volume(&mesh) - 1.0).abs() < 1e-5);
        assert!(mesh.vertices.iter().all(|vertex| vertex.tangent().w == sign));
    }
}
