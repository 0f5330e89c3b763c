//! The state of one interpreter, which natives reach through their thread.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use steel::SteelErr;
use steel::rerrs::ErrorKind as SteelErrorKind;

use super::compiler::Compiler;
use super::frames::Frames;
use super::ir::{GlobalCell, Prototype, Site};
use super::limits::{self, Quotas};
use super::lower::{Globals, cell_of, lower};
use super::machine::SteelCode;
use super::ports::{Incoming, Input, InputPort, OutputPort};
use super::profile::{Measurement, Profile};
use super::value::Anchors;
use super::{Console, Exception, Fallible, Interrupter, Object, Value, unmetered};
use crate::syntax::{Datum, Diagnostic, Expander, Files, Global, Program, Source, Span, with_stack};

pub struct Context {
    pub expander: RefCell<Expander>,
    pub globals: RefCell<Globals>,
    pub steel: Rc<SteelCode>,
    pub compiler: Compiler,
    pub profile: Profile,
    pub limits: Quotas,
    pub anchors: RefCell<Anchors>,
    pub frames: RefCell<Frames>,
    /// The host's primitive that Steel is about to call.
    pub primitive: Cell<Option<Value>>,
    /// The user's latest call of a function that is not the user's, other than a native that it names.
    pub last_call: RefCell<Option<Rc<Site>>>,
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
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Context>>> = const { RefCell::new(None) };
    /// The exception that a Steel error in flight stands for.
    static THROWN: Cell<Option<Exception>> = const { Cell::new(None) };
}

/// The context of the interpreter that is running on this thread.
#[inline]
pub fn current() -> Rc<Context> {
    CURRENT.with_borrow(Option::clone).expect("natives run only inside an interpreter")
}

/// Steel's errors carry only text, so the exception travels beside one.
#[cold]
pub fn throw(exception: Exception) -> SteelErr {
    THROWN.set(Some(exception));
    SteelErr::new(SteelErrorKind::ContractViolation, String::new())
}

pub fn take_thrown() -> Option<Exception> {
    THROWN.take()
}

/// Counts a step of work, and now and then fails if the program is to stop. A native that loops for long calls it too.
#[inline]
pub fn tick() -> Fallible<()> {
    if limits::burn(1) { poll() } else { Ok(()) }
}

/// Fails if the program is to stop.
#[cold]
pub fn poll() -> Fallible<()> {
    CURRENT.with_borrow(Option::clone).map_or(Ok(()), |context| context.limits.check())
}

/// The running program's interrupter.
pub fn interrupter() -> Interrupter {
    current().limits.interrupter.clone()
}

/// Uses the running program's console, whose buffers are not the program's to pay for.
pub fn with_console<T>(work: impl FnOnce(&mut dyn Console) -> T) -> T {
    unmetered(|| work(current().console.borrow_mut().as_mut()))
}

/// The running program's `(random limit)`.
pub fn random_below(limit: u64) -> u64 {
    ((u128::from(current().next_random()) * u128::from(limit)) >> 64) as u64
}

impl Context {
    /// Runs `work` as the thread's interpreter, and at its expense.
    pub fn enter<T>(self: &Rc<Self>, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        self.anchors.borrow_mut().swap_with_current();
        let result = self.limits.charge(|| with_stack(work));
        self.anchors.borrow_mut().swap_with_current();
        CURRENT.set(outer);
        result
    }

    /// A host can pass any value to any interpreter, but a function needs the globals and the machine of its own.
    #[inline]
    pub fn check_home(&self, prototype: &Prototype) -> Fallible<()> {
        let is_home = prototype.interpreter == self.globals.borrow().interpreter;
        if is_home { Ok(()) } else { Err(Exception::plain("this function belongs to another interpreter")) }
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
        self.last_call.borrow().as_ref().map_or_else(|| self.form.borrow().clone(), |site| site.span.clone())
    }

    /// A function of no arguments that runs a top-level form.
    pub fn lower(&self, form: &Datum) -> Fallible {
        if !form.span.is_library() {
            self.form.replace(form.span.clone());
            self.last_call.take();
        }
        let mut expander = self.expander.borrow_mut();
        let expression = expander.expand(form)?;
        let mut globals = self.globals.borrow_mut();
        let function = lower(&expression, &mut globals, &mut expander);
        if std::mem::take(&mut globals.has_stale_code) {
            self.compiler.discard_code();
        }
        function
    }

    /// Defines a global from outside the program.
    pub fn define_global(&self, global: &Rc<Global>, value: Value) -> Fallible<()> {
        let cell = cell_of(global, &mut self.globals.borrow_mut(), &mut self.expander.borrow_mut());
        cell.map(|cell| self.define(&cell, value))
    }

    pub fn define(&self, cell: &GlobalCell, value: Value) {
        if cell.stop_reliance() {
            self.compiler.discard_code();
        } else if cell
            .get()
            .as_ref()
            .and_then(Value::as_closure)
            .is_some_and(|old| old.prototype().entry.get().is_some())
        {
            self.compiler.note_disuse();
        }
        cell.define(value);
    }

    /// Compiled code counts calls only if it was compiled while a profile was being taken.
    pub fn start_profile(&self) {
        self.compiler.discard_code();
        self.profile.start();
    }

    pub fn stop_profile(&self) -> Option<Measurement> {
        self.profile.stop().inspect(|_| self.compiler.discard_code())
    }

    pub fn write(&self, port: &OutputPort, text: &str) -> Fallible<()> {
        match port {
            OutputPort::Standard => {
                text.chars().next_back().inspect(|last| self.at_line_start.set(*last == '\n'));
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
        warnings.extend(self.expander.borrow_mut().declare(forms));
        warnings.iter().try_for_each(|warning| self.write(&OutputPort::Error, &format!("warning: {warning}\n")))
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
