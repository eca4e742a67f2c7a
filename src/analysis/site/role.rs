//! What a file is for, which decides how its links are judged.

use crate::analysis::language::written::Markup;
use crate::analysis::redirects::lists_redirects;
use crate::analysis::text::{paths, regex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    /// A page of the site with this index, or another file whose links that site's generator reads.
    Page(usize),
    /// Markdown, reST or AsciiDoc that no generator publishes, so that people read it on GitHub.
    OnGitHub,
    /// The text that a new issue or pull request starts with. It has placeholders, and its comments are read.
    Form,
    /// Markdown, reST or a notebook that an unknown generator may publish, so that a link which is no file may still work.
    Document,
    /// Code, data or part of a page, in which only full URLs are links.
    Text,
}

impl FileRole {
    /// What the path alone says about a file that is no page. `None` where its links are not the project's to keep.
    pub(crate) fn of(path: &str) -> Option<Self> {
        if is_test_data_or_vendored(path) || is_written_by_a_program(path) {
            return None;
        }
        // A path means something only in the project that is made from the template. A full URL means the same anywhere.
        if is_project_template(path) {
            return Some(Self::Text);
        }
        if is_notebook(path) {
            return Some(Self::Document);
        }
        // Any other AsciiDoc file is likely a part of a book, whose links start elsewhere.
        if is_asciidoc(path) && is_well_known(path) && !is_in_docs_folder(path) {
            return Some(Self::OnGitHub);
        }
        if Markup::of(path).is_none() {
            // The URLs in a list of redirects are old addresses and patterns, and those in a test are often made up.
            let is_test = regex!(r"(?:^|/)_*tests?_*/").is_match(path);
            return (!lists_redirects(path) && !is_test).then_some(Self::Text);
        }
        if regex!(r"(?i-u)(?:^|/)(?:issue|pull_request|discussion)_template").is_match(path) {
            return Some(Self::Form);
        }
        if is_in_docs_folder(path) || path.ends_with(".mdx") {
            return Some(Self::Document);
        }
        Some(if is_well_known(path) || paths::folder(path) == ".github" { Self::OnGitHub } else { Self::Document })
    }
}

/// A lock file, a catalogue of translations, or what a link checker remembers and skips. Nobody follows their URLs.
fn is_written_by_a_program(path: &str) -> bool {
    let names = regex!(
        r"(?x) \.(?:pot?|lock|sum|svg|patch|diff|log|snap|map|min\.js|css)$ | -lock\.(?:json|yaml)$
        | (?:^|/) \.[^/]*cache[^/]* (?:/|$) | [Cc]ache\.(?:json|csv|tsv|txt|ya?ml)$ | (?:^|/) \.[^/]+ignore$"
    );
    names.is_match(path)
}

/// README, CONTRIBUTING, or any other name in capitals.
fn is_well_known(path: &str) -> bool {
    let names = regex!(
        r"(?x-u) ^ (?: (?i: readme | contributing | change(?:s|log) | history | security | support | code[-_\x20]of[-_\x20]conduct | governance )
        | [A-Z][A-Z_-]{2,} ) (?:[._-][\w-]+)? $"
    );
    let name = paths::without_extension(paths::file_name(path));
    name != "SUMMARY" && names.is_match(name)
}

/// Whether one of the path's folders has a name that sites use.
pub(crate) fn is_in_docs_folder(path: &str) -> bool {
    regex!(
        r"(?i-u)(?:^|/)(?:docs?|documentation|content|website|site|book|guide|www|pages|blog|wiki|templates?|_[a-z]+)/"
    )
    .is_match(path)
}

pub(crate) fn is_asciidoc(path: &str) -> bool {
    matches!(paths::extension(path), Some("adoc" | "asciidoc"))
}

pub(crate) fn is_notebook(path: &str) -> bool {
    paths::extension(path) == Some("ipynb")
}

pub(crate) fn is_readme(path: &str) -> bool {
    paths::file_name(path).to_lowercase().starts_with("readme")
}

/// A note such as `changes/12.feature.md`, which a release joins into the changelog.
pub(crate) fn is_news_fragment(path: &str) -> bool {
    regex!(r"(?:^|/)(?:changes|newsfragments|news|changelog(?:\.d)?|CHANGES)/[^/]+\.[a-z]+(?:\.[0-9]+)?\.(?:md|rst)$")
        .is_match(path)
}

/// Test data, another project's files, or a template for new projects.
pub(crate) fn is_sample(path: &str) -> bool {
    is_test_data_or_vendored(path) || is_project_template(path)
}

fn is_project_template(path: &str) -> bool {
    path.contains("{{")
}

fn is_test_data_or_vendored(path: &str) -> bool {
    let folders = regex!(
        r"(?xi) (?:^|/) (?: _*fixtures?_* | _*snapshots_* | test[-_]?data | vendor(?:ed)? | _vendor | third[-_]?party | node_modules
        | site-packages | _*tests?_* / [^/]+ ) /"
    );
    // These folders hold a kind of tests, and their README says how to run those tests.
    let about_tests = regex!(r"^tests?/(?:e2e|integration|unit|functional|acceptance|performance)/README\.\w+$");
    folders.is_match(path) && !about_tests.is_match(path)
}
