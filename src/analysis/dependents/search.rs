//! Picks the files of another repository that may refer to something which the change takes away.

use std::io::{self, Read};

use aho_corasick::AhoCorasick;

use super::names::LostNames;
use crate::analysis::links::LostAddresses;
use crate::analysis::model::finding::OtherRepository;
use crate::analysis::model::limits;
use crate::analysis::repo::snapshot::{Snapshot, read_text};
use crate::analysis::site::role::FileRole;
use crate::analysis::tool::sharing_tool;

/// A repository that links into this one's docs.
#[derive(Debug)]
pub(crate) struct Dependent {
    pub(crate) repository: OtherRepository,
    /// Some who can read the report cannot read this repository, so none of its paths or text may be shown.
    pub(crate) is_secret: bool,
    /// Only the files that [`DependentSearch::offer`] has kept.
    pub(crate) files: Snapshot,
    /// Why the repository could not be read in whole, and what to do. It is written like a note.
    pub(crate) problem: Option<String>,
}

pub(crate) struct DependentSearch {
    roots: WordMatcher,
    addresses: WordMatcher,
    names: WordMatcher,
}

/// `None` stands for more words than can be searched for. Every text then counts as a match.
struct WordMatcher(Option<AhoCorasick>);

impl DependentSearch {
    pub(super) fn new(addresses: &LostAddresses, names: &[LostNames<'_>]) -> Self {
        // A name of several words may be wrapped, so its last word stands for it.
        let last_words = names.iter().flat_map(LostNames::all).filter_map(|name| name.split_whitespace().next_back());
        let spellings = last_words.flat_map(|word| [word.to_owned(), word.replace('.', "::")]);
        Self {
            roots: WordMatcher::new(&addresses.roots),
            addresses: WordMatcher::new(&addresses.words),
            names: WordMatcher::new(spellings),
        }
    }

    /// Whether a file is worth reading, by its path.
    pub(crate) fn reads(&self, path: &str) -> bool {
        FileRole::of(path).is_some()
    }

    /// Adds a file to `kept` if it may hold a reference that breaks, or says what such a reference means.
    pub(crate) fn offer(&self, kept: &mut Snapshot, path: &str, size: u64, content: impl Read) -> io::Result<()> {
        if !self.reads(path) {
            return Ok(());
        }
        let Some(text) = read_text(size, content)? else { return Ok(()) };
        if sharing_tool(path).is_some() || self.may_hold_url(&text) || self.may_hold_name(&text) {
            kept.add(path.to_owned(), size, text.as_slice())?;
        }
        limits::DEPENDENT.check(kept.size())
    }

    fn may_hold_url(&self, text: &[u8]) -> bool {
        self.roots.are_in(text) && self.addresses.are_in(text)
    }

    /// Both a reference and a definition put one of a few signs after the name.
    pub(super) fn may_hold_name(&self, text: &[u8]) -> bool {
        let Some(names) = &self.names.0 else { return true };
        let ends_name = |end: usize| text.get(end).is_none_or(|sign| b"`>():\r\n".contains(sign));
        names.patterns_len() > 0 && names.find_overlapping_iter(text).any(|found| ends_name(found.end()))
    }
}

impl WordMatcher {
    fn new(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self(AhoCorasick::builder().ascii_case_insensitive(true).build(words).ok())
    }

    fn are_in(&self, text: &[u8]) -> bool {
        self.0.as_ref().is_none_or(|words| words.patterns_len() > 0 && words.is_match(text))
    }
}
