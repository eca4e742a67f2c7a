//! The site that MkDocs builds, as `mkdocs.yml` shows it. Zensical builds the same site, from that or `zensical.toml`.

use std::ops::Range;

use super::heading_ids::MkDocsIds;
use super::redirects;
use super::settings::{Settings, is_configuration};
use crate::analysis::language::Language;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::Insertion;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, files_below, matcher, page_address,
    unreadable_setting,
};

pub(in crate::analysis::tool) static ADDRESSING: Addressing = Addressing { is_configuration, read };

/// Plugins that add no page.
const PLAIN_PLUGINS: &[&str] =
    &["search", "redirects", "minify", "autorefs", "mkdocstrings", "macros", "glightbox", "social", "mike", "offline"];

struct MkDocsConventions {
    settings: Settings,
    folder: String,
    pages_are_folders: bool,
    checks_absolute_links: bool,
    is_zensical: bool,
    heading_ids: MkDocsIds,
}

fn read(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject> {
    let preferred = paths::join(paths::folder(configuration), "zensical.toml");
    let ran_zensical = runs.iter().any(|run| &*run.tool == "zensical");
    if ran_zensical && configuration != preferred && files.text(&preferred).is_some() {
        return None;
    }
    let settings = Settings::read(configuration, files);
    if !settings.describes_site() {
        return None;
    }
    let is_zensical = ran_zensical || configuration == preferred;
    let mkdocs = MkDocsConventions {
        folder: settings.docs_folder(),
        pages_are_folders: settings.pages_are_folders(),
        checks_absolute_links: settings.checks_absolute_links(),
        is_zensical,
        heading_ids: MkDocsIds::from_settings(&settings, is_zensical),
        settings,
    };
    let settings = &mkdocs.settings;
    let (pages, assets) = mkdocs.outputs(files);
    let redirects = redirects::entries(settings).map(|(old, new)| mkdocs.forward(old, new));
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: vec![mkdocs.folder.clone()],
        url: settings.get("site_url").usual().text().and_then(|url| url.parse().ok()),
        address_settings: settings.lines_of(&["use_directory_urls", "docs_dir", "exclude_docs", "site_url"], files),
        pages,
        assets,
        generated: ["sitemap.xml", "404.html", "objects.inv"].map(String::from).into(),
        partials: Vec::new(),
        // MkDocs warns of a missing page in its `nav`, and Zensical does not.
        own_links: if is_zensical { nav_pages(configuration, files.text(configuration)?) } else { Vec::new() },
        redirects: redirects.collect(),
        computes_redirects: redirects::are_computed(settings),
        conventions: Box::new(mkdocs),
    })
}

/// Where `nav` names a page: `- Firing: firing.md`, or in TOML `{ "Firing" = "firing.md" }`.
fn nav_pages(configuration: &str, text: &str) -> Vec<OwnLink> {
    // The key's line, and all lines up to the next key or table.
    let nav = regex!(r"(?m)^nav[ \t]*[:=].*(?:\n(?:[^\w\[\n].*)?$)*").find(text).map_or(0..0, |nav| nav.range());
    let values: Vec<_> = match Language::of(configuration) {
        Some(yaml) => (yaml.mentions)(text).into_iter().map(|value| value.span).collect(),
        None => {
            let strings =
                regex!(r#"#.*|(?:"(?<basic>[^"\n]*)"|'(?<literal>[^'\n]*)')(?<key>\s*=)?"#).captures_iter(text);
            let values = strings.filter(|found| found.name("key").is_none());
            values.filter_map(|found| Some(found.name("basic").or(found.name("literal"))?.range())).collect()
        }
    };
    let page = |span: Range<usize>| {
        let page = paths::without_fragment(text.get(span.clone())?);
        (is_markdown(page) && !regex!(r"^/|[:*]").is_match(page)).then(|| span.start..span.start + page.len())
    };
    values
        .into_iter()
        .filter(|span| nav.contains(&span.start))
        .filter_map(page)
        .map(|span| OwnLink { holder: configuration.to_owned(), span, noun: "menu entry" })
        .collect()
}

fn is_markdown(name: &str) -> bool {
    paths::extension(name).is_some_and(|extension| ["md", "markdown", "mdown", "mkdn", "mkd"].contains(&extension))
}

impl MkDocsConventions {
    /// The pages, and the files that are copied.
    fn outputs(&self, files: &dyn Files) -> (Vec<Output>, Vec<Output>) {
        let listed = ["exclude_docs", "draft_docs"].into_iter().flat_map(|key| self.settings.get(key).usual().texts());
        let is_excluded =
            matcher(&[".*", "/templates/"].into_iter().chain(listed.flat_map(str::lines)).collect::<Vec<_>>());
        let (posts, locales) = (self.post_folders(), self.locales());
        let builds_notebooks =
            self.settings.plugins().any(|(name, _)| name.contains("jupyter") || name == "mknotebooks");
        let (mut pages, mut assets) = (Vec::new(), Vec::new());
        for (path, name) in files_below(files, &self.folder).filter(|(_, name)| !is_excluded(name)) {
            let source = path.to_owned();
            if !(is_markdown(name) || builds_notebooks && name.ends_with(".ipynb")) {
                assets.push(Output { source, address: name.to_owned() });
                continue;
            }
            let is_post = posts.iter().any(|folder| name.starts_with(folder));
            // Where a folder has both, MkDocs builds `index.md` and leaves `README.md` out.
            let is_hidden =
                paths::file_name(name) == "README.md" && files.has(&paths::join(paths::folder(path), "index.md"));
            if !is_post && !is_hidden {
                pages.push(Output { source, address: self.address(&translated(name, &locales)) });
            }
        }
        (pages, assets)
    }

    /// The blog plugin gives the pages in these folders addresses from their dates and titles.
    fn post_folders(&self) -> Vec<String> {
        let blogs = self.settings.plugins().filter(|(name, _)| *name == "blog").map(|(_, options)| {
            let posts = options.get("post_dir").text().unwrap_or("{blog}/posts");
            paths::normalise(&posts.replace("{blog}", options.get("blog_dir").text().unwrap_or("blog"))) + "/"
        });
        blogs.collect()
    }

    /// The languages of the plugin `i18n`, each with whether it is the default.
    fn locales(&self) -> Vec<(&str, bool)> {
        let Some(options) = self.settings.plugin("i18n") else { return Vec::new() };
        let languages = options.get("languages");
        let listed = languages.items().iter();
        let listed = listed.filter_map(|it| Some((it.get("locale").text()?, it.get("default").flag() == Some(true))));
        // Before version 1, the languages were a table.
        let keyed = languages.entries().map(|(name, _)| (name, options.get("default_language").text() == Some(name)));
        listed.chain(keyed).collect()
    }

    fn address(&self, name: &str) -> String {
        match paths::without_extension(name) {
            page if paths::file_name(page) == "README" => {
                page_address(&paths::join(paths::folder(page), "index"), true)
            }
            page => page_address(page, self.pages_are_folders),
        }
    }

    fn forward(&self, old: &str, new: Option<&str>) -> Forward {
        let to = new.filter(|new| !new.contains("://")).map(|new| {
            let page = paths::without_fragment(new);
            format!("{}{}", self.address(page), new.strip_prefix(page).unwrap_or_default())
        });
        Forward { from: self.address(old), to }
    }

    fn names(&self, old: &Output, new: &Output) -> [String; 2] {
        [old, new].map(|page| paths::relative_to(&self.folder, &page.source))
    }
}

/// The name under which the plugin `i18n` publishes `a.de.md` or `de/a.md`. The default language has no folder.
fn translated(name: &str, locales: &[(&str, bool)]) -> String {
    for &(locale, is_default) in locales {
        let by_suffix = name.strip_suffix(&format!(".{locale}.md")).map(|page| format!("{page}.md"));
        if let Some(page) = by_suffix.or_else(|| name.strip_prefix(&format!("{locale}/")).map(String::from)) {
            return if is_default { page } else { format!("{locale}/{page}") };
        }
    }
    name.to_owned()
}

impl Conventions for MkDocsConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let path = paths::without_fragment(url);
        match syntax {
            Syntax::Own(_) => Reading::Source(Address::new(paths::join(&self.folder, url), None)),
            Syntax::Markdown if path.starts_with('/') && self.checks_absolute_links => {
                let address = Address::from_root(url);
                Reading::Source(Address { page: paths::join(&self.folder, &address.page), ..address })
            }
            Syntax::Markdown if !path.starts_with('/') => {
                // A link that names a source becomes its address, however it is spelled: `setup.md/`, `LICENSE`.
                let source = Address::in_repository(holder, url);
                if self.reports_missing_page(syntax, url) || files.has(&source.page) {
                    return Reading::Source(source);
                }
                Reading::AsWritten
            }
            // Zensical reads an address in raw HTML as it does one in Markdown.
            Syntax::Html if self.is_zensical && !path.starts_with('/') => {
                let source = Address::in_repository(holder, url);
                if is_markdown(path) || files.has(&source.page) { Reading::Source(source) } else { Reading::AsWritten }
            }
            _ => Reading::AsWritten,
        }
    }

    /// MkDocs leaves a Markdown link as it is if the link starts at the server's root or names no file.
    fn reports_missing_page(&self, syntax: Syntax, url: &str) -> bool {
        let path = paths::without_fragment(url);
        match syntax {
            Syntax::Markdown if path.starts_with('/') => self.checks_absolute_links,
            Syntax::Markdown => {
                path.is_empty() || paths::extension(path).is_some_and(|extension| !extension.is_empty())
            }
            _ => false,
        }
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        self.heading_ids.of(page)
    }

    fn may_generate(&self, _: &str) -> bool {
        !self.settings.get("hooks").is_null() || self.settings.plugins().any(|(name, _)| !PLAIN_PLUGINS.contains(&name))
    }

    fn doubt_about_missing(&self, _: &str) -> Option<String> {
        Some(unreadable_setting(self.settings.unreadable()?, self.settings.path()))
    }

    /// mike publishes each version in a folder of its own, and `latest` is its usual alias for the newest release.
    fn latest_is_release(&self) -> bool {
        let provider = self.settings.get("extra").get("version").get("provider");
        provider.text() == Some("mike") || self.settings.plugin("mike").is_some()
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let [old, new] = self.names(old, new);
        redirects::advice(&self.settings, &old, &new)
    }

    fn insert_redirect(&self, old: &Output, new: &Output, files: &dyn Files) -> Option<Insertion> {
        let [old, new] = self.names(old, new);
        redirects::insertion(&self.settings, &old, &new, files)
    }
}
