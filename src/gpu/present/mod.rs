//! Window surfaces and their swapchains.
