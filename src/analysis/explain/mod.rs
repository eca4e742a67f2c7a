//! Why a reference broke, and how to fix it.

mod catalogue;
mod cause;
mod documented;
mod explainer;
mod fix;
mod heading_ids;
mod id_cache;
mod in_place;
mod inherited;
mod removal;
mod respell;
mod speller;
mod target;
#[cfg(test)]
mod tests;
mod trees;
mod typo;
mod unlogged;

use std::collections::HashMap;

pub(crate) use self::explainer::Explainer;
use self::target::Target;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Kind;

/// A file, and a line in it.
type FileLine = (String, u32);

impl<'a> Explainer<'a> {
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
    pub(crate) fn renamed_definitions(&self) -> HashMap<FileLine, FileLine> {
        let moves = self.removals().catalogue.listed().filter_map(|removal| {
            let (gone, successor) = (&removal.gone, self.removals().successor(removal)?);
            Some(((gone.path.to_owned(), gone.line()?), (successor.path.to_owned(), successor.line()?)))
        });
        moves.collect()
    }
}
