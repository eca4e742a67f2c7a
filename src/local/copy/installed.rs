//! The files that a build needs and git does not track, such as `node_modules`. Each side gets its own copy of them,
//! since a build may install something. The output of earlier builds is never among them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file;
use super::untracked::{ENVIRONMENT_MARKER, Untracked};
use crate::local::git::Checkout;
use crate::local::relocation::Relocation;
use crate::local::stamp;
use crate::local::workspace::Workspace;

/// What package managers install into a project, and the settings that a project keeps out of git.
const NAMES: &[&str] = &[
    "node_modules",
    ".yarn",
    ".yarn/cache",
    ".yarn/unplugged",
    ".yarn/install-state.gz",
    ".pnp.cjs",
    ".pnp.loader.mjs",
    ".bundle",
    "vendor",
    "vendor/bundle",
    "_vendor",
    "themes",
    "package-lock.json",
    "Gemfile.lock",
    "Cargo.lock",
    ".env",
    ".env.local",
    ".python-version",
];
/// What builds leave among the packages.
const CACHES: [&str; 4] = [".cache", ".vite", ".astro", ".vitepress"];
/// A larger file in a folder of programs is no script.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

pub(crate) struct Installed {
    top: PathBuf,
    /// Files and folders, from the top.
    paths: Vec<PathBuf>,
    /// The submodules that are checked out.
    submodules: Vec<PathBuf>,
}

impl Installed {
    /// `command` is the text of the build command.
    pub(crate) fn find(real: &Checkout, command: &str) -> Result<Self> {
        let mut installed = Self { top: real.top.clone(), paths: Vec::new(), submodules: Vec::new() };
        installed.search(real, &named_paths(real, command))?;
        // Git may list both a folder and what it holds.
        installed.paths.sort();
        installed.paths.dedup_by(|inner, outer| inner.starts_with(outer));
        Ok(installed)
    }

    fn search(&mut self, checkout: &Checkout, named: &[PathBuf]) -> Result<()> {
        let mut found: Vec<_> = Untracked::of(checkout)?.installed.iter().map(|it| checkout.top.join(it)).collect();
        for path in checkout.paths(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])? {
            let path = checkout.top.join(path);
            if is_installed(&path) {
                found.push(path);
                continue;
            }
            for inner in named.iter().filter(|named| named.starts_with(&path)) {
                let environment =
                    inner.ancestors().take_while(|it| it.starts_with(&path)).find(|it| is_environment(it));
                found.extend(environment.map(Path::to_owned).or_else(|| inner.is_file().then(|| inner.clone())));
            }
        }
        self.paths.extend(found.iter().filter_map(|path| Some(path.strip_prefix(&self.top).ok()?.to_owned())));
        for entry in checkout.index()?.iter().filter(|entry| entry.submodule().is_some()) {
            if let Some(submodule) = checkout.nested(&entry.path) {
                self.search(&submodule, named)?;
                self.submodules.push(submodule.top);
            }
        }
        Ok(())
    }

    /// Changes whenever something is installed, upgraded or removed.
    pub(crate) fn stamp(&self) -> String {
        let entries = self.paths.iter().flat_map(|path| files_in(&self.top.join(path)));
        let files = entries.filter(|path| !path.iter().any(|part| part == "__pycache__"));
        stamp::of_files(files.chain(self.submodules.iter().map(|submodule| submodule.join(".git"))))
    }

    /// Whether a file, given from the top, is one of these and not a part of a larger installation.
    pub(crate) fn lists(&self, path: &Path) -> bool {
        self.paths.iter().any(|listed| listed == path)
    }

    pub(crate) fn copy_to(&self, workspace: &Workspace) -> Result<()> {
        for path in &self.paths {
            let (real, copied) = (self.top.join(path), workspace.top().join(path));
            // A commit may have a file or a link where the working tree has a folder.
            let is_taken = |step: &Path| workspace.top().join(step).symlink_metadata().is_ok_and(|it| !it.is_dir());
            // A package that only the other side has must not appear as a folder with nothing but its compiled module.
            let lacks_package = is_in_python_package(&real) && !is_in_python_package(&copied);
            if copied.exists() || path.ancestors().any(is_taken) || lacks_package {
                continue;
            }
            for from in files_in(&real) {
                let to = workspace.top().join(from.strip_prefix(&self.top)?);
                if file::copy(&from, &to, &workspace.relocation)? && !to.is_symlink() {
                    adapt(&from, &to, &workspace.relocation)?;
                }
            }
        }
        Ok(())
    }
}

/// For the full path of something that git ignores.
fn is_installed(path: &Path) -> bool {
    // An editable install writes `_version.py` and compiled modules into the package.
    NAMES.iter().any(|name| path.ends_with(name))
        || is_environment(path)
        || path.is_file() && is_in_python_package(path)
}

fn is_environment(folder: &Path) -> bool {
    folder.join(ENVIRONMENT_MARKER).is_file()
}

fn is_in_python_package(path: &Path) -> bool {
    path.with_file_name("__init__.py").is_file()
}

/// The full paths of the programs that the command names, and of whatever the variables name.
fn named_paths(real: &Checkout, command: &str) -> Vec<PathBuf> {
    let words = command.split(|it: char| it.is_whitespace() || "\"'=;&|()".contains(it));
    let programs = words.map(|word| real.top.join(word)).filter(|path| is_program(path));
    let values = std::env::vars_os().flat_map(|(_, value)| std::env::split_paths(&value).collect::<Vec<_>>());
    programs.chain(values.filter(|path| path.starts_with(&real.top))).collect()
}

fn is_program(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |file: std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_| path.extension().is_some_and(|extension| extension == "exe");
    path.is_file() && path.metadata().is_ok_and(may_run)
}

/// The files and links in a folder, in a fixed order. For a file, that file.
fn files_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = ignore::WalkBuilder::new(path);
    walk.standard_filters(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.depth() != 1 || !CACHES.iter().any(|cache| entry.file_name() == *cache));
    // The folder itself may be a link, which is followed.
    let is_folder = |entry: &ignore::DirEntry| match entry.depth() {
        0 => entry.path().is_dir(),
        _ => entry.file_type().is_some_and(|kind| kind.is_dir()),
    };
    walk.build().flatten().filter(move |entry| !is_folder(entry)).map(ignore::DirEntry::into_path)
}

/// Makes a copied file work in its new place.
fn adapt(from: &Path, to: &Path, relocation: &Relocation) -> Result<()> {
    let metadata = fs_err::metadata(from)?;
    if metadata.len() <= MAX_SCRIPT_BYTES
        && may_hold_full_paths(to)
        && let Ok(text) = std::fs::read_to_string(to)
    {
        let relocated = relocation.text(&text);
        if relocated != text {
            // The copy may be read-only.
            fs_err::remove_file(to)?;
            fs_err::write(to, relocated)?;
            return Ok(fs_err::set_permissions(to, metadata.permissions())?);
        }
    }
    // Python compiles a module again if its time has changed, and make may reinstall. Both only cost time.
    let _ = std::fs::File::open(to).and_then(|file| file.set_modified(metadata.modified()?));
    Ok(())
}

/// Installers write the checkout's path into the scripts that start programs, and into the records of editable installs.
fn may_hold_full_paths(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    file.parent().is_some_and(|folder| ["bin", ".bin", "Scripts"].iter().any(|name| folder.ends_with(name)))
        || [".pth", ".egg-link", ENVIRONMENT_MARKER].iter().any(|ending| name.ends_with(ending))
        || name.starts_with("__editable__")
}
