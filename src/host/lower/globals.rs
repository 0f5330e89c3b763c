//! One interpreter's globals.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::host::Value;
use crate::host::ir::GlobalCell;
use crate::host::value::Procedure;
use crate::syntax::Global;

pub struct Globals {
    /// Tells this interpreter's functions from any other's.
    pub interpreter: u64,
    /// Whether an assignment has been lowered to a global that compiled code relies on.
    pub has_stale_code: bool,
    /// What each index of [`crate::syntax::Origin::Native`] stands for.
    pub(super) natives: Vec<Value>,
    /// By the global's number. A global gets its cell when code first mentions it.
    pub(super) cells: FxHashMap<usize, Rc<GlobalCell>>,
    /// Cells whose first value takes running code, each with the function that sets it. These are called in order
    /// before each top-level form, until one form gets past them.
    pub(super) pending: Vec<(Rc<GlobalCell>, Value)>,
}

impl Globals {
    pub fn new(natives: impl Iterator<Item = Procedure>) -> Globals {
        static INTERPRETERS: AtomicU64 = AtomicU64::new(0);
        Globals {
            interpreter: INTERPRETERS.fetch_add(1, Ordering::Relaxed),
            has_stale_code: false,
            natives: natives.map(Value::from).collect(),
            cells: FxHashMap::default(),
            pending: Vec::new(),
        }
    }

    /// The value of a global whose definition has run.
    pub fn value_of(&self, global: &Global) -> Option<Value> {
        self.cells.get(&global.number).filter(|cell| cell.is_defined.get())?.get()
    }

    /// Dropping the cells would not free a recursive function, which holds the cell that holds it.
    pub fn clear(&mut self) {
        self.cells.values().for_each(|cell| drop(cell.value.take()));
    }
}
