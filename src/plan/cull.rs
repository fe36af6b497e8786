//! Lists the surfaces that each pass draws, with the triangles and the work that each asks for.
//!
//! A surface that has not changed keeps its triangles and its batch while its tolerance is the same.
//! Tolerances come in steps, so that is most frames, and the choice never depends on an earlier one.

use super::common::Common;
use super::framed::FramedTubes;
use super::frustum::{Frustum, Sides};
use super::instance::Instance;
use super::material::FrameFeatures;
use super::models::Levels;
use super::pages::Slot;
use super::shadow::{Casters, ShadowFit, Sun};
use super::triangles::Triangles;
use crate::scene::chunk::{Chunk, Drawable, Packed};
use crate::scene::{Item, Style};
use glam::Quat;

/// Nothing is tessellated more finely than it would be at this distance, in metres.
const NEAREST: f32 = 0.15;

/// How one frame looks at a draw list.
pub(super) struct Viewer<'a> {
    pub frustum: &'a Frustum,
    pub features: FrameFeatures,
    /// In pixels.
    pub tolerance: f32,
    pub sun: Sun,
    /// The orientation of the only eye, unless there are two.
    pub screen: Option<Quat>,
}

impl Viewer<'_> {
    /// In metres, rounded to the nearest of 16 steps in each octave.
    #[inline(always)]
    fn tolerance_at(&self, distance: f32) -> f32 {
        let exact = self.tolerance * self.frustum.pixel_angle * distance.max(NEAREST);
        f32::from_bits(exact.to_bits().wrapping_add(1 << 18) & !0 << 19)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Eyes,
    Shadows,
}

/// Stands for a batch that has to be looked up.
pub(super) const NO_BATCH: u32 = u32::MAX;

/// What was last chosen for a surface in one pass.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// NaN once the surface may have changed.
    pub tolerance: f32,
    pub triangles: Triangles,
    item: u32,
    /// For one draw of it, as [`Options::budget`](super::Options::budget) counts it.
    work: u32,
    pub batch: u32,
}

const NO_CHOICE: Choice = Choice {
    tolerance: f32::NAN,
    triangles: Triangles::NONE,
    item: u32::MAX,
    work: 0,
    batch: NO_BATCH,
};

/// A surface that a pass draws.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Among the drawables of its chunk.
    pub index: u32,
    pub batch: u32,
    pub instance: Instance,
}

#[derive(Default)]
pub(super) struct PassResult {
    /// In the order of the chunk.
    pub entries: Vec<Entry>,
    /// For each of its drawables.
    pub choices: Vec<Choice>,
    pub work: u64,
}

impl PassResult {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.work = 0;
    }
}

/// Of one chunk, from frame to frame.
#[derive(Default)]
// Threads fill neighbours at once, which must not share a cache line.
#[repr(align(128))]
pub(super) struct CullResult {
    /// For each of the chunk's items.
    pub common: Vec<Common>,
    pub passes: [PassResult; 2],
    pub framed: FramedTubes,
    pub casters: Casters,
    /// The chunk's version, and the frame's features and generation of models.
    basis: (u64, FrameFeatures, u64),
    is_new: bool,
}

impl CullResult {
    /// Catches up with a chunk, whose blocks are in these slots.
    pub fn prepare(
        &mut self,
        (chunk, slots): (&Chunk, &[Slot]),
        (features, generation): (FrameFeatures, u64),
        mut levels: impl FnMut(&Item) -> Option<Levels>,
    ) {
        let basis = (chunk.version, features, generation);
        let has_stayed = |(common, packed): (&Common, &Packed)| {
            let slot = &slots[packed.block as usize];
            (common.state.page, common.shift) == (slot.page, slot.shift())
        };
        self.is_new = basis != self.basis;
        if !self.is_new && self.common.iter().zip(&chunk.packed).all(has_stayed) {
            return;
        }
        if std::mem::replace(&mut self.basis, basis).0 != chunk.version {
            self.framed.clear();
        }
        self.common.truncate(chunk.items.len());
        let mut keeps_batches = self.common.len() == chunk.items.len();
        for (number, (item, packed)) in chunk.items.iter().zip(&chunk.packed).enumerate() {
            let new =
                Common::new((item, packed, &slots[packed.block as usize]), levels(item), features);
            match self.common.get_mut(number) {
                Some(old) => keeps_batches &= std::mem::replace(old, new).state == old.state,
                None => self.common.push(new),
            }
        }
        if !keeps_batches {
            self.forget_batches();
        }
    }

    pub fn forget_batches(&mut self) {
        self.passes.iter_mut().for_each(|pass| pass.choices.clear());
    }

    /// Lists what the eyes see, and measures what casts shadows.
    pub fn cull_for_eyes(&mut self, chunk: &Chunk, viewer: &Viewer) {
        for pass in &mut self.passes {
            pass.clear();
            pass.choices.resize(chunk.drawables.len(), NO_CHOICE);
            if self.is_new {
                pass.choices.iter_mut().for_each(|choice| choice.tolerance = f32::NAN);
            }
        }
        let (frustum, mut nearest) = (viewer.frustum, f32::INFINITY);
        for (index, drawable @ &Drawable { bounds, item, .. }) in (0..).zip(&chunk.drawables) {
            let (common, distance) = (&self.common[item as usize], frustum.distance(bounds));
            if !bounds.is_finite() {
                continue;
            }
            if common.has_shadow && distance < nearest {
                nearest = distance;
            }
            if common.is_shown
                && frustum.sides.hold_some_of(bounds)
                && (common.state.style == Style::Wireframe
                    || !frustum.misses_all_samples(bounds, distance))
            {
                self.add(chunk, Pass::Eyes, (index, drawable), viewer.tolerance_at(distance));
            }
        }
        let casting = chunk.drawables.iter().filter(|it| self.common[it.item as usize].has_shadow);
        self.casters.update(
            nearest,
            (chunk.shadow_version, &viewer.sun),
            casting.map(|it| it.bounds),
        );
    }

    /// Lists what casts a shadow into the map, or only what casts one that lies within `sides`.
    pub fn cull_for_shadows(&mut self, chunk: &Chunk, fit: &ShadowFit, sides: Option<&Sides>) {
        self.passes[Pass::Shadows as usize].clear();
        if !self.casters.touch(fit) {
            return;
        }
        let are_all_inside = self.casters.lie_within(fit);
        for (index, drawable @ &Drawable { bounds, item, .. }) in (0..).zip(&chunk.drawables) {
            if self.common[item as usize].has_shadow
                && bounds.is_finite()
                && sides.is_none_or(|sides| sides.hold_some_of(bounds))
                && (are_all_inside || fit.holds_some_of(bounds))
            {
                self.add(chunk, Pass::Shadows, (index, drawable), fit.tolerance());
            }
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        chunk: &Chunk,
        pass: Pass,
        (index, drawable): (u32, &Drawable),
        tolerance: f32,
    ) {
        let common = &self.common[drawable.item as usize];
        let choice = &mut self.passes[pass as usize].choices[index as usize];
        if choice.tolerance != tolerance {
            let (item, _, lod_inputs) = chunk.get(index);
            // The sun sees both sides of everything.
            let strips = common.strips.map(|two_sided| two_sided || pass == Pass::Shadows);
            let triangles =
                Triangles::choose((item, lod_inputs), common.levels(), strips, tolerance);
            let keeps_batch = (triangles, drawable.item) == (choice.triangles, choice.item);
            *choice = Choice {
                tolerance,
                triangles,
                item: drawable.item,
                work: triangles.vertices().saturating_mul(common.cost.with_form(lod_inputs.cost)),
                batch: if keeps_batch { choice.batch } else { NO_BATCH },
            };
        }
        self.list(chunk, pass, (index, drawable));
    }

    /// Lists a surface with triangles that serve for this frame alone.
    pub fn add_as(&mut self, chunk: &Chunk, pass: Pass, index: u32, triangles: Triangles) {
        self.passes[pass as usize].choices[index as usize] = Choice { triangles, ..NO_CHOICE };
        self.list(chunk, pass, (index, &chunk.drawables[index as usize]));
    }

    #[inline(always)]
    fn list(&mut self, chunk: &Chunk, pass: Pass, (index, drawable): (u32, &Drawable)) {
        let (common, result) =
            (&self.common[drawable.item as usize], &mut self.passes[pass as usize]);
        let Choice { triangles, work, batch, .. } = result.choices[index as usize];
        if batch == NO_BATCH {
            match triangles {
                Triangles::Grid(_) if common.state.lacks_frames => self.framed.add(chunk, index),
                Triangles::Mesh { vertices: 0, .. } => return,
                _ => {}
            }
        }
        result.work +=
            u64::from(work) * if pass == Pass::Eyes { common.cost.draws.into() } else { 1 };
        let rows = [drawable.rows[0].wrapping_add(common.shift), common.material];
        result.entries.push(Entry { index, batch, instance: Instance { rows } });
    }

    /// What a surface has in common with others, and its triangles in a pass that draws it.
    pub fn choice(&self, pass: Pass, index: u32, chunk: &Chunk) -> (&Common, Triangles) {
        let common = &self.common[chunk.drawables[index as usize].item as usize];
        (common, self.passes[pass as usize].choices[index as usize].triangles)
    }
}

/// The work of one pass over all the chunks.
pub(super) fn work(results: &[CullResult], pass: Pass) -> u64 {
    results.iter().map(|result| result.passes[pass as usize].work).sum()
}

pub(super) fn all_work(results: &[CullResult]) -> u64 {
    work(results, Pass::Eyes) + work(results, Pass::Shadows)
}
