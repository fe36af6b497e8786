//! Exports read back as what was written.

use crate::support::*;
use lissom::files::{self, Solid};
use lissom::geometry::Mesh;
use lissom::glam::{Affine3A, Quat, Vec2, Vec3};

fn solid(name: &str, mesh: Mesh) -> Solid {
    Solid::new(name, mesh, Default::default())
}

#[test]
fn each_format_keeps_every_bit_of_a_closed_solid() {
    let mut mesh = prism(7, 1.0 / 3.0, 1e-3);
    mesh.transform(&Affine3A::from_rotation_translation(
        Quat::from_rotation_x(1.0),
        Vec3::X * 12.345_678,
    ));
    let solids = [
        solid("a\nv 9 9 9 \\", mesh.clone()),
        solid("empty", Mesh::default()),
        solid("", prism(3, 1e-7, 1.0)),
    ];
    let expected: Vec<_> = solids.iter().flat_map(|solid| solid.mesh.corners()).collect();
    let folder = Folder::new();
    for name in ["out.glb", "out.OBJ", "out.stl"] {
        files::export(&solids, folder.path(name)).unwrap();
        let read = only_mesh(std::fs::read(folder.path(name)).unwrap());
        assert_eq!(read.corners().collect::<Vec<_>>(), expected, "{name}");
        assert!(is_watertight([&read]) && volume(&read) > 0.0, "{name}");
    }

    let obj = folder.read("out.OBJ");
    assert_eq!(
        obj.lines().filter(|line| line.starts_with("v ")).count(),
        16 + 8,
        "positions are shared"
    );
    for face in obj.lines().filter_map(|line| line.strip_prefix("f ")) {
        let indices: Vec<u32> =
            face.split([' ', '/']).map(|index| index.parse().unwrap()).collect();
        assert!(indices.len() == 9 && !indices.contains(&0), "{face}");
    }
    assert_near(only_mesh(obj).vertices[0].normal, mesh.vertices[0].normal);
}

#[test]
fn the_parts_of_one_object_share_their_positions() {
    let whole = prism(4, 1.0, 1.0);
    let part = |half: &[[u32; 3]]| solid("a", Mesh { triangles: half.into(), ..whole.clone() });
    let folder = Folder::new();
    files::export(
        &[part(&whole.triangles[..5]), part(&whole.triangles[5..])],
        folder.path("a.obj"),
    )
    .unwrap();
    let count =
        |start: &str| folder.read("a.obj").lines().filter(|line| line.starts_with(start)).count();
    assert_eq!((count("o "), count("v "), count("f ")), (1, 10, 16));
}

#[test]
fn glb_keeps_materials_and_which_way_is_up_in_a_texture() {
    let part = decode(rich_gltf().glb()).parts.remove(0);
    let from_gltf = Solid::new("a", Mesh::clone(&part.mesh), part.appearance);
    let mut v_up = from_gltf.clone();
    std::sync::Arc::make_mut(&mut v_up.appearance).v_runs_down = false;
    for vertex in &mut v_up.mesh.vertices {
        (vertex.uv, vertex.dv) = (Vec2::new(vertex.uv.x, 1.0 - vertex.uv.y), -vertex.dv);
    }
    for solid in [from_gltf, v_up] {
        let read = decode(files::encode_glb(&[solid]).unwrap()).parts.remove(0);
        crate::gltf::assert_rich(&read.appearance);
        assert_eq!(read.mesh, part.mesh);
    }
}

#[test]
fn an_export_that_cannot_be_made_leaves_the_old_file() {
    let folder = Folder::new();
    let (path, mut mesh) = (folder.write("out.stl", "old"), prism(3, 1.0, 1.0));
    assert_says(
        files::export(&[solid("a", mesh.clone())], folder.path("out.ply")).unwrap_err(),
        ".glb, .obj or .stl",
    );
    assert_says(files::export(&[], &path).unwrap_err(), "nothing to export");
    mesh.vertices[5].position.x = f32::INFINITY;
    assert_says(files::export(&[solid("a", mesh)], &path).unwrap_err(), "not finite");
    assert_eq!((folder.read("out.stl"), folder.names().len()), ("old".into(), 1));
}

#[test]
fn glb_keeps_paint_as_a_texture_or_else_as_its_mean_colour() {
    use lissom::document::{Appearance, Color};
    use lissom::geometry::pattern::{Paint, paint_color};
    let exported = |settings: &str| {
        let paint: Paint = toml::from_str(settings).unwrap();
        let mut look = Appearance::default();
        (look.color, look.paint) = (Vec3::ONE.extend(1.0), Some(paint.clone()));
        let mut solid = Solid::new("a", prism(3, 1.0, 1.0), look.into());
        solid.time = 2.5;
        (paint, decode(files::encode_glb(&[solid]).unwrap()).parts.remove(0).appearance)
    };
    let (paint, look) = exported("pattern = { frequency = 3, animating = true }");
    let (image, mut rows) = (&look.color_texture.as_ref().unwrap().image, Vec::new());
    paint.pack(2.5, &mut rows);
    for (x, y) in [(10, 20), (300, 100), (200, 480)] {
        let from_top = (Vec3::new(x as f32, y as f32, 0.0) + 0.5) / image.width as f32;
        let expected =
            paint_color(&rows, from_top.with_y(1.0 - from_top.y).with_z(0.0), Vec3::ZERO);
        assert_eq!(
            image.rgba[4 * (y * image.width + x) as usize..][..3],
            Color::from_linear(expected).0
        );
    }
    let (_, look) = exported("pattern.at = 'position'\nramp = ['#f00', '#800']");
    assert!(
        look.color_texture.is_none() && (0.4..0.7).contains(&look.color.x) && look.color.y == 0.0
    );
}

#[cfg(feature = "render")]
#[test]
fn glb_keeps_colours_along_a_path_as_vertex_colours_that_only_a_given_colour_dims() {
    for (shape, material, factor) in
        [("tube", "", Vec3::ONE), ("ribbon", "color = '#ff0'", Vec3::ONE.with_z(0.0))]
    {
        let text = format!("[[object]]\n{shape}.colors = ['#f00', '#0f0', '#00f']\n{material}");
        let (opened, folder) = (files::parse(&text, "test.toml", ".").unwrap(), Folder::new());
        lissom::scene::Scene::at(&opened, 0.0).export(folder.path("a.glb")).unwrap();
        let part = decode(std::fs::read(folder.path("a.glb")).unwrap()).parts.remove(0);
        assert_eq!(part.appearance.color.truncate(), factor);
        for (height, color) in [(0.0, [1, 0, 0, 1]), (0.5, [0, 1, 0, 1]), (1.0, [0, 0, 1, 1])] {
            let ring = part.mesh.vertices.iter().filter(|it| (it.position.y - height).abs() < 1e-5);
            let found: std::collections::BTreeSet<_> = ring.map(|it| it.color).collect();
            assert_eq!(found, [color.map(|part| part * u16::MAX)].into(), "{shape} at {height}");
        }
    }
}
