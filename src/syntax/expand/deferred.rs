//! Built-ins that few programs use, and so are read only when one does: the teaching languages and the test libraries.

use super::scope::Binding;
use super::{Expander, Replaceability};
use crate::syntax::datum::Mark;
use crate::syntax::testing::{Framework, classify};
use crate::syntax::{Datum, Identifier};

/// The library's name for the teaching languages. It defines their `member` as `htdp:member`.
const TEACHING: &str = "htdp";

impl Expander {
    pub(super) fn read_deferred(&mut self, library: &str) {
        if let Some(text) = self.deferred.remove(library) {
            self.fuel = super::FUEL;
            let survey = self.survey.take();
            self.extend(&[], &[text], Replaceability::Replaceable).expect("the embedded library reads");
            self.survey = survey;
        }
    }

    /// Reads the libraries that a file's language and its tests need.
    pub(super) fn read_deferred_for(&mut self, forms: &[Datum]) {
        if forms.first().is_some_and(|form| form.span.source().language().is_teaching()) {
            self.read_deferred(TEACHING);
        }
        for framework in classify(forms).into_iter().flatten().chain(forms.iter().flat_map(Framework::required_by)) {
            self.read_deferred(framework.library);
        }
    }

    /// What a name means in a teaching language, if it is written in one and has its own meaning there.
    pub(super) fn teaching_binding(&self, name: &Datum) -> Option<Binding> {
        let written = name.as_identifier().filter(|identifier| identifier.mark == Mark::NONE)?;
        let is_replaced = || self.has_required_racket_base && self.public.own(written).is_some();
        if !name.span.source().language().is_teaching() || is_replaced() {
            return None;
        }
        self.library.own(&Identifier::new(&format!("{TEACHING}:{}", written.name)))
    }
}

/// The name by which a program knows one of the library's.
pub fn public_name(name: &str) -> &str {
    name.strip_prefix(TEACHING).and_then(|rest| rest.strip_prefix(':')).unwrap_or(name)
}
