//! The repository before and after the change, as far as the head's snapshot and the patch show it.

use std::marker::PhantomData;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::file::SourceFile;
use super::rebuild;
use super::revision::Revision;
use crate::analysis::model::lines::Line;
use crate::analysis::repo::patch::{FileChange, Patch};
use crate::analysis::repo::snapshot::{Files, Snapshot};
use crate::analysis::text::paths;

/// The files of revision `V`. Each is read and indexed when it is first asked for.
pub(crate) struct Tree<'a, V> {
    snapshot: Option<&'a Snapshot>,
    patch: Option<&'a Patch>,
    paths: Vec<&'a str>,
    sources: HashMap<&'a str, OnceLock<Option<Box<SourceFile<'a>>>>>,
    by_tail: OnceLock<HashMap<&'a str, Vec<&'a str>>>,
    revision: PhantomData<V>,
}

impl<'a, V: Revision> Tree<'a, V> {
    pub(crate) fn new(snapshot: Option<&'a Snapshot>, patch: Option<&'a Patch>) -> Self {
        let is_untouched = |path: &&str| patch.is_none_or(|patch| patch.by_new_path(path).is_none());
        let untouched = snapshot.into_iter().flat_map(Snapshot::paths).filter(is_untouched);
        let changed = patch.into_iter().flat_map(Patch::files).filter_map(V::path);
        let mut paths: Vec<_> = untouched.chain(changed).collect();
        paths.sort_unstable();
        paths.dedup();
        let sources = paths.iter().map(|&path| (path, OnceLock::new())).collect();
        Self { snapshot, patch, paths, sources, by_tail: OnceLock::new(), revision: PhantomData }
    }

    /// The same revision, with nothing read yet.
    pub(crate) fn unread<'b>(&self) -> Tree<'b, V>
    where
        'a: 'b,
    {
        Tree::new(self.snapshot, self.patch)
    }

    /// Whether every file is known, rather than only those that the patch names.
    pub(crate) fn is_whole(&self) -> bool {
        self.snapshot.is_some()
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.sources.contains_key(path)
    }

    pub(crate) fn source(&self, path: &str) -> Option<&SourceFile<'a>> {
        let (&path, source) = self.sources.get_key_value(path)?;
        source.get_or_init(|| rebuild::source::<V>(path, self.snapshot, self.change(path)).map(Box::new)).as_deref()
    }

    pub(crate) fn patch(&self) -> Option<&'a Patch> {
        self.patch
    }

    pub(crate) fn change(&self, path: &str) -> Option<&'a FileChange> {
        V::change(self.patch?, path)
    }

    /// What a file that the change touches is called in the head.
    pub(crate) fn successor(&self, path: &str) -> Option<&'a str> {
        let change = self.change(path)?;
        change.new_path.as_deref().or_else(|| self.patch?.successor(path))
    }

    pub(crate) fn all_paths(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.paths.iter().copied()
    }

    pub(crate) fn changed_paths(&self) -> impl Iterator<Item = &'a str> + use<'a, V> {
        self.patch.into_iter().flat_map(Patch::files).filter_map(V::path)
    }

    /// Whether the change added this line of the head, or removed this line of the base.
    pub(crate) fn is_touched(&self, path: &str, line: Line<V>) -> bool {
        self.change(path).is_some_and(|change| change.is_whole_file() || V::kept(change, line).is_none())
    }

    pub(crate) fn with_extensions<'s>(&'s self, extensions: &'s [&str]) -> impl Iterator<Item = &'a str> + 's {
        let is_wanted = |path: &&str| paths::extension(path).is_some_and(|extension| extensions.contains(&extension));
        self.paths.iter().copied().filter(is_wanted)
    }

    /// Every path that ends with the given components, shortest first.
    pub(crate) fn paths_ending_with(&self, tail: &str) -> &[&'a str] {
        let index = self.by_tail.get_or_init(|| {
            let mut paths = self.paths.clone();
            paths.sort_by_key(|path| path.len());
            let mut index: HashMap<_, Vec<_>> = HashMap::default();
            for path in paths {
                paths::tails(path).for_each(|tail| index.entry(tail).or_default().push(path));
            }
            index
        });
        index.get(tail).map_or(&[], Vec::as_slice)
    }
}

impl<V: Revision> Files for Tree<'_, V> {
    fn is_whole(&self) -> bool {
        Tree::is_whole(self)
    }

    fn ending_with(&self, tail: &str) -> Vec<&str> {
        self.paths_ending_with(tail).to_vec()
    }

    fn paths(&self) -> &[&str] {
        &self.paths
    }

    fn text(&self, path: &str) -> Option<&str> {
        self.source(path).map(SourceFile::text)
    }
}

/// A changed file whose text in the snapshot is not what the patch leads to.
pub(crate) fn mismatch<'a>(snapshot: &Snapshot, patch: &'a Patch) -> Option<&'a str> {
    patch.files().iter().find_map(|change| {
        let path = change.new_path.as_deref()?;
        (!rebuild::leads_to(change, snapshot.text(path)?)).then_some(path)
    })
}
