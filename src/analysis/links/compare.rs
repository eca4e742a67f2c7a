//! Takes the links of a change through every step, and sorts them into new, uncertain, fixed and unchanged.

use std::collections::HashMap;

use super::collect::Collection;
use super::destination::Answer;
use super::doubts::Doubts;
use super::explain::{Corrector, LinkExplainer};
use super::grouping::groups;
use super::history::{History, Past};
use super::inputs::{LinkEvidence, LogFindings};
use super::judge::{Judge, Judgement, is_surely_broken, outranks_log};
use super::link::{Link, Logged};
use super::message::describe;
use super::outcome::Outcome;
use super::removed::removed;
use super::resolver::Resolver;
use super::sides::{Sides, with_sides};
use super::successor::{RenamedDefinitions, Successors};
use crate::analysis::model::address::Missing;
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::run::Run;
use crate::analysis::repo::Revision;

pub(crate) struct LinkComparison {
    /// The engine's findings, together with those of the logs that still stand.
    pub(crate) outcome: Outcome,
    /// How many links that both logs report have turned out to be new.
    pub(crate) no_longer_unchanged: usize,
    /// A note that says why the built sites could not be compared.
    pub(crate) site_fault: Option<String>,
}

/// `renamed` is called only if a link has lost its anchor.
pub(crate) fn compare(
    evidence: &LinkEvidence<'_>,
    logs: LogFindings<'_>,
    renamed: &dyn Fn() -> RenamedDefinitions,
) -> LinkComparison {
    with_sides(evidence, |sides| {
        let (mut old, mut new) = sides.collect();
        let Sides { change, is_checked, site_fault } = sides;
        let logged_before = join_log(change.base, &mut old, logs.only_in_base, &evidence.base_runs);
        let mut logged = join_log(change.head, &mut new, logs.only_in_head, &evidence.head_runs);
        let in_question = new.files_in_question();
        if !in_question.is_empty() {
            for finding in (logs.in_files)(&in_question) {
                new.add_logged(change.head.answerer.tree, &finding, Logged::OnBothSides);
            }
        }
        let (old, new) = (&*old.links, &*new.links);

        let history = History::new(change, old, new);
        let successors = &Successors::new(change, renamed);
        let explainer = LinkExplainer { change, successors, corrector: Corrector::new(change.head, new) };
        let doubts = Doubts::new(&change.head.answerer, new);
        let mut outcome = Outcome { removed: removed(change, successors, &doubts), ..Outcome::default() };
        let logs_show_anchors = old.iter().chain(new).any(is_logged_for_its_anchor);
        let judge = Judge { change, evidence, doubts, is_checked, logs_show_anchors };

        let no_longer_unchanged = sort_head(&mut outcome, &mut logged, new, &history, &judge, &explainer);
        for finding in logged.into_iter().flatten() {
            if finding.reason.is_some() { &mut outcome.uncertain } else { &mut outcome.new }.push(finding);
        }
        outcome.fixed = fixed(old, &history);
        outcome.fixed.extend(logged_before.into_iter().flatten());
        LinkComparison { outcome, no_longer_unchanged, site_fault }
    })
}

/// Marks the links that a log's findings are about. A finding about a link that really works becomes `None`.
pub(super) fn join_log<'a, V: Revision>(
    resolver: &Resolver<'a, V>,
    collection: &mut Collection<'a>,
    findings: Vec<Finding<V>>,
    runs: &[&Run],
) -> Vec<Option<Finding<V>>> {
    for (position, finding) in findings.iter().enumerate() {
        collection.add_logged(resolver.answerer.tree, finding, Logged::OnThisSide(position));
    }
    let mut findings: Vec<_> = findings.into_iter().map(Some).collect();
    // A warning that stopped the build has broken the docs, whether or not its link would work.
    if runs.iter().any(|run| !run.wrote_its_site()) {
        return findings;
    }
    for link in collection.links.iter().filter(|link| link.answer == Answer::Works) {
        if let Some(Logged::OnThisSide(position)) = link.logged
            && outranks_log(resolver, link, &link.destination)
        {
            findings[position] = None;
        }
    }
    findings
}

fn is_logged_for_its_anchor(link: &Link<'_>) -> bool {
    link.logged.is_some() && link.answer.missing() == Some(Missing::Anchor) && link.destination.site().is_some()
}

/// Adds the head's links that do not work to the outcome. The result counts those that both logs report and are new.
fn sort_head<'a>(
    outcome: &mut Outcome,
    logged: &mut [Option<Finding<Head>>],
    links: &[Link<'a>],
    history: &History<'_, 'a>,
    judge: &Judge<'_, 'a>,
    explainer: &LinkExplainer<'_, 'a>,
) -> usize {
    let mut pasts = HashMap::new();
    let mut judged = Vec::new();
    let mut no_longer_unchanged = 0;
    for (position, link) in links.iter().enumerate().filter(|(_, link)| link.answer.missing().is_some()) {
        let past = history.past(position);
        let judgement = judge.judge(link, &past);
        if let Some(Logged::OnThisSide(at)) = link.logged {
            let Some(finding) = &mut logged[at] else { continue };
            let mut own = describe(link, 1);
            explainer.explain(&mut own, position, &past);
            explainer.corrector.complete(finding, own, link);
            // The log's doubt is about the build. It does not hold where the change itself removed the target.
            if judgement == Some(Judgement::New) && (matches!(past, Past::Worked(_)) || link.answer.is_dead()) {
                finding.reason = None;
            }
            continue;
        }
        no_longer_unchanged += usize::from(link.logged.is_some() && judgement.is_some());
        judged.extend(judgement.map(|judgement| (position, judgement)));
        pasts.insert(position, past);
    }

    let lost_target =
        |position| matches!(&pasts[&position], Past::Worked(led_to) if *led_to == links[position].destination);
    for group in groups(links, judged.into_iter(), lost_target) {
        let link = &links[group.position];
        let mut finding = describe(link, group.pages);
        if group.kind != Judgement::Unchanged {
            explainer.explain(&mut finding, group.position, &pasts[&group.position]);
        }
        let reason = match group.kind {
            Judgement::Unchanged => {
                outcome.unchanged.push(finding);
                continue;
            }
            Judgement::Uncertain(reason) => Some(reason),
            Judgement::New => judge.about_stand_in(link, finding.cause.is_some()),
        };
        if reason.is_some() { &mut outcome.uncertain } else { &mut outcome.new }.push(Finding { reason, ..finding });
    }
    no_longer_unchanged
}

/// The base's broken links that are gone, except for those that the log's comparison lists already.
fn fixed<'a>(links: &[Link<'a>], history: &History<'_, 'a>) -> Vec<Finding<MergeBase>> {
    let is_fixed = |(position, link): &(usize, &Link<'a>)| {
        link.logged.is_none() && is_surely_broken(link) && history.is_gone(*position)
    };
    let gone = links.iter().enumerate().filter(is_fixed).map(|(position, _)| (position, ()));
    groups(links, gone, |_| false).into_iter().map(|group| describe(&links[group.position], group.pages)).collect()
}
