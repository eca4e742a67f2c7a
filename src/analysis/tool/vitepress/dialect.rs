//! VitePress leaves `<!--@include: ./part.md-->` as a comment when the file is missing.

use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;
use crate::analysis::tool::dialect::{Include, MarkupDialect};

pub(super) fn read(files: &dyn Files, _: &[&Run]) -> Vec<MarkupDialect> {
    let configurations = files.paths().iter().filter(|path| path.contains(".vitepress/config"));
    let mut roots: Vec<_> = configurations.filter_map(|path| Some(path.split_once(".vitepress/")?.0)).collect();
    roots.dedup();
    let dialect = |root: &str| MarkupDialect {
        pages: files_below(files, root.trim_end_matches('/'))
            .filter(|(path, _)| path.ends_with(".md"))
            .map(|(path, _)| path.to_owned())
            .collect(),
        includes: Some(Box::new(includes)),
        ..MarkupDialect::default()
    };
    roots.into_iter().map(dialect).collect()
}

/// A path that starts with `@` counts from a folder that the configuration may compute, and is not judged. Neither is
/// an include in a code sample, which may be there to show the syntax.
fn includes(page: &str, text: &str) -> Vec<Include> {
    let include = regex!(r"(?s:```.*?```)|`[^`\n]+`|<!--\s*@include:\s*(?<file>[^\s@#{][^\s#{]*?)(?:[#{]\S*)?\s*-->");
    let files = include.captures_iter(text).filter_map(|found| found.name("file"));
    let place = |file: &str| paths::join(paths::folder(page), file);
    files.map(|file| Include { span: file.range(), places: vec![place(file.as_str())], section: None }).collect()
}
