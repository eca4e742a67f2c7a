//! The site that MkDocs builds, as `mkdocs.yml` shows it. Zensical builds the same site, from that or `zensical.toml`.

use std::ops::Range;

use super::heading_ids::HeadingIds;
use crate::analysis::language::Language;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, files_below, matcher, page_address,
    strings,
};

pub(in crate::analysis::tool) static ADDRESSING: Addressing = Addressing {
    is_configuration: |path| {
        regex!(r"^(?:.*mkdocs.*\.ya?ml|zensical\.toml)$").is_match(paths::file_name(path))
            && !path.starts_with(".github/workflows/")
    },
    read,
};

struct MkDocs {
    configuration: String,
    folder: String,
    pages_are_folders: bool,
    heading_ids: HeadingIds,
    checks_absolute_links: bool,
}

fn read(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject> {
    let (own, top) = (files.text(configuration)?, paths::folder(configuration));
    let preferred = paths::join(top, "zensical.toml");
    let is_zensical = runs.iter().any(|run| &*run.tool == "zensical");
    if is_zensical && configuration != preferred && files.text(&preferred).is_some() {
        return None;
    }
    let inherited = setting(own, "INHERIT").and_then(|path| files.text(&paths::join(top, path)));
    let settings = format!("{own}\n{}", inherited.unwrap_or_default());
    let settings = &*regex!(r"(?m)^[ \t]*#.*").replace_all(&settings, "");
    setting(settings, "site_name")?;
    let mkdocs = MkDocs {
        configuration: configuration.to_owned(),
        folder: paths::join(top, setting(settings, "docs_dir").unwrap_or("docs")),
        pages_are_folders: !setting(settings, "use_directory_urls")
            .is_some_and(|value| ["false", "no", "off"].contains(&&*value.to_lowercase())),
        heading_ids: HeadingIds::from_settings(settings, is_zensical),
        checks_absolute_links: settings.contains("relative_to_docs"),
    };

    let excluded = block(settings, "exclude_docs").chain(block(settings, "draft_docs"));
    let is_excluded = matcher(&[".*", "/templates/"].into_iter().chain(excluded).collect::<Vec<_>>());
    // The blog plugin gives a post an address from its date and title.
    let posts = if settings.contains("blog") { "posts/" } else { "blog/posts/" };
    let is_post = |name: &str| name.contains(posts);
    // The i18n plugin publishes `a.de.md` below `de/`.
    let is_translation =
        |name: &str| settings.contains("i18n") && regex!(r"\.[a-z]{2}(?:[-_]\w+)?\.md$").is_match(name);
    let (mut pages, mut assets) = (Vec::new(), Vec::new());
    for (path, name) in files_below(files, &mkdocs.folder).filter(|(_, name)| !is_excluded(name)) {
        let is_notebook = name.ends_with(".ipynb") && settings.contains("jupyter");
        if !is_markdown(name) && !is_notebook {
            assets.push(Output { source: path.to_owned(), address: name.to_owned() });
        } else if !is_post(name) && !is_translation(name) {
            pages.push(Output { source: path.to_owned(), address: mkdocs.address(name) });
        }
    }

    // `old.md: new.md`, or in TOML `"old.md" = "new.md"`.
    let entries = regex!(r#"["']?([^\s"'{,][^\n"'{,:=]*\.md)["']?\s*[:=]\s*["']?([^\s"',}]+)"#);
    let maps = settings.split_once("redirect_maps").map_or("", |(_, rest)| rest);
    let redirects = entries.captures_iter(maps).map(|found| found.extract::<2>().1).map(|[old, new]| Forward {
        from: mkdocs.address(old),
        to: (is_markdown(new) && !new.contains("://")).then(|| mkdocs.address(new)),
    });
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: vec![mkdocs.folder.clone()],
        url: setting(settings, "site_url").and_then(|url| url.parse().ok()),
        pages,
        assets,
        generated: ["sitemap.xml", "404.html", "objects.inv"].map(String::from).into(),
        // MkDocs warns of a missing page in its `nav`, and Zensical does not.
        partials: Vec::new(),
        own_links: if is_zensical { nav_pages(configuration, own) } else { Vec::new() },
        redirects: redirects.collect(),
        address_settings: Vec::new(),
        computes_redirects: block(settings, "hooks").any(|hook| hook.contains("redirect")),
        conventions: Box::new(mkdocs),
    })
}

/// `site_url: https://…`, or in TOML `site_url = "https://…"`. Of `!ENV [NAME, default]`, the default.
fn setting<'a>(settings: &'a str, key: &str) -> Option<&'a str> {
    let lines =
        regex!(r"(?mR)^\u{feff}?(?<key>\w+)[ \t]*[:=][ \t]*(?:!ENV +\[.*,[ \t]*)?(?<value>[^\#\r\n]*[^\#\s\]])");
    let value = group(&lines.captures_iter(settings).find(|found| group(found, "key") == key)?, "value");
    Some(strings(value).next().unwrap_or(value))
}

/// The indented lines below a key.
fn block<'a>(settings: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let from_key = settings.lines().skip_while(move |line| !line.starts_with(key));
    from_key.skip(1).take_while(|line| !line.starts_with(char::is_alphabetic))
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

impl MkDocs {
    fn address(&self, name: &str) -> String {
        match paths::without_extension(name) {
            page if paths::file_name(page) == "README" => {
                page_address(&paths::join(paths::folder(page), "index"), true)
            }
            page => page_address(page, self.pages_are_folders),
        }
    }
}

impl Conventions for MkDocs {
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

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let [old, new] = [old, new].map(|page| paths::relative_to(&self.folder, &page.source));
        let sign = if self.configuration.ends_with(".toml") { " =" } else { ":" };
        Redirect {
            place: format!("`redirect_maps` of the plugin `redirects` in {}", quote(&self.configuration)),
            entry: format!("{old:?}{sign} {new:?}"),
        }
    }
}
