//! Where each node of a glTF file stands, and which meshes its scene shows.

use super::{File, instances::Instances};
use crate::document::rig::Local;
use crate::formats::error::{Result, refuse};
use crate::geometry::vector::unit_rotation;
use glam::{DAffine3, Mat4, Vec3, Vec4};
use gltf_json::{self as json, Index};

pub(super) struct Nodes<'a> {
    /// Every node with its parent, depth first. A joint may be outside the scene.
    pub order: Vec<(usize, Option<usize>)>,
    pub parent_from_node: Vec<DAffine3>,
    model_from_node: Vec<DAffine3>,
    pub placements: Vec<Placement<'a>>,
}

/// One use of a mesh.
pub(super) struct Placement<'a> {
    pub mesh: &'a json::Mesh,
    /// None in a file that has only meshes.
    pub node: Option<usize>,
    pub skin: Option<Index<json::Skin>>,
    pub morph_weights: &'a [f32],
    pub instances: Instances<'a>,
}

impl<'a> Nodes<'a> {
    pub fn new(file: &'a File) -> Result<Self> {
        let root = &file.root;
        let mut is_child = vec![false; root.nodes.len()];
        for &child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            file.get(child, "node")?;
            is_child[child.value()] = true;
        }
        let tops = (0..root.nodes.len() as u32).map(Index::new);
        let tops: Vec<_> =
            tops.filter(|node: &Index<json::Node>| !is_child[node.value()]).collect();
        let shown = match root.scene {
            Some(scene) => &file.get(scene, "scene")?.nodes,
            None => root.scenes.iter().map(|s| &s.nodes).find(|n| !n.is_empty()).unwrap_or(&tops),
        };
        let (order, shown) = (descend(file, &tops)?, descend(file, shown)?);

        let exact = |(node, &translation): (&json::Node, _)| {
            let matrix3 = glam::DMat3::from_mat4(matrix(node).as_dmat4());
            DAffine3 { matrix3, translation }
        };
        let parent_from_node: Vec<_> =
            root.nodes.iter().zip(&file.unparsed.translations).map(exact).collect();
        let mut model_from_node = parent_from_node.clone();
        for &(node, parent) in order.iter().chain(&shown) {
            let above = parent.map_or(DAffine3::IDENTITY, |parent| model_from_node[parent]);
            model_from_node[node] = above * parent_from_node[node];
        }

        let mut placements = Vec::new();
        for (index, node) in shown.into_iter().map(|(index, _)| (index, &root.nodes[index])) {
            let Some(mesh) = node.mesh else { continue };
            let mesh = file.get(mesh, "mesh")?;
            placements.push(Placement {
                mesh,
                node: Some(index),
                skin: node.skin,
                morph_weights: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or(&[]),
                instances: Instances::of(file, node)?,
            });
        }
        if root.nodes.is_empty() {
            placements.extend(root.meshes.iter().map(|mesh| Placement {
                mesh,
                node: None,
                skin: None,
                morph_weights: mesh.weights.as_deref().unwrap_or_default(),
                instances: Instances::default(),
            }));
        }
        Ok(Self { order, parent_from_node, model_from_node, placements })
    }

    pub fn model_from(&self, node: Option<usize>) -> DAffine3 {
        node.map_or(DAffine3::IDENTITY, |node| self.model_from_node[node])
    }
}

/// Each node from `tops` down, with its parent. It does not recurse: chains may be long.
fn descend(file: &File, tops: &[Index<json::Node>]) -> Result<Vec<(usize, Option<usize>)>> {
    let mut seen = vec![false; file.root.nodes.len()];
    let mut waiting: Vec<_> = tops.iter().rev().map(|&top| (top, None)).collect();
    let mut order = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let children = file.get(index, "node")?.children.iter().flatten();
        if std::mem::replace(&mut seen[index.value()], true) {
            refuse!("node {index} is its own ancestor or has two parents; export the model again");
        }
        waiting.extend(children.rev().map(|&child| (child, Some(index.value()))));
        order.push((index.value(), parent));
    }
    Ok(order)
}

fn matrix(node: &json::Node) -> Mat4 {
    let composed = || {
        let Local { translation, rotation, scale } = local(node);
        Mat4::from_scale_rotation_translation(scale, rotation, translation)
    };
    node.matrix.as_ref().map_or_else(composed, Mat4::from_cols_array)
}

pub(super) fn local(node: &json::Node) -> Local {
    if let Some(matrix) = &node.matrix {
        let (scale, rotation, translation) =
            Mat4::from_cols_array(matrix).to_scale_rotation_translation();
        return Local { translation, rotation, scale };
    }
    Local {
        translation: node.translation.unwrap_or_default().into(),
        rotation: unit_rotation(node.rotation.map_or(Vec4::W, |rotation| rotation.0.into())),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}
