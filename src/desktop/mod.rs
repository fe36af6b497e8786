//! A window, a mouse and a keyboard.
