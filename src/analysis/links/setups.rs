//! Which sites each side has, and where they are published.

use std::collections::HashSet;

use super::inputs::LinkEvidence;
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::site::ServedSite;
use crate::analysis::site::location::{linked_aliases, linked_url, main_url, stated_url};
use crate::analysis::site::projects::Projects;
use crate::analysis::site::repository::RepositoryUrls;
use crate::analysis::tool::addresses::DocsProject;

/// A site's generator and address. Either may be unknown.
pub(super) type SiteSetup = (Option<DocsProject>, Option<SiteUrl>);

/// Both lists have the main site first, and the others in the same order.
pub(super) struct SiteSetups {
    pub(super) base: Vec<SiteSetup>,
    pub(super) head: Vec<SiteSetup>,
    /// Further addresses of the main site.
    pub(super) aliases: Vec<SiteUrl>,
}

impl SiteSetups {
    /// Each site gets the address that a setting or its host gives.
    pub(super) fn new(
        evidence: &LinkEvidence<'_>,
        base_tree: &Tree<'_, MergeBase>,
        Projects { main, others }: Projects,
    ) -> Self {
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
        Self { base, head, aliases: Vec::new() }
    }

    /// Looks for the main site's address where no setting gives it: in the built site, in the package's metadata, and
    /// last in the project's links. Returns whether the built site names the address.
    pub(super) fn find_address(
        &mut self,
        evidence: &LinkEvidence<'_>,
        (base_tree, head_tree): (&Tree<'_, MergeBase>, &Tree<'_, Head>),
        repository: &RepositoryUrls,
    ) -> bool {
        let (Some(base), Some(head)) = (self.base.first_mut(), self.head.first_mut()) else { return false };
        let own_url = if head.1.is_some() { None } else { evidence.head_site.and_then(ServedSite::own_url) };
        for (project, url) in [&mut *base, &mut *head] {
            *url = url.take().or(own_url.clone()).or_else(|| stated_url(project.as_ref(), head_tree));
        }
        let ((project, old_url), (_, new_url)) = (base, head);
        let site = evidence.base_site.or(evidence.head_site);
        let files = files_of_pages(project.as_ref());
        if !files.is_empty() || site.is_some() {
            let has_file = |file: &str| files.contains(file) || site.is_some_and(|it| it.page(file).is_some());
            if new_url.is_none() {
                *new_url = repository.name().and_then(|name| linked_url(name, base_tree, &has_file));
                *old_url = old_url.take().or(new_url.clone());
            }
            let url = new_url.as_ref();
            self.aliases = url.map(|url| linked_aliases(repository, base_tree, &has_file, url)).unwrap_or_default();
        }
        own_url.is_some()
    }
}

/// The files that the build writes for a project's pages.
fn files_of_pages(project: Option<&DocsProject>) -> HashSet<String> {
    let pages = project.iter().flat_map(|project| &project.pages);
    pages.flat_map(|page| Address::new(&*page.address, None).files().into_iter().take(1)).collect()
}
