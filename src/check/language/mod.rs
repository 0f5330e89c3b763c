//! What DrRacket would refuse in a program that runs here, found from its text alone.
//!
//! Our dialect is the union of several languages. DrRacket holds a file to the one of its header, or to Pretty Big.

mod exports;
mod forms;
mod names;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use names::Namespace;

use crate::entrant::Global;
use crate::host;
use crate::submission::SourceFile;
use crate::syntax::{Datum, Diagnostic, Files, Program, Role, Source, Survey, Target};

/// The complaints about a file, in the order of its lines. `globals` are those that it has once it is loaded.
pub fn complaints(file: &SourceFile, globals: &[Global]) -> Vec<Diagnostic> {
    let Ok(program) = Program::read(&Source::file(Path::new(&file.path), file.text.clone())) else { return Vec::new() };
    let mut expander = host::built_in_names(Files::Only(BTreeMap::new()));
    let Survey { mut uses, calls, bare_lists, ambiguities, .. } = expander.survey(&program.forms_without_tests());
    uses.retain(|used| !used.span.is_library());
    let (language, namespace) = (program.language, Namespace::new(&program, &uses, globals));
    let mut found = namespace.redefinitions(&uses);
    let lists = lists_by_head(&program.forms);
    for used in &uses {
        let form = lists.get(&used.span.bytes().start).filter(|_| used.target == Target::BuiltIn);
        let refusal = form.and_then(|form| match used.role {
            Role::Form if used.name.starts_with("for") || used.name.starts_with("match") => None,
            Role::Form => forms::refusal(language, form).or_else(|| forms::keyword_refusal(language, form)),
            _ => forms::keyword_refusal(language, form),
        });
        found.extend(namespace.unknown(used).or_else(|| Some(used.span.says(refusal?))));
    }
    found.extend(calls.iter().filter_map(|call| namespace.miscount(call)));
    found.extend(bare_lists.iter().filter_map(|span| Some(span.says(forms::bare_list_refusal(language)?))));
    found.extend(ambiguities.into_values());
    found.sort_by_cached_key(|complaint| (complaint.line(), complaint.message.clone()));
    found.dedup_by(|a, b| a.line() == b.line() && a.message == b.message);
    found
}

/// Every list, by the offset of its first item.
fn lists_by_head(forms: &[Datum]) -> HashMap<usize, &Datum> {
    let (mut lists, mut waiting) = (HashMap::new(), Vec::from_iter(forms));
    while let Some(datum) = waiting.pop() {
        lists.extend(datum.children().first().map(|head| (head.span.bytes().start, datum)));
        waiting.extend(datum.children());
    }
    lists
}
