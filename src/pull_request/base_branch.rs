//! Asks GitHub about the base branch: by which names URLs reach it and its releases, and what its newest commit has.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::analysis::links::{
    FORMER_DEFAULT_BRANCH, RepositoryUrls, base_tip, names_of_default_branch, new_addresses, other_spelling,
};
use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::repo::snapshot::Snapshot;
use crate::ci::BuildQuery;

/// Each page whose headings are in question costs a request.
const MAX_PAGES: usize = 20;
/// Each version in a new URL costs up to three requests.
const MAX_VERSIONS: usize = 6;

/// All URLs that may lead to the base branch. They are enough to tell whether the sources are needed.
pub(super) fn possible_urls(query: &BuildQuery<'_>) -> RepositoryUrls {
    urls_with(query, false)
}

/// The URLs that lead to the base branch. A request is made only if the sources hold a URL that depends on the answer.
pub(super) async fn urls(query: &BuildQuery<'_>, sources: &Snapshot) -> anyhow::Result<RepositoryUrls> {
    let (possible, certain) = (possible_urls(query), urls_with(query, true));
    let mut texts = sources.paths().filter_map(|path| sources.text(path));
    let is_in_question =
        possible.branches != certain.branches && texts.any(|text| possible.has_former_default_in(text));
    let lacks_former_default = is_in_question && !query.github.has_branch(FORMER_DEFAULT_BRANCH).await?;
    let mut urls = if lacks_former_default { possible } else { certain };
    urls.revisions = revisions(query, &urls).await?;
    Ok(urls)
}

/// The tags and branches that tell whether a new URL misspells a version.
async fn revisions(query: &BuildQuery<'_>, urls: &RepositoryUrls) -> anyhow::Result<HashSet<String>> {
    let versions: BTreeSet<_> = new_addresses(query.patch).flat_map(|url| urls.versions_in(url)).collect();
    let mut existing = HashSet::new();
    for version in versions.into_iter().take(MAX_VERSIONS) {
        let other = other_spelling(version);
        if query.github.has_tag(version).await? {
            existing.insert(version.to_owned());
        } else if query.github.has_tag(&other).await? && !query.github.has_branch(version).await? {
            existing.insert(other);
        }
    }
    Ok(existing)
}

fn urls_with(query: &BuildQuery<'_>, has_former_default: bool) -> RepositoryUrls {
    let (url, name) = (&query.github.repository_url, query.base.name.as_str());
    if !query.base.is_default() {
        return RepositoryUrls::new(url, &[name]);
    }
    RepositoryUrls::new(url, &names_of_default_branch(name, has_former_default))
}

/// Whether each address will exist after the merge. The head, whose files are `sources`, has none of them.
pub(super) async fn ask_tip(
    query: &BuildQuery<'_>,
    sources: &Snapshot,
    addresses: Vec<Address>,
) -> anyhow::Result<HashMap<Address, Existence>> {
    let has_moved_on = query.base_tip() != query.merge_base();
    if addresses.is_empty() || !has_moved_on {
        return Ok(addresses.into_iter().map(|address| (address, Existence::No(Missing::Page))).collect());
    }
    let mut tip = Snapshot::default();
    for path in query.github.tree(query.base_tip()).await?.into_keys() {
        tip.add_name(path);
    }
    for page in base_tip::pages_to_read(&tip, &addresses).into_iter().take(MAX_PAGES) {
        if let Some(bytes) = query.github.file(&page, query.base_tip()).await? {
            tip.add(page, bytes.len() as u64, bytes.as_slice())?;
        }
    }
    Ok(base_tip::answers(&tip, sources, Some(query.patch), addresses))
}
