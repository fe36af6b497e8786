//! A joiner's network thread: it connects, fetches what the scene needs, and connects again.

use super::line::{Feed, Inbound, Outbound};
use super::session::{LINGER, Outbox, exchange};
use super::wire::{ASSET_BYTES, ASSETS, Decoder, Message, decode};
use super::{Code, Error, Progress, Transport, keeper::size, pipe::Pipe, proof};
use crate::document::{Asset, AssetHash, Assets, Edit};
use crate::room::message::{Knock, News, ToReplica};
use crate::room::{Farewell, Role};
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};
use std::{collections::HashSet, io, net::SocketAddr};
use tokio::{sync::mpsc::Receiver, time};

/// An authority sends several datagrams a second. One that was killed cannot say so over UDP, and
/// this finds it out sooner than QUIC's idle timeout would.
const SILENCE: Duration = Duration::from_secs(4);
/// Long enough to wait in line behind wrong guesses from the same address.
const VERDICT_WITHIN: Duration = Duration::from_secs(75);
/// Connections that may break before the first welcome.
const FIRST_TRIES: u32 = 4;

pub(super) struct Client {
    typed: String,
    addresses: Vec<SocketAddr>,
    code: RefCell<Code>,
    /// What a student says is the teacher's code, until the room has judged it.
    on_trial: RefCell<Option<Code>>,
    knock: RefCell<Knock>,
    feed: Feed,
    assets: RefCell<Assets>,
    /// Whether the link has had a whole scene, after which it never gives up on the network.
    ready: Cell<bool>,
    /// Connections in a row that ended before the whole scene had come.
    failures: Cell<u32>,
}

/// What one connection has asked for.
#[derive(Default)]
struct Fetching {
    asked: HashSet<AssetHash>,
    /// Wanted while a request was open. Only one is, so that they cannot pile up at the host.
    next: Vec<AssetHash>,
    open: bool,
    welcomed: bool,
}

impl Client {
    pub fn new(
        typed: &str,
        addresses: Vec<SocketAddr>,
        code: Code,
        knock: Knock,
        feed: Feed,
    ) -> Self {
        let (on_trial, assets, ready, failures) = Default::default();
        Self {
            typed: typed.trim().into(),
            addresses,
            code: code.into(),
            on_trial,
            knock: knock.into(),
            feed,
            assets,
            ready,
            failures,
        }
    }

    pub async fn run(&self) {
        while !self.feed.reliable.is_closed() {
            self.failures.update(|failures| failures.saturating_add(1));
            let failure = match (Pipe::dial(&self.addresses).await, self.ready.get()) {
                (Err(_), true) => None,
                (Err(_), false) => Some(Error::NoAnswer(self.typed.clone())),
                (Ok((pipe, endpoint)), _) => {
                    let failure = self.judge(self.visit(pipe).await);
                    if let Some(endpoint) = endpoint {
                        endpoint.close(0u8.into(), &[]);
                        _ = time::timeout(LINGER / 20, endpoint.wait_idle()).await;
                    }
                    failure
                }
            };
            if let Some(error) = failure {
                return self.feed.send(Inbound::Ended(error)).await;
            }
            self.feed.send(Inbound::Lost).await;
            // At random, so that a class does not come back in one instant.
            let pause = fastrand::u64(50..150) << self.failures.get().min(4);
            _ = time::timeout(Duration::from_millis(pause), self.feed.reliable.closed()).await;
        }
    }

    /// The reason to stop trying, if there is one.
    fn judge(&self, visit: io::Result<Result<(), Error>>) -> Option<Error> {
        match visit {
            Ok(Err(Error::TurnedAway(Farewell::Full | Farewell::HostLeft))) if self.ready.get() => {
                None
            }
            Ok(result) => result.err(),
            Err(error) => {
                log::debug!("the connection ended: {}", error.to_string().escape_debug());
                let malformed = error.kind() == io::ErrorKind::InvalidData;
                let hopeless =
                    !self.ready.get() && (malformed || self.failures.get() >= FIRST_TRIES);
                // Only our own words are shown: a QUIC error can quote the other end.
                let cause = if malformed { error } else { error.kind().into() };
                hopeless.then(|| Error::Broken(self.typed.clone(), cause))
            }
        }
    }

    async fn visit(&self, mut pipe: Pipe) -> io::Result<Result<(), Error>> {
        let code = self.on_trial.borrow().clone().unwrap_or_else(|| self.code.borrow().clone());
        let verdict = time::timeout(VERDICT_WITHIN, proof::join(&mut pipe, &code)).await??;
        match (self.on_trial.take(), verdict) {
            (None, Ok(_)) => {}
            (None, Err(refusal)) => return Ok(Err(refusal)),
            (Some(code), Ok(Role::Teacher)) => _ = self.code.replace(code),
            (Some(_), _) => {
                self.feed.send(Inbound::Notice("that is not the teacher's code")).await;
                return Ok(Ok(()));
            }
        }
        let (outbox, transport) = (Outbox::new(&pipe), pipe.transport());
        queue(&outbox, Message::Knock(self.knock.borrow().clone()))?;
        let outbound = self.feed.connected(transport).await;

        let (mut decoder, mut fetching) = (Decoder::new(Role::Teacher), Fetching::default());
        let (heard, mut farewell, limit) = (Cell::new(Instant::now()), None, decoder.limit());
        let mut reported = None::<Instant>;
        let on_frame = async |frame: Vec<u8>| {
            heard.set(Instant::now());
            match decoder.push(&frame)? {
                Some(Message::ToReplica(ToReplica::News(News::Farewell(reason)))) => {
                    farewell = Some(reason);
                    return Err(io::ErrorKind::ConnectionAborted.into());
                }
                Some(message) => self.receive(message, &outbox, &mut fetching).await?,
                None if reported.is_some_and(|at| at.elapsed() < Duration::from_millis(30)) => {}
                None => {
                    reported = Some(Instant::now());
                    let progress = decoder.progress().unwrap_or(Progress::Connecting);
                    self.feed.send(Inbound::Progress(progress)).await;
                }
            }
            Ok(())
        };
        let on_datagram = |bytes: &[u8]| {
            heard.set(Instant::now());
            self.feed.datagram(decode(bytes)?);
            Ok(())
        };
        let silence = async {
            while transport == Transport::Tcp || heard.get().elapsed() < SILENCE {
                time::sleep(SILENCE / 8).await;
            }
            Err(io::ErrorKind::TimedOut.into())
        };
        let result = tokio::select! {
            biased;
            result = self.send(outbound, &outbox) => result,
            result = exchange(pipe, &outbox, limit, on_frame, on_datagram) => result,
            result = silence => result,
        };
        let Some(reason) = farewell else { return result.map(Ok) };
        if reason == Farewell::HostLeft {
            let news = ToReplica::News(News::Farewell(reason));
            self.feed.send(Inbound::Message(Instant::now(), news)).await;
        }
        Ok(Err(reason.into()))
    }

    async fn send(&self, mut outbound: Receiver<Outbound>, outbox: &Outbox) -> io::Result<()> {
        while let Some(next) = outbound.recv().await {
            match next {
                Outbound::Message(message) => queue(outbox, Message::ToAuthority(message))?,
                Outbound::Datagram(uplink) => outbox.datagram(uplink, Message::Uplink),
                Outbound::Code(code) => _ = self.on_trial.replace(Some(code)),
                Outbound::Share(assets) => {
                    self.assets.borrow_mut().extend(assets.clone());
                    queue(outbox, Message::Assets(assets.into_iter().collect()))?;
                }
            }
        }
        outbox.close();
        std::future::pending().await
    }

    async fn receive(
        &self,
        message: Message,
        outbox: &Outbox,
        fetching: &mut Fetching,
    ) -> io::Result<()> {
        match message {
            Message::Downlink(downlink) => {
                self.feed.datagram(downlink);
                return Ok(());
            }
            Message::ToReplica(message) => {
                if let ToReplica::Welcome(welcome, _) = &message {
                    let me = welcome.members.iter().find(|member| member.id == welcome.me);
                    self.knock.borrow_mut().seat = me.map(|me| me.seat);
                    fetching.welcomed = true;
                }
                self.note_needs(&message, fetching);
                self.feed.send(Inbound::Message(Instant::now(), message)).await;
            }
            Message::Assets(arrived) => {
                let assets = self.keep(arrived, fetching)?;
                self.feed.send(Inbound::Assets(assets)).await;
            }
            _ => return Ok(()),
        }
        if !fetching.open && !fetching.next.is_empty() {
            fetching.open = true;
            queue(outbox, Message::Want(std::mem::take(&mut fetching.next)))?;
        }
        if fetching.welcomed && !fetching.open {
            self.failures.set(0);
            if !self.ready.replace(true) {
                self.feed.send(Inbound::Ready).await;
            }
        }
        Ok(())
    }

    fn note_needs(&self, message: &ToReplica, fetching: &mut Fetching) {
        let mut assets = self.assets.borrow_mut();
        let used: HashSet<_> = match message {
            ToReplica::Welcome(_, scene) | ToReplica::Scene(scene) => {
                let used: HashSet<_> = scene.assets().filter_map(Asset::hash).collect();
                assets.retain(|hash, _| used.contains(hash));
                fetching.asked.clear();
                used
            }
            ToReplica::Edited {
                edit: Edit::Add { object, .. } | Edit::Replace { object, .. },
                ..
            } => object.assets().filter_map(Asset::hash).collect(),
            _ => return,
        };
        for hash in used.into_iter().filter(|hash| !assets.contains_key(hash)) {
            if fetching.next.len() < ASSETS
                && fetching.asked.len() < ASSETS
                && fetching.asked.insert(hash)
            {
                fetching.next.push(hash);
            }
        }
    }

    fn keep(
        &self,
        arrived: Vec<(AssetHash, std::sync::Arc<[u8]>)>,
        fetching: &mut Fetching,
    ) -> io::Result<Assets> {
        let mut assets = self.assets.borrow_mut();
        fetching.open = false;
        assets.extend(arrived.into_iter().filter(|(hash, _)| fetching.asked.remove(hash)));
        if assets.len() > ASSETS || size(&assets) > ASSET_BYTES {
            assets.clear();
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the room has too many assets"));
        }
        Ok(assets.clone())
    }
}

fn queue(outbox: &Outbox, message: Message) -> io::Result<()> {
    let fits = outbox.push(message);
    outbox.flush();
    fits.then_some(()).ok_or_else(|| io::ErrorKind::TimedOut.into())
}
