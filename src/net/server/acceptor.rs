//! One connection to a room, from its first packet to its last.

use super::room::{Peer, Room};
use crate::net::exchange::{LINGER, SendQueue, exchange};
use crate::net::throttle::{RateLimit, Slot, Throttle};
use crate::net::{Code, connection::Connection, handshake, tls};
use crate::room::{Notification, Role, ToReplica, limits};
use crate::session::wire::{Decoder, Message, decode};
use std::cell::{Cell, RefCell};
use std::{io, net::IpAddr, rc::Rc, sync::Arc, time::Duration};
use tokio::time::{self, Instant};
use tokio::{net::TcpListener, task};

const LONGEST_JOIN_REQUEST: usize = 512;

/// Accepts connections, and passes on those that prove a code.
pub(super) struct Acceptor {
    room: Rc<Room>,
    codes: [Code; 2],
    tls: Arc<rustls::ServerConfig>,
    throttle: Rc<Throttle>,
    inside: Cell<usize>,
}

impl Acceptor {
    pub fn new(room: Rc<Room>, codes: [Code; 2], tls: Arc<rustls::ServerConfig>) -> Self {
        Self { room, codes, tls, throttle: Rc::default(), inside: Cell::new(0) }
    }

    /// Returns only if the socket fails.
    pub async fn accept_quic(self: Rc<Self>, endpoint: &quinn::Endpoint) {
        while let Some(incoming) = endpoint.accept().await {
            // In a rush, a packet must show that its address is real before it costs us a slot.
            if self.throttle.is_busy() && !incoming.remote_address_validated() {
                _ = incoming.retry();
            } else {
                self.admit(incoming.remote_address().ip(), Connection::accept_quic(incoming));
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
                    self.admit(from.ip(), Connection::accept_tcp(socket, self.tls.clone()))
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

    fn admit(
        self: &Rc<Self>,
        from: IpAddr,
        connection: impl Future<Output = io::Result<Connection>> + 'static,
    ) {
        let Some(slot) = self.throttle.enter(from) else { return };
        let acceptor = self.clone();
        task::spawn_local(async move {
            if let Err(error) = acceptor.serve(slot, connection).await {
                log::debug!(
                    "the connection from {from} ended: {}",
                    error.to_string().escape_debug()
                );
            }
        });
    }

    async fn serve(
        &self,
        mut slot: Slot,
        connection: impl Future<Output = io::Result<Connection>>,
    ) -> io::Result<()> {
        let challenged = async {
            let mut connection = time::timeout(tls::IDLE, connection).await??;
            match time::timeout(tls::IDLE, handshake::challenge(&mut connection, &self.codes))
                .await?
            {
                Ok(guess) => Ok((connection, guess)),
                // It may still have our version to read.
                Err(error) => connection.linger(LINGER).await.and(Err(error)),
            }
        };
        let (mut connection, guess) = slot.unless_evicted(challenged).await?;
        slot.turn(guess.is_right()).await;
        let Some(role) = guess.answer(&mut connection).await? else {
            return connection.linger(LINGER).await;
        };
        let mut decoder = Decoder::new(role);
        let first =
            time::timeout(tls::IDLE, connection.reader.frame(LONGEST_JOIN_REQUEST)).await??;
        let Some(Message::Join(request)) = decoder.push(&first)? else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let queue = Rc::new(SendQueue::new(&connection));
        let joined =
            self.room.with(|it, now| it.join(now, &request, role, || Peer::Remote(queue.clone())));
        let id = match joined {
            Ok(id) => id,
            Err(reason) => {
                for frame in
                    Message::ToReplica(ToReplica::Notification(Notification::Farewell(reason)))
                        .frames()
                {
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
        let on_frame = async |frame: Vec<u8>| {
            stream.wait_for(frame.len()).await;
            let began = Instant::now();
            decoder.push(&frame)?.into_iter().for_each(&pass_on);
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
