//! A GLB's triangles at a moment, straight from glTF's formulas in doubles. It shares no code with
//! the importer, and reads only dense arrays.

use lissom::geometry::Mesh;
use lissom::glam::{DMat4, DQuat, DVec3, DVec4};
use serde_json::Value;

pub struct Reference {
    json: Value,
    binary: Vec<u8>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn whole(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn numbers(value: &Value, absent: &[f64]) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap_or_else(|_| absent.to_vec())
}

impl Reference {
    pub fn new(glb: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&glb[20..end]).unwrap(), binary: glb[end + 8..].into() }
    }

    /// The name and length of each clip.
    pub fn clips(&self) -> Vec<(String, f64)> {
        let clip = |(animation, number): (&Value, usize)| {
            let times = list(&animation["samplers"]).iter().flat_map(|it| self.array(&it["input"]));
            let name = animation["name"].as_str().map_or(number.to_string(), String::from);
            (name, times.flatten().fold(0.0, f64::max))
        };
        list(&self.json["animations"]).iter().zip(1..).map(clip).collect()
    }

    fn array(&self, index: &Value) -> Vec<Vec<f64>> {
        let accessor = &self.json["accessors"][whole(index)];
        let view = &self.json["bufferViews"][whole(&accessor["bufferView"])];
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let kind = whole(&accessor["componentType"]);
        let size = [1, 1, 2, 2, 4, 4, 4][kind - 5120];
        let (start, stride) = (
            whole(&view["byteOffset"]) + whole(&accessor["byteOffset"]),
            whole(&view["byteStride"]).max(size * width),
        );
        let number = |at: usize| {
            let bits = self.binary[at..at + size]
                .iter()
                .rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
            let (whole, greatest) = match kind {
                5120 => (f64::from(bits as i8), 127.0),
                5122 => (f64::from(bits as i16), 32767.0),
                5126 => (f64::from(f32::from_bits(bits)), 1.0),
                _ => (f64::from(bits), 256f64.powi(size as i32) - 1.0),
            };
            if accessor["normalized"] == true { whole / greatest } else { whole }
        };
        let element =
            |at: usize| (0..width).map(|part| number(start + at * stride + part * size)).collect();
        (0..whole(&accessor["count"])).map(element).collect()
    }

    fn sample(&self, sampler: &Value, is_rotation: bool, time: f64) -> Vec<f64> {
        let (times, values) =
            (self.array(&sampler["input"]).concat(), self.array(&sampler["output"]).concat());
        let keys: Vec<_> = values.chunks(values.len() / times.len()).collect();
        let time = time.clamp(times[0], times[times.len() - 1]);
        let k = times.iter().rposition(|&it| it <= time).unwrap();
        let next = (k + 1).min(times.len() - 1);
        let (a, b, span) = (keys[k], keys[next], times[next] - times[k]);
        let t = if span > 0.0 { (time - times[k]) / span } else { 0.0 };
        match sampler["interpolation"].as_str() {
            Some("STEP") => a.to_vec(),
            Some("CUBICSPLINE") => {
                let (n, t2, t3) = (a.len() / 3, t * t, t * t * t);
                let part = |i: usize| {
                    (2. * t3 - 3. * t2 + 1.) * a[n + i]
                        + span * (t3 - 2. * t2 + t) * a[2 * n + i]
                        + (3. * t2 - 2. * t3) * b[n + i]
                        + span * (t3 - t2) * b[i]
                };
                (0..n).map(part).collect()
            }
            _ if is_rotation => {
                let [a, b] = [a, b].map(|it| DQuat::from_slice(it).normalize());
                a.slerp(b, t).to_array().into()
            }
            _ => a.iter().zip(b).map(|(a, b)| (1.0 - t) * a + t * b).collect(),
        }
    }

    /// With these clips, counted from 0, each at its own time.
    pub fn triangles(&self, clips: &[(usize, f64)]) -> Vec<[DVec3; 3]> {
        let mut nodes = list(&self.json["nodes"]).to_vec();
        for (animation, time) in
            clips.iter().map(|&(clip, time)| (&self.json["animations"][clip], time))
        {
            for channel in list(&animation["channels"]) {
                let (target, sampler) =
                    (&channel["target"], &animation["samplers"][whole(&channel["sampler"])]);
                let path = target["path"].as_str().unwrap();
                nodes[whole(&target["node"])][path] =
                    self.sample(sampler, path == "rotation", time).into();
            }
        }
        let mut triangles = Vec::new();
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| !node["mesh"].is_null()) {
            let mesh = &self.json["meshes"][whole(&node["mesh"])];
            let weights = numbers(&node["weights"], &numbers(&mesh["weights"], &[]));
            for primitive in list(&mesh["primitives"]) {
                let points =
                    self.placed(&nodes, index, primitive, self.morphed(primitive, &weights));
                let corners: Vec<_> = match &primitive["indices"] {
                    Value::Null => points,
                    indices => {
                        self.array(indices).iter().map(|it| points[it[0] as usize]).collect()
                    }
                };
                triangles.extend_from_slice(corners.as_chunks().0);
            }
        }
        triangles
    }

    fn morphed(&self, primitive: &Value, weights: &[f64]) -> Vec<DVec3> {
        let points = |of: &Value| {
            Vec::from_iter(self.array(&of["POSITION"]).iter().map(|it| DVec3::from_slice(it)))
        };
        let mut all = points(&primitive["attributes"]);
        for (target, weight) in list(&primitive["targets"]).iter().zip(weights) {
            all.iter_mut().zip(points(target)).for_each(|(point, delta)| *point += delta * *weight);
        }
        all
    }

    fn placed(
        &self,
        nodes: &[Value],
        node: usize,
        primitive: &Value,
        points: Vec<DVec3>,
    ) -> Vec<DVec3> {
        if nodes[node]["skin"].is_null() {
            let matrix = global(nodes, node);
            return points.iter().map(|&point| matrix.transform_point3(point)).collect();
        }
        let skin = &self.json["skins"][whole(&nodes[node]["skin"])];
        let binds = self.array(&skin["inverseBindMatrices"]);
        let joint = |(joint, bind): (&Value, &Vec<f64>)| {
            global(nodes, whole(joint)) * DMat4::from_cols_slice(bind)
        };
        let matrices: Vec<_> = list(&skin["joints"]).iter().zip(&binds).map(joint).collect();
        let mut sums = vec![DVec4::ZERO; points.len()];
        for set in 0..2 {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|it| &primitive["attributes"][format!("{it}_{set}")]);
            let each = (!joints.is_null())
                .then(|| self.array(joints).into_iter().zip(self.array(weights)));
            for (at, (joints, weights)) in each.into_iter().flatten().enumerate() {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    sums[at] += matrices[joint as usize] * points[at].extend(1.0) * weight;
                }
            }
        }
        sums.iter().map(|sum| sum.truncate() / sum.w).collect()
    }
}

fn global(nodes: &[Value], index: usize) -> DMat4 {
    let node = &nodes[index];
    let local = DMat4::from_scale_rotation_translation(
        DVec3::from_slice(&numbers(&node["scale"], &[1.0; 3])),
        DQuat::from_slice(&numbers(&node["rotation"], &[0., 0., 0., 1.])).normalize(),
        DVec3::from_slice(&numbers(&node["translation"], &[0.0; 3])),
    );
    let local = DMat4::from_cols_slice(&numbers(&node["matrix"], &local.to_cols_array()));
    let parent = nodes.iter().position(|it| list(&it["children"]).contains(&index.into()));
    parent.map_or(local, |parent| global(nodes, parent) * local)
}

/// How far any triangle of either is from the most similar of the other, as a part of their size.
pub fn difference<'a>(meshes: impl IntoIterator<Item = &'a Mesh>, expected: &[[DVec3; 3]]) -> f64 {
    let corners = meshes.into_iter().flat_map(Mesh::corners);
    let found: Vec<_> = corners.map(|it| it.map(|corner| corner.as_dvec3())).collect();
    assert_eq!(found.len(), expected.len(), "the number of triangles");
    // A mirrored node's triangles are turned over.
    let apart = |[a, b, c]: &[DVec3; 3], [d, e, f]: &[DVec3; 3]| {
        a.distance(*d)
            .max(b.distance(*e).max(c.distance(*f)).min(b.distance(*f).max(c.distance(*e))))
    };
    let worst = |from: &[[DVec3; 3]], to: &[[DVec3; 3]]| {
        let nearest = |one| to.iter().map(|other| apart(one, other)).fold(f64::INFINITY, f64::min);
        from.iter().map(nearest).fold(0.0, f64::max)
    };
    let all = || expected.as_flattened().iter().copied();
    let size = all().reduce(DVec3::max).unwrap().distance(all().reduce(DVec3::min).unwrap());
    worst(&found, expected).max(worst(expected, &found)) / size
}
