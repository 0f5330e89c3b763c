//! What the page asks once: the help, the built-ins' names, a game's lines and opponents, and the skeleton.

use serde::Serialize;

use super::prompt::silent_interpreter;
use super::{Error, Rules, play};
use crate::board::{Cell, Game};
use crate::check::Config;
use crate::course;
use crate::host::Value;
use crate::report::replay::Layout;
use crate::syntax::SOURCE_LIMIT;
use crate::tournament::BuiltIn;

const GREETING: &str = "Press Run to load your file. Or try (XXXStartGame), (XXXMakeMove) or (help) here.";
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
    help: Vec<(String, Vec<Vec<String>>)>,
    greeting: String,
}

impl About {
    pub fn gather(rules: &Rules) -> Result<About, Error> {
        let assignment = rules.config()?.assignment();
        let greeting = assignment.word(GREETING, course::PLACEHOLDER);
        let mut interpreter = silent_interpreter(assignment, 0)?;
        let row = |row: &Value| row.items().filter_map(Value::as_string).collect();
        let page = |page: &Value| {
            let (topic, rows) = page.as_pair()?;
            Some((topic.as_string()?, rows.items().map(row).collect()))
        };
        let help = interpreter.call_built_in("help-pages", &[])?.items().filter_map(page).collect();
        Ok(About {
            version: env!("CARGO_PKG_VERSION"),
            source_limit: SOURCE_LIMIT,
            default_config: Config::DEFAULT_TEXT,
            names: interpreter.names().iter().map(ToString::to_string).collect(),
            help,
            greeting,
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
    /// Whom a person can play, and then whom a program can.
    levels: Vec<String>,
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
pub fn skeleton(rules: &Rules, initials: &str) -> Result<String, Error> {
    let text = course::skeleton(&initials.parse()?, &rules.config()?.assignment(), "");
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let commands = lines.iter().position(|line| line.starts_with(COMMAND)).unwrap_or_default();
    lines.retain(|line| !line.starts_with(COMMAND));
    lines.insert(commands, BUTTONS);
    Ok(lines.concat())
}
