//! The start of a connection: versions are compared, and each end proves that it knows the code.
//!
//! SPAKE2 turns the code into a key without showing a listener anything to test guesses against.
//! The TLS session's binding is part of both identities, so someone in the middle, who has a
//! different session with each end, cannot pass the proofs along.

use super::connection::Connection;
use super::{Code, Error};
use crate::room::Role;
use crate::session::wire::{decode, encode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use spake2::{Ed25519Group, Identity, Password, Spake2};
use std::io;

/// Goes up whenever the meaning of any byte on the wire changes.
pub const PROTOCOL: u32 = 1;
const PROGRAM: &str = env!("CARGO_PKG_VERSION");
/// The most that a stranger can make us read at once.
const LONGEST: usize = 256;
/// A joiner cannot tell which code it has, so it tries its one as each.
const ROLES: [Role; 2] = [Role::Student, Role::Teacher];

/// The first frame in each direction. Its form is the same in every version.
#[derive(Serialize, Deserialize)]
struct Hello {
    protocol: u32,
    program: String,
}

type Shares = [Vec<u8>; 2];
type Proof = [u8; 32];

/// The host's proof for the code that matched, if one did.
#[derive(Serialize, Deserialize)]
struct Verdict(Option<(Role, Proof)>);

/// The joiner's side. The outer error is the network's, and is worth another try.
pub(super) async fn join(
    connection: &mut Connection,
    code: &Code,
) -> io::Result<Result<Role, Error>> {
    let [(student, first), (teacher, second)] = ROLES.map(|role| {
        let (joiner, host) = identities(connection, role);
        Spake2::<Ed25519Group>::start_a(&Password::new(code.password()), &joiner, &host)
    });
    send(connection, &Hello { protocol: PROTOCOL, program: PROGRAM.into() }).await?;
    send(connection, &[first, second]).await?;
    let hello: Hello = receive(connection).await?;
    if hello.protocol != PROTOCOL {
        let name =
            |program: &str, protocol| format!("{} (protocol {protocol})", program.escape_debug());
        let (ours, theirs) = (name(PROGRAM, PROTOCOL), name(&hello.program, hello.protocol));
        return Ok(Err(Error::Version { ours, theirs }));
    }
    let [first, second]: Shares = receive(connection).await?;
    let keys = [finish(student, &first)?, finish(teacher, &second)?];
    send(connection, &keys.each_ref().map(|key| *joiner_proof(key).as_bytes())).await?;
    Ok(match receive(connection).await? {
        Verdict(None) => Err(Error::WrongCode),
        Verdict(Some((role, proof))) if host_proof(&keys[role as usize]) == proof => Ok(role),
        Verdict(Some(_)) => Err(Error::Impostor),
    })
}

/// A joiner's guess, which the host has yet to answer.
pub(super) struct Guess(Option<(Role, Proof)>);

/// The host's side, up to the verdict. `codes` are the class's and then the teacher's.
pub(super) async fn challenge(connection: &mut Connection, codes: &[Code; 2]) -> io::Result<Guess> {
    let hello: Hello = receive(connection).await?;
    send(connection, &Hello { protocol: PROTOCOL, program: PROGRAM.into() }).await?;
    if hello.protocol != PROTOCOL {
        return Err(io::Error::other(format!("a joiner speaks protocol {}", hello.protocol)));
    }
    let theirs: Shares = receive(connection).await?;
    let [(student, first), (teacher, second)] = ROLES.map(|role| {
        let (joiner, host) = identities(connection, role);
        let password = Password::new(codes[role as usize].password());
        Spake2::<Ed25519Group>::start_b(&password, &joiner, &host)
    });
    let keys = [finish(student, &theirs[0])?, finish(teacher, &theirs[1])?];
    send(connection, &[first, second]).await?;
    let proofs: [Proof; 2] = receive(connection).await?;
    // A `blake3::Hash` compares in constant time.
    let matched =
        ROLES.into_iter().zip(keys).zip(proofs).find(|((_, key), p)| joiner_proof(key) == *p);
    Ok(Guess(matched.map(|((role, key), _)| (role, *host_proof(&key).as_bytes()))))
}

impl Guess {
    pub fn is_right(&self) -> bool {
        self.0.is_some()
    }

    /// Tells the joiner how it went, and returns the role that it earned.
    pub async fn answer(self, connection: &mut Connection) -> io::Result<Option<Role>> {
        send(connection, &Verdict(self.0)).await?;
        Ok(self.0.map(|(role, _)| role))
    }
}

fn identities(connection: &Connection, role: Role) -> (Identity, Identity) {
    let of = |end: &[u8]| Identity::new(&[end, &[role as u8], &connection.binding].concat());
    (of(b"lissom joiner"), of(b"lissom host"))
}

fn finish(exchange: Spake2<Ed25519Group>, theirs: &[u8]) -> io::Result<Vec<u8>> {
    exchange.finish(theirs).map_err(|_| io::ErrorKind::InvalidData.into())
}

fn joiner_proof(key: &[u8]) -> blake3::Hash {
    blake3::derive_key("lissom room code, proved by the joiner", key).into()
}

fn host_proof(key: &[u8]) -> blake3::Hash {
    blake3::derive_key("lissom room code, proved by the host", key).into()
}

async fn send(connection: &mut Connection, message: &impl Serialize) -> io::Result<()> {
    connection.writer.frame(&encode(message)).await
}

async fn receive<T: DeserializeOwned>(connection: &mut Connection) -> io::Result<T> {
    Ok(decode(&connection.reader.frame(LONGEST).await?)?)
}
