//! Taking one port for both UDP and TCP.

use super::Door;
use crate::net::{Error, address, discovery::Announcement, tls, udp};
use socket2::{Domain, Socket, Type};
use std::{io, net::SocketAddr, sync::Arc};

/// A port that the system picks for TCP may be taken for UDP.
const TRIES: usize = 20;
/// A tick's datagrams for a full room leave in one burst.
const UDP_BUFFER: usize = 2 << 20;

/// The slow part of opening a room, which any thread may make.
#[doc(hidden)]
pub struct Sockets {
    pub(super) door: Door,
    pub(super) addresses: Vec<SocketAddr>,
    pub(super) announcement: Option<Announcement>,
    pub(super) quic: quinn::Endpoint,
    pub(super) tcp: tokio::net::TcpListener,
    pub(super) tls: Arc<rustls::ServerConfig>,
    pub(super) runtime: tokio::runtime::Runtime,
}

impl Sockets {
    /// Takes the port, and announces it under `title` unless it is on loopback.
    pub fn bind(mut door: Door, title: &str) -> Result<Self, Error> {
        if door.code == door.teacher_code {
            return Err(Error::SameCodes);
        }
        let tries = if door.listen.port() == 0 { TRIES } else { 1 };
        let mut bound = bind_both(door.listen);
        for _ in 1..tries {
            bound = bound.or_else(|_| bind_both(door.listen));
        }
        let (tcp, udp) = bound.map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => Error::PortInUse(door.listen),
            _ => Error::Listen(door.listen, error),
        })?;
        let start = || {
            door.listen = tcp.local_addr()?;
            let (runtime, (config, tls)) = (crate::net::runtime()?, tls::server()?);
            let inside = runtime.enter();
            let quic = udp::endpoint(udp, Some(config))?;
            let tcp = tokio::net::TcpListener::from_std(tcp)?;
            drop(inside);
            let announcement = Announcement::start(door.listen, title).unwrap_or_else(|error| {
                log::warn!(
                    "the room is not listed on this network ({error}); its address still works"
                );
                None
            });
            let addresses = address::reachable(door.listen);
            Ok(Self { door, addresses, announcement, quic, tcp, tls, runtime })
        };
        start().map_err(Error::System)
    }

    /// As it was given, but with the port that it got.
    pub fn door(&self) -> &Door {
        &self.door
    }
}

fn bind_both(address: SocketAddr) -> io::Result<(std::net::TcpListener, std::net::UdpSocket)> {
    let open = |kind| {
        let socket = Socket::new(Domain::for_address(address), kind, None)?;
        // Where there is no dual stack, IPv6 alone will do.
        if address.is_ipv6() {
            _ = socket.set_only_v6(false);
        }
        socket.set_nonblocking(true).map(|()| socket)
    };
    let (tcp, udp) = (open(Type::STREAM)?, open(Type::DGRAM)?);
    // It lets a room that was killed start again at once. On Windows it would share the port instead.
    tcp.set_reuse_address(cfg!(unix))?;
    tcp.bind(&address.into())?;
    tcp.listen(512)?;
    udp.bind(&tcp.local_addr()?)?;
    _ = udp.set_recv_buffer_size(UDP_BUFFER);
    _ = udp.set_send_buffer_size(UDP_BUFFER);
    Ok((tcp.into(), udp.into()))
}
