//! Where each mesh of a glTF scene stands, and the default pose of its skeletons.

use super::{File, accessor::Accessor};
use crate::formats::error::{Result, refuse};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf_json::{self as json, Index};

pub(super) struct Nodes<'a> {
    pub placements: Vec<Placement<'a>>,
    /// For each skin that is used, each joint's map from the mesh to the model.
    pub skins: Vec<Vec<Mat4>>,
}

/// One use of a mesh.
pub(super) struct Placement<'a> {
    pub mesh: &'a json::Mesh,
    pub model_from_mesh: Affine3A,
    pub skin: Option<Index<json::Skin>>,
    pub morph_weights: &'a [f32],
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

        // A joint may be outside the scene, so every node is placed.
        let mut model_from_node = vec![Mat4::IDENTITY; root.nodes.len()];
        for (node, matrix) in descend(file, &tops)? {
            model_from_node[node.value()] = matrix;
        }
        let shown = match root.scene {
            Some(scene) => &file.get(scene, "scene")?.nodes,
            None => root.scenes.iter().map(|s| &s.nodes).find(|n| !n.is_empty()).unwrap_or(&tops),
        };

        let mut nodes = Self { placements: Vec::new(), skins: vec![Vec::new(); root.skins.len()] };
        for (node, matrix) in descend(file, shown)? {
            let node = file.get(node, "node")?;
            let Some(mesh) = node.mesh else { continue };
            let mesh = file.get(mesh, "mesh")?;
            if let Some(skin) = node.skin {
                let given = file.get(skin, "skin")?;
                if nodes.skins[skin.value()].is_empty() {
                    nodes.skins[skin.value()] = pose(file, given, &model_from_node)?;
                }
            }
            let morph_weights =
                node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
            let model_from_mesh = Affine3A::from_mat4(matrix);
            nodes.placements.push(Placement {
                mesh,
                model_from_mesh,
                skin: node.skin,
                morph_weights,
            });
        }
        if root.nodes.is_empty() {
            nodes.placements.extend(root.meshes.iter().map(|mesh| Placement {
                mesh,
                model_from_mesh: Affine3A::IDENTITY,
                skin: None,
                morph_weights: mesh.weights.as_deref().unwrap_or_default(),
            }));
        }
        Ok(nodes)
    }
}

/// Each node from `tops` down, with its map to the model. It does not recurse: chains may be long.
fn descend(file: &File, tops: &[Index<json::Node>]) -> Result<Vec<(Index<json::Node>, Mat4)>> {
    let mut seen = vec![false; file.root.nodes.len()];
    let mut waiting: Vec<_> = tops.iter().rev().map(|&top| (top, Mat4::IDENTITY)).collect();
    let mut placed = Vec::new();
    while let Some((index, model_from_parent)) = waiting.pop() {
        let node = file.get(index, "node")?;
        if std::mem::replace(&mut seen[index.value()], true) {
            refuse!("node {index} is its own ancestor or has two parents; export the model again");
        }
        let matrix = model_from_parent * parent_from_node(node);
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, matrix)));
        placed.push((index, matrix));
    }
    Ok(placed)
}

fn parent_from_node(node: &json::Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.unwrap_or_default().into(),
    )
}

fn pose(file: &File, skin: &json::Skin, model_from_node: &[Mat4]) -> Result<Vec<Mat4>> {
    let binds =
        skin.inverse_bind_matrices.map(|binds| Accessor::new(file, binds, &[16])).transpose()?;
    let joint = |(at, &joint): (usize, &Index<json::Node>)| {
        file.get(joint, "node")?;
        let joint_from_mesh = match &binds {
            Some(binds) if at < binds.count => {
                let [x, y, z, w] = [0, 4, 8, 12].map(|first| binds.vector(at, first));
                Mat4::from_cols(x, y, z, w)
            }
            Some(_) => {
                refuse!("a skin has fewer bind matrices than joints; export the model again")
            }
            None => Mat4::IDENTITY,
        };
        Ok(model_from_node[joint.value()] * joint_from_mesh)
    };
    skin.joints.iter().enumerate().map(joint).collect()
}
