//! Whether the change is to blame for a warning that only the head has, or to thank for one that only the base has.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::Coverage;
use super::inventory::{self, Outage};
use super::no_baseline::MAY_BE_OLD;
use crate::analysis::explain::Explainer;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::Entry;
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::text::{quote, words};

/// Both sides, and how far each covers the other.
pub(crate) struct Blame<'a> {
    pub(crate) base: &'a Tree<'a, MergeBase>,
    pub(crate) head: &'a Tree<'a, Head>,
    pub(crate) patch: Option<&'a Patch>,
    pub(crate) explainer: &'a Explainer<'a>,
    /// How far the head covers the base's warnings, and the reverse.
    pub(crate) of_base: &'a Coverage<'a>,
    pub(crate) of_head: &'a Coverage<'a>,
    pub(crate) base_is_stand_in: bool,
    pub(crate) lacks_baseline: bool,
    pub(crate) memory: Memory<'a>,
}

/// Answers that many findings share.
#[derive(Default)]
pub(crate) struct Memory<'a> {
    /// The inventory that each run lacked, by the run's id.
    base_outages: HashMap<usize, Option<Outage<'a>>>,
    head_outages: HashMap<usize, Option<Outage<'a>>>,
    edited_mappings: HashMap<usize, bool>,
    /// The objects that the base's runs of the same kind could not resolve.
    unresolved_in_base: HashMap<usize, HashSet<String>>,
    /// By file and text: whether the change adds to the uses of that text in that file.
    added_uses: HashMap<(&'a str, &'a str), bool>,
    /// The words on changed lines and in the names of changed files, in lower case.
    changed_words: OnceCell<HashSet<String>>,
    /// The lines that the change removes, without their indentation.
    removed_lines: OnceCell<HashSet<&'a str>>,
}

/// Why a warning that only the base has does not count as fixed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NotRechecked {
    /// The start of a sentence.
    pub(crate) reason: String,
    /// A later push may recheck the place.
    pub(crate) is_temporary: bool,
}

impl<'a> Blame<'a> {
    /// Why a warning that only the head has, and whose target the change did not remove, may not be the change's doing.
    pub(crate) fn other_explanation(&mut self, placed: &Placed<'a, Head>, has_suggestion: bool) -> Option<String> {
        let is_written = self.is_written_by_change(placed);
        let is_typo = is_written && has_suggestion;
        let outage = outage(&mut self.memory.head_outages, self.of_head, placed.entry, self.patch);
        if let Some(clause) = outage
            && !is_typo
            && !self.explainer.is_in_project(placed)
        {
            return Some(format!("The head build {clause}, where this target may be."));
        }
        if self.lacks_baseline && (!is_written || self.is_moved_by_change(placed)) {
            return Some(MAY_BE_OLD.to_owned());
        }
        if self.is_foreign_type_in_signature(placed) {
            return Some(
                "This is a type in a signature, not a written reference. The sources do not define it, \
                 and the base build could not resolve it either."
                    .to_owned(),
            );
        }
        if is_written {
            return None;
        }
        let stand_in =
            || self.base_is_stand_in.then(|| "is of an earlier commit, and the docs have changed since".to_owned());
        let gap = self.of_head.gap(placed, self.head).map(|gap| gap.clause());
        match gap.or_else(stand_in).or_else(|| self.other_version(placed.entry)) {
            Some(clause) => Some(format!("The base build {clause}, so this may have been broken before.")),
            None => self.may_have_left_another_project(placed).then(|| {
                "The change does not touch this target, and the sources do not define it. \
                 Another project probably removed it from its inventory."
                    .to_owned()
            }),
        }
    }

    /// Why a warning that only the base has may still hold.
    pub(crate) fn not_rechecked(&mut self, placed: &Placed<'a, MergeBase>) -> Option<NotRechecked> {
        if let Some(gap) = self.of_base.gap(placed, self.base) {
            return Some(NotRechecked {
                reason: format!("The head build {}", gap.clause()),
                is_temporary: gap.is_temporary(),
            });
        }
        let is_out_of_date = self.base_is_stand_in && !placed.is_touched(self.base);
        let outage = outage(&mut self.memory.base_outages, self.of_base, placed.entry, self.patch);
        let clause = outage.or_else(|| is_out_of_date.then(|| "is of an earlier commit".to_owned()))?;
        Some(NotRechecked { reason: format!("The base build {clause}"), is_temporary: false })
    }

    /// One more function that takes a `size_t` gives one more warning, about which its author can do nothing.
    fn is_foreign_type_in_signature(&mut self, placed: &Placed<'a, Head>) -> bool {
        let entry = placed.entry;
        let Some(reference) = entry.reference().filter(|it| it.kind == Kind::Object && it.may_be_external) else {
            return false;
        };
        let is_written_as_reference = match &placed.spot {
            Some(spot) => spot.is_markup || spot.source.mention_around(spot.span.start).is_some(),
            // A signature that a tool takes from the code is often not found. An inherited docstring is not either.
            None => placed.lacks_owner,
        };
        if is_written_as_reference || !self.head.is_whole() {
            return false;
        }
        let counterparts = self.of_head.counterparts(entry.reporter).unwrap_or_default();
        let unresolved = self.memory.unresolved_in_base.entry(entry.reporter.id).or_insert_with(|| {
            let references = counterparts.iter().flat_map(|(_, run)| &run.warnings).flat_map(|it| &it.reference);
            references.filter(|it| it.kind == Kind::Object).map(|it| it.target.to_string()).collect()
        });
        unresolved.contains(reference.target.as_str()) && !self.explainer.is_defined(placed)
    }

    /// Completes "The base build …", if it used another version of the tool. That counts only with a patch, since
    /// without one every finding would be uncertain.
    fn other_version(&self, entry: &Entry<'a>) -> Option<String> {
        let (Some(_), Some(own)) = (self.patch, entry.reporter.run.version.as_deref()) else { return None };
        let counterparts = self.of_head.counterparts(entry.reporter).ok()?;
        let versions: Vec<_> = counterparts.iter().map(|(_, run)| run.version.as_deref()).collect::<Option<_>>()?;
        if versions.contains(&own) {
            return None;
        }
        let other = versions.first()?;
        Some(format!("used another version of {} ({}, not {})", quote(entry.key.tool), quote(other), quote(own)))
    }

    /// Whether only an inventory can have resolved the target before, and nothing in the change bears on that.
    fn may_have_left_another_project(&mut self, placed: &Placed<'a, Head>) -> bool {
        let (entry, run) = (placed.entry, placed.entry.reporter.run);
        let (Some(patch), Some(reference)) = (self.patch, entry.reference()) else { return false };
        // Only a reference that was found on a line that the change leaves alone is known not to be its work.
        if !reference.may_be_external || run.inventories.is_empty() || !self.head.is_whole() || placed.spot.is_none() {
            return false;
        }
        let changed_words = self.memory.changed_words.get_or_init(|| {
            let texts = inventory::edited_lines(patch).chain(inventory::changed_paths(patch));
            texts.flat_map(words).map(str::to_lowercase).collect()
        });
        let is_named = words(&reference.kind.name(&reference.target).key()).all(|word| changed_words.contains(word));
        let counterparts = self.of_head.counterparts(entry.reporter).unwrap_or_default();
        let find_out = || inventory::is_mapping_edited(run, counterparts, patch);
        let is_mapping_edited = *self.memory.edited_mappings.entry(entry.reporter.id).or_insert_with(find_out);
        !is_named && !is_mapping_edited && !self.explainer.is_in_project(placed) && !self.explainer.is_defined(placed)
    }

    /// Whether the change removes the reference's whole line from some other file, as it does to move a section.
    fn is_moved_by_change(&self, placed: &Placed<'a, Head>) -> bool {
        let row = || self.head.change(placed.path?)?.head_row(placed.line?);
        let removed_lines = self.memory.removed_lines.get_or_init(|| {
            let rows = self.patch.into_iter().flat_map(Patch::files).flat_map(|change| &change.rows);
            rows.filter(|row| row.edit == Edit::Removed).map(|row| row.text.trim()).collect()
        });
        placed.spot.is_some() && row().is_some_and(|row| removed_lines.contains(row.text.trim()))
    }

    /// Rewrapping or indenting a line does not make the references on it the change's own. Where a file's diff is not
    /// shown, the change may have written any of it.
    fn is_written_by_change(&mut self, placed: &Placed<'a, Head>) -> bool {
        let (base, head) = (self.base, self.head);
        if placed.path.and_then(|path| head.change(path)).is_some_and(|change| change.opaque) {
            return true;
        }
        if !placed.is_touched(head) {
            return false;
        }
        let Some(spot) = &placed.spot else { return true };
        let (source, written) = (spot.source, spot.written());
        *self.memory.added_uses.entry((source.path, written)).or_insert_with(|| {
            let before = head.change(source.path).and_then(|change| base.source(change.old_path.as_deref()?));
            let uses_before = before.map_or(0, |before| before.occurrences(written, true).len());
            uses_before == 0 || source.occurrences(written, true).len() > uses_before
        })
    }
}

/// Completes "The head build …", if every run that reports the entry lacked an inventory that may hold its target.
fn outage<'a>(
    known: &mut HashMap<usize, Option<Outage<'a>>>,
    coverage: &Coverage<'a>,
    entry: &Entry<'a>,
    patch: Option<&Patch>,
) -> Option<String> {
    let reference = entry.reference().filter(|reference| reference.may_be_external)?;
    let clauses = entry.reporters().map(|reporter| {
        let find = || Outage::find(reporter.run, coverage.counterparts(reporter).unwrap_or_default(), patch);
        let outage = known.entry(reporter.id).or_insert_with(find).as_ref();
        outage.filter(|outage| outage.may_explain(&reference.target)).map(Outage::clause)
    });
    clauses.min().flatten()
}
