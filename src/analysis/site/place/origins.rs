//! Which source file each page was made from, told by paths, front matter and titles, since the generator may be unknown.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::route::{self, letters};
use crate::analysis::language::FrontMatter;
use crate::analysis::model::address::stem;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::site::served::ServedSite;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::page_names;

/// Sources are looked up by at most this many parts at the end of their path.
const MAX_TAIL_LENGTH: usize = 3;
/// At most this many sources whose paths end like a page's path are considered for that page.
const MAX_CANDIDATES: usize = 100;

#[derive(Default)]
pub(crate) struct Origins<'a> {
    sources: HashMap<&'a str, &'a str>,
    pages: HashMap<&'a str, &'a str>,
    /// The folders of the repository that hold a copy of the site, each with its slash.
    built_folders: Vec<&'a str>,
}

/// What the settings of known generators say. Two sites in one repository may each have a source for an address.
#[derive(Default)]
pub(crate) struct KnownPages<'p> {
    /// By its source, the address of each page of the built site.
    pub(crate) addresses: HashMap<&'p str, &'p str>,
    pub(crate) of_other_sites: HashSet<&'p str>,
}

/// One address that a source may be published under.
struct Route<'a> {
    source: &'a str,
    parts: Vec<String>,
    /// The front matter states this address.
    is_declared: bool,
    /// The `de` of `setup.de.md` or `content.de/setup.md`.
    language: Option<String>,
    title: String,
}

struct PageCandidate<'r, 'a> {
    page: &'a str,
    route: &'r Route<'a>,
    /// What the route has in front of the page's address, if it accounts for all of that: `docs`, `content/en`.
    root: Option<&'r [String]>,
    shared_parts: usize,
    has_title: bool,
}

impl<'a> Origins<'a> {
    pub(crate) fn new(site: &ServedSite<'a>, files: &'a dyn Files, known: &KnownPages<'_>) -> Self {
        let mut origins = Self { built_folders: built_folders(site, files), ..Self::default() };
        let sources = files.paths().iter().filter(|path| route::may_be_page(path));
        let routes: Vec<_> = sources.flat_map(|path| routes(path, files)).collect();
        let mut candidates = candidates(site, &routes);
        let mut votes: HashMap<_, usize> = HashMap::new();
        for root in candidates.iter().filter(|it| it.shared_parts > 0).filter_map(|it| it.root) {
            *votes.entry(root).or_default() += 1;
        }
        let votes_of =
            |it: &PageCandidate<'_, '_>| it.root.and_then(|root| votes.get(root)).copied().unwrap_or_default();
        // A stray file may have the name of a generated page, so a source must lie under a root that many other sources
        // share.
        let enough = votes.values().max().map_or(0, |most| most.div_ceil(4));
        candidates.retain(|it| it.has_title || it.root.is_some() && (it.route.is_declared || votes_of(it) >= enough));
        candidates.sort_by_cached_key(|it| {
            let source = it.route.source;
            let is_expected = known.addresses.get(source).is_some_and(|address| stem(address) == stem(it.page));
            let belonging = (is_expected, !known.of_other_sites.contains(source));
            let is_own_name = route::parts(source).last() == route::parts(it.page).last();
            let likeness = (it.root.is_some(), it.shared_parts, it.route.is_declared, route::is_markup(source));
            let is_among_sources = votes_of(it) >= enough;
            (
                origins.is_built(source),
                Reverse((belonging, likeness, is_among_sources, it.has_title, is_own_name, votes_of(it))),
                source.len(),
            )
        });
        for PageCandidate { page, route, .. } in candidates {
            if !origins.sources.contains_key(page) && !origins.pages.contains_key(route.source) {
                origins.sources.insert(page, route.source);
                origins.pages.insert(route.source, page);
            }
        }
        origins
    }

    pub(crate) fn source_of(&self, page: &str) -> Option<&'a str> {
        self.sources.get(page).copied()
    }

    pub(crate) fn page_of(&self, source: &str) -> Option<&'a str> {
        self.pages.get(source).copied()
    }

    /// Whether a file of the repository is the build's output. In a site of plain HTML it is the source too.
    pub(crate) fn is_built(&self, path: &str) -> bool {
        self.built_folders.iter().any(|folder| path.starts_with(folder))
    }
}

fn built_folders<'a>(site: &ServedSite<'a>, files: &'a dyn Files) -> Vec<&'a str> {
    let Some((longest, _)) = site.pages.iter().max_by_key(|(page, _)| page.len()) else { return Vec::new() };
    let holds_most_pages = |folder: &&str| {
        let is_there = |page: &&(&str, _)| files.paths().binary_search(&&*format!("{folder}{}", page.0)).is_ok();
        !folder.is_empty() && site.pages.iter().filter(is_there).count() * 4 > site.pages.len() * 3
    };
    let copies = files.ending_with(longest).into_iter().take(MAX_CANDIDATES);
    copies.filter_map(|path| path.strip_suffix(longest)).filter(holds_most_pages).collect()
}

fn routes<'a>(source: &'a str, files: &dyn Files) -> Vec<Route<'a>> {
    let text = files.text(source).unwrap_or_default();
    // setup.de.md, content.pt-br/setup.md
    let suffix = regex!(r"\.([a-z]{2}(?:-[a-zA-Z]{2,4})?)([./])");
    let language = suffix.captures(source).map(|found| letters(&found[1]));
    let by_path = slugs(
        &page_names()
            .find_map(|names| (names.published_path)(source, files))
            .unwrap_or_else(|| suffix.replace(source, "$2").into()),
    );
    // "# Title", "= Title", or a title above its underline
    let heading = regex!(r"(?m)^[#=] +(.+)|^(\w.*)\n[=#*]{3}");
    let first_heading = || heading.captures(text)?.iter().skip(1).flatten().next().map(|title| title.as_str());
    let settings = FrontMatter::of(text);
    let title = letters(settings.text("title").as_deref().or_else(first_heading).unwrap_or_default());

    let beside = |name: &str| [&by_path[..by_path.len().saturating_sub(1)], &slugs(name)].concat();
    let declared = ["permalink", "url", "slug", "id"].into_iter().filter_map(|key| {
        let value = &settings.text(key)?;
        Some(if value.starts_with('/') || ["permalink", "url"].contains(&key) { slugs(value) } else { beside(value) })
    });
    let by_title = settings.text("title").as_deref().map(beside).filter(|parts| *parts != by_path);
    let all = declared
        .map(|parts| (parts, true))
        .chain(by_title.into_iter().chain([by_path.clone()]).map(|parts| (parts, false)));
    all.map(|(parts, is_declared)| Route {
        source,
        parts,
        is_declared,
        language: language.clone(),
        title: title.clone(),
    })
    .collect()
}

/// The parts of a path, without the dates and numbers that only sort files.
fn slugs(path: &str) -> Vec<String> {
    // 2026-01-31-news, 02_setup
    let sort_key = regex!(r"^[0-9][0-9-]*[-_. ]+(\p{L})");
    route::parts(path).iter().map(|part| letters(&sort_key.replace(part, "$1"))).collect()
}

fn candidates<'r, 'a>(site: &ServedSite<'a>, routes: &'r [Route<'a>]) -> Vec<PageCandidate<'r, 'a>> {
    let mut by_tail: HashMap<&[String], Vec<&Route<'a>>> = HashMap::new();
    for route in routes {
        let is_folder = route.parts.is_empty() || route::is_index(route.source);
        for length in usize::from(!is_folder)..=route.parts.len().min(MAX_TAIL_LENGTH) {
            by_tail.entry(&route.parts[route.parts.len() - length..]).or_default().push(route);
        }
    }
    by_tail.values_mut().for_each(|routes| routes.sort_by_key(|route| route.parts.len()));
    let pages = site.pages.iter().filter(|(file, page)| page.refresh.is_none() && !site.is_copy(file, page));
    let pages = pages.take_while(|_| !routes.is_empty()).flat_map(|&(file, page)| {
        let (parts, title) = (slugs(file), letters(&page.title));
        // The front page of a language, `de/`, may come from `_index.de.md`.
        let shortest = usize::from(parts.len() > 1 || !parts.is_empty() && paths::file_name(file) != "index.html");
        let mut tails =
            (shortest..=parts.len().min(MAX_TAIL_LENGTH)).rev().map(|length| &parts[parts.len() - length..]);
        let found = tails.find_map(|tail| by_tail.get(tail)).into_iter().flatten().take(MAX_CANDIDATES);
        found.filter_map(move |route| PageCandidate::new(file, &parts, &title, route))
    });
    pages.collect()
}

impl<'r, 'a> PageCandidate<'r, 'a> {
    fn new(page: &'a str, parts: &[String], title: &str, route: &'r Route<'a>) -> Option<Self> {
        let tail = parts.iter().rev().zip(route.parts.iter().rev()).take_while(|(a, b)| a == b).count();
        let (root, rest) = (&route.parts[..route.parts.len() - tail], &parts[..parts.len() - tail]);
        let is_named = |part: &&String| root.contains(part) || route.language.as_ref() == Some(part);
        let shared_parts = tail + rest.iter().filter(is_named).count();
        let has_title = !route.title.is_empty() && title.contains(&route.title);
        let root = (shared_parts == parts.len()).then_some(root);
        (root.is_some() || tail > 0).then_some(Self { page, route, root, shared_parts, has_title })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::model::lines::Head;
    use crate::analysis::repo::Tree;
    use crate::analysis::site::Site;
    use crate::analysis::testing::TextFiles;

    #[test]
    fn a_page_of_another_site_is_the_last_choice_for_a_source() {
        let (site, no_files) = (Site::of(&[("faq/index.html", "<h1>FAQ</h1>")]), Tree::<Head>::new(None, None));
        let served = ServedSite::new(&site, None, &no_files);
        let files = TextFiles::new(&[("old/questions.md", "---\npermalink: /faq/\n---\n"), ("new/faq.md", "# FAQ\n")]);
        let source_with = |known| Origins::new(&served, &files, &known).source_of("faq/index.html");
        assert_eq!(source_with(KnownPages::default()), Some("old/questions.md"));
        let of_other_sites = HashSet::from(["old/questions.md"]);
        assert_eq!(source_with(KnownPages { of_other_sites, ..KnownPages::default() }), Some("new/faq.md"));
    }
}
