//! Whether the newest commit of the base branch has the files and headings that the head lacks.
//!
//! A change may link to a file that the branch gained after the change began. The head lacks that file, and the link
//! still works once the change is merged.

use std::collections::{BTreeSet, HashMap};

use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::repository::Repository;

/// The pages whose text is needed, since an address names one of their headings. `tip` has every file by its name.
pub(crate) fn pages_to_read(tip: &Snapshot, addresses: &[Address]) -> BTreeSet<String> {
    let tree = Tree::<Head>::new(Some(tip), None);
    let repository = Repository::new(&tree);
    let with_heading = addresses.iter().filter(|address| address.anchor.is_some());
    with_heading.filter_map(|address| repository.page_at(&address.page)).collect()
}

/// Whether each address will exist after the merge. The head, whose files are `sources`, has none of them.
pub(crate) fn answers(
    tip: &Snapshot,
    sources: &Snapshot,
    patch: Option<&Patch>,
    addresses: Vec<Address>,
) -> HashMap<Address, Existence> {
    let (tip, base) = (Tree::<Head>::new(Some(tip), None), Tree::<MergeBase>::new(Some(sources), patch));
    let (tip, base) = (Repository::new(&tip), Repository::new(&base));
    let answer = |address: Address| {
        let existence = match tip.lookup(&address) {
            // The merge base has the target and the head does not, so the merge will remove it from the branch.
            _ if base.lookup(&address).exists() => Existence::No(Missing::Page),
            at_tip if at_tip.exists() => Existence::Yes,
            at_tip => at_tip.missing().map_or(Existence::Unknown, Existence::No),
        };
        (address, existence)
    };
    addresses.into_iter().map(answer).collect()
}
