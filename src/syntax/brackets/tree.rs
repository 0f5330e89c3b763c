//! The tree that some lexemes make.

use crate::syntax::reader::Lexeme;

pub struct BracketNode<'a> {
    /// The atom or the opening bracket, or the quotation mark before either.
    pub first: Lexeme<'a>,
    pub is_quoted: bool,
    pub items: Vec<BracketNode<'a>>,
    /// A list's two brackets.
    pub brackets: Option<[Lexeme<'a>; 2]>,
}

impl<'a> BracketNode<'a> {
    pub fn name(&self) -> Option<&'a str> {
        (!self.is_quoted && self.brackets.is_none()).then_some(self.first.text)
    }

    pub fn is_form(&self) -> bool {
        !self.is_quoted && self.brackets.is_some()
    }

    /// The name at the start of a form, or else nothing.
    pub fn head(&self) -> &'a str {
        self.items.first().filter(|_| self.is_form()).and_then(BracketNode::name).unwrap_or_default()
    }
}

/// The top-level nodes, if each opening bracket has a closing one of any kind.
pub fn parse<'a>(lexemes: impl Iterator<Item = Lexeme<'a>>) -> Option<Vec<BracketNode<'a>>> {
    let (mut open_lists, mut nodes, mut quotation) = (Vec::new(), Vec::new(), None);
    for lexeme in lexemes {
        if matches!(lexeme.text, "'" | "`" | "," | "#") {
            quotation.get_or_insert(lexeme);
        } else if lexeme.closes() {
            let (node, opening, siblings): (BracketNode, _, _) = open_lists.pop()?;
            let items = std::mem::replace(&mut nodes, siblings);
            nodes.push(BracketNode { items, brackets: Some([opening, lexeme]), ..node });
        } else {
            let is_quoted = quotation.is_some();
            let node =
                BracketNode { first: quotation.take().unwrap_or(lexeme), is_quoted, items: Vec::new(), brackets: None };
            if lexeme.opens() { open_lists.push((node, lexeme, std::mem::take(&mut nodes))) } else { nodes.push(node) }
        }
    }
    open_lists.is_empty().then_some(nodes)
}
