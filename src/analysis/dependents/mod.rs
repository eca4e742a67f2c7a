//! The references that other repositories, and other docs projects in this one, have to what a change takes away.
//!
//! `names` and the engine for addresses work out what is lost. `search` picks the few files of a dependent that hold
//! one of those names, while the edge reads that dependent. The engine then judges their URLs, and `references` judges
//! their references by name.

mod input;
mod names;
mod references;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use self::input::DependentsInput;
use self::names::{LostNames, lost_names};
use self::references::{Holder, Referrer};
pub(crate) use self::search::{Dependent, DependentSearch};
use crate::analysis::links::{LinkEvidence, Outcome, PublishedChange, may_move_pages, with_published_change};
use crate::analysis::model::finding::{Finding, Suggestion};
use crate::analysis::model::lines::Head;
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::{Edit, FileChange, Patch};
use crate::analysis::repo::snapshot::{Files, Snapshot};
use crate::analysis::site::role::is_sample;
use crate::analysis::text::quote;
use crate::analysis::tool::sharing_tool;

const NO_SITE_URL: &str = "The change takes addresses off the site, but the site's own address is not known, so URLs \
    in other repositories were not checked. Set `site-url` in the configuration.";

#[derive(Default)]
pub(crate) struct DependentsOutcome {
    pub(crate) findings: Outcome,
    pub(crate) notes: Vec<String>,
}

/// Whether the patch removes a line or a file, or may move pages. Any other change leaves every link from elsewhere working.
pub(crate) fn may_remove(patch: &Patch) -> bool {
    let removes = |change: &FileChange| {
        let is_whole = change.opaque || change.old_path != change.new_path;
        change.old_path.is_some() && (is_whole || change.rows.iter().any(|row| row.edit == Edit::Removed))
    };
    patch.files().iter().any(|change| removes(change) || may_move_pages(change))
}

/// What to look for in other repositories. `None` if the change takes nothing away, so that none has to be read.
pub(crate) fn search(input: &DependentsInput<'_, '_>) -> Option<DependentSearch> {
    if !input.evidence.patch.is_some_and(may_remove) {
        return None;
    }
    with_change(input, &input.evidence, |change| {
        let addresses = change.lost_addresses();
        let names = lost_names(input, change, true);
        let is_anything_lost = !addresses.words.is_empty() || !names.is_empty();
        is_anything_lost.then(|| DependentSearch::new(&addresses, &names))
    })
}

pub(crate) fn compare(input: &DependentsInput<'_, '_>, dependents: &[Dependent]) -> DependentsOutcome {
    let (Some(sources), Some(patch)) = (input.evidence.sources, input.evidence.patch) else {
        return DependentsOutcome::default();
    };
    if !may_remove(patch) || dependents.is_empty() && !maps_any_project(sources) {
        return DependentsOutcome::default();
    }
    // Only URLs need the built sites, which take long to compare.
    let mut evidence = input.evidence.clone();
    if dependents.is_empty() {
        (evidence.base_site, evidence.head_site) = (None, None);
    }
    with_change(input, &evidence, |change| {
        let names = lost_names(input, change, !dependents.is_empty());
        let mut found = Referrer { input, names: &names, holder: Holder::ThisRepository }.broken_in(change.trees().1);
        for dependent in dependents {
            found.extend(in_dependent(input, change, &names, dependent));
        }
        let (uncertain, new) = found.into_iter().partition(|finding| finding.reason.is_some());
        let lacks_site_url = !dependents.is_empty() && change.lost_addresses().lacks_site_url;
        DependentsOutcome {
            findings: Outcome { new, uncertain, ..Outcome::default() },
            notes: Vec::from_iter(lacks_site_url.then(|| NO_SITE_URL.to_owned())),
        }
    })
}

fn with_change<T>(
    input: &DependentsInput<'_, '_>,
    evidence: &LinkEvidence<'_>,
    work: impl FnOnce(&PublishedChange<'_, '_>) -> T,
) -> T {
    with_published_change(evidence, &|| input.explainer.renamed_definitions(), work)
}

/// Whether a docs project of the repository refers to any published project by name.
fn maps_any_project(sources: &Snapshot) -> bool {
    let tree = Tree::<Head>::new(Some(sources), None);
    let configurations = tree.paths().iter().filter_map(|path| Some((path, sharing_tool(path)?.1)));
    configurations.filter(|(path, _)| !is_sample(path)).any(|(path, sharing)| {
        let settings = (sharing.settings)(path, &tree);
        settings.computes_mappings || !settings.mappings.is_empty()
    })
}

fn in_dependent(
    input: &DependentsInput<'_, '_>,
    change: &PublishedChange<'_, '_>,
    names: &[LostNames<'_>],
    dependent: &Dependent,
) -> Vec<Finding<Head>> {
    let tree = Tree::<Head>::new(Some(&dependent.files), None);
    let mut findings = Referrer { input, names, holder: Holder::OtherRepository }.broken_in(&tree);
    for source in tree.all_paths().filter_map(|path| tree.source(path)) {
        findings.extend(change.broken_urls(source));
    }
    for finding in &mut findings {
        finding.repository = Some(dependent.repository.clone());
        if dependent.is_secret {
            hide(finding);
        }
    }
    findings
}

/// Leaves only what this repository knows by itself. A URL as it is written may hold the other's text in its query.
fn hide(finding: &mut Finding<Head>) {
    (finding.path, finding.line, finding.excerpt) = (None, None, None);
    finding.target = Some(finding.cause.as_ref().map_or("(not shown)", |cause| &cause.name).to_owned());
    let renamed_to = finding.cause.as_ref().and_then(|cause| cause.renamed_to.clone());
    finding.suggestion = renamed_to.map(|target| Suggestion { target, replacement: None });
    let name = finding.repository.as_ref().map_or("", |repository| &repository.name);
    finding.message = format!("{} is private, so the place of the reference is not shown", quote(name));
}
