//! Sets up the answerers of both sides from the evidence, and collects each side's links.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::answerer::Answerer;
use super::change::Change;
use super::collect::Collection;
use super::destination::{Answer, Destination, MAIN_SITE};
use super::inputs::LinkEvidence;
use super::link::Link;
use super::lost_headings;
use super::resolver::Resolver;
use super::setups::{SiteSetup, SiteSetups};
use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::parallel::both;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::ServedSite;
use crate::analysis::site::audience::Audience;
use crate::analysis::site::built::BuiltSite;
use crate::analysis::site::change::{BuiltSites, SiteChange, without_pages, without_text};
use crate::analysis::site::place::origins::KnownPages;
use crate::analysis::site::place::{self, LinkPlace};
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::site::projects::Projects;
use crate::analysis::site::repository::{Repository, RepositoryUrls};
use crate::analysis::text::paths;

/// Both sides, ready to be compared. Where only one commit is checked, the base is the same as the head.
pub(super) struct Sides<'c, 'a> {
    pub(super) change: Change<'c, 'a>,
    /// For each site, whether a build of its generator ran all its checks.
    pub(super) is_checked: Vec<bool>,
    /// A note that says why a built site was left aside. The change then cannot pass.
    pub(super) site_fault: Option<String>,
}

/// Hands both sides to `work`. They borrow from each other, so they cannot be returned.
pub(super) fn with_sides<T>(evidence: &LinkEvidence<'_>, work: impl FnOnce(Sides<'_, '_>) -> T) -> T {
    let base_tree = &Tree::<MergeBase>::new(evidence.sources, evidence.patch);
    let head_tree = &Tree::<Head>::new(evidence.sources, evidence.patch);
    let projects = Projects::find(head_tree, &evidence.head_runs);
    let is_checked = projects.checked_by(&evidence.head_runs);
    let mut setups = SiteSetups::new(evidence, base_tree, projects);

    let configurations: Vec<_> =
        setups.head.iter().filter_map(|(project, _)| Some(project.as_ref()?.configuration.clone())).collect();
    let guess = || RepositoryUrls::guess(head_tree, configurations.iter().map(String::as_str));
    let urls = &RepositoryUrls::in_use(evidence.hosting.repository.as_ref(), guess).with_former_owners(base_tree);

    let is_named_by_site = setups.find_address(evidence, (base_tree, head_tree), urls);
    let SiteSetups { base: base_sites, head: head_sites, aliases } = setups;

    // Each side may name another address as its own.
    let url = if is_named_by_site { None } else { head_sites.first().and_then(|(_, url)| url.as_ref()) };
    let base_served = evidence.base_site.map(|site| ServedSite::new(site, url, base_tree));
    let head_served = evidence.head_site.map(|site| match &base_served {
        Some(base) => ServedSite::after(base, site, url, head_tree),
        None => ServedSite::new(site, url, head_tree),
    });
    let has_generator = head_sites.first().is_some_and(|(project, _)| project.is_some());
    let (served, mut site_fault) = usable_sites(evidence, (base_served.as_ref(), head_served.as_ref()), has_generator);
    let base_pages = served.0.map(|served| (served, known_pages(&base_sites)));
    let head_pages = served.1.map(|served| (served, known_pages(&head_sites)));
    let (base_built, head_built) = &both(
        || base_pages.as_ref().map(|(served, known)| BuiltSite::new(served, base_tree, known)),
        || head_pages.as_ref().map(|(served, known)| BuiltSite::new(served, head_tree, known)),
    );
    let built = base_built.as_ref().zip(head_built.as_ref());
    let sites = &built.map(|(base, head)| SiteChange::new(BuiltSites { base, head, patch: evidence.patch }));
    let loss = if evidence.has_finished { None } else { sites.as_ref().and_then(SiteChange::unexplained_loss) };
    let (base_built, head_built, sites) = match loss {
        None => (base_built.as_ref(), head_built.as_ref(), sites.as_ref()),
        Some(_) => (None, None, None),
    };
    site_fault = site_fault.or(loss);

    let audience = &Audience::new(evidence.sources, head_tree, configurations.clone());
    let preview = Some(&evidence.hosting.preview).filter(|answers| !answers.is_empty());
    let base = &Resolver::new(answerer(base_tree, base_sites, &aliases, base_built), urls, audience);
    let head =
        &Resolver::new(Answerer { preview, ..answerer(head_tree, head_sites, &aliases, head_built) }, urls, audience);
    work(Sides { change: Change { base, head, sites }, is_checked, site_fault })
}

fn known_pages(sites: &[SiteSetup]) -> KnownPages<'_> {
    let mut known = KnownPages::default();
    for (index, (project, _)) in sites.iter().enumerate() {
        let pages = project.iter().flat_map(|project| &project.pages);
        if index == MAIN_SITE {
            known.addresses.extend(pages.map(|page| (&*page.source, &*page.address)));
        } else {
            known.of_other_sites.extend(pages.map(|page| &*page.source));
        }
    }
    known
}

/// The sites of the base and of the head.
type Served<'s, 'a> = (Option<&'s ServedSite<'a>>, Option<&'s ServedSite<'a>>);

/// The sites that can be believed, and a note on any other.
fn usable_sites<'s, 'a>(
    evidence: &LinkEvidence<'_>,
    (base, head): Served<'s, 'a>,
    has_generator: bool,
) -> (Served<'s, 'a>, Option<String>) {
    let Some(head) = head else { return ((base, None), None) };
    if evidence.head_runs.iter().any(|run| !run.wrote_its_site()) {
        return ((None, None), Some("The build stopped early, so its site was not checked.".to_owned()));
    }
    let mut head_fault = without_pages(if base.is_some() { "head's site" } else { "site" }, head);
    // The sources of a known generator still show the links of a site that has no text.
    if !has_generator {
        head_fault = head_fault.or_else(|| without_text(head));
    }
    if head_fault.is_some() {
        return ((None, None), head_fault);
    }
    // The head's site alone still shows that a link which the change wrote is dead.
    match base.and_then(|base| without_pages("base's site", base)) {
        Some(fault) => ((None, Some(head)), Some(fault)),
        None => ((base, Some(head)), None),
    }
}

fn answerer<'a, V: Revision>(
    tree: &'a Tree<'a, V>,
    sites: Vec<SiteSetup>,
    aliases: &[SiteUrl],
    built: Option<&'a BuiltSite<'a, V>>,
) -> Answerer<'a, V> {
    let mut sites: Vec<_> = sites.into_iter().map(|(project, url)| PredictedSite::new(tree, project, url)).collect();
    if let Some(main) = sites.get_mut(MAIN_SITE) {
        aliases.iter().for_each(|alias| main.location.add_alias(alias, main.project.as_ref(), tree));
    }
    Answerer { tree, repository: Repository::new(tree), sites, built, preview: None, labels: OnceCell::new() }
}

impl<'a> Sides<'_, 'a> {
    /// The links of the head alone.
    pub(super) fn collect_head(&self) -> Collection<'a> {
        let head = self.change.head;
        Collection::new(head, head.links_in(head.answerer.tree.all_paths(), |_| false), places(head.answerer.built))
    }

    /// The links of the base and of the head. A file that the change leaves alone is scanned once.
    pub(super) fn collect(&self) -> (Collection<'a>, Collection<'a>) {
        let Change { base, head, .. } = self.change;
        let (base_tree, head_tree) = (base.answerer.tree, head.answerer.tree);
        let (base_built, head_built) = (base.answerer.built, head.answerer.built);
        let (old_places, new_places) = both(|| places(base_built), || places(head_built));
        // In a changed file every link is kept, since the repair of a dead link may lead to another site.
        let is_changed = |path: &str| head_tree.change(path).is_some();
        let new = head.links_in(head_tree.all_paths(), is_changed);
        let pages_with_anchors = new.iter().filter_map(|link| match &link.destination {
            Some(Destination::File(address)) if address.anchor.is_some() => Some(&*address.page),
            _ => None,
        });
        head.answerer.repository.read_headings(pages_with_anchors, &base.answerer.repository);
        let mut new = Collection::new(head, new, new_places);
        lost_headings::mark(self.change, &mut new.links);
        let mut old = base.links_in(base_tree.changed_paths(), |_| true);
        let changed = base_tree.changed_paths().chain(head_tree.changed_paths());
        let affected: HashSet<_> = changed.flat_map(paths::with_folders_above).collect();
        let in_question = new.links.iter().filter(|link| !self.works_on_both_sides(link, &affected));
        let kept = in_question.filter_map(|link| link.written.as_ref()).filter(|link| !is_changed(link.holder()));
        old.extend(kept.map(|link| base.reread(link)));
        (Collection::new(base, old, old_places), new)
    }

    /// A link that works and leads to a file or a folder which is not `affected` has worked before. Most links are such.
    fn works_on_both_sides(&self, link: &Link<'a>, affected: &HashSet<&str>) -> bool {
        let Change { base, head, .. } = self.change;
        let (Destination::File(address), Some(holder)) = (&link.destination, link.holder()) else { return false };
        let is_read_alike = head.answerer.built.is_none() && base.site_with(holder).is_none();
        link.answer == Answer::Works && is_read_alike && !affected.contains(&*address.page)
    }
}

fn places<'a, V: Revision>(site: Option<&BuiltSite<'a, V>>) -> Vec<LinkPlace<'a>> {
    site.map(place::places).unwrap_or_default()
}
