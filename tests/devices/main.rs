//! The program with real devices: Monado as the OpenXR runtime, and Xvfb with a real pointer.
#![cfg(target_os = "linux")]

mod apps;
mod browsers;
mod coming_and_going;
mod desk;
mod hands;
mod mirror;
mod overload;
mod reasons;
mod rig;
mod together;
