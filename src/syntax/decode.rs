//! From a file's bytes, as editors save them, to text.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The most bytes that a source may have.
pub const SOURCE_LIMIT: usize = 8 << 20;

const SAVE_AS_TEXT: &str = "paste the program into DrRacket or a text editor, and save it as plain text";

/// Formats that people hand in by mistake: how each starts, its name, and the way out.
const FOREIGN_FORMATS: [(&[u8], &str, &str); 6] = [
    (b"#reader(lib\"read.ss\"\"wxme\")", "in DrRacket's WXME format", WXME_REMEDY),
    (b"WXME01", "in DrRacket's WXME format", WXME_REMEDY),
    (b"%PDF-", "a PDF", SAVE_AS_TEXT),
    (b"{\\rtf", "an RTF document", SAVE_AS_TEXT),
    (b"\xD0\xCF\x11\xE0", "a Word document", SAVE_AS_TEXT),
    (b"PK\x03\x04", "a Word document or a zip archive", SAVE_AS_TEXT),
];
const WXME_REMEDY: &str =
    "in DrRacket, remove any comment boxes and pictures, then use File > Save Other > Save Definitions As Text";

/// Why bytes are not a program's text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecodable {
    #[error("it is over the limit of {} MB", SOURCE_LIMIT >> 20)]
    TooLarge,
    #[error("it is {format}, not plain text; {remedy}")]
    Foreign { format: &'static str, remedy: &'static str },
}

/// The text, with `\n` for every kind of line break.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    if bytes.len() > SOURCE_LIMIT {
        return Err(Undecodable::TooLarge);
    }
    let (declared, bytes) =
        Encoding::for_bom(bytes).map_or((None, bytes), |(encoding, mark)| (Some(encoding), &bytes[mark..]));
    if let Some(&(_, format, remedy)) = FOREIGN_FORMATS.iter().find(|(start, ..)| bytes.starts_with(start)) {
        return Err(Undecodable::Foreign { format, remedy });
    }
    let text = match (declared.or_else(|| unmarked_utf16(bytes)), str::from_utf8(bytes)) {
        (None, Ok(text)) => text.into(),
        (encoding, _) => encoding.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0,
    };
    if text.contains('\0') {
        return Err(Undecodable::Foreign { format: "binary data", remedy: SAVE_AS_TEXT });
    }
    // Old Windows tools end a file with Ctrl-Z.
    Ok(with_plain_breaks(text.trim_end_matches('\x1a')))
}

/// One line of a stream, which may have a BOM, be in Windows-1252 or have other line breaks.
pub fn decode_line(bytes: &[u8]) -> String {
    let text = str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Into::into);
    with_plain_breaks(text.trim_start_matches('\u{feff}'))
}

fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Programs start with an ASCII character, which UTF-16 pairs with a zero byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        for bytes in [
            "\"é\"\n1".into(),
            "\u{feff}\"é\"\r\n1".into(),
            b"\"\xe9\"\r1\x1a".to_vec(),
            utf16("\u{feff}\"é\"\r\n1", u16::to_le_bytes),
            utf16("\u{feff}\"é\"\n1", u16::to_be_bytes),
            utf16("\"é\"\n1", u16::to_le_bytes),
            utf16("\"é\"\n1", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Ok("\"é\"\n1"), "{bytes:?}");
        }
    }

    #[test]
    fn other_formats_are_named() {
        for (bytes, name) in [
            (&b"#reader(lib\"read.ss\"\"wxme\")WXME0109 ## "[..], "WXME"),
            (b"%PDF-1.7", "PDF"),
            (b"{\\rtf1\\ansi", "RTF"),
            (b"PK\x03\x04\x14\0", "Word"),
            (b"\xD0\xCF\x11\xE0\xA1", "Word"),
            (b"\x7fELF\x02\0\0", "binary"),
        ] {
            assert!(decode(bytes).unwrap_err().to_string().contains(name), "{name}");
        }
    }

    #[test]
    fn the_limit_itself_is_allowed() {
        assert!(decode(&vec![b' '; SOURCE_LIMIT]).is_ok());
        assert_eq!(decode(&vec![b' '; SOURCE_LIMIT + 1]), Err(Undecodable::TooLarge));
    }
}
