//! `qubic match` and `qubic tournament`, as their users run them.

/// Makes a test for each runtime out of functions that take the runtime's name.
macro_rules! under_both_runtimes {
    ($($test:ident),* $(,)?) => {
        mod steel {
            $(#[test] fn $test() { super::$test("steel") })*
        }
        mod racket {
            $(#[test] #[ignore = "needs Racket"] fn $test() { super::$test("racket") })*
        }
    };
}

mod anonymity;
mod boards;
mod changes;
mod class;
mod confinement;
mod entrants;
mod fairness;
mod faults;
#[cfg(target_os = "linux")]
mod installation;
mod journal;
mod matches;
mod page;
mod playoff;
mod results;
mod watching;
