//! A flat strip that does not twist.

use super::{Generated, Packed, ShapeKind, Surface, Sweep, colors, joins, shell};
use crate::geometry::pattern::Color;
use crate::geometry::rail::{Footprint, Joints, Rail, RailOptions, Section, Start};
use crate::geometry::tessellation::{
    Girth, GridVertex, Layout, LodRequirement, POLE, Tessellation,
};
use crate::geometry::vector::unit_or;
use crate::geometry::{Frame, Handle, Join, Path, Spacing, Vertex};
use crate::parameter::{Invalid, parameters};
use glam::{Mat3, Vec2, Vec3, Vec4};

parameters! {
    /// A flat strip along a path, which turns as little as it can.
    pub struct Ribbon {
        /// In metres.
        width: f32 = 0.1, within 0.0..=1e6;
        /// In metres, half on each side. It makes a closed bar.
        thickness: Option<f32> = None, within 0.0..=1e6, start shell::start;
        /// Colours spread evenly from end to end and blended. The material's colour multiplies them.
        colors: Vec<Color> = Vec::new(), within 0.0..=1.0;
        /// The direction of its width at the start, as nearly as the path allows.
        side: Vec3 = Vec3::X;
        /// How it turns the corners of its path.
        join: Join = Join::Mitre;
        /// The number of faces along it. By default it suits the size on screen.
        segments: Option<u32> = None, within 1..=2048, start |_| 16;
    }
    inline {
        /// Its centre line.
        path: Path;
    }
    checked by Ribbon::check_colors;
}

impl Ribbon {
    /// A ribbon along a path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }

    fn check_colors(&self) -> Result<(), Invalid> {
        colors::check(&self.colors)
    }

    /// The same ribbon as a rectangle along its path.
    fn bar(&self, thickness: f32) -> Sweep {
        let corners = [[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(Vec2::from);
        let profile = corners.map(|corner| corner * Vec2::new(self.width, thickness));
        // A ribbon's texture goes by distance and its colours by parameter, but a sweep's go together.
        let spacing = if self.colors.is_empty() { Spacing::ArcLength } else { Spacing::Parameter };
        let (colors, join, segments) = (self.colors.clone(), self.join, self.segments);
        Sweep { colors, join, segments, spacing, ..Sweep::new(profile, self.path.clone()) }
    }
}

impl Generated for Ribbon {
    fn handles(&self) -> Vec<Handle> {
        self.path.handles()
    }
}

impl Packed for Ribbon {
    /// The rows are (width, whether rungs snap, where any joints start), a rail, those and colours.
    /// With a thickness, they are a sweep's.
    fn pack(&self, rows: &mut Vec<Vec4>) -> Surface {
        if let Some(thickness) = self.thickness.filter(|&thickness| thickness > 0.0) {
            return self.bar(thickness).pack_as_ribbon(self.side, rows);
        }
        let start = rows.len();
        rows.push(Vec4::ZERO);
        let options = RailOptions {
            frame: Frame::Follow,
            spacing: Spacing::Parameter,
            rail_from_path: Mat3::IDENTITY,
            start: Start::Side(self.side),
            radius: self.width / 2.0,
            measured: true,
        };
        let envelope = options.pack(&self.path, rows);
        let rail @ Rail { segments, polyline, closed, .. } = Rail::read(&rows[start + 1..]);
        let is_joined = rail.has_corners();
        let snaps = is_joined || polyline || self.segments.is_none();
        rows[start] = Vec4::new(self.width, snaps.into(), 0.0, 0.0);

        let multiple = if snaps { segments } else { 1 };
        let along = LodRequirement {
            chord_error: envelope.chord_error,
            ..LodRequirement::straight(envelope.length, self.segments)
        }
        .in_segments(multiple);
        let requirements =
            [LodRequirement::straight(self.width, None), along, LodRequirement::UNUSED];
        let mut surface = Surface {
            kind: ShapeKind::Ribbon,
            bounds: envelope.bounds,
            open: true,
            tessellation: Some(Tessellation::new(Layout::Sheet, requirements, Girth::Other)),
            ..Surface::default()
        };
        if is_joined {
            (surface.kind, rows[start].z) = (ShapeKind::JoinedRibbon, (rows.len() - start) as f32);
            let edge = Vec2::X * options.radius;
            let footprint = Footprint { corners: [-edge, edge], ..Footprint::disc(options.radius) };
            joins::pack(&mut surface, start + 1, self.join, footprint, rows);
        }
        Surface { color_rows: colors::pack(&self.colors, closed, rows), ..surface }
    }
}

pub(super) fn vertex(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, rail) = (GridVertex::read(given), Rail::read(&rows[1..]));
    let t = if rows[0].y != 0.0 { grid.snapped(rail.segments) } else { rail.locate(grid.v) };
    rung(&grid, &rail.section(t), rows[0].x, rail.length)
}

pub(super) fn joints(rows: &[Vec4]) -> Option<Joints<'_>> {
    (rows[0].z != 0.0).then(|| Joints::read(Rail::read(&rows[1..]), &rows[rows[0].z as usize..]))
}

pub(super) fn joined(rows: &[Vec4], given: &Vertex) -> Vertex {
    let (grid, rail, width) = (GridVertex::read(given), Rail::read(&rows[1..]), rows[0].x);
    let station = Joints::read(rail, &rows[rows[0].z as usize..]).station(&grid);
    let position = station.point(Vec2::X * ((grid.u - 0.5) * width));
    Vertex { position, ..rung(&grid, &station.section, width, rail.length) }
}

fn rung(grid: &GridVertex, section: &Section, width: f32, length: f32) -> Vertex {
    Vertex {
        position: section.point((grid.u - 0.5) * width, 0.0),
        normal: unit_or(section.x.cross(section.tangent), Vec3::Z),
        uv: Vec2::new(grid.u, section.distance),
        du: section.x * width.max(POLE),
        dv: section.tangent * length.max(POLE),
        color: GridVertex::WHITE,
    }
}

/// How far along its ribbon a vertex is, in the path's parameter. Its texture goes by distance.
pub(super) fn along(rows: &[Vec4], given: &Vertex) -> f32 {
    let (grid, segments) = (GridVertex::read(given), Rail::read(&rows[1..]).segments);
    match joints(rows) {
        Some(joints) => GridVertex::fraction(joints.locate(&grid), segments),
        None if rows[0].y != 0.0 => GridVertex::fraction(grid.snapped(segments), segments),
        None => grid.v,
    }
}
