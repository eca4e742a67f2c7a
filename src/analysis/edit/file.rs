//! The edits of one file, and how they change its bytes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::line::{LineEdit, Splice, spliced};
use super::replacement::Replacement;
use crate::analysis::model::finding::{Excerpt, Layout};

const HAS_CHANGED: &str = "it has changed since it was checked";

#[derive(Default)]
pub(crate) struct FileEdits<'a>(BTreeMap<u32, LineEdit<'a>>);

/// A line that is edited, or that stands near one.
pub(crate) struct KnownLine {
    /// As it was checked, with its ending.
    pub(crate) old: String,
    /// Empty for a line that stays as it is.
    splices: Vec<Splice>,
}

impl<'a> FileEdits<'a> {
    pub(super) fn add(&mut self, replacement: Replacement<'a>) {
        let untouched = LineEdit { excerpt: replacement.excerpt, replacements: BTreeMap::new() };
        self.0.entry(replacement.line).or_insert(untouched).add(replacement);
    }

    pub(super) fn line(&self, number: u32) -> Option<&LineEdit<'a>> {
        self.0.get(&number)
    }

    pub(crate) fn replacements(&self) -> impl Iterator<Item = &Replacement<'a>> {
        self.0.values().flat_map(|line| line.replacements.values())
    }

    pub(crate) fn count(&self) -> usize {
        self.replacements().count()
    }

    /// By their numbers.
    pub(crate) fn known_lines(&self) -> BTreeMap<u32, KnownLine> {
        let edited = || self.0.iter().filter(|(_, edit)| !edit.replacements.is_empty());
        let mut known = BTreeMap::new();
        for (&number, LineEdit { excerpt, .. }) in edited() {
            let before = (1..number).rev().zip(excerpt.before.iter().rev());
            let after = (number..=u32::MAX).skip(1).zip(&excerpt.after);
            let neighbours = before.chain(after);
            known.extend(neighbours.map(|(number, old)| (number, KnownLine { old: old.clone(), splices: Vec::new() })));
        }
        for (&number, edit) in edited() {
            let Excerpt { text, ending, layout, .. } = edit.excerpt;
            known.insert(
                number,
                KnownLine { old: format!("{text}{ending}"), splices: edit.splices().unwrap_or_default() },
            );
            if let Layout::Title { has_overline } = layout {
                let overline = has_overline.then(|| number.saturating_sub(1));
                for adornment in overline.into_iter().chain([number.saturating_add(1)]) {
                    known.entry(adornment).and_modify(|line| line.lengthen(edit.missing_marks()));
                }
            }
        }
        known
    }

    /// The file with all its edits. Every other byte stays, also one that is not UTF-8.
    pub(crate) fn apply(&self, content: &[u8]) -> Result<Vec<u8>> {
        let is_ascii = self.replacements().all(|replacement| replacement.text.is_ascii());
        ensure!(is_ascii || str::from_utf8(content).is_ok(), "the fix has letters that its encoding may lack");
        let mut known = self.known_lines();
        let mut edited = Vec::with_capacity(content.len());
        for (number, line) in (1..).zip(content.split_inclusive(|byte| *byte == b'\n')) {
            match known.remove(&number) {
                Some(known) => edited.extend(known.apply(line).context(HAS_CHANGED)?),
                None => edited.extend(line),
            }
        }
        ensure!(known.is_empty(), HAS_CHANGED);
        Ok(edited)
    }
}

impl KnownLine {
    /// What takes the line's place, unless it stays.
    pub(crate) fn edited(&self) -> Option<String> {
        (!self.splices.is_empty()).then(|| spliced(&self.old, &self.splices))
    }

    /// Repeats the last mark of an underline.
    fn lengthen(&mut self, marks: usize) {
        let underline = self.old.trim_end();
        if let Some(mark) = underline.chars().last()
            && marks > 0
        {
            self.splices.push(Splice { span: underline.len()..underline.len(), text: mark.to_string().repeat(marks) });
        }
    }

    /// `None` if the bytes are not this line's.
    fn apply(&self, line: &[u8]) -> Option<Vec<u8>> {
        if String::from_utf8_lossy(line) != self.old {
            return None;
        }
        let (mut edited, mut done) = (Vec::new(), 0);
        for Splice { span, text } in &self.splices {
            edited.extend(line.get(done..byte_of(line, span.start))?);
            edited.extend(text.as_bytes());
            done = byte_of(line, span.end);
        }
        edited.extend(line.get(done..)?);
        Some(edited)
    }
}

/// Where an offset in the decoded line lies in its bytes. Decoding puts a stand-in for each sequence that is not UTF-8.
fn byte_of(line: &[u8], offset: usize) -> usize {
    let (mut decoded, mut raw) = (0, 0);
    for chunk in line.utf8_chunks() {
        if offset <= decoded + chunk.valid().len() {
            break;
        }
        decoded += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
        raw += chunk.valid().len() + chunk.invalid().len();
    }
    raw + offset.saturating_sub(decoded)
}
