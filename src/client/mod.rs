//! One person's frame: input and the time go in, and a draw list comes out.
