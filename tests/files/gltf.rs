//! What sound glTF files mean.

use crate::support::*;
use lissom::document::{Alpha, Appearance, Shading, Wrap};
use lissom::files::{self, Progress};
use lissom::glam::{Vec2, Vec3, Vec4};
use serde_json::json;

fn corners(file: &Gltf) -> Vec<[Vec3; 3]> {
    only_mesh(file.glb()).corners().collect()
}

#[test]
fn no_indices_and_no_normals_loads_flat_shaded() {
    let folded = [TRIANGLE, [0., 0., 0., 0., 1., 0., 0., 0., 1.]].concat();
    let mesh = only_mesh(Gltf::new(&folded).glb());
    let normals: Vec<_> =
        mesh.triangles.iter().map(|t| t.map(|i| mesh.vertices[i as usize].normal)).collect();
    assert_eq!(normals, [[Vec3::Z; 3], [Vec3::X; 3]]);
}

#[test]
fn shared_vertices_without_normals_are_split_only_at_folds() {
    let mut file = Gltf::new(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0., 0., 0., 1.]);
    file.indices(&[0, 1, 2, 1, 3, 2, 0, 2, 4]);
    let mesh = only_mesh(file.glb());
    assert_eq!(mesh.vertices.len(), 7);
    assert!(mesh.triangles[2].iter().all(|&i| mesh.vertices[i as usize].normal == Vec3::X));
}

#[test]
fn strips_and_fans_face_one_way_and_lines_are_a_part_of_their_own() {
    let strip = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0., 0., 2., 0.];
    let fan = [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0., -1., 1., 0.];
    for (mode, positions) in [(5, strip), (6, fan)] {
        let mut file = Gltf::new(&positions);
        file.json["meshes"][0]["primitives"] = json!([
            { "attributes": { "POSITION": 0 }, "mode": mode }, { "attributes": { "POSITION": 0 }, "mode": 3 },
        ]);
        let model = decode(file.glb());
        assert_eq!(area(&model.parts[0].mesh), 1.5);
        assert!(model.parts[0].mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
        assert_eq!((model.parts[1].mesh.triangles.len(), model.warnings.len()), (4 * 8, 0));
    }
}

#[test]
fn points_and_each_kind_of_line_become_closed_solids_where_they_are() {
    for (mode, solids) in [(0, 4), (1, 2 * 2), (2, 4 * 2), (3, 3 * 2)] {
        let mut file = Gltf::new(&[0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]);
        (file.primitive()["mode"], file.json["nodes"][0]["translation"]) =
            (json!(mode), json!([0, 0, 5]));
        let mesh = only_mesh(file.glb());
        assert!(
            mesh.triangles.len() == 4 * solids && is_watertight([&mesh]) && volume(&mesh) > 0.0
        );
        assert!(mesh.bounds().max.distance(Vec3::new(1., 1., 5.)) < 0.02, "{mode}");
        file.indices(&[0, 9]);
        assert_refused(file.glb(), "uses vertex 9");
    }
}

#[test]
fn nested_nodes_are_flattened_and_a_mirrored_one_still_faces_out() {
    let mut file = Gltf::new(&TRIANGLE);
    file.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(3));
    file.json["nodes"] = json!([
        { "translation": [0, 0, 5], "children": [1, 2] },
        { "mesh": 0, "scale": [-2, 1, 1] },
        { "mesh": 0, "matrix": [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 7, 0, 0, 1] },
        { "mesh": 0 },
    ]);
    file.json["scenes"] = json!([{ "nodes": [0] }, { "name": "empty" }]);
    let mesh = only_mesh(file.glb());
    assert_eq!(mesh.triangles.len(), 2);
    for (([a, b, c], triangle), normal) in
        mesh.corners().zip(&mesh.triangles).zip([Vec3::Z, Vec3::X])
    {
        assert_near((b - a).cross(c - a).normalize(), normal);
        assert_near(mesh.vertices[triangle[0] as usize].normal, normal);
    }
    assert_near(mesh.bounds().min, [-2., 0., 4.]);
    assert_near(mesh.bounds().max, [7., 1., 5.]);
}

#[test]
fn sparse_interleaved_and_quantised_positions_are_read() {
    let expected = corners(&Gltf::new(&TRIANGLE));

    let mut sparse = Gltf::new(&[0.; 9]);
    let (indices, values) =
        (sparse.view(&[1, 2]), sparse.view(bytemuck::cast_slice(&TRIANGLE[3..])));
    sparse.json["accessors"][0]["sparse"] = json!({
        "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values },
    });
    assert_eq!(corners(&sparse), expected);
    sparse.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(corners(&sparse), expected);

    let mut packed = Gltf::new(&[]);
    let shorts: [i16; 12] = [9, 0, 0, 0, 9, -32768, 0, 0, 9, 0, -32767, 0];
    let accessor = packed.accessor(bytemuck::cast_slice(&shorts), 5122, "VEC3", 3);
    packed.primitive()["attributes"]["POSITION"] = json!(accessor);
    packed.json["accessors"][accessor]["normalized"] = json!(true);
    packed.json["accessors"][accessor]["byteOffset"] = json!(2);
    packed.json["bufferViews"][accessor]["byteStride"] = json!(8);
    packed.json["nodes"][0]["scale"] = json!([-1, -1, 1]);
    packed.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_eq!(corners(&packed), expected);
}

#[test]
fn unused_vertices_are_dropped() {
    let mut file = Gltf::new(&[&TRIANGLE[..6], &[f32::NAN; 300], &TRIANGLE[6..]].concat());
    file.indices(&[102, 0, 1]);
    assert_eq!(corners(&file), [[Vec3::Y, Vec3::ZERO, Vec3::X]]);
}

#[test]
fn morphs_and_skins_take_their_default_pose() {
    let mut file = Gltf::new(&TRIANGLE);
    file.primitive()["targets"] =
        json!([{ "POSITION": file.floats("VEC3", &[0., 0., 4.].repeat(3)) }]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_near(corners(&file)[0][0], [0., 0., 2.]);
    file.json["nodes"][0]["weights"] = json!([0.25]);
    assert_near(corners(&file)[0][0], [0., 0., 1.]);

    let mut file = Gltf::new(&TRIANGLE);
    file.primitive()["attributes"]["JOINTS_0"] =
        json!(file.accessor(&[0, 1, 0, 0].repeat(3), 5121, "VEC4", 3));
    file.attribute("WEIGHTS_0", "VEC4", &[1., 0., 0., 0., 0., 1., 0., 0., 0.5, 0.5, 0., 0.]);
    let bind = |y| lissom::glam::Mat4::from_translation(Vec3::Y * y).to_cols_array();
    let binds = file.floats("MAT4", &[bind(0.), bind(-1.)].concat());
    file.json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [99, 0, 0] },
        { "translation": [0, 0, 1], "children": [2] },
        { "translation": [0, 3, 0] },
    ]);
    assert_eq!(corners(&file), [[[0., 0., 1.], [1., 2., 1.], [0., 2., 1.]].map(Vec3::from)]);
}

/// Also what an export of [`rich_gltf`] must read back as.
pub fn assert_rich(look: &Appearance) {
    assert_eq!(
        (look.color, look.metallic, look.roughness),
        (Vec4::new(0.5, 0.25, 1., 0.75), 0.25, 0.5)
    );
    assert_eq!((look.emission, look.alpha), (Vec3::new(4., 2., 0.), Alpha::Cutout(0.25)));
    assert_eq!((look.normal_strength, look.occlusion_strength, look.two_sided), (2., 0.5, true));
    let Appearance { color_texture, normal_texture, occlusion_texture, emission_texture, .. } =
        look;
    for texture in [
        color_texture,
        normal_texture,
        occlusion_texture,
        emission_texture,
        &look.metallic_roughness_texture,
    ] {
        let texture = texture.as_ref().unwrap();
        assert_eq!((texture.wrap, texture.pixelated), ([Wrap::Clamp, Wrap::Mirror], true));
        assert_eq!(texture.image.rgba[..4], [128, 128, 255, 255]);
        assert!(std::sync::Arc::ptr_eq(&texture.image, &color_texture.as_ref().unwrap().image));
    }
}

#[test]
fn materials_textures_and_vertex_colours_are_read() {
    let progress = Progress::default();
    let model = files::decode_model(&rich_gltf().glb(), &progress).unwrap();
    assert_rich(&model.parts[0].appearance);
    assert_eq!(model.parts[0].mesh.vertices[0].color, [65535, 32768, 0, 65535]);
    assert_eq!((model.warnings.len(), progress.fraction()), (0, 1.0));

    let mut file = Gltf::new(&TRIANGLE);
    file.material(json!({ "extensions": {
        "KHR_materials_unlit": {},
        "KHR_materials_pbrSpecularGlossiness": { "diffuseFactor": [1, 0, 0, 1], "diffuseTexture": { "index": 0 } },
    }}));
    let look = &decode(file.glb()).parts[0].appearance;
    assert_eq!((look.shading, look.color), (Shading::Unlit, Vec4::new(1., 0., 0., 1.)));
    assert!(look.color_texture.is_some());
}

#[test]
fn a_texture_transform_and_its_set_are_applied() {
    let mut file = Gltf::new(&TRIANGLE);
    file.attribute("TEXCOORD_0", "VEC2", &[9.; 6]);
    file.attribute("TEXCOORD_1", "VEC2", &[0., 0., 1., 0., 0., 1.]);
    let transform = json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1 });
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    file.material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": texture }, "normalTexture": texture, "occlusionTexture": { "index": 0 },
    }));
    let model = decode(file.glb());
    for (vertex, uv) in model.parts[0].mesh.vertices.iter().zip([[0., 1.], [0., 0.5], [0.25, 1.]]) {
        assert!(vertex.uv.abs_diff_eq(Vec2::from(uv), 1e-6), "{}", vertex.uv);
    }
    let look = &model.parts[0].appearance;
    assert!(
        look.normal_texture.is_some()
            && look.occlusion_texture.is_some()
            && model.warnings.is_empty()
    );

    file.json["materials"][0]["emissiveTexture"] = json!({ "index": 0, "texCoord": 2 });
    assert_says(&decode(file.glb()).warnings[0], "more than two UV maps");
}

#[test]
fn each_gpu_instance_is_placed_within_its_node_and_counted() {
    let mut file = Gltf::new(&TRIANGLE);
    let half_turn = file.accessor(&[0, 0, 0, 127, 0, 0, 127, 0], 5120, "VEC4", 2);
    let attributes = json!({
        "TRANSLATION": file.floats("VEC3", &[0., 0., 1., 0., 0., 2.]),
        "ROTATION": half_turn,
        "SCALE": file.floats("VEC3", &[1., 1., 1., 3., 3., 3.]),
    });
    let extensions = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    file.json["nodes"] =
        json!([{ "mesh": 0, "translation": [10, 0, 0], "extensions": extensions }]);
    let tips: Vec<_> = corners(&file).iter().map(|triangle| triangle[1].to_array()).collect();
    assert_eq!(tips, [[11., 0., 1.], [7., 0., 2.]]);

    let mut crowd = Gltf::new(&TRIANGLE.repeat(3000));
    let extensions = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    crowd.json["nodes"][0]["extensions"] = extensions;
    assert_refused(crowd.glb(), "at least 27000000 triangles");
}

#[test]
fn derivatives_are_by_the_files_uv_whatever_gives_the_tangent() {
    let mikk = rich_gltf();
    let (mut averaged, mut supplied) = (mikk.clone(), mikk.clone());
    averaged.json["materials"] = json!([{}]);
    supplied.attribute("TANGENT", "VEC4", &[1., 0., 0., 1.].repeat(3));
    for vertex in [mikk, averaged, supplied].iter().flat_map(|file| only_mesh(file.glb()).vertices)
    {
        assert_near(vertex.du, [2., 0., 0.]);
        assert_near(vertex.dv, [0., -2., 0.]);
    }

    let mut turned = rich_gltf();
    turned.attribute("TANGENT", "VEC4", &[0., 1., 0., -1.].repeat(3));
    let vertex = only_mesh(turned.glb()).vertices[0];
    assert_near(vertex.du, [0., 2., 0.]);
    assert_near(vertex.dv, [-2., 0., 0.]);
}

#[test]
fn mikktspace_splits_vertices_where_the_uv_is_mirrored() {
    let mut file = Gltf::new(&[TRIANGLE.as_slice(), &[-1., 0., 0.]].concat());
    file.indices(&[0, 1, 2, 0, 2, 3]);
    file.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
    file.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 0., 0., 1., 1.]);
    file.material(json!({ "normalTexture": { "index": 0 } }));
    let mesh = only_mesh(file.glb());
    for (triangle, du) in mesh.triangles.iter().zip([Vec3::X, -Vec3::X]) {
        for vertex in triangle.map(|index| mesh.vertices[index as usize]) {
            assert_near(vertex.du, du);
            assert_near(vertex.dv, -Vec3::Y);
        }
    }
}

#[test]
fn an_unknown_extension_is_refused_by_name_unless_it_is_optional() {
    let (mut file, extension) = (Gltf::new(&TRIANGLE), "KHR_gaussian_splatting");
    file.json["extensionsUsed"] = json!([extension]);
    assert_eq!(corners(&file).len(), 1);
    file.json["extensionsRequired"] = json!([extension]);
    assert_refused(file.glb(), extension);
}

#[test]
fn whole_numbers_may_have_a_point() {
    let mut file = Gltf::new(&TRIANGLE);
    let clean = only_mesh(file.glb());
    (file.json["scene"], file.json["accessors"][0]["count"]) = (json!(0.0), json!(3.0));
    assert_eq!(only_mesh(file.glb()), clean);
}
