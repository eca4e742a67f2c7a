//! The workflow that builds the docs, and what earlier polls have learnt about its runs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Instant;

use anyhow::Context;

use super::job_filter::JobFilter;
use crate::analysis::text::paths;
use crate::ci::log::Log;
use crate::ci::options::ProviderKind;
use crate::ci::query::BuildQuery;
use crate::ci::stop::StopResult;
use crate::github::WorkflowRun;

pub(in crate::ci) struct Actions<'a> {
    pub(super) query: &'a BuildQuery<'a>,
    pub(super) file: &'a str,
    pub(super) filter: Option<JobFilter<'a>>,
    /// The name of the artifact that holds the log. `None` where the job's own log is read.
    pub(super) artifact: Option<&'a str>,
    /// The name of the action's own job, by which it is known in other runs too.
    pub(super) own_job: RefCell<Option<String>>,
    /// For each unfinished run, the time since which no job but the action has been running.
    pub(super) idle_since: RefCell<HashMap<u64, Instant>>,
    /// The logs that an earlier poll downloaded, by the id of their job, so that none is downloaded twice.
    pub(super) downloaded: RefCell<HashMap<u64, Log>>,
    /// The jobs that the head skipped. Their logs are sought in the runs of earlier commits.
    pub(super) skipped_on_head: RefCell<Vec<String>>,
}

impl<'a> Actions<'a> {
    pub(in crate::ci) fn new(query: &'a BuildQuery<'a>) -> StopResult<Self> {
        let options = query.options;
        let file = options.workflow.as_ref().or(query.runner.workflow.as_ref());
        let file = file.context("name the workflow that builds the docs, as in `--workflow docs.yml`")?;
        Ok(Self {
            query,
            file: paths::file_name(file),
            filter: options.job.as_deref().map(JobFilter::new),
            artifact: if options.kind() == ProviderKind::Artifact { options.artifact.as_deref() } else { None },
            own_job: RefCell::default(),
            idle_since: RefCell::default(),
            downloaded: RefCell::default(),
            skipped_on_head: RefCell::default(),
        })
    }

    pub(super) fn page_of(&self, run: &WorkflowRun) -> String {
        self.query.github.run_url(run.id)
    }
}
