//! Finds the types that a tool reports with a line but no file. They stand in a signature that the docs show.
//!
//! The search runs after the sides are paired. It is a guess at a place, and a guess must not decide what is new.

use std::collections::{HashMap, HashSet};

use super::claims::{self, is_object};
use super::placed::{Placed, Spot};
use crate::analysis::language::{Definition, Members, Noun};
use crate::analysis::model::warning::{Kind, Origin};
use crate::analysis::normalize::Entry;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::name::Name;

/// At most this many uses of a type in one file are considered, which keeps the work linear.
const MAX_USES: usize = 1000;

/// A use of a type in the signature of a public object.
struct TypeUse<'a> {
    spot: Spot<'a>,
    /// An API entry names the object, its class or its module.
    has_entry: bool,
    has_docs: bool,
    is_touched: bool,
}

pub(super) fn is_annotation(entry: &Entry<'_>) -> bool {
    is_object(entry) && is_line_alone(&entry.warning.origin)
}

fn is_line_alone(origin: &Origin) -> bool {
    origin.line.is_some() && origin.file.is_none() && origin.owner.is_none()
}

pub(super) fn place<'a, V: Revision>(all: &mut [Placed<'a, V>], tree: &'a Tree<'a, V>) {
    let mut by_target: HashMap<_, Vec<_>> = HashMap::new();
    for placed in all.iter_mut().filter(|placed| placed.is_sought() && is_annotation(placed.entry)) {
        by_target.entry(placed.entry.target()).or_default().push(placed);
    }
    let entries: Vec<_> = by_target.values().filter_map(|group| Some(group.first()?.entry)).collect();
    let Some(extensions) = entries.first().map(|entry| entry.tool().sources) else { return };
    let holders = tree.holders(tree.with_extensions(extensions), entries.iter().flat_map(|it| claims::names(it)));
    let (in_docs, reported) = (names_of_entries(tree, extensions), reports_by_target(&entries));
    for group in by_target.into_values() {
        let Some(entry) = group.first().map(|placed| placed.entry) else { continue };
        let names = claims::names(entry);
        let sources = holders.of(&names).into_iter().filter(|source| source.is_code());
        let mut uses: Vec<_> =
            sources.flat_map(|source| names.iter().flat_map(|name| uses_in(source, name, &in_docs, tree))).collect();
        if uses.iter().any(|it| it.has_entry) {
            uses.retain(|it| it.has_entry);
        }
        // If the other side has some of these warnings too, an untouched use may be the old one.
        if entry.target().and_then(|target| reported.get(&(entry.reporter.id, target))) > Some(&group.len()) {
            uses.retain(|it| it.is_touched);
        }
        let spots = likeliest(uses, group.len());
        group.into_iter().zip(spots).for_each(|(placed, spot)| placed.move_to(spot));
    }
}

/// Picks the uses that the warnings are most likely about. A use on an untouched line is picked only if there are
/// enough warnings for every use that is at least as likely.
fn likeliest(mut uses: Vec<TypeUse<'_>>, warnings: usize) -> Vec<Spot<'_>> {
    let rank = |it: &TypeUse<'_>| (!it.has_docs, !it.is_touched);
    uses.sort_by_key(rank);
    let (mut spots, mut as_likely) = (Vec::new(), 0);
    for equals in uses.chunk_by(|a, b| rank(a) == rank(b)) {
        as_likely += equals.len();
        if as_likely <= warnings || equals.iter().all(|it| it.is_touched) {
            spots.extend(equals.iter().map(|it| it.spot.clone()));
        }
    }
    spots
}

fn uses_in<'a, V: Revision>(
    source: &'a SourceFile<'a>,
    name: &Name,
    in_docs: &HashSet<String>,
    tree: &Tree<'_, V>,
) -> Vec<TypeUse<'a>> {
    let module = Name::object(&source.module().unwrap_or_default());
    let is_private = |part: &String| source.language().is_some_and(|language| (language.is_private)(part));
    // A class shows the signature of its constructor, which has a private name such as `__init__`.
    let is_hidden = |part: &String| is_private(part) && !part.ends_with("__") && !in_docs.contains(part);
    let shown_at = |offset: usize| {
        let object = source.signature_around(offset).filter(|object| !source.is_internal(object))?;
        (!Name::object(&object.name).parts().iter().any(is_hidden)).then_some(object)
    };
    // The docs spell out an alias in the signatures that use it.
    let shown_by_alias = |offset: usize| {
        let uses = source.occurrences(&source.alias_around(offset)?.name, true);
        uses.into_iter().filter_map(|span| shown_at(span.start)).min_by_key(|object| object.docs.is_empty())
    };
    let uses = source.occurrences(name.last(), true).into_iter().take(MAX_USES).filter_map(|span| {
        // `T = TypeVar("T")` is no alias of `T`.
        let is_own_value = source.alias_around(span.start).is_some_and(|alias| alias.name == name.last());
        let object = shown_at(span.start).or_else(|| if is_own_value { None } else { shown_by_alias(span.start) })?;
        let own = Name::object(&object.name);
        let has_entry = own.parts().iter().take(1).chain(module.parts()).any(|part| in_docs.contains(part));
        let spot = Spot { source, span, is_markup: false };
        Some(TypeUse { has_entry, has_docs: !object.docs.is_empty(), is_touched: spot.is_touched(tree), spot })
    });
    uses.collect()
}

/// The last part of each name that an API entry brings into the docs. A module counts only with its members.
fn names_of_entries<V: Revision>(tree: &Tree<'_, V>, extensions: &[&str]) -> HashSet<String> {
    let pages = tree.with_extensions(extensions).filter_map(|path| tree.source(path)).filter(|it| !it.is_code());
    let shows_objects =
        |it: &&Definition| it.kind == Kind::Documented && (it.noun == Noun::Entry || it.members > Members::None);
    let entries = pages.flat_map(|page| page.definitions().iter().filter(shows_objects));
    entries.map(|entry| Name::object(&entry.name).last().to_owned()).collect()
}

/// How often each of the entries' runs reports each annotation.
fn reports_by_target<'a>(entries: &[&'a Entry<'a>]) -> HashMap<(usize, &'a str), usize> {
    let runs: HashMap<_, _> = entries.iter().map(|entry| (entry.reporter.id, entry.reporter.run)).collect();
    let mut counts = HashMap::new();
    for (id, run) in runs {
        for reference in run.warnings.iter().filter(|it| is_line_alone(&it.origin)).flat_map(|it| &it.reference) {
            *counts.entry((id, reference.target.as_str())).or_default() += 1;
        }
    }
    counts
}
