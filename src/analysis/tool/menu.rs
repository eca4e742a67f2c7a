//! Which Markdown files belong to a site whose menu is a Markdown file too.

use std::collections::HashSet;

use super::addresses::files_below;
use crate::analysis::language::written::{self, Markup};
use crate::analysis::repo::snapshot::Files;

/// The addresses that a menu links to.
pub(super) fn links(menu: &str, files: &dyn Files) -> Vec<String> {
    let links = written::links(menu, files.text(menu).unwrap_or_default(), Some(Markup::Markdown), false);
    links.into_iter().map(|link| link.url).filter(|url| !url.contains("://")).collect()
}

/// The site's Markdown files, each with its path from `root`. A site at the top shares the repository with the code,
/// so only the `listed` files and the folders that hold them count there.
pub(super) fn pages<'a>(files: &'a dyn Files, root: &str, listed: &HashSet<String>) -> Vec<(&'a str, &'a str)> {
    let folders: HashSet<_> = listed.iter().filter_map(|path| Some(path.split_once('/')?.0)).collect();
    let is_in_site =
        |path: &str| !root.is_empty() || path.split_once('/').is_some_and(|(top, _)| folders.contains(top));
    let is_hidden = |name: &str| name.split('/').any(|part| part.starts_with('.') || part == "node_modules");
    let is_page = |&(path, name): &(&str, &str)| {
        Markup::of(path) == Some(Markup::Markdown) && (listed.contains(path) || is_in_site(path) && !is_hidden(name))
    };
    files_below(files, root).filter(is_page).collect()
}
