//! The finding for a reference that is no link, if the reference is at fault.

use super::builtins;
use super::history::{is_in_history, may_name_what_is_gone};
use super::object_reference::ObjectReference;
use super::objects::{Linked, Objects};
use crate::analysis::explain::Explainer;
use crate::analysis::links::finding_at;
use crate::analysis::model::finding::{Cause, Finding, Suggestion};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::text::{quote, regex};

const IN_HISTORY: &str = "This text is about an earlier version, so it may name what is gone on purpose.";
const BUILT_IN: &str = "Python has a built-in of this name, so the reference may now lead to Python's own docs.";
const ENTRY_ELSEWHERE: &str =
    "The change adds an entry for this object to a file that is no page. An extension may make a page of that file.";
const PAGE_IS_IGNORED: &str =
    "Git now ignores the page that documented this object, so the build may generate that page.";
const STILL_IN_SOURCES: &str =
    "The sources still document this object, so the head build may have failed to load it for another reason.";

/// For a reference that both sides have, and that is no link in the head.
pub(super) fn if_lost<'a>(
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
pub(super) fn if_misnamed<'a>(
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
    let mut finding = explained(reference, after, explainer);
    finding.suggestion = finding.suggestion.or_else(|| after.with_omitted_parts(reference).map(as_fix));
    let is_typo = finding.suggestion.is_some() && finding.cause.is_none();
    let is_fault =
        if may_name_what_is_gone(&reference.place) { is_typo } else { is_absent || finding.suggestion.is_some() };
    is_fault.then_some(finding)
}

/// For a reference that the change wrote, that is no link, and that may well name something which the code has.
pub(super) fn if_left_out<'a>(reference: &ObjectReference<'a>, after: &Objects<'_, 'a, Head>) -> Option<Finding<Head>> {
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

pub(super) fn finding<V>(reference: &ObjectReference<'_>) -> Finding<V> {
    let message =
        format!("The docs have no object {}, so the reference is shown without a link.", quote(&reference.name));
    finding_at(reference.place.source, &reference.place.span, reference.kind().noun(), message)
}

pub(super) fn explained<'a>(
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
