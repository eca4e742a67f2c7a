//! The jobs of one run: which is the action's own, which are asked for, and whether more is to come.

use std::time::Instant;

use super::workflow::Actions;
use crate::analysis::text::quote;
use crate::ci::provider::{BuildLookup, HeadBuilds};
use crate::ci::query::listed;
use crate::ci::stop::{Stop, StopResult};
use crate::ci::waiting::Awaited;
use crate::github::{WorkflowJob, WorkflowRun};

pub(super) struct JobList<'a> {
    pub(super) run: &'a WorkflowRun,
    /// Every job but the action's own.
    pub(super) jobs: Vec<WorkflowJob>,
    /// The action's own job is part of the run, so the run cannot end while the action waits.
    pub(super) has_gate: bool,
    /// The run is over, or nothing but the action has been running for a while.
    pub(super) is_settled: bool,
}

impl Actions<'_> {
    pub(super) async fn job_list<'r>(&self, run: &'r WorkflowRun) -> StopResult<JobList<'r>> {
        let mut jobs = self.query.github.jobs(run.id).await?;
        let is_own_run = self.query.runner.own_run == Some(run.id);
        if is_own_run && let Some(own) = self.find_own(&jobs) {
            self.own_job.replace(Some(own.name.clone()));
        }
        let count = jobs.len();
        jobs.retain(|job| self.own_job.borrow().as_ref() != Some(&job.name));
        if is_own_run && self.filter.is_none() {
            // Another instance in the same run would wait for this one in turn.
            jobs.retain(|job| job.is_over() || !job.has_step_named(env!("CARGO_PKG_NAME")));
        }
        let has_gate = is_own_run || jobs.len() < count;
        let mut idle_since = self.idle_since.borrow_mut();
        if jobs.iter().any(WorkflowJob::is_running) || !has_gate {
            idle_since.remove(&run.id);
            return Ok(JobList { run, jobs, has_gate, is_settled: run.is_over() });
        }
        let idle = idle_since.entry(run.id).or_insert_with(Instant::now).elapsed();
        // A job may take a moment to be listed, and longer to get a machine.
        let grace = self.query.waiter.grace() / if jobs.iter().all(WorkflowJob::is_over) { 4 } else { 1 };
        Ok(JobList { run, jobs, has_gate, is_settled: run.is_over() || idle >= grace })
    }

    /// The API shows a job's display name, and the runner tells only its key.
    fn find_own<'j>(&self, jobs: &'j [WorkflowJob]) -> Option<&'j WorkflowJob> {
        let runner = self.query.runner;
        let running: Vec<_> = jobs.iter().filter(|job| job.is_running()).collect();
        let on_this_machine = running.iter().find(|job| job.runner_name.is_some() && job.runner_name == runner.name);
        let by_key = || running.iter().find(|job| job.name.rsplit(" / ").next() == runner.job_key.as_deref());
        let only_one = || running.first().filter(|job| running.len() == 1 && job.runner_name.is_none());
        on_this_machine.or_else(by_key).or_else(only_one).copied()
    }

    /// The jobs that the `job` option names, or all jobs without that option.
    pub(super) fn chosen<'r>(&self, list: &'r JobList<'_>) -> Vec<&'r WorkflowJob> {
        let Some(filter) = &self.filter else { return list.jobs.iter().collect() };
        let exact: Vec<_> = list.jobs.iter().filter(|job| filter.matches(&job.name)).collect();
        if exact.is_empty() { list.jobs.iter().filter(|job| filter.resembles(job)).collect() } else { exact }
    }

    /// What it means that a run has no docs log, where `lacking` completes "the run has …".
    pub(super) fn without_log(&self, list: &JobList<'_>, lacking: &str, remedy: &str) -> StopResult<BuildLookup> {
        let run = format!("The run {}", quote(&self.page_of(list.run)));
        let names = |test: fn(&WorkflowJob) -> bool, jobs: Vec<&WorkflowJob>| -> Vec<String> {
            jobs.into_iter().filter(|job| test(job)).map(|job| job.name.clone()).collect()
        };
        let chosen = self.chosen(list);
        let is_decided = !chosen.is_empty() && chosen.iter().all(|job| job.was_skipped());
        let skipped = names(WorkflowJob::was_skipped, chosen);
        let failed = names(WorkflowJob::failed, list.jobs.iter().collect());
        if !list.is_settled && !is_decided {
            return Ok(BuildLookup::Pending(Awaited::running(format!(
                "the docs build in {}",
                quote(&self.page_of(list.run))
            ))));
        }
        if list.was_cancelled() {
            return Ok(BuildLookup::Cancelled(format!(
                "{run} was cancelled before it had built the docs. Run it again."
            )));
        }
        if !failed.is_empty() {
            return Err(Stop::Inconclusive(format!(
                "{run} has {lacking}, and {} failed. Fix that failure first.",
                listed(&failed)
            )));
        }
        if !skipped.is_empty() {
            return Ok(BuildLookup::Done(HeadBuilds {
                logs: Vec::new(),
                skipped,
                is_guess: self.filter.is_none(),
                dropped_commit: None,
            }));
        }
        if let Some(queued) = list.jobs.iter().find(|job| !job.is_over()) {
            return Ok(BuildLookup::Pending(unfinished(queued)));
        }
        Err(Stop::Inconclusive(format!("{run} has {lacking}. {remedy}")))
    }
}

impl JobList<'_> {
    pub(super) fn was_cancelled(&self) -> bool {
        self.jobs.iter().any(WorkflowJob::was_cancelled) || self.run.conclusion.as_deref() == Some("cancelled")
    }

    /// Whether the job was skipped before any other failed or was cancelled, and so not because of that.
    pub(super) fn skipped_on_purpose(&self, name: &str) -> bool {
        let came_first = |job: &WorkflowJob| {
            let mut failed = self.jobs.iter().filter(|other| other.failed());
            failed.all(|other| job.completed_at.is_some() && job.completed_at < other.completed_at)
        };
        self.jobs.iter().any(|job| job.name == name && job.was_skipped() && came_first(job))
    }
}

pub(super) fn unfinished(job: &WorkflowJob) -> Awaited {
    Awaited {
        what: format!("the job {}", quote(&job.name)),
        remedy:
            "If that job builds the docs, raise `wait`, or start the check after the job with `needs`. Otherwise set \
                 `job` to the one that does."
                .into(),
    }
}
