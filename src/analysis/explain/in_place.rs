//! Recognises a rename inside one file: the new definition stands where the old one stood, and has a similar name or
//! the same text below it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::target::Target;
use crate::analysis::language::Noun;
use crate::analysis::model::lines::{Line, MergeBase};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::Revision;
use crate::analysis::repo::patch::{Edit, FileChange, Row};
use crate::analysis::text::words;

/// At most this many names are compared with an old name, which bounds the work.
const MAX_CANDIDATES: usize = 50;

/// The definitions that can replace each other: those of one sort and one parent, in one block of changed lines.
#[derive(PartialEq, Eq, Hash)]
struct ReplacementGroup<'t> {
    block: usize,
    kind: Kind,
    is_module_entry: bool,
    is_member_entry: bool,
    parent: &'t str,
}

/// A group's definitions by line, each with its position in the list that it came from.
type ByLine<'t, 'a> = BTreeMap<u32, Vec<(usize, &'t Target<'a>)>>;

/// For each definition that is gone, the added one that replaces it.
pub(super) fn successors<'a>(
    change: &FileChange,
    gone: &[Target<'a>],
    added: &[Target<'a>],
) -> Vec<Option<Target<'a>>> {
    if gone.is_empty() || added.is_empty() {
        return vec![None; gone.len()];
    }
    let mut renamed = HashMap::new();
    let added_groups = groups(change, Edit::Added, added);
    for (group, old_lines) in groups(change, Edit::Removed, gone) {
        renamed.extend(added_groups.get(&group).into_iter().flat_map(|new_lines| pairs(change, &old_lines, new_lines)));
    }
    // A diff may set a new section's heading against the old heading, whose own new wording stands further down.
    let paired: HashSet<_> = renamed.values().map(|new| new.line()).collect();
    let other_headings = added.iter().filter(|new| new.noun == Noun::Heading && !paired.contains(&new.line()));
    let other_headings: Vec<_> = other_headings.take(MAX_CANDIDATES).map(|new| new.name.key()).collect();
    renamed.retain(|&position, new| {
        let Some(old) = gone.get(position).filter(|old| old.noun == Noun::Heading) else { return true };
        let key = old.name.key();
        most_alike(old, [*new].into_iter()).is_some() || !other_headings.iter().any(|other| other.starts_with(&key))
    });
    // A method on an untouched line has a new name too, once its class or package has.
    let by_line: HashMap<_, _> = added.iter().map(|new| ((new.line(), new.kind, new.name.key()), new)).collect();
    let requalified = |old: &Target<'a>| {
        let line = MergeBase::kept(change, Line::new(old.line()?))?;
        by_line.get(&(Some(line.get()), old.kind, old.name.key())).copied()
    };
    // `_HookRelay` and `HookRelay` are one name, wherever in the file they stand.
    let letters = |it: &Target<'_>| (it.noun, parent(it).to_owned(), it.name.key().replace(['_', '-'], ""));
    let mut by_letters = HashMap::new();
    for new in added {
        by_letters.entry(letters(new)).and_modify(|only| *only = None).or_insert(Some(new));
    }
    let respelled = |old| *by_letters.get(&letters(old))?;
    let successor = |(position, old)| {
        renamed.get(&position).copied().or_else(|| requalified(old)).or_else(|| respelled(old)).cloned()
    };
    gone.iter().enumerate().map(successor).collect()
}

/// The class or namespace of an object of the code.
fn parent<'t>(target: &'t Target<'_>) -> &'t str {
    match target.text.rsplit_once('.') {
        Some((parent, _)) if target.kind == Kind::Object => parent,
        _ => "",
    }
}

/// Whether the new definition only keeps the old name as an alias. `Old = New` keeps that name in the code, but not in
/// the docs.
pub(super) fn is_alias_of(new: &Target<'_>, old: &Target<'_>) -> bool {
    new.text == old.text && new.noun.may_be_alias() && !old.noun.may_be_alias()
}

fn pairs<'t, 'a>(
    change: &FileChange,
    old_lines: &ByLine<'t, 'a>,
    new_lines: &ByLine<'t, 'a>,
) -> Vec<(usize, &'t Target<'a>)> {
    let mut pairs = Vec::new();
    let has_as_many_lines = new_lines.len() == old_lines.len();
    let mut opposite_lines = new_lines.values();
    for old_line in old_lines.values() {
        let new_line = match opposite_lines.next() {
            Some(line) if has_as_many_lines => line.as_slice(),
            _ => &[],
        };
        for (column, &(position, old)) in old_line.iter().enumerate() {
            // A heading has two ids where the tools make different slugs of it, so the lines may differ in their number
            // of ids.
            let opposite = if new_line.len() == old_line.len() {
                new_line.get(column)
            } else if old.noun == Noun::Heading {
                new_line.first()
            } else {
                None
            };
            let by_place = || opposite.filter(|(_, new)| keeps_its_text(change, old, new)).map(|&(_, new)| new);
            let by_name = || {
                most_alike(old, new_lines.values().flatten().map(|&(_, new)| new).filter(|new| !is_alias_of(new, old)))
            };
            let is_alone = old_lines.len() == 1 && new_lines.len() == 1;
            let successor = if is_alone { by_place().or_else(by_name) } else { by_name().or_else(by_place) };
            pairs.extend(successor.map(|successor| (position, successor)));
        }
    }
    pairs
}

fn groups<'t, 'a>(
    change: &FileChange,
    edit: Edit,
    targets: &'t [Target<'a>],
) -> HashMap<ReplacementGroup<'t>, ByLine<'t, 'a>> {
    let is_one_block = |a: &Row, b: &Row| a.edit != Edit::Kept && b.edit != Edit::Kept && a.next() == (b.old, b.new);
    let mut block_of_line = HashMap::new();
    for (block, rows) in change.rows.chunk_by(is_one_block).enumerate() {
        let own = rows.iter().filter(|row| row.edit == edit);
        block_of_line.extend(own.map(|row| (if edit == Edit::Added { row.new } else { row.old }, block)));
    }
    let mut groups: HashMap<_, ByLine<'t, 'a>> = HashMap::new();
    for (position, target) in targets.iter().enumerate() {
        let Some((line, &block)) = target.line().and_then(|line| Some((line, block_of_line.get(&line)?))) else {
            continue;
        };
        let group = ReplacementGroup {
            block,
            kind: target.kind,
            is_module_entry: target.noun == Noun::ModuleEntry,
            is_member_entry: is_member_entry(target),
            parent: parent(target),
        };
        groups.entry(group).or_default().entry(line).or_default().push((position, target));
    }
    groups
}

/// Whether the page also has an entry for the class that this entry's object is in.
fn is_member_entry(target: &Target<'_>) -> bool {
    let Some(((source, _), class)) = target.definition.zip(target.name.parents().next()) else { return false };
    let is_entry = |position: usize| source.definitions().get(position).is_some_and(|it| it.noun == Noun::Entry);
    let mut namesakes = source.definitions_under(&class.key()).iter();
    target.noun == Noun::Entry && namesakes.any(|(name, position)| *name == class && is_entry(*position))
}

/// Whether any of the text below a definition outlives the change, as it does when only the name is new.
fn keeps_its_text(change: &FileChange, old: &Target<'_>, new: &Target<'_>) -> bool {
    const MAX_LINES: u32 = 12;
    /// A definition of another kind within this many lines counts as part of the text, as a heading does below its
    /// label.
    const SAME_PLACE: u32 = 3;
    let Some(((source, definition), start)) = old.definition.zip(old.line()) else { return false };
    let later = source.definitions_after(definition.at).iter().take(MAX_LINES as usize);
    let mut distances = later.map(|next| (source.line_of(next.at).saturating_sub(start), next.kind));
    let next = distances.find(|&(distance, kind)| distance > SAME_PLACE || distance > 0 && kind == old.kind);
    let end = start.saturating_add(next.map_or(MAX_LINES, |(distance, _)| distance.min(MAX_LINES)));
    let has_words =
        |line: &u32| source.line(*line).is_some_and(|line| source.slice(line).contains(char::is_alphabetic));
    let mut text = (start.saturating_add(1)..end).filter(has_words).peekable();
    let is_kept = |line| MergeBase::kept(change, Line::new(line)).is_some();
    match text.peek() {
        Some(_) => text.any(is_kept),
        // A heading with no text of its own is known by the heading that follows it, or by the rest of its line.
        None => {
            old.kind.is_object() || next.is_none() || is_kept(end) || !line_words(old).is_disjoint(&line_words(new))
        }
    }
}

fn line_words<'a>(target: &Target<'a>) -> HashSet<&'a str> {
    target.definition.iter().flat_map(|(source, it)| words(source.slice(source.line_around(it.at)))).collect()
}

fn most_alike<'t, 'a>(gone: &Target<'_>, candidates: impl Iterator<Item = &'t Target<'a>>) -> Option<&'t Target<'a>> {
    /// The share of letters that two names must have in common: `colour` and `color` have 0.83, `seal` and `sell` 0.75.
    const ALIKE: f64 = 0.6;
    /// From this length on, a name that is part of another is no accident: `melt` and `melting_point`.
    const SHORTEST_PART: usize = 4;
    const MAX_NAME_LENGTH: usize = 200;
    let old = gone.name.key();
    let similarity = |new: &str| {
        let is_part = old.len().min(new.len()) >= SHORTEST_PART && (old.contains(new) || new.contains(&old));
        let share = (old.len().max(new.len()) <= MAX_NAME_LENGTH).then(|| strsim::normalized_levenshtein(&old, new))?;
        (share >= ALIKE || is_part).then_some(share.max(ALIKE))
    };
    let rated = candidates.take(MAX_CANDIDATES).filter_map(|new| Some((similarity(&new.name.key())?, new)));
    let mut alike: Vec<_> = rated.collect();
    alike.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    match alike.as_slice() {
        [(best, first), (next, second), ..] if best == next && first.line() != second.line() => None,
        alike => alike.first().map(|&(_, new)| new),
    }
}
