//! The `lissom` program: arguments and messages.

mod bake;
mod bots;
mod check;
mod completions;
mod doctor;
mod export;
mod lessons;
mod new;
mod render;
mod run;
mod schema;
mod serve;

use clap::{CommandFactory, Parser, Subcommand};
use lissom::app::values;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// Real-time VR scenes whose shapes bend in your hands, and in everyone else's.
#[derive(Parser)]
#[command(name = "lissom", version, after_help = EXAMPLES)]
struct Program {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  lissom run                          open the gallery
  lissom run pipe.glb                 bend a model of your own
  lissom run hose --host              share a lesson; the window shows what to type
  lissom join 192.168.1.20 k7m-2pq    join it
  lissom render scene.toml -o a.png   hand in a picture";

#[derive(Subcommand)]
enum Command {
    /// Opens a scene in a headset or a window, alone or as its host.
    Run(run::Args),
    /// Joins someone else's room.
    Join(lissom::app::Join),
    /// Hosts a room with no window, and prints its address and code.
    Serve(serve::Args),
    /// Joins a room with people who move and drag by themselves, to try it under load.
    Bots(bots::Args),
    /// Writes each student's scene and picture from a saved room, and a table of the class.
    Collect(lissom::app::Collect),
    /// Draws a scene into a PNG file.
    Render(render::Args),
    /// Writes a scene, as it is deformed, to a GLB, OBJ, STL or 3MF file, or to a web page.
    Export(export::Args),
    /// Writes a pattern to a PNG file, as colours, heights or a normal map.
    Bake(bake::Args),
    /// Reads a scene and says what is wrong with it, if anything.
    Check(check::Args),
    /// Writes a commented scene file to start from.
    New(new::Args),
    /// Prints a JSON Schema for scene files, from which editors complete and explain keys.
    Schema(schema::Args),
    /// Prints a script that lets a shell complete commands and flags.
    Completions(completions::Args),
    /// Lists the built-in lessons, or prints the scene file of one.
    Lessons(lessons::Args),
    /// Says what this machine can do, and how to mend what it cannot.
    Doctor,
}

fn main() -> ExitCode {
    let command = Program::parse().command;
    lissom::app::log_to_stderr();
    // Only these draw against the clock, where a pipeline that is compiled again is seen to be late.
    if matches!(command, Command::Run(_) | Command::Join(_))
        && let Some(cache) = dirs::cache_dir()
    {
        lissom::gpu::keep_pipelines_in(cache.join("lissom"));
    }
    let result = match command {
        Command::Run(args) => run::run(args),
        Command::Join(args) => args.run().map_err(Into::into),
        Command::Collect(args) => args.run().map_err(Into::into),
        Command::Render(args) => render::run(args),
        Command::Export(args) => export::run(args),
        Command::Bake(args) => bake::run(args),
        Command::Check(args) => check::run(args),
        Command::New(args) => new::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args, Program::command()),
        Command::Serve(args) => serve::run(args),
        Command::Bots(args) => bots::run(args),
        Command::Lessons(args) => lessons::run(args),
        Command::Doctor => doctor::run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    // Whoever closed our output, as `head` does, has read all that they wanted.
    if error.downcast_ref::<std::io::Error>().is_some_and(|e| e.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    _ = writeln!(std::io::stderr(), "{error}");
    ExitCode::FAILURE
}
