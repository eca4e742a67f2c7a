//! Where the repository was checked out for a build, and so what the paths in its log are from the top.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::build::Build;
use crate::lines::Revision;
use crate::patch::Patch;
use crate::paths;
use crate::text::regex;
use crate::tree::Version;
use crate::warning::Warning;

/// The checkouts of one side's builds.
pub(crate) struct Checkouts<'a>(Vec<Checkout<'a>>);

struct Checkout<'a> {
    build: &'a Build,
    /// The absolute paths in the log.
    files: Vec<String>,
    /// With a final slash.
    root: Option<String>,
}

impl<'a> Checkouts<'a> {
    pub(crate) fn find<V: Revision>(builds: &'a [Build], version: &Version<'_, V>) -> Self {
        Self(builds.iter().map(|build| Checkout::find(build, version)).collect())
    }

    /// Where nothing else shows a root, it is whatever stands before the paths that both sides share.
    pub(crate) fn align(&mut self, other: &mut Self) {
        let (own_names, other_names) = (self.names(), other.names());
        for (side, names) in [(self, other_names), (other, own_names)] {
            for checkout in side.0.iter_mut().filter(|checkout| checkout.root.is_none()) {
                let tails: HashSet<_> = names.iter().flat_map(|name| paths::tails(name)).collect();
                checkout.root = likeliest_root(&checkout.files, |tail| tails.contains(tail));
            }
        }
    }

    pub(super) fn root(&self, build: &Build) -> Option<&str> {
        self.0.iter().find(|checkout| std::ptr::eq(checkout.build, build))?.root.as_deref()
    }

    fn names(&self) -> Vec<String> {
        let names = self.0.iter().flat_map(|checkout| {
            checkout.files.iter().map(|file| below(file, checkout.root.as_deref()).unwrap_or(file).to_owned())
        });
        names.collect()
    }
}

impl<'a> Checkout<'a> {
    fn find<V: Revision>(build: &'a Build, version: &Version<'_, V>) -> Self {
        let printed = printed_files(build.runs.iter().flat_map(|run| &run.run.warnings)).into_iter();
        let absolute = printed.filter(|file| paths::is_absolute(file)).map(paths::normalise);
        let files: Vec<_> = absolute.filter(|file| installed(file).is_none()).collect();
        let stated = build.checkout.as_deref().map(|folder| paths::normalise(folder) + "/");
        let usual = files.iter().find_map(|file| usual_root(file)).map(String::from);
        let holds = |root: &String, is_known: &dyn Fn(&str) -> bool| {
            files.iter().any(|file| below(file, Some(root)).is_some_and(is_known))
        };
        let told: Vec<_> =
            stated.into_iter().chain(usual).filter(|root| files.is_empty() || holds(root, &|_| true)).collect();
        let confirmed = told.iter().find(|root| !version.is_whole() || holds(root, &|path| version.has(path))).cloned();
        let root = confirmed.or_else(|| likeliest_root(&files, |tail| version.has(tail))).or(told.into_iter().next());
        Self { build, files, root }
    }
}

/// One run's printed paths, each with its path from the top of the repository.
pub(super) struct FileNames<'a, 'r> {
    root: Option<&'r str>,
    names: HashMap<&'a str, Arc<str>>,
}

impl<'a, 'r> FileNames<'a, 'r> {
    pub(super) fn new<V: Revision>(
        warnings: &'a [Warning],
        root: Option<&'r str>,
        version: &Version<'_, V>,
        drift: Option<&Patch>,
    ) -> Self {
        let printed = printed_files(warnings.iter());
        let relative = printed.iter().filter(|file| !paths::is_absolute(file)).map(|file| without_climb(file));
        let working_folder = likeliest_folder(relative, version);
        let names = printed.into_iter().map(|file| {
            let name = if paths::is_absolute(file) {
                from_absolute(paths::normalise(file), root, version)
            } else {
                from_relative(file, working_folder, version)
            };
            let before_merge = drift.and_then(|drift| drift.by_new_path(&name)?.old_path.as_deref());
            (file, before_merge.unwrap_or(&name).into())
        });
        Self { root, names: names.collect() }
    }

    pub(super) fn get(&self, printed: &str) -> Option<Arc<str>> {
        self.names.get(printed).cloned()
    }

    pub(super) fn without_root<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let path = paths::is_absolute(text).then(|| paths::normalise(text));
        path.and_then(|path| Some(below(&path, self.root)?.to_owned().into())).unwrap_or(text.into())
    }
}

fn printed_files<'a>(warnings: impl Iterator<Item = &'a Warning>) -> Vec<&'a str> {
    let mut files: Vec<_> = warnings.filter_map(|warning| warning.origin.file.as_deref()).collect();
    files.dedup();
    files.sort_unstable();
    files.dedup();
    files
}

/// Searches rather than strips, since other output can be glued to the front of a path.
fn below<'p>(path: &'p str, root: Option<&str>) -> Option<&'p str> {
    let root = root?;
    path.strip_prefix(root).or_else(|| Some(path.split_once(root)?.1))
}

/// Where Read the Docs and GitHub Actions check out.
fn usual_root(path: &str) -> Option<&str> {
    let root = regex!(
        r"(?x) /home/docs/checkouts/readthedocs\.org/user_builds/[^/]+/checkouts/[^/]+/
        | ^(?: (?:/home/runner/work | /Users/runner/work | /__w | [A-Z]:/a | /.*/_work) /[^/]+/[^/]+/ | /github/workspace/ )"
    );
    root.find(path).map(|found| found.as_str())
}

/// The part of a path below the folder that packages are installed in, which differs from build to build.
fn installed(path: &str) -> Option<&str> {
    ["/site-packages/", "/dist-packages/"].iter().find_map(|folder| Some(path.rsplit_once(folder)?.1))
}

/// Each file votes for what stands before its longest known tail, and a longer tail weighs more.
fn likeliest_root(files: &[String], is_known: impl Fn(&str) -> bool) -> Option<String> {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for file in files {
        if let Some(tail) = paths::tails(file).find(|tail| is_known(tail)) {
            *votes.entry(file.strip_suffix(tail).unwrap_or_default()).or_default() += tail.split('/').count();
        }
    }
    let (root, _) = votes.into_iter().max_by_key(|&(_, weight)| weight)?;
    (!root.is_empty()).then(|| root.to_owned())
}

/// The folder, with a final slash, in which most of the files exist; of equals, the highest.
fn likeliest_folder<'v, V: Revision>(files: impl Iterator<Item = String>, version: &Version<'v, V>) -> &'v str {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    for file in files {
        for folder in version.paths_ending_with(&file).iter().filter_map(|path| path.strip_suffix(&file)) {
            *votes.entry(folder).or_default() += 1;
        }
    }
    let best = votes.into_iter().max_by_key(|&(folder, votes)| (votes, std::cmp::Reverse(folder.len())));
    best.map_or("", |(folder, _)| folder)
}

fn without_climb(file: &str) -> String {
    paths::normalise(file).trim_start_matches("../").to_owned()
}

fn from_absolute<V: Revision>(path: String, root: Option<&str>, version: &Version<'_, V>) -> String {
    if let Some(module) = installed(&path) {
        let own = version.paths_ending_with(module).first().filter(|_| module.contains('/'));
        return own.map_or_else(|| format!("site-packages/{module}"), |&own| own.to_owned());
    }
    let below_root = below(&path, root);
    let known_tail = || paths::tails(&path).find(|tail| tail.contains('/') && version.has(tail));
    below_root.or_else(known_tail).unwrap_or(&path).to_owned()
}

fn from_relative<V: Revision>(file: &str, working_folder: &str, version: &Version<'_, V>) -> String {
    let (joined, tail) = (paths::join(working_folder, file), without_climb(file));
    // A patch alone shows too few files to tell a folder from a namesake.
    if !version.is_whole() {
        return paths::normalise(file);
    }
    if version.has(&joined) {
        return joined;
    }
    version.paths_ending_with(&tail).first().map_or_else(|| paths::normalise(file), |&path| path.to_owned())
}
