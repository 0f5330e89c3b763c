//! The host's `unsafe` access to Steel's values.

use std::ptr;

use steel::SteelVal;
use steel::rvals::as_underlying_type;

use super::value::{HeapObject, Object, Value};

/// The object in a value. Asking Steel would cost two calls through a pointer.
#[inline(always)]
pub fn object_in(value: &Value) -> Option<&Object> {
    let SteelVal::Custom(custom) = &value.0 else { return None };
    // SAFETY: the only custom type in a `Value` is `HeapObject`. Steel borrows one mutably only to free it.
    unsafe {
        let contents = &**custom.as_ref().as_ptr();
        debug_assert!(as_underlying_type::<HeapObject>(contents).is_some());
        Some(&(*ptr::from_ref(contents).cast::<HeapObject>()).0)
    }
}
