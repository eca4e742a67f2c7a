//! Jekyll's usual Markdown is kramdown's, which allows more than CommonMark does.

use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;
use crate::analysis::tool::dialect::MarkupDialect;

pub(super) fn read(files: &dyn Files, _: &[&Run]) -> Vec<MarkupDialect> {
    let dialect = |configuration| MarkupDialect {
        pages: files_below(files, paths::folder(configuration))
            .filter(|(path, _)| matches!(paths::extension(path), Some("md" | "markdown")))
            .map(|(path, _)| path.to_owned())
            .collect(),
        is_lenient: !regex!("GFM|CommonMark")
            .is_match(settings::read(files, configuration).get("markdown").text().unwrap_or_default()),
        ..MarkupDialect::default()
    };
    // A project that has moved to mdBook or Sphinx may keep the file, and Jupyter Book has a file of the same name.
    let is_in_use = |configuration: &&str| {
        let is_beside = |name: &&str| files.has(&paths::join(paths::folder(configuration), name));
        !["book.toml", "conf.py", "_toc.yml"].iter().any(is_beside)
    };
    files.ending_with("_config.yml").into_iter().filter(is_in_use).map(dialect).collect()
}
