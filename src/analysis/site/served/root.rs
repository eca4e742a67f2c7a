//! Where a site is served. Its folder does not say, but its own links do.

use std::collections::BTreeMap;

use url::Url;

use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::site::index::{Page, Site};
use crate::analysis::text::percent_decoded;

pub(in crate::analysis::site) const ERROR_PAGE: &str = "404.html";

/// This many links are sampled to guess the site's root.
const ENOUGH: usize = 1000;

/// The path of the site's root on its server, with a slash at either end.
///
/// Style sheets come before `url`: a site that was built for another path is not broken all over.
pub(super) fn stated_path(site: &Site, pages: &[(&str, &Page)], url: Option<&SiteUrl>) -> Option<String> {
    let assets = pages.iter().filter_map(|(_, page)| page.asset_from_root.as_deref());
    let base = pages.iter().find(|(path, _)| *path == ERROR_PAGE).and_then(|(_, page)| base_from_root(page));
    let told_base = base.filter(|base| *base != "/").map(String::from);
    most_likely(site, assets).or(told_base).or_else(|| Some(url?.url().path().to_owned()))
}

/// Whether the error page was built for another path than `url`, in a site whose other pages work at any path.
///
/// An error page is shown at every address, so its links start at the server's root. A generator that is not told the
/// site's address takes that root for the site's. The page then says nothing about where the site is served.
pub(super) fn has_stray_error_page(site: &Site, pages: &[(&str, &Page)], url: &SiteUrl) -> bool {
    if site.page(ERROR_PAGE).and_then(base_from_root) == Some("/") {
        return url.url().path() != "/";
    }
    let mut from_root = pages.iter().filter(|(_, page)| page.asset_from_root.is_some());
    let is_only_error_page =
        from_root.next().is_some_and(|(path, _)| *path == ERROR_PAGE) && from_root.next().is_none();
    is_only_error_page && stated_path(site, pages, None).is_some_and(|path| path != url.url().path())
}

/// mdBook's error page names the site's path in `<base>`, and is told `/` by default.
fn base_from_root(page: &Page) -> Option<&str> {
    page.base.as_deref().filter(|base| base.starts_with('/') && !base.starts_with("//") && base.ends_with('/'))
}

/// The path of the site's root, guessed from the links that authors wrote.
pub(super) fn guessed_path(site: &Site, pages: &[(&str, &Page)]) -> Option<String> {
    let links = pages.iter().flat_map(|(_, page)| page.links());
    most_likely(site, links.filter(|link| link.starts_with('/') && !link.starts_with("//")))
}

/// The address that the site gives for itself, in its canonical links or its sitemap.
pub(super) fn own_url(site: &Site, pages: &[(&str, &Page)]) -> Option<SiteUrl> {
    let canonical = pages.iter().filter(|(_, page)| page.refresh.is_none()).filter_map(|(path, page)| {
        let url = page.canonical.as_deref()?;
        let address = Address::new(*path, None).to_string();
        [path, &*address, address.trim_end_matches(".html")].into_iter().find_map(|tail| url.strip_suffix(tail))
    });
    let listed = site.listed_url().map(|url| prefix(site, url).unwrap_or(url)).filter(|url| url.ends_with('/'));
    let url: SiteUrl = canonical.filter(|url| url.ends_with('/')).chain(listed).find_map(|url| url.parse().ok())?;
    // Every version of a manual may name the released one as canonical.
    Some(url).filter(|url| !url.url().path().contains("/stable/"))
}

/// A made-up address, against which a page's links resolve as they do in a browser.
pub(super) fn stand_in(path: Option<&str>) -> SiteUrl {
    let mut url = Url::parse("https://site.invalid").expect("the stand-in is a URL");
    // No link names this path, so one that starts from the root or climbs above it leaves the site.
    url.set_path(path.unwrap_or("/unknown/root/of/the/site/"));
    url.as_str().parse().expect("the stand-in is a site's address")
}

fn most_likely<'a>(site: &Site, links: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut votes: BTreeMap<_, usize> = BTreeMap::new();
    for root in links.take(ENOUGH).filter_map(|link| prefix(site, link)) {
        *votes.entry(root).or_default() += 1;
    }
    votes.into_iter().max_by_key(|(_, count)| *count).map(|(root, _)| root.to_owned())
}

/// The shortest front of a link without which it names a file: `/widget/` of `/widget/css/site.css`.
fn prefix<'a>(site: &Site, link: &'a str) -> Option<&'a str> {
    const DEEPEST: usize = 8;
    let path = link.split(['?', '#']).next()?;
    let mut cuts = path.match_indices('/').take(DEEPEST).map(|(slash, _)| path.split_at(slash + 1));
    let names_file = |rest: &str| site.file_for(&Address::new(percent_decoded(rest), None)).is_some();
    cuts.find(|(_, rest)| !["", "index.html"].contains(rest) && names_file(rest)).map(|(front, _)| front)
}
