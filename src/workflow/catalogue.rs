//! What the page asks once: the help, the built-ins' names, a game's lines and opponents, and the skeleton.

use serde::Serialize;

use super::prompt::silent_interpreter;
use super::{Error, play};
use crate::board::{Cell, Game};
use crate::check::Config;
use crate::course;
use crate::host::Value;
use crate::report::replay::Layout;
use crate::syntax::{Datum, SOURCE_LIMIT};
use crate::tournament::BuiltIn;

/// Each topic of `(help)`, with the table of scheme/course/help.scm that holds it.
const HELP: [(&str, &str); 4] = [
    ("course", "course-help"),
    ("scheme", "scheme-help"),
    ("primitives", "primitive-help"),
    ("console", "console-help"),
];

/// What the lines of the skeleton's heading start with that name commands.
const COMMAND: &str = ";;;   ";
const BUTTONS: &str = ";;; Run tries your functions at the prompt. Check compares them with the assignment.\n";

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct About {
    version: &'static str,
    /// The most bytes that a file may have.
    source_limit: usize,
    default_config: &'static str,
    names: Vec<String>,
    /// Each topic with its rows: a call and its meaning, and perhaps an example and its result.
    help: Vec<(&'static str, Vec<Vec<String>>)>,
}

impl About {
    pub fn gather() -> Result<About, Error> {
        let mut interpreter = silent_interpreter(0)?;
        let row = |row: &Value| row.items().filter_map(Value::as_string).collect();
        let mut help = Vec::new();
        for (topic, table) in HELP {
            help.push((topic, interpreter.evaluate(&Datum::built_in(table))?.items().map(row).collect()));
        }
        Ok(About {
            version: env!("CARGO_PKG_VERSION"),
            source_limit: SOURCE_LIMIT,
            default_config: Config::DEFAULT_TEXT,
            names: interpreter.names().iter().map(ToString::to_string).collect(),
            help,
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct GameFacts {
    #[serde(flatten)]
    layout: Layout,
    name: Game,
    title: String,
    lines: Vec<Vec<usize>>,
    /// The levels of `qubic play` that know this board.
    levels: Vec<&'static str>,
    builtins: Vec<String>,
}

impl GameFacts {
    pub fn of(game: Game) -> GameFacts {
        GameFacts {
            layout: Layout::of(game),
            name: game,
            title: game.title(),
            lines: game.lines().all().map(Cell::numbers).collect(),
            levels: play::levels(game),
            builtins: BuiltIn::of(game).map(|built_in| built_in.to_string()).collect(),
        }
    }
}

/// What `qubic new` prints, with the page's buttons in place of the commands.
pub fn skeleton(game: Game, initials: &str) -> Result<String, Error> {
    let text = course::skeleton(&initials.parse()?, game);
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let commands = lines.iter().position(|line| line.starts_with(COMMAND)).unwrap_or_default();
    lines.retain(|line| !line.starts_with(COMMAND));
    lines.insert(commands, BUTTONS);
    Ok(lines.concat())
}
