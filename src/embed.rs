//! Scheme inside your own program: the dialect that `qubic run` takes, with or without the course's functions.
//!
//! ```
//! use qubic::embed::{Scheme, Value};
//!
//! let mut scheme = Scheme::new();
//! scheme.evaluate("(define (square n) (* n n))")?;
//! assert_eq!(scheme.call("square", &[Value::from(12)])?.as_integer(), Some(144));
//!
//! let error = scheme.evaluate("(square 'x)").unwrap_err();
//! assert_eq!(error.message(), "*: expected a number, given x");
//! # Ok::<(), qubic::embed::Error>(())
//! ```
//!
//! An interpreter stays on the thread that made it. Any thread will do, and it may have any number of them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use crate::course::{self, Assignment};
pub use crate::host::{Compilation, Console, Error, ErrorKind, Interrupter, Value};
use crate::host::{Exception, Interpreter};
use crate::syntax::{Arity, Files, Source};

/// The most bytes of output that wait for [`Scheme::take_output`].
const OUTPUT_LIMIT: usize = 16 << 20;

/// One top level, with its own definitions and limits. Its programs can reach no file.
pub struct Scheme {
    interpreter: Interpreter,
    output: KeptOutput,
}

#[derive(Clone, Default)]
struct KeptOutput(Rc<RefCell<String>>);

impl Console for KeptOutput {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let mut kept = self.0.borrow_mut();
        if kept.len() + text.len() > OUTPUT_LIMIT {
            return Err(io::Error::other(format!("the output is over the limit of {} MB", OUTPUT_LIMIT >> 20)));
        }
        kept.push_str(text);
        Ok(())
    }
}

impl Default for Scheme {
    fn default() -> Scheme {
        Scheme::new()
    }
}

impl Scheme {
    /// An interpreter with the language's own functions.
    pub fn new() -> Scheme {
        let output = KeptOutput::default();
        Scheme { interpreter: Interpreter::new(Box::new(output.clone()), Files::Open(BTreeMap::new()), None), output }
    }

    /// An interpreter that also has the course's primitives and the XXX functions.
    ///
    /// ```
    /// let mut scheme = qubic::embed::Scheme::with_prelude();
    /// scheme.evaluate("(XXXMarkMove '(1 1 1)) (XXXMarkMove '(2 2 2))")?;
    /// assert_eq!(scheme.evaluate("XXXGame")?.to_string(), "((2 2 2) (1 1 1))");
    /// # Ok::<(), qubic::embed::Error>(())
    /// ```
    pub fn with_prelude() -> Scheme {
        let output = KeptOutput::default();
        let interpreter =
            course::interpreter(Box::new(output.clone()), Files::Open(BTreeMap::new()), Assignment::default(), 0);
        Scheme { interpreter: interpreter.expect("the embedded prelude loads"), output }
    }

    /// Evaluates each form of a text, up to the first error, and gives the value of the last.
    pub fn evaluate(&mut self, text: &str) -> Result<Value, Error> {
        let program = self.interpreter.prepare(&Source::typed("<text>", 1, text.into()))?;
        self.interpreter.evaluate_all(&program.forms_to_run())
    }

    /// Calls the function that a name means at the top level.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        self.interpreter.call(name, arguments)
    }

    /// Defines a name as a Rust function of `N` arguments. Its `Err` is an error that the program can catch.
    ///
    /// ```
    /// let mut scheme = qubic::embed::Scheme::new();
    /// scheme.register("shout", |[text]| {
    ///     let text = text.as_string().ok_or("expected a string")?;
    ///     Ok(text.to_uppercase().into())
    /// });
    /// assert_eq!(scheme.evaluate(r#"(map shout '("a" "b"))"#)?.to_string(), r#"("A" "B")"#);
    /// assert_eq!(scheme.evaluate("(shout 1)").unwrap_err().message(), "shout: expected a string");
    /// # Ok::<(), qubic::embed::Error>(())
    /// ```
    pub fn register<const N: usize>(
        &mut self,
        name: &str,
        function: impl FnMut(&[Value; N]) -> Result<Value, String> + 'static,
    ) {
        let (function, own_name) = (RefCell::new(function), name.to_owned());
        let primitive = move |arguments: &[Value]| {
            let arguments = arguments.try_into().map_err(|_| Exception::arity(Arity::exactly(N), arguments.len()));
            let result = arguments.and_then(|arguments| function.borrow_mut()(arguments).map_err(Exception::refusal));
            result.map_err(|exception| exception.by(&own_name))
        };
        self.interpreter.register(name, Arity::exactly(N), Box::new(primitive));
    }

    /// What has been printed since this was last called. A program that prints 16 MB before then is stopped.
    ///
    /// ```
    /// let mut scheme = qubic::embed::Scheme::new();
    /// scheme.evaluate("(for ([n 3]) (display n))")?;
    /// assert_eq!(scheme.take_output(), "012");
    /// # Ok::<(), qubic::embed::Error>(())
    /// ```
    pub fn take_output(&mut self) -> String {
        self.output.0.take()
    }

    /// Sends output to this console in place of [`Scheme::take_output`], and takes input from it.
    pub fn set_console(&mut self, console: impl Console + 'static) {
        self.interpreter.set_console(Box::new(console));
    }

    /// Limits how long each later [`Scheme::evaluate`] or [`Scheme::call`] may take. At first there is no limit.
    ///
    /// ```
    /// use qubic::embed::{ErrorKind, Scheme};
    ///
    /// let mut scheme = Scheme::new();
    /// scheme.set_time_limit(Some(std::time::Duration::from_millis(50)));
    /// assert_eq!(scheme.evaluate("(let loop () (loop))").unwrap_err().kind, ErrorKind::Time);
    /// ```
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.interpreter.set_time_limit(limit);
    }

    /// Has the time limit go by this clock, such as one of CPU time, in place of the wall clock.
    pub fn set_clock(&mut self, clock: impl Fn() -> Duration + 'static) {
        self.interpreter.set_clock(clock);
    }

    /// Limits the bytes of data and unfinished calls that this interpreter may hold. At first that is 256 MB.
    ///
    /// **This needs [`crate::CountingAllocator`] to be the global allocator.** Without it only a single request for
    /// more than the limit is refused.
    ///
    /// ```
    /// use qubic::embed::{ErrorKind, Scheme};
    ///
    /// #[global_allocator]
    /// static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;
    ///
    /// fn main() {
    ///     let mut scheme = Scheme::new();
    ///     scheme.set_memory_limit(8 << 20);
    ///     let error = scheme.evaluate("(let grow ([all '()]) (grow (cons 0 all)))").unwrap_err();
    ///     assert_eq!(error.kind, ErrorKind::Memory);
    /// }
    /// ```
    #[allow(clippy::needless_doctest_main, reason = "the allocator stands outside any function")]
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.interpreter.set_memory_limit(bytes);
    }

    /// Frees all garbage, and gives the bytes that then count against the limit.
    pub fn memory_in_use(&mut self) -> usize {
        self.interpreter.memory_in_use()
    }

    /// Restarts `random` from this seed. At first the seed is 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.interpreter.reseed(seed);
    }

    /// Chooses which functions are compiled, as `--compile` does.
    pub fn set_compilation(&mut self, compilation: Compilation) {
        self.interpreter.set_compilation(compilation);
    }

    /// A handle with which another thread can stop this interpreter.
    pub fn interrupter(&self) -> Interrupter {
        self.interpreter.interrupter()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;
