//! A mesh together with the joints and morph targets that move it.

use super::{Auxiliary, Influence, Mesh};
use crate::geometry::{Bounds, MorphTable};
use std::sync::Arc;

/// A model's mesh, with all else that its vertices have.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelMesh {
    pub mesh: Arc<Mesh>,
    /// One for each vertex, or none.
    pub auxiliary: Arc<[Auxiliary]>,
    pub morphs: MorphTable,
}

impl ModelMesh {
    /// Each joint that moves it, with the box around the vertices that it moves.
    pub fn joint_bounds(&self) -> Vec<(u16, Bounds)> {
        let (still, mut boxes) = (Auxiliary::rigid(0), Vec::new());
        for (index, vertex) in self.vertices.iter().enumerate() {
            for Influence { joint, .. } in self.auxiliary.get(index).unwrap_or(&still).influences()
            {
                let joint = usize::from(joint);
                boxes.resize(boxes.len().max(joint + 1), Bounds::EMPTY);
                boxes[joint] = boxes[joint].union(Bounds::of([vertex.position]));
            }
        }
        (0..=u16::MAX).zip(boxes).filter(|(_, bounds)| !bounds.is_empty()).collect()
    }

    /// Another mesh of the same model.
    pub fn with(&self, mesh: Mesh, auxiliary: Vec<Auxiliary>) -> Self {
        Self { mesh: Arc::new(mesh), auxiliary: auxiliary.into(), morphs: self.morphs.clone() }
    }
}

impl From<Arc<Mesh>> for ModelMesh {
    fn from(mesh: Arc<Mesh>) -> Self {
        Self { mesh, auxiliary: Arc::default(), morphs: MorphTable::default() }
    }
}

impl std::ops::Deref for ModelMesh {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        &self.mesh
    }
}
