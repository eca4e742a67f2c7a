//! The files whose text a project's pages show: the pages, what they include, and the news fragments.

use std::collections::HashMap;

use crate::analysis::language::Noun;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::site::role::is_news_fragment;
use crate::analysis::text::regex;

/// By a file that is no page, the modules that the pages around its text make current.
pub(super) type OuterModules<'a> = HashMap<&'a str, Vec<&'a str>>;

pub(super) struct ShownTexts<'a> {
    /// Sorted by path.
    pub(super) files: Vec<&'a SourceFile<'a>>,
    pub(super) outer_modules: OuterModules<'a>,
}

impl<'a> ShownTexts<'a> {
    pub(super) fn of<V: Revision>(
        pages: impl Iterator<Item = &'a SourceFile<'a>>,
        tree: &'a Tree<'a, V>,
        shows_news: bool,
    ) -> Self {
        let mut shown = Self { files: Vec::new(), outer_modules: HashMap::new() };
        for page in pages {
            let mut parts = included_by(page, tree);
            if shows_news && parts.iter().chain([&page]).any(|file| takes_in_news(file)) {
                let fragments = tree.with_extensions(&["rst"]).filter(|path| is_news_fragment(path));
                parts.extend(fragments.filter_map(|path| tree.source(path)));
            }
            shown.add(page, parts);
        }
        shown.files.sort_by_key(|file| file.path);
        shown.files.dedup_by_key(|file| file.path);
        shown
    }

    /// A module stays current from one part to the next, so any module of the whole page may be the current one.
    fn add(&mut self, page: &'a SourceFile<'a>, parts: Vec<&'a SourceFile<'a>>) {
        if !parts.is_empty() {
            let definitions = parts.iter().chain([&page]).flat_map(|file| file.definitions());
            let modules = definitions.filter(|it| matches!(it.noun, Noun::CurrentModule | Noun::ModuleEntry));
            let modules: Vec<_> = modules.map(|module| module.name.as_str()).take(MAX_MODULES).collect();
            for part in &parts {
                self.outer_modules.entry(part.path).or_insert_with(|| modules.clone());
            }
        }
        self.files.extend(parts.into_iter().chain([page]));
    }
}

/// Each module is tried for each short name.
const MAX_MODULES: usize = 20;

fn included_by<'a, V: Revision>(page: &'a SourceFile<'a>, tree: &'a Tree<'a, V>) -> Vec<&'a SourceFile<'a>> {
    if !page.text().contains(".. include::") && !page.text().contains("{include}") {
        return Vec::new();
    }
    let mut files = tree.included_by(page);
    files.retain(|file| file.language().is_some_and(|language| language.is_page));
    files
}

/// Whether towncrier puts the news fragments into this file.
fn takes_in_news(file: &SourceFile<'_>) -> bool {
    regex!(r"(?m)^\.\. +towncrier(?: release notes start|-draft-entries::)").is_match(file.text())
}
