//! Opponents: a whole match, as `qubic match` plays it, or one move against a person.

use std::io;

use qubic::entrant::{Launcher, Limits};
use qubic::internals::course;
use qubic::internals::host::{Console, Interpreter, Value as SchemeValue};
use qubic::internals::report::replay::Replay;
use qubic::internals::syntax::Files;
use qubic::internals::tournament::{BUILT_IN, Competitor, Entry, Field, Pool, Record, Settings, Stop, Tournament};
use qubic::internals::{Board, Game};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Answer, Moves, News, Program, Refusal, Texts, problem};

/// About half a second. A match has fewer games than a tournament, so each gets a longer look.
const REVIEW_WORK: u64 = 5_000_000;

/// The levels of `qubic play`, each with its function in scheme/console/computer.scm.
const LEVELS: [(&str, &str); 3] =
    [("random", "computerMove"), ("smart", "smartComputerMove"), ("strong", "strongComputerMove")];

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entrant {
    Builtin(String),
    Program(Program),
}

impl Entrant {
    /// Names decide the games' seeds, so they are the command line's.
    fn admit(&self, launcher: &Launcher, game: Game) -> Answer<Competitor> {
        let (name, entry) = match self {
            Entrant::Builtin(name) => (format!("{BUILT_IN}{name}"), Entry::built_in(name, game)?),
            Entrant::Program(program) => (
                program.main.file_stem().unwrap_or_default().display().to_string(),
                Entry::Program(program.submission()),
            ),
        };
        entry.admit(&name, launcher, game, false)?.map_err(|exclusion| {
            let mut reason = exclusion.reason;
            reason.message.insert_str(0, &format!("{name} cannot play: "));
            Refusal(reason)
        })
    }
}

#[derive(Deserialize)]
pub struct Pairing {
    game: Game,
    /// The user's program comes first.
    entrants: [Entrant; 2],
    games: usize,
    seed: u64,
}

impl Pairing {
    pub fn play(self, news: &News) -> Answer {
        let launcher = Launcher::in_process(Limits::default());
        let mut competitors =
            [self.entrants[0].admit(&launcher, self.game)?, self.entrants[1].admit(&launcher, self.game)?];
        if competitors[0].name == competitors[1].name {
            competitors[1].name += " (2)";
        }
        let field = Field::from_iter(competitors.map(Ok));
        let tournament = Tournament::new(Settings::new(self.game, &launcher, self.games, self.seed), field);
        let pool = Pool::new(1);
        for fixture in tournament.remaining() {
            news.tell(match_game(
                &tournament,
                &tournament.play(&fixture, &pool, None)?.reviewed(self.game, REVIEW_WORK),
            ));
        }
        Ok(Value::Null)
    }
}

fn match_game(tournament: &Tournament, record: &Record) -> Value {
    let forfeit = record.forfeit.as_ref().filter(|_| record.loser() == Some(0));
    let mut game = json!(Replay::of(tournament, record));
    game["side"] = usize::from(record.players[1] == 0).into();
    game["winner"] = record.winning_side.into();
    game["forfeit"] = forfeit
        .map(|forfeit| json!({"problem": problem(&forfeit.diagnostic), "calls": forfeit.calls.join(" ")}))
        .into();
    game
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Opponent {
    Level { level: String },
    Entrant(Entrant),
}

/// An opponent's move. It is told the whole game each time, so that moves can be taken back.
#[derive(Deserialize)]
pub struct Turn {
    #[serde(flatten)]
    moves: Moves,
    opponent: Opponent,
    seed: u64,
}

impl Turn {
    pub fn take(self) -> Answer {
        let board = self.moves.board()?;
        match self.opponent {
            Opponent::Level { level } => level_move(&level, &board, self.seed),
            Opponent::Entrant(entrant) => entrant_move(&entrant, &board, self.seed),
        }
    }
}

fn entrant_move(entrant: &Entrant, board: &Board, seed: u64) -> Answer {
    let launcher = Launcher::in_process(Limits::default());
    let (settings, pool) = (Settings::new(board.game(), &launcher, 1, seed), Pool::new(1));
    let competitor = entrant.admit(&launcher, board.game())?;
    let mut seat = competitor.seat(&settings, seed, &pool);
    let told = seat.start().and_then(|()| board.moves().iter().try_for_each(|&cell| seat.notify(cell)));
    match told.and_then(|()| seat.make_move(board)) {
        Ok(cell) => Ok(cell.number().into()),
        Err(Stop::Forfeit(_, forfeit)) => Err(Refusal(forfeit.diagnostic)),
        Err(Stop::Io(error)) => Err(error.into()),
        Err(Stop::Undo) => unreachable!("only a person takes a move back"),
    }
}

/// The size that the console game's `makeBoard` takes, if that game is played on this board.
fn console_size(game: Game) -> Option<SchemeValue> {
    match game {
        Game::QUBIC => Some(SchemeValue::symbol("cube")),
        _ => (format!("{0}x{0}", game.rows()).parse() == Ok(game)).then(|| game.rows().into()),
    }
}

pub fn levels(game: Game) -> impl Iterator<Item = &'static str> {
    LEVELS.into_iter().filter(move |_| console_size(game).is_some()).map(|(name, _)| name)
}

fn level_move(level: &str, board: &Board, seed: u64) -> Answer {
    let function = LEVELS.into_iter().find(|(name, _)| *name == level).map(|(_, function)| function);
    let (function, size) =
        function.zip(console_size(board.game())).ok_or_else(|| Refusal::saying("this board has no such level"))?;
    // The console game's computer is always O.
    let mark = |cell| board.marker(cell).map_or("-", |side| if side == board.turn() { "O" } else { "X" });
    let marks = SchemeValue::list(Vec::from_iter(board.game().cells().map(mark).map(SchemeValue::symbol)));
    let mut interpreter = silent_interpreter(seed)?;
    let position = interpreter.call("makeBoard", &[size, marks])?;
    Ok(interpreter.call(function, &[position])?.as_integer().into())
}

pub fn silent_interpreter(seed: u64) -> Answer<Interpreter> {
    struct Silence;

    impl Console for Silence {
        fn write(&mut self, _: &str) -> io::Result<()> {
            Ok(())
        }
    }

    Ok(course::interpreter(Box::new(Silence), Files::Open(Texts::new()), seed)?)
}
