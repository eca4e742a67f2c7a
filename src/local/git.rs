//! Questions to the `git` program.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Git sets some of these for its hooks. Passed on, they would point commands in a copy at the real repository.
pub(super) const REPOSITORY_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_CONFIG",
];

/// No command may start a daemon, run a hook, write a second index file, or fail over a matter of taste.
const SETTINGS: [&str; 6] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "diff.suppressBlankEmpty=false",
    "lfs.skipDownloadErrors=true",
];

pub(crate) struct Checkout {
    pub(crate) top: PathBuf,
}

/// One line of `git ls-files --stage`.
#[derive(PartialEq, Eq)]
pub(super) struct IndexEntry {
    pub(super) path: PathBuf,
    /// The mode, the object and the stage, as in `100644 0a1b… 0`.
    pub(super) content: String,
    /// `git status` does not look at the file: it is outside a sparse checkout, or assumed to be unchanged.
    pub(super) is_unwatched: bool,
}

/// One call of git.
pub(super) struct Git {
    command: Command,
    name: String,
}

impl Checkout {
    pub(crate) fn around(folder: &Path) -> Result<Self> {
        Ok(Self { top: Self { top: folder.to_owned() }.path(&["rev-parse", "--show-toplevel"])? })
    }

    /// The submodule or other repository in a folder, if it is checked out.
    pub(super) fn nested(&self, path: &Path) -> Option<Self> {
        let top = self.top.join(path);
        top.join(".git").exists().then_some(Self { top })
    }

    /// The `.git` folder that all worktrees share.
    pub(super) fn common_folder(&self) -> Result<PathBuf> {
        Ok(self.top.join(self.path(&["rev-parse", "--git-common-dir"])?))
    }

    pub(crate) fn commit(&self, reference: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")]).ok()
    }

    /// The branch that is checked out, as in `topic`.
    pub(crate) fn branch(&self) -> Option<String> {
        Some(self.line(&["symbolic-ref", "HEAD"]).ok()?.strip_prefix("refs/heads/")?.to_owned())
    }

    pub(super) fn index(&self) -> Result<Vec<IndexEntry>> {
        // `H 100644 0a1b… 0\tdocs/index.rst`. The letter is `S` for a skipped file, and small for an assumed one.
        let entry = |line: &[u8]| {
            let (front, path) = line.split_at(line.iter().position(|byte| *byte == b'\t')?);
            let (flag, content) = str::from_utf8(front).ok()?.split_once(' ')?;
            let is_unwatched = !matches!(flag, "H" | "M");
            Some(IndexEntry { path: path_from(path.get(1..)?), content: content.to_owned(), is_unwatched })
        };
        Ok(entries(&self.git(&["ls-files", "-z", "--stage", "-v"]).output()?).filter_map(entry).collect())
    }

    /// The tracked files that differ from the index or from `HEAD`.
    pub(super) fn changed_files(&self) -> Result<Vec<PathBuf>> {
        let status = ["status", "--porcelain", "-z", "-uno", "--no-renames", "--no-branch", "--ignore-submodules"];
        // ` M docs/index.rst`
        Ok(entries(&self.git(&status).output()?).filter_map(|entry| entry.get(3..)).map(path_from).collect())
    }

    pub(super) fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.git(arguments).output()?).trim_end_matches(['\r', '\n']).to_owned())
    }

    /// The paths that a command prints under `-z`.
    pub(super) fn paths(&self, arguments: &[&str]) -> Result<Vec<PathBuf>> {
        Ok(entries(&self.git(arguments).output()?).map(path_from).collect())
    }

    fn path(&self, arguments: &[&str]) -> Result<PathBuf> {
        let output = self.git(arguments).output()?;
        Ok(path_from(output.strip_suffix(b"\n").unwrap_or(&output)))
    }

    pub(super) fn git(&self, arguments: &[&str]) -> Git {
        let mut command = Command::new("git");
        command.current_dir(&self.top).stdin(Stdio::null()).env_remove("GIT_DIFF_OPTS");
        for variable in REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        // No question may rewrite the index.
        command.arg("--no-optional-locks").args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        Git { command, name: arguments.join(" ") }
    }
}

impl IndexEntry {
    /// The commit of a submodule.
    pub(super) fn submodule(&self) -> Option<&str> {
        self.content.strip_prefix("160000 ")?.split(' ').next()
    }
}

impl Git {
    pub(super) fn argument(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub(super) fn variable(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Gives the command these entries on its standard input, in the form of `-z`.
    pub(super) fn input(mut self, entries: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Self> {
        let mut bytes = Vec::new();
        for entry in entries {
            bytes.extend(entry.as_ref().as_encoded_bytes());
            bytes.push(0);
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(&bytes)?;
        file.rewind()?;
        self.command.stdin(file);
        Ok(self)
    }

    pub(super) fn output(mut self) -> Result<Vec<u8>> {
        let output = self.command.output().context("cannot run `git`; install it")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`git {}` failed: {}", self.name, complaint.trim());
        Ok(output.stdout)
    }
}

/// What a command prints under `-z`.
pub(super) fn entries(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|entry| !entry.is_empty())
}

/// On Unix a file's name need not be UTF-8.
#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
