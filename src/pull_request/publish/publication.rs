//! The result that one run publishes.

use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::report::RenderContext;

/// One run's result. It is about the commit `context.head`.
#[derive(Clone, Copy)]
pub(crate) struct Publication<'a> {
    /// The check's name, which also tells instances apart.
    pub(crate) name: &'a str,
    /// The pull request.
    pub(crate) number: u64,
    pub(crate) report: &'a Report,
    pub(crate) context: &'a RenderContext,
    /// Whether the check passes once `fail-on`, `on-inconclusive`, `on-skipped` and the waiver are applied.
    pub(crate) passes: bool,
    /// No commit of the pull request has a docs build, so earlier runs checked no more than this one did.
    pub(crate) was_never_built: bool,
}

impl Publication<'_> {
    /// Whether an earlier finding that the report lacks is really gone.
    pub(super) fn rechecks_earlier_findings(&self) -> bool {
        self.report.verdict != Verdict::Inconclusive && (!self.report.partial || self.was_never_built)
    }
}
