//! What 3MF files mean.

use crate::fuzzed::PRUSA_VOLUMES;
use crate::support::*;
use crate::writers::*;
use lissom::document::{Alpha, Wrap};
use lissom::files;
use lissom::glam::{Vec2, Vec3};

const ITEM: &str = r#"<item objectid="1"/>"#;

fn wedge(attributes: &str) -> String {
    model_part(attributes, &format!(r#"<object id="1">{WEDGE}</object>"#), ITEM)
}

#[test]
fn a_part_stands_upright_in_metres() {
    for (unit, metres) in [("", 0.001), (r#"unit="inch""#, 0.0254), (r#"unit="meter""#, 1.0)] {
        let mesh = only_mesh(three_mf(format!("\u{feff}{}", wedge(unit)), &[]));
        assert_near(mesh.bounds().min / metres, [0.0, 0.0, -20.0]);
        assert_near(mesh.bounds().max / metres, [10.0, 30.0, 0.0]);
        assert!((volume(&mesh) / f64::from(metres).powi(3) - 1000.0).abs() < 0.01);
    }
    let folder = Folder::new();
    let opened =
        files::open(folder.write("a.3MF", zip(&[("3D/3dmodel.model", wedge("").as_bytes())])));
    assert!(is_watertight([&*opened.unwrap().models.values().next().unwrap().parts[0].mesh]));
}

#[test]
fn components_are_placed_from_other_parts_and_mirrored_ones_face_outward() {
    let objects =
        format!(r#"<object id="1">{WEDGE}</object><object id="2" type="other">{WEDGE}</object>"#);
    let inner = model_part("", &objects, "");
    let assembly = r#"<object id="1"><components>
        <component p:path="/3D/Objects/object_1.model" objectid="1"/>
        <component p:path="/3D/Objects/object_1.model" objectid="2" transform="9 0 0 0 9 0 0 0 9 0 0 0"/>
        <component p:path="/3D/Objects/object_1.model" objectid="1" transform="-2 0 0 0 1 0 0 0 1 -5 0 0"/>
        </components></object>"#;
    let turned = r#"<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 100 0 7"/>"#;
    let root = model_part(r#"unit="meter" requiredextensions="p""#, assembly, turned);
    let mesh = only_mesh(three_mf(root, &[("3D/Objects/object_1.model", inner.as_bytes())]));
    assert_near(mesh.bounds().min, [80.0, 7.0, -10.0]);
    assert_near(mesh.bounds().max, [100.0, 37.0, 25.0]);
    assert!(is_watertight([&mesh]) && (volume(&mesh) - 3000.0).abs() < 0.01, "{}", volume(&mesh));
}

#[test]
fn colours_and_textures_go_by_the_object_the_triangle_and_the_corner() {
    let mesh = WEDGE
        .replace(r#"v3="1""#, r#"v3="1" pid="3" p1="0" p2="1" p3="0""#)
        .replace(r#"v2="1" v3="3""#, r#"v2="1" v3="3" p1="1""#)
        .replace(r#"v3="2""#, r#"v3="2" pid="5" p1="0" p2="1" p3="1""#);
    let resources = format!(
        r##"<basematerials id="2"><base displaycolor="#FF000000"/><base displaycolor="#00ff0080"/></basematerials>
        <m:colorgroup id="3"><m:color color="#0000FF"/><m:color color="#808080FF"/></m:colorgroup>
        <m:texture2d id="4" path="/3D/Textures/a.png" tilestylev="clamp"/>
        <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.5"/></m:texture2dgroup>
        <object id="1" pid="2" pindex="0">{mesh}</object>"##
    );
    let file = three_mf(model_part("", &resources, ITEM), &[("3D/Textures/a.png", &png([7; 4]))]);
    let [colored, glass, textured] = &decode(file).parts[..] else { panic!("three parts") };
    let colors = |mesh: &lissom::geometry::Mesh, triangle: usize| {
        mesh.triangles[triangle].map(|at| mesh.vertices[at as usize].color.map(|part| part >> 8))
    };
    assert_eq!(colors(&colored.mesh, 0), [[0, 0, 255, 255], [55, 55, 55, 255], [0, 0, 255, 255]]);
    assert_eq!(colors(&colored.mesh, 1), [[255, 0, 0, 255]; 3], "an alpha of zero is opaque");
    assert_eq!(
        (colors(&glass.mesh, 0), glass.appearance.alpha),
        ([[0, 255, 0, 128]; 3], Alpha::Blend)
    );
    let texture = textured.appearance.color_texture.as_ref().unwrap();
    assert_eq!((texture.image.rgba[0], texture.wrap), (7, [Wrap::Repeat, Wrap::Clamp]));
    assert_eq!(textured.mesh.vertices[1].uv, Vec2::new(1.0, 0.5));
}

#[test]
fn prusaslicers_modifiers_are_not_shown_and_its_paint_is_a_warning() {
    let volumes = br#"<config><object id="1">
        <volume firstid="0" lastid="0"><metadata type="volume" key="volume_type" value="ModelPart"/></volume>
        <volume firstid="1" lastid="3"><metadata type="volume" key="volume_type" value="SupportBlocker"/></volume>
        </object></config>"#;
    let painted = wedge("").replace(r#"v3="1""#, r#"v3="1" slic3rpe:mmu_segmentation="8""#);
    let model = decode(three_mf(painted, &[(PRUSA_VOLUMES, volumes)]));
    let normals: Vec<_> = model.parts[0].mesh.vertices.iter().map(|it| it.normal).collect();
    assert_eq!(normals, [-Vec3::Y; 3]);
    assert_says(&model.warnings[0], "painted");
}

/// A few kilobytes in which each of `depth` objects uses the one before it ten times.
pub fn much_used_wedge(depth: u32) -> Vec<u8> {
    let uses = |id: u32| format!(r#"<component objectid="{}"/>"#, id + 1).repeat(10);
    let object =
        |id| format!(r#"<object id="{id}"><components>{}</components></object>"#, uses(id));
    let objects: String = (1..=depth).map(object).collect();
    let last = format!(r#"<object id="{}">{WEDGE}</object>"#, depth + 1);
    three_mf(model_part("", &(objects + &last), ITEM), &[])
}

#[test]
fn mistakes_are_named() {
    let changed = |from: &str, to: &str| three_mf(wedge("").replace(from, to), &[]);
    assert_refused(changed(r#"v3="3""#, r#"v3="4""#), "uses vertex 4 of a mesh that has 4");
    assert_refused(changed("2e1", "far"), "a `vertex` in it has `far` for its `y`");
    assert_refused(changed("2e1", "NaN"), "coordinates must be numbers");
    assert_refused(changed(r#"objectid="1""#, r#"objectid="9""#), "object 9, which does not exist");
    assert_refused(changed("<item", r#"<item p:path="/x.model""#), "`x.model` is missing");
    assert_refused(changed("<item", r#"<item transform="1 0 0""#), "not 12 numbers");
    assert_refused(changed("<mesh>", r#"<component objectid="1"/><mesh>"#), "holds itself");
    assert_refused(changed("</model>", ""), "cut short");
    assert_refused(three_mf(wedge(r#"unit="cubit""#), &[]), "unknown unit `cubit`");
    let lattice = wedge(r#"requiredextensions="b" xmlns:b="http://example.org/beamlattice/2017""#);
    assert_refused(
        three_mf(lattice, &[]),
        "needs the 3MF extension http://example.org/beamlattice",
    );
    assert_refused(zip(&[("scene.gltf", b"{}")]), "archive, and not 3MF; unpack it");
    assert_eq!(only_mesh(much_used_wedge(2)).triangles.len(), 400);
    assert_refused(much_used_wedge(30), "triangles, but the limit is");
}
