//! Checking a file, or each program of a class.

use serde::{Deserialize, Serialize};

use super::{EditorProgram, Error, RosterRow, Rules, Scorecard, feedback, with_retries};
use crate::board::Game;
use crate::check::{CHECK_SECONDS, Checker, Config, Graded, Suite, Verdict};
use crate::entrant::{Launcher, Limits};
use crate::submission::Submission;

/// Checks programs by one set of rules.
///
/// ```
/// use qubic::workflow::{EditorProgram, Grader, Rules, feedback};
///
/// let text = "(define ABGame 0) (define (ABStartGame) (set! ABGame 0) #t)";
/// let program = EditorProgram { files: [("ab.scm".into(), text.into())].into(), main: "ab.scm".into() };
/// let rules = Rules { game: "3x3".parse()?, ..Rules::default() };
/// let graded = Grader::in_process(&rules, None)?.grade("ab", &program.submission(), drop);
/// assert!(feedback(&graded).contains("ABStartGame displays no greeting"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grader {
    pub checker: Checker,
}

/// A student's result, as the page shows it and gives it back.
#[derive(Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct GradeCard {
    /// There is none if the program could not be checked, through no fault of its own.
    score: Option<f64>,
    possible: f64,
    feedback: String,
    graded: Graded,
}

impl GradeCard {
    pub fn class(cards: Vec<GradeCard>) -> Vec<Graded> {
        cards.into_iter().map(|card| card.graded).collect()
    }
}

impl Grader {
    /// Without a seed, a program still gets the same grade every time.
    pub fn new(launcher: Launcher, game: Game, config: Config, seed: Option<u64>) -> Grader {
        let suite = Suite::new(game, seed.unwrap_or(0));
        Grader { checker: Checker { launcher, suite, config, markers: None, check_seconds: CHECK_SECONDS } }
    }

    pub fn in_process(rules: &Rules, seed: Option<u64>) -> Result<Grader, Error> {
        Ok(Grader::new(Launcher::in_process(Limits::default()), rules.game, rules.config()?, seed))
    }

    /// `on_progress` is given the verdict so far. If our own side fails, the result says so and has no score.
    pub fn grade(&self, name: &str, submission: &Submission, mut on_progress: impl FnMut(Verdict)) -> Graded {
        let verdict = with_retries(|| self.checker.check(submission, &mut on_progress));
        let failure = |why| Verdict::of_our_failure(&submission.path, &self.checker.config, why);
        Graded::new(name, submission, verdict.unwrap_or_else(failure))
    }

    /// Checks the file in an editor, and reports each part as it ends.
    pub fn check(&self, program: &EditorProgram, report: impl Fn(Scorecard)) -> Result<Scorecard, Error> {
        let scorecard = |verdict: Verdict| Scorecard::of(&verdict, &self.checker.config);
        Ok(scorecard(self.checker.check(&program.submission(), |so_far| report(scorecard(so_far)))?))
    }

    /// `crash` is why an earlier attempt ended the process that made it. The program is then not run again.
    pub fn card(&self, RosterRow { name, submission, .. }: RosterRow, crash: Option<String>) -> GradeCard {
        let graded = match crash {
            Some(why) => {
                Graded::new(&name, &submission, Verdict::of_our_failure(&submission.path, &self.checker.config, why))
            }
            None => self.grade(&name, &submission, drop),
        };
        GradeCard { score: graded.score(), possible: graded.verdict.possible(), feedback: feedback(&graded), graded }
    }
}
