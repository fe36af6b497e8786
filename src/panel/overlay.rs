//! The panel as triangles and textures, for any graphics API to paint.

use egui::epaint::{ClippedShape, ImageDelta, Mesh, Primitive};
use egui::{ClippedPrimitive, Context, Rect, TextureId, TexturesDelta};

/// The panel, ready to paint.
#[derive(Default)]
pub struct Overlay {
    pub shapes: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
    /// The changes to its textures that are still to be made, in order. None frees one.
    pub textures: Vec<(TextureId, Option<ImageDelta>)>,
}

impl Overlay {
    /// Tessellates the output of a pass.
    pub fn new(
        context: &Context,
        shapes: Vec<ClippedShape>,
        mut changes: TexturesDelta,
        pixels_per_point: f32,
    ) -> Self {
        let set = (changes.set.drain())
            .flat_map(|(id, deltas)| deltas.into_iter().map(move |delta| (id, Some(delta))));
        let textures = set.chain(changes.free.drain().map(|id| (id, None))).collect();
        Self { shapes: context.tessellate(shapes, pixels_per_point), pixels_per_point, textures }
    }

    /// Takes the shapes of a later one, and loses the texture changes of neither. Says whether
    /// that changed anything.
    pub fn update(&mut self, mut later: Overlay) -> bool {
        let changed = !later.textures.is_empty()
            || self.pixels_per_point != later.pixels_per_point
            || !self.meshes().eq(later.meshes());
        self.textures.append(&mut later.textures);
        (self.shapes, self.pixels_per_point) = (later.shapes, later.pixels_per_point);
        changed
    }

    /// Each with the rectangle that clips it, from back to front.
    pub fn meshes(&self) -> impl Iterator<Item = (&Mesh, Rect)> + Clone {
        self.shapes.iter().filter_map(|shape| match &shape.primitive {
            Primitive::Mesh(mesh) => Some((mesh, shape.clip_rect)),
            Primitive::Callback(_) => None,
        })
    }
}
