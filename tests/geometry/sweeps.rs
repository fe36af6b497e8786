//! Closed profiles along paths.

use crate::cases::random::{Random, plain};
use crate::measure::*;
use lissom::geometry::*;
use lissom::glam::{Vec2, Vec3, vec2, vec3};
use lissom::parameter::Parameters;
use std::f32::consts::{PI, TAU};

/// A comb with corners in a row, which no fan of triangles can fill. Its area is 11 cm².
fn comb() -> Vec<Vec2> {
    let centimetres = [
        [0, 0],
        [2, 0],
        [5, 0],
        [5, 3],
        [4, 3],
        [4, 1],
        [3, 1],
        [3, 3],
        [2, 3],
        [2, 1],
        [1, 1],
        [1, 3],
        [0, 3],
    ];
    centimetres.map(|[x, y]| vec2(x as f32, y as f32) / 100.0).into()
}

fn along_z() -> Path {
    Path::straight(Vec3::ZERO, Vec3::Z)
}

fn polygon_area(points: &[Vec2]) -> f32 {
    let next = points.iter().cycle().skip(1);
    points.iter().zip(next).map(|(a, b)| a.perp_dot(*b)).sum::<f32>().abs() / 2.0
}

/// The area of the faces at z = 0, whichever way each of them faces.
fn first_cap_area(mesh: &Mesh) -> f32 {
    let mut cap = mesh.clone();
    cap.triangles.retain(|it| it.iter().all(|&at| mesh.vertices[at as usize].position.z == 0.0));
    area(&cap)
}

#[test]
fn a_concave_profile_makes_a_closed_prism_whichever_way_it_is_listed() {
    let backwards: Vec<_> = comb().into_iter().rev().collect();
    let repeating = [backwards.clone(), vec![backwards[0]]].concat();
    for profile in [comb(), backwards, repeating] {
        let form = form(&Sweep::new(profile, along_z()), &[]);
        let mesh = form.mesh(None);
        assert!(is_watertight(&mesh) && !form.two_sided() && least_agreement(&mesh) > 0.9999);
        assert_within(volume(&mesh), 11e-4, 1e-4, "the volume");
        assert_within(first_cap_area(&mesh), 11e-4, 1e-4, "the cap");
        assert_eq!(mesh.triangles.len(), 2 * 13 + 2 * 11);
        let hit = |x: f32| form.raycast(None, vec3(x, 0.02, 2.0), Vec3::NEG_Z);
        assert_eq!(
            [hit(0.005), hit(0.015), hit(0.045)].map(|it| it.map(f32::round)),
            [Some(1.0), None, Some(1.0)]
        );
    }
}

#[test]
fn any_profile_is_capped_without_gap_or_overlap_at_any_detail() {
    for seed in 0..60 {
        let profile = Random::ordinary(seed).outline(0.3);
        let sweep = Sweep::new(profile.clone(), along_z());
        let sharp = form(&sweep, &[]).mesh(None);
        assert_within(first_cap_area(&sharp), polygon_area(&profile), 1e-4, &profile);
        let smooth = form(&sweep.smooth(true), &[]);
        for mesh in [smooth.mesh(None), drawn(&smooth, 1.0), drawn(&smooth, 1e-3)] {
            assert!(is_watertight(&mesh), "{profile:?}");
            assert_within(first_cap_area(&mesh), volume(&mesh), 2e-3, &profile);
        }
    }
}

#[test]
fn a_smooth_profile_is_round_but_for_its_repeated_points() {
    let circle = (0..16).map(|it| Vec2::from_angle(it as f32 * TAU / 16.0) * 0.2);
    let rod = form(&Sweep::new(circle.clone(), along_z()).smooth(true).caps(false), &[]);
    assert!(rod.two_sided());
    for vertex in rod.mesh(None).vertices {
        assert_within(vertex.position.truncate().length(), 0.2, 1e-3, vertex);
        assert!(vertex.normal.dot(vertex.position.with_z(0.0) / 0.2) > 0.998, "{vertex:?}");
    }
    let faces = |tolerance| rod.grid(tolerance).unwrap().faces()[0];
    assert!(faces(0.01) == 16 && faces(1e-4) >= 96, "{}", faces(1e-4));

    let arch: Vec<_> = circle.take(9).collect();
    let doubled = [&arch[..1], &arch, &arch[8..]].concat();
    let closing = [&arch[..], &arch[8..], &arch[..1], &arch[..1]].concat();
    let mirrored = closing.iter().map(|point| *point * vec2(-1.0, 1.0)).collect();
    for profile in [doubled.clone(), doubled.into_iter().rev().collect(), closing, mirrored] {
        let mesh = form(&Sweep::new(profile, along_z()).smooth(true), &[]).mesh(None);
        assert!(mesh.bounds().min.y > -1e-6 && least_agreement(&mesh) > 0.99);
        assert_within(volume(&mesh), PI * 0.02, 0.005, "half a rod");
    }
}

#[test]
fn seen_from_ahead_the_profile_has_x_to_the_right_and_y_up() {
    let corner = |path: Path, up: Vec3| {
        let bounds = form(&Sweep::new(comb(), path).up(up), &[]).mesh(None).bounds();
        bounds.min + bounds.max
    };
    assert_near(corner(along_z(), Vec3::Y), [0.05, 0.03, 1.0], 1e-6);
    assert_near(corner(along_z(), Vec3::X), [0.03, -0.05, 1.0], 1e-6);
    assert_near(corner(Path::straight(Vec3::ZERO, Vec3::X), Vec3::Y), [1.0, 0.03, -0.05], 1e-6);
    assert_near(corner(Path::default(), Vec3::Y), [0.05, 1.0, -0.03], 1e-6);
}

#[test]
fn a_frame_has_the_volume_that_its_joins_give_it() {
    let square = [Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y];
    let path = Path::polyline(square).closed(true);
    // The comb's centroid is 2.5 cm to one side of the path.
    for (side, square_path) in [(1.0, 4.0 - 8.0 * 0.025), (-1.0, 4.0 + 8.0 * 0.025)] {
        let profile = comb().into_iter().map(|point| point * vec2(side, 1.0));
        let sweep = Sweep::new(profile, path.clone()).up(Vec3::Z);
        let round_path = if side > 0.0 { square_path } else { 4.0 + TAU * 0.025 };
        for (join, length) in [(Join::Mitre, square_path), (Join::Round, round_path)] {
            let form = form(&sweep.clone().join(join), &[]);
            let mesh = form.mesh(None);
            assert!(is_watertight(&mesh) && !form.two_sided(), "{join:?} on side {side}");
            assert!(least_agreement(&mesh) > 0.99, "{join:?} on side {side}");
            assert_within(volume(&mesh), 11e-4 * length, 5e-4, (join, side));
        }
    }
}

#[test]
fn nothing_fills_the_hollows_of_a_profile_at_the_corner_of_a_curved_path() {
    let arch =
        [[-0.5, 0.0], [-0.5, 0.4], [-0.3, 0.7], [0.0, 0.9], [0.3, 0.7], [0.5, 0.4], [0.5, 0.0]];
    let path = Path::bezier(arch.map(|[x, z]| vec3(x, 0.0, z)));
    let profile = comb().into_iter().map(|point| point * 2.0 - vec2(0.05, 0.0));
    for &join in Join::ALL {
        let form = form(&Sweep::new(profile.clone(), path.clone()).join(join), &[]);
        let mesh = form.mesh(None);
        assert!(is_watertight(&mesh) && least_agreement(&mesh) > 0.9, "{join:?}");
        // The gaps between the teeth are 2 cm wide.
        for (position, x, _, up) in form.frames(201).filter(|it| it.0.x.abs() > 0.06) {
            for gap in [-0.02, 0.02].map(|by| position + x * by + up * 0.04) {
                assert!(to_surface(&mesh, gap) > 0.008, "{gap} with {join:?}");
            }
        }
    }
}

#[test]
fn scales_make_a_pyramid() {
    let mesh = form(&Sweep::new(comb(), along_z()).scales([2.0, 0.0]), &[]).mesh(None);
    assert!(is_watertight(&mesh) && least_agreement(&mesh) > 0.9999);
    assert_within(volume(&mesh), 4.0 * 11e-4 / 3.0, 1e-4, "the pyramid");
}

#[test]
fn a_sweep_on_any_path_is_watertight_under_any_smooth_deformer() {
    for (seed, key) in (0..90).zip(["twist", "wave", "melt"].into_iter().cycle()) {
        let lissom::document::Shape::Sweep(sweep) = Random::ordinary(seed).shape("sweep") else {
            unreachable!()
        };
        // Two points closed into a loop run out and back through the same places.
        if !(sweep.path.closed && sweep.path.points.len() == 2) {
            let [few, enough] = [Some(7), None].map(|segments| {
                drawn(&form(&sweep.clone().caps(true).segments(segments), &[plain(key)]), 0.01)
            });
            assert!(is_watertight(&few) && is_watertight(&enough), "seed {seed}: {sweep:?}");
            assert!(volume(&enough) > 0.0, "seed {seed}: {sweep:?}");
        }
    }
}

#[test]
fn a_profile_is_grabbed_where_it_is_at_the_start_of_the_path() {
    let path = Path::through([Vec3::X, vec3(1.2, 0.5, 0.4), Vec3::Y]);
    let sweep = Sweep::new(comb(), path).scales([3.0, 1.0]);
    let (mesh, handles) = (form(&sweep, &[]).mesh(None), sweep.handles());
    assert_eq!(handles.len(), 3 + comb().len());
    for handle in &handles[3..] {
        assert!(mesh.vertices.iter().any(|it| it.position.distance(handle.position) < 1e-5));
    }
    let attached = Path::through([Point::from("tap"), Vec3::Y.into()]);
    assert_eq!(Sweep::new(comb(), attached).handles().len(), 1);
}

#[test]
fn a_profile_needs_three_points_and_no_profile_panics() {
    let sweep = |profile: &[Vec2]| Sweep::new(profile.to_vec(), along_z());
    let complaint = |profile: &[Vec2]| sweep(profile).validate().unwrap_err().to_string();
    assert_eq!(complaint(&[Vec2::X; 2]), "`profile` has 2 points, but needs 3 to 1000");
    assert!(complaint(&[Vec2::X; 1001]).starts_with("`profile` has 1001 points"));
    let bow = [Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y];
    assert!(is_watertight(&form(&sweep(&bow), &[]).mesh(None)));
    for profile in [&[][..], &[Vec2::X], &[Vec2::X; 3], &[Vec2::X, Vec2::NAN, Vec2::Y]] {
        for smooth in [false, true] {
            assert!(
                form(&sweep(profile).smooth(smooth), &[]).try_mesh(None).is_err(),
                "{profile:?}"
            );
        }
    }
}
