//! The `join` command.

use super::{Error, Participant, Result, Seat, hosting::Recovery};
use crate::net::{Code, Invitation, Progress};
use std::time::{Duration, Instant};

/// The arguments of `join`.
#[derive(clap::Args)]
pub struct Join {
    /// The room's link, or HOST or HOST:PORT, as the projector shows it.
    #[arg(value_name = "ADDR")]
    address: String,
    /// The room's code, or its teacher's. A link needs none.
    #[arg(allow_hyphen_values = true)]
    code: Option<Code>,
    #[command(flatten)]
    pub(super) seat: Seat,
}

impl Join {
    /// Joins, and takes part until the person leaves.
    pub fn run(&self) -> Result {
        self.seat.take(self.enter()?)
    }

    pub(super) fn enter(&self) -> Result<Participant> {
        const NO_CODE: &str =
            "the room's code is missing; type it after the address, as the host shows it";
        let whole = Invitation::parse(&self.address);
        let address = whole.as_ref().map_or(&self.address, |whole| &whole.address);
        let code = self.code.as_ref().or(whole.as_ref().map(|whole| &whole.code));
        let code = code.ok_or_else(|| Error::Arguments(NO_CODE.into()))?;
        // A quick join says nothing.
        let mut told = Instant::now();
        let tell = |progress: Progress| {
            if told.elapsed() >= Duration::from_secs(1) {
                log::info!("{progress}");
                told = Instant::now();
            }
        };
        let mut participant =
            Participant::new(super::join_as((address, false), code, &self.seat.name(), tell)?);
        participant.recover_to(Recovery::of("joined".as_ref()));
        Ok(participant)
    }
}
