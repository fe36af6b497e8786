//! What all the surfaces of one item have in common, in this frame.

use super::batches::Key;
use super::levels::Level;
use super::material::{self, FrameFeatures, VertexCost};
use super::mesh::{DrawnModel, MeshKey};
use super::models::Levels;
use super::pages::Slot;
use super::pipeline::{PipelineKey, feature};
use super::textures::Slots;
use super::triangles::{Strips, Triangles};
use crate::geometry::Variant;
use crate::scene::chunk::Packed;
use crate::scene::{Audience, Item, Style};
use std::hash::BuildHasher;
use std::sync::Arc;

/// With a surface's triangles, this decides its batch.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DrawState {
    pipeline: PipelineKey,
    pub style: Style,
    /// A hash of its set of images.
    maps: Option<u64>,
    /// The addresses of its mesh, of that mesh's original and of its levels.
    meshes: [usize; 3],
    /// None if no page can hold its rows.
    pub page: Option<u32>,
    pub lacks_frames: bool,
}

pub(super) struct Common {
    pub state: DrawState,
    pub is_shown: bool,
    pub has_shadow: bool,
    pub strips: Strips,
    pub cost: VertexCost,
    /// As its block's slot has it.
    pub shift: u32,
    /// The address of its material.
    pub material: u32,
    levels: Option<Levels>,
}

impl Common {
    pub fn new(
        (item, packed, slot): (&Item, &Packed, &Slot),
        levels: Option<Levels>,
        features: FrameFeatures,
    ) -> Self {
        let pipeline = material::pipeline(item, packed.traits, features);
        let hash = || {
            foldhash::fast::FixedState::default()
                .hash_one(Slots::new(Some(item), pipeline, None).key())
        };
        let mesh = item.mesh.as_ref().map_or(0, address);
        let original = item.model_part().map_or(mesh, |part| address(&part.original.mesh));
        Self {
            state: DrawState {
                pipeline,
                style: item.style,
                maps: pipeline.has(feature::SAMPLES).then(hash),
                meshes: [mesh, original, levels.as_ref().map_or(0, address)],
                page: slot.page,
                lacks_frames: packed.traits.lacks_frames,
            },
            is_shown: features.onlooker || item.audience == Audience::Everyone,
            has_shadow: features.shadows != 0 && item.has_shadow(),
            strips: (item.style == Style::Solid && pipeline.suits_strips())
                .then(|| pipeline.has(feature::TWO_SIDED)),
            cost: VertexCost::of(item, pipeline),
            shift: slot.shift(),
            material: packed.material.wrapping_add(slot.shift()),
            levels,
        }
    }

    #[inline(always)]
    pub fn levels(&self) -> &[Level] {
        self.levels.as_deref().unwrap_or_default()
    }

    /// The mesh that its item is drawn with, if that has one, and its auxiliary attributes.
    pub fn model<'a>(&'a self, item: &'a Item, triangles: Triangles) -> Option<DrawnModel<'a>> {
        let (mesh, auxiliary) = match triangles {
            Triangles::Mesh { level: Some(level), .. } => {
                let model = &self.levels()[usize::from(level)].mesh;
                (&model.mesh, Some(&model.auxiliary))
            }
            _ => (item.mesh.as_ref()?, item.model_part().map(|part| &part.auxiliary)),
        };
        Some(DrawnModel { mesh, auxiliary: auxiliary.filter(|it| !it.is_empty()) })
    }

    /// How the eyes see it, as a strip or not.
    pub fn pipeline(&self, as_strip: bool) -> PipelineKey {
        match self.state.pipeline {
            pipeline if as_strip => pipeline.for_strips(),
            pipeline if self.state.lacks_frames => {
                PipelineKey { variant: Variant::FRAMED, ..pipeline }
            }
            pipeline => pipeline,
        }
    }

    /// The batch of one of its surfaces for the eyes, given the page that has its rows.
    pub fn key(&self, item: &Item, triangles: Triangles, page: u32) -> Key {
        let mesh = match triangles {
            Triangles::Grid(grid) => MeshKey::Grid(grid),
            Triangles::Strip(strip) => MeshKey::Strip(strip),
            Triangles::Mesh { .. } => {
                let model = self.model(item, triangles);
                MeshKey::Model {
                    address: model.map_or(0, |model| address(model.mesh)),
                    original: self.state.meshes[1],
                    has_auxiliary: model.is_some_and(|model| model.auxiliary.is_some()),
                }
            }
        };
        let pipeline = self.pipeline(matches!(mesh, MeshKey::Strip(_)));
        Key { pipeline, mesh, maps: self.state.maps, page }
    }
}

fn address<T: ?Sized>(value: &Arc<T>) -> usize {
    Arc::as_ptr(value).addr()
}
