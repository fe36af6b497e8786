//! The hecs world and its systems, which end in a [`DrawList`].
//!
//! [`Scene::sync`] mirrors a document into entities, and [`Scene::spawn`] adds others. Either way,
//! an entity is made of these components, and a system that changes one sees the change:
//!
//! | Component | Says |
//! | --- | --- |
//! | [`Shape`](crate::document::Shape), [`Transform`](crate::geometry::Transform) | What it is, and where it stands. The rest have defaults |
//! | [`Stack`], [`MeshMaterial`] | How it is deformed, and how it looks |
//! | [`Parent`], [`Animations`], [`Views`], [`ModelOptions`], [`Posing`] | More, for the entities that have them |
//! | [`Shared`] | That it is one of the document's objects |
//! | [`Placed`] | Where the last update left it |
//!
//! [`Scene::update`] runs the systems in order: animation, formulas, layout, hierarchy, following
//! points, surfaces and handles. [`Scene::draw`] then lists what there is to draw.

mod added;
mod animation;
mod assets;
mod attach;
mod avatars;
mod broad_phase;
pub(crate) mod chunk;
mod components;
mod copies;
#[cfg(feature = "core")]
mod describe;
#[cfg(feature = "render")]
mod disk;
mod draw;
mod draw_list;
pub(crate) mod environment;
mod epoch;
mod equality;
mod export;
#[cfg(feature = "core")]
mod flat;
mod follow;
mod formulas;
mod handles;
mod hierarchy;
mod knobs;
pub(crate) mod labels;
mod lines;
mod material;
mod mirror;
mod mistakes;
mod names;
mod patterns;
mod picking;
pub(crate) mod pool;
mod posing;
mod selection;
mod shaders;
mod slide;
mod sliders;
mod spawn;
mod surfaces;
mod teaching;
mod text_size;
mod viewing;
pub(crate) mod warnings;
pub(crate) mod widgets;

#[cfg(feature = "core")]
pub(crate) use avatars::Viewer;
pub use avatars::{Guest, color_of_seat};
pub use components::{Animations, ModelOptions, Parent, Placed, Shared, Stack, Views};
pub(crate) use draw_list::ModelPart;
pub use draw_list::{Audience, DrawList, Item, Line, Style, Text};
pub use handles::Grip;
pub use knobs::{KnobState, Knobs};
pub use material::MeshMaterial;
pub use picking::{EntityHit, Hit, Ray};
pub use posing::Posing;
#[cfg(feature = "core")]
pub(crate) use viewing::ViewFilter;

use crate::document::{Assets, Document, Id};
use crate::formats::Opened;
use crate::jobs::Jobs;
use crate::profile::zone;
use glam::Affine3A;
use hecs::{Entity, World};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A document brought to life, and the people in it. It holds no GPU or XR handle.
pub struct Scene {
    world: World,
    epoch: epoch::Epoch,
    mirror: mirror::Mirror,
    viewing: viewing::Viewing,
    copies: copies::Copies,
    names: names::Names,
    formulas: formulas::Formulas,
    hierarchy: hierarchy::Hierarchy,
    assets: assets::AssetCache,
    shaders: shaders::Shaders,
    materials: material::RecentMaterials,
    /// Whether the next update must look at every entity. See [`attach::Search::everywhere`].
    unsettled: AtomicBool,
    picker: picking::Picker,
    grips: Vec<Grip>,
    /// The object that shows its handles here although they are switched off.
    opened: Option<Id>,
    knobs: Knobs,
    layout: widgets::Layout,
    painter: widgets::Painter,
    /// How many entities have been spawned that a panel might lay out.
    rows_spawned: u64,
    lines: lines::Lines,
    mistakes: mistakes::Mistakes,
    awaited: Vec<spawn::Awaited>,
    warnings: Arc<warnings::Warnings>,
    time: f64,
}

impl Default for Scene {
    fn default() -> Self {
        Self::with_jobs(Jobs::default())
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty scene that hands its background work to these jobs.
    #[doc(hidden)]
    pub fn with_jobs(jobs: Jobs) -> Self {
        #[cfg(feature = "render")]
        let reader: assets::Reader = disk::read_assets;
        #[cfg(not(feature = "render"))]
        let reader: assets::Reader =
            |_| Err(crate::formats::Error::new("only a build with `render` reads a path"));
        Self {
            world: World::new(),
            epoch: Default::default(),
            mirror: Default::default(),
            viewing: Default::default(),
            copies: Default::default(),
            names: Default::default(),
            formulas: Default::default(),
            hierarchy: Default::default(),
            assets: assets::AssetCache::new(jobs, reader),
            shaders: Default::default(),
            materials: Default::default(),
            unsettled: AtomicBool::new(false),
            picker: Default::default(),
            grips: Vec::new(),
            opened: None,
            knobs: Knobs::default(),
            layout: Default::default(),
            painter: Default::default(),
            rows_spawned: 0,
            lines: Default::default(),
            mistakes: Default::default(),
            awaited: Vec::new(),
            warnings: Arc::default(),
            time: 0.0,
        }
    }

    /// An opened scene at one moment, with all its models and images ready.
    pub fn at(opened: &Opened, time: f64) -> Self {
        let mut scene = Self::new();
        scene.adopt(opened);
        scene.sync(&opened.document, &opened.assets);
        scene.assets.wait();
        scene.update(time);
        scene
    }

    /// Takes the models and images that opening a file decoded, so that none is decoded twice,
    /// and lets that file's shaders run.
    pub fn adopt(&mut self, opened: &Opened) {
        self.assets.adopt(opened);
        self.shaders.adopt(&opened.document);
    }

    /// Lets every shader in the document run, and not only those that this process has opened.
    pub fn trust_shaders(&mut self) {
        self.shaders.trust_room();
    }

    /// Lets one shader run, which this person has chosen from their own files.
    #[cfg(feature = "core")]
    pub(crate) fn trust_shader(&mut self, hash: crate::document::AssetHash) {
        self.shaders.trust(hash);
    }

    /// Why some shaders are left out, the first time that any is.
    #[cfg(feature = "core")]
    pub(crate) fn take_notice(&mut self) -> Option<&'static str> {
        self.shaders.take_notice()
    }

    /// What has been logged since the last call about objects that are not drawn in full.
    #[cfg(feature = "core")]
    pub(crate) fn take_warning(&self) -> Option<String> {
        self.warnings.take()
    }

    /// Makes the world match a document, bringing back any of its objects that were despawned.
    /// New models and images load in the background.
    pub fn sync(&mut self, document: &Document, assets: &Assets) {
        zone!("scene sync");
        self.assets.set_bytes(assets);
        let changed = self.mirror_part(document);
        self.shaders.sync(document, assets, changed);
    }

    /// Mirrors what this person sees of a document, and says whether anything had changed.
    fn mirror_part(&mut self, document: &Document) -> bool {
        self.copies.around.take_if(|_| self.viewing.is_stale);
        let (part, is_new) = self.viewing.select(document, &self.mirror);
        let changed = self.mirror.sync(&mut self.world, part, &mut self.assets);
        if changed {
            widgets::keep_own_values(&mut self.world);
        }
        if changed || is_new || self.copies.is_waiting {
            self.viewing.mark(&mut self.world, &self.mirror);
            self.arrange_copies();
        }
        changed
    }

    /// The entity that was last spawned with this name, or else the document's object that has it.
    pub fn named(&self, name: &str) -> Option<Entity> {
        self.names.find(&self.world, &self.mirror, name)
    }

    /// The entities, to read.
    pub fn world(&self) -> &World {
        self.epoch.end();
        &self.world
    }

    /// The entities, to change.
    pub fn world_mut(&mut self) -> &mut World {
        self.epoch.end();
        &mut self.world
    }

    /// The entity of one of the document's objects.
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.mirror.entity(&self.world, id)
    }

    /// Where one of the document's objects is now.
    pub fn world_from(&self, id: Id) -> Option<Affine3A> {
        hierarchy::place_of(&self.world, self.entity(id)?)
    }

    /// The space that one of the document's objects stands in, as this person sees it.
    #[cfg(feature = "core")]
    pub(crate) fn world_from_parent(&self, id: Id) -> Option<Affine3A> {
        hierarchy::place_of(&self.world, hierarchy::parent_of(&self.world, self.entity(id)?)?)
    }

    /// An object's model, once that has been decoded.
    #[cfg(feature = "core")]
    pub(crate) fn model_of(
        &self,
        object: &crate::document::Object,
    ) -> Option<Arc<crate::document::Model>> {
        let crate::document::Shape::Model(asset) = &object.shape else { return None };
        self.assets.decoded(asset)
    }

    /// The box around one of the document's objects before it is deformed, in its own space.
    pub fn rest_bounds(&self, id: Id) -> Option<crate::geometry::Bounds> {
        let surface = self.world.get::<&surfaces::Surface>(self.entity(id)?).ok()?;
        Some(surface.rest_bounds()).filter(|bounds| !bounds.is_empty())
    }

    /// The same, once it is deformed.
    #[cfg(feature = "core")]
    pub(crate) fn bounds(&self, id: Id) -> Option<crate::geometry::Bounds> {
        let surface = self.world.get::<&surfaces::Surface>(self.entity(id)?).ok()?;
        surface.bounds().filter(|bounds| !bounds.is_empty())
    }

    /// Shows one object's handles from the next update on, whether or not they are switched on.
    #[cfg(feature = "core")]
    pub(crate) fn show_handles_of(&mut self, id: Option<Id>) {
        self.opened = id;
    }

    /// Poses an avatar for each of these people, `elapsed` seconds on, and removes any other.
    pub fn seat<'a>(&mut self, guests: impl Iterator<Item = Guest<'a>>, elapsed: f32) {
        zone!("avatars");
        avatars::seat(&mut self.world, guests, elapsed);
    }

    /// Runs the systems for a time on the room's clock, in seconds.
    pub fn update(&mut self, time: f64) {
        self.lines.advance(time == self.time);
        self.run_systems(time);
        self.assets.end_frame();
        self.check_awaited(false);
    }

    fn run_systems(&mut self, time: f64) {
        zone!("scene systems");
        self.time = time;
        let was_borrowed = self.epoch.renew();
        let Self { world, mirror, names, assets, materials, .. } = self;
        components::complete(world);
        names.link_parents(world, mirror);
        follow::restore(world);
        animation::animate(world, time);
        if mirror.document().has_formulas() {
            // A formula may read where a panel puts a row, and a row's height may depend on a field.
            self.layout.update(world, mirror);
            self.formulas.evaluate(world, mirror, time);
        }
        self.layout.update(world, mirror);
        self.hierarchy.place(world, &assets.jobs, was_borrowed);
        materials.sweep();
        let search = attach::Search {
            followers: names.any(mirror),
            shaders: self.shaders.any_may_run(),
            everywhere: std::mem::take(self.unsettled.get_mut()),
        };
        attach::surfaces(world, materials, assets, search);
        follow::resolve(world, names, mirror);
        patterns::resolve(world, names, mirror);
        surfaces::build(world, assets, time);
        self.shaders.link(&mut self.world);
        let opened = self.opened.and_then(|id| self.entity(id));
        handles::refresh(&mut self.world, opened);
        self.grips.clear();
        if !self.is_overview() {
            handles::gather(&self.world, &mut self.grips);
        }
    }

    /// Waits for every model and image that is loading, and updates the scene to show them.
    pub fn finish_loading(&mut self) {
        for _ in 0..2 {
            self.assets.wait();
            *self.unsettled.get_mut() = true;
            self.run_systems(self.time);
        }
        self.check_awaited(true);
    }

    /// Every handle and slider knob, in world space.
    pub fn grips(&self) -> &[Grip] {
        &self.grips
    }

    /// How far the models and images still loading have come, from 0 to 1.
    pub fn loading(&self) -> Option<f32> {
        self.assets.progress()
    }

    /// The small shapes that handles are drawn with.
    pub fn knobs(&self) -> &Knobs {
        &self.knobs
    }
}
