//! The change between two versions: which files it renames, and which lines it adds and removes.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Context, Result};
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::file_change::rows;
pub(crate) use super::file_change::{Edit, FileChange, Row};
use super::rewritten::rewritten;
use crate::analysis::text::regex;

#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    files: Vec<FileChange>,
    by_old: HashMap<String, usize>,
    by_new: HashMap<String, usize>,
    /// For a deleted file, the added one that took its place.
    rewritten: HashMap<usize, usize>,
}

impl Patch {
    /// Reads what `git diff -M` prints.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let text = as_git_wrote_it(encoding_rs::UTF_8.decode(bytes).0);
        // Mail and terminals pad lines, and no real name ends in a space.
        let name = |path: &[u8]| String::from_utf8_lossy(path).trim_end().to_owned();
        let has_prefixes = regex!(r#"(?m)^diff --git "?[a-z]/"#).is_match(&text);
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        // Git writes a name that is not UTF-8 with escapes, which only the parser of bytes accepts.
        let files = PatchSet::parse_bytes(text.as_bytes(), ParseOptions::gitdiff()).map(|entry| {
            let entry = entry.context("not a patch as `git diff -M BASE HEAD` prints it")?;
            let operation = entry.operation();
            let has_prefix = has_prefixes && !operation.is_rename() && !operation.is_copy();
            let (old_path, new_path) = match operation.strip_prefix(usize::from(has_prefix)) {
                FileOperation::Delete(path) => (Some(name(&path)), None),
                FileOperation::Create(path) => (None, Some(name(&path))),
                // The rows of a copy are relative to its original, and say nothing of what the change wrote.
                FileOperation::Copy { to, .. } => return Ok(FileChange::opaque(None, Some(name(&to)))),
                FileOperation::Modify { original: from, modified: to } | FileOperation::Rename { from, to } => {
                    (Some(name(&from)), Some(name(&to)))
                }
            };
            Ok(match entry.patch().as_text() {
                Some(hunks) => FileChange { old_path, new_path, rows: rows(hunks), opaque: false },
                None => FileChange::opaque(old_path, new_path),
            })
        });
        files.collect::<Result<_>>().map(Self::new)
    }

    pub(crate) fn new(files: Vec<FileChange>) -> Self {
        let index = |path: fn(&FileChange) -> Option<String>| {
            files.iter().enumerate().filter_map(|(position, file)| Some((path(file)?, position))).collect()
        };
        Self {
            rewritten: rewritten(&files),
            by_old: index(|file| file.old_path.clone()),
            by_new: index(|file| file.new_path.clone()),
            files,
        }
    }

    pub(crate) fn files(&self) -> &[FileChange] {
        &self.files
    }

    pub(crate) fn by_old_path(&self, path: &str) -> Option<&FileChange> {
        self.files.get(*self.by_old.get(path)?)
    }

    pub(crate) fn by_new_path(&self, path: &str) -> Option<&FileChange> {
        self.files.get(*self.by_new.get(path)?)
    }

    /// The file that a renamed or deleted one became.
    pub(crate) fn successor(&self, old_path: &str) -> Option<&str> {
        let position = self.by_old.get(old_path)?;
        self.files.get(*self.rewritten.get(position).unwrap_or(position))?.new_path.as_deref()
    }

    /// What a file is called after the change. A deleted file keeps its name.
    pub(crate) fn renamed<'a>(&'a self, old_path: &'a str) -> &'a str {
        self.by_old_path(old_path).and_then(|file| file.new_path.as_deref()).unwrap_or(old_path)
    }
}

/// Undoes colours, and a change of line endings. A carriage return in a row alone is the source file's own.
fn as_git_wrote_it(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_converted = text.split_inclusive('\n').next().is_some_and(|header| header.ends_with("\r\n"));
    let ending = if is_converted { "\r\n" } else { "\n" };
    let is_coloured = text.starts_with('\x1b');
    if !is_converted && !is_coloured && text.starts_with("diff") && text.ends_with('\n') {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.trim_start_matches(['\r', '\n']).split_terminator(ending) {
        if is_coloured {
            plain.extend(anstream::adapter::strip_str(line))
        } else {
            plain.push_str(line)
        }
        plain.push('\n');
    }
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(hunks: &str) -> FileChange {
        FileChange::from_hunks(Some("a".into()), Some("a".into()), hunks)
    }

    #[test]
    fn lines_follow_insertions_and_removals() {
        let change = change("@@ -2,3 +2,4 @@\n two\n-three\n+drei\n+vier\n four");
        assert_eq!([1, 2, 3, 4, 9].map(|line| change.forward(line)), [Some(1), Some(2), None, Some(5), Some(10)]);
        assert_eq!([2, 3, 4, 5, 10].map(|line| change.backward(line)), [Some(2), None, None, Some(4), Some(9)]);
    }

    #[test]
    fn hunks_without_context_map_lines_too() {
        let change = change("@@ -2,0 +3,2 @@\n+x\n+y\n@@ -5 +6,0 @@\n-five");
        assert_eq!([2, 3, 5, 6].map(|line| change.forward(line)), [Some(2), Some(5), None, Some(7)]);
        assert_eq!([4, 5, 7].map(|line| change.backward(line)), [None, Some(3), Some(6)]);
    }

    #[test]
    fn a_name_that_is_not_utf_8_does_not_refuse_the_patch() {
        let text = "diff --git \"a/caf\\351.md\" \"b/caf\\351.md\"\n--- \"a/caf\\351.md\"\n+++ \"b/caf\\351.md\"\n@@ -1 +1 @@\n-a\n+b\n";
        let patch = Patch::parse(text.as_bytes()).unwrap();
        assert_eq!(patch.by_new_path("caf\u{fffd}.md").unwrap().rows.len(), 2);
    }

    #[test]
    fn a_pure_rename_is_not_opaque() {
        assert!(!change("").opaque);
    }
}
