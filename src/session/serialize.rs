//! Serde for the reliable messages, for programs that carry them over a transport of their own.
//!
//! A message is written as the list of its frames, and read with all of the decoder's checks.

use super::wire::{Decoder, Message};
use crate::room::{Role, ToAuthority, ToReplica};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Message>, D::Error> {
    let (mut decoder, mut message) = (Decoder::new(Role::Teacher), None);
    for frame in Vec::<Vec<u8>>::deserialize(from)? {
        if message.is_some() || frame.len() > decoder.limit() {
            return Ok(None);
        }
        message = decoder.push(&frame).map_err(D::Error::custom)?;
    }
    Ok(message)
}

macro_rules! as_frames {
    ($($kind:ident),*) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                Vec::from_iter(Message::$kind(self.clone()).frames()).serialize(to)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                match read(from)? {
                    Some(Message::$kind(message)) => Ok(message),
                    _ => Err(D::Error::custom(concat!("these frames are not one ", stringify!($kind)))),
                }
            }
        }
    )*};
}

as_frames!(ToAuthority, ToReplica);
