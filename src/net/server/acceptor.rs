//! One connection to a room, from its first packet to its last.

use super::room::{Peer, Room};
use crate::net::connection::{Connection, tuned};
use crate::net::exchange::{LINGER, SendQueue, exchange};
#[cfg(feature = "app")]
use crate::net::http::{Arrival, HttpServer};
use crate::net::throttle::{RateLimit, Slot, Throttle};
use crate::net::{Code, Transport};
use crate::room::{Role, ToReplica, limits};
use crate::session::tls::IDLE;
use crate::session::wire::{Decoder, Message, decode, encode};
use std::cell::{Cell, RefCell};
use std::{io, net::IpAddr, rc::Rc, sync::Arc, time::Duration};
use tokio::net::{TcpListener, TcpStream};
use tokio::task;
use tokio::time::{self, Instant};

const LONGEST_JOIN_REQUEST: usize = 512;

/// Accepts connections, and passes on those that prove a code.
pub(super) struct Acceptor {
    room: Rc<Room>,
    codes: [Code; 2],
    tls: Arc<rustls::ServerConfig>,
    throttle: Rc<Throttle>,
    inside: Cell<usize>,
    #[cfg(feature = "app")]
    http: Option<HttpServer>,
}

impl Acceptor {
    pub fn new(room: Rc<Room>, codes: [Code; 2], tls: Arc<rustls::ServerConfig>) -> Self {
        Self {
            room,
            codes,
            tls,
            throttle: Rc::default(),
            inside: Cell::new(0),
            #[cfg(feature = "app")]
            http: None,
        }
    }

    /// Has the TCP port answer browsers too.
    #[cfg(feature = "app")]
    pub fn with_http(self, http: Option<HttpServer>) -> Self {
        Self { http, ..self }
    }

    /// Returns only if the socket fails.
    pub async fn accept_quic(self: Rc<Self>, endpoint: &quinn::Endpoint) {
        while let Some(incoming) = endpoint.accept().await {
            // In a rush, a packet must show that its address is real before it costs us a slot.
            if self.throttle.is_busy() && !incoming.remote_address_validated() {
                _ = incoming.retry();
            } else {
                let from = incoming.remote_address().ip();
                self.admit(from, async |_, slot| {
                    slot.within(IDLE, Connection::accept_quic(incoming)).await.map(Some)
                });
            }
            // Key exchanges take a while, and the people inside come first.
            task::yield_now().await;
        }
    }

    /// Returns only if the socket fails.
    pub async fn accept_tcp(self: Rc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((socket, from)) => {
                    self.admit(from.ip(), async |this, slot| this.open_tcp(socket, slot).await)
                }
                // The socket has stopped listening.
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => return,
                // Out of descriptors, most likely, until some connections end.
                Err(_) => time::sleep(Duration::from_millis(100)).await,
            }
            task::yield_now().await;
        }
    }

    /// Waits until everyone who was inside has heard the last of the room.
    pub async fn emptied(&self) {
        while self.inside.get() > 0 {
            time::sleep(Duration::from_millis(5)).await;
        }
    }

    /// `open` gives no connection if all that came was a request for a file.
    fn admit(
        self: &Rc<Self>,
        from: IpAddr,
        open: impl AsyncFnOnce(&Self, &mut Slot) -> io::Result<Option<Connection>> + 'static,
    ) {
        let Some(mut slot) = self.throttle.enter(from) else { return };
        let acceptor = self.clone();
        task::spawn_local(async move {
            let served = match open(&acceptor, &mut slot).await {
                Ok(Some(connection)) => acceptor.serve(slot, connection).await,
                other => other.map(drop),
            };
            if let Err(error) = served {
                log::debug!(
                    "the connection from {from} ended: {}",
                    error.to_string().escape_debug()
                );
            }
        });
    }

    async fn open_tcp(&self, socket: TcpStream, slot: &mut Slot) -> io::Result<Option<Connection>> {
        let (socket, tls) = (tuned(socket)?, self.tls.clone());
        #[cfg(feature = "app")]
        if let Some(http) = &self.http {
            let title = || self.room.with(|router, _| router.document().settings().title.clone());
            return match slot.unless_evicted(http.answer(socket, title)).await? {
                Arrival::Answered => Ok(None),
                Arrival::Native(hello) => {
                    let stream = slot.within(IDLE, hello.into_stream(tls)).await?;
                    Connection::over_tls(stream.into(), Transport::Tcp).map(Some)
                }
                Arrival::WebSocket { pipe, forwarded_for } => {
                    forwarded_for.map_or(Ok(()), |client| slot.move_to(client))?;
                    let opened = Connection::accept(pipe, Transport::WebSocket, tls);
                    slot.within(crate::net::connection::BROWSER_IDLE, opened).await.map(Some)
                }
            };
        }
        slot.within(IDLE, Connection::accept(socket, Transport::Tcp, tls)).await.map(Some)
    }

    async fn serve(&self, mut slot: Slot, mut connection: Connection) -> io::Result<()> {
        let idle = connection.idle_timeout();
        let challenged = async {
            match time::timeout(idle, connection.challenge(&self.codes)).await? {
                Ok(verdict) => Ok((connection, verdict)),
                // It may still have our version to read.
                Err(error) => connection.linger(LINGER).await.and(Err(error)),
            }
        };
        let (mut connection, verdict) = slot.unless_evicted(challenged).await?;
        slot.turn(verdict.role().is_some()).await;
        time::timeout(idle, connection.writer.frame(&encode(&verdict))).await??;
        let Some(role) = verdict.role() else {
            return connection.linger(LINGER).await;
        };
        let mut decoder = Decoder::new(role);
        let first = time::timeout(idle, connection.reader.frame(LONGEST_JOIN_REQUEST)).await??;
        let Some(Message::Join(request)) = decoder.push(&first)? else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let queue = Rc::new(SendQueue::new(&connection));
        let joined =
            self.room.with(|it, now| it.join(now, &request, role, || Peer::Remote(queue.clone())));
        let id = match joined {
            Ok(id) => id,
            Err(reason) => {
                for frame in Message::ToReplica(ToReplica::farewell(reason)).frames() {
                    connection.writer.frame(&frame).await?;
                }
                return connection.linger(LINGER).await;
            }
        };
        drop(slot);

        let (mut stream, datagrams) =
            (StreamLimits::of(role), RefCell::new(RateLimit::new(90, 90)));
        let pass_on = |message| {
            if !matches!(message, Message::Uplink(_))
                || datagrams.borrow_mut().allows(Instant::now())
            {
                self.room.with(|router, now| router.receive(now, id, message));
            }
        };
        let limit = decoder.limit();
        let on_frame = async |frame: &[u8]| {
            stream.wait_for(frame.len()).await;
            let began = Instant::now();
            decoder.push(frame)?.into_iter().for_each(&pass_on);
            stream.rest_after(began.elapsed()).await;
            Ok(())
        };
        let on_datagram = |bytes: &[u8]| {
            if bytes.len() <= limits::DATAGRAM {
                pass_on(Message::Uplink(decode(bytes)?));
            }
            Ok(())
        };
        self.inside.update(|inside| inside + 1);
        let result = exchange(connection, &queue, limit, on_frame, on_datagram).await;
        self.inside.update(|inside| inside - 1);
        self.room.with(|router, now| router.leave(now, id));
        result
    }
}

/// A student's stream is read no faster than this, so a flood piles up at its sender.
struct StreamLimits(Option<[RateLimit; 3]>);

impl StreamLimits {
    fn of(role: Role) -> Self {
        let (messages, bytes) = (RateLimit::new(300, 3000), RateLimit::new(128 << 10, 4 << 20));
        // A few bytes can change a huge object, so the time spent on them counts too.
        let microseconds = RateLimit::new(100_000, 200_000);
        Self((role == Role::Student).then_some([messages, bytes, microseconds]))
    }

    async fn wait_for(&mut self, size: usize) {
        if let Some([messages, bytes, _]) = &mut self.0 {
            messages.wait_for(1).await;
            bytes.wait_for(size).await;
        }
    }

    async fn rest_after(&mut self, work: Duration) {
        if let Some([.., microseconds]) = &mut self.0 {
            microseconds.wait_for(work.as_micros() as usize).await;
        }
    }
}
