//! The site that Docusaurus builds, as its configuration shows it.

use super::heading_ids::DocusaurusIds;
use super::settings::{ContentKind, DocusaurusSettings, FILE_NAMES};
use super::site::{below, content_of};
use crate::analysis::language::FrontMatter;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::{Address, SiteUrl, stem};
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Insertion, ListFile, quoted_like};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, unreadable_setting,
};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| FILE_NAMES.contains(&paths::file_name(path)), read };

const ADDRESS_SETTINGS: &[&str] =
    &["routeBasePath", "lastVersion", "includeCurrentVersion", "path", "trailingSlash", "baseUrl", "url"];
const REDIRECT_PLUGIN: &str = "@docusaurus/plugin-client-redirects";

struct DocusaurusConventions {
    settings: DocusaurusSettings,
    heading_ids: DocusaurusIds,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let code = files.text(configuration)?;
    let settings = DocusaurusSettings::read(configuration, files);
    let keeps_case = settings.get("markdown").get("anchors").get("maintainCase").flag_or(false);
    let site = DocusaurusConventions { settings, heading_ids: DocusaurusIds { keeps_case } };
    let settings = &site.settings;

    let pages = site.pages(files);
    let static_folders = settings.get("staticDirectories").usual();
    let static_folders: Vec<_> =
        static_folders.texts().chain(static_folders.items().is_empty().then_some("static")).collect();
    let assets = static_folders.iter().flat_map(|name| copies(files, &paths::join(settings.folder(), name), ""));
    let blogs = settings.content.iter().filter(|content| content.kind == ContentKind::Blog);
    let generated = blogs.map(|blog| blog.mount.as_str()).chain(["search"]).map(|route| site.address(route));
    let destinations = settings.redirects().iter().filter_map(|entry| entry.get("to").span_of_text(code));
    let mut folders: Vec<_> = settings.content.iter().collect();
    // The first folder is that of the current docs.
    folders.sort_by_key(|content| (content.kind != ContentKind::Docs, !content.translations.ends_with("/current")));
    let folders = folders.into_iter().map(|content| content.folder.clone());
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: folders.chain([paths::join(settings.folder(), "i18n")]).collect(),
        url: site.url(),
        address_settings: settings::lines_of_keys(files, configuration, ADDRESS_SETTINGS),
        assets: assets.collect(),
        generated: generated.chain(["sitemap.xml".to_owned()]).collect(),
        partials: Vec::new(),
        own_links: destinations
            .map(|span| OwnLink { holder: configuration.to_owned(), span, noun: "redirect" })
            .collect(),
        redirects: site.redirects(&pages),
        computes_redirects: site.computes_redirects(),
        pages,
        conventions: Box::new(site),
    })
}

impl DocusaurusConventions {
    fn url(&self) -> Option<SiteUrl> {
        let origin = self.settings.get("url").usual().text()?.trim_end_matches('/');
        format!("{origin}/{}", self.settings.base_url()?).parse().ok()
    }

    fn address(&self, route: &str) -> String {
        match route {
            "" => String::new(),
            _ if route.ends_with(".html") => route.to_owned(),
            _ if self.settings.get("trailingSlash").usual().flag() == Some(false) => format!("{route}.html"),
            _ => format!("{route}/"),
        }
    }

    /// The pages in the default language.
    fn pages(&self, files: &dyn Files) -> Vec<Output> {
        let page = |path: &&str| {
            let content =
                content_of(&self.settings, path).filter(|it| it.locale.is_none() && it.folder.is_published)?;
            let text = files.text(path).unwrap_or_default();
            if FrontMatter::of(text).is_true("draft") {
                return None;
            }
            let route = paths::join(&content.folder.mount, &content.route(text));
            Some(Output { source: (*path).to_owned(), address: self.address(&route) })
        };
        files.paths().iter().filter_map(page).collect()
    }

    fn redirects(&self, pages: &[Output]) -> Vec<Forward> {
        let mut forwards = Vec::new();
        for entry in self.settings.redirects() {
            let to = entry.get("to").text().filter(|to| to.starts_with('/'));
            let to = to.map(|to| to.replacen("/#", "#", 1).trim_end_matches('/').to_owned());
            let olds = entry.get("from").texts().map(|from| from.trim_matches('/').to_owned());
            forwards.extend(olds.map(|from| Forward { from, to: to.clone() }));
        }
        // `fromExtensions: ["html"]` keeps `a.html` alive beside `a`.
        for extension in self.settings.redirect_options().iter().flat_map(|it| it.get("fromExtensions").texts()) {
            let forward = |page: &Output| Forward {
                from: format!("{}.{extension}", stem(&page.address)),
                to: Some(page.address.clone()),
            };
            forwards.extend(pages.iter().map(forward));
        }
        forwards
    }

    fn computes_redirects(&self) -> bool {
        let Some(options) = self.settings.redirect_options() else {
            return self.settings.get("plugins").is_incomplete();
        };
        options.get("redirects").is_incomplete()
            || options.entries().any(|(key, _)| key == "createRedirects")
            || self.settings.redirects().iter().any(|entry| entry.get("from").is_incomplete())
    }

    /// Docusaurus puts the base URL before a link that does not start with it.
    fn address_from_root(&self, url: &str) -> Address {
        let address = Address::from_root(url);
        let page = self.settings.base_url().and_then(|base| below(base, &address.page)).unwrap_or(&address.page);
        Address::new(page, address.anchor.as_deref())
    }

    /// A link to a Markdown file is tried from the page's folder, from its plugin's folder and from the site's.
    fn source(&self, holder: &str, url: &str, files: &dyn Files) -> Address {
        let from =
            |folder: &str, url: &str| Address::in_repository(&paths::join(folder, "_"), url.trim_start_matches('/'));
        if let Some(rest) = url.strip_prefix("@site/") {
            return from(self.settings.folder(), rest);
        }
        let beside = Address::in_repository(holder, url);
        if url.starts_with("./") || url.starts_with("../") {
            return beside;
        }
        let plugin = self.settings.content.iter().find(|content| below(&content.folder, holder).is_some());
        let roots = plugin.map(|content| content.folder.as_str()).into_iter().chain([self.settings.folder()]);
        let mut places: Vec<_> = roots.map(|root| from(root, url)).collect();
        if !url.starts_with('/') {
            places.insert(0, beside);
        }
        let found = places.iter().position(|place| files.has(&place.page));
        places.swap_remove(found.unwrap_or(0))
    }
}

fn route(page: &Output) -> String {
    format!("/{}", stem(&page.address))
}

impl Conventions for DocusaurusConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let path = paths::without_fragment(url);
        let names_source = path.ends_with(".md") || path.ends_with(".mdx");
        match syntax {
            Syntax::Own(_) if url.starts_with('/') => Reading::Address(Address::from_root(url)),
            Syntax::Html if url.starts_with(['/', '#']) => Reading::AsWritten,
            Syntax::Markdown if path.is_empty() => Reading::Source(Address::in_repository(holder, url)),
            Syntax::Markdown if names_source => Reading::Source(self.source(holder, url, files)),
            Syntax::Markdown if path.starts_with('/') => Reading::Address(self.address_from_root(url)),
            // Where a relative address starts depends on whether the host adds a last slash.
            _ => Reading::Unknown,
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, _: &str) -> bool {
        syntax != Syntax::Html
    }

    /// The lists of a category, a tag or a blog, and every translation.
    fn may_generate(&self, page: &str) -> bool {
        let first = page.split('/').next().unwrap_or_default();
        regex!(r"(?:^|/)(?:category|tags|authors|archive|api)(?:/|$)").is_match(page)
            || self.settings.get("i18n").get("locales").texts().any(|locale| locale == first)
    }

    fn doubt_about_missing(&self, _: &str) -> Option<String> {
        Some(unreadable_setting(self.settings.unreadable?, &self.settings.path))
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        self.heading_ids.of(page)
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let is_enabled = self.settings.redirect_options().is_some();
        let first_step = if is_enabled { "" } else { " (first install that package, and add it to `plugins`)" };
        Redirect::new(
            format!("`redirects` of `{REDIRECT_PLUGIN}` in {}{first_step}", quote(&self.settings.path)),
            format!("{{ from: {:?}, to: {:?} }},", route(old), route(new)),
        )
    }

    fn insert_redirect(&self, old: &Output, new: &Output, files: &dyn Files) -> Option<Insertion> {
        let list = self.settings.redirect_options()?.get("redirects");
        if list.is_unknown() {
            return None;
        }
        let file = ListFile { path: &self.settings.path, text: files.text(&self.settings.path)? };
        let sample = file.text.get(self.settings.get("title").span.clone()).unwrap_or_default();
        let sample =
            list.items().first().and_then(|entry| file.text.get(entry.get("to").span.clone())).unwrap_or(sample);
        let [from, to] = [old, new].map(|page| quoted_like(sample, &route(page)));
        file.in_brackets(&list.span, &format!("{{ from: {}, to: {} }}", from?, to?))
    }
}
