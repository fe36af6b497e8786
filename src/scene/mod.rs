//! The hecs world and its systems, which end in a draw list.
