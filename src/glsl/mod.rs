//! Compiles users' own deformers and patterns into copies of the surface shaders.
//!
//! The built-in shaders call a user's code only where `USER_SHADERS` is defined. A [`Program`] is
//! their text with that defined, then each user's file, then code that chooses among those by the
//! id in a row.

mod compiler;
mod function;
#[cfg(feature = "scene")]
mod program;
mod text;

pub(crate) use function::Function;
#[cfg(feature = "scene")]
pub(crate) use program::Program;

/// Whether this build can compile GLSL.
pub(crate) const AVAILABLE: bool = cfg!(feature = "glsl");

/// What is wrong with a user's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    /// In bytes from the start of its text.
    pub offset: usize,
    pub problem: String,
}

impl Mistake {
    fn new(offset: usize, problem: impl Into<String>) -> Self {
        Self { offset, problem: problem.into() }
    }
}

/// The text of a user's file. Only a comment may hold anything but ASCII, so no encoding matters.
pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
