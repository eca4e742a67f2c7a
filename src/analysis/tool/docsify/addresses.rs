//! The site that docsify shows. Its links are routes, each of which names a Markdown file.

use std::collections::HashSet;

use super::heading_ids;
use super::settings::DocsifySettings;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::outside_fences;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::limits;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, percent_decoded, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, files_below,
};
use crate::analysis::tool::menu;

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| paths::file_name(path) == "index.html", read };

/// A link whose title has `:include`, which docsify replaces with the file.
const INCLUDE: &str = "include";
/// A link whose title has `:ignore`, which docsify leaves to the browser.
const PLAIN_LINK: &str = "link";

struct DocsifyConventions {
    index: String,
    settings: DocsifySettings,
}

fn read(index: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let docsify = DocsifyConventions { index: index.to_owned(), settings: DocsifySettings::read(index, files)? };
    let root = docsify.settings.root.clone();
    let menus: Vec<_> = files_below(files, &root).map(|(path, _)| path).filter(|path| docsify.is_menu(path)).collect();
    let homepage = paths::join(&root, &docsify.settings.homepage);
    let mut listed = HashSet::from([homepage.clone()]);
    for holder in menus.iter().copied().chain([homepage.as_str()]) {
        let routes = menu::links(holder, files).into_iter();
        listed.extend(routes.filter_map(|url| docsify.file_of_link(holder, paths::without_fragment(&url), files)));
    }
    let page = |(path, name): (&str, &str)| {
        let route = if path == homepage { "" } else { route_of(name) };
        Output { source: path.to_owned(), address: route.to_owned() }
    };
    let sources = menu::pages(files, &root, &listed).into_iter().filter(|(path, _)| !docsify.is_menu(path));
    let pages: Vec<_> = sources.map(page).collect();
    let aliased = docsify.settings.aliases.iter().map(|(from, _)| from.as_str().trim_matches(['^', '$', '/']));
    let forward = |from: &str| Forward { from: route_of(from).replace("(.*)", "*").replace(".*", "*"), to: None };
    Some(DocsProject {
        configuration: index.to_owned(),
        folders: vec![root.clone()],
        url: None,
        address_settings: Vec::new(),
        own_links: pages.iter().flat_map(|page| links_with_options(&page.source, files)).collect(),
        pages,
        partials: menus.into_iter().map(String::from).collect(),
        assets: copies(files, &root, ""),
        generated: Vec::new(),
        redirects: aliased.filter(|from| !from.starts_with(['.', '('])).map(forward).collect(),
        computes_redirects: docsify.settings.is_incomplete,
        conventions: Box::new(docsify),
    })
}

/// The route of `camp/tents.md` is `camp/tents`, and that of `camp/README.md` is `camp/`.
fn route_of(name: &str) -> &str {
    let folder = name.strip_suffix("README.md").filter(|folder| folder.is_empty() || folder.ends_with('/'));
    folder.or_else(|| name.strip_suffix(".md")).unwrap_or(name)
}

/// `[text](a.md ':include')`, `[text](a.html ':ignore')`
fn links_with_options(path: &str, files: &dyn Files) -> Vec<OwnLink> {
    let text = files.text(path).unwrap_or_default();
    let link = regex!(r#"`[^`\n]*`|\]\(([^ ()\n]+) +["'][^"'\n]*?:(include|ignore|disabled)"#);
    let mut links = Vec::new();
    if ![":include", ":ignore", ":disabled"].iter().any(|option| text.contains(option)) {
        return links;
    }
    for (options, noun) in [(&["include"][..], INCLUDE), (&["ignore", "disabled"][..], PLAIN_LINK)] {
        let with_option =
            link.captures_iter(text).filter(|it| it.get(2).is_some_and(|it| options.contains(&it.as_str())));
        let spans = outside_fences(text, with_option.filter_map(|found| Some(found.get(1)?.range())).collect());
        links.extend(spans.into_iter().map(|span| OwnLink { holder: path.to_owned(), span, noun }));
    }
    links
}

/// The first that exists, or else the first.
fn first_existing(candidates: Vec<String>, files: &dyn Files) -> Option<String> {
    candidates.iter().find(|path| files.has(path)).or(candidates.first()).cloned()
}

impl DocsifyConventions {
    /// Each folder may have a menu of its own.
    fn is_menu(&self, path: &str) -> bool {
        self.settings.menus.iter().any(|name| paths::ends_with(path, name))
    }

    /// The file behind a route, which starts with a slash. `None` where an alias leads to another site.
    fn file_of_route(&self, route: &str) -> Option<String> {
        let mut route = route.strip_suffix(".md").unwrap_or(route).to_owned();
        for _ in 0..limits::REDIRECTS {
            let Some((from, to)) = self.settings.aliases.iter().find(|(from, _)| from.is_match(&route)) else { break };
            let next = from.replace(&route, to).into_owned();
            if std::mem::replace(&mut route, next) == route {
                break;
            }
        }
        let name = match route.as_str() {
            "/" | "/README" | "/README.md" => self.settings.homepage.clone(),
            route if route.ends_with('/') => format!("{route}README.md"),
            route if route.ends_with(".md") || route.ends_with(".html") => route.to_owned(),
            route => format!("{route}.md"),
        };
        (!name.contains("://")).then(|| paths::join(&self.settings.root, &name))
    }

    /// The file behind the path of a Markdown link.
    fn file_of_link(&self, holder: &str, path: &str, files: &dyn Files) -> Option<String> {
        let folder = paths::relative_to(&self.settings.root, paths::folder(holder));
        let route = |start: &str| {
            let joined = paths::join(start, path);
            format!("/{joined}{}", if path.ends_with('/') && !joined.is_empty() { "/" } else { "" })
        };
        let routes = match self.settings.links_are_relative {
            _ if path.starts_with('/') => vec![route("")],
            Some(true) if !self.is_menu(holder) => vec![route(&folder)],
            // A browser drops the `..` that would leave the server's root.
            Some(false) => vec![route(""), route("").replace("/..", "")],
            _ => vec![route(&folder), route("")],
        };
        first_existing(routes.iter().map(|route| self.file_of_route(route)).collect::<Option<_>>()?, files)
    }

    /// A picture counts from its page's folder. Raw HTML and a leading slash count from the root, in some versions.
    fn file_of_asset(&self, holder: &str, path: &str, files: &dyn Files) -> Option<String> {
        let mut starts = [paths::folder(holder), &self.settings.root, paths::folder(&self.index)];
        if path.starts_with('/') {
            starts.rotate_left(1);
        }
        first_existing(starts.map(|start| paths::join(start, path)).into(), files)
    }
}

impl Conventions for DocsifyConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let as_route = url.trim_start_matches(['.', '/']).strip_prefix('#').filter(|route| route.starts_with('/'));
        let url = as_route.unwrap_or(url);
        let path = &*percent_decoded(paths::without_fragment(url));
        let anchor = regex!(r"(?:[?&]id=|#)([^&#]*)").captures(url).map(|it| percent_decoded(it.extract::<1>().1[0]));
        let is_asset = paths::extension(path).is_some_and(|extension| {
            extension != "md" && extension.len() <= 4 && extension.starts_with(char::is_alphabetic)
        });
        let file = match syntax {
            Syntax::Own(PLAIN_LINK) => None,
            Syntax::Markdown if self.settings.plain_links.iter().any(|pattern| pattern.is_match(url)) => None,
            Syntax::Own(_) => self.file_of_asset(holder, path, files),
            // The browser reads raw HTML from `index.html`, and a slash in front from a root that is not known.
            Syntax::Html if as_route.is_none() && (!is_asset || path.starts_with('/')) => None,
            _ if path.is_empty() && self.is_menu(holder) => None,
            _ if path.is_empty() => Some(holder.to_owned()),
            // A route may end like a file's name, as `node.js` does.
            _ if is_asset => match self.file_of_link(holder, path, files) {
                Some(page) if !files.has(&page) => self.file_of_asset(holder, path, files),
                page => page,
            },
            _ => self.file_of_link(holder, path, files),
        };
        file.map_or(Reading::Unknown, |file| Reading::Source(Address::new(file, anchor.as_deref())))
    }

    fn reports_missing_page(&self, _: Syntax, _: &str) -> bool {
        false
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    /// A link in a page names a file. A full URL may lead to anything else that the server has.
    fn sources_show(&self, page: &str) -> bool {
        !self.settings.is_incomplete && paths::extension(page).is_some_and(|extension| extension != "html")
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::of(page.text())
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let new = paths::relative_to(&self.settings.root, &new.source);

        Redirect::new(
            format!("`alias` in {}", quote(&self.index)),
            format!("{:?}: {:?},", format!("/{}", old.address), format!("/{new}")),
        )
    }
}
