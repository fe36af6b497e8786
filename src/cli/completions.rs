//! `lissom completions`.

use clap_complete::Shell;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that is to read the script.
    #[arg(ignore_case = true)]
    shell: Shell,
}

const EXAMPLES: &str = "\
Add the line for your shell to its start-up file:
  source <(lissom completions bash)                                  ~/.bashrc
  source <(lissom completions zsh)                                   ~/.zshrc, after compinit
  lissom completions fish | source                                   ~/.config/fish/config.fish
  lissom completions powershell | Out-String | Invoke-Expression     $PROFILE";

pub fn run(args: Args, mut program: clap::Command) -> anyhow::Result<()> {
    // The generator panics if it cannot write, as when the reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "lissom", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
