//! An OpenXR headset and its hands.
