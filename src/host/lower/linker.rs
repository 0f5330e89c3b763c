//! What lowered forms share: globals, constants, and the way back from Steel's positions to the user's.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use steel::SteelVal;
use steel::parser::parser::SourceId;
use steel::parser::span::Span as SteelSpan;

use super::Emitter;
use crate::host::machine::CONTROL;
use crate::host::runtime::{Signature, compiled_arity};
use crate::host::value::Procedure;
use crate::host::{Native, Object, Outcome, Value};
use crate::syntax::{Arity, Expander, Expr, Global, Name, Origin, Span};

/// A place in the user's text where something can go wrong.
pub struct Site {
    pub span: Span,
    pub function: Option<Name>,
    pub action: Action,
}

pub enum Action {
    /// The operator is given by name where it is a global.
    Call {
        operator: Option<Rc<Global>>,
        count: usize,
    },
    Read(Name),
    Assign(Name),
}

#[derive(Clone, Copy)]
pub struct SiteId(pub usize);

/// One text that was handed to Steel.
struct Unit {
    /// Steel numbers its sources in rising order; this unit's is the first above the floor.
    floor: SourceId,
    /// Where the form starts, after the declarations.
    start: usize,
    sites: Vec<(usize, SiteId)>,
}

#[derive(Default)]
pub struct Linker {
    natives: Vec<&'static Native>,
    /// Declarations that have not run yet. They go before each form until one gets past them.
    pending: String,
    /// The values that the pending declarations fetch in turn, and how many they have fetched.
    initial_values: Vec<Value>,
    fetched: usize,
    constant_count: usize,
    /// The names of constants, by the address of their value, or by 0 for the empty list.
    constants: FxHashMap<usize, usize>,
    /// By global's number: it has been declared to Steel, and the arity that its definition gave it once that has run.
    globals: FxHashMap<usize, Option<Defined>>,
    definitions: Vec<(Rc<Global>, Option<Arity>)>,
    /// By address. The procedure is kept so that its address is not used again.
    signatures: FxHashMap<usize, (Value, Signature)>,
    pub(super) sites: Vec<Site>,
    units: Vec<Unit>,
}

#[derive(Clone, Copy)]
pub struct Defined {
    /// If it was defined as a function.
    pub arity: Option<Arity>,
}

impl Linker {
    pub fn new(natives: Vec<&'static Native>) -> Linker {
        Linker { natives, ..Linker::default() }
    }

    pub fn lower(&mut self, expression: &Expr, expander: &mut Expander) -> Outcome<String> {
        let (form, sites) = Emitter::emit(expression, self, expander)?;
        self.fetched = 0;
        let text = format!("{}(%linked){form}", self.pending);
        self.units.push(Unit { floor: SourceId::fresh(), start: text.len() - form.len(), sites });
        Ok(text)
    }

    /// Steel's name for a global.
    pub fn name(global: &Global) -> String {
        let control = CONTROL.iter().find(|(name, ..)| global.is_built_in() && **name == *global.name);
        control.map_or_else(|| format!("g{}", global.number), |(name, ..)| (*name).into())
    }

    /// Has the global declared, and a built-in defined, before the form that is being lowered.
    ///
    /// A definition is always an assignment to a declared global. That keeps Steel from inlining or folding it,
    /// and so gives late binding and arity errors.
    pub(super) fn link(&mut self, global: &Rc<Global>, expander: &mut Expander) -> Outcome<String> {
        let name = Linker::name(global);
        if self.globals.contains_key(&global.number) {
            return Ok(name);
        }
        self.globals.insert(global.number, global.is_built_in().then_some(Defined { arity: None }));
        match &global.origin {
            Origin::Native(index) => {
                if let Some(native) = self.natives.get(*index) {
                    let function = Value(SteelVal::MutFunc(native.function));
                    self.sign(&function, native.names[0].into(), native.arity);
                    self.declare(&name, function);
                }
            }
            Origin::Library(value) => {
                self.declare(&name, Object::Undefined.into());
                let definition = Expr::Define(global.clone(), Box::new(expander.expand_built_in(value)?));
                let (text, _) = Emitter::emit(&definition, self, expander)?;
                self.pending += &text;
            }
            Origin::Program { shadows } => {
                self.declare(&name, Object::Undefined.into());
                if let Some(shadowed) = shadows {
                    let shadowed = self.link(shadowed, expander)?;
                    self.pending += &format!("(set! {name} {shadowed})");
                }
            }
        }
        Ok(name)
    }

    /// Steel's name for a value.
    pub(super) fn constant(&mut self, value: Value) -> String {
        let key = if value.is_null() { Some(0) } else { value.address() };
        if let Some(index) = key.and_then(|key| self.constants.get(&key)) {
            return format!("c{index}");
        }
        self.constant_count += 1;
        let name = format!("c{}", self.constant_count);
        self.constants.extend(key.map(|key| (key, self.constant_count)));
        self.declare(&name, value);
        name
    }

    fn declare(&mut self, name: &str, value: Value) {
        self.pending += &format!("(define {name} (%initial))");
        self.initial_values.push(value);
    }

    /// The number by which a definition reports that it has run.
    pub(super) fn expect_definition(&mut self, global: &Rc<Global>, arity: Option<Arity>) -> usize {
        self.definitions.push((global.clone(), arity));
        self.definitions.len() - 1
    }

    fn sign(&mut self, procedure: &Value, name: Name, arity: Arity) {
        let entry = self.signatures.entry(procedure.address().unwrap_or_default());
        entry.or_insert_with(|| (procedure.clone(), Signature { name: Some(name), arity }));
    }

    pub fn next_initial_value(&mut self) -> Value {
        self.fetched += 1;
        self.initial_values[self.fetched - 1].clone()
    }

    pub fn declarations_have_run(&mut self) {
        self.pending.clear();
        self.initial_values.clear();
    }

    pub fn definition_has_run(&mut self, number: usize, value: &Value) {
        let (global, declared) = self.definitions[number].clone();
        if value.is::<Procedure>() {
            self.sign(value, global.name.clone(), declared.unwrap_or_else(|| compiled_arity(value)));
        }
        self.globals.insert(global.number, Some(Defined { arity: self.signature(value).map(|it| it.arity) }));
    }

    pub fn defined(&self, global: &Global) -> Option<Defined> {
        *self.globals.get(&global.number)?
    }

    pub fn signature(&self, procedure: &Value) -> Option<Signature> {
        Some(self.signatures.get(&procedure.address()?)?.1.clone())
    }

    pub fn site(&self, SiteId(index): SiteId) -> &Site {
        &self.sites[index]
    }

    /// The last site that starts at or before a position in the user's code, and whether it starts just there.
    pub fn site_near(&self, span: SteelSpan) -> Option<(SiteId, bool)> {
        let source = span.source_id?;
        let unit = &self.units[self.units.partition_point(|unit| unit.floor < source).checked_sub(1)?];
        let offset = (span.start as usize).checked_sub(unit.start)?;
        let (start, site) =
            unit.sites.get(unit.sites.partition_point(|(start, _)| *start <= offset).saturating_sub(1))?;
        Some((*site, *start == offset))
    }
}
