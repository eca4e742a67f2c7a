//! Hands the builds to the analysis, and takes out of its report what only comes from building in copies.

use super::built::BuiltLog;
use crate::analysis::model::config::OnRemoved;
use crate::analysis::model::finding::{Removed, Report, Verdict};
use crate::analysis::pipeline::{self, Evidence, Mode};
use crate::analysis::repo::snapshot::Snapshot;

/// The evidence is afterwards as it was.
pub(super) fn compare(evidence: &mut Evidence, sources: &Snapshot, base: Option<&BuiltLog>) -> Report {
    let mut report = compare_with_both_sites_or_none(evidence, sources);
    // Some tools make an id from a file's full path. Such an id differs in every copy, and was never published.
    let Some(copy) = base.map(|base| letters_of(&base.outcome.folder)) else { return report };
    let is_from_copy = |removed: &Removed| letters_of(&removed.target).contains(&copy);
    if report.removal_counts() && report.removed.iter().all(is_from_copy) {
        let setting = std::mem::replace(&mut evidence.config.removed, OnRemoved::Report);
        report = compare_with_both_sites_or_none(evidence, sources);
        evidence.config.removed = setting;
    }
    report.removed.retain(|removed| !is_from_copy(removed));
    report
}

/// A site is of use only beside the other side's, so one without its counterpart is set aside meanwhile.
fn compare_with_both_sites_or_none(evidence: &mut Evidence, sources: &Snapshot) -> Report {
    if evidence.mode == Mode::NoBaseline || evidence.base_site.is_some() == evidence.head_site.is_some() {
        return pipeline::compare(evidence, Some(sources)).report;
    }
    let sites = (evidence.base_site.take(), evidence.head_site.take());
    let report = pipeline::compare(evidence, Some(sources)).report;
    (evidence.base_site, evidence.head_site) = sites;
    report
}

/// What is left of a path however a tool escapes it. An escape may be a number, as `_2` is for a slash.
fn letters_of(path: &str) -> String {
    path.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Whether the two builds show no difference at all.
pub(super) fn is_clean_pass(report: &Report) -> bool {
    let Report { verdict, new, fixed, uncertain, removed, partial, .. } = report;
    let lists = [new.len(), fixed.len(), uncertain.len(), removed.len()];
    *verdict == Verdict::Pass && lists == [0; 4] && !partial
}
