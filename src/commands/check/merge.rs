//! One report from those of several docs projects.

use std::collections::HashSet;

use crate::analysis::model::finding::{Finding, Report, Verdict};

/// The gravest verdict stands. The first note is still the reason for an inconclusive one.
pub(super) fn reports(mut reports: Vec<Report>) -> Option<Report> {
    reports.sort_by_key(|report| match report.verdict {
        Verdict::Fail => 0,
        Verdict::Inconclusive => 1,
        Verdict::Pass => 2,
    });
    reports.into_iter().reduce(|mut all, other| {
        add_findings(&mut all.new, other.new);
        add_findings(&mut all.fixed, other.fixed);
        add_findings(&mut all.uncertain, other.uncertain);
        add_missing(&mut all.notes, other.notes);
        add_missing(&mut all.removed, other.removed);
        all.removed.sort_by(|one, another| one.target.cmp(&another.target));
        all.unchanged += other.unchanged;
        all.partial |= other.partial || other.verdict == Verdict::Inconclusive;
        all
    })
}

/// Each comparison also judges the links that need no build, such as the README's, so two reports may share a finding.
fn add_findings<V: Copy + Ord>(all: &mut Vec<Finding<V>>, others: Vec<Finding<V>>) {
    let spot = |finding: &Finding<V>| {
        Some((finding.full_path()?, finding.line?.get(), finding.excerpt.as_ref()?.span.start, finding.is_reference()))
    };
    let spots: HashSet<_> = all.iter().filter_map(spot).collect();
    let fingerprints: HashSet<_> = all.iter().map(|finding| finding.fingerprint.clone()).collect();
    let is_known =
        |it: &Finding<V>| fingerprints.contains(&it.fingerprint) || spot(it).is_some_and(|it| spots.contains(&it));
    all.extend(others.into_iter().filter(|finding| !is_known(finding)));
    all.sort_by_cached_key(|finding| {
        (finding.repository_name().map(String::from), finding.path.is_none(), finding.path.clone(), finding.line)
    });
}

fn add_missing<T: PartialEq>(all: &mut Vec<T>, mut others: Vec<T>) {
    others.retain(|other| !all.contains(other));
    all.append(&mut others);
}
