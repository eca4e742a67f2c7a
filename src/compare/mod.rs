//! Which warnings are the same on both sides, and what each build can vouch for. Nothing here names a tool.

pub(crate) mod coverage;
pub(crate) mod health;
pub(crate) mod outage;
pub(crate) mod pairing;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use crate::entry::Entry;
use crate::name::Name;
use crate::patch::{Edit, Patch};
use crate::tree::words;

/// The entries of both sides, sorted by whether they need a closer look.
pub(crate) struct Difference<'a> {
    pub(crate) base: Vec<&'a Entry<'a>>,
    pub(crate) head: Vec<&'a Entry<'a>>,
    /// The head's entries whose key both sides have equally often in each file.
    pub(crate) settled: Vec<&'a Entry<'a>>,
}

impl<'a> Difference<'a> {
    /// Settles nearly everything without a look at lines or sources, which is what makes huge logs quick.
    pub(crate) fn of(base: &'a [Entry<'a>], head: &'a [Entry<'a>], patch: Option<&Patch>) -> Self {
        // For each key, the head's files are added up as random numbers and the base's taken away again.
        let random = RandomState::new();
        let mut balances: Vec<u64> = Vec::new();
        let mut positions = HashMap::with_capacity(head.len());
        let mut book = |entry: &'a Entry<'a>, amount: u64| {
            let position = *positions.entry(&entry.key).or_insert(balances.len());
            match balances.get_mut(position) {
                Some(balance) => *balance = balance.wrapping_add(amount),
                None => balances.push(amount),
            }
            (entry, position)
        };
        let renamed =
            |entry: &'a Entry<'a>| entry.file.as_deref().map(|file| patch.map_or(file, |patch| patch.renamed(file)));
        let base: Vec<_> =
            base.iter().map(|entry| book(entry, random.hash_one(renamed(entry)).wrapping_neg())).collect();
        // Where the log names no file, a repair here and a new use there look like no change at all.
        let added = LazyCell::new(|| added_words(patch));
        let may_be_new = |entry: &Entry<'_>| {
            let is_placeless = entry.file.is_none() && entry.key.kind.is_some() && !added.is_empty();
            is_placeless && words(&Name::new(&entry.key.text).key()).all(|word| added.contains(word))
        };
        let amount = |entry: &Entry<'_>| random.hash_one(entry.file.as_deref()).wrapping_add(may_be_new(entry).into());
        let head: Vec<_> = head.iter().map(|entry| book(entry, amount(entry))).collect();
        let select = |booked: &[(&'a Entry<'a>, usize)], is_settled: bool| {
            let selected = booked.iter().filter(|(_, position)| (balances.get(*position) == Some(&0)) == is_settled);
            selected.map(|(entry, _)| *entry).collect()
        };
        Self { base: select(&base, false), head: select(&head, false), settled: select(&head, true) }
    }
}

/// In lower case.
fn added_words(patch: Option<&Patch>) -> HashSet<String> {
    let rows = patch.into_iter().flat_map(Patch::files).flat_map(|change| &change.rows);
    rows.filter(|row| row.edit == Edit::Added).flat_map(|row| words(&row.text)).map(str::to_lowercase).collect()
}
