//! Deformers.

use super::{Axis, Bounds, Frame, Handle, Path, Spacing, Transform, pattern::Pattern};
use crate::parameter::{parameters, variants};

parameters! {
    /// Lays a shape along a path.
    pub struct Curve {
        /// How the cross-section turns.
        frame: Frame = Frame::Follow;
        /// How the shape is spread along the path.
        spacing: Spacing = Spacing::Parameter;
        /// The shape's axis that is laid along the path.
        axis: Axis = Axis::Y;
        /// The places on that axis that meet the path's ends. By default, the shape's own ends.
        range: Option<[f32; 2]> = None;
    }
    inline {
        /// The path.
        path: Path;
    }
}

impl Curve {
    /// Lays a shape along this path.
    pub fn along(path: Path) -> Self {
        Self { path, ..Self::default() }
    }
}

parameters! {
    /// Bends the part between two heights into a circular arc, leaning +Y towards +X.
    pub struct Bend {
        /// In degrees.
        angle: f32 = 60.0;
        /// The height at which it starts.
        bottom: f32 = 0.0;
        /// The height at which it ends.
        top: f32 = 1.0;
    }
}

parameters! {
    /// Moves the surface along its normal by a pattern.
    pub struct Displace {
        /// In metres, where the pattern is 1.
        amount: f32 = 0.2, within -1.0..=1.0;
        /// The pattern.
        pattern: Pattern = Pattern::default();
    }
}

variants! {
    /// What a deformer does.
    pub enum DeformerKind {
        /// Lays a shape along a path.
        Curve(Curve) = "curve",
        /// Bends it into an arc.
        Bend(Bend) = "bend",
        /// Moves its surface by a pattern.
        Displace(Displace) = "displace",
    }
}

impl Default for DeformerKind {
    fn default() -> Self {
        Self::Bend(Bend::default())
    }
}

parameters! {
    /// Limits a deformer to a region.
    pub struct Mask {
        /// Whether it acts outside the region instead.
        invert: bool = false;
    }
}

parameters! {
    /// One step of a stack.
    pub struct Deformer {
        /// Where it acts. By default, everywhere.
        mask: Option<Mask> = None;
    }
    inline {
        /// What it does.
        kind: DeformerKind;
        /// Where its own axes stand in the object's space.
        space: Transform;
    }
}

impl From<Curve> for Deformer {
    fn from(curve: Curve) -> Self {
        Self { kind: DeformerKind::Curve(curve), ..Self::default() }
    }
}

impl From<Bend> for Deformer {
    fn from(bend: Bend) -> Self {
        Self { kind: DeformerKind::Bend(bend), ..Self::default() }
    }
}

impl Deformer {
    /// The most deformers that a stack may hold.
    pub const MOST: usize = 32;

    /// Its path, if it has one. The points are in its axis space.
    pub fn path(&self) -> Option<&Path> {
        if let DeformerKind::Curve(curve) = &self.kind { Some(&curve.path) } else { None }
    }

    /// Its path, to change it.
    pub fn path_mut(&mut self) -> Option<&mut Path> {
        if let DeformerKind::Curve(curve) = &mut self.kind { Some(&mut curve.path) } else { None }
    }

    /// Its grabbable parameters in the object's space, on a shape that fills `rest`.
    pub fn handles(&self, _rest: Bounds) -> Vec<Handle> {
        let handles = self.path().map(Path::handles).unwrap_or_default().into_iter();
        handles.map(|handle| handle.inside("curve").transformed(&self.space.matrix())).collect()
    }
}
