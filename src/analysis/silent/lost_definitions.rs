//! Link labels that the change parts from their definitions.

use std::collections::{HashMap, HashSet};

use super::fault::Lack;
use super::placed::PlacedFault;
use super::scanners::Scanners;
use crate::analysis::choice::only;
use crate::analysis::language::written::{definition_lines, label_key};
use crate::analysis::model::finding::{Cause, Finding, Suggestion};
use crate::analysis::model::lines::{Head, Line, MergeBase};
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::repo::{SourceFile, Tree};
use crate::analysis::text::regex;

impl<'a> Scanners<'_, 'a, MergeBase> {
    /// The definition that a label had in the base. The change took it away, or moved the link to another file.
    pub(super) fn former_definition(
        &self,
        placed: &PlacedFault<'_>,
        head: &Tree<'_, Head>,
    ) -> Option<(&'a SourceFile<'a>, usize)> {
        let (path, label) = (placed.place.source.path, placed.place.text());
        let lacks_definition =
            matches!(placed.fault.lack, Lack::Definition | Lack::FormerDefinition | Lack::LikelyDefinition);
        if !lacks_definition || !self.removed_labels.contains(&label_key(label)) {
            return None;
        }
        let old_path = head.change(path).map_or(Some(path), |change| change.old_path.as_deref());
        // The text may have moved here from another file.
        let line = placed.place.source.slice(placed.place.source.line_around(placed.place.span.start)).trim();
        let losing = self.files_by_lost_line.get_or_init(|| files_by_lost_line(self.dialects.tree.patch())).get(line);
        let mut former_holders = old_path.into_iter().chain(losing.into_iter().flatten().copied());
        let (holder, offset) = former_holders.find_map(|path| self.definitions.find(path, label))?;
        let is_parted = self.removes_line(holder, offset) || old_path != Some(holder.path);
        // A definition in a code sample never made a link.
        let is_in_fence =
            holder.slice(0..offset).lines().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 1;
        (is_parted && !is_in_fence).then_some((holder, offset))
    }

    pub(super) fn removes_line(&self, source: &SourceFile<'_>, offset: usize) -> bool {
        self.dialects.tree.is_touched(source.path, Line::new(source.line_of(offset)))
    }
}

/// For each removed line that has a square bracket, the files of the base that lose that line.
fn files_by_lost_line(patch: Option<&Patch>) -> HashMap<&str, Vec<&str>> {
    let mut files: HashMap<_, Vec<_>> = HashMap::new();
    for change in patch.into_iter().flat_map(Patch::files) {
        for row in change.rows.iter().filter(|row| row.edit == Edit::Removed && row.text.contains(['[', ']'])) {
            files.entry(row.text.trim()).or_default().extend(change.old_path.as_deref());
        }
    }
    files.values_mut().for_each(Vec::dedup);
    files
}

/// The labels on removed lines. A link loses its definition when either of the two leaves its file.
pub(super) fn removed_labels(patch: &Patch) -> HashSet<String> {
    let rows = patch.files().iter().flat_map(|change| &change.rows);
    let removed = rows.filter(|row| row.edit == Edit::Removed && row.text.contains(']'));
    let in_brackets = removed.flat_map(|row| regex!(r"\[([^\[\]]+)\](?:[^(]|$)").captures_iter(&row.text));
    in_brackets.map(|found| label_key(found.extract::<1>().1[0])).collect()
}

/// Names the definition as the cause. If the change gave its address another label, that label is the fix.
pub(super) fn blame_definition(
    finding: &mut Finding<Head>,
    (holder, offset): (&SourceFile<'_>, usize),
    placed: &PlacedFault<'_>,
    head: &Tree<'_, Head>,
) {
    let parts = |line: &str| {
        let (label, address) = line.split_once('[')?.1.split_once("]:")?;
        Some((label.to_owned(), address.split_whitespace().next()?.to_owned()))
    };
    let address = parts(holder.slice(holder.line_around(offset))).map(|(_, address)| address);
    let source = placed.place.source;
    let written = definition_lines(source.text()).map(|(_, line)| line);
    let written = written.filter(|line| head.is_touched(source.path, Line::new(source.line_of(line.start))));
    let successor =
        only(written.filter_map(|line| parts(source.slice(line))).filter(|(_, it)| Some(it) == address.as_ref()));
    let renamed_to = successor.map(|(label, _)| label);
    // In `[label]` and `[label][]`, the label is what the reader sees, so the new one has to be added.
    let is_second = source.slice(0..placed.place.span.start).ends_with("][");
    let is_shortcut = !source.slice(placed.place.span.end..source.text().len()).starts_with("][");
    finding.suggestion = renamed_to.clone().map(|label| {
        let replacement = match (is_second, is_shortcut) {
            (true, _) => Some(label.clone()),
            (false, true) => Some(format!("{}][{label}", placed.place.text())),
            (false, false) => None,
        };
        Suggestion {
            target: label,
            replacement: replacement.filter(|it| placed.can_be_replaced() && !it.contains('\n')),
        }
    });
    finding.cause = Some(Cause {
        path: holder.path.to_owned(),
        line: Some(Line::new(holder.line_of(offset))),
        noun: "link definition",
        name: placed.place.text().to_owned(),
        renamed_to,
    });
}
