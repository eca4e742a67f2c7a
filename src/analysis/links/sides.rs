//! Sets up the answerers of both sides from the evidence, and collects each side's links.

use std::collections::HashSet;

use super::answerer::Answerer;
use super::change::Change;
use super::collect::Collection;
use super::destination::Destination;
use super::inputs::LinkEvidence;
use super::resolver::Resolver;
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::parallel::both;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::audience::Audience;
use crate::analysis::site::built::BuiltSite;
use crate::analysis::site::change::{BuiltSites, SiteChange, without_pages, without_text};
use crate::analysis::site::location::{linked_url, main_url, stated_url};
use crate::analysis::site::place::{self, LinkPlace};
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::site::projects::Projects;
use crate::analysis::site::repository::{Repository, RepositoryUrls};
use crate::analysis::site::{ServedSite, Site};
use crate::analysis::tool::addresses::DocsProject;

/// Both sides, ready to be compared. Where only one commit is checked, the base is the same as the head.
pub(super) struct Sides<'c, 'a> {
    pub(super) change: Change<'c, 'a>,
    /// For each site, whether a build of its generator ran all its checks.
    pub(super) is_checked: Vec<bool>,
    /// A note that says why a built site was left aside. The change then cannot pass.
    pub(super) site_fault: Option<String>,
}

/// A site's generator and address. Either may be unknown.
type SiteSetup = (Option<DocsProject>, Option<SiteUrl>);

/// Hands both sides to `work`. They borrow from each other, so they cannot be returned.
pub(super) fn with_sides<T>(evidence: &LinkEvidence<'_>, work: impl FnOnce(Sides<'_, '_>) -> T) -> T {
    let base_tree = &Tree::<MergeBase>::new(evidence.sources, evidence.patch);
    let head_tree = &Tree::<Head>::new(evidence.sources, evidence.patch);
    let projects = Projects::find(head_tree, &evidence.head_runs);
    let is_checked = projects.checked_by(&evidence.head_runs);
    let (mut base_sites, mut head_sites) = site_setups(evidence, base_tree, projects);

    let configurations: Vec<_> =
        head_sites.iter().filter_map(|(project, _)| Some(project.as_ref()?.configuration.clone())).collect();
    let guess = || RepositoryUrls::guess(head_tree, configurations.iter().map(String::as_str));
    let urls = &RepositoryUrls::in_use(evidence.hosting.repository.as_ref(), guess);

    // A built site may name its own address, where no setting does. The package's metadata and links come last.
    let has_setting = head_sites.first().is_some_and(|(_, url)| url.is_some());
    let own_url = if has_setting { None } else { evidence.head_site.and_then(ServedSite::own_url) };
    for (project, url) in base_sites.first_mut().into_iter().chain(head_sites.first_mut()) {
        *url = url.take().or(own_url.clone()).or_else(|| stated_url(project.as_ref(), head_tree));
    }
    if head_sites.first().is_some_and(|(_, url)| url.is_none()) {
        let project = base_sites.first().and_then(|(project, _)| project.as_ref());
        let linked = url_from_links(urls, base_tree, project, evidence.base_site.or(evidence.head_site));
        for (_, url) in base_sites.first_mut().into_iter().chain(head_sites.first_mut()) {
            *url = url.take().or(linked.clone());
        }
    }

    // Each side may name another address as its own.
    let url = if own_url.is_some() { None } else { head_sites.first().and_then(|(_, url)| url.as_ref()) };
    let base_served = evidence.base_site.map(|site| ServedSite::new(site, url, base_tree));
    let head_served = evidence.head_site.map(|site| match &base_served {
        Some(base) => ServedSite::after(base, site, url, head_tree),
        None => ServedSite::new(site, url, head_tree),
    });
    let has_generator = head_sites.first().is_some_and(|(project, _)| project.is_some());
    let (served, mut site_fault) = usable_sites(evidence, (base_served.as_ref(), head_served.as_ref()), has_generator);
    let (base_built, head_built) = &both(
        || served.0.map(|served| BuiltSite::new(served, base_tree)),
        || served.1.map(|served| BuiltSite::new(served, head_tree)),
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
    let base = &Resolver::new(answerer(base_tree, base_sites, base_built), urls, audience);
    let head = &Resolver::new(Answerer { preview, ..answerer(head_tree, head_sites, head_built) }, urls, audience);
    work(Sides { change: Change { base, head, sites }, is_checked, site_fault })
}

/// The sites of the base and of the head, each with the main site first and in the same order.
fn site_setups(
    evidence: &LinkEvidence<'_>,
    base_tree: &Tree<'_, MergeBase>,
    Projects { main, others }: Projects,
) -> (Vec<SiteSetup>, Vec<SiteSetup>) {
    // Where the logs show different builders, the head's decides for both, since its addresses are the published ones.
    let mut old = Projects::find(base_tree, &[&*evidence.head_runs, &*evidence.base_runs].concat());
    let url_of = |project: &Option<DocsProject>| {
        main_url(project.as_ref(), evidence.site_url, evidence.hosting.site_url.as_ref())
    };
    // The change may move the site to another address.
    let (old_url, new_url) = (url_of(&old.main), url_of(&main));
    let mut base = vec![(old.main.take(), old_url.or(new_url.clone()))];
    let mut head = vec![(main, new_url)];
    for project in others {
        base.push((old.take(&project.configuration), project.url.clone()));
        let url = project.url.clone();
        head.push((Some(project), url));
    }
    (base, head)
}

fn url_from_links(
    repository: &RepositoryUrls,
    tree: &Tree<'_, MergeBase>,
    project: Option<&DocsProject>,
    site: Option<&Site>,
) -> Option<SiteUrl> {
    let pages = project.iter().flat_map(|project| &project.pages);
    let files: HashSet<_> =
        pages.flat_map(|page| Address::new(&*page.address, None).files().into_iter().take(1)).collect();
    if files.is_empty() && site.is_none() {
        return None;
    }
    linked_url(repository.name()?, tree, &|file| files.contains(file) || site.is_some_and(|it| it.page(file).is_some()))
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
    if evidence.head_runs.iter().any(|run| !run.got_through()) {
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
    built: Option<&'a BuiltSite<'a, V>>,
) -> Answerer<'a, V> {
    let sites = sites.into_iter().map(|(project, url)| PredictedSite::new(tree, project, url)).collect();
    Answerer { tree, repository: Repository::new(tree), sites, built, preview: None }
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
        let mut old = base.links_in(base_tree.changed_paths(), |_| true);
        old.extend(new.iter().filter(|link| !is_changed(link.holder())).map(|link| base.reread(link)));
        (Collection::new(base, old, old_places), Collection::new(head, new, new_places))
    }
}

fn places<'a, V: Revision>(site: Option<&BuiltSite<'a, V>>) -> Vec<LinkPlace<'a>> {
    site.map(place::places).unwrap_or_default()
}
