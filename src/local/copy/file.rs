//! Copies single files and links from the real checkout.

use std::io;
use std::path::Path;

use anyhow::Result;

use crate::local::interruption;
use crate::local::relocation::Relocation;

/// Copies a file, or a symbolic link as a link that does not lead into the real checkout.
///
/// The result is `false` for what is missing, cannot be read, or is something else, such as a socket.
pub(super) fn copy(from: &Path, to: &Path, relocation: &Relocation) -> Result<bool> {
    interruption::check()?;
    let Ok(found) = from.symlink_metadata() else { return Ok(false) };
    if !found.is_symlink() && (!found.is_file() || std::fs::File::open(from).is_err()) {
        return Ok(false);
    }
    let folder = to.parent().unwrap_or(to);
    if !folder.is_dir() {
        fs_err::create_dir_all(folder)?;
    }
    if found.is_symlink() {
        link(&relocation.link_target(from, &fs_err::read_link(from)?), to)?;
    } else {
        fs_err::copy(from, to)?;
    }
    Ok(true)
}

/// Does the same to a symbolic link that git has written in the place of `real`.
pub(super) fn relocate_link(real: &Path, copied: &Path, relocation: &Relocation) -> io::Result<()> {
    let Ok(target) = copied.read_link() else { return Ok(()) };
    fs_err::remove_file(copied)?;
    link(&relocation.link_target(real, &target), copied)
}

#[cfg(unix)]
fn link(target: &Path, at: &Path) -> io::Result<()> {
    fs_err::os::unix::fs::symlink(target, at)
}

#[cfg(windows)]
fn link(target: &Path, at: &Path) -> io::Result<()> {
    use fs_err::os::windows::fs::{symlink_dir, symlink_file};

    let linked = if at.with_file_name(target).is_file() { symlink_file(target, at) } else { symlink_dir(target, at) };
    linked.map_err(|error| io::Error::other(format!("{error}; turn on Developer Mode, which allows symbolic links")))
}
