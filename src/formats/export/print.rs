//! Puts objects on a printer's bed, and says which of them will not print.

use super::contents::{Contents, Object, nothing_to_export};
use super::welded::{Defect, Welded};
use crate::geometry::Bounds;
use glam::{DVec3, Vec3};
use std::io;

const MILLIMETRES: f64 = 1000.0;
/// The width of the usual nozzle, in millimetres.
const NOZZLE: f64 = 0.4;

/// The map from a scene's metres with y up to a slicer's millimetres with z up.
#[derive(Clone, Copy)]
pub(super) struct Bed {
    /// The point of the scene that becomes the origin.
    origin: DVec3,
    scale: f64,
    /// That of a print, in millimetres.
    pub size: Option<Vec3>,
}

impl Bed {
    /// Leaves everything where it is, at its true size.
    pub const UNCENTRED: Self = Self { origin: DVec3::ZERO, scale: MILLIMETRES, size: None };

    /// The bed that the contents stand in the middle of, so many millimetres tall.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene is printed"))]
    pub fn under(contents: &Contents, height: Option<f32>) -> io::Result<Self> {
        let parts = contents.objects.iter().flat_map(|object| &object.parts);
        // Writing the mesh reports whatever is wrong with it.
        let bounds = parts.map(|part| {
            let mesh = (contents.make)(part.mesh);
            let corners = mesh.triangles.as_flattened().iter();
            let vertices = corners.filter_map(|&index| mesh.vertices.get(index as usize));
            Bounds::of(vertices.map(|vertex| vertex.position).filter(|it| it.is_finite()))
        });
        let bounds = bounds.fold(Bounds::EMPTY, Bounds::union);
        if bounds.is_empty() {
            return Ok(Self::UNCENTRED);
        }
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let extent = max - min;
        let scale = match height {
            None => MILLIMETRES,
            Some(height) if extent.y > 1e-5 * extent.max_element() => f64::from(height) / extent.y,
            Some(_) => {
                let problem = "the print is flat, so it cannot be scaled to a height; \
                               give it a `thickness`, or use a `box`";
                return Err(io::Error::other(problem));
            }
        };
        let size = (z_up(extent).abs() * scale).as_vec3();
        Ok(Self { origin: min.midpoint(max).with_y(min.y), scale, size: Some(size) })
    }

    fn place(&self, point: Vec3) -> Vec3 {
        let placed = z_up(point.as_dvec3() - self.origin) * self.scale;
        let Some(size) = self.size else { return placed.as_vec3() };
        // An `f32` tells far closer points apart near 0 than a slicer does. On an even grid of
        // the coarsest steps that it takes, both join the same ones.
        let step = f64::from(size.max_element().next_up() - size.max_element());
        ((placed / step).round() * step).as_vec3()
    }

    /// Hands over each object that has triangles, after warning of any that will not print.
    pub fn for_each(
        &self,
        contents: &Contents,
        mut write: impl FnMut(&str, &Welded) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut is_empty = true;
        for object in &contents.objects {
            let mut welded = self.weld(contents, object)?;
            if !welded.triangles.is_empty() {
                is_empty = false;
                if let Some(warning) = self.prepare(&mut welded, object) {
                    contents.warnings.about(object.name, warning);
                }
                write(object.name, &welded)?;
            }
        }
        if is_empty { Err(nothing_to_export()) } else { Ok(()) }
    }

    fn weld(&self, contents: &Contents, object: &Object) -> io::Result<Welded> {
        let mut welded = Welded::default();
        for part in &object.parts {
            let Some(mesh) = contents.mesh(object.name, part)? else { continue };
            mesh.corners().for_each(|corners| welded.add(corners.map(|it| self.place(it))));
        }
        if !welded.positions.iter().all(|position| position.is_finite()) {
            let name = object.name;
            return Err(io::Error::other(format!("`{name}` is too large to write in millimetres")));
        }
        Ok(welded)
    }

    /// Turns a solid that faces inward the right way out, and says why it may not print.
    fn prepare(&self, welded: &mut Welded, object: &Object) -> Option<String> {
        let (defect, (volume, area)) = (welded.defect(), welded.volume_and_area());
        if defect < Some(Defect::Flipped) && volume < 0.0 {
            welded.reverse_winding();
        }
        let wall = 2.0 * volume.abs() / area;
        Some(match defect {
            Some(Defect::Open) => {
                format!("is an open surface, which cannot be printed; {}", object.to_close)
            }
            Some(Defect::Flipped) => "has neighbouring faces that face opposite ways; \
                                      let the slicer repair it"
                .into(),
            Some(Defect::NonManifold) => "touches itself along an edge; \
                                          move its sides apart, or let the slicer repair it"
                .into(),
            None if self.size.is_some() && wall < NOZZLE => format!(
                "is only about {wall:.2} mm thick, which a {NOZZLE} mm nozzle cannot print; \
                 make it thicker, or print it larger"
            ),
            None => return None,
        })
    }
}

/// A quarter turn about x, so that what faced the viewer faces the front of the bed.
fn z_up(point: DVec3) -> DVec3 {
    DVec3::new(point.x, -point.z, point.y)
}
