//! A list of motions on the wire. It is most of a room's traffic, so it is delta-encoded.
//!
//! After the count, each motion is a head byte, perhaps a seat, the change in its stamp, its body,
//! and perhaps its drags.

use super::message::{Motion, Packed, Stamp};
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use serde::ser::{SerializeTuple, Serializer};

/// The parts of the head byte.
const BODY_LENGTH: u8 = 0x3f;
const SEAT_FOLLOWS: u8 = 0x40;
const DRAGS_FOLLOW: u8 = 0x80;
/// A tuple's length is not written, and this one's is known only at its end.
const ANY_LENGTH: usize = usize::MAX;

pub fn serialize<S: Serializer>(motions: &[Motion], to: S) -> Result<S::Ok, S::Error> {
    let mut to = to.serialize_tuple(ANY_LENGTH)?;
    to.serialize_element(&motions.len())?;
    let (mut next_seat, mut last_stamp) = (0, Stamp::default());
    for Motion { seat, stamp, body, drags } in motions {
        let (skips, drags_any) = (*seat != next_seat, !drags.is_empty());
        let flags = SEAT_FOLLOWS * u8::from(skips) + DRAGS_FOLLOW * u8::from(drags_any);
        to.serialize_element(&(flags | body.len() as u8))?;
        if skips {
            to.serialize_element(seat)?;
        }
        to.serialize_element(&stamp.since(last_stamp))?;
        body.bytes().iter().try_for_each(|byte| to.serialize_element(byte))?;
        if drags_any {
            to.serialize_element(drags)?;
        }
        (next_seat, last_stamp) = (seat.wrapping_add(1), *stamp);
    }
    to.end()
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Motion>, D::Error> {
    from.deserialize_tuple(ANY_LENGTH, List)
}

struct List;

impl<'de> Visitor<'de> for List {
    type Value = Vec<Motion>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list of motions")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Vec<Motion>, A::Error> {
        let (mut motions, mut next_seat, mut stamp) = (Vec::new(), 0u8, Stamp::default());
        for _ in 0..next::<usize, _>(&mut from)? {
            let head: u8 = next(&mut from)?;
            let seat = if head & SEAT_FOLLOWS != 0 { next(&mut from)? } else { next_seat };
            (next_seat, stamp) = (seat.wrapping_add(1), stamp.later_by(next(&mut from)?));
            let mut bytes = [0; BODY_LENGTH as usize];
            let bytes = &mut bytes[..usize::from(head & BODY_LENGTH)];
            for byte in &mut *bytes {
                *byte = next(&mut from)?;
            }
            let drags = if head & DRAGS_FOLLOW != 0 { next(&mut from)? } else { Vec::new() };
            motions.push(Motion {
                seat,
                stamp,
                body: Packed::from_bytes(bytes).unwrap_or_default(),
                drags,
            });
        }
        Ok(motions)
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(from: &mut A) -> Result<T, A::Error> {
    from.next_element()?.ok_or_else(|| A::Error::custom("it is cut short"))
}
