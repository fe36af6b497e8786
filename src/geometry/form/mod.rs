//! A shape with its stack, packed as the vertex shader reads it.

mod faults;
#[cfg(feature = "scene")]
mod hull;
#[cfg(feature = "scene")]
mod lazy;
mod meshing;
mod pick;
mod posed;
mod query;
mod tree;

#[cfg(feature = "scene")]
pub(crate) use hull::Hull;
pub use tree::PickTree;

use super::deform::stack::{self, Summary};
use super::rail::Cubic;
use super::shape::{ShapeKind, Surface, colors, pack_scaled};
use super::tessellation::{Detail, Grid, Purpose, Tessellation};
use super::vector::{perpendicular, unit_or};
use super::{Bounds, Deformer, Generated, Mesh, Vertex};
use crate::parameter::Invalid;
use glam::{Vec3, Vec4};

/// What a stack deforms.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A shape that the vertex shader generates.
    Generated(&'a dyn Generated),
    /// A mesh, whose positions p become `p * scale + offset` before the stack.
    Mesh {
        /// The box around the whole model, before `scale` and `offset`.
        bounds: Bounds,
        /// Above zero.
        scale: f32,
        /// In metres.
        offset: Vec3,
    },
}

impl Source<'_> {
    /// A mesh as it is.
    pub fn mesh(mesh: &Mesh) -> Self {
        Self::Mesh { bounds: mesh.bounds(), scale: 1.0, offset: Vec3::ZERO }
    }
}

impl<'a, T: Generated> From<&'a T> for Source<'a> {
    fn from(shape: &'a T) -> Self {
        Self::Generated(shape)
    }
}

/// The values of the vertex shader's specialisation constants `FORM_SHAPE` and `FORM_STACK`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Variant {
    /// Which function makes the surface.
    pub shape: u32,
    /// A bit for each kind of deformer whose code is needed.
    pub stack: u32,
}

#[cfg(feature = "scene")]
impl Variant {
    /// The `stack` that has every kind but a user's own.
    pub(crate) const BUILT_IN: u32 = stack::BUILT_IN;
}

/// What decides the pipeline that a placed form is drawn with.
#[cfg(feature = "scene")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Traits {
    pub variant: Variant,
    pub two_sided: bool,
    pub mirrored: bool,
    pub colored: bool,
    pub posed: bool,
    /// See [`Form::build_lazily`].
    pub lacks_frames: bool,
}

/// A shape with its stack, packed as parameter rows: the `vec4`s that the vertex shader reads.
///
/// Its methods read the same rows, so they give what is drawn.
///
/// ```
/// use lissom::geometry::{Bend, Form, Path, Source, Tube};
///
/// let pipe = Tube::along(Path::through([[0.0, 0.0, 0.0], [0.0, 1.0, 0.0]])).radius(0.05);
/// let bend = Bend::default().angle(90.0).into();
/// let mesh = Form::new(Source::Generated(&pipe), &[bend], 0.0).mesh(None);
/// assert!((mesh.bounds().max.x - std::f32::consts::FRAC_2_PI).abs() < 1e-5);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// A header (where the stack starts, where it ends, where the colours and the pose start), the
    /// shape, then the stack.
    rows: Vec<Vec4>,
    surface: Surface,
    stack: Summary,
    bounds: Bounds,
    /// What was wrong with its description, if that was checked.
    fault: Option<Box<Invalid>>,
}

impl Default for Form {
    /// The form of an empty mesh, which leaves any other where it is.
    fn default() -> Self {
        Self::new(Source::mesh(&Mesh::default()), &[], 0.0)
    }
}

impl Form {
    /// A shape under a stack of deformers, at `time` in seconds.
    pub fn new(source: Source<'_>, stack: &[Deformer], time: f64) -> Self {
        let (rows, bounds) = (Vec::with_capacity(5), Bounds::EMPTY);
        let mut form = Self {
            rows,
            surface: Surface::default(),
            stack: Summary::default(),
            bounds,
            fault: None,
        };
        form.build(source, stack, time);
        form.fault = faults::check(source, stack).err().map(Box::new);
        form
    }

    /// Becomes [`Self::new`], without allocating unless it needs more rows than it has held, or the
    /// shape has a `thickness`.
    ///
    /// For speed, it does not check the settings, so [`Self::try_mesh`] can judge only the result.
    pub fn build(&mut self, source: Source<'_>, stack: &[Deformer], time: f64) {
        self.fault = None;
        self.restart();
        let surface = match source {
            Source::Generated(shape) => shape.pack(&mut self.rows),
            Source::Mesh { bounds, scale, offset } => {
                pack_scaled(Vec3::splat(scale), offset, &mut self.rows);
                Surface { bounds: self.fitted(bounds), ..Surface::default() }
            }
        };
        self.finish(surface, stack, time);
    }

    #[inline(always)]
    fn restart(&mut self) {
        self.rows.clear();
        self.rows.push(Vec4::ZERO);
    }

    #[inline(always)]
    fn finish(&mut self, surface: Surface, stack: &[Deformer], time: f64) {
        (self.surface, self.stack, self.bounds) = (surface, Summary::default(), surface.bounds);
        if surface.color_rows > 0 {
            self.rows[0].z = (self.rows.len() - surface.color_rows as usize) as f32;
        }
        if !stack.is_empty() {
            self.append(stack, time);
        }
    }

    fn append(&mut self, stack: &[Deformer], time: f64) {
        let start = self.rows.len();
        self.stack = stack::pack(stack, self.surface.bounds, time, &mut self.rows);
        if self.stack.kinds & stack::READ_UV != 0 {
            self.surface.tessellation.iter_mut().for_each(Tessellation::split_poles);
        }
        (self.rows[0].x, self.rows[0].y) = (start as f32, self.rows.len() as f32);
        self.bounds = stack::bounds_in_slices(self.steps(), self.surface.bounds);
    }

    /// A box of a mesh, after its scale and offset.
    fn fitted(&self, bounds: Bounds) -> Bounds {
        let fit = |corner: Vec3| corner * self.rows[1].truncate() + self.rows[2].truncate();
        if bounds.is_empty() { bounds } else { Bounds::of([fit(bounds.min), fit(bounds.max)]) }
    }

    #[inline]
    fn steps(&self) -> &[Vec4] {
        &self.rows[self.rows[0].x as usize..self.rows[0].y as usize]
    }

    /// Its parameter rows. Offsets within them count from the first.
    #[inline]
    #[doc(hidden)]
    pub fn parameter_rows(&self) -> &[Vec4] {
        &self.rows
    }

    /// Which parts of the vertex shader it needs.
    #[inline]
    #[doc(hidden)]
    pub fn variant(&self) -> Variant {
        Variant { shape: self.surface.kind as u32, stack: self.stack.kinds }
    }

    /// Whether the stack makes a mirror image, so that front faces run clockwise.
    #[inline]
    pub fn mirrored(&self) -> bool {
        self.stack.mirrored
    }

    /// Whether the back of the surface can be seen, as that of a ribbon or an open vase can.
    #[inline]
    pub fn two_sided(&self) -> bool {
        self.surface.open || self.stack.partly_mirrored
    }

    /// Whether its shape encloses nothing, whatever the stack does to it.
    #[cfg(feature = "scene")]
    pub(crate) fn is_open(&self) -> bool {
        self.surface.open
    }

    /// Whether it has colours along it.
    #[inline]
    pub(crate) fn colored(&self) -> bool {
        self.surface.color_rows > 0
    }

    /// A box around the shape before the stack.
    #[inline]
    pub fn rest_bounds(&self) -> Bounds {
        self.surface.bounds
    }

    /// A box around the deformed shape, which may be larger than it need be.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it depends on the time that it was built for.
    #[inline]
    pub fn animated(&self) -> bool {
        self.stack.animated
    }

    /// A grid that stays within about `tolerance` metres of the surface, or none for a mesh.
    ///
    /// Counts that the shape fixes are kept. The others rise in steps, so that few grids arise.
    #[inline]
    pub fn grid(&self, tolerance: f32) -> Option<Grid> {
        Some(self.detail()?.grid_for(tolerance, Purpose::Share))
    }

    /// All that its grid depends on, unless it is a mesh.
    #[inline]
    pub(crate) fn detail(&self) -> Option<Detail> {
        let Summary { curvature, growth, .. } = self.stack;
        let size = if curvature > 0.0 { self.size() } else { 0.0 };
        Some(Detail { tessellation: self.surface.tessellation?, curvature, growth, size })
    }

    /// All that its pipeline depends on, where it is placed by this map.
    #[cfg(feature = "scene")]
    #[inline]
    pub(crate) fn traits(&self, placed: &glam::Affine3A) -> Traits {
        let mirrored = self.mirrored() != (placed.matrix3.determinant() < 0.0);
        Traits {
            variant: self.variant(),
            two_sided: self.two_sided(),
            mirrored,
            colored: self.colored(),
            posed: self.rows[0].w != 0.0,
            lacks_frames: self.surface.lacks_frames,
        }
    }

    /// About how far a copy of its mesh strays once it is deformed, if that is `error` from the mesh
    /// and has edges up to `step` long, both in the mesh's own units.
    #[cfg(feature = "scene")]
    #[inline]
    pub(crate) fn deviation(&self, error: f32, step: f32) -> f32 {
        let (scale, Summary { curvature, growth, .. }) = (self.rows[1].x.abs(), self.stack);
        // As in a grid, a crease counts as smooth once its faces are a few tolerances across.
        let step = scale * step;
        scale * error * (1.0 + growth) + step * (step * curvature / 8.0).min(0.25)
    }

    /// Whether the stack bends straight edges.
    #[cfg(feature = "scene")]
    pub(crate) fn is_bent(&self) -> bool {
        self.stack.curvature > 0.0
    }

    /// About how long one vertex takes, in undeformed vertices.
    #[inline]
    pub(crate) fn cost(&self) -> u32 {
        1 + self.stack.cost
    }

    /// The diagonal of the shape before the stack.
    fn size(&self) -> f32 {
        self.surface.bounds.size().length()
    }

    /// What the vertex shader makes of a vertex of the mesh, or of a grid's template.
    pub fn apply(&self, vertex: &Vertex) -> Vertex {
        stack::apply(self.steps(), &self.rest(vertex))
    }

    /// The same vertex before the stack.
    pub fn rest(&self, vertex: &Vertex) -> Vertex {
        let (kind, shape) = (self.surface.kind, &self.rows[1..]);
        let mut rest = kind.apply(shape, vertex);
        if self.colored() {
            let along = kind.along(shape, vertex, &rest);
            rest.color = colors::at(&self.rows[self.rows[0].z as usize..], along);
        }
        rest
    }

    /// `count` frames (position, N, T, B), from end to end of its own path or else of its first
    /// curve deformer, as the stack leaves them. Without a path there are none.
    pub fn frames(&self, count: usize) -> impl Iterator<Item = (Vec3, Vec3, Vec3, Vec3)> {
        let (kind, rows) = (self.surface.kind, &self.rows[1..]);
        let frame = move |index: usize| {
            let w = index as f32 / (count.max(2) - 1) as f32;
            let section = match kind.rail(rows) {
                Some(rail) => Some(rail.section(rail.locate(w))),
                None => (kind == ShapeKind::PlainTube).then(|| Cubic::read(rows).fixed_section(w)),
            };
            // A cylinder is packed as a plain tube, but it is its deformer's path that matters.
            let spine = stack::spine(self.steps(), w).filter(|_| kind.rail(rows).is_none());
            let [position, du, dv] = spine.or(section.map(|at| [at.position, at.x, at.tangent]))?;
            let rest = Vertex { du, dv, ..Vertex::new(position, unit_or(du.cross(dv), Vec3::Z)) };
            let moved = stack::apply(self.steps(), &rest);
            let tangent = unit_or(moved.dv, unit_or(moved.normal.cross(moved.du), Vec3::Y));
            let x = perpendicular(tangent, moved.du);
            Some((moved.position, x, tangent, x.cross(tangent)))
        };
        (0..count).map_while(frame)
    }

    /// The degrees of twist that are spread round a closed tube or ribbon to make its ends meet.
    pub fn seam_twist(&self) -> f32 {
        self.surface.kind.rail(&self.rows[1..]).map_or(0.0, |rail| rail.twist * 360.0)
    }
}
