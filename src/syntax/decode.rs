//! From a file's bytes, as editors save them, to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::wxme::{self, WxmeError};

/// The most bytes that a source may have.
pub const SOURCE_LIMIT: usize = 8 << 20;

const SAVE_AS_TEXT: &str = "paste the program into DrRacket or a text editor, and save it as plain text";

/// Formats that people hand in by mistake: how each starts, its name, and the way out.
const FOREIGN_FORMATS: [(&[u8], &str, &str); 8] = [
    (b"%PDF-", "a PDF", SAVE_AS_TEXT),
    (b"{\\rtf", "an RTF document", SAVE_AS_TEXT),
    (b"\xD0\xCF\x11\xE0", "a Word document", SAVE_AS_TEXT),
    (b"PK\x03\x04", "a Word document or a zip archive", SAVE_AS_TEXT),
    (b"7z\xBC\xAF", OTHER_ARCHIVE, USE_ZIP),
    (b"Rar!\x1A", OTHER_ARCHIVE, USE_ZIP),
    (b"\x1F\x8B", OTHER_ARCHIVE, USE_ZIP),
    (b"\xFD7zXZ", OTHER_ARCHIVE, USE_ZIP),
];
const OTHER_ARCHIVE: &str = "an archive that qubic cannot open";
const USE_ZIP: &str = "unpack it, or make a zip of its files";

/// Why bytes are not a program's text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecodable {
    #[error("it is over the limit of {} MB", SOURCE_LIMIT >> 20)]
    TooLarge,
    #[error("it is {format}, not plain text; {remedy}")]
    Foreign { format: &'static str, remedy: &'static str },
    #[error(
        "it is in DrRacket's WXME format, and {0}; if DrRacket opens it, use File > Save Other > Save Definitions As Text"
    )]
    Wxme(#[from] WxmeError),
}

/// A program's text, with `\n` for every kind of line break.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    if bytes.len() > SOURCE_LIMIT {
        return Err(Undecodable::TooLarge);
    }
    let unmarked = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if let Some(&(_, format, remedy)) = FOREIGN_FORMATS.iter().find(|(start, ..)| unmarked.starts_with(start)) {
        return Err(Undecodable::Foreign { format, remedy });
    }
    // A tar file has its mark after the first file's name.
    if bytes.get(257..262) == Some(b"ustar") && bytes.contains(&0) {
        return Err(Undecodable::Foreign { format: OTHER_ARCHIVE, remedy: USE_ZIP });
    }
    let binary = Undecodable::Foreign { format: "binary data", remedy: SAVE_AS_TEXT };
    let text = if wxme::is_wxme(unmarked) {
        decode_text(wxme::text(unmarked)?.as_bytes())
    } else if bytes.contains(&0) && Encoding::for_bom(bytes).is_none() {
        // Only UTF-16 has zero bytes, and guessing the encoding of a picture would be slow.
        return Err(binary);
    } else {
        decode_text(bytes)
    };
    if text.contains('\0') {
        return Err(binary);
    }
    // Old Windows tools end a file with Ctrl-Z.
    Ok(text.trim_end_matches('\x1a').into())
}

/// Text in the encoding that its BOM names, or else in the likeliest, with `\n` for every kind of line break.
pub fn decode_text(bytes: &[u8]) -> String {
    // The detector would say the same of valid UTF-8, but it reads only some megabytes a second.
    let encoding = if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // One accent is little to go by, so a Western country's domain tips the balance to Windows-1252.
        detector.guess(Some(b"uk"), Utf8Detection::Deny)
    };
    let (text, ..) = encoding.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_ctrl_z_is_dropped() {
        assert_eq!(decode(b"1\x1a").as_deref(), Ok("1"));
    }

    #[test]
    fn windows_1252_is_known_by_one_accent() {
        for name in ["Zoë", "José", "Müller", "Peña", "Søren", "Loïc", "Benoît", "Hélène", "Åsa", "Groß", "it’s"]
        {
            for text in [name.into(), format!("; By {name}\n(define a 1)"), format!("(display \"{name} wins\")")] {
                assert_eq!(decode_text(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
            }
        }
    }

    #[test]
    fn other_formats_are_named() {
        for (bytes, name) in [
            (&b"{\\rtf1\\ansi"[..], "RTF"),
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
