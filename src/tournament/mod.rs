//! From submissions to standings: admission, refereed games, and the journal's format.
//!
//! Each step here does one entry or one game on the calling thread. The caller decides how many run at once.

mod admitted_program;
mod anonymity;
mod built_in;
mod competitor;
mod event;
mod field;
pub mod journal;
mod match_review;
mod match_score;
mod opening;
mod playoff;
mod pool;
mod program_seat;
mod publication;
mod record;
mod referee;
mod reproduction;
mod review;
mod schedule;
mod seat;
mod settings;
mod showcase;
mod signature;
mod slip;
mod standings;
mod watch;

pub use built_in::{BUILT_IN, BuiltIn, NoSuchBuiltIn};
pub use competitor::Competitor;
pub use event::Tournament;
pub use field::{Admission, Bar, Entry, Exclusion, Field};
pub use match_review::MatchReview;
pub use match_score::repeats;
pub use opening::longest_opening;
pub use playoff::{PLAYOFF_RULE, Playoff, Seeded, Tie};
pub use pool::Pool;
pub use record::{Forfeit, MoveStats, Reason, Record};
pub use schedule::{Fixture, game_count};
pub use seat::{Seat, SeatError};
pub use settings::Settings;
pub use slip::Slip;
pub use standings::{Standing, TIE_BREAK};
pub use watch::Screen;
#[cfg(feature = "cli")]
pub use {field::EntryKind, match_review::Loss, playoff::Round};
