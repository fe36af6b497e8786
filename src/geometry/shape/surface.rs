//! What packing a shape tells the rest of the pipeline.

use crate::geometry::Bounds;
use crate::geometry::interface::shared;
use crate::geometry::tessellation::Tessellation;

/// What is known of a packed shape before it is deformed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surface {
    pub(crate) kind: ShapeKind,
    pub(crate) bounds: Bounds,
    /// Whether its back can be seen.
    pub(crate) open: bool,
    /// Whether it is a tube that was packed without the frames that follow its path.
    pub(crate) lacks_frames: bool,
    /// Whether it has a `thickness`, and so two sides that lie close together.
    pub(crate) is_shell: bool,
    /// How many of its rows, which are its last, hold colours along it.
    pub(crate) color_rows: u32,
    /// None for a mesh, which has its triangles already.
    pub(crate) tessellation: Option<Tessellation>,
}

shared! {
    /// Which function makes a surface's vertices.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) enum ShapeKind as SHAPE {
        /// Given vertices, scaled and moved: models, boxes and planes.
        #[default]
        Scaled,
        /// A tube of one radius on one cubic, which needs no table.
        PlainTube,
        Tube,
        Ribbon,
        Revolve,
        /// A revolved circle: spheres and tori.
        Round,
        /// A tube or ribbon whose path has corners.
        JoinedTube,
        JoinedRibbon,
        /// A revolved profile that has corners or a thickness.
        SteppedRevolve,
        Sweep,
    }
}
