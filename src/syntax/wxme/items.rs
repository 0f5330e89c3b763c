//! The lowest layer of a WXME file: a stream of items, each a number or a byte string.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Result, WxmeError};
use crate::syntax::Reader;

enum Item<'a> {
    Number(&'a [u8]),
    Bytes(Rc<[u8]>),
}

pub struct Items<'a> {
    rest: &'a [u8],
    /// A long string is written once, with an id that stands for it from then on.
    long_strings: HashMap<usize, Rc<[u8]>>,
}

impl<'a> Items<'a> {
    /// Starts after the comment that tells people what the file is.
    pub fn new(bytes: &'a [u8]) -> Result<Items<'a>> {
        let mut items = Items { rest: bytes, long_strings: HashMap::new() };
        if items.take(b"#|") {
            let end = items.rest.windows(2).position(|pair| pair == b"|#").ok_or(WxmeError::Damaged)?;
            items.advance(end + 2)?;
        }
        Ok(items)
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        for _ in 0..count {
            self.item()?;
        }
        Ok(())
    }

    /// Skips a count, and as many items as it says.
    pub fn skip_counted(&mut self) -> Result<()> {
        let count = self.natural()?;
        self.skip(count)
    }

    pub fn natural(&mut self) -> Result<usize> {
        natural(self.number()?)
    }

    /// A string takes two items, of which the first is its length.
    pub fn string(&mut self) -> Result<Rc<[u8]>> {
        let length = self.natural()?;
        let bytes = match self.item()? {
            Item::Bytes(bytes) => bytes,
            Item::Number(id) => self.long_strings.get(&natural(id)?).ok_or(WxmeError::Damaged)?.clone(),
        };
        if bytes.len() == length { Ok(bytes) } else { Err(WxmeError::Damaged) }
    }

    fn item(&mut self) -> Result<Item<'a>> {
        if self.take(b"(") {
            Ok(Item::Bytes(self.long_string()?))
        } else if self.rest.starts_with(b"#") {
            Ok(Item::Bytes(self.literal()?.into()))
        } else {
            Ok(Item::Number(self.number()?))
        }
    }

    fn number(&mut self) -> Result<&'a [u8]> {
        self.rest = self.rest.trim_ascii_start();
        match self.rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count() {
            0 => Err(WxmeError::Damaged),
            length => self.advance(length),
        }
    }

    /// The rest of `(#"…" …)`, of `(ID #"…" …)`, or of `(ID SIZE`, a line of raw bytes and `)`.
    fn long_string(&mut self) -> Result<Rc<[u8]>> {
        let id = self.natural().ok();
        let mut bytes = Vec::new();
        if let Ok(size) = self.natural() {
            self.advance(1)?;
            bytes.extend(self.advance(size)?);
        }
        while !self.take(b")") {
            bytes.extend(self.literal()?);
        }
        let bytes = Rc::<[u8]>::from(bytes);
        if let Some(id) = id {
            self.long_strings.insert(id, bytes.clone());
        }
        Ok(bytes)
    }

    /// `#"…"`, which has the escapes of a Scheme string.
    fn literal(&mut self) -> Result<Vec<u8>> {
        if !self.rest.starts_with(b"#\"") {
            return Err(WxmeError::Damaged);
        }
        let mut end = 2;
        while let Some(&byte) = self.rest.get(end).filter(|&&byte| byte != b'"') {
            end += if byte == b'\\' { 2 } else { 1 };
        }
        let quoted = str::from_utf8(&self.advance(end + 1)?[1..]).map_err(|_| WxmeError::Damaged)?;
        let Ok(Some(datum)) = Reader::without_spans(quoted, 0).read() else { return Err(WxmeError::Damaged) };
        let characters = datum.as_string().ok_or(WxmeError::Damaged)?.chars();
        characters.map(|character| u8::try_from(character).map_err(|_| WxmeError::Damaged)).collect()
    }

    /// Passes any blanks, and then these bytes if they come next.
    fn take(&mut self, expected: &[u8]) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.starts_with(expected) && self.advance(expected.len()).is_ok()
    }

    fn advance(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or(WxmeError::Damaged)
    }
}

fn natural(digits: &[u8]) -> Result<usize> {
    String::from_utf8_lossy(digits).parse().map_err(|_| WxmeError::Damaged)
}
