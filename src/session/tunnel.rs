//! A joiner's whole connection over a pipe of bytes, for a shell that has no thread to run it on.
//!
//! A browser's WebSocket is such a pipe. Bytes and the time go in, and bytes and [`Incoming`]
//! come out.

use super::framing::Deframer;
use super::handshake::{self, Joiner, Step};
use super::tls::{self, IDLE, KEEP_ALIVE, VERDICT_WITHIN};
use super::wire::{FRAME, Message};
use super::{Code, Disconnect, Incoming, Transport, inbox::Inbox, outbox::Outbox};
use crate::room::JoinRequest;
use std::io::{self, BufRead, Write};
use std::{mem, time::Duration};

/// The most bytes in one WebSocket message, in either direction.
pub const LONGEST_MESSAGE: usize = 64 << 10;
/// Nothing more is put into a pipe that holds this much, so motion goes stale in the outbox, where
/// it can be dropped.
const BUSY: usize = 4 << 10;
/// What is put into the pipe at once. It bounds how long motion can wait behind an upload.
const BURST: usize = 128 << 10;
/// The most bytes that are still sent on closing. The rest is sent again after the next welcome.
const SENT_ON_CLOSE: usize = 1 << 20;
/// A longer gap between two looks at the time means that this end was frozen, and not listening.
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// TLS, the handshake, frames and queues, for one attempt to join.
pub struct Tunnel {
    tls: rustls::ClientConnection,
    stage: Stage,
    deframer: Deframer,
    inbox: Inbox,
    outbox: Outbox,
    /// The first message, until the code has been proved.
    request: Option<JoinRequest>,
    has_answered: bool,
    /// How long this end has listened and heard nothing.
    silence: Duration,
    checked_at: Duration,
    spoke_at: Duration,
}

enum Stage {
    Tls(Code),
    Handshake(Joiner),
    Open,
    Failed,
}

impl Tunnel {
    /// Begins an attempt. The pipe need not be open until [`Self::transmit`].
    pub fn new(now: Duration, code: Code, request: JoinRequest) -> io::Result<Self> {
        let name = tls::NAME.try_into().map_err(io::Error::other)?;
        let tls = rustls::ClientConnection::new(tls::client(tls::NAME)?, name);
        let mut tls = tls.map_err(io::Error::other)?;
        // The outbox is what bounds it.
        tls.set_buffer_limit(None);
        Ok(Self {
            tls,
            stage: Stage::Tls(code),
            deframer: Deframer::default(),
            inbox: Inbox::default(),
            outbox: Outbox::default(),
            request: Some(request),
            has_answered: false,
            silence: Duration::ZERO,
            checked_at: now,
            spoke_at: now,
        })
    }

    /// Takes bytes from the pipe, and appends what the link should hear. An error ends the tunnel.
    pub fn receive(
        &mut self,
        now: Duration,
        mut bytes: &[u8],
        into: &mut Vec<(Duration, Incoming)>,
    ) -> Result<(), Disconnect> {
        (self.has_answered, self.silence, self.checked_at) = (true, Duration::ZERO, now);
        while !bytes.is_empty() {
            self.tls.read_tls(&mut bytes)?;
            let invalid = |error| io::Error::new(io::ErrorKind::InvalidData, error);
            let has_closed = self.tls.process_new_packets().map_err(invalid)?.peer_has_closed();
            let mut reader = self.tls.reader();
            while let Ok(plain @ [_, ..]) = reader.fill_buf() {
                self.deframer.buffer.extend_from_slice(plain);
                let length = plain.len();
                reader.consume(length);
            }
            self.read_frames(now, into)?;
            if has_closed {
                return Err(self.on_close());
            }
        }
        Ok(())
    }

    fn read_frames(
        &mut self,
        now: Duration,
        into: &mut Vec<(Duration, Incoming)>,
    ) -> Result<(), Disconnect> {
        let mut out = Vec::new();
        if let Stage::Tls(code) = &self.stage
            && !self.tls.is_handshaking()
        {
            self.stage = Stage::Handshake(Joiner::start(code, &tls::binding(&self.tls)?, &mut out));
        }
        while let Some(frame) =
            self.deframer.next(if self.is_open() { FRAME } else { handshake::LONGEST })?
        {
            if self.is_open() {
                into.extend(self.inbox.read(now, &frame)?.map(|incoming| (now, incoming)));
            } else if let Stage::Handshake(joiner) = mem::replace(&mut self.stage, Stage::Failed) {
                self.stage = match joiner.read(&frame, &mut out)? {
                    Step::Continue(joiner) => Stage::Handshake(joiner),
                    Step::Done(role) => {
                        _ = self.request.take().map(|it| self.outbox.push(Message::Join(it)));
                        // Motion would otherwise overtake the request.
                        out.append(&mut self.outbox.next_batch());
                        into.push((now, Incoming::Connected(role, Transport::WebSocket)));
                        Stage::Open
                    }
                };
            }
        }
        Ok(self.tls.writer().write_all(&out)?)
    }

    /// Queues a message, once the code has been proved. False if too many are waiting already.
    pub fn send(&mut self, message: Message) -> bool {
        match message {
            _ if !self.is_open() => {}
            Message::Uplink(_) => self.outbox.push_datagram(message),
            _ => return self.outbox.push(message),
        }
        true
    }

    /// The bytes to put into a pipe that has `unsent` in it. Call it at least every second.
    pub fn transmit(&mut self, now: Duration, unsent: usize) -> Vec<u8> {
        if unsent >= BUSY {
            return Vec::new();
        }
        let mut bytes = self.encrypt(BURST);
        if bytes.is_empty() && now >= self.spoke_at + KEEP_ALIVE {
            self.send(Message::Alive);
            bytes = self.encrypt(BURST);
        }
        if !bytes.is_empty() {
            self.spoke_at = now;
        }
        bytes
    }

    /// Fails once the room has been silent for too long. Call it several times a second.
    ///
    /// Time for which this end was frozen does not count, as what came meanwhile has yet to be read.
    pub fn check(&mut self, now: Duration) -> Result<(), Disconnect> {
        self.silence +=
            now.saturating_sub(mem::replace(&mut self.checked_at, now)).min(LONGEST_GAP);
        let awaits_verdict = matches!(self.stage, Stage::Handshake(Joiner::Verdict(_)));
        if self.silence < if awaits_verdict { VERDICT_WITHIN } else { IDLE } {
            return Ok(());
        }
        Err(self.ended_by(io::ErrorKind::TimedOut))
    }

    /// What to tell the link when the pipe has closed.
    pub fn on_close(&self) -> Disconnect {
        self.ended_by(io::ErrorKind::UnexpectedEof)
    }

    /// The last bytes to put into the pipe before closing it.
    pub fn close(mut self) -> Vec<u8> {
        let mut bytes = self.encrypt(SENT_ON_CLOSE);
        self.tls.send_close_notify();
        bytes.append(&mut self.encrypt(0));
        bytes
    }

    fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open)
    }

    fn ended_by(&self, cause: io::ErrorKind) -> Disconnect {
        if self.has_answered { Disconnect::Broken(cause.into()) } else { Disconnect::Unreachable }
    }

    /// What TLS has to say, and about `most` bytes of the outbox.
    fn encrypt(&mut self, most: usize) -> Vec<u8> {
        let (mut bytes, mut taken) = (Vec::new(), 0);
        while taken < most {
            let batch = self.outbox.next_batch();
            if batch.is_empty() || self.tls.writer().write_all(&batch).is_err() {
                break;
            }
            taken += batch.len();
        }
        while self.tls.wants_write() && self.tls.write_tls(&mut bytes).is_ok() {}
        bytes
    }
}
