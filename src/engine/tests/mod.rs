//! Each shortcut against a naive twin. The public interface is tested in `tests/engine`.

mod naive;
mod proofs;
mod shortcuts;
mod tables;
