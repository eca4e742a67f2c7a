//! The site that VitePress builds, as its configuration shows it.

use std::collections::{BTreeSet, HashMap};

use pulldown_cmark::{Event, Parser};
use unicode_normalization::UnicodeNormalization;

use super::settings::{Script, VitePressSettings, is_configuration};
use crate::analysis::choice::only;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::Value;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Output, OwnLink, Reading, copies, files_below, matcher, page_address,
};
use crate::analysis::tool::own_links::{self, MENU_ENTRY};
use crate::analysis::tool::{heading_ids, routes};

pub(super) static ADDRESSING: Addressing = Addressing { is_configuration, read };

const INCLUDE: &str = "include";

struct VitePressConventions {
    folder: String,
    /// Each path, or beginning of paths, that is published under another.
    rewrites: Vec<(String, String)>,
    /// For the link of each menu entry, the `base` that stands before it. Entries with the same link may differ in that.
    menu_bases: HashMap<String, BTreeSet<String>>,
    checks_links: bool,
    has_own_slugs: bool,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let settings = VitePressSettings::read(configuration, files)?;
    let mut vitepress = VitePressConventions {
        folder: settings.folder.clone(),
        rewrites: rewrites(&settings.get("rewrites"))?,
        menu_bases: HashMap::new(),
        checks_links: settings.get("ignoreDeadLinks").flag_or(false) == Some(false),
        has_own_slugs: settings.scripts.iter().any(|script| script.text.contains("slugify")),
    };
    for table in settings.scripts.iter().flat_map(|script| script.values.descendants()) {
        vitepress.add_menu(table.get("nav"), "");
        vitepress.add_menu(table.get("sidebar"), "");
    }

    let excluded = settings.get("srcExclude");
    let excluded: Vec<_> = excluded.texts().map(|glob| format!("/{}", glob.trim_start_matches("./"))).collect();
    let always = [".*", "node_modules", "dist", "/public/"];
    let is_excluded = matcher(&always.into_iter().chain(excluded.iter().map(String::as_str)).collect::<Vec<_>>());
    // A name in brackets stands for pages that a script lists.
    let is_page = |name: &str| name.ends_with(".md") && !name.contains('[') && !is_excluded(name);
    let pages = files_below(files, &settings.folder).filter(|(_, name)| is_page(name));
    let pages = pages.map(|(path, name)| Output { source: path.to_owned(), address: vitepress.address(name) });
    let pages: Vec<_> = pages.collect();

    let mut own_links = Vec::new();
    for Script { path, text, values } in &settings.scripts {
        let links = values.descendants().into_iter().map(|entry| entry.get("link"));
        let in_menus = links.filter(|link| link.text().is_some_and(|url| vitepress.menu_bases.contains_key(url)));
        own_links.extend(in_menus.filter_map(|link| own_links::in_script(path, text, link, MENU_ENTRY)));
    }
    own_links.sort_by(|one, other| (&one.holder, one.span.start).cmp(&(&other.holder, other.span.start)));
    own_links.dedup_by(|one, other| one.holder == other.holder && one.span == other.span);
    for page in &pages {
        let text = files.text(&page.source).unwrap_or_default();
        own_links.extend(own_links::in_front_matter(&page.source, text));
        own_links.extend(includes(&page.source, text));
    }
    Some(DocsProject {
        url: url(&settings).and_then(|url| url.parse().ok()),
        pages,
        assets: copies(files, &paths::join(&settings.folder, "public"), ""),
        generated: ["404.html", "sitemap.xml"].map(String::from).into(),
        own_links,
        ..DocsProject::new(configuration, vec![settings.folder], vitepress)
    })
}

/// VitePress leaves out `<!--@include: ./a.md-->` in silence if the file is missing. One in a code sample may be meant so.
fn includes(page: &str, text: &str) -> Vec<OwnLink> {
    if !text.contains("@include:") {
        return Vec::new();
    }
    let comments = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Html(_) | Event::InlineHtml(_)));
    let link = |comment: std::ops::Range<usize>| {
        let path = regex!(r"<!--\s*@include:\s*([^\s#{>]*[^\s#{>-])").captures(text.get(comment.clone())?)?.get(1)?;
        Some(OwnLink {
            holder: page.to_owned(),
            span: comment.start + path.start()..comment.start + path.end(),
            noun: INCLUDE,
        })
    };
    comments.filter_map(|(_, comment)| link(comment)).collect()
}

/// Only the sitemap's settings name the host.
fn url(settings: &VitePressSettings<'_>) -> Option<String> {
    let (sitemap, base) = (settings.get("sitemap"), settings.get("base"));
    let host = sitemap.get("hostname").text()?.trim_end_matches('/');
    let base = base.text_or("")?.trim_end_matches('/');
    Some(if host.ends_with(base) { host.to_owned() } else { format!("{host}{base}") })
}

/// `None` unless each rule maps one file, or all the files of one folder.
fn rewrites(rules: &Value) -> Option<Vec<(String, String)>> {
    if rules.is_incomplete() {
        return None;
    }
    let without_rest = |pattern: &str| {
        let front = regex!(r"(?::\w+(?:\*|\(\.\*\))|\(\.\*\))$").replace(pattern, "");
        (!front.contains([':', '(', '*', '{'])).then(|| front.into_owned())
    };
    rules.entries().map(|(from, to)| Some((without_rest(from)?, without_rest(to.text()?)?))).collect()
}

impl VitePressConventions {
    fn add_menu(&mut self, menu: &Value, outer_base: &str) {
        let menu = menu.usual();
        let Some(base) = menu.get("base").text_or(outer_base) else { return };
        if let Some(link) = menu.get("link").text() {
            self.menu_bases.entry(link.to_owned()).or_default().insert(base.to_owned());
        }
        for inner in menu.items().iter().chain(menu.entries().map(|(_, value)| value)) {
            self.add_menu(inner, base);
        }
    }

    /// `name` is a page's path from the folder of pages.
    fn address(&self, name: &str) -> String {
        let rewritten = self.rewrites.iter().find_map(|(from, to)| Some(format!("{to}{}", name.strip_prefix(from)?)));
        page_address(paths::without_extension(rewritten.as_deref().unwrap_or(name)), false)
    }

    fn read_menu_entry(&self, url: &str, files: &dyn Files) -> Option<Reading> {
        let base = match self.menu_bases.get(url) {
            Some(bases) => only(bases.iter())?,
            // This is a fix, which the configuration does not hold yet.
            None => {
                let has_page = |base: &&String| {
                    let page = page_of(&format!("{base}{url}")).page;
                    let name = if page.ends_with('/') { format!("{page}index") } else { page };
                    files.has(&paths::join(&self.folder, &format!("{}.md", name.trim_end_matches(".html"))))
                };
                let bases: BTreeSet<_> = self.menu_bases.values().flatten().collect();
                only(bases.iter().copied()).or_else(|| only(bases.iter().copied().filter(has_page)))?
            }
        };
        // Any other entry leads elsewhere from each page, or to another site.
        let url = format!("{base}{url}");
        (url.starts_with('/') && !url.starts_with("//")).then(|| Reading::Address(page_of(&url)))
    }
}

/// The page that a link from the site's root names, with or without `.md`.
fn page_of(url: &str) -> Address {
    let address = Address::from_root(url);
    match address.page.strip_suffix(".md") {
        Some(name) => Address { page: page_address(name, false), ..address },
        None => address,
    }
}

impl Conventions for VitePressConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let path = paths::without_fragment(url);
        if syntax == Syntax::Own(MENU_ENTRY) {
            return self.read_menu_entry(url, files).unwrap_or(Reading::Unknown);
        }
        if syntax == Syntax::Own(INCLUDE) {
            let (folder, file) =
                url.strip_prefix('@').map_or((paths::folder(holder), url), |file| (&self.folder, file));
            return Reading::Source(Address::new(paths::join(folder, file), None));
        }
        if routes::names_asset(path) {
            if !path.starts_with('/') {
                return Reading::Source(Address::in_repository(holder, url));
            }
            // The bundler looks for such a picture among the pages too.
            let is_among_pages = files.has(&paths::join(&self.folder, path));
            return if is_among_pages { Reading::Unknown } else { Reading::Address(Address::from_root(url)) };
        }
        match syntax {
            Syntax::Html => Reading::AsWritten,
            _ if path.starts_with('/') => Reading::Address(page_of(url)),
            _ if !path.ends_with(".md") => Reading::AsWritten,
            _ if self.rewrites.is_empty() => Reading::Source(Address::in_repository(holder, url)),
            _ => {
                let own = self.address(&paths::relative_to(&self.folder, holder));
                Reading::Address(page_of(&format!("/{}/{url}", paths::folder(&own))))
            }
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, url: &str) -> bool {
        self.checks_links && syntax == Syntax::Markdown && !routes::names_asset(paths::without_fragment(url))
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::by_slug(page, if self.has_own_slugs { None } else { Some(slug) })
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        // VitePress has no redirects of its own.
        Redirect::new("the redirect rules of the site's host".to_owned(), format!("/{} /{}", old.address, new.address))
    }
}

/// `1. What's new?` becomes `_1-what-s-new`.
fn slug(title: &str) -> String {
    let letters: String =
        title.nfkd().filter(|letter| !matches!(letter, '\0'..='\x1f' | '\u{300}'..='\u{36f}')).collect();
    let joined = regex!(r#"[\s~`!@#$%^&*()_+=\[\]{}|\\;:"'“”‘’<>,.?/-]+"#).replace_all(&letters, "-");
    let slug = joined.trim_matches('-').to_lowercase();
    if slug.starts_with(|first: char| first.is_ascii_digit()) { format!("_{slug}") } else { slug }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{addresses, project};

    const CONFIGURATION: &str = ".vitepress/config.js";

    #[test]
    fn slugs_lose_accents_and_never_start_with_a_digit() {
        assert_eq!(["1. What's new?", "Thé_vert", "窯 (kiln)"].map(slug), ["_1-what-s-new", "the-vert", "窯-kiln"]);
    }

    #[test]
    fn settings_and_menus_are_found_in_the_files_that_code_merges() {
        let shared = "export const shared = defineConfig({ srcDir: 'src', themeConfig: { nav: [{ link: '/a' }] } })";
        let page = "<!--@include: ./b.md{1,2}-->\n\n```md\n<!--@include: ./sample.md-->\n```\n";
        let main = "import { shared } from './shared'\nexport default defineConfig({ ...shared })";
        let files = [(CONFIGURATION, main), (".vitepress/shared.ts", shared), ("src/a.md", page)];
        let links = project(&ADDRESSING, &files).unwrap().own_links;
        assert_eq!((links.len(), &shared[links[0].span.clone()], &page[links[1].span.clone()]), (2, "/a", "./b.md"));
    }

    #[test]
    fn a_rewritten_folder_is_followed_and_a_computed_rule_leaves_the_site_unknown() {
        let with = |rules| project(&ADDRESSING, &[(CONFIGURATION, rules), ("en/a.md", ""), ("de/index.md", "")]);
        assert_eq!(addresses(with("export default { rewrites: { 'en/:rest*': ':rest*' } }")), ["de/", "a.html"]);
        assert!(with("export default { rewrites: { ':lang/:page': ':page' } }").is_none());
        assert!(with("export default { rewrites: makeRules() }").is_none());
    }
}
