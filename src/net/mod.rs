//! Sockets for a room.
