//! The website or book that Quarto builds, as `_quarto.yml` shows it.

use crate::analysis::language::FrontMatter;
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, Reading, files_below, matcher, page_address,
};
use crate::analysis::tool::heading_ids;

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| matches!(paths::file_name(path), "_quarto.yml" | "_quarto.yaml"), read };

struct QuartoConventions {
    folder: String,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let settings = settings::read(files, configuration);
    let kind = settings.get("project").get("type").text().filter(|kind| ["website", "book"].contains(kind))?;
    let folder = paths::folder(configuration);
    let mut project =
        DocsProject::new(configuration, vec![folder.to_owned()], QuartoConventions { folder: folder.to_owned() });
    project.url = settings.get(kind).get("site-url").text().and_then(|url| url.parse().ok());

    // A book renders the chapters that it lists, and a website every page or those that `render` matches.
    let listed: Vec<_> = match kind {
        "book" => {
            settings.get("book").descendants().into_iter().filter_map(Value::text).filter(|it| is_page(it)).collect()
        }
        _ => settings.get("project").get("render").texts().collect(),
    };
    let is_listed = matcher(&listed);
    let is_hidden = matcher(&["_*", ".*", "README.md", "README.qmd", "node_modules"]);
    for (path, name) in files_below(files, folder).filter(|(_, name)| !is_hidden(name)) {
        if !is_page(name) {
            project.assets.push(Output { source: path.to_owned(), address: name.to_owned() });
        } else if listed.is_empty() || is_listed(name) {
            let front_matter = FrontMatter::of(files.text(path).unwrap_or_default());
            let output = front_matter.text("output-file").map(|file| paths::join(paths::folder(name), &file));
            let address = page_address(paths::without_extension(output.as_deref().unwrap_or(name)), false);
            let forward =
                |alias: String| Forward { from: Address::in_repository(name, &alias).page, to: Some(address.clone()) };
            project.redirects.extend(front_matter.texts("aliases").into_iter().map(forward));
            project.pages.push(Output { source: path.to_owned(), address });
        }
    }
    Some(project)
}

fn is_page(name: &str) -> bool {
    matches!(paths::extension(name), Some("qmd" | "md" | "ipynb" | "Rmd"))
}

impl Conventions for QuartoConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, _: &dyn Files) -> Reading {
        let address = Address::from_root(url);
        // In a book, a bare anchor finds its heading in any chapter.
        if url.starts_with("#sec-") {
            return Reading::Unknown;
        }
        match (url.starts_with('/'), self.reports_missing_page(syntax, url)) {
            (true, true) => Reading::Source(Address { page: paths::join(&self.folder, &address.page), ..address }),
            (true, false) => Reading::Address(address),
            (false, true) => Reading::Source(Address::in_repository(holder, url)),
            (false, false) => Reading::AsWritten,
        }
    }

    fn reports_missing_page(&self, _: Syntax, url: &str) -> bool {
        is_page(paths::without_fragment(url))
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::by_slug(page, Some(slug))
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        Redirect::new(
            format!("`aliases` in the front matter of {}", quote(&new.source)),
            format!("- {:?}", format!("/{}", old.address)),
        )
    }
}

/// Pandoc's id: `1. What's new in v2.0?` becomes `whats-new-in-v2.0`.
fn slug(title: &str) -> String {
    let kept = regex!(r"[^\p{L}\p{N}\s_.-]").replace_all(title, "").to_lowercase();
    let joined = kept.split_whitespace().collect::<Vec<_>>().join("-");
    match joined.trim_start_matches(|first: char| !first.is_alphabetic()) {
        "" => "section".to_owned(),
        id => id.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_starts_with_a_letter_and_keeps_its_dots() {
        assert_eq!(["1. What's new in v2.0?", "A & b", "33"].map(slug), ["whats-new-in-v2.0", "a-b", "section"]);
    }
}
