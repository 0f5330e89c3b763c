//! Steel's engine, stripped to its compiler and virtual machine.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};

use steel::compiler::program::Executable;
use steel::rerrs::ErrorKind;
use steel::steel_vm::engine::Engine;
use steel::steel_vm::primitives::register_builtin_modules;
use steel::{SteelErr, SteelVal};

use super::limits::{self, Allowance};
use super::{Interrupter, Value};

/// Steel's functions that act on the machine itself: our name, its module, and its name there.
pub const CONTROL: [(&str, &str, &str); 4] = [
    ("%apply", "steel/lists", "apply"),
    ("%call/cc", "steel/meta", "call/cc"),
    ("%catch", "steel/meta", "call-with-exception-handler"),
    ("%run", "steel/meta", "eval-string"),
];

/// Keeps Steel from making a folder in the user's home, and from compiling as the user's own Steel is set up to.
///
/// # Safety
/// No other thread may be running, since this changes the environment.
pub unsafe fn ignore_steel_settings() {
    let settings: Vec<_> =
        env::vars_os().map(|(name, _)| name).filter(|name| name.as_encoded_bytes().starts_with(b"STEEL_")).collect();
    // SAFETY: the caller has the only thread.
    unsafe {
        settings.into_iter().for_each(|name| env::remove_var(name));
        env::set_var("STEEL_HOME", if cfg!(windows) { "." } else { "/dev/null" });
    }
}

pub struct Machine {
    engine: Engine,
    /// Steel runs handlers and gives traces only for a compiled program, so every call goes through this one.
    caller: Executable,
    interrupter: Interrupter,
    pub allowance: Allowance,
}

impl Machine {
    /// `globals` are all that lowered code may assume, other than [`CONTROL`].
    pub fn new(
        globals: impl Iterator<Item = (&'static str, Value)>,
        interrupter: Interrupter,
        memory_limit: usize,
    ) -> Machine {
        let mut engine = Engine::new_raw_no_kernel();
        register_builtin_modules(&mut engine, true);
        for (name, module, original) in CONTROL {
            let function = engine.builtin_modules().get(module).and_then(|module| module.try_get_ref(original));
            engine.register_value(name, function.expect("the pinned Steel has these functions"));
        }
        for (name, value) in globals.chain([("%function", Value::NULL), ("%arguments", Value::NULL)]) {
            engine.register_value(name, value.0);
        }
        let caller = engine.emit_raw_program_no_path("(%apply %function %arguments)");
        let caller = caller.and_then(|program| engine.raw_program_to_executable(program)).expect("the text is valid");
        interrupter.attach(engine.get_thread_state_controller());
        Machine { engine, caller, interrupter, allowance: Allowance::new(memory_limit) }
    }

    pub fn global(&self, name: &str) -> Option<Value> {
        self.engine.extract_value(name).ok().map(Value)
    }

    pub fn set_global(&mut self, name: &str, value: Value) {
        self.engine.update_value(name, value.0);
    }

    pub fn call(&mut self, function: Value, arguments: &[Value]) -> Result<Value, SteelErr> {
        self.set_global("%function", function);
        self.set_global("%arguments", steel_list(arguments.iter()));
        let controller = self.engine.get_thread_state_controller();
        let run = AssertUnwindSafe(|| self.engine.run_executable(&self.caller));
        let results = self.allowance.enforce(controller, || catch_unwind(run));
        let results = results.unwrap_or_else(|_| Err(SteelErr::new(ErrorKind::Generic, "a panic".into())));
        Ok(results?.pop().map_or_else(Value::void, Value))
    }

    /// Holds the host's own work for the program to the memory limit.
    pub fn metered<T>(&self, work: impl FnOnce() -> T) -> T {
        self.allowance.enforce(self.engine.get_thread_state_controller(), work)
    }

    /// Makes the machine fit to run again after it was stopped.
    pub fn recover(&mut self) {
        limits::forget_excess();
        self.interrupter.withdraw();
        // The copy has the definitions, and not the room that a deep recursion left in the stack.
        self.engine = self.engine.clone();
        self.interrupter.attach(self.engine.get_thread_state_controller());
    }
}

/// Steel's own kind of list, which only `%apply` takes.
pub fn steel_list<'a>(items: impl Iterator<Item = &'a Value>) -> Value {
    Value(SteelVal::ListV(items.map(|item| item.0.clone()).collect()))
}
