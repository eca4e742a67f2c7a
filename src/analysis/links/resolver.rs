//! Works out where each link of one revision leads, and whether anything is there.

use std::rc::Rc;
use std::sync::LazyLock;

use url::Url;

use super::destination::{AddressStatus, Destination, ResolvedLink};
use crate::analysis::language::written::{self, Link, Markup, Syntax};
use crate::analysis::model::address::{Address, Addresses, Existence, Missing, SiteUrl};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::lookup::Lookup;
use crate::analysis::site::predicted::PredictedSite;
use crate::analysis::site::repository::{self, Repository, RepositoryUrls};
use crate::analysis::site::role::{FileRole, is_readme};
use crate::analysis::text::{paths, percent_decoded, regex};
use crate::analysis::tool::addresses::{DocsProject, Reading};

/// Relative links resolve against this where the site's address is not known.
static ANY_SITE: LazyLock<SiteUrl> = LazyLock::new(|| "https://site.invalid/".parse().expect("this is a URL"));

pub(super) struct Resolver<'a, V> {
    pub(super) tree: &'a Tree<'a, V>,
    pub(super) repository: Repository<'a, V>,
    pub(super) repository_urls: RepositoryUrls,
    /// The main site first. A site has the same index on both sides.
    pub(super) sites: Vec<PredictedSite<'a, V>>,
    /// The main site, as it was built.
    pub(super) built: Option<Rc<dyn Addresses + 'a>>,
}

impl<'a, V: Revision> Resolver<'a, V> {
    pub(super) fn main_site(&self) -> &PredictedSite<'a, V> {
        &self.sites[0]
    }

    fn projects(&self) -> impl Iterator<Item = &DocsProject> {
        self.sites.iter().filter_map(|site| site.project.as_ref())
    }

    /// Those that hold the pages of any site.
    pub(super) fn docs_folders(&self) -> impl Iterator<Item = &str> {
        self.projects().flat_map(|it| &it.folders).map(String::as_str)
    }

    fn configured_by(&self, path: &str) -> Option<&DocsProject> {
        self.projects().find(|project| project.configuration == path)
    }

    /// The folder from which the entries of a configuration's menu start.
    fn start_of_menu(&self, configuration: &str) -> Option<&str> {
        self.configured_by(configuration)?.folders.first().map(String::as_str)
    }

    fn role(&self, path: &str) -> Option<FileRole> {
        let site = self.sites.iter().position(|site| site.page_of(path).is_some());
        let is_in_docs =
            || self.docs_folders().any(|folder| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')));
        Some(match site.map(FileRole::Page).or_else(|| FileRole::of(path))? {
            // The docs tool checks the relative links of a partial or a translation.
            FileRole::Document if !is_readme(path) && is_in_docs() => FileRole::Text,
            // Only a site's pages have front matter.
            FileRole::Readme if self.tree.text(path).is_some_and(|text| text.starts_with("---")) => FileRole::Document,
            role => role,
        })
    }

    /// The links in a file that no docs tool checks.
    pub(super) fn links_in(&self, path: &str) -> Vec<ResolvedLink<'a>> {
        let Some(role) = self.role(path) else { return Vec::new() };
        let Some(source) = self.tree.source(path).filter(|source| !source.is_fragment()) else { return Vec::new() };
        let site_hosts = self.sites.iter().filter_map(|site| site.url.as_ref()?.url().host_str());
        let may_have_links = role != FileRole::Text
            || site_hosts.chain(self.repository_urls.hosts()).any(|host| source.text().contains(host));
        // A site's pages may be reST under another name.
        let markup = Markup::of(path).or((role != FileRole::Text && path.ends_with(".txt")).then_some(Markup::Rst));
        let in_text = may_have_links.then(|| written::links(path, source.text(), markup, role == FileRole::Form));
        let menu = self
            .configured_by(path)
            .into_iter()
            .flat_map(|project| project.own_links.iter().map(|link| link.span.clone()));
        let in_menu = menu.map(|span| Link {
            url: source.slice(span.clone()).to_owned(),
            span,
            syntax: Syntax::Own("menu entry"),
        });
        let links = in_text.into_iter().flatten().chain(in_menu);
        links
            .filter_map(|link| {
                Some(ResolvedLink { source, role, destination: self.destination(path, role, &link)?, link })
            })
            .collect()
    }

    /// A link of the other side, whose text this side has too.
    pub(super) fn reread(&self, link: &ResolvedLink<'a>) -> ResolvedLink<'a> {
        let (path, role) = (link.source.path, self.role(link.source.path).unwrap_or(link.role));
        let destination = self.destination(path, role, &link.link).unwrap_or_else(|| link.destination.clone());
        ResolvedLink { role, destination, ..link.clone() }
    }

    /// `None` for a link that is not judged here.
    fn destination(&self, holder: &str, role: FileRole, link: &Link) -> Option<Destination> {
        let url = &*link.url;
        if regex!(r"^(?:[A-Za-z][\w+.-]*:|//)").is_match(url) {
            let on_site = || self.on_a_site(&Url::parse(url).ok()?);
            return self.repository_urls.address_of(url).map(Destination::File).or_else(on_site);
        }
        match role {
            _ if matches!(link.syntax, Syntax::Own(_)) => {
                Some(Destination::File(Address::new(paths::join(self.start_of_menu(holder)?, url), None)))
            }
            FileRole::Page(_) | FileRole::Readme if url.is_empty() => Some(Destination::Empty),
            FileRole::Page(index) => self.within_site(index, holder, link),
            // Such a link starts at the issue's own URL, and leads to GitHub's pages.
            FileRole::Form if regex!(r"(?:^|/)(?:blob|tree|issues|pulls?|discussions|wiki)\b|^[#?]").is_match(url) => {
                None
            }
            _ if url.is_empty() || role == FileRole::Text => None,
            FileRole::Readme => {
                repository::address_from(holder, url).or_else(|| self.above_top(holder, url)).map(Destination::File)
            }
            _ => repository::address_from(holder, url).map(Destination::File),
        }
    }

    /// A link that climbs too far on its way to a file. Any other above the top may lead to one of GitHub's own pages.
    fn above_top(&self, holder: &str, url: &str) -> Option<Address> {
        let address = Address::in_repository(holder, url);
        self.tree.has(address.page.trim_start_matches("../")).then_some(address)
    }

    fn on_a_site(&self, url: &Url) -> Option<Destination> {
        let sites = self.sites.iter().enumerate();
        let addresses = sites.filter_map(|(index, site)| Some((index, site.url.as_ref()?.address_of(url)?)));
        let (index, address) = addresses.min_by_key(|(_, address)| address.page.len())?;
        Some(Destination::Site(index, address))
    }

    fn within_site(&self, index: usize, holder: &str, link: &Link) -> Option<Destination> {
        let site = self.sites.get(index)?;
        site.project.as_ref().filter(|project| {
            project.conventions.read(holder, link.syntax, &link.url, self.tree) == Reading::AsWritten
                && !project.conventions.reports_missing_page(link.syntax, &link.url)
        })?;
        // A Markdown link that names a source becomes its address, however it is spelled: `setup.md/`, `LICENSE`.
        let source = repository::address_from(holder, &link.url).filter(|_| !link.url.starts_with('/'));
        if link.syntax == Syntax::Markdown && source.is_some_and(|source| site.address_of(&source.page).is_some()) {
            return None;
        }
        let root = site.url.as_ref().unwrap_or(&ANY_SITE);
        let url = root.of_page(&site.page_of(holder)?.address).join(&link.url).ok()?;
        if let Some(address) = root.address_of(&url) {
            return Some(Destination::Site(index, address));
        }
        let from_root = Address::new(percent_decoded(url.path().trim_matches('/')), None);
        let lacks_prefix = link.url.starts_with('/') && !from_root.page.is_empty() && site.lookup(&from_root).exists();
        lacks_prefix.then_some(Destination::AboveSite)
    }

    pub(super) fn lookup(&self, destination: &Destination) -> Lookup {
        match destination {
            Destination::File(address) => self.repository.lookup(address),
            Destination::Site(index, address) => {
                self.sites.get(*index).map_or(Lookup::Unknown, |site| site.lookup(address))
            }
            Destination::AboveSite | Destination::Empty => Lookup::Missing(Missing::Page),
        }
    }

    pub(super) fn status(&self, destination: &Destination) -> AddressStatus {
        let sources = self.lookup(destination);
        let certain = match (destination, &sources) {
            (Destination::Site(0, address), _) => match self.built.as_ref().map(|built| built.has(address)) {
                // A built folder does not show the host's redirects, and a preview does not apply them.
                Some(Existence::No(Missing::Page)) if self.main_site().host_answers(&address.page) => {
                    Existence::Unknown
                }
                answer => answer.unwrap_or(Existence::Unknown),
            },
            (Destination::Site(..) | Destination::AboveSite, _) | (_, Lookup::Unknown | Lookup::Doubtful(_)) => {
                Existence::Unknown
            }
            (_, Lookup::Missing(missing)) => Existence::No(*missing),
            (_, Lookup::Found(_) | Lookup::Given) => Existence::Yes,
        };
        AddressStatus { sources, certain }
    }

    /// The folder from which a relative link in `holder` starts, in the repository or in its site.
    pub(super) fn start_of<'s>(&'s self, holder: &'s str, destination: &Destination) -> &'s str {
        let page = match destination {
            Destination::Site(index, _) => self.sites.get(*index).and_then(|site| site.page_of(holder)),
            _ => None,
        };
        self.start_of_menu(holder).unwrap_or_else(|| paths::folder(page.map_or(holder, |page| &page.address)))
    }
}
