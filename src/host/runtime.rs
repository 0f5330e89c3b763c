//! The state of one interpreter, which natives reach through their thread.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use steel::rerrs::ErrorKind as SteelErrorKind;
use steel::{SteelErr, SteelVal};

use super::lower::{Linker, SiteId};
use super::ports::{Incoming, Input, InputPort, OutputPort};
use super::{Console, Fault, Interrupter, Object, Outcome, Value, limits};
use crate::syntax::{Arity, Datum, Diagnostic, Expander, Name, Program, Source, Span};

pub struct Runtime {
    pub expander: RefCell<Expander>,
    pub linker: RefCell<Linker>,
    pub console: RefCell<Box<dyn Console>>,
    pub standard_input: RefCell<Input>,
    /// Whether standard output stands at the start of a line.
    pub at_line_start: Cell<bool>,
    pub current_output: RefCell<Value>,
    pub current_input: RefCell<Value>,
    pub random_state: Cell<u64>,
    pub interrupter: Interrupter,
    /// The top-level form that is running, which gets the blame when no call of the user's does.
    pub form: RefCell<Span>,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Runtime>>> = const { RefCell::new(None) };
    /// The fault that a Steel error in flight stands for.
    static THROWN: Cell<Option<Fault>> = const { Cell::new(None) };
    /// The user's latest call of a built-in written in Scheme, or of a computed function.
    pub static LAST_CALL: Cell<Option<SiteId>> = const { Cell::new(None) };
}

/// The runtime of the interpreter that is running on this thread.
pub fn current() -> Rc<Runtime> {
    CURRENT.with_borrow(Option::clone).expect("natives run only inside an interpreter")
}

/// Steel's errors carry only text, so the fault travels beside one.
#[cold]
pub fn throw(fault: Fault) -> SteelErr {
    THROWN.set(Some(fault));
    SteelErr::new(SteelErrorKind::ContractViolation, String::new())
}

pub fn take_thrown() -> Option<Fault> {
    THROWN.take()
}

/// Fails if the program is to stop. Steel looks only between instructions, so a long native must look itself.
pub fn poll() -> Outcome<()> {
    CURRENT.with_borrow(|current| match current {
        Some(_) if limits::memory_exceeded() => Err(Fault::out_of_memory()),
        Some(runtime) if runtime.interrupter.is_raised() => Err(Fault::interrupted()),
        _ => Ok(()),
    })
}

/// The running program's interrupter.
pub fn interrupter() -> Interrupter {
    current().interrupter.clone()
}

/// The running program's `(random limit)`.
pub fn random_below(limit: u64) -> u64 {
    ((u128::from(current().next_random()) * u128::from(limit)) >> 64) as u64
}

#[derive(Clone)]
pub struct Signature {
    pub name: Option<Name>,
    pub arity: Arity,
}

/// What is known of a procedure.
pub fn signature(procedure: &Value) -> Signature {
    let named = CURRENT.with_borrow(|current| current.as_ref()?.linker.borrow().signature(procedure));
    named.unwrap_or_else(|| Signature { name: None, arity: compiled_arity(procedure) })
}

#[inline]
pub fn compiled_arity(procedure: &Value) -> Arity {
    match &procedure.0 {
        SteelVal::Closure(closure) if closure.is_multi_arity() => Arity::at_least(closure.arity() - 1),
        SteelVal::Closure(closure) => Arity::exactly(closure.arity()),
        _ => Arity::at_least(0),
    }
}

impl Runtime {
    /// Runs `work` with this as the thread's runtime.
    pub fn enter<T>(self: &Rc<Self>, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = work();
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
        LAST_CALL.get().map_or_else(|| self.form.borrow().clone(), |site| self.linker.borrow().site(site).span.clone())
    }

    /// Steel's text for a top-level form.
    pub fn compile(&self, form: &Datum) -> Outcome {
        if !form.span.is_library() {
            self.form.replace(form.span.clone());
            LAST_CALL.set(None);
        }
        let mut expander = self.expander.borrow_mut();
        let expression = expander.expand(form)?;
        Ok(Value(SteelVal::StringV(self.linker.borrow_mut().lower(&expression, &mut expander)?.into())))
    }

    pub fn write(&self, port: &OutputPort, text: &str) -> Outcome<()> {
        match port {
            OutputPort::Standard => {
                text.chars().next_back().inspect(|last| self.at_line_start.set(*last == '\n'));
                self.console.borrow_mut().write(text)?;
            }
            OutputPort::Error => self.console.borrow_mut().write_error(text)?,
            OutputPort::Text(buffer) => buffer.borrow_mut().push_str(text),
        }
        Ok(())
    }

    /// Reads a program, announces its definitions and gives its warnings.
    pub fn prepare(&self, source: &Rc<Source>) -> Outcome<Program> {
        let program = Program::read(source)?;
        self.announce(&program.forms, program.warnings())?;
        Ok(program)
    }

    /// Declares what the forms define, and gives these warnings and any about that.
    pub fn announce(&self, forms: &[Datum], mut warnings: Vec<Diagnostic>) -> Outcome<()> {
        warnings.extend(self.expander.borrow_mut().declare(forms));
        warnings.iter().try_for_each(|warning| self.write(&OutputPort::Error, &format!("warning: {warning}\n")))
    }

    pub fn read<T>(&self, port: &InputPort, read: impl FnOnce(&mut Incoming) -> std::io::Result<T>) -> Outcome<T> {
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
        self.current_input.replace(Object::Input(InputPort::Standard).into());
    }
}
