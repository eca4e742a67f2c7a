//! The builds that speak for the head: its own or, where those were skipped, the pull request's last ones.

use std::collections::HashSet;

use super::{BuildQuery, HeadBuilds, Log, Lookup, Provider, Result, Stop, listed, short};

/// How far to look back for a skipped job beside one that built docs. Most such jobs never run on a pull request.
const MOST_COMMITS_FOR_GUESS: usize = 10;

/// The result has no logs if everything was skipped on every commit.
pub(super) async fn find(query: &BuildQuery<'_>, provider: &impl Provider) -> Result<HeadBuilds> {
    let mut lookup = provider.of_pull(query.head, &[]).await?;
    if matches!(lookup, Lookup::Missing(_))
        && let Some(builds) = without_need_of_a_build(query, provider).await?
    {
        return Ok(builds);
    }
    loop {
        match lookup {
            Lookup::Missing(awaited) => query.waiter.pause_for_absent(&awaited).await?,
            Lookup::Pending(awaited) => query.waiter.pause(&awaited).await?,
            Lookup::Cancelled(note) => return Err(Stop::Inconclusive(note)),
            Lookup::Done(builds) => return fill_skipped(query, provider, builds).await,
        }
        lookup = provider.of_pull(query.head, &[]).await?;
    }
}

/// Newest first.
fn earlier_commits<'a>(query: &BuildQuery<'a>) -> Vec<&'a str> {
    let commits = query.comparison.commits.iter().rev().map(|commit| commit.sha.as_str());
    commits.filter(|commit| *commit != query.head).collect()
}

/// The commits that were built before the head, newest first. One that a force-push dropped tells that the docs may
/// still be broken, but only while the pull request changes them.
async fn earlier_pushes(query: &BuildQuery<'_>, provider: &impl Provider) -> Result<Vec<String>> {
    let Some(pull) = query.pull.filter(|_| query.change_touches_docs()) else { return Ok(Vec::new()) };
    let mut pushed = provider.pushed_commits(pull).await?;
    if pull.head.sha != query.head {
        // Newer pushes have overtaken this run.
        pushed = pushed.into_iter().skip_while(|commit| commit != query.head).collect();
    }
    pushed.retain(|commit| commit != query.head);
    Ok(pushed)
}

/// `None` if the commits since the last build touch `paths`, so that a build is to be expected.
async fn without_need_of_a_build(query: &BuildQuery<'_>, provider: &impl Provider) -> Result<Option<HeadBuilds>> {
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
async fn fill_skipped(query: &BuildQuery<'_>, provider: &impl Provider, mut builds: HeadBuilds) -> Result<HeadBuilds> {
    if builds.skipped.is_empty() {
        return Ok(builds);
    }
    let (history, pushed) = (earlier_commits(query), earlier_pushes(query, provider).await?);
    let mut earlier: Vec<_> = pushed.iter().map(String::as_str).chain(history.iter().copied()).collect();
    let mut seen = HashSet::new();
    earlier.retain(|commit| seen.insert(*commit));
    let reach = if builds.is_guess && !builds.logs.is_empty() { MOST_COMMITS_FOR_GUESS } else { earlier.len() };
    for commit in earlier.iter().take(reach) {
        if builds.skipped.is_empty() {
            break;
        }
        let held: Vec<_> = builds.logs.iter().map(|log| log.name.clone()).collect();
        let logs = match of_earlier(query, provider, commit, &held).await {
            Ok(found) => found.unwrap_or_default().logs,
            // Beside a job that was built, one that is skipped may well be a deployment, whose failure is no matter.
            Err(Stop::Inconclusive(_) | Stop::SkippedUnchecked(_)) if builds.is_guess && !held.is_empty() => continue,
            Err(stop) => return Err(stop),
        };
        let logs: Vec<_> = logs.into_iter().filter(|log| held.is_empty() || log.shows_docs_tool()).collect();
        if logs.is_empty() {
            continue;
        }
        query
            .notes
            .add(format!("The last push was not built in full, so the build of commit {} counts.", short(commit)));
        if !history.contains(commit) {
            builds.dropped_commit = Some((*commit).to_owned());
        }
        let was_all_guessed = builds.is_guess && held.is_empty();
        builds.skipped.retain(|name| !was_all_guessed && !logs.iter().any(|log| is_build_of(log, name)));
        builds.logs.extend(logs);
    }
    if !builds.is_guess && !builds.logs.is_empty() && !builds.skipped.is_empty() {
        query.notes.add(format!("Skipped on this pull request, and so not checked: {}.", listed(&builds.skipped)));
    }
    Ok(builds)
}

/// A skipped matrix or reusable workflow is listed once, under the start of its jobs' names.
fn is_build_of(log: &Log, skipped: &str) -> bool {
    let stem = skipped.split("${{").next().unwrap_or(skipped);
    let rest = log.name.strip_prefix(stem);
    rest.is_some_and(|rest| stem != skipped || rest.is_empty() || rest.starts_with(" (") || rest.starts_with(" / "))
}

/// `None` if the commit was never built, or if its build was cancelled and the pull request leaves the docs alone.
async fn of_earlier(
    query: &BuildQuery<'_>,
    provider: &impl Provider,
    commit: &str,
    held: &[String],
) -> Result<Option<HeadBuilds>> {
    loop {
        match provider.of_pull(commit, held).await? {
            Lookup::Pending(awaited) => query.waiter.pause(&awaited).await?,
            Lookup::Done(builds) => return Ok(Some(builds)),
            Lookup::Cancelled(note) if query.change_touches_docs() => {
                return Err(Stop::SkippedUnchecked(format!(
                    "No build has checked the latest change to the docs. {note} \
                     Or push a commit whose docs build is not skipped."
                )));
            }
            Lookup::Cancelled(_) | Lookup::Missing(_) => return Ok(None),
        }
    }
}
