//! Where a link leads, by the rules of whatever shows its file.

use std::sync::LazyLock;

use url::Url;

use super::destination::{Destination, MAIN_SITE};
use super::local::meant_by_local_url;
use super::resolver::{Resolver, is_full_url};
use super::slips::{repaired, with_usual_host, with_usual_version};
use crate::analysis::language::written::{Markup, Syntax};
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::repo::Revision;
use crate::analysis::site::audience::top_folder;
use crate::analysis::site::repository::address_from;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{paths, percent_decoded, regex};
use crate::analysis::tool::addresses::Reading;

/// Relative links resolve against this where the site's address is not known.
static ANY_SITE: LazyLock<SiteUrl> = LazyLock::new(|| "https://site.invalid/".parse().expect("this is a URL"));

impl<V: Revision> Resolver<'_, V> {
    /// Where `url` would lead if it stood in the file `holder`. `None` for a link that is not judged.
    pub(super) fn destination(&self, holder: &str, role: FileRole, syntax: Syntax, url: &str) -> Option<Destination> {
        if role != FileRole::Text
            && let Some(meant) = self.meant_url(holder, syntax, url)
        {
            return Some(Destination::Misspelt(meant));
        }
        if is_full_url(url) {
            return self.of_full_url(role, url);
        }
        // A generator's own link may have a colon anywhere, as in `guide:setup.adoc`.
        if !matches!(syntax, Syntax::Own(_)) && has_scheme_or_host(url) {
            return None;
        }
        if matches!(role, FileRole::Page(_) | FileRole::Document)
            && self.answerer.built.is_some()
            && let Some(file) = self.answerer.unpublished_file(holder, url)
            && self.answerer.built_link_leaves_site(holder, url)
        {
            return Some(Destination::Unreached(file));
        }
        match role {
            FileRole::Page(_) | FileRole::OnGitHub if url.is_empty() => Some(Destination::Empty),
            _ if url.is_empty() => None,
            FileRole::Page(index) => self.within_site(index, holder, syntax, url),
            FileRole::OnGitHub => {
                address_from(holder, url).or_else(|| self.above_top(holder, url)).map(Destination::File)
            }
            // Such a link starts at the issue's own URL, and leads to GitHub's pages.
            FileRole::Form if regex!(r"(?:^|/)(?:blob|tree|issues|pulls?|discussions|wiki)\b|^[#?]").is_match(url) => {
                self.urls.address_below_home(url.strip_prefix("../")?).map(Destination::File)
            }
            // A slash in front starts at the root of a site, and the folder of that root is not known.
            FileRole::Document if url.starts_with('/') && !names_source_from_top(holder, url) => None,
            FileRole::Form | FileRole::Document => address_from(holder, url).map(Destination::File),
            FileRole::Text => None,
        }
    }

    /// The URL that is meant by an address with a slip. In running text, a malformed URL may be an example of one.
    fn meant_url(&self, holder: &str, syntax: Syntax, url: &str) -> Option<String> {
        let is_own = |meant: &String| self.urls.is_below_home(meant) || self.on_a_site(meant).is_some();
        let malformed = repaired(url).filter(|meant| syntax != Syntax::Bare || is_own(meant));
        let local = || (syntax != Syntax::Bare).then(|| meant_by_local_url(&self.answerer, holder, url)).flatten();
        malformed
            .or_else(|| with_usual_host(url).filter(is_own))
            .or_else(|| with_usual_version(url).filter(is_own))
            .or_else(|| self.urls.with_whole_name(url))
            .or_else(local)
    }

    fn of_full_url(&self, role: FileRole, url: &str) -> Option<Destination> {
        // In a table of comma-separated values, the next columns look like a part of the URL.
        if role == FileRole::Text && url.contains(',') {
            return None;
        }
        if let Some(address) = self.urls.address_of(url) {
            return Some(Destination::File(address));
        }
        // Code names a package by such a URL.
        if role == FileRole::Text {
            return self.on_a_site(url);
        }
        let without_branch = self.urls.path_without_branch(url, self.answerer.tree).map(Destination::Unreached);
        without_branch.or_else(|| self.urls.meant_page(url).map(Destination::Misspelt)).or_else(|| self.on_a_site(url))
    }

    fn on_a_site(&self, url: &str) -> Option<Destination> {
        let sites = self.answerer.sites.iter().enumerate();
        let mut located = sites.filter(|(_, site)| site.url.is_some()).peekable();
        located.peek()?;
        let url = Url::parse(url).ok()?;
        let addresses = located.filter_map(|(index, site)| Some((index, site.location.address_of(&url)?)));
        match addresses.min_by_key(|(_, address)| address.page.len()) {
            Some((index, address)) => Some(Destination::Site(index, address)),
            None => self.without_version(&url),
        }
    }

    /// A URL that names a page of the main site, but neither its language nor its version.
    fn without_version(&self, url: &Url) -> Option<Destination> {
        let site = self.answerer.sites.get(MAIN_SITE)?;
        let address = site.location.address_without_version(url)?;
        let page = Address::new(&*address.page, None);
        (!page.page.is_empty() && site.lookup(&page).exists()).then_some(Destination::AboveSite(MAIN_SITE, address))
    }

    /// The file that a link names although it climbs above the top. Any other such link may lead to a page of GitHub's.
    fn above_top(&self, holder: &str, url: &str) -> Option<Address> {
        let address = Address::in_repository(holder, url);
        let is_too_far = self.answerer.tree.has(address.page.trim_start_matches("../"));
        // On GitHub, two more steps up lead out of `blob/main`, to the repository's front page.
        let by_front_page = address.page.strip_prefix("../../").and_then(|rest| self.urls.address_below_home(rest));
        let by_front_page = by_front_page.map(|file| Address::new(file.page, address.anchor.as_deref()));
        by_front_page.or(is_too_far.then_some(address))
    }

    fn within_site(&self, index: usize, holder: &str, syntax: Syntax, url: &str) -> Option<Destination> {
        match self.answerer.conventions(index)?.read(holder, syntax, url, self.answerer.tree) {
            Reading::AsWritten => self.in_browser(index, holder, url),
            Reading::Address(address) => Some(Destination::Site(index, address)),
            Reading::Source(address) => Some(Destination::Source(index, address)),
            Reading::Unknown => None,
        }
    }

    fn in_browser(&self, index: usize, holder: &str, url: &str) -> Option<Destination> {
        let site = self.answerer.sites.get(index)?;
        // A partial has no address of its own, which only a link from the server's root can do without.
        let page = site.page_of(holder).map(|page| &*page.address).or(url.starts_with('/').then_some(""))?;
        let root = site.url.as_ref().unwrap_or(&ANY_SITE);
        let resolved = root.of_page(page).join(url).ok()?;
        if let Some(address) = root.address_of(&resolved) {
            return Some(Destination::Site(index, address));
        }
        if self.climbs_past_source(index, holder, url) {
            return Some(Destination::AboveSite(index, Address::from_root(url.trim_start_matches("../"))));
        }
        let from_root = Address::new(percent_decoded(resolved.path().trim_start_matches('/')), None);
        let is_meant_for_site = site.lookup(&from_root).exists() || self.source_from_root(index, &from_root).is_some();
        if !url.starts_with('/') || from_root.page.is_empty() || !is_meant_for_site {
            // A built site has already shown whether the link is published as it is written.
            if self.answerer.built_site(index).is_some() {
                return None;
            }
            return self.answerer.unpublished_file(holder, url).map(Destination::Unreached);
        }
        Some(Destination::AboveSite(index, Address::from_root(url)))
    }

    /// Whether a link such as `../setup.rst` names no file, and has too many steps up for a page's source.
    pub(super) fn climbs_past_source(&self, index: usize, holder: &str, url: &str) -> bool {
        url.starts_with("../")
            && !self.answerer.tree.has(&Address::in_repository(holder, url).page)
            && self.source_from_root(index, &Address::from_root(url.trim_start_matches("../"))).is_some()
    }

    /// The page's source that an address names, if the address is read as a path from the docs folder or from the top.
    pub(super) fn source_from_root(&self, index: usize, address: &Address) -> Option<String> {
        let path = paths::join(self.answerer.project(index)?.folders.first()?, &address.page);
        let site = self.answerer.sites.get(index)?;
        site.page_of(&path).or_else(|| site.page_of(&address.page)).map(|page| page.source.clone())
    }
}

/// Whether a link such as `/docs/setup.md` or `/src/lid.go#L7` gives the whole path of a source file, as GitHub reads it.
fn names_source_from_top(holder: &str, url: &str) -> bool {
    let path = paths::without_fragment(url).trim_start_matches('/');
    let is_beside_holder = !top_folder(holder).is_empty() && top_folder(path) == top_folder(holder);
    let names_lines = regex!(r"\.\w+#L[0-9]+(?:-L[0-9]+)?$").is_match(url);
    names_lines || Markup::of(path).is_some() && is_beside_holder
}

/// `mailto:kiln@example.org`, `//example.org/`
fn has_scheme_or_host(url: &str) -> bool {
    let is_scheme = |front: &str| {
        front.starts_with(|first: char| first.is_ascii_alphabetic())
            && front.chars().all(|sign| sign.is_ascii_alphanumeric() || "+.-_".contains(sign))
    };
    url.starts_with("//") || url.split_once(':').is_some_and(|(front, _)| is_scheme(front))
}
