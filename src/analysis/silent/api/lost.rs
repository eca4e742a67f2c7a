//! The API objects that a change takes out of the docs, as far as the sources prove that.

use std::collections::BTreeSet;

use super::module_names::with_parents;
use super::objects::{Linked, Objects};
use crate::analysis::language::Language;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::Tree;
use crate::analysis::silent::dialects::Dialects;

/// The whole name of each object that the base's docs surely show, and the head's surely do not.
pub(crate) fn lost_objects<'a>(base: &'a Tree<'a, MergeBase>, head: &'a Tree<'a, Head>) -> Vec<String> {
    if !base.changed_paths().any(|path| Language::of(path).is_some_and(|it| it.is_page) || path.ends_with(".py")) {
        return Vec::new();
    }
    let (old, new) = (Dialects::of(base, &[]), Dialects::of(head, &[]));
    let (Some(before), Some(after)) = (Objects::of(&old, None), Objects::of(&new, None)) else { return Vec::new() };
    let is_lost = |name: &String| before.shows(name) == Linked::Yes && after.shows(name) == Linked::No;
    names_in_changed_files(&before).into_iter().filter(is_lost).collect()
}

/// Each name under which the docs may show an object that a changed file defines or documents.
fn names_in_changed_files(objects: &Objects<'_, '_, MergeBase>) -> BTreeSet<String> {
    let tree = objects.tree;
    let mut names = BTreeSet::new();
    for source in tree.changed_paths().filter_map(|path| tree.source(path)) {
        if source.language().is_some_and(|language| language.is_page) {
            let entries = source.definitions().iter().filter(|definition| definition.kind == Kind::Documented);
            names.extend(entries.map(|entry| entry.name.clone()));
        } else if let Some(module) = objects.module_of(source.path) {
            // A package may show what one of its modules defines.
            for object in source.definitions().iter().filter(|definition| definition.kind == Kind::Object) {
                names.extend(with_parents(module).map(|package| format!("{package}.{}", object.name)));
            }
            names.insert(module.to_owned());
        }
    }
    names
}
