//! Workers share no memory, so each opens its own copy of a tournament: one keeps the score, and the rest play.

use std::cell::RefCell;
use std::io;

use qubic::workflow::classroom::{Contest, Terms};
use qubic::workflow::{Enrolled, Error, Files, Pairing, Pool, Record};

type Guard = Box<dyn FnMut() -> Option<String>>;

thread_local! {
    static CONTEST: RefCell<Option<Contest>> = const { RefCell::new(None) };
    /// That of the game under way.
    static GUARD: RefCell<Option<Guard>> = const { RefCell::new(None) };
}

/// Gives the names of those who play.
pub fn open(files: &mut Files, terms: Terms, entries: Vec<Enrolled>, keeps_score: bool) -> Result<Vec<String>, Error> {
    let guard = || GUARD.with_borrow_mut(|guard| guard.as_mut()?());
    CONTEST.set(Some(Contest::open(files, terms, entries, keeps_score, guard)?));
    Ok(with(|contest| contest.event.names()))
}

pub fn with<T>(work: impl FnOnce(&mut Contest) -> T) -> T {
    CONTEST.with_borrow_mut(|contest| work(contest.as_mut().expect("the page opens a tournament first")))
}

/// `on_call` hears the number of each call of a program. `crash` is the one that has ended an earlier worker, and why.
pub fn play(
    pairing: &Pairing,
    on_call: Option<impl Fn(usize) + 'static>,
    mut crash: Option<(usize, String)>,
) -> io::Result<Record> {
    let mut calls = 0;
    GUARD.set(Some(Box::new(move || {
        calls += 1;
        on_call.as_ref()?(calls);
        crash.take_if(|(call, _)| *call == calls).map(|(_, why)| why)
    })));
    with(|contest| contest.event.play(pairing, &Pool::new(1), None))
}

pub fn file(files: &mut Files) -> Result<(), Error> {
    CONTEST.with_borrow(|contest| Contest::file(contest.as_ref(), files))
}
