//! The files of a repository as its next commit could hold them.

use std::path::Path;

use anyhow::Result;

use super::files;
use super::git::Checkout;
use crate::analysis::repo::snapshot::Snapshot;

/// The files that git tracks, whatever `.gitignore` says, and the others that it does not name.
pub(crate) fn snapshot(top: &Path) -> Result<Snapshot> {
    let mut paths = files::below(top, true)?;
    // A folder that is no checkout, or a machine without git, has no tracked files to add.
    let tracked = Checkout { top: top.to_owned() }.paths(&["ls-files", "-z"]).unwrap_or_default();
    let present = tracked.iter().filter(|path| top.join(path).is_file());
    paths.extend(present.map(|path| path.to_string_lossy().into_owned()));
    paths.sort_unstable();
    paths.dedup();
    files::snapshot_of(top, paths)
}
