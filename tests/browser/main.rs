//! The browser client, in real browsers.

mod class;
mod desk;
mod files;
mod headset;
mod lan;
mod lessons;
mod network;
mod page;
mod rig;
mod widgets;
