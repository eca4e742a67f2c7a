//! Sorts the warnings that only one side has into new, uncertain, fixed and not rechecked.

use std::collections::BTreeMap;

use super::context::Context;
use super::evidence::Mode;
use super::findings::Draft;
use super::unknown;
use crate::analysis::compare::{self, Pairing};
use crate::analysis::coverage::blame::{Blame, Memory, NotRechecked};
use crate::analysis::coverage::no_baseline;
use crate::analysis::locate::{self, Placed};
use crate::analysis::model::lines::{Head, MergeBase};

#[derive(Default)]
pub(super) struct Sorted<'a> {
    pub(super) new: Vec<Draft<'a, Head>>,
    pub(super) uncertain: Vec<Draft<'a, Head>>,
    pub(super) fixed: Vec<Draft<'a, MergeBase>>,
    pub(super) unchanged: usize,
    /// How many of the base's findings each reason keeps from counting as fixed.
    pub(super) not_rechecked: BTreeMap<NotRechecked, usize>,
    /// The logs differ in something that the sources would help to pair, place or explain.
    pub(super) needs_sources: bool,
}

pub(super) fn sort<'a>(context: &Context<'a>) -> Sorted<'a> {
    let Context { evidence, explainer, ignores, of_base, of_head, .. } = *context;
    let (base, head) = (context.base.tree, context.head.tree);
    let Pairing { mut only_base, mut only_head, shared } = pair(context);
    let (reworded, may_name_removal) = unknown::take_references(&mut only_head, context);
    locate::in_changed_lines(&mut only_head, head);
    locate::in_changed_lines(&mut only_base, base);

    let shared =
        shared.iter().filter(|placed| placed.entry.key.kind.is_some() && !ignores.hides(placed.entry, placed.path));
    let mut sorted = Sorted {
        unchanged: context.difference.settled + shared.count(),
        new: reworded.into_iter().filter(|draft| !ignores.hides(draft.placed.entry, draft.placed.path)).collect(),
        needs_sources: may_name_removal || context.difference.head.iter().any(|entry| context.counts(entry.warning)),
        ..Sorted::default()
    };
    let (patch, base_is_stand_in) = (evidence.patch.as_ref(), evidence.base_is_stand_in);
    let (lacks_baseline, memory) = (evidence.mode == Mode::NoBaseline, Memory::default());
    let mut blame = Blame { base, head, patch, explainer, of_base, of_head, base_is_stand_in, lacks_baseline, memory };
    for placed in only_head.into_iter().filter(|placed| !ignores.hides(placed.entry, placed.path)) {
        let (mut cause, mut suggestion) = (explainer.cause(&placed), explainer.suggestion(&placed));
        let target = placed.entry.target().unwrap_or_default();
        if lacks_baseline && cause.as_ref().is_some_and(|cause| !no_baseline::names_cause(target, placed.path, cause)) {
            (cause, suggestion) = (None, None);
        }
        let reason = if cause.is_some() { None } else { blame.other_explanation(&placed, suggestion.is_some()) };
        let list = if reason.is_some() { &mut sorted.uncertain } else { &mut sorted.new };
        list.push(Draft { placed, cause, suggestion, reason });
    }
    for placed in only_base.into_iter().filter(|placed| !ignores.hides(placed.entry, placed.path)) {
        let counts = context.counts(placed.entry.warning);
        match blame.not_rechecked(&placed) {
            Some(reason) if counts => *sorted.not_rechecked.entry(reason).or_default() += 1,
            Some(_) => {}
            None => {
                sorted.needs_sources |= counts;
                sorted.fixed.push(Draft::new(placed));
            }
        }
    }
    sorted
}

fn pair<'a>(context: &Context<'a>) -> Pairing<'a> {
    let Context { base, head, difference, .. } = *context;
    let patch = context.evidence.patch.as_ref();
    let base_places = match patch {
        Some(_) => locate::locate(&difference.base, base.tree, None),
        // Without a patch, the base's text is unknown.
        None => difference.base.iter().map(|entry| Placed::as_printed(entry, base.tree, None)).collect(),
    };
    let head_places = locate::locate(&difference.head, head.tree, head.to_test_merge);
    // A place that the head did not recheck may still be there, and one whose target the change removed is newly broken.
    let is_unchecked = |placed: &Placed<'a, MergeBase>| context.of_base.gap(placed, base.tree).is_some();
    let is_caused = |placed: &Placed<'a, Head>| context.explainer.cause(placed).is_some();
    compare::pair(
        compare::SidePlaces { side: base, places: base_places, cannot_have_moved: &is_unchecked },
        compare::SidePlaces { side: head, places: head_places, cannot_have_moved: &is_caused },
        patch,
        compare::RULES,
    )
}
