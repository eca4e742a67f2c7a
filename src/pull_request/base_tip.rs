//! Asks the newest commit of the base branch about files and headings.
//!
//! A pull request may link to a file that the branch gained after the pull request was opened. The head lacks that
//! file, and the link still works once the pull request is merged.

use std::collections::{BTreeSet, HashMap};

use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::repository::Repository;
use crate::ci::BuildQuery;

/// Each page whose headings are in question costs a request.
const MAX_PAGES: usize = 20;

/// Whether each address will exist after the merge. The head, whose files are `sources`, has none of them.
pub(super) async fn ask(
    query: &BuildQuery<'_>,
    sources: &Snapshot,
    addresses: Vec<Address>,
) -> anyhow::Result<HashMap<Address, Existence>> {
    let has_moved_on = query.base_tip() != query.merge_base();
    if addresses.is_empty() || !has_moved_on {
        return Ok(addresses.into_iter().map(|address| (address, Existence::No(Missing::Page))).collect());
    }
    let at_tip = files_at_tip(query, &addresses).await?;
    let (tip, base) =
        (Tree::<Head>::new(Some(&at_tip), None), Tree::<MergeBase>::new(Some(sources), Some(query.patch)));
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
    Ok(addresses.into_iter().map(answer).collect())
}

/// Every file by its name, and the text of the pages in which the addresses name a heading.
async fn files_at_tip(query: &BuildQuery<'_>, addresses: &[Address]) -> anyhow::Result<Snapshot> {
    let mut files = Snapshot::default();
    for path in query.github.tree(query.base_tip()).await?.into_keys() {
        files.add_name(path);
    }
    let pages: BTreeSet<_> = {
        let tree = Tree::<Head>::new(Some(&files), None);
        let repository = Repository::new(&tree);
        let with_heading = addresses.iter().filter(|address| address.anchor.is_some());
        with_heading.filter_map(|address| repository.page_at(&address.page)).collect()
    };
    for page in pages.into_iter().take(MAX_PAGES) {
        if let Some(bytes) = query.github.file(&page, query.base_tip()).await? {
            files.add(page, bytes.len() as u64, bytes.as_slice())?;
        }
    }
    Ok(files)
}
