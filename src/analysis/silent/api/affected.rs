//! Which references a change can bear on. The others are not resolved, which spares parsing most of the code.

use std::collections::HashSet;

use super::object_reference::ObjectReference;
use super::rendering::displayed;
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::text::{regex, words};

#[derive(Default)]
pub(super) struct Affected<'a> {
    /// The words on removed lines and in removed paths.
    pub(super) words: HashSet<&'a str>,
    /// The change removes a directive or an option, which may have brought in any object.
    is_everything: bool,
    /// The change adds such a directive or option.
    pub(super) adds_entries: bool,
}

impl<'a> Affected<'a> {
    pub(super) fn by(patch: Option<&'a Patch>) -> Self {
        let mut affected = Self::default();
        for change in patch.into_iter().flat_map(Patch::files) {
            if change.old_path != change.new_path {
                affected.words.extend(change.old_path.iter().flat_map(|path| words(path)));
            }
            affected.is_everything |= change.opaque && change.old_path.as_deref().is_some_and(|it| it.ends_with(".py"));
            for row in change.rows.iter().filter(|row| row.edit == Edit::Removed) {
                affected.words.extend(words(&row.text));
                affected.is_everything |= brings_in_objects(&row.text);
            }
            affected.adds_entries |=
                change.rows.iter().any(|row| row.edit == Edit::Added && brings_in_objects(&row.text));
        }
        affected
    }

    pub(super) fn includes<V: Revision>(&self, tree: &Tree<'_, V>, reference: &ObjectReference<'_>) -> bool {
        let mut own_words = words(&reference.name).chain(words(displayed(reference.body)));
        self.is_everything
            || tree.change(reference.place.source.path).is_some()
            || own_words.any(|word| self.words.contains(word))
    }
}

fn brings_in_objects(line: &str) -> bool {
    regex!(r"(?:\.\. +|\{)(?:auto|doxygen)|members|import \*").is_match(line)
}
