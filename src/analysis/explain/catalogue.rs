//! Looks up targets by name. Pages are read at once; a file of code only when it holds a word that is asked for.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::target::Target;
use super::trees::Trees;
use crate::analysis::repo::{SourceFile, Vocabulary};
use crate::analysis::text::name::Name;
use crate::analysis::text::words;

/// A lookup considers at most this many targets with the same last name part, which keeps the work linear.
pub(super) const MAX_NAMESAKES: usize = 1000;

type ByKey<T> = HashMap<String, Vec<T>>;
type Read<'a, T> = fn(Trees<'a>, &'a SourceFile<'a>) -> Vec<T>;

/// An index of items that are each about a [`Target`]. The key is the last part of the target's name.
pub(super) struct Catalogue<'a, T> {
    trees: Trees<'a>,
    read: Read<'a, T>,
    /// The items that do not come from code: files, modules, and what pages define.
    listed: ByKey<T>,
    code: BTreeMap<&'a str, (&'a SourceFile<'a>, OnceCell<ByKey<T>>)>,
    pub(super) vocabulary: Vocabulary<'a>,
}

impl<'a, T: AsRef<Target<'a>>> Catalogue<'a, T> {
    /// Holds the `given` items, and what `read` makes of each source.
    pub(super) fn new(
        given: impl Iterator<Item = T>,
        sources: impl Iterator<Item = &'a SourceFile<'a>>,
        trees: Trees<'a>,
        read: Read<'a, T>,
    ) -> Self {
        let (code, pages): (Vec<_>, Vec<_>) = sources.partition(|source| source.is_code());
        Self {
            trees,
            read,
            listed: by_key(given.chain(pages.into_iter().flat_map(|page| read(trees, page)))),
            code: code.iter().map(|&source| (source.path, (source, OnceCell::new()))).collect(),
            vocabulary: Vocabulary::new(code),
        }
    }

    /// Everything whose name has the same last part.
    pub(super) fn named(&self, name: &Name) -> Vec<&T> {
        // A common member such as `close` occurs in more files than a search tries, so the class's name is searched for
        // too.
        let longest = name.parts().iter().rev().take(2).filter_map(|part| words(part).max_by_key(|word| word.len()));
        self.vocabulary.collect(longest.clone().map(str::len));
        let paths: BTreeSet<_> =
            longest.flat_map(|word| self.vocabulary.holders(word)).map(|source| source.path).collect();
        let indexes = [&self.listed].into_iter().chain(paths.into_iter().filter_map(|path| self.of_code(path)));
        let key = name.key();
        indexes.filter_map(|index| index.get(&key)).flatten().take(MAX_NAMESAKES).collect()
    }

    /// This is [`Self::named`] without what is defined in code.
    pub(super) fn listed_as(&self, name: &Name) -> &[T] {
        let all = self.listed.get(&name.key()).map_or(&[][..], Vec::as_slice);
        all.get(..MAX_NAMESAKES).unwrap_or(all)
    }

    /// Everything that is not defined in code.
    pub(super) fn listed(&self) -> impl Iterator<Item = &T> {
        self.listed.values().flatten()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &T> {
        self.listed().chain(self.code.keys().filter_map(|path| self.of_code(path)).flat_map(HashMap::values).flatten())
    }

    fn of_code(&self, path: &str) -> Option<&ByKey<T>> {
        let (source, index) = self.code.get(path)?;
        Some(index.get_or_init(|| by_key((self.read)(self.trees, source))))
    }
}

pub(super) fn by_key<'a, T: AsRef<Target<'a>>>(items: impl IntoIterator<Item = T>) -> ByKey<T> {
    let mut index = ByKey::new();
    for item in items {
        index.entry(item.as_ref().name.key()).or_default().push(item);
    }
    index
}
