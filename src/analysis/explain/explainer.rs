//! What every explanation draws on: the head's targets, and what the change removed.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use super::catalogue::Catalogue;
use super::id_cache::IdCache;
use super::removal::Removals;
use super::speller::Speller;
use super::target::{InventoryLine, Query, Target, published};
use super::trees::Trees;
use crate::analysis::language::Members;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::Patch;

/// Finds causes and fixes. Each index is built when it is first needed, since most comparisons have nothing to explain.
pub(crate) struct Explainer<'a> {
    pub(super) trees: Trees<'a>,
    /// The extensions of the files that the head's tools read.
    pub(super) extensions: Vec<&'static str>,
    /// The names in the head's `objects.inv`. There are none where no built site is at hand.
    pub(super) inventory: Vec<InventoryLine<'a>>,
    pub(super) removals: OnceCell<Removals<'a>>,
    /// Everything in the head that a reference can point at.
    pub(super) targets: OnceCell<Catalogue<'a, Target<'a>>>,
    pub(super) speller: Speller,
    pub(super) id_cache: IdCache,
    /// For each run of the head, the positions of its warnings by their target in lower case.
    pub(super) broken: RefCell<HashMap<usize, HashMap<String, Vec<usize>>>>,
    /// For each tool, the members that an API entry shows by default. `None` if the project's entries cannot be read.
    pub(super) entry_members: RefCell<HashMap<&'static str, Option<Members>>>,
}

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

    pub(crate) fn with_inventory(self, inventory: impl Iterator<Item = InventoryLine<'a>>) -> Self {
        Self { inventory: inventory.collect(), ..self }
    }

    pub(super) fn query<'p>(&self, placed: &Placed<'p, Head>) -> Option<Query<'p>> {
        let query = Query::of(placed, self.trees.head)?;
        let member = placed.spot.as_ref().zip(query.as_object());
        let inherited = member.and_then(|(spot, name)| self.inherited_names(spot, name)).unwrap_or_default();
        Some(Query { inherited, ..query })
    }

    pub(super) fn removals(&self) -> &Removals<'a> {
        self.removals.get_or_init(|| Removals::new(self.trees))
    }

    pub(super) fn targets(&self) -> &Catalogue<'a, Target<'a>> {
        self.targets.get_or_init(|| {
            let (head, extensions) = (self.trees.head, &self.extensions);
            let modules = head.with_extensions(extensions).filter_map(Target::module);
            let published = self.inventory.iter().copied().filter_map(published);
            let given = head.all_paths().map(Target::file).chain(modules).chain(published);
            let sources = head.with_extensions(extensions).filter_map(|path| head.source(path));
            Catalogue::new(given, sources, self.trees, |_, source| Target::all_in(source).collect())
        })
    }
}
