//! Hands the evidence and the logs' findings to the engine for addresses, and takes its findings into the report.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use super::context::Context;
use super::evidence::Evidence;
use super::findings::{self, Draft};
use super::ignoring::Ignores;
use crate::analysis::build::{Build, runs};
use crate::analysis::coverage::no_baseline::MAY_BE_OLD;
use crate::analysis::links::{self, Hosting, LinkEvidence, LogFindings, Outcome, Questions};
use crate::analysis::locate;
use crate::analysis::model::config::{Config, OnRemoved};
use crate::analysis::model::finding::{AddedUrl, Finding, LINKS, Report};
use crate::analysis::model::lines::Head;
use crate::analysis::normalize::LogSide;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::Site;
use crate::analysis::text::digest;

/// Whether the patch may break or write a link, so that the sources are needed.
pub(super) fn need_sources(evidence: &Evidence) -> bool {
    let Evidence { patch, config, hosting, .. } = evidence;
    let may_affect_links =
        patch.as_ref().is_some_and(|patch| links::may_affect_links(patch, hosting) || links::adds_url_to_page(patch));
    config.links && (may_affect_links || evidence.head_site.is_some())
}

/// Returns the links that are broken on both sides and that no log reports, and a note that says why the built sites
/// could not be compared.
pub(super) fn add_to(
    report: &mut Report,
    context: &Context<'_>,
    sources: Option<&Snapshot>,
) -> (Vec<Finding<Head>>, Option<String>) {
    let Context { evidence, explainer, ignores, head, .. } = *context;
    if !evidence.config.links || sources.is_none() && evidence.head_site.is_none() {
        return (Vec::new(), None);
    }
    let logs = LogFindings {
        only_in_head: take(&mut report.new).into_iter().chain(take(&mut report.uncertain)).collect(),
        only_in_base: take(&mut report.fixed),
        in_files: &|files| logged_in(head, files),
    };
    let renamed = || explainer.renamed_definitions();
    let mut comparison = links::compare(&link_evidence(evidence, sources), logs, &renamed);
    report.unchanged = report.unchanged.saturating_sub(comparison.no_longer_unchanged);

    if evidence.config.removed != OnRemoved::Ignore {
        report.removed = take(&mut comparison.outcome.removed);
        report.removed.retain(|removed| !ignores.matches(LINKS, Some(&removed.target), None));
        report.removed.sort_by(|a, b| (a.kind, &a.target).cmp(&(b.kind, &b.target)));
        report.fails_on_removed = evidence.config.removed == OnRemoved::Fail;
    }
    (add_outcome(report, comparison.outcome, ignores), comparison.site_fault)
}

pub(super) fn added_urls(evidence: &Evidence, sources: Option<&Snapshot>) -> Vec<AddedUrl> {
    links::added_urls(&link_evidence(evidence, sources))
}

/// The addresses that the services should be asked about.
pub(crate) fn questions(evidence: &Evidence, sources: &Snapshot) -> Questions {
    if !need_sources(evidence) {
        return Questions::default();
    }
    links::questions(&LinkEvidence { base_site: None, head_site: None, ..link_evidence(evidence, Some(sources)) })
}

/// Adds the links that are certainly broken to what the logs hold. The error is a note on a site that cannot be checked.
pub(super) fn add_to_scan(
    findings: &mut Vec<Finding<Head>>,
    builds: &[Build],
    site: Option<&Site>,
    sources: Option<&Snapshot>,
    config: &Config,
    hosting: &Hosting,
    ignores: &Ignores<'_>,
) -> Result<(), String> {
    if !config.links || sources.is_none() && site.is_none() {
        return Ok(());
    }
    let evidence = LinkEvidence {
        sources,
        patch: None,
        base_runs: Vec::new(),
        head_runs: runs(builds).collect(),
        base_site: None,
        head_site: site,
        has_finished: has_finished(builds),
        base_is_stand_in: false,
        without_base_site: MAY_BE_OLD,
        site_url: config.site_url.as_ref(),
        hosting,
    };
    let scan = links::scan(&evidence, take(findings));
    add_findings(findings, scan.findings, ignores);
    scan.site_fault.map_or(Ok(()), Err)
}

pub(super) fn link_evidence<'a>(evidence: &'a Evidence, sources: Option<&'a Snapshot>) -> LinkEvidence<'a> {
    LinkEvidence {
        sources,
        patch: evidence.patch.as_ref(),
        base_runs: runs(&evidence.base).collect(),
        head_runs: runs(&evidence.head).collect(),
        base_site: evidence.head_site.as_ref().and(evidence.base_site.as_ref()),
        head_site: evidence.head_site.as_ref(),
        has_finished: has_finished(&evidence.head),
        base_is_stand_in: evidence.base_is_stand_in,
        without_base_site: MAY_BE_OLD,
        site_url: evidence.config.site_url.as_ref(),
        hosting: &evidence.hosting,
    }
}

fn has_finished(builds: &[Build]) -> bool {
    builds.iter().any(|build| build.shows_docs_tool() || build.has_exit_status && !build.failed)
}

/// Every broken reference that the head's logs report in some files, each at its true place.
pub(super) fn logged_in<'a>(head: &'a LogSide<'a, Head>, files: &HashSet<&str>) -> Vec<Finding<Head>> {
    let mut is_wanted = Vec::new();
    head.survey(|entry, _| {
        is_wanted.push(entry.key.kind.is_some() && entry.file.as_deref().is_some_and(|file| files.contains(file)));
    });
    let entries = head.entries(|position| is_wanted.get(position) == Some(&true));
    // A tree lives no longer than what is placed in it, and the entries end here.
    let tree = head.tree.unread();
    findings::finish(locate::locate(&entries, &tree, head.to_test_merge).into_iter().map(Draft::new).collect())
}

/// Adds the findings of an outcome to a report's lists. Returns the unchanged ones, which a report only counts.
pub(super) fn add_outcome(report: &mut Report, outcome: Outcome, ignores: &Ignores<'_>) -> Vec<Finding<Head>> {
    add_findings(&mut report.new, outcome.new, ignores);
    add_findings(&mut report.uncertain, outcome.uncertain, ignores);
    add_findings(&mut report.fixed, outcome.fixed, ignores);
    report.unchanged += outcome.unchanged.iter().filter(|finding| !ignores.hides_finding(finding)).count();
    outcome.unchanged
}

/// Adds findings to a list, keeps the list in the order of its places, and gives each finding a fingerprint.
pub(super) fn add_findings<V: Copy + Ord>(list: &mut Vec<Finding<V>>, added: Vec<Finding<V>>, ignores: &Ignores<'_>) {
    list.extend(added.into_iter().filter(|finding| !ignores.hides_finding(finding)));
    let start = |finding: &Finding<V>| (finding.line, finding.excerpt.as_ref().map(|excerpt| excerpt.span.start));
    list.sort_by(|a, b| {
        let by_place = || (a.path.is_none(), &a.path, start(a)).cmp(&(b.path.is_none(), &b.path, start(b)));
        a.repository_name().cmp(&b.repository_name()).then_with(by_place)
    });
    let mut uses: HashMap<_, u32> = HashMap::new();
    for finding in list.iter_mut().filter(|finding| !finding.is_logged()) {
        let [target, path] = [finding.target.clone(), finding.full_path()].map(Option::unwrap_or_default);
        let ordinal = *uses.entry((target.clone(), path.clone())).and_modify(|uses| *uses += 1).or_default();
        finding.fingerprint = digest(&[LINKS, &target, &path, &ordinal.to_string()]);
    }
}
