//! `struct` and `define-struct`.

use super::scope::identifier;
use super::template::{boolean, count, derived, form};
use super::{Expander, Form};
use crate::syntax::{Datum, Diagnostic, Result, Span};

impl Expander {
    pub(super) fn struct_(&mut self, form: &Form) -> Result<Datum> {
        // Pretty Big's `define-struct` also names its constructor `make-NAME`, and its fields are all mutable.
        let is_classic = form.special.name == "define-struct";
        let (name, parent, fields, options) = match form.operands {
            [title, fields, options @ ..] if is_classic && let Some([name, parent]) = title.as_list() => {
                (name, Some(parent), fields, options)
            }
            [name, parent, fields, options @ ..] if !is_classic && parent.as_identifier().is_some() => {
                (name, Some(parent), fields, options)
            }
            [name, fields, options @ ..] => (name, None, fields, options),
            _ => return Err(form.malformed()),
        };
        identifier(name)?;
        let (at, descriptor) = (form.span, derived(name, "struct:{}"));
        let StructOptions { mutable, transparent, constructors } = StructOptions::read(name, options, is_classic, at)?;
        // The functions' bodies have no place in the user's text.
        let ours = Span::nowhere();
        let (value, new) = (self.temporary(at), self.temporary(at));
        let (mut names, mut functions) = (Vec::new(), Vec::new());
        for (index, field) in form.items(fields)?.iter().enumerate() {
            let (field, own_options) = field.as_list().and_then(<[Datum]>::split_first).unwrap_or((field, &[]));
            if let Some(option) = own_options.iter().find(|option| option.as_keyword() != Some("mutable")) {
                return Err(unsupported(option));
            }
            let (field_name, index) = (&identifier(field)?.name, count(index, at));
            let getter = derived(name, &format!("{{}}-{field_name}"));
            let get = form!(ours, ("%struct-ref" ("quote" getter) descriptor value index));
            functions.push(form!(at, ("define" (getter value) get)));
            if mutable || !own_options.is_empty() {
                let setter = derived(&getter, "set-{}!");
                let set = form!(ours, ("%struct-set!" ("quote" setter) descriptor value index new));
                functions.push(form!(at, ("define" (setter value new) set)));
            }
            names.push(field.clone());
        }
        let parameters: Vec<_> = names.iter().map(|_| self.temporary(at)).collect();
        for constructor in constructors {
            let make = form!(at, ("%make-struct" ("quote" constructor) descriptor));
            if parent.is_some() {
                // How many fields a parent has is known only when this runs.
                let mask =
                    form!(at, ("arithmetic-shift" {count(1, at)} ("min" ("%field-count" descriptor) {count(62, at)})));
                let function = form!(at, ("lambda" value ("apply" [make.children()] value)));
                functions.push(form!(at, ("define" constructor ("%with-arity" mask function))));
            } else {
                let body = form!(ours, ([make.children()][parameters]));
                functions.push(form!(at, ("define"(constructor[parameters]) body)));
            }
        }
        let parent = parent.map_or_else(|| boolean(false, at), |parent| derived(parent, "struct:{}"));
        Ok(form!(at, ("begin"
            ("define" descriptor ("%make-struct-type" ("quote" name) parent ("quote" ([names])) transparent))
            ("define" ({derived(name, "{}?")} value) {form!(ours, ("%struct?" descriptor value))})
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
    fn read(name: &Datum, mut options: &[Datum], is_classic: bool, span: &Span) -> Result<StructOptions> {
        let constructors = if is_classic { vec![name.clone(), derived(name, "make-{}")] } else { vec![name.clone()] };
        let transparent = boolean(span.source().language().is_teaching(), span);
        let mut read = StructOptions { mutable: is_classic, transparent, constructors };
        while let Some(option) = options.split_off_first() {
            let at = &option.span;
            let mut operand =
                || options.split_off_first().ok_or_else(|| at.diagnostic(format!("a value must follow {option}")));
            match option.as_keyword() {
                Some("mutable") => read.mutable = true,
                Some("transparent") => read.transparent = boolean(true, at),
                Some("inspector") => read.transparent = operand().map(|inspector| form!(at, ("not" inspector)))?,
                Some("constructor-name" | "extra-constructor-name") => read.constructors.push(operand()?.clone()),
                Some("authentic") => {}
                None if is_classic => read.transparent = form!(at, ("not" option)),
                _ => return Err(unsupported(option)),
            }
        }
        Ok(read)
    }
}

fn unsupported(option: &Datum) -> Diagnostic {
    option.span.diagnostic(format!("the struct option {option} is not supported")).unsupported()
}
