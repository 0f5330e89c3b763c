//! The cost of a tree: how unlike a person's program it is, by its indentation and by the shapes of its forms.

use std::collections::HashMap;

use super::tree::BracketNode;
use crate::syntax::reader::Lexeme;

/// The cost of what no working program has.
pub const WRONG: u32 = 12;
const RARE: u32 = 6;
const UNUSUAL: u32 = 2;

const TAKE_ONE: &str = "car cdr caar cadr cdar cddr caddr cadddr first second third fourth rest last length reverse not \
    null? empty? pair? list? zero? even? odd? number? integer? abs add1 sub1 display displayln random vector-length";
const TAKE_TWO: &str = "cons eq? eqv? equal? string=? list-ref list-tail member memq assoc assq quotient remainder modulo \
    vector-ref filter take drop set!";
const COMPARISONS: [&str; 5] = ["=", "<", ">", "<=", ">="];
const ARITHMETIC: [&str; 4] = ["+", "-", "*", "/"];

/// The number of arguments of each function for which that is known.
pub struct Arities<'a>(HashMap<&'a str, usize>);

impl<'a> Arities<'a> {
    pub fn of(program: &[Lexeme<'a>]) -> Arities<'a> {
        let each = |names: &'static str, count| names.split_whitespace().map(move |name| (name, count));
        let mut arities = HashMap::from_iter(each(TAKE_ONE, 1).chain(each(TAKE_TWO, 2)).chain(each("newline", 0)));
        for start in 0..program.len() {
            if let [word, bracket, name, rest @ ..] = &program[start..]
                && word.text == "define"
                && bracket.opens()
            {
                let is_parameter = |next: &&Lexeme| !next.opens() && !next.closes() && next.text != ".";
                let count = rest.iter().take_while(is_parameter).count();
                arities.remove(name.text);
                arities.extend(rest.get(count).filter(|next| next.closes()).map(|_| (name.text, count)));
            }
        }
        Arities(arities)
    }

    /// The cost of these top-level forms.
    pub fn cost(&self, forms: &[BracketNode]) -> u32 {
        let margin = forms.first().map_or(0, |form| form.first.column);
        let of_form = |form: &BracketNode| match form.head() {
            "define" => self.definition(form) + when(form.first.column > margin, UNUSUAL),
            _ => self.expression(form) + RARE + when(form.first.column > margin, RARE),
        };
        forms.iter().map(|form| of_form(form) + layout(form)).sum()
    }

    fn definition(&self, form: &BracketNode) -> u32 {
        match &form.items[1..] {
            [header, body @ ..] if header.is_form() => parameters(header) + self.body(body),
            [_, value] => self.expression(value),
            parts => WRONG + self.each(parts),
        }
    }

    fn each(&self, nodes: &[BracketNode]) -> u32 {
        nodes.iter().map(|node| self.expression(node)).sum()
    }

    /// All but the last form of a body are there for an effect.
    fn body(&self, forms: &[BracketNode]) -> u32 {
        let Some((last, steps)) = forms.split_last() else { return WRONG };
        let step = |form: &BracketNode| match form.head() {
            "define" => self.definition(form),
            "display" | "displayln" | "newline" | "printf" | "when" | "unless" | "for" | "for-each" => {
                self.expression(form)
            }
            head if head.ends_with('!') => self.expression(form),
            "" | "cons" | "car" | "cdr" | "list" | "append" | "and" | "or" => WRONG + self.expression(form),
            head => self.expression(form) + if is_test(head) || ARITHMETIC.contains(&head) { WRONG } else { UNUSUAL },
        };
        steps.iter().map(step).sum::<u32>() + self.expression(last)
    }

    fn expression(&self, node: &BracketNode) -> u32 {
        let Some((operator, operands)) = node.items.split_first().filter(|_| node.is_form()) else {
            return self.data(&node.items);
        };
        match (node.head(), operands) {
            ("define", _) => WRONG + self.definition(node),
            ("else", _) => WRONG + self.each(operands),
            ("if", [_, _]) => RARE + self.each(operands),
            ("if", _) => WRONG * operands.len().abs_diff(3) as u32 + self.each(operands),
            ("cond", _) => self.clauses(operands),
            ("let", [name, bindings, body @ ..]) if name.name().is_some() => self.bindings(bindings) + self.body(body),
            ("let" | "let*" | "letrec" | "for" | "for*" | "for/list", [bindings, body @ ..]) => {
                self.bindings(bindings) + self.body(body)
            }
            ("lambda" | "λ", [names, body @ ..]) => parameters(names) + self.body(body),
            ("when" | "unless", [test, body @ ..]) => self.expression(test) + self.body(body),
            ("begin", _) => self.body(operands) + when(operands.len() == 1, UNUSUAL),
            ("case" | "match" | "do" | "local" | "struct" | "define-struct" | "define-syntax" | "quote", _) => 0,
            ("", _) => when(!matches!(operator.head(), "lambda" | "λ"), WRONG) + self.each(&node.items),
            (head, _) => self.call(head, operands) + self.each(operands),
        }
    }

    fn call(&self, head: &str, operands: &[BracketNode]) -> u32 {
        let takes_numbers = COMPARISONS.contains(&head) || ARITHMETIC.contains(&head);
        let count = match (self.0.get(head), operands.len()) {
            (Some(&wanted), given) => when(wanted != given, WRONG),
            (None, 0 | 1) => when(takes_numbers || matches!(head, "and" | "or" | "append"), RARE),
            (None, 3..) => when(takes_numbers && head != "+", UNUSUAL),
            (None, 2) => 0,
        };
        count + when(takes_numbers && operands.iter().any(|operand| is_test(operand.head())), WRONG)
    }

    fn clauses(&self, clauses: &[BracketNode]) -> u32 {
        let of_clause = |(index, clause): (usize, &BracketNode)| match (clause.head(), &clause.items[..]) {
            ("else", [_, body @ ..]) => when(index + 1 < clauses.len(), WRONG) + self.body(body),
            ("", [test]) => RARE + self.expression(test),
            ("", [test, body @ ..]) if clause.is_form() => self.expression(test) + self.body(body),
            // A variable can be a test, though this is more often a call that has lost its clause.
            _ => WRONG - 1 + self.expression(clause),
        };
        let has_else = clauses.last().is_some_and(|clause| clause.head() == "else");
        clauses.iter().enumerate().map(of_clause).sum::<u32>() + when(!has_else, 1) + when(clauses.len() < 2, UNUSUAL)
    }

    fn bindings(&self, bindings: &BracketNode) -> u32 {
        let of_binding = |binding: &BracketNode| match &binding.items[..] {
            [name, value] if name.name().is_some() => {
                when(self.0.contains_key(name.first.text), RARE) + self.expression(value)
            }
            parts => WRONG + self.each(parts),
        };
        bindings.items.iter().map(of_binding).sum()
    }

    /// Quoted data that holds code has probably swallowed it.
    fn data(&self, items: &[BracketNode]) -> u32 {
        let is_code = |head| self.0.contains_key(head) || matches!(head, "define" | "if" | "cond" | "else");
        items.iter().map(|item| when(item.is_quoted || is_code(item.head()), RARE) + self.data(&item.items)).sum()
    }
}

fn when(condition: bool, cost: u32) -> u32 {
    if condition { cost } else { 0 }
}

fn is_test(head: &str) -> bool {
    head.ends_with('?') || COMPARISONS.contains(&head) || matches!(head, "and" | "or" | "not")
}

fn parameters(header: &BracketNode) -> u32 {
    header.items.iter().map(|parameter| when(parameter.is_form(), RARE)).sum()
}

/// An item that starts a line stands right of its list's line, and under an earlier item if it can.
fn layout(node: &BracketNode) -> u32 {
    let Some([opening, closing]) = node.brackets else { return 0 };
    let of_item = |(index, item): (usize, &BracketNode)| {
        let column = item.first.column;
        let earlier = || node.items[..index].iter().rev().map(|item| item.first);
        let alignment = match earlier().find(Lexeme::starts_line) {
            Some(above) if above.column == column => 0,
            Some(_) => 3,
            None => when(earlier().all(|other| other.column != column), 1),
        };
        alignment + when(column <= opening.indent, 4) + when(column <= opening.column, 2)
    };
    let starting_lines = node.items.iter().enumerate().filter(|(_, item)| item.first.starts_line());
    let is_astray = closing.starts_line() && ![opening.column, opening.indent].contains(&closing.column);
    starting_lines.map(of_item).sum::<u32>()
        + node.items.iter().map(layout).sum::<u32>()
        + when(is_astray, UNUSUAL)
        + when(!matches!((opening.text, closing.text), ("(", ")") | ("[", "]") | ("{", "}") | (_, "")), WRONG)
}
