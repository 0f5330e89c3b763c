//! A program and the helper files that it brings in, read and expanded once, without running them.

use std::path::Path;

use crate::host;
use crate::submission::{SourceFile, Sources};
use crate::syntax::{Datum, Diagnostic, Files, Location, Program, Role, Source, Span, Survey, Target, Use, with_stack};

const LOADS: [&str; 2] = ["load", "load-relative"];

pub struct ParsedProgram {
    pub main: Program,
    /// The helpers that a `load` names, wherever that stands.
    pub loaded: Vec<Program>,
    /// The helpers that are required or included.
    pub imported: Vec<Program>,
    /// Those of the first two, in the order in which they run.
    pub forms: Vec<Datum>,
    /// Of all those files.
    pub survey: Survey,
    /// The top-level forms that do more than define names.
    pub commands: Vec<Location>,
    /// The forms that could not be looked into: faulty ones, and loads of files that we do not have.
    pub gaps: Vec<Location>,
}

impl ParsedProgram {
    pub fn of(sources: &Sources) -> Result<ParsedProgram, Diagnostic> {
        let read = |file: &SourceFile| Program::read(&Source::file(Path::new(&file.path), file.text.clone()));
        let main = read(sources.main())?;
        let helpers = sources.files_to_run().into_iter().skip(1);
        let files = Files::Only(helpers.map(|file| (file.path.into(), file.text)).collect());
        let mut splicer = Splicer { files: &files, loaded: Vec::new(), forms: Vec::new(), followed: Vec::new() };
        splicer.add(main.forms_without_tests());
        let Splicer { loaded, forms, followed, .. } = splicer;

        let mut expander = host::built_in_names(files.clone());
        let mut survey = expander.survey(&forms);
        survey.uses.retain(|used| !used.span.is_library());
        let is_imported = |file: &&SourceFile| {
            let path = Some(Path::new(&file.path));
            survey.uses.iter().any(|used| used.span.source().path() == path)
                && loaded.iter().all(|program| program.source.path() != path)
        };
        let imported: Vec<_> = sources.files[1..].iter().filter(is_imported).flat_map(read).collect();

        let top_level = forms.iter().cloned().chain(imported.iter().flat_map(Program::forms_without_tests));
        let is_command = |form: &Datum| {
            // The expander knows no `define/contract`, for one.
            let defines = form.as_form().is_some_and(|(head, _)| LOADS.contains(&head) || head.starts_with("define"));
            !defines && !form.children().is_empty() && !expander.is_definition(form)
        };
        let commands = top_level.filter(is_command).filter_map(|form| form.span.location()).collect();

        let loads = survey.uses.iter().filter(|used| used.target == Target::BuiltIn && LOADS.contains(&&*used.name));
        let unread = loads.filter_map(|used| used.span.location()).filter(|load| !followed.contains(load));
        let faulty = survey.errors.iter().filter_map(|error| error.location.as_deref().cloned());
        let gaps = faulty.filter(|fault| !requires_library(&forms, fault)).chain(unread).collect();
        Ok(ParsedProgram { main, loaded, imported, forms, survey, commands, gaps })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        [&self.main].into_iter().chain(&self.loaded).chain(&self.imported)
    }
}

pub fn defines_global(used: &Use) -> bool {
    used.target == Target::Global && matches!(used.role, Role::FunctionDefinition | Role::VariableDefinition)
}

/// Whether this is where a library is required. One that only Racket has hides none of the program's own code.
fn requires_library(forms: &[Datum], place: &Location) -> bool {
    let requires = forms.iter().filter(|form| matches!(form.as_form(), Some(("require", _))));
    let mut starts = requires.filter(|form| !form.to_string().contains('"')).filter_map(|form| form.span.location());
    starts.any(|start| (&start.file, start.line) == (&place.file, place.line))
}

/// Puts the forms of each loaded file before the top-level form that holds its `load`.
struct Splicer<'a> {
    files: &'a Files,
    loaded: Vec<Program>,
    forms: Vec<Datum>,
    /// The `load`s whose files were read.
    followed: Vec<Location>,
}

impl Splicer<'_> {
    fn add(&mut self, forms: Vec<Datum>) {
        for form in forms {
            self.follow_loads(&form);
            self.forms.push(form);
        }
    }

    fn follow_loads(&mut self, datum: &Datum) {
        match datum.as_form() {
            Some(("quote", _)) => {}
            Some((head, [name])) if LOADS.contains(&head) => self.follow(&datum.children()[0].span, name),
            _ => {
                for part in datum.children() {
                    with_stack(|| self.follow_loads(part));
                }
            }
        }
    }

    fn follow(&mut self, load: &Span, name: &Datum) {
        let Some(Ok(source)) = name.as_string().map(|name| self.files.read_for(load, name)) else { return };
        if self.loaded.iter().all(|program| program.source.path() != source.path()) {
            let Ok(program) = Program::read(&source) else { return };
            let forms = program.forms_without_tests();
            self.loaded.push(program);
            self.add(forms);
        }
        self.followed.extend(load.location());
    }
}
