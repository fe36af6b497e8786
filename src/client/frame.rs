//! What a client gives its shell.

use crate::avatar::Pose;
use crate::interact::Pulse;
use crate::scene::DrawList;
use std::sync::Arc;

/// What a device shows and does for one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// What to draw. Once it is dropped, its memory is used again.
    pub draw_list: Arc<DrawList>,
    /// Where the headset's play area is in the room.
    pub world_from_tracking: Pose,
    /// The window's viewpoint, which is a free camera while a headset is worn.
    pub desk_eye: Pose,
    /// For the left and right hand.
    pub haptics: [Option<Pulse>; 2],
    /// Whether a system has asked for the program to end.
    pub quit: bool,
}
