//! Adds the references that became text without a word in the log.

use std::collections::{HashMap, HashSet};

use super::context::Context;
use super::evidence::Evidence;
use super::ignoring::Ignores;
use super::links;
use crate::analysis::build::{Build, runs};
use crate::analysis::explain::Explainer;
use crate::analysis::model::finding::{Finding, Report};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::repo::Tree;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::silent::{self, SideEvidence};
use crate::analysis::site::Site;

/// Whether the patch may turn a reference into text, so that the sources are needed.
pub(super) fn need_sources(evidence: &Evidence) -> bool {
    let head: Vec<_> = runs(&evidence.head).collect();
    evidence.config.links && evidence.patch.as_ref().is_some_and(|patch| silent::may_be_affected(patch, &head))
}

/// Whether the `objects.inv` of the head's preview could change the report, and so is worth a request.
pub(crate) fn wants_inventory(evidence: &Evidence, sources: &Snapshot) -> bool {
    let tree = Tree::new(Some(sources), evidence.patch.as_ref());
    evidence.head_site.is_none()
        && need_sources(evidence)
        && silent::wants_inventory(&side(&tree, &evidence.head, None))
}

/// The pages of the head's preview that are worth a request, because `inventory` leaves a new role on them in doubt.
pub(crate) fn pages_with_new_roles(evidence: &Evidence, sources: &Snapshot, inventory: &Site) -> Vec<String> {
    let tree = Tree::new(Some(sources), evidence.patch.as_ref());
    silent::pages_with_new_roles(&side(&tree, &evidence.head, Some(inventory)))
}

/// Returns the faults that both sides have and that no log reports.
pub(super) fn add_to(report: &mut Report, context: &Context<'_>) -> Vec<Finding<Head>> {
    let Context { evidence, base, head, explainer, ignores, .. } = *context;
    if !evidence.config.links || evidence.patch.is_none() || !head.tree.is_whole() {
        return Vec::new();
    }
    let before = side(base.tree, &evidence.base, evidence.base_site.as_ref());
    let after = side(head.tree, &evidence.head, evidence.site_with_inventory());
    let mut outcome = silent::compare(&before, &after, explainer);
    for list in [&mut outcome.new, &mut outcome.uncertain] {
        drop_known(list, &mut report.new);
        drop_known(list, &mut report.uncertain);
    }
    drop_known(&mut outcome.fixed, &mut report.fixed);
    drop_logged(&mut outcome.unchanged, &evidence.head);
    links::add_outcome(report, outcome, ignores)
}

pub(super) fn add_to_scan<'a>(
    findings: &mut Vec<Finding<Head>>,
    side: &SideEvidence<'a, Head>,
    explainer: &Explainer<'a>,
    ignores: &Ignores<'_>,
) {
    let mut broken = silent::scan(side, explainer);
    drop_known(&mut broken, findings);
    links::add_findings(findings, broken, ignores);
}

/// A place that the report has already is one finding, which only takes over a cause or a fix that it lacks.
pub(super) fn drop_known<V: Copy>(found: &mut Vec<Finding<V>>, known: &mut [Finding<V>]) {
    if found.is_empty() {
        return;
    }
    let mut by_line: HashMap<_, Vec<_>> = HashMap::new();
    for (position, finding) in known.iter().enumerate().filter(|(_, finding)| finding.is_reference()) {
        let line = finding.excerpt.as_ref().and(finding.line).map(Line::get);
        by_line.entry((finding.path.clone(), line)).or_default().push(position);
    }
    found.retain(|finding| {
        let places = [finding.line.map(Line::get), None].map(|line| (finding.path.clone(), line));
        let mut candidates = places.iter().filter_map(|place| by_line.get(place)).flatten();
        let Some(&position) = candidates.find(|&&position| is_same_place(&known[position], finding)) else {
            return true;
        };
        let twin = &mut known[position];
        twin.cause = twin.cause.take().or_else(|| finding.cause.clone());
        if twin.suggestion.is_none() && finding.suggestion.is_some() && twin.is_logged() {
            (twin.suggestion, twin.line) = (finding.suggestion.clone(), finding.line);
            twin.excerpt.clone_from(&finding.excerpt);
        }
        false
    });
}

/// Both are in one file. Where the bytes of one are not known, its target has to tell.
fn is_same_place<V>(one: &Finding<V>, other: &Finding<V>) -> bool {
    match (&one.excerpt, &other.excerpt) {
        (Some(a), Some(b)) => a.span.start < b.span.end && b.span.start < a.span.end,
        _ => one.target == other.target,
    }
}

/// An old broken reference in a log is counted without being placed, so its target has to tell that it is the same.
fn drop_logged(unchanged: &mut Vec<Finding<Head>>, builds: &[Build]) {
    if unchanged.is_empty() {
        return;
    }
    let references = runs(builds).flat_map(|run| &run.warnings).filter_map(|warning| warning.reference.as_ref());
    let logged: HashSet<_> = references.map(|reference| reference.target.as_str()).collect();
    unchanged.retain(|finding| finding.target.as_deref().is_none_or(|target| !logged.contains(target)));
}

pub(super) fn side<'a, V>(tree: &'a Tree<'a, V>, builds: &'a [Build], site: Option<&'a Site>) -> SideEvidence<'a, V> {
    SideEvidence { tree, runs: runs(builds).collect(), site }
}
