//! What a git checkout knows about the repository on GitHub: its address, and what the base branch has by now.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::baseline::{LocalBaseline, default_branch};
use super::git::Checkout;
use crate::analysis::links::{FORMER_DEFAULT_BRANCH, Hosting, RepositoryUrls, base_tip, names_of_default_branch};
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::repo::snapshot::Snapshot;

/// For a folder that need not be a git checkout. The base branch is taken to be the default branch.
pub(crate) fn of_folder(folder: Option<&Path>) -> Hosting {
    let checkout = folder.filter(|top| top.join(".git").exists()).map(|top| Checkout { top: top.to_owned() });
    Hosting { repository: checkout.and_then(|checkout| urls(&checkout, None)), ..Hosting::default() }
}

/// Tells the evidence which URLs lead to the base branch, and whether that branch has gained what new URLs name.
pub(crate) fn add_to(
    evidence: &mut Evidence,
    checkout: &Checkout,
    baseline: &LocalBaseline,
    sources: &Snapshot,
) -> Result<()> {
    evidence.hosting.repository = urls(checkout, Some(&baseline.against));
    if baseline.tip == baseline.commit {
        return Ok(());
    }
    let addresses = pipeline::questions(evidence, sources).for_base_tip;
    let mut tip = Snapshot::default();
    if !addresses.is_empty() {
        for path in checkout.paths(&["ls-tree", "-r", "-z", "--name-only", &baseline.tip])? {
            tip.add_name(path.to_string_lossy().into_owned());
        }
    }
    for page in base_tip::pages_to_read(&tip, &addresses) {
        let bytes = checkout.git(&["cat-file", "blob", &format!("{}:{page}", baseline.tip)]).output()?;
        tip.add(page, bytes.len() as u64, bytes.as_slice())?;
    }
    evidence.hosting.base_tip = Some(base_tip::answers(&tip, sources, evidence.patch.as_ref(), addresses));
    Ok(())
}

/// `against` is the base branch as the user names it, such as `origin/2.x`. It may also be a commit.
fn urls(checkout: &Checkout, against: Option<&str>) -> Option<RepositoryUrls> {
    ["upstream", "origin"].into_iter().find_map(|remote| {
        let address = checkout.line(&["config", "--get", &format!("remote.{remote}.url")]).ok()?;
        let has_branch = |name: &str| checkout.commit(&format!("refs/remotes/{remote}/{name}")).is_some();
        let default = default_branch(checkout, &format!("{remote}/"));
        let default = default.as_deref().map_or("main", without_remote);
        let names = match against.map(without_remote) {
            Some(name) if name != default && name != "HEAD" && has_branch(name) => vec![name],
            _ => names_of_default_branch(default, has_branch(FORMER_DEFAULT_BRANCH)),
        };
        let mut urls = RepositoryUrls::of_remote(&address, &names)?;
        urls.revisions = revisions(checkout, remote);
        Some(urls)
    })
}

/// The names of the tags, and of a remote's branches.
fn revisions(checkout: &Checkout, remote: &str) -> HashSet<String> {
    let branches = format!("refs/remotes/{remote}/");
    let listed = checkout.line(&["for-each-ref", "--format=%(refname)", "refs/tags/", &branches]).unwrap_or_default();
    let names = listed.lines().filter_map(|name| name.strip_prefix("refs/tags/").or(name.strip_prefix(&branches)));
    names.map(String::from).collect()
}

fn without_remote(branch: &str) -> &str {
    branch.strip_prefix("upstream/").or_else(|| branch.strip_prefix("origin/")).unwrap_or(branch)
}
