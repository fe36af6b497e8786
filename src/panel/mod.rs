//! The panel beside the scene: an overview goes in, and commands come out.
