//! Names that the dialect lacks, with what to tell someone who uses one.

use super::template::form;
use super::{Expander, Form};
use crate::syntax::{Datum, Result};

/// Forms of Racket's. Their operands are no expressions, so they cannot be treated as calls of undefined functions.
pub const UNSUPPORTED_FORMS: &str = "class class* interface send new instantiate define/contract define/match define/public \
    syntax-case syntax-parse with-syntax define-for-syntax begin-for-syntax define-syntaxes define-macro module module* \
    check-property define-datatype big-bang shared with-continuation-mark stream-cons cons-stream for/set for*/set for/lists \
    for*/lists for/foldr for/hasheq for/hasheqv for/stream parameterize* named-lambda define-record-type \
    define-struct/contract struct/contract provide/contract define-simple-macro define-syntax-parse-rule";

/// Names, or prefixes that end in `*`, each group with its note. Those from other languages come first.
const NOTES: &[(&str, &str)] = &[
    ("== ===", "Scheme compares numbers with =, and other values with equal?"),
    ("!= <> /=", "write (not (= a b)), or for other values than numbers (not (equal? a b))"),
    ("&& &", "write (and a b)"),
    ("!", "write (not a)"),
    ("% mod", "write (modulo a b)"),
    ("** ^ pow", "write (expt a b)"),
    ("return", "Scheme has no return: a function gives the value of its last expression"),
    ("t T True TRUE", "true is written #t"),
    ("F False FALSE", "false is written #f"),
    ("None NULL NIL", "the empty list is written '()"),
    ("elif elseif", "for more than two cases write (cond (test result) ... (else result))"),
    ("then", "an if has no word then; write (if test then-value else-value)"),
    ("while", "Scheme has no while: write a function that calls itself"),
    ("def defun function var", "write (define (name parameter ...) body), or (define name value)"),
    ("else", "an if has no word else; else starts the last clause of a cond or a case"),
    ("quit q ,q", crate::terminal::command_or_page("(exit) or Ctrl-D leaves", "(exit) ends what is running")),
    ("– — −", "this dash comes from a word processor; the minus sign is -"),
    ("unquote unquote-splicing", "items are separated by spaces; a comma belongs only inside a quasiquote"),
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

impl Expander {
    /// What stands for one of [`UNSUPPORTED_FORMS`]. A function that it defines exists, and fails when it is called.
    pub(super) fn unsupported(&mut self, form: &Form) -> Result<Datum> {
        let head = form.head.as_name().unwrap_or_default();
        let refusal = Datum::refusal(&format!("{head} is not supported"), form.span);
        Ok(match (head, form.operands) {
            ("define/contract" | "define/match", [target, ..]) => form!(form.span, ("define" target refusal)),
            _ => {
                if let Some(survey) = &mut self.survey {
                    survey.has_hidden_definitions |=
                        ["define", "struct", "module"].iter().any(|word| head.starts_with(word));
                }
                refusal
            }
        })
    }
}

/// What to tell someone who expected this name to be defined.
pub fn unsupported_note(name: &str) -> Option<&'static str> {
    if name.ends_with(".scm") || name.ends_with(".rkt") {
        return Some("a file's name goes in double quotes");
    }
    let covers = |listed: &str| match listed.strip_suffix('*') {
        Some(prefix) if prefix.ends_with(['-', '>', '/']) => name.starts_with(prefix),
        _ => listed == name,
    };
    NOTES.iter().find(|(names, _)| names.split_whitespace().any(covers)).map(|(_, note)| *note)
}
