//! Revolved profiles with steps, and that a closed one faces outward however it is listed.

use crate::measure::*;
use lissom::geometry::*;
use lissom::glam::Vec3;
use std::f32::consts::PI;

type Points = Vec<[f32; 2]>;

fn repeated(points: &[[f32; 2]], times: usize) -> Points {
    points.iter().flat_map(|&point| vec![point; times]).collect()
}

fn reversed(points: &[[f32; 2]]) -> Points {
    points.iter().rev().copied().collect()
}

const SHAFT: [[f32; 2]; 6] =
    [[0.0, 0.0], [0.3, 0.0], [0.3, 0.2], [0.1, 0.2], [0.1, 0.6], [0.0, 0.6]];
const WASHER: [[f32; 2]; 5] = [[0.1, 0.0], [0.3, 0.0], [0.3, 0.1], [0.1, 0.1], [0.1, 0.0]];
const VASE: [[f32; 2]; 4] = [[0.2, -0.5], [0.35, -0.15], [0.15, 0.25], [0.22, 0.5]];

#[test]
fn repeated_points_are_sharp_steps() {
    let inner_doubled = [&SHAFT[..1], &repeated(&SHAFT[1..5], 2), &SHAFT[5..]].concat();
    let shafts = [
        revolve(&inner_doubled),
        revolve(&repeated(&SHAFT, 2)),
        revolve(&repeated(&SHAFT, 3)),
        revolve(&SHAFT).smooth(false),
        revolve(&repeated(&SHAFT[1..5], 2)).caps(true),
        revolve(&inner_doubled).along(2),
        revolve(&inner_doubled).along(23),
    ];
    for shaft in shafts {
        let form = form(&shaft, &[]);
        let mesh = form.mesh(None);
        assert!(is_watertight(&mesh) && !form.two_sided(), "{shaft:?}");
        assert!(least_agreement(&mesh) > 0.99, "{shaft:?}");
        assert_within(volume(&mesh), PI * (0.09 * 0.2 + 0.01 * 0.4), 0.003, &shaft);
        for bounds in [mesh.bounds(), form.bounds()] {
            assert_near(bounds.min, [-0.3, 0.0, -0.3], 1e-3);
            assert_near(bounds.max, [0.3, 0.6, 0.3], 1e-3);
        }
        let step = form.raycast(None, Vec3::new(0.2, 1.0, 0.0), Vec3::NEG_Y).unwrap();
        assert_within(step, 0.8, 1e-5, &shaft);
        assert!(is_watertight(&drawn(&form, 1.0)), "{shaft:?}");
    }
}

#[test]
fn a_run_between_corners_is_the_spline_that_it_would_be_alone() {
    let footed = [&[[0.0, -0.5]][..], &VASE[..1], &VASE].concat();
    let whole = form(&revolve(&footed).around(8), &[]).mesh(None);
    for vertex in form(&revolve(&VASE).around(8).along(12), &[]).mesh(None).vertices {
        assert!(to_surface(&whole, vertex.position) < 5e-4, "{vertex:?}");
    }
}

#[test]
fn a_closed_solid_is_the_same_whichever_way_it_is_listed() {
    // Its last point is lower than its first, and yet it faces outward as it is listed.
    let bowl = vec![[0.0, 0.1], [0.1, 0.1], [0.2, -0.3], [0.3, 0.0], [0.2, 0.3], [0.0, 0.2]];
    let solids: [(Points, bool); 7] = [
        (VASE.into(), true),
        (vec![[0.0, 0.0], [0.3, 0.2], [0.0, 0.7]], false),
        (vec![[0.3, 0.0], [0.0, 0.7]], true),
        (bowl, false),
        (repeated(&SHAFT, 2), false),
        (repeated(&WASHER, 2), false),
        (WASHER.into(), true),
    ];
    for (points, caps) in solids {
        for &axis in Axis::ALL {
            let [up, down] = [points.clone(), reversed(&points)].map(|points| {
                let form = form(&revolve(&points).caps(caps).axis(axis), &[]);
                let mesh = form.mesh(None);
                assert!(is_watertight(&mesh) && !form.two_sided(), "{points:?}");
                assert!(least_agreement(&mesh) > 0.9 && volume(&mesh) > 0.0, "{points:?}");
                mesh
            });
            assert!(up.corners().eq(down.corners()), "{points:?}");
        }
    }
    let washer = form(&revolve(&reversed(&WASHER)).smooth(false), &[]).mesh(None);
    assert_within(volume(&washer), PI * 0.08 * 0.1, 0.003, "the washer");
}

#[test]
fn ends_that_miss_only_by_rounding_close_a_solid() {
    let ball = [[1e-8, 0.5], [0.5, 0.0], [4e-8, -0.5]];
    let ring = [[0.4, 0.0], [0.3, -0.1], [0.2, 0.0], [0.3, 0.1], [0.4, 2e-8]];
    for points in [&ball[..], &ring] {
        let mesh = form(&revolve(points), &[]).mesh(None);
        assert!(is_watertight(&mesh) && volume(&mesh) > 0.0, "{points:?}");
    }
}

#[test]
fn a_texture_starts_at_the_first_point_however_it_is_listed() {
    for smooth in [true, false] {
        let mesh = form(&revolve(&reversed(&VASE)).smooth(smooth).caps(true), &[]).mesh(None);
        for vertex in mesh.vertices.iter().filter(|vertex| vertex.normal.y.abs() < 1.0) {
            assert!(vertex.dv.y < 0.0, "{vertex:?}");
            assert_eq!(vertex.uv.y == 0.0, vertex.position.y == 0.5, "{vertex:?}");
        }
    }
}

#[test]
fn an_open_surface_still_faces_outward_where_it_rises() {
    for (points, side) in [(VASE.to_vec(), 1.0), (reversed(&VASE), -1.0)] {
        let form = form(&revolve(&points), &[]);
        let faces = |it: &Vertex| it.normal.dot(it.position.with_y(0.0)) * side > 0.0;
        assert!(form.two_sided() && form.mesh(None).vertices.iter().all(faces));
    }
}
