//! Deformers: each has a file here and its twin in `shaders/geometry/deform`.

mod bend;
mod bulge;
mod cage;
mod cost;
mod cubify;
mod curve;
mod custom;
mod cylindrify;
mod displace;
mod flare;
mod inflate;
mod lattice;
mod magnet;
mod mask;
mod melt;
mod radial;
mod ripple;
mod skew;
mod span;
mod spherify;
mod squash;
pub(super) mod stack;
mod taper;
mod twirl;
mod twist;
mod wave;

pub use cage::Cage;
pub use mask::{BoxMask, GradientMask, Mask, Region, SphereMask};

use super::interface::{Include, shared};
use super::{Bounds, Handle, Path, Transform, Vertex};
use crate::parameter::{Parameters, parameters, start_required, to_millimetre, variants};
use glam::{Mat3, Vec3, Vec4};
use std::sync::LazyLock;

/// Declares [`DeformerKind`] and sends each call to the right [`Deform`].
macro_rules! deformers {
    ($( $(#[doc = $doc:literal])* $module:ident::$name:ident = $key:literal, )*) => {
        $(pub use $module::$name;)*

        variants! {
            /// What a deformer does.
            pub enum DeformerKind {$( $(#[doc = $doc])* $name($name) = $key, )*}
        }

        $(impl From<$name> for Deformer {
            fn from(kind: $name) -> Self {
                Self { kind: DeformerKind::$name(kind), ..Self::default() }
            }
        })*

        shared! {
            /// What a packed step does.
            #[derive(Clone, Copy, Debug, PartialEq)]
            enum DeformerId as DEFORMER { $($name),* }
        }

        /// Whether each kind is simple, and the name of its two files.
        const FILES: &[(bool, &str)] = &[$(($name::IS_SIMPLE, stringify!($module))),*];

        impl DeformerKind {
            fn named(key: &str) -> Option<Self> {
                match key {
                    $($key => Some(Self::$name($name::default())),)*
                    _ => None,
                }
            }

            /// Its id, and what it packed.
            fn pack(&self, rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Option<(DeformerId, Effect)> {
                match self {
                    $(Self::$name(kind) => Some((DeformerId::$name, kind.pack(rest, time, rows)?)),)*
                }
            }

            fn handles(&self, rest: Bounds) -> Vec<Handle> {
                match self { $(Self::$name(kind) => kind.handles(rest),)* }
            }
        }

        impl DeformerId {
            fn apply(self, rows: &[Vec4], at: &Vertex, rest: &Vertex) -> Moved {
                match self { $(Self::$name => $name::apply(rows, at, rest),)* }
            }

            fn bounds(self, rows: &[Vec4], from: Bounds) -> Bounds {
                match self { $(Self::$name => $name::bounds(rows, from),)* }
            }
        }
    };
}

deformers! {
    /// Lays a shape along a path.
    curve::Curve = "curve",
    /// Moves its surface by a pattern.
    displace::Displace = "displace",
    /// Bends it into an arc.
    bend::Bend = "bend",
    /// Wrings it about an axis.
    twist::Twist = "twist",
    /// Narrows or widens it towards the top.
    taper::Taper = "taper",
    /// Swells or pinches its middle.
    bulge::Bulge = "bulge",
    /// Squashes or stretches it.
    squash::Squash = "squash",
    /// Leans it over.
    skew::Skew = "skew",
    /// Runs a straight wave through it.
    wave::Wave = "wave",
    /// Spreads rings across it.
    ripple::Ripple = "ripple",
    /// Draws it onto a sphere.
    spherify::Spherify = "spherify",
    /// Pulls it towards a point.
    magnet::Magnet = "magnet",
    /// Shapes it with a cage of points.
    lattice::Lattice = "lattice",
    /// Moves it by a GLSL function of your own.
    custom::Custom = "shader",
    /// Blows it up.
    inflate::Inflate = "inflate",
    /// Sinks it into a puddle.
    melt::Melt = "melt",
    /// Stirs it about an upright line.
    twirl::Twirl = "twirl",
    /// Opens it out like a trumpet.
    flare::Flare = "flare",
    /// Draws it onto a box.
    cubify::Cubify = "cubify",
    /// Draws it onto a cylinder.
    cylindrify::Cylindrify = "cylindrify",
}

impl DeformerKind {
    /// The keys of all the kinds that need no file.
    pub fn built_in_keys() -> &'static [&'static str] {
        static BUILT_IN: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let mut keys = DeformerKind::KEYS.to_vec();
            keys.remove(DeformerId::Custom as usize);
            keys
        });
        &BUILT_IN
    }
}

impl Default for DeformerKind {
    fn default() -> Self {
        Self::Bend(Bend::default())
    }
}

pub(super) fn declare(glsl: &mut Include) {
    glsl.groups(&[DeformerId::declare, stack::declare, lattice::declare, melt::declare]);
}

/// Includes and calls each simple deformer, so that `stack.glsl` need not list them.
pub(super) fn declare_simple(glsl: &mut Include) {
    let simple = || DeformerId::ALL.iter().zip(FILES).filter(|(_, file)| file.0);
    for (_, (_, file)) in simple() {
        glsl.line(format_args!("#include \"../geometry/deform/{file}.glsl\""));
    }
    glsl.line("\n#define SIMPLE_DEFORMERS(row, point) \\");
    for (&id, (_, file)) in simple() {
        glsl.line(format_args!("    DEFORMER({}u, deform_{file}(row, point)) \\", id as u32));
    }
    glsl.line("    ;");
}

/// One kind of deformer. Everything is in its axis space; the stack adds that space and the mask.
trait Deform {
    /// Whether its GLSL needs only a row and a point, so that the call to it can be generated.
    const IS_SIMPLE: bool = true;

    /// Appends its parameter rows, for a shape that fills `rest`. None if it would do nothing.
    fn pack(&self, rest: Bounds, time: f64, rows: &mut Vec<Vec4>) -> Option<Effect>;

    /// The twin of `deform_FILE` in GLSL, for a vertex that was `rest` before the stack.
    fn apply(rows: &[Vec4], at: &Vertex, rest: &Vertex) -> Moved;

    /// A box around wherever the points of `from` go.
    fn bounds(rows: &[Vec4], from: Bounds) -> Bounds;

    fn handles(&self, rest: Bounds) -> Vec<Handle>;
}

/// What a packed deformer does to the shape as a whole.
#[derive(Clone, Copy)]
struct Effect {
    /// About the largest second derivative of a position, per metre. It decides the grid.
    curvature: f32,
    /// About the most that it enlarges the shape, and so the gaps between its grid and its surface.
    gain: f32,
    mirrors: bool,
    animated: bool,
}

impl Effect {
    fn of_curvature(curvature: f32) -> Self {
        Self { curvature: curvature.abs(), gain: 1.0, mirrors: false, animated: false }
    }
}

/// Where a point goes, and the derivative of that by the point.
struct Moved {
    position: Vec3,
    jacobian: Mat3,
}

parameters! {
    /// One step of a stack. Any kind becomes one with `into()`.
    pub struct Deformer {
        /// Where it acts, in the object's space. By default, everywhere.
        mask: Option<Mask> = None,
            start Mask::sphere_on => "sphere mask",
            start Mask::box_on => "box mask",
            start Mask::gradient_up => "gradient mask";
    }
    inline {
        /// What it does.
        kind: DeformerKind;
        /// Where its own axes stand in the object's space.
        space: Transform;
    }
}

impl Deformer {
    /// The most deformers that a stack may hold.
    pub const MOST: usize = 32;

    /// A deformer, by its key, that stands at the foot of a shape and has its start values.
    #[cfg_attr(not(feature = "core"), allow(dead_code, reason = "only the panel asks"))]
    pub(crate) fn fitted(key: &str, rest: Bounds) -> Option<Self> {
        let (mut kind, shape) = (DeformerKind::named(key)?, rest.extent());
        start_required(kind.part_mut(key)?, shape);
        let mut deformer = Self { kind, ..Self::default() }.position(shape.foot());
        if let Some(path) = deformer.path_mut() {
            let points = [[0.0, 0.0], [0.0, 0.35], [0.05, 0.7], [0.3, 0.95]];
            let scaled = |[x, y]: [f32; 2]| Vec3::new(x, y, 0.0) * shape.height();
            *path = Path::bezier(points.map(|point| scaled(point).map(to_millimetre)));
        }
        Some(deformer)
    }

    /// The same deformer, with its axes placed in the object's space.
    #[must_use]
    pub fn placed(self, space: Transform) -> Self {
        Self { space, ..self }
    }

    /// The same deformer, limited to a region.
    #[must_use]
    pub fn masked(self, mask: impl Into<Mask>) -> Self {
        self.mask(Some(mask.into()))
    }

    /// Its path, if it has one. The points are in its axis space.
    pub fn path(&self) -> Option<&Path> {
        if let DeformerKind::Curve(curve) = &self.kind { Some(&curve.path) } else { None }
    }

    /// Its path, to change it.
    pub fn path_mut(&mut self) -> Option<&mut Path> {
        if let DeformerKind::Curve(curve) = &mut self.kind { Some(&mut curve.path) } else { None }
    }

    /// Its grabbable parameters in the object's space, on a shape that fills `rest`.
    pub fn handles(&self, rest: Bounds) -> Vec<Handle> {
        let object_from_axes = self.space.matrix();
        let own = self.kind.handles(rest.or_origin().transformed(&object_from_axes.inverse()));
        let own = own.into_iter().map(|h| h.inside(self.kind.key()).transformed(&object_from_axes));
        own.chain(self.mask.iter().flat_map(Mask::handles).map(|h| h.inside("mask"))).collect()
    }
}
