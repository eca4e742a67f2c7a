//! Byte offsets of lines and slices in a text.

use std::ops::Range;

/// Each line without its ending, with the offset at which it starts.
pub(super) fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line.trim_end_matches(['\n', '\r'])))
    })
}

/// Whether one of the `ranges` contains `offset`. The ranges must be in order and must not overlap.
pub(super) fn is_within(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).is_some_and(|range| range.contains(&offset))
}

/// Where a slice of `text` starts.
pub(crate) fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())
}

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
