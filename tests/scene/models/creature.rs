//! A small model with every way of moving that glTF has.

use crate::support::Gltf;
use lissom::glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

/// An arm of 2 along x from (0, 1, 0), whose joints are Shoulder, Elbow and Wrist. A prop hangs from
/// the wrist, a ball grows from nothing as it flies, and a plate stands still.
pub fn creature() -> Gltf {
    let rim = [[0.1, 0.1], [-0.1, 0.1], [-0.1, -0.1], [0.1, -0.1]];
    let rings = (0..9).flat_map(|ring| rim.map(|[y, z]| vec3(0.25 * ring as f32, y, z)));
    let arm: Vec<Vec3> = rings.collect();
    // The mesh is in other units than the skeleton, as an exporter's often is.
    let numbers =
        |of: &dyn Fn(Vec3) -> Vec3| Vec::from_iter(arm.iter().flat_map(|it| of(*it).to_array()));
    let mut file = Gltf::new(&numbers(&|it| it * 100.0));
    file.attribute("NORMAL", "VEC3", &numbers(&|it| it.with_x(0.0).normalize()));
    let quad = |at: u16| [at, at / 4 * 4 + (at + 1) % 4, at / 4 * 4 + (at + 1) % 4 + 4, at + 4];
    file.indices(&Vec::from_iter((0..32).map(quad).flat_map(|[a, b, c, d]| [a, b, c, a, c, d])));

    for (set, joints) in [[0, 1, 2, 3], [4, 5, 0, 0]].into_iter().enumerate() {
        let weights = |it: &Vec3| {
            let lower = ((it.x - 0.75) * 2.0).clamp(0.0, 1.0);
            [[0.8 * (1.0 - lower), 0.8 * lower, 0.05, 0.05], [0.05, 0.05, 0.0, 0.0]][set]
        };
        let joints = file.accessor(&joints.repeat(arm.len()), 5121, "VEC4", arm.len());
        file.primitive()["attributes"][format!("JOINTS_{set}")] = json!(joints);
        file.attribute(
            &format!("WEIGHTS_{set}"),
            "VEC4",
            &Vec::from_iter(arm.iter().flat_map(weights)),
        );
    }
    let bind = |x: f32| {
        (Mat4::from_translation(Vec3::X * -x) * Mat4::from_scale(Vec3::splat(0.01))).to_cols_array()
    };
    let binds = file.floats("MAT4", &[0.0, 1.0, 2.0, 0.0, 0.0, 0.0].map(bind).concat());
    file.json["skins"] = json!([{ "joints": [1, 2, 3, 7, 8, 9], "inverseBindMatrices": binds }]);
    let swell = file.floats("VEC3", &numbers(&|it| it.with_x(0.0) * 200.0 * (1.0 - it.x).max(0.0)));
    let tilt = file.floats("VEC3", &numbers(&|it| Vec3::X * 0.3 * f32::from(it.x < 1.0)));
    let sag = file.floats("VEC3", &numbers(&|it| Vec3::Y * -7.0 * it.x * it.x));
    file.primitive()["targets"] =
        json!([{ "POSITION": swell, "NORMAL": tilt }, { "POSITION": sag }]);
    file.json["meshes"][0]["weights"] = json!([0.0, 0.25]);

    let [a, b, c, d] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|it| (it * 0.3).to_array());
    let solid = file.floats("VEC3", [a, c, b, a, b, d, a, d, c, b, c, d].as_flattened());
    let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": solid }, "material": material }] });
    file.json["meshes"].as_array_mut().unwrap().extend([mesh(0), mesh(1)]);
    let paint = |color| json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 } });
    file.json["materials"] = json!([paint([0.9, 0.4, 0.1, 1.0]), paint([0.1, 0.3, 0.8, 1.0])]);
    file.primitive()["material"] = json!(0);
    file.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
        { "name": "Shoulder", "translation": [0, 1, 0], "children": [2, 7, 8, 9] },
        { "name": "Elbow", "translation": [1, 0, 0], "rotation": Quat::from_rotation_y(0.2), "children": [3] },
        { "name": "Wrist", "translation": [1, 0, 0], "children": [4] },
        { "name": "Prop", "mesh": 1, "translation": [0.1, 0, 0], "scale": [1, -1, 1] },
        { "name": "Ball", "mesh": 1, "translation": [0.5, 0.3, 0], "scale": [0, 0, 0] },
        { "name": "Plate", "mesh": 2, "scale": [3, 0.2, 3] },
        {}, {}, { "translation": [0, 0.1, 0] },
    ]);
    file.json["scenes"][0]["nodes"] = json!([0, 1, 5, 6]);

    let turns = [0.0, 1.5, -0.5].map(|angle| Quat::from_rotation_z(angle).to_array());
    let flight = [[0.; 3], [0.5, 0.3, 0.], [0., 2., 0.], [1., 0., 1.], [1.5, 0.5, 0.5], [0.; 3]];
    let wave = clip(
        &mut file,
        "Wave",
        &[
            (2, "rotation", "LINEAR", &[0.0, 0.5, 2.0], turns.as_flattened()),
            (5, "translation", "CUBICSPLINE", &[0.25, 1.75], flight.as_flattened()),
            (5, "scale", "STEP", &[0.0, 0.3], &[0., 0., 0., 1., 2., 1.]),
        ],
    );
    let swell =
        clip(&mut file, "Swell", &[(0, "weights", "LINEAR", &[0.0, 1.0], &[0., 0., 1., -0.5])]);
    file.json["animations"] = json!([wave, swell]);
    file
}

/// A node, a path, an interpolation, times and values.
type Channel<'a> = (usize, &'a str, &'a str, &'a [f32], &'a [f32]);

pub fn clip(file: &mut Gltf, name: &str, all: &[Channel]) -> Value {
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for &(node, path, interpolation, times, values) in all {
        let mut scalars =
            |all: &[f32]| file.accessor(bytemuck::cast_slice(all), 5126, "SCALAR", all.len());
        let input = scalars(times);
        let output = match path {
            "weights" => scalars(values),
            _ => file.floats(if path == "rotation" { "VEC4" } else { "VEC3" }, values),
        };
        channels
            .push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }
    json!({ "name": name, "channels": channels, "samplers": samplers })
}
