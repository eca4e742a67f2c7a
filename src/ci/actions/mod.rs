//! Builds in GitHub Actions. This file finds the run; `job_logs` and `artifact` take the log from it.

mod artifact;
mod job_filter;
mod job_list;
mod job_logs;
mod workflow;

use std::collections::HashSet;

use self::job_list::JobList;
pub(super) use self::workflow::Actions;
use super::baseline;
use super::provider::{BaseLogs, BuildGroup, BuildLookup, HeadBuilds, Provider, Unusable};
use super::query::short;
use super::stop::StopResult;
use super::waiting::Awaited;
use crate::analysis::text::quote;
use crate::github::{Pull, WorkflowRun};

/// The events whose runs can have built a pull request's commit, best first.
const HEAD_EVENTS: &[&str] = &["pull_request", "merge_group", "push", "workflow_dispatch", "pull_request_target"];
/// The same for a commit of the base branch. The last is for a pull request that is stacked on another.
const BASE_EVENTS: &[&str] =
    &["push", "merge_group", "schedule", "workflow_dispatch", "release", "repository_dispatch", "pull_request"];

/// A commit can have several runs, and the one of the greatest merit counts. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    /// It built the docs, or is about to.
    Decisive,
    /// It built a test merge with another branch: the commit heads two pull requests, or the base was changed.
    OtherBase,
    Cancelled,
    /// It skipped the docs, as a run that was started by a new label may.
    Skipped,
}

impl<'a> Actions<'a> {
    async fn runs_of_pull(&self, commit: &str) -> StopResult<Vec<WorkflowRun>> {
        let mut runs = self.query.github.runs_of_commit(self.file, commit).await?;
        runs.retain(|run| !run.event.starts_with("pull_request") || self.is_of_head_branch(run));
        Ok(ranked(runs, HEAD_EVENTS))
    }

    fn is_of_head_branch(&self, run: &WorkflowRun) -> bool {
        self.query.pull.is_some_and(|Pull { head, .. }| {
            head.is_in(run.head_repository.as_ref()) && run.head_branch.as_ref().is_none_or(|name| *name == head.name)
        })
    }

    /// How well a run's result speaks for the commit.
    async fn merit(&self, commit: &str, lookup: &BuildLookup) -> StopResult<Merit> {
        let logs = match lookup {
            BuildLookup::Cancelled(_) => return Ok(Merit::Cancelled),
            BuildLookup::Done(builds) if builds.logs.is_empty() => return Ok(Merit::Skipped),
            BuildLookup::Done(builds) if commit == self.query.head => builds.logs.as_slice(),
            _ => &[],
        };
        Ok(match logs.iter().find_map(|log| log.build.merged_into.as_ref()) {
            Some(parent) if !baseline::is_own_base(self.query, parent).await? => Merit::OtherBase,
            _ => Merit::Decisive,
        })
    }

    /// A fork can give a branch the base branch's name and run anything there, so a fork's run is never a baseline.
    fn can_be_baseline(&self, run: &WorkflowRun) -> bool {
        let base = &self.query.base;
        let is_of_base_branch = run.head_branch.as_ref() == Some(&base.name);
        base.is_in(run.head_repository.as_ref()) && (run.event != "pull_request" || is_of_base_branch)
    }

    async fn of_head_run(&self, run: &WorkflowRun, held: &[String]) -> StopResult<BuildLookup> {
        if run.awaits_approval() {
            let what = format!("a maintainer to approve the run of {}", quote(self.file));
            return Ok(BuildLookup::Pending(Awaited {
                what,
                remedy: "Approve it, then run the check again.".to_owned(),
            }));
        }
        let list = self.job_list(run).await?;
        if self.has_nothing_to_add(&list, held) {
            return Ok(BuildLookup::Done(HeadBuilds::default()));
        }
        match self.artifact {
            Some(name) => self.head_artifact(&list, name).await,
            None => self.head_jobs(&list, held).await,
        }
    }

    /// Whether an earlier run can be passed over in the search for the jobs that the head skipped. It can if it skipped
    /// them on purpose too, or if the pull request had not added those jobs yet.
    fn has_nothing_to_add(&self, list: &JobList<'_>, held: &[String]) -> bool {
        let skipped_on_head = self.skipped_on_head.borrow();
        let sought: Vec<_> = skipped_on_head.iter().filter(|name| !held.contains(name)).collect();
        // A cancelled run may end before it lists a job.
        let lists_all = list.is_settled && !list.was_cancelled();
        let predates_them =
            !held.is_empty() && lists_all && self.chosen(list).iter().all(|job| held.contains(&job.name));
        predates_them || !sought.is_empty() && sought.iter().all(|name| list.skipped_on_purpose(name))
    }

    async fn of_base_run(&self, mut run: WorkflowRun, group: &BuildGroup<'_>) -> StopResult<BaseLogs> {
        loop {
            let list = self.job_list(&run).await?;
            let found = match (self.lack_of_site(&run, group).await?, self.artifact) {
                (Some(why), _) if list.is_settled => Some(Err(why)),
                (Some(_), _) => None,
                (None, Some(name)) => self.base_artifact(&list, name, group).await?,
                (None, None) => self.base_jobs(&list, group).await?,
            };
            if let Some(base) = found {
                return Ok(base);
            }
            let what = format!("the run of {} for base commit {}", quote(self.file), short(&run.head_sha));
            self.query.waiter.pause(&Awaited::running(what)).await?;
            run = self.query.github.run(run.id).await?;
        }
    }

    /// Why a run of the base cannot supply the site that the head's is compared with. A site often expires long
    /// before its log does, and a later run of the same commit may have a fresh one.
    async fn lack_of_site(&self, run: &WorkflowRun, group: &BuildGroup<'_>) -> StopResult<Option<Unusable>> {
        let Some(name) = self.query.options.site.artifact_of_base() else { return Ok(None) };
        if group.head.is_empty() || !self.query.config.links {
            return Ok(None);
        }
        Ok(match self.query.github.artifact(run.id, name).await? {
            None => Some(Unusable::SiteMissing),
            Some(artifact) if artifact.expired => Some(Unusable::SiteExpired),
            Some(_) => None,
        })
    }
}

impl Provider for Actions<'_> {
    async fn of_pull(&self, commit: &str, held: &[String]) -> StopResult<BuildLookup> {
        let runner = self.query.runner;
        let known =
            runner.run.as_ref().filter(|run| run.head_sha == commit && runner.workflow.as_deref() == Some(self.file));
        let mut tried = Vec::new();
        let mut is_decisive = async |run: &WorkflowRun| -> StopResult<bool> {
            let lookup = self.of_head_run(run, held).await?;
            let merit = self.merit(commit, &lookup).await?;
            tried.push((merit, lookup));
            Ok(merit == Merit::Decisive)
        };
        let is_settled = match known {
            Some(run) => is_decisive(run).await?,
            None => false,
        };
        if !is_settled {
            for run in self.runs_of_pull(commit).await? {
                if known.is_none_or(|known| known.id != run.id) && is_decisive(&run).await? {
                    break;
                }
            }
        }
        let best = tried.into_iter().min_by_key(|(merit, _)| *merit).map(|(_, lookup)| lookup);
        if commit == self.query.head
            && let Some(BuildLookup::Done(builds)) = &best
        {
            self.skipped_on_head.replace(builds.skipped.clone());
        }
        Ok(best.unwrap_or_else(|| {
            BuildLookup::Missing(Awaited {
                what: format!("a run of {} for commit {}", quote(self.file), short(commit)),
                remedy: "Check that `workflow` is the file's name and that it runs on pull requests. If it runs only \
                         for some files, list those under `paths`."
                    .to_owned(),
            })
        }))
    }

    async fn pushed_commits(&self, pull: &Pull) -> StopResult<Vec<String>> {
        let mut runs = self.query.github.runs_of_branch(self.file, &pull.head.name).await?;
        // An earlier pull request may have come from a branch of the same name.
        runs.retain(|run| self.is_of_head_branch(run) && run.created_at >= pull.created_at);
        Ok(runs.into_iter().map(|run| run.head_sha).collect())
    }

    async fn of_base(&self, group: &BuildGroup<'_>, commit: &str) -> StopResult<BaseLogs> {
        let mut runs = ranked(self.query.github.runs_of_commit(self.file, commit).await?, BASE_EVENTS);
        runs.retain(|run| self.can_be_baseline(run) && !run.awaits_approval());
        let mut why = None;
        for run in runs {
            match self.of_base_run(run, group).await? {
                Err(unusable) => why = why.or(Some(unusable)),
                found => return Ok(found),
            }
        }
        Ok(Err(why.unwrap_or(Unusable::NeverBuilt)))
    }

    async fn built_commits(&self, _: &BuildGroup<'_>) -> StopResult<HashSet<String>> {
        let runs = ranked(self.query.github.runs_of_branch(self.file, &self.query.base.name).await?, BASE_EVENTS);
        Ok(runs.into_iter().filter(|run| self.can_be_baseline(run)).map(|run| run.head_sha).collect())
    }

    fn baseline_remedy(&self) -> String {
        let (file, branch) = (quote(self.file), quote(&self.query.base.name));
        format!(
            "To get a baseline, run {file} on {branch}: push to that branch, or start the workflow by hand if it has a \
             `workflow_dispatch` trigger."
        )
    }
}

/// Keeps the runs of the given events, in their order.
fn ranked(mut runs: Vec<WorkflowRun>, events: &[&str]) -> Vec<WorkflowRun> {
    runs.retain(|run| events.contains(&run.event.as_str()));
    runs.sort_by_key(|run| events.iter().position(|event| *event == run.event));
    runs
}
