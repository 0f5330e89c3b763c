//! Frees the cycles that counting references cannot, by trial deletion.
//!
//! A new value holds only older ones, so every cycle passes through something that was assigned to. The collector starts
//! from those, and counts the references that it can follow to each value that it reaches. A value that has others as
//! well is alive, with all that it holds. The rest is garbage. So it need not know the stacks of either back end.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use steel::SteelVal;
use steel::rvals::{CustomType, as_underlying_type};

use super::free::HeapObject;
use super::{Object, Procedure, Value};

/// Something behind an `Rc` that holds values.
pub trait Holder {
    /// Shows each counted reference that it holds, once. To leave one out only keeps garbage.
    fn trace(&self, tracer: &mut Tracer);

    /// Lets go of all that has been assigned to it.
    fn clear(&self) {}
}

/// What has been assigned a value that may hold others. Its weak count says that a holder is listed.
#[derive(Default)]
pub struct Suspects {
    holders: Vec<Weak<dyn Holder>>,
    /// How many were left when the freed ones were last struck off.
    survivors: usize,
}

/// A walk through values, with no recursion.
#[derive(Default)]
pub struct Tracer {
    /// By address, the suspects and whatever has several references, with how many of them have not been followed.
    shared: FxHashMap<usize, (Rc<dyn Holder>, usize)>,
    waiting: Vec<Rc<dyn Holder>>,
    /// Whether this is the second walk, which goes through all that is alive and raises each of its counts above 0.
    is_sparing: bool,
}

impl Suspects {
    pub fn add(&mut self, holder: &Rc<dyn Holder>) {
        if self.holders.len() > 2 * self.survivors + 64 {
            self.strike_off_freed();
        }
        self.holders.push(Rc::downgrade(holder));
    }

    pub fn len(&self) -> usize {
        self.holders.len()
    }

    pub fn append(&mut self, others: &mut Suspects) {
        self.holders.append(&mut others.holders);
    }

    fn strike_off_freed(&mut self) {
        self.holders.retain(|holder| holder.strong_count() > 0);
        self.survivors = self.holders.len();
        self.holders.shrink_to(2 * self.survivors + 64);
    }

    /// Breaks the cycles that nothing else holds. The references in `anchors` keep nothing alive.
    pub fn collect(&mut self, anchors: &[Value]) {
        let mut tracer = Tracer::default();
        for suspect in &self.holders {
            let count = suspect.strong_count();
            if let Some(holder) = suspect.upgrade() {
                tracer.shared.insert(address(&holder), (holder.clone(), count));
                tracer.waiting.push(holder);
            }
        }
        tracer.walk();
        for anchor in anchors {
            if let Some((_, unfollowed)) = anchor.address().and_then(|address| tracer.shared.get_mut(&address)) {
                *unfollowed -= 1;
            }
        }
        tracer.is_sparing = true;
        let alive = tracer.shared.values().filter(|(_, unfollowed)| *unfollowed > 0);
        tracer.waiting.extend(alive.map(|(holder, _)| holder.clone()));
        tracer.walk();
        let is_garbage =
            |suspect: &&Weak<dyn Holder>| matches!(tracer.shared.get(&suspect.as_ptr().addr()), Some((_, 0)));
        let garbage: Vec<_> = self.holders.iter().filter(is_garbage).filter_map(Weak::upgrade).collect();
        // The last reference to a pair must be a value's, which frees its parts too.
        drop(tracer);
        for holder in garbage {
            holder.clear();
        }
        self.strike_off_freed();
    }
}

fn address(holder: &Rc<dyn Holder>) -> usize {
    Rc::as_ptr(holder).addr()
}

impl Tracer {
    pub fn values<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) {
        for value in values {
            value.with_holder(|holder| self.follow(holder, Rc::strong_count(holder)));
        }
    }

    pub fn holder(&mut self, holder: &Rc<impl Holder + 'static>) {
        let count = Rc::strong_count(holder);
        self.follow(&(holder.clone() as Rc<dyn Holder>), count);
    }

    fn follow(&mut self, holder: &Rc<dyn Holder>, count: usize) {
        // What has one reference is reached once, and lives or dies with its holder. Most is of that kind.
        if count == 1 {
            return self.waiting.push(holder.clone());
        }
        match self.shared.entry(address(holder)) {
            Entry::Occupied(mut known) if !self.is_sparing => known.get_mut().1 -= 1,
            Entry::Occupied(mut known) if known.get().1 == 0 => {
                known.get_mut().1 = 1;
                self.waiting.push(holder.clone());
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(new) => {
                new.insert((holder.clone(), count - 1));
                self.waiting.push(holder.clone());
            }
        }
    }

    fn walk(&mut self) {
        while let Some(holder) = self.waiting.pop() {
            holder.trace(self);
        }
    }
}

/// The box of a variable that is assigned.
impl Holder for RefCell<SteelVal> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.values([Value::in_steel(&self.borrow())]);
    }

    fn clear(&self) {
        self.replace(SteelVal::Void);
    }
}

impl Holder for RefCell<Box<dyn CustomType>> {
    fn trace(&self, tracer: &mut Tracer) {
        match object_in(&**self.borrow()) {
            Object::Vector(vector) => tracer.values(&*vector.items.borrow()),
            Object::Struct(instance) => tracer.values(&*instance.fields.borrow()),
            Object::Box(content) => tracer.values([&*content.borrow()]),
            Object::Table(table) => table.trace(tracer),
            Object::Values(values) => tracer.values(values),
            Object::Slice(slice) => tracer.values([&slice.items]),
            Object::Exception(exception) => tracer.values(exception.thrown()),
            Object::Procedure(Procedure::Closure(closure)) => tracer.holder(&closure.environment),
            Object::Procedure(Procedure::Continuation(calls)) => calls.trace(tracer),
            _ => {}
        }
    }

    fn clear(&self) {
        match object_in(&**self.borrow()) {
            Object::Vector(vector) => drop(vector.items.take()),
            Object::Struct(instance) => drop(instance.fields.take()),
            Object::Box(content) => drop(content.replace(Value::NULL)),
            Object::Table(table) => table.clear(),
            _ => {}
        }
    }
}

fn object_in(custom: &dyn CustomType) -> &Object {
    &as_underlying_type::<HeapObject>(custom).expect("a value holds no other custom type").0
}
