//! Room codes.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// What a person types to get into a room: 4 to 64 characters.
///
/// Capitals and surrounding spaces make no difference.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Code(String);

/// Text that cannot be a [`Code`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadCode {
    /// It has this many characters.
    #[error("a room code has 4 to 64 characters, but this one has {0}")]
    Length(usize),
    /// It could not be shown on one line.
    #[error("a room code cannot hold a tab, a line break or another control character")]
    Control,
}

impl Code {
    /// What both ends of a handshake prove that they know.
    pub(crate) fn password(&self) -> String {
        self.0.to_lowercase()
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.password() == other.password()
    }
}

impl FromStr for Code {
    type Err = BadCode;

    fn from_str(typed: &str) -> Result<Self, BadCode> {
        let typed = typed.trim();
        match typed.chars().count() {
            _ if typed.contains(char::is_control) => Err(BadCode::Control),
            4..=64 => Ok(Self(typed.into())),
            length => Err(BadCode::Length(length)),
        }
    }
}

impl TryFrom<String> for Code {
    type Error = BadCode;

    fn try_from(typed: String) -> Result<Self, BadCode> {
        typed.parse()
    }
}

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Keeps the code out of logs.
impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Code(..)")
    }
}
