//! The replacements on one line, and the padding that keeps a table's columns where they are.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::replacement::Replacement;
use crate::analysis::model::finding::{Excerpt, Layout};
use crate::analysis::text::paths;

/// New text for some bytes of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) span: Range<usize>,
    pub(crate) text: String,
}

pub(super) struct LineEdit<'a> {
    pub(super) excerpt: &'a Excerpt,
    /// By their start, then by their order of arrival. No two overlap, but several insertions may have one place.
    pub(super) replacements: BTreeMap<(usize, usize), Replacement<'a>>,
}

/// Where the text of a table's cell must end.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum CellEnd {
    /// What follows stays in its column. It starts at the byte `at`, and needs `gap` spaces before it.
    Before { at: usize, gap: usize },
    /// Nothing follows on the line, and the text may reach this column.
    AtColumn(usize),
}

impl<'a> LineEdit<'a> {
    pub(super) fn add(&mut self, new: Replacement<'a>) {
        let span = &new.excerpt.span;
        let overlaps = |other: &Replacement| {
            let is_another_insertion = span.is_empty() && other.excerpt.span.is_empty() && other.text != new.text;
            let other = &other.excerpt.span;
            other.start == span.start && !is_another_insertion || other.start < span.end && span.start < other.end
        };
        if self.replacements.values().any(overlaps) || new.written().is_none() || adds_delimiter(&new) {
            return;
        }
        let key = (span.start, self.replacements.len());
        self.replacements.insert(key, new);
        if self.splices().is_none() {
            self.replacements.remove(&key);
        }
    }

    pub(super) fn holds(&self, wanted: &Replacement) -> bool {
        self.replacements
            .iter()
            .any(|((start, _), known)| *start == wanted.excerpt.span.start && known.text == wanted.text)
    }

    /// Whether the corrected line can take the old one's place with no other edit.
    pub(super) fn stands_alone(&self) -> bool {
        // The stand-in for a byte that is not UTF-8 must never be written to the file.
        self.missing_marks() == 0 && !self.excerpt.text.contains(char::REPLACEMENT_CHARACTER)
    }

    /// How much too short the underline of a title has become.
    pub(super) fn missing_marks(&self) -> usize {
        let (Layout::Title { .. }, Some(underline)) = (&self.excerpt.layout, self.excerpt.after.first()) else {
            return 0;
        };
        let title = spliced(&self.excerpt.text, &self.splices().unwrap_or_default());
        title.trim_end().trim_start_matches('\u{feff}').width().saturating_sub(underline.trim_end().width())
    }

    /// In the order of the line. `None` if a cell has no room for its new text.
    pub(super) fn splices(&self) -> Option<Vec<Splice>> {
        let mut splices = Vec::new();
        let mut growth_by_cell: BTreeMap<CellEnd, isize> = BTreeMap::new();
        for replacement in self.replacements.values() {
            let span = &replacement.excerpt.span;
            splices.push(Splice { span: span.clone(), text: replacement.text.to_owned() });
            let growth = replacement.text.width().cast_signed() - replacement.written()?.width().cast_signed();
            if growth != 0 && matches!(self.excerpt.layout, Layout::GridTable { .. } | Layout::SimpleTable { .. }) {
                *growth_by_cell.entry(self.cell_end(span.end)?).or_default() += growth;
            }
        }
        for (end, growth) in growth_by_cell {
            match end {
                CellEnd::Before { at, gap } => splices.push(self.padding(at, gap, growth)?),
                CellEnd::AtColumn(last)
                    if self.excerpt.text.trim_end().width().saturating_add_signed(growth) > last =>
                {
                    return None;
                }
                CellEnd::AtColumn(_) => {}
            }
        }
        splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
        Some(splices)
    }

    /// For the cell whose text goes on at the byte `from`.
    fn cell_end(&self, from: usize) -> Option<CellEnd> {
        let text = &self.excerpt.text;
        // How wide a tab is depends on the tool's settings.
        if text.contains('\t') {
            return None;
        }
        let mut rest = with_columns(text).skip_while(|(at, ..)| *at < from);
        match &self.excerpt.layout {
            Layout::GridTable { edges } => {
                let (at, ..) = rest.find(|(_, column, mark)| matches!(mark, '|' | '+') && edges.contains(column))?;
                Some(CellEnd::Before { at, gap: 0 })
            }
            Layout::SimpleTable { columns } => {
                let reached = text.get(..from)?.width();
                let own = columns.iter().rposition(|column| column.start < reached)?;
                // The last column has no right edge.
                let Some(next) = columns.get(own + 1) else { return Some(CellEnd::AtColumn(usize::MAX)) };
                let edge = columns.get(own)?.end;
                match rest.find(|(_, column, _)| *column >= next.start) {
                    Some((at, ..)) => Some(CellEnd::Before { at, gap: next.start - edge }),
                    None => Some(CellEnd::AtColumn(edge)),
                }
            }
            Layout::Free | Layout::Title { .. } => None,
        }
    }

    /// Takes spaces from the end of a cell, or adds them.
    fn padding(&self, at: usize, gap: usize, growth: isize) -> Option<Splice> {
        let cell = self.excerpt.text.get(..at)?;
        // Text in the gap belongs to a cell that spans several columns.
        let spare = (cell.len() - cell.trim_end_matches(' ').len()).checked_sub(gap)?;
        match usize::try_from(growth) {
            Ok(needed) if needed > spare => None,
            Ok(needed) => Some(Splice { span: at - needed..at, text: String::new() }),
            Err(_) => Some(Splice { span: at..at, text: " ".repeat(growth.unsigned_abs()) }),
        }
    }
}

/// Each character with its byte and the column that it starts in.
fn with_columns(text: &str) -> impl Iterator<Item = (usize, usize, char)> {
    text.char_indices().scan(0, |next, (at, character)| {
        let column = *next;
        *next += character.width().unwrap_or(0);
        Some((at, column, character))
    })
}

/// Whether the new text would end the notebook's string or the Markdown table's cell that it stands in.
fn adds_delimiter(replacement: &Replacement) -> bool {
    let delimiters: &[char] = match paths::extension(replacement.path) {
        Some("ipynb" | "json") => &['"', '\\'],
        _ if replacement.excerpt.text.trim_start().starts_with('|') => &['|'],
        _ => &[],
    };
    replacement.text.matches(delimiters).count() > replacement.written().unwrap_or_default().matches(delimiters).count()
}

/// The splices must be in the order of the line.
pub(super) fn spliced(line: &str, splices: &[Splice]) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for Splice { span, text } in splices {
        result.extend([line.get(done..span.start).unwrap_or_default(), text]);
        done = span.end;
    }
    result + line.get(done..).unwrap_or_default()
}
