//! What changes when a file is read again, or defines what another one does.

use std::path::Path;
use std::rc::Rc;

use super::Expander;
use crate::syntax::{Datum, Diagnostic, Files, Global, Span};

/// A definition that takes the place of an earlier one.
pub struct Replacement {
    pub name: Datum,
    pub earlier: Span,
}

impl Expander {
    /// Notes a definition that is to come. Of two, the one that runs last replaces the other.
    pub(super) fn announce(&mut self, global: &Global, name: &Datum) -> Option<Replacement> {
        let earlier = global.declaration.replace(Some(name.span.clone()));
        match self.awaited.get(&global.number) {
            // The file that loads this one defines the name further down.
            Some(later) if later.span.source().path() != name.span.source().path() => {
                Some(Replacement { name: later.clone(), earlier: name.span.clone() })
            }
            _ => {
                self.awaited.insert(global.number, name.clone());
                Some(Replacement { name: name.clone(), earlier: earlier? })
            }
        }
    }

    /// Notes a definition that is about to run.
    pub(super) fn reach(&mut self, global: &Global, name: &Datum) {
        global.declaration.replace(Some(name.span.clone()));
        if self
            .awaited
            .get(&global.number)
            .is_some_and(|awaited| awaited.span.source().path() == name.span.source().path())
        {
            self.awaited.remove(&global.number);
        }
    }

    /// Takes back the definitions that the latest reading of their file no longer has, and returns their globals.
    pub fn undeclare_deleted(&mut self) -> Vec<Rc<Global>> {
        let mut deleted = Vec::new();
        for global in self.program_globals() {
            let is_stale = |span: &mut Span| {
                let latest = span.source().path().and_then(|path| self.latest_sources.get(&self.files.identity(path)));
                latest.is_some_and(|latest| !Rc::ptr_eq(latest, span.source()))
            };
            if global.declaration.borrow_mut().take_if(is_stale).is_some() {
                deleted.push(global.clone());
            }
        }
        deleted
    }

    /// Makes each `require` read its file again.
    pub fn forget_modules(&mut self) {
        self.modules.clear();
    }
}

/// One warning for each other file whose definitions are replaced.
pub fn replacement_warnings(replacements: &[Replacement], files: &Files) -> Vec<Diagnostic> {
    let mut by_file = indexmap::IndexMap::<_, Vec<_>>::new();
    for replacement in replacements {
        let Some(there) = replacement.earlier.source().path() else { continue };
        let is_there = |here: &Path| here == there || files.identity(here) == files.identity(there);
        // What is typed at the prompt is meant to replace things.
        if replacement.name.span.source().path().map_or(replacement.name.span.is_library(), |here| !is_there(here)) {
            by_file.entry(there).or_default().push(replacement);
        }
    }
    let warning = |(file, replaced): (&Path, Vec<&Replacement>)| {
        let (file, Replacement { name, earlier }) = (file.display(), replaced[0]);
        name.span.diagnostic(match replaced.len() - 1 {
            0 => format!("this replaces the {name} of {file}:{}", earlier.line()),
            1 => format!("this replaces the {name} and the {} of {file}", replaced[1].name),
            more => format!("this replaces the {name} and {more} more definitions of {file}"),
        })
    };
    by_file.into_iter().map(warning).collect()
}
