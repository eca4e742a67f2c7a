//! The site that mdBook builds, as `book.toml` and `SUMMARY.md` show it.

use std::collections::HashSet;

use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::{self, Markup, Syntax};
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings;
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, page_address,
};
use crate::analysis::tool::heading_ids;
use crate::analysis::tool::own_links::MENU_ENTRY;

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| paths::file_name(path) == "book.toml", read };

struct MdBookConventions {
    configuration: String,
    folder: String,
    /// The old addresses that have a redirect.
    redirected: HashSet<String>,
    /// The files that the summary names. mdBook reads them before any preprocessor runs.
    listed: HashSet<String>,
    /// A preprocessor may add chapters and ids.
    has_plugins: bool,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let book = settings::read(files, configuration);
    let folder = paths::join(paths::folder(configuration), book.get("book").get("src").text_or("src")?);
    let summary = paths::join(&folder, "SUMMARY.md");
    let mut chapters = written::links(&summary, files.text(&summary)?, Some(Markup::Markdown), false);
    // A chapter with an empty link is a draft.
    chapters.retain(|link| link.syntax == Syntax::Markdown && !link.url.is_empty() && !link.url.contains("://"));
    let sources = chapters.iter().map(|link| Address::in_repository(&summary, &link.url).page);
    let listed = sources.clone().collect();
    let page = |source: String| Output { address: address(&paths::relative_to(&folder, &source)), source };
    let pages = sources.filter(|source| files.has(source)).map(page).collect();

    let mut redirects = Vec::new();
    // A key with an anchor redirects only that anchor, by a script.
    for (from, to) in book.get("output").get("html").get("redirect").entries().filter(|(from, _)| !from.contains('#')) {
        let from = from.trim_start_matches('/');
        let to = to.text().filter(|to| !to.contains("://")).map(|to| Address::in_repository(from, to).page);
        redirects.push(Forward { from: from.to_owned(), to });
    }
    let mut assets = copies(files, &folder, "");
    assets.retain(|asset| !asset.source.ends_with(".md"));
    let redirected = redirects.iter().map(|redirect| redirect.from.clone()).collect();
    let has_plugins = book.get("preprocessor").entries().any(|(name, _)| !["index", "links"].contains(&name));
    let mdbook = MdBookConventions {
        has_plugins,
        configuration: configuration.to_owned(),
        folder: folder.clone(),
        redirected,
        listed,
    };
    let entry = |link: written::ScannedLink| OwnLink { holder: summary.clone(), span: link.span, noun: MENU_ENTRY };
    Some(DocsProject {
        pages,
        assets,
        generated: ["index.html", "print.html", "toc.html", "404.html"].map(String::from).into(),
        own_links: chapters.into_iter().map(entry).collect(),
        redirects,
        ..DocsProject::new(configuration, vec![folder], mdbook)
    })
}

/// `name` is a chapter's path from the folder of pages.
fn address(name: &str) -> String {
    let name = paths::without_extension(name);
    if paths::file_name(name).eq_ignore_ascii_case("readme") {
        return page_address(&paths::join(paths::folder(name), "index"), false);
    }
    page_address(name, false)
}

impl Conventions for MdBookConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let source = Address::in_repository(holder, url);
        if syntax == Syntax::Own(MENU_ENTRY) {
            return Reading::Source(source);
        }
        if !paths::without_fragment(url).ends_with(".md") {
            return Reading::AsWritten;
        }
        // mdBook only swaps the extension, so the link may lead to another book on the same server.
        let name = paths::relative_to(&self.folder, &source.page);
        if url.starts_with('/') || name.starts_with("../") {
            return Reading::Unknown;
        }
        let page = format!("{}.html", paths::without_extension(&name));
        let may_work_without_file = paths::file_name(&name) == "index.md" || self.redirected.contains(&page);
        if may_work_without_file && !files.has(&source.page) {
            return Reading::Address(Address { page, ..source });
        }
        Reading::Source(source)
    }

    /// By default mdBook writes an empty file for a missing chapter, and says nothing.
    fn reports_missing_page(&self, _: Syntax, _: &str) -> bool {
        false
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    /// Other programs may write pages beside the book, but never a Markdown file.
    fn sources_show(&self, page: &str) -> bool {
        self.listed.contains(page) || !self.has_plugins && page.ends_with(".md")
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::by_slug(page, Some(slug))
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let file = |page: &Output| Address::new(&*page.address, None).files().swap_remove(0);
        let (old, new) = (file(old), file(new));
        Redirect::new(
            format!("`[output.html.redirect]` in {}", quote(&self.configuration)),
            format!("{:?} = {:?}", format!("/{old}"), paths::relative_to(paths::folder(&old), &new)),
        )
    }
}

fn slug(title: &str) -> String {
    let kept = title.chars().filter(|sign| sign.is_alphanumeric() || sign.is_whitespace() || "-_".contains(*sign));
    kept.map(|sign| if sign.is_whitespace() { '-' } else { sign }).collect::<String>().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{addresses, project};

    #[test]
    fn only_the_chapters_of_the_summary_are_pages() {
        let summary = ("text/SUMMARY.md", "- [A](./a/README.md)\n- [B](b%20c.md)\n- [Draft]()\n");
        let book = ("book.toml", "[book]\nsrc = 'text'");
        let files = [book, summary, ("text/a/README.md", ""), ("text/b c.md", ""), ("text/d.md", "")];
        assert_eq!(addresses(project(&ADDRESSING, &files)), ["a/", "b c.html"]);
    }
}
