//! The line editor, which serves both the prompt and the program's own `read`.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor, EventHandler, KeyCode, KeyEvent, Modifiers};

use super::assistant::Assistant;
use super::indentation::{Indenter, PROMPT};
use crate::cli::console::StandardConsole;
use crate::host::Console;
use crate::syntax::Name;
use crate::system;

const HISTORY_LENGTH: usize = 2_000;
/// Longer output on an unfinished line is not a question.
const QUESTION_LENGTH: usize = 500;

#[derive(Clone)]
pub struct Terminal(Rc<RefCell<State>>);

struct State {
    editor: Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
    /// What has been written since the last line break. The editor clears that line, so it must draw this again.
    unfinished_line: String,
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        let config =
            Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LENGTH).map_err(as_io)?;
        let mut editor = Editor::with_config(config.build()).map_err(as_io)?;
        editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::NONE), EventHandler::Conditional(Box::new(Indenter)));
        let history = history_file();
        // A first run has no history, and a read-only home keeps none; neither stops the prompt.
        if let Some(path) = &history {
            _ = editor.load_history(path);
        }
        Ok(Terminal(Rc::new(RefCell::new(State { editor, history, unfinished_line: String::new() }))))
    }

    /// One or more whole forms, or `None` at Ctrl-D. `names` are offered for completion.
    pub fn read_entry(&self, names: Vec<Name>) -> io::Result<Option<String>> {
        let State { editor, history, .. } = &mut *self.0.borrow_mut();
        editor.set_helper(Some(Assistant::new(names)));
        let entry = match editor.readline(PROMPT) {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => String::new(),
            Err(ReadlineError::Eof) => return Ok(None),
            Err(error) => return Err(as_io(error)),
        };
        // Appending each entry at once lets several prompts share the file.
        if !entry.trim().is_empty()
            && editor.add_history_entry(entry.trim()).map_err(as_io)?
            && let Some(path) = history
        {
            _ = editor.append_history(path);
        }
        Ok(Some(entry))
    }
}

impl State {
    fn end_line(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.unfinished_line).is_empty() { Ok(()) } else { writeln!(io::stdout()) }
    }
}

impl Console for Terminal {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let line = &mut self.0.borrow_mut().unfinished_line;
        match text.rsplit_once('\n') {
            Some((_, last)) => last.clone_into(line),
            None if line.len() <= QUESTION_LENGTH => line.push_str(text),
            None => {}
        }
        io::stdout().write_all(text.as_bytes())?;
        io::stdout().flush()
    }

    fn write_error(&mut self, text: &str) -> io::Result<()> {
        io::stderr().write_all(text.as_bytes())
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let state = &mut *self.0.borrow_mut();
        if state.unfinished_line.len() > QUESTION_LENGTH {
            state.end_line()?;
        }
        state.editor.set_helper(None);
        // On these terminals the editor cannot clear the line, so the question is still there.
        let is_plain =
            std::env::var("TERM").is_ok_and(|kind| ["dumb", "cons25", "emacs"].contains(&&*kind.to_lowercase()));
        let question = std::mem::take(&mut state.unfinished_line);
        match state.editor.readline(if is_plain { "" } else { &question }) {
            Ok(line) => Ok(Some(line + "\n")),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(as_io(error)),
        }
    }

    fn is_screen(&self) -> bool {
        true
    }

    fn shows_colour(&self) -> bool {
        StandardConsole::default().shows_colour()
    }

    fn is_typed(&self) -> bool {
        true
    }
}

/// In the system's usual place, unless the user has the file that the first release made.
fn history_file() -> Option<PathBuf> {
    let in_home = std::env::home_dir().map(|home| home.join(".qubic_history"));
    in_home.filter(|file| file.exists()).or_else(|| {
        let folder = system::state_folder()?.join("qubic");
        std::fs::create_dir_all(&folder).ok()?;
        Some(folder.join("history"))
    })
}

fn as_io(error: ReadlineError) -> io::Error {
    match error {
        ReadlineError::Io(error) => error,
        ReadlineError::Interrupted => io::ErrorKind::Interrupted.into(),
        other => io::Error::other(other),
    }
}
