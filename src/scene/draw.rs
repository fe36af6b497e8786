//! Fills a draw list from the world.

use super::chunk::{CHUNK, Chunk, Entities, PARALLEL_THRESHOLD};
use super::components::{Hidden, Placed, Shared, Stack, Views};
use super::epoch::is_changed_by_scene;
use super::surfaces::Surface;
use super::teaching::{LineBudget, Subject};
use super::warnings::{Affected, Shortfall};
use super::{DrawList, Grip, Item, KnobState, Line, MeshMaterial, Scene, Style};
use super::{avatars, labels, selection, sliders};
use crate::document::{Id, Shape, View};
use crate::jobs::Jobs;
use crate::profile::zone;
use glam::{Vec3, Vec4};
use hecs::World;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

type Drawn<'a> =
    (&'a Placed, &'a Shape, &'a Stack, &'a MeshMaterial, Option<&'a Views>, Option<&'a Shared>);

/// The most entities without a surface that are given one for a frame, to show everyone's views.
const MOST_ANNOTATED: usize = 4096;

impl Scene {
    /// Replaces the contents of a draw list with the objects and avatars, showing these teaching
    /// views on top of those that the document asks for.
    pub fn draw(&self, views: &[View], list: &mut DrawList) {
        self.draw_lesson(views, list);
        avatars::draw(&self.world, list);
    }

    /// The same, without the avatars.
    pub(crate) fn draw_lesson(&self, views: &[View], list: &mut DrawList) {
        zone!("draw list");
        list.clear_but_chunks();
        list.time = self.time;
        list.settings = self.mirror.settings().clone();
        list.warnings = self.warnings.clone();
        objects(
            (&self.world, self.epoch.number()),
            views,
            &self.assets.jobs,
            &self.unsettled,
            list,
        );
        self.draw_widgets(list);
        self.draw_copy_captions(list);
        list.lines.extend(&self.lines.all);
    }

    /// Adds the handles and sliders to a draw list, at a size that suits an eye.
    pub fn draw_grips(&self, eye: Vec3, state: impl Fn(&Grip) -> KnobState, list: &mut DrawList) {
        sliders::draw(&self.world, &self.knobs, list);
        self.draw_parameter_widgets(list);
        for grip in &self.grips {
            let (center, color) = (grip.handle.position, Vec4::ONE.with_w(0.7));
            self.knobs.draw(center, state(grip), eye, list);
            list.lines.extend(grip.handle.tether.map(|end| Line {
                ends: [center, end],
                color,
                revealed: true,
            }));
        }
    }

    /// Adds the corners of a box around one of the document's objects to a draw list.
    pub fn draw_selection(&self, id: Id, list: &mut DrawList) {
        self.entity(id).into_iter().for_each(|entity| selection::draw(&self.world, entity, list));
    }
}

/// `everywhere` are the teaching views that the person asks for. `unsettled` is set if some entity
/// turns out to need a surface or its material.
fn objects(
    (world, epoch): (&World, Option<u64>),
    everywhere: &[View],
    jobs: &Jobs,
    unsettled: &AtomicBool,
    list: &mut DrawList,
) {
    let settings = list.settings.clone();
    let mut subjects =
        Subjects { world, transient: Vec::new(), views: [everywhere, &settings.show] };
    let plain = world.query::<Drawn>().without::<&Surface>().iter().len();
    if plain > MOST_ANNOTATED || subjects.views.iter().all(|views| views.is_empty()) {
        pack((world, epoch), list.time, jobs, unsettled, &mut list.chunks);
    } else {
        // A teaching view needs a surface to annotate.
        let surface = |(_, shape, stack, material, ..): Drawn| {
            Surface::transient(shape, &stack.0, material, list.time)
        };
        subjects.transient.extend(world.query::<Drawn>().without::<&Surface>().iter().map(surface));
        list.chunks.clear();
        unsettled.store(true, Relaxed);
    }

    let mut budget = None;
    subjects.each(|subject| {
        // Scales multiply down a chain of parents, and can leave the range of an f32.
        if !subject.placed.is_finite() {
            return;
        }
        if let Shape::Label(label) = subject.shape {
            return list.texts.push(labels::text(label, &subject));
        }
        if let Some((_, environment)) = &subject.surface.environment {
            let back = subject.placed.matrix3.z_axis;
            list.environment = Some((environment.clone(), back.x.atan2(back.z)));
        }
        let (first, is_uv) = (list.items.len(), subject.shows(View::Uv));
        list.items.extend(subject.surface.pieces.iter().map(|piece| Item {
            mesh: piece.mesh.clone(),
            program: subject.surface.program.clone(),
            object: subject.shared.cloned(),
            part: piece.part.clone(),
            style: if is_uv { Style::Uv } else { Style::Solid },
            casts_shadow: !matches!(subject.shape, Shape::Slide(_)),
            tint: subject.surface.tint.filter(|_| !is_uv).unwrap_or(Vec4::ONE),
            ..Item::new(
                piece.form.clone(),
                subject.placed * piece.object_from_piece,
                piece.appearance.clone(),
            )
        }));
        if subject.views.iter().any(|views| !views.is_empty()) {
            let budget = budget.get_or_insert_with(|| subjects.line_budget(list));
            subject.annotate(first, budget, list);
        }
    });
}

/// Packs the entities that have no surface. `chunks` are those of an earlier frame.
fn pack(
    (world, epoch): (&World, Option<u64>),
    time: f64,
    jobs: &Jobs,
    unsettled: &AtomicBool,
    chunks: &mut Vec<Chunk>,
) {
    let mut used = 0;
    for table in world.archetypes().filter(|table| !table.has::<Surface>()) {
        let columns = (table.get::<&Shape>(), table.get::<&Stack>(), table.get::<&Placed>());
        let (Some(materials), (Some(shapes), Some(stacks), Some(places))) =
            (table.get::<&MeshMaterial>(), columns)
        else {
            continue;
        };
        let (shapes, stacks, places, materials) = (&*shapes, &*stacks, &*places, &*materials);
        let epoch = epoch.filter(|_| !is_changed_by_scene(table));
        let ids = table.ids();
        let parts = used..used + shapes.len().div_ceil(CHUNK);
        chunks.resize_with(chunks.len().max(parts.end), Chunk::default);
        used = parts.end;
        let pack = |(part, chunk): (usize, &mut Chunk)| {
            let rows = part * CHUNK..shapes.len().min((part + 1) * CHUNK);
            let entities = Entities {
                epoch,
                ids: &ids[rows.clone()],
                shapes: &shapes[rows.clone()],
                stacks: &stacks[rows.clone()],
                places: &places[rows.clone()],
                materials: &materials[rows],
            };
            if !chunk.pack_entities(entities, time) {
                unsettled.store(true, Relaxed);
            }
        };
        jobs.for_each_if(
            shapes.len() > PARALLEL_THRESHOLD,
            chunks[parts].iter_mut().enumerate(),
            pack,
        );
    }
    chunks.truncate(used);
}

/// The entities that have a surface in this frame.
struct Subjects<'a> {
    world: &'a World,
    /// Either none, or one for each entity that keeps no surface, in the world's order.
    transient: Vec<Surface>,
    /// Those that the person and the scene ask for.
    views: [&'a [View]; 2],
}

impl Subjects<'_> {
    fn each(&self, mut visit: impl FnMut(Subject)) {
        let mut kept = self.world.query::<(Drawn, &Surface)>().without::<&Hidden>();
        let mut plain = self.world.query::<Drawn>().without::<&Surface>();
        for (drawn, surface) in kept.iter().chain(plain.iter().zip(&self.transient)) {
            let (Placed(placed), shape, Stack(stack), material, own, shared) = drawn;
            let views = [self.views[0], self.views[1], own.map_or(&[], |views| &views.0)];
            visit(Subject { shape, stack, material, surface, placed: *placed, views, shared });
        }
    }

    /// Shares out the frame's normals and moving frames, and warns if they are too many.
    fn line_budget(&self, list: &DrawList) -> LineBudget {
        let mut wanted = 0;
        self.each(|subject| wanted += subject.work());
        let budget = LineBudget::new(wanted);
        if budget.is_short() {
            let mut all = Vec::new();
            self.each(|it| all.push((it.shared.cloned(), it.placed.translation.into(), it.work())));
            let affected = all.iter().map(|&(ref object, position, work)| Affected {
                object: object.as_ref(),
                position,
                work,
            });
            list.warnings.report(Shortfall::FewerLines, affected.filter(|it| it.work > 0));
        }
        budget
    }
}
