//! The shaders and the fixed state that a pipeline key stands for, on any back end.

use super::pipeline::{Faces, PipelineKey, ShaderVariant, Technique, feature};

/// A pair of shaders in `shaders/`, which also decides what is read for each vertex and instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shaders {
    Surface(ShaderVariant, Fragment),
    Backdrop,
    Line,
    Text,
}

/// What follows a surface's vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    /// The fragment shader of the same variant.
    Own,
    /// Nothing, as only depth is drawn.
    None,
    Cutout,
    Probe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
    TriangleStrip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Opaque,
    AlphaToCoverage,
    Premultiplied,
}

/// Greater depth is nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Ignore,
    Test,
    TestAndWrite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineState {
    pub shaders: Shaders,
    pub topology: Topology,
    /// The sides that are drawn.
    pub faces: Faces,
    /// Whether front faces run clockwise on screen.
    pub clockwise: bool,
    pub blend: Blend,
    pub depth: Depth,
    /// Added to the depth, in multiples of its slope.
    pub slope_bias: f32,
}

impl PipelineKey {
    pub fn state(self) -> PipelineState {
        let surface = |fragment| Shaders::Surface(self.shader_variant(), fragment);
        let solid = PipelineState {
            shaders: surface(Fragment::Own),
            topology: Topology::Triangles,
            faces: self.faces,
            clockwise: self.mirrored,
            blend: Blend::Opaque,
            depth: Depth::TestAndWrite,
            slope_bias: 0.0,
        };
        let blended = PipelineState { blend: Blend::Premultiplied, depth: Depth::Test, ..solid };
        let line =
            PipelineState { shaders: Shaders::Line, topology: Topology::TriangleStrip, ..blended };
        match self.technique {
            Technique::Floor => PipelineState { shaders: Shaders::Backdrop, ..solid },
            Technique::Sky => {
                PipelineState { shaders: Shaders::Backdrop, depth: Depth::Test, ..solid }
            }
            Technique::Line => line,
            Technique::FaintLine => PipelineState { depth: Depth::Ignore, ..line },
            Technique::Text => PipelineState { shaders: Shaders::Text, ..line },
            Technique::Probe => PipelineState {
                shaders: surface(Fragment::Probe),
                topology: Topology::Points,
                depth: Depth::Ignore,
                ..solid
            },
            Technique::Shadow => {
                let cuts = self.has(feature::CUTOUT);
                let shaders = surface(if cuts { Fragment::Cutout } else { Fragment::None });
                PipelineState { shaders, slope_bias: -1.0, ..solid }
            }
            Technique::Wire => PipelineState { topology: Topology::Lines, ..blended },
            Technique::Faint => PipelineState { depth: Depth::Ignore, ..blended },
            _ if self.has(feature::WRITES_DEPTH) => PipelineState { depth: solid.depth, ..blended },
            _ if self.has(feature::BLEND) => blended,
            _ if self.has(feature::COVERAGE) => {
                PipelineState { blend: Blend::AlphaToCoverage, ..solid }
            }
            _ => solid,
        }
    }
}
