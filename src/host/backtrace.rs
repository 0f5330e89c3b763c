//! The calls that were under way when a program stopped.

use serde::{Deserialize, Serialize};

const CALLERS_SHOWN: usize = 4;
const ARGUMENTS_SHOWN: usize = 6;

/// An unfinished call of one of the user's functions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallFrame {
    pub function: String,
    /// Each as `write` shows it, cut short. Only the innermost few frames have them.
    pub arguments: Option<Vec<String>>,
    /// The line that it had got to.
    pub line: Option<usize>,
}

/// Notes on the frames, which come innermost first: who waited for the `failed` function, and the last calls.
pub fn backtrace_notes(frames: &[CallFrame], failed: Option<&str>) -> Vec<String> {
    let mut callers = Vec::new();
    for frame in frames {
        let name = frame.function.as_str();
        if Some(name) != failed && !callers.contains(&name) && callers.len() < CALLERS_SHOWN {
            callers.push(name);
        }
    }
    let waiting = (!callers.is_empty()).then(|| format!("while running {}", callers.join(", within ")));
    waiting.into_iter().chain(frames.iter().filter_map(call_note)).collect()
}

fn call_note(frame: &CallFrame) -> Option<String> {
    let arguments = frame.arguments.as_ref()?;
    let shown: String = arguments.iter().take(ARGUMENTS_SHOWN).map(|argument| format!(" {argument}")).collect();
    let more = if arguments.len() > ARGUMENTS_SHOWN { " …" } else { "" };
    let line = frame.line.map(|line| format!(", at line {line}")).unwrap_or_default();
    Some(format!("in ({}{shown}{more}){line}", frame.function))
}
