//! Who is here, who has stepped out, and their names and seats.

use crate::document::{Id, PersonId};
use crate::room::message::{JoinRequest, Member};
use crate::room::{Farewell, Role, allowance::Allowance, limits, plain_text};
use std::{collections::BTreeMap, time::Duration};

/// People remembered, present or not.
const MOST_RECORDS: usize = 4 * limits::PEOPLE;

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub member: Member,
    /// The serial of their last edit that need not be sent again.
    pub answered: u64,
    /// Scenes that they have been sent and have yet to acknowledge.
    pub scenes_unseen: u64,
    pub allowance: Allowance,
    pub acts: Allowance,
    key: u128,
    /// The serial of the newest object that they have made.
    newest: Option<u32>,
    away_since: Option<Duration>,
    banned: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Roster(BTreeMap<PersonId, Record>);

impl Roster {
    /// `is_kept` says whether a name is that of someone else, who may come back for their work.
    pub fn admit(
        &mut self,
        now: Duration,
        request: &JoinRequest,
        role: Role,
        door_closed: bool,
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<Member, Farewell> {
        let known = self.0.values().find(|record| record.key == request.key);
        match known {
            Some(record) if record.banned => return Err(Farewell::Removed),
            None if door_closed && role == Role::Student => return Err(Farewell::DoorClosed),
            _ => {}
        }
        let id = known.map_or_else(|| self.free_id(request.key), |record| record.member.id);
        let wanted = known.map(|record| record.member.seat).or(request.seat);
        let seat = self.free_seat(now, id, wanted).ok_or(Farewell::Full)?;
        let is_taken =
            |name: &str| is_kept(name) || self.others(now, id).any(|it| it.member.name == name);
        let name = free_name(&request.name, seat, is_taken);
        let (answered, newest) = known.map_or((0, None), |record| (record.answered, record.newest));
        let member = Member { id, name, seat, role };
        let record = Record {
            member: member.clone(),
            answered,
            scenes_unseen: 0,
            allowance: known.map(|record| record.allowance).unwrap_or_default(),
            acts: known.map(|record| record.acts).unwrap_or_default(),
            key: request.key,
            newest,
            away_since: None,
            banned: false,
        };
        self.0.insert(id, record);
        if self.0.len() > MOST_RECORDS {
            let away = self.0.iter().filter_map(|(id, r)| Some((r.banned, r.away_since?, *id)));
            away.min().and_then(|(.., longest_gone)| self.0.remove(&longest_gone));
        }
        Ok(member)
    }

    /// It follows from the key, so an authority that has restarted gives the same one.
    fn free_id(&self, key: u128) -> PersonId {
        let mut id = PersonId(key as u32);
        while id == PersonId::SCENE || self.0.contains_key(&id) {
            id.0 = id.0.wrapping_add(1);
        }
        id
    }

    /// A seat that is kept for someone is given away only when there is no other.
    fn free_seat(&self, now: Duration, person: PersonId, wanted: Option<u8>) -> Option<u8> {
        let (mut taken, mut kept) = ([false; limits::PEOPLE], [false; limits::PEOPLE]);
        for other in self.others(now, person) {
            let marks = if other.away_since.is_none() { &mut taken } else { &mut kept };
            marks[usize::from(other.member.seat)] = true;
        }
        let free = || (0..limits::PEOPLE).filter(|&seat| !taken[seat]);
        let own = free().find(|&seat| Some(seat as u8) == wanted && !kept[seat]);
        own.or_else(|| free().min_by_key(|&seat| kept[seat])).map(|seat| seat as u8)
    }

    /// Everyone else who is here, or whose place is being kept.
    fn others(&self, now: Duration, person: PersonId) -> impl Iterator<Item = &Record> {
        self.0.values().filter(move |other| {
            let expected = other.away_since.is_none_or(|since| now < since + limits::SEAT_KEPT);
            other.member.id != person && expected && !other.banned
        })
    }

    pub fn present(&mut self, person: PersonId) -> Option<&mut Record> {
        self.0.get_mut(&person).filter(|record| record.away_since.is_none())
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.0.values().filter(|record| record.away_since.is_none()).map(|record| &record.member)
    }

    pub fn students(&self) -> impl Iterator<Item = &Member> {
        self.members().filter(|member| member.role == Role::Student)
    }

    /// Gives the member as they now are, and their key. Whoever left under that name loses it.
    pub fn rename(&mut self, person: PersonId, name: String) -> Option<(Member, u128)> {
        self.0.retain(|_, record| record.member.name != name || record.banned);
        let record = self.present(person)?;
        record.member.name = name;
        Some((record.member.clone(), record.key))
    }

    /// False if they were not here.
    pub fn mark_away(&mut self, now: Duration, person: PersonId) -> bool {
        self.present(person).map(|record| record.away_since = Some(now)).is_some()
    }

    pub fn forget(&mut self, person: PersonId) {
        self.0.remove(&person);
    }

    pub fn ban(&mut self, person: PersonId) {
        self.0.entry(person).and_modify(|record| record.banned = true);
    }

    pub fn show_scene(&mut self) {
        self.0.values_mut().for_each(|record| record.scenes_unseen += 1);
    }

    pub fn note_use(&mut self, id: Id) {
        self.0
            .entry(id.creator)
            .and_modify(|record| record.newest = record.newest.max(Some(id.serial)));
    }

    pub fn may_yet_use(&self, id: Id) -> bool {
        self.0.get(&id.creator).is_some_and(|record| record.newest < Some(id.serial))
    }
}

/// Strokes and copies are filed under their author's name, so two people cannot share one.
fn free_name(wanted: &str, seat: u8, is_taken: impl Fn(&str) -> bool) -> String {
    let mut wanted = plain_text(wanted, limits::NAME);
    if wanted.is_empty() {
        wanted = format!("Guest {}", usize::from(seat) + 1);
    }
    let mut name = wanted.clone();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{} {number}", plain_text(&wanted, limits::NAME - 5));
    }
    name
}
