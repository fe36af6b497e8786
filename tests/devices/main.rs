//! The program under Monado and Xvfb.
