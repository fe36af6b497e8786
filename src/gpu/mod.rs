//! A safe shell over Vulkan, surfaces included.

pub mod present;
