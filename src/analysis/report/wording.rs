//! The sentences that several formats share.

use crate::analysis::model::finding::{Cause, Finding, Removed, Report, Verdict};
use crate::analysis::model::lines::Line;
use crate::analysis::text::count;

/// Sets off text from outside, in the way that is safe where the sentence goes.
pub(super) type Quote = fn(&str) -> String;

/// The verdict in one line, with no text from outside.
pub(crate) fn headline(report: &Report) -> String {
    let references = report.counted().filter(|finding| finding.is_reference()).count();
    let others = report.counted().count() - references;
    let (breaks, adds) = (count(references, "cross-reference"), count(others, "docs warning"));
    match (report.verdict, references, others) {
        (Verdict::Inconclusive, ..) => "Cross-references could not be checked".to_owned(),
        (Verdict::Pass, 0, 0) if report.partial => "Nothing new found, but not everything was checked".to_owned(),
        (Verdict::Pass, 0, 0) => "No new broken cross-references".to_owned(),
        (Verdict::Fail, 0, 0) if report.removal_counts() => format!("This change removes {}", removed(report)),
        (Verdict::Fail, 0, 0) => "Cross-references were not checked".to_owned(),
        (_, _, 0) => format!("This change breaks {breaks}"),
        (_, 0, _) => format!("This change adds {adds}"),
        _ => format!("This change breaks {breaks} and adds {adds}"),
    }
}

/// "2 published addresses"
pub(super) fn removed(report: &Report) -> String {
    let number = report.removed.len();
    format!("{number} published {}", if number == 1 { "address" } else { "addresses" })
}

/// "page `old.html` moved to `new.html`"
pub(super) fn removal(removed: &Removed, quote: Quote) -> String {
    // The front page's address is empty.
    let address = |address: &str| quote(if address.is_empty() { "/" } else { address });
    let fate = removed.moved_to.as_deref().map(|new| format!(" moved to {}", address(new)));
    format!("{} {}{}", removed.kind.as_str(), address(&removed.target), fate.unwrap_or_default())
}

/// Why there is no verdict and what to do, as a note. `None` where there is a verdict.
pub(super) fn inconclusive(report: &Report) -> Option<String> {
    let reason = report.notes.first().map_or("", String::as_str);
    (report.verdict == Verdict::Inconclusive).then(|| format!("{}. {reason}", headline(report)))
}

/// All that is known of a finding but its place.
pub(super) fn describe<V>(finding: &Finding<V>, quote: Quote) -> String {
    [Some(problem(finding, quote)), advice(finding, quote)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Javadoc's message does not name the target, so it is empty if the log's quotation and the sources are both missing.
pub(super) fn target<V>(finding: &Finding<V>) -> Option<&str> {
    finding.target.as_deref().map(|target| if target.is_empty() { "(not named in the log)" } else { target })
}

pub(super) fn problem<V>(finding: &Finding<V>, quote: Quote) -> String {
    match target(finding) {
        Some(target) => format!("Broken reference to the {} {}.", finding.noun, quote(target)),
        None => format!("New docs warning: {}.", quote(&finding.message)),
    }
}

/// What lies behind a broken reference, and what to do about it.
pub(super) fn advice<V>(finding: &Finding<V>, quote: Quote) -> Option<String> {
    let meant = finding.suggestion.as_ref().map(|suggestion| quote(suggestion.for_people()));
    let Some(cause) = &finding.cause else {
        let general = match finding.is_logged() {
            true => "The docs build cannot resolve it: correct the name, or add what it points to.",
            false => "It leads nowhere, although no log says so: correct it, or add what it points to.",
        };
        let guess = meant.map(|meant| format!("Did you mean {meant}?"));
        return guess.or_else(|| (finding.is_reference() && finding.reason.is_none()).then(|| general.to_owned()));
    };
    let remedy = match (meant, &cause.renamed_to) {
        (Some(meant), _) if finding.keep_alive.is_some() => format!("After the merge, write {meant} instead."),
        (Some(meant), _) => format!("Write {meant} instead."),
        (None, Some(_)) => "Update the reference.".to_owned(),
        (None, None) => "Restore it, or update the reference.".to_owned(),
    };
    let place = if cause.line.is_some() { format!(" ({})", quote(&place(&cause.path, cause.line))) } else { "".into() };
    Some(format!("{}{place}. {remedy}", what_happened(cause, quote)))
}

/// A sentence without its full stop.
pub(super) fn what_happened(cause: &Cause, quote: Quote) -> String {
    let fate = cause.renamed_to.as_deref().map_or("removed".to_owned(), |name| format!("renamed to {}", quote(name)));
    format!("The {} {} was {fate}", cause.noun, quote(&cause.name))
}

pub(super) fn place<V>(path: &str, line: Option<Line<V>>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

/// The name under which other tools file a finding.
pub(super) fn rule<V>(finding: &Finding<V>) -> &'static str {
    if finding.is_reference() { "broken-reference" } else { "other" }
}
