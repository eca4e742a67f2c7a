//! Questions to the `git` program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// Git sets these for its hooks. Passed on, they would point commands in a copy at the real checkout and its index.
const HOOK_VARIABLES: [&str; 5] = ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// Where a change is taken to start. In a fork, `upstream` is the repository that takes the pull request.
const DEFAULT_BRANCHES: [&str; 8] = [
    "upstream/HEAD",
    "upstream/main",
    "upstream/master",
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
];

pub(crate) struct Checkout {
    pub(crate) top: PathBuf,
}

/// A program that finds its repository from the folder that it runs in.
pub(super) fn command_in(folder: &Path, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    command
}

impl Checkout {
    pub(crate) fn around(folder: &Path) -> Result<Self> {
        Ok(Self { top: Self { top: folder.to_owned() }.line(&["rev-parse", "--show-toplevel"])?.into() })
    }

    /// The submodule or other repository in a folder, if it is checked out.
    pub(super) fn nested(&self, path: &str) -> Option<Self> {
        Some(Self { top: self.top.join(path) }).filter(|nested| nested.top.join(".git").exists())
    }

    /// The `.git` folder that all worktrees share.
    pub(crate) fn common_folder(&self) -> Result<PathBuf> {
        Ok(self.top.join(self.line(&["rev-parse", "--git-common-dir"])?))
    }

    /// As in `origin/main`.
    pub(crate) fn default_branch(&self) -> Option<String> {
        DEFAULT_BRANCHES.iter().find_map(|name| self.line(&["rev-parse", "--verify", "--abbrev-ref", name]).ok())
    }

    pub(crate) fn merge_base(&self, reference: &str) -> Result<String> {
        let commit = self.commit(reference);
        let commit =
            commit.with_context(|| format!("there is no commit `{reference}` here; fetch it, or change --against"))?;
        match self.line(&["merge-base", &commit, "HEAD"]) {
            Ok(base) => Ok(base),
            Err(_) if self.line(&["rev-parse", "--is-shallow-repository"])? == "true" => {
                bail!("this shallow clone lacks the merge base with `{reference}`; run `git fetch --unshallow`")
            }
            Err(_) => bail!("this branch shares no history with `{reference}`; name its base with --against"),
        }
    }

    pub(super) fn commit(&self, reference: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")]).ok()
    }

    pub(super) fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(arguments)?).trim_end_matches(['\r', '\n']).to_owned())
    }

    /// The entries that a command prints under `-z`.
    pub(super) fn list(&self, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(String::from_utf8_lossy(&self.output(arguments)?).split_terminator('\0').map(str::to_owned).collect())
    }

    pub(super) fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let mut git = command_in(&self.top, "git");
        // No question may rewrite the index, or start a daemon that watches a copy.
        git.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments);
        let output = git.output().context("cannot run `git`; install it")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`git {}` failed: {}", arguments.join(" "), complaint.trim());
        Ok(output.stdout)
    }
}
