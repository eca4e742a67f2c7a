//! References to API objects, where the build turns a miss into plain text and reports nothing.
//!
//! A reference is new if it was a link in the base and is none in the head, or if the change wrote it and it is
//! clearly meant for the project's own package: the object is missing, or its name is misspelt or incomplete.

mod builtins;
mod history;
mod imports;
mod lost;
mod module_names;
mod object_reference;
mod objects;
mod python;
mod references;
mod rendering;
mod shown;

use std::collections::HashSet;

use self::history::{is_in_history, may_name_what_is_gone};
pub(crate) use self::lost::lost_objects;
use self::object_reference::ObjectReference;
use self::objects::Linked;
pub(super) use self::objects::Objects;
use self::rendering::displayed;
use super::dialects::{Dialects, SideWithSite};
use crate::analysis::explain::Explainer;
use crate::analysis::links::{Outcome, finding_at};
use crate::analysis::model::finding::{Cause, Finding, Suggestion};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::repo::pairing::partners;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::text::{quote, regex, words};

const IN_HISTORY: &str = "This text is about an earlier version, so it may name what is gone on purpose.";
const BUILT_IN: &str = "Python has a built-in of this name, so the reference may now lead to Python's own docs.";
const ENTRY_ELSEWHERE: &str =
    "The change adds an entry for this object to a file that is no page. An extension may make a page of that file.";
const PAGE_IS_IGNORED: &str =
    "Git now ignores the page that documented this object, so the build may generate that page.";
const STILL_IN_SOURCES: &str =
    "The sources still document this object, so the head build may have failed to load it for another reason.";

pub(super) fn has_references_to_judge(dialects: &Dialects<'_, Head>) -> bool {
    let Some(head) = Objects::unchecked(dialects, None) else { return false };
    let affected = Affected::by(dialects.tree.patch());
    !references::all(&head, &|it| affected.includes(dialects.tree, it)).is_empty()
}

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
            None if before.as_ref().is_some_and(|before| is_newly_published(reference, before)) => {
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

/// For a reference that both sides have, and that is no link in the head.
fn if_lost<'a>(
    reference: &ObjectReference<'a>,
    old: &ObjectReference<'a>,
    (before, after): (&Objects<'_, 'a, MergeBase>, &Objects<'_, 'a, Head>),
    explainer: &Explainer<'a>,
) -> Option<Finding<Head>> {
    if before.linked(old) != Linked::Yes {
        return None;
    }
    let in_sources = after.linked_by_sources(reference);
    // The sources may take for a link what never was one, so the head's inventory alone proves no loss.
    if !before.has_inventory() && in_sources == before.linked_by_sources(old) {
        return None;
    }
    let mut finding = explained(reference, after, explainer);
    finding.suggestion = finding.suggestion.or_else(|| after.under_other_name(reference).map(as_fix));
    finding.cause = finding.cause.or_else(|| removed_entry(old, before));
    // An object that keeps its own name is not gone, and even an old release note can follow it.
    let has_moved =
        finding.suggestion.as_ref().is_some_and(|fix| without_modules(&fix.target) == without_modules(&reference.name));
    let reason = if is_in_history(&reference.place) && !has_moved {
        Some(IN_HISTORY)
    } else if !after.has_inventory() && after.gains_entry_outside_pages(&reference.name) {
        Some(ENTRY_ELSEWHERE)
    } else if !after.has_inventory() && finding.cause.as_ref().is_some_and(|it| after.may_be_written_by_build(&it.path))
    {
        Some(PAGE_IS_IGNORED)
    } else if builtins::is_builtin(&reference.name) {
        Some(BUILT_IN)
    } else {
        (in_sources == Linked::Yes && finding.cause.is_none()).then_some(STILL_IN_SOURCES)
    };
    Some(Finding { reason: reason.map(String::from), ..finding })
}

fn removed_entry<'a>(old: &ObjectReference<'a>, before: &Objects<'_, 'a, MergeBase>) -> Option<Cause> {
    let entry = before.named_entry(old).filter(|entry| entry.is_touched(before.tree))?;
    let (path, name) = (entry.source.path.to_owned(), entry.text().to_owned());
    Some(Cause { path, line: Some(entry.line()), noun: "entry", name, renamed_to: None })
}

/// For a reference that the change wrote, and that is no link.
fn if_misnamed<'a>(
    reference: &ObjectReference<'a>,
    after: &Objects<'_, 'a, Head>,
    explainer: &Explainer<'a>,
) -> Option<Finding<Head>> {
    let meant = after.behind_alias(reference).or_else(|| after.under_other_name(reference));
    if let Some(whole) = meant.or_else(|| after.with_own_package(reference)) {
        return Some(Finding { suggestion: Some(as_fix(whole)), ..finding(reference) });
    }
    if after.is_out_of_reach(reference) {
        return Some(explained(reference, after, explainer));
    }
    let is_absent = after.lacks(reference) || after.lacks_member(reference);
    if !is_absent && !after.may_be_misspelt(reference) {
        return None;
    }
    let finding = explained(reference, after, explainer);
    let is_typo = finding.suggestion.is_some() && finding.cause.is_none();
    let is_fault =
        if may_name_what_is_gone(&reference.place) { is_typo } else { is_absent || finding.suggestion.is_some() };
    is_fault.then_some(finding)
}

/// For a reference that the change wrote, that is no link, and that may well name something which the code has.
fn if_left_out<'a>(reference: &ObjectReference<'a>, after: &Objects<'_, 'a, Head>) -> Option<Finding<Head>> {
    if !after.is_left_out(reference) {
        return None;
    }
    let message = format!(
        "The docs have no entry for {}, so the reference is shown without a link. Add an entry, or write `!` in front \
         of the name.",
        quote(&reference.name)
    );
    Some(Finding { message, ..finding(reference) })
}

/// `Shelf.load` of `kiln.racks.Shelf.load`, and `fire` of `kiln.fire`.
fn without_modules(name: &str) -> &str {
    regex!(r"\b(?:[A-Z].*|\w+)$").find(name).map_or(name, |found| found.as_str())
}

fn as_fix(name: String) -> Suggestion {
    Suggestion { replacement: Some(name.clone()), target: name }
}

fn finding<V>(reference: &ObjectReference<'_>) -> Finding<V> {
    let message =
        format!("The docs have no object {}, so the reference is shown without a link.", quote(&reference.name));
    finding_at(reference.place.source, &reference.place.span, reference.kind().noun(), message)
}

fn explained<'a>(
    reference: &ObjectReference<'a>,
    objects: &Objects<'_, 'a, Head>,
    explainer: &Explainer<'a>,
) -> Finding<Head> {
    let place = &reference.place;
    let origin = Origin { owner: reference.owner.as_deref().map(Into::into), ..Origin::at(place.source.path, "") };
    let warning = Warning::broken(reference.kind(), place.text(), origin, "");
    let (cause, suggestion) = explainer.unlogged(objects.tool, &warning, place.source, place.span.clone());
    Finding { cause, suggestion, ..finding(reference) }
}

/// Which references a change can bear on. The others are not resolved, which spares parsing most of the code.
#[derive(Default)]
struct Affected<'a> {
    /// The words on removed lines and in removed paths.
    words: HashSet<&'a str>,
    /// The change removes a directive or an option, which may have brought in any object.
    is_everything: bool,
}

impl<'a> Affected<'a> {
    fn by(patch: Option<&'a Patch>) -> Self {
        let mut affected = Self::default();
        for change in patch.into_iter().flat_map(Patch::files) {
            if change.old_path != change.new_path {
                affected.words.extend(change.old_path.iter().flat_map(|path| words(path)));
            }
            affected.is_everything |= change.opaque && change.old_path.as_deref().is_some_and(|it| it.ends_with(".py"));
            for row in change.rows.iter().filter(|row| row.edit == Edit::Removed) {
                affected.words.extend(words(&row.text));
                affected.is_everything |=
                    regex!(r"(?:\.\. +|\{)(?:auto|doxygen)|members|import \*").is_match(&row.text);
            }
        }
        affected
    }

    fn includes<V: Revision>(&self, tree: &Tree<'_, V>, reference: &ObjectReference<'_>) -> bool {
        let mut own_words = words(&reference.name).chain(words(displayed(reference.body)));
        self.is_everything
            || tree.change(reference.place.source.path).is_some()
            || own_words.any(|word| self.words.contains(word))
    }
}
