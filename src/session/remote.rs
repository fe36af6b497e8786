//! Staying connected to an authority that runs elsewhere: when to try again, and when to give up.

use super::fetch::{Fetch, drop_unused};
use super::{Code, Disconnect, Error, Incoming, Network, Progress, Transport, wire::Message};
use crate::document::Assets;
use crate::room::{Event, Farewell, Notification, Replica, Role, ToReplica};
use std::{io, time::Duration};

/// Connections that may break before the first whole scene.
const FIRST_TRIES: u32 = 4;
/// The back-off starts near 0.1 s, and doubles this many times.
const DOUBLINGS: u32 = 4;

pub(super) struct Remote {
    pub network: Box<dyn Network>,
    pub progress: Option<Progress>,
    /// Whether a whole scene has come, after which only a refusal makes it give up.
    pub has_joined: bool,
    pub is_hosting: bool,
    /// As it was typed, for errors.
    address: String,
    code: Code,
    /// What a student says is the teacher's code, until the room has judged it.
    claimed_code: Option<Code>,
    /// What carries the connection, once its handshake is over.
    pub transport: Option<Transport>,
    /// Whether the rest of what is being received is from a connection that has been given up.
    is_stale: bool,
    /// Attempts in a row that have not brought a whole scene.
    attempts: u32,
    jitter: u64,
    fetch: Fetch,
    /// Empty between frames, and kept for its memory.
    inbox: Vec<(Duration, Incoming)>,
}

impl Remote {
    pub fn new(network: Box<dyn Network>, address: &str, code: Code, seed: u128) -> Self {
        Self {
            network,
            progress: None,
            has_joined: false,
            is_hosting: false,
            address: address.trim().into(),
            code,
            claimed_code: None,
            transport: None,
            is_stale: false,
            attempts: 0,
            jitter: super::derive("lissom back-off", seed),
            fetch: Fetch::default(),
            inbox: Vec::new(),
        }
    }

    /// For the person who hosts, whose connection stands already.
    #[cfg(feature = "net")]
    pub fn hosting(network: Box<dyn Network>, code: Code, seed: u128) -> Self {
        let (transport, new) = (Some(Transport::InProcess), Self::new(network, "", code, seed));
        Self { has_joined: true, is_hosting: true, transport, ..new }
    }

    /// Has the next attempt made at this time.
    pub fn connect(&mut self, at: Duration, replica: &Replica) {
        self.attempts = self.attempts.saturating_add(1);
        let code = self.claimed_code.as_ref().unwrap_or(&self.code);
        self.network.connect(at, code, replica.join_request());
    }

    /// Connects again with another code.
    pub fn try_teacher_code(&mut self, now: Duration, code: Code, replica: &mut Replica) {
        self.claimed_code = Some(code);
        replica.hang_up();
        self.back_off(now, replica);
    }

    /// Sends what the replica has to say.
    pub fn flush(&mut self, now: Duration, replica: &mut Replica) {
        while let Some(message) = replica.poll() {
            self.send(now, Message::ToAuthority(message), replica);
        }
        if let Some(uplink) = replica.poll_datagram() {
            self.send(now, Message::Uplink(uplink), replica);
        }
    }

    /// A connection that is too far behind is ended, and the next welcome says what to send again.
    pub fn send(&mut self, now: Duration, message: Message, replica: &mut Replica) {
        if self.transport.is_some() && !self.network.send(message) {
            self.back_off(now, replica);
        }
    }

    /// Takes in what has arrived. An error is the reason to give up.
    pub fn receive(&mut self, replica: &mut Replica, assets: &mut Assets) -> Result<(), Error> {
        self.is_stale = false;
        let mut inbox = std::mem::take(&mut self.inbox);
        self.network.receive(&mut inbox);
        for (arrived, incoming) in inbox.drain(..) {
            match incoming {
                Incoming::Stopped => self.network.close()?,
                _ if self.is_stale => {}
                Incoming::Connected(role, transport) => {
                    self.transport = Some(transport);
                    self.check_teacher_code(role == Role::Teacher, replica);
                }
                Incoming::Message(message) => self.handle(arrived, message, replica, assets)?,
                Incoming::Progress(progress) => self.progress = Some(progress),
                Incoming::Disconnected(cause) => self.on_disconnect(arrived, cause, replica)?,
            }
        }
        self.inbox = inbox;
        Ok(())
    }

    fn handle(
        &mut self,
        arrived: Duration,
        message: Message,
        replica: &mut Replica,
        assets: &mut Assets,
    ) -> Result<(), Error> {
        match message {
            Message::Downlink(downlink) => replica.handle_datagram(arrived, downlink),
            Message::ToReplica(ToReplica::Notification(Notification::Farewell(reason))) => {
                return self.on_farewell(arrived, reason, replica);
            }
            Message::ToReplica(message) => {
                let is_scene = matches!(message, ToReplica::Welcome(..) | ToReplica::Scene(_));
                let was_connected = replica.is_connected();
                if !self.is_hosting {
                    self.fetch.note(&message, assets);
                }
                replica.handle(arrived, message);
                self.progress.take_if(|progress| matches!(progress, Progress::Scene { .. }));
                if was_connected && !replica.is_connected() {
                    self.back_off(arrived, replica);
                } else if is_scene && !self.is_hosting {
                    drop_unused(assets, replica);
                }
            }
            // Whoever hosts is given all that the authority has, unasked.
            Message::Assets(all) if self.is_hosting => {
                drop_unused(assets, replica);
                assets.extend(all);
            }
            Message::Assets(answer) => {
                self.progress = None;
                if let Err(error) = self.fetch.receive(answer, assets, replica) {
                    return self.on_disconnect(arrived, Disconnect::Broken(error), replica);
                }
            }
            _ => {}
        }
        if let Some(hashes) = self.fetch.poll_request() {
            self.send(arrived, Message::Want(hashes), replica);
        }
        if replica.is_connected() && self.fetch.is_idle() {
            self.attempts = 0;
            // What happened on the way in is no news to someone who has only just come.
            if !std::mem::replace(&mut self.has_joined, true) {
                replica.events();
            }
        }
        Ok(())
    }

    fn check_teacher_code(&mut self, is_teachers: bool, replica: &mut Replica) {
        match self.claimed_code.take() {
            Some(code) if is_teachers => self.code = code,
            Some(_) => replica.report(Event::Notice("that is not the teacher's code".into())),
            None => {}
        }
    }

    /// A room that was full or has closed is worth waiting for, to someone who has been in it.
    fn on_farewell(
        &mut self,
        at: Duration,
        why: Farewell,
        replica: &mut Replica,
    ) -> Result<(), Error> {
        if !self.has_joined || !matches!(why, Farewell::Full | Farewell::HostLeft) {
            return Err(why.into());
        }
        if why == Farewell::HostLeft {
            replica.handle(at, ToReplica::farewell(why));
        }
        self.back_off(at, replica);
        Ok(())
    }

    fn on_disconnect(
        &mut self,
        at: Duration,
        why: Disconnect,
        replica: &mut Replica,
    ) -> Result<(), Error> {
        match why {
            Disconnect::Refused(_) if self.claimed_code.is_some() => {
                self.check_teacher_code(false, replica)
            }
            Disconnect::Refused(refusal) => return Err(refusal),
            Disconnect::Unreachable if self.has_joined => {}
            Disconnect::Unreachable => return Err(Error::NoAnswer(self.address.clone())),
            Disconnect::Broken(error) => {
                log::debug!("the connection ended: {}", error.to_string().escape_debug());
                let is_malformed = error.kind() == io::ErrorKind::InvalidData;
                if !self.has_joined && (is_malformed || self.attempts >= FIRST_TRIES) {
                    // Only our own words are shown: a QUIC error can quote the other end.
                    let cause = if is_malformed { error } else { error.kind().into() };
                    return Err(Error::Broken(self.address.clone(), cause));
                }
            }
        }
        self.back_off(at, replica);
        Ok(())
    }

    /// Ends the connection, and waits a random while so that a class does not return in one instant.
    fn back_off(&mut self, since: Duration, replica: &mut Replica) {
        replica.disconnect();
        self.network.disconnect();
        self.jitter = super::derive("lissom back-off", self.jitter.into());
        let pause = Duration::from_millis((50 + self.jitter % 100) << self.attempts.min(DOUBLINGS));
        (self.transport, self.is_stale) = (None, true);
        (self.fetch, self.progress) = (Fetch::default(), None);
        self.connect(since + pause, replica);
    }
}
