//! One encrypted connection, over QUIC or over TCP: a stream of frames, and datagrams if it can.

use super::{Transport, tls, traffic, udp};
use socket2::{Domain, Socket, Type};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::{io, sync::Arc, time::Duration};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::{task::JoinSet, time};

/// QUIC gets three tries at its first packet before TCP joins the race.
const HEAD_START: Duration = Duration::from_millis(900);
/// A room that answers by TCP may only just have opened, so QUIC gets three more.
const SECOND_CHANCE: Duration = Duration::from_millis(700);
/// Where TCP is refused there is most likely no room, but a firewall may let in UDP alone.
const LAST_CHANCE: Duration = Duration::from_secs(3);
const ANSWER_WITHIN: Duration = Duration::from_secs(8);
const ADDRESSES_TRIED: usize = 4;
const BINDING_LABEL: &[u8] = b"EXPORTER-lissom-room-code";

pub(super) struct Connection {
    pub reader: FrameReader,
    pub writer: FrameWriter,
    pub quic: Option<quinn::Connection>,
    /// A secret that only the two ends of this one TLS session share.
    pub binding: [u8; 32],
}

/// A QUIC connection comes with its endpoint, which has to outlive it to say that it has closed.
type Dialled = io::Result<(Connection, Option<quinn::Endpoint>)>;

pub(super) struct FrameReader(Box<dyn AsyncRead + Send + Unpin>);
pub(super) struct FrameWriter(Box<dyn AsyncWrite + Send + Unpin>);

impl Connection {
    /// Connects to whichever address and transport answers first.
    pub async fn dial(addresses: &[SocketAddr]) -> Dialled {
        let (quic, tcp) = tls::client()?;
        let mut race = JoinSet::new();
        for &address in addresses.iter().take(ADDRESSES_TRIED) {
            race.spawn(Self::dial_either(address, quic.clone(), tcp.clone()));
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

    async fn dial_either(
        address: SocketAddr,
        quic: quinn::ClientConfig,
        tcp: Arc<rustls::ClientConfig>,
    ) -> Dialled {
        let falling_back = async {
            time::sleep(HEAD_START).await;
            let by_tcp = Self::dial_tcp(address, tcp).await;
            let patience = if by_tcp.is_ok() { SECOND_CHANCE } else { LAST_CHANCE };
            match time::timeout(patience, Self::dial_quic(address, quic.clone())).await {
                Ok(Ok(by_quic)) => Ok(by_quic),
                _ => by_tcp,
            }
        };
        tokio::select! {
            biased;
            Ok(by_quic) = Self::dial_quic(address, quic.clone()) => Ok(by_quic),
            result = falling_back => result,
        }
    }

    async fn dial_quic(address: SocketAddr, config: quinn::ClientConfig) -> Dialled {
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
        let connection =
            endpoint.connect_with(config, address, tls::NAME).map_err(io::Error::other)?.await?;
        let streams = connection.open_bi().await?;
        Ok((Self::over_quic(connection, streams)?, Some(endpoint)))
    }

    async fn dial_tcp(address: SocketAddr, config: Arc<rustls::ClientConfig>) -> Dialled {
        let socket = tuned(TcpStream::connect(address).await?)?;
        let name = tls::NAME.try_into().map_err(io::Error::other)?;
        let stream = tokio_rustls::TlsConnector::from(config).connect(name, socket).await?;
        let binding = stream.get_ref().1.export_keying_material([0; 32], BINDING_LABEL, None);
        Ok((Self::over_tcp(stream, binding.map_err(io::Error::other)?), None))
    }

    pub async fn accept_quic(incoming: quinn::Incoming) -> io::Result<Self> {
        let connection = incoming.await?;
        let streams = connection.accept_bi().await?;
        Self::over_quic(connection, streams)
    }

    pub async fn accept_tcp(socket: TcpStream, tls: Arc<rustls::ServerConfig>) -> io::Result<Self> {
        let stream = tokio_rustls::TlsAcceptor::from(tls).accept(tuned(socket)?).await?;
        let binding = stream.get_ref().1.export_keying_material([0; 32], BINDING_LABEL, None);
        Ok(Self::over_tcp(stream, binding.map_err(io::Error::other)?))
    }

    fn over_quic(
        connection: quinn::Connection,
        (send, receive): (quinn::SendStream, quinn::RecvStream),
    ) -> io::Result<Self> {
        let mut binding = [0; 32];
        connection
            .export_keying_material(&mut binding, BINDING_LABEL, &[])
            .map_err(|_| io::Error::other("the TLS session exports no key"))?;
        let (reader, writer) = (FrameReader(Box::new(receive)), FrameWriter(Box::new(send)));
        Ok(Self { reader, writer, quic: Some(connection), binding })
    }

    fn over_tcp(stream: impl AsyncRead + AsyncWrite + Send + 'static, binding: [u8; 32]) -> Self {
        let (reader, writer) = tokio::io::split(stream);
        let (reader, writer) = (FrameReader(Box::new(reader)), FrameWriter(Box::new(writer)));
        Self { reader, writer, quic: None, binding }
    }

    pub fn transport(&self) -> Transport {
        if self.quic.is_some() { Transport::Quic } else { Transport::Tcp }
    }

    /// Ends our side and waits for the other's end, since closing at once may lose our last words.
    pub async fn linger(mut self, patience: Duration) -> io::Result<()> {
        let ended = async {
            self.writer.0.shutdown().await?;
            tokio::io::copy(&mut self.reader.0, &mut tokio::io::sink()).await
        };
        time::timeout(patience, ended).await?.map(drop)
    }
}

fn tuned(socket: TcpStream) -> io::Result<TcpStream> {
    socket.set_nodelay(true)?;
    // A buffer that grows by itself would hold many seconds of stale motion.
    socket2::SockRef::from(&socket).set_send_buffer_size(tls::WINDOW as usize / 2)?;
    Ok(socket)
}

impl FrameReader {
    /// The next frame, if it has at most `limit` bytes. Cancelling it loses the place in the stream.
    pub async fn frame(&mut self, limit: usize) -> io::Result<Vec<u8>> {
        let length = self.0.read_u32_le().await? as usize;
        if length > limit {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a message is too large"));
        }
        // Memory is taken as the bytes come, never on the peer's word.
        let mut frame = Vec::with_capacity(length.min(64 << 10));
        if (&mut self.0).take(length as u64).read_to_end(&mut frame).await? < length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        traffic::RECEIVED.add(size_of::<u32>() + length);
        Ok(frame)
    }
}

impl FrameWriter {
    /// Sends frames that [`append_frame`] put together.
    pub async fn send(&mut self, frames: &[u8]) -> io::Result<()> {
        self.0.write_all(frames).await?;
        traffic::SENT.add(frames.len());
        self.0.flush().await
    }

    pub async fn frame(&mut self, frame: &[u8]) -> io::Result<()> {
        let mut bytes = Vec::new();
        append_frame(&mut bytes, frame);
        self.send(&bytes).await
    }
}

pub(super) fn append_frame(to: &mut Vec<u8>, frame: &[u8]) {
    to.extend((frame.len() as u32).to_le_bytes());
    to.extend(frame);
}
