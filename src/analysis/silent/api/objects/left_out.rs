//! References to things that the project has and its docs leave out.

use super::mistakes::is_no_other_projects;
use super::{Linked, Objects, first_part, with_parents};
use crate::analysis::repo::Revision;
use crate::analysis::silent::api::history::{is_in_history, may_name_what_is_gone};
use crate::analysis::silent::api::object_reference::{NameSearch, ObjectReference, ReferenceSort};
use crate::analysis::silent::api::python::InCode;
use crate::analysis::silent::api::references;

impl<'a, V: Revision> Objects<'_, 'a, V> {
    /// Whether a reference that is no link was meant to be one, and only the entry for its target is missing.
    pub(in crate::analysis::silent::api) fn is_left_out(&self, reference: &ObjectReference<'a>) -> bool {
        self.has_inventory()
            && !self.may_resolve_otherwise(reference)
            && self.has_public_own_name(reference)
            && !may_name_what_is_gone(&reference.place)
            // The build may have failed to load what the sources document.
            && self.linked_by_sources(reference) != Linked::Yes
            && !self.only_sets_names_off(reference.sort())
    }

    fn has_public_own_name(&self, reference: &ObjectReference<'_>) -> bool {
        if reference.role.is_none() || reference.name.split('.').any(|part| part.starts_with('_')) {
            return false;
        }
        match reference.search {
            NameSearch::InScopes if self.names_own_package(reference) => {
                let is_in_shown_parent = with_parents(&reference.name).nth(1).is_some_and(|parent| self.has(parent));
                is_in_shown_parent || self.is_in_own_code(&reference.name)
            }
            NameSearch::InScopes => {
                // `asyncio.run` may mean Python's module, even in a project that has a module of that name too.
                let starts_with_module =
                    reference.name.contains('.') && !reference.name.starts_with(char::is_uppercase);
                is_no_other_projects(reference) && !starts_with_module && self.is_end_of_own_name(reference)
                    || self.is_member_of_shown_object(reference)
            }
            NameSearch::Everywhere => self.is_end_of_own_name(reference),
            NameSearch::Exactly | NameSearch::ByExtension => {
                // Authors set off every environment variable with its role, whoever reads that variable.
                let may_be_foreign = reference.role == Some("envvar") || reference.name.contains('.');
                reference.is_shown_without_link() && !may_be_foreign
            }
            NameSearch::OtherLanguage => false,
        }
    }

    /// `oven.heat`, where the docs show an object `oven` in the current module.
    fn is_member_of_shown_object(&self, reference: &ObjectReference<'_>) -> bool {
        let Some((owner, _)) = reference.name.rsplit_once('.') else { return false };
        reference.is_shown_without_link()
            && reference.scopes.iter().any(|scope| self.has(&format!("{scope}.{owner}")))
            && !self.python.imports_foreign(first_part(owner))
    }

    fn is_end_of_own_name(&self, reference: &ObjectReference<'_>) -> bool {
        // Any class may have a method of this name, so a bare name counts only for the class around it.
        let is_bare_method = reference.role == Some("meth") && !reference.name.contains('.');
        let mut names = self.whole_names(reference);
        if !is_bare_method {
            names.extend(self.python.names_ending_with(&reference.name));
        }
        names.iter().any(|name| self.is_in_own_code(name))
    }

    fn is_in_own_code(&self, name: &str) -> bool {
        self.is_documented_package(first_part(name))
            && matches!(self.python.find(name), InCode::Defined(..) | InCode::Module)
    }

    /// Whether the project often uses a role just to set off a name, and expects no link.
    fn only_sets_names_off(&self, sort: ReferenceSort<'a>) -> bool {
        const MIN_MISSES: usize = 5;
        const LINKS_PER_MISS: usize = 4;
        if let Some(&known) = self.habits.borrow().get(&sort) {
            return known;
        }
        let mut older = references::all(self, &|it| it.sort() == sort && !it.place.is_touched(self.tree));
        older.retain(|it| !is_in_history(&it.place));
        let links = older.iter().filter(|it| self.linked(it) == Linked::Yes).count();
        // Of a preview, only a few pages are at hand. A role on any other page may be a miss too.
        let is_unseen = |it: &ObjectReference<'_>| it.search == NameSearch::Exactly && it.rendering.copies == 0;
        let unlinked = older.iter().filter(|it| self.linked(it) == Linked::No);
        let misses = unlinked.filter(|it| is_unseen(it) || self.has_public_own_name(it)).count();
        let is_habit = match sort {
            // Nothing but its links shows that another role is meant for the project's own entries.
            ReferenceSort::Role(_) => links <= (misses + 1) * LINKS_PER_MISS,
            _ => misses >= MIN_MISSES && links < misses * LINKS_PER_MISS,
        };
        self.habits.borrow_mut().insert(sort, is_habit);
        is_habit
    }
}
