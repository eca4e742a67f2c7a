//! What the change takes away, and what it puts in its place.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::catalogue::{Catalogue, MAX_NAMESAKES, by_key};
use super::in_place;
use super::target::Target;
use super::trees::Trees;
use crate::analysis::language::{Definition, Noun};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::patch::{FileChange, Patch};
use crate::analysis::repo::{SourceFile, Vocabulary};
use crate::analysis::text::{paths, words};

pub(super) struct Removal<'a> {
    pub(super) gone: Target<'a>,
    /// What took its place in the same file. [`Removals::successor`] looks further.
    in_place: Option<Target<'a>>,
}

pub(super) struct Removals<'a> {
    pub(super) catalogue: Catalogue<'a, Removal<'a>>,
    trees: Trees<'a>,
    additions: OnceCell<Additions<'a>>,
    base_code: OnceCell<Vocabulary<'a>>,
}

struct Additions<'a> {
    by_key: HashMap<String, Vec<Target<'a>>>,
    by_opening: ByOpening<'a>,
    /// The removed definitions. An opening that several of them share identifies none of them.
    removed_by_opening: ByOpening<'a>,
}

type ByOpening<'a> = HashMap<(Noun, String), Vec<Target<'a>>>;

impl<'a> Removals<'a> {
    pub(super) fn new(trees: Trees<'a>) -> Self {
        let files =
            trees.patch.into_iter().flat_map(|patch| patch.files().iter().flat_map(|it| of_whole_file(patch, it)));
        let sources = trees.changes().filter_map(|change| before_and_after(trees, change).0);
        let catalogue = Catalogue::new(files, sources, trees, of_definitions);
        Self { catalogue, trees, additions: OnceCell::new(), base_code: OnceCell::new() }
    }

    /// What the change renamed or moved a thing to.
    pub(super) fn successor<'s>(&'s self, Removal { gone, in_place }: &'s Removal<'a>) -> Option<&'s Target<'a>> {
        let in_place = in_place.as_ref().filter(|new| !self.is_entry_of_other_object(new, gone));
        if in_place.is_some_and(|new| sort(new) == sort(gone)) || gone.definition.is_none() {
            return in_place;
        }
        let key = opening(gone).map(|opening| (sort(gone), opening));
        let with_opening = || key.iter().filter_map(|key| self.additions().by_opening.get(key)).flatten();
        let alike = || key.iter().filter_map(|key| self.additions().removed_by_opening.get(key)).flatten();
        let known_by_opening = || sole(alike()).and_then(|_| sole(with_opening()));
        // A class may have replaced a function that lives on as one of the class's methods.
        if let Some(in_place) = in_place {
            if gone.kind != Kind::Object {
                return Some(in_place);
            }
            return known_by_opening().or(Some(in_place));
        }
        // Any page may gain a heading called "Usage". That heading counts as the moved one only if its own page is
        // added or deleted, or the old page is gone.
        let is_other_file = |path| self.trees.head.change(path).is_some_and(FileChange::is_whole_file);
        let is_moved =
            |new: &&Target<'a>| gone.kind != Kind::Anchor || is_other_file(new.path) || !self.trees.head.has(gone.path);
        let is_same = |new: &&Target<'a>| new.text == gone.text && !in_place::is_alias_of(new, gone);
        sole(with_opening().filter(is_same))
            .or_else(|| sole(self.added_namesakes(gone).filter(is_same).filter(is_moved)))
            .or_else(known_by_opening)
    }

    /// An entry for an object that the code had all along is no new name of the entry that it replaces.
    fn is_entry_of_other_object(&self, new: &Target<'a>, gone: &Target<'a>) -> bool {
        if new.noun != Noun::Entry || new.name.key() == gone.name.key() {
            return false;
        }
        let base = self.trees.base;
        let code = self.base_code.get_or_init(|| {
            Vocabulary::new(base.with_extensions(&["py"]).filter_map(|path| base.source(path)).collect())
        });
        let is_in_base = |entry: &Target<'a>| {
            let defines_it = |source: &SourceFile<'_>| !source.definitions_under(&entry.name.key()).is_empty();
            code.holders(entry.name.last()).into_iter().any(defines_it)
        };
        is_in_base(new) && is_in_base(gone)
    }

    /// Whether the change defines the same name in another file.
    pub(super) fn is_added_again(&self, gone: &Target<'a>) -> bool {
        gone.definition.is_some() && self.added_namesakes(gone).any(|new| new.text == gone.text)
    }

    /// The new definitions of the same kind whose names end in the same part.
    pub(super) fn added_namesakes(&self, gone: &Target<'a>) -> impl Iterator<Item = &Target<'a>> {
        let kind = gone.kind;
        self.additions()
            .by_key
            .get(&gone.name.key())
            .into_iter()
            .flatten()
            .take(MAX_NAMESAKES)
            .filter(move |new| new.kind == kind)
    }

    fn additions(&self) -> &Additions<'a> {
        self.additions.get_or_init(|| {
            let files = || self.trees.changes().map(|change| before_and_after(self.trees, change));
            let added: Vec<_> = files().flat_map(|(old, new)| only_in(new, old)).collect();
            let by_opening = grouped_by_opening(added.iter().cloned());
            // A change that only deletes can remove far more than it adds, and then nothing needs telling apart.
            let mut removed_by_opening = ByOpening::new();
            if !by_opening.is_empty() {
                removed_by_opening = grouped_by_opening(files().flat_map(|(old, new)| only_in(old, new)));
            }
            Additions { removed_by_opening, by_key: by_key(added), by_opening }
        })
    }
}

impl<'a> AsRef<Target<'a>> for Removal<'a> {
    fn as_ref(&self) -> &Target<'a> {
        &self.gone
    }
}

fn grouped_by_opening<'a>(targets: impl Iterator<Item = Target<'a>>) -> ByOpening<'a> {
    /// A handful is enough to know that an opening is not unique.
    const MAX_ALIKE: usize = 8;
    let mut groups = ByOpening::new();
    for target in targets {
        let Some(opening) = opening(&target) else { continue };
        let alike = groups.entry((sort(&target), opening)).or_default();
        if alike.len() < MAX_ALIKE {
            alike.push(target);
        }
    }
    groups
}

/// The first of some targets, if all stand in one place. One heading can have several ids.
fn sole<'t, 'a>(mut targets: impl Iterator<Item = &'t Target<'a>>) -> Option<&'t Target<'a>> {
    let first = targets.next()?;
    targets.all(|other| (other.path, other.line()) == (first.path, first.line())).then_some(first)
}

/// A definition can be replaced only by another of the same sort. Functions and methods count as one sort.
fn sort(target: &Target<'_>) -> Noun {
    if target.noun == Noun::Method { Noun::Function } else { target.noun }
}

/// The first words of an object's documentation, or of the text below a label or a heading. They identify a
/// definition under a new name, unless there are too few of them.
fn opening(target: &Target<'_>) -> Option<String> {
    const WORDS: std::ops::RangeInclusive<usize> = 5..=12;
    const BYTES: usize = 400;
    let (source, definition) = target.definition?;
    let (range, most) = match target.kind {
        Kind::Object => (definition.docs.clone(), *WORDS.end()),
        // Further words may belong to the next section, which need not have moved along.
        Kind::Label | Kind::Anchor => (source.line_around(definition.at).end..usize::MAX, WORDS.start() + 1),
        _ => return None,
    };
    let text = source.slice(range.start..source.text().floor_char_boundary(range.end.min(range.start + BYTES)));
    let first: Vec<_> = words(text).take(most).collect();
    WORDS.contains(&first.len()).then(|| first.join(" "))
}

/// The two versions of a changed file. `None` if both are certain to have the same definitions.
fn before_and_after<'a>(
    trees: Trees<'a>,
    change: &FileChange,
) -> (Option<&'a SourceFile<'a>>, Option<&'a SourceFile<'a>>) {
    let (old, new) = (change.old_path.as_deref(), change.new_path.as_deref());
    // A file that only gets another extension is read as another language.
    if change.rows.is_empty() && old.map(paths::extension) == new.map(paths::extension) {
        return (None, None);
    }
    (old.and_then(|path| trees.base.source(path)), new.and_then(|path| trees.head.source(path)))
}

/// The targets that a renamed or deleted file takes away: its path, its route and its module's name.
fn of_whole_file<'a>(patch: &'a Patch, change: &'a FileChange) -> Vec<Removal<'a>> {
    if change.old_path == change.new_path {
        return Vec::new();
    }
    let Some(old) = change.old_path.as_deref() else {
        return Vec::new();
    };
    let new = patch.successor(old);
    let routed = Target::routed(old).filter(|routed| routed.name.key() != Target::file(old).name.key());
    let files =
        [Target::file(old)].into_iter().chain(routed).map(|gone| Removal { gone, in_place: new.map(Target::file) });
    let module = Target::module(old).map(|gone| Removal { gone, in_place: new.and_then(Target::module) });
    files.chain(module.filter(|it| it.in_place.as_ref().is_none_or(|new| new.text != it.gone.text))).collect()
}

fn of_definitions<'a>(trees: Trees<'a>, old: &'a SourceFile<'a>) -> Vec<Removal<'a>> {
    let Some(change) = trees.base.change(old.path) else { return Vec::new() };
    let new = before_and_after(trees, change).1;
    let (gone, added) = (only_in(Some(old), new), only_in(new, Some(old)));
    // A page that gains a `slug` setting loses the route that came from its path.
    let is_slug = |target: &&Target<'_>| target.noun == Noun::Slug;
    let had_slug = gone.iter().any(|target| is_slug(&target));
    let first_slug = if had_slug { None } else { added.iter().find(is_slug) };
    let route = if change.old_path == change.new_path { first_slug.zip(Target::routed(old.path)) } else { None };
    let route =
        route.map(|(slug, page)| Removal { gone: Target { noun: Noun::Route, ..page }, in_place: Some(slug.clone()) });
    let successors = in_place::successors(change, &gone, &added);
    gone.into_iter().zip(successors).map(|(gone, in_place)| Removal { gone, in_place }).chain(route).collect()
}

/// The definitions that one version of a file has and the other lacks.
fn only_in<'a>(source: Option<&'a SourceFile<'a>>, other: Option<&'a SourceFile<'a>>) -> Vec<Target<'a>> {
    let identity = |it: &'a Definition| (it.kind, &it.name, &it.parameters, it.noun.may_be_alias());
    let targets = |source: &'a SourceFile<'a>| source.definitions().iter().filter(|it| it.noun.is_target());
    let Some(source) = source else { return Vec::new() };
    let mut seen: HashSet<_> = other.into_iter().flat_map(targets).map(identity).collect();
    // A C function may be both declared and defined. The docs show whichever of the two has a comment.
    let (described, bare): (Vec<_>, Vec<_>) = targets(source).partition(|it| !it.docs.is_empty());
    let mut own: Vec<_> = described.into_iter().chain(bare).filter(|it| seen.insert(identity(it))).collect();
    own.sort_by_key(|it| it.at);
    own.into_iter().map(|it| Target::defined(source, it)).collect()
}
