//! What lies between two commits, as a [`Patch`].

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::client::{GitHub, found};
use super::commits::{Commit, FileHashes};
use super::pulls::Pull;
use crate::analysis::repo::patch::{FileChange, Patch};
use crate::net::{Result, encoded_path};

/// GitHub cuts its lists of files at these lengths, without saying so.
const MAX_FILES_IN_COMPARISON: usize = 300;
const MAX_FILES_IN_PULL: usize = 3000;

/// From the merge base of two revisions to the second.
#[derive(Debug, Deserialize)]
pub(crate) struct CommitComparison {
    /// The commit of the first revision, which may have been given as a branch.
    pub(crate) base_commit: Commit,
    pub(crate) merge_base_commit: Commit,
    /// Oldest first; at most 250.
    #[serde(default)]
    pub(crate) commits: Vec<Commit>,
    #[serde(default)]
    files: Vec<ChangedFile>,
}

#[derive(Debug, Deserialize)]
struct ChangedFile {
    filename: String,
    previous_filename: Option<String>,
    status: String,
    #[serde(default)]
    changes: u64,
    patch: Option<String>,
}

impl GitHub {
    pub(crate) async fn compare(&self, base: &str, head: &str) -> Result<CommitComparison> {
        self.get(&format!("compare/{}...{}", encoded_path(base), encoded_path(head))).await
    }

    /// A commit counts as its own ancestor. A commit that GitHub does not have is no ancestor.
    pub(crate) async fn is_ancestor(&self, commit: &str, revision: &str) -> Result<bool> {
        Ok(found(self.compare(revision, commit).await)?.is_some_and(|it| it.merge_base_commit.sha == commit))
    }

    /// The whole change up to `head`. Files beyond GitHub's lists are in it by name only.
    pub(crate) async fn whole_patch(&self, comparison: &CommitComparison, pull: &Pull, head: &str) -> Result<Patch> {
        let mut is_cut = comparison.files.len() >= MAX_FILES_IN_COMPARISON;
        // Past a total size, a comparison lists its remaining files as if nothing in them had changed.
        if !is_cut && comparison.files.iter().all(|file| file.patch.is_some()) {
            return Ok(comparison.patch());
        }
        let mut changes = comparison.changes();
        // The pull request's own list is longer, but it always describes the newest head.
        if pull.head.sha == head {
            let files: Vec<ChangedFile> = self.get_all(&format!("pulls/{}/files", pull.number)).await?;
            changes = files.iter().map(|file| file.change(true)).collect();
            is_cut = changes.len() >= MAX_FILES_IN_PULL;
        }
        if !is_cut {
            return Ok(Patch::new(changes));
        }
        let (old, new) = tokio::try_join!(self.tree(&comparison.merge_base_commit.sha), self.tree(head))?;
        changes.extend(unlisted_changes(&changes, old, new));
        Ok(Patch::new(changes))
    }
}

impl CommitComparison {
    /// The patch of the first 300 files, which is all that a comparison lists.
    pub(crate) fn patch(&self) -> Patch {
        Patch::new(self.changes())
    }

    /// Where the patches stop early, a renamed file that shows no change may have been edited all the same.
    fn changes(&self) -> Vec<FileChange> {
        let with_patches = self.files.iter().rposition(|file| file.patch.is_some()).map_or(0, |last| last + 1);
        let stop_early = self.files.iter().skip(with_patches).any(|file| file.status != "renamed");
        let change = |(index, file): (usize, &ChangedFile)| file.change(index < with_patches || !stop_early);
        self.files.iter().enumerate().map(change).collect()
    }

    /// Whether a changed file may be one that `matters`. If GitHub cut the list, any file may have changed.
    pub(crate) fn may_touch(&self, matters: impl Fn(&str) -> bool) -> bool {
        let mut paths = self.files.iter().flat_map(|file| file.previous_filename.iter().chain([&file.filename]));
        self.files.len() >= MAX_FILES_IN_COMPARISON || paths.any(|path| matters(path))
    }
}

impl ChangedFile {
    /// `is_count_true` says whether `changes: 0` can be believed.
    fn change(&self, is_count_true: bool) -> FileChange {
        let path = Some(self.filename.clone());
        let (old_path, new_path) = match self.status.as_str() {
            "added" => (None, path),
            "removed" => (path, None),
            // The rows of a copy are relative to its original.
            "copied" => return FileChange::opaque(None, path),
            _ => (self.previous_filename.clone().or_else(|| path.clone()), path),
        };
        match &self.patch {
            Some(hunks) => FileChange::from_hunks(old_path, new_path, hunks),
            None if self.status == "renamed" && self.changes == 0 && is_count_true => {
                FileChange::from_hunks(old_path, new_path, "")
            }
            None => FileChange::opaque(old_path, new_path),
        }
    }
}

/// The changes that two trees show and `listed` lacks. The same content under another path counts as a rename.
fn unlisted_changes(listed: &[FileChange], mut old: FileHashes, mut new: FileHashes) -> Vec<FileChange> {
    let known: HashSet<_> = listed.iter().flat_map(|file| file.old_path.iter().chain(&file.new_path)).collect();
    old.retain(|path, _| !known.contains(path));
    new.retain(|path, _| !known.contains(path));
    let mut gone: HashMap<&str, Vec<&String>> = HashMap::new();
    for (path, content) in old.iter().rev().filter(|(path, _)| !new.contains_key(*path)) {
        gone.entry(content).or_default().push(path);
    }
    let mut changes = Vec::new();
    for (path, content) in new.iter().filter(|(path, content)| old.get(*path) != Some(content)) {
        let new_path = Some(path.clone());
        changes.push(if old.contains_key(path) {
            FileChange::opaque(new_path.clone(), new_path)
        } else if let Some(old_path) = gone.get_mut(content.as_str()).and_then(Vec::pop) {
            FileChange::from_hunks(Some(old_path.clone()), new_path, "")
        } else {
            FileChange::opaque(None, new_path)
        });
    }
    let mut deleted: Vec<_> = gone.into_values().flatten().collect();
    deleted.sort();
    changes.extend(deleted.into_iter().map(|path| FileChange::opaque(Some(path.clone()), None)));
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_show_what_the_list_of_files_left_out() {
        let tree =
            |files: &[(&str, &str)]| files.iter().map(|(path, sha)| (path.to_string(), sha.to_string())).collect();
        let old = tree(&[("listed", "1"), ("same", "2"), ("edited", "3"), ("moved", "4"), ("deleted", "5")]);
        let new = tree(&[("listed", "6"), ("same", "2"), ("edited", "7"), ("there", "4"), ("added", "8")]);
        let listed = [FileChange::opaque(Some("listed".into()), Some("listed".into()))];
        let changes = unlisted_changes(&listed, old, new);
        let seen: Vec<_> =
            changes.iter().map(|it| (it.old_path.as_deref(), it.new_path.as_deref(), it.opaque)).collect();
        let expected = [
            (None, Some("added"), true),
            (Some("edited"), Some("edited"), true),
            (Some("moved"), Some("there"), false),
            (Some("deleted"), None, true),
        ];
        assert_eq!(seen, expected);
    }
}
