//! The ways to a room, and the race between them.

use super::connection::{Connection, tuned};
use super::{Error, Transport, resolve, tls, udp};
#[cfg(feature = "app")]
use crate::session::PageUrl;
use crate::session::tls::NAME;
use socket2::{Domain, Socket, Type};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::{io, time::Duration};
use tokio::{net::TcpStream, task::JoinSet, time};

/// QUIC gets three tries at its first packet before TCP joins the race.
const HEAD_START: Duration = Duration::from_millis(900);
/// A room that answers by TCP may only just have opened, so QUIC gets three more.
const SECOND_CHANCE: Duration = Duration::from_millis(700);
/// Where TCP is refused there is most likely no room, but a firewall may let in UDP alone.
const LAST_CHANCE: Duration = Duration::from_secs(3);
const ANSWER_WITHIN: Duration = Duration::from_secs(8);
const ADDRESSES_TRIED: usize = 4;

/// A QUIC connection comes with its endpoint, which has to outlive it to say that it has closed.
type Dialled = io::Result<(Connection, Option<quinn::Endpoint>)>;

#[derive(Clone)]
pub(crate) struct Route {
    addresses: Vec<SocketAddr>,
    tries_quic: bool,
    /// If there is one, its WebSocket takes the place of bare TCP, since a proxy passes only that.
    #[cfg(feature = "app")]
    page: Option<PageUrl>,
}

impl Route {
    /// For an address or a link. It may wait for DNS.
    pub fn to(typed: &str) -> Result<Self, Error> {
        let addresses = resolve(typed)?;
        #[cfg(feature = "app")]
        let page = typed.parse().ok();
        #[cfg(feature = "app")]
        return Ok(Self { addresses, tries_quic: page.iter().all(PageUrl::may_be_direct), page });
        #[cfg(not(feature = "app"))]
        Ok(Self { addresses, tries_quic: true })
    }

    #[cfg(feature = "app")]
    pub fn by_websocket(typed: &str) -> Result<Self, Error> {
        let Self { addresses, page, .. } = Self::to(typed)?;
        let page = page.unwrap_or_else(|| PageUrl::at(false, addresses[0]));
        Ok(Self { addresses, tries_quic: false, page: Some(page) })
    }

    /// Connects to whichever address and transport answers first.
    pub(super) async fn dial(&self) -> Dialled {
        let mut race = JoinSet::new();
        for &address in self.addresses.iter().take(ADDRESSES_TRIED) {
            race.spawn(self.clone().dial_either(address));
        }
        let first = async {
            let mut failure = io::ErrorKind::NotFound.into();
            while let Some(result) = race.join_next().await {
                match result? {
                    Ok(dialled) => return Ok(dialled),
                    Err(error) => failure = error,
                }
            }
            Err(failure)
        };
        time::timeout(ANSWER_WITHIN, first).await?
    }

    async fn dial_either(self, address: SocketAddr) -> Dialled {
        if !self.tries_quic {
            return self.dial_tcp(address).await;
        }
        let falling_back = async {
            time::sleep(HEAD_START).await;
            let by_tcp = self.dial_tcp(address).await;
            let patience = if by_tcp.is_ok() { SECOND_CHANCE } else { LAST_CHANCE };
            match time::timeout(patience, dial_quic(address)).await {
                Ok(Ok(by_quic)) => Ok(by_quic),
                _ => by_tcp,
            }
        };
        tokio::select! {
            biased;
            Ok(by_quic) = dial_quic(address) => Ok(by_quic),
            result = falling_back => result,
        }
    }

    async fn dial_tcp(&self, address: SocketAddr) -> Dialled {
        let socket = tuned(TcpStream::connect(address).await?)?;
        #[cfg(feature = "app")]
        if let Some(page) = &self.page {
            let pipe = super::websocket::WebSocket::connect(socket, page).await?;
            return Ok((Connection::connect(pipe, Transport::WebSocket).await?, None));
        }
        Ok((Connection::connect(socket, Transport::Tcp).await?, None))
    }
}

async fn dial_quic(address: SocketAddr) -> Dialled {
    let local: IpAddr = match (address.is_ipv4(), address.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    // An IPv4 address may be written as an IPv6 one.
    if address.is_ipv6() {
        _ = socket.set_only_v6(false);
    }
    socket.bind(&SocketAddr::new(local, 0).into())?;
    let endpoint = udp::endpoint(socket.into(), None)?;
    let connecting = endpoint.connect_with(tls::quic_client()?, address, NAME);
    let connection = connecting.map_err(io::Error::other)?.await?;
    let streams = connection.open_bi().await?;
    Ok((Connection::over_quic(connection, streams)?, Some(endpoint)))
}
