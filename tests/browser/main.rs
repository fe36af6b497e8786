//! The browser client, in real browsers.

mod class;
#[path = "../scene/models/creature.rs"]
mod creature;
mod desk;
mod files;
mod headset;
mod lan;
mod lessons;
mod network;
mod page;
mod phone;
mod rig;
#[path = "../files/support.rs"]
#[allow(dead_code, reason = "the files suite uses the rest")]
mod support;
mod widgets;
