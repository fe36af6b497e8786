//! Whole lessons at random, on a network with 20% loss, 300 ms of jitter, partitions and restarts.
//!
//! `LISSOM_ROOMS=1000` runs that many, and `LISSOM_FIRST_ROOM=N` starts from that seed.

use crate::scene::{add, at, body, handle, hose, scene, stroke, strokes};
use crate::sim::{Conditions, Room};
use lissom::document::{Edit, Id};
use lissom::glam::Vec3;
use lissom::room::{Event, Hold, Lock, Order, Role};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

pub const STEPS: usize = 600;
/// The steps by which a save may lag: 0.3 s.
pub const SAVE_LAG: usize = 9;

#[test]
fn every_room_converges() {
    let kinds = ["grant", "refusal", "lost lock", "rejected edit", "reconnection", "restart"];
    run_rooms(&kinds, |seed| Lesson::new(seed).run());
}

/// Runs a room for each seed. Between them, each of these kinds of thing must have happened.
pub fn run_rooms(kinds: &[&str], run: fn(u64) -> Vec<&'static str>) {
    let number = |name, default| std::env::var(name).map_or(default, |n| n.parse().expect(name));
    let (first, rooms) = (number("LISSOM_FIRST_ROOM", 0), number("LISSOM_ROOMS", 24));
    let mut tally = BTreeMap::new();
    for seed in first..first + rooms {
        let lesson = std::panic::catch_unwind(|| run(seed));
        let happened = lesson.unwrap_or_else(|_| panic!("it failed with LISSOM_FIRST_ROOM={seed}"));
        happened.into_iter().for_each(|what| *tally.entry(what).or_insert(0) += 1);
    }
    println!("{rooms} rooms converged, after {tally:?}");
    assert!(rooms < 24 || kinds.iter().all(|kind| tally.contains_key(kind)), "{tally:?}");
}

struct Lesson {
    room: Room,
    habits: Vec<Habits>,
    /// Every stroke that was begun. A point's y numbers its stroke, and its x counts from 0.
    drawn: Vec<Vec<Vec3>>,
    /// Whether this lesson erases, freezes, resets and restarts, all of which can cost a stroke.
    unruly: bool,
    happened: Vec<&'static str>,
}

#[derive(Clone, Default)]
struct Habits {
    grabbing: Option<Lock>,
    drawing: Option<(Id, usize)>,
    trouble_ends: Duration,
}

impl Lesson {
    fn new(seed: u64) -> Self {
        let mut room = Room::empty(seed, scene(), Conditions::LOSSY);
        room.invite(Role::Teacher);
        (0..room.rng.usize(2..=5)).for_each(|_| _ = room.invite(Role::Student));
        let habits = vec![Habits::default(); room.guests.len()];
        Self {
            room,
            habits,
            drawn: Vec::new(),
            unruly: !seed.is_multiple_of(4),
            happened: Vec::new(),
        }
    }

    fn run(mut self) -> Vec<&'static str> {
        let mut saves = VecDeque::new();
        for _ in 0..STEPS {
            saves.push_back(self.room.authority.document().clone());
            saves.drain(..saves.len().saturating_sub(SAVE_LAG));
            if self.unruly && self.once_in(15.0) {
                let saved = saves.swap_remove_back(self.room.rng.usize(..saves.len())).unwrap();
                self.room.restart(&saved, Default::default());
                saves.clear();
                self.happened.push("restart");
            }
            for guest in 0..self.habits.len() {
                self.trouble(guest);
                if !self.room.guests[guest].hung && self.room[guest].me().id.0 != 0 {
                    self.act(guest);
                }
            }
            self.step();
        }
        for (guest, habits) in self.room.guests.iter_mut().zip(&self.habits) {
            (guest.cut_off, guest.hung) = (false, false);
            habits.grabbing.iter().for_each(|lock| guest.replica.release(lock));
        }
        // Twice, in case a request was still on its way the first time.
        for _ in 0..2 {
            self.room.run(1.0);
            self.room.wait_until(|room| room.authority.grants().count() == 0);
            self.room.converge();
        }
        self.check_strokes();
        self.happened
    }

    /// True about once in so many seconds.
    fn once_in(&mut self, seconds: f64) -> bool {
        self.room.rng.f64() < self.room.frame.as_secs_f64() / seconds
    }

    fn trouble(&mut self, index: usize) {
        if self.room.now < self.habits[index].trouble_ends {
            return;
        }
        let (cut_off, hung) = (self.once_in(30.0), self.once_in(40.0));
        (self.room.guests[index].cut_off, self.room.guests[index].hung) = (cut_off, hung);
        if cut_off || hung {
            let lasts =
                Duration::from_millis(self.room.rng.u64(200..if cut_off { 12_000 } else { 5000 }));
            self.habits[index].trouble_ends = self.room.now + lasts;
            self.happened.push(if cut_off { "partition" } else { "hang" });
        } else if self.once_in(30.0) {
            self.room.drop_out(index);
        }
    }

    fn act(&mut self, guest: usize) {
        let x = self.room.rng.f32();
        // Only some have bodies, since others' leases must last without them.
        self.room.guests[guest].body = (guest.is_multiple_of(3)).then(|| body(x));
        self.grab(guest, x);
        self.draw(guest);
        if self.unruly && self.once_in(10.0) {
            let shown = self.room[guest].predicted().objects().skip(1);
            let ids: Vec<_> = shown.map(|(id, _)| id).collect();
            if let Some(id) = self.room.rng.choice(ids) {
                self.room[guest].submit(Edit::Remove { id });
            }
        }
        if self.unruly && guest == 0 && self.once_in(4.0) {
            let orders = [
                Order::Freeze(true),
                Order::Freeze(false),
                Order::Freeze(false),
                Order::TakeBack(Lock::whole(hose())),
                Order::ClearStrokes("guest 1".into()),
                Order::Reset,
            ];
            let order = self.room.rng.choice(orders).unwrap();
            self.room[guest].teach(order);
        }
    }

    fn grab(&mut self, guest: usize, x: f32) {
        let changes = self.once_in(if self.habits[guest].grabbing.is_some() { 1.5 } else { 0.3 });
        let (replica, rng) = (&mut self.room.guests[guest].replica, &mut self.room.rng);
        let grabbing = &mut self.habits[guest].grabbing;
        match grabbing {
            Some(lock) if changes || !matches!(replica.hold(lock), Hold::Asking | Hold::Mine) => {
                replica.release(lock);
                *grabbing = None;
            }
            Some(lock) if lock.param.is_whole() => {
                _ = replica.drag(lock, &"position".into(), at(x))
            }
            Some(lock) => _ = replica.drag(lock, &lock.param, at(x)),
            None if changes => {
                let ball = Lock::whole(Id::in_scene(2));
                let locks = [handle(0), handle(1), Lock::whole(hose()), ball, Lock::named("turn")];
                replica.request(grabbing.insert(rng.choice(locks).unwrap()));
            }
            None => {}
        }
    }

    fn draw(&mut self, guest: usize) {
        if !self.once_in(0.5) {
            return;
        }
        let (replica, drawing) = (&mut self.room[guest], &mut self.habits[guest].drawing);
        match *drawing {
            Some((id, number)) if self.drawn[number].len() < 6 => {
                let point = Vec3::new(self.drawn[number].len() as f32, number as f32, 0.0);
                self.drawn[number].push(point);
                replica.submit(Edit::Extend { id, points: vec![point] });
            }
            _ => {
                let (id, number) = (replica.new_id(), self.drawn.len());
                let points = [0.0, 1.0].map(|x| Vec3::new(x, number as f32, 0.0));
                self.drawn.push(points.into());
                *drawing = Some((id, number));
                replica.submit(add(id, stroke(replica.me().name, points)));
            }
        }
    }

    fn step(&mut self) {
        self.room.step();
        let grants: Vec<_> = self.room.authority.grants().collect();
        for (a, b) in grants.iter().flat_map(|a| grants.iter().map(move |b| (a, b))) {
            assert!(a.holder == b.holder || !a.lock.overlaps(&b.lock), "{a:?} and {b:?}");
        }
        for guest in 0..self.habits.len() {
            for event in self.room.events(guest) {
                self.happened.push(match event {
                    Event::Granted(_) => "grant",
                    Event::Refused { .. } => "refusal",
                    Event::Lost(_) => "lost lock",
                    Event::Rejected { .. } => "rejected edit",
                    Event::ConnectionBack => "reconnection",
                    Event::SceneReplaced => {
                        self.habits[guest].drawing = None;
                        "new scene"
                    }
                    _ => continue,
                });
            }
        }
    }

    /// Agreeing is not enough: nothing may be made twice, and nothing lost without a reason.
    fn check_strokes(&self) {
        let mut kept = strokes(self.room.authority.document());
        kept.sort_by_key(|points| points[0].y as usize);
        assert!(kept.is_sorted_by(|a, b| a[0].y < b[0].y), "a stroke came twice: {kept:?}");
        for points in &kept {
            assert!(points.is_sorted_by(|a, b| a.x < b.x && a.y == b.y), "{points:?}");
        }
        assert!(self.unruly || kept == self.drawn, "{kept:?} is left of {:?}", self.drawn);
    }
}
