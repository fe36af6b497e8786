//! A joiner, against hosts that break the rules.

use crate::peer::{Peer, TcpOnly};
use crate::{parse, rig::*, room, scene_with_model};
use lissom::document::{Asset, Assets, Document, Object};
use lissom::files::{self, Progress, Source};
use lissom::net::{Error, PROTOCOL, wire::Message};
use lissom::room::{Authority, Output, Role};
use std::{fs, thread, time::Duration};

/// Why nobody can join a host that behaves like this.
fn failure_with(host: impl FnOnce(&mut Peer) + Send) -> Error {
    let port = TcpOnly::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut peer = port.accept();
            host(&mut peer);
            peer.assert_dropped();
        });
        try_join(&port.address, CLASS, "Ada").err().unwrap()
    })
}

fn welcome(peer: &mut Peer, scene: Document) {
    peer.let_in(CLASS);
    let Message::Join(request) = peer.receive() else { panic!("a join request comes first") };
    let mut authority = Authority::new(scene, Assets::new(), 1);
    authority.join(Duration::ZERO, &request, Role::Student).unwrap();
    while let Some(output) = authority.poll() {
        if let Output::One(_, message) = output {
            peer.send(Message::ToReplica(message));
        }
    }
}

#[test]
fn a_version_mismatch_names_both_versions_as_text() {
    let message = failure_with(|host| host.write(&(99u32, "9.1.0\x1b[2J"))).to_string();
    let ours = format!("{} (protocol {PROTOCOL})", env!("CARGO_PKG_VERSION"));
    assert!(message.contains("9.1.0") && message.contains("protocol 99"), "{message}");
    assert!(message.contains(&ours) && !message.contains(char::is_control), "{message:?}");
}

#[test]
fn a_host_that_does_not_know_the_code_is_found_out_before_it_hears_a_name() {
    let failure = failure_with(|host| {
        host.let_in("a guess");
        assert!(host.read_frame().is_err());
    });
    assert!(matches!(failure, Error::Impostor), "{failure}");
}

#[test]
fn someone_in_the_middle_cannot_pass_the_proofs_along() {
    let (server, address) = room(parse(HOSE), Assets::new());
    let failure = failure_with(|joiner| {
        let mut host = Peer::connect(&address);
        for frames in [2, 1] {
            (0..frames).for_each(|_| host.write_frame(&joiner.read_frame().unwrap()));
            (0..frames).for_each(|_| joiner.write_frame(&host.read_frame().unwrap()));
        }
    });
    assert!(matches!(failure, Error::WrongCode), "{failure}");
    assert_eq!(server.notices().count(), 0);
}

#[test]
fn an_oversize_message_is_refused_unread() {
    let failure = failure_with(|host| {
        host.let_in(CLASS);
        host.write_bytes(&u32::MAX.to_le_bytes());
    });
    assert!(failure.to_string().contains("too large"), "{failure}");
}

#[test]
fn a_scene_that_names_a_path_is_refused() {
    let mut object = Object::clone(scene_with_model(b"").0.objects().next().unwrap().1);
    object.assets_mut().for_each(|(.., asset)| *asset = Asset::from("../private.stl"));
    let scene = Document::new(Default::default(), [object]).unwrap();
    let failure = failure_with(|host| welcome(host, scene));
    assert!(failure.to_string().contains("names a file by its path"), "{failure}");
}

#[test]
fn a_model_that_is_not_the_one_named_is_refused() {
    let failure = failure_with(|host| {
        welcome(host, scene_with_model(b"one model").0);
        let hash = loop {
            if let Message::Want(hashes) = host.receive() {
                break hashes[0];
            }
        };
        host.send(Message::Assets(vec![(hash, b"another"[..].into())]));
    });
    assert!(failure.to_string().contains("does not match its hash"), "{failure}");
}

#[test]
fn a_path_inside_a_model_is_never_followed_even_from_a_saved_copy() {
    let model =
        br#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "private.bin", "byteLength": 36}]}"#;
    let home = tempfile::tempdir().unwrap();
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes);
    fs::write(home.path().join("private.bin"), corners.as_flattened()).unwrap();
    fs::write(home.path().join("own.gltf"), model).unwrap();
    files::open(home.path().join("own.gltf")).expect("as one's own file, it reads its neighbour");

    let (scene, assets) = scene_with_model(model);
    let (_server, address) = room(scene, assets);
    let ada = join(&address, "Ada");
    let received = ada.assets().values().next().unwrap();
    assert!(files::decode_model(received, &Progress::default()).is_err());

    let copy = home.path().join("copy.toml");
    Source::default().save(ada.finished(), ada.assets(), &copy).unwrap();
    let message = files::open(&copy).unwrap_err().to_string();
    assert!(message.contains("private.bin"), "{message}");
}
