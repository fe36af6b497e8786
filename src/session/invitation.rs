//! Addresses as people type them and as a projector shows them.

use super::Code;

/// The UDP and TCP port of a room that names no other.
pub const DEFAULT_PORT: u16 = 7457;
/// The start of a room's URL.
pub const SCHEME: &str = "lissom://";

/// What others need to join a room.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Invitation {
    /// The address to type.
    pub address: String,
    /// The code to type.
    pub code: Code,
}

impl Invitation {
    /// Both in one piece, to paste into a chat: `lissom://ADDRESS/CODE`.
    pub fn url(&self) -> String {
        format!("{SCHEME}{}/{}", self.address, self.code)
    }

    /// Reads what [`Self::url`] or `Display` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, code) = match text.trim().strip_prefix(SCHEME) {
            Some(rest) => rest.split_once('/')?,
            None => text.trim().split_once(char::is_whitespace)?,
        };
        Some(Self { address: address.into(), code: code.parse().ok()? })
    }
}

/// `ADDRESS CODE`, as `lissom join` takes them.
impl std::fmt::Display for Invitation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.address, self.code)
    }
}

/// An address without its port, if that is the one that goes without saying.
#[doc(hidden)]
pub fn as_typed(address: &str) -> &str {
    address.strip_suffix(&format!(":{DEFAULT_PORT}")).unwrap_or(address)
}
