//! Checking a file, or each program of a class.

use serde_json::json;

use super::{EditorProgram, Error, Rules, Scorecard, with_retries};
use crate::check::{CHECK_SECONDS, Checker, Config, Graded, Suite, Verdict};
use crate::entrant::Launcher;
use crate::submission::{Submission, digest};

/// Checks programs by one set of rules.
///
/// ```
/// use qubic::workflow::{EditorProgram, Grader, Rules, feedback};
///
/// let text = "(define ABGame 0) (define (ABStartGame) (set! ABGame 0) #t)";
/// let program = EditorProgram { files: [("ab.scm".into(), text.into())].into(), main: "ab.scm".into() };
/// let rules = Rules { game: "3x3".parse()?, ..Rules::default() };
/// let graded = Grader::in_process(&rules, None)?.grade("ab", &program.submission(&rules.config()?.spelling), drop);
/// assert!(feedback(&graded).contains("ABStartGame displays no greeting"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grader {
    pub checker: Checker,
    seed: u64,
}

impl Grader {
    /// Without a seed, a program still gets the same grade every time.
    pub fn new(launcher: Launcher, config: Config, seed: Option<u64>) -> Grader {
        let seed = seed.unwrap_or(0);
        let suite = Suite::new(config.game(), seed).into();
        Grader { checker: Checker { launcher, suite, config, markers: None, check_seconds: CHECK_SECONDS }, seed }
    }

    pub fn in_process(rules: &Rules, seed: Option<u64>) -> Result<Grader, Error> {
        let config = rules.config()?;
        Ok(Grader::new(Launcher::in_process(config.limits()), config, seed))
    }

    /// `on_progress` is given the verdict so far. If our own side fails, the result says so and has no score.
    pub fn grade(&self, name: &str, submission: &Submission, mut on_progress: impl FnMut(Verdict)) -> Graded {
        match with_retries(|| self.checker.check(submission, &mut on_progress)) {
            Ok(verdict) => Graded::new(name, submission, verdict),
            Err(why) => self.failure(name, submission, &why.to_string()),
        }
    }

    /// Checks the file in an editor, and reports each part as it ends. The result has the suspects too.
    pub fn check(&self, program: &EditorProgram, report: impl Fn(Scorecard)) -> Result<Scorecard, Error> {
        let scorecard = |verdict: &Verdict| Scorecard::of(verdict, &self.checker.config);
        let submission = program.submission(&self.checker.config.spelling);
        let mut verdict = self.checker.check(&submission, |so_far| report(scorecard(&so_far)))?;
        report(scorecard(&verdict));
        self.checker.add_suspects(&submission, &mut verdict, false);
        Ok(scorecard(&verdict))
    }

    /// The result of a program that could not be checked, through no fault of its own.
    pub fn failure(&self, name: &str, submission: &Submission, why: &str) -> Graded {
        Graded::new(name, submission, Verdict::of_our_failure(&submission.path, &self.checker.config, why))
    }

    /// A digest of all that bears on everyone's grade. It is the same for any build, and for both front ends.
    pub fn settings(&self) -> String {
        let Checker { launcher, suite, config, markers, check_seconds } = &self.checker;
        let limits = (launcher.move_seconds(), launcher.limits().memory_mb, check_seconds);
        let markers = markers.as_ref().map(ToString::to_string);
        digest([json!([suite.game, self.seed, config.summary(), markers, launcher.runtime(), limits]).to_string()])
    }
}
