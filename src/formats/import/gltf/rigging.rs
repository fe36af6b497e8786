//! Makes one rig of a glTF file's skins, animated nodes and animated morph targets.
//!
//! Meshes are merged by material, and are later sliced and simplified, so they need one space that
//! looks like the model. Each is therefore stored about where it usually stands, and its joints'
//! matrices take that into account.

use super::nodes::{self, Nodes, Placement};
use super::{File, accessor::Accessor};
use crate::document::rig::{Clip, Interpolation, Joint, MorphTarget, Node, Property, Rig};
use crate::formats::error::{Result, refuse};
use crate::formats::import::Builder;
use crate::geometry::Bounds;
use crate::geometry::pose::MorphTableBuilder;
use glam::{Affine3A, DAffine3, Mat4, Vec3};
use gltf_json::{self as json, Index};
use std::collections::{HashMap, HashSet, hash_map::Entry};
use std::ops::Range;

const MOST_TARGETS: usize = 4096;

pub(super) struct Rigging<'a> {
    file: &'a File<'a>,
    rig: Rig,
    /// For each of the file's nodes, the nearest of the rig's that moves it, and the map into that.
    anchors: Vec<(Option<usize>, DAffine3)>,
    /// For each of the rig's nodes, where it usually stands.
    usual: Vec<DAffine3>,
    /// By the node, and the bits of the matrix.
    joints: HashMap<(Option<usize>, [u32; 12]), u16>,
    /// Where each skin's meshes are stored.
    skins: HashMap<usize, DAffine3>,
    /// The rig's targets for each of the file's nodes whose weights are animated.
    targets: HashMap<usize, Range<usize>>,
    pub morphs: MorphTableBuilder,
}

impl<'a> Rigging<'a> {
    pub fn new(
        file: &'a File,
        nodes: &Nodes,
        clips: Vec<Clip>,
        builder: &mut Builder,
    ) -> Result<Self> {
        let count = file.root.nodes.len();
        let mut rigging = Self {
            file,
            rig: Rig::default(),
            anchors: (0..count).map(|node| (None, nodes.model_from(Some(node)))).collect(),
            usual: Vec::new(),
            joints: HashMap::new(),
            skins: HashMap::new(),
            targets: HashMap::new(),
            morphs: MorphTableBuilder::default(),
        };
        rigging.joint(None, DAffine3::IDENTITY)?;
        let numbers = rigging.add_nodes(nodes, &clips)?;
        rigging.add_clips(nodes, clips, &numbers, builder);
        Ok(rigging)
    }

    /// Adds those that move and those above them. Gives the rig's number for each of the file's.
    fn add_nodes(&mut self, nodes: &Nodes, clips: &[Clip]) -> Result<Vec<Option<usize>>> {
        let given = &self.file.root.nodes;
        let (mut is_animated, mut full_scales) = (vec![false; given.len()], HashMap::new());
        // Many channels may share one long array.
        let mut largest_keys = HashMap::new();
        for channel in clips.iter().flat_map(|clip| &clip.channels) {
            let Some(node) = channel.property.node() else { continue };
            is_animated[node] = true;
            if matches!(channel.property, Property::Scale(_)) {
                let cubic = usize::from(channel.interpolation == Interpolation::CubicSpline);
                let keys = channel.values.as_chunks().0.iter().skip(cubic).step_by(1 + 2 * cubic);
                let own =
                    *largest_keys.entry((channel.values.as_ptr(), cubic)).or_insert_with(|| {
                        keys.map(|&key| Vec3::from(key)).fold(Vec3::ZERO, further_from_zero)
                    });
                let full = full_scales.entry(node).or_insert(Vec3::ZERO);
                *full = further_from_zero(*full, own);
            }
        }
        let (mut moves, mut skins) = (is_animated.clone(), HashSet::new());
        for skin in nodes.placements.iter().filter_map(|it| it.skin).filter(|it| skins.insert(*it))
        {
            for &joint in &self.file.get(skin, "skin")?.joints {
                self.file.get(joint, "node")?;
                moves[joint.value()] = true;
            }
        }
        let mut is_kept = moves.clone();
        for &(node, parent) in nodes.order.iter().rev() {
            parent.into_iter().for_each(|parent| is_kept[parent] |= is_kept[node]);
        }

        let mut numbers = vec![None; given.len()];
        for &(node, above) in &nodes.order {
            let (own, number) = (nodes.parent_from_node[node], self.rig.nodes.len());
            match above.map(|above| self.anchors[above]) {
                _ if moves[node] => self.anchors[node] = (Some(number), DAffine3::IDENTITY),
                Some((anchor @ Some(_), from_above)) => {
                    self.anchors[node] = (anchor, from_above * own)
                }
                _ => {}
            }
            if !is_kept[node] {
                continue;
            }
            let (rest, parent) = (nodes::local(&given[node]), above.and_then(|it| numbers[it]));
            // Something that grows out of nothing is stored at its full size.
            let usual = match full_scales.get(&node) {
                Some(&full) if rest.scale.abs().cmplt(full.abs() / 100.0).any() => {
                    Affine3A::from_scale_rotation_translation(full, rest.rotation, rest.translation)
                        .as_daffine3()
                }
                _ => own,
            };
            self.usual.push(parent.map_or(usual, |parent: usize| self.usual[parent] * usual));
            let name = given[node].name.clone().unwrap_or_default();
            let matrix = (!is_animated[node]).then(|| own.as_affine3a());
            self.rig.nodes.push(Node { name, parent, end: number + 1, rest, matrix });
            numbers[node] = Some(number);
        }
        for number in (0..self.rig.nodes.len()).rev() {
            let Node { parent, end, .. } = self.rig.nodes[number];
            if let Some(parent) = parent.map(|parent| &mut self.rig.nodes[parent]) {
                parent.end = parent.end.max(end);
            }
        }
        Ok(numbers)
    }

    fn add_clips(
        &mut self,
        nodes: &Nodes,
        mut clips: Vec<Clip>,
        numbers: &[Option<usize>],
        builder: &mut Builder,
    ) {
        let weights: HashMap<_, _> =
            nodes.placements.iter().map(|it| (it.node, it.morph_weights)).collect();
        let mut renumbered = |property| match property {
            Property::Translation(node) => numbers[node].map(Property::Translation),
            Property::Rotation(node) => numbers[node].map(Property::Rotation),
            Property::Scale(node) => numbers[node].map(Property::Scale),
            Property::Weights { first: node, count } => {
                let (given, all) = (weights.get(&Some(node))?, &mut self.rig.targets);
                if let Entry::Vacant(entry) = self.targets.entry(node) {
                    if all.len() + count > MOST_TARGETS {
                        builder.warn(format!("only {MOST_TARGETS} of its morph targets can move"));
                        return None;
                    }
                    entry.insert(all.len()..all.len() + count);
                    let weights = (0..count).map(|at| given.get(at).copied().unwrap_or_default());
                    all.extend(weights.map(|weight| MorphTarget { weight, reach: 0.0 }));
                }
                Some(Property::Weights { first: self.targets[&node].start, count })
            }
        };
        for clip in &mut clips {
            clip.channels
                .retain_mut(|it| renumbered(it.property).map(|new| it.property = new).is_some());
        }
        self.rig.clips = clips;
    }

    /// Whether anything can move.
    pub fn is_needed(&self) -> bool {
        !self.rig.nodes.is_empty() || !self.rig.targets.is_empty()
    }

    /// The rig's targets for those of a mesh, if they are animated.
    pub fn targets_of(&self, placement: &Placement) -> Option<Range<usize>> {
        self.targets.get(&placement.node?).cloned()
    }

    /// The joint that moves a node's unskinned mesh, and where that is stored.
    pub fn rigid(&mut self, node: Option<usize>) -> Result<(u16, DAffine3)> {
        let (anchor, anchor_from_node) = self.anchor(node);
        let stored = anchor.map_or(DAffine3::IDENTITY, |anchor| invertible(self.usual[anchor]));
        Ok((self.joint(anchor, stored.inverse())?, stored * anchor_from_node))
    }

    /// Where a skin's meshes are stored, which is decided by the first joint that is seen in use.
    pub fn skin_space(&mut self, skin: Index<json::Skin>, joint: usize) -> Result<DAffine3> {
        let usual = self.usual_skin_space(skin, joint)?;
        Ok(*self.skins.entry(skin.value()).or_insert(usual))
    }

    /// Where one of a skin's joints usually puts its meshes.
    pub fn usual_skin_space(&self, skin: Index<json::Skin>, joint: usize) -> Result<DAffine3> {
        let (node, node_from_mesh) = self.binding(skin, joint)?;
        Ok(invertible(node.map_or(DAffine3::IDENTITY, |node| self.usual[node]) * node_from_mesh))
    }

    /// The rig's joint for one of a skin's, or else for a node, given where the mesh is stored.
    pub fn skin_joint(
        &mut self,
        (skin, node): (Index<json::Skin>, Option<usize>),
        joint: Option<usize>,
        stored: DAffine3,
    ) -> Result<u16> {
        let (node, node_from_mesh) = match joint {
            Some(joint) => self.binding(skin, joint)?,
            None => self.anchor(node),
        };
        self.joint(node, node_from_mesh * stored.inverse())
    }

    fn anchor(&self, node: Option<usize>) -> (Option<usize>, DAffine3) {
        node.map_or((None, DAffine3::IDENTITY), |node| self.anchors[node])
    }

    fn binding(&self, skin: Index<json::Skin>, joint: usize) -> Result<(Option<usize>, DAffine3)> {
        let skin = self.file.get(skin, "skin")?;
        let Some(node) = skin.joints.get(joint) else {
            refuse!("a vertex uses joint {joint}, which its skin lacks; export the model again");
        };
        let binds = skin.inverse_bind_matrices.map(|it| Accessor::new(self.file, it, &[16]));
        let joint_from_mesh = match binds.transpose()? {
            Some(binds) if binds.count >= skin.joints.len() => {
                let [x, y, z, w] = [0, 4, 8, 12].map(|first| binds.vector(joint, first));
                DAffine3::from_mat4(Mat4::from_cols(x, y, z, w).as_dmat4())
            }
            Some(_) => {
                refuse!("a skin has fewer bind matrices than joints; export the model again")
            }
            None => DAffine3::IDENTITY,
        };
        let (anchor, anchor_from_joint) = self.anchor(Some(node.value()));
        Ok((anchor, anchor_from_joint * joint_from_mesh))
    }

    fn joint(&mut self, node: Option<usize>, node_from_mesh: DAffine3) -> Result<u16> {
        let node_from_mesh = node_from_mesh.as_affine3a();
        let key = (node, node_from_mesh.to_cols_array().map(|number| (number + 0.0).to_bits()));
        if let Some(&known) = self.joints.get(&key) {
            return Ok(known);
        }
        let Ok(number) = u16::try_from(self.rig.joints.len()) else {
            refuse!(
                "it has over {} joints and moving parts; export it without its animation",
                u16::MAX
            );
        };
        self.rig.joints.push(Joint { node, node_from_mesh, bounds: Bounds::EMPTY });
        self.joints.insert(key, number);
        Ok(number)
    }

    /// The rig, which still lacks its meshes, and whether its morph targets were few enough.
    pub fn finish(self) -> (Rig, bool) {
        let Self { mut rig, morphs, .. } = self;
        let Some((table, reaches)) = morphs.finish(rig.targets.len()) else { return (rig, false) };
        rig.targets.iter_mut().zip(reaches).for_each(|(target, reach)| target.reach = reach);
        (Rig { morphs: table, ..rig }, true)
    }
}

fn further_from_zero(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::select(b.abs().cmpgt(a.abs()), b, a)
}

/// The same, unless it squashes space so much that an `f32` could not undo it.
fn invertible(map: DAffine3) -> DAffine3 {
    let longest = (0..3).map(|axis| map.matrix3.col(axis).length()).fold(0.0, f64::max);
    let is_sound = (1e-9..1e9).contains(&longest)
        && map.matrix3.determinant().abs() > 1e-6 * longest.powi(3)
        && map.translation.is_finite();
    if is_sound { map } else { DAffine3::IDENTITY }
}
