//! One version of a built site, beside the sources that it was built from.

use super::broken::BrokenLink;
use super::place::fit::Spellings;
use super::place::origins::{KnownPages, Origins};
use super::place::route;
use super::served::{Request, ServedSite};
use crate::analysis::model::address::{Address, Existence};
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::text::paths;

pub(crate) struct BuiltSite<'a, V> {
    pub(crate) served: &'a ServedSite<'a>,
    pub(super) tree: &'a Tree<'a, V>,
    pub(crate) origins: Origins<'a>,
    /// Sorted by page and spelling.
    pub(crate) broken: Vec<BrokenLink<'a>>,
}

impl<'a, V: Revision> BuiltSite<'a, V> {
    pub(crate) fn new(served: &'a ServedSite<'a>, tree: &'a Tree<'a, V>, known: &KnownPages<'_>) -> Self {
        Self { served, tree, origins: Origins::new(served, tree, known), broken: served.broken_links() }
    }

    /// Whether the address exists after redirects, and the reason if a redirect rule leaves that open.
    pub(crate) fn existence(&self, address: &Address) -> (Existence, Option<String>) {
        let arrival = self.served.follow(address);
        (arrival.existence, arrival.doubt)
    }

    /// The file that answers an address, after redirects.
    pub(crate) fn file_at(&self, address: &Address) -> Option<&'a str> {
        self.served.follow(address).file
    }

    pub(crate) fn has_top_level(&self, name: &str) -> bool {
        self.served.site.has_top_level(name)
    }

    /// The ids in the page at an address.
    pub(crate) fn ids_at(&self, address: &Address) -> Vec<&'a str> {
        let page = self.file_at(address).and_then(|file| self.served.site.page(file));
        page.into_iter().flat_map(|page| page.anchors()).map(|anchor| anchor.id).collect()
    }

    /// The files that are worth a link. A redirect page is not, and neither is a copy of a page's source.
    pub(crate) fn linkable_files(&self) -> impl Iterator<Item = &'a str> {
        let site = self.served.site;
        site.paths().filter(|file| !route::is_markup(file) && site.page(file).is_none_or(|page| page.refresh.is_none()))
    }

    /// Where a browser takes a link that stands in the file `page`. `None` for an address outside the site.
    pub(crate) fn resolve(&self, page: &str, href: &str) -> Option<Address> {
        match self.served.target(&self.served.base_of(page), href) {
            Request::Inside(address) => Some(address),
            Request::AboveRoot(_) | Request::OtherSite => None,
        }
    }

    /// As the page spells them.
    pub(crate) fn links_on(&self, page: &str) -> impl Iterator<Item = &'a str> {
        self.served.site.page(page).into_iter().flat_map(|page| page.links())
    }

    /// Whether a link in the file `page` leads out of the site, and is not meant for one of its pages either.
    pub(crate) fn is_on_another_site(&self, page: &str, href: &str) -> bool {
        matches!(self.served.target(&self.served.base_of(page), href), Request::OtherSite)
    }

    /// The folder from which a browser starts the relative links in the file `page`.
    pub(crate) fn start_of(&self, page: &str) -> Option<String> {
        Some(paths::folder(&self.served.address_of_base(page)?.page).to_owned())
    }

    /// The path of the site's root on its server, with a slash at either end.
    pub(crate) fn root_path(&self) -> Option<&str> {
        self.served.root_path()
    }

    pub(super) fn broken_on(&self, page: &str) -> &[BrokenLink<'a>] {
        let start = self.broken.partition_point(|link| link.page < page);
        &self.broken[start..self.broken.partition_point(|link| link.page <= page)]
    }

    pub(super) fn spellings(&self, page: &str, href: &str, target: &Address) -> Spellings {
        let file = self.file_at(target);
        Spellings::new(page, href, target, file.is_some(), file.and_then(|file| self.origins.source_of(file)))
    }

    /// The source of a page, or the one file of the repository that a picture or a download is a copy of.
    pub(crate) fn source_of(&self, file: &str) -> Option<&'a str> {
        if self.served.site.page(file).is_some() {
            return self.origins.source_of(file);
        }
        let copies = self.tree.paths_ending_with(file).iter().copied();
        let originals: Vec<_> = copies.filter(|path| !self.origins.is_built(path)).collect();
        if let [original] = originals.as_slice() {
            return Some(original);
        }
        originals.into_iter().find(|path| self.tree.change(path).is_some())
    }
}
