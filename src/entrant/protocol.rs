//! What the host and a worker say to each other: one line of JSON each way.
//! `worker/mod.rs` and `confined/racket/main.rkt` answer it.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Fault, WireValue};
use crate::host::Compilation;
use crate::submission::SourceFile;
use crate::syntax::Location;

/// The most bytes of output that come back from one call. The rest is dropped.
const OUTPUT_LIMIT: usize = 1_000_000;

/// Adds to kept output, as far as [`OUTPUT_LIMIT`] allows, and returns the part that was kept.
pub fn keep_output<'a>(kept: &mut String, more: &'a str) -> &'a str {
    let more = &more[..more.floor_char_boundary(OUTPUT_LIMIT.saturating_sub(kept.len()))];
    kept.push_str(more);
    more
}

/// Carries requests to one worker, and its replies back. Dropping it ends the worker.
pub trait Transport {
    /// Sends a request that may take this much CPU time. The error is `Interrupted` if something else killed the worker.
    fn exchange(&mut self, request: Request, seconds: f64) -> io::Result<Response>;

    fn is_alive(&mut self) -> bool {
        true
    }

    /// The same transport, if another thread can take it over.
    fn into_send(self: Box<Self>) -> Option<Box<dyn Transport + Send>> {
        None
    }
}

/// The JSON of a [`Reply`].
pub type Response = Result<Vec<u8>, NoReply>;

/// Why a worker gave no reply, after about this much CPU time. It is of no more use.
pub struct NoReply {
    pub fault: Fault,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Comes first, and once. Gives a [`Form`] for each form of the first file.
    /// If it `counts_work`, which only Steel's worker does, that stands for CPU time from then on.
    Open {
        files: Vec<SourceFile>,
        library_folders: Vec<PathBuf>,
        memory_limit: usize,
        compilation: Compilation,
        counts_work: bool,
    },
    /// Forgets everything, then takes these steps whether they fail or not. `state` names the globals to watch.
    /// Gives a [`LoadReport`].
    Load { seed: u64, steps: Vec<Step>, state: Vec<String> },
    /// Evaluates one more form.
    Evaluate(Step),
    /// Evaluates the forms of a text that is no part of the program, and gives the last one's [`WireValue`].
    Text { text: String, seconds: f64 },
    /// Gives each [`super::Global`].
    Globals,
    /// Gives the [`State`].
    State,
    /// Restarts `random`.
    Reseed(u64),
    /// Gives a [`Reply`] for each call that it made. It stops after one that fails, or once `slice` seconds have passed.
    Calls { calls: Vec<Call>, slice: f64 },
}

/// A call of one of the program's functions, with its limit of CPU time.
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub function: String,
    pub arguments: Vec<WireValue>,
    pub seconds: f64,
    /// What `random` is restarted with first, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Whether the reply is to tell if the [`State`] changed. That is cheaper than asking for it twice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub watch: bool,
}

impl Call {
    pub fn new(function: &str, arguments: &[WireValue], seconds: f64) -> Call {
        Call { function: function.into(), arguments: arguments.into(), seconds, seed: None, watch: false }
    }
}

/// A form to evaluate, by its index, with its limit of CPU time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    pub form: usize,
    pub seconds: f64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LoadReport {
    /// The steps that failed.
    pub failures: Vec<(Step, Fault)>,
    /// Whether random numbers were drawn, so that another seed might give another result.
    pub used_random: bool,
    /// Earlier loads have leaked too much memory, so nothing was loaded.
    pub needs_restart: bool,
}

/// How a request or a call went.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reply<T = WireValue> {
    pub result: Result<T, Fault>,
    /// What the program printed, unfiltered.
    pub output: String,
    /// The CPU time that it took.
    pub seconds: f64,
    /// Whether a watched call left a [`State`] that is not `equal?` to the one that it found.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changed_state: bool,
}

impl<T> Reply<T> {
    pub(super) fn failed(fault: Fault, seconds: f64) -> Reply<T> {
        Reply { result: Err(fault), output: String::new(), seconds, changed_state: false }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Form {
    pub definition: bool,
    pub location: Option<Location>,
}

/// The values of the globals that the program `set!`s.
pub type State = BTreeMap<String, WireValue>;
