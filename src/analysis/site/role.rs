//! What a file is for, which decides how its links are judged.

use crate::analysis::language::written::Markup;
use crate::analysis::text::{paths, regex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    /// A page of the site with this index.
    Page(usize),
    /// Read on GitHub: README, CONTRIBUTING, CHANGELOG.
    Readme,
    /// The text that a new issue or pull request starts with. It has placeholders, and its comments are read.
    Form,
    /// Markdown or reST that some unknown tool may publish, so that a link which is no file may still work.
    Document,
    /// Code, data or part of a page, in which only full URLs are links.
    Text,
}

impl FileRole {
    /// For a file that is no page. `None` where its links are not the project's own to keep.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let is_copy = regex!(r"\.(?:pot?|lock|sum|svg|patch|diff|log|snap|map|min\.js|css)$|-lock\.(?:json|yaml)$");
        let is_form = regex!(r"(?i)(?:^|/)(?:issue|pull_request|discussion)_template");
        let is_in_a_site = regex!(
            r"(?i)(?:^|/)(?:docs?|documentation|content|website|site|book|guide|www|pages|blog|wiki|templates?|_[a-z]+)/"
        );
        let name = paths::without_extension(paths::file_name(path));
        let is_well_known =
            regex!(r"^(?:(?i:readme|contributing|change(?:s|log)|history|security|support|code.of.conduct|governance)|[A-Z][A-Z_-]{2,})(?:[._-][\w-]+)?$").is_match(name) && name != "SUMMARY";
        Some(match Markup::of(path) {
            _ if is_sample(path) || is_copy.is_match(path) => return None,
            None => Self::Text,
            Some(_) if is_form.is_match(path) => Self::Form,
            Some(_) if is_in_a_site.is_match(path) || path.ends_with(".mdx") => Self::Document,
            Some(_) if is_well_known || paths::folder(path) == ".github" => Self::Readme,
            Some(_) => Self::Document,
        })
    }
}

pub(crate) fn is_readme(path: &str) -> bool {
    paths::file_name(path).to_lowercase().starts_with("readme")
}

/// Test data, another project's files, or a template for new projects.
pub(crate) fn is_sample(path: &str) -> bool {
    let folders = regex!(
        r"(?xi) (?:^|/) (?: _*fixtures?_* | _*snapshots_* | test[-_]?data | vendor(?:ed)? | _vendor | third[-_]?party | node_modules
        | site-packages | _*tests?_* / [^/]+ ) / | \{\{"
    );
    folders.is_match(path)
}
