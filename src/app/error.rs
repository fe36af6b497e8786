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
    /// One of the program's own. `?` makes it of the standard library's errors, of text and of a
    /// boxed error, and [`Error::other`] of any.
    #[error("{0}")]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Any error of the program's own, as in `read().map_err(lissom::Error::other)?`.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }
}

// One `From` for every error would overlap with the one that each type has for itself.
macro_rules! ordinary {
    ($($error:ty),* $(,)?) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::other(error)
            }
        }
    )*};
}

ordinary!(
    Box<dyn std::error::Error + Send + Sync>,
    &str,
    String,
    fmt::Error,
    std::array::TryFromSliceError,
    std::char::ParseCharError,
    std::env::VarError,
    std::io::Error,
    std::net::AddrParseError,
    std::num::ParseFloatError,
    std::num::ParseIntError,
    std::num::TryFromIntError,
    std::str::ParseBoolError,
    std::str::Utf8Error,
    std::string::FromUtf8Error,
    std::sync::mpsc::RecvError,
    std::time::SystemTimeError,
    std::time::TryFromFloatSecsError,
    anyhow::Error,
    serde_json::Error,
    crate::avatar::BadLength,
    crate::document::EditError,
    net::BadCode,
    net::Rejection,
);

impl From<Box<dyn std::error::Error>> for Error {
    fn from(error: Box<dyn std::error::Error>) -> Self {
        Self::other(error.to_string())
    }
}

/// `main` prints its error this way, for a person to read.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
