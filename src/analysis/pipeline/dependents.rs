//! Adds the references that other repositories and other docs projects have to what the change takes away.

use super::context::Context;
use super::evidence::{Evidence, explainer};
use super::links;
use super::silent::drop_known;
use crate::analysis::dependents::{self, DependentSearch, DependentsInput};
use crate::analysis::explain::Explainer;
use crate::analysis::model::finding::Report;
use crate::analysis::repo::Tree;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::quote;

/// Whether only the sources can tell if a listed repository has to be read.
pub(super) fn need_sources(Evidence { config, patch, .. }: &Evidence) -> bool {
    config.links && !config.dependents.is_empty() && patch.as_ref().is_some_and(dependents::may_remove)
}

/// What to look for in the dependents. `None` if the change takes nothing away, so that none has to be read.
pub(crate) fn search_in_dependents(evidence: &Evidence, sources: &Snapshot) -> Option<DependentSearch> {
    if !evidence.config.links {
        return None;
    }
    let patch = evidence.patch.as_ref();
    let (base, head) = (Tree::new(Some(sources), patch), Tree::new(Some(sources), patch));
    dependents::search(&input(evidence, Some(sources), &explainer(evidence, &base, &head)))
}

/// The result says why a dependent could not be read, in which case the report cannot pass.
pub(super) fn add_to(report: &mut Report, context: &Context<'_>, sources: Option<&Snapshot>) -> Option<String> {
    let Context { evidence, explainer, ignores, .. } = *context;
    if !evidence.config.links {
        return None;
    }
    let mut outcome = dependents::compare(&input(evidence, sources, explainer), &evidence.dependents);
    for list in [&mut outcome.findings.new, &mut outcome.findings.uncertain] {
        let (mut own, others) = list.drain(..).partition(|finding| finding.repository.is_none());
        drop_known(&mut own, &mut report.new);
        drop_known(&mut own, &mut report.uncertain);
        *list = [own, others].concat();
    }
    links::add_outcome(report, outcome.findings, ignores);
    report.notes.extend(outcome.notes);

    let mut problems = evidence.dependents.iter().filter_map(|dependent| {
        let (name, problem) = (quote(&dependent.repository.name), dependent.problem.as_ref()?);
        Some(format!("{name} may link to what this change removes, and was not checked in whole. {problem}"))
    });
    let first = problems.next()?;
    report.partial = true;
    report.notes.push(first.clone());
    report.notes.extend(problems);
    Some(first)
}

fn input<'e, 'a>(
    evidence: &'e Evidence,
    sources: Option<&'e Snapshot>,
    explainer: &'e Explainer<'a>,
) -> DependentsInput<'e, 'a> {
    let checkout_name = evidence.checkout_name.as_deref();
    DependentsInput { evidence: links::link_evidence(evidence, sources), explainer, checkout_name }
}
