//! Links that no log reports, and the published addresses that a change removes.
//!
//! `written` finds the links in each file, and `resolver` says where each leads: into the repository, or into a site.
//! `history` pairs the head's links with the base's. `compare` asks about each address on both sides.

mod advice;
mod compare;
mod destination;
mod doubts;
mod history;
mod message;
mod mistakes;
mod outcome;
mod relevance;
mod removed;
mod resolver;
mod respell;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::rc::Rc;

use self::advice::Adviser;
use self::doubts::Doubts;
use self::mistakes::Mistakes;
pub(crate) use self::outcome::{Outcome, finding, finding_at};
pub(crate) use self::relevance::may_affect_links;
use self::resolver::Resolver;
use crate::analysis::explain::Explainer;
use crate::analysis::model::address::{Address, Addresses, Existence, SiteUrl};
use crate::analysis::model::finding::{Finding, Removed};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::run::Run;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::site::projects::Projects;
use crate::analysis::site::repository::Repository;
pub(crate) use crate::analysis::site::repository::RepositoryUrls;
use crate::analysis::tool::addresses::DocsProject;

/// What the services that host the repository and the site have said.
#[derive(Debug, Default)]
pub(crate) struct Hosting {
    pub(crate) repository: Option<RepositoryUrls>,
    /// Of the base branch's version. Any address in a configuration outranks it.
    pub(crate) site_url: Option<SiteUrl>,
    /// What a server that has the head's site said about the few addresses that it was asked for.
    pub(crate) preview: HashMap<Address, Existence>,
}

/// What is known of one side of the change.
pub(crate) struct LinkEvidence<'a, V> {
    pub(crate) tree: &'a Tree<'a, V>,
    pub(crate) runs: Vec<&'a Run>,
    pub(crate) built: Option<Rc<dyn Addresses + 'a>>,
}

/// The repository and its sites, before and after the change.
pub(crate) struct Links<'a> {
    base: Resolver<'a, MergeBase>,
    head: Resolver<'a, Head>,
}

impl<'a> Links<'a> {
    pub(crate) fn new(
        base: LinkEvidence<'a, MergeBase>,
        head: LinkEvidence<'a, Head>,
        given_url: Option<&SiteUrl>,
        hosting: &Hosting,
    ) -> Self {
        // Where the logs show different builders, the head's decides for both: its addresses are the published ones.
        let mut old = Projects::find(base.tree, &[&*head.runs, &*base.runs].concat());
        let head = head.into_head(given_url, hosting);
        let base_sites = head.sites.iter().enumerate().map(|(index, site)| {
            let project = match &site.project {
                Some(new) if index > 0 => old.take(&new.configuration),
                _ => old.main.take(),
            };
            // The change may move the site to another address.
            let url = if index == 0 { main_url(project.as_ref(), given_url, hosting) } else { None };
            PredictedSite::new(base.tree, project, url.or(site.url.clone()))
        });
        Self { base: base.into_resolver(base_sites.collect(), head.repository_urls.clone()), head }
    }

    /// The main site's address, from the configuration, the docs tool or the host.
    pub(crate) fn site_url(&self) -> Option<&SiteUrl> {
        self.head.main_site().url.as_ref()
    }

    pub(crate) fn compare(&self, explainer: &Explainer<'a>) -> Outcome {
        let adviser = Adviser::new(&self.base, &self.head, explainer);
        let removed = removed::pages(&self.base, &self.head, &adviser);
        Outcome { removed, ..compare::compare(&self.base, &self.head, &adviser) }
    }

    /// The main site's addresses that the change puts in question, the most doubtful first.
    pub(crate) fn questions(&self) -> Vec<Address> {
        compare::questions(&self.base, &self.head)
    }

    pub(crate) fn add_redirects(&self, removed: &mut [Removed]) {
        removed::add_redirects(&self.base, &self.head, removed);
    }
}

/// The main site's address, with no base to compare with.
pub(crate) fn site_url(side: &LinkEvidence<'_, Head>, given_url: Option<&SiteUrl>) -> Option<SiteUrl> {
    main_url(Projects::find(side.tree, &side.runs).main.as_ref(), given_url, &Hosting::default())
}

/// The links that are certainly broken, with no base to compare with.
pub(crate) fn broken(side: LinkEvidence<'_, Head>, given_url: Option<&SiteUrl>) -> Vec<Finding<Head>> {
    let head = &side.into_head(given_url, &Hosting::default());
    let (mistakes, links) = (Mistakes::new(head), head.tree.all_paths().flat_map(|path| head.links_in(path)));
    let doubts = Doubts::new(head);
    let links = links.filter(|link| doubts.about_holder(link).or_else(|| doubts.about_readme(link)).is_none());
    links.filter_map(|link| compare::broken(head, &mistakes, &link)).collect()
}

impl<'a> LinkEvidence<'a, Head> {
    fn into_head(self, given_url: Option<&SiteUrl>, hosting: &Hosting) -> Resolver<'a, Head> {
        let Projects { main, others } = Projects::find(self.tree, &self.runs);
        let configurations = main.iter().chain(&others).map(|project| &*project.configuration);
        let repository_urls =
            hosting.repository.clone().unwrap_or_else(|| RepositoryUrls::guess(self.tree, configurations));
        let mut sites = vec![(main_url(main.as_ref(), given_url, hosting), main)];
        sites.extend(others.into_iter().map(|project| (project.url.clone(), Some(project))));
        let sites = sites.into_iter().map(|(url, project)| PredictedSite::new(self.tree, project, url)).collect();
        self.into_resolver(sites, repository_urls)
    }
}

impl<'a, V: Revision> LinkEvidence<'a, V> {
    fn into_resolver(self, sites: Vec<PredictedSite<'a, V>>, repository_urls: RepositoryUrls) -> Resolver<'a, V> {
        Resolver { tree: self.tree, repository: Repository::new(self.tree), repository_urls, sites, built: self.built }
    }
}

/// A tool's configuration may give only the domain, below which the host serves each version.
fn main_url(project: Option<&DocsProject>, given_url: Option<&SiteUrl>, hosting: &Hosting) -> Option<SiteUrl> {
    let is_above_hosts = |own: &SiteUrl| hosting.site_url.iter().any(|hosts| own.address_of(hosts.url()).is_some());
    let own = project.and_then(|project| project.url.as_ref()).filter(|own| !is_above_hosts(own));
    given_url.or(own).or(hosting.site_url.as_ref()).cloned()
}
