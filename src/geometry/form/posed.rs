//! The form of a model that is posed before it is deformed. The pose's rows are its last.
#![cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene poses a form"))]

use super::{Form, stack};
use crate::geometry::{Bounds, Mesh, ModelMesh, Pose, Vertex};

impl Form {
    /// Puts a pose before the stack of a mesh's form. The posed mesh fills `bounds`.
    ///
    /// Deformers keep the ranges that the unposed mesh gave them, so that they do not pulse.
    pub(crate) fn add_pose(&mut self, pose: Pose, bounds: Bounds) {
        self.rows[0].w = self.rows.len() as f32;
        self.rows.extend_from_slice(pose.0);
        self.enclose(bounds);
    }

    /// Becomes another form, but for its pose, which must then be added.
    pub(crate) fn copy_without_pose(&mut self, other: &Self) {
        let end = other.rows.len() - other.pose().map_or(0, |pose| pose.0.len());
        other.rows[..end].clone_into(&mut self.rows);
        (self.surface, self.stack, self.fault) = (other.surface, other.stack, None);
    }

    /// Says that the mesh fills another box than the one that its deformers took their ranges from.
    pub(crate) fn enclose(&mut self, bounds: Bounds) {
        self.bounds = stack::bounds_in_slices(self.steps(), self.fitted(bounds));
    }

    /// Around one part of its model, from the part's own box and those of any joints that move it.
    pub(crate) fn bounds_of_part(&self, own: Bounds, joints: &[(u16, Bounds)]) -> Bounds {
        let posed = self.pose().and_then(|pose| {
            let known = joints.iter().filter(|it| usize::from(it.0) < pose.joint_count());
            known.map(|&(joint, moved)| pose.bounds(joint.into(), moved)).reduce(Bounds::union)
        });
        stack::bounds(self.steps(), self.fitted(posed.unwrap_or(own)))
    }

    #[inline]
    pub(crate) fn pose(&self) -> Option<Pose<'_>> {
        let start = self.rows[0].w as usize;
        (start != 0).then(|| Pose(&self.rows[start..]))
    }

    /// A vertex of a model, as [`apply`](Self::apply) should be given it.
    pub(crate) fn posed_vertex(&self, model: &ModelMesh, index: usize) -> Vertex {
        self.pose().map_or(model.vertices[index], |pose| pose.vertex(model, index))
    }

    /// The same for all of them.
    pub(crate) fn posed_mesh(&self, model: &ModelMesh) -> Mesh {
        self.pose().map_or_else(|| Mesh::clone(model), |pose| pose.mesh(model))
    }
}
