//! Sending and receiving on a connection whose handshake is over, at either end.

use super::connection::{Connection, FrameWriter};
use super::traffic;
use crate::session::outbox::{BATCH, Outbox, Queued};
use crate::session::tls::KEEP_ALIVE;
use crate::session::wire::{Message, encode};
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::{io, time::Duration};
use tokio::{sync::Notify, time};

/// How long a closing connection may take to send what is queued.
pub(super) const LINGER: Duration = Duration::from_secs(2);

/// What waits to be sent to one peer.
pub(super) struct SendQueue {
    quic: Option<quinn::Connection>,
    outbox: RefCell<Outbox>,
    wake: Notify,
    closing: Cell<bool>,
    closed: Notify,
}

impl SendQueue {
    pub fn new(connection: &Connection) -> Self {
        Self {
            quic: connection.quic.clone(),
            outbox: RefCell::default(),
            wake: Notify::new(),
            closing: Cell::new(false),
            closed: Notify::new(),
        }
    }

    /// Queues a message until [`Self::flush`]. False if the peer is too far behind.
    #[must_use]
    pub fn push(&self, queued: impl Into<Queued>) -> bool {
        self.outbox.borrow_mut().push(queued)
    }

    #[must_use]
    pub fn push_bulk(&self, message: Message) -> bool {
        self.wake.notify_one();
        self.outbox.borrow_mut().push_bulk(message)
    }

    pub fn flush(&self) {
        if self.outbox.borrow().has_ordered() {
            self.wake.notify_one();
        }
    }

    pub fn datagram<T: Serialize>(&self, datagram: T, framed: fn(T) -> Message) {
        if let Some(quic) = &self.quic {
            let bytes = encode(&datagram);
            traffic::SENT.add(bytes.len());
            _ = quic.send_datagram(bytes.into());
            return;
        }
        self.outbox.borrow_mut().push_datagram(framed(datagram));
        self.wake.notify_one();
    }

    /// Ends the connection once what is queued has gone, or after [`LINGER`].
    pub fn close(&self) {
        self.closing.set(true);
        self.outbox.borrow_mut().drop_bulk();
        self.wake.notify_one();
        self.closed.notify_one();
    }

    async fn write(&self, writer: &mut FrameWriter) -> io::Result<()> {
        loop {
            let batch = self.outbox.borrow_mut().next_batch();
            if !batch.is_empty() {
                writer.send(&batch).await?;
                // Encoding a large scene for one person must not hold up the rest.
                if batch.len() >= BATCH {
                    tokio::task::yield_now().await;
                }
            } else if self.closing.get() {
                return Ok(());
            } else if self.quic.is_some() {
                self.wake.notified().await;
            } else if time::timeout(KEEP_ALIVE, self.wake.notified()).await.is_err() {
                _ = self.push(Message::Alive);
            }
        }
    }
}

/// Sends and receives until either end closes, or a handler fails.
///
/// Each loop runs for the whole connection, so nothing is cancelled halfway and then resumed.
pub(super) async fn exchange(
    mut connection: Connection,
    queue: &SendQueue,
    frame_limit: usize,
    mut on_frame: impl AsyncFnMut(&[u8]) -> io::Result<()>,
    mut on_datagram: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    // QUIC notices a silent peer by itself.
    let idle = connection.quic.is_none().then(|| connection.idle_timeout());
    let frames = async {
        loop {
            tokio::task::coop::consume_budget().await;
            let next = connection.reader.frame(frame_limit);
            let frame = match idle {
                Some(idle) => time::timeout(idle, next).await??,
                None => next.await?,
            };
            on_frame(&frame).await?;
        }
    };
    let datagrams = async {
        let Some(quic) = &connection.quic else { return std::future::pending().await };
        loop {
            let bytes = quic.read_datagram().await?;
            traffic::RECEIVED.add(bytes.len());
            on_datagram(&bytes)?;
            tokio::task::coop::consume_budget().await;
        }
    };
    let overdue = async {
        queue.closed.notified().await;
        time::sleep(LINGER).await;
        Err(io::ErrorKind::TimedOut.into())
    };
    let result: io::Result<()> = tokio::select! {
        biased;
        result = queue.write(&mut connection.writer) => result,
        result = frames => result,
        result = datagrams => result,
        result = overdue => result,
    };
    let quic = connection.quic.clone();
    if result.is_ok() {
        _ = connection.linger(LINGER).await;
    }
    quic.inspect(|quic| quic.close(0u8.into(), &[]));
    result
}
