//! What is judged: a copy of the head, its sources, and how it differs from the base.

use anyhow::{Context, Result};

use crate::analysis::model::limits;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::digest;
use crate::local::baseline::LocalBaseline;
use crate::local::git::Checkout;
use crate::local::workspace::Workspace;
use crate::local::{copy, files};

/// The two ends of the change.
pub(super) struct ChangeEnds {
    pub(super) checkout: Checkout,
    pub(super) baseline: LocalBaseline,
    /// The commit that is judged in place of the working tree.
    pub(super) commit: Option<String>,
    /// Both copies are on this branch, since some builds write its name into their pages.
    pub(super) branch: Option<String>,
}

pub(super) struct ChangeCopies {
    /// Nothing has been built in it.
    pub(super) head: Workspace,
    pub(super) patch: Patch,
    pub(super) sources: Snapshot,
    /// The same for two changes to one base only if they give the same files.
    pub(super) digest: String,
}

impl ChangeEnds {
    pub(super) fn new(checkout: Checkout, against: Option<&str>, commit: Option<&str>) -> Result<Self> {
        let resolve =
            |name| checkout.commit(name).with_context(|| format!("there is no commit `{name}` here to judge"));
        let commit = commit.map(resolve).transpose()?;
        let baseline = LocalBaseline::find(&checkout, against, commit.as_deref())?;
        let mut scope = Self { checkout, baseline, commit, branch: None };
        if scope.is_checked_out() {
            scope.branch = scope.checkout.branch();
        }
        Ok(scope)
    }

    /// Whether the head is the working tree, or the commit that the working tree is at.
    pub(super) fn is_checked_out(&self) -> bool {
        self.commit.is_none() || self.commit == self.checkout.commit("HEAD")
    }

    pub(super) fn head_name(&self) -> String {
        self.commit.as_ref().map_or("the working tree".to_owned(), |commit| format!("the commit {commit:.7}"))
    }

    pub(super) fn base_name(&self) -> String {
        format!("{:.7}, the merge base with `{}`", self.baseline.commit, self.baseline.against)
    }
}

impl ChangeCopies {
    /// `sites` are the folders that the builds write.
    pub(super) fn capture(scope: &ChangeEnds, sites: &[&str]) -> Result<Self> {
        let (real, head) = (&scope.checkout, Workspace::new(&scope.checkout)?);
        let copied = match &scope.commit {
            Some(commit) => copy::commit(real, commit, scope.branch.as_deref(), &head),
            None => copy::working_tree(real, sites, &head),
        };
        copied.with_context(|| format!("cannot copy {} to the temporary folder", scope.head_name()))?;
        let diff = copy::diff(real, &scope.baseline.commit, &head)?;
        limits::PATCH.check(diff.len() as u64).context("the change is too large; is `.gitignore` complete?")?;
        let sources = files::snapshot_of(head.top(), files::below(head.top(), false)?)?;
        // The patch names the object of each changed file, so bytes that are not UTF-8 count too.
        let digest = digest(&[&String::from_utf8_lossy(&diff)]);
        Ok(Self { head, patch: Patch::parse(&diff)?, sources, digest })
    }
}

/// The old and the new path of each file that a patch touches.
pub(super) fn changed_paths(patch: &Patch) -> impl Iterator<Item = &str> {
    patch.files().iter().flat_map(|file| [&file.old_path, &file.new_path]).flatten().map(String::as_str)
}
