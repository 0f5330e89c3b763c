//! Steel's engine, stripped to its compiler and virtual machine.

mod calls;
mod text;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use steel::compiler::program::Executable;
use steel::parser::parser::SourceId;
use steel::rerrs::ErrorKind;
use steel::steel_vm::engine::Engine;
use steel::steel_vm::primitives::{LIST_MODULE, META_MODULE};
use steel::{SteelErr, SteelVal};

pub use calls::{check_callable, failed_site, prepare_call};
pub use text::SteelFunction;

use super::{Native, Value};

/// Steel keeps a little of every text that it has compiled, so its tables are cleared after this many.
const MOST_TEXTS: usize = 2_000;

/// It holds nothing of any program but compiled texts, so one interpreter can leave it to the next.
pub struct Machine {
    engine: Engine,
    /// The engine before any program ran.
    pristine: Engine,
    /// Steel runs handlers only for a compiled program, so every call goes through this one.
    caller: Executable,
    pub code: Rc<SteelCode>,
}

/// What natives need of the machine while it runs.
pub struct SteelCode {
    /// Steel's closures for each [`SteelFunction`]'s text.
    texts: RefCell<FxHashMap<Rc<str>, Rc<[SteelVal]>>>,
    /// How often `texts` has been cleared.
    clearings: Cell<u64>,
    first_call: SteelVal,
    hot_call: SteelVal,
    /// Steel numbers its sources in rising order, and those below this one are the driver's.
    driver_end: SourceId,
}

impl Machine {
    pub fn new(natives: &[&'static Native]) -> Machine {
        #[cfg(not(target_family = "wasm"))]
        keep_steel_out_of_home();
        let mut engine = Engine::new_raw_no_kernel();
        for (name, module, original) in [
            ("%apply", &LIST_MODULE, "apply"),
            ("%steel-call/cc", &META_MODULE, "call/cc"),
            ("%steel-catch", &META_MODULE, "call-with-exception-handler"),
            ("%eval-string", &META_MODULE, "eval-string"),
        ] {
            let function = module.with(|module| module.try_get_ref(original));
            engine.register_value(name, function.expect("the pinned Steel has these functions"));
        }
        for native in natives {
            engine.register_value(&text::native_name(native), SteelVal::MutFunc(native.function));
        }
        for native in calls::NATIVES {
            engine.register_value(native.names[0], SteelVal::MutFunc(native.function));
        }
        engine.register_value("%void", Value::void().0);
        for name in ["%null", "%function", "%arguments"] {
            engine.register_value(name, Value::NULL.0);
        }
        engine.run(include_str!("driver.scm")).expect("the driver is valid");
        let caller = engine.emit_raw_program_no_path("(%apply %function %arguments)");
        let caller = caller.and_then(|program| engine.raw_program_to_executable(program)).expect("the text is valid");
        let code = SteelCode {
            texts: RefCell::default(),
            clearings: Cell::new(0),
            first_call: engine.extract_value("%first-call").expect("the driver defines it"),
            hot_call: engine.extract_value("%hot-call").expect("the driver defines it"),
            driver_end: SourceId::fresh(),
        };
        Machine { pristine: engine.clone(), engine, caller, code: Rc::new(code) }
    }

    /// One of the driver's functions.
    pub fn function(&self, name: &str) -> SteelVal {
        self.engine.extract_value(name).expect("the driver defines it")
    }

    /// Calls what [`prepare_call`] gave.
    pub fn call(&mut self, function: SteelVal, arguments: &[Value]) -> Result<Value, SteelErr> {
        self.engine.update_value("%function", function);
        self.engine.update_value("%arguments", steel_list(arguments).0);
        let results = catch_unwind(AssertUnwindSafe(|| self.engine.run_executable(&self.caller)));
        self.engine.update_value("%function", SteelVal::Void);
        self.engine.update_value("%arguments", SteelVal::Void);
        let results = results.unwrap_or_else(|_| {
            self.reset();
            Err(SteelErr::new(ErrorKind::Generic, "a panic".into()))
        });
        Ok(results?.pop().map_or_else(Value::void, Value))
    }

    /// To be called between runs, so that a long session does not grow.
    pub fn tidy(&mut self) {
        if self.code.texts.borrow().len() > MOST_TEXTS {
            self.reset();
        }
    }

    /// Frees the compiled texts, and the room that a deep recursion left in the stack.
    pub fn reset(&mut self) {
        self.engine = self.pristine.clone();
        self.code.texts.take();
        self.code.clearings.update(|count| count + 1);
    }
}

/// Steel's own kind of list, which only the driver handles.
fn steel_list<'a>(items: impl IntoIterator<Item = &'a Value>) -> Value {
    Value(SteelVal::ListV(items.into_iter().map(|item| item.0.clone()).collect()))
}

/// Steel makes a folder in the user's home unless `STEEL_HOME` is set when it first looks, and has no other switch.
#[cfg(not(target_family = "wasm"))]
fn keep_steel_out_of_home() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if std::env::var_os("STEEL_HOME").is_none() {
            // SAFETY: Rust's own access to the environment takes a lock. That leaves C code that reads it on another
            // thread at this very moment; docs/embedding.md tells such a program to set the variable itself.
            unsafe {
                std::env::set_var("STEEL_HOME", if cfg!(windows) { "NUL" } else { "/dev/null" });
                steel::compiler::modules::steel_home();
                std::env::remove_var("STEEL_HOME");
            }
        }
    });
}
