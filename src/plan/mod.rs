//! Turns a draw list and two eyes into a frame plan, which a back end only executes.
