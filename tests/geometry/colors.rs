//! Colours along tubes and ribbons, as a mesh has them.

use crate::measure::form;
use lissom::geometry::pattern::Color;
use lissom::geometry::*;
use lissom::glam::{Vec3, vec3};
use lissom::parameter::Parameters;

const RGB: [Color; 3] = [Color::hex(0xff0000), Color::hex(0x00ff00), Color::hex(0x0000ff)];

fn light(vertex: &Vertex) -> Vec3 {
    Vec3::from_slice(&vertex.color.map(f32::from)) / 65535.0
}

/// The colours of the vertices whose rings lie at a point.
#[track_caller]
fn assert_colored(mesh: &Mesh, point: Vec3, color: Color) {
    let near: Vec<_> =
        mesh.vertices.iter().filter(|it| it.position.distance(point) < 2e-4).collect();
    assert!(!near.is_empty(), "no ring is at {point}");
    for vertex in near {
        assert!(light(vertex).abs_diff_eq(color.linear(), 1e-4), "{vertex:?} is not {color}");
    }
}

#[test]
fn each_point_of_an_open_or_closed_path_has_its_own_colour() {
    let points = [Vec3::ZERO, vec3(0.1, 0.2, 0.0), vec3(0.0, 1.5, 0.4)];
    for (kind, closed) in [PathKind::Through, PathKind::Polyline]
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let path = Path::new(kind, points).closed(closed);
        let tube = Tube::along(path.clone()).radius(1e-4).colors(RGB);
        let ribbon = Ribbon::along(path).width(2e-4).colors(RGB);
        for mesh in [form(&tube, &[]), form(&ribbon, &[])].map(|form| form.mesh(None)) {
            points.into_iter().zip(RGB).for_each(|(at, color)| assert_colored(&mesh, at, color));
        }
    }
}

#[test]
fn a_straight_tube_gets_a_ring_for_each_colour_unless_its_faces_are_fixed() {
    let colors: Vec<_> = RGB.into_iter().cycle().take(8).collect();
    for frame in [Frame::Follow, Frame::Fixed] {
        let tube = Tube::default().radius(1e-4).frame(frame).colors(colors.clone());
        let mesh = form(&tube, &[]).mesh(None);
        for (index, &color) in colors.iter().enumerate() {
            assert_colored(&mesh, Vec3::Y * index as f32 / 7.0, color);
        }
        let fixed = tube.segments(2);
        let vertices = |tube: &Tube| form(tube, &[]).mesh(None).vertices.len();
        assert_eq!(vertices(&fixed), vertices(&fixed.clone().colors([])));
    }
}

#[test]
fn arc_length_spreads_colours_by_distance_and_deformers_carry_them() {
    let path = Path::polyline([Vec3::ZERO, Vec3::Y * 0.1, Vec3::Y]);
    let tube = Tube::along(path).spacing(Spacing::ArcLength).colors([Color::BLACK, Color::WHITE]);
    let (straight, bent) = (form(&tube, &[]), form(&tube, &[Bend::default().angle(90.0).into()]));
    for given in &bent.grid(1e-3).unwrap().template().vertices {
        let (height, found) = (straight.apply(given).position.y, light(&bent.apply(given)));
        assert!(found.abs_diff_eq(Vec3::splat(height), 1e-4), "{found} at {height}");
    }
}

#[test]
fn one_colour_covers_it_all_and_too_many_are_refused() {
    let orange = Color::hex(0xd9822b);
    let mesh = form(&Ribbon::default().colors([orange]), &[]).mesh(None);
    assert!(mesh.vertices.iter().all(|it| light(it).abs_diff_eq(orange.linear(), 1e-4)));

    let (most, more) = (vec![orange; 10_000], vec![orange; 10_001]);
    assert_eq!(Tube::default().colors(most).validate(), Ok(()));
    let refusals = [
        Tube::default().colors(more.clone()).validate(),
        Ribbon::default().colors(more).validate(),
    ];
    for refusal in refusals.map(|result| result.unwrap_err().to_string()) {
        assert_eq!(refusal, "`colors` has 10001 colours, but may have at most 10000");
    }
}
