//! What the page asks once: the help, the built-ins' names, a game's lines and opponents, and the skeleton.

use qubic::internals::Game;
use qubic::internals::check::Config;
use qubic::internals::course;
use qubic::internals::host::Value as SchemeValue;
use qubic::internals::report::replay::Layout;
use qubic::internals::syntax::{Datum, SOURCE_LIMIT};
use qubic::internals::tournament::Entry;
use serde_json::{Value, json};

use crate::contest::{levels, silent_interpreter};
use crate::{Answer, Refusal, numbers};

/// Each topic of `(help)`, with the table of scheme/course/help.scm that holds it.
const HELP: [(&str, &str); 4] = [
    ("course", "course-help"),
    ("scheme", "scheme-help"),
    ("primitives", "primitive-help"),
    ("console", "console-help"),
];

const COMMAND: &str = ";;;   ";
const BUTTONS: &str = ";;; Run tries your functions at the prompt. Check compares them with the assignment.\n";

pub fn about() -> Answer {
    let mut interpreter = silent_interpreter(0)?;
    let mut help = Vec::new();
    for (topic, table) in HELP {
        help.push(json!({"topic": topic, "entries": strings(&interpreter.evaluate(&Datum::built_in(table))?)}));
    }
    Ok(json!({
        "version": qubic::internals::VERSION,
        "sourceLimit": SOURCE_LIMIT,
        "defaultConfig": Config::DEFAULT_TEXT,
        "names": Vec::from_iter(interpreter.names().iter().map(ToString::to_string)),
        "help": help,
    }))
}

/// Nested lists of strings.
fn strings(value: &SchemeValue) -> Value {
    value.as_string().map_or_else(|| value.items().map(strings).collect(), Value::from)
}

pub fn game(game: Game) -> Answer {
    let mut described = json!(Layout::of(game));
    described["name"] = json!(game);
    described["title"] = game.title().into();
    described["lines"] = game.lines().all().map(numbers).collect();
    described["levels"] = levels(game).collect();
    described["builtins"] = Entry::built_ins(game).collect();
    Ok(described)
}

pub fn skeleton(game: Game, initials: &str) -> Answer {
    let text = course::skeleton(&initials.parse().map_err(Refusal::saying)?, game);
    // The heading's indented lines name the commands for which the page has buttons.
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    let commands = lines.iter().position(|line| line.starts_with(COMMAND)).unwrap_or_default();
    lines.retain(|line| !line.starts_with(COMMAND));
    lines.insert(commands, BUTTONS);
    Ok(lines.concat().into())
}
