//! Completion, bracket matching and multi-line entry.

use std::borrow::Cow;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter, MatchingBracketHighlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper, Result};

use crate::syntax::Name;
use crate::workflow::Prompt;

pub struct Assistant {
    names: Vec<Name>,
    files: FilenameCompleter,
    brackets: MatchingBracketHighlighter,
}

impl Assistant {
    pub fn new(mut names: Vec<Name>) -> Assistant {
        names.sort();
        names.dedup();
        Assistant { names, files: FilenameCompleter::new(), brackets: MatchingBracketHighlighter::new() }
    }
}

impl Helper for Assistant {}

impl Hinter for Assistant {
    type Hint = String;
}

impl Completer for Assistant {
    type Candidate = Pair;

    /// A name, or a file inside a string. Before any name, as in pasted code, a tab is indentation.
    fn complete(&self, line: &str, position: usize, _: &Context) -> Result<(usize, Vec<Pair>)> {
        let before = &line[..position];
        if before.matches('"').count() % 2 == 1 {
            return self.files.complete_path(line, position);
        }
        let word = before
            .rsplit(|character: char| character.is_whitespace() || "()[]{}'`,\"".contains(character))
            .next()
            .unwrap_or_default();
        let offer = |text: &str| Pair { display: text.into(), replacement: text.into() };
        let matching = self.names.iter().filter(|name| name.starts_with(word)).map(|name| offer(name));
        Ok((position - word.len(), if word.is_empty() { vec![offer("  ")] } else { matching.collect() }))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, position: usize) -> Cow<'l, str> {
        self.brackets.highlight(line, position)
    }

    fn highlight_char(&self, line: &str, position: usize, kind: CmdKind) -> bool {
        self.brackets.highlight_char(line, position, kind)
    }
}

impl Validator for Assistant {
    /// Enter starts another line while a form is open.
    fn validate(&self, context: &mut ValidationContext) -> Result<ValidationResult> {
        Ok(if Prompt::is_unfinished(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}
