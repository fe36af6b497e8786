//! Saving a scene's files while `lissom serve` runs.

use crate::folder::{Folder, SAVING, dragged, saved};
use crate::{draw, objects, parse, rig::*};
use lissom::document::{Document, Id};
use lissom::files;
use lissom::net::{Hold, Link, Lock, Order};
use lissom::parameter::{Parameters, Value};
use std::thread;
use std::time::{Duration, Instant};

fn radius(scene: &Document) -> Value {
    scene.get(Id::in_scene(0)).unwrap().get(&"tube.radius".into()).unwrap().value
}

fn thick_hose(radius: f32) -> String {
    HOSE.replace("0.03", &radius.to_string())
}

#[test]
fn a_saved_scene_arrives_within_a_second_and_keeps_what_is_dragged_drawn_and_held() {
    let folder = Folder::new();
    let server = folder.serve(&format!("{SAVING} --teacher-code {TEACHER}"));
    let address = server.invitation().0;
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));
    draw(&mut ada);
    drag_and_watch(&mut ada, &mut ben, 2.0);
    let held = Lock::new(tip().id, "tube.bezier.0");
    ben.request(&held);
    until([&mut ada, &mut ben], |[_, ben]| ben.hold(&held) == Hold::Mine);

    let written = |thickness| thick_hose(thickness) + "\n[[object]]\nsphere = {}\n";
    let mut delays = [0.1, 0.25, 0.125, 0.2, 0.5].map(|thickness| {
        folder.write("hose.toml", &written(thickness));
        let start = Instant::now();
        until([&mut ada, &mut ben], |[ada, _]| radius(ada.document()) == Value::Number(thickness));
        start.elapsed()
    });
    // The median, since a crowded machine may stall for a moment.
    delays.sort();
    assert!(delays[2] < Duration::from_secs(1), "{delays:?}");
    assert_eq!((tip_of(ada.confirmed()), ada.confirmed().len()), (at(2.0), 3));
    assert_eq!(ben.hold(&held), Hold::Mine);
    until([&mut ada], |[ada]| radius(&saved(&folder)) == radius(ada.confirmed()));

    let mut teacher = try_join(&address, TEACHER, "Teacher").unwrap();
    teacher.teach(Order::Reset);
    until([&mut teacher], |[teacher]| *teacher.confirmed() == parse(&written(0.5)));
}

#[test]
fn a_broken_save_is_reported_once_and_the_scene_stays() {
    let folder = Folder::new();
    let server = folder.serve("hose.toml --code class");
    let address = server.invitation().0;
    folder.write("hose.toml", &HOSE.replace("radius", "raduis"));
    server.says("hose.toml:6:");
    let mut ada = join(&address, "Ada");
    assert_eq!(*ada.confirmed(), parse(HOSE));

    // Long enough for the broken file to be read again.
    thread::sleep(Duration::from_secs(1));
    folder.write("hose.toml", &thick_hose(0.25));
    until([&mut ada], |[ada]| radius(ada.confirmed()) == Value::Number(0.25));
    server.says("reloaded `hose.toml`");
    assert_eq!(server.kill().stderr.matches("hose.toml:6:").count(), 1);
}

#[test]
fn a_saved_model_or_texture_reaches_the_class_and_the_save_keeps_its_path() {
    let folder = Folder::new();
    let sail = |height| format!("v 0 0 0\nv 1 0 0\nv 0 {height} 0\nf 1 2 3\n");
    let paint =
        |red| image::RgbImage::from_pixel(2, 2, [red, 0, 0].into()).save(folder.path("a.png"));
    folder.write("sail.obj", &sail(1));
    paint(1).unwrap();
    let scene = "[[object]]\nmodel = 'sail.obj'\n[[object]]\nsphere = {}\ntexture = 'a.png'\n";
    folder.write("hose.toml", scene);
    let server = folder.serve(SAVING);
    let mut ada = join(&server.invitation().0, "Ada");
    let arrives = |ada: &mut Link| {
        let opened = files::open(folder.path("hose.toml")).unwrap();
        assert_ne!(*ada.confirmed(), opened.document);
        until([ada], |[ada]| {
            *ada.confirmed() == opened.document
                && opened.assets.iter().all(|(hash, bytes)| ada.assets().get(hash) == Some(bytes))
        });
    };
    folder.write("sail.obj", &sail(20));
    arrives(&mut ada);
    paint(200).unwrap();
    arrives(&mut ada);
    draw(&mut ada);
    until([&mut ada], |_| saved(&folder).len() == 3);
    assert!(folder.read("out.toml").starts_with(scene), "{}", folder.read("out.toml"));
}

#[test]
fn a_resumed_room_follows_its_scene_and_no_room_follows_its_own_save() {
    let folder = Folder::new();
    folder.write("out.toml", &HOSE.replace("[0.6,", "[2,"));
    for arguments in [SAVING, "out.toml --code class --save ./out.toml"] {
        let server = folder.serve(arguments);
        let mut ada = join(&server.invitation().0, "Ada");
        let before = ada.confirmed().len();
        draw(&mut ada);
        until([&mut ada], |_| saved(&folder).len() > before);
        // Long enough for that save to be read, if it were watched.
        thread::sleep(Duration::from_secs(1));

        folder.write("hose.toml", &thick_hose(0.25));
        until([&mut ada], |_| radius(&saved(&folder)) == Value::Number(0.25));
        assert_eq!((tip_of(&saved(&folder)), saved(&folder).len()), (at(2.0), before + 1));
        assert!(!server.kill().stderr.contains("reloaded `out"));
    }
}

#[test]
fn drags_outlast_an_editor_that_empties_the_file_and_an_object_that_is_cut_and_put_back() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, SAVING);
    folder.write("hose.toml", "");
    server.says("`hose.toml` is empty");
    folder.write("hose.toml", &thick_hose(0.25));
    until([&mut teacher], |_| radius(&saved(&folder)) == Value::Number(0.25));
    assert_eq!((tip_of(&saved(&folder)), server.backups().len()), (at(2.0), 0));

    folder.write("hose.toml", "title = 'Hoses'\n");
    let backup = kept_as(&server.says("what people did to `hose`")).unwrap();
    assert_eq!(tip_of(&folder.open(&backup)), at(2.0));
    until([&mut teacher], |_| saved(&folder).is_empty());
    folder.write("hose.toml", &thick_hose(0.5));
    until([&mut teacher], |_| !saved(&folder).is_empty());
    assert_eq!((tip_of(&saved(&folder)), radius(&saved(&folder))), (at(2.0), Value::Number(0.5)));
}

#[test]
fn an_unnamed_tube_keeps_its_drags_when_it_is_coloured_and_another_is_written_above() {
    let tube = |y: f32| {
        let points = format!("[0, {y}, -1], [0, 1.3, -1], [0.3, {y}, -1], [0.6, {y}, -1]");
        format!("[[object]]\ntube = {{ bezier = [{points}] }}\n")
    };
    let red = tube(1.5) + "color = '#f00'\n";
    // A copy of it that is left as it was might just as well be the dragged one.
    for (above, is_guess) in [(tube(3.0), false), (tube(1.5), true)] {
        let folder = Folder::new();
        folder.write("hose.toml", &tube(1.5));
        let (server, mut teacher) = dragged(&folder, SAVING);
        folder.write("hose.toml", &format!("{above}{red}"));
        until([&mut teacher], |_| saved(&folder).len() == 2);
        if is_guess {
            let backup = kept_as(&server.says("it is a guess")).unwrap();
            assert_eq!(tip_of(&folder.open(&backup)), at(2.0));
        } else {
            let moved = red.replace("[0.6,", "[2,");
            assert_eq!(objects(&saved(&folder)), objects(&parse(&format!("{moved}{above}"))));
            assert!(!folder.path("out.backup-1.toml").exists());
        }
    }
}
