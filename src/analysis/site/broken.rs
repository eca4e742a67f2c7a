//! The links of a site that lead nowhere.

use foldhash::HashMap;
use url::Url;

use super::index::{Page, REDIRECTS_FILE};
use super::served::{Arrival, ERROR_PAGE, Request, ServedSite};
use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::text::percent_decoded;

/// All the links on one page that are spelled alike.
#[derive(Debug)]
pub(crate) struct BrokenLink<'a> {
    /// The page's file.
    pub(crate) page: &'a str,
    pub(crate) href: &'a str,
    pub(crate) count: usize,
    pub(crate) target: Address,
    pub(crate) fault: LinkFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkFault {
    NoPage,
    NoAnchor,
    /// The page has the anchor, but a redirect on the way drops it.
    AnchorDropped,
    /// The target exists, but the link leaves out the site's path on its server.
    AboveRoot,
    /// The link leaves out that path too, and only the base has the target.
    NoPageAboveRoot,
    EndlessRedirects,
    /// The site has no such page, but a redirect rule that is not understood may answer.
    DoubtfulRedirect,
}

/// What is known of a link apart from its anchor. The pages of a folder share most of these.
struct Resolved<'a> {
    address: Option<Address>,
    page: Option<&'a Page>,
    is_redirected: bool,
    fault: Option<LinkFault>,
}

impl<'a> ServedSite<'a> {
    /// Sorted by page and spelling.
    pub(super) fn broken_links(&self) -> Vec<BrokenLink<'a>> {
        let mut broken = Vec::new();
        let mut by_folder: HashMap<String, HashMap<&str, Resolved<'a>>> = HashMap::default();
        let mut check = |file: &'a str, links: &mut dyn Iterator<Item = &'a str>| {
            let base = self.base_of(file);
            let folder = base.as_str().trim_end_matches(|character| character != '/');
            by_folder.retain(|open, _| folder.starts_with(open));
            let (in_folder, mut in_page) = (by_folder.entry(folder.to_owned()).or_default(), HashMap::default());
            let faulty = links.filter_map(|href| {
                let (path, anchor) = split_at_anchor(href).unwrap_or((href, ""));
                let known = if path.is_empty() || path.starts_with('?') { &mut in_page } else { &mut *in_folder };
                let (target, fault) =
                    self.fault(known.entry(path).or_insert_with(|| self.resolve(&base, path)), anchor)?;
                Some(BrokenLink { page: file, href, count: 1, target, fault })
            });
            broken.extend(counted(faulty.collect()));
        };
        for &(file, page) in self.pages.iter().filter(|(file, page)| !self.is_copy(file, page)) {
            // On an error page, `<base>` sends the theme's links beside the headings to the front page.
            let has_stray_anchors = file == ERROR_PAGE && page.base.is_some();
            check(file, &mut page.links().filter(|href| !has_stray_anchors || !href.starts_with('#')));
        }
        check(REDIRECTS_FILE, &mut self.redirect_destinations());
        broken.sort_by_key(|link| link.page);
        broken
    }

    /// Where a link on a page arrives, if it works.
    pub(super) fn working_target(&self, file: &str, href: &str) -> Option<Address> {
        let Request::Inside(address) = self.target(&self.base_of(file), href) else { return None };
        (self.follow(&address).existence == Existence::Yes).then_some(address)
    }

    /// Whether a page only repeats others, with links that no author wrote so: all chapters for printing, or the
    /// first one as the front page.
    pub(super) fn is_copy(&self, file: &str, page: &Page) -> bool {
        // An author may name a page `print` too, but not a folder `_print`.
        let is_for_print = file
            .split('/')
            .any(|part| part == "_print" || ["print.html", "print_page"].contains(&part) && page.top_headings > 1);
        let is_original = |&(other_file, other): &(&str, &Page)| {
            other_file != file && other.title == page.title && other.has_same_anchors(page)
        };
        is_for_print
            || file == "index.html" && page.top_headings > 0 && page.has_ids() && self.pages.iter().any(is_original)
    }

    fn resolve(&self, base: &Url, path: &str) -> Resolved<'a> {
        match self.target(base, path) {
            Request::Inside(address) => {
                let arrival = self.follow(&address);
                let fault = LinkFault::of(&arrival);
                // The page's ids settle an anchor only if no redirect on the way can drop the anchor.
                let page = arrival.file.and_then(|file| self.site.page(file));
                let is_redirected = arrival.address != address;
                Resolved { address: Some(address), page, is_redirected, fault }
            }
            Request::AboveRoot(address) => {
                let fault = self.site.file_for(&address).map_or(LinkFault::NoPageAboveRoot, |_| LinkFault::AboveRoot);
                Resolved { address: Some(address), page: None, is_redirected: false, fault: Some(fault) }
            }
            Request::OtherSite => Resolved { address: None, page: None, is_redirected: false, fault: None },
        }
    }

    fn fault(&self, resolved: &Resolved<'_>, anchor: &str) -> Option<(Address, LinkFault)> {
        let anchor = percent_decoded(anchor);
        if resolved.fault.is_none()
            && (anchor.is_empty() || (resolved.page?.has_id(&anchor) && !resolved.is_redirected))
        {
            return None;
        }
        let target = Address::new(&resolved.address.as_ref()?.page, Some(&anchor));
        let fault = resolved.fault.or_else(|| {
            let arrival = self.follow(&target);
            LinkFault::of(&arrival)
        })?;
        Some((target, fault))
    }
}

impl LinkFault {
    fn of(arrival: &Arrival<'_>) -> Option<Self> {
        match arrival.existence {
            Existence::Unknown if arrival.doubt.is_some() => Some(Self::DoubtfulRedirect),
            Existence::No(_) if arrival.is_endless => Some(Self::EndlessRedirects),
            Existence::No(_) if arrival.loses_anchor => Some(Self::AnchorDropped),
            Existence::No(Missing::Page) => Some(Self::NoPage),
            Existence::No(Missing::Anchor) => Some(Self::NoAnchor),
            Existence::Yes | Existence::Unknown => None,
        }
    }
}

/// As `split_once`, which is slower on short texts.
fn split_at_anchor(href: &str) -> Option<(&str, &str)> {
    let position = memchr::memchr(b'#', href.as_bytes())?;
    href.get(..position).zip(href.get(position + 1..))
}

fn counted(mut links: Vec<BrokenLink<'_>>) -> Vec<BrokenLink<'_>> {
    links.sort_unstable_by_key(|link| link.href);
    links.dedup_by(|repeat, first| {
        first.count += usize::from(repeat.href == first.href);
        repeat.href == first.href
    });
    links
}
