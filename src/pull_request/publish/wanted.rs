//! What a report has to say inline, and where in the diff it can say it.

use std::collections::BTreeMap;

use crate::analysis::edit::{self, Edits};
use crate::analysis::model::finding::{AddedText, Cause, Finding, Report};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::repo::patch::{Patch, Row};
use crate::analysis::report::RenderContext;
use crate::analysis::report::markdown::comment;
use crate::analysis::text::digest;
use crate::github::{DiffPosition, DiffSide};

/// Something that is still wrong, and so keeps a comment about it open.
pub(super) struct Wanted<'a> {
    /// Identifies the comment from run to run. It holds no line number, so that it survives when lines move.
    pub(super) key: String,
    pub(super) path: &'a str,
    /// Where in the diff the comment belongs. `None` outside the diff.
    pub(super) position: Option<DiffPosition>,
    /// Whether a new comment is posted if there is none yet.
    pub(super) needs_comment: bool,
    topic: Topic<'a>,
}

enum Topic<'a> {
    /// With the corrected line, where there is one to suggest.
    Finding(&'a Finding<Head>, Option<String>),
    /// With the lines that keep the old name, where there are some to suggest.
    Cause(&'a Cause, Vec<&'a Finding<Head>>, Option<String>),
    /// An earlier comment stays as it is.
    Uncertain(&'a Finding<Head>),
}

/// The wanted comments, most important first. Causes lead, since each stands for several findings.
pub(super) fn comments<'a>(report: &'a Report, patch: &'a Patch) -> Vec<Wanted<'a>> {
    let mut by_cause: BTreeMap<&Cause, Vec<_>> = BTreeMap::new();
    for finding in &report.new {
        if let Some(cause) = &finding.cause {
            by_cause.entry(cause).or_default().push(finding);
        }
    }
    let causes = by_cause.into_iter().map(|(cause, broken)| on_cause(cause, broken, patch));

    let fixes = Edits::of_findings(&report.new);
    let new = report.new.iter().filter_map(|finding| {
        let corrected = corrected_line(finding, patch, &fixes);
        let wanted = on_finding(finding, Topic::Finding(finding, corrected), patch)?;
        Some(Wanted { needs_comment: wanted.position.is_some() && report.fail_on.counts(finding), ..wanted })
    });
    let uncertain = report.uncertain.iter().filter_map(|finding| on_finding(finding, Topic::Uncertain(finding), patch));
    causes.chain(new).chain(uncertain).collect()
}

impl Wanted<'_> {
    /// Whether this is what a comment elsewhere was about. A comment on a cause has a key of its own, but names the
    /// target.
    pub(super) fn continues(&self, key: &str, text: &str) -> bool {
        let name = match self.topic {
            Topic::Finding(finding, _) | Topic::Uncertain(finding) => finding.target.as_ref(),
            Topic::Cause(cause, ..) => Some(&cause.name),
        };
        self.key == key || name.is_some_and(|name| comment::is_about(text, name))
    }

    /// The text for a comment at `position`. A suggestion replaces the comment's own line, so it is made
    /// only on the line of the finding.
    pub(super) fn text(&self, position: Option<DiffPosition>, context: &RenderContext) -> Option<String> {
        match &self.topic {
            Topic::Finding(finding, corrected) => {
                let suggestion = if position == self.position { corrected.as_deref() } else { None };
                Some(comment::on_finding(finding, suggestion))
            }
            Topic::Cause(cause, broken, kept) => {
                let suggestion = if position == self.position { kept.as_deref() } else { None };
                Some(comment::on_cause(cause, broken, suggestion, context))
            }
            Topic::Uncertain(_) => None,
        }
    }
}

fn on_finding<'a>(finding: &'a Finding<Head>, topic: Topic<'a>, patch: &Patch) -> Option<Wanted<'a>> {
    Some(Wanted {
        key: digest(&[&finding.tool, finding.target.as_ref().unwrap_or(&finding.message)]),
        path: finding.own_path()?,
        position: row(finding, patch).map(|row| DiffPosition::Line(DiffSide::Right, row.new)),
        needs_comment: false,
        topic,
    })
}

fn on_cause<'a>(cause: &'a Cause, broken: Vec<&'a Finding<Head>>, patch: &'a Patch) -> Wanted<'a> {
    let position = patch.by_old_path(&cause.path).map(|change| {
        let row = cause.line.and_then(|line| change.base_row(line));
        row.map_or(DiffPosition::File, |row| DiffPosition::Line(DiffSide::Left, row.old))
    });
    // A suggestion can stand only on a line of the head, so the comment goes on the new name.
    let mut additions = broken.iter().filter_map(|finding| finding.keep_alive.as_ref()?.edit.as_ref());
    let kept = additions.find_map(|added| Some((added, line_with_addition(added, patch)?)));
    let (path, position) = match &kept {
        Some((added, _)) => (&*added.path, Some(DiffPosition::Line(DiffSide::Right, added.line))),
        None => (patch.renamed(&cause.path), position),
    };
    let lacks_comment = |finding: &&Finding<Head>| finding.keep_alive.is_some() || row(finding, patch).is_none();
    Wanted {
        key: digest(&["cause", &cause.path, &cause.name]),
        path,
        position,
        needs_comment: position.is_some() && broken.iter().any(lacks_comment),
        topic: Topic::Cause(cause, broken, kept.map(|(_, lines)| lines)),
    }
}

fn row<'a>(finding: &Finding<Head>, patch: &'a Patch) -> Option<&'a Row> {
    patch.by_new_path(finding.own_path()?)?.head_row(finding.line?)
}

/// The line with every fix on it applied, since accepting one suggestion outdates the others on that line.
fn corrected_line(finding: &Finding<Head>, patch: &Patch, fixes: &Edits) -> Option<String> {
    if !shows(row(finding, patch)?, &finding.excerpt.as_ref()?.text) {
        return None;
    }
    fixes.corrected_line(finding)
}

fn line_with_addition(added: &AddedText, patch: &Patch) -> Option<String> {
    if !shows(patch.by_new_path(&added.path)?.head_row(Line::new(added.line))?, &added.excerpt.text) {
        return None;
    }
    edit::line_with_addition(added)
}

fn shows(row: &Row, checked_line: &str) -> bool {
    checked_line.trim_matches('\u{feff}') == row.text.trim_matches(['\u{feff}', '\r'])
}
