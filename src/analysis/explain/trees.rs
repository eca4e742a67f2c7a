//! The files before and after the change, and the patch between them.

use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::{FileChange, Patch};

#[derive(Clone, Copy)]
pub(super) struct Trees<'a> {
    pub(super) base: &'a Tree<'a, MergeBase>,
    pub(super) head: &'a Tree<'a, Head>,
    pub(super) patch: Option<&'a Patch>,
}

impl<'a> Trees<'a> {
    pub(super) fn changes(self) -> impl Iterator<Item = &'a FileChange> {
        self.patch.into_iter().flat_map(Patch::files)
    }
}
