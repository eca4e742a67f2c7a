//! The repository as GitHub shows it: its files, its folders and the headings of its pages.

mod former_owners;
mod headings;
mod own_pages;
mod urls;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use self::headings::{Headings, is_built_in};
pub(crate) use self::own_pages::other_spelling;
pub(crate) use self::urls::{FORMER_DEFAULT_BRANCH, RepositoryUrls, address_from, names_of_default_branch};
use crate::analysis::language::Noun;
use crate::analysis::language::written::Markup;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::parallel;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::git_marks::GitMarks;
use crate::analysis::site::lookup::{LinkTarget, Lookup};
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::addresses::files_below;

pub(crate) struct Repository<'a, V> {
    tree: &'a Tree<'a, V>,
    submodules: Vec<&'a str>,
    headings: RefCell<HashMap<&'a str, Arc<Headings>>>,
    pub(crate) marks: GitMarks<'a>,
}

impl<'a, V: Revision> Repository<'a, V> {
    pub(crate) fn new(tree: &'a Tree<'a, V>) -> Self {
        let lines =
            regex!(r"(?mR)^\s*path\s*=\s*(?<path>.*\S)").captures_iter(tree.text(".gitmodules").unwrap_or_default());
        let submodules = lines.map(|found| group(&found, "path")).collect();
        Self { tree, submodules, headings: RefCell::default(), marks: GitMarks::new(tree) }
    }

    pub(crate) fn lookup(&self, address: &Address) -> Lookup {
        let path = &*address.page;
        // A file with files below it is a symbolic link or a submodule.
        let mut parents = paths::with_named_folders(paths::folder(path));
        if self.submodules.contains(&path)
            || parents.any(|parent| self.tree.has(parent) || self.submodules.contains(&parent))
        {
            return Lookup::Unknown;
        }
        let found = match files_below(self.tree, path).next() {
            _ if path.is_empty() => Lookup::Given,
            _ if self.tree.has(path) => Lookup::file(path),
            Some((first, _)) => Lookup::Found(LinkTarget {
                path: first.to_owned(),
                line: None,
                noun: Noun::File,
                name: path.to_owned(),
                is_raw_html: false,
            }),
            None => return Lookup::Missing(Missing::Page),
        };
        let Some(id) = address.required_id().filter(|id| !is_built_in(id)) else { return found };
        match self.page_at(path) {
            Some(page) => self.headings(&page).map_or(Lookup::Unknown, |headings| headings.lookup(id)),
            None => found,
        }
    }

    /// The file whose headings GitHub shows at a path.
    pub(crate) fn page_at(&self, path: &str) -> Option<String> {
        if self.tree.has(path) {
            return Markup::of(path).map(|_| path.to_owned());
        }
        // All spellings of the name start with `R` or `r`, and the paths are sorted.
        let all = self.tree.paths();
        let starting_with = |front: String| {
            let from_first = all.iter().skip(all.partition_point(|path| *path < front.as_str()));
            from_first.take_while(move |path| path.starts_with(&front))
        };
        let is_readme = |file: &&&str| {
            paths::folder(file) == path
                && paths::without_extension(paths::file_name(file)).eq_ignore_ascii_case("readme")
        };
        let files = ["R", "r"].into_iter().flat_map(|letter| starting_with(paths::join(path, letter)));
        let readmes = files.filter(is_readme).filter_map(|file| Some((Markup::of(file)? == Markup::Rst, *file)));
        readmes.min().map(|(_, file)| file.to_owned())
    }

    /// Reads the headings of many pages at once, on all cores. `other` is the other side of the change, which gets the
    /// headings of the pages that the change leaves alone.
    pub(crate) fn read_headings<'p, W: Revision>(
        &self,
        pages: impl Iterator<Item = &'p str>,
        other: &Repository<'a, W>,
    ) {
        let pages: HashSet<_> = pages.filter(|page| Markup::of(page).is_some()).collect();
        let sources = pages.into_iter().filter_map(|page| self.tree.source(page));
        let sources: Vec<_> = sources.filter(|source| !source.is_fragment()).collect();
        for (source, headings) in sources.iter().zip(parallel::map(&sources, |source| Arc::new(Headings::of(source)))) {
            if self.tree.change(source.path).is_none() && other.tree.change(source.path).is_none() {
                other.headings.borrow_mut().insert(source.path, headings.clone());
            }
            self.headings.borrow_mut().insert(source.path, headings);
        }
    }

    /// `None` where the page's text is not known.
    pub(crate) fn headings(&self, page: &str) -> Option<Arc<Headings>> {
        let source = self.tree.source(page).filter(|source| !source.is_fragment())?;
        Some(self.headings.borrow_mut().entry(source.path).or_insert_with(|| Arc::new(Headings::of(source))).clone())
    }
}
