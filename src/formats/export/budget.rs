//! Counts what an export will cost, and makes it coarser or refuses it.

use super::{ExportFormat, Warnings, contents::Object, lazy_mesh::LazyMesh, paint::Painting};
use crate::formats::error::{Result, refuse};
use crate::formats::limits::{EXPORT_SHAPE_TRIANGLES, EXPORT_STEPS, EXPORT_TRIANGLES};
use crate::geometry::pattern::Pattern;
use crate::geometry::{DeformerKind, Form};
use std::collections::HashMap;

/// The furthest that a mesh may stray from its shape, as a fraction of the shape's size.
pub(super) const COARSEST: f32 = 1.0 / 250.0;
/// The most triangles that finer grids may add to those of the coarsest.
const DETAIL: u64 = 16_000_000;

impl LazyMesh<'_> {
    fn steps(&self) -> u64 {
        let deformers = self.owner.stack.iter().map(|deformer| match &deformer.kind {
            DeformerKind::Displace(displace) => steps_to_sample(&displace.pattern),
            _ => 1,
        });
        let deltas = self.model.map_or(0, |model| model.morphs.deltas_each);
        self.counts()[0] * (deformers.sum::<u64>() + u64::from(deltas))
    }

    /// Takes the grid that is within `tolerance` metres, as far as its own size allows.
    fn coarsen(&mut self, tolerance: f32) {
        let fraction = match tolerance >= self.size * COARSEST {
            true => COARSEST,
            false => (tolerance / self.size).max(Form::EXPORT_TOLERANCE),
        };
        self.grid = self.form.export_grid(fraction);
    }
}

fn steps_to_sample(pattern: &Pattern) -> u64 {
    let curl = pattern.curl.as_ref().map_or(0, |curl| curl.layer.octaves);
    1 + u64::from(pattern.layer.octaves) + u64::from(curl)
}

/// The steps of baking each distinct paint, if every mesh should turn out to fit a texture.
fn steps_to_paint(objects: &[Object]) -> u64 {
    let painted = objects.iter().flat_map(|object| &object.parts).filter_map(|part| {
        let painting = Painting::of(part.appearance, part.time, true)?;
        let steps = painting.samples() * steps_to_sample(&part.appearance.paint.as_ref()?.pattern);
        Some((painting, steps))
    });
    painted.collect::<HashMap<_, _>>().values().sum()
}

#[derive(Clone, Copy)]
struct Cost {
    triangles: u64,
    /// Those of the largest mesh, which has to fit in memory.
    largest: u64,
    steps: u64,
    /// The least that a GLB takes: a position, a normal and a uv, and three indices.
    bytes: u64,
}

impl Cost {
    fn of(meshes: &[LazyMesh], paint: u64) -> Self {
        let mut cost = Self { triangles: 0, largest: 0, steps: paint, bytes: 0 };
        for lazy in meshes {
            let [vertices, triangles] = lazy.counts();
            cost.triangles += triangles;
            cost.largest = cost.largest.max(triangles);
            cost.steps += lazy.steps();
            cost.bytes += 32 * vertices + 12 * triangles;
        }
        cost
    }

    fn check(self, meshes: &[LazyMesh], format: ExportFormat) -> Result<()> {
        let Self { triangles, largest, steps, bytes } = self;
        let most = |of: &dyn Fn(&LazyMesh) -> u64| {
            meshes.iter().rev().max_by_key(|lazy| of(lazy)).map_or("", |it| &it.owner.name)
        };
        let heaviest = || most(&|lazy| lazy.triangles());
        if largest > EXPORT_SHAPE_TRIANGLES {
            refuse!(
                "`{}` would have {largest} triangles, but the limit for one shape is \
                 {EXPORT_SHAPE_TRIANGLES}; give it fewer faces, or split it",
                heaviest()
            );
        }
        if triangles > EXPORT_TRIANGLES {
            let or_glb = match format {
                ExportFormat::Glb => "",
                _ => ", or use .glb, which stores equal shapes once",
            };
            refuse!(
                "the export would have {triangles} triangles, but the limit is {EXPORT_TRIANGLES}; \
                 export fewer objects, or give fewer faces to ones such as `{}`{or_glb}",
                heaviest()
            );
        }
        if steps > EXPORT_STEPS {
            let painting = steps - meshes.iter().map(LazyMesh::steps).sum::<u64>();
            let remedy = match painting > steps / 2 {
                true => "use fewer different paints".into(),
                false => format!(
                    "give fewer deformers, octaves or faces to ones such as `{}`",
                    most(&|lazy| lazy.steps())
                ),
            };
            refuse!(
                "the export would take {steps} steps of deformers and patterns, but the limit is \
                 {EXPORT_STEPS}; export fewer objects, or {remedy}"
            );
        }
        if format == ExportFormat::Glb && bytes > u32::MAX.into() {
            refuse!(
                "the export would have {triangles} triangles in {} MiB, but GLB's limit is 4 GiB; \
                 export fewer objects, or use OBJ",
                bytes >> 20
            );
        }
        Ok(())
    }
}

/// Gives the meshes the finest grids that fit the limits, or refuses if none do.
///
/// All are held to one tolerance in metres, so that small shapes lose their detail first.
pub(super) fn fit(
    meshes: &mut [LazyMesh],
    objects: &[Object],
    format: ExportFormat,
    warnings: &Warnings,
) -> Result<()> {
    let paint = if format == ExportFormat::Glb { steps_to_paint(objects) } else { 0 };
    let coarsen = |meshes: &mut [LazyMesh], tolerance: f32| {
        meshes.iter_mut().for_each(|lazy| lazy.coarsen(tolerance));
        Cost::of(meshes, paint)
    };
    let full = Cost::of(meshes, paint);
    if full.triangles <= DETAIL && full.check(meshes, format).is_ok() {
        return Ok(());
    }
    let finest: Vec<_> = meshes.iter().map(|lazy| lazy.grid).collect();
    let least = coarsen(meshes, f32::INFINITY);
    least.check(meshes, format)?;

    // At the latest, this ends when every shape is at its coarsest.
    let smallest = meshes.iter().map(|lazy| lazy.size).fold(f32::INFINITY, f32::min);
    let mut tolerance = (smallest * Form::EXPORT_TOLERANCE).max(1e-12);
    loop {
        let cost = coarsen(meshes, tolerance);
        if cost.triangles <= least.triangles + DETAIL && cost.check(meshes, format).is_ok() {
            break;
        }
        tolerance *= 2.0;
    }
    let coarser = meshes.iter().zip(finest).filter(|(lazy, grid)| lazy.grid != *grid);
    let coarser: Vec<_> = coarser.map(|(lazy, _)| &lazy.owner.name).collect();
    if let Some(name) = coarser.first() {
        warnings.add(format!(
            "this scene has {} triangles in full detail, so {} of its shapes, such as `{name}`, \
             are tessellated more coarsely; export fewer objects at a time to keep their detail",
            full.triangles,
            coarser.len()
        ));
    }
    Ok(())
}
