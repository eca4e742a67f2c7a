//! The head's files, loaded once by the edge. Nothing that a log or a patch names is ever opened: it is looked up here.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::OnceLock;

use crate::analysis::language::written::ScannedMarkup;
use crate::analysis::model::limits;

/// Git calls a file binary if so many bytes at its front hold a zero.
const TESTED_FRONT: u64 = 8000;

/// One version of the repository.
pub(crate) trait Files {
    /// `false` where only a patch is at hand: a changed file's text is then its hunks, one after the other.
    fn is_whole(&self) -> bool;

    /// Every path that ends with the given components, shortest first.
    fn ending_with(&self, tail: &str) -> Vec<&str>;

    /// Every path, sorted.
    fn paths(&self) -> &[&str];

    fn has(&self, path: &str) -> bool {
        self.paths().binary_search(&path).is_ok()
    }

    /// `None` for a file that is missing, binary or too large.
    fn text(&self, path: &str) -> Option<&str>;
}

#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    files: BTreeMap<String, Option<Content>>,
    size: u64,
}

#[derive(Debug)]
pub(super) struct Content {
    pub(super) text: String,
    /// Every tree that has this file unchanged shares the result, so that a page is scanned only once.
    pub(super) markup: OnceLock<Option<ScannedMarkup>>,
}

impl Snapshot {
    /// Adds a file under its path from the top of the repository.
    pub(crate) fn add(&mut self, path: String, size: u64, content: impl Read) -> io::Result<()> {
        let bytes = read_text(size, content)?;
        self.size += bytes.as_ref().map_or(0, Vec::len) as u64;
        limits::SOURCES.check(self.size)?;
        // A byte order mark stays, so that a fix to the first line still applies.
        let text = bytes.map(|bytes| encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0.into_owned());
        self.files.insert(path, text.map(|text| Content { text, markup: OnceLock::new() }));
        Ok(())
    }

    /// Adds a file whose text is not to be read, such as a symbolic link.
    pub(crate) fn add_name(&mut self, path: String) {
        self.files.insert(path, None);
    }

    pub(crate) fn joined(mut self, mut other: Self) -> io::Result<Self> {
        self.size += other.size;
        self.files.append(&mut other.files);
        limits::SOURCES.check(self.size).map(|()| self)
    }

    /// The size of all texts together, in bytes.
    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        Some(&self.content(path)?.text)
    }

    pub(super) fn content(&self, path: &str) -> Option<&Content> {
        self.files.get(path)?.as_ref()
    }
}

/// A file's bytes. `None` for a file that is binary or too large.
pub(crate) fn read_text(size: u64, mut content: impl Read) -> io::Result<Option<Vec<u8>>> {
    if limits::SOURCE_FILE.check(size).is_err() {
        return Ok(None);
    }
    // With room for all of it, the front takes one read.
    let mut bytes = Vec::with_capacity(size.min(TESTED_FRONT) as usize + 1);
    content.by_ref().take(TESTED_FRONT).read_to_end(&mut bytes)?;
    if bytes.contains(&0) {
        return Ok(None);
    }
    if bytes.len() as u64 == TESTED_FRONT {
        bytes.reserve(size.saturating_sub(TESTED_FRONT) as usize);
        content.take(limits::SOURCE_FILE.bytes).read_to_end(&mut bytes)?;
    }
    Ok(Some(bytes))
}
