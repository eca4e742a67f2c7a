//! The cause and the fix of a broken reference that the tool kept quiet about.

use std::ops::Range;

use super::explainer::Explainer;
use crate::analysis::build::Build;
use crate::analysis::locate::{Placed, Spot};
use crate::analysis::model::finding::{Cause, Suggestion};
use crate::analysis::model::lines::Head;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::Warning;
use crate::analysis::normalize::Reporter;
use crate::analysis::repo::SourceFile;

impl Explainer<'_> {
    /// `warning` is what the tool would have said about the bytes `span`.
    pub(crate) fn unlogged(
        &self,
        tool: &str,
        warning: &Warning,
        source: &SourceFile<'_>,
        span: Range<usize>,
    ) -> (Option<Cause>, Option<Suggestion>) {
        let (build, run) = (Build::default(), Run { tool: tool.into(), ..Run::default() });
        let reporter = Reporter::silent(&build, &run);
        let entry = reporter.entry(warning);
        let placed = Placed::<Head>::at(&entry, Spot { source, span, is_markup: true });
        (self.cause(&placed), self.suggestion(&placed))
    }
}
