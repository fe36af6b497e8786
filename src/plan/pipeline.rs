//! What tells one pipeline from another. Twins: `frame.glsl` and `surface/varyings.glsl`.

use crate::geometry::Variant;

/// Which shaders run, and what they make of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Technique {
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

/// The parts of the shaders that a pipeline keeps.
pub(crate) mod feature {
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

    pub const MAPS: u32 = COLOR_MAP | NORMAL_MAP | OTHER_MAPS;
    pub const PAINT: u32 = PIXEL_PAINT | VERTEX_PAINT;
    pub const BUMP: u32 = PIXEL_BUMP | VERTEX_BUMP;
    /// Those that read a material's rows.
    pub const MATERIAL: u32 = GLOW | MAPS | PAINT | BUMP | CUTOUT;
    /// Those that do no harm to a surface that did not ask for them.
    pub const HARMLESS: u32 = SHADOWS | SOFT_SHADOWS | GLOW | MAPS;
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
    /// No images or patterns.
    Plain,
    Full,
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
        if self.technique == Technique::Probe
            || self.program != 0
            || self.has(MAPS | PAINT | BUMP | CHEQUER | CUTOUT)
        {
            ShaderVariant::Full
        } else if is_bare && self.variant.stack == 0 && !self.has(GLOW | VERTEX_COLORS) {
            ShaderVariant::Bare
        } else {
            ShaderVariant::Plain
        }
    }

    /// How differently it would draw, if it can be the fallback while `wanted` is compiled.
    pub fn as_fallback_for(self, wanted: Self) -> Option<u32> {
        let extra = self.features & !wanted.features & !feature::HARMLESS;
        let same_shape = (self.technique, self.variant) == (wanted.technique, wanted.variant);
        let difference = (self.features ^ wanted.features).count_ones()
            + 32 * u32::from(self.program != wanted.program);
        (same_shape && extra == 0 && self.mirrored == wanted.mirrored).then_some(difference)
    }
}
