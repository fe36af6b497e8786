//! A cylinder laid along a path.

use super::{Generated, Packed, ShapeKind, Surface, colors, knots};
use crate::geometry::pattern::Color;
use crate::geometry::rail::{Cubic, Rail, RailOptions, Section, Sweep};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::unit_or;
use crate::geometry::{Frame, Handle, Path, PathKind, Spacing, Vertex};
use crate::parameter::{Invalid, parameters};
use glam::{Mat3, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

parameters! {
    /// A round tube along a path.
    pub struct Tube {
        /// In metres.
        radius: f32 = 0.02, within 0.0..=1e6;
        /// Radii spread evenly from end to end and joined smoothly, in place of `radius`.
        radii: Vec<f32> = Vec::new(), within 0.0..=1e6;
        /// Colours spread evenly from end to end and blended. The material's colour multiplies them.
        colors: Vec<Color> = Vec::new(), within 0.0..=1.0;
        /// Whether flat discs close the ends of an open path.
        caps: bool = true;
        /// How the cross-section turns.
        frame: Frame = Frame::Follow;
        /// How the texture, `radii` and `colors` are spread, and the rings if `segments` is given.
        spacing: Spacing = Spacing::Parameter;
        /// The number of faces around it. By default it suits the size on screen.
        sides: Option<u32> = None, within 3..=512, start |_| 16;
        /// The number of faces along it. By default it suits the size on screen.
        segments: Option<u32> = None, within 1..=2048, start |_| 16;
    }
    inline {
        /// Its centre line.
        path: Path;
    }
    checked by Tube::check_colors;
}

impl Tube {
    /// A tube along a path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }

    fn check_colors(&self) -> Result<(), Invalid> {
        colors::check(&self.colors)
    }
}

impl Generated for Tube {
    fn handles(&self) -> Vec<Handle> {
        self.path.handles()
    }
}

impl Packed for Tube {
    #[inline(always)]
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        self.pack_with(self.frame, rows)
    }
}

impl Tube {
    /// Leaves out the table of frames if that can be added later. It is most of
    /// the work, and a tube that is out of view or drawn as a strip has no use for it.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(in crate::geometry) fn pack_lazily(&self, rows: &mut Vec<Vec4>) -> Surface {
        let lacks_frames = self.frame == Frame::Follow
            && self.spacing == Spacing::Parameter
            && self.path.kind != PathKind::Polyline;
        let frame = if lacks_frames { Frame::Fixed } else { self.frame };
        Surface { lacks_frames, ..self.pack_with(frame, rows) }
    }

    #[inline(always)]
    fn pack_with(&self, frame: Frame, rows: &mut Vec<Vec4>) -> Surface {
        let plain = frame == Frame::Fixed
            && self.spacing == Spacing::Parameter
            && self.radii.is_empty()
            && self.path.kind == PathKind::Bezier
            && !self.path.closed;
        match &self.path.points[..] {
            [a, b, c, d] if plain => {
                let sweep = Cubic::pack([a.at, b.at, c.at, d.at], self.radius, self.radius, rows);
                let counts = [self.sides, self.segments];
                Surface {
                    color_rows: colors::pack(&self.colors, false, rows),
                    ..surface(ShapeKind::PlainTube, sweep, self.radius, self.caps, counts)
                }
            }
            _ => self.pack_general(frame, rows),
        }
    }

    /// The rows are (radius, spans of radii, where they start, whether rings snap), a rail, radii
    /// and colours.
    fn pack_general(&self, frame: Frame, rows: &mut Vec<Vec4>) -> Surface {
        let start = rows.len();
        let radii = || self.radii.iter().map(|&radius| Vec2::new(radius, 0.0));
        // The rail needs the greatest radius, but only the rail can say whether radii wrap round.
        let varying = !self.radii.is_empty();
        let mut greatest = |closed| {
            let spline = knots::pack(radii(), closed, rows);
            rows.truncate(start);
            spline.max.x
        };
        let radius = if varying { greatest(false).max(greatest(true)) } else { self.radius };

        rows.push(Vec4::ZERO);
        let spacing = self.spacing;
        let options = RailOptions {
            frame,
            spacing,
            rail_from_path: Mat3::IDENTITY,
            side: None,
            radius,
            measured: false,
        };
        let mut sweep = options.pack(&self.path, rows);
        let rail @ Rail { segments, polyline, closed, .. } = Rail::read(&rows[start + 1..]);
        let is_smooth = spacing == Spacing::Parameter && rail.is_smooth();
        let (radii_at, mut spans) = (rows.len() - start, 0);
        if varying {
            let spline = knots::pack(radii(), closed, rows);
            (spans, sweep.chord_error) = (spline.spans, sweep.chord_error + spline.chord_error);
        }
        // Rings that are even in the parameter gather at tight bends, whatever the spacing.
        let snaps = polyline || self.segments.is_none();
        rows[start] = Vec4::new(radius, spans as f32, radii_at as f32, snaps.into());

        let counts = [self.sides, self.segments];
        let mut surface = surface(ShapeKind::Tube, sweep, radius, self.caps && !closed, counts);
        surface.open &= !closed;
        surface.color_rows = colors::pack(&self.colors, closed, rows);
        if let Some(Tessellation { requirements: [_, along, _], girth, .. }) =
            &mut surface.tessellation
        {
            if !is_smooth {
                *girth = Girth::Circle;
            }
            *along = along.in_segments(if snaps { segments } else { 1 });
            // Shading is rounded at a polyline's corners, which must not spread along a long run.
            let long_runs =
                polyline && segments > 1 && sweep.length > 8.0 * radius * segments as f32;
            let least = (segments * if long_runs { 6 } else { 1 }).max(if closed { 3 } else { 1 });
            along.least = least.try_into().unwrap_or(u16::MAX);
        }
        surface
    }
}

/// A tube's surface, with the counts around and along it if they are fixed.
#[inline(always)]
pub(super) fn surface(
    kind: ShapeKind,
    sweep: Sweep,
    radius: f32,
    caps: bool,
    counts: [Option<u32>; 2],
) -> Surface {
    let along = LodRequirement {
        chord_error: sweep.chord_error,
        ..LodRequirement::straight(sweep.length, counts[1])
    };
    let requirements =
        [LodRequirement::circle(radius, counts[0]), along, LodRequirement::straight(radius, None)];
    let layout = if caps { Layout::Capped } else { Layout::Sheet };
    let girth = if counts == [None; 2] { Girth::SmoothTube } else { Girth::Circle };
    Surface {
        kind,
        bounds: sweep.bounds,
        open: !caps,
        lacks_frames: false,
        color_rows: 0,
        tessellation: Some(Tessellation { layout, requirements, girth }),
    }
}

pub(super) fn plain(rows: &[Vec4], given: &Vertex) -> Vertex {
    let grid = GridVertex::read(given);
    ring(&grid, &Cubic::read(rows).fixed_section(grid.v), grid.v, rows[2].w, 0.0)
}

pub(super) fn general(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, rail) = (GridVertex::read(given), Rail::read(&rows[1..]));
    let [radius, spans, radii_at, snaps] = rows[0].to_array();
    let t = if snaps != 0.0 { grid.snapped(rail.segments) } else { rail.locate(grid.v) };
    let section = rail.section(t);
    let v = match (snaps != 0.0, rail.arc_length) {
        (false, _) => grid.v,
        (true, true) => section.distance,
        (true, false) => GridVertex::fraction(t, rail.segments),
    };
    if spans == 0.0 {
        return ring(&grid, &section, v, radius, 0.0);
    }
    let (radius, slope) = knots::at(&rows[radii_at as usize..], spans as u32, v * spans);
    ring(&grid, &section, v, radius.x.max(0.0), slope.x)
}

/// How far along its tube a vertex is. A cap's texture coordinates run across it instead.
pub(super) fn along(given: &Vertex, rest: &Vertex) -> f32 {
    let grid = GridVertex::read(given);
    if grid.cap != 0.0 { grid.v } else { rest.uv.y }
}

/// A vertex of the wall or of a cap, where the radius changes by `slope` for a unit of v.
fn ring(grid: &GridVertex, section: &Section, v: f32, radius: f32, slope: f32) -> Vertex {
    let Vec2 { x: cos, y: sin } = grid.around;
    let (outward, around) = (section.x * sin + section.z * cos, section.x * cos - section.z * sin);
    let position = section.position + outward * (radius * grid.rim);
    if grid.cap != 0.0 {
        return grid.cap_vertex(
            position,
            Mat3::from_cols(section.x, section.tangent, section.z),
            radius,
        );
    }
    let dv = section.flow(radius * sin, radius * cos) + outward * slope;
    // Inside a bend tighter than the tube, the wall is folded and hidden. Its normal stays outward,
    // or it would darken the faces next to it.
    let normal = unit_or(around.cross(dv), unit_or(outward, Vec3::Z));
    let normal = if normal.dot(outward) < -1e-3 { -normal } else { normal };
    let (uv, du) = (Vec2::new(grid.u, v), around * (TAU * radius.max(POLE)));
    Vertex { position, normal, uv, du, dv, color: GridVertex::WHITE }
}
