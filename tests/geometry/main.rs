//! Shapes and deformers in Rust, against reference vectors, closed forms and numerical derivatives.

mod cases;
mod colors;
mod corners;
mod deformers;
mod derivatives;
mod faults;
mod handles;
mod measure;
mod paths;
mod picking;
mod profiles;
mod properties;
mod shapes;
mod shells;
mod sweeps;
mod vectors;
