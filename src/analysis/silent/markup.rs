//! Tells the faults in markup that the change made from the old ones.

use std::collections::HashSet;

use super::dialects::SideWithSite;
use super::fault::Lack;
use super::lost_definitions::{blame_definition, removed_labels};
use super::placed::PlacedFault;
use super::scanners::Scanners;
use crate::analysis::explain::Explainer;
use crate::analysis::links::Outcome;
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::pairing::partners;
use crate::analysis::text::quote;

pub(super) fn scan<'a>(side: SideWithSite<'_, 'a, Head>, explainer: &Explainer<'a>) -> Vec<Finding<Head>> {
    let (dialects, no_labels) = (side.0, HashSet::new());
    let mut faults = Scanners::new(side, &no_labels).faults_in(dialects.tree.all_paths());
    faults.retain(|placed| placed.is_certain(dialects.tree));
    faults.iter().map(|placed| placed.explained(explainer)).collect()
}

pub(super) fn compare<'a>(
    (base, base_site): SideWithSite<'_, 'a, MergeBase>,
    (head, head_site): SideWithSite<'_, 'a, Head>,
    explainer: &Explainer<'a>,
) -> Outcome {
    let removed_labels = head.tree.patch().map(removed_labels).unwrap_or_default();
    let (before, after) =
        (Scanners::new((base, base_site), &removed_labels), Scanners::new((head, head_site), &removed_labels));
    let mut new = after.faults_in(head.tree.all_paths());
    new.retain(|placed| placed.is_certain(head.tree) || before.former_definition(placed, head.tree).is_some());
    // A file that the change leaves alone, and that is sound in the head, has nothing to pair.
    let with_faults: HashSet<_> = new.iter().map(|placed| placed.place.source.path).collect();
    let mut old =
        before.faults_in(base.tree.all_paths().filter(|it| with_faults.contains(it) || base.tree.change(it).is_some()));
    old.retain(|placed| placed.fault.lack != Lack::FormerDefinition);

    let (old_places, new_places): (Vec<_>, Vec<_>) =
        (old.iter().map(|it| &it.place).collect(), new.iter().map(|it| &it.place).collect());
    let mut is_still_broken = vec![false; old.len()];
    let mut outcome = Outcome::default();
    for (placed, partner) in new.iter().zip(partners((base.tree, &old_places), (head.tree, &new_places))) {
        if let Some(position) = partner.filter(|&position| placed.is_same_as(&old[position])) {
            is_still_broken[position] = true;
            outcome.unchanged.push(placed.finding());
            continue;
        }
        let mut finding = placed.explained(explainer);
        if let Some((holder, offset)) = before.former_definition(placed, head.tree) {
            if before.removes_line(holder, offset) {
                blame_definition(&mut finding, (holder, offset), placed, head.tree);
            } else {
                finding.message += &format!(" Copy its definition from {}.", quote(holder.path));
            }
        }
        outcome.new.push(finding);
    }
    let gone = old.iter().zip(is_still_broken).filter(|(_, is_broken)| !is_broken).map(|(placed, _)| placed);
    // An old name without an underscore or a definition may never have been meant as a link, and one without a role may have been one.
    outcome.fixed = gone
        .filter(|it| !matches!(it.fault.lack, Lack::Underscore(_) | Lack::LikelyDefinition | Lack::Role))
        .map(PlacedFault::finding)
        .collect();
    outcome
}
