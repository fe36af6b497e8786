//! Draws a draw list into any target.
