//! The logs of a run's jobs.

use futures_util::{StreamExt, TryStreamExt, stream};

use super::job_list::{JobList, unfinished};
use super::workflow::Actions;
use crate::analysis::text::quote;
use crate::ci::log::Log;
use crate::ci::provider::{BaseLogs, BuildGroup, BuildLookup, HeadBuilds, Unusable};
use crate::ci::query::listed;
use crate::ci::stop::{Stop, StopResult};
use crate::github::{ErrorKind, WorkflowJob, WorkflowRun};

const DOWNLOADS_AT_ONCE: usize = 4;
/// A job's log can appear some seconds after the job has ended.
const MAX_TRIES_FOR_LOG: u32 = 5;

/// The chosen jobs of a run of the head, by what became of them.
struct Chosen<'a> {
    ran: Vec<&'a WorkflowJob>,
    skipped: Vec<&'a WorkflowJob>,
    unfinished: Vec<&'a WorkflowJob>,
}

impl Actions<'_> {
    pub(super) async fn head_jobs(&self, list: &JobList<'_>, held: &[String]) -> StopResult<BuildLookup> {
        let wanted = self.chosen(list).into_iter().filter(|job| !held.contains(&job.name));
        let (over, open): (Vec<_>, Vec<_>) = wanted.partition(|job| job.is_over());
        let (skipped, ran) = over.into_iter().partition(|job| job.was_skipped());
        let jobs = Chosen { ran, skipped, unfinished: open };

        // A job that waits for the action may be listed, and looks like one that waits for a machine.
        let rest_wait_for_us = self.filter.is_none() && list.has_gate && list.is_settled;
        if !rest_wait_for_us && let Some(job) = jobs.unfinished.iter().max_by_key(|job| job.is_running()) {
            return Ok(BuildLookup::Pending(unfinished(job)));
        }
        let Some(mut logs) = self.logs(list.run, &jobs.ran).await? else {
            let run = quote(&self.page_of(list.run));
            return Err(Stop::Inconclusive(format!(
                "The logs of the run {run} have expired. Push a commit to start a new run."
            )));
        };
        if let Some(built) = self.site_builders(list, &jobs, &logs).await? {
            logs.retain(|log| built.iter().any(|job| job.name == log.name));
            return Ok(BuildLookup::Done(HeadBuilds { logs, ..HeadBuilds::default() }));
        }
        if !self.is_whole_build(list, &jobs, &logs) {
            self.downloaded.borrow_mut().extend(jobs.ran.iter().map(|job| job.id).zip(logs));
            return self.without_job_log(list, &jobs);
        }
        if !jobs.unfinished.is_empty() {
            let names = listed(jobs.unfinished.iter().map(|job| &job.name));
            self.query.notes.add(format!("These jobs had not started, and were not read: {names}."));
        }
        let skipped = jobs.skipped.iter().map(|job| job.name.clone()).collect();
        Ok(BuildLookup::Done(HeadBuilds { logs, skipped, is_guess: self.filter.is_none(), dropped_commit: None }))
    }

    /// Where no log shows a docs tool, the jobs that may have uploaded the site stand for the docs build.
    async fn site_builders<'r>(
        &self,
        list: &'r JobList<'_>,
        jobs: &Chosen<'_>,
        logs: &[Log],
    ) -> StopResult<Option<Vec<&'r WorkflowJob>>> {
        let is_unknown_tool = !jobs.ran.is_empty() && !logs.iter().any(Log::shows_docs_tool);
        let Some(name) = &self.query.options.site.site_artifact else { return Ok(None) };
        if !is_unknown_tool {
            return Ok(None);
        }
        let mut uploaders = self.uploaders(list);
        uploaders.retain(|job| job.is_over());
        let has_site = !uploaders.is_empty() && self.query.github.artifact(list.run.id, name).await?.is_some();
        Ok(has_site.then_some(uploaders))
    }

    /// Whether the logs of `jobs.ran` hold the whole docs build, so that nothing more is to be waited for.
    fn is_whole_build(&self, list: &JobList<'_>, jobs: &Chosen<'_>, logs: &[Log]) -> bool {
        let is_named = self.filter.is_some();
        let docs: Vec<_> = jobs.ran.iter().zip(logs).filter(|(_, log)| is_named || log.shows_docs_tool()).collect();
        if docs.iter().any(|(job, log)| job.was_cancelled() && !log.build.got_through(|_| true)) {
            return false;
        }
        if is_named {
            let another_failed =
                list.jobs.iter().any(|job| job.failed() && jobs.ran.iter().all(|ran| ran.id != job.id));
            let skipped_after_failure = another_failed && !jobs.skipped.is_empty();
            return !docs.is_empty() && !skipped_after_failure;
        }
        if docs.is_empty() {
            return self.query.config.quiet_build && list.is_settled && jobs.skipped.is_empty() && !logs.is_empty();
        }
        // Until the run is over, jobs that wait for others may not be listed.
        list.has_gate || list.is_settled
    }

    fn without_job_log(&self, list: &JobList<'_>, jobs: &Chosen<'_>) -> StopResult<BuildLookup> {
        if let Some(filter) = &self.filter {
            let names = listed(list.jobs.iter().map(|job| &job.name));
            let remedy = if names.is_empty() {
                "It has no job but this check's own: set `workflow`, or pass a file as `head-log`.".to_owned()
            } else {
                format!("Set `job` to one of {names}.")
            };
            return self.without_log(list, &format!("no log of a job named {}", quote(filter.text)), &remedy);
        }
        if self.query.config.quiet_build && list.is_settled && !jobs.skipped.is_empty() {
            return Err(Stop::Inconclusive(
                "With `quiet-build`, any job could be the docs build. Name it in `job`.".into(),
            ));
        }
        let remedy = "Name the docs build in `workflow`. If it is a step of this job, pass its output as `head-log`; \
                      if it prints nothing when all is well, set `quiet-build: true`.";
        self.without_log(list, "no other job whose log shows a docs tool", remedy)
    }

    /// `None` while a job that is needed has not finished.
    pub(super) async fn base_jobs(&self, list: &JobList<'_>, group: &BuildGroup<'_>) -> StopResult<Option<BaseLogs>> {
        let mut wanted = self.chosen(list);
        let docs: Vec<_> = group.head.iter().filter(|log| log.shows_docs_tool()).map(|log| &log.name).collect();
        let is_listed = |name: &String| wanted.iter().any(|job| job.name == *name);
        // Where the change renames a job, any job of the base may be that job under its old name.
        let has_same_jobs = group.names.iter().any(is_listed) && docs.iter().all(|name| is_listed(name));
        if has_same_jobs {
            wanted.retain(|job| group.names.contains(&job.name));
        }
        let is_needed =
            |job: &WorkflowJob| !has_same_jobs || docs.is_empty() || self.filter.is_some() || docs.contains(&&job.name);
        let may_grow = !has_same_jobs && !list.is_settled && (wanted.is_empty() || self.filter.is_none());
        if may_grow || !list.run.is_over() && wanted.iter().any(|job| !job.is_over() && is_needed(job)) {
            return Ok(None);
        }
        if wanted.is_empty() {
            return Ok(Some(Err(Unusable::NeverBuilt)));
        }
        let lacks_docs_job = wanted.iter().any(|job| job.was_skipped() && docs.contains(&&job.name));
        wanted.retain(|job| job.is_over() && !job.was_skipped());
        if lacks_docs_job || wanted.is_empty() {
            return Ok(Some(Err(Unusable::Skipped)));
        }
        let logs = self.logs(list.run, &wanted).await?.ok_or(Unusable::Expired);
        Ok(Some(logs.and_then(|logs| group.accept_baseline(logs, self.query.config))))
    }

    /// The logs, in the order of `jobs`. `None` if they have expired.
    async fn logs(&self, run: &WorkflowRun, jobs: &[&WorkflowJob]) -> StopResult<Option<Vec<Log>>> {
        let logs = stream::iter(jobs).map(|job| self.log(run, job)).buffered(DOWNLOADS_AT_ONCE);
        Ok(logs.try_collect::<Vec<_>>().await?.into_iter().collect())
    }

    /// `None` if the log has expired. A job that never got a log counts as failed, with an empty log.
    pub(super) async fn log(&self, run: &WorkflowRun, job: &WorkflowJob) -> StopResult<Option<Log>> {
        if let Some(log) = self.downloaded.borrow_mut().remove(&job.id) {
            return Ok(Some(log));
        }
        tracing::info!("reading the log of the job {} in run {}", quote(&job.name), run.id);
        let mut text = None;
        for attempt in 1..=MAX_TRIES_FOR_LOG {
            match self.query.github.job_log(job).await {
                Err(error) if error.kind == ErrorKind::Gone => return Ok(None),
                Err(error) if error.kind == ErrorKind::NotFound => {}
                response => text = Some(response?),
            }
            if text.is_some() || job.was_cancelled() || attempt == MAX_TRIES_FOR_LOG {
                break;
            }
            tokio::time::sleep(self.query.waiter.long_interval() / (MAX_TRIES_FOR_LOG - 1)).await;
        }
        let mut log = Log::read(&job.name, &run.head_sha, text.as_deref().unwrap_or_default(), self.query.config)?;
        log.build.failed |= job.failed() || text.is_none();
        if text.is_none() && !job.was_cancelled() {
            self.query.notes.add(format!("GitHub has no log for the job {} in run {}.", quote(&job.name), run.id));
        }
        // The log of a checkout says whether it took the test merge, which is the default.
        let is_test_merge =
            log.build.merged_into.is_some() || run.event == "pull_request" && log.build.checkout.is_none();
        Ok(Some(Log { url: job.html_url.clone(), run: Some(run.id), is_test_merge, ..log }))
    }
}
