//! DrRacket's WXME format, in which it saves a file that holds a comment box, a picture or anything else but text.
//!
//! A file has a table of classes and then an editor. An editor is a row of *snips*, each of some class: a stretch of
//! text, a picture, or a box with an editor of its own. DrRacket counts only the line breaks of the outermost one.

mod items;
mod plain;

use std::collections::HashSet;

use super::{DEPTH_LIMIT, SOURCE_LIMIT, with_stack};
use items::Items;

const READER: &[u8] = b"#reader(lib\"read.ss\"\"wxme\")";
const FORMAT: &[u8] = b"WXME01";
/// Earlier versions are binary.
const FIRST_VERSION: u8 = 8;
/// Real ones have about a hundred bytes at most.
const CLASS_NAME_LIMIT: usize = 1_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WxmeError {
    #[error("is damaged or cut short")]
    Damaged,
    #[error("has a version that qubic cannot read")]
    Version,
    #[error("has a box of an unknown kind in a collapsed expression")]
    UnknownBox,
    #[error("has boxes nested over the limit of 1,000 deep")]
    TooDeep,
    #[error("has text over the limit of {} MB", SOURCE_LIMIT >> 20)]
    TooLarge,
}

type Result<T> = std::result::Result<T, WxmeError>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Text,
    /// A fraction, as DrRacket draws it.
    Number,
    Collapsed,
    CommentBox,
    /// A box of no special kind.
    Editor,
    Bitmap,
    /// One that a program has drawn, with `2htdp/image`.
    Image,
    OtherPicture,
    Unknown,
}

impl Class {
    fn named(name: &[u8]) -> Result<Class> {
        if name.len() > CLASS_NAME_LIMIT {
            return Err(WxmeError::Damaged);
        }
        Ok(match String::from_utf8_lossy(name).trim_end_matches('\0') {
            "wxtext" | "wxtab" => Class::Text,
            "wxmedia" => Class::Editor,
            "wximage" => Class::Bitmap,
            "drscheme:number" => Class::Number,
            "drscheme:sexp-snip" => Class::Collapsed,
            // The others are named after their modules, in several spellings.
            name if name.contains("\"number-snip.") => Class::Number,
            name if name.contains("\"collapsed-snipclass.") => Class::Collapsed,
            name if name.contains("\"comment-snip.") => Class::CommentBox,
            name if name.contains("\"image-core.") => Class::Image,
            name if name.contains("image") || name.contains("pict") => Class::OtherPicture,
            _ => Class::Unknown,
        })
    }
}

pub fn is_wxme(bytes: &[u8]) -> bool {
    bytes.starts_with(READER) || bytes.starts_with(FORMAT)
}

/// The program in a file, as plain text with the lines that DrRacket shows.
pub fn text(bytes: &[u8]) -> Result<String> {
    let header = bytes.strip_prefix(READER).unwrap_or(bytes).strip_prefix(FORMAT).ok_or(WxmeError::Damaged)?;
    let (version, rest) = header.split_at_checked(2).ok_or(WxmeError::Damaged)?;
    let version = String::from_utf8_lossy(version).parse().map_err(|_| WxmeError::Damaged)?;
    if version < FIRST_VERSION {
        return Err(WxmeError::Version);
    }
    let items = Items::new(rest.strip_prefix(b" ##").ok_or(WxmeError::Damaged)?)?;
    let (classes, location_class, style_lists, text, written) = Default::default();
    let mut file = File { items, version, classes, location_class, style_lists, text, written, depth: 0 };
    file.tables()?;
    file.editor()?;
    let text = plain::without_marks(&file.text);
    if text.len() > SOURCE_LIMIT { Err(WxmeError::TooLarge) } else { Ok(text) }
}

struct File<'a> {
    items: Items<'a>,
    version: u8,
    classes: Vec<Class>,
    /// The index of the class of data that says where a snip lies.
    location_class: Option<usize>,
    /// The ids of those that have been seen. Each is written only once.
    style_lists: HashSet<usize>,
    text: String,
    /// The bytes of text so far, with those of boxes. A few items can repeat a long string.
    written: usize,
    depth: usize,
}

impl File<'_> {
    fn tables(&mut self) -> Result<()> {
        for _ in 0..self.items.natural()? {
            self.classes.push(Class::named(&self.items.string()?)?);
            // Its version, and whether a reader must know it.
            self.items.skip(2)?;
        }
        for index in 1..=self.items.natural()? {
            if *self.items.string()? == *b"wxloc\0" {
                self.location_class = Some(index);
            }
        }
        Ok(())
    }

    fn editor(&mut self) -> Result<()> {
        self.skip_extensions()?;
        self.skip_styles()?;
        // The headers of classes.
        for _ in 0..self.items.natural()? {
            self.items.skip(1)?;
            self.items.skip_counted()?;
        }
        for _ in 0..self.items.natural()? {
            self.snip()?;
        }
        self.skip_extensions()
    }

    fn skip_extensions(&mut self) -> Result<()> {
        for _ in 0..self.items.natural()? {
            self.items.skip_counted()?;
        }
        Ok(())
    }

    fn skip_styles(&mut self) -> Result<()> {
        if !self.style_lists.insert(self.items.natural()?) {
            return Ok(());
        }
        // The basic style is counted, but not written.
        for _ in 1..self.items.natural()? {
            // Its base and its name.
            self.items.skip(3)?;
            let is_join = self.items.natural()? != 0;
            let numbers = if self.version < 11 { 28 } else { 32 };
            // Either another style, or a font's family, its face and those numbers.
            self.items.skip(if is_join { 1 } else { 3 + numbers })?;
        }
        Ok(())
    }

    fn snip(&mut self) -> Result<()> {
        let index = self.items.natural()?;
        let class = *self.classes.get(index).ok_or(WxmeError::Damaged)?;
        // A snip starts with its style, and before that its length, unless every reader must know its class.
        match class {
            Class::Text | Class::Editor => self.items.skip(1)?,
            Class::Number | Class::Collapsed | Class::CommentBox => self.items.skip(2)?,
            Class::Bitmap | Class::Image | Class::OtherPicture | Class::Unknown => {
                self.items.skip_counted()?;
                return self.write(if class == Class::Unknown { plain::BOX } else { plain::PICTURE });
            }
        }
        self.contents(class)?;
        self.skip_data()
    }

    fn skip_data(&mut self) -> Result<()> {
        loop {
            match self.items.natural()? {
                0 => return Ok(()),
                class if Some(class) == self.location_class => self.items.skip(2)?,
                _ => self.items.skip_counted()?,
            }
        }
    }

    fn contents(&mut self, class: Class) -> Result<()> {
        match class {
            Class::Text => {
                // Its flags.
                self.items.skip(1)?;
                let text = self.items.string()?;
                self.write(&String::from_utf8_lossy(&text))
            }
            Class::Number => {
                let numeral = self.items.string()?;
                // Three strings say how it is drawn.
                self.items.skip(6)?;
                self.write(&format!(" {} ", String::from_utf8_lossy(&numeral).trim_end_matches('\0')))
            }
            Class::Collapsed => {
                let inside = self.inside(File::collapsed)?;
                self.write(&plain::on_one_line(&inside))
            }
            // It is read, not skipped, since it may hold a list of styles that a later box shares.
            Class::CommentBox => {
                self.inside(File::editor)?;
                self.write(" ")
            }
            Class::Editor => {
                // Its type, border, margins, sizes and alignment.
                self.items.skip(17)?;
                self.inside(File::editor)?;
                self.write(plain::BOX)
            }
            Class::Bitmap => {
                self.skip_bitmap()?;
                self.write(plain::PICTURE)
            }
            Class::Image => {
                self.items.string()?;
                self.write(plain::PICTURE)
            }
            Class::OtherPicture | Class::Unknown => Err(WxmeError::UnknownBox),
        }
    }

    /// Its snips have their classes by name, and no lengths.
    fn collapsed(&mut self) -> Result<()> {
        // Two strings have its brackets, which the snips have too.
        self.items.skip(4)?;
        for _ in 0..self.items.natural()? {
            let class = Class::named(&self.items.string()?)?;
            self.contents(class)?;
        }
        Ok(())
    }

    fn skip_bitmap(&mut self) -> Result<()> {
        const SCALED: usize = 4;
        let is_in_other_file = self.items.string()?.len() > 1;
        let kind = self.items.natural()?;
        // Its size, its offset, and whether the file's name is relative.
        self.items.skip(5)?;
        if !is_in_other_file && kind != 0 {
            let pieces = self.items.natural()?;
            self.items.skip(usize::from(kind == SCALED))?;
            self.items.skip(pieces.saturating_mul(2))?;
        }
        Ok(())
    }

    /// Gives the text that `read` finds, apart from the text around it.
    fn inside(&mut self, read: fn(&mut Self) -> Result<()>) -> Result<String> {
        if self.depth == DEPTH_LIMIT {
            return Err(WxmeError::TooDeep);
        }
        let outside = std::mem::take(&mut self.text);
        self.depth += 1;
        with_stack(|| read(self))?;
        self.depth -= 1;
        Ok(std::mem::replace(&mut self.text, outside))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.written += text.len();
        if self.written > SOURCE_LIMIT {
            return Err(WxmeError::TooLarge);
        }
        self.text.push_str(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
