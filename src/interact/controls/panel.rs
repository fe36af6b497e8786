//! What a headset's panel and its hints ask of the controls.

use super::Controls;
use crate::interact::PanelSurface;

impl Controls {
    pub fn panel(&self) -> &PanelSurface {
        &self.headset.panel
    }

    pub fn panel_mut(&mut self) -> &mut PanelSurface {
        &mut self.headset.panel
    }

    /// Whether either hand is grabbing, or using the tool.
    pub fn is_busy(&self) -> bool {
        self.interactors.iter().any(|interactor| !interactor.is_idle())
    }
}
