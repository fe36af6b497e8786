//! `lissom serve`.

use lissom::app::hosting::Flags;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{io::Write, path::PathBuf, time::Duration};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery].
    scene: Option<PathBuf>,
    #[command(flatten)]
    room: Flags,
}

const EXAMPLES: &str = "\
Examples:
  lissom serve hose --save monday.toml           host a lesson, or resume it
  lissom serve hose --save monday.toml --fresh   back that up and start over
  lissom serve pipes.toml --listen 7458          a second room on one machine";

pub fn run(args: Args) -> anyhow::Result<()> {
    let interrupted = interrupts()?;
    // Each joiner by TCP takes one, and macOS starts with 256.
    _ = rlimit::increase_nofile_limit(4096);
    let mut room = args.room.serve(args.scene.as_deref())?;
    // A room outlives whoever was reading its output.
    _ = writeln!(std::io::stdout(), "{}", room.server.invitation());
    let tell = |line: &str| _ = writeln!(std::io::stderr(), "{line}");
    tell(&format!("the class types: lissom join {}", room.server.invitation()));
    for address in room.server.addresses().iter().skip(1) {
        tell(&format!("it is also at {address}"));
    }
    if args.room.teacher_code.is_none() {
        let code = &room.server.door().teacher_code;
        tell(&format!("the teacher's code is {code}; keep it off the projector"));
    }
    if args.room.save.is_none() {
        tell("nothing is being saved; add --save FILE to keep the class's work");
    }
    while room.server.is_running()
        && interrupted.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout)
    {
        room.news().iter().for_each(|line| tell(line));
    }
    room.server.close()?;
    args.room.save.inspect(|save| tell(&format!("saved `{}`", save.display())));
    Ok(())
}

/// Ctrl-C, `kill` and a terminal that closes all end the room in good order.
fn interrupts() -> anyhow::Result<Receiver<()>> {
    let (interrupt, interrupted) = mpsc::channel();
    let handler = move || _ = interrupt.send(());
    if ctrlc::try_set_handler(handler.clone()).is_err() {
        // One of them was being ignored. Under `nohup` that is the hang-up, which must stay so.
        #[cfg(unix)]
        if !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
            nix::sys::signal::SigSet::from(nix::sys::signal::SIGHUP).thread_block()?;
        }
        ctrlc::set_handler(handler)?;
    }
    Ok(interrupted)
}
