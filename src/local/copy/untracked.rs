//! Tells the untracked files that are part of the change from those that were installed.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::local::git::Checkout;
use crate::local::scratch;

/// The file at the top of a Python virtual environment.
pub(super) const ENVIRONMENT_MARKER: &str = "pyvenv.cfg";

/// What git neither tracks nor ignores.
#[derive(Default)]
pub(super) struct Untracked {
    pub(super) files: Vec<PathBuf>,
    /// Folders of packages, and other repositories such as a theme.
    pub(super) installed: BTreeSet<PathBuf>,
}

impl Untracked {
    pub(super) fn of(real: &Checkout) -> Result<Self> {
        let mut paths = real.paths(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let temporary = scratch::temporary_folder();
        paths.retain(|path| !scratch::is_scratch(&real.top.join(path), &temporary));
        let markers = paths.iter().filter(|path| path.ends_with(ENVIRONMENT_MARKER));
        let environments: HashSet<_> = markers.filter_map(|marker| marker.parent()).collect();
        let holds_packages = |folder: &&Path| {
            folder.ends_with("node_modules") || environments.contains(folder) && folder.file_name().is_some()
        };
        let mut untracked = Self::default();
        for path in &paths {
            let dot_git = real.top.join(path).join(".git");
            if let Some(folder) = path.ancestors().filter(holds_packages).last() {
                untracked.installed.insert(folder.to_owned());
            } else if real.top.join(path).is_symlink() || !dot_git.exists() {
                untracked.files.push(path.clone());
            } else if dot_git.is_dir() {
                // Where `.git` is a file, the folder is another worktree, which no build reads.
                untracked.installed.insert(path.clone());
            }
        }
        Ok(untracked)
    }
}
