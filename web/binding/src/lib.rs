//! The library's workflow as the page's workers call it. Requests and answers are JSON, and the build declares their
//! types to TypeScript.

mod prompt;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use js_sys::Function;
use prompt::{PromptAction, PromptState};
use qubic::board::{Board, Game};
use qubic::engine::GameValue;
use qubic::workflow::play::{self, Hint, Opponent};
use qubic::workflow::*;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[global_allocator]
static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;

/// The types that have no declaration of their own. The page only carries most of them from one worker to another.
#[wasm_bindgen(typescript_custom_section)]
const OTHER_TYPES: &str = r#"
export type Game = string;
export type Board = [game: Game, cells: number[]];
export type Described<T> = T & { text: string };
export type Diagnostic = { message: string; location?: { line: number } | null };
export type Submission = { readonly carried: "submission" };
export type Graded = { readonly carried: "graded" };
export type Fixture = { readonly carried: "fixture" };
export type PlayedGame = { readonly carried: "game" };
"#;

/// Declares each request: its fields, the type of its answer and of its `progress`, and the step that it takes.
macro_rules! requests {
    (|$bytes:ident, $progress:ident| $(
        $kind:ident { $($field:ident: $given:ty),* } -> $answer:ty $(, reports $news:ty)? = $step:expr;
    )*) => {
        #[derive(Deserialize, Tsify)]
        #[serde(tag = "kind")]
        #[allow(non_camel_case_types, reason = "they are spelt as the page sends them")]
        enum Request {
            $($kind { $($field: $given),* }),*
        }

        #[derive(Tsify)]
        #[allow(dead_code, reason = "only TypeScript reads it")]
        struct Answers {
            $($kind: ($answer, $($news)?)),*
        }

        fn answer(request: Request, $bytes: &[u8], callback: Function) -> Result<serde_json::Value, Error> {
            match request {$(
                Request::$kind { $($field),* } => {
                    $(let $progress = move |news: $news| report(&callback, news);)?
                    let answer: $answer = $step;
                    Ok(serde_json::json!(answer))
                }
            )*}
        }
    };
}

requests! { |bytes, progress|
    about {} -> About = About::gather()?;
    game { game: Game } -> GameFacts = GameFacts::of(game);
    decode {} -> String = decode(bytes)?;
    skeleton { game: Game, initials: String } -> String = skeleton(game, &initials)?;
    config { config: String } -> () = Rules { config, ..Rules::default() }.config().map(drop)?;

    prompt { action: PromptAction } -> PromptState, reports Vec<Run> = action.perform(progress)?;
    check { rules: Rules, program: EditorProgram, seed: u64 } -> Scorecard, reports Scorecard =
        Grader::in_process(&rules, Some(seed))?.check(&program, progress)?;
    play_match { game: Game, players: [Opponent; 2], games: usize, seed: u64 } -> (), reports MatchGame =
        MatchGame::play_all(Plan { games, ..Plan::new(game, seed) }, &players, progress)?;

    position { board: Board } -> Position = Position::of(&board);
    reply { board: Board, opponent: Opponent, seed: u64 } -> usize = opponent.reply(&board, seed)?;
    hint { board: Board, seed: u64 } -> Hint = play::hint(&board, seed)?;
    values { board: Board } -> (), reports Vec<(usize, Option<GameValue>)> = play::values(&board, progress);
    forced_win { board: Board } -> Option<Position> = play::forced_win(&board);

    roster { rules: Rules, by_folder: bool, sizes: Vec<(PathBuf, usize)> } -> RosterView =
        Roster::of_files(split(bytes, sizes), by_folder, &rules)?.into_view();
    try_out { game: Game, row: RosterRow } -> Tryout = Tryout::of(row, game)?;
    grade { rules: Rules, row: RosterRow, crash: Option<String> } -> GradeCard =
        Grader::in_process(&rules, None)?.card(row, crash);
    grade_files { cards: Vec<GradeCard> } -> GradeFiles = GradeFiles::of(&GradeCard::class(cards))?;
    fill_gradebook { cards: Vec<GradeCard>, name: PathBuf, column: String } -> FilledGradebook = {
        let class = GradeCard::class(cards);
        Gradebook::read(&name, bytes, &column, class.iter().map(|graded| graded.student.as_ref()))?.fill(&class)
    };

    check_plan { plan: Plan, competitors: usize } -> () = plan.suits(competitors)?;
    open_event { plan: Plan, entries: Vec<Enrolled>, move_seconds: f64, with_showcases: bool } -> Vec<String> = {
        let entries = entries.into_iter().map(Into::into).collect();
        EVENT.set(Some(Registration::in_process(plan, entries, Some(move_seconds), with_showcases)?));
        with_event(|event| event.names())
    };
    pairings {} -> Vec<Pairing> = with_event(|event| event.pairings())?;
    play_game { pairing: Pairing } -> PlayedGame = with_event(|event| event.play(&pairing, &Event::pool(1), None))?;
    add_games { games: Vec<PlayedGame> } -> Leaderboard = with_event(|event| {
        event.add(games);
        event.leaderboard()
    });
    event_files {} -> BTreeMap<&'static str, String> = with_event(|event| event.files(false))?;
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum Response {
    Answer(#[tsify(type = "unknown")] serde_json::Value),
    Refusal(Problem),
}

/// Answers one request, which may come with a file's `bytes`. Its progress goes to the `callback`.
#[wasm_bindgen]
pub fn serve(request: &str, bytes: &[u8], callback: Function) -> String {
    // It is read from a value, so that an error in a game's name does not end in a line and column of the JSON.
    let request = serde_json::from_str(request).and_then(serde_json::from_value).map_err(io::Error::from);
    let response = match request.map_err(Error::Io).and_then(|request| answer(request, bytes, callback)) {
        Ok(answer) => Response::Answer(answer),
        Err(error) => Response::Refusal(error.into()),
    };
    serde_json::json!(response).to_string()
}

fn report(callback: &Function, news: impl Serialize) {
    let json = serde_json::json!(news).to_string();
    callback.call1(&JsValue::NULL, &json.into()).expect("the worker's callback does not throw");
}

/// The files of these sizes, which stand one after another in `bytes`.
fn split(mut bytes: &[u8], sizes: Vec<(PathBuf, usize)>) -> Vec<(PathBuf, Vec<u8>)> {
    sizes.into_iter().map(|(path, size)| (path, bytes.split_off(..size).unwrap_or_default().to_vec())).collect()
}

thread_local! {
    /// Workers share no memory, so each opens its own copy of a tournament: one keeps the score, and the rest play.
    static EVENT: RefCell<Option<Event>> = const { RefCell::new(None) };
}

fn with_event<T>(work: impl FnOnce(&mut Event) -> T) -> T {
    EVENT.with_borrow_mut(|event| work(event.as_mut().expect("the page opens a tournament first")))
}
