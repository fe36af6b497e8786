//! The start of a connection: versions are compared, and each end proves that it knows the code.
//!
//! SPAKE2 turns the code into a key without showing a listener anything to test guesses against.
//! The TLS session's binding is part of both identities, so someone in the middle, who has a
//! different session with each end, cannot pass the proofs along.
//!
//! Each side is given the other's frames in turn, and appends its own to `out`.

use super::framing::append_frame;
use super::wire::{decode, encode};
use super::{Code, Disconnect, Error, Role, tls::Binding};
use serde::{Deserialize, Serialize};
use spake2::{Ed25519Group, Identity, Password, Spake2};
use std::io;

/// Goes up whenever the meaning of any byte on the wire changes.
pub const PROTOCOL: u32 = 3;
const PROGRAM: &str = env!("CARGO_PKG_VERSION");
/// The most that a stranger can make us read at once.
pub const LONGEST: usize = 256;
/// A joiner cannot tell which code it has, so it tries its one as each.
const ROLES: [Role; 2] = [Role::Student, Role::Teacher];

/// The first frame in each direction. Its form is the same in every version.
#[derive(Serialize, Deserialize)]
struct Hello {
    protocol: u32,
    program: String,
}

type Exchanges = Box<[Spake2<Ed25519Group>; 2]>;
type Shares = [Vec<u8>; 2];
type Keys = [Vec<u8>; 2];
type Proof = [u8; 32];

/// The host's proof for the code that matched, if one did.
#[derive(Serialize, Deserialize)]
pub struct Verdict(Option<(Role, Proof)>);

/// How a side stands after a frame.
pub enum Step<Side, Outcome> {
    Continue(Side),
    Done(Outcome),
}

/// The joiner's side, by the frame that it waits for.
pub enum Joiner {
    Hello(Exchanges),
    Shares(Exchanges),
    Verdict(Keys),
}

impl Joiner {
    pub fn start(code: &Code, binding: &Binding, out: &mut Vec<u8>) -> Self {
        let [(student, first), (teacher, second)] = ROLES.map(|role| {
            let (joiner, host) = identities(binding, role);
            Spake2::start_a(&Password::new(code.password()), &joiner, &host)
        });
        send(out, &Hello { protocol: PROTOCOL, program: PROGRAM.into() });
        send(out, &[first, second]);
        Self::Hello(Box::new([student, teacher]))
    }

    pub fn read(self, frame: &[u8], out: &mut Vec<u8>) -> Result<Step<Self, Role>, Disconnect> {
        Ok(match self {
            Self::Hello(exchanges) => {
                check_version(decode(frame)?).map_err(Disconnect::Refused)?;
                Step::Continue(Self::Shares(exchanges))
            }
            Self::Shares(exchanges) => {
                let keys = finish(*exchanges, decode(frame)?)?;
                send(out, &keys.each_ref().map(|key| *joiner_proof(key).as_bytes()));
                Step::Continue(Self::Verdict(keys))
            }
            Self::Verdict(keys) => match decode(frame)? {
                Verdict(None) => return Err(Disconnect::Refused(Error::WrongCode)),
                Verdict(Some((role, proof))) if host_proof(&keys[role as usize]) == proof => {
                    Step::Done(role)
                }
                Verdict(Some(_)) => return Err(Disconnect::Refused(Error::Impostor)),
            },
        })
    }
}

/// The host's side up to its verdict, by the frame that it waits for.
#[cfg(feature = "net")]
pub enum Challenge<'a> {
    /// The codes are the class's and then the teacher's.
    Hello(&'a [Code; 2], Binding),
    Shares(&'a [Code; 2], Binding),
    Proofs(Keys),
}

#[cfg(feature = "net")]
impl Challenge<'_> {
    /// `out` is to be sent even after an error, as it may hold our version.
    pub fn read(self, frame: &[u8], out: &mut Vec<u8>) -> io::Result<Step<Self, Verdict>> {
        Ok(match self {
            Self::Hello(codes, binding) => {
                let Hello { protocol, .. } = decode(frame)?;
                send(out, &Hello { protocol: PROTOCOL, program: PROGRAM.into() });
                if protocol != PROTOCOL {
                    return Err(io::Error::other(format!("a joiner speaks protocol {protocol}")));
                }
                Step::Continue(Self::Shares(codes, binding))
            }
            Self::Shares(codes, binding) => {
                let theirs = decode(frame)?;
                let [(student, first), (teacher, second)] = ROLES.map(|role| {
                    let (joiner, host) = identities(&binding, role);
                    Spake2::start_b(&Password::new(codes[role as usize].password()), &joiner, &host)
                });
                let keys = finish([student, teacher], theirs)?;
                send(out, &[first, second]);
                Step::Continue(Self::Proofs(keys))
            }
            Self::Proofs(keys) => {
                let mut tries = ROLES.into_iter().zip(keys).zip(decode::<[Proof; 2]>(frame)?);
                // A `blake3::Hash` compares in constant time.
                let matched = tries.find(|((_, key), proof)| joiner_proof(key) == *proof);
                let proved = matched.map(|((role, key), _)| (role, *host_proof(&key).as_bytes()));
                Step::Done(Verdict(proved))
            }
        })
    }
}

#[cfg(feature = "net")]
impl Verdict {
    /// What the joiner has earned, if its code was right.
    pub fn role(&self) -> Option<Role> {
        self.0.map(|(role, _)| role)
    }
}

fn check_version(theirs: Hello) -> Result<(), Error> {
    if theirs.protocol == PROTOCOL {
        return Ok(());
    }
    let name =
        |program: &str, protocol| format!("{} (protocol {protocol})", program.escape_debug());
    let (ours, theirs) = (name(PROGRAM, PROTOCOL), name(&theirs.program, theirs.protocol));
    Err(Error::Version { ours, theirs })
}

fn identities(binding: &Binding, role: Role) -> (Identity, Identity) {
    let of = |end: &[u8]| Identity::new(&[end, &[role as u8], binding].concat());
    (of(b"lissom joiner"), of(b"lissom host"))
}

fn finish([student, teacher]: [Spake2<Ed25519Group>; 2], theirs: Shares) -> io::Result<Keys> {
    let keys = student.finish(&theirs[0]).and_then(|key| Ok([key, teacher.finish(&theirs[1])?]));
    keys.map_err(|_| io::ErrorKind::InvalidData.into())
}

fn joiner_proof(key: &[u8]) -> blake3::Hash {
    blake3::derive_key("lissom room code, proved by the joiner", key).into()
}

fn host_proof(key: &[u8]) -> blake3::Hash {
    blake3::derive_key("lissom room code, proved by the host", key).into()
}

fn send(out: &mut Vec<u8>, message: &impl Serialize) {
    append_frame(out, &encode(message));
}
