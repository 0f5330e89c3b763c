use std::fmt;
use std::rc::Rc;

use super::{Number, Span, drop_with_stack, with_stack, write_character, write_string, write_symbol};

pub type Name = Rc<str>;

/// Tells apart equal names that different macro uses brought in. It indexes the expander's table of marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark(pub(super) usize);

impl Mark {
    /// A name as the reader found it.
    pub const NONE: Mark = Mark(0);
    /// A name that means the built-in, whatever the program has bound.
    pub const BUILT_IN: Mark = Mark(1);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identifier {
    pub name: Name,
    pub(super) mark: Mark,
}

impl Identifier {
    pub fn new(name: &str) -> Identifier {
        Identifier { name: name.into(), mark: Mark::NONE }
    }
}

/// What the reader makes of text: a value with its position. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Datum {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Boolean(bool),
    Number(Number),
    Character(char),
    String(Rc<str>),
    Symbol(Identifier),
    Keyword(Name),
    List(Rc<[Datum]>),
    /// At least one item, then as the last item a tail that is no list.
    Dotted(Rc<[Datum]>),
    Vector(Rc<[Datum]>),
}

impl Drop for Datum {
    fn drop(&mut self) {
        if !self.children().is_empty() {
            drop_with_stack(&mut self.kind, Kind::Boolean(false));
        }
    }
}

impl Datum {
    pub fn new(kind: Kind, span: &Span) -> Datum {
        Datum { kind, span: span.clone() }
    }

    /// The name of a built-in, as no program's definition can take it over.
    pub fn built_in(name: &str) -> Datum {
        Datum::new(Kind::Symbol(Identifier { name: name.into(), mark: Mark::BUILT_IN }), &Span::nowhere())
    }

    /// An expression that fails with this message. It stands for something that the dialect leaves out, which then
    /// stops a program only if it is reached.
    pub(super) fn refusal(message: &str, span: &Span) -> Datum {
        Datum::list([Datum::built_in("%refuse"), Datum::new(Kind::String(message.into()), span)], span)
    }

    pub(super) fn is_refusal(&self) -> bool {
        let head = self.as_list().and_then(<[Datum]>::first).and_then(Datum::as_identifier);
        head.is_some_and(|head| head.mark == Mark::BUILT_IN && &*head.name == "%refuse")
    }

    /// The first refusal in it, at any depth. It has no value to be quoted or read.
    pub fn find_refusal(&self) -> Option<&Datum> {
        if self.is_refusal() { Some(self) } else { with_stack(|| self.children().iter().find_map(Datum::find_refusal)) }
    }

    pub fn list(items: impl Into<Rc<[Datum]>>, span: &Span) -> Datum {
        Datum::new(Kind::List(items.into()), span)
    }

    /// `(items ... . tail)`
    pub fn dotted(mut items: Vec<Datum>, tail: Datum, span: &Span) -> Datum {
        if items.is_empty() {
            return tail;
        }
        let (more, end) = tail.split_tail();
        items.extend(more.iter().chain(end).cloned());
        Datum::new(if end.is_some() { Kind::Dotted(items.into()) } else { Kind::List(items.into()) }, span)
    }

    /// The items before any dot, and what follows it. An atom is all tail.
    pub fn split_tail(&self) -> (&[Datum], Option<&Datum>) {
        match &self.kind {
            Kind::List(items) => (items, None),
            Kind::Dotted(items) => (&items[..items.len() - 1], items.last()),
            _ => (&[], Some(self)),
        }
    }

    /// Whatever stands between this datum's brackets.
    pub fn children(&self) -> &[Datum] {
        match &self.kind {
            Kind::List(items) | Kind::Dotted(items) | Kind::Vector(items) => items,
            _ => &[],
        }
    }

    pub fn as_list(&self) -> Option<&[Datum]> {
        if let Kind::List(items) = &self.kind { Some(items) } else { None }
    }

    pub fn as_identifier(&self) -> Option<&Identifier> {
        if let Kind::Symbol(identifier) = &self.kind { Some(identifier) } else { None }
    }

    pub fn as_name(&self) -> Option<&str> {
        self.as_identifier().map(|identifier| &*identifier.name)
    }

    pub fn as_keyword(&self) -> Option<&str> {
        if let Kind::Keyword(name) = &self.kind { Some(name) } else { None }
    }

    pub fn as_string(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    /// For `(name operand ...)`, the name and the operands.
    pub fn as_form(&self) -> Option<(&str, &[Datum])> {
        let (head, operands) = self.as_list()?.split_first()?;
        Some((head.as_name()?, operands))
    }

    /// The name in a definition of a variable, a function or a macro, going by the form's looks.
    pub(super) fn defined_name(&self) -> Option<&Datum> {
        let (head, [target, ..]) = self.as_form()? else { return None };
        let defines = matches!(head, "define" | "define-syntax" | "define-syntax-rule");
        if defines { Some(target.children().first().unwrap_or(target)) } else { None }
    }

    /// Whether the test holds of it, or of anything in it.
    pub(super) fn has_part(&self, test: &impl Fn(&Datum) -> bool) -> bool {
        test(self) || with_stack(|| self.children().iter().any(|child| child.has_part(test)))
    }

    /// A copy with each identifier replaced.
    pub(super) fn map_identifiers(&self, replace: &impl Fn(&Identifier) -> Identifier) -> Datum {
        let each = |items: &[Datum]| with_stack(|| items.iter().map(|item| item.map_identifiers(replace)).collect());
        let kind = match &self.kind {
            Kind::Symbol(identifier) => Kind::Symbol(replace(identifier)),
            Kind::List(items) => Kind::List(each(items)),
            Kind::Dotted(items) => Kind::Dotted(each(items)),
            Kind::Vector(items) => Kind::Vector(each(items)),
            atom => atom.clone(),
        };
        Datum::new(kind, &self.span)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = |items: &[Datum]| with_stack(|| items.iter().map(Datum::to_string).collect::<Vec<_>>().join(" "));
        match &self.kind {
            Kind::Boolean(truth) => f.write_str(if *truth { "#t" } else { "#f" }),
            Kind::Number(number) => number.fmt(f),
            Kind::Character(character) => write_character(f, *character),
            Kind::String(text) => write_string(f, text.chars()),
            Kind::Symbol(identifier) => write_symbol(f, &identifier.name),
            Kind::Keyword(name) => write!(f, "#:{name}"),
            Kind::List(items) => write!(f, "({})", spaced(items)),
            Kind::Dotted(items) => write!(f, "({} . {})", spaced(self.split_tail().0), items[items.len() - 1]),
            Kind::Vector(items) => write!(f, "#({})", spaced(items)),
        }
    }
}
