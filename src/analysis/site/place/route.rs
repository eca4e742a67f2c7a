//! What a source file's path, a page's address and a link to either have in common.

use crate::analysis::text::{paths, percent_decoded};
use crate::analysis::tool::page_names;

/// The extensions of the files that authors write pages in.
const MARKUP: [&str; 13] =
    ["md", "mdx", "markdown", "mdoc", "myst", "qmd", "rmd", "rst", "rest", "adoc", "asciidoc", "org", "ipynb"];
/// The extensions of the files that may be a page, or a template for many pages.
const TEMPLATES: [&str; 9] = ["html", "htm", "xhtml", "njk", "liquid", "astro", "vue", "svelte", "erb"];

pub(crate) fn is_markup(path: &str) -> bool {
    has_extension(path, &MARKUP)
}

pub(crate) fn may_be_page(path: &str) -> bool {
    is_markup(path) || has_extension(path, &TEMPLATES)
}

/// Whether the file stands for its folder.
pub(crate) fn is_index(path: &str) -> bool {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    may_be_page(path) && ["index", "_index", "readme"].iter().any(|name| name.eq_ignore_ascii_case(stem))
}

/// The path and the anchor of a link, without its query.
pub(crate) fn split(link: &str) -> (&str, &str) {
    let (front, anchor) = link.split_once('#').unwrap_or((link, ""));
    (front.split('?').next().unwrap_or(front), anchor)
}

/// `guide` and `setup`, for `../Guide/setup.md`, `/guide/setup/` and `guide/setup/index.html` alike.
pub(crate) fn parts(path: &str) -> Vec<String> {
    let path = page_names().find_map(|names| (names.path_in_name)(path)).unwrap_or(path);
    let path = match may_be_page(path) {
        true if is_index(path) => paths::folder(path),
        true => paths::without_extension(path),
        false => path.strip_suffix("/index").unwrap_or(path),
    };
    let named = path.split('/').filter(|part| !["", ".", "..", "@"].contains(part));
    named.map(|part| percent_decoded(part).to_lowercase()).collect()
}

/// The letters and digits of a name in lower case and without accents: what every generator's slug keeps of it.
pub(crate) fn letters(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.nfkd().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    paths::extension(path).is_some_and(|found| extensions.iter().any(|known| known.eq_ignore_ascii_case(found)))
}
