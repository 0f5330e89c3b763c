use std::cell::{Cell, RefCell};
use std::path::Path;
use std::ptr;
use std::rc::Rc;
use std::time::Duration;

use steel::SteelVal;

use super::allocator::{empty_pools, metered};
use super::builtins::{CONTROL, Extension, ON_STEEL, new_expander};
use super::compiler::Compiler;
use super::context::Context;
use super::ir::CallSite;
use super::limits::{self, Quotas};
use super::lower::Globals;
use super::machine::{Machine, check_callable, prepare_call};
use super::ports::{InputPort, OutputPort};
use super::profile::Profile;
use super::value::{Primitive, PrimitiveFunction, Procedure, Style, release_anchors};
use super::{Compilation, Console, Error, ErrorKind, Fallible, FromValue, Interrupter, Value, unmetered};
use crate::syntax::{Arity, Datum, Diagnostic, EntryHook, Files, Global, Name, Program, Source, Span, with_stack};

/// A match needs two machines at a time.
const SPARE_MACHINES: usize = 2;
/// A machine is not passed on with more than this in its stacks and tables.
const SPARE_MACHINE_BYTES: isize = 16 << 20;

thread_local! {
    /// The machines of dropped interpreters, each with the extension whose natives it has. Taking one saves starting
    /// Steel, and compiling a program that has run before.
    static SPARES: RefCell<Vec<(*const Extension, Machine)>> = const { RefCell::new(Vec::new()) };
}

pub struct Options {
    pub console: Box<dyn Console>,
    pub files: Files,
    pub seed: u64,
    /// In bytes.
    pub memory_limit: usize,
    pub extension: Option<&'static Extension>,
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

/// One top level, with its definitions and its limits.
pub struct Interpreter {
    pub(super) context: Rc<Context>,
    /// It is there until the interpreter is dropped.
    machine: Option<Machine>,
    extension: *const Extension,
    /// Kept until the next run frees it, so that the program gets the memory back.
    last_outcome: Option<Fallible>,
}

impl Interpreter {
    pub fn new(options: Options) -> Interpreter {
        with_stack(|| Interpreter::start(options))
    }

    fn start(options: Options) -> Interpreter {
        let (expander, natives) = new_expander(options.extension, options.files);
        let extension = options.extension.map_or(ptr::null(), ptr::from_ref);
        let spare = SPARES.with_borrow_mut(|spares| spares.extract_if(.., |spare| spare.0 == extension).next());
        let machine = spare.map_or_else(|| Machine::new(&natives), |spare| spare.1);
        let on_steel = ON_STEEL.iter().map(|native| SteelVal::MutFunc(native.function));
        let on_steel = on_steel.chain(CONTROL.map(|name| machine.function(name))).map(Procedure::Steel);
        let context = Rc::new(Context {
            expander: RefCell::new(expander),
            globals: RefCell::new(Globals::new(on_steel.chain(natives.into_iter().map(Procedure::Native)))),
            steel: machine.code.clone(),
            compiler: Compiler::default(),
            profile: Profile::default(),
            primitive: Cell::default(),
            limits: Quotas::new(options.memory_limit),
            anchors: RefCell::default(),
            frames: RefCell::default(),
            last_call: RefCell::default(),
            form: RefCell::new(Span::nowhere()),
            last_file: RefCell::default(),
            console: RefCell::new(options.console),
            standard_input: RefCell::default(),
            at_line_start: Cell::new(true),
            current_output: RefCell::new(Value::NULL),
            current_input: RefCell::new(Value::NULL),
            random_state: Cell::new(options.seed),
        });
        context.restore_ports();
        Interpreter { context, machine: Some(machine), extension, last_outcome: None }
    }

    pub fn interrupter(&self) -> Interrupter {
        self.context.limits.interrupter.clone()
    }

    pub fn reseed(&self, seed: u64) {
        self.context.random_state.set(seed);
    }

    /// Whether `random` has been used since it was given this seed.
    pub fn has_drawn_since(&self, seed: u64) -> bool {
        self.context.random_state.get() != seed
    }

    /// Drops it, and tells about how many of the program's bytes are never freed, such as those in cycles.
    pub fn release(self) -> usize {
        let context = self.context.clone();
        drop(self);
        let ((), left) = metered(context.limits.used.get(), isize::MAX, || drop(context));
        left.max(0) as usize
    }

    pub fn set_console(&self, console: Box<dyn Console>) {
        self.context.console.replace(console);
    }

    pub fn set_compilation(&self, compilation: Compilation) {
        self.context.compiler.compilation.set(compilation);
    }

    /// Chooses what the functions that are defined from now on call first.
    pub fn set_entry_hooks(&self, hooks: fn(&str, bool) -> Option<EntryHook>) {
        self.context.expander.borrow_mut().entry_hooks = hooks;
    }

    pub fn set_memory_limit(&self, bytes: usize) {
        self.context.limits.memory.set(bytes);
    }

    /// How long each evaluation or call may take.
    pub fn set_time_limit(&self, limit: Option<Duration>) {
        self.context.limits.time.set(limit);
    }

    /// What the time limit goes by, in place of the wall clock.
    pub fn set_clock(&self, clock: impl Fn() -> Duration + 'static) {
        drop(self.context.limits.clock.replace(Box::new(clock)));
    }

    /// Reads a file and gets ready for its forms to be evaluated. Warnings go to the console.
    pub fn open(&mut self, path: &Path) -> Result<Program, Error> {
        let source = self.context.expander.borrow().files().read(path)?;
        self.context.last_file.replace(Some(path.into()));
        self.prepare(&source)
    }

    /// Like [`Interpreter::open`], for text that is at hand.
    pub fn prepare(&mut self, source: &Rc<Source>) -> Result<Program, Error> {
        with_stack(|| self.context.prepare(source)).map_err(|exception| exception.0.error)
    }

    /// Whether a top-level form only gives meaning to names.
    pub fn is_definition(&self, form: &Datum) -> bool {
        self.context.expander.borrow_mut().is_definition(form)
    }

    pub fn evaluate(&mut self, form: &Datum) -> Result<Value, Error> {
        self.evaluate_all(std::slice::from_ref(form))
    }

    /// Evaluates forms within one time limit, and gives the value of the last.
    pub fn evaluate_all(&mut self, forms: &[Datum]) -> Result<Value, Error> {
        self.run(|interpreter| forms.iter().try_fold(Value::void(), |_, form| interpreter.execute(form)))
    }

    /// Calls the function that a name means at the top level.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        let undefined = || Diagnostic::undefined(name);
        let global = self.context.expander.borrow().global(name).ok_or_else(undefined)?;
        let declaration = global.declaration.borrow().clone();
        let function = match self.value_of(&global) {
            Some(function) => function,
            // A built-in has no value until it is mentioned.
            None if self.context.expander.borrow().means_built_in(name) => self.evaluate(&Datum::built_in(name))?,
            None => return Err(undefined().into()),
        };
        let declaration = declaration.unwrap_or_else(Span::nowhere);
        let checked = check_callable(&function, arguments.len(), Some(name));
        checked.map_err(|exception| declaration.says(exception.0.error.diagnostic.message))?;
        self.context.form.replace(declaration);
        self.run(|interpreter| interpreter.apply(&function, arguments))
    }

    /// Calls a built-in, even a private one.
    pub fn call_built_in(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        self.run(|interpreter| {
            let function = interpreter.execute(&Datum::built_in(name))?;
            interpreter.apply(&function, arguments)
        })
    }

    /// Defines a global of the program's as a function of the host's.
    pub fn register(&mut self, name: &str, arity: Arity, function: PrimitiveFunction) {
        let primitive = Procedure::Primitive(Box::new(Primitive { name: name.into(), arity, function }));
        let global = self.context.expander.borrow_mut().declare_global(name);
        assert!(self.context.define_global(&global, primitive.into()).is_ok(), "the embedded library expands");
    }

    /// The value of one of the program's globals.
    pub fn global(&self, name: &str) -> Option<Value> {
        self.value_of(&*self.context.expander.borrow().global(name)?)
    }

    /// What the program has defined so far, in order of first mention.
    pub fn globals(&self) -> Vec<Definition> {
        let expander = self.context.expander.borrow();
        let describe = |global: &Rc<Global>| {
            let value = self.value_of(global)?;
            Some(Definition {
                name: global.name.clone(),
                arity: <&Procedure>::from_value(&value).map(Procedure::arity),
                is_assigned: global.assigned.get(),
                is_visible: expander.global(&global.name).is_some_and(|meant| Rc::ptr_eq(&meant, global)),
                line: global.declaration.borrow().as_ref().map(Span::line),
            })
        };
        expander.program_globals().filter_map(describe).collect()
    }

    /// Every name that means something, for completion.
    pub fn names(&self) -> Vec<Name> {
        self.context.expander.borrow().names()
    }

    /// Writes a result on a line of its own, unless it is void.
    pub fn print_result(&mut self, result: &Value) -> Result<(), Error> {
        let print = |context: &Context| {
            result.results().iter().filter(|value| !value.is_void()).try_for_each(|value| {
                let line_break = if context.at_line_start.get() { "" } else { "\n" };
                context.write(&OutputPort::Standard, &format!("{line_break}{}\n", value.show(Style::Write)?))
            })
        };
        self.run(|interpreter| print(&interpreter.context).map(|()| Value::NULL)).map(drop)
    }

    /// Sends what output is held back. On a screen it also ends an open line, for what is written there next.
    pub fn flush(&self) -> std::io::Result<()> {
        let mut console = self.context.console.borrow_mut();
        if console.is_screen() && !self.context.at_line_start.replace(true) {
            console.write("\n")?;
        }
        console.flush()
    }

    /// The next form on standard input, which the program's own `read` shares.
    pub fn read_entry(&self) -> Result<Option<Rc<Source>>, Error> {
        let entry = self.context.read(&InputPort::Standard, |input| input.entry().inspect(|_| input.finish_line()));
        Ok(entry
            .map_err(|exception| exception.0.error)?
            .map(|entry| Source::typed("<stdin>", entry.first_line, entry.text)))
    }

    fn value_of(&self, global: &Global) -> Option<Value> {
        self.context.globals.borrow().value_of(global)
    }

    fn machine(&mut self) -> &mut Machine {
        self.machine.as_mut().expect("only dropping takes the machine")
    }

    fn execute(&mut self, form: &Datum) -> Fallible {
        let function = self.context.lower(form)?;
        self.apply(&function, &[])
    }

    fn apply(&mut self, function: &Value, arguments: &[Value]) -> Fallible {
        let context = self.context.clone();
        context.last_call.take();
        self.machine().tidy();
        context.compiler.tidy();
        let callee = prepare_call(&context, function, arguments.len(), &CallSite::default(), false);
        let callee = callee.map_err(|exception| context.locate(exception))?;
        let result = self.machine().call(callee, arguments).map_err(|error| context.explain(&error));
        context.frames.take();
        result
    }

    /// Runs `work` within the limits, and leaves the interpreter fit for more whatever happens.
    pub(super) fn run(&mut self, work: impl FnOnce(&mut Interpreter) -> Fallible) -> Result<Value, Error> {
        let context = self.context.clone();
        let outcome = context.enter(|| {
            self.last_outcome = None;
            context.limits.start_clock();
            let outcome = context.limits.check().and_then(|()| work(self));
            // The very last step can pass the memory limit.
            let outcome = outcome.and_then(|result| limits::make_room(0, 0).map(|()| result));
            let copy = unmetered(|| outcome.clone().map_err(|exception| exception.0.error));
            self.last_outcome = Some(outcome);
            copy.inspect_err(|error| self.clean_up(error.kind))
        });
        outcome.map_err(|mut error| {
            if error.kind == ErrorKind::Memory {
                error.diagnostic.notes.push(format!("the limit is {} MB", context.limits.memory.get() >> 20));
            }
            error
        })
    }

    fn clean_up(&mut self, kind: ErrorKind) {
        self.recover(kind);
        if !matches!(kind, ErrorKind::Exit(_))
            && let Err(later) = self.leave_extents()
        {
            // The first error is the one to report.
            self.recover(later.0.error.kind);
        }
        self.winders().as_ref().and_then(<&RefCell<Value>>::from_value).map(|list| list.replace(Value::NULL));
        self.context.restore_ports();
        self.context.stop_profile();
    }

    fn recover(&mut self, kind: ErrorKind) {
        match kind {
            ErrorKind::Interrupted => self.context.limits.interrupter.withdraw(),
            ErrorKind::Memory => {
                self.machine().reset();
                release_anchors();
            }
            _ => {}
        }
        limits::refuel();
    }

    /// The box of the `dynamic-wind`s that are under way, if the program uses any.
    fn winders(&self) -> Option<Value> {
        self.value_of(&*self.context.expander.borrow().built_in("winders")?)
    }

    /// Runs the after-thunks of the `dynamic-wind`s that an error broke out of.
    fn leave_extents(&mut self) -> Fallible<()> {
        if self.winders().as_ref().and_then(<&RefCell<Value>>::from_value).is_some_and(|list| !list.borrow().is_null())
        {
            let wind_to = self.execute(&Datum::built_in("wind-to"))?;
            self.apply(&wind_to, &[Value::NULL])?;
        }
        Ok(())
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        let context = self.context.clone();
        context.limits.charge(|| {
            with_stack(|| {
                self.last_outcome = None;
                context.globals.borrow_mut().clear();
                context.anchors.take().hand_over();
            })
        });
        empty_pools();
        if let Some(machine) = self.machine.take().filter(|_| context.limits.used.get() < SPARE_MACHINE_BYTES) {
            let keep = |spares: &RefCell<Vec<_>>| {
                let mut spares = spares.borrow_mut();
                spares.insert(0, (self.extension, machine));
                spares.truncate(SPARE_MACHINES);
            };
            SPARES.try_with(keep).ok();
        }
    }
}
