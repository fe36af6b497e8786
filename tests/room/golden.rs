//! The bytes on the wire. If one has to change, `net::PROTOCOL` goes up.

use crate::fuzzed::samples::{bytes, messages};
use lissom::document::{AssetHash, Document, Edit, Id, Object, PersonId, Settings};
use lissom::geometry::Sphere;
use lissom::net::wire::{Decoder, Message};
use lissom::room::Role;
use lissom::room::{ToAuthority, ToReplica};

fn read(sender: Role, frames: &[&str]) -> Result<Option<Message>, String> {
    let mut decoder = Decoder::new(sender);
    let last = frames.iter().try_fold(None, |_, frame| decoder.push(&bytes(frame)));
    last.map_err(|malformed| malformed.to_string())
}

#[test]
fn each_message_has_its_bytes() {
    assert_eq!(lissom::net::PROTOCOL, 3, "write the bytes of the new protocol here");
    for (message, written) in messages() {
        assert_eq!(message.clone().frames().collect::<Vec<_>>(), [bytes(written)], "{message:?}");
        assert_eq!(read(Role::Student, &[written]), Ok(Some(message)));
    }
}

#[test]
fn descriptions_are_json_with_the_keys_of_a_scene_file() {
    let (id, object) = (Id { creator: PersonId(7), serial: 2 }, Sphere::default().radius(2.0));
    let (object, json) = (Object::from(object), r#"07 02 17 '{"sphere":{"radius":2}}"#);
    let edit = Edit::Add { id, object: object.clone().into() };
    let added = ToAuthority::Edit { serial: 1, under: None, edit: edit.into() };
    let frame = format!("03 01 00 00 {json}");
    assert_eq!(read(Role::Student, &[&frame]), Ok(Some(Message::ToAuthority(added))));

    let scene = Document::with_ids(Settings::default(), [(id, object.into())]).unwrap();
    let frames = ["08 01 02 '{} 01", &format!("09 {json}")];
    assert_eq!(read(Role::Teacher, &frames), Ok(Some(Message::ToReplica(ToReplica::Scene(scene)))));
}

#[test]
fn a_welcome_heads_its_scene() {
    let welcome =
        "08 00 07 09 02 03 00 05 01 00 01 07 01 'A 04 00 00 00  06 00 00 00 00 00  00  02 '{} 00";
    let Ok(Some(Message::ToReplica(ToReplica::Welcome(w, _)))) = read(Role::Teacher, &[welcome])
    else {
        panic!("it is not a welcome");
    };
    assert_eq!((w.me.0, w.run, w.scene, w.time.as_secs(), w.answered), (7, 9, 2, 3, 5));
    assert_eq!((w.rules.frozen, w.rules.door_closed, w.members[0].seat), (true, false, 4));
    assert_eq!((w.class.step, w.answers.len()), (6, 0));
}

#[test]
fn an_asset_is_offered_and_then_checked_against_its_hash() {
    let hash = blake3::hash(b"abc");
    let offer = format!("0b 01 {} 03", hash.as_bytes().map(|byte| format!("{byte:02x}")).join(" "));
    let asset = Message::Assets(vec![(AssetHash(hash.into()), (*b"abc").into())]);
    assert_eq!(asset.clone().frames().collect::<Vec<_>>(), [bytes(&offer), bytes("0c 03 'abc")]);
    assert_eq!(read(Role::Teacher, &[&offer, "0c 01 'a", "0c 02 'bc"]), Ok(Some(asset)));
    let forged = read(Role::Teacher, &[&offer, "0c 03 'abd"]);
    assert_eq!(forged.unwrap_err(), "an asset does not match its hash");
}

#[test]
fn what_is_cut_short_too_large_or_not_the_senders_to_send_is_refused() {
    let huge = format!("0b 01 {} 81 80 80 80 04", ["00"; 32].join(" "));
    let cases = [
        (Role::Teacher, "02 01", "could not be read"),
        (Role::Teacher, "02 01 05 00", "could not be read"),
        (Role::Teacher, "0a ff ff ff ff 0f", "could not be read"),
        (Role::Teacher, "08 01 02 '{} a1 8d 06", "too many objects"),
        (Role::Teacher, &huge, "larger than 1 GiB"),
        (Role::Teacher, r#"05 00 00 07 02 14 '{"model":"../a.glb"}"#, "by its path"),
        (Role::Student, "08 02 02 '{} 00", "a student sent a scene"),
    ];
    for (sender, frame, words) in cases {
        assert!(read(sender, &[frame]).is_err_and(|cause| cause.contains(words)), "{frame}");
    }
}

#[test]
fn reliable_messages_pass_through_any_serde_format() {
    fn again<T: serde::Serialize, U: serde::de::DeserializeOwned>(message: &T) -> Option<U> {
        serde_json::from_value(serde_json::to_value(message).unwrap()).ok()
    }
    let (switch, scene) = (ToAuthority::Switch(crate::scene::scene()), crate::scene::scene());
    let replace = lissom::room::ToReplica::Scene(scene);
    assert_eq!((again(&switch), again(&replace)), (Some(switch.clone()), Some(replace.clone())));
    assert_eq!(again::<_, ToAuthority>(&replace), None);

    let frames: Vec<Vec<u8>> = again(&switch).unwrap();
    for damaged in [&frames[..0], &frames[..2], &frames[1..], &[&frames[..], &frames].concat()] {
        assert_eq!(again::<_, ToAuthority>(&damaged), None);
    }
}
