//! The addresses at which a site is published.

mod evidence;
mod linked;
mod metadata;
mod read_the_docs;
#[cfg(test)]
mod tests;
mod versions;

use url::Url;

pub(crate) use self::evidence::{linked_aliases, linked_url, main_url, stated_url};
pub(crate) use self::versions::is_other_version;
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::tool::addresses::DocsProject;

/// Every URL that leads to the root of one site.
pub(crate) struct Location {
    roots: Vec<Root>,
    is_on_read_the_docs: bool,
    /// The host does not serve `a.html` at the address `a`.
    pub(crate) lacks_clean_urls: bool,
}

struct Root {
    url: SiteUrl,
    /// This version shows a change only after the next release.
    follows_releases: bool,
}

/// The origins under which a host serves the same site.
fn origins(url: &SiteUrl) -> Vec<String> {
    if let Some(origins) = read_the_docs::origins(url) {
        return origins;
    }
    let bare = url.url().origin().ascii_serialization().replacen("://www.", "://", 1);
    vec![bare.replacen("://", "://www.", 1), bare]
}

impl Location {
    pub(crate) fn new(url: Option<&SiteUrl>, project: Option<&DocsProject>, files: &dyn Files) -> Self {
        let is_on_read_the_docs = read_the_docs::builds(url, files);
        let lacks_clean_urls = is_on_read_the_docs && !read_the_docs::may_have_clean_urls(url, files);
        let Some(url) = url else { return Self { roots: Vec::new(), is_on_read_the_docs, lacks_clean_urls } };
        let latest_is_release = project.is_some_and(|project| project.conventions.latest_is_release());
        let mut paths = versions::unnumbered(url.url().path(), is_on_read_the_docs, latest_is_release);
        // A folder of the site itself may be named like a version.
        let is_own_folder = |path: &str| {
            let folder = path.strip_prefix(url.url().path()).filter(|folder| !folder.is_empty());
            folder.zip(project).is_some_and(|(folder, it)| it.pages.iter().any(|page| page.address.starts_with(folder)))
        };
        paths.retain(|(path, _)| !is_own_folder(path));

        let origins = origins(url);
        let mut roots = Vec::new();
        for (path, follows_releases) in paths {
            let urls = origins.iter().filter_map(|origin| format!("{origin}{path}").parse().ok());
            roots.extend(urls.map(|url| Root { url, follows_releases }));
        }
        Self { roots, is_on_read_the_docs, lacks_clean_urls }
    }

    /// Lets a further address lead to the site.
    pub(crate) fn add_alias(&mut self, alias: &SiteUrl, project: Option<&DocsProject>, files: &dyn Files) {
        let mut roots = Self::new(Some(alias), project, files).roots;
        roots.retain(|root| self.roots.iter().all(|known| known.url != root.url));
        for root in &mut roots {
            // Only Read the Docs fixes the meaning of `latest`. Elsewhere it may as well be the latest release.
            root.follows_releases |= !self.is_on_read_the_docs && root.url.url().path().ends_with("/latest/");
        }
        self.roots.extend(roots);
    }

    /// Whether a URL names no version, and reaches the front page only because Read the Docs redirects it.
    pub(crate) fn may_be_redirected_front_page(&self, url: &str) -> bool {
        self.is_on_read_the_docs && Url::parse(url).is_ok_and(|url| url.path() == "/")
    }

    pub(crate) fn hosts(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().filter_map(|root| root.url.url().host_str())
    }

    /// `None` for a URL of another site.
    pub(crate) fn address_of(&self, url: &Url) -> Option<Address> {
        self.nearest_root(url).map(|(_, address)| address)
    }

    /// The address in a URL that leaves out `/en/latest/`. Read the Docs adds that only for the front page.
    pub(crate) fn address_without_version(&self, url: &Url) -> Option<Address> {
        if !self.is_on_read_the_docs {
            return None;
        }
        let roots = self.roots.iter().filter(|root| root.url.url().host_str() == url.host_str());
        let mut hosts = roots.filter_map(|root| root.url.url().as_str().strip_suffix("/en/latest/"));
        hosts.find_map(|host| host.parse::<SiteUrl>().ok()?.address_of(url))
    }

    /// Whether a URL is that of a version which shows a change only after the next release.
    pub(crate) fn follows_releases(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.nearest_root(&url).is_some_and(|(root, _)| root.follows_releases))
    }

    fn nearest_root(&self, url: &Url) -> Option<(&Root, Address)> {
        let found = self.roots.iter().filter_map(|root| Some((root, root.url.address_of(url)?)));
        found.min_by_key(|(_, address)| address.page.len())
    }
}
