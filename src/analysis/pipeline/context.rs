//! What the steps of one comparison share.

use std::cell::OnceCell;

use super::evidence::Evidence;
use super::ignoring::Ignores;
use crate::analysis::compare::Difference;
use crate::analysis::coverage::Coverage;
use crate::analysis::explain::Explainer;
use crate::analysis::model::finding::FailOn;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::Warning;
use crate::analysis::normalize::{Entry, LogSide};

/// What sorting the findings and adding the links both need.
pub(super) struct Context<'a> {
    pub(super) evidence: &'a Evidence,
    pub(super) base: &'a LogSide<'a, MergeBase>,
    pub(super) head: &'a LogSide<'a, Head>,
    pub(super) difference: &'a Difference<'a>,
    /// How far the head covers the base's warnings, and the reverse.
    pub(super) of_base: &'a Coverage<'a>,
    pub(super) of_head: &'a Coverage<'a>,
    pub(super) explainer: &'a Explainer<'a>,
    pub(super) ignores: &'a Ignores<'a>,
    pub(super) readings: &'a Readings<'a>,
}

impl Context<'_> {
    /// Whether the gate counts such a warning when it is new.
    pub(super) fn counts(&self, warning: &Warning) -> bool {
        warning.reference.is_some() || self.evidence.fail_on == FailOn::NewWarnings
    }
}

/// Each unknown warning is copied once for every name in it. This owns the copies, since the findings borrow them.
#[derive(Default)]
pub(super) struct Readings<'a> {
    pub(super) warnings: OnceCell<Vec<(usize, Warning)>>,
    pub(super) entries: OnceCell<Vec<Entry<'a>>>,
}
