//! A place in a source file that is written like a reference.

use std::ops::Range;

use super::offsets::offset_in;
use crate::analysis::model::warning::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mention {
    /// The bytes of the target alone, without its title or any sigil. A fix replaces these.
    pub(crate) span: Range<usize>,
    pub(crate) kind: Kind,
}

impl Mention {
    /// The mention of `target`, which must be a slice of `text`.
    pub(super) fn of(text: &str, target: &str, kind: Kind) -> Self {
        let start = offset_in(text, target);
        Self { span: start..start + target.len(), kind }
    }

    /// Converts a span within a slice to a span within the whole text. The slice starts at `offset`.
    pub(super) fn moved_by(self, offset: usize) -> Self {
        Self { span: self.span.start + offset..self.span.end + offset, ..self }
    }
}

/// Group 1 of every match of `pattern`, as mentions of one kind.
pub(super) fn captured<'a>(pattern: &'a regex::Regex, text: &'a str, kind: Kind) -> impl Iterator<Item = Mention> + 'a {
    pattern.captures_iter(text).filter_map(move |found| Some(Mention { span: found.get(1)?.range(), kind }))
}
