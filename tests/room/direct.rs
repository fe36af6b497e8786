//! An authority that is spoken to message by message, as no well-behaved replica would.

use crate::scene::scene;
use lissom::document::{Assets, Edit, PersonId};
use lissom::parameter::Value;
use lissom::room::{Authority, Epoch, Farewell, Lock, Output, Rejection, Role};
use lissom::room::{
    Downlink, Drag, JoinRequest, Notification, Request, ToAuthority, ToReplica, Uplink,
};
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Direct {
    pub authority: Authority,
    pub now: Duration,
    /// The latest key, serial or sequence number.
    pub count: u32,
}

impl Direct {
    pub fn new() -> Self {
        Self { authority: Authority::new(scene(), Assets::new(), 0), now: Duration::ZERO, count: 0 }
    }

    pub fn join_request(
        &mut self,
        key: u128,
        name: &str,
        role: Role,
    ) -> Result<PersonId, Farewell> {
        self.authority.join(self.now, &JoinRequest { key, name: name.into(), seat: None }, role)
    }

    pub fn join(&mut self, role: Role) -> PersonId {
        self.count += 1;
        let person = self.join_request(self.count.into(), &self.count.to_string(), role).unwrap();
        self.outputs();
        person
    }

    pub fn outputs(&mut self) -> Vec<Output> {
        std::iter::from_fn(|| self.authority.poll()).collect()
    }

    /// Whatever small messages follow from this one.
    pub fn say(&mut self, from: PersonId, message: ToAuthority) -> Vec<Notification> {
        self.authority.handle(self.now, from, message);
        let notification = |output| match output {
            Output::One(_, ToReplica::Notification(notification))
            | Output::All(ToReplica::Notification(notification)) => Some(notification),
            _ => None,
        };
        self.outputs().into_iter().filter_map(notification).collect()
    }

    pub fn ask(&mut self, from: PersonId, request: Request) -> Vec<Notification> {
        self.say(from, ToAuthority::Request(request))
    }

    #[track_caller]
    pub fn request(&mut self, from: PersonId, lock: &Lock) -> Result<Epoch, Rejection> {
        match &self.ask(from, Request::Lock(lock.clone()))[..] {
            [Notification::Held(grant)] => Ok(grant.epoch),
            [Notification::Refused(_, reason)] => Err(reason.clone()),
            other => panic!("the answer was {other:?}"),
        }
    }

    #[track_caller]
    pub fn edit(
        &mut self,
        from: PersonId,
        under: Option<Epoch>,
        edit: Edit,
    ) -> Result<(), Rejection> {
        self.count += 1;
        let revision = self.authority.revision();
        let notification = self
            .say(from, ToAuthority::Edit { serial: self.count.into(), under, edit: edit.into() });
        let result = match notification.into_iter().next() {
            Some(Notification::Rejected(_, reason)) => Err(reason),
            _ => Ok(()),
        };
        assert_eq!(self.authority.revision() > revision, result.is_ok());
        result
    }

    /// Sends a datagram that moves a handle, and leaves the outputs unread.
    pub fn send_drag(&mut self, from: PersonId, sequence: u32, epoch: Epoch, value: Value) {
        let drags = vec![Drag { epoch, values: vec![("".into(), value)] }];
        self.authority.handle_datagram(
            self.now,
            from,
            Uplink { sequence, drags, ..Uplink::default() },
        );
    }

    /// Whether the others are shown the drag.
    pub fn drag(&mut self, from: PersonId, epoch: Epoch, value: Value) -> bool {
        self.count += 1;
        self.send_drag(from, self.count, epoch, value);
        !self.relayed().is_empty()
    }

    /// The drags that the next tick passes on.
    pub fn relayed(&mut self) -> Vec<Drag> {
        self.authority.tick(self.now);
        let motions = self.outputs().into_iter().flat_map(|output| match output {
            Output::Datagram(_, Downlink::Motions(motions)) => motions,
            _ => Vec::new(),
        });
        motions.flat_map(|motion| motion.drags).collect()
    }
}
