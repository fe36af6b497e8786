//! What the vertex shaders read for each vertex and instance.

use super::{pipeline::ShaderVariant, state::Shaders};
use crate::geometry::Auxiliary;
use crate::geometry::interface::{BufferLayout, shared};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

shared! {
    /// The half of a surface's vertex that every pipeline reads.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(crate) struct Corner {
        pub position: Vec3,
        pub normal: Vec3,
        pub uv: Vec2,
    }
}

shared! {
    /// The other half. It lies apart, so a GPU fetches it only for relief and for vertex colours.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(crate) struct Extras {
        pub du: Vec3,
        pub dv: Vec3,
        pub color: [u16; 4],
    }
}

shared! {
    /// One copy of a mesh.
    #[derive(Clone, Copy, Debug, Pod, Zeroable)]
    pub(crate) struct Instance {
        /// Where its form's and its material's parameter rows start. Its placement precedes its form.
        pub rows: [u32; 2],
    }
}

shared! {
    /// A line, for `shaders/line.vert`.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(crate) struct Segment {
        pub ends: [Vec3; 2],
        pub color: [f32; 4],
    }
}

shared! {
    /// A glyph or a plate, for `shaders/text.vert`.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(crate) struct Quad {
        pub corner: Vec3,
        pub right: Vec3,
        pub down: Vec3,
        /// A glyph's corners in the atlas, or a plate's in ems from its middle.
        pub area: [Vec2; 2],
        pub color: [f32; 4],
    }
}

shared! {
    /// A corner of a flat triangle in a window, for `shaders/overlay.vert`.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub(crate) struct OverlayVertex {
        pub position: Vec2,
        pub uv: Vec2,
        /// Premultiplied sRGB.
        pub color: [u8; 4],
    }
}

#[cfg(feature = "core")]
impl From<&egui::epaint::Vertex> for OverlayVertex {
    fn from(&egui::epaint::Vertex { pos, uv, color }: &egui::epaint::Vertex) -> Self {
        Self {
            position: Vec2::new(pos.x, pos.y),
            uv: Vec2::new(uv.x, uv.y),
            color: color.to_array(),
        }
    }
}

impl Shaders {
    /// The buffers of vertices, of their extras, of instances and of auxiliary attributes, in the
    /// order of their locations.
    pub fn inputs(self) -> [BufferLayout; 4] {
        let none = BufferLayout::default;
        match self {
            Shaders::Surface(variant, _) => [
                BufferLayout::of::<Corner>(),
                BufferLayout::of::<Extras>(),
                BufferLayout::of::<Instance>(),
                if variant == ShaderVariant::Auxiliary {
                    BufferLayout::of::<Auxiliary>()
                } else {
                    none()
                },
            ],
            Shaders::Backdrop => [none(), none(), none(), none()],
            Shaders::Line => [none(), none(), BufferLayout::of::<Segment>(), none()],
            Shaders::Text => [none(), none(), BufferLayout::of::<Quad>(), none()],
        }
    }
}
