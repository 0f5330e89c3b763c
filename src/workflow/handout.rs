//! The assignment as its students read it. Each example is run as the handout is made.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::io;
use std::rc::Rc;

use serde::Serialize;

use super::{Error, Prompt, Texts};
use crate::board::{Cell, Move, Notation};
use crate::check::{Config, Credit, GradedItem, Rule, Severity, Suite};
use crate::course::{Assignment, Function, PLACEHOLDER, duty, quoted};
use crate::entrant::Launcher;
use crate::host::Console;

/// It displays as Markdown.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Handout {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
enum Block {
    Heading(String),
    /// Our own words, with code between backticks.
    Text(String),
    /// The same, for each item of a list.
    Items(Vec<String>),
    Code(String),
    /// The first row has the headings.
    Table(Vec<[String; 2]>),
}

const RESTRICTIONS: [(Rule, &str); 6] = [
    (Rule::Prefix, "The name of every function, and of the variable, starts with your initials."),
    (Rule::Variables, "`XXXGame` is the only variable. Do not use `let`, `do` or a local `define` of a value."),
    (Rule::Set, "`set!` occurs once in `XXXStartGame` and once in `XXXMarkMove`, and changes only `XXXGame`."),
    (
        Rule::Begin,
        "`begin` occurs only in `XXXStartGame`, `XXXMarkMove`, `XXXShowGame` and helpers that only `XXXShowGame` uses.",
    ),
    (Rule::Builtins, "You use only the built-ins listed below."),
    (Rule::Load, "The file holds only definitions, so that nothing runs when it is loaded."),
];

impl Handout {
    pub fn of(config: &Config) -> Result<Handout, Error> {
        let assignment = config.assignment();
        let text = |words: &str| Block::Text(assignment.word(words, PLACEHOLDER));
        let mut blocks = vec![
            Block::Heading("The game".into()),
            text(&format!(
                "Two players, X and O, take turns to place a marker on the {{board}}, and X starts. The first to hold {} \
                 cells in a straight line, in any direction, wins. There are {{cells}} cells and {{lines}} such lines.",
                assignment.game.line_length()
            )),
            text("{rules}"),
            Block::Heading("The functions".into()),
            text(
                "Write these, with your initials in place of `XXX`. The variable `XXXGame` holds the board and whose turn it is, in any form that you like. Your greeting and your drawing are your own.",
            ),
        ];
        blocks.extend(functions(&assignment)?);
        let (seconds, megabytes) = (Launcher::in_process(config.limits()).move_seconds(), config.limits().memory_mb);
        blocks.push(text(&format!("A move may take {seconds} s, and your program {megabytes} MB of memory.")));
        if !config.tests().is_empty() {
            blocks.push(Block::Heading("The tests".into()));
            blocks.push(text(
                "Each is run on your file just after it is loaded. The last call must give the value shown.",
            ));
            for test in config.tests() {
                let example = format!(";; {}\n> {}\n{}", test.name, test.calls.join("\n> "), test.expect);
                blocks.push(Block::Code(assignment.spelling.respell(&example, PLACEHOLDER)));
            }
        }
        blocks.extend(restrictions(config, &assignment));
        blocks.extend(points(config));
        Ok(Handout { title: assignment.heading(), blocks })
    }
}

/// The examples follow one game, which the last marked move wins.
fn functions(assignment: &Assignment) -> Result<Vec<Block>, Error> {
    let (game, suite) = (assignment.game, Suite::new(assignment.game, 0));
    let win = suite.wins().into_iter().min_by_key(|win| win.before.moves().len()).expect("every game can be won");
    let written = |cell: Cell| quoted(&Move::to(game, cell));
    let mark = |cell: &Cell| format!("(XXXMarkMove {})", written(*cell));
    let (last, off_board) = (written(win.last), game.notation().write_each(0));
    let marker = if game.notation() == Notation::Column { String::new() } else { format!(" '{}", win.before.turn()) };
    let examples = [
        (Function::StartGame, vec!["(XXXStartGame)".into()]),
        (Function::MarkMove, win.before.moves().iter().map(mark).collect()),
        (Function::ShowGame, vec!["(XXXShowGame)".into()]),
        (
            Function::LegalMoveP,
            vec![format!("(XXXLegalMoveP {last})"), format!("(XXXLegalMoveP {})", quoted(&off_board))],
        ),
        (Function::WillWinP, vec![format!("(XXXWillWinP {last}{marker})")]),
        (Function::WinP, vec![mark(&win.last), format!("(XXXWinP {last})")]),
        (Function::MakeMove, vec!["(XXXStartGame)".into(), "(XXXMakeMove)".into()]),
    ];
    let transcript = Transcript::default();
    let mut prompt = Prompt::over_texts(Box::new(transcript.clone()), Texts::new(), assignment.clone(), 0)?;
    let mut blocks = Vec::new();
    for (function, calls) in examples.into_iter().filter(|(function, _)| assignment.required.contains(function)) {
        for call in calls.iter().map(|call| assignment.spelling.respell(call, PLACEHOLDER)) {
            *transcript.0.borrow_mut() += &format!("> {call}\n");
            prompt.enter(call)?;
            prompt.step()?;
        }
        let [signature, duty] = duty(function, assignment);
        blocks.push(Block::Text(format!("`{signature}` {duty}")));
        blocks.push(Block::Code(transcript.0.take().trim_end().into()));
    }
    Ok(blocks)
}

fn restrictions(config: &Config, assignment: &Assignment) -> Vec<Block> {
    let item = |(rule, words): (Rule, &str)| {
        let cost = if config.severity(rule)? == Severity::Warning {
            " This one is only advice, and costs no points."
        } else {
            ""
        };
        Some(assignment.word(words, PLACEHOLDER) + cost)
    };
    let items: Vec<String> = RESTRICTIONS.into_iter().filter_map(item).collect();
    let mut blocks = Vec::new();
    if !items.is_empty() {
        blocks.extend([Block::Heading("The restrictions".into()), Block::Items(items)]);
    }
    if let (Some(_), Some(names)) = (config.severity(Rule::Builtins), &assignment.builtins) {
        let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
        blocks.extend([Block::Heading("The built-ins".into()), Block::Text(names.join(" "))]);
    }
    blocks
}

fn points(config: &Config) -> [Block; 3] {
    let mut rows = vec![["For".into(), "Points".into()]];
    for (item, points) in config.items() {
        let name = match item {
            GradedItem::Function(function) => format!("{PLACEHOLDER}{}", config.spelling.of(function)),
            GradedItem::Restriction(rule) => format!("The restriction: {rule}"),
            GradedItem::Test(_, name) => format!("The test: {name}"),
        };
        rows.push([name, points.to_string()]);
    }
    rows.push(["In all".into(), config.possible().to_string()]);
    let credit = match config.credit() {
        Credit::Whole => "A function with an error earns nothing.",
        Credit::Partial => {
            "A function with an error earns a share for what it gets right. The restrictions earn their points in \
             proportion to the functions that you have written."
        }
    };
    [Block::Heading("The points".into()), Block::Table(rows), Block::Text(credit.into())]
}

#[derive(Clone, Default)]
struct Transcript(Rc<RefCell<String>>);

impl Console for Transcript {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().push_str(text);
        Ok(())
    }
}

impl fmt::Display for Handout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}", escaped(&self.title))?;
        for block in &self.blocks {
            f.write_char('\n')?;
            match block {
                Block::Heading(heading) => writeln!(f, "## {heading}")?,
                Block::Text(text) => writeln!(f, "{text}")?,
                Block::Items(items) => writeln!(f, "- {}", items.join("\n- "))?,
                Block::Code(code) => {
                    let fence = "`".repeat(3 + code.matches("``").count() * 2);
                    writeln!(f, "{fence}scheme\n{code}\n{fence}")?;
                }
                Block::Table(rows) => {
                    for (index, [name, value]) in rows.iter().enumerate() {
                        writeln!(f, "| {} | {value} |{}", escaped(name), if index == 0 { "\n|---|--:|" } else { "" })?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The instructor's words, as text in Markdown.
fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|character| r"\`*_[]<>|&#~".contains(character).then_some('\\').into_iter().chain([character]))
        .collect()
}
