//! Marks the links that broke only because the change moved their file, so that no report calls them misspelt.

use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::text::paths;

pub(super) fn mark(findings: &mut [Finding<Head>], patch: &Patch) {
    for finding in findings {
        finding.moved_from = old_path(finding, patch).map(str::to_owned);
    }
}

fn old_path<'a>(finding: &Finding<Head>, patch: &'a Patch) -> Option<&'a str> {
    if !is_relative_path(finding) {
        return None;
    }
    let path = finding.own_path()?;
    let change = patch.by_new_path(path)?;
    let old_path = change.old_path.as_deref()?;
    if finding.cause.as_ref().is_some_and(|cause| cause.path != old_path || cause.line.is_some()) {
        return None;
    }
    let is_written = change.opaque || change.head_row(finding.line?).is_some_and(|row| row.edit == Edit::Added);
    (!is_written && paths::folder(old_path) != paths::folder(path)).then_some(old_path)
}

fn is_relative_path(finding: &Finding<Head>) -> bool {
    let names_file = [Kind::Page, Kind::File].iter().any(|kind| kind.noun() == finding.noun);
    let written = finding.excerpt.as_ref().and_then(|excerpt| excerpt.text.get(excerpt.span.clone()));
    let target = written.or(finding.target.as_deref());
    names_file && target.is_some_and(|target| !target.starts_with('/') && !target.contains("://"))
}
