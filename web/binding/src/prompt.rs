//! The prompt's screen. The page asks for one top-level form at a time, so it knows how far a stopped run got.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use qubic::board::Game;
use qubic::embed::{self, Console, ErrorKind};
use qubic::workflow::{CallRow, Error, FollowedGame, Painter, Problem, Prompt, Rules, Run};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The most bytes that one form may print between two inputs.
const OUTPUT_LIMIT: usize = 1 << 20;

thread_local! {
    static OPEN: RefCell<Option<OpenPrompt>> = const { RefCell::new(None) };
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum PromptAction {
    /// Starts afresh, with files to run in order.
    Open {
        rules: Rules,
        files: BTreeMap<PathBuf, String>,
        run: Vec<PathBuf>,
        seed: u64,
    },
    /// With `files`, those are what `load` finds from now on.
    Enter {
        text: String,
        files: Option<BTreeMap<PathBuf, String>>,
    },
    Step,
    /// Leaves the next form out, and prints it.
    Skip,
    /// A line for the form that waits for one, or the end of the input.
    Input {
        line: Option<String>,
    },
    Cancel,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PromptState {
    needs_input: bool,
    needs_step: bool,
    error: Option<Problem>,
    followed: Option<FollowedGame>,
    /// The outermost calls, if the form was an `explain`.
    explanation: Option<Vec<CallRow>>,
    file_to_check: Option<PathBuf>,
}

struct OpenPrompt {
    game: Game,
    prompt: Prompt,
    screen: Rc<RefCell<Screen>>,
}

impl PromptAction {
    pub fn perform(self, show: impl Fn(Vec<Run>) + 'static) -> Result<PromptState, Error> {
        OPEN.with_borrow_mut(|open| {
            if let PromptAction::Open { rules, files, run, seed } = self {
                let screen = Screen { show: Box::new(show), painter: Painter::default(), printed: 0, input: None };
                let screen = Rc::new(RefCell::new(screen));
                let mut prompt = Prompt::over_texts(
                    Box::new(SharedScreen(screen.clone())),
                    files,
                    rules.config()?.assignment(),
                    seed,
                )?;
                prompt.interpreter.draw_call_trees();
                prompt.run(run, Vec::new());
                return Ok(open.insert(OpenPrompt { game: rules.game, prompt, screen }).state(None));
            }
            let open = open.as_mut().expect("the page opens the prompt first");
            let error = open.act(self).err();
            Ok(open.state(error))
        })
    }
}

pub fn calls_under(number: usize, skipped: usize) -> Vec<CallRow> {
    OPEN.with_borrow(|open| open.as_ref().expect("the page opens the prompt first").prompt.calls_under(number, skipped))
}

impl OpenPrompt {
    fn act(&mut self, action: PromptAction) -> Result<(), embed::Error> {
        self.screen.borrow_mut().printed = 0;
        self.screen.borrow_mut().input = match action {
            PromptAction::Enter { text, files } => {
                if let Some(files) = files {
                    self.prompt.set_texts(files);
                }
                return self.prompt.enter(text);
            }
            PromptAction::Skip => {
                let form = self.prompt.skip_step().unwrap_or_default();
                SharedScreen(self.screen.clone()).write(&form).ok();
                return Ok(());
            }
            PromptAction::Open { .. } | PromptAction::Step => None,
            PromptAction::Input { line } => Some(Ok(line.map(|line| line + "\n"))),
            PromptAction::Cancel => {
                self.prompt.drop_steps();
                Some(Err(io::ErrorKind::Interrupted.into()))
            }
        };
        self.prompt.step()
    }

    fn state(&mut self, error: Option<embed::Error>) -> PromptState {
        let error = error.and_then(|error| match error.kind {
            ErrorKind::Interrupted => None,
            ErrorKind::Exit(_) => Some(Error::Exited.into()),
            _ => Some(Error::from(error).into()),
        });
        let needs_input = self.prompt.is_paused();
        let needs_step = !needs_input && self.prompt.has_steps();
        if !(needs_input || needs_step) || error.is_some() {
            // This only ends an open line, which fails past the output limit as well.
            self.screen.borrow_mut().printed = 0;
            self.prompt.flush().ok();
        }
        PromptState {
            needs_input,
            needs_step,
            error,
            explanation: self.prompt.take_explanation(),
            file_to_check: self.prompt.take_check_request(),
            followed: self.prompt.followed(self.game),
        }
    }
}

struct Screen {
    show: Box<dyn Fn(Vec<Run>)>,
    painter: Painter,
    printed: usize,
    /// What the next read of a line gets. Without it, the program pauses.
    input: Option<io::Result<Option<String>>>,
}

struct SharedScreen(Rc<RefCell<Screen>>);

impl Console for SharedScreen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let Screen { show, painter, printed, .. } = &mut *self.0.borrow_mut();
        let fitting = &text[..text.floor_char_boundary(OUTPUT_LIMIT.saturating_sub(*printed))];
        *printed += fitting.len();
        show(painter.paint(fitting));
        if fitting.len() < text.len() {
            return Err(io::Error::other(format!("stopped after printing {} MB", OUTPUT_LIMIT >> 20)));
        }
        Ok(())
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        match &mut self.0.borrow_mut().input {
            // The end of the input lasts for as long as the form runs.
            Some(Ok(None)) => Ok(None),
            input => input.take().unwrap_or_else(|| Err(io::ErrorKind::WouldBlock.into())),
        }
    }

    fn can_pause(&self) -> bool {
        true
    }

    fn is_screen(&self) -> bool {
        true
    }

    fn shows_colour(&self) -> bool {
        true
    }

    fn is_typed(&self) -> bool {
        true
    }
}
