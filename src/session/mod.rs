//! One person's connection to a room, with no socket, thread or clock.
