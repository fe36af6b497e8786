//! What PLY files mean.

use crate::support::*;
use crate::writers::{PLY_FORMATS, ply};
use lissom::document::Shading;
use lissom::files;
use lissom::glam::{Vec2, Vec3};

const XYZ: &str = "float x, float y, float z";
const INDICES: &str = "list uchar int vertex_indices";
const SQUARE: [&str; 4] = ["0 0 0", "1 0 0", "1 1 0", "0 1 0"];

fn square(format: &str) -> Vec<u8> {
    ply(format, &[("vertex", XYZ, &SQUARE), ("face", INDICES, &["4 0 1 2 3"])])
}

fn text_square() -> String {
    String::from_utf8(square("ascii")).unwrap()
}

#[test]
fn every_encoding_and_type_gives_the_same_concave_face() {
    let properties = "double x, short y, list uchar short junk, float z, float nx, float ny, float nz, \
                      float s, float t, uchar red, uchar green, uchar blue, uchar alpha";
    let rows = [(0, -1), (2, -1), (1, 0), (1, 3), (9, 9)]
        .map(|(x, y)| format!("{x} {y} 2 7 7 0.5 0 0 2 {x} 0.25 255 128 0 0"));
    let rows = rows.each_ref().map(String::as_str);
    for format in PLY_FORMATS {
        let faces =
            ("face", "int flags, list int ushort vertex_index", &["5 4 0 1 2 3", "0 2 0 1"][..]);
        let mesh = only_mesh(ply(
            format,
            &[("camera", "float f", &["1"]), faces, ("vertex", properties, &rows)],
        ));
        assert_eq!((area(&mesh), mesh.vertices.len()), (2.5, 4), "{format}");
        assert_near(mesh.bounds().min, [0.0, -1.0, 0.5]);
        for vertex in &mesh.vertices {
            assert_eq!((vertex.normal, vertex.uv), (Vec3::Z, Vec2::new(vertex.position.x, 0.25)));
            assert_eq!(vertex.color.map(|part| part >> 8), [255, 55, 0, 255]);
        }
    }
}

#[test]
fn the_ways_that_exporters_write_mean_the_same() {
    let (text, clean) = (text_square(), only_mesh(square("ascii")));
    assert!(area(&clean) == 1.0 && clean.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
    for variant in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n").replace("1 1 0", " 1,0\t+1e0  0 7"),
        text.replace("float", "float32").replace("element face", "Made by hand\nelement face"),
        text.replace("end_header", "element edge 0\nproperty int vertex1\nend_header"),
        text.trim_end().into(),
    ] {
        assert_eq!(only_mesh(&variant), clean, "{variant}");
    }
    let binary = square("binary_little_endian");
    let (header, body) = binary.split_at(binary.len() - 4 * 12 - 17);
    let header = str::from_utf8(header).unwrap().replace('\n', "\r\n");
    assert_eq!(only_mesh([header.as_bytes(), body].concat()), clean);
}

#[test]
fn colours_may_be_on_any_scale_and_on_faces() {
    for (kind, white) in [("float", 1), ("double", 255), ("int", 255), ("ushort", 65535)] {
        let properties = format!("{XYZ}, {kind} r, {kind} g, {kind} b");
        let rows = SQUARE.map(|position| format!("{position} {white} {} 0", white as f32 * 0.4));
        let vertices = ("vertex", &properties[..], &rows.each_ref().map(String::as_str)[..]);
        let mesh = only_mesh(ply("ascii", &[vertices, ("face", INDICES, &["3 0 1 2"])]));
        assert_eq!(mesh.vertices[0].color.map(|part| part >> 8), [255, 34, 0, 255], "{kind}");
    }
    let faces = format!("{INDICES}, uchar red, uchar green, uchar blue");
    let faces = ("face", &faces[..], &["3 0 1 2 255 0 0", "3 0 2 3 0 0 255"][..]);
    let mesh = only_mesh(ply("ascii", &[("vertex", XYZ, &SQUARE), faces]));
    let reds = mesh.triangles.iter().map(|it| it.map(|at| mesh.vertices[at as usize].color[0]));
    assert_eq!(reds.collect::<Vec<_>>(), [[65535; 3], [0; 3]]);
}

#[test]
fn meshlabs_textures_come_along_with_their_corners() {
    let faces = format!("{INDICES}, list uchar float texcoord, int texnumber");
    let rows = ["3 0 1 2 6 0 0 1 0 1 1 0", "3 0 2 3 6 0.5 0.5 0.5 0.5 0.5 0.5 1"];
    let text = ply("ascii", &[("vertex", XYZ, &SQUARE), ("face", &faces, &rows)]);
    let comments = "1.0\ncomment TextureFile a b.png\ncomment TextureFile c.png\n";
    let folder = Folder::new();
    folder.write("a b.png", png([200, 0, 0, 255]));
    folder.write("textures/c.png", png([100, 0, 0, 255]));
    let path = folder.write("scan.PLY", str::from_utf8(&text).unwrap().replace("1.0\n", comments));
    let parts = decode(files::open(path).unwrap().assets.values().next().unwrap()).parts;
    let seen = parts.iter().map(|part| {
        (part.appearance.color_texture.as_ref().unwrap().image.rgba[0], part.mesh.vertices[1].uv)
    });
    assert_eq!(seen.collect::<Vec<_>>(), [(200, Vec2::X), (100, Vec2::splat(0.5))]);
}

#[test]
fn strips_face_one_way() {
    let strips = ("tristrips", "list int int vertex_indices", &["8 0 1 3 2 -1 0 1 2"][..]);
    let mesh = only_mesh(ply("binary_little_endian", &[("vertex", XYZ, &SQUARE), strips]));
    assert!(area(&mesh) == 1.5 && mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
}

#[test]
fn a_dense_cloud_closes_up_and_keeps_its_colours() {
    let rows: Vec<_> =
        (0..14_400).map(|n| format!("{} {} 0 {} 0 0", n % 120, n / 120, 255 * (n % 2))).collect();
    let rows: Vec<_> = rows.iter().map(String::as_str).chain(["NaN NaN NaN 0 0 0"]).collect();
    let properties = format!("{XYZ}, uchar red, uchar green, uchar blue");
    let tables = [("vertex", &properties[..], &rows[..]), ("face", INDICES, &[])];
    let part = decode(ply("binary_little_endian", &tables)).parts.remove(0);
    assert_eq!((part.mesh.triangles.len(), part.appearance.shading), (4 * 14_400, Shading::Unlit));
    // A convex solid's mean shadow is a quarter of its area.
    let cover = area(&part.mesh) / 4.0 / 14_400.0;
    assert!((1.0..2.0).contains(&cover) && volume(&part.mesh) > 0.0, "{cover}");
    for solid in part.mesh.vertices.chunks(4) {
        let middle = solid.iter().map(|vertex| vertex.position).sum::<Vec3>() / 4.0;
        assert!(solid.iter().all(|it| it.color[0] == 65535 * (middle.x.round() as u16 % 2)));
    }
}

#[test]
fn a_few_points_are_dots_and_edges_are_thin_rods() {
    let dots = only_mesh(ply("ascii", &[("vertex", XYZ, &SQUARE)]));
    assert!(is_watertight([&dots]) && dots.triangles.len() == 16);
    assert!((1.01..1.03).contains(&dots.bounds().size().x), "{:?}", dots.bounds());

    let edges = ("edge", "int vertex1, int vertex2", &["0 1", "1 2", "3 3"][..]);
    let rods = only_mesh(ply("ascii", &[("vertex", XYZ, &SQUARE), edges]));
    assert!(is_watertight([&rods]) && rods.triangles.len() == 16);
    let section = 0.75 * 3_f64.sqrt() / 300_f64.powi(2);
    assert!((volume(&rods) / section - 2.0).abs() < 0.01, "{}", volume(&rods));
}

#[test]
fn gaussian_splats_are_coloured_points_unless_they_are_compressed() {
    let properties = format!("{XYZ}, float f_dc_0, float f_dc_1, float f_dc_2, float opacity");
    let rows = ["0 0 0 1.7725 0 -9 3", "1 0 0 0 0 0 -5"];
    let model = decode(ply("binary_little_endian", &[("vertex", &properties, &rows)]));
    assert_says(&model.warnings[0], "Gaussian splats are shown as coloured points");
    let mesh = &model.parts[0].mesh;
    assert_eq!(mesh.vertices[0].color.map(|part| part >> 8), [255, 55, 0, 255]);
    assert_eq!(mesh.triangles.len(), 4, "the faint one is left out");
    assert_refused(
        ply("ascii", &[("vertex", "int packed_position", &["1"])]),
        "compressed Gaussian",
    );
}

#[test]
fn mistakes_are_named() {
    let changed = |from: &str, to: &str| text_square().replace(from, to);
    assert_refused(changed("1 1 0", "1 x 0"), "line 12: `x` is not a number");
    assert_refused(changed("1 1 0", "1.0 1"), "line 12: this line has too few numbers");
    assert_refused(changed("2 3", "2 4"), "line 14: this names vertex 4, which does not exist");
    assert_refused(changed("2 3", "2 -1"), "vertex -1");
    assert_refused(changed("1 1 0", "1 1e20 0"), "coordinates must be numbers within");
    assert_refused(changed("float z", "half z"), "line 6: `half` is not a PLY type");
    assert_refused(changed("float z", "float w"), "no x, y and z");
    assert_refused(changed("face 1", "face 2"), "it claims 2 of `face`, but holds 1");
    assert_refused(changed("vertex 4", "vertex 4000000000000"), "but has room for 5");
    assert_refused(changed("end_header", "end"), "no `end_header`");
}
