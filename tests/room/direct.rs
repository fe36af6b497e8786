//! An authority that is spoken to message by message, as no well-behaved replica would.

use crate::scene::{lesson, reopened, scene};
use lissom::document::{Assets, Document, Edit, Id, Object, PersonId};
use lissom::parameter::Value;
use lissom::room::{Act, Authority, Epoch, Farewell, Lock, Order, Output, Rejection, Role};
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
        Self::of(scene())
    }

    pub fn of(scene: Document) -> Self {
        Self { authority: Authority::new(scene, Assets::new(), 0), now: Duration::ZERO, count: 0 }
    }

    /// The lesson at a step, with a teacher called `1` and students called `2` and so on.
    pub fn class<const N: usize>(step: u32) -> (Self, PersonId, [PersonId; N]) {
        let mut room = Self::of(lesson());
        let (teacher, students) =
            (room.join(Role::Teacher), [(); N].map(|()| room.join(Role::Student)));
        room.order(teacher, Order::Step(step));
        (room, teacher, students)
    }

    pub fn order(&mut self, from: PersonId, order: Order) -> Vec<Notification> {
        self.ask(from, Request::Order(order))
    }

    /// Why an act was refused, if it was.
    pub fn act(&mut self, from: PersonId, act: Act) -> Option<String> {
        self.ask(from, Request::Act(act)).into_iter().find_map(|it| match it {
            Notification::Notice(reason) => Some(reason.to_string()),
            _ => None,
        })
    }

    #[track_caller]
    pub fn object(&self, name: &str) -> (Id, Object) {
        let id = self.authority.document().named(name).expect(name);
        (id, Object::clone(self.authority.document().get(id).unwrap()))
    }

    /// Starts again from what is saved.
    pub fn restart(&mut self) {
        let (saved, register) = (self.authority.document(), self.authority.register());
        self.authority = Authority::new(reopened(saved), Assets::new(), 1);
        self.authority.resets_to(lesson());
        self.authority.resume_class(register, 0);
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
