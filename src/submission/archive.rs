//! Zip archives. They are read in memory, and no path in one is ever written to.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder};
use rawzip::{ZipArchiveWriter, ZipLocator};

use super::store::{HandedFile, Node, Seekable, Store};

/// What an archive may hold.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub files: usize,
    /// Once unpacked.
    pub bytes: u64,
}

/// An archive that lies within another is unpacked whole, so it may be only this large.
const INNER_ARCHIVE_BYTES: u64 = 64 << 20;

/// Word and OpenDocument files are zips too, and each has one of these.
const DOCUMENT_MARKS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

/// The files that we zip are all dated 2020-01-01, so that the same files give the same zip.
const STAMP: i64 = 1_577_836_800;

struct Archive {
    zip: ZipArchive<SharedReader>,
    members: BTreeMap<PathBuf, Member>,
}

struct Member {
    position: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    encrypted: bool,
    node: Node,
}

struct SharedReader(Mutex<Box<dyn Seekable>>);

impl ReaderAt for SharedReader {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        reader.seek(io::SeekFrom::Start(offset))?;
        reader.read(buffer)
    }
}

/// What is in the file if it is an archive, under paths that continue its own. That much is taken from the allowance.
pub(super) fn list(file: &HandedFile, allowance: &mut Allowance) -> Option<Result<Vec<HandedFile>, String>> {
    let start = file.read(4).ok().filter(|_| file.node == Node::File)?;
    if !start.starts_with(b"PK\x03\x04") && !start.starts_with(b"PK\x05\x06") {
        return None;
    }
    let archive = match Archive::open(file, allowance) {
        Ok(archive) if DOCUMENT_MARKS.iter().any(|mark| archive.members.contains_key(&file.path.join(mark))) => {
            return None;
        }
        Ok(archive) => Arc::new(archive),
        Err(error) => return Some(Err(error.to_string())),
    };
    let handed = |(path, member): (&PathBuf, &Member)| HandedFile {
        path: path.clone(),
        node: member.node.clone(),
        store: archive.clone(),
    };
    Some(Ok(archive.members.iter().map(handed).collect()))
}

impl Archive {
    fn open(file: &HandedFile, allowance: &mut Allowance) -> io::Result<Archive> {
        let mut reader = file.store.open(&file.path, u64::MAX)?;
        let (length, mut buffer) = (reader.seek(io::SeekFrom::End(0))?, vec![0; RECOMMENDED_BUFFER_SIZE]);
        let zip = ZipLocator::new().locate_in_reader(SharedReader(Mutex::new(reader)), &mut buffer, length);
        let zip = zip.map_err(damaged)?;
        let (mut entries, mut members, mut left) = (zip.entries(&mut buffer), BTreeMap::new(), *allowance);
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let too_much = |what: String| io::Error::other(format!("the zip holds more than the limit of {what}"));
            left.files = left.files.checked_sub(1).ok_or_else(|| too_much(format!("{} files", allowance.files)))?;
            let bytes = left.bytes.checked_sub(entry.uncompressed_size_hint());
            left.bytes = bytes.ok_or_else(|| too_much(format!("{} MB", allowance.bytes >> 20)))?;
            let name = decode_name(entry.file_path().as_bytes());
            let member = Member {
                position: entry.wayfinder(),
                method: entry.compression_method(),
                encrypted: entry.flags().is_encrypted(),
                node: if name.ends_with(['/', '\\']) { Node::Folder } else { Node::File },
            };
            members.insert(within(&file.path, &name), member);
        }
        members.remove(&file.path);
        *allowance = left;
        Ok(Archive { zip, members })
    }
}

/// Most programs write names in UTF-8. Windows' Explorer keeps to the format's own code page, 437.
fn decode_name(bytes: &[u8]) -> String {
    const LETTERS_FROM_128: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑ";
    let character = |&byte: &u8| match byte.checked_sub(128) {
        None => char::from(byte),
        Some(index) => LETTERS_FROM_128.chars().nth(index.into()).unwrap_or(char::REPLACEMENT_CHARACTER),
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(character).collect(), String::from)
}

/// A member's path, which stays below the archive's whatever its name says.
fn within(archive: &Path, name: &str) -> PathBuf {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    // On Windows, `C:` would start the path afresh.
    parts.fold(archive.into(), |path: PathBuf, part| path.join(part.replace(':', "_")))
}

fn damaged<Cause>(_: Cause) -> io::Error {
    io::Error::other("the zip is damaged or incomplete")
}

impl Store for Archive {
    fn open(&self, path: &Path, most: u64) -> io::Result<Box<dyn Seekable>> {
        let member = self.members.get(path).filter(|member| member.node == Node::File).ok_or(ErrorKind::NotFound)?;
        let size = member.position.uncompressed_size_hint();
        if size.min(most) > INNER_ARCHIVE_BYTES {
            return Err(io::Error::other(format!("it is over the limit of {} MB", INNER_ARCHIVE_BYTES >> 20)));
        }
        let entry = self.zip.get_entry(member.position).map_err(damaged)?;
        let unpacked: Box<dyn Read> = match member.method {
            _ if member.encrypted => return Err(io::Error::other("the zip needs a password")),
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
            _ => return Err(io::Error::other("the zip is compressed by another method than Deflate")),
        };
        // One byte past the stated size shows whether that was true, and has the checksum compared.
        let mut bytes = Vec::new();
        entry
            .verifying_reader(unpacked)
            .take(most.min(size.saturating_add(1)))
            .read_to_end(&mut bytes)
            .map_err(damaged)?;
        if bytes.len() as u64 > size { Err(damaged(())) } else { Ok(Box::new(Cursor::new(bytes))) }
    }
}

/// A zip of these files. Programs and scripts are marked as executable.
pub fn zip(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let mode = if bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF") { 0o755 } else { 0o644 };
        let file = zip.new_file(name.as_str()).compression_method(CompressionMethod::DEFLATE).unix_permissions(mode);
        let (mut entry, checksum) =
            file.last_modified(UtcDateTime::from_unix(STAMP)).start().map_err(io::Error::other)?;
        let mut writer = checksum.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(bytes)?;
        let (encoder, sizes) = writer.finish().map_err(io::Error::other)?;
        encoder.finish()?;
        entry.finish(sizes).map_err(io::Error::other)?;
    }
    zip.finish().map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_in_utf_8_or_in_code_page_437() {
        assert_eq!([decode_name("Zoë Peña".as_bytes()), decode_name(b"Zo\x89 Pe\xa4a")], ["Zoë Peña"; 2]);
    }
}
