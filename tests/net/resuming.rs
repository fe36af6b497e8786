//! Starting from a save.

use crate::folder::{Folder, SAVING, dragged, saved};
use crate::rig::*;
use std::fs;
use std::time::{Duration, SystemTime};

fn warnings(folder: &Folder, arguments: &str) -> String {
    let server = folder.serve(arguments);
    server.says("the class types");
    server.kill().stderr.lines().filter(|line| line.contains("ignored")).collect()
}

#[test]
fn it_says_what_of_the_scene_is_ignored_and_what_to_do() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, SAVING);
    until([&mut teacher], |_| tip_of(&saved(&folder)) == at(2.0));
    drop(server);
    assert_eq!(warnings(&folder, SAVING), "");

    let another = warnings(&folder, "wheel --save out.toml");
    assert!(another.contains("holds another scene (Hoses), so `wheel` is ignored"), "{another}");
    assert!(another.contains("add --fresh"), "{another}");

    let scene = fs::File::options().write(true).open(folder.path("hose.toml")).unwrap();
    scene.set_modified(SystemTime::now() + Duration::from_secs(5)).unwrap();
    assert!(warnings(&folder, SAVING).contains("`out.toml` is older than `hose.toml`"));

    folder.write("out.toml", "");
    assert!(warnings(&folder, SAVING).contains("`out.toml` is empty"));
}

#[test]
fn drafts_that_a_crash_has_left_are_removed_and_nothing_else() {
    let folder = Folder::new();
    folder.serve(SAVING).invitation();
    let names = [".lissom-a1B2c3", ".lissom-inUse0", ".lissom-notes.txt"];
    names.iter().for_each(|name| folder.write(name, "half"));
    let being_written = fs::File::open(folder.path(names[1])).unwrap();
    being_written.lock().unwrap();
    folder.serve(SAVING).invitation();
    assert_eq!(names.map(|name| folder.path(name).exists()), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_save_may_be_a_link_into_another_folder() {
    let folder = Folder::new();
    folder.add_sail();
    fs::create_dir_all(folder.path("drive/class")).unwrap();
    std::os::unix::fs::symlink("drive/class/monday.toml", folder.path("out.toml")).unwrap();
    let (server, mut teacher) = dragged(&folder, SAVING);
    until([&mut teacher], |_| tip_of(&saved(&folder)) == at(2.0));
    drop(server);

    assert!(folder.path("out.toml").is_symlink());
    assert_eq!(folder.open("drive/class/monday.toml"), *teacher.confirmed());
    for (arguments, x) in [(SAVING.to_owned(), 2.0), (format!("{SAVING} --fresh"), 0.6)] {
        let server = folder.serve(&arguments);
        let ada = join(&server.invitation().0, "Ada");
        assert_eq!((tip_of(ada.confirmed()), ada.assets()), (at(x), teacher.assets()));
        assert!(folder.path("out.toml").is_symlink());
    }
    let backup = lissom::files::open(folder.path("drive/class/monday.backup-1.toml")).unwrap();
    assert_eq!(backup.document, *teacher.confirmed());
}
