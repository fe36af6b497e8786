//! Keeps a back end's copies of meshes for as long as they may be drawn again.

use super::mesh::{DrawnModel, MeshKey};
use crate::geometry::Mesh;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// A template is freed once it has gone unused for this many frames.
const LIFE: u32 = 2000;
/// A frame prepares about this many bytes of new meshes itself, so that small ones appear at once.
const ALLOWANCE: usize = 512 << 10;

/// A mesh, and whether its indices are those of edges and not of triangles.
type Name = (MeshKey, bool);

struct Entry<T> {
    /// Keeps a mesh's address from being given to another.
    source: Option<Weak<Mesh>>,
    idle: u32,
    copy: T,
}

pub(crate) struct MeshCache<T> {
    all: FxHashMap<Name, Entry<T>>,
    /// The bytes that this frame may still prepare itself.
    pub allowance: usize,
}

impl<T> Default for MeshCache<T> {
    fn default() -> Self {
        Self { all: FxHashMap::default(), allowance: 0 }
    }
}

impl<T> MeshCache<T> {
    /// Frees what has gone out of use.
    pub fn begin_frame(&mut self) {
        self.allowance = ALLOWANCE;
        self.all.retain(|_, entry| {
            entry.idle = entry.idle.saturating_add(1);
            entry.source.as_ref().map_or(entry.idle < LIFE, |mesh| mesh.strong_count() > 0)
        });
    }

    /// A copy, which then counts as used in this frame.
    pub fn get(&mut self, name: Name) -> Option<&mut T> {
        let entry = self.all.get_mut(&name)?;
        entry.idle = 0;
        Some(&mut entry.copy)
    }

    /// `model` is the mesh that it is a copy of, unless it is a template.
    pub fn insert(&mut self, name: Name, model: Option<DrawnModel>, copy: T) {
        let source = model.map(|it| Arc::downgrade(it.mesh));
        self.all.insert(name, Entry { source, idle: 0, copy });
    }

    /// The copy of the same model that is most like the `wanted` one, so that it does not blink.
    /// `ready` gives what can be drawn of a copy, with its number of indices.
    pub fn fallback<'a, U>(
        &'a mut self,
        (key, edges): Name,
        wanted: &Mesh,
        ready: impl Fn(&'a mut T) -> Option<(U, u32)>,
    ) -> Option<U> {
        let model = |key| match key {
            MeshKey::Model { original, has_auxiliary, .. } => Some((original, has_auxiliary)),
            _ => None,
        };
        let own = (Some(model(key)?), edges);
        let akin = self.all.iter_mut().filter(|((other, its), _)| (model(*other), *its) == own);
        akin.filter_map(|(_, entry)| ready(&mut entry.copy))
            .min_by_key(|&(_, indices)| (indices as usize).abs_diff(3 * wanted.triangles.len()))
            .map(|(drawable, _)| drawable)
    }
}
