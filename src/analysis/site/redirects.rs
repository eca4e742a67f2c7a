//! The old addresses that still answer, by the docs tool's redirects or by the host's.

use std::collections::HashMap;

use crate::analysis::model::address::SiteUrl;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::{Forward, redirected_from};

#[derive(Default)]
pub(crate) struct Redirects {
    /// From an old address, in any of its spellings, to the new one if that is known.
    exact: HashMap<String, Option<String>>,
    /// Sorted.
    prefixes: Vec<String>,
}

impl Redirects {
    pub(crate) fn new<'a>(own: impl Iterator<Item = &'a Forward>, files: &dyn Files, url: Option<&SiteUrl>) -> Self {
        let mut redirects = Self::default();
        let lists = files.paths().iter().filter(|path| lists_redirects(path)).filter_map(|path| files.text(path));
        for from in lists.flat_map(old_addresses) {
            // A host counts from the server's root.
            redirects.add(url.and_then(|url| from.strip_prefix(url.url().path())).unwrap_or(from), None);
        }
        own.for_each(|forward| redirects.add(&forward.from, forward.to.clone()));
        redirects.prefixes.sort();
        redirects
    }

    fn add(&mut self, from: &str, to: Option<String>) {
        // `/old/*`, `/old/:path*`, `/old/(.*)`. A rule for every address is a page for errors.
        match from.split_once(['*', ':', '(']) {
            Some((prefix, _)) => self.prefixes.extend(Some(stem(prefix).to_owned()).filter(|stem| !stem.is_empty())),
            None => drop(self.exact.insert(stem(from).to_owned(), to)),
        }
    }

    /// `Some(None)` for a redirect whose destination is not known.
    pub(crate) fn from(&self, page: &str) -> Option<Option<&str>> {
        let stem = stem(page);
        let is_prefix = |front: &str| self.prefixes.binary_search_by(|prefix| prefix.as_str().cmp(front)).is_ok();
        let has_prefix = || stem.char_indices().filter_map(|(end, _)| stem.get(..end)).chain([stem]).any(is_prefix);
        self.exact.get(stem).map(Option::as_deref).or_else(|| has_prefix().then_some(None))
    }
}

/// `_redirects`, `netlify.toml`, `vercel.json`, `docs/redirects.yml`
pub(crate) fn lists_redirects(path: &str) -> bool {
    let names = regex!(
        r"(?i)^(?:netlify\.toml|vercel\.json|firebase\.json|\.htaccess|_redirects|[\w.-]*redirects?\.(?:txt|json|ya?ml|toml|[cm]?js|ts|conf|map))$"
    );
    names.is_match(paths::file_name(path))
}

/// The values of keys such as `from`, or else the first address on each line.
fn old_addresses(list: &str) -> Vec<&str> {
    let keyed: Vec<_> = redirected_from(list).collect();
    if !keyed.is_empty() {
        return keyed;
    }
    let first =
        regex!(r#"(?m)^[ \t-]*(?:(?i:redirect\w*)(?: +\w+)? +|from\w*: +)?["'^]?([\w/][^\s"'$]*?)\$?["']?:?(?:\s|$)"#);
    first.captures_iter(list).map(|found| found.extract::<1>().1[0]).collect()
}

/// What all spellings of a page share: `/guide/setup.html` and `guide/setup/index.html` are `guide/setup`.
pub(crate) fn stem(page: &str) -> &str {
    let page = page.trim_end_matches(".html");
    page.strip_suffix("index")
        .filter(|folder| folder.is_empty() || folder.ends_with('/'))
        .unwrap_or(page)
        .trim_matches('/')
}
