//! mdBook reports a missing file in `{{#include file:anchor}}`, and includes nothing in silence for a missing anchor.

use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;
use crate::analysis::tool::dialect::{Include, MarkupDialect, Section};

pub(super) fn read(files: &dyn Files, _: &[&Run]) -> Vec<MarkupDialect> {
    // The summary lies at the top of a book's pages, wherever `book.toml` puts those.
    let with_settings = |summary| {
        let folder = paths::folder(summary);
        let mut settings = [folder, paths::folder(folder)].map(|top| paths::join(top, "book.toml")).into_iter();
        Some((summary, settings.find(|path| files.has(path))?))
    };
    let dialect = |(summary, settings): (&str, String)| MarkupDialect {
        shows_unknown_labels: !may_look_up_names(&settings, files),
        pages: files_below(files, paths::folder(summary))
            .filter(|(path, _)| path.ends_with(".md"))
            .map(|(path, _)| path.to_owned())
            .collect(),
        includes: Some(Box::new(includes)),
        ..MarkupDialect::default()
    };
    files.ending_with("SUMMARY.md").into_iter().filter_map(with_settings).map(dialect).collect()
}

fn may_look_up_names(configuration: &str, files: &dyn Files) -> bool {
    const WITHOUT_NAMES: [&str; 8] = ["index", "links", "mermaid", "admonish", "alerts", "katex", "toc", "open-on-gh"];
    settings::read(files, configuration).get("preprocessor").entries().any(|(name, _)| !WITHOUT_NAMES.contains(&name))
}

fn includes(page: &str, text: &str) -> Vec<Include> {
    let include =
        regex!(r"(?<escape>\\)?\{\{\s*#(?:rustdoc_)?include\s+(?<file>[^\s:{}]+):(?<anchor>[A-Za-z_][\w-]*)\s*\}\}");
    let unescaped = include.captures_iter(text).filter(|found| found.name("escape").is_none());
    let includes = unescaped.filter_map(|found| {
        let (file, anchor) = (found.name("file")?, found.name("anchor")?);
        Some(Include {
            span: file.range(),
            places: vec![paths::join(paths::folder(page), file.as_str())],
            section: Some(Section { span: anchor.range(), is_in: has_anchor }),
        })
    });
    includes.collect()
}

fn has_anchor(name: &str, text: &str) -> bool {
    regex!(r"ANCHOR:\s*([\w-]+)").captures_iter(text).any(|found| found.extract::<1>().1 == [name])
}
