use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::ptr;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::allocator::{empty_pools, metered};
use super::builtins::{CONTROL, Extension, new_expander};
use super::context::{Context, current};
use super::limits;
use super::namespace::Namespace;
use super::on_steel::{SteelCall, SteelMachine};
use super::ports::OutputPort;
use super::profile::Profile;
use super::register_machine::RegisterMachine;
use super::value::{Primitive, PrimitiveFunction, Procedure, THROWN, collect_garbage, safepoint};
use super::{
    CallTree, Compilation, Console, Error, ErrorKind, Fallible, FromValue, Interrupter, Value, calls, unmetered,
};
use crate::syntax::{self, Arity, Datum, Diagnostic, EntryHooks, Files, Name, Program, Source, Span, with_stack};

/// Two interpreters often run side by side.
const SPARE_MACHINES: usize = 2;
/// A machine is not passed on with more than this in its stacks and tables.
const SPARE_MACHINE_BYTES: isize = 16 << 20;

thread_local! {
    /// The machines of dropped interpreters, each with the extension whose natives it has. Taking one saves starting
    /// Steel, and compiling a program that has run before.
    static SPARES: RefCell<Vec<(*const Extension, Rc<SteelMachine>)>> = const { RefCell::new(Vec::new()) };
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

/// One top level, with its definitions and its limits.
pub struct Interpreter {
    pub(super) context: Rc<Context>,
    extension: *const Extension,
    /// Kept until the next run frees it, so that the program gets the memory back.
    last_outcome: Option<Fallible>,
}

impl Interpreter {
    /// Its seed is 0, and it has the default limit of memory.
    pub fn new(console: Box<dyn Console>, files: Files, extension: Option<&'static Extension>) -> Interpreter {
        with_stack(|| Interpreter::start(console, files, extension))
    }

    fn start(console: Box<dyn Console>, files: Files, extension: Option<&'static Extension>) -> Interpreter {
        let (expander, procedures) = new_expander(extension, files);
        let natives = procedures.iter().filter_map(|procedure| match procedure {
            Procedure::Native(native) => Some(*native),
            _ => None,
        });
        let extension = extension.map_or(ptr::null(), ptr::from_ref);
        let spare = SPARES.with_borrow_mut(|spares| spares.extract_if(.., |spare| spare.0 == extension).next());
        let machine = match spare {
            Some((_, machine)) => machine,
            None => Rc::new(SteelMachine::new(natives, calls::NATIVES)),
        };
        let control = CONTROL.map(|name| Procedure::Steel(machine.function(name)));
        let procedures = control.into_iter().chain(procedures).map(Value::from).collect();
        let namespace = Rc::new(RefCell::new(Namespace::new(expander, procedures)));
        let profile = Rc::<Profile>::default();
        let context = Rc::new(Context {
            register_machine: RefCell::new(RegisterMachine::new(namespace.clone(), profile.clone())),
            namespace,
            profile,
            recording: RefCell::default(),
            call_tree: RefCell::default(),
            draws_call_trees: Cell::default(),
            steel: machine,
            compilation: Cell::default(),
            pending: RefCell::default(),
            cutting_state: Cell::default(),
            primitive: Cell::default(),
            limits: Rc::default(),
            heap: RefCell::default(),
            frames: RefCell::default(),
            last_library_call: RefCell::default(),
            form: RefCell::new(Span::nowhere()),
            last_file: RefCell::default(),
            console: RefCell::new(console),
            standard_input: RefCell::default(),
            at_line_start: Cell::new(true),
            current_output: RefCell::new(Value::NULL),
            current_input: RefCell::new(Value::NULL),
            random_state: Cell::new(0),
            extension_state: Default::default(),
        });
        context.limits.memory.set(limits::DEFAULT_MEMORY_LIMIT);
        context.limits.make_room.set(Some(|| current().frames.borrow_mut().drop_dead_values()));
        context.restore_ports();
        Interpreter { context, extension, last_outcome: None }
    }

    pub fn interrupter(&self) -> Interrupter {
        self.context.limits.interrupter.clone()
    }

    pub fn reseed(&self, seed: u64) {
        self.context.random_state.set(seed);
    }

    /// Whether `random` has been used since it was given this seed.
    pub fn has_used_random_since(&self, seed: u64) -> bool {
        self.context.random_state.get() != seed
    }

    pub fn memory_in_use(&mut self) -> usize {
        self.context.enter(|| {
            self.context.register_machine.borrow_mut().discard_code();
            collect_garbage();
        });
        self.context.limits.used.get() as usize
    }

    /// Drops it, and tells about how many of the program's bytes are never freed, such as those that Steel keeps.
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
        self.context.compilation.set(compilation);
    }

    /// Chooses what the functions that are defined from now on call first.
    pub fn set_entry_hooks(&self, hooks: EntryHooks) {
        self.context.namespace.borrow_mut().expander.entry_hooks = hooks;
    }

    pub fn set_extension_state(&self, state: Box<dyn Any>) {
        self.context.extension_state.set(state).expect("it is set only once");
    }

    pub fn extension_state<S: Any>(&self) -> Option<&S> {
        self.context.extension_state.get()?.downcast_ref()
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
        self.context.limits.clock.replace(Some(Box::new(clock)));
    }

    /// Makes the time limit go by [`Interpreter::work`], and `sleep` return at once.
    pub fn limit_by_work(&self) {
        self.context.limits.goes_by_work.set(true);
    }

    /// About how long its programs have run, counted so that it is the same in every run.
    pub fn work(&self) -> Duration {
        self.context.limits.work()
    }

    /// Has `explain` print nothing, for a host that draws the [`Interpreter::call_tree`] itself.
    pub fn draw_call_trees(&self) {
        self.context.draws_call_trees.set(true);
    }

    /// What `explain` recorded last.
    pub fn call_tree(&self) -> Option<Rc<CallTree>> {
        self.context.call_tree.borrow().clone()
    }

    /// Reads a file and gets ready for its forms to be evaluated. Warnings go to the console.
    pub fn open(&mut self, path: &Path) -> Result<Program, Error> {
        let source = self.context.namespace.borrow().expander.files.read(path)?;
        self.context.last_file.replace(Some(path.into()));
        self.prepare(&source)
    }

    /// Like [`Interpreter::open`], for text that is at hand.
    pub fn prepare(&mut self, source: &Rc<Source>) -> Result<Program, Error> {
        let program = with_stack(|| self.catch_panic(|interpreter| interpreter.context.prepare(source)));
        program.map_err(|exception| exception.0.error)
    }

    /// Whether a top-level form only gives meaning to names.
    pub fn is_definition(&self, form: &Datum) -> bool {
        self.context.namespace.borrow_mut().expander.is_definition(form)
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
        let global = self.context.namespace.borrow().expander.global(name).ok_or_else(undefined)?;
        let declaration = global.declaration.borrow().clone();
        let function = match self.value_of(&global) {
            Some(function) => function,
            // A built-in has no value until it is mentioned.
            None if self.context.namespace.borrow().expander.means_built_in(name) => {
                self.evaluate(&Datum::built_in(name))?
            }
            None => return Err(undefined().into()),
        };
        let declaration = declaration.unwrap_or_else(Span::nowhere);
        let checked = function.check_callable(arguments.len(), Some(name));
        checked.map_err(|exception| declaration.diagnostic(exception.0.error.diagnostic.message))?;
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
        let global = self.context.namespace.borrow_mut().expander.declare_global(name);
        let cell = self.context.namespace.borrow_mut().cell(&global).ok().expect("the embedded library expands");
        self.context.define(&cell, primitive.into());
    }

    /// The value of one of the program's globals.
    pub fn global(&self, name: &str) -> Option<Value> {
        self.value_of(&*self.context.namespace.borrow().expander.global(name)?)
    }

    /// What the program has defined so far, sorted by name. A required file's private globals are left out.
    pub fn globals(&self) -> Vec<Global> {
        let expander = &self.context.namespace.borrow().expander;
        let mut globals = Vec::new();
        for global in expander.program_globals() {
            if let Some(value) = self.value_of(global)
                && expander.global(&global.name).is_some_and(|meant| Rc::ptr_eq(&meant, global))
            {
                globals.push(Global {
                    name: global.name.to_string(),
                    arity: <&Procedure>::from_value(&value).map(Procedure::arity),
                    assigned: global.assigned.get(),
                    line: global.declaration.borrow().as_ref().map(Span::line),
                });
            }
        }
        globals.sort_by(|a, b| a.name.cmp(&b.name));
        globals
    }

    /// Every name that means something, for completion.
    pub fn names(&self) -> Vec<Name> {
        self.context.namespace.borrow().expander.names()
    }

    /// Writes the last form's result as its language does, and ends the line, unless the result is void.
    pub fn print_result(&mut self, result: &Value) -> Result<(), Error> {
        let print = |Interpreter { context, .. }: &Interpreter| {
            let language = context.form.borrow().source().language();
            for value in result.results().iter().filter(|value| !value.is_void()) {
                context.write(&OutputPort::Standard, &(value.show_result(language)? + "\n"))?;
            }
            Ok(Value::NULL)
        };
        self.run(print).map(drop)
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
    #[cfg(feature = "cli")]
    pub fn read_entry(&self) -> Result<Option<Rc<Source>>, Error> {
        let entry = self.context.read(&super::ports::InputPort::Standard, |input| input.entry());
        entry.map_err(|exception| exception.0.error)
    }

    fn value_of(&self, global: &syntax::Global) -> Option<Value> {
        self.context.namespace.borrow().value_of(global)
    }

    fn execute(&self, form: &Datum) -> Fallible {
        let function = self.context.lower(form)?;
        self.apply(&function, &[])
    }

    fn apply(&self, function: &Value, arguments: &[Value]) -> Fallible {
        let context = &self.context;
        context.last_library_call.take();
        context.steel.tidy();
        let callee = context.prepare_call(function, arguments.len(), &SteelCall::default());
        let callee = callee.map_err(|exception| context.locate(exception))?;
        let result =
            context.steel.call(callee, arguments).map_err(|error| context.locate(context.exception_for(&error)));
        context.frames.take();
        context.pending.take();
        result
    }

    /// Runs `work` within the limits, and leaves the interpreter fit for more whatever happens.
    pub(super) fn run(&mut self, work: impl FnOnce(&Interpreter) -> Fallible) -> Result<Value, Error> {
        let context = self.context.clone();
        let outcome = context.enter(|| {
            self.last_outcome = None;
            context.limits.start_clock();
            let outcome = safepoint::poll().and_then(|()| self.catch_panic(work));
            // The very last step can pass the memory limit.
            let outcome = outcome.and_then(|result| safepoint::reserve_memory(0, 0).map(|()| result));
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

    /// A panic ends `work` as an internal error.
    fn catch_panic<T>(&self, work: impl FnOnce(&Interpreter) -> Fallible<T>) -> Fallible<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|_| {
            THROWN.take();
            let exception = self.context.locate(ErrorKind::Internal.into());
            self.context.frames.take();
            self.context.pending.take();
            Err(exception)
        })
    }

    fn clean_up(&self, kind: ErrorKind) {
        self.recover(kind);
        if !matches!(kind, ErrorKind::Exit(_))
            && let Err(later) = self.catch_panic(Interpreter::leave_extents)
        {
            // The first error is the one to report.
            self.recover(later.0.error.kind);
        }
        self.with_winders(|winders| winders.replace(Value::NULL));
        self.context.restore_ports();
        self.context.stop_profile();
        self.context.stop_recording();
    }

    fn recover(&self, kind: ErrorKind) {
        match kind {
            ErrorKind::Interrupted => self.context.limits.interrupter.withdraw(),
            ErrorKind::Memory | ErrorKind::Internal => {
                self.context.steel.reset();
                collect_garbage();
            }
            _ => {}
        }
        limits::set_fuel(limits::FULL_FUEL);
    }

    /// Uses the box of the `dynamic-wind`s that are under way, if the program has any.
    fn with_winders<T>(&self, work: impl FnOnce(&RefCell<Value>) -> T) -> Option<T> {
        let winders = self.value_of(&*self.context.namespace.borrow().expander.built_in("winders")?)?;
        winders.get().ok().map(work)
    }

    /// Runs the after-thunks of the `dynamic-wind`s that an error broke out of.
    fn leave_extents(&self) -> Fallible<()> {
        if self.with_winders(|winders| winders.borrow().is_null()) == Some(false) {
            let wind_to = self.execute(&Datum::built_in("wind-to"))?;
            self.apply(&wind_to, &[Value::NULL])?;
        }
        Ok(())
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        let context = self.context.clone();
        context.limits.meter(|| {
            with_stack(|| {
                self.last_outcome = None;
                // Dropping the cells would not free a recursive function, which holds the cell that holds it.
                for cell in context.namespace.borrow().cells.values() {
                    cell.value.take();
                }
                context.heap.take().hand_over();
            })
        });
        empty_pools();
        if context.limits.used.get() < SPARE_MACHINE_BYTES {
            let keep = |spares: &RefCell<Vec<_>>| {
                let mut spares = spares.borrow_mut();
                spares.insert(0, (self.extension, context.steel.clone()));
                spares.truncate(SPARE_MACHINES);
            };
            SPARES.try_with(keep).ok();
        }
    }
}
