//! Which file a route comes from. The configuration is a program, so its settings are read as hints, not as facts.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::SETTINGS;
use crate::analysis::language::{FrontMatter, without_sort_numbers};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::text::{group, regex};

/// More than a real repository has of sites, or a site of plugins. Each is tried against every file.
const MOST_SETTINGS: usize = 50;

pub(super) struct Site<'a> {
    pub(super) configuration: &'a str,
    pub(super) folder: &'a str,
    /// Without a slash at either end, like every route here. `None` where the configuration computes it.
    base_url: Option<String>,
    /// The locale that the run at hand built.
    locale: Option<String>,
    /// By their route below their plugin's.
    pages: HashMap<String, Vec<Page<'a>>>,
    pub(super) content_folders: Vec<String>,
}

struct Page<'a> {
    path: &'a str,
    /// The routes at which its plugin may stand.
    mounts: Vec<String>,
    locale: Option<&'a str>,
}

/// A file that may be a route's source.
pub(super) struct Candidate<'a> {
    pub(super) path: &'a str,
    /// The settings account for the whole route.
    pub(super) is_exact: bool,
    /// How much of the route is accounted for.
    pub(super) fit: usize,
}

impl<'a> Site<'a> {
    pub(super) fn all(files: &'a dyn Files) -> impl Iterator<Item = Self> {
        SETTINGS
            .iter()
            .flat_map(|name| files.ending_with(name))
            .take(MOST_SETTINGS)
            .map(|configuration| Self::at(configuration, files))
    }

    pub(super) fn at(configuration: &'a str, files: &'a dyn Files) -> Self {
        let folder = paths::folder(configuration);
        let settings = files.text(configuration).unwrap_or_default();
        let base_url = values(settings, "baseUrl").next().map(String::from);
        let named = ["docs", "blog", "src/pages", "versioned_docs", "i18n"].into_iter().chain(values(settings, "path"));
        let content_folders = named.map(|name| paths::join(folder, name)).collect();
        let mut site = Self { configuration, folder, base_url, locale: None, pages: HashMap::new(), content_folders };

        let mut routes: Vec<&str> = values(settings, "routeBasePath").collect();
        routes.dedup();
        let latest = site.latest_version(files);
        for &path in files.paths() {
            let Some(content) = site.content_of(path) else { continue };
            let route = content.route(files.text(path).unwrap_or_default());
            let page = Page { path, mounts: content.mounts(&routes, latest), locale: content.locale };
            site.pages.entry(route).or_default().push(page);
        }
        site
    }

    /// The site as one run built it. A base URL that the configuration does not show is taken from the run's routes:
    /// it is the shortest beginning of them all that leaves the most routes of known pages.
    pub(super) fn for_run(mut self, locale: Option<&str>, routes: &[&str]) -> Self {
        /// More folders than a real base URL has.
        const LONGEST: usize = 4;
        self.locale = locale.map(String::from);
        let begins_all =
            |base: &&str| routes.iter().all(|route| without_front(base, route.trim_matches('/')).is_some());
        if self.base_url.as_deref().filter(begins_all).is_some() {
            return self;
        }
        let first = routes.first().map_or("", |route| route.trim_matches('/'));
        let beginnings = first.match_indices('/').filter_map(|(end, _)| first.get(..end)).take(LONGEST);
        let known_below = |base: &&str| {
            let local = routes.iter().filter_map(|route| below(base, route.trim_matches('/')));
            local.filter(|route| self.candidates_for_local(route).iter().any(|page| page.is_exact)).count()
        };
        let base_url = [""].into_iter().chain(beginnings).filter(begins_all).min_by_key(|it| Reverse(known_below(it)));
        Self { base_url: base_url.map(String::from), ..self }
    }

    /// The version whose routes do not name it.
    fn latest_version(&self, files: &'a dyn Files) -> &'a str {
        let versions = files.text(&paths::join(self.folder, "versions.json"));
        let newest = versions.and_then(|list| list.split('"').nth(1));
        values(files.text(self.configuration).unwrap_or_default(), "lastVersion").next().or(newest).unwrap_or("current")
    }

    /// Each untranslated page's file and its one route, given where the plugins of some folders are mounted.
    pub(super) fn routes(&self, files: &'a dyn Files, mounts: &[(String, String)]) -> Vec<(&'a str, String)> {
        let latest = self.latest_version(files);
        let route = |&path: &&'a str| {
            let content = self.content_of(path).filter(|content| content.locale.is_none())?;
            let configured = mounts.iter().find(|(folder, _)| folder == content.plugin).map(|(_, mount)| &**mount);
            let mount = content.mounts(configured.as_slice(), latest).pop()?;
            Some((path, paths::join(&mount, &content.route(files.text(path).unwrap_or_default()))))
        };
        files.paths().iter().filter_map(route).collect()
    }

    /// `None` for a file that is no page.
    fn content_of(&self, path: &'a str) -> Option<Content<'a>> {
        let extension = paths::extension(path)?;
        let (folder, rest) = self.content_folders.iter().find_map(|folder| Some((folder, below(folder, path)?)))?;
        let (plugin, version, locale, file) = match paths::file_name(folder) {
            "versioned_docs" => {
                let (version, file) = rest.split_once('/')?;
                ("docs", version, None, file)
            }
            "i18n" => {
                let translated = regex!(
                    r"^(?<locale>[^/]+)/docusaurus-plugin-content-(?<plugin>[a-z]+)[^/]*/(?:(?<version>current|version-[^/]+)/)?(?<file>.+)"
                );
                let found = translated.captures(rest)?;
                (
                    group(&found, "plugin"),
                    group(&found, "version"),
                    Some(group(&found, "locale")),
                    group(&found, "file"),
                )
            }
            _ => (paths::file_name(path.strip_suffix(rest)?.trim_end_matches('/')), "", None, rest),
        };
        let is_component = plugin == "pages" && ["js", "jsx", "ts", "tsx"].contains(&extension);
        let is_partial = file.split('/').any(|part| part.starts_with('_'));
        let version = version.strip_prefix("version-").unwrap_or("current");
        ((is_component || ["md", "mdx"].contains(&extension)) && !is_partial).then_some(Content {
            plugin,
            version,
            locale,
            file,
        })
    }

    pub(super) fn is_page(&self, path: &'a str) -> bool {
        self.content_of(path).is_some()
    }

    /// The route from the site's own top.
    pub(super) fn local<'r>(&self, route: &'r str) -> &'r str {
        let route = route.trim_matches('/');
        self.base_url.as_deref().and_then(|base| without_front(base, route)).unwrap_or(route)
    }

    pub(super) fn candidates(&self, route: &str) -> Vec<Candidate<'a>> {
        if route.ends_with("/404.html") { Vec::new() } else { self.candidates_for_local(self.local(route)) }
    }

    fn candidates_for_local(&self, route: &str) -> Vec<Candidate<'a>> {
        /// More than a real site has versions and languages of one page.
        const MOST: usize = 500;
        /// Deeper than any real route.
        const DEEPEST: usize = 40;
        let route = route.strip_suffix(".html").unwrap_or(route);
        let mut candidates = Vec::new();
        for tail in paths::tails(route).take(DEEPEST).chain([""]) {
            let front = route.strip_suffix(tail).unwrap_or_default().trim_end_matches('/');
            let pages = self.pages.get(tail).into_iter().flatten().take(MOST);
            let (translations, mut originals): (Vec<_>, Vec<_>) = pages
                .filter_map(|page| Some((page, self.without_locale(front, page)?)))
                .partition(|(page, _)| page.locale.is_some());
            // A locale shows an original only where it has no translation.
            originals.retain(|(original, _)| translations.iter().all(|(page, _)| page.mounts != original.mounts));
            candidates.extend(translations.into_iter().chain(originals).map(|(page, front)| {
                let mount = page.mounts.iter().filter(|mount| paths::ends_with(front, mount)).map(String::len).max();
                let fit = tail.len() + mount.unwrap_or(0) + page.locale.map_or(0, str::len);
                Candidate { path: page.path, is_exact: mount == Some(front.len()), fit }
            }));
        }
        candidates
    }

    /// `None` if the page is a translation for another locale. A locale that is built alone is not in its routes.
    fn without_locale<'r>(&self, front: &'r str, page: &Page<'_>) -> Option<&'r str> {
        let Some(locale) = page.locale.or(self.locale.as_deref()) else { return Some(front) };
        without_front(locale, front).or((self.locale.as_deref() == Some(locale)).then_some(front))
    }
}

/// A page's place among the site's content.
struct Content<'a> {
    /// Named after its folder.
    plugin: &'a str,
    version: &'a str,
    locale: Option<&'a str>,
    /// From the plugin's folder.
    file: &'a str,
}

impl Content<'_> {
    fn mounts(&self, configured: &[&str], latest: &str) -> Vec<String> {
        let version = match self.version {
            _ if self.plugin == "pages" => return vec![String::new()],
            version if version == latest || self.plugin != "docs" => "",
            "current" => "next",
            version => version,
        };
        std::iter::once(&self.plugin).chain(configured).map(|mount| paths::join(mount, version)).collect()
    }

    fn route(&self, text: &str) -> String {
        let file = match self.plugin {
            "pages" => self.file.into(),
            "blog" => {
                regex!(r"^(.*?)([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})[-/]?").replace(self.file, "$2/$3/$4/$1")
            }
            _ => without_sort_numbers(self.file),
        };
        let (folder, name) = (paths::folder(&file), paths::without_extension(paths::file_name(&file)));
        let is_doc = !["pages", "blog"].contains(&self.plugin);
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

/// Like [`below`], but a route may also be its front and no more.
fn without_front<'a>(front: &str, route: &'a str) -> Option<&'a str> {
    if route == front { Some("") } else { below(front, route) }
}

/// Each literal given for the key, without slashes at its ends.
pub(super) fn values<'a>(settings: &'a str, key: &'static str) -> impl Iterator<Item = &'a str> {
    let literals = regex!(r#"\b(?<key>\w+):\s*["'`](?<value>[^"'`\n]*)["'`]"#).captures_iter(settings);
    literals
        .filter(move |found| group(found, "key") == key)
        .take(MOST_SETTINGS)
        .map(|found| group(&found, "value").trim_matches('/'))
}
