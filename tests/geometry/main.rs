//! Shapes and deformers in Rust, against reference vectors, closed forms and numerical derivatives.

mod cases;
mod colors;
mod deformers;
mod derivatives;
mod faults;
mod handles;
mod measure;
mod paths;
mod picking;
mod properties;
mod shapes;
mod vectors;
