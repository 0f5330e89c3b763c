//! What the host and a worker say to each other: one line of JSON each way.
//! `worker/mod.rs` and `confined/racket/main.rkt` answer it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Fault, WireValue};
use crate::host::Compilation;
use crate::submission::SourceFile;
use crate::syntax::{Arity, Location};

/// The most bytes of output that come back from one request. The rest is dropped.
const OUTPUT_LIMIT: usize = 1_000_000;

/// Adds to kept output, as far as [`OUTPUT_LIMIT`] allows, and returns the part that was kept.
pub fn keep_output<'a>(kept: &mut String, more: &'a str) -> &'a str {
    let more = &more[..more.floor_char_boundary(OUTPUT_LIMIT.saturating_sub(kept.len()))];
    kept.push_str(more);
    more
}

/// A request with the CPU time that it may take.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub request: Request,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    /// Comes first, and once. Gives a [`Form`] for each form of the first file.
    Open {
        files: Vec<SourceFile>,
        library_folders: Vec<PathBuf>,
        memory_limit: usize,
        compilation: Compilation,
    },
    /// Forgets everything, then takes these steps whether they fail or not. `state` names the globals to watch.
    /// Gives a [`LoadReport`].
    Load {
        seed: u64,
        steps: Vec<Step>,
        state: Vec<String>,
    },
    Evaluate {
        form: usize,
    },
    /// Gives each [`Global`].
    Globals,
    /// Gives the [`State`].
    State,
    Reseed {
        seed: u64,
    },
    /// Gives what it [`Returned`].
    Call {
        function: String,
        arguments: Vec<WireValue>,
        watch: bool,
    },
    /// Gives a [`Reply`] for each call that it made. It stops after one that fails, or once `slice` seconds have passed.
    Batch {
        calls: Vec<BatchedCall>,
        slice: f64,
    },
}

/// One of several calls that travel together, with its own limit of CPU time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BatchedCall {
    pub function: String,
    pub arguments: Vec<WireValue>,
    pub seconds: f64,
    /// What `random` is restarted with first, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

/// A form to evaluate, by its index.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    pub form: usize,
    pub seconds: f64,
}

/// What happened in a load.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LoadReport {
    /// The steps that failed, each with its form's index.
    pub failures: Vec<(usize, Fault)>,
    /// Whether random numbers were drawn, so that it might go otherwise with another seed.
    pub has_drawn: bool,
    /// Earlier loads have left memory behind, so nothing was loaded and another worker must take over.
    pub is_worn: bool,
}

/// How a request went.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply<T = WireValue> {
    pub result: Result<T, Fault>,
    /// What the program printed, unfiltered.
    pub output: String,
    /// The CPU time that it took.
    pub seconds: f64,
}

impl<T> Reply<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reply<U> {
        Reply { result: self.result.map(convert), output: self.output, seconds: self.seconds }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Form {
    pub definition: bool,
    pub location: Option<Location>,
}

/// A name that the program defines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Global {
    pub name: String,
    /// `None` unless it is a function.
    pub arity: Option<Arity>,
    /// Whether some `set!` names it.
    pub assigned: bool,
    pub line: Option<usize>,
}

/// The values of the globals that the program `set!`s.
pub type State = BTreeMap<String, WireValue>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Returned {
    pub value: WireValue,
    /// Whether the call left a [`State`] that is not `equal?` to the one that it found.
    pub changed_state: bool,
}
