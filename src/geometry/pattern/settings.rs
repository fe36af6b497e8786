//! What a pattern is made of.

use super::PerDimension;
use crate::geometry::Shader;
use crate::parameter::{Invalid, choices, given, parameters};
use std::ops::RangeInclusive;

choices! {
    /// What each octave of a layer looks like.
    pub enum Source {
        /// Random values on a grid, blended. From 0 to 1.
        #[default]
        ValueNoise = "value_noise",
        /// Value noise in four channels: red, green, blue and height.
        ColorNoise = "color_noise",
        /// Random slopes on a grid, blended, which hides the grid better. From 0 to 1.
        GradientNoise = "gradient_noise",
        /// Sine waves. From −1 to 1.
        SineWaves = "sine_waves",
        /// A random value for each cell of a grid, not blended. From 0 to 1.
        Hash = "hash",
    }
}

choices! {
    /// How noise blends from one grid point to the next.
    pub enum Smoothness {
        /// Not at all: the nearest point wins.
        Step = "step",
        /// In a straight line, with creases.
        Linear = "linear",
        /// With a continuous slope.
        Smooth = "smooth",
        /// With a continuous curvature.
        #[default]
        Smoother = "smoother",
    }
}

choices! {
    /// Which sine waves are used.
    pub enum Wave {
        /// Those that vary with the first coordinate.
        #[default]
        U = "u",
        /// Those that vary with the second.
        V = "v",
        /// The mean of both.
        Average = "average",
        /// Both, multiplied.
        Product = "product",
    }
}

choices! {
    /// Where on a surface a pattern is sampled.
    pub enum Coordinates {
        /// At its texture coordinates, in two dimensions.
        #[default]
        Uv = "uv",
        /// At its position before any deformer, in three, as if carved from a block.
        Position = "position",
    }
}

parameters! {
    /// A sum of octaves of one source.
    pub struct Layer {
        /// What each octave looks like.
        source: Source = Source::ValueNoise;
        /// Cells or waves per unit, in the first octave.
        frequency: PerDimension = PerDimension::All(1.0), within 0.001..=10_000.0;
        /// How many scales are summed.
        octaves: u32 = 1, within 1..=10;
        /// Each octave's frequency over the last one's.
        lacunarity: f32 = 2.0, within 1.0..=5.0;
        /// Each octave's weight over the last one's.
        persistence: f32 = 0.5, within 0.0..=0.95;
        /// Changes per second in the first octave, when the pattern is animating.
        speed: f32 = 1.0;
        /// Each octave's speed over the last one's.
        temporal_lacunarity: f32 = 2.0;
        /// How noise blends between grid points.
        smoothness: Smoothness = Smoothness::Smoother;
        /// Whether the weights sum to 1. If not, adding an octave leaves the others as they were.
        adaptive: bool = true;
        /// Which waves `sine_waves` uses.
        wave: Wave = Wave::U;
        /// Whether alternate cells of an animating `hash` change half a step apart.
        staggered: bool = true;
        /// A GLSL function of your own, in place of a source. From 0 to 1.
        shader: Option<Shader> = None;
    }
    checked by Layer::check_source;
    inline in Pattern.layer, Curl.layer;
}

impl Layer {
    fn check_source(&self) -> Result<(), Invalid> {
        if self.shader.is_some() && self.source != Source::default() {
            return Err(Invalid::new("source", "has no use beside a `shader`; remove one of them"));
        }
        Ok(())
    }
}

parameters! {
    /// A layer along whose contour lines a pattern is swept, which swirls it.
    pub struct Curl {
        /// How far, in cells of this layer. From about 0.25 the pattern starts to fold over.
        strength: f32 = 0.0, within -1.0..=1.0;
    }
    inline {
        /// The layer, with at most three octaves.
        layer: Layer;
    }
    checked by Curl::check_octaves;
}

impl Curl {
    /// A curl by `layer`.
    pub fn new(strength: f32, layer: Layer) -> Self {
        Self { strength, layer }
    }

    fn check_octaves(&self) -> Result<(), Invalid> {
        match self.layer.octaves {
            ..=3 => Ok(()),
            n => Err(Invalid::new("octaves", format!("is {n}, but must be a number from 1 to 3"))),
        }
    }
}

parameters! {
    /// A fractal pattern of one to four channels, in two or three dimensions.
    ///
    /// Made from a `&str`, it is a [link](Self::link) to the object of that name.
    pub struct Pattern {
        /// Picks one of many patterns with the same look.
        seed: u32 = 0, within 0..=u32::MAX;
        /// Where on a surface it is sampled.
        at: Coordinates = Coordinates::Uv;
        /// How many independent values it has: grey, red and green, RGB, or RGB and height.
        channels: u32 = 1, within 1..=4;
        /// Whether it repeats with period 1, for which frequencies are rounded to whole numbers.
        tiling: bool = false;
        /// Whether it changes with time.
        animating: bool = false;
        /// Whether it moves as a whole.
        sliding: bool = false;
        /// Units per second that the sampled point moves by, in sliding and in animating waves.
        velocity: PerDimension = PerDimension::All(1.0);
        /// What swirls it, if anything.
        curl: Option<Curl> = None, start |_| Curl::default().strength(0.3).frequency(4.0);
    }
    inline {
        /// What is seen.
        layer: Layer;
    }
    or linked by link;
    checked by Pattern::check_dimensions;
}

given!(Pattern: Layer);

impl From<Layer> for Pattern {
    fn from(layer: Layer) -> Self {
        Self { layer, ..Self::default() }
    }
}

impl Pattern {
    /// Whether it depends on the time.
    pub fn animated(&self) -> bool {
        self.animating || self.sliding
    }

    /// What every channel stays within.
    pub fn range(&self) -> RangeInclusive<f32> {
        if self.layer.source == Source::SineWaves { -1.0..=1.0 } else { 0.0..=1.0 }
    }

    /// Cells or waves per unit in its finest octave, along each dimension: what a mesh must resolve.
    pub fn finest_frequency(&self) -> glam::Vec3 {
        let Layer { frequency, lacunarity, octaves, .. } = self.layer;
        frequency.spread(self.dimensions()) * lacunarity.powi(octaves as i32 - 1)
    }

    pub(super) fn dimensions(&self) -> usize {
        if self.at == Coordinates::Uv { 2 } else { 3 }
    }

    pub(super) fn channel_count(&self) -> u32 {
        if self.layer.source == Source::ColorNoise { 4 } else { self.channels.clamp(1, 4) }
    }

    pub(super) fn check_fit(&self, name: &str, setting: PerDimension) -> Result<(), Invalid> {
        let (dimensions, at) = (self.dimensions(), self.at.word());
        // A link may come to have either number of dimensions.
        if setting.fits(dimensions) || self.link.is_some() {
            return Ok(());
        }
        let problem = format!("needs 1 or {dimensions} numbers, as the pattern is at \"{at}\"");
        Err(Invalid::new(name, problem))
    }

    fn check_dimensions(&self) -> Result<(), Invalid> {
        self.check_fit("frequency", self.layer.frequency)?;
        self.check_fit("velocity", self.velocity)?;
        self.curl.iter().try_for_each(|curl| self.check_fit("curl.frequency", curl.layer.frequency))
    }
}
