//! The names under which the docs show an object.
//!
//! With some tools it is not enough that the code has an object: an entry on a page must bring it in, and references
//! must use that entry's name. The built site's inventory says for certain. Without one, the entries are read.

use super::explainer::Explainer;
use super::target::Target;
use crate::analysis::language::{Members, Noun};
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;

impl<'a> Explainer<'a> {
    /// Whether an object has to be among the [`Self::documented_names`] for this reference to find it.
    pub(super) fn needs_entry(&self, placed: &Placed<'_, Head>) -> bool {
        placed.entry.key.kind != Some(Kind::Documented) && self.default_members(placed).is_some()
    }

    /// The whole names in the docs that end with the given one.
    pub(super) fn documented_names(&self, placed: &Placed<'_, Head>, name: &Name) -> Vec<Name> {
        let Some(default) = self.default_members(placed) else { return Vec::new() };
        let mut names = Vec::new();
        for target in self.targets().named(name).into_iter().filter(|it| it.is_published() || self.inventory.is_empty())
        {
            match target.kind {
                Kind::Documented => names.push(target.name.clone()),
                Kind::Object => names.extend(self.as_member(target, default)),
                _ => {}
            }
        }
        names.retain(|whole| whole.ends_with(name));
        names.sort_by(|a, b| a.parts().cmp(b.parts()));
        names.dedup();
        names
    }

    /// Whether a name leads to a documented object from the reference's place, as it is or from its class or module.
    pub(super) fn resolves(&self, placed: &Placed<'_, Head>, name: &Name) -> bool {
        let documented = self.documented_names(placed, name);
        // A leading dot, as in `.Kiln.fire`, has the tool look everywhere.
        let is_searched = placed.spot.as_ref().is_some_and(|spot| spot.source.slice(0..spot.span.start).ends_with('.'));
        // Languages other than Python, such as C++, have their own rules for the scope of a short name.
        let has_own_rules = |whole: &Name| whole.parents().all(|parent| self.module_named(&parent).is_none());
        let scopes = self.scopes(placed);
        documented.iter().any(|whole| {
            let is_in_scope = scopes.iter().any(|scope| scope.followed_by(name.parts()) == *whole);
            whole == name || is_searched || is_in_scope || has_own_rules(whole)
        })
    }

    pub(super) fn module_named(&self, name: &Name) -> Option<&Target<'a>> {
        let is_module = |it: &&Target<'_>| matches!(it.noun, Noun::Module | Noun::ModuleEntry) && it.name == *name;
        self.targets().listed_as(name).iter().find(is_module)
    }

    /// The object whose text holds the reference, its class, and their module.
    fn scopes(&self, placed: &Placed<'_, Head>) -> Vec<Name> {
        let above = placed.spot.as_ref().and_then(|spot| Some((spot, spot.source.current_module(spot.span.start)?)));
        let entry = placed.spot.as_ref().and_then(|spot| spot.source.entry_around(spot.span.start));
        let owner = placed.entry.warning.origin.owner.as_deref().or(entry.map(|entry| entry.name.as_str()));
        let mut scopes: Vec<_> = above.map(|(_, module)| Name::object(&module.name)).into_iter().collect();
        for scope in owner.map(Name::object).iter().flat_map(|owner| [owner.clone()].into_iter().chain(owner.parents()))
        {
            let is_module = self.module_named(&scope).is_some();
            scopes.push(scope.clone());
            if is_module {
                break;
            }
            // The tool may name a class by its source file, where the docs show it under its package.
            if let [shown] = self.documented_names(placed, &Name::object(scope.last())).as_slice() {
                scopes.extend(shown.parents().take(1).chain([shown.clone()]));
            }
        }
        scopes
    }

    /// The names that an object of the code has as a member of the entries of its class, module or package.
    fn as_member(&self, object: &Target<'a>, default: Members) -> Vec<Name> {
        let needed = if object.has_docs() { Members::Described } else { Members::Public };
        let shows_it = |entry: &&Target<'_>| {
            entry.kind == Kind::Documented && entry.definition.is_some_and(|(_, it)| it.members.max(default) >= needed)
        };
        let (parts, mut names) = (object.name.parts(), Vec::new());
        let mut add = |outer: &Name, rest: &[String]| {
            let entries = self.targets().listed_as(outer).iter().filter(shows_it).filter(|it| it.name.ends_with(outer));
            let is_public = !object.is_internal() && !rest.iter().any(|part| object.is_private(part));
            if is_public {
                names.extend(entries.map(|entry| entry.name.followed_by(rest)));
            }
        };
        for class in object.name.parents() {
            add(&class, parts.get(class.parts().len()..).unwrap_or_default());
        }
        if let Some((module, first)) = object.outer_module().map(|module| Name::object(&module)).zip(parts.first()) {
            let exports_it = |package: &Name| {
                let mut files = self.targets().listed_as(package).iter().filter(|it| it.noun == Noun::Module);
                let source = files.find(|it| it.name == *package).and_then(|it| self.trees.head.source(it.path));
                source.is_some_and(|source| !source.occurrences(first, true).is_empty())
            };
            module.parents().filter(exports_it).chain([module.clone()]).for_each(|outer| add(&outer, parts));
        }
        names
    }

    /// The members that an API entry shows by default. `None` where the tool documents all of the code, or where the
    /// entries are generated and so cannot be read.
    fn default_members(&self, placed: &Placed<'_, Head>) -> Option<Members> {
        let (tool, head) = (placed.entry.tool(), self.trees.head);
        if !head.is_whole() && self.inventory.is_empty() {
            return None;
        }
        let members = tool.entry_members?;
        let has_entries = || self.targets().listed().any(|target| target.kind == Kind::Documented);
        *self.entry_members.borrow_mut().entry(tool.name).or_insert_with(|| has_entries().then(|| members(head)))
    }
}
