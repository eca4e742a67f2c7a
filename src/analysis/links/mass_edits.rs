//! A search and replace edits the dead links along with the others. Its author did not break those links.

use std::collections::HashMap;

/// Whoever edits fewer links in one way has looked at each.
const MIN_LINKS: usize = 3;

/// For each pair of a removed text and an added text, how many addresses the change edits so.
#[derive(Default)]
pub(super) struct MassEdits<'a>(HashMap<(&'a str, &'a str), usize>);

impl<'a> MassEdits<'a> {
    /// `pairs` are the old and the new address of each link.
    pub(super) fn of(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut counts = HashMap::new();
        for (old, new) in pairs.filter(|(old, new)| old != new) {
            *counts.entry(differing_parts(old, new)).or_default() += 1;
        }
        Self(counts)
    }

    pub(super) fn include(&self, old: &'a str, new: &'a str) -> bool {
        self.0.get(&differing_parts(old, new)).is_some_and(|count| *count >= MIN_LINKS)
    }
}

fn differing_parts<'t>(old: &'t str, new: &'t str) -> (&'t str, &'t str) {
    let size = |(letter, _): (char, char)| letter.len_utf8();
    let front: usize = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).map(size).sum();
    let (old, new) = (&old[front..], &new[front..]);
    let back: usize = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b).map(size).sum();
    (&old[..old.len() - back], &new[..new.len() - back])
}
