//! Why a room could not be opened, joined or closed.

use crate::room::Farewell;
use core::net::SocketAddr;
use std::io;

/// Each has a one-line message with the cause and a remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text names no machine.
    #[error("cannot use the address `{}`: {problem}; write it like 192.168.1.20:7457", typed.escape_debug())]
    Address {
        /// As it was given.
        typed: String,
        /// What is wrong with it.
        problem: String,
    },
    /// Something else has the UDP or the TCP port.
    #[error("port {} is already in use; stop what is using it, or choose another with --listen {}", .0.port(), SocketAddr::new(.0.ip(), 0))]
    PortInUse(SocketAddr),
    /// The address is not this machine's, or the port is a privileged one.
    #[error(
        "cannot listen on {0}: {1}; give --listen an address of this machine and a port above 1023"
    )]
    Listen(SocketAddr, io::Error),
    /// Neither transport connected.
    #[error(
        "no answer from {0} by UDP or TCP; check the address, that the room is open, and that the host's firewall lets the port in"
    )]
    NoAnswer(String),
    /// It answered, but joining never finished.
    #[error("the connection to {0} broke ({1}); check that it is a Lissom room, and try again")]
    Broken(String, io::Error),
    /// The room has another code.
    #[error("wrong room code; type the one that the host shows")]
    WrongCode,
    /// The other end let us in without knowing the code.
    #[error(
        "whoever answered could not prove that it knows the room code; check the address with the host"
    )]
    Impostor,
    /// The two programs cannot understand each other.
    #[error(
        "the room runs Lissom {theirs}, but this is version {ours}; install the same version on both"
    )]
    Version {
        /// This program's.
        ours: String,
        /// The room's.
        theirs: String,
    },
    /// The code was right, but the authority said no.
    #[error(transparent)]
    TurnedAway(#[from] Farewell),
    /// Every student would be a teacher.
    #[error("the teacher's code is the same as the class's; choose another for one of them")]
    SameCodes,
    /// The scene cannot be sent to others, as described.
    #[error("the scene cannot be shared: {0}")]
    Unshareable(String),
    /// Only a link that is alone can start to host.
    #[error("this is a shared room already; leave it first")]
    NotAlone,
    /// The last save failed, as described.
    #[error("the room could not be saved: {0}")]
    Save(String),
    /// The system refused a thread or a socket.
    #[error("cannot start the network: {0}; close other programs and try again")]
    System(io::Error),
    /// The room's UDP or TCP socket failed while it was open. Its last save was made.
    #[error("the room has closed, because its socket on port {} failed; check this machine's network, and host it again", .0.port())]
    Stopped(SocketAddr),
}
