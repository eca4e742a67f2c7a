//! The two built sites of a comparison.

use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::patch::Patch;
use crate::analysis::site::built::BuiltSite;

#[derive(Clone, Copy)]
pub(crate) struct BuiltSites<'a> {
    pub(crate) base: &'a BuiltSite<'a, MergeBase>,
    pub(crate) head: &'a BuiltSite<'a, Head>,
    pub(crate) patch: Option<&'a Patch>,
}
