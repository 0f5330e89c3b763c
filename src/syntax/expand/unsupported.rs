//! Parts of Racket that the dialect leaves out, so that each is refused by its name.

use super::special::Meaning;
use super::{Expander, Form, Special};
use crate::syntax::{Datum, Result};

/// Their operands are no expressions, so they cannot be treated as calls of undefined functions.
pub const UNSUPPORTED_FORMS: &str = "class class* interface send new instantiate define/contract define/match define/public \
    syntax-case syntax-parse with-syntax define-for-syntax begin-for-syntax define-syntaxes define-macro module module* \
    check-property define-datatype big-bang define-check define-simple-check shared with-continuation-mark stream-cons cons-stream for/set for*/set for/lists \
    for*/lists for/foldr for/hasheq for/hasheqv for/stream parameterize* named-lambda define-record-type";

pub static UNSUPPORTED: Special = Special { name: "", shape: "", meaning: Meaning::Derived(refuse_when_run) };

/// Functions, by name or by a prefix that ends in `*`, with what to say of them.
const UNSUPPORTED_FUNCTIONS: [(&str, &str); 14] = [
    (
        "set-car! set-cdr! mcons mcar mcdr mlist set-mcar! set-mcdr!",
        "pairs are immutable; build a new list, or use a vector",
    ),
    (
        "open-input-file open-output-file call-with-input-file call-with-output-file with-input-from-file \
      with-output-to-file file-exists? delete-file directory-list current-directory file->*",
        "files are not supported, other than by load and require",
    ),
    (
        "system system* subprocess process getenv putenv tcp-*",
        "processes, the network and the environment are not supported",
    ),
    ("thread thread-* future make-channel make-semaphore sync", "threads are not supported"),
    ("regexp regexp-* pregexp", "regular expressions are not supported"),
    (
        "set set? set=? seteq seteqv mutable-set mutable-seteq list->set list->mutable-set set->list subset? in-set \
        set-add set-add! set-member? set-remove set-remove! set-count set-empty? set-first set-rest set-copy set-clear! \
        set-union set-union! set-intersect set-intersect! set-subtract set-subtract! set-symmetric-difference \
        set-map set-for-each",
        "sets are not supported; use a list or a hash table",
    ),
    (
        "circle ellipse rectangle square triangle star polygon empty-scene empty-image place-image add-line scene+line \
        overlay overlay/* underlay underlay/* beside beside/* above above/* text/font image-width image-height bitmap \
        make-color make-pen animate open-graphics close-graphics open-viewport draw-solid-disk draw-solid-line \
        draw-solid-rect make-bitmap message-box frame% canvas% button% message%",
        "graphics are not supported; draw the board with display",
    ),
    ("make-object object% is-a?", "classes are not supported"),
    ("... .... .....", "these dots stand for code that is still to be written"),
    ("in-cycle in-indexed in-sequences in-producer in-port in-lines", "this kind of sequence is not supported"),
    ("stream stream-*", "streams are not supported"),
    ("bytes bytes-* make-bytes", "byte strings are not supported"),
    ("make-rectangular make-polar real-part imag-part", "complex numbers are not supported"),
    ("nil", "the empty list is written '() or null"),
];

impl Special {
    pub fn is_unsupported(&self) -> bool {
        std::ptr::eq(self, &UNSUPPORTED)
    }
}

/// Like any other fault in code that is never called, it does not stop a file from loading.
fn refuse_when_run(_: &mut Expander, form: &Form) -> Result<Datum> {
    Ok(Datum::refusal(&format!("{} is not supported", form.head), form.span))
}

/// What to tell someone who expected this name to be defined.
pub fn unsupported_note(name: &str) -> Option<&'static str> {
    let covers = |listed: &str| {
        listed == name
            || listed.strip_suffix('*').is_some_and(|start| start.ends_with(['-', '>', '/']) && name.starts_with(start))
    };
    match name {
        "–" | "—" | "−" => Some("this dash comes from a word processor; the minus sign is -"),
        "quit" | "q" | ",q" => Some("(exit) or Ctrl-D leaves"),
        _ if name.ends_with(".scm") || name.ends_with(".rkt") => Some("a file's name goes in double quotes"),
        "else" => Some("an if has no word else; else starts the last clause of a cond or a case"),
        "unquote" | "unquote-splicing" => {
            Some("items are separated by spaces; a comma belongs only inside a quasiquote")
        }
        _ => {
            UNSUPPORTED_FUNCTIONS.iter().find(|(names, _)| names.split_whitespace().any(covers)).map(|(_, note)| *note)
        }
    }
}
