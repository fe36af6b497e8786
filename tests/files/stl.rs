//! What STL files mean.

use crate::support::*;
use lissom::glam::Vec3;

const FACET: &str = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.0E+000 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

#[test]
fn a_cylinder_is_smooth_round_its_side_and_sharp_at_its_rims() {
    for header in ["", "solid looks like text\nfacet normal"] {
        let mesh = only_mesh(binary_stl(header, &prism(12, 1.0, 5.0)));
        assert_eq!((mesh.triangles.len(), mesh.vertices.len()), (48, 2 * 12 + 2 * 13));
        for (number, triangle) in mesh.triangles.iter().enumerate() {
            for vertex in triangle.map(|index| mesh.vertices[index as usize]) {
                let outward = vertex.position.with_y(0.0);
                assert_near(vertex.normal, [outward, outward, -Vec3::Y, Vec3::Y][number % 4]);
            }
        }
    }
}

#[test]
fn text_is_read_in_any_case_with_any_line_ends_and_many_solids() {
    let clean = format!("solid a\n{FACET}{FACET}endsolid a\n");
    let expected = only_mesh(&clean);
    assert_eq!(area(&expected), 1.0);
    for variant in [
        format!("\u{feff}solid\n{FACET}endsolid\nsolid\tb\n{FACET}endsolid"),
        clean.replace('.', ","),
        clean.to_uppercase().replace('\n', "\r\n"),
        clean.replace("0 0 1", "-1.#IND00 nan nan").replace('\n', "\r"),
    ] {
        assert_eq!(only_mesh(&variant), expected, "{variant}");
    }
}

#[test]
fn short_and_lying_files_are_refused() {
    let whole = binary_stl("solid part", &prism(4, 1.0, 1.0));
    assert_refused(&whole[..whole.len() - 1], "claims 16 triangles but holds 15");
    let mut lying = whole.clone();
    lying[80..84].copy_from_slice(&u32::MAX.to_le_bytes());
    assert_refused(&lying, "claims 4294967295 triangles");
    lying[80..84].copy_from_slice(&9_u32.to_le_bytes());
    assert_refused(lying, "claims 9 triangles but holds 16");
    assert_eq!(only_mesh([&whole[..], &[0; 200]].concat()), only_mesh(&whole), "padded");
    assert_refused(format!("solid a\n{FACET}endsolid\nsolid b\n{FACET}"), "cut short");
    assert_refused(format!("solid a\n{}endsolid\n", FACET.replace("1.0E+000", "x")), "line 5: `x`");
    let square = FACET.replace("endloop", "vertex 1 1 0\nendloop");
    assert_refused(
        format!("solid\n{square}endsolid"),
        "line 7: this line should begin with `endloop`",
    );
}
