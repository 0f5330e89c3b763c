//! The state of one interpreter.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::mem;
use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::call_tree::CallTree;
use super::calls::PendingCall;
use super::frames::Frames;
use super::ir::GlobalCell;
use super::limits::{IN_FORCE, Limits};
use super::namespace::Namespace;
use super::on_steel::SteelMachine;
use super::ports::{Incoming, Input, InputPort, OutputPort};
use super::profile::{Measurement, Profile};
use super::recording::Recording;
use super::register_machine::RegisterMachine;
use super::value::{Heap, MaybeSite};
use super::{Console, Exception, Fallible, Interrupter, Object, Value, unmetered};
use crate::syntax::{Datum, Diagnostic, Program, Source, Span, with_stack};

/// Which functions are compiled to run faster than on Steel alone. Nothing but their speed depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Compilation {
    /// None: everything runs on Steel
    Off,
    /// Those that are called often, and what they call
    #[default]
    Hot,
    /// Every function, at its first call
    All,
}

pub struct Context {
    pub namespace: Rc<RefCell<Namespace>>,
    pub steel: Rc<SteelMachine>,
    /// It is borrowed while compiled code runs, so nothing can discard that code meanwhile.
    pub register_machine: RefCell<RegisterMachine>,
    pub compilation: Cell<Compilation>,
    pub profile: Rc<Profile>,
    /// What `explain` is recording, and what it recorded last.
    pub recording: RefCell<Option<Recording>>,
    pub call_tree: RefCell<Option<Rc<CallTree>>>,
    /// Whether the host shows such a tree, which is then not printed.
    pub draws_call_trees: Cell<bool>,
    pub limits: Rc<Limits>,
    pub heap: RefCell<Heap>,
    pub frames: RefCell<Frames>,
    pub pending: RefCell<PendingCall>,
    /// The generator that picks where Steel's stack is cut.
    pub cutting_state: Cell<u32>,
    /// The host's primitive that Steel is about to call.
    pub primitive: Cell<Option<Value>>,
    /// The user's latest call of a function that is not the user's, other than a native that it names.
    pub last_library_call: RefCell<MaybeSite>,
    /// The top-level form that is running, which gets the blame when no call of the user's does.
    pub form: RefCell<Span>,
    /// The last file that was loaded from outside any file.
    pub last_file: RefCell<Option<PathBuf>>,
    pub console: RefCell<Box<dyn Console>>,
    pub standard_input: RefCell<Input>,
    /// Whether standard output stands at the start of a line.
    pub at_line_start: Cell<bool>,
    pub current_output: RefCell<Value>,
    pub current_input: RefCell<Value>,
    pub random_state: Cell<u64>,
    /// What the natives of its extension know about this interpreter.
    pub extension_state: OnceCell<Box<dyn Any>>,
}

thread_local! {
    /// Steel calls a native through a plain function pointer, with nothing but its arguments.
    static CURRENT: RefCell<Option<Rc<Context>>> = const { RefCell::new(None) };
}

/// The context of the interpreter that is running on this thread.
#[inline]
pub fn current() -> Rc<Context> {
    CURRENT.with_borrow(Option::clone).expect("natives run only inside an interpreter")
}

/// The same, without the cost of a count.
#[inline(always)]
pub fn with_current<T>(work: impl FnOnce(&Context) -> T) -> T {
    CURRENT.with_borrow(|current| work(current.as_ref().expect("natives run only inside an interpreter")))
}

/// The running program's interrupter.
pub fn interrupter() -> Interrupter {
    current().limits.interrupter.clone()
}

/// Uses what [`super::Interpreter::set_extension_state`] gave the running interpreter. `work` must run no Scheme.
#[inline(always)]
pub fn with_extension_state<S: Any, T>(work: impl FnOnce(&S) -> T) -> T {
    with_current(|context| {
        let state = context.extension_state.get().and_then(|state| state.downcast_ref());
        work(state.expect("an extension's natives run only where its state has been set"))
    })
}

/// Uses the running program's console, whose buffers are not the program's to pay for.
pub fn with_console<T>(work: impl FnOnce(&mut dyn Console) -> T) -> T {
    unmetered(|| work(current().console.borrow_mut().as_mut()))
}

/// The running program's `(random limit)`.
pub fn random_below(limit: u64) -> u64 {
    ((u128::from(current().next_random()) * u128::from(limit)) >> 64) as u64
}

/// Reads the file that the running program means by a name.
pub fn read_source(name: &str) -> Fallible<Rc<Source>> {
    let context = current();
    Ok(context.namespace.borrow().expander.files.read_for(&context.blamed_span(), name)?)
}

impl Context {
    /// Runs `work` as the thread's interpreter, and at its expense.
    pub fn enter<T>(self: &Rc<Self>, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let outer_limits = IN_FORCE.replace(Some(self.limits.clone()));
        self.heap.borrow_mut().swap_with_current();
        let result = self.limits.meter(|| with_stack(work));
        self.heap.borrow_mut().swap_with_current();
        IN_FORCE.set(outer_limits);
        CURRENT.set(outer);
        result
    }

    /// SplitMix64, which is short enough for the Racket worker to compute the same numbers.
    pub fn next_random(&self) -> u64 {
        self.random_state.set(self.random_state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mixed = self.random_state.get();
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// The user's text that the running built-in works for.
    pub fn blamed_span(&self) -> Span {
        match &*self.last_library_call.borrow() {
            Some(site) => site.span.clone(),
            None => self.form.borrow().clone(),
        }
    }

    /// A function of no arguments that runs a top-level form.
    pub fn lower(&self, form: &Datum) -> Fallible {
        if !form.span.is_library() {
            self.form.replace(form.span.clone());
            self.last_library_call.take();
        }
        self.register_machine.borrow_mut().tidy();
        self.change_namespace(|namespace| namespace.lower(form))
    }

    pub fn define(&self, cell: &GlobalCell, value: Value) {
        let mut machine = self.register_machine.borrow_mut();
        if cell.invalidate() {
            machine.discard_code();
        } else if cell.get().as_ref().and_then(Value::as_closure).is_some_and(|old| machine.has_compiled(old)) {
            machine.dead_functions += 1;
        }
        cell.define(value);
    }

    /// Discards the compiled code if `change` invalidates a global that it relies on.
    pub fn change_namespace<T>(&self, change: impl FnOnce(&mut Namespace) -> T) -> T {
        let mut namespace = self.namespace.borrow_mut();
        let result = change(&mut namespace);
        if mem::take(&mut namespace.has_stale_code) {
            self.register_machine.borrow_mut().discard_code();
        }
        result
    }

    /// Compiled code counts calls only if it was compiled while a profile was being taken.
    pub fn start_profile(&self) -> Fallible<()> {
        if self.profile.is_on() {
            return Err(Exception::plain("profile: one is already being taken"));
        }
        self.register_machine.borrow_mut().discard_code();
        self.profile.start();
        Ok(())
    }

    pub fn stop_profile(&self) -> Option<Measurement> {
        self.profile.stop().inspect(|_| self.register_machine.borrow_mut().discard_code())
    }

    pub fn write(&self, port: &OutputPort, text: &str) -> Fallible<()> {
        match port {
            OutputPort::Standard => {
                if !text.is_empty() {
                    self.at_line_start.set(text.ends_with('\n'));
                }
                unmetered(|| self.console.borrow_mut().write(text))?;
            }
            OutputPort::Error => unmetered(|| self.console.borrow_mut().write_error(text))?,
            OutputPort::Text(buffer) => buffer.borrow_mut().push_str(text),
        }
        Ok(())
    }

    /// Reads a program, announces its definitions and gives its warnings.
    pub fn prepare(&self, source: &Rc<Source>) -> Fallible<Program> {
        let program = Program::read(source)?;
        self.announce(&program.forms, program.warnings())?;
        Ok(program)
    }

    /// Declares what the forms define, and gives these warnings and any about that.
    pub fn announce(&self, forms: &[Datum], mut warnings: Vec<Diagnostic>) -> Fallible<()> {
        warnings.extend(self.namespace.borrow_mut().expander.declare(forms));
        for warning in warnings {
            self.write(&OutputPort::Error, &format!("warning: {warning}\n"))?;
        }
        Ok(())
    }

    pub fn read<T>(&self, port: &InputPort, read: impl FnOnce(&mut Incoming) -> std::io::Result<T>) -> Fallible<T> {
        let mut console = self.console.borrow_mut();
        let (input, console) = match port {
            InputPort::Standard => (&self.standard_input, Some(console.as_mut() as &mut dyn Console)),
            InputPort::Text(input) => (input, None),
        };
        let is_screen = console.as_ref().is_some_and(|console| console.is_screen());
        let mut incoming = Incoming { input: &mut input.borrow_mut(), console, failure: None, has_waited: false };
        let outcome = read(&mut incoming);
        if is_screen && incoming.has_waited {
            self.at_line_start.set(true);
        }
        Ok(outcome?)
    }

    pub fn restore_ports(&self) {
        self.current_output.replace(Object::Output(OutputPort::Standard).into());
        self.current_input.replace(Object::Input(Box::new(InputPort::Standard)).into());
    }
}
