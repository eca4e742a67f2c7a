//! The sentences that several formats share.

use crate::analysis::model::finding::{Cause, Finding, Removed, Report, Verdict};
use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::count;

/// Sets off text from outside, in the way that is safe where the sentence goes.
pub(super) type Quote = fn(&str) -> String;

/// Why a link breaks when its own file moves.
pub(super) const RELATIVE_LINKS: &str = "a relative link starts from the file's new folder";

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
pub(super) fn describe<V>(finding: &Finding<V>, quote: Quote, note: Quote) -> String {
    let explanation = explanation(finding).map(|explanation| note(&explanation));
    let sentences = [Some(problem(finding, quote)), explanation, advice(finding, quote)];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Javadoc's message does not name the target, so it is empty if the log's quotation and the sources are both missing.
pub(super) fn target<V>(finding: &Finding<V>) -> Option<&str> {
    finding.target.as_deref().map(|target| if target.is_empty() { "(not named in the log)" } else { target })
}

/// The "target" of such a finding is the markup itself, and not something that it points to.
pub(super) fn is_markup<V>(finding: &Finding<V>) -> bool {
    finding.noun == Kind::Markup.noun()
}

pub(super) fn problem<V>(finding: &Finding<V>, quote: Quote) -> String {
    match target(finding) {
        Some(target) if is_markup(finding) => format!("Broken link markup {}.", quote(target)),
        Some(target) => format!("Broken reference to the {} {}.", finding.noun, quote(target)),
        None => format!("New docs warning: {}.", quote(&finding.message)),
    }
}

/// What lies behind a broken reference, and what to do about it.
pub(super) fn advice<V>(finding: &Finding<V>, quote: Quote) -> Option<String> {
    let meant = finding.suggestion.as_ref().map(|suggestion| quote(suggestion.for_people()));
    let Some(cause) = &finding.cause else { return advice_without_cause(finding, meant, quote) };
    let remedy = match (meant, &cause.renamed_to) {
        (Some(meant), _) if finding.keep_alive.is_some() => format!("After the merge, write {meant} instead."),
        (Some(meant), _) => format!("Write {meant} instead."),
        (None, Some(_)) => "Update the reference.".to_owned(),
        (None, None) => "Restore it, or update the reference.".to_owned(),
    };
    let place = if cause.line.is_some() { format!(" ({})", quote(&place(&cause.path, cause.line))) } else { "".into() };
    Some(format!("{}{place}. {remedy}", what_happened(cause, quote)))
}

fn advice_without_cause<V>(finding: &Finding<V>, meant: Option<String>, quote: Quote) -> Option<String> {
    if let Some(old_path) = &finding.moved_from {
        let remedy = meant.map_or("Update the path.".to_owned(), |meant| format!("Write {meant} instead."));
        return Some(format!("This file moved from {}, and {RELATIVE_LINKS}. {remedy}", quote(old_path)));
    }
    if let Some(meant) = meant {
        return Some(format!("Did you mean {meant}?"));
    }
    if !finding.is_reference() || finding.reason.is_some() {
        return None;
    }
    let advice = if is_markup(finding) {
        "Correct the markup."
    } else if finding.is_logged() {
        "The docs build cannot find the target. Correct the reference, or add the target."
    } else {
        "Correct the link, or add its target."
    };
    Some(advice.to_owned())
}

/// What xref-guard itself has found wrong with a link, as a sentence that is written like a note.
/// A cause or a move says more, and a tool's own message only repeats the target.
pub(super) fn explanation<V>(finding: &Finding<V>) -> Option<String> {
    if finding.is_logged() || !finding.is_reference() || finding.cause.is_some() || finding.moved_from.is_some() {
        return None;
    }
    let mut characters = finding.message.trim_end_matches('.').chars();
    let first = characters.next()?.to_ascii_uppercase();
    Some(format!("{first}{}.", characters.as_str()))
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
