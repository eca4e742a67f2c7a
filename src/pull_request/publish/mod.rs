//! What is written to GitHub: one review with its inline comments, and a check. See `docs/action.md`.
//!
//! `wanted`, `body` and `plan` work out the edits without any I/O, and `review` sends them.

mod body;
mod check;
mod marker;
mod plan;
mod review;
#[cfg(test)]
mod tests;
mod wanted;

use std::time::Duration;

pub(crate) use self::check::CheckKind;
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::report::RenderContext;

/// How often a write is tried while its answer gets lost.
const MAX_ATTEMPTS: u32 = 4;
/// GitHub may still be applying a write when it gives up answering.
const PAUSE_AFTER_LOST_ANSWER: Duration = Duration::from_secs(2);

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
    fn rechecks_earlier_findings(&self) -> bool {
        self.report.verdict != Verdict::Inconclusive && (!self.report.partial || self.was_never_built)
    }
}
