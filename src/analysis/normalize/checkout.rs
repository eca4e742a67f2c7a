//! Where the repository was checked out for a build, and so what the paths in its log are from the top.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::analysis::build::Build;
use crate::analysis::model::warning::{Kind, Warning};
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::text::paths;
use crate::analysis::text::regex;

/// The folder of each build's checkout, with a final slash.
pub(super) fn roots<V: Revision>(builds: &[Build], tree: &Tree<'_, V>) -> Vec<Option<String>> {
    builds.iter().map(|build| root(build, tree)).collect()
}

/// Fills in the unknown roots. A root is then whatever stands before the paths that the other side prints too:
/// `/a/docs/x.rst` against `/b/c/docs/x.rst` gives `/a/`.
pub(super) fn align(sides: [(&[Build], &mut [Option<String>]); 2]) {
    if sides.iter().all(|(_, roots)| roots.iter().all(Option::is_some)) {
        return;
    }
    let [one, other] = sides.each_ref().map(|(builds, roots)| {
        let files = builds.iter().zip(roots.iter()).flat_map(|(build, root)| {
            absolute_files(build).map(|file| below(&file, root.as_deref()).unwrap_or(&file).to_owned())
        });
        files.collect::<Vec<_>>()
    });
    for ((builds, roots), other_files) in sides.into_iter().zip([other, one]) {
        let tails: HashSet<_> = other_files.iter().flat_map(|file| paths::tails(file)).collect();
        for (build, root) in builds.iter().zip(roots).filter(|(_, root)| root.is_none()) {
            *root = likeliest_root(absolute_files(build), |tail| tails.contains(tail));
        }
    }
}

/// The folder that the log states or that its service always uses, unless the repository's files point to another.
fn root<V: Revision>(build: &Build, tree: &Tree<'_, V>) -> Option<String> {
    let holds = |root: &String, is_known: &dyn Fn(&str) -> bool| {
        absolute_files(build).any(|file| below(&file, Some(root)).is_some_and(is_known))
    };
    let has_no_files = absolute_files(build).next().is_none();
    let told: Vec<_> = stated_roots(build).filter(|root| has_no_files || holds(root, &|_| true)).collect();
    let confirmed = told.iter().find(|root| !tree.is_whole() || holds(root, &|path| tree.has(path))).cloned();
    confirmed
        .or_else(|| likeliest_root(absolute_files(build), |tail| tree.has(tail)))
        .or(told.into_iter().next())
        .or_else(|| root_of_missing_files(build, tree))
}

/// Guesses the root from the missing files. A tool may print relative paths for its places and absolute paths only for
/// missing files, whose folders mostly exist in the repository.
fn root_of_missing_files<V: Revision>(build: &Build, tree: &Tree<'_, V>) -> Option<String> {
    if !tree.is_whole() || absolute_files(build).next().is_some() {
        return None;
    }
    let references = build.runs.iter().flat_map(|run| &run.warnings).flat_map(|warning| &warning.reference);
    let missing = references.filter(|it| it.kind == Kind::File && paths::is_absolute(&it.target));
    let folders = LazyCell::new(|| tree.all_paths().map(paths::folder).collect::<HashSet<_>>());
    let is_in_known_folder = |tail: &str| tail.contains('/') && folders.contains(paths::folder(tail));
    likeliest_root(missing.map(|it| paths::normalise(&it.target)), is_in_known_folder)
}

fn stated_roots(build: &Build) -> impl Iterator<Item = String> {
    let stated = build.checkout.as_deref().map(|folder| paths::normalise(folder) + "/");
    stated.into_iter().chain(absolute_files(build).find_map(|file| usual_root(&file).map(String::from)))
}

/// The files that a build's warnings name, from the folder that its log or its service says it was checked out in.
pub(crate) fn files_in_stated_checkout(build: &Build) -> impl Iterator<Item = String> {
    let root = stated_roots(build).next();
    absolute_files(build).filter_map(move |file| below(&file, root.as_deref()).map(String::from))
}

/// Turns one run's printed paths into paths from the top of the repository.
pub(super) struct FileNames<'a, 'r, 'v, V> {
    warnings: &'a [Warning],
    root: Option<&'r str>,
    tree: &'r Tree<'v, V>,
    to_test_merge: Option<&'r Patch>,
    working_folder: OnceCell<&'v str>,
    names: HashMap<&'a str, Arc<str>>,
    /// The path that was converted last. Warnings come file by file, so this saves most lookups.
    last: Option<(&'a str, Arc<str>)>,
}

impl<'a, 'r, 'v, V: Revision> FileNames<'a, 'r, 'v, V> {
    pub(super) fn new(
        warnings: &'a [Warning],
        root: Option<&'r str>,
        tree: &'r Tree<'v, V>,
        to_test_merge: Option<&'r Patch>,
    ) -> Self {
        Self {
            warnings,
            root,
            tree,
            to_test_merge,
            working_folder: OnceCell::new(),
            names: HashMap::default(),
            last: None,
        }
    }

    pub(super) fn get(&mut self, printed: &'a str) -> Arc<str> {
        if let Some((_, name)) = self.last.as_ref().filter(|(last, _)| std::ptr::eq(*last, printed)) {
            return name.clone();
        }
        let name = self.names.get(printed).cloned().unwrap_or_else(|| {
            let name = self.work_out(printed);
            self.names.insert(printed, name.clone());
            name
        });
        self.last = Some((printed, name.clone()));
        name
    }

    pub(super) fn without_root<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let path = paths::is_absolute(text).then(|| paths::normalise(text));
        path.and_then(|path| Some(below(&path, self.root)?.to_owned().into())).unwrap_or(text.into())
    }

    fn work_out(&self, printed: &str) -> Arc<str> {
        let name = if paths::is_absolute(printed) {
            from_absolute(paths::normalise(printed), self.root, self.tree)
        } else {
            let relative = printed_files(self.warnings.iter()).filter(|file| !paths::is_absolute(file));
            let folder = self.working_folder.get_or_init(|| likeliest_folder(relative.map(without_climb), self.tree));
            from_relative(printed, folder, self.tree)
        };
        let before_merge =
            self.to_test_merge.and_then(|to_test_merge| to_test_merge.by_new_path(&name)?.old_path.as_deref());
        before_merge.unwrap_or(&name).into()
    }
}

/// The files that the warnings name, each once.
fn printed_files<'a>(warnings: impl Iterator<Item = &'a Warning>) -> impl Iterator<Item = &'a str> {
    let mut seen = HashSet::default();
    warnings.filter_map(|warning| warning.origin.file.as_deref()).filter(move |file| seen.insert(*file))
}

fn absolute_files(build: &Build) -> impl Iterator<Item = String> {
    let printed = printed_files(build.runs.iter().flat_map(|run| &run.warnings));
    printed.filter(|file| paths::is_absolute(file)).map(paths::normalise).filter(|file| installed(file).is_none())
}

/// The path from the root. The root is searched for, since other output can be glued to the front of a path.
fn below<'p>(path: &'p str, root: Option<&str>) -> Option<&'p str> {
    let root = root?;
    path.strip_prefix(root).or_else(|| Some(path.split_once(root)?.1))
}

/// Where Read the Docs and GitHub Actions check out, such as `/home/runner/work/kiln/kiln/`.
fn usual_root(path: &str) -> Option<&str> {
    let root = regex!(
        r"(?x) /home/docs/checkouts/readthedocs\.org/user_builds/[^/]+/checkouts/[^/]+/
        | ^(?: (?:/home/runner/work | /Users/runner/work | /__w | [A-Z]:/a | /.*/_work) /[^/]+/[^/]+/ | /github/workspace/ )"
    );
    root.find(path).map(|found| found.as_str())
}

/// The part of a path below the folder that packages are installed in, which differs from build to build.
fn installed(path: &str) -> Option<&str> {
    let folder = ["/site-packages/", "/dist-packages/"].into_iter().find(|folder| path.contains(folder))?;
    Some(path.rsplit_once(folder)?.1)
}

/// Guesses the root by a vote. Each file votes for the text before the longest end of its path that is known, and a
/// longer end has more weight.
fn likeliest_root(files: impl Iterator<Item = String>, is_known: impl Fn(&str) -> bool) -> Option<String> {
    let mut votes: BTreeMap<String, usize> = BTreeMap::new();
    for file in files {
        if let Some(tail) = paths::tails(&file).find(|tail| is_known(tail)) {
            *votes.entry(file.strip_suffix(tail).unwrap_or_default().to_owned()).or_default() +=
                tail.split('/').count();
        }
    }
    let (root, _) = votes.into_iter().max_by_key(|&(_, weight)| weight)?;
    Some(root).filter(|root| !root.is_empty())
}

/// The folder, with a final slash, in which most of the files exist. The shortest path wins a tie.
fn likeliest_folder<'v, V: Revision>(files: impl Iterator<Item = String>, tree: &Tree<'v, V>) -> &'v str {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for file in files {
        for folder in tree.paths_ending_with(&file).iter().filter_map(|path| path.strip_suffix(&file)) {
            *votes.entry(folder).or_default() += 1;
        }
    }
    let best = votes.into_iter().max_by_key(|&(folder, votes)| (votes, std::cmp::Reverse(folder.len())));
    best.map_or("", |(folder, _)| folder)
}

fn without_climb(file: &str) -> String {
    paths::normalise(file).trim_start_matches("../").to_owned()
}

fn from_absolute<V: Revision>(path: String, root: Option<&str>, tree: &Tree<'_, V>) -> String {
    if let Some(module) = installed(&path) {
        return match tree.paths_ending_with(module).first() {
            Some(&own) if module.contains('/') => own.to_owned(),
            _ => format!("site-packages/{module}"),
        };
    }
    let below_root = below(&path, root);
    let known_tail = || paths::tails(&path).find(|tail| tail.contains('/') && tree.has(tail));
    below_root.or_else(known_tail).unwrap_or(&path).to_owned()
}

fn from_relative<V: Revision>(file: &str, working_folder: &str, tree: &Tree<'_, V>) -> String {
    let (joined, tail) = (paths::join(working_folder, file), without_climb(file));
    // A patch alone shows too few files to tell the right folder from another folder with files of the same names.
    if !tree.is_whole() {
        return paths::normalise(file);
    }
    if tree.has(&joined) {
        return joined;
    }
    tree.paths_ending_with(&tail).first().map_or_else(|| paths::normalise(file), |&path| path.to_owned())
}
