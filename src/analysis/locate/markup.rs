//! Finds the markup that a tool could not make a link of. The tool names no target to search for.

use std::collections::HashSet;

use super::placed::{Placed, Spot};
use crate::analysis::choice::only;
use crate::analysis::language::faulty_markup::{self, ANONYMOUS_LINK};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::{Revision, Tree};

/// At most this many warnings are placed, since each one makes the search read a paragraph or a file again.
const MAX_WARNINGS: usize = 500;

pub(super) fn place<'a, V: Revision>(all: &mut [Placed<'a, V>], tree: &'a Tree<'a, V>) {
    let mut taken = HashSet::new();
    for placed in all.iter_mut().filter(|placed| placed.entry.key.kind == Some(Kind::Markup)).take(MAX_WARNINGS) {
        let mut free = candidates(placed, tree).unwrap_or_default();
        free.retain(|spot| !taken.contains(&(spot.source.path, spot.span.start)));
        let found = if is_anywhere_in_file(placed) {
            only(free.iter()).or_else(|| free.iter().find(|spot| spot.is_touched(tree)))
        } else {
            free.first()
        };
        if let Some(spot) = found {
            taken.insert((spot.source.path, spot.span.start));
            placed.move_to(spot.clone());
        }
    }
}

/// The tool only says that a page has too many anonymous links, and it counts a docstring's lines from the docstring.
fn is_anywhere_in_file<V>(placed: &Placed<'_, V>) -> bool {
    let sign = &*placed.entry.key.text;
    sign == ANONYMOUS_LINK || faulty_markup::is_unknown_role(sign) && placed.entry.warning.origin.owner.is_some()
}

fn candidates<'a, V: Revision>(placed: &Placed<'a, V>, tree: &'a Tree<'a, V>) -> Option<Vec<Spot<'a>>> {
    let (source, sign) = (tree.source(placed.path?)?, &*placed.entry.key.text);
    let range = if is_anywhere_in_file(placed) {
        0..source.text().len()
    } else {
        let start = source.line(placed.line?.get())?.start;
        start..source.paragraph_end(start)
    };
    let spans = faulty_markup::candidates(sign, source.slice(range.clone())).into_iter();
    Some(
        spans
            .map(|span| Spot { source, span: range.start + span.start..range.start + span.end, is_markup: true })
            .collect(),
    )
}
