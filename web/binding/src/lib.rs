//! The library as the page's workers call it. Requests and answers are JSON, whose types are in web/src/protocol.ts.

mod advice;
mod catalogue;
mod check;
mod class;
mod contest;
mod event;
mod prompt;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use js_sys::Function;
use qubic::board::Cell;
use qubic::internals::report::check::Graded;
use qubic::internals::syntax::Diagnostic;
use qubic::internals::tournament::{Fixture, Record};
use qubic::internals::{Board, Game};
use qubic::submission::Submission;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[global_allocator]
static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    About,
    Game { game: Game },
    Decode,
    Skeleton { game: Game, initials: String },
    Config { config: String },
    Check(check::Order),
    Match(contest::Pairing),
    Reply(contest::Turn),
    Position(Moves),
    Hint { game: Game, cells: Vec<i64>, seed: u64 },
    Values(Moves),
    ForcedWin(Moves),
    Prompt(prompt::Action),
    Students(class::Download),
    TryOut(class::Trial),
    Grade(class::Grading),
    GradeFiles { results: Vec<Graded> },
    Gradebook { results: Vec<Graded>, column: String },
    OpenEvent(event::Plan),
    Fixtures,
    PlayFixture { fixture: Fixture },
    AddRecords { records: Vec<Record> },
    EventFiles,
}

/// Answers one request, which may come with a file's `bytes`. Whatever there is to tell before it ends goes to `report`.
#[wasm_bindgen]
pub fn serve(request: &str, bytes: &[u8], report: Function) -> String {
    let reply = match answer(request, bytes, News(report)) {
        Ok(answer) => json!({"answer": answer}),
        Err(Refusal(diagnostic)) => json!({"refusal": problem(&diagnostic)}),
    };
    reply.to_string()
}

fn answer(request: &str, bytes: &[u8], news: News) -> Answer {
    // Read from a value, so that an error in a game's name does not end in a line and column of the JSON.
    match serde_json::from_value(serde_json::from_str(request)?)? {
        Request::About => catalogue::about(),
        Request::Game { game } => catalogue::game(game),
        Request::Decode => Ok(qubic::internals::syntax::decode(bytes)?.into()),
        Request::Skeleton { game, initials } => catalogue::skeleton(game, &initials),
        Request::Config { config } => check::config(config).map(|_| Value::Null),
        Request::Check(order) => order.run(&news),
        Request::Match(pairing) => pairing.play(&news),
        Request::Reply(turn) => turn.take(),
        Request::Position(moves) => Ok(advice::position(&moves.board()?)),
        Request::Hint { game, cells, seed } => advice::hint(&Moves { game, cells }.board()?, seed),
        Request::Values(moves) => Ok(advice::values(&moves.board()?, &news)),
        Request::ForcedWin(moves) => Ok(advice::forced_win(&moves.board()?)),
        Request::Prompt(action) => action.perform(news),
        Request::Students(download) => download.students(bytes),
        Request::TryOut(trial) => trial.run(),
        Request::Grade(grading) => grading.run(),
        Request::GradeFiles { results } => class::files(&results),
        Request::Gradebook { results, column } => class::gradebook(bytes, &column, &results),
        Request::OpenEvent(plan) => plan.open(),
        Request::Fixtures => event::with_open(|event| Ok(event.fixtures())),
        Request::PlayFixture { fixture } => event::with_open(|event| event.play(&fixture)),
        Request::AddRecords { records } => event::with_open(|event| Ok(event.add(records))),
        Request::EventFiles => event::with_open(|event| event.files()),
    }
}

type Answer<T = Value> = Result<T, Refusal>;

/// Why a request failed, in words for the user.
struct Refusal(Diagnostic);

impl Refusal {
    fn saying(message: &str) -> Refusal {
        Refusal(Diagnostic::new(message))
    }
}

impl<Cause: Error> From<Cause> for Refusal {
    fn from(cause: Cause) -> Refusal {
        Refusal::saying(&cause.to_string())
    }
}

fn problem(diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.location.as_ref();
    let place = place.map(|at| json!({"file": at.file, "line": at.line, "column": at.column, "length": at.width()}));
    json!({"text": diagnostic.to_string(), "place": place})
}

/// The way to the page while a request is under way.
struct News(Function);

impl News {
    fn tell(&self, news: impl Serialize) {
        self.0.call1(&JsValue::NULL, &json!(news).to_string().into()).expect("the worker's callback does not throw");
    }
}

type Texts = BTreeMap<PathBuf, String>;

/// One of the editor's files, with all those that it might load.
#[derive(Deserialize)]
struct Program {
    files: Texts,
    main: PathBuf,
}

impl Program {
    fn submission(&self) -> Submission {
        let bytes = |path: &Path| self.files.get(path).map(|text| text.clone().into_bytes());
        let folder = self.main.parent().unwrap_or(Path::new(""));
        Submission::of(&self.main, &bytes(&self.main).unwrap_or_default(), |helper| bytes(&folder.join(helper)))
    }
}

#[derive(Deserialize)]
struct Moves {
    game: Game,
    cells: Vec<i64>,
}

impl Moves {
    fn board(&self) -> Answer<Board> {
        let cells: Option<Vec<_>> = self.cells.iter().map(|&number| self.game.cell(number)).collect();
        Ok(Board::from_moves(self.game, cells.ok_or_else(|| Refusal::saying("a cell is off the board"))?)?)
    }
}

fn numbers(cells: &[Cell]) -> Vec<usize> {
    cells.iter().map(|cell| cell.number()).collect()
}
