//! Finds where each reference is written. Tools print a paragraph's first line, an owner, or nothing.

mod annotations;
mod claims;
mod markup;
mod owner;
mod placed;
mod reach;
mod steps;
#[cfg(test)]
mod tests;

pub(crate) use self::placed::{Placed, Spot};
use self::steps::Search;
use crate::analysis::normalize::Entry;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::{Revision, Tree};

/// Gives each entry a place of its own. `to_test_merge` leads from the head to what was built, where the two differ.
pub(crate) fn locate<'a, V: Revision>(
    entries: &'a [Entry<'a>],
    tree: &'a Tree<'a, V>,
    to_test_merge: Option<&Patch>,
) -> Vec<Placed<'a, V>> {
    let mut all: Vec<_> = entries.iter().map(|entry| Placed::as_printed(entry, tree, to_test_merge)).collect();
    Search::everywhere(&mut all, tree);
    markup::place(&mut all, tree);
    all
}

/// Looks once more for entries that the other side lacks, since the change probably wrote or removed them.
pub(crate) fn in_changed_lines<'a, V: Revision>(all: &mut [Placed<'a, V>], tree: &'a Tree<'a, V>) {
    if tree.is_whole() {
        annotations::place(all, tree);
    }
    Search::in_changed_lines(all, tree);
}
