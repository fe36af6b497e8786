//! A save has one writer, whatever path or command reaches it.

use crate::folder::{Folder, SAVING, TRIANGLE_OBJ};
use crate::{ANY_PORT, rig::*};
use lissom::app::hosting::Flags;
use std::fs;

const IN_USE: &str = "in use by another room";

fn saving_to(folder: &Folder, name: &str) -> Flags {
    let mut flags = Flags::default();
    flags.save = Some(folder.path(name));
    flags
}

#[test]
fn a_window_that_does_not_host_and_a_server_keep_each_other_out() {
    let folder = Folder::new();
    let open_window =
        || saving_to(&folder, "out.toml").link(Some(&folder.path("hose.toml")), false, "Ada");
    let server = folder.serve(SAVING);
    server.invitation();
    assert!(open_window().err().unwrap().to_string().contains(IN_USE));
    drop(server);

    let (mut window, _start) = open_window().unwrap();
    folder.serve(SAVING).finish().assert_failed_with(IN_USE);
    // As the panel's Host button does.
    let mut flags = saving_to(&folder, "out.toml");
    flags.listen = Some(ANY_PORT.parse().unwrap());
    flags.start_hosting(&mut window).unwrap();
    folder.serve(SAVING).finish().assert_failed_with(IN_USE);
    window.close().unwrap();
    folder.serve(SAVING).invitation();
}

#[test]
fn of_servers_that_start_at_once_one_runs() {
    let folder = Folder::new();
    let mut servers = [(); 4].map(|()| folder.serve(SAVING));
    let mut running = || {
        servers.iter_mut().map(|it| it.child.try_wait().unwrap()).filter(Option::is_none).count()
    };
    wait(|| running() <= 1);
    let said = servers.map(|server| server.kill().stderr);
    assert_eq!(said.iter().filter(|said| said.contains(IN_USE)).count(), 3, "{said:?}");
}

#[cfg(unix)]
#[test]
fn no_other_name_for_the_save_and_no_other_command_gets_past() {
    use crate::folder::{dragged, saved};
    use lissom::files::Source;

    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    let (_server, mut teacher) = dragged(&folder, SAVING);
    until([&mut teacher], |_| tip_of(&saved(&folder)) == at(2.0));
    symlink("out.toml", folder.path("link.toml")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    for other in ["./out.toml", "link.toml", "here/out.toml", "out.toml --fresh"] {
        folder.serve(&format!("hose.toml --save {other}")).finish().assert_failed_with(IN_USE);
    }
    let empty = Default::default();
    let copy = Source::default().save(&empty, teacher.assets(), folder.path("link.toml"));
    assert!(copy.unwrap_err().to_string().contains("a room is saving to it"));
    assert_eq!(tip_of(&saved(&folder)), at(2.0));
    assert!(!folder.path("out.backup-1.toml").exists());
}

#[test]
fn no_command_writes_over_a_file_that_it_reads() {
    let folder = Folder::new();
    image::RgbImage::new(2, 2).save(folder.path("t.png")).unwrap();
    folder.write("sail.obj", TRIANGLE_OBJ);
    let textured = "[[object]]\nsphere = {}\ntexture = 't.png'\nbump = {}\n";
    folder.write("tex.toml", &format!("{textured}[[object]]\nmodel = 'sail.obj'\n"));
    let read =
        || ["tex.toml", "t.png", "sail.obj"].map(|name| fs::read(folder.path(name)).unwrap());
    let before = read();
    for command in [
        "bake tex.toml -o t.png",
        "bake tex.toml -o ./t.png",
        "render tex.toml -o t.png",
        "export tex.toml -o sail.obj",
        "export sail.obj -o sail.obj",
        "run tex.toml --report tex.toml",
    ] {
        folder.start(command).finish().assert_failed_with("is a file that this scene is made from");
        assert!(read() == before, "{command}");
    }
}
