//! The site that Docusaurus builds, as its configuration shows it.

use super::SETTINGS;
use super::heading_ids::HeadingIds;
use super::site::{Site, values};
use crate::analysis::language::FrontMatter;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, Reading, copies, redirected_from,
};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| SETTINGS.contains(&paths::file_name(path)), read };

struct Docusaurus {
    configuration: String,
    heading_ids: HeadingIds,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let code = &*regex!(r"(?m)^[ \t]*//.*").replace_all(files.text(configuration)?, "");
    let site = Site::at(configuration, files);
    let is_flat = regex!(r"trailingSlash:\s*false").is_match(code);
    let address = |route: &str| match route {
        "" => String::new(),
        _ if is_flat => format!("{route}.html"),
        _ => format!("{route}/"),
    };
    let is_draft = |path: &str| FrontMatter::of(files.text(path).unwrap_or_default()).is_true("draft");
    let routes = site.routes(files, &mounts(code)).into_iter().filter(|(path, _)| !is_draft(path));
    // Of all keys called `url`, the site's own is the least indented.
    let urls = regex!(r#"(?m)^(?<indent>[ \t]*)url:\s*["'`](?<url>[^"'`$\n]+)["'`]"#).captures_iter(code);
    let origin = urls.min_by_key(|found| group(found, "indent").len()).map(|found| group(&found, "url"));
    let url = origin.zip(values(code, "baseUrl").next());
    let redirects = redirected_from(code).map(|from| Forward { from: from.to_owned(), to: None });
    Some(DocsProject {
        configuration: configuration.to_owned(),
        url: url.and_then(|(origin, base)| format!("{}/{base}", origin.trim_end_matches('/')).parse().ok()),
        pages: routes.map(|(path, route)| Output { source: path.to_owned(), address: address(&route) }).collect(),
        assets: copies(files, &paths::join(site.folder, "static"), ""),
        generated: vec![address("blog"), address("search"), "sitemap.xml".to_owned()],
        partials: Vec::new(),
        own_links: Vec::new(),
        redirects: redirects.collect(),
        address_settings: Vec::new(),
        computes_redirects: regex!(r"createRedirects|\bredirects(?:,|:\s*[^\s\[])").is_match(code),
        folders: site.content_folders,
        conventions: Box::new(Docusaurus {
            configuration: configuration.to_owned(),
            heading_ids: HeadingIds::from_settings(code),
        }),
    })
}

/// Each plugin's folder name and `routeBasePath`, from the object that holds that key: `docs: { routeBasePath: "/" }`.
fn mounts(code: &str) -> Vec<(String, String)> {
    let mut mounts = Vec::new();
    // The name and own text of each object that is open.
    let mut open: Vec<(&str, String)> = Vec::new();
    for piece in code.split_inclusive(['{', '}']) {
        if let Some((_, text)) = open.last_mut() {
            text.push_str(piece);
        }
        if piece.ends_with('{') {
            // `blog: {`, or `"@docusaurus/plugin-content-blog", {`
            let name =
                regex!(r"(docs|blog|pages)\W*$").captures(piece).map_or("docs", |found| found.extract::<1>().1[0]);
            open.push((name, String::new()));
        } else if let Some((name, text)) = open.pop() {
            let folder = values(&text, "path").next().map_or(name, paths::file_name);
            let mount = values(&text, "routeBasePath").next().or(text.contains("sidebarPath").then_some("docs"));
            mounts.extend(mount.map(|mount| (folder.to_owned(), mount.to_owned())));
        }
    }
    mounts
}

impl Conventions for Docusaurus {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, _: &dyn Files) -> Reading {
        let path = paths::without_fragment(url);
        let names_source = path.ends_with(".md") || path.ends_with(".mdx");
        match syntax {
            Syntax::Html if url.starts_with(['/', '#']) => Reading::AsWritten,
            Syntax::Markdown if path.is_empty() => Reading::Source(Address::in_repository(holder, url)),
            // A source file that is not found from the page's folder is also sought from the content folders.
            Syntax::Markdown if names_source && !path.starts_with(['/', '@']) => {
                Reading::Source(Address::in_repository(holder, url))
            }
            // Docusaurus puts the base URL in front.
            Syntax::Markdown if path.starts_with('/') && !names_source => Reading::Address(Address::from_root(url)),
            // Where a relative address starts depends on whether the host adds a last slash.
            _ => Reading::Unknown,
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, _: &str) -> bool {
        syntax != Syntax::Html
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        self.heading_ids.of(page)
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let route = |page: &Output| format!("/{}", page.address.trim_end_matches(".html").trim_end_matches('/'));
        Redirect {
            place: format!("`redirects` of `@docusaurus/plugin-client-redirects` in {}", quote(&self.configuration)),
            entry: format!("{{ from: {:?}, to: {:?} }},", route(old), route(new)),
        }
    }
}
