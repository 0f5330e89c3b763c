//! Where a program's output goes and its input comes from.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use super::unmetered;
use crate::syntax::{Datum, ReadError, Reader, SOURCE_LIMIT, TextInput};

/// A program's standard streams.
pub trait Console {
    /// Takes what the program prints. An error stops the program.
    fn write(&mut self, text: &str) -> io::Result<()>;

    /// Takes warnings, and what the program prints to its error port.
    fn write_error(&mut self, text: &str) -> io::Result<()> {
        self.write(text)
    }

    /// Sends any output that is held back.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// The next line with its line break, or `None` at the end. `ErrorKind::Interrupted` stops the program.
    fn read_line(&mut self) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Whether `read_line` may give `ErrorKind::WouldBlock`, which pauses the program. Only the page's console does.
    #[doc(hidden)]
    fn can_pause(&self) -> bool {
        false
    }

    /// Whether output, errors and the echo of typed input all appear on one terminal.
    fn is_screen(&self) -> bool {
        false
    }

    /// Whether output may have ANSI colours.
    fn shows_colour(&self) -> bool {
        false
    }

    /// Whether input is typed, and so has been echoed with its line break.
    fn is_typed(&self) -> bool {
        false
    }
}

pub fn input_too_long() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("this input is over the limit of {} MB", SOURCE_LIMIT >> 20))
}

pub enum OutputPort {
    Standard,
    Error,
    Text(RefCell<String>),
}

pub enum InputPort {
    Standard,
    Text(RefCell<Input>),
}

/// Text that has arrived, of which a part has been read.
#[derive(Default)]
pub struct Input {
    text: String,
    offset: usize,
    /// How many lines were dropped from the front.
    lines_dropped: usize,
}

/// Input with the console, if any, that brings more of it.
pub struct Incoming<'a> {
    pub input: &'a mut Input,
    pub console: Option<&'a mut dyn Console>,
    pub failure: Option<io::Error>,
    /// Whether the console was asked for a line.
    pub has_waited: bool,
}

/// A datum, the end of the input, or a fault in the text.
type ReadOutcome = Result<Option<Datum>, ReadError>;

impl Input {
    pub fn new(text: String) -> Input {
        Input { text, ..Input::default() }
    }
}

impl TextInput for &mut Incoming<'_> {
    fn text(&self) -> &str {
        &self.input.text
    }

    fn extend(&mut self) -> bool {
        let Some(console) = self.console.as_mut().filter(|_| self.failure.is_none()) else { return false };
        self.has_waited = true;
        let line = if self.input.text.len() - self.input.offset > SOURCE_LIMIT {
            Err(input_too_long())
        } else {
            // The line is the console's to pay for, and the copy that is kept is the program's.
            unmetered(|| console.read_line())
        };
        let Ok(Some(line)) = line else {
            self.failure = line.err();
            return false;
        };
        self.input.text.push_str(&line);
        unmetered(|| drop(line));
        true
    }
}

impl Incoming<'_> {
    pub fn can_pause(&self) -> bool {
        self.console.as_ref().is_some_and(|console| console.can_pause())
    }

    pub fn peek(&mut self) -> io::Result<Option<char>> {
        if self.input.offset == self.input.text.len() {
            self.drop_read_lines();
            (&mut *self).extend();
        }
        self.failure.take().map_or(Ok(self.input.text[self.input.offset..].chars().next()), Err)
    }

    pub fn character(&mut self) -> io::Result<Option<char>> {
        Ok(self.peek()?.inspect(|character| self.input.offset += character.len_utf8()))
    }

    pub fn line(&mut self) -> io::Result<Option<String>> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let rest = &self.input.text[self.input.offset..];
        let line = rest.split('\n').next().unwrap_or_default().to_owned();
        self.input.offset += rest.len().min(line.len() + 1);
        Ok(Some(line))
    }

    /// The next datum, be it faulty, as a source of its own. Blanks stand for what is before it on its first line.
    #[cfg(feature = "cli")]
    pub fn entry(&mut self) -> io::Result<Option<std::rc::Rc<crate::syntax::Source>>> {
        let (outcome, bytes) = self.datum()?;
        let Input { text, offset, lines_dropped } = self.input;
        if text[*offset..].trim_start().is_empty() {
            *offset = text.len();
        }
        if matches!(outcome, Ok(None)) {
            return Ok(None);
        }
        let line_start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        // On a very long line the column is given up, or the blanks would cost more than the forms.
        let indent = if bytes.start - line_start < 1_000 { text[line_start..bytes.start].chars().count() } else { 0 };
        let first_line = *lines_dropped + text[..line_start].matches('\n').count() + 1;
        Ok(Some(crate::syntax::Source::typed("<stdin>", first_line, " ".repeat(indent) + &text[bytes])))
    }

    /// The next datum and its bytes. After a fault, the rest of its line is skipped.
    pub fn datum(&mut self) -> io::Result<(ReadOutcome, Range<usize>)> {
        self.drop_read_lines();
        let start = self.input.offset;
        let mut reader = Reader::without_spans(&mut *self, start);
        let (outcome, mut end) = (reader.header().and_then(|_| reader.read()), reader.offset);
        if let Some(no_line_yet) = self.failure.take_if(|error| error.kind() == io::ErrorKind::WouldBlock) {
            return Err(no_line_yet);
        }
        if outcome.is_err() || self.failure.is_some() {
            end += self.input.text[end..].find('\n').unwrap_or(self.input.text.len() - end);
        }
        self.input.offset = end;
        self.failure.take().map_or(Ok((outcome, start..end)), Err)
    }

    fn drop_read_lines(&mut self) {
        let Input { text, offset, lines_dropped } = self.input;
        if self.console.is_some()
            && *offset + 1 >= text.len()
            && let Some(last) = text[..*offset].rfind('\n')
        {
            *lines_dropped += text.drain(..=last).filter(|character| *character == '\n').count();
            *offset -= last + 1;
        }
    }
}
