//! What one side's builds checked: which tools ran in which jobs, over which pages, with which checks.

use std::collections::HashMap;

use super::switches::Switches;
use crate::analysis::build::{Build, runs_by_build};
use crate::analysis::model::run::{Ending, Run, Scope};
use crate::analysis::normalize::LogSide;
use crate::analysis::repo::Revision;
use crate::analysis::repo::snapshot::Files;

/// A run with its id, which is its position among all runs of its side.
pub(super) type NumberedRun<'a> = (usize, &'a Run);

pub(crate) struct Checked<'a> {
    pub(super) builds: &'a [Build],
    pub(super) files: &'a dyn Files,
    pub(super) switches: Switches<'a>,
    /// The runs of each tool: under their job's name, and all of them under `None`.
    runs: HashMap<(Option<&'a str>, &'a str), Vec<NumberedRun<'a>>>,
    /// Some run stopped at a warning, so the tools after it may never have started.
    pub(super) has_stopped: bool,
}

impl<'a> Checked<'a> {
    pub(crate) fn by<V: Revision>(side: &LogSide<'a, V>) -> Self {
        let mut runs: HashMap<_, Vec<_>> = HashMap::new();
        for (id, (build, run)) in runs_by_build(side.builds).enumerate() {
            for job in [None].into_iter().chain(build.name.as_deref().map(Some)) {
                runs.entry((job, &*run.tool)).or_default().push((id, run));
            }
        }
        let has_stopped = runs.values().flatten().any(|(_, run)| run.ending == Ending::Stopped);
        Self { builds: side.builds, files: side.tree, switches: Switches::of(side.tree), runs, has_stopped }
    }

    /// The runs of a tool in the named job, or in any.
    pub(super) fn runs_of(&self, job: Option<&'a str>, tool: &'a str) -> &[NumberedRun<'a>] {
        self.runs.get(&(job, tool)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_job(&self, name: &str) -> bool {
        self.builds.iter().any(|build| build.name.as_deref() == Some(name))
    }

    pub(super) fn docs_builds(&self) -> usize {
        self.builds.iter().filter(|build| build.shows_docs_tool()).count()
    }

    /// The runs that left pages unchecked because of a cache, in the order of the logs.
    pub(super) fn cached_runs(&self) -> Vec<&'a Run> {
        let mut cached: Vec<_> = self.runs.iter().flat_map(|((job, _), runs)| self.cached_among(*job, runs)).collect();
        cached.sort_by_key(|(id, _)| *id);
        cached.dedup_by_key(|(id, _)| *id);
        cached.into_iter().map(|(_, run)| run).collect()
    }

    /// The runs among `runs` that left pages unchecked. A second builder in a job only reuses what the first has just
    /// read, and does not count. A run that does not say what it reused always counts, since it may be of another site.
    fn cached_among(&self, job: Option<&str>, runs: &[NumberedRun<'a>]) -> Vec<NumberedRun<'a>> {
        let is_one_job = job.is_some() || self.builds.iter().all(|build| build.name.is_none());
        let has_fresh_run = runs.iter().any(|(_, run)| matches!(run.scope, Scope::Fresh { .. }));
        let resolves_all = runs.iter().any(|(_, run)| matches!(run.scope, Scope::Cached { resolved: None, .. }));
        let is_cached = |run: &Run| match run.scope {
            Scope::Fresh { .. } => false,
            Scope::Cached { .. } => is_one_job && !has_fresh_run && !resolves_all,
            Scope::Unknown => true,
        };
        runs.iter().copied().filter(|(_, run)| is_cached(run)).collect()
    }

    /// Whether this side checked less than the whole docs.
    pub(crate) fn is_partial(&self) -> bool {
        let lost_output = self.runs.values().flatten().any(|(_, run)| run.command.front_dropped);
        self.has_stopped || lost_output || !self.cached_runs().is_empty()
    }
}
