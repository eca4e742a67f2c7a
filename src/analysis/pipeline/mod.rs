//! The one path from builds to a report, which every command takes.

mod context;
mod copied_pages;
mod dependents;
mod evidence;
mod findings;
mod ignoring;
mod links;
mod mismatch;
#[cfg(test)]
mod missing_builds;
mod moved_files;
pub(crate) mod needs;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod repair_and_break;
mod silent;
mod sorting;
mod unknown;

use self::context::{Context, Readings};
pub(crate) use self::dependents::search_in_dependents;
pub(crate) use self::evidence::{Evidence, Mode};
use self::evidence::{explainer, inventory, source_extensions};
use self::findings::Draft;
use self::ignoring::Ignores;
pub(crate) use self::links::questions;
pub(crate) use self::silent::{pages_with_new_roles, wants_inventory};
use self::sorting::Sorted;
use crate::analysis::build::Build;
use crate::analysis::compare::Difference;
use crate::analysis::coverage::health::{self, Assurance, BuildRole};
use crate::analysis::coverage::no_baseline::ChangeWithoutBaseline;
use crate::analysis::coverage::proof::Proof;
use crate::analysis::coverage::unbuilt::UnbuiltDocs;
use crate::analysis::coverage::{Checked, Coverage, notes, plain_links, silenced};
use crate::analysis::explain::Explainer;
use crate::analysis::links::Hosting;
use crate::analysis::locate;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::{Report, Scan, Verdict};
use crate::analysis::model::warning::Warning;
use crate::analysis::normalize::{self, Entry};
use crate::analysis::repo::Tree;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::Site;

const NOTHING_TO_CHECK: &str = "Nothing was checked: there is no build log, and `links: false` turns off every other check. \
    Give a log, or take `links: false` out of the configuration.";

pub(crate) struct Compared {
    pub(crate) report: Report,
    /// The head's sources may change this report. A caller that has none yet fetches them and compares again.
    pub(crate) needs_sources: bool,
}

pub(crate) fn compare(evidence: &Evidence, sources: Option<&Snapshot>) -> Compared {
    if let Some(fault) = fault(evidence) {
        let (fail_on, added_urls) = (evidence.fail_on, links::added_urls(evidence, sources));
        let report = Report { fail_on, added_urls, ..Report::without_findings(Verdict::Inconclusive, fault) };
        return Compared { report, needs_sources: false };
    }
    let patch = evidence.patch.as_ref();
    let (base_tree, head_tree) = (Tree::new(sources, patch), Tree::new(sources, patch));
    let (base, head) =
        &normalize::sides((&evidence.base, &base_tree), (&evidence.head, &head_tree), evidence.to_test_merge.as_ref());
    let (base_checked, head_checked) = (&Checked::by(base), &Checked::by(head));
    let ignores = &Ignores::new(&evidence.config);
    let is_counted = |entry: &Entry<'_>| !ignores.hides(entry, entry.file.as_deref()) && entry.key.kind.is_some();
    let context = Context {
        evidence,
        base,
        head,
        difference: &Difference::of(base, head, patch, is_counted),
        of_base: &Coverage::new(base_checked, head_checked, patch.is_some()),
        of_head: &Coverage::new(head_checked, base_checked, patch.is_some()),
        explainer: &explainer(evidence, &base_tree, &head_tree),
        ignores,
        readings: &Readings::default(),
    };
    let sorted = sorting::sort(&context);

    let proof = Proof { base: base_checked, head: head_checked, patch, explainer: context.explainer };
    let stop = proof.unexplained_stop(|run, last| context.is_new_stop(&sorted, run, last));
    let needs_sources = sorted.needs_sources
        || evidence.mode == Mode::NoBuild
        || links::need_sources(evidence)
        || silent::need_sources(evidence)
        || dependents::need_sources(evidence)
        || silenced::need_sources(&evidence.head)
        || proof.removal_not_rechecked().is_some();
    let is_partial = head_checked.is_partial() || sorted.not_rechecked.keys().any(|reason| reason.is_temporary);
    let notes = (mismatch::notes(sources, evidence).into_iter())
        .chain(notes::not_fixed(&sorted.not_rechecked))
        .chain(notes::tools_left_out(base_checked, head_checked))
        .chain(notes::blind_spots(head_checked));
    let unreadable = sorted.new.iter().find_map(|draft| notes::unreadable(draft.placed.entry.warning));
    let mut report = Report {
        verdict: Verdict::Inconclusive,
        fail_on: evidence.fail_on,
        notes: notes.collect(),
        new: findings::finish(sorted.new),
        fixed: findings::finish(sorted.fixed),
        uncertain: findings::finish(sorted.uncertain),
        unchanged: sorted.unchanged,
        removed: Vec::new(),
        added_urls: links::added_urls(evidence, sources),
        fails_on_removed: false,
        partial: is_partial,
        builds: Vec::new(),
    };
    let (mut unlogged, site_doubt) = links::add_to(&mut report, &context, sources);
    unlogged.extend(silent::add_to(&mut report, &context));
    copied_pages::excuse(&mut report, &context, unlogged);
    let unread_dependent = dependents::add_to(&mut report, &context, sources);
    if let Some(patch) = patch {
        moved_files::mark(&mut report.new, patch);
    }
    report.notes.extend(ignores.unused());
    let mode_doubt = apply_mode(&mut report, &context, sources);
    decide(&mut report, stop, || {
        proof
            .doubt()
            .or(site_doubt)
            .or(mode_doubt)
            .or(unreadable)
            .or(unread_dependent)
            .or_else(|| unchecked_links(&context))
            .or_else(|| silenced::doubt(&evidence.head, &head_tree))
    });
    Compared { report, needs_sources }
}

/// Why a pass would leave a generator's plain links unchecked.
fn unchecked_links(Context { evidence, head, .. }: &Context<'_>) -> Option<String> {
    let Evidence { head_site, patch, config, .. } = evidence;
    let is_harmless = patch.is_some() && !links::need_sources(evidence);
    if head_site.is_some() || config.quiet_build || !config.links || is_harmless {
        return None;
    }
    let has_sources = patch.is_some() && head.tree.is_whole();
    plain_links::doubt(&evidence.head, has_sources.then_some(head.tree))
}

/// Adds what a missing build means for the report. Returns the reason why it cannot pass, if there is one.
fn apply_mode(report: &mut Report, context: &Context<'_>, sources: Option<&Snapshot>) -> Option<String> {
    let Evidence { mode, patch, config, baseline_remedy: remedy, .. } = context.evidence;
    let (base, head) = (context.base.tree, context.head.tree);
    match mode {
        Mode::BothBuilds | Mode::SkippedBuild => None,
        Mode::NoBaseline => ChangeWithoutBaseline { base, head, config, remedy }.settle(report),
        Mode::NoBuild => {
            let (Some(sources), Some(patch)) = (sources, patch) else {
                return Some("Docs with no build are checked from the checkout and the patch. Give both.".to_owned());
            };
            let unbuilt = UnbuiltDocs::find(sources, head);
            let doubt = unbuilt.iter().find_map(|docs| docs.doubt(patch));
            if doubt.is_none() || report.counted().next().is_some() {
                report.notes.extend(unbuilt.iter().map(UnbuiltDocs::note));
            }
            doubt
        }
    }
}

/// What rules out any comparison, such as a build that died.
fn fault(Evidence { mode, base, head, base_site, head_site, config, .. }: &Evidence) -> Option<String> {
    let checks_sites = config.links && head_site.is_some() && (base_site.is_some() || *mode == Mode::NoBaseline);
    if head.is_empty() && !config.links && *mode != Mode::SkippedBuild {
        return Some(NOTHING_TO_CHECK.to_owned());
    }
    let assurance = Assurance { is_quiet_build: config.quiet_build, checks_sites };
    health::fault(BuildRole::Head, head, base, assurance)
        .or_else(|| health::fault(BuildRole::Base, base, head, assurance))
}

/// The only way to `pass`: nothing new, and no doubt that anything new would have shown.
fn decide(report: &mut Report, unexplained_stop: Option<String>, doubt: impl FnOnce() -> Option<String>) {
    let has_failed = report.counted().next().is_some() || report.removal_counts();
    let reason = if has_failed { unexplained_stop } else { unexplained_stop.or_else(doubt) };
    report.verdict = match reason {
        Some(_) => Verdict::Inconclusive,
        None if has_failed => Verdict::Fail,
        None => Verdict::Pass,
    };
    report.notes.retain(|note| Some(note) != reason.as_ref());
    report.notes.splice(..0, reason);
}

impl Context<'_> {
    /// Whether a run that stopped at its `last` warning fails the gate: such a warning counts, and the run has a new one.
    fn is_new_stop(&self, sorted: &Sorted<'_>, run: usize, last: &Warning) -> bool {
        let counted = sorted.new.iter().map(|draft| draft.placed.entry).filter(|entry| self.counts(entry.warning));
        let mut of_run = counted.filter(|entry| entry.reporters().any(|reporter| reporter.id == run));
        of_run.any(|entry| self.counts(last) || entry.warning.message == last.message)
    }
}

/// Lists what the logs and the site of one commit hold, placed and explained like the head of a comparison.
pub(crate) fn scan(
    builds: &[Build],
    site: Option<&Site>,
    config: &Config,
    sources: Option<&Snapshot>,
    hosting: &Hosting,
) -> Scan {
    let (no_tree, tree) = (Tree::new(None, None), Tree::new(sources, None));
    let (_, side) = normalize::sides((&[], &no_tree), (builds, &tree), None);
    let entries = side.entries(|_| true);
    let explainer = Explainer::new(&no_tree, &tree, None, source_extensions(builds)).with_inventory(inventory(site));
    let ignores = Ignores::new(config);
    let places = locate::locate(&entries, &tree, None).into_iter();
    let listed = places.filter(|placed| !placed.is_repeat && !ignores.hides(placed.entry, placed.path));
    let drafts = listed.map(|placed| Draft { suggestion: explainer.suggestion(&placed), ..Draft::new(placed) });
    let mut findings = findings::finish(drafts.collect());
    let site_fault = links::add_to_scan(&mut findings, builds, site, sources, config, hosting, &ignores).err();
    if config.links && tree.is_whole() {
        silent::add_to_scan(&mut findings, &silent::side(&tree, builds, site), &explainer, &ignores);
    }
    let assurance = Assurance { is_quiet_build: config.quiet_build, checks_sites: site.is_some() && config.links };
    let fault = health::fault(BuildRole::Only, builds, &[], assurance)
        .or(site_fault)
        .or_else(|| (builds.is_empty() && !config.links).then(|| NOTHING_TO_CHECK.to_owned()));
    let is_conclusive = fault.is_none();
    let unbuilt = match sources {
        Some(sources) if builds.is_empty() && site.is_none() => UnbuiltDocs::find(sources, &tree),
        _ => Vec::new(),
    };
    let notes = (fault.into_iter())
        .chain(unbuilt.iter().map(UnbuiltDocs::note))
        .chain(mismatch::wrong_folder(sources, builds, None))
        .chain(notes::unreachable_inventories(builds))
        .chain(notes::blind_spots(&Checked::by(&side)))
        .chain(ignores.unused());
    Scan { is_conclusive, notes: notes.collect(), findings }
}
