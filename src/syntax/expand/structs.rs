//! `struct` and `define-struct`.

use super::scope::identifier;
use super::template::{boolean, count, derived, form};
use super::{Expander, Form};
use crate::syntax::{Datum, Result};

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
        check_options(options, &["mutable", "transparent"])?;
        let has = |options: &[Datum], wanted| options.iter().any(|option| option.as_keyword() == Some(wanted));
        let (at, descriptor) = (form.span, derived(name, "struct:{}"));
        let (value, new) = (self.temporary(at), self.temporary(at));
        let (mut names, mut functions) = (Vec::new(), Vec::new());
        for (index, field) in form.items(fields)?.iter().enumerate() {
            let (field, own_options) = field.as_list().and_then(<[Datum]>::split_first).unwrap_or((field, &[]));
            check_options(own_options, &["mutable"])?;
            let (field_name, index) = (&identifier(field)?.name, count(index, at));
            let getter = derived(name, &format!("{{}}-{field_name}"));
            functions
                .push(form!(at, ("define" (getter value) ("%struct-ref" ("quote" getter) descriptor value index))));
            if is_classic || has(options, "mutable") || has(own_options, "mutable") {
                let setter = derived(&getter, "set-{}!");
                functions.push(form!(at, ("define" (setter value new) ("%struct-set!" ("quote" setter) descriptor value index new))));
            }
            names.push(field.clone());
        }
        let constructors = [Some(name.clone()), is_classic.then(|| derived(name, "make-{}"))];
        for constructor in constructors.into_iter().flatten() {
            let header = Datum::dotted(vec![constructor.clone()], value.clone(), at);
            functions.push(form!(at, ("define" header ("%make-struct" ("quote" constructor) descriptor value))));
        }
        let parent = parent.map_or_else(|| boolean(false, at), |parent| derived(parent, "struct:{}"));
        let transparent = boolean(has(options, "transparent"), at);
        Ok(form!(at, ("begin"
            ("define" descriptor ("%make-struct-type" ("quote" name) parent ("quote" ([names])) transparent))
            ("define" ({derived(name, "{}?")} value) ("%struct?" descriptor value))
            [functions])))
    }
}

fn check_options(options: &[Datum], known: &[&str]) -> Result<()> {
    match options.iter().find(|option| !option.as_keyword().is_some_and(|keyword| known.contains(&keyword))) {
        Some(option) => Err(option.span.says(format!("the struct option {option} is not supported"))),
        None => Ok(()),
    }
}
