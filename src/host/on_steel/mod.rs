//! The back end on which all code starts: Steel's engine, stripped to its compiler and virtual machine.

mod text;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use steel::compiler::program::Executable;
use steel::parser::parser::SourceId;
use steel::steel_vm::engine::Engine;
use steel::steel_vm::primitives::{LIST_MODULE, META_MODULE};
use steel::{SteelErr, SteelVal};

pub use text::{SteelCall, SteelFunction};

use super::value::{MaybeSite, check_layout};
use super::{Native, Value};

/// Steel keeps a little of every text that it has compiled, so its tables are cleared after this many.
const TEXT_LIMIT: usize = 2_000;

/// It holds nothing of any program but compiled texts, so one interpreter can leave it to the next.
pub struct SteelMachine {
    engine: RefCell<Engine>,
    /// The engine before any program ran.
    pristine: Engine,
    /// Steel runs handlers only for a compiled program, so every call goes through this one.
    caller: Executable,
    /// Steel's closures for each [`SteelFunction`]'s text.
    texts: RefCell<FxHashMap<Rc<str>, Rc<[Value]>>>,
    /// How often `texts` has been cleared.
    clearings: Cell<u64>,
    first_call: SteelVal,
    pub hot_call: SteelVal,
    pub deep_call: SteelVal,
    pub end_segment: SteelVal,
    pub empty_stack: SteelVal,
    /// Steel numbers its sources in rising order, and those below this one are the driver's.
    driver_end: SourceId,
}

impl SteelMachine {
    /// `natives` are the language's, and `support` those that the texts and the driver are written over.
    pub fn new(natives: impl Iterator<Item = &'static Native>, support: &[Native]) -> SteelMachine {
        check_layout();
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
            engine.register_value(&text::native_name(native), SteelVal::MutFunc(native.for_steel));
        }
        for native in support {
            engine.register_value(native.names[0], SteelVal::MutFunc(native.for_steel));
        }
        engine.register_value("%void", Value::void().into_steel());
        for name in ["%null", "%function", "%arguments"] {
            engine.register_value(name, Value::NULL.into_steel());
        }
        engine.run(include_str!("driver.scm")).expect("the driver is valid");
        let caller = engine.emit_raw_program_no_path("(%apply %function %arguments)");
        let caller = caller.and_then(|program| engine.raw_program_to_executable(program)).expect("the text is valid");
        let [first_call, hot_call, deep_call, end_segment, empty_stack] =
            ["%first-call", "%hot-call", "%deep-call", "%end-segment", "%empty-stack"]
                .map(|name| engine.extract_value(name).expect("the driver defines it"));
        let mut machine = SteelMachine {
            pristine: engine.clone(),
            caller,
            texts: RefCell::default(),
            clearings: Cell::new(0),
            first_call,
            hot_call,
            deep_call,
            end_segment,
            empty_stack: SteelVal::Void,
            driver_end: SourceId::fresh(),
            engine: RefCell::new(engine),
        };
        machine.empty_stack = machine.call(empty_stack, &[]).expect("the driver gives it").into_steel();
        machine
    }

    /// One of the driver's functions.
    pub fn function(&self, name: &str) -> SteelVal {
        self.pristine.extract_value(name).expect("the driver defines it")
    }

    /// Calls one of Steel's functions, whose frame has been started.
    pub fn call(&self, function: SteelVal, arguments: &[Value]) -> Result<Value, SteelErr> {
        let mut engine = self.engine.borrow_mut();
        engine.update_value("%function", function);
        engine.update_value("%arguments", steel_list(arguments).into_steel());
        let results = engine.run_executable(&self.caller);
        engine.update_value("%function", SteelVal::Void);
        engine.update_value("%arguments", SteelVal::Void);
        Ok(results?.pop().map_or_else(Value::void, Value::from_steel))
    }

    /// To be called between runs, so that a long session does not grow.
    pub fn tidy(&self) {
        if self.texts.borrow().len() > TEXT_LIMIT {
            self.reset();
        }
    }

    /// Frees the compiled texts, and the room that a deep recursion left in the stack.
    pub fn reset(&self) {
        self.engine.replace(self.pristine.clone());
        self.texts.take();
        self.clearings.update(|count| count + 1);
    }

    /// Steel's closure for a function, or else the one that has Steel compile it.
    #[inline]
    pub fn entry_point(&self, function: &SteelFunction) -> SteelVal {
        if function.clearings.get() != Some(self.clearings.get()) {
            let Some(closures) = self.texts.borrow().get(&function.text).cloned() else {
                return self.first_call.clone();
            };
            function.closures.replace(closures);
            function.clearings.set(Some(self.clearings.get()));
        }
        function.piece(0).into_steel()
    }

    /// Keeps what Steel made of a function's text, and gives its entry point.
    pub fn install(&self, function: &SteelFunction, closures: &Value) -> SteelVal {
        self.texts.borrow_mut().insert(function.text.clone(), items_of(closures).cloned().collect());
        self.entry_point(function)
    }

    /// The user's call of a native at which Steel stopped, if that is where it did.
    pub fn failed_site(&self, error: &SteelErr, running: &SteelFunction) -> MaybeSite {
        let span = error.span().filter(|span| span.source_id > Some(self.driver_end))?;
        let index = running.sites.binary_search_by_key(&(span.start as usize), |(offset, _)| *offset).ok()?;
        Some(running.sites[index].1.clone())
    }
}

pub fn items_of(steel_list: &Value) -> impl Iterator<Item = &Value> {
    steel_list.as_steel().list().into_iter().flatten().map(Value::in_steel)
}

/// Steel's own kind of list, which only the driver handles.
pub fn steel_list<'a>(items: impl IntoIterator<Item = &'a Value>) -> Value {
    Value::from_steel(SteelVal::ListV(items.into_iter().map(|item| item.clone().into_steel()).collect()))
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
