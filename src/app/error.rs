//! Why a program could not go on.

use super::hosting;
use crate::parameter::Invalid;
use crate::{desktop, files, net, render, xr};
use std::fmt;

/// What `main` returns.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a program could not go on. Each names its remedy.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An object that was built in code breaks a rule.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A file could not be read or written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// The room could not be opened.
    #[error(transparent)]
    Hosting(#[from] hosting::Error),
    /// A room could not be joined, or the last save failed.
    #[error(transparent)]
    Net(#[from] net::Error),
    /// A headset was asked for, and there is none.
    #[error(transparent)]
    Headset(#[from] xr::Error),
    /// There is no headset, and no window either.
    #[error(transparent)]
    Window(#[from] desktop::Error),
    /// A picture could not be drawn.
    #[error(transparent)]
    Gpu(#[from] render::Error),
    /// The command line asks for something that cannot be.
    #[error("{0}")]
    Arguments(String),
}

/// `main` prints its error this way, for a person to read.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
