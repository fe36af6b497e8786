//! `lissom serve`.

use lissom::app::hosting::Flags;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io::Write, path::PathBuf, time::Duration};

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery].
    scene: Option<PathBuf>,
    #[command(flatten)]
    room: Flags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (interrupt, interrupted) = mpsc::channel();
    ctrlc::set_handler(move || _ = interrupt.send(()))?;
    let mut server = args.room.serve(args.scene.as_deref())?;
    // A room outlives whoever was reading its output.
    _ = writeln!(std::io::stdout(), "{}", server.invitation());
    let tell = |line: &str| _ = writeln!(std::io::stderr(), "{line}");
    for address in server.addresses().iter().skip(1) {
        tell(&format!("it is also at {address}"));
    }
    if args.room.teacher_code.is_none() {
        tell(&format!(
            "the teacher's code is {}; keep it off the projector",
            server.door().teacher_code
        ));
    }
    while server.is_running()
        && interrupted.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout)
    {
        server.notices().for_each(|line| tell(&line));
    }
    Ok(server.close()?)
}
