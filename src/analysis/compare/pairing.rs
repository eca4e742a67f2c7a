//! Pairs the base's places with the head's, one rule after the other. The order ensures that an unpaired place of the
//! head is the reference that the change wrote, and not another reference with the same name.

use std::collections::{HashMap, VecDeque};

use super::candidate::{self, Candidate, Differences};
use super::repeats;
use super::rules::{Condition, Rule, Who};
use super::side_places::SidePlaces;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::patch::Patch;

pub(crate) struct Pairing<'a> {
    pub(crate) only_base: Vec<Placed<'a, MergeBase>>,
    pub(crate) only_head: Vec<Placed<'a, Head>>,
    /// The head's half of each pair.
    pub(crate) shared: Vec<Placed<'a, Head>>,
}

pub(crate) fn pair<'a>(
    base: SidePlaces<'a, '_, MergeBase>,
    head: SidePlaces<'a, '_, Head>,
    patch: Option<&'a Patch>,
    rules: &[Rule],
) -> Pairing<'a> {
    let change = Differences::new(patch, base.side.builds, head.side.builds);
    let (mut old, mut new) = (candidate::all(&base, &change), candidate::all(&head, &change));
    for rule in rules {
        let mut apply = |in_base, in_head| apply(rule, (&mut old, in_base), (&mut new, in_head));
        match rule.who {
            Who::All => apply(|_| true, |_| true),
            Who::Both(condition) => apply(condition, condition),
            Who::BaseAndHead(in_base, in_head) => apply(in_base, in_head),
            Who::OneAndOther(one, other) => {
                apply(one, other);
                apply(other, one);
            }
        }
    }
    repeats::mark(&mut old, &mut new);

    let only_base =
        base.places.into_iter().zip(&old).filter(|(_, candidate)| !candidate.is_paired && !candidate.is_repeat);
    let (mut only_head, mut shared) = (Vec::new(), Vec::new());
    for (placed, candidate) in head.places.into_iter().zip(&new).filter(|(_, candidate)| !candidate.is_repeat) {
        if candidate.is_paired { &mut shared } else { &mut only_head }.push(placed);
    }
    Pairing { only_base: only_base.map(|(placed, _)| placed).collect(), only_head, shared }
}

/// Pairs the places that meet their side's condition and agree in all of the rule's features.
fn apply<'a>(rule: &Rule, base: (&mut [Candidate<'a>], Condition), head: (&mut [Candidate<'a>], Condition)) {
    let features = |candidate| rule.same.iter().map(|feature| feature.of(candidate)).collect::<Option<Vec<_>>>();
    let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (position, candidate) in unpaired(base.0, base.1, rule) {
        if let Some(features) = features(candidate) {
            waiting.entry(features).or_default().push_back(position);
        }
    }
    if waiting.is_empty() {
        return;
    }
    let partners = unpaired(head.0, head.1, rule).into_iter();
    let pairs = partners
        .filter_map(|(position, candidate)| Some((waiting.get_mut(&features(candidate)?)?.pop_front()?, position)));
    for (old, new) in pairs.collect::<Vec<_>>() {
        if let Some((old, new)) = base.0.get_mut(old).zip(head.0.get_mut(new)) {
            tracing::debug!("the rule `{}` pairs the base's {old} with the head's {new}", rule.name);
            (old.is_paired, new.is_paired) = (true, true);
        }
    }
}

/// The unpaired places that meet the condition, with their positions. Untouched places come first, so that the place
/// which the change wrote is the one that stays unpaired.
fn unpaired<'c, 'a>(side: &'c [Candidate<'a>], condition: Condition, rule: &Rule) -> Vec<(usize, &'c Candidate<'a>)> {
    let is_free = |candidate: &Candidate<'_>| !candidate.is_paired && (rule.takes_repeats || !candidate.is_repeat);
    let mut unpaired: Vec<_> =
        side.iter().enumerate().filter(|(_, candidate)| is_free(candidate) && condition(candidate)).collect();
    unpaired.sort_by_key(|(_, candidate)| candidate.is_touched);
    unpaired
}
