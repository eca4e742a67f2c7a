//! Sets aside the warnings that are plainly the same on both sides, without reading any source. This makes huge logs
//! quick.

use std::cell::LazyCell;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::RandomState;

use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::{Entry, LogSide};
use crate::analysis::parallel::both;
use crate::analysis::repo::Revision;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::text::words;

/// The entries that need a closer look: all but those whose key both sides have equally often in each file.
pub(crate) struct Difference<'a> {
    pub(crate) base: Vec<Entry<'a>>,
    pub(crate) head: Vec<Entry<'a>>,
    /// How many of the head's remaining entries `counts` accepts.
    pub(crate) settled: usize,
}

/// One side's warnings as hashes, since sorting numbers is faster than looking up texts.
struct Hashes {
    /// The hash of each warning's key. Should two keys ever share one, both merely get the closer look.
    keys: Vec<u64>,
    counted: Vec<bool>,
    /// In order, each key's hash with the sum of the hashes of its entries' files.
    totals: Vec<(u64, u64)>,
}

impl<'a> Difference<'a> {
    pub(crate) fn of(
        base: &'a LogSide<'a, MergeBase>,
        head: &'a LogSide<'a, Head>,
        patch: Option<&Patch>,
        counts: impl Fn(&Entry<'a>) -> bool,
    ) -> Self {
        let random = RandomState::default();
        let file_in_base = |entry: &Entry<'_>| {
            random.hash_one(entry.file.as_deref().map(|file| patch.map_or(file, |patch| patch.renamed(file))))
        };
        // Where the log names no file, a repair here and a new use there look like no change at all.
        let added = LazyCell::new(|| added_words(patch));
        let may_be_new = |entry: &Entry<'_>| {
            let is_written = || {
                words(&entry.key.kind.unwrap_or(Kind::Any).name(&entry.key.text).key()).all(|word| added.contains(word))
            };
            entry.key.kind.is_some() && !added.is_empty() && is_written()
        };
        let file_in_head =
            |entry: &Entry<'_>| random.hash_one(entry.file.as_deref().or_else(|| may_be_new(entry).then_some("")));
        let (of_base, of_head) = both(
            || Hashes::new(base, &random, file_in_base, |_| false),
            || Hashes::new(head, &random, file_in_head, counts),
        );
        let unsettled = unsettled(&of_base.totals, &of_head.totals);
        let differs =
            |hashes: &Hashes, position: usize| hashes.keys.get(position).is_some_and(|key| unsettled.contains(key));
        let counted = of_head.keys.iter().zip(&of_head.counted).filter(|(_, counts)| **counts);
        Self {
            base: base.entries(|position| differs(&of_base, position)),
            head: head.entries(|position| differs(&of_head, position)),
            settled: counted.filter(|(key, _)| !unsettled.contains(key)).count(),
        }
    }
}

impl Hashes {
    fn new<'a, V: Revision>(
        side: &'a LogSide<'a, V>,
        random: &RandomState,
        file: impl Fn(&Entry<'a>) -> u64,
        counts: impl Fn(&Entry<'a>) -> bool,
    ) -> Self {
        let (mut keys, mut counted, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        side.survey(|entry, is_repeat| {
            let key = random.hash_one(&entry.key);
            keys.push(key);
            counted.push(!is_repeat && counts(entry));
            if !is_repeat {
                totals.push((key, file(entry)));
            }
        });
        totals.sort_unstable_by_key(|&(key, _)| key);
        totals.dedup_by(|(key, amount), (kept_key, sum)| {
            if key == kept_key {
                *sum = sum.wrapping_add(*amount);
            }
            key == kept_key
        });
        Self { keys, counted, totals }
    }
}

/// The keys of the totals that only one side has.
fn unsettled(base: &[(u64, u64)], head: &[(u64, u64)]) -> HashSet<u64> {
    let mut keys = HashSet::default();
    let mut base = base.iter().peekable();
    for total in head {
        keys.extend(std::iter::from_fn(|| base.next_if(|other| *other < total)).map(|(key, _)| key));
        if base.next_if_eq(&total).is_none() {
            keys.insert(total.0);
        }
    }
    keys.extend(base.map(|(key, _)| key));
    keys
}

/// The words on the lines that the change adds, in lower case.
fn added_words(patch: Option<&Patch>) -> HashSet<String> {
    let rows = patch.into_iter().flat_map(Patch::files).flat_map(|change| &change.rows);
    rows.filter(|row| row.edit == Edit::Added).flat_map(|row| words(&row.text)).map(str::to_lowercase).collect()
}
