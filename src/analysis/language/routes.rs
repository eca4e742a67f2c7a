//! How the path of a Markdown page appears in its route.

use std::borrow::Cow;

use super::markdown;
use crate::analysis::text::{paths, regex};

/// A page's path as a route shows it: without the numbers that only sort files, and with an index as its folder.
pub(crate) fn route_of(path: &str) -> Option<String> {
    let extension = paths::extension(path).filter(|extension| markdown::LANGUAGE.extensions.contains(extension))?;
    let page = without_sort_numbers(paths::without_extension(path));
    let is_index = ["index", "_index", "readme"].iter().any(|name| paths::file_name(&page).eq_ignore_ascii_case(name));
    Some(format!("{}.{extension}", if is_index { paths::folder(&page) } else { &page }))
}

/// Removes the numbers that only sort files, such as `01-`. A number that starts a date or a version, as in
/// `1.2-notes`, stays.
pub(crate) fn without_sort_numbers(path: &str) -> Cow<'_, str> {
    regex!(r"(^|/)[0-9]+\s*[-_.]+\s*([^-_.\s0-9/])").replace_all(path, "$1$2")
}
