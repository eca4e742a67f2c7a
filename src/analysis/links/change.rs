//! The two sides of a change, as the steps after collecting see them.

use super::resolver::Resolver;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::site::change::SiteChange;

#[derive(Clone, Copy)]
pub(super) struct Change<'c, 'a> {
    pub(super) base: &'c Resolver<'a, MergeBase>,
    pub(super) head: &'c Resolver<'a, Head>,
    /// `None` unless both sides have a built site.
    pub(super) sites: Option<&'c SiteChange<'a>>,
}
