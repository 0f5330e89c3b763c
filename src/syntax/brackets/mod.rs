//! Finds the line on which a closing bracket is missing or extra.
//!
//! The reader only learns of such a fault much later. So each line of the faulty definition is repaired in turn, and the
//! repairs that give the most ordinary program are named.

mod cost;
mod quotes;
#[cfg(test)]
mod tests;
mod tree;

use std::rc::Rc;

use cost::{Arities, WRONG};
pub use quotes::unclosed_string;

use super::reader::{Lexeme, column_after, lexemes};
use super::{Datum, Diagnostic, Edit, Reader, Source, Span};

const MAX_LINES: usize = 3;
/// A longer or deeper definition gets no advice, as the work grows with the square of its length.
const LEXEME_LIMIT: usize = 3_000;
const DEPTH_LIMIT: isize = 100;

/// A stretch from the start of a top-level form, whose brackets do not balance.
struct Imbalance<'a> {
    lexemes: &'a [Lexeme<'a>],
    /// How many closing brackets it lacks, or if negative, has too many.
    missing: isize,
    /// Whatever follows the stretch.
    rest: &'a [Lexeme<'a>],
}

/// Adds the likely lines to an error about the brackets at `span`.
pub fn add_likely_lines(mut error: Diagnostic, span: &Span) -> Diagnostic {
    let (text, first_line) = (span.source().text(), Span::new(span.source(), 0..0).line());
    let Some(all) = lexemes(text) else { return error };
    let Some(imbalance) = Imbalance::at(&all, span) else { return error };
    let places = imbalance.likely_places(text, &Arities::of(&all));
    error.likely_line = places.first().map(|(line, _)| (line + first_line) as u32);
    let lines: Vec<_> = places.iter().map(|(line, _)| (line + first_line).to_string()).collect();
    let Some((likeliest, others)) = lines.split_first() else { return error };
    let what = match imbalance.missing {
        1 => "a closing bracket is probably missing".into(),
        -1 => "there is probably one closing bracket too many".into(),
        count @ 2.. => format!("{count} closing brackets are probably missing"),
        count => format!("there are probably {} closing brackets too many", -count),
    };
    let otherwise =
        if others.is_empty() { String::new() } else { format!(", or else on line {}", others.join(" or ")) };
    error.notes.push(format!("{what} on line {likeliest}{otherwise}"));
    if let (1.., Some(outer), Some(inner)) =
        (imbalance.missing, defined_name(imbalance.lexemes), defined_name(imbalance.rest))
    {
        let line = imbalance.rest[0].line + first_line;
        error.notes.push(format!("as it stands, the definition of {inner} on line {line} is inside that of {outer}"));
    }
    error
}

/// The likeliest edits of one bracket or quote after which a text can be read. There are none if it can be already.
pub fn repairs(source: &Rc<Source>) -> Vec<Edit> {
    let text = source.text();
    let Some(error) = Reader::first_error(text) else { return Vec::new() };
    let mut edits = Vec::from_iter(quotes::repair(text));
    let all = lexemes(text).unwrap_or_default();
    if let Some(imbalance) = Imbalance::at(&all, &Span::new(source, error.bytes)) {
        for (_, place) in imbalance.likely_places(text, &Arities::of(&all)) {
            let before = imbalance.lexemes[place - 1];
            let (start, end) = (before.offset_in(text), before.offset_in(text) + before.text.len());
            let ways = [(end..end, ")"), (end..end, "]"), (start..end, "")];
            let mut ways = ways.into_iter().map(|(bytes, text)| Edit { bytes, text: text.into() });
            edits.extend(ways.find(|edit| Reader::first_error(&edit.applied_to(text)).is_none()));
        }
    }
    edits
}

/// A warning if a form has swallowed the next definition, and an extra bracket later on has hidden that from the reader.
pub fn swallowed_definition(form: &Datum) -> Option<Diagnostic> {
    let ends_in_definition = |list: &&Datum| {
        let is_at_margin = |last: &Datum| last.span.source().text()[..last.span.bytes().start].ends_with('\n');
        !matches!(list.as_form(), Some(("begin", _)))
            && list.children().last().is_some_and(|last| is_definition(last) && is_at_margin(last))
    };
    std::iter::successors(Some(form).filter(|form| is_definition(form)), |list| list.children().last())
        .find(ends_in_definition)?;
    Some(add_likely_lines(form.span.diagnostic("this definition runs on past the next one"), &form.span))
}

fn is_definition(form: &Datum) -> bool {
    matches!(form.as_form(), Some(("define", _)))
}

/// The name that these lexemes start to define.
fn defined_name<'a>(lexemes: &[Lexeme<'a>]) -> Option<&'a str> {
    let [bracket, word, rest @ ..] = lexemes else { return None };
    let name = rest.iter().take(3).find(|lexeme| !lexeme.opens());
    name.filter(|_| bracket.opens() && word.text == "define").map(|name| name.text)
}

impl<'a> Imbalance<'a> {
    /// From the last top-level definition that starts by this bracket's line, to the next one that is no further indented.
    /// If several definitions are unclosed, the bracket is that of the last, and this is the first.
    fn at(all: &'a [Lexeme<'a>], bracket: &Span) -> Option<Imbalance<'a>> {
        let line = bracket.line() - Span::new(bracket.source(), 0..0).line();
        let must_hold_line = bracket.source().text()[bracket.bytes().start..].starts_with([')', ']']);
        let step = |lexeme: &Lexeme| isize::from(lexeme.opens()) - isize::from(lexeme.closes());
        let defines = |index: usize| all[index].starts_line() && defined_name(&all[index..]).is_some();
        let (mut start, mut depth) = (0, 0);
        for (index, lexeme) in all.iter().enumerate().take_while(|(_, lexeme)| lexeme.line <= line) {
            if depth == 0 && defines(index) {
                start = index;
            }
            depth += step(lexeme);
        }
        let is_next = |&index: &usize| {
            defines(index) && (all[index].line > line || !must_hold_line) && all[index].column <= all[start].column
        };
        let end = (start + 1..all.len()).find(is_next).unwrap_or(all.len());
        let depths = all[start..end].iter().scan(0, |depth, lexeme| {
            *depth += step(lexeme);
            Some(*depth)
        });
        let missing = depths.clone().last()?;
        let is_workable = missing != 0 && end - start <= LEXEME_LIMIT && depths.max()? <= DEPTH_LIMIT;
        is_workable.then(|| Imbalance { lexemes: &all[start..end], missing, rest: &all[end..] })
    }

    /// The lines whose repair gives the program of least cost, counted from 0, each with the lexemes before that repair.
    fn likely_places(&self, text: &str, arities: &Arities) -> Vec<(usize, usize)> {
        let last_line = self.rest.first().map_or(usize::MAX, |next| next.line);
        let lines = text.split('\n').enumerate().take(last_line).skip(self.lexemes[0].line).take(LEXEME_LIMIT);
        let cost = |(line, text)| self.best_repair(line, text, arities).map(|(cost, place)| (cost, (line, place)));
        let mut costs: Vec<_> = lines.filter_map(cost).collect();
        costs.sort();
        costs.truncate(MAX_LINES);
        costs.iter().take_while(|(cost, _)| *cost < costs[0].0 + WRONG).map(|&(_, place)| place).collect()
    }

    /// The cost that is left after the best repair of one line, and its place: the line's end, or at a small cost, before that.
    fn best_repair(&self, line: usize, text: &str, arities: &Arities) -> Option<(u32, usize)> {
        let [start, end] = [line, line + 1].map(|line| self.lexemes.partition_point(|lexeme| lexeme.line < line));
        let cost_at = |place: usize| {
            let (before, after) = self.lexemes.split_at(place);
            let kept = before.len().checked_sub((-self.missing).max(0) as usize)?;
            let column = column_after(0, text);
            let added = Lexeme { text: "", line, column, indent: if start == end { column } else { 0 } };
            let repaired =
                before[..kept].iter().copied().chain((0..self.missing).map(|_| added)).chain(after.iter().copied());
            let forms = before[kept..].iter().all(Lexeme::closes).then(|| tree::parse(repaired))??;
            Some((arities.cost(&forms) + if place < end { 3 } else { u32::from(start == end) }, place))
        };
        let ends_a_run = |&place: &usize| self.lexemes[place - 1].closes() && !self.lexemes[place].closes();
        // Where closing brackets stand on lines of their own, one that is dropped leaves a blank line.
        let has_lone_brackets =
            || !text.is_empty() || self.lexemes.iter().any(|lexeme| lexeme.closes() && lexeme.starts_line());
        let at_end = (start < end || self.missing > 0 && text.trim().is_empty() && has_lone_brackets()).then_some(end);
        (start + 1..end).filter(ends_a_run).take(8).chain(at_end).filter_map(cost_at).min()
    }
}
