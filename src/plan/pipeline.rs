//! What tells one pipeline from another, and what they all share.

mod includes;
pub mod webgl;

pub use crate::geometry::interface::{BufferLayout, Format};
pub use includes::glsl_includes;

use crate::geometry::Variant;
use crate::geometry::interface::shared;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

shared! {
    /// Which shaders run, and what they make of a surface.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub enum Technique as TECHNIQUE {
        Physical,
        Simple,
        Unlit,
        Ghost,
        /// The trace of something hidden.
        Faint,
        Wire,
        Shadow,
        Probe,
        Sky,
        Floor,
        Line,
        FaintLine,
        Text,
    }
}

/// The parts of the shaders that a pipeline keeps.
pub(crate) mod feature {
    super::shared! {
        pub fn declare as FEATURE;
        pub const SHADOWS: u32 = 1 << 0;
        pub const SOFT_SHADOWS: u32 = 1 << 1;
        pub const GLOW: u32 = 1 << 2;
        pub const VERTEX_COLORS: u32 = 1 << 3;
        pub const COLOR_MAP: u32 = 1 << 4;
        pub const NORMAL_MAP: u32 = 1 << 5;
        pub const OTHER_MAPS: u32 = 1 << 6;
        pub const PIXEL_PAINT: u32 = 1 << 7;
        pub const VERTEX_PAINT: u32 = 1 << 8;
        pub const PIXEL_BUMP: u32 = 1 << 9;
        pub const VERTEX_BUMP: u32 = 1 << 10;
        pub const CHEQUER: u32 = 1 << 11;
        pub const CUTOUT: u32 = 1 << 12;
        pub const COVERAGE: u32 = 1 << 13;
        pub const BLEND: u32 = 1 << 14;
        pub const TWO_SIDED: u32 = 1 << 15;
        pub const FORM_COLORS: u32 = 1 << 16;
        pub const STRIP: u32 = 1 << 17;
        pub const SPECULAR: u32 = 1 << 18;
        pub const TRANSMISSION: u32 = 1 << 19;
        pub const CLEARCOAT: u32 = 1 << 20;
        pub const SHEEN: u32 = 1 << 21;
        /// The images of those four.
        pub const LAYER_MAPS: u32 = 1 << 22;
        pub const UV_TRANSFORMS: u32 = 1 << 23;
        pub const SECOND_UV: u32 = 1 << 24;
        pub const PREMULTIPLIED: u32 = 1 << 25;
        /// A distant cut-out covers as much of a pixel as its mipmap's alpha says.
        pub const MEAN_COVERAGE: u32 = 1 << 26;
        /// Only what is opaque of a blended surface is drawn.
        pub const SOLID_PART: u32 = 1 << 27;
        pub const ENVIRONMENT: u32 = 1 << 28;
        pub const POSED: u32 = 1 << 29;
        pub const MORPHED: u32 = 1 << 30;
    }

    /// For a blended surface that shows little of what is behind it. No shader reads this.
    pub const WRITES_DEPTH: u32 = 1 << 31;
    pub const MAPS: u32 = COLOR_MAP | NORMAL_MAP | OTHER_MAPS | LAYER_MAPS;
    /// Those that need any image.
    pub const SAMPLES: u32 = MAPS | ENVIRONMENT | MORPHED;
    pub const LAYERS: u32 = SPECULAR | TRANSMISSION | CLEARCOAT | SHEEN;
    pub const POSE: u32 = POSED | MORPHED;
    pub const PAINT: u32 = PIXEL_PAINT | VERTEX_PAINT;
    pub const BUMP: u32 = PIXEL_BUMP | VERTEX_BUMP;
    /// Those that do no harm to a surface that did not ask for them.
    pub const HARMLESS: u32 = SHADOWS | SOFT_SHADOWS | GLOW | MAPS | TWO_SIDED | ENVIRONMENT;
}

shared! {
    /// The shaders' specialisation constants. A driver drops the code that they rule out.
    #[derive(Clone, Copy, Pod, Zeroable)]
    struct Specialization {
        form_shape: u32,
        form_stack: u32,
        technique: u32,
        features: u32,
    }
}

shared! {
    /// The push constants of a pass.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub struct EyeConstants {
        /// 1 when the right eye has a pass of its own.
        pub first_eye: u32,
    }
}

shared! {
    /// The push constants of `shaders/overlay.*`. Each flag is 0 or 1.
    #[derive(Clone, Copy, Pod, Zeroable)]
    pub struct OverlayConstants {
        /// The window, in the units of the vertices.
        pub size: Vec2,
        /// Whether sampling the texture gives linear light.
        pub texture_is_srgb: u32,
        /// Whether writing to the target encodes.
        pub target_is_srgb: u32,
    }
}

shared! {
    fn declare_sets;
    /// The descriptor set of each [`FrameBinding`].
    pub const FRAME_SET: u32 = 0;
    /// The descriptor set of a material's images, or of the glyph atlas.
    pub const MAPS_SET: u32 = 1;
}

shared! {
    /// What all the draws of a frame read.
    #[derive(Clone, Copy, Debug)]
    pub enum FrameBinding as BINDING { Uniforms, ParameterRows, ShadowMap }
}

shared! {
    fn declare_probe;
    /// [`Technique::Probe`] gives each vertex this many pixels, one under another.
    pub const PROBE_FIELDS: usize = 7;
    /// It draws this many vertices side by side.
    pub const PROBE_WIDTH: usize = 1024;
}

/// Which sides of its triangles a surface shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Faces {
    Back,
    Front,
    Both,
}

/// How much of the surface shaders was compiled in. Less is quicker to load and to draw with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderVariant {
    /// No deformers, and only a colour and a normal for each pixel.
    Bare,
    /// No images, patterns or colours along a shape.
    Plain,
    Full,
    /// The same, with a pose and a second set of texture coordinates.
    Auxiliary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PipelineKey {
    pub technique: Technique,
    pub variant: Variant,
    pub features: u32,
    pub faces: Faces,
    pub mirrored: bool,
    /// The key of the users' shaders, or zero.
    pub program: u32,
}

impl PipelineKey {
    /// For something other than a surface.
    pub fn plain(technique: Technique, features: u32) -> Self {
        Self {
            technique,
            variant: Variant::default(),
            features,
            faces: Faces::Both,
            mirrored: false,
            program: 0,
        }
    }

    /// The values of the specialisation constants, by id.
    pub fn constants(self) -> [u32; 4] {
        let Self { variant, technique, features, .. } = self;
        let (form_shape, form_stack, technique) = (variant.shape, variant.stack, technique as u32);
        bytemuck::cast(Specialization { form_shape, form_stack, technique, features })
    }

    pub fn has(self, features: u32) -> bool {
        self.features & features != 0
    }

    /// The smallest that can draw this surface.
    pub fn shader_variant(self) -> ShaderVariant {
        use feature::*;
        let is_bare = matches!(
            self.technique,
            Technique::Simple | Technique::Unlit | Technique::Wire | Technique::Shadow
        );
        if self.has(POSED | SECOND_UV) {
            ShaderVariant::Auxiliary
        } else if self.technique == Technique::Probe
            || self.program != 0
            || self.has(SAMPLES | LAYERS | PAINT | BUMP | CHEQUER | CUTOUT | FORM_COLORS)
        {
            ShaderVariant::Full
        } else if is_bare && self.variant.stack == 0 && !self.has(GLOW | VERTEX_COLORS) {
            ShaderVariant::Bare
        } else {
            ShaderVariant::Plain
        }
    }

    /// Whether nothing would show that a tube is only a strip: no deformer, no texture coordinate,
    /// and no far wall behind the near one.
    pub(super) fn suits_strips(self) -> bool {
        use feature::*;
        (self.variant.stack, self.program) == (0, 0)
            && !self.has(MAPS | PAINT | BUMP | CHEQUER | CUTOUT)
            && !(self.has(BLEND) && self.has(TWO_SIDED))
    }

    pub(super) fn for_strips(self) -> Self {
        let features = self.features & !feature::TWO_SIDED | feature::STRIP;
        Self { features, faces: Faces::Front, ..self }
    }

    /// One that can stand in for it exactly, whichever built-in deformers are added.
    pub(super) fn for_any_stack(self) -> Self {
        Self { variant: Variant { stack: Variant::BUILT_IN, ..self.variant }, ..self }
    }

    /// How differently it would draw, if it can be the fallback while `wanted` is compiled. It is
    /// better that a surface lacks a deformer or a feature for a moment than that it is missing.
    pub fn as_fallback_for(self, wanted: Self) -> Option<u32> {
        // A strip reads only cubics, and a tube that has frames may be a polyline.
        let strip = if self.variant.shape == Variant::FRAMED.shape { 0 } else { feature::STRIP };
        let extra = self.features & !wanted.features & !feature::HARMLESS & !strip;
        let shapes = [wanted.variant.shape, wanted.variant.unjoined_shape()];
        let same_shape = self.technique == wanted.technique && shapes.contains(&self.variant.shape);
        let changed = self.features ^ wanted.features;
        let difference = changed.count_ones()
            + 32 * u32::from(self.program != wanted.program)
            + 64 * (wanted.variant.stack & !self.variant.stack).count_ones()
            + 16 * u32::from(self.variant.shape != wanted.variant.shape)
            + 1024 * u32::from(changed & feature::STRIP != 0)
            + 2048 * u32::from(self.mirrored != wanted.mirrored);
        (same_shape && extra == 0).then_some(difference)
    }
}
