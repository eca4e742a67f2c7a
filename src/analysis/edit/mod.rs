//! The one way from findings to edits of files. `--fix`, the patch, the fixes in SARIF and rdjson and the one-click
//! suggestion all come from here, so each of them leaves the markup sound.

mod file;
mod line;
mod replacement;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(crate) use self::file::{FileEdits, KnownLine};
pub(crate) use self::line::Splice;
pub(crate) use self::replacement::Replacement;
use crate::analysis::model::finding::{AddedText, Finding, Report};
use crate::analysis::model::lines::Head;
use crate::analysis::text::paths;

/// Edits of the head's files, by path.
#[derive(Default)]
pub(crate) struct Edits<'a>(BTreeMap<&'a str, FileEdits<'a>>);

impl<'a> Edits<'a> {
    /// All that `--fix` applies and the patch holds.
    pub(crate) fn of_report(report: &'a Report) -> Self {
        let mut edits = Self::of_findings(&report.new);
        let redirects = report.removed.iter().filter_map(|removed| removed.redirect.as_ref()?.edit.as_ref());
        for AddedText { path, line, excerpt, text } in redirects {
            edits.add(Replacement { path, line: *line, excerpt, text });
        }
        edits
    }

    pub(crate) fn of_findings(findings: &'a [Finding<Head>]) -> Self {
        let mut edits = Self::default();
        findings.iter().filter_map(Replacement::of_finding).for_each(|replacement| edits.add(replacement));
        edits
    }

    /// Leaves out a replacement that overlaps an earlier one, or for which the markup has no room.
    pub(crate) fn add(&mut self, replacement: Replacement<'a>) {
        if paths::is_in_repository(replacement.path) {
            self.0.entry(replacement.path).or_default().add(replacement);
        }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&'a str, &FileEdits<'a>)> {
        self.0.iter().map(|(path, edits)| (*path, edits)).filter(|(_, edits)| edits.count() > 0)
    }

    /// How many replacements there are.
    pub(crate) fn count(&self) -> usize {
        self.0.values().map(FileEdits::count).sum()
    }

    /// A finding's line with all the fixes on it, without its ending. `None` unless that line alone fixes the finding.
    pub(crate) fn corrected_line(&self, finding: &Finding<Head>) -> Option<String> {
        self.line_with(Replacement::of_finding(finding)?)
    }

    fn line_with(&self, replacement: Replacement<'_>) -> Option<String> {
        let line = self.0.get(replacement.path)?.line(replacement.line)?;
        if !line.holds(&replacement) || !line.stands_alone() {
            return None;
        }
        Some(line::spliced(&replacement.excerpt.text, &line.splices()?))
    }
}

/// A line with some text added, without its ending. `None` where that line alone cannot hold the edit.
pub(crate) fn line_with_addition(AddedText { path, line, excerpt, text }: &AddedText) -> Option<String> {
    let (replacement, mut edits) = (Replacement { path, line: *line, excerpt, text }, Edits::default());
    edits.add(replacement);
    edits.line_with(replacement)
}

/// The fix of one finding as a single splice of its line, for formats that cannot express more.
pub(crate) fn single_splice(finding: &Finding<Head>) -> Option<Splice> {
    let (replacement, edits) = (Replacement::of_finding(finding)?, Edits::of_findings(std::slice::from_ref(finding)));
    let (before, after) = (&replacement.excerpt.text, edits.corrected_line(finding)?);
    let splices = edits.0.get(replacement.path)?.line(replacement.line)?.splices()?;
    let span = splices.first()?.span.start..splices.last()?.span.end;
    let text = after.get(span.start..)?.strip_suffix(before.get(span.end..)?)?.to_owned();
    Some(Splice { span, text })
}
