//! Cuts a coarse mesh finely enough to bend.
