//! Commits: their history and their files.

use std::collections::BTreeMap;
use std::io;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::client::{GitHub, found};
use crate::analysis::model::limits;
use crate::analysis::repo::snapshot::Snapshot;
use crate::net::{Result, encoded, encoded_path};

/// Each file's path, with the hash of its content.
pub(crate) type FileHashes = BTreeMap<String, String>;

/// A file's size and its content.
pub(crate) type ArchivedFile<'a> = (u64, &'a mut dyn io::Read);

#[derive(Debug, Deserialize)]
pub(crate) struct Commit {
    pub(crate) sha: String,
    #[serde(default)]
    pub(crate) parents: Vec<Commit>,
}

impl GitHub {
    pub(crate) async fn commit(&self, sha: &str) -> Result<Commit> {
        self.get(&format!("git/commits/{}", encoded(sha))).await
    }

    /// The newest commit of a branch.
    pub(crate) async fn tip_of(&self, branch: &str) -> Result<String> {
        Ok(self.get::<Commit>(&format!("commits/{}", encoded(branch))).await?.sha)
    }

    /// This route knows no branch by a former name, whereas `branches/NAME` redirects.
    pub(crate) async fn has_branch(&self, name: &str) -> Result<bool> {
        self.has_reference(&format!("heads/{name}")).await
    }

    pub(crate) async fn has_tag(&self, name: &str) -> Result<bool> {
        self.has_reference(&format!("tags/{name}")).await
    }

    async fn has_reference(&self, name: &str) -> Result<bool> {
        let reference = self.get::<IgnoredAny>(&format!("git/ref/{}", encoded_path(name))).await;
        Ok(found(reference)?.is_some())
    }

    /// One hundred of the commits that lead to `sha`, nearest first. Pages count from 1.
    pub(crate) async fn ancestors(&self, sha: &str, page: usize) -> Result<Vec<String>> {
        let commits: Vec<Commit> = self.get(&format!("commits?sha={}&per_page=100&page={page}", encoded(sha))).await?;
        Ok(commits.into_iter().map(|commit| commit.sha).filter(|ancestor| ancestor != sha).collect())
    }

    /// Every file of a commit.
    pub(crate) async fn tree(&self, commit: &str) -> Result<FileHashes> {
        #[derive(Deserialize)]
        struct TreeListing {
            tree: Vec<TreeEntry>,
            #[serde(default)]
            truncated: bool,
        }
        #[derive(Deserialize)]
        struct TreeEntry {
            path: String,
            sha: String,
            r#type: String,
        }
        let (mut files, mut folders) = (FileHashes::new(), vec![(String::new(), commit.to_owned())]);
        while let Some((folder, sha)) = folders.pop() {
            let route = format!("git/trees/{}", encoded(&sha));
            let whole: TreeListing = self.get(&format!("{route}?recursive=1")).await?;
            // GitHub cuts a listing at 100,000 entries. Such a folder is listed one subfolder at a time.
            let is_cut = whole.truncated;
            for TreeEntry { path, sha, r#type } in if is_cut { self.get(&route).await? } else { whole }.tree {
                match r#type.as_str() {
                    "blob" => drop(files.insert(format!("{folder}{path}"), sha)),
                    "tree" if is_cut => folders.push((format!("{folder}{path}/"), sha)),
                    _ => {}
                }
            }
        }
        Ok(files)
    }

    /// `None` if the branch or commit has no such file.
    pub(crate) async fn file(&self, path: &str, revision: &str) -> Result<Option<Vec<u8>>> {
        found(self.download(&format!("contents/{}?ref={}", encoded_path(path), encoded(revision))).await)
    }

    /// Every file of a commit but those marked `export-ignore`.
    pub(crate) async fn snapshot(&self, sha: &str) -> anyhow::Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        let add = |path: &str, file: Option<ArchivedFile<'_>>| match file {
            Some((size, content)) => snapshot.add(path.to_owned(), size, content),
            None => {
                snapshot.add_name(path.to_owned());
                Ok(())
            }
        };
        self.read_archive(sha, add).await?;
        Ok(snapshot)
    }

    /// Unpacks a commit's archive file by file, and writes nothing to disk. A symbolic link comes with its name only.
    pub(crate) async fn read_archive(
        &self,
        sha: &str,
        mut visit: impl FnMut(&str, Option<ArchivedFile<'_>>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let tarball = self.download(&format!("tarball/{}", encoded(sha))).await?;
        let mut total = 0_u64;
        for entry in tar::Archive::new(GzDecoder::new(tarball.as_slice())).entries()? {
            let mut entry = entry?;
            let size = entry.size();
            total = total.saturating_add(size);
            limits::SOURCES.check(total)?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let Some((_top_folder, path)) = name.split_once('/') else { continue };
            match entry.header().entry_type() {
                tar::EntryType::Regular => visit(path, Some((size, &mut entry)))?,
                tar::EntryType::Symlink => visit(path, None)?,
                _ => {}
            }
        }
        Ok(())
    }
}
