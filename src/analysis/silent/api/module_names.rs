//! The names under which a repository's Python files are imported.

use std::collections::HashSet;

use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::{group, paths, regex};

/// Each file that the docs could import, with its module's name.
pub(super) fn module_names<'a, V: Revision>(tree: &Tree<'a, V>, pages: &[&SourceFile<'_>]) -> Vec<(&'a str, String)> {
    let documented = documented_prefixes(pages);
    let mut names = Vec::new();
    for path in tree.with_extensions(&["py", "pyi"]) {
        let (top, name) = (tree.top_package(path), tree.import_name(path));
        // A folder without `__init__.py` may be a namespace package. Only the docs' own names show that it is one.
        let in_namespace =
            paths::tails(top).find(|tail| tail.contains('/') && documented.contains(&tail.replace('/', ".")));
        if let Some(tail) = in_namespace {
            names.push((path, format!("{}.{name}", paths::folder(tail).replace('/', "."))));
            continue;
        }
        // A lone script deep in the repository must not hide a package or a library's module of the same name.
        let is_lone = !tree.has(&format!("{top}/__init__.py"));
        if !is_lone || regex!(r"^(?:(?:src|lib|python)/)?(?:\w+|\w+/__init__)\.pyi?$").is_match(path) {
            names.push((path, name));
        }
    }
    names
}

/// `acme.kiln` and `acme.kiln.Shelf` for `.. autoclass:: acme.kiln.Shelf`.
fn documented_prefixes(pages: &[&SourceFile<'_>]) -> HashSet<String> {
    let directive = regex!(r"(?:module|auto[a-z]+)(?:::|\}) +(?<name>\w+\.[\w.]+)");
    let mut prefixes = HashSet::new();
    for found in pages.iter().flat_map(|page| directive.captures_iter(page.text())) {
        prefixes.extend(with_parents(group(&found, "name")).filter(|name| name.contains('.')).map(String::from));
    }
    prefixes
}

/// `kiln.Shelf.load`, then `kiln.Shelf`, then `kiln`.
pub(super) fn with_parents(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0))
}
