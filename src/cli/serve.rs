//! `lissom serve`.

use lissom::app::hosting::{self, Flags};
use lissom::app::interrupt;
use std::{io::Write, path::PathBuf, time::Duration};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene file, a model file or a lesson's name [default: the gallery]. Several are the steps of one lesson.
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    room: Flags,
}

const EXAMPLES: &str = "\
Examples:
  lissom serve hose --save monday.toml           host a lesson, or resume it
  lissom serve hose --save monday.toml --fresh   back that up and start over
  lissom serve one.toml two.toml                 a lesson with a step for each file
  lissom serve pipes.toml --listen 7458          a second room on one machine
  lissom serve --cert chain.pem --key key.pem    a public server, with a real certificate";

pub fn run(args: Args) -> anyhow::Result<()> {
    interrupt::catch();
    let mut room = args.room.serve_all(&args.scenes)?;
    hosting::announce(&room.server);
    let tell = |line: &str| _ = writeln!(std::io::stderr(), "{line}");
    let public = args.room.public_url.as_ref().and(room.server.web_link());
    let way_in = public.map_or(room.server.invitation().to_string(), |link| format!("\"{link}\""));
    tell(&format!("the class types: lissom join {way_in}"));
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
    while room.server.is_running() && !interrupt::requested() {
        room.poll().iter().for_each(|line| tell(line));
        std::thread::sleep(Duration::from_millis(100));
    }
    let closed = room.server.close();
    room.poll().iter().for_each(|line| tell(line));
    closed?;
    args.room.save.inspect(|save| tell(&format!("saved `{}`", save.display())));
    Ok(())
}
