//! Fixes for references to classes, functions and the like.

use std::collections::HashSet;

use super::Fixer;
use crate::analysis::explain::removal::Removal;
use crate::analysis::explain::respell;
use crate::analysis::explain::target::Target;
use crate::analysis::language::Noun;
use crate::analysis::model::finding::Suggestion;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;

impl<'a> Fixer<'_, 'a, '_> {
    /// Finds `loom.yarn.Bobbin` for a `Bobbin` that is out of reach from its place.
    pub(super) fn whole_name(&self) -> Option<Name> {
        let Self { explainer, placed, query } = self;
        if query.kind != Kind::Object {
            return None;
        }
        let name = query.as_object()?;
        if let Some(module) = explainer.lost_module(placed, query) {
            return Some(module.name.followed_by(name.parts()));
        }
        let [whole] = explainer.documented_names(placed, name).try_into().ok()?;
        // A bare `open` is more likely the built-in function than the one method of that name.
        let is_member = whole.parents().next().is_some_and(|parent| explainer.module_named(&parent).is_none());
        (!explainer.resolves(placed, name) && (name.parts().len() > 1 || !is_member)).then_some(whole)
    }

    /// Finds `loom.yarn.Bobbin` for `loom.Bobbin` or `loom._yarn.Bobbin`, if the project has no other `Bobbin`.
    pub(super) fn in_other_module(&self) -> Option<Name> {
        let Self { explainer, placed, query } = self;
        if query.kind != Kind::Object {
            return None;
        }
        let name = query.as_object()?;
        let module = name.parents().find(|parent| explainer.module_named(parent).is_some())?;
        let local = Name::object(&name.parts().get(module.parts().len()..)?.join("."));
        let in_code = explainer.targets().named(&local).into_iter().filter(|it| it.kind == Kind::Object);
        let files: HashSet<_> = in_code.filter(|it| it.name == local).map(|it| it.path).collect();
        let [whole] = explainer.documented_names(placed, &local).try_into().ok()?;
        let other_module = whole.parents().nth(local.parts().len() - 1)?;
        let is_in_package =
            explainer.module_named(&other_module).is_some() && other_module.parts().first() == module.parts().first();
        (files.len() == 1 && is_in_package).then_some(whole)
    }

    /// Puts the package before a type that the reference's file neither sees nor imports.
    pub(super) fn with_package(&self) -> Option<Suggestion> {
        let Self { explainer, placed, query } = self;
        let (spot, name) = (placed.spot.as_ref()?, query.as_object()?);
        let (language, first) = (spot.source.language()?, name.parts().first()?);
        let is_global = language.is_global?;
        let meant = explainer.sole_type(&Name::object(first), spot.source.path)?;
        let (source, definition) = meant.definition?;
        if (language.sees)(spot.source.path, meant.path) {
            return None;
        }
        let has_member = name.parts().len() == 1 || explainer.exists_as_written(query);
        let is_imported = !spot.source.occurrences(&format!(".{first};"), true).is_empty();
        let is_meant = is_global(source.slice(definition.signature.clone())) && has_member && !is_imported;
        if !is_meant {
            return None;
        }
        self.edit(|text| Some(format!("{}{}", meant.text, text.strip_prefix(first)?)))
    }

    pub(super) fn to_new_object(&self, cause: &Removal<'a>) -> Option<Suggestion> {
        let Self { explainer, placed, query } = self;
        let (name, removals) = (query.as_object()?, explainer.removals());
        let removed = |name: &Name, kind| {
            explainer.likeliest_removal(placed, query, std::slice::from_ref(name), &|gone| gone.kind == kind)
        };
        let in_code = removed(name, Kind::Object).filter(|it| it.gone.definition.is_some());
        // If a method was deleted, the new name of its class is no fix for a reference to that method.
        if in_code
            .is_some_and(|it| removals.successor(it).is_none() && removals.added_namesakes(&it.gone).next().is_none())
        {
            return self.to_renamed_entry(removed(name, Kind::Documented)?);
        }
        // A renamed API entry gives the object's new name in the docs, which may differ from its new name in the code.
        let entry = [name.clone()].into_iter().chain(name.parents()).find_map(|name| removed(&name, Kind::Documented));
        let from_code = || {
            let removal = in_code.filter(|it| removals.successor(it).is_some()).unwrap_or(cause);
            self.to_renamed_code(&removal.gone, removals.successor(removal)?, entry.is_some())
        };
        entry.and_then(|entry| self.to_renamed_entry(entry)).or_else(from_code)
    }

    fn to_renamed_entry(&self, entry: &Removal<'a>) -> Option<Suggestion> {
        let (gone, successor) = (&entry.gone, self.explainer.removals().successor(entry)?);
        let whole = successor.name.followed_by(self.members_after(gone)?);
        // Whether a member is still shown cannot be read from every entry, but an inventory lists all that are.
        let is_documented = || self.explainer.documented_names(self.placed, &whole).contains(&whole);
        let is_sure =
            !self.explainer.needs_entry(self.placed) || self.explainer.inventory.is_empty() || is_documented();
        if !is_sure {
            return None;
        }
        let short = self.renamed(gone, successor).filter(|fix| !self.is_out_of_reach(&fix.target));
        short.or_else(|| self.to_object(&whole))
    }

    fn to_renamed_code(&self, gone: &Target<'a>, successor: &Target<'a>, lost_its_entry: bool) -> Option<Suggestion> {
        let Self { explainer, placed, query } = self;
        let (old, new) = (Name::object(&gone.qualified()), Name::object(&successor.qualified()));
        let is_hidden = new.parts().iter().any(|part| successor.is_private(part) && !old.parts().contains(part))
            || successor.is_internal() && !gone.is_internal();
        let fix = self.renamed(gone, successor);
        if !explainer.needs_entry(placed) {
            return if is_hidden && query.kind != Kind::Documented { None } else { fix };
        }
        if fix.as_ref().is_some_and(|fix| explainer.resolves(placed, &Name::object(&fix.target))) {
            return fix;
        }
        if let [whole] =
            explainer.documented_names(placed, &successor.name.followed_by(self.members_after(gone)?)).as_slice()
        {
            return self.to_object(whole);
        }
        // No API entry shows the new name. The name still resolves if whatever documented the old name also documents
        // the new one, or once the entry with the old name is fixed too.
        let has_old_entry = explainer.targets().listed_as(&old).iter().any(|it| it.kind == Kind::Documented);
        let is_as_before = has_old_entry || gone.path == successor.path || gone.noun == Noun::Module;
        let will_resolve = is_as_before && !is_hidden && !lost_its_entry && explainer.inventory.is_empty();
        if will_resolve { fix } else { None }
    }

    /// Makes the edit from one name to the other, and gives an overload its new parameters.
    fn renamed(&self, gone: &Target<'_>, successor: &Target<'_>) -> Option<Suggestion> {
        let members = self.members_after(gone).unwrap_or_default();
        let parameters = if successor.parameters() == gone.parameters() { None } else { successor.parameters() };
        self.edit(|text| {
            let renamed = respell::object(text, &gone.qualified(), &successor.qualified(), members)?;
            Some(parameters.and_then(|parameters| respell::parameters(&renamed, parameters)).unwrap_or(renamed))
        })
    }

    /// What the reference names inside a removed object: `fire` of `Kiln.fire`, if `Kiln` is gone.
    fn members_after(&self, gone: &Target<'_>) -> Option<&[String]> {
        let name = self.query.as_object()?;
        // In `kiln.kiln` and `Kiln#Kiln()`, several prefixes end in the removed name. The prefix that matches it best
        // is taken.
        let fronts = [name.clone()].into_iter().chain(name.parents()).filter(|front| front.last() == gone.name.last());
        let is_outer = matches!(gone.noun, Noun::Module | Noun::ModuleEntry | Noun::Class);
        let rank = |front: &Name| (front.shared_tail(&gone.name), is_outer != (front == name));
        name.parts().get(fronts.max_by_key(rank)?.parts().len()..)
    }

    fn is_out_of_reach(&self, text: &str) -> bool {
        let name = Name::object(text);
        !self.explainer.documented_names(self.placed, &name).is_empty() && !self.explainer.resolves(self.placed, &name)
    }

    pub(super) fn to_object(&self, whole: &Name) -> Option<Suggestion> {
        let old = self.query.as_object()?;
        let is_the_name = |text: &str| old.ends_with(&Name::object(text)) && !text.contains(['(', ':']);
        self.edit(|text| is_the_name(text).then(|| whole.parts().join(".")))
    }
}
