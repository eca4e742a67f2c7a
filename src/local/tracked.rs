//! The files of a repository as its next commit could hold them.

use std::path::Path;

use anyhow::Result;

use super::{files, git};
use crate::analysis::repo::snapshot::Snapshot;

/// The files that git tracks, whatever `.gitignore` says, and the others that it does not name.
pub(crate) fn snapshot(top: &Path) -> Result<Snapshot> {
    let mut paths = files::below(top, true)?;
    // A folder that is no checkout, or a machine without git, has no tracked files to add.
    if let Ok(listing) = git::command_in(top, "git").args(["ls-files", "-z"]).output() {
        let listing = String::from_utf8_lossy(&listing.stdout);
        paths.extend(listing.split('\0').filter(|path| top.join(path).is_file()).map(str::to_owned));
    }
    paths.sort_unstable();
    paths.dedup();
    files::snapshot_of(top, paths)
}
