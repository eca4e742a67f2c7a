//! References that became text without a word in the log: a label with no definition, markup with a typo in it,
//! an include that is left out, an API object that is gone.
//!
//! No tool vouches for these findings, so each scanner lists only what cannot be meant as prose or code.

mod api;
mod dialects;
mod fault;
mod includes;
mod label_habits;
mod label_uses;
mod labels;
mod link_parts;
mod lost_definitions;
mod markdown;
mod markdown_roles;
mod markup;
mod placed;
mod relevance;
mod rst;
mod scanners;
mod targets;
#[cfg(test)]
mod tests;

pub(crate) use self::api::lost_objects;
use self::dialects::Dialects;
pub(crate) use self::relevance::may_be_affected;
use crate::analysis::explain::Explainer;
use crate::analysis::links::Outcome;
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::run::Run;
use crate::analysis::repo::Tree;
use crate::analysis::site::Site;

/// What is known of one side.
pub(crate) struct SideEvidence<'a, V> {
    pub(crate) tree: &'a Tree<'a, V>,
    pub(crate) runs: Vec<&'a Run>,
    /// May hold nothing but an `objects.inv` and a few pages.
    pub(crate) site: Option<&'a Site>,
}

/// Both trees must be whole.
pub(crate) fn compare<'a>(
    base: &SideEvidence<'a, MergeBase>,
    head: &SideEvidence<'a, Head>,
    explainer: &Explainer<'a>,
) -> Outcome {
    let (old, new) = (Dialects::of(base.tree, &base.runs), Dialects::of(head.tree, &head.runs));
    let (old, new) = ((&old, base.site), (&new, head.site));
    let mut outcome = markup::compare(old, new, explainer);
    api::compare(old, new, explainer, &mut outcome);
    outcome
}

/// Lists what is certainly broken in one commit.
pub(crate) fn scan<'a>(side: &SideEvidence<'a, Head>, explainer: &Explainer<'a>) -> Vec<Finding<Head>> {
    let dialects = Dialects::of(side.tree, &side.runs);
    let mut findings = markup::scan((&dialects, side.site), explainer);
    findings.extend(api::scan((&dialects, side.site), explainer));
    findings
}

/// Whether the head's `objects.inv` could decide about references that the log leaves unchecked.
pub(crate) fn wants_inventory<'a>(head: &SideEvidence<'a, Head>) -> bool {
    api::has_references_to_judge(&Dialects::of(head.tree, &head.runs))
}

/// The addresses of the pages that show whether the roles which the change writes are links. `head.site` holds an
/// inventory.
pub(crate) fn pages_with_new_roles<'a>(head: &SideEvidence<'a, Head>) -> Vec<String> {
    api::pages_with_new_roles((&Dialects::of(head.tree, &head.runs), head.site))
}
