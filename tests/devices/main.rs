//! The program with real devices: Monado as the OpenXR runtime, and Xvfb with a real pointer.
#![cfg(target_os = "linux")]

mod apps;
mod browsers;
mod coming_and_going;
mod course;
mod desk;
mod files;
mod first_scene;
mod hands;
mod mirror;
#[allow(dead_code)]
#[path = "../files/outside.rs"]
mod outside;
mod overload;
mod pacing;
mod panel;
#[allow(dead_code)]
#[path = "../net/peer.rs"]
mod peer;
mod projector;
mod reasons;
mod rig;
mod together;
#[path = "../../src/session/verifier.rs"]
mod verifier;

const ANY_PORT: &str = "127.0.0.1:0";
