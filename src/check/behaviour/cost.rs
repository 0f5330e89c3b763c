//! The share of a function's points that an error costs under partial credit.

/// The function does its work, but has a wrong name, returns a wrong value, or the like.
pub const SLIP: f64 = 0.25;
/// It does its work, and changes the game too.
pub const SIDE_EFFECT: f64 = 0.5;
/// A new game has something of the last. With the missing greeting of a stub, nothing is left.
pub const NO_RESET: f64 = 1.0 - SLIP;
pub const ALL: f64 = 1.0;
