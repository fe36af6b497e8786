//! Rooms on loopback, with real sockets and real processes.

mod backups;
mod bots;
mod browser;
mod certificates;
mod class;
#[cfg(target_os = "linux")]
mod cpu;
mod folder;
mod guards;
mod hosts;
mod joining;
mod peer;
mod random_edits;
mod reloading;
mod resuming;
mod rig;
mod saving;
mod serve;
mod site;
mod site_guards;
mod tunnel;
#[cfg(unix)]
mod values;
#[path = "../../src/session/verifier.rs"]
mod verifier;
mod writers;

use lissom::document::{Asset, AssetHash, Assets, Document, Edit, Object};
use lissom::net::{Door, Link, Server, Setup};

const ANY_PORT: &str = "127.0.0.1:0";

fn door() -> Door {
    let mut door = Door::at(ANY_PORT.parse().unwrap());
    door.code = rig::CLASS.parse().unwrap();
    door.teacher_code = rig::TEACHER.parse().unwrap();
    door
}

/// A room in this process, and its address.
fn room(document: Document, assets: Assets) -> (Server, String) {
    let server = Server::start(Setup::new(document, assets), door()).unwrap();
    let address = server.invitation().address;
    (server, address)
}

fn parse(scene: &str) -> Document {
    lissom::files::parse(scene, "scene", ".").unwrap().document
}

/// A scene of one model, whose file holds `bytes`.
fn scene_with_model(bytes: &[u8]) -> (Document, Assets) {
    let hash = AssetHash(*blake3::hash(bytes).as_bytes());
    let mut object =
        Object::clone(parse("[[object]]\nmodel = 'builtin:pencil'").objects().next().unwrap().1);
    object.assets_mut().for_each(|(.., asset)| *asset = Asset::Hash(hash));
    let document = Document::new(Default::default(), [object]).unwrap();
    (document, [(hash, bytes.into())].into())
}

fn objects(scene: &Document) -> Vec<&Object> {
    scene.objects().map(|(_, object)| &**object).collect()
}

fn draw(link: &mut Link) {
    let ribbon =
        parse("[[object]]\nribbon = { through = [[0, 1, 0], [0.1, 1.2, 0], [0.3, 1, 0]] }");
    let object = objects(&ribbon)[0].clone().drawn_by(link.name());
    let id = link.new_id();
    link.submit(Edit::Add { id, object: object.into() });
}
