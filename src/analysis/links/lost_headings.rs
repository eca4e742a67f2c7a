//! The headings that a change takes out of a page which has further parts, such as an include, that cannot be read.
//!
//! Such a page may have any anchor, so the head alone never shows that a link into it is dead. The change does.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::change::Change;
use super::destination::Answer;
use super::link::Link;
use crate::analysis::language::Noun;
use crate::analysis::language::ids::letters;
use crate::analysis::model::address::Missing;
use crate::analysis::repo::patch::{Edit, Patch};

/// Gives an answer to each link of the head that has none, and whose heading the change removes.
pub(super) fn mark(change: Change<'_, '_>, links: &mut [Link<'_>]) {
    let (base, head) = (&change.base.answerer, &change.head.answerer);
    // The heading may have moved into the part that cannot be read.
    let added_lines = LazyCell::new(|| letters_of_added_lines(head.tree.patch()));
    for link in links.iter_mut().filter(|link| link.answer == Answer::Unknown) {
        let Some(id) = link.destination.anchor() else { continue };
        let was_heading = base.lookup(&link.destination).target().is_some_and(|target| target.noun == Noun::Heading);
        let is_gone = || head.with_anchors(&link.destination, |anchors| Some(anchors.is_absent_from_text(id)));
        if was_heading && is_gone() == Some(true) && !added_lines.contains(&letters(id)) {
            link.answer = Answer::NotShown(Missing::Anchor);
        }
    }
}

fn letters_of_added_lines(patch: Option<&Patch>) -> HashSet<String> {
    let rows = patch.into_iter().flat_map(Patch::files).flat_map(|change| &change.rows);
    rows.filter(|row| row.edit == Edit::Added).map(|row| letters(&row.text)).collect()
}
