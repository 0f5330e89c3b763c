//! `struct` and `define-struct`.

use super::scope::identifier;
use super::template::{boolean, count, derived, form};
use super::{Expander, Form};
use crate::syntax::{Datum, Diagnostic, Result};

struct Declaration<'a> {
    name: &'a Datum,
    parent: Option<&'a Datum>,
    fields: &'a Datum,
    options: &'a [Datum],
    /// Pretty Big's `define-struct` names its constructor `make-NAME`, and its fields are all mutable.
    is_classic: bool,
}

impl Expander {
    pub(super) fn struct_(&mut self, form: &Form) -> Result<Datum> {
        let (name, parent, fields, options) = match form.operands {
            [name, parent, fields, options @ ..] if parent.as_identifier().is_some() => {
                (name, Some(parent), fields, options)
            }
            [name, fields, options @ ..] => (name, None, fields, options),
            _ => return Err(form.malformed()),
        };
        self.definitions(&Declaration { name, parent, fields, options, is_classic: false }, form)
    }

    pub(super) fn define_struct(&mut self, form: &Form) -> Result<Datum> {
        let [title, fields, options @ ..] = form.operands else { return Err(form.malformed()) };
        let (name, parent) =
            if let Some([name, parent]) = title.as_list() { (name, Some(parent)) } else { (title, None) };
        self.definitions(&Declaration { name, parent, fields, options, is_classic: true }, form)
    }

    fn definitions(&mut self, declaration: &Declaration, form: &Form) -> Result<Datum> {
        let &Declaration { name, parent, fields, options, is_classic } = declaration;
        identifier(name)?;
        let (at, descriptor) = (form.span, derived(name, "struct:{}"));
        let mut constructors = vec![name.clone()];
        constructors.extend(is_classic.then(|| derived(name, "make-{}")));
        let transparent = boolean(at.source().language().is_teaching(), at);
        let StructOptions { mutable, transparent, constructors } =
            StructOptions { mutable: is_classic, transparent, constructors }.read(options, is_classic)?;
        let (value, new) = (self.temporary(at), self.temporary(at));
        let (mut names, mut functions) = (Vec::new(), Vec::new());
        for (index, field) in form.items(fields)?.iter().enumerate() {
            let (field, own_options) = field.as_list().and_then(<[Datum]>::split_first).unwrap_or((field, &[]));
            if let Some(option) = own_options.iter().find(|option| option.as_keyword() != Some("mutable")) {
                return Err(unsupported(option));
            }
            let (field_name, index) = (&identifier(field)?.name, count(index, at));
            let getter = derived(name, &format!("{{}}-{field_name}"));
            functions
                .push(form!(at, ("define" (getter value) ("%struct-ref" ("quote" getter) descriptor value index))));
            if mutable || !own_options.is_empty() {
                let setter = derived(&getter, "set-{}!");
                functions.push(form!(at, ("define" (setter value new) ("%struct-set!" ("quote" setter) descriptor value index new))));
            }
            names.push(field.clone());
        }
        let parameters: Vec<_> = names.iter().map(|_| self.temporary(at)).collect();
        for constructor in constructors {
            // How many fields a parent has is known only when this runs.
            let make = form!(at, ("%make-struct" ("quote" constructor) descriptor));
            let (header, body) = match parent {
                Some(_) => {
                    (Datum::dotted(vec![constructor], value.clone(), at), form!(at, ("apply" [make.children()] value)))
                }
                None => (form!(at, (constructor[parameters])), form!(at, ([make.children()][parameters]))),
            };
            functions.push(form!(at, ("define" header body)));
        }
        let parent = parent.map_or_else(|| boolean(false, at), |parent| derived(parent, "struct:{}"));
        Ok(form!(at, ("begin"
            ("define" descriptor ("%make-struct-type" ("quote" name) parent ("quote" ([names])) transparent))
            ("define" ({derived(name, "{}?")} value) ("%struct?" descriptor value))
            [functions])))
    }
}

struct StructOptions {
    mutable: bool,
    /// An expression.
    transparent: Datum,
    constructors: Vec<Datum>,
}

impl StructOptions {
    /// In Pretty Big an inspector follows the fields with no keyword. One that is false makes the struct transparent.
    fn read(mut self, mut options: &[Datum], is_classic: bool) -> Result<StructOptions> {
        while let Some(option) = options.split_off_first() {
            let at = &option.span;
            let mut operand =
                || options.split_off_first().ok_or_else(|| at.says(format!("a value must follow {option}")));
            match option.as_keyword() {
                Some("mutable") => self.mutable = true,
                Some("transparent") => self.transparent = boolean(true, at),
                Some("inspector") => self.transparent = operand().map(|inspector| form!(at, ("not" inspector)))?,
                Some("constructor-name" | "extra-constructor-name") => self.constructors.push(operand()?.clone()),
                Some("authentic") => {}
                None if is_classic => self.transparent = form!(at, ("not" option)),
                _ => return Err(unsupported(option)),
            }
        }
        Ok(self)
    }
}

fn unsupported(option: &Datum) -> Diagnostic {
    option.span.says(format!("the struct option {option} is not supported"))
}
