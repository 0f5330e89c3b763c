//! What DrRacket would refuse in a program that runs here, found from its text alone.
//!
//! Our dialect is the union of several languages. DrRacket holds a file to the one of its header, or to Pretty Big.

mod exports;
mod forms;
mod lacks;
mod names;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use lacks::Lacks;
use names::Namespace;

use super::parsed::{ParsedProgram, defines_global};
use crate::entrant::Global;
use crate::host;
use crate::syntax::{Datum, Diagnostic, Files, Program, Role, Span, Survey, Target};

/// The complaints about a program and its helpers. `globals` are those that it has once it is loaded.
pub fn complaints(parsed: &ParsedProgram, globals: &[Global]) -> Vec<Diagnostic> {
    let ParsedProgram { main, loaded, imported, survey, .. } = parsed;
    // A required module has a language of its own. Any other helper becomes part of the program.
    let (modules, included): (Vec<_>, Vec<_>) = imported.iter().partition(|helper| helper.is_module);
    // A module is compiled before it runs, so it cannot use what a `load` would define.
    let (visible, hidden) = loaded.split_at(if names::is_module(main) { 0 } else { loaded.len() });
    let defined: Vec<_> =
        survey.uses.iter().filter(|used| defines_global(used) && !lies_in(hidden, &used.span)).collect();
    let is_visible = |global: &&Global| hidden.is_empty() || defined.iter().any(|used| *used.name == global.name);
    let globals: Vec<_> = globals.iter().filter(is_visible).collect();

    let mut found: Vec<_> = survey.ambiguities.values().cloned().collect();
    let mut check = |files: &[&Program], globals: &[&Global]| {
        let mut namespace = Namespace::new(files, &defined, globals);
        namespace.has_hidden_definitions = survey.has_hidden_definitions;
        let own = defined.iter().copied().filter(|used| lies_in(files.iter().copied(), &used.span));
        found.extend(namespace.redefinitions(own));
        found.extend(files.iter().flat_map(|file| complaints_in(file, survey, &namespace)));
    };
    check(&[main].into_iter().chain(included).chain(visible).collect::<Vec<_>>(), &globals);
    for module in modules {
        check(&[module], &[]);
    }
    let key = |complaint: &Diagnostic| {
        (complaint.location.as_ref().map(|at| (at.file.clone(), at.line)), complaint.message.clone())
    };
    found.sort_by_cached_key(key);
    found.dedup_by_key(|complaint| key(complaint));
    found
}

/// Ours and Racket's.
pub fn built_in_names() -> BTreeSet<String> {
    let ours = host::built_in_names(Files::Only(BTreeMap::new())).names();
    ours.iter().map(ToString::to_string).chain(exports::names().map(String::from)).collect()
}

fn lies_in<'a>(files: impl IntoIterator<Item = &'a Program>, span: &Span) -> bool {
    files.into_iter().any(|file| file.source.path() == span.source().path())
}

fn complaints_in(file: &Program, survey: &Survey, namespace: &Namespace) -> Vec<Diagnostic> {
    let language = namespace.language;
    let is_in_module = file.is_module || namespace.is_module;
    let lists = lists_by_head(&file.forms);
    let mut found = Vec::new();
    for used in survey.uses.iter().filter(|used| lies_in([file], &used.span)) {
        let form = lists.get(&used.span.bytes().start).filter(|_| used.target == Target::BuiltIn);
        let refusal = form.and_then(|form| match used.role {
            Role::Form if used.name.starts_with("for") || used.name.starts_with("match") => None,
            Role::Form => {
                forms::refusal(language, is_in_module, form).or_else(|| forms::keyword_refusal(language, form))
            }
            _ => forms::keyword_refusal(language, form),
        });
        found.extend(namespace.unknown(used).or_else(|| Some(used.span.diagnostic(refusal?))));
    }
    let calls = survey.calls.iter().filter(|call| lies_in([file], &call.span));
    found.extend(calls.filter_map(|call| namespace.wrong_argument_count(call)));
    let bare_lists = survey.bare_lists.iter().filter(|span| lies_in([file], span));
    found.extend(bare_lists.filter_map(|span| Some(span.diagnostic(forms::bare_list_refusal(language)?))));
    found
}

/// Every list, by the offset of its first item.
fn lists_by_head(forms: &[Datum]) -> HashMap<usize, &Datum> {
    let mut lists = HashMap::new();
    let mut waiting: Vec<_> = forms.iter().collect();
    while let Some(datum) = waiting.pop() {
        if let Some(head) = datum.children().first() {
            lists.insert(head.span.bytes().start, datum);
        }
        waiting.extend(datum.children());
    }
    lists
}
