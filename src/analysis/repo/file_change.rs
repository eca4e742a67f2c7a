//! The change to one file: its names, and the lines that are added and removed.

use crate::analysis::model::lines::{Head, Line, MergeBase};

#[derive(Clone, Debug)]
pub(crate) struct FileChange {
    /// `None` for a file that the change adds.
    pub(crate) old_path: Option<String>,
    /// `None` for a file that the change deletes.
    pub(crate) new_path: Option<String>,
    /// The lines of all hunks, in order.
    pub(crate) rows: Vec<Row>,
    /// The text changed and the rows do not say how: a binary file, or a diff too large for GitHub to show.
    pub(crate) opaque: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) edit: Edit,
    /// The row's line in the old version; for an added row, the next one there.
    pub(crate) old: u32,
    /// The row's line in the new version; for a removed row, the next one there.
    pub(crate) new: u32,
    /// Without its line feed, but with a carriage return if the file has them.
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Kept,
    Added,
    Removed,
}

impl FileChange {
    /// Reads bare hunks, as GitHub's list of files gives them. Pass `""` for a pure rename.
    pub(crate) fn from_hunks(old_path: Option<String>, new_path: Option<String>, hunks: &str) -> Self {
        match diffy::Patch::from_bytes(format!("{}\n", hunks.trim_end_matches('\n')).as_bytes()) {
            Ok(patch) => Self { old_path, new_path, rows: rows(&patch), opaque: false },
            Err(_) => Self::opaque(old_path, new_path),
        }
    }

    pub(crate) fn opaque(old_path: Option<String>, new_path: Option<String>) -> Self {
        Self { old_path, new_path, rows: Vec::new(), opaque: true }
    }

    /// Whether the change adds or deletes the file.
    pub(crate) fn is_whole_file(&self) -> bool {
        self.old_path.is_none() || self.new_path.is_none()
    }

    /// The row of the diff that shows this line, changed or as context.
    pub(crate) fn head_row(&self, line: Line<Head>) -> Option<&Row> {
        self.last_row(|row| row.new <= line.get()).filter(|row| row.new == line.get() && row.edit != Edit::Removed)
    }

    /// The row of the diff that shows this line, changed or as context.
    pub(crate) fn base_row(&self, line: Line<MergeBase>) -> Option<&Row> {
        self.last_row(|row| row.old <= line.get()).filter(|row| row.old == line.get() && row.edit != Edit::Added)
    }

    pub(crate) fn forward(&self, old: u32) -> Option<u32> {
        let Some(row) = self.last_row(|row| row.old <= old) else { return Some(old) };
        let (next_old, next_new) = row.next();
        if old < next_old {
            return (row.edit == Edit::Kept).then_some(row.new);
        }
        next_new.checked_add(old - next_old)
    }

    pub(crate) fn backward(&self, new: u32) -> Option<u32> {
        let Some(row) = self.last_row(|row| row.new <= new) else { return Some(new) };
        let (next_old, next_new) = row.next();
        if new < next_new {
            return (row.edit == Edit::Kept).then_some(row.old);
        }
        next_old.checked_add(new - next_new)
    }

    pub(crate) fn removed_row(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&Row> {
        self.rows.iter().find(|row| row.edit == Edit::Removed && is_wanted(&row.text))
    }

    fn last_row(&self, is_before: impl Fn(&Row) -> bool) -> Option<&Row> {
        self.rows.get(self.rows.partition_point(is_before).checked_sub(1)?)
    }
}

impl Row {
    /// The old and the new number of the line that follows.
    pub(crate) fn next(&self) -> (u32, u32) {
        (
            self.old.saturating_add(u32::from(self.edit != Edit::Added)),
            self.new.saturating_add(u32::from(self.edit != Edit::Removed)),
        )
    }
}

pub(super) fn rows(patch: &diffy::Patch<'_, [u8]>) -> Vec<Row> {
    // An empty range names the line before it.
    let first = |range: diffy::HunkRange| {
        u32::try_from(range.start()).unwrap_or(u32::MAX).saturating_add(u32::from(range.is_empty()))
    };
    let mut rows = Vec::with_capacity(patch.hunks().iter().map(|hunk| hunk.lines().len()).sum());
    for hunk in patch.hunks() {
        let (mut old, mut new) = (first(hunk.old_range()), first(hunk.new_range()));
        for line in hunk.lines() {
            let (edit, text) = match line {
                diffy::Line::Context(text) => (Edit::Kept, text),
                diffy::Line::Insert(text) => (Edit::Added, text),
                diffy::Line::Delete(text) => (Edit::Removed, text),
            };
            let row = Row {
                edit,
                old,
                new,
                text: String::from_utf8_lossy(text.strip_suffix(b"\n").unwrap_or(text)).into_owned(),
            };
            (old, new) = row.next();
            rows.push(row);
        }
    }
    rows
}
