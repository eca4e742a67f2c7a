//! One revision's text of a file, from the head's text and the patch.

use std::borrow::Cow;

use super::file::SourceFile;
use super::revision::Revision;
use crate::analysis::repo::patch::{Edit, FileChange};
use crate::analysis::repo::snapshot::Snapshot;

pub(super) fn source<'a, V: Revision>(
    path: &'a str,
    snapshot: Option<&'a Snapshot>,
    change: Option<&FileChange>,
) -> Option<SourceFile<'a>> {
    let Some(change) = change else { return Some(SourceFile::unchanged(path, snapshot?.content(path)?)) };
    let head_text = change.new_path.as_deref().zip(snapshot).and_then(|(path, snapshot)| snapshot.text(path));
    match head_text.filter(|text| leads_to(change, text)) {
        Some(text) if V::OWN_EDIT == Edit::Added || change.rows.is_empty() => {
            Some(SourceFile::whole(path, text.into()))
        }
        Some(text) => Some(SourceFile::whole(path, undone(change, text))),
        None if change.rows.is_empty() => None,
        None => Some(from_hunks::<V>(path, change)),
    }
}

pub(super) fn leads_to(change: &FileChange, head_text: &str) -> bool {
    let bare = |line: &str| line.trim_start_matches('\u{feff}').trim_end().to_owned();
    let mut lines = head_text.lines().zip(1..);
    change.rows.iter().filter(|row| row.edit != Edit::Removed).all(|row| {
        lines.find(|&(_, number): &(_, u32)| number >= row.new).is_some_and(|(line, _)| bare(line) == bare(&row.text))
    })
}

fn undone(change: &FileChange, head_text: &str) -> Cow<'static, str> {
    let mut text = String::with_capacity(head_text.len());
    let mut lines = head_text.split_inclusive('\n').zip(1_u32..).peekable();
    for row in &change.rows {
        let (_, after_row) = row.next();
        while let Some((line, number)) = lines.next_if(|&(_, number)| number < after_row) {
            if number < row.new {
                text.push_str(line);
            }
        }
        if row.edit != Edit::Added {
            text.extend([&row.text, "\n"]);
        }
    }
    text.extend(lines.map(|(line, _)| line));
    text.into()
}

/// The text that the patch alone shows. That is the whole of an added or deleted file. In other files, a blank line
/// stands for the lines between two hunks.
fn from_hunks<'a, V: Revision>(path: &'a str, change: &FileChange) -> SourceFile<'a> {
    let mut text = String::new();
    let mut numbers: Vec<u32> = Vec::new();
    for row in change.rows.iter().filter(|row| row.edit == Edit::Kept || row.edit == V::OWN_EDIT) {
        let number = V::number(row).get();
        let expected = numbers.last().map_or(1, |last| last.saturating_add(1));
        if number > expected {
            text.push('\n');
            numbers.push(expected);
        }
        text.extend([&row.text, "\n"]);
        numbers.push(number);
    }
    if change.is_whole_file() {
        SourceFile::whole(path, text.into())
    } else {
        SourceFile::fragment(path, text, numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoing_a_change_gives_the_old_text() {
        let hunks = "@@ -1,0 +2 @@\n+new\n@@ -3,2 +4,1 @@\n-three\n four";
        let change = FileChange::from_hunks(Some("a".into()), Some("a".into()), hunks);
        let head = "one\nnew\ntwo\nfour\nfive\n";
        assert!(leads_to(&change, head));
        assert_eq!(undone(&change, head), "one\ntwo\nthree\nfour\nfive\n");
        assert!(!leads_to(&change, "one\ntwo\nthree\nfour\nfive\n"));
    }
}
