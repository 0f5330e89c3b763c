//! How `(explain expression)` records the calls of the user's functions.
//!
//! Each runs on Steel, as a twin that reports to the natives here. The program still holds only the originals, so it
//! cannot tell. Once the tree is full, further calls run as they always do.

use std::rc::Rc;
use std::time::Duration;

use steel::SteelVal;

use super::call_tree::{CallTree, RecordedCall};
use super::context::{Compilation, Context, current};
use super::ir::GlobalCell;
use super::on_steel::SteelCall;
use super::value::{Closure, Procedure};
use super::{Exception, Fallible, Native, Value, natives, unmetered};
use crate::syntax::Span;

/// The most bytes that are shown of a value.
const VALUE_LENGTH: usize = 22;
const PART_NAMES: [&str; 4] = ["car", "cadr", "caddr", "cadddr"];
/// The page can stop a program only by ending its worker, which would lose the tree.
const TIME_IN_PAGE: Duration = Duration::from_secs(10);

pub const NATIVES: &[Native] = natives! {
    "%start-recording"(body: Value) => current().start_recording(body);
    "%stop-recording"() => current().stop_recording();
    "%recorded-calls"(first: usize, last: Option<usize>) => {
        let tree = current().call_tree.borrow().clone();
        let tree = tree.ok_or_else(|| Exception::plain("explain: give an expression first, as in (explain (f 1))"))?;
        tree.text(first, last).ok_or_else(|| Exception::plain(format!("explain: there is no call {first}")))?
    };

    "%record-arguments"(rest: &Value, fixed: &[Value]) => with_running_call(|call, variables| {
        call.arguments = fixed.iter().chain(rest.items()).take(8).map(|argument| shown(argument, variables)).collect();
    });
    "%record-clause"(start: usize, end: usize) => {
        with_running_call(|call, _| call.place = Span::new(call.place.source(), start..end))
    };
    "%record-result"(result: &Value) => {
        with_running_call(|call, variables| call.result = Some(shown(result, variables)));
        result
    };
};

pub struct Recording {
    /// The function of no arguments that is explained.
    body: Value,
    calls: Vec<RecordedCall>,
    /// The program's globals that hold no function.
    variables: Vec<Rc<GlobalCell>>,
}

impl Context {
    fn start_recording(&self, body: Value) {
        let namespace = self.namespace.borrow();
        let cells = namespace.expander.program_globals().filter_map(|global| namespace.cells.get(&global.number));
        let variables = cells.filter(|cell| !cell.get().is_some_and(|value| value.is::<&Procedure>()));
        let calls = unmetered(|| vec![RecordedCall::root()]);
        self.recording.replace(Some(Recording { body, calls, variables: variables.cloned().collect() }));
        if self.draws_call_trees.get() {
            self.limits.start_clock_for(Some(TIME_IN_PAGE));
        }
    }

    /// Keeps the tree, and gives the text to print.
    pub fn stop_recording(&self) -> String {
        let Some(recording) = self.recording.take() else { return String::new() };
        let tree = unmetered(|| Rc::new(CallTree::new(recording.calls)));
        unmetered(|| drop(self.call_tree.replace(Some(tree.clone()))));
        if self.draws_call_trees.get() {
            self.limits.start_clock();
            return String::new();
        }
        tree.text(0, None).unwrap_or_default()
    }

    /// Like [`Context::begin_closure_call`], while calls are being recorded.
    #[cold]
    pub fn begin_recorded_call(&self, function: &Value, closure: &Closure, call: &SteelCall) -> Fallible<SteelVal> {
        let mut recording = self.recording.borrow_mut();
        let Recording { body, calls, .. } = recording.as_mut().expect("the caller has looked");
        let caller = if function.is_eq(body) { Some(0) } else { self.frames.borrow().recorded_call() };
        let Some(mut index) = caller.filter(|&caller| RecordedCall::takes_more(calls, caller)) else {
            return self.begin_closure_call(function, closure, call, self.compilation.get());
        };
        let mut function = function.clone();
        let prototype = closure.prototype();
        if let (Some(recordable), Some(owner)) = (&prototype.recordable, &prototype.owner) {
            if let Some(mut lambda) = recordable.lambda.take().and_then(Rc::into_inner) {
                let mut namespace = self.namespace.borrow_mut();
                namespace.expander.add_recording(&mut lambda, &recordable.name);
                _ = recordable.twin.set(namespace.lower_function(owner, &lambda)?);
            }
            function = recordable.twin.get().cloned().unwrap_or(function);
            index = unmetered(|| RecordedCall::add(calls, index, owner, &recordable.name));
        }
        let closure = function.as_closure().expect("so is a twin");
        let callee = self.begin_closure_call(&function, closure, call, Compilation::Off)?;
        self.frames.borrow_mut().top_mut().recorded_call = Some(index);
        Ok(callee)
    }
}

/// A continuation may return to a twin after its recording has ended.
fn with_running_call(work: impl FnOnce(&mut RecordedCall, &[Rc<GlobalCell>])) {
    let context = current();
    if let Some(Recording { calls, variables, .. }) = &mut *context.recording.borrow_mut()
        && let Some(call) = context.frames.borrow().recorded_call().and_then(|index| calls.get_mut(index as usize))
    {
        unmetered(|| work(call, variables));
    }
}

/// The variable that holds a value, or else the value as it would be typed. A long part of a variable is named too.
fn shown(value: &Value, variables: &[Rc<GlobalCell>]) -> String {
    let text = value.brief_within(VALUE_LENGTH);
    for cell in variables.iter().filter(|_| value.has_parts()) {
        let (Some(whole), name) = (&*cell.value.borrow(), &cell.global.name) else { continue };
        let parts = whole.items().zip(PART_NAMES).chain(whole.as_pair().map(|(_, rest)| (rest, "cdr")));
        if whole.is_eq(value) {
            return name.to_string();
        } else if let Some((_, part)) = parts.filter(|_| text.ends_with('…')).find(|(part, _)| part.is_eq(value)) {
            return format!("({part} {name})");
        }
    }
    if value.is_pair_or_null() || value.as_symbol().is_some() { format!("'{text}") } else { text }
}
