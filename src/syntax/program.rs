use std::collections::HashMap;
use std::rc::Rc;

use super::expand::library_name;
use super::reader::Repair;
use super::testing::{CHECK_EXPECT, Framework, classify};
use super::{
    Datum, Diagnostic, Identifier, Language, ReadError, Reader, Result, SOURCE_LIMIT, Source, Span, brackets, mistakes,
};

/// A whole source, read.
pub struct Program {
    pub source: Rc<Source>,
    /// Whether it has a header or is one `module` form. Otherwise Racket runs it form by form, as at a prompt.
    pub is_module: bool,
    pub forms: Vec<Datum>,
    repairs: Vec<Repair>,
}

impl Program {
    pub fn read(source: &Rc<Source>) -> Result<Program> {
        if source.text().len() > SOURCE_LIMIT {
            return Err(Diagnostic::new(format!("this text is over the limit of {} MB", SOURCE_LIMIT >> 20)));
        }
        let mut reader = Reader::of(source);
        let explain = |problem| explain(source, problem);
        let mut header = reader.header().map_err(explain)?;
        // The teaching languages read decimals as exact numbers.
        source.language.set(language_of(&header)?);
        let mut forms = Vec::new();
        while let Some(form) = reader.read().map_err(explain)? {
            forms.push(form);
        }
        if reader.folds_case {
            forms = with_capitals_restored(&forms);
        }
        if let [only, later @ ..] = &forms[..]
            && let Some(("module", [name, language, body @ ..])) = only.as_form()
            && later.iter().all(|form| form.to_string() == format!("(require (quote {name}))"))
        {
            header = Some((library_name(language), language.span.clone()));
            forms = match body {
                [whole] if let Some(("#%module-begin" | "#%plain-module-begin", inner)) = whole.as_form() => {
                    inner.to_vec()
                }
                _ => body.to_vec(),
            };
        }
        let is_module = header.is_some();
        source.language.set(language_of(&header)?);
        Ok(Program { source: source.clone(), is_module, forms, repairs: reader.repairs })
    }

    /// The forms, with what makes each `check-expect` wait until the last has run.
    pub fn forms_with_tests_last(&self) -> Vec<Datum> {
        if !classify(&self.forms).contains(&Some(CHECK_EXPECT)) {
            return self.forms.clone();
        }
        let call = |name| [Datum::list([Datum::built_in(name)], &Span::nowhere())];
        [&call("start-tests")[..], &self.forms, &call("finish-tests")].concat()
    }

    /// The forms that are graded. A `require` that is only for tests stays, but no longer counts as the author's.
    pub fn forms_without_tests(&self) -> Vec<Datum> {
        let as_built_in = |form: &Datum| match form.children() {
            [_, libraries @ ..] if !libraries.is_empty() && Framework::required_by(form).count() == libraries.len() => {
                Datum::list([&[Datum::built_in("require")], libraries].concat(), &form.span)
            }
            _ => form.clone(),
        };
        let classified = self.forms.iter().zip(classify(&self.forms));
        classified.filter(|(_, framework)| framework.is_none()).map(|(form, _)| as_built_in(form)).collect()
    }

    /// The text with spaces in place of the tests at its top level. Lines and columns stay the same.
    pub fn text_without_tests(&self) -> String {
        let tests = self.forms.iter().zip(classify(&self.forms)).filter(|(_, framework)| framework.is_some());
        let mut tests = tests.map(|(form, _)| form.span.bytes()).peekable();
        let blank = |(offset, character)| {
            tests.next_if(|test| test.end <= offset);
            if character != '\n' && tests.peek().is_some_and(|test| test.contains(&offset)) { ' ' } else { character }
        };
        self.source.text().char_indices().map(blank).collect()
    }

    /// What DrRacket's Run evaluates: every form, then the body of each `(module+ main ...)`.
    pub fn forms_to_run(&self) -> Vec<Datum> {
        let mut forms = self.forms_with_tests_last();
        for form in &self.forms {
            if let Some(("module+", [name, body @ ..])) = form.as_form()
                && name.as_name() == Some("main")
            {
                forms.push(Datum::list([&[Datum::built_in("begin")], body].concat(), &form.span));
            }
        }
        forms
    }

    /// What was repaired, such as curly quotes, and mistakes that would otherwise pass in silence.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warn = |(spaces, what): (bool, &str)| {
            let mut repairs = self.repairs.iter().filter(|repair| (repair.plain == ' ') == spaces);
            let first = repairs.next()?.offset;
            let warning =
                Span::new(&self.source, first..first).diagnostic(format!("{what}; DrRacket would not take them"));
            Some(warning.with_note(format!("{} in all, the first here; retype them", repairs.count() + 1)))
        };
        let kinds =
            [(false, "curly quotes were read as straight ones"), (true, "non-breaking spaces were read as plain ones")];
        let swallowed = self.forms.iter().filter_map(brackets::swallowed_definition).take(3);
        // A module may not do that at all, which `check` tells.
        let repeated = mistakes::second_definitions(&self.forms).filter(|_| !self.is_module).take(3);
        let mistakes = swallowed.chain(repeated).chain(mistakes::silent_mistakes(&self.forms));
        kinds.into_iter().filter_map(warn).chain(mistakes).collect()
    }

    /// The text as it was read, with plain quotes and spaces. Lines and columns stay the same.
    pub fn repaired_text(&self) -> String {
        let mut repairs = self.repairs.iter().peekable();
        let repair =
            |(offset, typed)| repairs.next_if(|repair| repair.offset == offset).map_or(typed, |repair| repair.plain);
        self.source.text().char_indices().map(repair).collect()
    }
}

/// Spells a name such as `ABCWinP` throughout as its definition does, so that the prompt and the referee find it.
fn with_capitals_restored(forms: &[Datum]) -> Vec<Datum> {
    let mut spellings = HashMap::new();
    for name in forms.iter().filter_map(Datum::defined_name) {
        let written = name.span.text();
        if written.contains(char::is_lowercase) && name.as_name() == Some(&written.to_lowercase()) {
            spellings.insert(written.to_lowercase(), Identifier::new(written));
        }
    }
    let restore = |identifier: &Identifier| spellings.get(&*identifier.name).unwrap_or(identifier).clone();
    forms.iter().map(|form| form.map_identifiers(&restore)).collect()
}

fn language_of(header: &Option<(String, Span)>) -> Result<Language> {
    let Some((name, span)) = header else { return Ok(Language::default()) };
    let refusal = || span.diagnostic(format!("the language `{name}` is not supported")).unsupported();
    Language::named(name).ok_or_else(|| refusal().with_note("use `#lang racket`, or no header"))
}

fn explain(source: &Rc<Source>, problem: ReadError) -> Diagnostic {
    if let Some(error) = brackets::unclosed_string(source) {
        return error;
    }
    let span = Span::new(source, problem.bytes);
    let error = span.diagnostic(problem.message);
    let is_bracket = source.text()[span.bytes().start..].starts_with(['(', '[', ')', ']']);
    if is_bracket { brackets::add_likely_lines(error, &span) } else { error }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Program> {
        Program::read(&Source::typed("test", 1, text.into()))
    }

    fn written(text: &str) -> String {
        read(text).unwrap().forms.iter().map(Datum::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn data_are_written_as_they_were_read() {
        let text = r#"(a . b) #(1 -2/3 1.5 1e+21) "a\n\"" #\space #\( |a b| |1| a\|b #:key () #t"#;
        assert_eq!(written(text), text);
    }

    #[test]
    fn other_spellings_give_the_usual_ones() {
        assert_eq!(
            written("[a . {b}] #T #xff #e0.25 +5 .5 #;x #|#||#|# ,@a"),
            "(a b) #t 255 1/4 5 0.5 (unquote-splicing a)"
        );
    }

    #[test]
    fn pasted_characters_are_repaired_outside_proper_strings() {
        let pasted = "(f\u{a0}‘(1) “it’s\u{a0}X” \"“a\u{a0}”\") ; “b”";
        let program = read(pasted).unwrap();
        assert_eq!(program.repaired_text(), "(f '(1) \"it's X\" \"“a\u{a0}”\") ; “b”");
        assert_eq!(written(pasted), written(&program.repaired_text()));
        assert_eq!(program.warnings().len(), 2);
    }

    #[test]
    fn each_kind_of_header_names_the_language() {
        for (text, language) in [
            ("1", Language::PrettyBig),
            ("#lang racket", Language::Racket),
            ("#lang htdp/isl+", Language::IntermediateLambda),
            (r#"#reader(lib "htdp-beginner-abbr-reader.ss" "lang")()"#, Language::BeginningAbbreviated),
            (r#"(module m (lib "plt-pretty-big.ss" "lang"))"#, Language::PrettyBig),
        ] {
            let program = read(text).unwrap();
            assert_eq!((program.source.language(), program.is_module), (language, text != "1"), "{text}");
        }
    }

    #[test]
    fn errors_are_placed() {
        for (text, column, words) in [
            ("(a (b)", 1, "never closed"),
            ("a)", 2, "closes nothing"),
            ("(a]", 3, "expected `)`"),
            (" \"a", 2, "string is never closed"),
            ("(a . b é)", 8, "dot"),
            ("\"\\ \"", 2, "escape"),
            ("#lang htdp/bsl 1e1000 1e-1001", 23, "at most 1,000"),
            ("#<<END", 1, "here strings"),
            ("#lang htdp-nonsense", 1, "`htdp-nonsense` is not supported"),
            ("#lang typed/racket", 1, "`typed/racket` is not supported"),
        ] {
            let error = read(text).err().unwrap();
            assert!(error.message.contains(words), "{text}: {error}");
            assert_eq!(error.location.unwrap().column, column, "{text}");
        }
    }
}
