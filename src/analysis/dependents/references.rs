//! Finds the references by name that led to one of this repository's sites, and that the change leaves without a target.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::input::DependentsInput;
use super::names::{LostName, LostNames, NameKey, key};
use super::search::DependentSearch;
use crate::analysis::links::{LostAddresses, RELEASED, STAND_IN, finding_at};
use crate::analysis::model::finding::{Cause, Finding, KeepAlive, Suggestion};
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::repo::{SourceFile, Tree};
use crate::analysis::site::role::{FileRole, is_sample};
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::inventory::{Mapping, NameReference, NameSharing, SharingSettings, TitleLabels};
use crate::analysis::tool::{sharing_tool, sharing_tools};

const NO_PREFIX: &str = "The reference has no prefix, so another project may have the same name.";
const NO_VERSION: &str = "The other project maps this site's default version. The reference breaks at the merge if that \
                          is the latest version, and at the next release if it is the released one.";
const NO_ADDRESS: &str = "The prefix is this project's name, but nothing says where this project is published. \
                          Set `site-url` in the configuration.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    ThisRepository,
    OtherRepository,
}

/// How certain it is that a reference led to one of this repository's sites.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Confidence {
    Sure,
    /// With the reason for the doubt.
    Doubtful(&'static str),
}

/// One repository whose references are judged.
pub(super) struct Referrer<'r, 'e, 'a> {
    pub(super) input: &'r DependentsInput<'e, 'a>,
    pub(super) names: &'r [LostNames<'r>],
    pub(super) holder: Holder,
}

/// A docs project of that repository.
struct ReferringProject<'t> {
    /// Empty if the repository keeps its configuration elsewhere.
    configuration: &'t str,
    sharing: &'static NameSharing,
    settings: SharingSettings,
    /// Its files that hold one of the lost names.
    sources: Vec<&'t SourceFile<'t>>,
    /// What those files define.
    defined: OnceCell<HashSet<NameKey>>,
}

/// A reference that led to a lost name.
struct Hit<'l> {
    kind: Kind,
    lost: &'l LostName,
    /// What stands before the name in the target: a prefix and its colon, or nothing.
    front: String,
    /// The project that loses the name holds the reference, and would resolve the new name by itself.
    is_local: bool,
    confidence: Confidence,
}

impl Referrer<'_, '_, '_> {
    pub(super) fn broken_in<'t>(&self, tree: &'t Tree<'t, Head>) -> Vec<Finding<Head>> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let mut findings = Vec::new();
        for project in self.projects(tree) {
            for &source in &project.sources {
                for reference in (project.sharing.references)(source) {
                    let mut hits = self
                        .names
                        .iter()
                        .filter_map(|site| Some((site, self.hit(&project, source, &reference, site)?)));
                    findings.extend(hits.next().map(|(site, hit)| self.finding(source, &reference, site, hit)));
                }
            }
        }
        findings
    }

    /// A file belongs to the nearest project above it. The top project takes the rest, such as code with docstrings.
    fn projects<'t>(&self, tree: &'t Tree<'t, Head>) -> Vec<ReferringProject<'t>> {
        let project = |configuration, sharing, settings| ReferringProject {
            configuration,
            sharing,
            settings,
            sources: Vec::new(),
            defined: OnceCell::new(),
        };
        let configurations = tree.all_paths().filter_map(|path| Some((path, sharing_tool(path)?.1)));
        let mut projects: Vec<_> = configurations
            .filter(|(path, _)| !is_sample(path))
            .map(|(path, sharing)| project(path, sharing, (sharing.settings)(path, tree)))
            .collect();
        projects.sort_by_key(|project| (project.configuration.matches('/').count(), project.configuration.len()));
        if projects.is_empty() && self.holder == Holder::OtherRepository {
            let unseen = || SharingSettings { computes_mappings: true, ..SharingSettings::default() };
            projects.extend(sharing_tools().map(|(_, sharing)| project("", sharing, unseen())));
        }

        let search = DependentSearch::new(&LostAddresses::default(), self.names);
        let sources = tree.all_paths().filter(|path| FileRole::of(path).is_some()).filter_map(|path| tree.source(path));
        for source in sources.filter(|it| it.language().is_some() && search.may_hold_name(it.text().as_bytes())) {
            let nearest = projects.iter().rposition(|project| project.holds(source.path)).unwrap_or(0);
            if let Some(project) = projects.get_mut(nearest) {
                project.sources.push(source);
            }
        }
        projects
    }

    fn hit<'l>(
        &self,
        project: &ReferringProject<'_>,
        source: &SourceFile<'_>,
        reference: &NameReference,
        site: &'l LostNames<'_>,
    ) -> Option<Hit<'l>> {
        let target = source.slice(reference.span.clone());
        let is_own_project = self.holder == Holder::ThisRepository && project.configuration == site.configuration;
        if self.holder == Holder::ThisRepository && self.is_in_log(target) {
            return None;
        }
        let with_prefix = |prefix: &str, front: &str, name: &str| {
            let (kind, lost) = site.get(reference.kind, name)?;
            let confidence = project.leads_to(prefix, site)?;
            Some(Hit { kind, lost, front: front.to_owned(), is_local: false, confidence })
        };
        if let Some(prefix) = &reference.prefix {
            return with_prefix(prefix, "", target);
        }
        let split = target.split_once(':');
        if let Some(hit) = split.and_then(|(prefix, name)| with_prefix(prefix, &format!("{prefix}:"), name)) {
            return Some(hit);
        }

        let (kind, lost) = site.get(reference.kind, target)?;
        let is_local = is_own_project && !reference.is_external;
        let stays_at_home = !project.settings.needs_no_prefix.contains(&kind) || project.defines(kind, target);
        if !reference.is_external && stays_at_home {
            return None;
        }
        let confidence = if is_local {
            if !project.holds(source.path) || !self.maps_itself(project, site) {
                return None;
            }
            // A section that is deleted here may have moved, with its label, to another project that this one maps.
            let may_have_moved = kind != Kind::Object && lost.successor.is_none() && project.maps_several();
            if may_have_moved { Confidence::Doubtful(NO_PREFIX) } else { Confidence::Sure }
        } else {
            project.leads_without_prefix(kind, target, site)?
        };
        Some(Hit { kind, lost, front: String::new(), is_local, confidence })
    }

    /// A target that the head's log reports was not resolved by any inventory, and is a finding already.
    fn is_in_log(&self, target: &str) -> bool {
        let warnings = self.input.evidence.head_runs.iter().flat_map(|run| &run.warnings);
        let mut references = warnings.filter_map(|warning| warning.reference.as_ref());
        references.any(|reference| reference.target.eq_ignore_ascii_case(target))
    }

    /// A project that maps itself finds the old name in its published copy, so its log is clean until the merge.
    fn maps_itself(&self, project: &ReferringProject<'_>, site: &LostNames<'_>) -> bool {
        let runs = &self.input.evidence.head_runs;
        let has_loaded_inventory = runs.iter().any(|run| !run.inventories.is_empty());
        project.settings.mappings.iter().any(|mapping| leads_to(mapping, site).is_some())
            || project.settings.computes_mappings && has_loaded_inventory
    }

    fn finding(
        &self,
        source: &SourceFile<'_>,
        reference: &NameReference,
        site: &LostNames<'_>,
        hit: Hit<'_>,
    ) -> Finding<Head> {
        let (cause, successor) = match &hit.lost.cause {
            Some(cause) => (Some(cause.clone()), hit.lost.successor.clone()),
            None => self.explained(site, &hit),
        };
        let (noun, name) = (hit.kind.noun(), quote(&hit.lost.name));
        let message = format!("once the change is published, the site's inventory has no {noun} {name}");
        let suggestion = successor.map(|successor| {
            let target = format!("{}{successor}", hit.front);
            // The published inventory lacks the new name until the merge, so only a local reference can take it now.
            Suggestion { replacement: hit.is_local.then(|| target.clone()), target }
        });
        let keep_documented = || KeepAlive { advice: format!("Keep the {noun} {name} in the docs."), edit: None };
        let keep_alive = (!hit.is_local).then(|| hit.lost.keep_alive.clone().unwrap_or_else(keep_documented));
        let is_unrelated = cause.is_none() && self.input.evidence.base_is_stand_in;
        let reason = match hit.confidence {
            Confidence::Doubtful(reason) => Some(reason.to_owned()),
            Confidence::Sure if is_unrelated => Some(STAND_IN.to_owned()),
            Confidence::Sure => hit.lost.doubt.clone(),
        };
        Finding { cause, suggestion, reason, keep_alive, ..finding_at(source, &reference.span, noun, message) }
    }

    /// The cause and the new name, as they would be if this repository's own log reported the name.
    fn explained(&self, site: &LostNames<'_>, hit: &Hit<'_>) -> (Option<Cause>, Option<String>) {
        let name = &hit.lost.name;
        let path = paths::join(paths::folder(&site.configuration), "a page elsewhere.rst");
        let source = SourceFile::whole(&path, name.as_str().into());
        let warning = Warning::broken(hit.kind, name, Origin::at(&path, ""), "");
        let (cause, suggestion) = self.input.explainer.unlogged(site.tool, &warning, &source, 0..name.len());
        // A similar name is no successor, since the reference had no typo.
        let has_moved = cause.as_ref().is_some_and(|cause| cause.renamed_to.is_some());
        (cause, if has_moved { suggestion.map(|suggestion| suggestion.target) } else { None })
    }
}

impl ReferringProject<'_> {
    fn holds(&self, path: &str) -> bool {
        let folder = paths::folder(self.configuration);
        folder.is_empty() || paths::is_below(path, folder)
    }

    fn maps_several(&self) -> bool {
        self.settings.computes_mappings || self.settings.mappings.len() > 1
    }

    /// `None` if the prefix is another project's.
    fn leads_to(&self, prefix: &str, site: &LostNames<'_>) -> Option<Confidence> {
        match self.settings.mappings.iter().rfind(|mapping| mapping.prefix == prefix) {
            Some(mapping) => leads_to(mapping, site),
            None => (self.settings.computes_mappings && is_name_of(prefix, site)).then_some(Confidence::Sure),
        }
    }

    /// The same, for a reference that any mapped project may have resolved.
    fn leads_without_prefix(&self, kind: Kind, name: &str, site: &LostNames<'_>) -> Option<Confidence> {
        let SharingSettings { mappings, computes_mappings, title_labels, .. } = &self.settings;
        let mapped = mappings.iter().filter_map(|mapping| leads_to(mapping, site)).min();
        if kind == Kind::Object {
            // Only a name with its package says whose it is.
            return if name.contains('.') { mapped.or(computes_mappings.then_some(Confidence::Sure)) } else { None };
        }
        let has_rivals = self.maps_several() || *title_labels != TitleLabels::None;
        match mapped {
            Some(Confidence::Sure) if has_rivals => Some(Confidence::Doubtful(NO_PREFIX)),
            None if *computes_mappings => Some(Confidence::Doubtful(NO_PREFIX)),
            mapped => mapped,
        }
    }

    fn defines(&self, kind: Kind, name: &str) -> bool {
        let defined = self.defined.get_or_init(|| {
            let mut defined = HashSet::new();
            for source in &self.sources {
                let page = (self.sharing.page_name)(self.configuration, source.path);
                let names = (self.sharing.names_in)(&self.settings, &page, source);
                defined.extend(names.iter().map(|it| key(it.kind, &it.name)));
                let entries = source.definitions().iter().filter(|it| it.kind == Kind::Documented);
                defined.extend(entries.map(|it| key(Kind::Object, &it.name)));
            }
            defined
        });
        defined.contains(&key(kind, name))
    }
}

/// `None` if the mapping is of another site.
fn leads_to(mapping: &Mapping, site: &LostNames<'_>) -> Option<Confidence> {
    match (&mapping.url, site.location) {
        // A host that keeps versions sends the address without one to its default version.
        (Some(url), Some(location)) if location.address_of(url.url()).is_none() => {
            let is_root = location.address_of(&url.of_page("en/latest/"))?.page.is_empty();
            is_root.then_some(Confidence::Doubtful(NO_VERSION))
        }
        (Some(url), Some(location)) => {
            let is_root = location.address_of(url.url())?.page.is_empty();
            let is_released = location.follows_releases(url.url().as_str());
            is_root.then_some(if is_released { Confidence::Doubtful(RELEASED) } else { Confidence::Sure })
        }
        (Some(_), None) => is_name_of(&mapping.prefix, site).then_some(Confidence::Doubtful(NO_ADDRESS)),
        (None, _) => is_name_of(&mapping.prefix, site).then_some(Confidence::Sure),
    }
}

fn is_name_of(prefix: &str, site: &LostNames<'_>) -> bool {
    let plain = |name: &str| name.to_lowercase().replace(['_', ' '], "-");
    site.known_as.iter().any(|name| plain(name) == plain(prefix))
}
