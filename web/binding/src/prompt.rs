//! The prompt's interpreter. The page asks for one top-level form at a time, so it knows how far a stopped run got.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use qubic::internals::course;
use qubic::internals::host::{Console, Error, ErrorKind, Evaluation, Interpreter, Paused};
use qubic::internals::report::colours::Painter;
use qubic::internals::report::replay::winning_line;
use qubic::internals::syntax::{Datum, Diagnostic, Files, Source};
use qubic::internals::{Board, Game};
use serde::Deserialize;
use serde_json::json;

use crate::{Answer, News, Refusal, Texts, numbers, problem};

/// The most bytes that one form may print between two inputs.
const OUTPUT_LIMIT: usize = 1 << 20;

thread_local! {
    static PROMPT: RefCell<Option<Prompt>> = const { RefCell::new(None) };
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Action {
    /// Starts afresh, with files to run in order.
    Open {
        game: Game,
        files: Texts,
        run: Vec<PathBuf>,
        seed: u64,
    },
    /// With `files`, those are what `load` finds from now on.
    Enter {
        text: String,
        files: Option<Texts>,
    },
    Step,
    /// A line for the form that waits for one, or the end of the input.
    Input {
        line: Option<String>,
    },
    Cancel,
}

enum Task {
    File(PathBuf),
    Form(Datum),
}

struct Prompt {
    game: Game,
    interpreter: Interpreter,
    screen: Rc<RefCell<Screen>>,
    tasks: VecDeque<Task>,
    /// Run ends at an error, and an entry goes on to its next form.
    is_run: bool,
    paused: Option<Paused>,
}

impl Action {
    pub fn perform(self, news: News) -> Answer {
        PROMPT.with_borrow_mut(|prompt| {
            if let Action::Open { game, files, run, seed } = self {
                return Ok(prompt.insert(Prompt::open(game, files, run, seed, news)?).state(None));
            }
            let prompt = prompt.as_mut().ok_or_else(|| Refusal::saying("the prompt is not open"))?;
            prompt.screen.borrow_mut().printed = 0;
            let error = prompt.act(self).err().and_then(|error| prompt.explain(error));
            Ok(prompt.state(error))
        })
    }
}

impl Prompt {
    fn open(game: Game, files: Texts, run: Vec<PathBuf>, seed: u64, news: News) -> Answer<Prompt> {
        let screen = Rc::new(RefCell::new(Screen { news, painter: Painter::default(), printed: 0, input: None }));
        let interpreter = course::interpreter(Box::new(SharedScreen(screen.clone())), Files::Open(files), seed)?;
        Ok(Prompt {
            game,
            interpreter,
            screen,
            tasks: run.into_iter().map(Task::File).collect(),
            is_run: true,
            paused: None,
        })
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        match action {
            Action::Open { .. } => {}
            Action::Enter { text, files } => {
                files.into_iter().for_each(|files| self.interpreter.set_files(Files::Open(files)));
                self.is_run = false;
                let entry = self.interpreter.prepare(&Source::typed("<prompt>", 1, text))?;
                self.tasks = entry.forms_with_tests_last().into_iter().map(Task::Form).collect();
            }
            Action::Step => match self.tasks.pop_front() {
                Some(Task::File(path)) => {
                    let forms = self.interpreter.open(&path)?.forms_to_run();
                    forms.into_iter().rev().for_each(|form| self.tasks.push_front(Task::Form(form)));
                }
                Some(Task::Form(form)) => {
                    self.screen.borrow_mut().input = None;
                    let evaluation = self.interpreter.evaluate_or_pause(&form)?;
                    self.follow(evaluation)?;
                }
                None => {}
            },
            Action::Input { line } => self.resume(Ok(line.map(|line| line + "\n")))?,
            Action::Cancel => {
                self.tasks.clear();
                self.resume(Err(io::ErrorKind::Interrupted.into()))?;
            }
        }
        Ok(())
    }

    fn resume(&mut self, input: io::Result<Option<String>>) -> Result<(), Error> {
        let Some(paused) = self.paused.take() else { return Ok(()) };
        self.screen.borrow_mut().input = Some(input);
        let evaluation = self.interpreter.resume(paused)?;
        self.follow(evaluation)
    }

    fn follow(&mut self, evaluation: Evaluation) -> Result<(), Error> {
        match evaluation {
            Evaluation::Done(value) => self.interpreter.print_result(&value)?,
            Evaluation::Paused(paused) => self.paused = Some(paused),
        }
        Ok(())
    }

    /// Drops the tasks that an error rules out, and gives what to say of it.
    fn explain(&mut self, Error { kind, diagnostic }: Error) -> Option<Diagnostic> {
        if self.is_run || kind != ErrorKind::Raised {
            self.tasks.clear();
        }
        match kind {
            ErrorKind::Interrupted => None,
            ErrorKind::Exit(_) => Some(Diagnostic::new("the program called exit")),
            _ => Some(diagnostic),
        }
    }

    fn state(&mut self, error: Option<Diagnostic>) -> serde_json::Value {
        let needs = if self.paused.is_some() { Some("input") } else { (!self.tasks.is_empty()).then_some("step") };
        if needs.is_none() || error.is_some() {
            // This only ends an open line, which fails past the output limit as well.
            self.screen.borrow_mut().printed = 0;
            self.interpreter.flush().ok();
        }
        let followed = course::followed(&mut self.interpreter, self.game).map(|(player, cells)| {
            let line = Board::from_moves(self.game, cells.clone()).as_ref().map(winning_line).unwrap_or_default();
            json!({"player": player, "cells": numbers(&cells), "line": line})
        });
        json!({"needs": needs, "error": error.as_ref().map(problem), "followed": followed})
    }
}

struct Screen {
    news: News,
    painter: Painter,
    printed: usize,
    /// What the next read of a line gets. Without it, the program pauses.
    input: Option<io::Result<Option<String>>>,
}

struct SharedScreen(Rc<RefCell<Screen>>);

impl Console for SharedScreen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let Screen { news, painter, printed, .. } = &mut *self.0.borrow_mut();
        let fitting = &text[..text.floor_char_boundary(OUTPUT_LIMIT.saturating_sub(*printed))];
        *printed += fitting.len();
        news.tell(painter.paint(fitting));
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
