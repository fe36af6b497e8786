//! The folder in which a test runs the program, and the rooms that it starts there.

use crate::{ANY_PORT, rig::*};
use lissom::{document::Document, net::Link};
use std::{fs, path::PathBuf, process::Command};

pub const SAVING: &str = "hose.toml --code class --save out.toml";
pub const TRIANGLE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A folder with `hose.toml` in it, where commands are run.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("hose.toml", HOSE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Adds the model `sail.obj` to `hose.toml`.
    pub fn add_sail(&self) {
        self.write("sail.obj", TRIANGLE_OBJ);
        self.write("hose.toml", &format!("{HOSE}\n[[object]]\nmodel = 'sail.obj'\n"));
    }

    pub fn open(&self, name: &str) -> Document {
        lissom::files::open(self.path(name)).unwrap().document
    }

    pub fn serve(&self, arguments: &str) -> Process {
        self.serve_at(ANY_PORT, arguments)
    }

    pub fn serve_at(&self, listen: &str, arguments: &str) -> Process {
        self.start(&format!("serve --listen {listen} {arguments}"))
    }

    pub fn start(&self, arguments: &str) -> Process {
        Process::start(self.command().args(arguments.split_whitespace()))
    }

    /// The program, with its recovery files and keys in `state` and its certificates in `data`.
    pub fn command(&self) -> Command {
        let mut command = lissom();
        command.current_dir(&self.0).env("XDG_STATE_HOME", self.path("state"));
        command.env("XDG_DATA_HOME", self.path("data"));
        command
    }
}

pub fn teacher_code(server: &Process) -> String {
    server.says("teacher's code is").split([' ', ';']).nth(4).unwrap().into()
}

/// What a room that was started with [`SAVING`] has saved.
pub fn saved(folder: &Folder) -> Document {
    folder.open("out.toml")
}

/// A room that is started with these arguments, and its teacher, who has moved the tip to 2.
pub fn dragged(folder: &Folder, arguments: &str) -> (Process, Link) {
    let server = folder.serve(&format!("{arguments} --teacher-code {TEACHER}"));
    let mut teacher = try_join(&server.invitation().0, TEACHER, "Teacher").unwrap();
    move_tip(&mut teacher, 2.0);
    until([&mut teacher], |[teacher]| teacher.is_settled());
    (server, teacher)
}
