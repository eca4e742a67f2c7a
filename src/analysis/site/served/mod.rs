//! A site as a browser finds it: where each link leads, and whether anything is there.

mod host;
mod root;
#[cfg(test)]
mod tests;

use url::Url;

pub(super) use self::root::ERROR_PAGE;
use super::index::{Page, Site};
use super::location::is_other_version;
use crate::analysis::model::address::{Address, Addresses, Existence, Missing, SiteUrl};
use crate::analysis::model::limits;
use crate::analysis::redirects::{self, HostAnswer, HostRules};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{percent_decoded, regex};

pub(crate) struct ServedSite<'a> {
    pub(super) site: &'a Site,
    /// The base's site, if this site is the head of a comparison.
    base: Option<&'a Site>,
    /// Sorted by path.
    pub(super) pages: Vec<(&'a str, &'a Page)>,
    url: Option<SiteUrl>,
    /// The site's root on a made-up server.
    root: SiteUrl,
    root_path: Option<String>,
    pub(crate) rules: HostRules,
}

/// What a link asks for.
#[derive(Clone)]
pub(super) enum Request {
    Inside(Address),
    /// The link starts above the site's root, and would lead or have led to this address from the root.
    AboveRoot(Address),
    OtherSite,
}

/// Where an address leads, after redirects.
pub(super) struct Arrival<'a> {
    pub(super) address: Address,
    pub(super) file: Option<&'a str>,
    pub(super) existence: Existence,
    /// The redirects go round in a circle, or on for too long.
    pub(super) is_endless: bool,
    /// Set where the existence is unknown because a redirect that cannot be judged may answer. The sentence says which.
    pub(super) doubt: Option<String>,
    /// The page has the anchor, but a redirect on the way drops it, so the reader arrives at the page's top.
    pub(super) loses_anchor: bool,
}

impl<'a> ServedSite<'a> {
    /// `sources` may hold the host's redirects.
    pub(crate) fn new(site: &'a Site, url: Option<&SiteUrl>, sources: &dyn Files) -> Self {
        Self::with_guess(site, url, sources, None)
    }

    /// Serves the head of a comparison. The head's links may be the broken ones, so the base's links are the better
    /// sign of where the site is served.
    pub(crate) fn after(base: &Self, site: &'a Site, url: Option<&SiteUrl>, sources: &dyn Files) -> Self {
        Self { base: Some(base.site), ..Self::with_guess(site, url, sources, base.root_path()) }
    }

    fn with_guess(site: &'a Site, url: Option<&SiteUrl>, sources: &dyn Files, guess: Option<&str>) -> Self {
        let mut pages = site.pages();
        let url = url.cloned().or_else(|| root::own_url(site, &pages));
        if url.as_ref().is_some_and(|url| root::has_stray_error_page(site, &pages, url)) {
            pages.retain(|(path, _)| *path != ERROR_PAGE);
        }
        let root = root::stated_path(site, &pages, url.as_ref())
            .or_else(|| guess.map(String::from))
            .or_else(|| root::guessed_path(site, &pages));
        let rules = host::rules(site, url.as_ref(), root.as_deref().unwrap_or("/"), sources);
        // A site that is built for `/` may yet be published beside others, which its links reach by climbing.
        let certain = root.as_deref().filter(|path| *path != "/" || url.is_some());
        Self { site, base: None, pages, root: root::stand_in(certain), url, root_path: root, rules }
    }

    /// The address that a site gives for itself.
    pub(crate) fn own_url(site: &Site) -> Option<SiteUrl> {
        root::own_url(site, &site.pages())
    }

    /// The path of the site's root on its server, with a slash at either end.
    pub(super) fn root_path(&self) -> Option<&str> {
        self.root_path.as_deref()
    }

    /// The URL from which the links in a file start.
    pub(super) fn base_of(&self, file: &str) -> Url {
        let own = self.root.of_page(file);
        let base = self.site.page(file).and_then(|page| self.join(&own, page.base.as_deref()?));
        base.unwrap_or(own)
    }

    /// The same as an address, unless it is outside the site.
    pub(super) fn address_of_base(&self, file: &str) -> Option<Address> {
        self.root.address_of(&self.base_of(file))
    }

    pub(super) fn target(&self, base: &Url, link: &str) -> Request {
        let Some(url) = self.join(base, link) else { return Request::OtherSite };
        if let Some(address) = self.root.address_of(&url).or_else(|| self.url.as_ref()?.address_of(&url)) {
            let is_relative = !link.starts_with('/') && !link.contains("://");
            return if !is_relative && self.is_in_other_version(&address) {
                Request::OtherSite
            } else {
                Request::Inside(address)
            };
        }
        let path = percent_decoded(url.path().trim_start_matches('/'));
        let address = Address::new(self.without_end_of_root(&path), url.fragment().map(percent_decoded).as_deref());
        // The server's front page is seldom meant to be the site's.
        let mut versions = [self.site].into_iter().chain(self.base);
        let is_below_root = versions.any(|site| site.file_for(&address).is_some_and(|file| file != "index.html"));
        let is_same_server = self.root_path() == Some(self.root.url().path()) && url.host() == self.root.url().host();
        if is_same_server && is_below_root { Request::AboveRoot(address) } else { Request::OtherSite }
    }

    /// In a site at `/kiln/book/`, a link to `/book/a.html` leaves out only a part of the site's path.
    fn without_end_of_root<'p>(&self, path: &'p str) -> &'p str {
        if self.site.file_for(&Address::new(path, None)).is_some() {
            return path;
        }
        let root = self.root_path().unwrap_or_default().trim_start_matches('/');
        let mut ends =
            root.match_indices('/').filter_map(|(slash, _)| root.get(slash + 1..)).filter(|end| !end.is_empty());
        ends.find_map(|end| path.strip_prefix(end)).unwrap_or(path)
    }

    pub(super) fn follow(&self, address: &Address) -> Arrival<'a> {
        let mut address = address.clone();
        let mut is_anchor_dropped = false;
        for _ in 0..=limits::REDIRECTS {
            let file = self.site.file_for(&address);
            let next = match self.step(&address, file) {
                RedirectStep::End(Existence::Yes) if is_anchor_dropped => {
                    return Arrival {
                        loses_anchor: true,
                        ..Arrival::new(address, file, Existence::No(Missing::Anchor))
                    };
                }
                RedirectStep::End(existence) => return Arrival::new(address, file, existence),
                RedirectStep::Doubtful(doubt) => {
                    return Arrival { doubt: Some(doubt), ..Arrival::new(address, file, Existence::Unknown) };
                }
                RedirectStep::ByHost(next) => next,
                RedirectStep::ByPage { link, anchor } => {
                    match anchor {
                        Carried::Kept => {}
                        Carried::Dropped => is_anchor_dropped |= address.required_id().is_some(),
                        Carried::Replaced => address.anchor = None,
                    }
                    match self.target(&self.base_of(file.unwrap_or(&address.page)), link) {
                        Request::Inside(next) => next,
                        _ => return Arrival::new(address, file, Existence::Unknown),
                    }
                }
            };
            is_anchor_dropped &= next.anchor.is_none();
            address = Address { anchor: next.anchor.or(address.anchor), page: next.page };
        }
        Arrival { is_endless: true, ..Arrival::new(address, None, Existence::No(Missing::Page)) }
    }

    /// The destinations in `_redirects` that are addresses rather than patterns.
    pub(super) fn redirect_destinations(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        redirects::destinations(self.site.redirects())
    }

    /// A site's address may leave its version out. A folder that is named like a version, and that the site does not
    /// have, is then a version that is published beside this one.
    fn is_in_other_version(&self, address: &Address) -> bool {
        if !is_other_version(address) || self.site.file_for(address).is_some() {
            return false;
        }
        let first = address.page.split('/').next().unwrap_or_default();
        ![self.site].into_iter().chain(self.base).any(|site| site.has_top_level(first))
    }

    fn join(&self, base: &Url, link: &str) -> Option<Url> {
        let is_at_top = self.root_path() == Some("/") && base.host() == self.root.url().host();
        match link.strip_prefix('/').filter(|rest| is_at_top && !rest.starts_with('/')) {
            Some(from_root) => self.root.url().join(&format!("./{from_root}")).ok(),
            None => base.join(link).ok(),
        }
    }

    fn step(&self, address: &Address, file: Option<&str>) -> RedirectStep<'a> {
        if file.is_none() && self.site.is_unread(address) {
            return RedirectStep::End(Existence::Unknown);
        }
        let has_file = |page: &str| self.site.file_for(&Address::new(page, None)).is_some();
        match (self.rules.answer(&address.page, &has_file), file) {
            (HostAnswer::Redirect(next), _) => RedirectStep::ByHost(next),
            (HostAnswer::Elsewhere, _) => RedirectStep::End(Existence::Unknown),
            (HostAnswer::Doubtful(doubt), _) => RedirectStep::Doubtful(doubt),
            (HostAnswer::NoRule, None) => RedirectStep::End(Existence::No(Missing::Page)),
            (HostAnswer::NoRule, Some(file)) => self.step_in_file(address, file),
        }
    }

    fn step_in_file(&self, address: &Address, file: &str) -> RedirectStep<'a> {
        // A fragment of a PDF or a picture is read by the viewer, and is not checked.
        let Some(page) = self.site.page(file) else { return RedirectStep::End(Existence::Yes) };
        let id = address.required_id();
        if id.is_some_and(|id| page.has_id(id)) {
            return RedirectStep::End(Existence::Yes);
        }
        if let Some(link) = id.and_then(|id| page.anchor_redirects.get(&format!("#{id}"))) {
            return RedirectStep::ByPage { link, anchor: Carried::Replaced };
        }
        match (&page.refresh, id) {
            (Some(link), _) if page.reads_anchor => RedirectStep::ByPage { link, anchor: Carried::Kept },
            (Some(link), _) => RedirectStep::ByPage { link, anchor: Carried::Dropped },
            (None, None) => RedirectStep::End(Existence::Yes),
            (None, Some(id)) if page.is_drawn_by_script || is_for_script(id) && !self.base_has_id(file, id) => {
                RedirectStep::End(Existence::Unknown)
            }
            (None, Some(_)) => RedirectStep::End(Existence::No(Missing::Anchor)),
        }
    }

    /// Whether the base's page has the id. If so, the anchor is a real id, even if it looks like a script's route.
    fn base_has_id(&self, file: &str, id: &str) -> bool {
        self.base.and_then(|base| base.page(file)).is_some_and(|page| page.has_id(id))
    }
}

impl<'a> Arrival<'a> {
    fn new(address: Address, file: Option<&'a str>, existence: Existence) -> Self {
        Self { address, file, existence, is_endless: false, doubt: None, loses_anchor: false }
    }
}

enum RedirectStep<'a> {
    End(Existence),
    Doubtful(String),
    ByHost(Address),
    ByPage { link: &'a str, anchor: Carried },
}

/// What becomes of the anchor when a page redirects.
enum Carried {
    Kept,
    Dropped,
    /// The page redirects that very anchor, so the destination says all.
    Replaced,
}

impl Addresses for ServedSite<'_> {
    fn has(&self, address: &Address) -> Existence {
        self.follow(address).existence
    }
}

/// A range of lines, or a state that a script reads: `10-20`, `L10-L20`, `tab=linux`, `tag/pets`.
fn is_for_script(id: &str) -> bool {
    id.contains(['=', '/']) || regex!(r"^L?[0-9]+-L?[0-9]+$").is_match(id)
}
