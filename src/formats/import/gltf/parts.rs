//! Gathers a glTF scene's primitives by material, and gives them to the model in their default pose.

use super::{assembly::Built, material::Material, rigging::Rigging};
use crate::document::rig::Posture;
use crate::formats::error::Result;
use crate::formats::import::Builder;
use crate::formats::import::attributes::{append, check_positions};
use crate::geometry::{Auxiliary, Mesh, ModelMesh};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

/// The most joints and moving nodes that are posed in every frame.
const MOST_JOINTS: usize = 8192;

/// All that has one material.
pub(super) struct Merged {
    pub material: Material,
    mesh: Mesh,
    auxiliary: Vec<Auxiliary>,
}

impl Merged {
    pub fn new(material: Material) -> Self {
        Self { material, mesh: Mesh::default(), auxiliary: Vec::new() }
    }

    pub fn append(&mut self, Built { mesh, auxiliary, .. }: Built) {
        if !auxiliary.is_empty() {
            self.auxiliary.resize(self.mesh.vertices.len(), Auxiliary::rigid(0));
            self.auxiliary.extend(auxiliary);
        }
        append(&mut self.mesh, mesh);
    }
}

pub(super) fn finish(
    parts: impl Iterator<Item = Merged>,
    rigging: Rigging,
    builder: &mut Builder,
) -> Result<()> {
    let is_rigged = rigging.is_needed();
    let ((mut rig, has_morphs), mut posture) = (rigging.finish(), Posture::default());
    if !has_morphs {
        builder.warn("its morph targets are too large to move; export it with fewer".into());
    }
    rig.animate(&[], 0.0, &Affine3A::IDENTITY, &mut posture);
    rig.pack(&Affine3A::IDENTITY, &mut posture);
    let (pose, _) = posture.pose();
    for Merged { material, mesh, mut auxiliary } in parts.filter(|it| !it.mesh.triangles.is_empty())
    {
        if !auxiliary.is_empty() {
            auxiliary.resize(mesh.vertices.len(), Auxiliary::rigid(0));
        }
        auxiliary.iter_mut().filter(|_| !has_morphs).for_each(|it| it.morph_shares = Vec3::ZERO);
        let auxiliary: Arc<[Auxiliary]> = auxiliary.into();
        builder.model.auxiliary.push(auxiliary.clone());
        if !is_rigged {
            builder.add(mesh, material.appearance);
            continue;
        }
        let stored = ModelMesh { mesh: Arc::new(mesh), auxiliary, morphs: rig.morphs.clone() };
        let posed = pose.mesh(&stored);
        check_positions(&posed)?;
        builder.add(posed, material.appearance);
        for (joint, moved) in stored.joint_bounds() {
            let bounds = &mut rig.joints[usize::from(joint)].bounds;
            *bounds = bounds.union(moved);
        }
        let shared = builder.model.parts.last().filter(|_| stored.auxiliary.is_empty());
        rig.meshes.push(shared.map_or(stored.mesh, |part| part.mesh.clone()));
    }
    if rig.joints.len().max(rig.nodes.len()) > MOST_JOINTS {
        builder
            .warn(format!("it has over {MOST_JOINTS} joints and moving parts, so it stands still"));
    } else if is_rigged {
        builder.model.rig = Some(Arc::new(rig));
    }
    Ok(())
}
