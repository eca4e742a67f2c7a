//! Finds the files that hold a word, so that only those are parsed. Parsing a large repository whole takes minutes.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::file::SourceFile;
use super::revision::Revision;
use super::tree::Tree;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::{paths, words};

/// How many files are tried for one word, which keeps the work linear where a name is everywhere.
const MAX_FILES: usize = 200;

/// The files that may hold each of some names, whatever their case.
#[derive(Default)]
pub(crate) struct Holders<'a>(HashMap<String, Vec<&'a SourceFile<'a>>>);

impl<'a, V: Revision> Tree<'a, V> {
    /// One pass over the files serves any number of names.
    pub(crate) fn holders(
        &'a self,
        among: impl Iterator<Item = &'a str>,
        names: impl Iterator<Item = Name>,
    ) -> Holders<'a> {
        let mut found: HashMap<_, _> = names.filter_map(|name| Some((longest_word(&name)?, Vec::new()))).collect();
        let lengths: HashSet<_> = found.keys().map(String::len).collect();
        if lengths.is_empty() {
            return Holders(found);
        }
        for source in among.filter_map(|path| self.source(path)) {
            let mut see = |word: &str| found.get_mut(&word.to_lowercase()).into_iter().for_each(|it| add(it, source));
            for_each_identifier(source.text(), |word| match word.is_ascii() {
                true if lengths.contains(&word.len()) => see(word),
                true => {}
                // Curly quotes and the like may surround the word.
                false => words(word).for_each(&mut see),
            });
        }
        Holders(found)
    }

    /// The files that a page includes or shows as a table, and those that they include.
    pub(crate) fn included_by(&'a self, page: &'a SourceFile<'a>) -> Vec<&'a SourceFile<'a>> {
        let (mut found, mut read) = (vec![page], 0);
        while let Some(&source) = found.get(read) {
            for mention in source.mentions().iter().filter(|mention| mention.kind == Kind::File) {
                let written = source.slice(mention.span.clone());
                // The path starts from the file's folder, or else from some folder that the tool is configured with.
                let by_tail = || self.source(self.paths_ending_with(&paths::join("", written)).first()?);
                let included = self.source(&paths::join(paths::folder(source.path), written)).or_else(by_tail);
                found.extend(
                    included.filter(|new| found.len() < MAX_FILES && found.iter().all(|old| old.path != new.path)),
                );
            }
            read += 1;
        }
        found.split_off(1)
    }
}

impl<'a> Holders<'a> {
    pub(crate) fn of(&self, names: &[Name]) -> Vec<&'a SourceFile<'a>> {
        let words: BTreeSet<_> = names.iter().filter_map(longest_word).collect();
        words.iter().filter_map(|word| self.0.get(word)).flatten().copied().collect()
    }
}

/// The word to search for. Every text that holds the name holds this word, and few other texts do.
fn longest_word(name: &Name) -> Option<String> {
    words(&name.key()).max_by_key(|word| word.len()).map(String::from)
}

/// The words of some files, for searches that cannot be listed beforehand. Words of one length are collected when that
/// length is first asked for, so one search costs one pass and little memory, and further ones soon cost none.
pub(crate) struct Vocabulary<'a> {
    sources: Vec<&'a SourceFile<'a>>,
    by_length: RefCell<HashMap<usize, HashMap<&'a str, Vec<&'a SourceFile<'a>>>>>,
}

impl<'a> Vocabulary<'a> {
    pub(crate) fn new(mut sources: Vec<&'a SourceFile<'a>>) -> Self {
        // Only the first files are kept for each word. A widely used name is mostly defined near the top of the
        // repository.
        sources.sort_by_key(|source| source.path.matches('/').count());
        Self { sources, by_length: RefCell::default() }
    }

    pub(crate) fn holders(&self, word: &str) -> Vec<&'a SourceFile<'a>> {
        self.collect([word.len()]);
        self.by_length.borrow().get(&word.len()).and_then(|words| words.get(word)).cloned().unwrap_or_default()
    }

    /// Every word with the given length in bytes.
    pub(crate) fn words(&self, length: usize) -> Vec<&'a str> {
        self.collect([length]);
        self.by_length.borrow().get(&length).into_iter().flat_map(HashMap::keys).copied().collect()
    }

    /// Collects several lengths in one pass.
    pub(crate) fn collect(&self, lengths: impl IntoIterator<Item = usize>) {
        /// No name that anyone types is longer.
        const MAX_WORD_LENGTH: usize = 120;
        let mut by_length = self.by_length.borrow_mut();
        let missing: HashSet<_> =
            lengths.into_iter().filter(|it| *it <= MAX_WORD_LENGTH && !by_length.contains_key(it)).collect();
        if missing.is_empty() {
            return;
        }
        let mut new: Vec<_> =
            (0..=MAX_WORD_LENGTH).map(|length| missing.contains(&length).then(HashMap::default)).collect();
        for &source in &self.sources {
            for_each_identifier(source.text(), |word| {
                if let Some(Some(words)) = new.get_mut(word.len()) {
                    add(words.entry(word).or_default(), source);
                }
            });
        }
        by_length.extend(new.into_iter().enumerate().filter_map(|(length, words)| Some((length, words?))));
    }
}

/// Visits each run of letters, digits and underscores. A word with dashes, such as a label, is visited both whole and
/// in pieces. A large repository spends most of its time here.
fn for_each_identifier<'t>(text: &'t str, mut see: impl FnMut(&'t str)) {
    static IS_PART: LazyLock<[bool; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| byte >= 0x80 || byte == usize::from(b'_') || (byte as u8).is_ascii_alphanumeric())
    });
    let (bytes, is_part) = (text.as_bytes(), &*IS_PART);
    let next = |from: usize, wanted: bool| {
        let found = bytes.get(from..)?.iter().position(|&byte| is_part[usize::from(byte)] == wanted);
        found.map(|skipped| from + skipped)
    };
    let (mut end, mut dashed_start) = (0, None);
    while let Some(start) = next(end, true) {
        end = next(start, false).unwrap_or(bytes.len());
        text.get(start..end).into_iter().for_each(&mut see);
        let dashes = bytes.iter().skip(end).take_while(|&&byte| byte == b'-').count();
        if dashes > 0 && bytes.get(end + dashes).is_some_and(|&byte| is_part[usize::from(byte)]) {
            dashed_start.get_or_insert(start);
        } else if let Some(whole) = dashed_start.take().and_then(|start| text.get(start..end)) {
            see(whole);
        }
    }
}

fn add<'a>(holders: &mut Vec<&'a SourceFile<'a>>, source: &'a SourceFile<'a>) {
    if holders.len() < MAX_FILES && holders.last().is_none_or(|last| !std::ptr::eq(*last, source)) {
        holders.push(source);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_with_dashes_counts_whole_and_in_pieces() {
        let mut seen = Vec::new();
        super::for_each_identifier("kiln->heat_2  (glaze-mixé--b) -x", |word| seen.push(word));
        assert_eq!(seen, ["kiln", "heat_2", "glaze", "mixé", "b", "glaze-mixé--b", "x"]);
    }
}
