//! References to API objects, where the build turns a miss into plain text and reports nothing.
//!
//! A reference is new if it was a link in the base and is none in the head, or if the change wrote it and it is
//! clearly meant for the project's own package: the object is missing or left out of the docs, or its name is wrong.

mod affected;
mod builtins;
mod findings;
mod history;
mod imports;
mod lost;
mod module_names;
mod object_reference;
mod objects;
mod python;
mod questions;
mod references;
mod rendering;
mod shown;

use self::affected::Affected;
use self::findings::{explained, finding, if_left_out, if_lost, if_misnamed};
use self::history::is_in_history;
pub(crate) use self::lost::lost_objects;
use self::object_reference::ObjectReference;
use self::objects::Linked;
pub(super) use self::objects::Objects;
pub(super) use self::questions::{has_references_to_judge, pages_with_new_roles};
use super::dialects::SideWithSite;
use crate::analysis::explain::Explainer;
use crate::analysis::links::Outcome;
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::pairing::partners;
use crate::analysis::text::words;

pub(super) fn scan<'a>((dialects, site): SideWithSite<'_, 'a, Head>, explainer: &Explainer<'a>) -> Vec<Finding<Head>> {
    let Some(objects) = Objects::unchecked(dialects, site) else { return Vec::new() };
    let mut all = references::all(&objects, &|_| true);
    all.retain(|reference| !is_in_history(&reference.place) && objects.lacks(reference));
    all.iter().map(|reference| explained(reference, &objects, explainer)).collect()
}

pub(super) fn compare<'a>(
    (base, base_site): SideWithSite<'_, 'a, MergeBase>,
    (head, head_site): SideWithSite<'_, 'a, Head>,
    explainer: &Explainer<'a>,
    outcome: &mut Outcome,
) {
    let Some(after) = Objects::unchecked(head, head_site) else { return };
    let before = Objects::unchecked(base, base_site);
    let mut affected = Affected::by(head.tree.patch());
    if let Some(before) = &before {
        affected.words.extend(before.may_be_lost_in(&after).flat_map(words));
    }
    let new = references::all(&after, &|it| affected.includes(head.tree, it));
    let in_base = |before| references::all(before, &|it| affected.includes(base.tree, it));
    let old = before.as_ref().map(in_base).unwrap_or_default();
    let (old_places, new_places): (Vec<_>, Vec<_>) =
        (old.iter().map(|it| &it.place).collect(), new.iter().map(|it| &it.place).collect());
    let mut is_still_broken = vec![false; old.len()];
    for (reference, partner) in new.iter().zip(partners((base.tree, &old_places), (head.tree, &new_places))) {
        if after.linked(reference) != Linked::No {
            continue;
        }
        let partner = partner.filter(|&position| old[position].name == reference.name);
        if let Some(position) = partner {
            is_still_broken[position] = true;
        }
        let finding = match partner.zip(before.as_ref()) {
            Some((position, before)) => if_lost(reference, &old[position], (before, &after), explainer),
            // A release note may say where an object was before the change.
            None if is_in_history(&reference.place)
                && after.lacks(reference)
                && before.iter().any(|it| !it.lacks(reference)) =>
            {
                None
            }
            None if reference.place.is_touched(head.tree) => {
                if_misnamed(reference, &after, explainer).or_else(|| if_left_out(reference, &after))
            }
            None if affected.adds_entries
                && before.as_ref().is_some_and(|before| is_newly_published(reference, before)) =>
            {
                if_misnamed(reference, &after, explainer)
            }
            None => None,
        };
        if let Some(finding) = finding {
            let list = if finding.reason.is_some() { &mut outcome.uncertain } else { &mut outcome.new };
            list.push(finding);
        }
    }
    let gone = old.iter().zip(is_still_broken).filter(|(_, is_broken)| !is_broken).map(|(reference, _)| reference);
    let was_broken =
        |it: &&ObjectReference<'a>| !is_in_history(&it.place) && before.as_ref().is_some_and(|side| side.lacks(it));
    let fixed = gone.filter(was_broken).filter(|it| it.place.is_touched(base.tree));
    outcome.fixed.extend(fixed.map(finding));
}

/// Whether the change puts an older docstring into the docs.
fn is_newly_published<'a>(reference: &ObjectReference<'a>, before: &Objects<'_, 'a, MergeBase>) -> bool {
    // Where the base's sources document the owner too, the base's build only failed to load it.
    reference.is_shown_without_link()
        && before.has_inventory()
        && before.rendering_of(reference).copies == 0
        && reference.owner.as_ref().is_some_and(|owner| before.shows(owner) != Linked::Yes)
}
