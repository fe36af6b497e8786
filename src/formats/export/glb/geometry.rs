//! The vertices and triangles of a GLB.

use super::Glb;
use crate::formats::export::{contents::Part, paint};
use crate::geometry::{Mesh, Vertex};
use glam::{Vec3, Vec4};
use gltf_json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use gltf_json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Map, Value, json};
use std::io;

/// The accessors of a mesh that has been written.
pub(super) struct Geometry {
    attributes: Vec<(&'static str, usize)>,
    indices: usize,
    pub fits_a_texture: bool,
}

impl Geometry {
    /// A primitive that lacks only its material.
    pub fn primitive(&self) -> Value {
        let attributes =
            self.attributes.iter().map(|&(key, accessor)| (key.into(), accessor.into()));
        json!({ "attributes": attributes.collect::<Map<_, _>>(), "indices": self.indices })
    }
}

impl Glb<'_> {
    /// Writes a mesh with the attributes that its material needs.
    pub(super) fn geometry(
        &mut self,
        mesh: &Mesh,
        &Part { appearance, auxiliary, .. }: &Part,
    ) -> io::Result<Geometry> {
        let (vertices, bounds) = (&mesh.vertices[..], mesh.bounds());
        let mut positions = self.floats(vertices, |vertex| vertex.position.into())?;
        (positions["min"], positions["max"]) = (json!(bounds.min), json!(bounds.max));
        let normal = |vertex: &Vertex| vertex.normal.normalize_or(Vec3::Y);
        let normals = self.floats(vertices, |vertex| normal(vertex).into())?;
        let mut attributes = vec![("POSITION", positions), ("NORMAL", normals)];
        let uv = |Vertex { uv, .. }: &Vertex| {
            [uv.x, if appearance.v_runs_down { uv.y } else { 1.0 - uv.y }]
        };
        attributes.push(("TEXCOORD_0", self.floats(vertices, uv)?));
        if appearance.uses_second_uv() {
            let uvs = (0..vertices.len()).map(|at| auxiliary.get(at).map(|it| it.second_uv));
            let uvs: Vec<_> = uvs.map(Option::unwrap_or_default).collect();
            attributes.push(("TEXCOORD_1", self.floats(&uvs, |uv| uv.to_array())?));
        }
        if appearance.normal_map().is_some() {
            // glTF's bitangent points up the image.
            let up = Vec4::new(1.0, 1.0, 1.0, if appearance.v_runs_down { -1.0 } else { 1.0 });
            let tangent = |v: &Vertex| {
                (Vertex { normal: normal(v), du: v.du.normalize_or_zero(), ..*v }.tangent() * up)
                    .into()
            };
            attributes.push(("TANGENT", self.floats::<_, 4>(vertices, tangent)?));
        }
        if appearance.vertex_colors && vertices.iter().any(|vertex| vertex.color != [u16::MAX; 4]) {
            let colors: Vec<_> = vertices.iter().map(|v| v.color.map(u16::to_le_bytes)).collect();
            let view = self.view(colors.as_flattened().as_flattened(), Some(ARRAY_BUFFER))?;
            attributes.push((
                "COLOR_0",
                json!({
                    "bufferView": view, "componentType": UNSIGNED_SHORT, "normalized": true,
                    "count": vertices.len(), "type": "VEC4",
                }),
            ));
        }
        let attributes = attributes
            .into_iter()
            .map(|(key, accessor)| (key, self.push("accessors", accessor)))
            .collect();

        let corners: Vec<_> =
            mesh.triangles.as_flattened().iter().map(|index| index.to_le_bytes()).collect();
        let view = self.view(corners.as_flattened(), Some(ELEMENT_ARRAY_BUFFER))?;
        let indices = json!({
            "bufferView": view, "componentType": UNSIGNED_INT, "count": corners.len(), "type": "SCALAR",
        });
        let indices = self.push("accessors", indices);
        Ok(Geometry { attributes, indices, fits_a_texture: paint::fits_a_texture(mesh) })
    }

    fn floats<T, const N: usize>(
        &mut self,
        vertices: &[T],
        of: impl Fn(&T) -> [f32; N],
    ) -> io::Result<Value> {
        let values: Vec<_> = vertices.iter().map(|v| of(v).map(f32::to_le_bytes)).collect();
        let view = self.view(values.as_flattened().as_flattened(), Some(ARRAY_BUFFER))?;
        Ok(json!({
            "bufferView": view, "componentType": FLOAT, "count": vertices.len(), "type": format!("VEC{N}"),
        }))
    }
}
