//! Shared values and messages, against a server that runs no program.

use crate::{folder::Folder, rig::*};
use lissom::app::Participant;
use lissom::interact::Input;
use lissom::prelude::*;
use std::sync::mpsc;

#[test]
fn values_and_messages_need_only_plain_serve_and_values_outlive_it() {
    let folder = Folder::new();
    let (sender, heard) = mpsc::channel();
    let enter = |server: &Process, name: &str| {
        let (address, code) = server.invitation();
        let (mut person, sender) =
            (Participant::new(try_join(&address, &code, name).unwrap()), sender.clone());
        person.add_system(move |tick| {
            let me = tick.room.name().to_owned();
            if tick.object(&me).is_none() {
                assert!(tick.share(Object::value(&me, [1, 2]).owner(me.as_str())).is_some());
                assert!(tick.send("hello", &me));
            }
            for (_, from) in tick.messages::<String>("hello").into_iter().filter(|it| it.1 != me) {
                let theirs = tick.value::<Vec<u8>>(&from);
                assert!(!tick.set_value(&from, [0]) && tick.set_value(&me, [3]));
                sender.send((from, theirs)).unwrap();
            }
        });
        person
    };
    let server = folder.serve("hose.toml --save room.toml");
    let mut people = [enter(&server, "Ada"), enter(&server, "Ben")];
    let mut said = Vec::new();
    wait(|| {
        people.iter_mut().for_each(|person| _ = person.frame(&Input::default()));
        said.extend(heard.try_iter().map(|(from, theirs)| (from, theirs.is_some())));
        said.len() == 2 && people.iter().all(|person| person.link().is_settled())
    });
    said.sort();
    assert_eq!(said, [("Ada".into(), true), ("Ben".into(), true)]);
    people.iter_mut().for_each(|person| person.leave().unwrap());
    server.signal("INT");
    server.finish();

    let server = folder.serve("hose.toml --save room.toml");
    let late = enter(&server, "Cy");
    let scene = late.link().document();
    assert_eq!(
        **scene.get(scene.named("Ada").unwrap()).unwrap(),
        Object::value("Ada", [3]).owner("Ada")
    );
}
