//! A report as a flat list of messages with a level and a place, which is what annotations, SARIF and rdjson hold.

use super::wording::{self, Quote};
use crate::analysis::edit;
use crate::analysis::model::finding::{Finding, Report};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::text::paths::is_in_repository;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Level {
    /// What the gate counts, and the lack of a verdict.
    Error,
    /// Any other new warning.
    Warning,
    /// An uncertain finding.
    Notice,
}

pub(super) struct Diagnostic<'a> {
    pub(super) level: Level,
    pub(super) rule: &'static str,
    pub(super) message: String,
    /// Only a file of the repository. Any other is named in the message.
    pub(super) path: Option<&'a str>,
    pub(super) line: Option<u32>,
    /// `None` for the diagnostic that keeps an inconclusive report from reading as a clean one.
    pub(super) finding: Option<&'a Finding<Head>>,
}

/// The gravest first. `quote` and `note` make outside text and notes fit for the destination.
pub(super) fn list(report: &Report, quote: Quote, note: Quote) -> Vec<Diagnostic<'_>> {
    let no_verdict = wording::inconclusive(report).map(|message| Diagnostic {
        level: Level::Error,
        rule: "inconclusive",
        message: note(&message),
        path: None,
        line: None,
        finding: None,
    });
    let level = |finding| if report.fail_on.counts(finding) { Level::Error } else { Level::Warning };
    let new = report.new.iter().map(|finding| (finding, level(finding)));
    let uncertain = report.uncertain.iter().map(|finding| (finding, Level::Notice));
    let found = new.chain(uncertain).map(|(finding, level)| {
        let mut message = wording::describe(finding, quote, note);
        if let Some(reason) = &finding.reason {
            message += &format!(" This change may not be the cause. {}", note(reason));
        }
        let path = finding.own_path().filter(|path| is_in_repository(path));
        if let Some(keep_alive) = &finding.keep_alive {
            message += &format!(" To keep the reference working: {}", note(&keep_alive.advice));
        }
        if let (None, Some(outside)) = (path, finding.full_path()) {
            let lead =
                if finding.repository.is_some() { "The reference is in another repository," } else { "Reported" };
            message += &format!(" {lead} at {}.", quote(&wording::place(&outside, finding.line)));
        }
        let line = path.and(finding.line).map(Line::get).filter(|line| *line > 0);
        Diagnostic { level, rule: wording::rule(finding), message, path, line, finding: Some(finding) }
    });
    let mut diagnostics: Vec<_> = no_verdict.into_iter().chain(found).collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.level);
    diagnostics
}

impl Diagnostic<'_> {
    /// The text of the line before the target, and the target as it is written.
    pub(super) fn written(&self) -> Option<(&str, &str)> {
        let excerpt = self.line.and(self.finding?.excerpt.as_ref())?;
        Some((excerpt.text.get(..excerpt.span.start)?, excerpt.text.get(excerpt.span.clone())?))
    }

    /// The text of the line before a fix, the text that the fix replaces, and what to put in its place.
    pub(super) fn fix(&self) -> Option<((&str, &str), String)> {
        let (line, splice) =
            (&self.line.and(self.finding?.excerpt.as_ref())?.text, edit::single_splice(self.finding?)?);
        Some(((line.get(..splice.span.start)?, line.get(splice.span)?), splice.text))
    }
}
