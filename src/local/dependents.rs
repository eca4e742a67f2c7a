//! Reads the checkouts that `--dependent` names.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::files;
use crate::analysis::dependents::{Dependent, DependentSearch};
use crate::analysis::model::finding::OtherRepository;
use crate::analysis::model::limits::MAX_DEPENDENTS;
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::quote;

pub(crate) fn check_folders(folders: &[PathBuf]) -> Result<()> {
    ensure!(folders.len() <= MAX_DEPENDENTS, "there are more dependents than the limit of {MAX_DEPENDENTS}");
    for folder in folders {
        ensure!(folder.is_dir(), "`{}` is not a folder; give --dependent the top of a checkout", folder.display());
    }
    Ok(())
}

/// The last part of a folder's path, also where that path is `.` or `..`.
pub(crate) fn name_of(folder: &Path) -> Option<String> {
    let name =
        folder.file_name().map(ToOwned::to_owned).or_else(|| Some(folder.canonicalize().ok()?.file_name()?.to_owned()));
    Some(name?.to_string_lossy().into_owned())
}

/// Reads nothing if the change takes nothing away.
pub(crate) fn read(folders: &[PathBuf], evidence: &Evidence, sources: &Snapshot) -> Vec<Dependent> {
    if folders.is_empty() && evidence.config.dependents.is_empty() {
        return Vec::new();
    }
    let Some(search) = pipeline::search_in_dependents(evidence, sources) else { return Vec::new() };
    if folders.is_empty() {
        tracing::warn!(
            "the configuration's `dependents` may link to what this change removes, and only the action and `pr` \
             fetch them; to check one here, give its checkout with --dependent"
        );
    }
    let read_one = |folder: &PathBuf| {
        let mut files = Snapshot::default();
        let problem = search_folder(&search, folder, &mut files).err();
        Dependent {
            repository: OtherRepository { name: name_of(folder).unwrap_or_default(), files_url: None },
            is_secret: false,
            files,
            problem: problem.map(|error| format!("Reading its folder failed: {}.", quote(&format!("{error:#}")))),
        }
    };
    folders.iter().map(read_one).collect()
}

/// A symbolic link is not followed, since it may lead outside the checkout.
fn search_folder(search: &DependentSearch, top: &Path, kept: &mut Snapshot) -> Result<()> {
    for path in files::below(top, true)?.iter().filter(|path| search.reads(path)) {
        let file = top.join(path);
        let found = fs_err::symlink_metadata(&file)?;
        if found.is_file() {
            search.offer(kept, path, found.len(), fs_err::File::open(file)?)?;
        }
    }
    Ok(())
}
