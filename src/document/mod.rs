//! What a scene file says and a room shares.
