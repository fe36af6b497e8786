//! Locks and shared state: the real authority and replicas, in virtual time.

mod callbacks;
mod class;
mod class_model;
mod class_storm;
mod direct;
mod exercises;
mod faults;
mod fuzzed;
mod golden;
mod guards;
mod locks;
mod model;
mod motion;
mod observed;
mod rejoin;
mod rights;
mod scene;
mod sessions;
mod sim;
mod storm;
mod teacher;
