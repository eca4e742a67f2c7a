//! A build: one log, as the runs of docs tools that it shows.

mod cues;
mod read;

use std::collections::HashSet;

use crate::analysis::model::run::Run;

#[derive(Debug, Default)]
pub(crate) struct Build {
    /// The job or project, by which the two sides' builds are paired.
    pub(crate) name: Option<String>,
    /// The job or one of its commands failed. The caller also sets this if the CI service reports a failure that the
    /// log does not show.
    pub(crate) failed: bool,
    /// The log or the CI service would have reported a failure. A plain log file does not show how its command ended.
    pub(crate) has_exit_status: bool,
    /// The build stopped on purpose, by Read the Docs' exit status 183.
    pub(crate) skipped: bool,
    /// The base commit that the log says the head was merged into. The pull request controls this.
    pub(crate) merged_into: Option<String>,
    /// The test merge's own commit, from the same source.
    pub(crate) test_merge: Option<String>,
    pub(crate) runs: Vec<Run>,
    /// The folder that the repository was checked out in.
    pub(crate) checkout: Option<String>,
    /// What kind of file it is, if it is clearly not a log.
    pub(crate) not_a_log: Option<&'static str>,
}

impl Build {
    pub(crate) fn shows_docs_tool(&self) -> bool {
        !self.runs.is_empty()
    }

    /// Whether some tool got through its checks, and so did each needed tool that started. One good run of a tool is
    /// enough, since a job may try again.
    pub(crate) fn got_through(&self, is_needed: impl Fn(&str) -> bool) -> bool {
        let finished: HashSet<_> = self.runs.iter().filter(|run| run.got_through()).map(|run| &run.tool).collect();
        !finished.is_empty() && self.runs.iter().all(|run| finished.contains(&run.tool) || !is_needed(&run.tool))
    }

    /// Whether a run that made web pages got through its checks. A restarted Read the Docs build can lack one.
    pub(crate) fn built_html(&self) -> bool {
        self.runs.iter().any(|run| !run.is_print && run.got_through())
    }

    /// A build with a name came from a service, which reports its jobs' failures.
    pub(crate) fn is_known_to_have_succeeded(&self) -> bool {
        !self.failed && (self.has_exit_status || self.name.is_some())
    }
}

pub(crate) fn runs(builds: &[Build]) -> impl Iterator<Item = &Run> + Clone {
    builds.iter().flat_map(|build| &build.runs)
}

pub(crate) fn runs_by_build(builds: &[Build]) -> impl Iterator<Item = (&Build, &Run)> {
    builds.iter().flat_map(|build| build.runs.iter().map(move |run| (build, run)))
}
