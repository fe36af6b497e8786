//! Everything that one frame shows, with no GPU handle in it.

use super::Shared;
use super::chunk::Chunk;
use super::environment::Environment;
use super::warnings::{Affected, Warnings};
use crate::document::{Align, Alpha, Anchor, Appearance, Facing, Settings, Texture};
use crate::geometry::{Auxiliary, Bounds, Corners, Form, Mesh, ModelMesh};
use crate::glsl::Program;
use glam::{Affine3A, Vec3, Vec4};
use std::sync::{Arc, Weak};

/// What to draw. An `Arc` that is the same as last frame's has the same contents, provided that
/// the reader kept it, or a `Weak` to it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DrawList {
    /// The room's clock, in seconds.
    pub time: f64,
    /// The sun, sky and floor.
    pub settings: Arc<Settings>,
    /// Surfaces. Those of the document's objects are here. A scene packs plain generated shapes
    /// that a program has spawned more tightly, out of sight.
    pub items: Vec<Item>,
    /// Text.
    pub texts: Vec<Text>,
    /// Thin lines.
    pub lines: Vec<Line>,
    /// What replaces the sky, and how far it is turned about y, in radians.
    pub(crate) environment: Option<(Arc<Environment>, f32)>,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) warnings: Arc<Warnings>,
    /// How many items, texts and lines come before those that a projector leaves out.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "a page has no projector"))]
    pub(crate) personal_from: Option<[usize; 3]>,
}

impl DrawList {
    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.clear_but_chunks();
        self.chunks.iter_mut().for_each(Chunk::clear);
    }

    /// The chunks stay for a scene to pack, as many will be right already.
    pub(crate) fn clear_but_chunks(&mut self) {
        self.items.clear();
        self.texts.clear();
        self.lines.clear();
        (self.environment, self.personal_from) = (None, None);
    }

    /// Says that all that follows is for this person alone, as their panel and messages are.
    #[cfg(feature = "core")]
    pub(crate) fn begin_personal(&mut self) {
        self.personal_from = Some([self.items.len(), self.texts.len(), self.lines.len()]);
    }

    /// What a projector shows of it.
    #[cfg(feature = "app")]
    pub(crate) fn without_personal(&self) -> Self {
        let (mut list, [items, texts, lines]) =
            (self.clone(), self.personal_from.unwrap_or([usize::MAX; 3]));
        list.items.truncate(items);
        list.texts.truncate(texts);
        list.lines.truncate(lines);
        list
    }
}

/// One surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its shape and deformers.
    pub form: Arc<Form>,
    /// Its undeformed triangles, unless the form generates them.
    pub mesh: Option<Arc<Mesh>>,
    /// Where it stands. This may mirror it.
    pub world_from_object: Affine3A,
    /// Its material.
    pub appearance: Arc<Appearance>,
    /// Multiplies its colour, in linear RGBA.
    pub tint: Vec4,
    /// Linear light added to it, for a highlight.
    pub glow: Vec3,
    /// How it is drawn.
    pub style: Style,
    /// Who sees it.
    pub audience: Audience,
    /// Whether it casts a shadow.
    pub casts_shadow: bool,
    /// What replaces the built-in shaders, if it uses any of the user's own.
    pub(crate) program: Option<Arc<Program>>,
    /// Which of the document's objects it shows, for warnings.
    pub(crate) object: Option<Shared>,
    pub(crate) part: Option<Arc<ModelPart>>,
}

/// Where an item's mesh comes from, which its levels of detail are best made from.
#[derive(Debug)]
pub(crate) struct ModelPart {
    /// What this describes. A program may have given the item another.
    pub mesh: Weak<Mesh>,
    /// One for each of that mesh's vertices, or none.
    pub auxiliary: Arc<[Auxiliary]>,
    /// The model's table of morphs, if any moves this part.
    pub morphs: Option<Texture>,
    /// Before it was subdivided.
    pub original: ModelMesh,
    pub own_bounds: Bounds,
    /// Its [`ModelMesh::joint_bounds`], if it is posed.
    pub joint_bounds: Vec<(u16, Bounds)>,
    /// Of the whole model.
    pub bounds: Bounds,
    /// Whether other parts may meet it at its edges.
    pub has_neighbours: bool,
    /// Of the whole model, as it is drawn.
    pub widest_face: f32,
    /// Whether it is many small solids, and no surface.
    pub is_thickened: bool,
    /// Whether any vertex is not white.
    pub has_colors: bool,
}

impl Item {
    /// A plain, solid surface that the form generates.
    pub fn new(form: Arc<Form>, world_from_object: Affine3A, appearance: Arc<Appearance>) -> Self {
        Self {
            form,
            mesh: None,
            world_from_object,
            appearance,
            tint: Vec4::ONE,
            glow: Vec3::ZERO,
            style: Style::Solid,
            audience: Audience::Everyone,
            casts_shadow: true,
            program: None,
            object: None,
            part: None,
        }
    }

    /// Where its mesh comes from, if that is known.
    pub(crate) fn model_part(&self) -> Option<&Arc<ModelPart>> {
        let mesh = Arc::as_ptr(self.mesh.as_ref()?);
        self.part.as_ref().filter(|part| part.mesh.as_ptr() == mesh)
    }

    /// Whether it casts a shadow, if the sun does.
    pub(crate) fn has_shadow(&self) -> bool {
        self.casts_shadow && !matches!(self.style, Style::Wireframe | Style::Ghost)
    }

    /// The linear RGBA that its instance carries.
    pub(crate) fn color(&self) -> Vec4 {
        let own = self.appearance.color;
        let own = if self.form.colored() { Appearance::under_colors(own) } else { own };
        match (self.style, self.appearance.alpha) {
            (Style::Wireframe | Style::Ghost | Style::Uv, _) => self.tint,
            (_, Alpha::Opaque) => own.with_w(1.0) * self.tint,
            _ => own * self.tint,
        }
    }

    /// How a warning speaks of it, where it fills these bounds.
    pub(crate) fn affected(&self, bounds: Corners, work: u64) -> Affected<'_> {
        let position = match self.object {
            Some(_) => self.world_from_object.translation,
            None => bounds.min.midpoint(bounds.max),
        };
        Affected { object: self.object.as_ref(), position: position.into(), work }
    }
}

/// How a surface is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Style {
    /// With its material.
    Solid,
    /// With its material, and faintly where something hides it, so that a handle is never lost.
    Revealed,
    /// Only the edges of its triangles, in its tint, on top of the same surface drawn solid.
    Wireframe,
    /// With a lit, coloured chequer of its texture coordinates.
    Uv,
    /// See-through, in its tint.
    Ghost,
    /// With its material, as a flat picture: every triangle is kept, and lies over those before it.
    #[doc(hidden)]
    Layered,
}

/// Which views show something. A shadow is cast in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// Every view.
    Everyone,
    /// Not this person's own eyes, but a free camera: their own head, for one.
    Onlookers,
}

/// Unlit text, centred on its origin and running along +X with +Y up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// What it says, in any script.
    pub text: Arc<str>,
    /// Where it stands.
    pub world_from_text: Affine3A,
    /// The height of the font.
    pub size: f32,
    /// The length at which lines wrap.
    pub width: Option<f32>,
    /// Linear RGBA.
    pub color: Vec4,
    /// The linear RGBA of a rounded plate behind it. Zero alpha is no plate.
    pub plate: Vec4,
    /// Whether it turns towards the viewer, alike in both eyes.
    pub facing: Facing,
    /// Who sees it.
    pub audience: Audience,
    /// Only a label's text can be. A person's name or message is always shown as it is.
    pub(crate) is_markup: bool,
    pub(crate) align: Align,
    pub(crate) anchor: Anchor,
}

impl Text {
    /// White text on a dark plate, facing the viewer.
    pub fn new(text: Arc<str>, position: Vec3, size: f32) -> Self {
        Self {
            text,
            world_from_text: Affine3A::from_translation(position),
            size,
            width: None,
            color: Vec4::ONE,
            plate: Vec4::new(0.012, 0.016, 0.025, 0.85),
            facing: Facing::Viewer,
            audience: Audience::Everyone,
            is_markup: false,
            align: Align::Center,
            anchor: Anchor::Center,
        }
    }
}

/// An unlit line, a pixel or two wide at any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// In world space.
    pub ends: [Vec3; 2],
    /// Linear RGBA.
    pub color: Vec4,
    /// Whether it shows faintly where something hides it.
    pub revealed: bool,
}

impl Line {
    /// A line that is hidden by whatever is in front of it.
    pub fn new(ends: [Vec3; 2], color: Vec4) -> Self {
        Self { ends, color, revealed: false }
    }

    /// Sets whether it shows faintly where something hides it.
    #[must_use]
    pub fn revealed(self, revealed: bool) -> Self {
        Self { revealed, ..self }
    }
}
