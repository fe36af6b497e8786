//! Scenes, models and images, to and from bytes.
