//! Why a reference broke, and how to mend it.

mod catalogue;
mod cause;
mod documented;
mod fix;
mod heading_ids;
mod in_place;
mod inherited;
mod removal;
mod respell;
mod target;
#[cfg(test)]
mod tests;
mod typo;
mod unlogged;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use self::catalogue::Catalogue;
use self::heading_ids::IdCache;
use self::removal::Removals;
use self::target::{Query, Target};
use self::typo::Speller;
use crate::analysis::language::Members;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::{FileChange, Patch};

/// Everything here is worked out when it is first needed, since most comparisons have nothing to explain.
pub(crate) struct Explainer<'a> {
    trees: Trees<'a>,
    /// The extensions of the files that the head's tools read.
    extensions: Vec<&'static str>,
    /// The names in the head's `objects.inv`. There are none where no built site is at hand.
    inventory: Vec<Published<'a>>,
    removals: OnceCell<Removals<'a>>,
    /// Everything in the head that a reference can point at.
    targets: OnceCell<Catalogue<'a, Target<'a>>>,
    speller: Speller,
    id_cache: IdCache,
    /// For each run of the head, the positions of its warnings by their target in lower case.
    broken: RefCell<HashMap<usize, HashMap<String, Vec<usize>>>>,
    /// For each tool, the members that an entry shows unasked. `None` if the project's entries cannot be read.
    entry_members: RefCell<HashMap<&'static str, Option<Members>>>,
}

#[derive(Clone, Copy)]
struct Trees<'a> {
    base: &'a Tree<'a, MergeBase>,
    head: &'a Tree<'a, Head>,
    patch: Option<&'a Patch>,
}

/// A line of an inventory: a name, and a role such as `py:class` or `std:label`.
type Published<'a> = (&'a str, &'a str);

/// A file, and a line in it.
type Place = (String, u32);

impl<'a> Explainer<'a> {
    pub(crate) fn new(
        base: &'a Tree<'a, MergeBase>,
        head: &'a Tree<'a, Head>,
        patch: Option<&'a Patch>,
        extensions: Vec<&'static str>,
    ) -> Self {
        let (inventory, removals, targets, speller, broken, entry_members) = Default::default();
        Self {
            trees: Trees { base, head, patch },
            extensions,
            inventory,
            removals,
            targets,
            speller,
            id_cache: IdCache::default(),
            broken,
            entry_members,
        }
    }

    pub(crate) fn with_inventory(self, inventory: impl Iterator<Item = Published<'a>>) -> Self {
        Self { inventory: inventory.collect(), ..self }
    }

    /// Whether the target's name puts it inside one of the project's packages, where no other project can have it.
    pub(crate) fn is_in_project(&self, placed: &Placed<'_, Head>) -> bool {
        let Some(query) = self.query(placed).filter(|query| query.kind.is_object()) else { return false };
        let package = query.as_object().and_then(|name| name.parents().find(|parent| parent.parts().len() <= 2));
        package.is_some_and(|package| self.module_named(&package).is_some())
    }

    /// Whether the head's sources define the target, although the build did not find it.
    pub(crate) fn is_defined(&self, placed: &Placed<'_, Head>) -> bool {
        self.query(placed).is_some_and(|query| self.exists_as_written(&query))
    }

    /// The name of something that the change removes and that a page may still point at.
    pub(crate) fn removal_in_use(&self) -> Option<&str> {
        let (head, removals) = (self.trees.head, self.removals());
        let gone = removals.catalogue.all().map(|removal| &removal.gone);
        let mut gone: Vec<_> =
            gone.filter(|gone| gone.kind == Kind::Anchor || !removals.is_added_again(gone)).collect();
        gone.sort_by_key(|gone| (gone.path, gone.line(), &gone.text));
        // Most changes remove some function, heading or file, and few of those are ever referred to.
        let is_made_for_references = |gone: &Target<'_>| !matches!(gone.kind, Kind::Object | Kind::Anchor | Kind::File);
        let found = gone.iter().find(|gone| is_made_for_references(gone) || !head.is_whole()).or_else(|| {
            let holders = head.holders(head.with_extensions(&self.extensions), gone.iter().map(|it| it.name.clone()));
            gone.iter().find(|gone| {
                let sources = holders.of(std::slice::from_ref(&gone.name));
                sources.iter().any(|source| !source.mentions_under(&gone.name.key()).is_empty())
            })
        });
        found.map(|gone| gone.text.as_str())
    }

    /// Maps the base's place of each label or heading that the change renamed or moved to its place in the head.
    pub(crate) fn renamed_definitions(&self) -> HashMap<Place, Place> {
        let moves = self.removals().catalogue.listed().filter_map(|removal| {
            let (gone, successor) = (&removal.gone, self.removals().successor(removal)?);
            Some(((gone.path.to_owned(), gone.line()?), (successor.path.to_owned(), successor.line()?)))
        });
        moves.collect()
    }

    fn query<'p>(&self, placed: &Placed<'p, Head>) -> Option<Query<'p>> {
        let query = Query::of(placed, self.trees.head)?;
        let member = placed.spot.as_ref().zip(query.as_object());
        let inherited = member.and_then(|(spot, name)| self.inherited_names(spot, name)).unwrap_or_default();
        Some(Query { inherited, ..query })
    }

    fn removals(&self) -> &Removals<'a> {
        self.removals.get_or_init(|| Removals::new(self.trees))
    }

    fn targets(&self) -> &Catalogue<'a, Target<'a>> {
        self.targets.get_or_init(|| {
            let (head, extensions) = (self.trees.head, &self.extensions);
            let modules = head.with_extensions(extensions).filter_map(Target::module);
            let published = self.inventory.iter().copied().filter_map(documented::published);
            let given = head.all_paths().map(Target::file).chain(modules).chain(published);
            let sources = head.with_extensions(extensions).filter_map(|path| head.source(path));
            Catalogue::new(given, sources, self.trees, |_, source| Target::all_in(source).collect())
        })
    }
}

impl<'a> Trees<'a> {
    fn changes(self) -> impl Iterator<Item = &'a FileChange> {
        self.patch.into_iter().flat_map(Patch::files)
    }
}
