//! The steps from a draw list to a frame plan.

use super::batches::{Batches, Layer};
use super::budget::{self, Budget};
use super::chunks::{Chunks, ItemChunks};
use super::cull::{self, CullResult, Pass, Viewer};
use super::draws::Draws;
use super::frustum::Frustum;
use super::material::FrameFeatures;
use super::models::Models;
use super::pages::{Owner, Pages};
use super::pipeline::feature;
use super::shadow::{Casters, ShadowFit, Sun};
use super::shadow_cache::{Content, Coverage, ShadowCache};
use super::text::{FontSet, Labels};
use super::uniforms::Uniforms;
use super::{Capabilities, Eye, FramePlan, Options};
use crate::jobs::Jobs;
use crate::profile::zone;
use crate::scene::DrawList;
use crate::scene::chunk::{Chunk, PARALLEL_THRESHOLD};
use glam::{UVec2, Vec4};
use std::hash::{BuildHasher, Hasher};

/// What a frame is drawn for.
#[derive(Clone, Copy, Debug)]
pub struct Viewport<'a> {
    /// One or two.
    pub eyes: &'a [Eye],
    /// Of the target, for each eye.
    pub size: UVec2,
    /// Whether this is a free camera, which shows what a person cannot see of themselves.
    pub onlooker: bool,
    /// Whether the real world shows behind the scene, in place of the sky and the floor.
    pub passthrough: bool,
}

/// Makes the plans for one back end, which must execute each, as they share a glyph atlas.
pub struct Planner {
    capabilities: Capabilities,
    items: ItemChunks,
    /// One for each chunk.
    results: Vec<CullResult>,
    pages: Pages,
    models: Models,
    shadows: ShadowCache,
    budget: Budget,
    batches: Batches,
    labels: Labels,
    draws: Draws,
    jobs: Jobs,
}

impl Planner {
    pub fn new(capabilities: Capabilities, jobs: Jobs) -> Self {
        Self {
            capabilities,
            items: ItemChunks::default(),
            results: Vec::new(),
            pages: Pages::new(capabilities.page_rows),
            models: Models::default(),
            shadows: ShadowCache::default(),
            budget: Budget::default(),
            batches: Batches::default(),
            labels: Labels::new(FontSet::default),
            draws: Draws::default(),
            jobs,
        }
    }

    /// The same, with fonts for other scripts. They are loaded in the background at the first need.
    pub fn with_fonts(self, load: fn() -> FontSet) -> Self {
        Self { labels: Labels::new(load), ..self }
    }

    /// # Panics
    /// If there is no eye.
    pub fn plan<'a>(
        &'a mut self,
        list: &'a DrawList,
        Viewport { eyes, size, onlooker, passthrough }: Viewport,
        options: &Options,
    ) -> FramePlan<'a> {
        let (pair, quality) = ([eyes[0], eyes[eyes.len() - 1]], options.quality);
        let size = (size.as_vec2() * quality.resolution.min(1.0)).round();
        let size = size.as_uvec2().max(UVec2::ONE);
        let multisample = options.multisamples();
        let frustum = Frustum::new(pair, size, multisample, self.capabilities.standard_samples);
        let shadows = match (list.settings.sun.shadows, quality.fine_shadows) {
            (false, _) => 0,
            (true, false) => feature::SHADOWS,
            (true, true) => feature::SHADOWS | feature::SOFT_SHADOWS,
        };
        let environment = list.environment.as_ref().map_or(0, |_| feature::ENVIRONMENT);
        let viewer = Viewer {
            frustum: &frustum,
            features: FrameFeatures { shadows, environment, multisample, onlooker },
            tolerance: quality.tolerance,
            sun: Sun::new(list.settings.sun.direction),
            screen: (eyes.len() == 1).then_some(pair[0].pose.orientation),
        };
        let budget = options.budget.unwrap_or(budget::default_for(self.capabilities));
        let texels = if quality.fine_shadows { 2048 } else { 1024 };
        let fit = loop {
            self.cull_for_eyes(list, &viewer, options.complete);
            let fit = self.cull_for_shadows(list, &viewer, (texels, budget), options.complete);
            if cull::all_work(&self.results) <= budget
                || !self.models.end_delays(&self.jobs, options.complete)
            {
                break fit;
            }
        };
        // A model that has no levels yet is drawn whole, so only a budget has to wait for them.
        let unfit = if cull::all_work(&self.results) > budget { self.models.waiting() } else { 0 };
        self.batch(list, &viewer, budget);
        let has_casters = self.batches.of(Layer::Shadow).next().is_some();
        let fit = fit.filter(|it| has_casters || it.1 == Coverage::Kept).map(|it| it.0);
        let waiting = self.labels.gather(&list.texts, &viewer, &self.jobs, options.complete);
        self.draws.restart(&self.batches);
        self.draws.add_eyes(list, &self.batches, &self.labels, viewer.features, !passthrough);

        let sky = list.settings.sky;
        let background = sky.background.unwrap_or(sky.horizon).linear().extend(1.0);
        FramePlan {
            size,
            multisample,
            clear_color: if passthrough { Vec4::ZERO } else { background },
            uniforms: Uniforms::new(list, pair, &viewer, size, options.near, fit),
            shadow_texels: fit.map(|_| texels),
            new_glyphs: self.labels.new_glyphs(),
            visible: self.batches.visible,
            waiting: waiting + unfit,
            environment: list.environment.as_ref().map(|(it, _)| &it.texture),
            chunks: self.items.with(list),
            results: &self.results,
            pages: &self.pages,
            batches: &self.batches,
            draws: &self.draws,
        }
    }

    /// Says that the latest plan's shadow pass has been drawn with nothing missing, and that the map
    /// will stay as it is until a plan draws into it again.
    pub fn keep_shadow_map(&mut self) {
        if self.batches.of(Layer::Shadow).next().is_some() {
            self.shadows.keep();
        }
    }

    fn cull_for_eyes(&mut self, list: &DrawList, viewer: &Viewer, wait: bool) {
        zone!("cull");
        let Self { items, results, pages, models, jobs, .. } = self;
        items.pack(list, jobs);
        let chunks = items.with(list);
        results.resize_with(chunks.count(), CullResult::default);
        if self.batches.restart() {
            results.iter_mut().for_each(CullResult::forget_batches);
        }
        models.begin_frame(jobs, wait);
        pages.restart();
        for (number, (chunk, result)) in (0..).zip(chunks.iter().zip(&mut *results)) {
            let first = pages.add(Owner::Chunk(number), chunk.version, &chunk.rows);
            let frame = (viewer.features, models.generation);
            result.prepare((chunk, &pages.slots()[first..]), frame, |it| {
                models.levels(it, jobs, wait)
            });
        }
        for_each(jobs, chunks, results, |chunk, result| result.cull_for_eyes(chunk, viewer));
    }

    /// Places the shadow map, if anything near the viewer casts a shadow.
    fn cull_for_shadows(
        &mut self,
        list: &DrawList,
        Viewer { frustum, sun, .. }: &Viewer,
        (texels, budget): (u32, u64),
        afresh: bool,
    ) -> Option<(ShadowFit, Coverage)> {
        zone!("cull shadows");
        let Self { results, shadows, jobs, .. } = self;
        let casters = results.iter().fold(Casters::default(), |all, it| all.union(&it.casters));
        let last_width = if afresh { 0.0 } else { shadows.width() };
        let fit = sun.fit(&casters, frustum.position, texels, last_width)?;

        let chunks = self.items.with(list);
        let mut versions = foldhash::fast::FixedState::default().build_hasher();
        versions.write_u64(self.models.generation);
        let casting = chunks.iter().zip(&*results).filter(|(_, result)| result.casters.touch(&fit));
        casting.for_each(|(chunk, _)| versions.write_u64(chunk.shadow_version));

        let (left, in_view) = (
            budget.saturating_sub(cull::work(results, Pass::Eyes)),
            frustum.sides.swept(-sun.direction),
        );
        let coverage =
            shadows.choose(Content { fit, casters: versions.finish() }, left, |coverage| {
                let sides = (coverage == Coverage::InView).then_some(&in_view);
                for_each(jobs, chunks, results, |chunk, it| {
                    it.cull_for_shadows(chunk, &fit, sides)
                });
                cull::work(results, Pass::Shadows)
            });
        Some((fit, coverage))
    }

    fn batch(&mut self, list: &DrawList, viewer: &Viewer, budget: u64) {
        zone!("batch");
        let (chunks, results) = (self.items.with(list), &mut self.results[..]);
        // A model that is too much work may yet get levels that are not, and should not blink first.
        let (budget, warnings) = match self.models.waiting() {
            0 => (budget, Some(&*list.warnings)),
            _ => (budget.saturating_mul(4), None),
        };
        self.budget.enforce(budget, (chunks, results), viewer.frustum, warnings);
        for (number, CullResult { framed, .. }) in (0..).zip(&mut *results) {
            framed.first_slot = self.pages.add(Owner::Framed(number), framed.version, &framed.rows);
        }
        self.batches.gather((chunks, results), self.pages.slots(), viewer.frustum, &list.warnings);
    }
}

fn for_each(
    jobs: &Jobs,
    chunks: Chunks,
    results: &mut [CullResult],
    work: impl Fn(&Chunk, &mut CullResult) + Sync,
) {
    let surfaces: usize = chunks.iter().map(|chunk| chunk.drawables.len()).sum();
    jobs.for_each_if(
        surfaces > 2 * PARALLEL_THRESHOLD,
        results.iter_mut().enumerate(),
        |(number, result)| {
            work(chunks.get(number as u32), result);
        },
    );
}
