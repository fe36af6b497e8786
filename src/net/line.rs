//! The bounded queues between a frame thread and its network thread.

use super::{Code, Error, Progress, Transport};
use crate::document::Assets;
use crate::room::message::{Downlink, ToAuthority, ToReplica, Uplink};
use std::time::Instant;
use tokio::sync::mpsc::{self, Receiver, Sender};

const INBOUND: usize = 8192;
/// Above the edits that may be unanswered, which are all sent again after a welcome.
const OUTBOUND: usize = 2 * crate::room::limits::UNANSWERED_EDITS;
const DATAGRAMS: usize = 128;

pub(super) enum Inbound {
    /// Each connection has a queue of its own, so nothing meant for one is sent on the next.
    Connected(Sender<Outbound>, Transport),
    Message(Instant, ToReplica),
    Assets(Assets),
    Progress(Progress),
    /// The scene and its assets have all come.
    Ready,
    Notice(&'static str),
    Lost,
    Ended(Error),
}

pub(super) enum Outbound {
    Message(ToAuthority),
    Datagram(Uplink),
    Share(Assets),
    /// To be tried on the next connection.
    Code(Code),
}

/// The network thread's end.
#[derive(Clone)]
pub(super) struct Feed {
    pub reliable: Sender<Inbound>,
    datagrams: Sender<(Instant, Downlink)>,
}

/// The frame thread's end.
pub(super) struct Inbox {
    pub reliable: Receiver<Inbound>,
    pub datagrams: Receiver<(Instant, Downlink)>,
}

pub(super) fn line() -> (Feed, Inbox) {
    let (reliable, datagrams) = (mpsc::channel(INBOUND), mpsc::channel(DATAGRAMS));
    let feed = Feed { reliable: reliable.0, datagrams: datagrams.0 };
    (feed, Inbox { reliable: reliable.1, datagrams: datagrams.1 })
}

impl Feed {
    /// Waits for space. Once the link has closed, it is dropped.
    pub async fn send(&self, inbound: Inbound) {
        _ = self.reliable.send(inbound).await;
    }

    pub fn datagram(&self, downlink: Downlink) {
        _ = self.datagrams.try_send((Instant::now(), downlink));
    }

    pub async fn connected(&self, transport: Transport) -> Receiver<Outbound> {
        let (sender, receiver) = mpsc::channel(OUTBOUND);
        self.send(Inbound::Connected(sender, transport)).await;
        receiver
    }
}
