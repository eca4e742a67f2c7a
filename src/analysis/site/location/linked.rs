//! The address of the docs as the project's own links show it, where no setting gives the address.

use std::collections::{BTreeMap, BTreeSet};

use url::Url;

use crate::analysis::language::written::Markup;
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};

/// One page in common may be chance, since many sites have an `install` or an `api`.
const MIN_PAGES: usize = 2;

/// Each URL is tried against each of its folders, and then against each address, so both numbers are limited.
const MAX_URLS: usize = 500;
const MAX_DEPTH: usize = 4;

/// The address that holds the repository's name, and below which most linked pages are pages of this site.
///
/// `repository` is `OWNER/NAME`. `has_file` says whether the site has a file, such as `guide/index.html`.
pub(super) fn url(repository: &str, files: &dyn Files, has_file: &dyn Fn(&str) -> bool) -> Option<SiteUrl> {
    let urls = urls_with_name(paths::file_name(repository), files);
    let has_page = |address: &Address| address.files().iter().any(|file| has_file(file));
    // GitHub Pages keeps this address for the repository, so a single link to a page is enough there.
    let on_github = repository.split_once('/').map(|(owner, name)| format!("https://{owner}.github.io/{name}/"));

    let mut best: Option<(usize, SiteUrl)> = None;
    for (text, root) in possible_roots(&urls, paths::file_name(repository)) {
        let below = urls.iter().filter_map(|url| root.address_of(url)).filter(|address| !address.page.is_empty());
        let (found, missing): (Vec<_>, Vec<_>) = below.partition(has_page);
        let is_own = on_github.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&text));
        let is_enough = found.len() >= if is_own { 1 } else { MIN_PAGES } && found.len() > 2 * missing.len();
        if is_enough && best.as_ref().is_none_or(|(most, _)| found.len() > *most) {
            best = Some((found.len(), root));
        }
    }
    best.map(|(_, root)| root)
}

/// The URLs in Markdown and reST files that hold the name, without their anchors.
fn urls_with_name(name: &str, files: &dyn Files) -> BTreeSet<Url> {
    // These hosts show the repository's files, its packages or their API, and never the site that the build makes.
    let other_hosts =
        regex!(r"(?:^|\.)(?:github(?:usercontent)?\.com|gitlab\.com|docs\.rs|pkg\.go\.dev|web\.archive\.org)$");
    let texts = files.paths().iter().filter(|path| Markup::of(path).is_some()).filter_map(|path| files.text(path));
    let written = texts.flat_map(|text| regex!(r#"https?://[\w.-]+/[\w./%-]*[\w/]"#).find_iter(text));
    let mut urls = BTreeSet::new();
    for url in written.map(|found| found.as_str()).filter(|url| holds_name(url, name)) {
        if urls.len() == MAX_URLS {
            break;
        }
        urls.extend(Url::parse(url).ok().filter(|url| url.host_str().is_some_and(|host| !other_hosts.is_match(host))));
    }
    urls
}

/// The folders of the URLs that hold the name. A numbered version is another site.
fn possible_roots(urls: &BTreeSet<Url>, name: &str) -> BTreeMap<String, SiteUrl> {
    let mut roots = BTreeMap::new();
    for url in urls {
        for (slash, _) in url.path().match_indices('/').take(MAX_DEPTH) {
            let path = url.path().get(..=slash).unwrap_or_default();
            let root = format!("https://{}{path}", url.host_str().unwrap_or_default());
            if holds_name(&root, name)
                && !regex!(r"/v?[0-9][\w.]*/").is_match(path)
                && let Ok(parsed) = root.parse()
            {
                roots.insert(root, parsed);
            }
        }
    }
    roots
}

/// Whether a part of the host or a folder is the name. `kiln-extras.example.org` is another project than `kiln`.
fn holds_name(url: &str, name: &str) -> bool {
    let name = name.split('.').next().unwrap_or(name);
    let letters = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
    let name = letters(name);
    url.split(['/', '.']).any(|part| part.len() >= name.len() && letters(part) == name)
}
