//! What OBJ and MTL files mean.

use crate::support::*;
use lissom::document::{Alpha, Wrap};
use lissom::files;
use lissom::glam::{Vec2, Vec3, Vec4};

#[test]
fn a_concave_face_keeps_its_area_and_side_from_any_corner() {
    let outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
    let vertices: String = outline.iter().map(|(y, z)| format!("v 5 {y} {z}\n")).collect();
    for start in 0..8 {
        for (step, normal) in [(1, Vec3::X), (7, -Vec3::X)] {
            let face: String = (0..8).map(|n| format!(" {}", (start + n * step) % 8 + 1)).collect();
            let mesh = only_mesh(format!("{vertices}f{face}"));
            assert_eq!(area(&mesh), 7.0);
            mesh.vertices.iter().for_each(|vertex| assert_near(vertex.normal, normal));
        }
    }
}

#[test]
fn the_ways_that_exporters_write_mean_the_same() {
    let clean = only_mesh(TRIANGLE_OBJ);
    let variants: [&[u8]; 10] = [
        b"v 0,0 0,0 0,0\nv 1,0 0,0 0,0\nv 0,0 1,0 0,0\nf 1 2 3\n",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn -1.#IND00 nan 1\nvt 1.#QNAN 0\nf 1/1/1 2/1/1 3/1/1\n",
        b"\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3",
        b"v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
        b"# caf\xe9 C:\\models\\\n  v\t0 0 0 # first\nv 1.0e0 0 0\nv 0 +1. 0\n\ng \xe9\nf 1 2 3 # last\n",
        b"v 0 0 0\nv 1 \\\r\n 0 0\nv 0 1 0\nf 1 \\\n2 \\\n3\n",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 9 9 9\n",
        b"v 0 0 0 1\nv 1 0 0 1\nv 0 1 0 1\nvt 0\nf 1/1 2/1 3/1\n",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nl 4\nusemtl\nusemtl none\nf 1 2 3\n",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 0\nf 1//1 2//1 3//1\n",
    ];
    for variant in variants {
        assert_eq!(only_mesh(variant), clean, "{}", variant.escape_ascii());
    }
}

#[test]
fn attributes_that_only_some_faces_or_vertices_have_stay_in_place() {
    let mesh = only_mesh(
        "v 0 0 0\nv 1 0 0 1 0 0.5\nv 0 1 0\nvt 0.25 0.75\nvn 0 3 0\nf 1 2 3\nf 1/1/1 2/1/1 3/1/1\nf 1 2 3\n",
    );
    let (given, made): (Vec<_>, Vec<_>) =
        mesh.vertices.into_iter().partition(|v| v.normal == Vec3::Y);
    assert_eq!(given.iter().map(|v| v.uv).collect::<Vec<_>>(), [Vec2::new(0.25, 0.75); 3]);
    assert!(!made.is_empty() && made.iter().all(|v| (v.normal, v.uv) == (Vec3::Z, Vec2::ZERO)));
    assert_eq!(given[0].color, [65535; 4]);
    assert_eq!(
        given[1].color.map(|part| part >> 8),
        [255, 0, 55, 255],
        "sRGB 0.5 is 0.214 of the light"
    );
}

#[test]
fn mistakes_name_their_line() {
    assert_refused("v 0 0 0\r\rv 1m 0 0\r", "line 3: `1m` is not a number");
    assert_refused("v 0 0 0\nv 1 0", "line 2: `v` needs 3 numbers, but has 2");
    assert_refused(format!("{TRIANGLE_OBJ}f 1 2"), "line 5: the file is cut short");
    for face in [
        "f 1 2 4",
        "f 0 1 2",
        "f 1 2 -4",
        "f 1/-1 2/-1 3/-1",
        "f 1 2 x",
        "f 1 2 99999999999999999999",
    ] {
        assert_refused(format!("{TRIANGLE_OBJ}{face}\nf 1 2 3\n"), "line 5");
    }
    assert_refused("v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "line 1: `nan`");
    assert_refused("v 0 0 0\n", "no triangles");
}

#[test]
fn a_mistake_in_a_models_text_has_its_file_line_and_column() {
    let folder = Folder::new();
    for (name, text, place) in [
        ("a.obj", "v 0 0 0\r\nv 1 x 0\r\n", "2:5"),
        ("b.obj", "v 0 0 0\nf 1 1 7\nf 1 1 1\n", "2:7"),
        ("c.stl", "solid\nfacet normal 0 0 1\nouter loop\n  vertex 0 0\n", "4:3"),
        ("d.gltf", "{\n  \"asset\": {},,\n}", "2:15"),
    ] {
        let path = folder.write(name, text);
        let start = format!("{}:{place}: ", path.display());
        let alone = files::open(&path).unwrap_err().to_string();
        assert!(alone.starts_with(&start) && alone.ends_with('^'), "{alone}");
        let scene = format!("[[object]]\nmodel = '{name}'");
        let inside = files::parse(&scene, "s.toml", path.parent().unwrap()).unwrap_err();
        assert_says(inside, &format!("s.toml:2:9: {start}"));
    }
}

#[test]
fn materials_are_found_and_converted() {
    let folder = Folder::new();
    folder.write("looks/Maps/Wood Grain.PNG", png([200, 100, 0, 255]));
    folder.write("normals.png", png([128, 128, 255, 255]));
    folder.write("looks/heights.png", png([9, 9, 9, 255]));
    folder.write(
        "looks/my looks.mtl",
        "\u{feff}newmtl grey glass\r\n\tKd 0,5 # grey\r\nNs 250\r\nTr 0.75\r\nbump heights.png\r\n\
         newmtl wood\nKd 0 0 0\nPm 1\nNs shiny\nmap_Kd -s 1 1 1 -clamp on maps\\wood grain.png\n\
         map_Bump -bm 0.5 C:\\Users\\artist\\normals.png\nmap_Ke gone.png\n",
    );
    let obj = format!(
        "usemtl grey glass\n{TRIANGLE_OBJ}usemtl wood\nf 1 2 3\nmtllib looks\\my looks.mtl gone.mtl\n"
    );
    let opened = files::open(folder.write("chair.OBJ", obj)).unwrap();
    let [glass, wood] = &opened.models.values().next().unwrap().parts[..] else {
        panic!("two parts")
    };
    let (glass, wood) = (&glass.appearance, &wood.appearance);
    assert_eq!(
        (glass.color, glass.roughness, glass.alpha),
        (Vec4::new(0.5, 0.5, 0.5, 0.25), 0.5, Alpha::Blend)
    );
    assert!(glass.normal_texture.is_none());
    assert_eq!((wood.color, wood.metallic, wood.normal_strength), (Vec4::ONE, 1.0, 0.5));
    let texture = wood.color_texture.as_ref().unwrap();
    assert_eq!((texture.image.rgba[0], texture.wrap), (200, [Wrap::Clamp; 2]));
    assert!(wood.normal_texture.is_some() && !wood.v_runs_down);
    assert_eq!(opened.warnings.len(), 4, "{:?}", opened.warnings);
    for (warning, about) in opened.warnings.iter().zip(["gone.mtl", "heights", "gone.png", "shiny"])
    {
        assert_says(warning, about);
    }
}

#[test]
fn a_material_that_its_file_lacks_is_a_warning() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl Material #1\n");
    let faces = ["Material #1", "(null)", "oak"].map(|name| format!("usemtl {name}\nf 1 2 3\n"));
    let obj = folder.write("a.obj", format!("mtllib a.mtl\n{TRIANGLE_OBJ}{}", faces.concat()));
    let [warning] = &files::open(obj).unwrap().warnings[..] else { panic!("one warning") };
    assert_says(warning, "lacks `oak`");
}

#[test]
fn points_and_lines_are_solids_in_parts_of_their_own_with_their_materials() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\n");
    let obj = format!("mtllib a.mtl\n{TRIANGLE_OBJ}v 0 0 3\np 4 1\nusemtl red\nl 1/1 -1 \\\n2\n");
    let opened = files::open(folder.write("a.obj", obj)).unwrap();
    let [_, points, lines] = &opened.models.values().next().unwrap().parts[..] else {
        panic!("three parts")
    };
    assert_eq!([points, lines].map(|part| part.mesh.triangles.len()), [8, 16]);
    assert!(is_watertight([&*points.mesh, &*lines.mesh]) && volume(&lines.mesh) > 0.0);
    assert!(lines.mesh.bounds().max.abs_diff_eq(Vec3::new(1.0, 0.0, 3.0), 0.011));
    assert_eq!(lines.appearance.color, Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert_says(&decode(format!("{TRIANGLE_OBJ}l 1 4")).warnings[0], "vertices do not exist");
}

#[test]
fn vertices_alone_are_a_cloud_with_their_colours_and_normals() {
    let model = decode("vn 0 2 0\nv 0 0 0 255 0 0\nvn 1 0 0\nv 1 0 0 0 0 255\n");
    assert_says(&model.warnings[0], "no faces");
    let seen: Vec<_> =
        model.parts[0].mesh.vertices.iter().map(|v| (v.normal, v.color[0])).collect();
    assert_eq!(seen, [[(Vec3::Y, 65535); 4], [(Vec3::X, 0); 4]].concat());
}

#[test]
fn a_corner_that_encloses_nothing_leaves_no_vertex_behind() {
    let mesh = only_mesh("v 0 0 0\nv 2 0 0\nv 2 0 0\nv 1 1 0\nv 1 3 0\nf 1 2 3 4 5\n");
    assert_eq!(area(&mesh), 2.0);
    assert!(mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
}
