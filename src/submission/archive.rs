//! Zip archives. They are read in memory, and no path in one is ever written to.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipArchive, ZipWriter};

use super::skipped::FileError;
use super::store::{FileType, InputFile, Seekable, Store};
use crate::syntax::decode_text;

/// How many more files may be unpacked, and how many more bytes.
pub(super) struct ZipBudget {
    pub files: usize,
    pub bytes: u64,
}

/// A zip within another is unpacked whole, so it may be only this large.
const INNER_ZIP_BYTES: u64 = 64 << 20;

/// Word and OpenDocument files are zips too, and each has one of these.
const DOCUMENT_MARKS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

struct Archive {
    zip: Mutex<ZipArchive<BufReader<Box<dyn Seekable>>>>,
    /// Each entry's index, by a path that continues the zip's own.
    entries: BTreeMap<PathBuf, (usize, FileType)>,
}

/// The files and folders in a zip, or `None` if the file is no zip. They are charged to the budget.
pub(super) fn list(file: &InputFile, budget: &mut ZipBudget) -> Result<Option<Vec<InputFile>>, FileError> {
    if !file.read(4).is_ok_and(|start| start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")) {
        return Ok(None);
    }
    let mut zip = ZipArchive::new(BufReader::new(file.store.open(&file.path, u64::MAX)?))?;
    // In a download that was cut short, the library may find a student's own zip instead.
    if zip.offset() != 0 {
        return Err(FileError::ZipDamaged);
    }
    let files = budget.files.checked_sub(zip.len()).ok_or(FileError::ZipTooManyFiles(budget.files))?;
    let mut bytes = budget.bytes;
    let mut entries = BTreeMap::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        bytes = bytes.checked_sub(entry.size()).ok_or(FileError::ZipTooLarge(budget.bytes))?;
        let file_type = if entry.is_dir() { FileType::Folder } else { FileType::File };
        let name = if is_code_page_437(entry.name_raw()) { entry.name().into() } else { decode_text(entry.name_raw()) };
        entries.insert(path_within(&file.path, &name), (index, file_type));
    }
    entries.remove(&file.path);
    *budget = ZipBudget { files, bytes };
    if DOCUMENT_MARKS.iter().any(|mark| entries.contains_key(&file.path.join(mark))) {
        return Ok(None);
    }
    let archive = Arc::new(Archive { zip: Mutex::new(zip), entries });
    let mut listed = Vec::new();
    for (path, (_, file_type)) in &archive.entries {
        listed.push(InputFile { path: path.clone(), file_type: file_type.clone(), store: archive.clone() });
    }
    Ok(Some(listed))
}

/// Windows Explorer writes names in this code page, which the zip library knows and the detector does not.
/// Its accented letters are the bytes up to 0xa5, where Windows-1252 has hardly a letter and UTF-8 starts none.
fn is_code_page_437(name: &[u8]) -> bool {
    name.iter().all(|&byte| byte <= 0xa5)
}

/// An entry's path, which stays below the zip's whatever its name says.
fn path_within(zip: &Path, name: &str) -> PathBuf {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    // On Windows, `C:` would start the path afresh.
    parts.fold(zip.into(), |path: PathBuf, part| path.join(part.replace(':', "_")))
}

impl Store for Archive {
    fn open(&self, path: &Path, most: u64) -> io::Result<Box<dyn Seekable>> {
        let Some(&(index, FileType::File)) = self.entries.get(path) else { return Err(ErrorKind::NotFound.into()) };
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(index).map_err(|error| io::Error::other(FileError::from(error)))?;
        let size = entry.size();
        if size.min(most) > INNER_ZIP_BYTES {
            return Err(io::Error::other(FileError::TooLarge(INNER_ZIP_BYTES)));
        }
        // Reading one byte past the stated size shows whether that was true, and has the checksum compared.
        let mut bytes = Vec::new();
        match entry.take(most.min(size.saturating_add(1))).read_to_end(&mut bytes) {
            Ok(length) if length as u64 <= size => Ok(Box::new(Cursor::new(bytes))),
            _ => Err(io::Error::other(FileError::ZipDamaged)),
        }
    }
}

impl From<ZipError> for FileError {
    fn from(error: ZipError) -> FileError {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => FileError::ZipEncrypted,
            ZipError::CompressionMethodNotSupported(_) => FileError::ZipMethod,
            _ => FileError::ZipDamaged,
        }
    }
}

/// A zip of these files, with the same bytes on any day and system. Programs and scripts are marked as executable.
pub fn zip(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT).system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let mode = if bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF") { 0o755 } else { 0o644 };
        zip.start_file(name, options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
