//! The library's workflow as the page's workers call it. Requests and answers are JSON, and the build declares their
//! types to TypeScript.

mod contest;
mod prompt;

use std::path::PathBuf;
use std::{io, mem};

use js_sys::{Function, Map, Uint8Array};
use prompt::{PromptAction, PromptState};
use qubic::board::{Board, Game};
use qubic::engine::GameValue;
use qubic::workflow::classroom::{Action, Change, Changed, ClassView, Terms};
use qubic::workflow::play::{self, Hint, Opponent};
use qubic::workflow::{Record as PlayedGame, *};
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
export type Identity = { readonly carried: "identity" };
export type Pairing = { readonly carried: "pairing" };
export type PlayedGame = { readonly carried: "game" };
"#;

/// Declares each request: its fields, the type of its answer and of its `progress`, and the step that it takes.
macro_rules! requests {
    (|$bytes:ident, $files:ident, $progress:ident| $(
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

        fn answer(request: Request, $bytes: &[u8], $files: &mut Files, callback: Function) -> Result<serde_json::Value, Error> {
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

requests! { |bytes, files, progress|
    about { rules: Rules } -> About = About::gather(&rules)?;
    handout { rules: Rules } -> Handout = Handout::of(&rules.config()?)?;
    game { game: Game } -> GameFacts = GameFacts::of(game);
    decode {} -> String = decode(bytes)?;
    skeleton { rules: Rules, initials: String } -> String = skeleton(&rules, &initials)?;
    headline { config: String } -> Headline = Rules { config, ..Rules::default() }.headline()?;
    public_config { rules: Rules, title: String } -> String = rules.public_config(&title)?;

    prompt { action: PromptAction } -> PromptState, reports Vec<Run> = action.perform(progress)?;
    calls_under { number: usize, skipped: usize } -> Vec<CallRow> = prompt::calls_under(number, skipped);
    proofread { rules: Rules, program: EditorProgram } -> Proofs = program.proofread(&rules)?;
    check { rules: Rules, program: EditorProgram, seed: u64 } -> Scorecard, reports Scorecard =
        Grader::in_process(&rules, Some(seed))?.check(&program, progress)?;
    play_match { rules: Rules, players: [Opponent; 2], games: usize, openings: usize, seed: u64 }
        -> MatchSummary, reports MatchGame =
        MatchGame::play_all(Plan { games, openings, ..Plan::new(rules.game, seed) }, &rules, &players, progress)?;

    position { board: Board } -> Position = Position::of(&board);
    reply { board: Board, opponent: Opponent, rules: Rules, seed: u64 } -> usize = opponent.reply(&board, &rules, seed)?;
    hint { board: Board, seed: u64 } -> Hint = play::hint(&board, seed)?;
    values { board: Board } -> (), reports Vec<(usize, Option<GameValue>)> = play::values(&board, progress);
    forced_win { board: Board } -> Option<Position> = play::forced_win(&board);
    replay { board: Board } -> Replay = play::replay(&board);

    has_students { paths: Vec<PathBuf> } -> bool = classroom::has_students(&paths);
    change_class { change: Change } -> Changed = change.make(files)?;
    act_on_class { action: Action, programs: Vec<NamedProgram> } -> ClassView = action.perform(files, programs)?;
    zip { name: String } -> () = *files = [(name, zip(&Vec::from_iter(mem::take(files)))?)].into();
    try_out { rules: Rules, program: NamedProgram } -> Tryout = Tryout::of(program, &rules)?;
    grade { rules: Rules, program: NamedProgram, crash: Option<String> } -> Graded = {
        let (grader, (name, submission)) = (Grader::in_process(&rules, None)?, program);
        match crash {
            Some(why) => grader.failure(&name, &submission, &why),
            None => grader.grade(&name, &submission, drop),
        }
    };
    find_causes { rules: Rules, program: NamedProgram, graded: Option<Box<Graded>> } -> Graded = {
        let (grader, (name, submission)) = (Grader::in_process(&rules, None)?, program);
        let mut graded = graded.map_or_else(|| grader.grade(&name, &submission, drop), |graded| *graded);
        grader.checker.add_suspects(&submission, &mut graded.verdict, true);
        graded
    };

    open_contest { terms: Terms, entries: Vec<Enrolled>, keeps_score: bool } -> Vec<String> =
        contest::open(files, terms, entries, keeps_score)?;
    pairings {} -> Vec<Pairing> = contest::with(|contest| contest.event.pairings())?;
    play_game { pairing: Pairing, counts_calls: bool, crash: Option<(usize, String)> } -> PlayedGame, reports usize =
        contest::play(&pairing, counts_calls.then_some(progress), crash)?;
    add_games { games: Vec<PlayedGame> } -> Leaderboard = contest::with(|contest| {
        contest.add(games);
        contest.event.leaderboard()
    });
    file_contest {} -> () = contest::file(files)?;
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum Response {
    Answer(#[tsify(type = "unknown")] serde_json::Value),
    Refusal(Problem),
}

/// Answers one request, which may come with a file's `bytes` or with `files` to change. Its progress goes to the `callback`.
#[wasm_bindgen]
pub fn serve(request: &str, bytes: &[u8], files: Map, callback: Function) -> String {
    let mut own = Files::new();
    files.for_each(&mut |bytes, path| {
        _ = own.insert(path.as_string().unwrap_or_default(), Uint8Array::from(bytes).to_vec())
    });
    // It is read from a value, so that an error in a game's name does not end in a line and column of the JSON.
    let request = serde_json::from_str(request).and_then(serde_json::from_value).map_err(io::Error::from);
    let response = match request.map_err(Error::Io).and_then(|request| answer(request, bytes, &mut own, callback)) {
        Ok(answer) => Response::Answer(answer),
        Err(error) => Response::Refusal(error.into()),
    };
    files.clear();
    for (path, bytes) in own {
        files.set(&path.into(), &Uint8Array::from(&bytes[..]));
    }
    serde_json::json!(response).to_string()
}

fn report(callback: &Function, news: impl Serialize) {
    let json = serde_json::json!(news).to_string();
    callback.call1(&JsValue::NULL, &json.into()).expect("the worker's callback does not throw");
}
