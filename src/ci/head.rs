//! Finds the builds of the head. Where those were skipped, the pull request's last builds take their place.

use std::collections::HashSet;

use super::log::Log;
use super::provider::{BuildLookup, HeadBuilds, Provider};
use super::query::{BuildQuery, listed, short};
use super::stop::{Stop, StopResult};

/// Where one job built docs and another was skipped, the skipped job is sought in this many earlier commits. Most
/// such jobs are deployments, which never run on a pull request.
const MAX_COMMITS_FOR_GUESS: usize = 10;

/// The result has no logs if everything was skipped on every commit.
pub(super) async fn find(query: &BuildQuery<'_>, provider: &impl Provider) -> StopResult<HeadBuilds> {
    let mut lookup = provider.of_pull(query.head, &[]).await?;
    if matches!(lookup, BuildLookup::Missing(_))
        && let Some(builds) = without_need_of_a_build(query, provider).await?
    {
        return Ok(builds);
    }
    loop {
        match lookup {
            BuildLookup::Missing(awaited) => query.waiter.pause_for_absent(&awaited).await?,
            BuildLookup::Pending(awaited) => query.waiter.pause(&awaited).await?,
            BuildLookup::Cancelled(note) => return Err(Stop::Inconclusive(note)),
            BuildLookup::Done(builds) => return fill_skipped(query, provider, builds).await,
        }
        lookup = provider.of_pull(query.head, &[]).await?;
    }
}

/// The commits of the pull request before the head, newest first.
fn earlier_commits<'a>(query: &BuildQuery<'a>) -> Vec<&'a str> {
    let commits = query.comparison.commits.iter().rev().map(|commit| commit.sha.as_str());
    commits.filter(|commit| *commit != query.head).collect()
}

/// The commits that were built before the head, newest first. The list includes those that a force-push
/// dropped, since their errors may remain. It is empty if the pull request no longer touches the docs.
async fn earlier_pushes(query: &BuildQuery<'_>, provider: &impl Provider) -> StopResult<Vec<String>> {
    let Some(pull) = query.pull else { return Ok(Vec::new()) };
    if !query.change_touches_docs() {
        return Ok(Vec::new());
    }
    let mut pushed = provider.pushed_commits(pull).await?;
    if pull.head.sha != query.head {
        // Newer pushes have overtaken this run.
        pushed = pushed.into_iter().skip_while(|commit| commit != query.head).collect();
    }
    pushed.retain(|commit| commit != query.head);
    Ok(pushed)
}

/// The builds that count for a head that needs none of its own. `None` if the commits since the last build touch
/// `paths`, so that a build is to be expected.
async fn without_need_of_a_build(query: &BuildQuery<'_>, provider: &impl Provider) -> StopResult<Option<HeadBuilds>> {
    let config = query.config;
    if !config.has_paths() {
        return Ok(None);
    }
    for commit in earlier_commits(query) {
        if query.github.compare(commit, query.head).await?.may_touch(|path| config.docs_read(path)) {
            break;
        }
        if let Some(builds) = of_earlier(query, provider, commit, &[]).await? {
            if !builds.logs.is_empty() {
                let commit = short(commit);
                query
                    .notes
                    .add(format!("Nothing under `paths` has changed since commit {commit}, so its build counts."));
            }
            return fill_skipped(query, provider, builds).await.map(Some);
        }
    }
    Ok((!query.change_touches_docs()).then(HeadBuilds::default))
}

/// Takes what was skipped from the last commit that built it, so that a push of code alone never turns red into green.
async fn fill_skipped(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    mut builds: HeadBuilds,
) -> StopResult<HeadBuilds> {
    if builds.skipped.is_empty() {
        return Ok(builds);
    }
    let (history, pushed) = (earlier_commits(query), earlier_pushes(query, provider).await?);
    let mut earlier: Vec<_> = pushed.iter().map(String::as_str).chain(history.iter().copied()).collect();
    let mut seen = HashSet::new();
    earlier.retain(|commit| seen.insert(*commit));
    let reach = if builds.is_guess && !builds.logs.is_empty() { MAX_COMMITS_FOR_GUESS } else { earlier.len() };
    for commit in earlier.iter().take(reach) {
        if builds.skipped.is_empty() {
            break;
        }
        let held: Vec<_> = builds.logs.iter().map(|log| log.name.clone()).collect();
        let logs = match of_earlier(query, provider, commit, &held).await {
            Ok(found) => found.unwrap_or_default().logs,
            // Another job built the docs, so the skipped job is probably a deployment, whose failure does not matter.
            Err(Stop::Inconclusive(_) | Stop::SkippedUnchecked(_)) if builds.is_guess && !held.is_empty() => continue,
            Err(stop) => return Err(stop),
        };
        let logs: Vec<_> = logs.into_iter().filter(|log| held.is_empty() || log.shows_docs_tool()).collect();
        if logs.is_empty() {
            continue;
        }
        query
            .notes
            .add(format!("The last push skipped a docs build, so the build of commit {} counts.", short(commit)));
        if !history.contains(commit) {
            builds.dropped_commit = Some((*commit).to_owned());
        }
        let was_all_guessed = builds.is_guess && held.is_empty();
        builds.skipped.retain(|name| !was_all_guessed && !logs.iter().any(|log| is_build_of(log, name)));
        builds.logs.extend(logs);
    }
    if !builds.is_guess && !builds.logs.is_empty() && !builds.skipped.is_empty() {
        query.notes.add(format!(
            "These builds were skipped on every commit of this pull request, and so were not checked: {}.",
            listed(&builds.skipped)
        ));
    }
    Ok(builds)
}

/// A skipped matrix or reusable workflow is listed once, under the start of its jobs' names.
fn is_build_of(log: &Log, skipped: &str) -> bool {
    let stem = skipped.split("${{").next().unwrap_or(skipped);
    let rest = log.name.strip_prefix(stem);
    rest.is_some_and(|rest| stem != skipped || rest.is_empty() || rest.starts_with(" (") || rest.starts_with(" / "))
}

/// The builds of an earlier commit. `None` if the commit was never built, or if its build was cancelled and the pull
/// request leaves the docs alone.
async fn of_earlier(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    commit: &str,
    held: &[String],
) -> StopResult<Option<HeadBuilds>> {
    loop {
        match provider.of_pull(commit, held).await? {
            BuildLookup::Pending(awaited) => query.waiter.pause(&awaited).await?,
            BuildLookup::Done(builds) => return Ok(Some(builds)),
            BuildLookup::Cancelled(note) if query.change_touches_docs() => {
                return Err(Stop::SkippedUnchecked(format!(
                    "No build has checked the latest change to the docs. {note} \
                     Or push a commit whose docs build is not skipped."
                )));
            }
            BuildLookup::Cancelled(_) | BuildLookup::Missing(_) => return Ok(None),
        }
    }
}
