//! Random numbers. The context holds the state of the current generator, so that the host can seed it.

use std::cell::Cell;

use crate::host::{Exception, Fallible, Native, Object, Value, context, natives};
use crate::syntax::Arity;

pub const NATIVES: &[Native] = natives! {
    "random"(arguments: &[Value]) => match arguments {
        [bounds @ .., last] if let Some(Object::Generator(state)) = last.as_object() => draw_from(state, bounds)?,
        bounds => draw(bounds)?,
    };
    "random-seed"(seed: u64) => context::current().random_state.set(seed);
    "make-pseudo-random-generator"() => Object::Generator(Cell::new(Some(context::current().next_random())));
    "pseudo-random-generator?"(value: &Value) => state_of(value).is_ok();
    "%first-generator"() => Object::Generator(Cell::new(None));
    "%change-generator"(old: &Value, new: &Value) => {
        if let Some(state) = state_of(new).map_err(|exception| exception.by("current-pseudo-random-generator"))?.take() {
            state_of(old)?.set(Some(context::current().random_state.replace(state)));
        }
    };
};

fn state_of(generator: &Value) -> Fallible<&Cell<Option<u64>>> {
    match generator.as_object() {
        Some(Object::Generator(state)) => Ok(state),
        _ => Err(Exception::expected("a pseudo-random generator", generator)),
    }
}

fn draw_from(generator: &Cell<Option<u64>>, bounds: &[Value]) -> Fallible {
    let Some(state) = generator.get() else { return draw(bounds) };
    let current = context::current().random_state.replace(state);
    let number = draw(bounds);
    generator.set(Some(context::current().random_state.replace(current)));
    number
}

fn draw(bounds: &[Value]) -> Fallible {
    const RACKET_LIMIT: i64 = 4_294_967_087;
    let (start, end): (i64, i64) = match bounds {
        [] => return Ok(((context::current().next_random() >> 11) as f64 / (1_u64 << 53) as f64).into()),
        [end] => (0, end.get()?),
        [start, end] => (start.get()?, end.get()?),
        _ => return Err(Exception::arity(Arity { least: 0, most: Some(2) }, bounds.len())),
    };
    match end.checked_sub(start) {
        Some(width @ 1..=RACKET_LIMIT) => Ok((start + context::random_below(width as u64) as i64).into()),
        _ => Err(Exception::refusal(format!(
            "expected between 1 and {RACKET_LIMIT} numbers to choose from, given {start} up to {end}"
        ))),
    }
}
