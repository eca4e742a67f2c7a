//! The places in reStructuredText where the width of a line has a meaning: tables and titles.
//!
//! They are found by their shape in any file, since docstrings, comments and `eval-rst` blocks hold them too.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::offsets::offset_in;
use crate::analysis::model::finding::Layout;
use crate::analysis::text::regex;

pub(crate) struct Table {
    /// The bytes of its lines.
    pub(crate) span: Range<usize>,
    pub(crate) layout: Layout,
}

/// The tables in `text`, in order. Set `may_lack_borders` if `text` is only part of a page: rows then count as a table
/// even without a border.
pub(crate) fn tables(text: &str, may_lack_borders: bool) -> Vec<Table> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut tables = Vec::new();
    let mut rest = lines.as_slice();
    while let Some(first) = rest.first() {
        let found = grid_table(rest, may_lack_borders).or_else(|| simple_table(rest));
        let length = found.as_ref().map_or(1, |(length, _)| *length);
        if let Some((_, layout)) = found {
            let start = offset_in(text, first);
            let bytes: usize = rest.iter().take(length).map(|line| line.len()).sum();
            tables.push(Table { span: start..start + bytes, layout });
        }
        rest = rest.get(length..).unwrap_or_default();
    }
    tables
}

/// The number of lines and the layout of the grid table that starts on the first line, if one does.
fn grid_table(lines: &[&str], may_lack_borders: bool) -> Option<(usize, Layout)> {
    // +------+-------+
    let is_border = |line: &str| regex!(r"^[\s*/#:!>-]*(\+[-=]+)+\+\s*$").is_match(line);
    // | Fuse | 16 A  |
    let is_row = |line: &str| regex!(r"^[\s*/#:!>-]*[|+].*[|+]\s*$").is_match(line);
    if !may_lack_borders && !is_border(lines.first()?) {
        return None;
    }
    let rows: Vec<_> = lines.iter().take_while(|line| is_row(line)).collect();
    if rows.is_empty() {
        return None;
    }
    let borders = rows.iter().filter(|row| is_border(row));
    let mut edges: Vec<_> = borders.flat_map(|border| border.match_indices('+').map(|(column, _)| column)).collect();
    edges.sort_unstable();
    edges.dedup();
    Some((rows.len(), Layout::GridTable { edges }))
}

/// The number of lines and the layout of the simple table that starts on the first line. A simple table ends at the
/// first border that a blank line follows.
fn simple_table(lines: &[&str]) -> Option<(usize, Layout)> {
    // ====== =====
    let is_border = |line: &str| regex!(r"^[\s*/#:!>-]*=+( +=+)+\s*$").is_match(line);
    let is_blank = |line: &&str| !line.contains(char::is_alphanumeric) && line.trim().len() <= 3;
    let top = lines.first().filter(|line| is_border(line))?;
    let is_bottom =
        |at: &usize| lines.get(*at).is_some_and(|it| is_border(it)) && lines.get(at + 1).is_none_or(is_blank);
    let length = (1..lines.len()).find(is_bottom).map_or(lines.len(), |bottom| bottom + 1);
    let columns = regex!("=+").find_iter(top).map(|column| column.range()).collect();
    Some((length, Layout::SimpleTable { columns }))
}

/// Whether `line` underlines or overlines `title`.
pub(crate) fn is_adornment_of(title: &str, line: &str) -> bool {
    let marks = line.trim();
    let Some(mark) = marks.chars().next().filter(char::is_ascii_punctuation) else { return false };
    marks.chars().all(|other| other == mark) && marks.len() >= title.trim().width().max(4)
}
