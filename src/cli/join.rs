//! `lissom join`.

use lissom::app::{Participant, Seat};
use lissom::net::{Code, Invitation, Link, Progress};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// HOST or HOST:PORT, as the projector shows it, or a lissom:// link.
    #[arg(value_name = "ADDR")]
    address: String,
    /// The room's code, or its teacher's. A link needs none.
    #[arg(allow_hyphen_values = true)]
    code: Option<Code>,
    #[command(flatten)]
    seat: Seat,
}

pub fn run(Args { address, code, seat }: Args) -> anyhow::Result<()> {
    let Some(code) = code.or_else(|| Some(Invitation::parse(&address)?.code)) else {
        anyhow::bail!(
            "the room's code is missing; type it after the address, as the host shows it"
        );
    };
    // A quick join says nothing.
    let mut told = Instant::now();
    let tell = |progress: Progress| {
        if told.elapsed() >= Duration::from_secs(1) {
            log::info!("{progress}");
            told = Instant::now();
        }
    };
    let link = Link::join(&address, &code, &seat.name(), tell)?;
    Ok(seat.take(Participant::new(link))?)
}
