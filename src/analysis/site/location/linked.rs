//! The addresses of the docs as the project's own links show them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use url::Url;

use crate::analysis::language::written::Markup;
use crate::analysis::model::address::{Address, SiteUrl, stem};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};

/// One page in common may be chance, since many sites have an `install` or an `api`.
const MIN_PAGES: usize = 2;
/// An address that does not hold the repository's name takes more proof.
const MIN_PAGES_WITHOUT_NAME: usize = 5;

/// Each URL is tried against each folder on its host, so their numbers are limited.
const MAX_URLS_OF_HOST: usize = 200;
const MAX_DEPTH: usize = 4;

/// The addresses below which most linked pages are pages of this site. The best comes first.
///
/// `repository` is `OWNER/NAME`. `has_file` says whether the site has a file, such as `guide/index.html`.
pub(super) fn urls(
    repository: &str,
    files: &dyn Files,
    has_file: &dyn Fn(&str) -> bool,
    may_be_root: &dyn Fn(&str) -> bool,
) -> Vec<SiteUrl> {
    let has_page = |address: &Address| address.files().iter().any(|file| has_file(file));
    // GitHub Pages keeps this address for the repository, so a single link is enough there.
    let on_github = repository.split_once('/').map(|(owner, name)| format!("https://{owner}.github.io/{name}/"));

    let mut ranked = Vec::new();
    for urls in urls_by_host(files).into_values() {
        let urls: BTreeSet<_> = urls.into_iter().filter_map(|url| Url::parse(url).ok()).collect();
        for text in possible_roots(&urls).into_iter().filter(|text| may_be_root(text)) {
            let has_name = holds_name(&text, paths::file_name(repository));
            let is_on_github = on_github.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&text));
            let needed = match is_on_github {
                true => 1,
                false if has_name => MIN_PAGES,
                false => MIN_PAGES_WITHOUT_NAME,
            };
            let Some(root) = text.parse::<SiteUrl>().ok().filter(|_| urls.len() >= needed) else { continue };
            let below = urls.iter().filter_map(|url| root.address_of(url)).filter(|address| !address.page.is_empty());
            let (found, missing): (Vec<_>, Vec<_>) = below.partition(has_page);
            // One page has several spellings.
            let pages: BTreeSet<_> = found.iter().map(|address| stem(&address.page)).collect();
            // Another tool may fill one folder beside the site, and any number of links may lead there.
            let missing: BTreeSet<_> = missing.iter().map(|address| address.page.split('/').next()).collect();
            let is_only_front_page = is_on_github && found.is_empty() && missing.is_empty();
            // Old posts and release notes keep dead links, so with both kinds of proof a simple majority is enough.
            let found_per_missing = if has_name && pages.len() >= MIN_PAGES_WITHOUT_NAME { 1 } else { 2 };
            if is_only_front_page || pages.len() >= needed && found.len() > found_per_missing * missing.len() {
                ranked.push(((has_name, found.len()), root));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| Reverse(*rank));
    ranked.into_iter().map(|(_, root)| root).collect()
}

/// The URLs in Markdown and reST files, without their anchors.
fn urls_by_host(files: &dyn Files) -> BTreeMap<&str, BTreeSet<&str>> {
    let texts = files.paths().iter().filter(|path| Markup::of(path).is_some()).filter_map(|path| files.text(path));
    let written = texts.flat_map(|text| regex!(r#"https?://[\w.-]+/[\w./%-]*[\w/]"#).find_iter(text));
    let mut by_host: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for url in written.map(|found| found.as_str()) {
        let urls = by_host.entry(url.split('/').nth(2).unwrap_or_default()).or_default();
        if urls.len() < MAX_URLS_OF_HOST {
            urls.insert(url);
        }
    }
    // These hosts show the repository's files, its packages or their API, and never the site that the build makes.
    let other_hosts =
        regex!(r"(?:^|\.)(?:github(?:usercontent)?\.com|gitlab\.com|docs\.rs|pkg\.go\.dev|web\.archive\.org)$");
    by_host.retain(|host, _| !other_hosts.is_match(host));
    by_host
}

/// The folders of the URLs. A numbered version is another site.
fn possible_roots(urls: &BTreeSet<Url>) -> BTreeSet<String> {
    let mut roots = BTreeSet::new();
    for url in urls {
        for (slash, _) in url.path().match_indices('/').take(MAX_DEPTH) {
            let path = url.path().get(..=slash).unwrap_or_default();
            if !regex!(r"/v?[0-9][\w.]*/").is_match(path) {
                roots.insert(format!("https://{}{path}", url.host_str().unwrap_or_default()));
            }
        }
    }
    roots
}

/// Whether a part of the host or a folder is the name. `kiln-extras.example.org` is another project than `kiln`.
pub(super) fn holds_name(url: &str, name: &str) -> bool {
    let name = name.split('.').next().unwrap_or(name);
    let letters = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
    let name = letters(name);
    url.split(['/', '.']).any(|part| part.len() >= name.len() && letters(part) == name)
}
