//! The pull requests behind an event that names only a commit.

use crate::analysis::text::{group, regex};
use crate::ci::{self, Options};
use crate::github::{CommitStatus, GitHub, Pull, Result, WorkflowRun, found};
use crate::pull_request::PullHead;

pub(super) async fn of_run(github: &GitHub, run: &WorkflowRun) -> Result<Vec<PullHead>> {
    let Some((repository, branch)) = run.head_repository.as_ref().zip(run.head_branch.as_ref()) else {
        return Ok(heads(github.search_pulls_at(&run.head_sha).await?));
    };
    let mut pulls = github.pulls_from(repository, branch, &run.head_sha).await?;
    if !pulls.is_empty() {
        pulls.extend(github.pulls_at(&run.head_sha).await?);
    }
    Ok(heads(pulls))
}

/// GitHub has no route from a fork's commit to its pull request, but Read the Docs names that in its status.
pub(super) async fn of_status(
    github: &GitHub,
    options: &Options,
    commit: &str,
    status: &CommitStatus,
) -> Result<Vec<PullHead>> {
    let mut pulls = github.pulls_at(commit).await?;
    let named = match ci::pull_of_status(&github.net, options, status).await {
        Some(number) if pulls.iter().any(|pull| pull.number == number) => return Ok(heads(pulls)),
        Some(number) => found(github.pull(number).await)?,
        None => None,
    };
    match named {
        Some(pull) if pull.is_headed_by(commit) => {
            if let Some(fork) = &pull.head.repo {
                pulls.extend(github.pulls_from(fork, &pull.head.name, commit).await?);
            }
            pulls.push(pull);
        }
        None if pulls.is_empty() => pulls = github.search_pulls_at(commit).await?,
        _ => {}
    }
    Ok(heads(pulls))
}

/// Unlike the `merge_group` event, a run does not say what the queue's commit stands on.
pub(super) async fn of_queue_run(github: &GitHub, run: &WorkflowRun) -> Result<Vec<PullHead>> {
    let Some((number, named)) = run.head_branch.as_deref().and_then(queue_branch) else { return Ok(Vec::new()) };
    let parents = github.commit(&run.head_sha).await?.parents;
    let base = match parents.as_slice() {
        // A queue that rebases adds several commits, and only its branch's name tells where they start.
        [parent] if parent.sha != named && github.is_ancestor(named, &run.head_sha).await? => named,
        [first, ..] => &first.sha,
        [] => named,
    };
    Ok(vec![PullHead { number, commit: run.head_sha.clone(), queue_base: Some(base.to_owned()) }])
}

/// The pull request and the commit in `gh-readonly-queue/main/pr-104-SHA`. GitHub does not document which commit that
/// is.
pub(super) fn queue_branch(branch: &str) -> Option<(u64, &str)> {
    let found = regex!(r"gh-readonly-queue/.+/pr-(?<number>[0-9]+)-(?<commit>[0-9a-f]+)$").captures(branch)?;
    Some((group(&found, "number").parse().ok()?, group(&found, "commit")))
}

/// Oldest first, and each once.
fn heads(mut pulls: Vec<Pull>) -> Vec<PullHead> {
    pulls.sort_by_key(|pull| pull.number);
    pulls.dedup_by_key(|pull| pull.number);
    pulls.iter().map(PullHead::of).collect()
}
