//! Reads the files that the command line names.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use ignore::WalkState;

use crate::analysis::build::Build;
use crate::analysis::model::config::Config;
use crate::analysis::model::limits;
use crate::analysis::parallel::both;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) })
}

pub(crate) fn build(path: &Path, config: &Config) -> Result<Build> {
    let build = open(path).and_then(|log| Build::read(log, &config.patterns));
    build.with_context(|| format!("cannot read the log `{}`", path.display()))
}

pub(crate) fn config(path: Option<&PathBuf>) -> Result<Config> {
    let Some(path) = path else { return Ok(Config::default()) };
    let read = || Config::parse(&limits::CONFIGURATION.read_all(open(path)?)?);
    read().with_context(|| format!("cannot use the configuration `{}`", path.display()))
}

pub(crate) fn patch(path: &Path) -> Result<Patch> {
    let read = || Patch::parse(&limits::PATCH.read_all(open(path)?)?);
    read().with_context(|| format!("cannot use the patch `{}`", path.display()))
}

pub(crate) fn check_folder(folder: Option<&PathBuf>) -> Result<()> {
    let Some(folder) = folder else { return Ok(()) };
    ensure!(folder.is_dir(), "`{}` is not a folder; give --repo the top of the head's checkout", folder.display());
    Ok(())
}

/// What `.gitignore` or `.git/info/exclude` names is left out, such as the build's output.
pub(crate) fn snapshot(top: &Path) -> Result<Snapshot> {
    snapshot_of(top, below(top, true)?)
}

/// A symbolic link is known by its name only.
pub(crate) fn snapshot_of(top: &Path, paths: Vec<String>) -> Result<Snapshot> {
    let every_other = |first| -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        for path in paths.iter().skip(first).step_by(2).cloned() {
            let file = top.join(&path);
            match file.symlink_metadata() {
                Ok(found) if found.is_file() => snapshot.add(path, found.len(), fs_err::File::open(file)?)?,
                _ => snapshot.add_name(path),
            }
        }
        Ok(snapshot)
    };
    let (even, odd) = both(|| every_other(0), || every_other(1));
    Ok(even?.joined(odd?)?)
}

/// With `/` on every system.
pub(super) fn relative(path: &Path, folder: &Path) -> Result<String> {
    Ok(path.strip_prefix(folder)?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The paths of a folder's files and symbolic links, sorted.
pub(crate) fn below(folder: &Path, follows_gitignore: bool) -> Result<Vec<String>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(follows_gitignore).git_exclude(follows_gitignore).require_git(false);
    walk.filter_entry(|entry| entry.file_name() != ".git");
    let (sender, entries) = mpsc::channel();
    walk.build_parallel().run(|| {
        let sender = sender.clone();
        Box::new(move |entry| if sender.send(entry).is_ok() { WalkState::Continue } else { WalkState::Quit })
    });
    drop(sender);
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry?;
        if entry.depth() > 0 && entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink()) {
            paths.push(relative(entry.path(), folder)?);
        }
    }
    paths.sort_unstable();
    Ok(paths)
}
