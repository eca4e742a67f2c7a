//! The Markdown files that a crate includes in its documentation, where `[text][Name]` is an intra-doc link.

use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::dialect::MarkupDialect;

pub(super) fn read(files: &dyn Files, _: &[&Run]) -> Vec<MarkupDialect> {
    // `include_str!("../README.md")`, `include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/README.md"))`
    let include = regex!(r#"include_str!\s*\([^\]]{0,200}?(?:"(?<file>[^"\n]+\.md)"|CARGO_PKG_README)"#);
    let mut pages = Vec::new();
    for path in files.paths().iter().filter(|path| path.ends_with(".rs")) {
        for found in include.captures_iter(files.text(path).unwrap_or_default()) {
            let file = found.name("file").map_or("README.md", |_| group(&found, "file"));
            // A computed path starts from the crate's folder, which is one of those above the file.
            let folders = paths::with_folders_above(path);
            pages.extend(folders.skip(1).map(|folder| paths::join(folder, file)).find(|page| files.has(page)));
        }
    }
    vec![MarkupDialect { pages, resolves_labels: true, ..MarkupDialect::default() }]
}
