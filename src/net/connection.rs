//! One encrypted connection, over any transport: a stream of frames, and datagrams if it can.

use super::{Code, Role, Transport, tls::WINDOW, traffic};
use crate::session::Disconnect;
use crate::session::framing::{Deframer, PREFIX, append_frame};
use crate::session::handshake::{self, Challenge, Joiner, Step, Verdict};
use crate::session::tls::{self, BINDING_LABEL, Binding};
use bytes::BytesMut;
use std::{io, sync::Arc, time::Duration};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::{net::TcpStream, time};

/// A browser cannot send a keep-alive while it compiles shaders or opens a model.
pub(super) const BROWSER_IDLE: Duration = Duration::from_secs(30);
/// The least space that a read is given.
const READ: usize = 4 << 10;

/// What TLS can run over.
pub(super) trait Pipe: AsyncRead + AsyncWrite + Send + Unpin + 'static {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin + 'static> Pipe for T {}

pub(super) struct Connection {
    pub reader: FrameReader,
    pub writer: FrameWriter,
    pub quic: Option<quinn::Connection>,
    pub transport: Transport,
    binding: Binding,
}

pub(super) struct FrameReader(Box<dyn AsyncRead + Send + Unpin>, Deframer);
pub(super) struct FrameWriter(Box<dyn AsyncWrite + Send + Unpin>);

impl Connection {
    /// Runs the joiner's end of TLS.
    pub async fn connect(pipe: impl Pipe, transport: Transport) -> io::Result<Self> {
        let name = tls::NAME.try_into().map_err(io::Error::other)?;
        let connector = tokio_rustls::TlsConnector::from(tls::client(tls::NAME)?);
        Self::over_tls(connector.connect(name, pipe).await?.into(), transport)
    }

    /// Runs the room's end of TLS.
    pub async fn accept(
        pipe: impl Pipe,
        transport: Transport,
        config: Arc<rustls::ServerConfig>,
    ) -> io::Result<Self> {
        let stream = tokio_rustls::TlsAcceptor::from(config).accept(pipe).await?;
        Self::over_tls(stream.into(), transport)
    }

    pub async fn accept_quic(incoming: quinn::Incoming) -> io::Result<Self> {
        let connection = incoming.await?;
        let streams = connection.accept_bi().await?;
        Self::over_quic(connection, streams)
    }

    pub fn over_quic(
        connection: quinn::Connection,
        (send, receive): (quinn::SendStream, quinn::RecvStream),
    ) -> io::Result<Self> {
        let mut binding = [0; 32];
        connection
            .export_keying_material(&mut binding, BINDING_LABEL, &[])
            .map_err(|_| io::Error::other("the TLS session exports no key"))?;
        let (reader, writer) = (FrameReader::new(receive), FrameWriter(Box::new(send)));
        Ok(Self { reader, writer, quic: Some(connection), transport: Transport::Quic, binding })
    }

    pub fn over_tls(
        stream: tokio_rustls::TlsStream<impl Pipe>,
        transport: Transport,
    ) -> io::Result<Self> {
        let binding = match &stream {
            tokio_rustls::TlsStream::Client(stream) => tls::binding(stream.get_ref().1)?,
            tokio_rustls::TlsStream::Server(stream) => tls::binding(stream.get_ref().1)?,
        };
        let (reader, writer) = tokio::io::split(stream);
        let (reader, writer) = (FrameReader::new(reader), FrameWriter(Box::new(writer)));
        Ok(Self { reader, writer, quic: None, transport, binding })
    }

    /// How long the other end may be silent.
    pub fn idle_timeout(&self) -> Duration {
        if self.transport == Transport::WebSocket { BROWSER_IDLE } else { tls::IDLE }
    }

    /// The joiner's side of the handshake.
    pub async fn prove(&mut self, code: &Code) -> Result<Role, Disconnect> {
        let mut out = Vec::new();
        let mut joiner = Joiner::start(code, &self.binding, &mut out);
        loop {
            self.writer.send(&std::mem::take(&mut out)).await?;
            match joiner.read(&self.reader.frame(handshake::LONGEST).await?, &mut out)? {
                Step::Continue(next) => joiner = next,
                Step::Done(role) => return Ok(role),
            }
        }
    }

    /// The host's side of the handshake, up to a verdict that has yet to be sent.
    pub async fn challenge(&mut self, codes: &[Code; 2]) -> io::Result<Verdict> {
        let mut challenge = Challenge::Hello(codes, self.binding);
        loop {
            let mut out = Vec::new();
            let step = challenge.read(&self.reader.frame(handshake::LONGEST).await?, &mut out);
            self.writer.send(&out).await?;
            match step? {
                Step::Continue(next) => challenge = next,
                Step::Done(verdict) => return Ok(verdict),
            }
        }
    }

    /// Ends our side and waits for the other's end, since closing at once may lose unread data.
    pub async fn linger(mut self, limit: Duration) -> io::Result<()> {
        let ended = async {
            self.writer.0.shutdown().await?;
            tokio::io::copy(&mut self.reader.0, &mut tokio::io::sink()).await
        };
        time::timeout(limit, ended).await?.map(drop)
    }
}

pub(super) fn tuned(socket: TcpStream) -> io::Result<TcpStream> {
    socket.set_nodelay(true)?;
    // A buffer that grows by itself would hold many seconds of stale motion.
    socket2::SockRef::from(&socket).set_send_buffer_size(WINDOW as usize / 2)?;
    Ok(socket)
}

impl FrameReader {
    fn new(stream: impl AsyncRead + Send + Unpin + 'static) -> Self {
        Self(Box::new(stream), Deframer::default())
    }

    /// The next frame, if it has at most `limit` bytes.
    pub async fn frame(&mut self, limit: usize) -> io::Result<BytesMut> {
        let Self(stream, deframer) = self;
        loop {
            if let Some(frame) = deframer.next(limit)? {
                traffic::RECEIVED.add(PREFIX + frame.len());
                return Ok(frame);
            }
            deframer.buffer.reserve(READ);
            if stream.read_buf(&mut deframer.buffer).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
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
