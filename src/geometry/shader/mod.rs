//! A GLSL file of the user's own, and the numbers that it is given.

mod uniform;

pub use uniform::{Uniform, Uniforms};

use super::Handle;
use crate::parameter::{Given, asset::Asset, parameters};
use glam::Vec4;
use std::hash::{DefaultHasher, Hash, Hasher};

parameters! {
    /// A GLSL file of your own, as a deformer or as a pattern. It runs only with the `glsl` feature.
    ///
    /// ```
    /// use lissom::geometry::{Deformer, Shader, Uniform};
    /// use lissom::geometry::pattern::Layer;
    ///
    /// let depth = Uniform::from(0.02).range([0.0, 0.1]);
    /// let flutes = Deformer::from(Shader::new("flutes.glsl").with("depth", depth));
    /// let bricks = Layer::default().shader(Some(Shader::new("bricks.glsl").with("mortar", 0.1)));
    /// ```
    pub struct Shader {
        /// The GLSL file.
        file: Asset = Asset::Path(String::new());
        /// Numbers and points that the GLSL reads by these names.
        parameters: Uniforms = Uniforms::default();
    }
}

impl Shader {
    /// The shader in a file, with no parameters.
    pub fn new(file: impl Given<Asset>) -> Self {
        Self::default().file(file)
    }

    /// The same shader with one more parameter.
    #[must_use]
    pub fn with(mut self, name: &str, uniform: impl Into<Uniform>) -> Self {
        self.parameters.0.insert(name.into(), uniform.into());
        self
    }

    /// Tells its code from another shader's, within this process. Values do not change it.
    pub(crate) fn id(&self) -> u32 {
        let mut hasher = DefaultHasher::new();
        Hash::hash(&self.file, &mut hasher);
        self.parameters.types().for_each(|declared| declared.hash(&mut hasher));
        // As many bits as a row's number holds exactly.
        (hasher.finish() >> 40) as u32
    }

    /// Appends a row with its id and its length, and one for each parameter in the order of their names.
    pub(super) fn pack(&self, rows: &mut Vec<Vec4>) {
        rows.push(Vec4::new(self.id() as f32, 1.0 + self.parameters.0.len() as f32, 0.0, 0.0));
        rows.extend(self.parameters.0.values().map(Uniform::row));
    }

    /// A handle for each number that has a direction, and if `points` says so for each point.
    pub(crate) fn handles(&self, points: bool) -> impl Iterator<Item = Handle> {
        let named = self.parameters.0.iter();
        named.filter_map(move |(name, own)| Some(own.handle(name, points)?.inside("parameters")))
    }
}
