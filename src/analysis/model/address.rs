//! Addresses within a published site, and the question whether one exists.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, ensure};
use url::Url;

use crate::analysis::text::{paths, percent_decoded};

/// A place in a site, percent-decoded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address {
    /// From the site's root, with no slash in front: `guide/setup.html`, `guide/setup/`, or nothing for the front page.
    pub(crate) page: String,
    pub(crate) anchor: Option<String>,
}

/// Whether an address exists, after redirects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existence {
    Yes,
    No(Missing),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Missing {
    Page,
    /// The page exists.
    Anchor,
}

/// One version of a site, as its sources, its built folder or its server show it.
pub(crate) trait Addresses {
    fn has(&self, address: &Address) -> Existence;
}

/// Answers that were gathered beforehand.
impl Addresses for HashMap<Address, Existence> {
    fn has(&self, address: &Address) -> Existence {
        self.get(address).copied().unwrap_or(Existence::Unknown)
    }
}

/// Where a site is published. Its path ends in a slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SiteUrl(Url);

impl Address {
    /// An empty anchor is none.
    pub(crate) fn new(page: impl Into<String>, anchor: Option<&str>) -> Self {
        Self { page: page.into(), anchor: anchor.filter(|anchor| !anchor.is_empty()).map(String::from) }
    }

    /// The file that a link in the file `holder` names, as GitHub reads the link. A slash in front starts at the top
    /// of the repository. A path above the top starts with `../`.
    pub(crate) fn in_repository(holder: &str, url: &str) -> Self {
        let Self { page, anchor } = Self::parse(url);
        if page.is_empty() {
            return Self { page: holder.to_owned(), anchor };
        }
        let start = if page.starts_with('/') { "" } else { paths::folder(holder) };
        Self { page: paths::join(start, &page), anchor }
    }

    /// The address of a link that counts from the site's root. A last slash is kept.
    pub(crate) fn from_root(url: &str) -> Self {
        let Self { page, anchor } = Self::parse(url);
        let path = paths::join("", &page);
        let slash = if page.ends_with('/') && !path.is_empty() { "/" } else { "" };
        Self { page: format!("{path}{slash}"), anchor }
    }

    /// The decoded path and anchor of a link, without its query.
    fn parse(url: &str) -> Self {
        let anchor = url.split_once('#').map(|(_, anchor)| percent_decoded(anchor));
        Self::new(percent_decoded(paths::without_fragment(url)), anchor.as_deref())
    }

    /// The address by which readers know a file: `guide/` for `guide/index.html`.
    pub(crate) fn of_file(file: &str) -> Self {
        Self::new(Self::new(file, None).to_string(), None)
    }

    /// The anchor, unless a browser or a script handles it with no such id in the page: `#top`, `#/route`, `#:~:text=…`.
    pub(crate) fn required_id(&self) -> Option<&str> {
        let anchor = self.anchor.as_deref()?.split(":~:").next()?;
        let is_free = anchor.is_empty() || anchor.eq_ignore_ascii_case("top") || anchor.starts_with(['/', '!']);
        (!is_free).then_some(anchor)
    }

    /// The files that may serve the page, in order: `a` is served by `a`, `a.html` or `a/index.html`.
    pub(crate) fn files(&self) -> Vec<String> {
        let page = &self.page;
        if page.is_empty() || page.ends_with('/') {
            return vec![format!("{page}index.html")];
        }
        vec![page.clone(), format!("{page}.html"), format!("{page}/index.html")]
    }
}

/// As reports spell it: without `index.html`.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folder = self.page.strip_suffix("index.html").filter(|folder| folder.is_empty() || folder.ends_with('/'));
        formatter.write_str(folder.unwrap_or(&self.page))?;
        self.anchor.iter().try_for_each(|anchor| write!(formatter, "#{anchor}"))
    }
}

impl SiteUrl {
    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    /// `None` for a URL of another site. `http` and `https` are the same site.
    pub(crate) fn address_of(&self, url: &Url) -> Option<Address> {
        let is_same_host = is_web(url) && url.host_str() == self.0.host_str() && url.port() == self.0.port();
        let (path, root) = (percent_decoded(url.path()), percent_decoded(self.0.path()));
        let page = path.strip_prefix(&*root).or_else(|| (root.strip_suffix('/') == Some(&path)).then_some(""))?;
        is_same_host.then(|| Address::new(page, url.fragment().map(percent_decoded).as_deref()))
    }

    /// The URL of a page, which is never outside the site's origin.
    pub(crate) fn of_page(&self, page: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{}", self.0.path(), page.replace('%', "%25")));
        url
    }
}

impl FromStr for SiteUrl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        const EXPECTED: &str = "expected the site's full address, such as https://docs.example.org/widget/";
        let mut url = Url::parse(text).context(EXPECTED)?;
        ensure!(is_web(&url), EXPECTED);
        let root = url.path().trim_end_matches("index.html").trim_end_matches('/');
        url.set_path(&format!("{root}/"));
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self(url))
    }
}

/// What all spellings of a page share: `/guide/setup.html` and `guide/setup/index.html` are `guide/setup`.
pub(crate) fn stem(page: &str) -> &str {
    let page = page.trim_end_matches(".html");
    let folder = page.strip_suffix("index").filter(|folder| folder.is_empty() || folder.ends_with('/'));
    folder.unwrap_or(page).trim_matches('/')
}

fn is_web(url: &Url) -> bool {
    ["http", "https"].contains(&url.scheme())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(url: &str) -> Option<String> {
        let site: SiteUrl = "https://docs.example.org/en/latest".parse().unwrap();
        site.address_of(&url.parse().unwrap()).map(|address| address.to_string())
    }

    #[test]
    fn a_url_below_the_site_is_an_address() {
        assert_eq!(address("http://DOCS.example.org/en/latest/a%20b.html?x=1#c%C3%A9").unwrap(), "a b.html#cé");
        assert_eq!(address("https://docs.example.org/en/latest/guide/index.html#").unwrap(), "guide/");
        assert_eq!(address("https://docs.example.org/en/latest").unwrap(), "");
    }

    #[test]
    fn another_version_host_or_port_is_another_site() {
        for url in ["docs.example.org/en/latest-2/", "example.org/en/latest/", "docs.example.org:8000/en/latest/"] {
            assert_eq!(address(&format!("https://{url}")), None, "{url}");
        }
    }
}
