//! The `lissom` program, run under both kinds of validation.

use super::{tool, wait_for};
use std::process::{Child, Command, ExitStatus};
use std::{fs::File, path::Path};

/// A running `lissom`. Dropping it kills it.
pub struct Program {
    name: String,
    child: Child,
}

impl Program {
    /// Its output goes to files that are named after it.
    pub fn start(name: &str, arguments: &[&str], adjust: impl FnOnce(&mut Command)) -> Self {
        Self::start_at(env!("CARGO_BIN_EXE_lissom").as_ref(), name, arguments, adjust)
    }

    /// Likewise, for a program that is built on the crate.
    pub fn start_at(
        path: &Path,
        name: &str,
        arguments: &[&str],
        adjust: impl FnOnce(&mut Command),
    ) -> Self {
        let folder = std::env::current_dir().unwrap();
        let mut command = Command::new(path);
        command
            .args(arguments)
            .env("LISSOM_VALIDATE", "1")
            .env("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation")
            .env("XR_CORE_VALIDATION_EXPORT_TYPE", "text")
            .env("XDG_CONFIG_HOME", &folder)
            .env("XDG_DATA_HOME", &folder)
            .env("XDG_STATE_HOME", &folder)
            .env("LISSOM_CACHE", &folder)
            .env("LISSOM_DIALOGS", "panel")
            .env_remove("LISSOM_LOG")
            .stdout(File::create(format!("{name}.out")).unwrap())
            .stderr(File::create(format!("{name}.err")).unwrap());
        adjust(&mut command);
        Self { name: name.into(), child: command.spawn().unwrap() }
    }

    /// A room on loopback that saves to `saved.toml`, with its address and its code.
    pub fn serve(scene: &str) -> (Self, [String; 2]) {
        let arguments = ["serve", scene, "--listen", "127.0.0.1:0", "--save", "saved.toml"];
        let mut server = Self::start("server", &arguments, |_| {});
        let door = wait_for("the room's address", || {
            server.assert_alive();
            let said = server.stdout();
            let (address, code) = said.split_once('\n')?.0.split_once(' ')?;
            Some([address.into(), code.into()])
        });
        (server, door)
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    pub fn stdout(&self) -> String {
        self.read("out")
    }

    pub fn stderr(&self) -> String {
        self.read("err")
    }

    #[track_caller]
    pub fn assert_alive(&mut self) {
        assert_eq!(self.child.try_wait().unwrap(), None, "{} has ended", self.name);
    }

    /// Waits for it to end by itself, and checks that validation had nothing to say.
    #[track_caller]
    pub fn end(&mut self) -> ExitStatus {
        let status = wait_for("the program to end", || self.child.try_wait().unwrap());
        let said = self.stdout() + &self.stderr();
        for fault in [
            "vulkan validation:",
            "[VALID_ERROR",
            "[VALID_WARN",
            "refused the bindings",
            "panicked",
        ] {
            assert!(!said.contains(fault), "{} said `{fault}`", self.name);
        }
        status
    }

    /// Presses Ctrl-C, which must end it in good order even if it arrives twice.
    #[track_caller]
    pub fn interrupt(&mut self) {
        self.assert_alive();
        tool("kill", &["-INT", &self.id(), &self.id()]);
        assert_eq!(self.end().code(), Some(0));
    }

    fn read(&self, stream: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(format!("{}.{stream}", self.name)).unwrap()).into()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let said = self.stdout() + &self.stderr();
            eprintln!("--- {} said:\n{}", self.name, said.chars().take(6000).collect::<String>());
        }
    }
}
