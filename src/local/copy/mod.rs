//! Copies of the two sides, to build in. Each is a separate checkout that shares nothing writable with the real one.
//!
//! The working tree is copied too. A build there would find the output of earlier ones, so it would skip pages and
//! leave removed ones in the site; and it might leave files behind.
//!
//! A file that the two sides have in common comes from the working tree for both. Git's filters, such as LFS and
//! nbstripout, then make no difference between them.

mod file;
mod installed;
mod repository;
mod untracked;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub(crate) use self::installed::Installed;
use self::untracked::Untracked;
use super::git::{Checkout, IndexEntry};
use super::relocation::Relocation;
use super::workspace::Workspace;
use crate::analysis::model::limits;

/// A partial clone downloads the files outside its sparse checkout one by one.
const MAX_FILES_TO_DOWNLOAD: usize = 1000;

/// A repository or one of its submodules, and the copy of it.
struct Pair<'a> {
    real: &'a Checkout,
    copy: Checkout,
    relocation: &'a Relocation,
}

/// Writes a commit, with the submodules that the checkout has. The copy is on `branch`, or detached.
pub(crate) fn commit(real: &Checkout, commit: &str, branch: Option<&str>, to: &Workspace) -> Result<()> {
    let copy = repository::create(real, commit, branch, to.top())?;
    Pair { real, copy, relocation: &to.relocation }.write_commit(commit)
}

/// Writes the working tree with its untracked files, and without its ignored ones.
///
/// Untracked files in the folders named as `sites` are the output of an earlier build, and are left out.
pub(crate) fn working_tree(real: &Checkout, sites: &[&str], to: &Workspace) -> Result<()> {
    Pair::at_head(real, to.top(), &to.relocation)?.write_working_tree(sites)
}

/// The change from a commit to a copy that nothing has been built in, inside submodules too.
pub(crate) fn diff(real: &Checkout, base: &str, head: &Workspace) -> Result<Vec<u8>> {
    Pair { real, copy: Checkout { top: head.top().to_owned() }, relocation: &head.relocation }.diff(base, "")
}

impl<'a> Pair<'a> {
    fn at_head(real: &'a Checkout, top: &Path, relocation: &'a Relocation) -> Result<Self> {
        let head = real.commit("HEAD").with_context(|| format!("`{}` has no commit", real.top.display()))?;
        Ok(Self { real, copy: repository::create(real, &head, real.branch().as_deref(), top)?, relocation })
    }

    fn write_commit(&self, commit: &str) -> Result<()> {
        self.copy.line(&["read-tree", commit])?;
        let (wanted, present) = (self.copy.index()?, self.real.index()?);
        let present: HashMap<_, _> = present.iter().map(|entry| (&entry.path, entry)).collect();
        let mut missing = BTreeSet::new();
        for entry in wanted.iter().filter(|entry| entry.submodule().is_none()) {
            if present.get(&entry.path) != Some(&entry) || !self.copy_file(&entry.path)? {
                missing.insert(&entry.path);
            }
        }
        // Asking after the files are copied also catches one that was edited meanwhile.
        let changed: HashSet<_> = self.real.changed_files()?.into_iter().collect();
        missing.extend(
            wanted.iter().filter(|it| it.submodule().is_none() && changed.contains(&it.path)).map(|it| &it.path),
        );
        self.check_out(&missing)?;

        for (path, commit) in wanted.iter().filter_map(|entry| Some((&entry.path, entry.submodule()?))) {
            let top = self.copy.top.join(path);
            fs_err::create_dir_all(&top)?;
            let Some(real) = &self.real.nested(path) else { continue };
            let path = path.display();
            ensure!(
                real.commit(commit).is_some(),
                "the submodule `{path}` lacks a commit to build; run `git -C {path} fetch origin {commit}`"
            );
            let copy = repository::create(real, commit, None, &top)?;
            Pair { real, copy, relocation: self.relocation }.write_commit(commit)?;
        }
        Ok(())
    }

    fn write_working_tree(&self, sites: &[&str]) -> Result<()> {
        let tracked = self.real.index()?;
        let mut untracked = Untracked::of(self.real)?.files;
        // A folder that holds tracked pages is itself the source of its site.
        let has_page = |site: &str| tracked.iter().any(|it| it.path.starts_with(site) && is_html(&it.path));
        for site in sites.iter().filter(|site| !has_page(site)) {
            untracked.retain(|path| !path.starts_with(site));
        }
        let merged = tracked.iter().filter(|entry| entry.content.ends_with(" 0"));
        self.copy.git(&["update-index", "-z", "--index-info"]).input(merged.map(index_line))?.output()?;

        let files = || tracked.iter().filter(|entry| entry.submodule().is_none());
        let paths: BTreeSet<_> =
            files().map(|entry| entry.path.as_path()).chain(untracked.iter().map(PathBuf::as_path)).collect();
        let mut copied = HashSet::new();
        for &path in &paths {
            // A tracked folder may have given way to a link, and nothing is to be written through that.
            let is_displaced = path.ancestors().skip(1).any(|folder| copied.contains(folder));
            if !is_displaced && self.copy_file(path)? {
                copied.insert(path);
            } else if !is_displaced && self.real.top.join(path).is_file() {
                tracing::warn!("`{}` cannot be read, so the builds lack it", path.display());
            }
        }
        let is_outside = |entry: &&IndexEntry| entry.is_unwatched && !copied.contains(entry.path.as_path());
        self.check_out(&files().filter(is_outside).map(|entry| &entry.path).collect())?;

        let changed = self.real.changed_files()?;
        let unwatched = files().filter(|entry| entry.is_unwatched && !is_outside(entry)).map(|entry| &entry.path);
        let maybe_changed = changed.iter().chain(&untracked).chain(unwatched).filter(|it| paths.contains(it.as_path()));
        let outside: HashSet<_> = files().filter(is_outside).map(|entry| &entry.path).collect();
        let (present, gone): (Vec<_>, Vec<_>) =
            maybe_changed.filter(|path| !outside.contains(path)).partition(|path| copied.contains(path.as_path()));
        self.stage(&present, &gone)?;

        let submodules: BTreeSet<_> = tracked.iter().filter(|it| it.submodule().is_some()).map(|it| &it.path).collect();
        submodules.into_iter().try_for_each(|path| self.write_submodule(path))
    }

    fn write_submodule(&self, path: &Path) -> Result<()> {
        let top = self.copy.top.join(path);
        let Some(real) = self.real.nested(path) else {
            tracing::warn!(
                "the builds lack the submodule `{}`; `git submodule update --init` checks it out",
                path.display()
            );
            return Ok(fs_err::create_dir_all(top)?);
        };
        if top.is_symlink() {
            return Ok(());
        }
        Pair::at_head(&real, &top, self.relocation)?.write_working_tree(&[])
    }

    fn copy_file(&self, path: &Path) -> Result<bool> {
        file::copy(&self.real.top.join(path), &self.copy.top.join(path), self.relocation)
    }

    /// Writes files as the copy's index has them. The real repository does so, since only it has the user's filters
    /// with their keys and stores. It reads the copy's index, and writes nowhere but below the prefix.
    fn check_out(&self, paths: &BTreeSet<&PathBuf>) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let is_set = |name: &str| self.real.line(&["config", "--get-regexp", name, "true"]).is_ok();
        ensure!(
            paths.len() <= MAX_FILES_TO_DOWNLOAD || !is_set(r"\.promisor$") || !is_set(r"^core\.sparsecheckout$"),
            "this partial clone would have to download {} files that are outside its sparse checkout; \
             run `git sparse-checkout disable`, or use a full clone",
            paths.len()
        );
        let mut prefix = OsString::from("--prefix=");
        prefix.extend([self.copy.top.as_os_str(), "/".as_ref()]);
        let command = ["-c", "core.sparseCheckout=false", "checkout-index", "--force", "-z", "--stdin"];
        let git = self.real.git(&command).argument(prefix).variable("GIT_INDEX_FILE", self.copy.top.join(".git/index"));
        git.input(paths)?.output()?;
        for path in paths {
            file::relocate_link(&self.real.top.join(path), &self.copy.top.join(path), self.relocation)?;
        }
        Ok(())
    }

    /// Records files in the copy's index as they are, so that the diff describes the very text that is built.
    fn stage(&self, present: &[&PathBuf], gone: &[&PathBuf]) -> Result<()> {
        let attributes = self.copy.top.join(".git/info/attributes");
        fs_err::create_dir_all(self.copy.top.join(".git/info"))?;
        fs_err::write(&attributes, "* -filter -working-tree-encoding\n")?;
        self.copy.git(&["update-index", "--force-remove", "-z", "--stdin"]).input(gone)?.output()?;
        let add = ["-c", "core.compression=0", "update-index", "--add", "--replace", "-z", "--stdin"];
        self.copy.git(&add).input(present)?.output()?;
        Ok(fs_err::remove_file(attributes)?)
    }

    /// Paths start with `prefix`.
    fn diff(&self, base: &str, prefix: &str) -> Result<Vec<u8>> {
        let tree = self.copy.line(&["write-tree", "--missing-ok"])?;
        // Git leaves the prefix out of the lines that name a rename.
        let renames = if prefix.is_empty() { "--find-renames" } else { "--no-renames" };
        let (old, new) = (format!("--src-prefix=a/{prefix}"), format!("--dst-prefix=b/{prefix}"));
        let largest_text = format!("core.bigFileThreshold={}", limits::SOURCE_FILE.bytes);
        let options = ["-r", "--patch", "--full-index", "--ignore-submodules", renames, &old, &new, base, &tree];
        // The real repository compares, since in a partial clone only it can fetch what is missing.
        let git = self.real.git(&[&["-c", &largest_text, "diff-tree"], &options[..]].concat());
        let objects = self.copy.top.join(".git/objects").to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
        let mut patch = git.variable("GIT_ALTERNATE_OBJECT_DIRECTORIES", format!("\"{objects}\"")).output()?;

        for entry in self.copy.index()?.iter().filter(|entry| entry.submodule().is_some()) {
            let path = entry.path.to_string_lossy();
            if let (Some(real), Some(copy)) = (&self.real.nested(&entry.path), self.copy.nested(&entry.path))
                && let Ok(base) = self.real.line(&["rev-parse", &format!("{base}:{path}")])
                && real.commit(&base).is_some()
            {
                patch
                    .extend(Pair { real, copy, relocation: self.relocation }.diff(&base, &format!("{prefix}{path}/"))?);
            }
        }
        Ok(patch)
    }
}

fn is_html(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "html")
}

/// As `git update-index --index-info` reads it.
fn index_line(entry: &IndexEntry) -> OsString {
    let mut line = OsString::from(format!("{}\t", entry.content));
    line.push(&entry.path);
    line
}
