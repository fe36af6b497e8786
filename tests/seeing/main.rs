//! What each person sees of the lesson in a full room. Pictures are kept in `target/tmp/seeing`.

mod board;
mod class;
mod fading;
mod places;
