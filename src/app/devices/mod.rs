//! The threads that drive a headset and a window.
