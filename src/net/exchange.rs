//! Sending and receiving on a connection whose handshake is over, at either end.

use super::connection::{Connection, FrameReader, FrameWriter, append_frame};
use super::{Transport, tls, traffic};
use crate::room::{ToAuthority, ToReplica};
use crate::session::wire::{Frames, Message, encode};
use bytes::Bytes;
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::{collections::VecDeque, io, time::Duration};
use tokio::{sync::Notify, time};

/// Bytes that may wait for a peer. One that falls further behind is dropped, and catches up from a
/// fresh welcome.
const BACKLOG: usize = 32 << 20;
/// What a scene or an asset counts as while it waits, since it shares its memory with the room's.
const LAZY_SIZE: usize = 1 << 20;
/// What a small message counts as, for its share of the queue itself.
const LEAST_SIZE: usize = 256;
const DATAGRAMS_QUEUED: usize = 8;
const BATCH: usize = 16 << 10;
/// How long a closing connection may take over its last words.
pub(super) const LINGER: Duration = Duration::from_secs(2);

/// A message that is ready to be queued for any number of peers.
#[derive(Clone)]
pub(super) enum Queued {
    Encoded(Bytes),
    Lazy(Box<Message>),
}

impl From<Message> for Queued {
    fn from(message: Message) -> Self {
        match message {
            Message::Assets(_)
            | Message::ToAuthority(ToAuthority::Switch(_) | ToAuthority::Revise(_))
            | Message::ToReplica(ToReplica::Scene(_) | ToReplica::Welcome(..)) => {
                Queued::Lazy(Box::new(message))
            }
            _ => {
                let mut bytes = Vec::new();
                message.frames().for_each(|frame| append_frame(&mut bytes, &frame));
                Queued::Encoded(bytes.into())
            }
        }
    }
}

impl Queued {
    fn size(&self) -> usize {
        match self {
            Queued::Encoded(bytes) => bytes.len().max(LEAST_SIZE),
            Queued::Lazy(_) => LAZY_SIZE,
        }
    }
}

/// Messages that keep their order.
#[derive(Default)]
struct OrderedQueue {
    started: Option<Frames>,
    waiting: VecDeque<Queued>,
    size: usize,
}

impl OrderedQueue {
    fn push(&mut self, queued: Queued) -> bool {
        self.size += queued.size();
        self.waiting.push_back(queued);
        self.size <= BACKLOG
    }

    fn fill(&mut self, batch: &mut Vec<u8>) {
        while batch.len() < BATCH {
            if let Some(frame) = self.started.as_mut().and_then(Iterator::next) {
                append_frame(batch, &frame);
                continue;
            }
            self.started = None;
            let Some(queued) = self.waiting.pop_front() else { return };
            self.size -= queued.size();
            match queued {
                Queued::Encoded(bytes) => batch.extend_from_slice(&bytes),
                Queued::Lazy(message) => self.started = Some(message.frames()),
            }
        }
    }
}

/// What waits to be sent to one peer.
pub(super) struct SendQueue {
    quic: Option<quinn::Connection>,
    datagrams: RefCell<OrderedQueue>,
    ordered: RefCell<OrderedQueue>,
    /// Downloads, which go only when nothing else waits.
    bulk: RefCell<OrderedQueue>,
    wake: Notify,
    closing: Cell<bool>,
    closed: Notify,
}

impl SendQueue {
    pub fn new(connection: &Connection) -> Self {
        Self {
            quic: connection.quic.clone(),
            datagrams: RefCell::default(),
            ordered: RefCell::default(),
            bulk: RefCell::default(),
            wake: Notify::new(),
            closing: Cell::new(false),
            closed: Notify::new(),
        }
    }

    /// Queues a message until [`Self::flush`]. False if the peer is too far behind.
    #[must_use]
    pub fn push(&self, queued: impl Into<Queued>) -> bool {
        self.ordered.borrow_mut().push(queued.into())
    }

    #[must_use]
    pub fn push_bulk(&self, message: Message) -> bool {
        self.wake.notify_one();
        self.bulk.borrow_mut().push(message.into())
    }

    pub fn flush(&self) {
        if !self.ordered.borrow().waiting.is_empty() {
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
        let mut queue = self.datagrams.borrow_mut();
        if queue.waiting.len() == DATAGRAMS_QUEUED {
            queue.size -= queue.waiting.pop_front().map_or(0, |stale| stale.size());
        }
        queue.push(framed(datagram).into());
        self.wake.notify_one();
    }

    /// Ends the connection once what is queued has gone, or after [`LINGER`].
    pub fn close(&self) {
        self.closing.set(true);
        self.bulk.take();
        self.wake.notify_one();
        self.closed.notify_one();
    }

    async fn write(&self, writer: &mut FrameWriter) -> io::Result<()> {
        loop {
            let mut batch = Vec::new();
            for queue in [&self.datagrams, &self.ordered, &self.bulk] {
                queue.borrow_mut().fill(&mut batch);
            }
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
            } else if time::timeout(tls::KEEP_ALIVE, self.wake.notified()).await.is_err() {
                self.ordered.borrow_mut().push(Message::Alive.into());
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
    mut on_frame: impl AsyncFnMut(Vec<u8>) -> io::Result<()>,
    mut on_datagram: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let transport = connection.transport();
    let frames = async {
        loop {
            on_frame(next_frame(&mut connection.reader, frame_limit, transport).await?).await?;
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

/// QUIC notices a silent peer by itself.
async fn next_frame(reader: &mut FrameReader, limit: usize, by: Transport) -> io::Result<Vec<u8>> {
    tokio::task::coop::consume_budget().await;
    match by {
        Transport::Tcp => time::timeout(tls::IDLE, reader.frame(limit)).await?,
        _ => reader.frame(limit).await,
    }
}
