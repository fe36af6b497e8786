//! The joints that move each vertex of a glTF primitive.

use super::{accessor::Accessor, nodes::Placement, primitive::Primitive, rigging::Rigging};
use crate::formats::error::Result;
use crate::geometry::{Auxiliary, Influence};
use glam::DAffine3;
use gltf_json::mesh::Semantic;
use std::collections::{HashMap, hash_map::Entry};

impl Primitive<'_> {
    /// What moves each of these vertices and where the mesh is stored, if it is skinned.
    pub(super) fn skin(
        &self,
        used: &[usize],
        placement: &Placement,
        rigging: &mut Rigging,
    ) -> Result<Option<(Vec<Auxiliary>, DAffine3)>> {
        let Some(skin) = placement.skin else { return Ok(None) };
        let mut sets = Vec::new();
        for set in 0..4 {
            let weights = self.attribute(Semantic::Weights(set), &[4])?.map(Accessor::normalized);
            sets.extend(self.attribute(Semantic::Joints(set), &[4])?.zip(weights));
        }
        let influences = |&at: &usize| {
            let all = sets.iter().flat_map(move |(joints, weights)| {
                joints.vector(at, 0).to_array().into_iter().zip(weights.vector(at, 0).to_array())
            });
            let sound = all.filter(|(_, weight)| (1e-20..1e20).contains(weight));
            sound.map(|(joint, weight)| (joint as usize, weight))
        };
        let Some((first, _)) = used.iter().flat_map(influences).next() else { return Ok(None) };
        let stored = rigging.skin_space(skin, first)?;

        let mut known = HashMap::new();
        let mut number = |joint: Option<usize>| -> Result<u16> {
            Ok(match known.entry(joint) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(rigging.skin_joint((skin, placement.node), joint, stored)?)
                }
            })
        };
        let (mut all, mut own) = (Vec::with_capacity(used.len()), Vec::new());
        for at in used {
            for (joint, weight) in influences(at) {
                own.push(Influence { joint: number(Some(joint))?, weight, ..Influence::default() });
            }
            // A vertex with no weight stays with its node.
            all.push(match own.is_empty() {
                true => Auxiliary::rigid(number(None)?),
                false => Auxiliary::rigid(0).with_influences(own.drain(..)),
            });
        }
        Ok(Some((all, stored)))
    }
}
