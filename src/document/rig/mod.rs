//! A model's skeleton and clips, and the pose that they give at a moment.
//!
//! Whatever moves is skinned: a mesh on an animated node has that node as its only joint. So all
//! that shares a material is still one mesh and one draw.

mod clip;
mod ik;

pub(crate) use clip::{Channel, Clip, Interpolation, Local, Property, duration};

use crate::geometry::{Bounds, Mesh, MorphTable, Pose};
use crate::parameter::suggest;
use glam::{Affine3A, Vec3, Vec4};
use std::sync::Arc;

/// What `play` calls every clip at once, unless one has this name.
pub(crate) const ALL_CLIPS: &str = "all";

#[derive(Debug, Default)]
pub(crate) struct Rig {
    /// Depth first.
    pub nodes: Vec<Node>,
    pub joints: Vec<Joint>,
    pub targets: Vec<MorphTarget>,
    pub clips: Vec<Clip>,
    /// For each of the model's parts, the mesh that the joints move.
    pub meshes: Vec<Arc<Mesh>>,
    pub morphs: MorphTable,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// Where the nodes below it end.
    pub end: usize,
    pub rest: Local,
    /// In place of `rest`, for a node that no clip moves. It may shear.
    pub matrix: Option<Affine3A>,
}

#[derive(Debug)]
pub(crate) struct Joint {
    /// None for what stands still.
    pub node: Option<usize>,
    pub node_from_mesh: Affine3A,
    /// Around the vertices that it moves.
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MorphTarget {
    /// The weight that the meshes have already.
    pub weight: f32,
    /// The most that it moves a vertex along any axis.
    pub reach: f32,
}

/// A pose as it is worked out. It keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct Posture {
    locals: Vec<Local>,
    weights: Vec<f32>,
    globals: Vec<Affine3A>,
    rows: Vec<Vec4>,
    bounds: Bounds,
}

impl Rig {
    /// The clips that a name means, or the first, or else what is wrong.
    pub fn clips_named(&self, name: Option<&str>) -> Result<&[Clip], String> {
        let names = self.clips.iter().map(|clip| clip.name.as_str());
        match (names.clone().position(|it| name.is_none_or(|name| name == it)), name) {
            (Some(place), _) => Ok(&self.clips[place..=place]),
            (None, Some(name)) if !self.clips.is_empty() => match name {
                ALL_CLIPS => Ok(&self.clips),
                _ => Err(format!(
                    "names `{}`, but the model has no such clip; {}",
                    name.escape_debug(),
                    suggest(name, names)
                )),
            },
            _ => Err("has nothing to play, as the model has no animation".into()),
        }
    }

    /// About how many matrices a pose is the work of.
    pub fn size(&self) -> usize {
        self.joints.len().max(self.nodes.len()) + self.targets.len() / 4
    }

    /// Places the nodes for these clips at this time, with the whole model turned.
    pub fn animate(
        &self,
        clips: &[Clip],
        time: f32,
        turn: &Affine3A,
        Posture { locals, weights, globals, .. }: &mut Posture,
    ) {
        locals.clear();
        locals.extend(self.nodes.iter().map(|node| node.rest));
        weights.clear();
        weights.extend(self.targets.iter().map(|target| target.weight));
        for clip in clips {
            clip.channels.iter().for_each(|channel| channel.apply(time, locals, weights));
        }
        globals.clear();
        for (node, &Local { translation, rotation, scale }) in self.nodes.iter().zip(&*locals) {
            let own = || Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            let parent = node.parent.map_or(*turn, |parent| globals[parent]);
            globals.push(parent * node.matrix.unwrap_or_else(own));
        }
    }

    /// Works out the pose that the nodes give.
    pub fn pack(
        &self,
        turn: &Affine3A,
        Posture { weights, globals, rows, bounds, .. }: &mut Posture,
    ) {
        let matrix = |it: &Joint| it.node.map_or(*turn, |node| globals[node]) * it.node_from_mesh;
        let targets = self.targets.iter().zip(&*weights);
        rows.clear();
        Pose::pack(
            self.joints.iter().map(matrix),
            targets.map(|(target, weight)| (weight - target.weight, target.reach)),
            rows,
        );
        let boxes = self.joints.iter().enumerate().map(|(at, it)| Pose(rows).bounds(at, it.bounds));
        *bounds = boxes.fold(Bounds::EMPTY, Bounds::union);
    }
}

impl Posture {
    /// What was last [packed](Rig::pack), and the box around the posed model.
    pub fn pose(&self) -> (Pose<'_>, Bounds) {
        (Pose(&self.rows), self.bounds)
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.globals[node].translation.into()
    }

    /// Makes a [chain](Rig::chain) of an animated rig reach for a target.
    pub fn reach(&mut self, rig: &Rig, chain: [usize; 3], target: Vec3, pole: Option<Vec3>) {
        rig.reach(&mut self.globals, chain, target, pole);
    }
}
