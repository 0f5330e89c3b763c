//! The calls that `(explain expression)` has recorded, and the screenful that it prints of them.

use std::collections::{HashMap, VecDeque};

use crate::syntax::{Name, Span};
use crate::terminal::{counted, printable};

/// After so many calls, or so deep, a call is kept without those that it makes. At twice as many, none is kept.
const CALL_LIMIT: usize = 150_000;
const DEPTH_LIMIT: u32 = 5_000;

const SCREEN_ROWS: usize = 20;
const SCREEN_COLUMNS: usize = 96;
/// For the calls under one that was not asked for by its number.
const INNER_ROWS: usize = 8;

pub struct RecordedCall {
    function: Name,
    pub(super) arguments: Vec<String>,
    /// There is none if it never returned.
    pub result: Option<String>,
    /// The expression that gave its value, or else its definition.
    pub place: Span,
    /// Whether it made calls that were not kept.
    pub is_cut: bool,
    caller: u32,
    depth: u32,
}

/// Calls are numbered in the order in which they began. Number 0 stands for the whole expression.
pub struct CallTree {
    pub calls: Vec<RecordedCall>,
    /// Those that stand under each. A recursion's steps all stand under its first call, and not each under the last.
    pub inner: Vec<Vec<usize>>,
}

enum Row {
    Call(usize),
    /// The first and the last of the calls that it stands for, and how many they are.
    Fold(usize, usize, usize),
}

impl RecordedCall {
    pub(super) fn root() -> RecordedCall {
        RecordedCall::new("".into(), Span::nowhere(), 0, 0)
    }

    fn new(function: Name, place: Span, caller: u32, depth: u32) -> RecordedCall {
        RecordedCall { function, arguments: Vec::new(), result: None, place, is_cut: false, caller, depth }
    }

    /// In about so many characters. The longest arguments give way first, since a board tells less than a move.
    pub fn text(&self, room: usize) -> String {
        let mut words: Vec<&str> =
            [&*self.function].into_iter().chain(self.arguments.iter().map(|text| &**text)).collect();
        while words.join(" ").chars().count() > room
            && let Some(longest) = words[1..].iter_mut().filter(|word| **word != "…").max_by_key(|word| word.len())
        {
            *longest = "…";
        }
        format!("({})", words.join(" "))
    }

    /// Whether there is room for what this call calls. If not, that is noted.
    pub(super) fn takes_more(calls: &mut [RecordedCall], index: u32) -> bool {
        let is_full = calls.len() >= 2 * CALL_LIMIT;
        let Some(call) = calls.get_mut(index as usize) else { return false };
        call.is_cut |= is_full || index as usize >= CALL_LIMIT || call.depth >= DEPTH_LIMIT;
        !call.is_cut
    }

    /// Gives the new call's number.
    pub(super) fn add(calls: &mut Vec<RecordedCall>, caller: u32, function: &Name, place: &Span) -> u32 {
        calls.push(RecordedCall::new(function.clone(), place.clone(), caller, calls[caller as usize].depth + 1));
        calls.len() as u32 - 1
    }
}

impl CallTree {
    pub(super) fn new(calls: Vec<RecordedCall>) -> CallTree {
        let caller = |index: usize| calls[index].caller as usize;
        let is_recursive = |index: usize| index > 0 && calls[index].function == calls[caller(index)].function;
        let (mut own_calls, mut last_call) = (vec![0; calls.len()], vec![0; calls.len()]);
        for index in 1..calls.len() {
            own_calls[caller(index)] += usize::from(is_recursive(index));
            last_call[caller(index)] = index;
        }
        let is_step = |index: usize| match own_calls[caller(index)] {
            // Two functions may take turns.
            0 => last_call[caller(index)] == index && calls[index].function == calls[caller(caller(index))].function,
            count => count == 1 && is_recursive(index),
        };
        let (mut outer, mut inner) = (vec![0], vec![Vec::new(); calls.len()]);
        for index in 1..calls.len() {
            outer.push(if is_step(index) && is_step(caller(index)) { outer[caller(index)] } else { caller(index) });
            inner[outer[index]].push(index);
        }
        CallTree { calls, inner }
    }

    /// A screenful of one call, or of those from the first to the last that stand side by side.
    pub(super) fn text(&self, first: usize, last: Option<usize>) -> Option<String> {
        let outermost: Vec<usize> = match last {
            None if first == 0 => self.inner[0].clone(),
            None => vec![self.calls.get(first).map(|_| first)?],
            Some(last) => {
                let beside = self.inner.iter().find(|calls| calls.binary_search(&first).is_ok())?;
                beside.iter().copied().filter(|number| (first..=last.max(first)).contains(number)).collect()
            }
        };
        if outermost.is_empty() {
            return Some("None of your functions was called.\n".into());
        }
        let rows = folded(&outermost, SCREEN_ROWS);
        let opened = self.calls_to_open(&rows, if first > 0 && last.is_none() { SCREEN_ROWS - 1 } else { INNER_ROWS });
        let mut text = String::new();
        self.write(&rows, &opened, 0, &mut text);
        Some(text + "To open a call, give its number: (explain N)\n")
    }

    /// The rows under as many calls as fit. Those that never returned come first, and then the outer ones.
    fn calls_to_open(&self, outermost: &[Row], mut most: usize) -> HashMap<usize, Vec<Row>> {
        let (mut opened, mut room) = (HashMap::new(), SCREEN_ROWS - outermost.len());
        let mut waiting = VecDeque::new();
        self.queue(outermost, &mut waiting);
        while let Some(number) = waiting.pop_front() {
            let rows = folded(&self.inner[number], most);
            most = INNER_ROWS;
            if (1..=room).contains(&rows.len()) {
                room -= rows.len();
                self.queue(&rows, &mut waiting);
                opened.insert(number, rows);
            }
        }
        opened
    }

    /// A later call is nearer to the value, so it goes first.
    fn queue(&self, rows: &[Row], waiting: &mut VecDeque<usize>) {
        let mut has_unfinished = false;
        for row in rows.iter().rev() {
            match *row {
                Row::Call(number) if self.calls[number].result.is_none() && !has_unfinished => {
                    has_unfinished = true;
                    waiting.push_front(number);
                }
                Row::Call(number) => waiting.push_back(number),
                Row::Fold(..) => {}
            }
        }
    }

    fn write(&self, rows: &[Row], opened: &HashMap<usize, Vec<Row>>, depth: usize, text: &mut String) {
        let (digits, indent) = (self.calls.len().to_string().len(), "  ".repeat(depth));
        for row in rows {
            let number = match *row {
                Row::Call(number) => number,
                Row::Fold(first, last, count) => {
                    *text += &format!("{:digits$}  {indent}… {count} more: (explain {first} {last})\n", "");
                    continue;
                }
            };
            let call = &self.calls[number];
            let outcome = call.result.as_ref().map_or("did not return".into(), |result| format!("→ {result}"));
            let hidden = match self.inner[number].len() {
                _ if call.is_cut => ", more calls than are kept".into(),
                count if count > 0 && !opened.contains_key(&number) => format!(", {}", counted(count, "call")),
                _ => String::new(),
            };
            let ending = printable(&format!(" {outcome}  ; line {}{hidden}", call.place.line()));
            let room = SCREEN_COLUMNS.saturating_sub(digits + 5 + indent.len() + ending.chars().count()).max(24);
            *text += &format!("{number:>digits$}  {indent}{}{ending}\n", printable(&call.text(room)));
            if let Some(rows) = opened.get(&number) {
                self.write(rows, opened, depth + 1, text);
            }
        }
    }
}

/// At most so many rows for these calls, with one in place of those in the middle.
fn folded(calls: &[usize], most: usize) -> Vec<Row> {
    let mut rows: Vec<_> = calls.iter().map(|&number| Row::Call(number)).collect();
    if calls.len() > most {
        let middle = most / 2..calls.len() - (most - 1) / 2;
        let fold = Row::Fold(calls[middle.start], calls[middle.end - 1], middle.len());
        rows.splice(middle, [fold]);
    }
    rows
}
