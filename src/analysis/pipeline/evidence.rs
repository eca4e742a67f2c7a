//! The inputs of a comparison: builds, sites, the patch and the configuration.

use crate::analysis::build::{Build, runs};
use crate::analysis::dependents::Dependent;
use crate::analysis::explain::Explainer;
use crate::analysis::links::Hosting;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::FailOn;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::Patch;
use crate::analysis::site::Site;
use crate::analysis::tool::Tool;

/// What stands behind a comparison. The caller states it, so that a lost or empty log never selects a weaker check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Both sides were built, and have logs, sites or both.
    #[default]
    BothBuilds,
    /// The head was built, and the base has no usable build. `base` is empty and there is no `base_site`.
    NoBaseline,
    /// The docs build was skipped on purpose. There are no logs or sites, and only the links that need none are judged.
    SkippedBuild,
    /// The user says that the docs have no build. There are no logs or sites, and the sources alone decide.
    NoBuild,
}

/// Everything that is known before any source is loaded.
#[derive(Debug, Default)]
pub(crate) struct Evidence {
    pub(crate) mode: Mode,
    pub(crate) base: Vec<Build>,
    pub(crate) head: Vec<Build>,
    pub(crate) base_site: Option<Site>,
    pub(crate) head_site: Option<Site>,
    /// The `objects.inv` and a few pages of the head's preview, where there is no `head_site`.
    pub(crate) head_preview: Option<Site>,
    /// From the merge base to the head.
    pub(crate) patch: Option<Patch>,
    /// From the head to the test merge, where that is what was built.
    pub(crate) to_test_merge: Option<Patch>,
    /// The base's builds are of an earlier commit than the true baseline, and the commits between touch the docs.
    pub(crate) base_is_stand_in: bool,
    /// Where there is no baseline, a sentence on how to get one.
    pub(crate) baseline_remedy: String,
    pub(crate) hosting: Hosting,
    /// The name of the head's checkout, by which other projects may know this repository.
    pub(crate) checkout_name: Option<String>,
    /// The other repositories that were searched with [`search_in_dependents`].
    pub(crate) dependents: Vec<Dependent>,
    pub(crate) config: Config,
    pub(crate) fail_on: FailOn,
}

impl Evidence {
    pub(super) fn site_with_inventory(&self) -> Option<&Site> {
        self.head_site.as_ref().or(self.head_preview.as_ref())
    }
}

pub(super) fn explainer<'a>(
    evidence: &'a Evidence,
    base: &'a Tree<'a, MergeBase>,
    head: &'a Tree<'a, Head>,
) -> Explainer<'a> {
    Explainer::new(base, head, evidence.patch.as_ref(), source_extensions(&evidence.head))
        .with_inventory(inventory(evidence.site_with_inventory()))
}

/// The name and role of each entry in the site's `objects.inv`.
pub(super) fn inventory(site: Option<&Site>) -> impl Iterator<Item = (&str, &str)> {
    site.into_iter().flat_map(Site::inventory).map(|entry| (&*entry.name, &*entry.role))
}

pub(super) fn source_extensions(builds: &[Build]) -> Vec<&'static str> {
    let mut extensions: Vec<_> = runs(builds).flat_map(|run| Tool::of(run).sources).copied().collect();
    extensions.sort_unstable();
    extensions.dedup();
    extensions
}
