//! A cylinder laid along a path.

use super::{Generated, Packed, ShapeKind, Surface, colors, joins, knots};
use crate::geometry::pattern::Color;
use crate::geometry::rail::{
    Cubic, Envelope, Footprint, Joints, Rail, RailOptions, Section, Start,
};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::unit_or;
use crate::geometry::{Frame, Handle, Join, Path, PathKind, Spacing, Vertex};
use crate::parameter::{Invalid, parameters};
use glam::{Mat3, Vec2, Vec2Swizzles, Vec3, Vec4};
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
        /// How it turns the corners of its path.
        join: Join = Join::Mitre;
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
    /// Leaves out the table of frames if that can be added later. It is most of the work, and a
    /// tube that is out of view or drawn as a strip has no use for it.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(in crate::geometry) fn pack_lazily(&self, rows: &mut Vec<Vec4>) -> Surface {
        let lacks_frames = self.frame == Frame::Follow
            && self.spacing == Spacing::Parameter
            && self.path.kind != PathKind::Polyline;
        let frame = if lacks_frames { Frame::Fixed } else { self.frame };
        let surface = self.pack_with(frame, rows);
        Surface { lacks_frames: lacks_frames && surface.kind != ShapeKind::JoinedTube, ..surface }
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
                let envelope =
                    Cubic::pack([a.at, b.at, c.at, d.at], self.radius, self.radius, rows);
                let counts = [self.sides, self.segments];
                Surface {
                    color_rows: colors::pack(&self.colors, false, rows),
                    ..surface(ShapeKind::PlainTube, envelope, self.radius, self.caps, counts)
                }
            }
            _ => self.pack_general(frame, rows),
        }
    }

    /// The rows are (radius, spans of radii, where they start, whether rings snap), a rail, radii,
    /// any joints and colours. With joints, the fourth number is where they start.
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
            start: Start::Turned,
            radius,
            measured: false,
        };
        let mut envelope = options.pack(&self.path, rows);
        let rail @ Rail { segments, polyline, closed, .. } = Rail::read(&rows[start + 1..]);
        let is_smooth = spacing == Spacing::Parameter && rail.is_smooth();
        let is_joined = !is_smooth && rail.has_corners();
        // Rings that are even in the parameter gather at tight bends, whatever the spacing.
        let snaps = is_joined || polyline || self.segments.is_none();
        if is_joined && frame != self.frame {
            // Joints are made from the true frames, so those cannot wait.
            rows.truncate(start);
            return self.pack_general(self.frame, rows);
        }
        let least = joins::least_faces(&rail, radius).max(if closed { 3 } else { 1 });
        let (radii_at, mut spans) = (rows.len() - start, 0);
        if varying {
            let spline = knots::pack(radii(), closed, rows);
            (spans, envelope.chord_error) =
                (spline.spans, envelope.chord_error + spline.chord_error);
        }
        rows[start] = Vec4::new(radius, spans as f32, radii_at as f32, snaps.into());

        let counts = [self.sides, self.segments];
        let mut surface = surface(ShapeKind::Tube, envelope, radius, self.caps && !closed, counts);
        surface.open &= !closed;
        if let Some(Tessellation { requirements: [_, along, _], girth, .. }) =
            &mut surface.tessellation
        {
            if !is_smooth {
                *girth = Girth::Circle;
            }
            *along = along.in_segments(if snaps { segments } else { 1 });
            along.least = least.try_into().unwrap_or(u16::MAX);
        }
        if is_joined {
            (surface.kind, rows[start].w) = (ShapeKind::JoinedTube, (rows.len() - start) as f32);
            joins::pack(&mut surface, start + 1, self.join, Footprint::disc(radius), rows);
        }
        surface.color_rows = colors::pack(&self.colors, closed, rows);
        surface
    }
}

/// A tube's surface, with the counts around and along it if they are fixed.
#[inline(always)]
pub(super) fn surface(
    kind: ShapeKind,
    envelope: Envelope,
    radius: f32,
    caps: bool,
    counts: [Option<u32>; 2],
) -> Surface {
    let along = LodRequirement {
        chord_error: envelope.chord_error,
        ..LodRequirement::straight(envelope.length, counts[1])
    };
    let requirements =
        [LodRequirement::circle(radius, counts[0]), along, LodRequirement::straight(radius, None)];
    let layout = if caps { Layout::Capped } else { Layout::Sheet };
    let girth = if counts == [None; 2] { Girth::SmoothTube } else { Girth::Circle };
    Surface {
        kind,
        bounds: envelope.bounds,
        open: !caps,
        tessellation: Some(Tessellation::new(layout, requirements, girth)),
        ..Surface::default()
    }
}

pub(super) fn plain(rows: &[Vec4], given: &Vertex) -> Vertex {
    let grid = GridVertex::read(given);
    ring(&grid, &Cubic::read(rows).fixed_section(grid.v), grid.v, rows[2].w, 0.0)
}

pub(super) fn general(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, rail) = (GridVertex::read(given), Rail::read(&rows[1..]));
    let snaps = rows[0].w != 0.0;
    let t = if snaps { grid.snapped(rail.segments) } else { rail.locate(grid.v) };
    let section = rail.section(t);
    let v = if snaps { snapped_v(&rail, &section, t) } else { grid.v };
    let (radius, slope) = radius_at(rows, v);
    ring(&grid, &section, v, radius, slope)
}

/// The joints of a [`ShapeKind::JoinedTube`].
pub(super) fn joints(rows: &[Vec4]) -> Joints<'_> {
    Joints::read(Rail::read(&rows[1..]), &rows[rows[0].w as usize..])
}

pub(super) fn joined(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, joints) = (GridVertex::read(given), joints(rows));
    let station = joints.station(&grid);
    let v = snapped_v(&joints.rail, &station.section, station.t);
    let (radius, slope) = radius_at(rows, v);
    let position = station.point(grid.around.yx() * (radius * grid.rim));
    Vertex { position, ..ring(&grid, &station.section, v, radius, slope) }
}

/// The v of a ring that is placed by the path's parameter, whatever the spacing.
pub(super) fn snapped_v(rail: &Rail<'_>, section: &Section, t: f32) -> f32 {
    if rail.arc_length { section.distance } else { GridVertex::fraction(t, rail.segments) }
}

/// The radius at v, and its derivative.
pub(super) fn radius_at(rows: &[Vec4], v: f32) -> (f32, f32) {
    let [radius, spans, radii_at, _] = rows[0].to_array();
    if spans == 0.0 {
        return (radius, 0.0);
    }
    let (radius, slope) = knots::at(&rows[radii_at as usize..], spans as u32, v * spans);
    (radius.x.max(0.0), slope.x)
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
