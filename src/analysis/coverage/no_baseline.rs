//! The verdict when the base has no usable build.
//!
//! A broken reference is new if the change wrote it or removed its target. This file decides about the others. They
//! are old if the change cannot have broken them, and otherwise only a build of the base can tell.

use std::collections::HashSet;

use super::prose;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::{Cause, Finding, Report};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::{Edit, FileChange};
use crate::analysis::text::{count, paths, quote, regex, words};

/// The reason of each finding that only a build of the base could show to be old or new.
pub(crate) const MAY_BE_OLD: &str = "The base has no build to compare with, so this may have been broken before.";

/// Whether the target of a broken reference surely names the cause that was found for it.
///
/// A cause may share only the last word with the target, which is enough where the base shows that the reference
/// worked. Without a baseline, that would blame the removal of `Door.close` for an old reference to `Lid.close`.
pub(crate) fn names_cause(target: &str, holder: Option<&str>, cause: &Cause) -> bool {
    if target.starts_with('#') && cause.noun == "heading" {
        return holder.is_none_or(|holder| paths::file_name(holder) == paths::file_name(&cause.path));
    }
    let of_cause: HashSet<_> = words(&cause.path).chain(words(&cause.name)).map(str::to_lowercase).collect();
    let without_parameters = target.split('(').next().unwrap_or(target);
    // The last word may be a member of what was removed.
    words(without_parameters).rev().skip(1).all(|word| of_cause.contains(&word.to_lowercase()))
}

/// The change, as both revisions show it.
pub(crate) struct ChangeWithoutBaseline<'a> {
    pub(crate) base: &'a Tree<'a, MergeBase>,
    pub(crate) head: &'a Tree<'a, Head>,
    pub(crate) config: &'a Config,
    /// A sentence on how to get the base built.
    pub(crate) remedy: &'a str,
}

impl ChangeWithoutBaseline<'_> {
    /// Counts the uncertain findings that the change cannot have caused as unchanged. If any that the gate counts are
    /// left, it returns the reason why the report cannot pass.
    pub(crate) fn settle(&self, report: &mut Report) -> Option<String> {
        let fail_on = report.fail_on;
        let is_open = |finding: &Finding<Head>| finding.reason.as_deref() == Some(MAY_BE_OLD);
        report.uncertain.retain(|finding| !is_open(finding) || fail_on.counts(finding));

        let risky_change = self.changes().iter().find(|change| self.may_remove_target(change));
        if risky_change.is_none() {
            let old = report.uncertain.extract_if(.., |finding| is_open(finding) && !self.may_have_written(finding));
            report.unchanged += old.filter(Finding::is_reference).count();
        }

        let open: Vec<_> = report.uncertain.iter().filter(|finding| is_open(finding)).collect();
        let first = open.first()?;
        let noun = if open.iter().all(|finding| finding.is_reference()) { "broken reference" } else { "warning" };
        let (findings, them) = (count(open.len(), noun), if open.len() == 1 { "it" } else { "them" });
        let path = match risky_change {
            Some(change) => change.new_path.as_deref().or(change.old_path.as_deref()),
            None => first.path.as_deref(),
        };
        let suspect = path.map_or("this change".to_owned(), |path| format!("the change to {}", quote(path)));
        Some(format!(
            "The head build has {findings}, and the base has no build that would show whether {suspect} caused \
             {them}. {} You can also fix what is listed as uncertain, since a clean build needs no baseline.",
            self.remedy
        ))
    }

    fn changes(&self) -> &[FileChange] {
        self.head.patch().map_or(&[], |patch| patch.files())
    }

    fn may_remove_target(&self, change: &FileChange) -> bool {
        let mut paths = change.old_path.iter().chain(&change.new_path);
        let is_read = paths.any(|path| self.config.docs_read(path));
        is_read && !is_beside_the_docs(change) && !prose::edits_only_prose(change, self.base, self.head)
    }

    /// Whether an edit of prose may have made this finding, although the change is not known to have written it.
    fn may_have_written(&self, finding: &Finding<Head>) -> bool {
        let change = finding.path.as_deref().and_then(|path| self.head.change(path));
        let Some(target) = &finding.target else {
            // A tool may report a mistake in the markup on any line of its paragraph.
            return change.is_some() || finding.path.is_none();
        };
        let (Some(excerpt), Some(line)) = (&finding.excerpt, finding.line) else {
            // The reference was not found in the sources, so it may be on any line that the change adds.
            let Some(name) = words(target).next_back() else { return true };
            let mut added = self.changes().iter().flat_map(|change| lines(change, Edit::Added));
            return added.any(|line| line.to_lowercase().contains(&name.to_lowercase()));
        };
        let Some(change) = change else { return false };
        if change.head_row(line).is_none_or(|row| row.edit == Edit::Kept) {
            return false;
        }
        // The line was edited. The reference is old if the markup around its target is as it was.
        let before = excerpt.text.get(..excerpt.span.start).unwrap_or_default();
        let start = before.trim_end_matches(|letter: char| !letter.is_whitespace()).len();
        let reference = excerpt.text.get(start..excerpt.span.end).unwrap_or(&excerpt.text);
        !lines(change, Edit::Removed).any(|line| line.contains(reference))
    }
}

fn lines(change: &FileChange, edit: Edit) -> impl Iterator<Item = &str> {
    change.rows.iter().filter(move |row| row.edit == edit).map(|row| &*row.text)
}

/// Whether the change is to a file whose text gives the docs no target, whatever `paths` says.
fn is_beside_the_docs(change: &FileChange) -> bool {
    let Some(path) = change.new_path.as_deref() else { return false };
    // A workflow that is edited may build the docs differently. One that is added did not build them before.
    if regex!(r"^\.github/(?:workflows|actions)/").is_match(path) {
        return change.old_path.is_none();
    }
    let keeps_its_name = change.old_path.as_deref().is_none_or(|old| old == path);
    let holds_no_target = regex!(
        r"(?xi) \.(?:png|jpe?g|gif|webp|svg|ico|css)$ | ^\.github/.*\.ya?ml$ | ^licen[cs]e$
        | ^\.(?:gitignore|editorconfig|pre-commit-config\.yaml)$"
    );
    keeps_its_name && holds_no_target.is_match(path)
}
