//! The report for people on GitHub: the review's body, the check run and the job summary.

pub(crate) mod comment;
mod list;
mod removed;
pub(crate) mod scan;
#[cfg(test)]
mod tests;

use std::iter;

use self::list::{Lists, SHORT_LIST, folded};
use super::context::RenderContext;
use super::escape::{self, code, link};
use super::wording;
use crate::analysis::edit::Edits;
use crate::analysis::model::finding::{BuildLink, Finding, Report, Side, Verdict};
use crate::analysis::model::lines::Head;
use crate::analysis::text::{count, regex};

/// GitHub takes 65,535 bytes in a comment or a check run's summary.
const COMMENT_BYTES: usize = 65_000;
/// The runner drops a summary of more than 1 MiB.
const SUMMARY_BYTES: usize = 1_000_000;
/// No list is longer, whatever room there is.
const MAX_ITEMS: usize = 2000;

/// Fits a comment or a check run.
pub(crate) fn report(report: &Report, context: &RenderContext) -> String {
    within(report, context, COMMENT_BYTES)
}

/// For `GITHUB_STEP_SUMMARY`.
pub(crate) fn summary(report: &Report, context: &RenderContext) -> String {
    // A list that is cut here must not point to the summary.
    within(report, &RenderContext { run_url: None, ..context.clone() }, SUMMARY_BYTES)
}

/// The report in at most so many bytes.
pub(crate) fn within(report: &Report, context: &RenderContext, bytes: usize) -> String {
    let patch = patch(&report.new, bytes / 3);
    fit(context, bytes, |lists| page(report, lists, patch.as_deref()))
}

/// Shortens every list alike until the whole fits, so that one long list cannot crowd out the others.
fn fit(context: &RenderContext, bytes: usize, render: impl Fn(&Lists) -> String) -> String {
    let mut most = MAX_ITEMS;
    loop {
        let markdown = render(&Lists { context, most });
        if markdown.len() <= bytes || most == 0 {
            return markdown;
        }
        most = most * 3 / 4;
    }
}

fn page(report: &Report, lists: &Lists, patch: Option<&str>) -> String {
    let sign = match report.verdict {
        Verdict::Pass => "✅",
        Verdict::Fail => "❌",
        Verdict::Inconclusive => "⚠️",
    };
    let mut blocks = vec![format!("### {sign} {}", wording::headline(report))];
    let mut notes = report.notes.iter().map(|note| escape::note(note));
    let is_quiet = report.counted().next().is_none();
    if report.verdict == Verdict::Inconclusive || (is_quiet && notes.len() == 1) {
        blocks.extend(notes.next());
    }
    blocks.extend(lists.context.remark.iter().map(|remark| format!("> {}", escape::note(remark))));

    let (references, others): (Vec<_>, Vec<_>) = report.new.iter().partition(|finding| finding.is_reference());
    blocks.extend(what_to_do(report, lists.context));
    // The patch must be on the first screen, and a short list reads better before it.
    let (above, below) = if references.len() > SHORT_LIST { (patch, None) } else { (None, patch) };
    blocks.extend(above.map(str::to_owned));
    blocks.extend(lists.by_cause(&references));
    blocks.extend(below.map(str::to_owned));
    blocks.extend(removed::section(report, lists));

    // What would distract from something to repair is folded.
    if let Some(first) = others.first() {
        let title = count(others.len(), "other new warning");
        blocks.push(folded(&title, &lists.findings(&others), report.fail_on.counts(first)));
    }
    if !report.uncertain.is_empty() {
        let title = format!("{} that this change may not have caused", count(report.uncertain.len(), "finding"));
        blocks.push(folded(&title, &lists.findings(&Vec::from_iter(&report.uncertain)), is_quiet));
    }
    let fixed: Vec<_> = report.fixed.iter().filter(|finding| finding.is_reference()).collect();
    if !fixed.is_empty() {
        blocks.push(folded(&format!("{} fixed", count(fixed.len(), "old reference")), &lists.findings(&fixed), false));
    }
    // Notes are never folded away, since one may name a whole class of references that was not checked.
    if notes.len() > 0 {
        blocks.push(format!("**Good to know**\n\n{}", lists.items(notes)));
    }
    blocks.push(footer(report, lists.most));
    blocks.join("\n\n") + "\n"
}

/// How to fix the findings, to see them locally, or to merge in spite of them.
fn what_to_do(report: &Report, context: &RenderContext) -> Option<String> {
    let mut sentences = Vec::new();
    let is_on_pull_request = context.repository_url.is_some();
    if is_on_pull_request && report.verdict == Verdict::Fail && report.counted().next().is_some() {
        // Any other name would need quoting in a shell.
        let branch = context.base_branch.as_ref().filter(|branch| regex!(r"^[\w./-]+$").is_match(branch));
        let check =
            branch.map_or("xref-guard check".to_owned(), |it| format!("xref-guard check --against origin/{it}"));
        let (fixable, all) = (Edits::of_findings(&report.new).count(), report.counted().count());
        let which = match fixable {
            1 if all == 1 => "it".to_owned(),
            _ if fixable == all => "them all".to_owned(),
            _ => format!("{fixable} of them"),
        };
        let is_elsewhere = |finding: &Finding<Head>| finding.repository.is_some();
        sentences.push(match fixable {
            0 if report.counted().any(is_elsewhere) => format!(
                "To see this in your checkout, run {} with a checkout of the other repository.",
                code(&format!("{check} --dependent DIR"))
            ),
            0 => format!("To see this in your checkout and to try a fix, run {}.", code(&check)),
            _ => format!(
                "**To fix {which}**, apply the patch or run {} in your checkout. Without `--fix`, that repeats this check.",
                code(&format!("{check} --fix"))
            ),
        });
    }
    if let Some(label) = &context.waiver_label {
        sentences.push(format!("To merge without a fix, a maintainer can add the label {}.", code(label)));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// GitHub allows no suggestion outside the diff, which is where a renamed definition does its harm.
fn patch(findings: &[Finding<Head>], bytes: usize) -> Option<String> {
    let fixes = Edits::of_findings(findings);
    if fixes.count() == 0 {
        return None;
    }
    let references = count(fixes.count(), "reference");
    Some(match escape::fenced("diff", &super::patch::render(&fixes)).filter(|block| block.len() <= bytes) {
        Some(block) => {
            let how = "Save this as `fix.patch` and run `git apply fix.patch` at the top of the repository.";
            folded(&format!("<b>Patch</b> that corrects {references}"), &format!("{how}\n\n{block}"), false)
        }
        None => format!("With `--format patch`, `xref-guard` prints a patch that corrects {references}."),
    })
}

fn footer(report: &Report, most: usize) -> String {
    let builds = [(Side::Head, "this change"), (Side::Base, "base")].into_iter().filter_map(|(side, title)| {
        let builds = report.builds.iter().filter(|build| build.side == side).take(most.clamp(1, 20));
        let links: Vec<_> = builds.map(build_link).collect();
        (!links.is_empty()).then(|| format!("{title}: {}", links.join(", ")))
    });
    let old =
        (report.unchanged > 0).then(|| format!("{} not counted", count(report.unchanged, "older broken reference")));
    let parts: Vec<_> = iter::once("xref-guard".to_owned()).chain(builds).chain(old).collect();
    format!("<sub>{}</sub>", parts.join(" · "))
}

fn build_link(build: &BuildLink) -> String {
    link(&format!("{} build of {}", code(&build.name), commit(&build.commit)), build.url.as_deref())
}

fn commit(sha: &str) -> String {
    code(sha.get(..7).unwrap_or(sha))
}
