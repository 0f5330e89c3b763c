use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use steel::SteelVal;

use super::builtins::{self, BEYOND_RACKET, LINKING, RACKET};
use super::lower::Linker;
use super::machine::{CONTROL, Machine};
use super::ports::{InputPort, OutputPort};
use super::runtime::{self, LAST_CALL, Runtime};
use super::value::{Procedure, Style};
use super::{Console, Error, ErrorKind, Fault, Interrupter, Native, Outcome, Value, limits};
use crate::syntax::{Arity, Datum, Diagnostic, Expander, Files, Global, Name, Program, Source, Span, Standing};

pub struct Options {
    pub console: Box<dyn Console>,
    pub files: Files,
    pub seed: u64,
    /// In bytes.
    pub memory_limit: usize,
    pub extension: Option<&'static Extension>,
}

/// A set of built-ins.
pub struct Extension {
    pub natives: &'static [&'static [Native]],
    /// Scheme texts of definitions, which `provide` those that programs see.
    pub library: &'static [&'static str],
}

/// A global that the program has defined.
pub struct Definition {
    pub name: Name,
    /// If it is a function.
    pub arity: Option<Arity>,
    /// Whether any `set!` names it.
    pub is_assigned: bool,
    /// Whether its name means it at the top level, as it does not for the private globals of a required file.
    pub is_visible: bool,
    pub line: Option<usize>,
}

/// One top level, with its definitions. It belongs on a thread from [`super::on_large_stack`].
pub struct Interpreter {
    runtime: Rc<Runtime>,
    machine: Machine,
}

/// An expander that knows the language's built-ins, for looking at a program without running it.
pub fn built_in_names(files: Files) -> Expander {
    new_expander(None, files).0
}

/// With the native that each index of [`crate::syntax::Origin::Native`] stands for.
fn new_expander(extension: Option<&Extension>, files: Files) -> (Expander, Vec<&'static Native>) {
    const FAULTY: &str = "the embedded library reads, and defines what it provides";
    let (mut expander, mut natives) = (Expander::new(files), Vec::new());
    let layers =
        [(Some(&RACKET), Standing::Firm), (Some(&BEYOND_RACKET), Standing::Yielding), (extension, Standing::Yielding)];
    for (layer, standing) in layers.into_iter().filter_map(|(layer, standing)| Some((layer?, standing))) {
        let mut names = Vec::new();
        for native in layer.natives.iter().copied().flatten() {
            names.extend(native.names.iter().map(|name| (natives.len(), *name)));
            natives.push(native);
        }
        expander.extend(&names, layer.library, standing).expect(FAULTY);
    }
    // These are Steel's own, so no native has their index.
    expander.extend(&CONTROL.map(|(name, ..)| (natives.len(), name)), &[], Standing::Firm).expect(FAULTY);
    (expander, natives)
}

impl Interpreter {
    pub fn new(options: Options) -> Interpreter {
        let (expander, natives) = new_expander(options.extension, options.files);
        let runtime = Rc::new(Runtime {
            expander: RefCell::new(expander),
            linker: RefCell::new(Linker::new(natives)),
            console: RefCell::new(options.console),
            standard_input: RefCell::default(),
            at_line_start: Cell::new(true),
            current_output: RefCell::new(Value::NULL),
            current_input: RefCell::new(Value::NULL),
            random_state: Cell::new(options.seed),
            interrupter: Interrupter::default(),
            form: RefCell::new(Span::nowhere()),
        });
        runtime.restore_ports();
        let linking = LINKING.iter().map(|native| (native.names[0], Value(SteelVal::MutFunc(native.function))));
        Interpreter { machine: Machine::new(linking, runtime.interrupter.clone(), options.memory_limit), runtime }
    }

    pub fn interrupter(&self) -> Interrupter {
        self.runtime.interrupter.clone()
    }

    pub fn reseed(&self, seed: u64) {
        self.runtime.random_state.set(seed);
    }

    /// Reads a file and gets ready for its forms to be evaluated. Warnings go to the console.
    pub fn open(&mut self, path: &Path) -> Result<Program, Error> {
        let source = self.runtime.expander.borrow().files().read(path)?;
        self.prepare(&source)
    }

    /// Like [`Interpreter::open`], for text that is at hand.
    pub fn prepare(&mut self, source: &Rc<Source>) -> Result<Program, Error> {
        self.runtime.prepare(source).map_err(|fault| fault.0.error)
    }

    /// Whether a top-level form only gives meaning to names.
    pub fn is_definition(&self, form: &Datum) -> bool {
        self.runtime.expander.borrow_mut().is_definition(form)
    }

    pub fn evaluate(&mut self, form: &Datum) -> Result<Value, Error> {
        self.run(|interpreter| interpreter.execute(form))
    }

    /// Calls one of the program's functions.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        let global = self.runtime.expander.borrow().global(name);
        let function = global.as_ref().and_then(|global| self.value_of(global));
        let function = function.ok_or_else(|| Diagnostic::new(format!("{name} is not defined")))?;
        let declaration = global.and_then(|global| global.declaration.borrow().clone()).unwrap_or_else(Span::nowhere);
        let checked = self.runtime.enter(|| builtins::check_callable(&function, arguments.len(), Some(name)));
        checked.map_err(|fault| declaration.says(fault.0.error.diagnostic.message))?;
        self.runtime.form.replace(declaration);
        self.run(|interpreter| interpreter.apply(function, arguments))
    }

    /// Calls a built-in, even a private one.
    pub fn call_built_in(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        let function = self.evaluate(&Datum::built_in(name))?;
        self.run(|interpreter| interpreter.apply(function, arguments))
    }

    /// The value of one of the program's globals.
    pub fn global(&self, name: &str) -> Option<Value> {
        self.value_of(&*self.runtime.expander.borrow().global(name)?)
    }

    /// What the program has defined so far, in order of first mention.
    pub fn globals(&self) -> Vec<Definition> {
        let expander = self.runtime.expander.borrow();
        let describe = |global: &Rc<Global>| {
            let value = self.value_of(global)?;
            Some(Definition {
                name: global.name.clone(),
                arity: value.is::<Procedure>().then(|| self.runtime.enter(|| runtime::signature(&value).arity)),
                is_assigned: global.assigned.get(),
                is_visible: expander.global(&global.name).is_some_and(|meant| Rc::ptr_eq(&meant, global)),
                line: global.declaration.borrow().as_ref().map(Span::line),
            })
        };
        expander.program_globals().filter_map(describe).collect()
    }

    /// Every name that means something, for completion.
    pub fn names(&self) -> Vec<Name> {
        self.runtime.expander.borrow().names()
    }

    /// Writes a result on a line of its own, unless it is void.
    pub fn print_result(&mut self, result: &Value) -> Result<(), Error> {
        let print = |runtime: &Runtime| {
            result.results().iter().filter(|value| !value.is_void()).try_for_each(|value| {
                let line_break = if runtime.at_line_start.get() { "" } else { "\n" };
                runtime.write(&OutputPort::Standard, &format!("{line_break}{}\n", value.show(Style::Write)?))
            })
        };
        self.run(|it| it.machine.metered(|| print(&it.runtime)).map(|()| Value::NULL)).map(drop)
    }

    /// Sends what output is held back. On a screen it also ends an open line, for what is written there next.
    pub fn flush(&self) -> std::io::Result<()> {
        let mut console = self.runtime.console.borrow_mut();
        if console.is_screen() && !self.runtime.at_line_start.replace(true) {
            console.write("\n")?;
        }
        console.flush()
    }

    /// The next form on standard input, which the program's own `read` shares.
    pub fn read_entry(&self) -> Result<Option<Rc<Source>>, Error> {
        let entry = self.runtime.read(&InputPort::Standard, |input| input.entry().inspect(|_| input.finish_line()));
        Ok(entry.map_err(|fault| fault.0.error)?.map(|entry| Source::typed("<stdin>", entry.first_line, entry.text)))
    }

    fn value_of(&self, global: &Global) -> Option<Value> {
        self.runtime.linker.borrow().defined(global)?;
        self.machine.global(&Linker::name(global))
    }

    fn execute(&mut self, form: &Datum) -> Outcome {
        let text = self.runtime.compile(form)?;
        self.apply(self.machine.global("%run").unwrap_or(Value::NULL), &[text])
    }

    fn apply(&mut self, function: Value, arguments: &[Value]) -> Outcome {
        LAST_CALL.set(None);
        let result = self.machine.call(function, arguments);
        result.map_err(|error| self.runtime.explain(&error, &|global| self.value_of(global)))
    }

    /// Runs `work` as the thread's interpreter, and leaves the machine fit for more whatever happens.
    fn run(&mut self, work: impl FnOnce(&mut Interpreter) -> Outcome) -> Result<Value, Error> {
        let outcome = self.runtime.clone().enter(|| {
            let outcome = work(self);
            // The limit can be passed by the very last step, which Steel then does not notice.
            let outcome =
                outcome.and_then(|it| if limits::memory_exceeded() { Err(Fault::out_of_memory()) } else { Ok(it) });
            outcome.inspect_err(|fault| self.clean_up(fault.0.error.kind))
        });
        outcome.map_err(|fault| match fault.0.error {
            Error { kind: kind @ ErrorKind::Memory, diagnostic } => Error {
                kind,
                diagnostic: diagnostic.with_note(format!("the limit is {} MB", self.machine.allowance.limit >> 20)),
            },
            error => error,
        })
    }

    fn clean_up(&mut self, kind: ErrorKind) {
        if kind != ErrorKind::Raised {
            self.machine.recover();
        }
        let winders = self.runtime.expander.borrow().built_in("winders");
        if let Some(winders) = winders.filter(|it| self.value_of(it).is_some_and(|list| list.as_pair().is_some())) {
            // The first error is the one to report.
            if !matches!(kind, ErrorKind::Exit(_)) && self.leave_extents().is_err() {
                self.machine.recover();
            }
            self.machine.set_global(&Linker::name(&winders), Value::NULL);
        }
        self.runtime.restore_ports();
    }

    /// Runs the after-thunks of the `dynamic-wind`s that an error broke out of.
    fn leave_extents(&mut self) -> Outcome {
        let wind_to = self.execute(&Datum::built_in("wind-to"))?;
        self.apply(wind_to, &[Value::NULL])
    }
}
