//! The logs of a run's jobs.

use futures_util::{StreamExt, TryStreamExt, stream};

use super::Workflow;
use super::roster::{Roster, unfinished};
use crate::finding::quote;
use crate::github::{ErrorKind, Job, Run};
use crate::source::{Base, Builds, Log, Lookup, Result, Series, Stop, Unusable, listed};

const DOWNLOADS_AT_ONCE: usize = 4;
/// A job's log can take some seconds longer than its status.
const TRIES_FOR_LOG: u32 = 5;

impl Workflow<'_> {
    pub(super) async fn head_jobs(&self, roster: &Roster<'_>, held: &[String]) -> Result<Lookup> {
        let mut chosen = self.chosen(roster);
        chosen.retain(|job| !held.contains(&job.name));
        // A job that waits for the action may be listed, and looks like one that waits for a machine.
        let may_be_left_out = self.filter.is_none() && roster.has_gate && roster.is_settled;
        let (over, open): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|job| job.is_over());
        if let Some(job) = open.iter().max_by_key(|job| job.is_running()).filter(|_| !may_be_left_out) {
            return Ok(Lookup::Pending(unfinished(job)));
        }
        let (skipped, ran): (Vec<_>, Vec<_>) = over.into_iter().partition(|job| job.was_skipped());
        let Some(logs) = self.logs(roster.run, &ran).await? else {
            let run = quote(&self.page_of(roster.run));
            return Err(Stop::Inconclusive(format!(
                "The logs of the run {run} have expired. Push again, for a new build."
            )));
        };
        let was_cut_off = |(job, log): (&&Job, &Log)| job.was_cancelled() && !log.build.is_usable();
        let builds_docs = |log: &Log| self.filter.is_some() || log.shows_docs_tool();
        let is_cancelled = ran.iter().zip(&logs).any(|pair| was_cut_off(pair) && builds_docs(pair.1));
        let is_quiet = self.inquiry.config.quiet_build && roster.is_settled;
        let has_docs = logs.iter().any(builds_docs) || is_quiet && skipped.is_empty() && !logs.is_empty();
        let follows_a_failure = self.filter.is_some() && !skipped.is_empty() && self.others_failed(roster, &ran);
        // Jobs that wait for others may not be listed yet.
        let may_grow = self.filter.is_none() && !roster.has_gate && !roster.is_settled;
        if has_docs && !is_cancelled && !follows_a_failure && !may_grow {
            if !open.is_empty() {
                let names = listed(open.iter().map(|job| &job.name));
                self.inquiry.trail.note(format!("These jobs had not started, and were not read: {names}."));
            }
            let skipped = skipped.iter().map(|job| job.name.clone()).collect();
            return Ok(Lookup::Done(Builds { logs, skipped, is_guess: self.filter.is_none() }));
        }
        self.kept.borrow_mut().extend(ran.iter().map(|job| job.id).zip(logs));
        match &self.filter {
            Some(filter) => {
                let names = listed(roster.jobs.iter().map(|job| &job.name));
                let remedy = format!("Set `job` to the name of another job than this check's own; there are: {names}.");
                self.without_log(roster, &format!("no log of a job named {}", quote(filter.text)), &remedy)
            }
            None if is_quiet && !skipped.is_empty() => {
                Err(Stop::Inconclusive("With `quiet-build`, any job could be the docs build. Name it in `job`.".into()))
            }
            None => self.without_log(
                roster,
                "no other job whose log shows a docs tool",
                "Name the docs build in `workflow`. If it is a step of this job, pass its output as `head-log`; if it \
                 prints nothing when all is well, set `quiet-build: true`.",
            ),
        }
    }

    fn others_failed(&self, roster: &Roster<'_>, docs: &[&Job]) -> bool {
        roster.jobs.iter().any(|job| job.failed() && docs.iter().all(|docs| docs.id != job.id))
    }

    /// `None` while a job that is needed has not finished.
    pub(super) async fn base_jobs(&self, roster: &Roster<'_>, series: &Series<'_>) -> Result<Option<Base>> {
        let mut wanted = self.chosen(roster);
        let docs: Vec<_> = series.head.iter().filter(|log| log.shows_docs_tool()).map(|log| &log.name).collect();
        let is_listed = |name: &String| wanted.iter().any(|job| job.name == *name);
        // Where the change renames a job, any job of the base may be its forerunner.
        let has_namesakes = series.names.iter().any(is_listed) && docs.iter().all(|name| is_listed(name));
        if has_namesakes {
            wanted.retain(|job| series.names.contains(&job.name));
        }
        let is_needed =
            |job: &Job| !has_namesakes || docs.is_empty() || self.filter.is_some() || docs.contains(&&job.name);
        let may_grow = !has_namesakes && !roster.is_settled && (wanted.is_empty() || self.filter.is_none());
        if may_grow || !roster.run.is_over() && wanted.iter().any(|job| !job.is_over() && is_needed(job)) {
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
        let logs = self.logs(roster.run, &wanted).await?.ok_or(Unusable::Expired);
        Ok(Some(logs.and_then(|logs| series.vet(logs, self.inquiry.config))))
    }

    /// In the order of `jobs`. `None` if they have expired.
    async fn logs(&self, run: &Run, jobs: &[&Job]) -> Result<Option<Vec<Log>>> {
        let logs = stream::iter(jobs).map(|job| self.log(run, job)).buffered(DOWNLOADS_AT_ONCE);
        Ok(logs.try_collect::<Vec<_>>().await?.into_iter().collect())
    }

    /// `None` if it has expired. A job that never got a log reads as one that failed without a word.
    pub(super) async fn log(&self, run: &Run, job: &Job) -> Result<Option<Log>> {
        if let Some(log) = self.kept.borrow_mut().remove(&job.id) {
            return Ok(Some(log));
        }
        tracing::info!("reading the log of the job {} in run {}", quote(&job.name), run.id);
        let mut text = None;
        for attempt in 1..=TRIES_FOR_LOG {
            match self.inquiry.github.download(&format!("actions/jobs/{}/logs", job.id)).await {
                Err(error) if error.kind == ErrorKind::Gone => return Ok(None),
                Err(error) if error.kind == ErrorKind::NotFound => {}
                answer => text = Some(answer?),
            }
            if text.is_some() || job.was_cancelled() || attempt == TRIES_FOR_LOG {
                break;
            }
            tokio::time::sleep(self.inquiry.waiter().minute() / (TRIES_FOR_LOG - 1)).await;
        }
        let mut log = Log::read(&job.name, &run.head_sha, text.as_deref().unwrap_or_default(), self.inquiry.config)?;
        log.build.failed |= job.failed() || text.is_none();
        // The log of a checkout says whether it took the test merge, which is the default.
        let is_test_merge =
            log.build.merged_into.is_some() || run.event == "pull_request" && log.build.checkout.is_none();
        Ok(Some(Log { url: job.html_url.clone(), is_test_merge, ..log }))
    }
}
