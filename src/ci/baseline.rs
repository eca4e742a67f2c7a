//! Finds the baseline. That is the build of the commit that the head's build stood on, or else the nearest earlier
//! build.

use super::log::Log;
use super::provider::{BuildGroup, Provider, Unusable};
use super::query::{BuildQuery, listed, short};
use super::stop::{Stop, StopResult};
use crate::analysis::repo::patch::Patch;
use crate::analysis::text::quote;
use crate::github::found;

/// An earlier build is sought in this many pages of the branch's history, with a hundred commits each.
const MAX_HISTORY_PAGES: usize = 3;
/// How many earlier commits are tried among those that the service lists as built.
const MAX_LISTED_COMMITS: usize = 20;
/// How many of the nearest other commits are tried as well.
const MAX_UNLISTED_COMMITS: usize = 10;

#[derive(Default)]
pub(super) struct Baseline {
    pub(super) logs: Vec<Log>,
    /// The logs are of another commit than the true baseline, whose docs may differ.
    pub(super) is_stand_in: bool,
    pub(super) to_test_merge: Option<Patch>,
    /// Set where the base has no usable build, and `logs` is empty: a sentence on how to get one.
    pub(super) remedy: Option<String>,
}

/// The commit that a build of the head stood on.
struct BaseCommit {
    commit: String,
    is_certain: bool,
    to_test_merge: Option<Patch>,
}

pub(super) async fn find(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    group: &BuildGroup<'_>,
) -> StopResult<Baseline> {
    let BaseCommit { commit, is_certain, to_test_merge } = base_commit(query, group).await?;
    tracing::info!("looking for the build of base commit {}", short(&commit));
    let (logs, why_not) = match provider.of_base(group, &commit).await? {
        Ok(logs) => (logs, None),
        Err(why) => match nearest_earlier(query, provider, group, &commit).await? {
            Some(logs) => (logs, Some(why)),
            None => {
                let (branch, fate) = (quote(&query.base.name), why.text());
                query.notes.add(format!(
                    "There is no baseline: commit {} of {branch} {fate}, and no earlier commit has a usable build. \
                     A broken reference counts as new only if this change wrote it or removed its target.",
                    short(&commit)
                ));
                let remedy = Some(remedy(query, provider, &commit, why));
                return Ok(Baseline { to_test_merge, remedy, ..Baseline::default() });
            }
        },
    };
    let mut is_stand_in = !is_certain || logs.iter().any(|log| log.is_test_merge);
    if let Some((why, log)) = why_not.zip(logs.first()) {
        let (wanted, taken) = (short(&commit), short(&log.commit));
        query
            .notes
            .add(format!("Base commit {wanted} {}, so the earlier build of {taken} is the baseline.", why.text()));
        let between = query.github.compare(&log.commit, &commit).await?;
        is_stand_in |= between.may_touch(|path| query.config.docs_read(path));
    }
    Ok(Baseline { logs, is_stand_in, to_test_merge, remedy: None })
}

/// The logs of the merge base or of the nearest earlier commit, for a group that does not need a baseline.
pub(super) async fn if_any(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    group: &BuildGroup<'_>,
) -> StopResult<Option<Vec<Log>>> {
    match provider.of_base(group, query.merge_base()).await? {
        Ok(logs) => Ok(Some(logs)),
        Err(_) => nearest_earlier(query, provider, group, query.merge_base()).await,
    }
}

/// A skipped job is taken for the docs build only if it builds the docs on the base branch.
pub(super) async fn confirm_skipped_docs(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    skipped: &[String],
) -> StopResult<()> {
    if if_any(query, provider, &BuildGroup { names: skipped.to_vec(), head: &[] }).await?.is_some() {
        return Ok(());
    }
    Err(Stop::Inconclusive(format!(
        "No job of the run shows a docs build. The run skipped {}, but nothing shows that a skipped job builds the \
         docs. Set `job` to the name of the job that does.",
        listed(skipped)
    )))
}

/// A build of the head itself stood on the merge base. A build of the test merge stood on that merge's first parent.
async fn base_commit(query: &BuildQuery<'_>, group: &BuildGroup<'_>) -> StopResult<BaseCommit> {
    let log = group.head.iter().find(|log| log.shows_docs_tool()).or(group.head.first());
    let merge_base = match log.filter(|log| log.commit != query.head) {
        Some(earlier) => query.github.compare(query.base_tip(), &earlier.commit).await?.merge_base_commit.sha,
        None => query.merge_base().to_owned(),
    };
    let base_has_moved = merge_base != query.base_tip() || query.pull.is_some_and(|pull| !pull.is_open());
    let Some(log) = log.filter(|log| log.is_test_merge && base_has_moved) else {
        return Ok(BaseCommit { commit: merge_base, is_certain: true, to_test_merge: None });
    };
    let of_event = if log.commit == query.head { query.runner.test_merge.as_ref() } else { None };
    for merge in log.build.test_merge.iter().chain(of_event) {
        if let Some(parent) = first_parent(query, merge, &log.commit).await?
            && is_on_base_branch(query, &parent).await?
        {
            let to_test_merge = query.github.compare(&log.commit, merge).await?.patch();
            return Ok(BaseCommit { commit: parent, is_certain: true, to_test_merge: Some(to_test_merge) });
        }
    }
    if let Some(parent) = &log.build.merged_into
        && is_on_base_branch(query, parent).await?
    {
        return Ok(BaseCommit { commit: parent.clone(), is_certain: true, to_test_merge: None });
    }
    query
        .notes
        .add("The log does not show which commit the head was merged into, so the merge base is the baseline.".into());
    Ok(BaseCommit { commit: merge_base, is_certain: false, to_test_merge: None })
}

/// `None` unless `merge` is a test merge of `head`, and GitHub still has it.
async fn first_parent(query: &BuildQuery<'_>, merge: &str, head: &str) -> StopResult<Option<String>> {
    let parents = found(query.github.commit(merge).await)?.map(|commit| commit.parents).unwrap_or_default();
    Ok(match parents.as_slice() {
        [base, merged] if merged.sha == head => Some(base.sha.clone()),
        _ => None,
    })
}

/// Whether a test merge with this first parent can be this pull request's, and not that of another with the same head.
pub(super) async fn is_own_base(query: &BuildQuery<'_>, parent: &str) -> StopResult<bool> {
    if parent == query.base_tip() || parent == query.merge_base() {
        return Ok(true);
    }
    let github = query.github;
    Ok(github.is_ancestor(parent, &query.base.name).await? && github.is_ancestor(query.merge_base(), parent).await?)
}

/// The pull request writes its own log, and must not choose a baseline of its own making.
async fn is_on_base_branch(query: &BuildQuery<'_>, commit: &str) -> StopResult<bool> {
    Ok(commit == query.base_tip()
        || commit == query.merge_base()
        || query.github.is_ancestor(commit, &query.base.name).await?)
}

async fn nearest_earlier(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    group: &BuildGroup<'_>,
    commit: &str,
) -> StopResult<Option<Vec<Log>>> {
    let (built, ancestors) = tokio::join!(provider.built_commits(group), query.github.ancestors(commit, 1));
    let (built, mut ancestors) = (built?, ancestors?);
    for page in 2..=MAX_HISTORY_PAGES {
        // The first page has only 99 ancestors, since it starts with the commit itself.
        let has_whole_history = ancestors.len() < 99 * (page - 1);
        if has_whole_history || built.is_empty() || ancestors.iter().any(|ancestor| built.contains(ancestor)) {
            break;
        }
        ancestors.extend(query.github.ancestors(commit, page).await?);
    }
    // The service's list lacks old builds, and those of the branch that this one was cut from.
    let listed = ancestors.iter().filter(|ancestor| built.contains(*ancestor)).take(MAX_LISTED_COMMITS);
    let unlisted = ancestors.iter().filter(|ancestor| !built.contains(*ancestor)).take(MAX_UNLISTED_COMMITS);
    for ancestor in listed.chain(unlisted) {
        if let Ok(logs) = provider.of_base(group, ancestor).await? {
            return Ok(Some(logs));
        }
    }
    Ok(None)
}

/// How to get a baseline, where `commit` has no usable build.
fn remedy(query: &BuildQuery<'_>, provider: &impl Provider, commit: &str, why: Unusable) -> String {
    let (branch, build_it) = (quote(&query.base.name), provider.baseline_remedy());
    // A new build is of the branch's newest commit, which is the baseline only of a pull request that stands on it.
    let next = if commit == query.base_tip() {
        format!("Then run this check again or, if {branch} has moved on, update this pull request from it.")
    } else {
        format!("Then update this pull request from {branch}.")
    };
    let sets_up_builds = |path: &str| path.starts_with(".github/workflows/") || path.contains(".readthedocs.y");
    match why {
        Unusable::NeverBuilt | Unusable::Silent | Unusable::SiteMissing if query.change_touches(sets_up_builds) => {
            format!(
                "That is to be expected if this pull request sets up the docs build: once it is merged and {branch} \
                 is built, later pull requests have a baseline. {build_it} {next}"
            )
        }
        Unusable::Died => format!("Fix the docs build of {branch}, then update this pull request from that branch."),
        Unusable::Silent => {
            format!("If the build prints nothing when all is well, set `quiet-build: true`. {build_it} {next}")
        }
        Unusable::SiteMissing => format!("Check that the runs of {branch} upload the site too. {build_it} {next}"),
        _ => format!("{build_it} {next}"),
    }
}
