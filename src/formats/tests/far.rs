//! A surveyed model keeps its shape, in each format that can write its coordinates.

use super::writers::{model_part, three_mf};
use crate::formats::{Progress, decode_model};
use glam::DVec3;

/// A ball of radius 1, written to 0.1 mm at these UTM coordinates.
const BALL: &str = include_str!("../../../tests/files/samples/ball.obj");
const MIDDLE: DVec3 = DVec3::new(512_345.678, 230.5, 5_412_345.321);

fn statements(key: &str) -> impl Iterator<Item = Vec<&str>> {
    BALL.lines().filter_map(move |line| Some(line.strip_prefix(key)?.split(' ').collect()))
}

#[test]
fn a_ball_at_map_coordinates_is_round_once_it_is_recentred() {
    let vertices: Vec<_> = statements("v ").map(|numbers| numbers.join(" ")).collect();
    let index = |corner: &&str| corner.parse::<usize>().unwrap() - 1;
    let faces: Vec<Vec<_>> =
        statements("f ").map(|face| face.iter().map(index).collect()).collect();

    let facet = |face: &Vec<usize>| {
        let corners: String = face.iter().map(|&at| format!("vertex {}\n", vertices[at])).collect();
        format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
    };
    let stl = format!("solid\n{}endsolid\n", faces.iter().map(facet).collect::<String>());
    let ply = |faces: &[Vec<usize>]| {
        let rows: String =
            faces.iter().map(|f| format!("3 {} {} {}\n", f[0], f[1], f[2])).collect();
        format!(
            "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n\
             property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n{}\n{rows}",
            vertices.len(),
            faces.len(),
            vertices.join("\n")
        )
    };
    let cloud: String = vertices.iter().map(|vertex| format!("v {vertex}\n")).collect();

    // A point's solid has a size of its own.
    for (file, most_error) in
        [(BALL.into(), 2e-4), (stl, 2e-4), (ply(&faces), 2e-4), (ply(&[]), 0.03), (cloud, 0.03)]
    {
        let model = decode_model(file.as_bytes(), &Progress::default()).unwrap();
        assert!(model.bounds().center().as_dvec3().distance(MIDDLE) < 0.5, "{file:.20}");
        let recentred = model.recentred.unwrap();
        assert!(recentred.parts[0].mesh.vertices.len() >= vertices.len());
        for vertex in &recentred.parts[0].mesh.vertices {
            let radius = (vertex.position.as_dvec3() + recentred.origin).distance(MIDDLE);
            assert!((radius - 1.0).abs() < most_error, "{file:.20}: {radius}");
        }
    }
}

#[test]
fn a_3mf_part_that_is_built_far_away_keeps_its_millimetres() {
    let object = format!("<object id='1'>{}</object>", super::writers::WEDGE);
    let item = "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 5e8 5e9 0'/>";
    let file = three_mf(model_part("", &object, item), &[]);
    let recentred = decode_model(&file, &Progress::default()).unwrap().recentred.unwrap();
    let corner = recentred.parts[0].mesh.bounds().min.as_dvec3() + recentred.origin;
    assert!(corner.distance(DVec3::new(5e5, 0.0, -5e6 - 0.02)) < 1e-6, "{corner}");
}

#[test]
fn only_a_model_that_is_far_for_its_size_and_within_the_limit_is_recentred() {
    let triangle = |x: f64, size: f64| {
        let text = format!("v {x} 0 0\nv {x} 0.001 0\nv {x} 0 {size}\nf 1 2 3\n");
        decode_model(text.as_bytes(), &Progress::default()).map(|model| model.recentred.is_some())
    };
    assert_eq!([triangle(1000.0, 1.0), triangle(1000.0, 10.0)], [Ok(true), Ok(false)]);
    assert!(triangle(2e9, 1.0).unwrap_err().problem().contains("coordinates must be"));
}
