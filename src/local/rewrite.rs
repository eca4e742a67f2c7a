//! Changes a user's file so that, whatever goes wrong, the file is either wholly changed or untouched.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Gives the file at `path` below `top` the content that `edit` makes of its bytes. After an error it is untouched.
///
/// The new content is written beside the file, and takes its place in one step once all of it is on the disk.
pub(crate) fn rewrite(top: &Path, path: &str, edit: impl FnOnce(&[u8]) -> Result<Vec<u8>>) -> Result<()> {
    let mut steps = Path::new(path).ancestors().filter(|step| !step.as_os_str().is_empty());
    ensure!(!steps.any(|step| top.join(step).is_symlink()), "it is reached through a symbolic link");
    let file = top.join(path);
    ensure!(file.is_file(), "it is not in the working tree");
    let metadata = file.metadata()?;
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let old = std::fs::read(&file).context("it cannot be read")?;
    let new = edit(&old)?;

    let mut draft = tempfile::NamedTempFile::with_prefix_in(".xref-guard-", file.parent().unwrap_or(top))
        .map_err(|error| io::Error::from(error.kind()))
        .context("its folder cannot be written to")?;
    let written = draft.as_file_mut().write_all(&new).and_then(|()| draft.as_file().sync_all());
    written.context("the new text cannot be written")?;
    keep_owner_and_attributes(&file, &metadata, draft.as_file()).context("it would lose its owner")?;
    draft.as_file().set_permissions(metadata.permissions()).context("it would lose its permissions")?;
    ensure!(std::fs::read(&file)? == old, "another program is writing to it");
    draft.persist(&file).map_err(|failure| failure.error).context("it cannot be replaced")?;
    Ok(())
}

#[cfg(unix)]
fn keep_owner_and_attributes(file: &Path, metadata: &Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let own = draft.metadata()?;
    if (own.uid(), own.gid()) != (metadata.uid(), metadata.gid()) {
        fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    // Access lists are extended attributes. Some others are the system's to set, and it refuses them.
    for name in xattr::list(file).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(file, &name) {
            let _ = draft.set_xattr(&name, &value);
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn keep_owner_and_attributes(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}
