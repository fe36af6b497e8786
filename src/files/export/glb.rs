//! Binary glTF.

use super::{Solid, paint};
use crate::document::{Alpha, Appearance, Image, Shading, Texture, Wrap};
use crate::files::encode_png;
use crate::files::error::{Error, Result, refuse};
use crate::geometry::Vertex;
use glam::{Vec3, Vec4};
use gltf::json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use gltf::json::texture::{
    CLAMP_TO_EDGE, LINEAR, LINEAR_MIPMAP_LINEAR, MIRRORED_REPEAT, NEAREST, REPEAT,
};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// The bytes of a GLB file that holds the solids with their materials and textures.
pub fn encode_glb(solids: &[Solid]) -> Result<Vec<u8>> {
    super::check(solids)?;
    let mut file = Glb::default();
    let nodes = super::objects(solids).map(|(name, parts)| file.node(name, &parts));
    let nodes = nodes.collect::<Result<Vec<_>>>()?;
    file.push("scenes", json!({ "nodes": nodes }));
    file.push("buffers", json!({ "byteLength": file.binary.len() }));

    let mut root = json!(file.lists);
    root["asset"] = json!({ "version": "2.0", "generator": "Lissom" });
    root["scene"] = json!(0);
    if !file.extensions.is_empty() {
        root["extensionsUsed"] = json!(file.extensions);
    }
    let text = root.to_string().into_bytes();
    if u32::try_from(text.len() + file.binary.len() + 64).is_err() {
        refuse!("the scene is over GLB's limit of 4 GiB; export fewer objects, or use OBJ");
    }
    // The writer works the header out for itself.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = gltf::binary::Glb { header, json: text.into(), bin: Some(file.binary.into()) };
    glb.to_vec().map_err(|error| Error::new(error.to_string()))
}

#[derive(Default)]
struct Glb {
    lists: BTreeMap<&'static str, Vec<Value>>,
    /// The places in `lists` of entries that solids may share, by their text.
    shared: HashMap<(&'static str, String), usize>,
    /// Each image is kept, so that no other can come to have its address.
    images: HashMap<*const Image, (usize, Arc<Image>)>,
    extensions: BTreeSet<&'static str>,
    binary: Vec<u8>,
}

impl Glb {
    fn push(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    fn share(&mut self, list: &'static str, entry: Value) -> usize {
        let key = (list, entry.to_string());
        let place = self.shared.get(&key).copied().unwrap_or_else(|| self.push(list, entry));
        self.shared.insert(key, place);
        place
    }

    fn view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn floats<const N: usize>(
        &mut self,
        vertices: &[Vertex],
        of: impl Fn(&Vertex) -> [f32; N],
    ) -> Value {
        let view =
            self.view(vertices.iter().flat_map(of).flat_map(f32::to_le_bytes), Some(ARRAY_BUFFER));
        json!({ "bufferView": view, "componentType": FLOAT, "count": vertices.len(), "type": format!("VEC{N}") })
    }

    fn node(&mut self, name: &str, parts: &[&Solid]) -> Result<usize> {
        let primitives =
            parts.iter().map(|part| self.primitive(part)).collect::<Result<Vec<_>>>()?;
        let mesh = self.push("meshes", json!({ "name": name, "primitives": primitives }));
        Ok(self.push("nodes", json!({ "name": name, "mesh": mesh })))
    }

    fn primitive(&mut self, solid: &Solid) -> Result<Value> {
        let (mesh, look) = (&solid.mesh, &paint::baked(solid));
        let (vertices, bounds) = (&mesh.vertices[..], mesh.bounds());
        let mut positions = self.floats(vertices, |vertex| vertex.position.into());
        (positions["min"], positions["max"]) = (json!(bounds.min), json!(bounds.max));
        let normal = |vertex: &Vertex| vertex.normal.normalize_or(Vec3::Y);
        let mut attributes =
            vec![("POSITION", positions), ("NORMAL", self.floats(vertices, |v| normal(v).into()))];
        let uv =
            |Vertex { uv, .. }: &Vertex| [uv.x, if look.v_runs_down { uv.y } else { 1.0 - uv.y }];
        attributes.push(("TEXCOORD_0", self.floats(vertices, uv)));
        if look.normal_texture.is_some() {
            // glTF's bitangent points up the image.
            let up = Vec4::new(1.0, 1.0, 1.0, if look.v_runs_down { -1.0 } else { 1.0 });
            let tangent = |v: &Vertex| {
                (Vertex { normal: normal(v), du: v.du.normalize_or_zero(), ..*v }.tangent() * up)
                    .into()
            };
            attributes.push(("TANGENT", self.floats::<4>(vertices, tangent)));
        }
        if look.vertex_colors && vertices.iter().any(|vertex| vertex.color != [u16::MAX; 4]) {
            let bytes = vertices.iter().flat_map(|vertex| vertex.color).flat_map(u16::to_le_bytes);
            let view = self.view(bytes, Some(ARRAY_BUFFER));
            attributes.push((
                "COLOR_0",
                json!({
                    "bufferView": view, "componentType": UNSIGNED_SHORT, "normalized": true,
                    "count": vertices.len(), "type": "VEC4",
                }),
            ));
        }
        let attributes: BTreeMap<_, _> = attributes
            .into_iter()
            .map(|(key, accessor)| (key, self.push("accessors", accessor)))
            .collect();

        let corners = mesh.triangles.as_flattened();
        let view =
            self.view(corners.iter().flat_map(|i| i.to_le_bytes()), Some(ELEMENT_ARRAY_BUFFER));
        let indices = json!({
            "bufferView": view, "componentType": UNSIGNED_INT, "count": corners.len(), "type": "SCALAR",
        });
        let (indices, material) = (self.push("accessors", indices), self.material(look)?);
        Ok(json!({ "attributes": attributes, "indices": indices, "material": material }))
    }

    fn material(&mut self, look: &Appearance) -> Result<usize> {
        let strength = look.emission.max_element().max(1.0);
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": look.color.clamp(Vec4::ZERO, Vec4::ONE),
                "metallicFactor": look.metallic,
                "roughnessFactor": look.roughness,
            },
            "emissiveFactor": look.emission / strength,
            "doubleSided": look.two_sided,
        });
        match look.alpha {
            Alpha::Opaque => {}
            Alpha::Blend => material["alphaMode"] = json!("BLEND"),
            Alpha::Cutout(below) => {
                (material["alphaMode"], material["alphaCutoff"]) = (json!("MASK"), json!(below))
            }
        }
        let mut extend = |name, settings| {
            self.extensions.insert(name);
            material["extensions"][name] = settings;
        };
        if look.shading == Shading::Unlit {
            extend("KHR_materials_unlit", json!({}));
        } else if strength > 1.0 {
            extend("KHR_materials_emissive_strength", json!({ "emissiveStrength": strength }));
        }

        if let Some(index) = self.texture(&look.color_texture)? {
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
        }
        if let Some(index) = self.texture(&look.metallic_roughness_texture)? {
            material["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
                json!({ "index": index });
        }
        if let Some(index) = self.texture(&look.normal_texture)? {
            material["normalTexture"] = json!({ "index": index, "scale": look.normal_strength });
        }
        if let Some(index) = self.texture(&look.occlusion_texture)? {
            material["occlusionTexture"] =
                json!({ "index": index, "strength": look.occlusion_strength });
        }
        if let Some(index) = self.texture(&look.emission_texture)? {
            material["emissiveTexture"] = json!({ "index": index });
        }
        Ok(self.share("materials", material))
    }

    fn texture(&mut self, texture: &Option<Texture>) -> Result<Option<usize>> {
        let Some(Texture { image, wrap, pixelated }) = texture else { return Ok(None) };
        let source = match self.images.get(&Arc::as_ptr(image)) {
            Some(&(source, _)) => source,
            None => {
                let view = self.view(encode_png(image)?.into_iter(), None);
                self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }))
            }
        };
        self.images.insert(Arc::as_ptr(image), (source, image.clone()));
        let [along_u, along_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = self.share(
            "samplers",
            json!({
                "magFilter": if *pixelated { NEAREST } else { LINEAR },
                "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": along_u, "wrapT": along_v,
            }),
        );
        Ok(Some(self.share("textures", json!({ "source": source, "sampler": sampler }))))
    }
}
