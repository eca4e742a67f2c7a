//! A page's links that name a file of the repository, and lead out of the site: `../../examples/fire.py`.
//!
//! Such a link works where GitHub shows the page, so its author sees nothing wrong.

use super::answerer::Answerer;
use super::destination::MAIN_SITE;
use crate::analysis::model::address::Address;
use crate::analysis::repo::Revision;
use crate::analysis::site::repository::address_from;
use crate::analysis::text::paths;

impl<V: Revision> Answerer<'_, V> {
    /// The file or folder that a link names on GitHub, if no site publishes it.
    pub(super) fn unpublished_file(&self, holder: &str, url: &str) -> Option<Address> {
        if !url.starts_with("../") && !url.starts_with('/') {
            return None;
        }
        let file = address_from(holder, url).filter(|file| !file.page.is_empty());
        let exists = |file: &Address| self.repository.lookup(&Address::new(&*file.page, None)).exists();
        // An author may miscount the steps up. The rest of the path then still shows which file is meant.
        let from_top = || address_from("", url.trim_start_matches("../"));
        let is_telling = |file: &Address| file.page.contains('/') && self.tree.has(&file.page);
        let file = file.filter(exists).or_else(|| from_top().filter(is_telling))?;
        let is_in_docs = self.docs_folders().any(|docs| !docs.is_empty() && paths::is_below(&file.page, docs));
        let is_published = is_in_docs || self.sites.iter().any(|site| site.address_of(&file.page).is_some());
        (!is_published).then_some(file)
    }

    /// Whether the built page has this link, and a browser leaves the site by it. The generator may have swapped the
    /// link's extension.
    pub(super) fn built_link_leaves_site(&self, holder: &str, url: &str) -> bool {
        let Some(site) = self.built else { return false };
        let Some(page) = site.origins.page_of(holder) else { return false };
        let stem = |link| paths::without_extension(paths::without_fragment(link));
        site.links_on(page).any(|href| stem(href) == stem(url) && site.is_on_another_site(page, href))
    }

    /// Whether another site beside this one may answer such a link. `repository` is `OWNER/NAME`.
    pub(super) fn may_be_served_beside(&self, file: &Address, repository: Option<&str>) -> bool {
        let url = self.sites.get(MAIN_SITE).and_then(|site| site.url.as_ref());
        let root = self.built.and_then(|site| site.root_path()).or(url.map(|url| url.url().path()));
        // Whatever lies above such a root belongs to other repositories.
        let is_whole_space =
            root.zip(repository).is_some_and(|(root, name)| root.trim_matches('/') == paths::file_name(name));
        let is_web_page = file.page.ends_with(".html") || self.tree.has(&paths::join(&file.page, "index.html"));
        let is_folder = !self.tree.has(&file.page);
        is_web_page || is_folder && !is_whole_space
    }
}
