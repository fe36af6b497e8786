//! Shared values and messages, and who may change what.

use crate::{AHEAD, Log, ball};
use lissom::app::Actor;
use lissom::document::{Assets, Document, Edit, Image};
use lissom::files;
use lissom::geometry::Mesh;
use lissom::net::{Event, Lock, Rejection};
use lissom::parameter::Data;
use lissom::prelude::*;
use lissom::room::limits;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Board {
    turn: Option<String>,
    cells: Vec<[Option<i8>; 2]>,
    clock: f64,
    rate: f32,
    big: i64,
    #[serde(rename = "a \"key\".\n")]
    odd: String,
}

fn board() -> Board {
    let odd = "=SUM(A1) \"\"\" \u{0} é\n[[object]]".into();
    Board {
        turn: None,
        cells: vec![[Some(-1), None]; 20],
        clock: 100.015625,
        rate: 0.1,
        big: i64::MAX,
        odd,
    }
}

#[test]
fn a_value_of_any_type_reaches_everyone_and_is_saved_exactly() {
    let mut room = App::new().with(Object::value("board", Board::default())).simulate().unwrap();
    assert!(room.join("Ben").tick().set_value("board", board()));
    room.run(0.1);
    assert_eq!(room.join("Cy").tick().value("board"), Some(board()));

    let (folder, scene) =
        (tempfile::tempdir().unwrap(), room.host().tick().room.confirmed().clone());
    let path = folder.path().join("room.toml");
    files::Source::default().save(&scene, &Assets::new(), &path).unwrap();
    assert_eq!(App::open(&path).simulate().unwrap().host().tick().value("board"), Some(board()));

    // A second save changes the text that is there.
    let (mut opened, next) =
        (files::open(&path).unwrap(), Board { clock: 3.0, cells: vec![], ..board() });
    let (id, data) = (opened.document.named("board").unwrap(), Some(Data::new(&next)));
    opened.document.apply(&Edit::Assign { id, param: "value".into(), data }).unwrap();
    opened.source.save(&opened.document, &opened.assets, &path).unwrap();
    assert_eq!(App::open(&path).simulate().unwrap().host().tick().value("board"), Some(next));
}

#[test]
fn a_value_that_a_scene_cannot_hold_is_refused_by_name() {
    let deep = (0..20).fold(serde_json::json!(1), |inner, _| serde_json::json!([inner]));
    for (value, cause) in [
        (Data::new(f32::NAN), "NaN"),
        (Data::new(std::collections::BTreeMap::from([((1, 2), 3)])), "keyed by tuples"),
        (Data::new(u64::MAX), "whole numbers end at"),
        (Data::new(deep), "deep"),
        (Data::new("x".repeat(limits::MESSAGE)), "use at most 16384"),
    ] {
        let refusal = Document::new(Settings::default(), [Object::value("v", value)])
            .unwrap_err()
            .to_string();
        assert!(refusal.starts_with("`object.0.value`") && refusal.contains(cause), "{refusal}");
    }
    for (written, cause) in [("2026-01-01", "put it in quotes"), ("nan", "NaN")] {
        let refusal =
            files::parse(&format!("[[object]]\nvalue = {written}"), "a.toml", ".").unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_value_is_written_by_anyone_its_owner_or_the_host_and_no_student_deletes_it() {
    let values = [
        Object::value("open", 0),
        Object::value("bens", 0).owner("Ben"),
        Object::value("hosts", 0).edit(Editors::Teacher),
    ];
    let mut room = values.into_iter().fold(App::new(), App::with).simulate().unwrap();
    room.join("Ben");
    room.join("Cy");
    for (number, (person, expected)) in
        (1..).zip([("Cy", [1, 0, 0]), ("Ben", [2, 2, 0]), ("Host", [3, 3, 3])])
    {
        let names = ["open", "bens", "hosts"];
        let written = names.map(|name| room.person(person).tick().set_value(name, number));
        room.run(0.1);
        assert_eq!(written, expected.map(|value| value == number));
        assert_eq!(names.map(|name| room.host().tick().value::<i32>(name).unwrap()), expected);
    }
    let mut cy = room.person("Cy");
    let mut tick = cy.tick();
    assert!(
        !tick.remove("open")
            && !tick.set("open", "name", "mine")
            && !tick.set("open", "owner", "Cy")
    );
    assert!(tick.share(Object::value("rule", 0).edit(Editors::Teacher)).is_none());
    assert!(tick.share(Object::value("gift", 0).owner("Ben")).is_none());
    assert!(tick.share(Object::value("cys", 0).owner("Cy")).is_some() && tick.remove("cys"));
}

#[test]
fn a_locked_value_is_its_holders_alone() {
    let (log, note) = Log::of(|tick| tick.events().to_vec());
    let mut room = App::new().with(Object::value("turn", "")).system(note).simulate().unwrap();
    let mut ben = room.join("Ben");
    let mut tick = ben.tick();
    let (person, lock) =
        (tick.room.me(), Lock::new(tick.room.document().named("turn").unwrap(), "value"));
    tick.room.request(&lock);
    tick.set_value("turn", "Ben");
    room.run(0.1);
    room.host().tick().set_value("turn", "Host");
    room.run(0.1);
    assert_eq!(room.host().tick().value::<String>("turn").unwrap(), "Ben");
    assert!(
        matches!(log.take().pop(), Some(Event::Rejected { reason: Rejection::Held(by), .. }) if by == person)
    );
}

#[test]
fn everyone_hears_messages_in_one_order_and_within_the_limits() {
    let chat = |tick: &mut Tick| tick.messages::<(u32, String)>("chat");
    let ((hosts, host), (bens, ben)) = (Log::of(chat), Log::of(chat));
    let mut room = App::new().system(host).simulate().unwrap();
    room.join_with("Ben", App::new().system(ben));
    for (number, person) in [(1, "Ben"), (2, "Host"), (3, "Ben")] {
        assert!(room.person(person).tick().send("chat", (number, person)));
    }
    room.host().tick().send("other", ());
    room.run(0.1);
    let heard = hosts.take();
    assert_eq!((heard.len(), &heard), (3, &bens.take()));
    assert!(
        heard
            .iter()
            .all(|(from, (_, name))| room.host().tick().name_of(*from).as_ref() == Some(name))
    );
    assert_eq!(room.mistakes(), [""; 0]);

    assert!(!room.host().tick().send("chat", (0, "x".repeat(limits::MESSAGE))));
    room.run(3.0);
    let sent =
        (0..1000).filter(|number| room.person("Ben").tick().send("chat", (number, ""))).count();
    room.step();
    assert_eq!([sent, hosts.take().len()], [limits::MESSAGES_A_SECOND; 2]);
    assert!(room.mistakes()[1].contains("send at most 100 messages"));
}

#[test]
fn meshes_models_and_images_that_are_added_while_running_reach_everyone() {
    let mut room = App::new().with(ball("ball", AHEAD)).simulate().unwrap();
    room.join("Ben");
    let mut host = room.host();
    let mut tick = host.tick();
    let sail =
        tick.scene.add_mesh(Mesh::surface([4, 4], |u, v| [u, 2.0 * v, 0.0]).unwrap()).unwrap();
    let image =
        tick.scene.add_image(Image { width: 1, height: 1, rgba: vec![1, 2, 3, 255] }).unwrap();
    assert!(tick.share(Object::from(sail).name("sail")).is_some());
    assert!(tick.share(Object::model("builtin:pencil").name("pencil").fit(3.0)).is_some());
    assert!(tick.change("ball", |ball| ball.material.texture = Some(image)));
    room.run(0.2);

    let check = |person: Actor| {
        let solids = person.scene().solids();
        let named = |name: &str| solids.iter().find(|solid| solid.name == name).unwrap();
        assert_eq!(named("sail").mesh.bounds().max, vec3(1.0, 2.0, 0.0));
        assert!(
            solids.iter().any(|solid| solid.name == "pencil" && solid.mesh.bounds().max.y > 2.9)
        );
        assert_eq!(
            named("ball").appearance.color_texture.as_ref().unwrap().image.rgba,
            [1, 2, 3, 255]
        );
    };
    check(room.person("Ben"));
    check(room.join("Cy"));
    assert!(
        room.person("Ben").tick().share(Object::model("builtin:pencil")).is_some(),
        "the room has it"
    );
    assert!(room.host().tick().share(Object::model("missing.glb")).is_none());
    assert!(
        matches!(&room.mistakes()[..], [only] if only.contains("missing.glb")),
        "{:?}",
        room.mistakes()
    );
}
