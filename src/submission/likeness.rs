//! A digest that two programs share if they are the same but for names and layout.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use indexmap::IndexSet;

use super::Bundle;
use super::bundle::digest;
use super::players::ranked;
use crate::host;
use crate::syntax::{Datum, Files, Kind, Program, Target, with_stack};

const SKELETON: &str = include_str!("../../scheme/skeleton.scm");

impl Bundle {
    /// Comments, spacing, the author's names and the order of the definitions make no difference to it.
    /// A broken program has none, and nor has the skeleton, which everyone starts from.
    pub fn likeness(&self) -> Option<String> {
        if self.main().text.matches("; TODO").count() == SKELETON.matches("; TODO").count()
            && self.main().text.len() < 2 * SKELETON.len()
        {
            return None;
        }
        let player = ranked(&self.files, Path::new("")).into_iter().next()?;
        let programs = self.files.iter().map(|file| file.program().ok()).collect::<Option<Vec<_>>>()?;
        let mut forms = Vec::from_iter(programs.iter().flat_map(Program::forms_without_tests));
        forms.retain(|form| defined_name(form).is_some());
        let uses = host::built_in_names(Files::Only(BTreeMap::new())).survey(&forms).uses;
        let built_in = uses.iter().filter(|used| used.target == Target::BuiltIn);
        let locals = uses.iter().filter(|used| used.target == Target::Local);
        let speller = Speller {
            built_in: built_in.map(|used| &*used.name).collect(),
            locals: locals.map(|used| (used.within.as_deref(), &*used.name)).collect(),
            globals: forms.iter().filter_map(defined_name).collect(),
            prefix: &player.prefix,
        };
        // Each definition is spelt twice: first with all globals alike, then with each as its own first spelling.
        let shapes: HashMap<&str, String> =
            forms.iter().filter_map(|form| Some((defined_name(form)?, speller.spell(form, &HashMap::new())))).collect();
        let mut spellings = Vec::from_iter(forms.iter().map(|form| speller.spell(form, &shapes)));
        spellings.sort();
        Some(digest(spellings))
    }
}

fn defined_name(form: &Datum) -> Option<&str> {
    let (head, [target, ..]) = form.as_form()? else { return None };
    target.children().first().unwrap_or(target).as_name().filter(|_| head.starts_with("define") || head == "struct")
}

struct Speller<'a> {
    built_in: HashSet<&'a str>,
    /// Each with the definition that it stands in.
    locals: HashSet<(Option<&'a str>, &'a str)>,
    globals: HashSet<&'a str>,
    prefix: &'a str,
}

impl Speller<'_> {
    /// A digest of a definition, with each global as `shapes` has it and each other name as a number.
    fn spell(&self, form: &Datum, shapes: &HashMap<&str, String>) -> String {
        let (mut atoms, mut numbered) = (Vec::new(), IndexSet::new());
        flatten(form, false, &mut atoms);
        let word = |atom: Option<(&Datum, bool)>| {
            let Some((datum, is_quoted)) = atom else { return ")".into() };
            match (&datum.kind, datum.as_name()) {
                (_, Some(name)) if !is_quoted => match self.locals.contains(&(defined_name(form), name)) {
                    false if self.globals.contains(name) => shapes.get(name).cloned().unwrap_or_default(),
                    false if self.built_in.contains(name) => name.into(),
                    _ => format!("name {}", numbered.insert_full(name.to_owned()).0),
                },
                _ if !datum.children().is_empty() => "(".into(),
                (Kind::String(_) | Kind::Symbol(_), _) => datum.to_string().replace(self.prefix, ""),
                _ => datum.to_string(),
            }
        };
        digest(atoms.into_iter().map(word))
    }
}

/// Each datum in reading order, with whether it is quoted. `None` ends a list.
fn flatten<'a>(datum: &'a Datum, is_quoted: bool, atoms: &mut Vec<Option<(&'a Datum, bool)>>) {
    atoms.push(Some((datum, is_quoted)));
    if !datum.children().is_empty() {
        let is_quoted = is_quoted || matches!(datum.as_form(), Some(("quote", _)));
        with_stack(|| datum.children().iter().for_each(|child| flatten(child, is_quoted, atoms)));
        atoms.push(None);
    }
}
