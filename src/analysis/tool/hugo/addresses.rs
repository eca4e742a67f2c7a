//! The site that Hugo builds, where the path and the front matter of each page decide its address.

use std::collections::{HashMap, HashSet};

use super::settings::{HugoSettings, SiteLanguage, get, may_be_configuration};
use crate::analysis::choice::only;
use crate::analysis::language::FrontMatter;
use crate::analysis::language::ids::{PageIds, slug};
use crate::analysis::language::templating::page_shortcodes;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::{Address, SiteUrl};
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, files_below,
};
use crate::analysis::tool::heading_ids;
use crate::analysis::tool::own_links::{self, MENU_ENTRY};

pub(super) static ADDRESSING: Addressing = Addressing { is_configuration: may_be_configuration, read };

/// The argument of `ref` or `relref`.
const REFERENCE: &str = "reference";
/// A menu entry that has a `url`. One with a `pageRef` is a [`MENU_ENTRY`].
const MENU_LINK: &str = "menu link";

#[derive(Default)]
struct HugoConventions {
    /// The folder of the default language's pages.
    folder: String,
    /// The path at which the site is served, without a last slash.
    base: String,
    /// By the position of its language and its logical path, such as `guide/firing`, the source of each page.
    sources: HashMap<(usize, String), String>,
    /// The reverse of `sources`.
    places: HashMap<String, (usize, String)>,
    /// By the last part of a logical path, the sources of the pages that have it.
    namesakes: HashMap<(usize, String), Vec<String>>,
    /// The sections and taxonomies, which have a page with or without a source.
    lists: HashSet<String>,
    /// A theme or a module may bring pages of its own.
    imports_pages: bool,
    has_usual_ids: bool,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let settings = HugoSettings::read(configuration, files).filter(HugoSettings::has_plain_addresses)?;
    let languages = settings.languages()?;
    let default = languages.first()?;
    let base_url = settings.get("baseURL").text()?;
    let url: Option<SiteUrl> = base_url.parse().ok();
    let parser = get(get(settings.get("markup"), "goldmark"), "parser");
    let mut hugo = HugoConventions {
        folder: default.folder.clone(),
        base: url.as_ref().map_or(base_url, |url| url.url().path()).trim_end_matches('/').to_owned(),
        imports_pages: !get(settings.get("module"), "imports").is_null(),
        has_usual_ids: ["autoIDType", "autoHeadingIDType"]
            .iter()
            .all(|key| get(parser, key).text_or("github") == Some("github")),
        ..HugoConventions::default()
    };
    let taxonomies = settings.get("taxonomies").entries().filter_map(|(_, plural)| plural.text());
    hugo.lists.extend(taxonomies.chain(["", "tags", "categories"]).map(String::from));

    let mut content = HugoContent::default();
    for position in 0..languages.len() {
        content.add_language(&mut hugo, &languages, position, files);
    }
    let HugoContent { pages, mut assets, mut own_links, redirects } = content;
    assets.extend(copies(files, &paths::join(&settings.root, "static"), ""));
    own_links.extend(menu(&settings, &default.code, files));
    let lists =
        languages.iter().flat_map(|language| hugo.lists.iter().map(|list| folder_address(&language.prefix, list)));
    let generated = lists.chain(["index.xml", "sitemap.xml", "404.html"].map(String::from)).collect();
    let mut folders: Vec<_> = languages.iter().map(|language| language.folder.clone()).collect();
    folders.dedup();
    Some(DocsProject {
        url,
        pages,
        assets,
        generated,
        own_links,
        redirects,
        ..DocsProject::new(configuration, folders, hugo)
    })
}

#[derive(Default)]
struct HugoContent {
    pages: Vec<Output>,
    assets: Vec<Output>,
    own_links: Vec<OwnLink>,
    redirects: Vec<Forward>,
}

impl HugoContent {
    fn add_language(
        &mut self,
        hugo: &mut HugoConventions,
        languages: &[SiteLanguage],
        position: usize,
        files: &dyn Files,
    ) {
        let (Some(language), Some(default)) = (languages.get(position), languages.first()) else { return };
        let owns_folder = language.is_default || language.folder != default.folder;
        for (path, name) in files_below(files, &language.folder) {
            let is_in_other_language = |other: &SiteLanguage| {
                other.folder.len() > language.folder.len() && paths::is_below(path, &other.folder)
            };
            if languages.iter().any(is_in_other_language) {
                continue;
            }
            if !matches!(paths::extension(name), Some("md" | "markdown" | "html" | "adoc" | "org" | "rst")) {
                let address = folder_address(&language.prefix, paths::folder(name)) + paths::file_name(name);
                self.assets.push(Output { source: path.to_owned(), address });
                continue;
            }
            // `firing.de.md` is the German page.
            let stem = paths::without_extension(name);
            let code =
                paths::extension(stem).filter(|code| languages.iter().any(|it| it.code.eq_ignore_ascii_case(code)));
            if !code.map_or(owns_folder, |code| code.eq_ignore_ascii_case(&language.code)) {
                continue;
            }
            let logical = logical_path(if code.is_some() { paths::without_extension(stem) } else { stem });
            hugo.add_page(position, &logical, path);
            self.add_page(language, &logical, path, files.text(path).unwrap_or_default());
        }
    }

    fn add_page(&mut self, language: &SiteLanguage, logical: &str, path: &str, text: &str) {
        let front_matter = FrontMatter::of(text);
        if front_matter.is_true("draft") || front_matter.is_true("headless") {
            return;
        }
        let is_section = paths::file_name(path).starts_with("_index.");
        let address = match (front_matter.text("url"), front_matter.text("slug")) {
            (Some(url), _) => own_address(if url.starts_with('/') { "" } else { &language.prefix }, &url),
            (_, Some(slug)) if !is_section => {
                folder_address(&language.prefix, &paths::join(paths::folder(logical), &slug))
            }
            _ => folder_address(&language.prefix, logical),
        };
        for alias in front_matter.texts("aliases") {
            let beside_page = paths::folder(address.trim_end_matches('/'));
            let from = paths::join(if alias.starts_with('/') { "" } else { beside_page }, &alias);
            // Versions differ in whether an alias from the root gets the language's folder.
            let with_language =
                (alias.starts_with('/') && !language.prefix.is_empty()).then(|| own_address(&language.prefix, &from));
            let forward = |from| Forward { from, to: Some(address.clone()) };
            self.redirects.extend([own_address("", &from)].into_iter().chain(with_language).map(forward));
        }
        // The build checks the page of a reference, so only its anchor is left to judge.
        let with_anchor =
            page_shortcodes(text).filter(|it| text.get(it.span.clone()).is_some_and(|url| url.contains('#')));
        self.own_links.extend(with_anchor.map(|it| OwnLink {
            holder: path.to_owned(),
            span: it.span,
            noun: REFERENCE,
        }));
        self.pages.push(Output { source: path.to_owned(), address });
    }
}

/// `Guide/_index` as `guide`. `stem` has no extension.
fn logical_path(stem: &str) -> String {
    let is_index = matches!(paths::file_name(stem), "index" | "_index");
    if is_index { paths::folder(stem) } else { stem }.to_lowercase().replace(' ', "-")
}

fn folder_address(prefix: &str, path: &str) -> String {
    let path = path.to_lowercase().replace(' ', "-");
    let path = regex!(r"[^\w./+~@#-]").replace_all(&path, "");
    if path.is_empty() { prefix.to_owned() } else { format!("{prefix}{path}/") }
}

/// An address that the front matter gives, which keeps its case and may name a file.
fn own_address(prefix: &str, url: &str) -> String {
    let path = url.trim_matches('/');
    if path.is_empty() || path.ends_with(".html") { format!("{prefix}{path}") } else { format!("{prefix}{path}/") }
}

/// An entry whose `pageRef` names no page falls back on its `url`, so one that has both is not judged.
fn menu(settings: &HugoSettings, default_language: &str, files: &dyn Files) -> Vec<OwnLink> {
    let entries = settings.menu_entries(default_language);
    let mut links = Vec::new();
    for (key, other, noun) in [("pageRef", "url", MENU_ENTRY), ("url", "pageRef", MENU_LINK)] {
        let with_one_key = entries.iter().filter(|entry| get(entry, other).is_null());
        let values: HashSet<_> = with_one_key.filter_map(|entry| get(entry, key).text()).collect();
        for path in &settings.paths {
            let written = own_links::values_of(files.text(path).unwrap_or_default(), &[key]).into_iter();
            let in_menu = written.filter(|(value, _)| values.contains(value));
            links.extend(in_menu.map(|(_, span)| OwnLink { holder: path.clone(), span, noun }));
        }
    }
    links
}

impl HugoConventions {
    fn add_page(&mut self, language: usize, logical: &str, source: &str) {
        self.lists.extend(logical.split_once('/').map(|(section, _)| section.to_owned()));
        self.sources.insert((language, logical.to_owned()), source.to_owned());
        self.places.insert(source.to_owned(), (language, logical.to_owned()));
        self.namesakes.entry((language, paths::file_name(logical).to_owned())).or_default().push(source.to_owned());
    }

    /// Hugo looks for a named page beside the page that names it, then from the top, then by its bare name.
    fn page_named(&self, holder: &str, url: &str) -> Option<Address> {
        let Address { page: name, anchor } = Address::from_root(url);
        let path = paths::without_fragment(url);
        if path.is_empty() {
            return Some(Address { page: holder.to_owned(), anchor });
        }
        let (language, own) = self.places.get(holder).map_or((0, ""), |(language, own)| (*language, own));
        let name = name.strip_suffix(".md").unwrap_or(&name);
        let is_bundle = regex!(r"(?:^|/)_?index\.[^/]*$").is_match(holder);
        let starts = [is_bundle.then_some(own), Some(paths::folder(own))].into_iter().flatten();
        let starts = starts.map(|start| if path.starts_with('/') { "" } else { start }).chain([""]);
        let mut candidates = starts.map(|start| (language, logical_path(&paths::join(start, name))));
        let by_bare_name = || match path.contains('/') {
            true => None,
            false => only(self.namesakes.get(&(language, logical_path(name)))?.iter()),
        };
        let source = candidates.find_map(|place| self.sources.get(&place)).or_else(by_bare_name)?;
        Some(Address { page: source.clone(), anchor })
    }

    fn read_page_ref(&self, holder: &str, url: &str) -> Reading {
        if let Some(source) = self.page_named(holder, url) {
            return Reading::Source(source);
        }
        let logical = logical_path(url.trim_matches('/').trim_end_matches(".md"));
        let top = logical.split('/').next().unwrap_or_default();
        // A term's page is below its taxonomy, and has no source.
        if self.lists.contains(&logical) || ["tags", "categories"].contains(&top) {
            return Reading::Address(Address::new(folder_address("", &logical), None));
        }
        if self.imports_pages {
            return Reading::Address(Address::from_root(url));
        }
        Reading::Source(Address::new(paths::join(&self.folder, &format!("{logical}.md")), None))
    }
}

impl Conventions for HugoConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, _: &dyn Files) -> Reading {
        let path = paths::without_fragment(url);
        match syntax {
            Syntax::Own(MENU_ENTRY) => self.read_page_ref(holder, url),
            Syntax::Own(REFERENCE) => self.page_named(holder, url).map_or(Reading::Unknown, Reading::Source),
            Syntax::Own(_) if !url.starts_with('/') || url.starts_with("//") => Reading::Unknown,
            // A render hook, as many themes have, turns a link to a source into one to its page.
            Syntax::Markdown if path.ends_with(".md") => match self.page_named(holder, url) {
                Some(source) => Reading::Source(source),
                None if path.starts_with('/') || self.imports_pages => Reading::Address(Address::from_root(url)),
                None => Reading::Source(Address::in_repository(holder, url)),
            },
            // A menu, a render hook and `canonifyURLs` each add the site's own path where a link lacks it.
            _ if path.starts_with('/') => {
                let below_base = url.strip_prefix(&self.base).filter(|rest| rest.starts_with('/'));
                Reading::Address(Address::from_root(below_base.unwrap_or(url)))
            }
            _ => Reading::AsWritten,
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, _: &str) -> bool {
        syntax == Syntax::Own(REFERENCE)
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::by_slug(page, if self.has_usual_ids { Some(slug::github) } else { None })
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        Redirect::new(
            format!("`aliases` in the front matter of {}", quote(&new.source)),
            format!("{:?}", format!("/{}", old.address)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{addresses, project};

    fn site(settings: &str) -> Option<DocsProject> {
        let settings = format!("baseurl = 'https://example.org/'\n{settings}");
        let pages = [
            ("content/My Guide/_index.md", ""),
            ("content/a.de.md", ""),
            ("content/b/index.md", "+++\nslug = 'c'\n+++\n"),
            ("content/d.md", "---\nurl: /E.html\n---\n"),
            ("content/f.md", "---\ndraft: true\n---\n"),
        ];
        project(&ADDRESSING, &[&[("hugo.toml", &*settings)], &pages[..]].concat())
    }

    #[test]
    fn path_front_matter_and_language_give_the_address() {
        assert_eq!(addresses(site("[languages.en]\n[languages.de]")), ["my-guide/", "c/", "E.html", "de/a/"]);
    }

    #[test]
    fn a_setting_that_rewrites_addresses_leaves_the_site_unknown() {
        for settings in
            ["[permalinks]\nb = '/:year/'", "uglyurls = true", "[[module.mounts]]\nsource = 'x'\ntarget = 'content'"]
        {
            assert!(site(settings).is_none(), "{settings}");
        }
    }
}
