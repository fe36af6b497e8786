//! Lends the headset's panel this machine's disk, network and fonts.

use super::Participant;
use crate::interact::Command;
use crate::panel::Platform;

impl Participant {
    /// Runs a pass if one is due, and gives what the person asked for.
    pub(crate) fn lay_out_panel(&mut self) -> Vec<Command> {
        if !self.client.panel_is_open() {
            self.platform.stop_room_discovery();
        }
        match self.client.panel_is_due() {
            true => self.client.lay_out_panel(self.overview(), &mut self.platform),
            false => Vec::new(),
        }
    }
}
