//! Which file a route comes from. The settings may be unreadable, so a route that they explain only in part counts too.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::settings::{ContentFolder, ContentKind, DocusaurusSettings, FILE_NAMES};
use crate::analysis::language::{FrontMatter, without_sort_numbers};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::text::regex;

/// This limit bounds the work, since each site is tried against every file. No real repository has so many sites.
const MAX_SITES: usize = 50;

pub(super) struct DocusaurusSite<'a> {
    pub(super) configuration: &'a str,
    pub(super) folder: &'a str,
    /// Without a slash at either end, like every route here. `None` where the configuration computes it.
    base_url: Option<String>,
    /// The locale that the run at hand built.
    locale: Option<String>,
    /// The pages, keyed by their route below their plugin's route.
    pages: HashMap<String, Vec<SourcePage<'a>>>,
    pub(super) settings: DocusaurusSettings,
}

struct SourcePage<'a> {
    path: &'a str,
    /// The route of its plugin's folder.
    mount: String,
    locale: Option<&'a str>,
}

/// A file that may be a route's source.
pub(super) struct RouteSource<'a> {
    pub(super) path: &'a str,
    /// The settings account for the whole route.
    pub(super) is_exact: bool,
    /// How much of the route is accounted for.
    pub(super) fit: usize,
}

impl<'a> DocusaurusSite<'a> {
    pub(super) fn all(files: &'a dyn Files) -> impl Iterator<Item = Self> {
        let configurations = FILE_NAMES.iter().flat_map(|name| files.ending_with(name));
        configurations.take(MAX_SITES).map(|configuration| Self::at(configuration, files))
    }

    fn at(configuration: &'a str, files: &'a dyn Files) -> Self {
        let settings = DocusaurusSettings::read(configuration, files);
        let mut pages: HashMap<_, Vec<_>> = HashMap::new();
        for &path in files.paths() {
            let Some(content) = content_of(&settings, path) else { continue };
            let page = SourcePage { path, mount: content.folder.mount.clone(), locale: content.locale };
            pages.entry(content.route(files.text(path).unwrap_or_default())).or_default().push(page);
        }
        let base_url = settings.base_url().map(String::from);
        Self { configuration, folder: paths::folder(configuration), base_url, locale: None, pages, settings }
    }

    /// The site as one run built it. If the configuration does not show the base URL, it is guessed from the run's
    /// routes: the common prefix whose removal matches the most known pages wins, and the shortest wins a tie.
    pub(super) fn for_run(mut self, locale: Option<&str>, routes: &[&str]) -> Self {
        /// More folders than a real base URL has.
        const MAX_BASE_URL_FOLDERS: usize = 4;
        self.locale = locale.map(String::from);
        let begins_all =
            |base: &&str| routes.iter().all(|route| without_front(base, route.trim_matches('/')).is_some());
        if self.base_url.as_deref().filter(begins_all).is_some() {
            return self;
        }
        let first = routes.first().map_or("", |route| route.trim_matches('/'));
        let beginnings = first.match_indices('/').filter_map(|(end, _)| first.get(..end)).take(MAX_BASE_URL_FOLDERS);
        let known_below = |base: &&str| {
            let local = routes.iter().filter_map(|route| below(base, route.trim_matches('/')));
            local.filter(|route| self.candidates_for_local(route).iter().any(|page| page.is_exact)).count()
        };
        let base_url = [""].into_iter().chain(beginnings).filter(begins_all).min_by_key(|it| Reverse(known_below(it)));
        Self { base_url: base_url.map(String::from), ..self }
    }

    pub(super) fn is_page(&self, path: &'a str) -> bool {
        content_of(&self.settings, path).is_some()
    }

    /// The route from the site's own top.
    pub(super) fn local<'r>(&self, route: &'r str) -> &'r str {
        let route = route.trim_matches('/');
        self.base_url.as_deref().and_then(|base| without_front(base, route)).unwrap_or(route)
    }

    pub(super) fn candidates(&self, route: &str) -> Vec<RouteSource<'a>> {
        if route.ends_with("/404.html") { Vec::new() } else { self.candidates_for_local(self.local(route)) }
    }

    fn candidates_for_local(&self, route: &str) -> Vec<RouteSource<'a>> {
        /// More than a real site has versions and languages of one page.
        const MAX_CANDIDATES: usize = 500;
        /// Deeper than any real route.
        const MAX_ROUTE_DEPTH: usize = 40;
        let route = route.strip_suffix(".html").unwrap_or(route);
        let mut candidates = Vec::new();
        for tail in paths::tails(route).take(MAX_ROUTE_DEPTH).chain([""]) {
            let front = route.strip_suffix(tail).unwrap_or_default().trim_end_matches('/');
            let pages = self.pages.get(tail).into_iter().flatten().take(MAX_CANDIDATES);
            let (translations, mut originals): (Vec<_>, Vec<_>) = pages
                .filter_map(|page| Some((page, self.without_locale(front, page)?)))
                .partition(|(page, _)| page.locale.is_some());
            // A locale shows an original only where it has no translation.
            originals.retain(|(original, _)| translations.iter().all(|(page, _)| page.mount != original.mount));
            candidates.extend(translations.into_iter().chain(originals).map(|(page, front)| {
                let mount = (page.mount.is_empty() || paths::ends_with(front, &page.mount)).then_some(page.mount.len());
                let fit = tail.len() + mount.unwrap_or(0) + page.locale.map_or(0, str::len);
                RouteSource { path: page.path, is_exact: mount == Some(front.len()), fit }
            }));
        }
        candidates
    }

    /// `None` if the page is a translation for another locale. A locale that is built alone is not in its routes.
    fn without_locale<'r>(&self, front: &'r str, page: &SourcePage<'_>) -> Option<&'r str> {
        let Some(locale) = page.locale.or(self.locale.as_deref()) else { return Some(front) };
        without_front(locale, front).or((self.locale.as_deref() == Some(locale)).then_some(front))
    }
}

/// A page's place among the site's content.
pub(super) struct ContentPlace<'s, 'a> {
    pub(super) folder: &'s ContentFolder,
    pub(super) locale: Option<&'a str>,
    /// From the plugin's folder.
    file: &'a str,
}

/// `None` for a file that is no page.
pub(super) fn content_of<'s, 'a>(settings: &'s DocusaurusSettings, path: &'a str) -> Option<ContentPlace<'s, 'a>> {
    let extension = paths::extension(path).filter(|it| ["md", "mdx", "js", "jsx", "ts", "tsx"].contains(it))?;
    let translation = below(settings.folder(), path).and_then(|rest| below("i18n", rest)?.split_once('/'));
    let (folder, file) = settings.content.iter().find_map(|content| match translation {
        Some((_, rest)) => Some((content, below(&content.translations, rest)?)),
        None => Some((content, below(&content.folder, path)?)),
    })?;
    let is_page = folder.kind == ContentKind::Pages || extension.starts_with("md");
    let is_partial = file.split('/').any(|part| part.starts_with('_'));
    (is_page && !is_partial).then_some(ContentPlace { folder, locale: translation.map(|(locale, _)| locale), file })
}

impl ContentPlace<'_, '_> {
    /// The route below the plugin's own.
    pub(super) fn route(&self, text: &str) -> String {
        let file = match self.folder.kind {
            ContentKind::Blog => {
                regex!(r"^(.*?)([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})[-/]?").replace(self.file, "$2/$3/$4/$1")
            }
            _ if self.folder.drops_numbers => without_sort_numbers(self.file),
            _ => self.file.into(),
        };
        let (folder, name) = (paths::folder(&file), paths::without_extension(paths::file_name(&file)));
        let is_doc = self.folder.kind == ContentKind::Docs;
        let is_index = name.eq_ignore_ascii_case("index")
            || is_doc && (name.eq_ignore_ascii_case("readme") || name.eq_ignore_ascii_case(paths::file_name(folder)));
        let settings = FrontMatter::of(text);
        match settings.text("slug").as_deref() {
            Some(slug) if slug.starts_with('/') || !is_doc => paths::join("", slug),
            Some(slug) => paths::join(folder, slug),
            None if is_index => folder.to_owned(),
            None if is_doc => paths::join(folder, settings.text("id").as_deref().unwrap_or(name)),
            None => paths::join(folder, name),
        }
    }
}

pub(super) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Like [`below`], but `route` may also equal `front`.
fn without_front<'a>(front: &str, route: &'a str) -> Option<&'a str> {
    if route == front { Some("") } else { below(front, route) }
}
