//! Temporary folders that are removed whatever a build has left in them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

const PREFIX: &str = "xref-guard-";
/// A file that is locked for as long as its folder is in use. The system releases the lock when the process ends.
const LOCK: &str = "in-use";

/// A folder that only this user can read, and that is removed with this value.
pub(super) struct Scratch {
    path: PathBuf,
    lock: Option<File>,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        remove_abandoned();
        let mut builder = tempfile::Builder::new();
        // Some tools skip whatever lies below a hidden folder, and the default prefix starts with a dot.
        builder.prefix(PREFIX);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut scratch = Self { path: builder.tempdir_in(temporary_folder())?.keep(), lock: None };
        scratch.lock = Some(mark_in_use(&scratch.path)?);
        Ok(scratch)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Err(error) = remove_folder(&self.path) {
            tracing::warn!("cannot remove the temporary folder `{}`: {error}", self.path.display());
        }
    }
}

/// As the builds will print it, so without symbolic links.
pub(super) fn temporary_folder() -> PathBuf {
    let folder = std::env::temp_dir();
    // On Windows the result would start with `\\?\`, which many tools cannot use.
    if cfg!(windows) { folder } else { folder.canonicalize().unwrap_or(folder) }
}

/// Whether a path lies in the scratch folder of this check or another. `temporary` may be inside the checkout.
pub(super) fn is_scratch(path: &Path, temporary: &Path) -> bool {
    path.strip_prefix(temporary).is_ok_and(|rest| rest.to_string_lossy().starts_with(PREFIX))
}

/// The folder counts as in use until the result is dropped.
pub(super) fn mark_in_use(folder: &Path) -> io::Result<File> {
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    // On a file system with no locks, `remove_if_abandoned` cannot get one either.
    let _ = draft.as_file().lock_shared();
    Ok(draft.persist(folder.join(LOCK))?)
}

/// Joins those who use a folder that was marked before.
pub(super) fn share(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder.join(LOCK))?;
    let _ = lock.lock_shared();
    Ok(lock)
}

/// Removes a folder that was marked as in use, unless it still is.
pub(super) fn remove_if_abandoned(folder: &Path) {
    if let Ok(lock) = File::open(folder.join(LOCK))
        && lock.try_lock().is_ok()
    {
        // Another user's folder cannot be removed, and does no harm.
        let _ = remove_folder(folder);
    }
}

/// A check that was killed had no chance to remove its copies.
fn remove_abandoned() {
    for entry in std::fs::read_dir(temporary_folder()).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.file_type().is_ok_and(|it| it.is_dir()) {
            remove_if_abandoned(&entry.path());
        }
    }
}

fn remove_folder(folder: &Path) -> io::Result<()> {
    std::fs::remove_dir_all(folder).or_else(|_| {
        allow_removal(folder);
        std::fs::remove_dir_all(folder)
    })
}

/// Go, Bazel and Nix leave folders that are read-only. No symbolic link is followed.
fn allow_removal(folder: &Path) {
    #[cfg(unix)]
    let _ = std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            allow_removal(&entry.path());
        }
    }
}
