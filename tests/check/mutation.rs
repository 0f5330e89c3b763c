//! Makes every small change to a program: to an operator, to a constant, or by dropping a clause.

use std::ops::Range;

/// An operator, and those that may take its place.
const SWAPS: &str = "+ -, - +, * +, < <= >, > >= <, <= < >=, >= > <=, = >= <, and or, or and, car cdr, cdr car, \
    cadr car caddr, caddr cadr, even? odd?, quotient remainder, remainder quotient, modulo quotient, andmap ormap, \
    ormap andmap, min max, max min, not values, null? pair?, pair? null?, #t #f, #f #t";

/// One change to a text.
pub struct Mutation {
    pub bytes: Range<usize>,
    pub replacement: String,
}

impl Mutation {
    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.bytes.start], &self.replacement, &text[self.bytes.end..]].concat()
    }

    pub fn description(&self, text: &str) -> String {
        let line = text[..self.bytes.start].matches('\n').count() + 1;
        format!("line {line}: `{}` to `{}`", &text[self.bytes.clone()], self.replacement)
    }
}

/// It reads only as much of Scheme as our own programs use.
pub fn mutations(text: &str) -> Vec<Mutation> {
    // For each list that is open, its start and its items so far.
    let mut open: Vec<(usize, Vec<Range<usize>>)> = vec![(0, Vec::new())];
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        let after = |is_end: fn(char) -> bool| text[at + 1..].find(is_end).map_or(text.len(), |length| at + 1 + length);
        let (mut item, mut end) = (None, at + 1);
        match next {
            ';' => end = after(|character| character == '\n'),
            '"' => end = after(|character| character == '"') + 1,
            '(' | '[' => open.push((at, Vec::new())),
            ')' | ']' => {
                let (start, items) = open.pop().unwrap();
                if items.len() > 2 && ["cond", "and", "or"].contains(&&text[items[0].clone()]) {
                    found.extend(
                        items[1..].iter().map(|clause| Mutation { bytes: clause.clone(), replacement: "".into() }),
                    );
                }
                item = Some(start..end);
            }
            ' ' | '\n' | '\'' => {}
            _ => {
                end = after(|character| " \n()[]".contains(character));
                found.extend(replacements(&text[at..end]).map(|replacement| Mutation { bytes: at..end, replacement }));
                item = Some(at..end);
            }
        }
        open.last_mut().unwrap().1.extend(item);
        at = end;
    }
    found
}

fn replacements(atom: &str) -> impl Iterator<Item = String> {
    let numbers = atom.parse::<i64>().into_iter().flat_map(|number| [number - 1, number + 1]);
    let swaps = SWAPS.split(", ").filter_map(move |swap| swap.strip_prefix(atom)?.strip_prefix(' '));
    numbers.map(|number| number.to_string()).chain(swaps.flat_map(|others| others.split(' ')).map(String::from))
}

#[test]
fn each_kind_of_change_is_made_and_comments_and_strings_are_left_alone() {
    let text = "(or (+ 1) x) ; 2\n\"3\"";
    let mutants =
        Vec::from_iter(mutations(text).iter().map(|mutation| mutation.applied_to(text).replace(" ; 2\n\"3\"", "")));
    assert_eq!(mutants, ["(and (+ 1) x)", "(or (- 1) x)", "(or (+ 0) x)", "(or (+ 2) x)", "(or  x)", "(or (+ 1) )"]);
}
