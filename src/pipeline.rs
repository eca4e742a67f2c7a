//! The one path from two sides' builds to a report, which every command takes.

use crate::build::Build;
use crate::config::Config;
use crate::finding::{FailOn, Report, Scan};
use crate::patch::Patch;
use crate::snapshot::Snapshot;

/// Everything that is known before any source is loaded.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    pub(crate) base: Vec<Build>,
    pub(crate) head: Vec<Build>,
    /// From the merge base to the head.
    pub(crate) patch: Option<Patch>,
    /// From the head to the test merge, where that is what was built.
    pub(crate) drift: Option<Patch>,
    /// The base's builds are of an earlier commit than the true baseline, and the commits between touch the docs.
    pub(crate) base_is_stand_in: bool,
    pub(crate) config: Config,
    pub(crate) fail_on: FailOn,
}

/// The two sides, paired as far as the logs and the patch allow.
pub(crate) struct Comparison<'a> {
    evidence: &'a Evidence,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(evidence: &'a Evidence) -> Self {
        Self { evidence }
    }

    /// Whether the sides differ, so that the head's sources would help to place and explain findings.
    pub(crate) fn needs_sources(&self) -> bool {
        todo!()
    }

    pub(crate) fn decide(self, sources: Option<&Snapshot>) -> Report {
        todo!()
    }
}

pub(crate) fn scan(build: Build, config: Config, sources: Option<&Snapshot>) -> Scan {
    todo!()
}
