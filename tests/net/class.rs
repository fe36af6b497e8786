//! A lesson with steps and exercises, through real processes and the files that they leave.

use crate::{folder::Folder, rig::*};
use lissom::document::Document;
use lissom::net::{Link, Order};
use std::fs;
use std::path::Path;

const EXERCISE: &str = r#"
[[object]]
name = "hose"
tube = { bezier = [[0, 1, -1], [0, 1.3, -1], [0.3, 1.5, -1], [0.6, 1.5, -1]] }
handles = true
each = "person"

[[object]]
name = "fixed"
tube = {}
handles = true
edit = "teacher"
"#;

fn serve(folder: &Folder, more: &str) -> (Process, String) {
    let flags = format!("--code {CLASS} --teacher-code {TEACHER} --save save.toml {more}");
    let server = folder.serve(&format!("one.toml two.toml {flags}"));
    let address = server.invitation().0;
    (server, address)
}

fn lesson() -> Folder {
    let folder = Folder::new();
    folder.write("one.toml", HOSE);
    folder.write("two.toml", EXERCISE);
    folder
}

fn teacher(address: &str) -> Link {
    try_join(address, TEACHER, "Teacher").unwrap()
}

fn owners(scene: &Document) -> Vec<String> {
    let mut all: Vec<_> =
        scene.objects().filter_map(|(_, it)| it.copy.clone()).flat_map(|it| it.owners).collect();
    all.sort();
    all
}

#[test]
fn bots_work_on_their_own_copies_and_are_the_same_people_after_everything_restarts() {
    let folder = lesson();
    let (server, address) = serve(&folder, "");
    let mut ada = teacher(&address);
    move_tip(&mut ada, 0.9);
    ada.teach(Order::NextStep);
    until([&mut ada], |[ada]| ada.step() == 2);
    let run_bots = |address: &str| {
        let bots = folder.start(&format!("bots {address} {CLASS} --count 3 --seconds 2 --json"));
        let report = bots.finish().json();
        assert!(
            report["grants"].as_u64() >= Some(3)
                && report["refusals"] == 0
                && report["converged"] == true,
            "{report}"
        );
    };
    run_bots(&address);
    let saved = || folder.open("save.toml");
    until([&mut ada], |[ada]| {
        owners(ada.confirmed()).len() == 3
            && saved().objects().map(|it| it.1).eq(ada.confirmed().objects().map(|it| it.1))
    });
    server.kill();

    let (_server, address) = serve(&folder, "");
    run_bots(&address);
    let ada = teacher(&address);
    let scene = ada.confirmed();
    assert_eq!(
        (ada.step(), tip_of(scene), owners(scene)),
        (2, at(0.9), vec!["Bot 1".into(), "Bot 2".into(), "Bot 3".into()])
    );
    let shape = |name: &str| &scene.get(scene.named(name).unwrap()).unwrap().shape;
    assert!((1..=3).all(|bot| shape(&format!("hose (2) (Bot {bot})")) != shape("hose (2)")));
}

#[test]
fn each_file_of_a_lesson_is_watched_and_none_is_saved_over() {
    let folder = lesson();
    let (_server, address) = serve(&folder, "");
    let mut ada = teacher(&address);
    folder.write("two.toml", &format!("title = 'Edited'\n{EXERCISE}"));
    let titles = |link: &Link| {
        Vec::from_iter(link.document().settings().step.iter().flat_map(|it| it.title.clone()))
    };
    assert_eq!(titles(&ada), ["Hoses", "two"]);
    until([&mut ada], |[ada]| titles(ada) == ["Hoses", "Edited"]);

    for save in ["one.toml", "two.toml"] {
        folder
            .serve(&format!("one.toml two.toml --save {save}"))
            .finish()
            .assert_failed_with("this scene is made from");
    }
}

#[test]
fn a_reset_and_a_fresh_start_keep_the_register_with_their_backup() {
    let folder = lesson();
    let register = |name: &str| {
        fs::read_to_string(folder.path(&format!("{name}.register"))).unwrap_or_default()
    };
    let (server, address) = serve(&folder, "");
    let (mut ada, mut ben) = (teacher(&address), join(&address, "Ben"));
    ada.teach(Order::Step(2));
    until([&mut ada, &mut ben], |[_, ben]| ben.step() == 2);
    ben.act(lissom::room::Act::HandIn { step: 2, done: true });
    until([&mut ada, &mut ben], |_| register("save.toml").contains("hose (2)"));
    ada.teach(Order::Reset);
    let backup = kept_as(&server.says("the scene was reset")).unwrap();
    until([&mut ada, &mut ben], |_| !register("save.toml").contains("hose (2)"));
    assert!(
        register(Path::new(&backup).file_name().unwrap().to_str().unwrap()).contains("hose (2)")
    );
    server.kill();

    let (server, _) = serve(&folder, "--fresh");
    let backup = kept_as(&server.says("the last save")).unwrap();
    assert!(
        register(Path::new(&backup).file_name().unwrap().to_str().unwrap()).contains("Ben")
            && register("save.toml").is_empty()
    );
}

#[cfg(unix)]
#[test]
fn a_class_with_no_save_goes_on_from_its_recovery_file() {
    let folder = lesson();
    let serve = |scene: &str| {
        // The path of a recovery file may have spaces in it.
        let arguments = ["serve", scene, "--listen", crate::ANY_PORT, "--code", CLASS];
        let server = Process::start(folder.command().args(arguments));
        let ben = join(&server.invitation().0, "Ben");
        (server, ben)
    };
    folder.write(
        "two.toml",
        &format!("{EXERCISE}[[object]]\npoll = {{ question = 'So?', options = ['a', 'b'] }}"),
    );
    let (server, mut ben) = serve("two.toml");
    let poll = ben.polls().next().unwrap().0;
    ben.act(lissom::room::Act::Answer { poll, option: 1 });
    until([&mut ben], |[ben]| !ben.class().answers.is_empty());
    server.signal("INT");
    let (_server, ben) = serve(&kept_as(&server.finish().stderr).unwrap());
    assert_eq!(
        (ben.name(), &*ben.class().answers["So?"], owners(ben.document())),
        ("Ben", "b", vec!["Ben".into()])
    );
}
