//! The site that Jekyll builds, as `_config.yml` and the pages' front matter show it.

use super::permalinks::RenderedFile;
use crate::analysis::language::ids::{PageIds, slug};
use crate::analysis::language::templating::{liquid_addresses, liquid_tags};
use crate::analysis::language::written::Syntax;
use crate::analysis::language::{FrontMatter, has_front_matter};
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, files_below, matcher,
};
use crate::analysis::tool::heading_ids;
use crate::analysis::tool::own_links::{self, MENU_ENTRY};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| paths::file_name(path) == "_config.yml", read };

/// The path in `{% link a.md %}`, or the whole of `{% link a.md %}#b`.
const LINK_TAG: &str = "link tag";
/// An address that Liquid puts the site's `baseurl` before.
const BELOW_BASE: &str = "link";

struct JekyllConventions {
    folder: String,
    /// Without a last slash.
    base: String,
    /// kramdown reads GitHub's Markdown, and makes the same ids.
    has_usual_ids: bool,
}

fn read(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject> {
    let root = paths::folder(configuration);
    // Hexo and Jupyter Book have a file of the same name.
    let signs = [configuration, &paths::join(root, "Gemfile"), "Gemfile"].map(|path| files.text(path));
    let names_jekyll = |text: &str| regex!("jekyll|github-pages|remote_theme").is_match(text);
    if runs.is_empty() && !signs.into_iter().flatten().any(names_jekyll) {
        return None;
    }
    let settings = settings::read(files, configuration);
    let folder = paths::join(root, settings.get("source").text_or("")?);
    let base = settings.get("baseurl").text_or("")?.trim_end_matches('/');
    let has_usual_ids = settings.get("markdown").text_or("kramdown")? == "kramdown"
        && settings.get("kramdown").get("input").text_or("GFM")? == "GFM";
    let jekyll = JekyllConventions { folder: folder.clone(), base: base.to_owned(), has_usual_ids };
    let mut project = DocsProject::new(configuration, vec![folder.clone()], jekyll);
    project.url =
        settings.get("url").text().and_then(|url| format!("{}{base}", url.trim_end_matches('/')).parse().ok());
    project.generated = ["feed.xml", "sitemap.xml"].map(String::from).into();

    let excluded = settings.get("exclude").texts().map(|pattern| format!("/{}", pattern.trim_start_matches('/')));
    let excluded: Vec<_> = excluded.chain(["/node_modules", "/vendor", "/Gemfile*"].map(String::from)).collect();
    let is_excluded = matcher(&excluded.iter().map(String::as_str).collect::<Vec<_>>());
    for (path, name) in files_below(files, &folder).filter(|(_, name)| !is_excluded(name)) {
        add_file(&mut project, &settings, (path, name), files.text(path).unwrap_or_default())?;
    }
    // A theme alone only dresses up Markdown files, whose links then work as they do on GitHub.
    (!project.pages.is_empty() || !runs.is_empty()).then_some(project)
}

/// `None` for a page whose address cannot be told. `name` is the file's path from the source folder.
fn add_file(project: &mut DocsProject, settings: &Value, (path, name): (&str, &str), text: &str) -> Option<()> {
    let link = |span, noun| OwnLink { holder: path.to_owned(), span, noun };
    if regex!(r"(?i)^_data/.*(?:nav|menu|toc|sidebar).*\.ya?ml$").is_match(name) {
        let entries = own_links::values_of(text, &["url", "link"]).into_iter().filter(|(url, _)| url.starts_with('/'));
        project.own_links.extend(entries.map(|(_, span)| link(span, MENU_ENTRY)));
    }
    let is_template = name.starts_with("_includes/") || name.starts_with("_layouts/");
    let is_markup = matches!(paths::extension(name), Some("md" | "markdown" | "html"));
    let place = collection_of(name, settings);
    // Without front matter a file is copied, or shown by GitHub Pages with the links that work on GitHub.
    let is_page = place.is_some() && is_markup && has_front_matter(text);
    if is_page || is_template {
        project.own_links.extend(liquid_addresses(text).into_iter().map(|span| link(span, BELOW_BASE)));
        project.own_links.extend(link_tags(text).map(|span| link(span, LINK_TAG)));
    }
    let Some((collection, name_in_collection)) = place else { return Some(()) };
    if !is_page {
        project.assets.push(Output { source: path.to_owned(), address: name.trim_start_matches('_').to_owned() });
        return Some(());
    }
    let document =
        RenderedFile { path: name, collection, name: name_in_collection, front_matter: FrontMatter::of(text) };
    if document.front_matter.get("published").is_some_and(|published| published == false) {
        return Some(());
    }
    let address = document.address(settings)?;
    let forward = |from: String| Forward { from: from.trim_start_matches('/').to_owned(), to: Some(address.clone()) };
    project.redirects.extend(document.front_matter.texts("redirect_from").into_iter().map(forward));
    project.pages.push(Output { source: path.to_owned(), address });
    Some(())
}

/// A published file's collection, and its path from that collection's folder.
fn collection_of<'a>(name: &'a str, settings: &Value) -> Option<(&'a str, &'a str)> {
    let is_special = |path: &str| path.split('/').any(|part| part.starts_with(['_', '.']));
    if let Some((above, post)) = name.split_once("_posts/") {
        let is_dated = regex!("^[0-9]{4}-[0-9]{2}-[0-9]{2}-").is_match(paths::file_name(post));
        return (is_dated && !is_special(above)).then_some(("posts", post));
    }
    if !is_special(name) {
        return Some(("pages", name));
    }
    let (top, rest) = name.split_once('/')?;
    if settings.get("include").texts().any(|included| included.trim_matches('/') == top) {
        return Some(("pages", name));
    }
    let in_collections = name.strip_prefix(settings.get("collections_dir").text_or("")?)?.trim_start_matches('/');
    let (label, rest) = in_collections.split_once('/').unwrap_or((top, rest));
    let label = label.strip_prefix('_')?;
    (settings.get("collections").get(label).get("output").flag() == Some(true)).then_some((label, rest))
}

fn link_tags(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    liquid_tags(text).into_iter().filter(|tag| tag.kind == Kind::Page).filter_map(|tag| {
        // A post's tag names no file.
        text.get(..tag.span.start)?.trim_end().strip_suffix("link")?;
        let anchor = regex!(r#"^\s*-?%\}#[^\s)"'{]+"#).find(text.get(tag.span.end..)?);
        match anchor {
            Some(anchor) => Some(text.get(..tag.span.start)?.rfind("{%")?..tag.span.end + anchor.end()),
            None => Some(tag.span),
        }
    })
}

impl Conventions for JekyllConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, _: &dyn Files) -> Reading {
        let names_source = matches!(paths::extension(paths::without_fragment(url)), Some("md" | "markdown"));
        let from_folder = |url: &str| {
            let address = Address::from_root(url);
            Reading::Source(Address { page: paths::join(&self.folder, &address.page), ..address })
        };
        match syntax {
            Syntax::Own(LINK_TAG) => from_folder(&regex!(r"^\{%-?\s*link\s+|\s*-?%\}").replace_all(url, "")),
            Syntax::Own(_) => Reading::Address(Address::from_root(url)),
            // GitHub Pages turns a link to a source into one to its page.
            Syntax::Markdown if names_source && url.starts_with('/') => from_folder(url),
            Syntax::Markdown if names_source => Reading::Source(Address::in_repository(holder, url)),
            _ => match url.strip_prefix(&self.base) {
                Some(rest) if rest.starts_with('/') => Reading::Address(Address::from_root(rest)),
                _ => Reading::AsWritten,
            },
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, _: &str) -> bool {
        syntax == Syntax::Own(LINK_TAG)
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        let mut ids = heading_ids::by_slug(page, if self.has_usual_ids { Some(slug::github) } else { None });
        ids.is_incomplete |= regex!(r"\{%-?\s*(?:include|for)\b").is_match(page.text());
        ids
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        Redirect::new(
            format!("the front matter of {}, with the plugin `jekyll-redirect-from`", quote(&new.source)),
            format!("redirect_from: [{:?}]", format!("/{}", old.address)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{addresses, project};

    fn site(settings: &str) -> Option<DocsProject> {
        let page = "---\ntitle: A\n---\n";
        let settings = format!("plugins: [jekyll-feed]\ncollections: {{ docs: {{ output: true }} }}\n{settings}");
        let post = ("_posts/2020-01-02-hot.md", "---\ncategories: [News]\n---\n");
        let own = ("c.md", "---\npermalink: /d\n---\n");
        project(&ADDRESSING, &[("_config.yml", &settings), ("_docs/a.md", page), post, ("b/index.md", page), own])
    }

    #[test]
    fn the_style_of_permalinks_decides_for_pages_posts_and_collections() {
        assert_eq!(addresses(site("")), ["docs/a.html", "news/2020/01/02/hot.html", "b/", "d.html"]);
        assert_eq!(addresses(site("permalink: /:year/:title/")), ["docs/a/", "2020/hot/", "b/", "d.html"]);
    }

    #[test]
    fn an_unknown_placeholder_or_another_tools_file_leaves_the_site_unknown() {
        assert!(site("permalink: /:week/:title/").is_none());
        assert!(project(&ADDRESSING, &[("_config.yml", "title: A book")]).is_none());
    }
}
