use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};

use anstream::{AutoStream, ColorChoice};

use crate::host::{Console, input_too_long};
use crate::syntax::{SOURCE_LIMIT, decode_text};

/// The process's own streams.
pub struct StandardConsole {
    output: BufWriter<io::Stdout>,
    /// Someone is watching, so nothing is held back.
    is_live: bool,
}

impl Default for StandardConsole {
    fn default() -> Self {
        StandardConsole { output: BufWriter::new(io::stdout()), is_live: io::stdout().is_terminal() }
    }
}

impl Console for StandardConsole {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.output.write_all(text.as_bytes())?;
        if self.is_live { self.flush() } else { Ok(()) }
    }

    fn write_error(&mut self, text: &str) -> io::Result<()> {
        self.flush()?;
        io::stderr().write_all(text.as_bytes())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        self.flush()?;
        let mut line = Vec::new();
        io::stdin().lock().take(SOURCE_LIMIT as u64 + 1).read_until(b'\n', &mut line)?;
        if line.len() > SOURCE_LIMIT {
            return Err(input_too_long());
        }
        Ok((!line.is_empty()).then(|| decode_text(&line)))
    }

    fn is_screen(&self) -> bool {
        self.is_live
    }

    fn shows_colour(&self) -> bool {
        AutoStream::choice(&io::stdout()) != ColorChoice::Never
    }

    fn is_typed(&self) -> bool {
        io::stdin().is_terminal()
    }
}
