//! Whether a reference that is no link was clearly meant for one of the project's own objects.

use super::{Linked, Objects, ends_with, first_part, in_scopes, last_part, with_parents};
use crate::analysis::choice::{near_miss, only};
use crate::analysis::language::{Definition, Noun};
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::silent::api::builtins::is_builtin;
use crate::analysis::silent::api::history::may_name_what_is_gone;
use crate::analysis::silent::api::object_reference::{NameSearch, ObjectReference};
use crate::analysis::silent::api::python::InCode;
use crate::analysis::text::{regex, words};

impl<'a, V: Revision> Objects<'_, 'a, V> {
    /// Whether a reference names the project's own package, and neither the docs nor the code have such an object.
    pub(in crate::analysis::silent::api) fn lacks(&self, reference: &ObjectReference<'_>) -> bool {
        if !self.names_own_package(reference) || self.linked(reference) != Linked::No {
            return false;
        }
        let is_missing = |name: &str| matches!(self.python.find(name), InCode::Missing);
        let is_described = self.entries_ending_in(&reference.name).any(|entry| ends_with(entry, &reference.name));
        let has_no_code = || matches!(self.python.find(first_part(&reference.name)), InCode::Foreign);
        let is_in_scope = || in_scopes(reference).skip(1).any(|name| !is_missing(&name));
        // A package that the pages describe by hand, and whose code is elsewhere, has only what they describe.
        let is_absent =
            is_missing(&reference.name) || self.has_inventory() && has_no_code() && self.is_by_hand(&reference.name);
        is_absent && !is_described && !is_in_scope() && !self.is_in_native_code(last_part(&reference.name))
    }

    /// Whether a reference that is no link would be a fault if a similar name is one.
    pub(in crate::analysis::silent::api) fn may_be_misspelt(&self, reference: &ObjectReference<'_>) -> bool {
        match reference.search {
            _ if reference.role.is_none() => false,
            NameSearch::InScopes if self.names_own_package(reference) => {
                self.has_inventory() || self.is_by_hand(&reference.name)
            }
            NameSearch::InScopes => self.is_short_own_name(reference),
            NameSearch::Everywhere => self.python.names_ending_with(first_part(&reference.name)).is_empty(),
            NameSearch::OtherLanguage => !self.is_in_native_code(last_part(&reference.name)),
            // A name that the code uses is no typo. Another project's docs may have it.
            NameSearch::Exactly => !words(&reference.name).all(|word| self.is_used_in_code(word)),
            NameSearch::ByExtension => true,
        }
    }

    /// Whether the docs show the class or function that a short name means, although the name does not reach it.
    pub(in crate::analysis::silent::api) fn is_out_of_reach(&self, reference: &ObjectReference<'_>) -> bool {
        let namesakes = self.inventory.as_ref().and_then(|inventory| inventory.get(last_part(&reference.name)));
        let is_listed = namesakes.is_some_and(|names| names.iter().any(|name| ends_with(name, &reference.name)));
        // The name may instead mean a namesake beside it, which the docs leave out.
        let may_exist = |name: String| match self.python.find(&name) {
            InCode::Missing => false,
            InCode::MaybeInherited => !matches!(reference.role, Some("class" | "exc")),
            _ => true,
        };
        let has_namesake = || in_scopes(reference).skip(1).any(may_exist);
        let may_be_method = reference.role == Some("meth") && !reference.name.contains('.');
        let is_short = || match reference.search {
            // No other project's docs have the name, or the site would show a link.
            NameSearch::InScopes if reference.name.contains('.') && reference.is_shown_without_link() => {
                !self.python.imports_foreign(first_part(&reference.name))
            }
            NameSearch::InScopes => self.is_short_own_name(reference),
            search => search == NameSearch::ByExtension,
        };
        is_listed && !may_be_method && is_short() && !has_namesake()
    }

    /// The name under which the docs show the very object that a reference names in another way: by a package that
    /// imports the object, or by a class that inherits it.
    pub(in crate::analysis::silent::api) fn under_other_name(&self, reference: &ObjectReference<'_>) -> Option<String> {
        let namesakes = self.inventory.as_ref()?.get(last_part(&reference.name))?;
        if reference.role.is_none() || self.may_resolve_otherwise(reference) {
            return None;
        }
        let meant = self.whole_names(reference).into_iter().find_map(|name| self.definition_of(&name))?;
        let same = namesakes.iter().filter(|name| self.definition_of(name).is_some_and(|it| std::ptr::eq(it, meant)));
        // Another class may inherit the member too, and is not what the author means.
        same.filter(|name| ends_with(name, &meant.name)).min_by_key(|name| name.len()).cloned()
    }

    /// `kiln.racks.Shelf.load` for `kiln.racks.load`, if no other name in the docs has all the written parts.
    pub(in crate::analysis::silent::api) fn with_omitted_parts(
        &self,
        reference: &ObjectReference<'_>,
    ) -> Option<String> {
        let is_judged = self.names_own_package(reference) && !self.may_resolve_otherwise(reference);
        if !is_judged || self.definition_of(&reference.name).is_some() || may_name_what_is_gone(&reference.place) {
            return None;
        }
        let has_all_parts = |name: &&String| {
            let mut parts = name.split('.');
            reference.name.split('.').all(|written| parts.any(|part| part == written))
        };
        only(self.inventory.as_ref()?.get(last_part(&reference.name))?.iter().filter(has_all_parts)).cloned()
    }

    /// Whether a short name starts with a class that the docs show, and goes on with a member that the class lacks.
    pub(in crate::analysis::silent::api) fn lacks_member(&self, reference: &ObjectReference<'_>) -> bool {
        if reference.role.is_none() || !reference.name.contains('.') || !self.has_inventory() {
            return false;
        }
        let is_of_shown_class = |name: &&String| {
            let class = with_parents(name).nth(1).filter(|class| self.has(class));
            class.and_then(|class| self.definition_of(class)).is_some_and(|it| it.noun == Noun::Class)
        };
        let names = self.whole_names(reference);
        let mut members = names.iter().filter(is_of_shown_class).peekable();
        members.peek().is_some()
            && members.all(|name| matches!(self.python.find(name), InCode::Missing))
            && !self.is_in_native_code(last_part(&reference.name))
    }

    /// The whole names that a reference to a Python object may be meant for.
    pub(super) fn whole_names(&self, reference: &ObjectReference<'_>) -> Vec<String> {
        let (first, name) = (first_part(&reference.name), &reference.name);
        match reference.search {
            NameSearch::InScopes => in_scopes(reference).collect(),
            NameSearch::Everywhere => {
                let starts = self.inventory.iter().filter_map(|inventory| inventory.get(first)).flatten();
                starts.filter_map(|start| Some(format!("{}{name}", start.strip_suffix(first)?))).collect()
            }
            NameSearch::OtherLanguage | NameSearch::Exactly | NameSearch::ByExtension => Vec::new(),
        }
    }

    pub(super) fn definition_of(&self, name: &str) -> Option<&'a Definition> {
        match self.python.find(name) {
            InCode::Defined(_, definition) => Some(definition),
            _ => None,
        }
    }

    /// `kiln.Shelf` for `kn.Shelf`, where the project's examples say `import kiln as kn`. The tool knows no such alias.
    pub(in crate::analysis::silent::api) fn behind_alias(&self, reference: &ObjectReference<'_>) -> Option<String> {
        let (alias, rest) = reference.name.split_once('.')?;
        if reference.role.is_none() || self.may_resolve_otherwise(reference) {
            return None;
        }
        let aliases = self.aliases.get_or_init(|| {
            let import = regex!(r"\bimport (?<module>\w[\w.]*) as (?<alias>\w+)");
            let texts = self.pages.iter().copied().chain(self.code_files()).map(SourceFile::text);
            let imports = texts.flat_map(|text| import.captures_iter(text));
            imports.map(|found| (found["alias"].to_owned(), found["module"].to_owned())).collect()
        });
        let whole = format!("{}.{rest}", aliases.get(alias)?);
        (whole != reference.name && self.has(&whole)).then_some(whole)
    }

    /// `kiln.Shelf` for `klin.Shelf`. A package that the code uses is another project, however like its name is.
    pub(in crate::analysis::silent::api) fn with_own_package(&self, reference: &ObjectReference<'_>) -> Option<String> {
        let (package, rest) = reference.name.split_once('.').filter(|_| reference.role.is_some())?;
        if self.is_documented_package(package) {
            return None;
        }
        let whole = format!("{}.{rest}", near_miss(package, self.packages().iter().map(String::as_str))?);
        (self.has(&whole) && !self.is_used_in_code(package)).then_some(whole)
    }

    /// A name that the code uses, as it does an import, is no typo.
    fn is_used_in_code(&self, name: &str) -> bool {
        let used = self.used_names.get_or_init(|| {
            let lines = self.code_files().into_iter().flat_map(|source| source.text().lines());
            lines.filter(|line| !line.contains('`')).flat_map(words).collect()
        });
        used.contains(name)
    }

    /// Whether a name without its package can only be meant for a class or a function of this project.
    fn is_short_own_name(&self, reference: &ObjectReference<'_>) -> bool {
        let first = first_part(&reference.name);
        if !is_no_other_projects(reference) || self.may_resolve_otherwise(reference) {
            return false;
        }
        // `asyncio.run` means Python's function, even in a project that has a module `kiln.asyncio`.
        if self.python.imports_foreign(first) {
            return false;
        }
        // Where the project has such an object, only the inventory shows for certain that the name does not reach it.
        if self.inventory.as_ref().is_some_and(|inventory| inventory.contains_key(first)) {
            return true;
        }
        if !self.python.names_ending_with(first).is_empty() {
            return false;
        }
        first == reference.name && !self.is_used_in_code(first) && !self.is_in_native_code(first)
    }

    /// Whether the project's own code may make a link of a name that the inventory lacks.
    pub(super) fn may_resolve_otherwise(&self, reference: &ObjectReference<'_>) -> bool {
        !reference.is_shown_without_link() && self.settings.iter().any(|settings| settings.resolves_more_names)
    }

    pub(super) fn names_own_package(&self, reference: &ObjectReference<'_>) -> bool {
        reference.search == NameSearch::InScopes
            && reference.role.is_some()
            && self.starts_with_own_package(&reference.name)
    }

    pub(in crate::analysis::silent) fn starts_with_own_package(&self, name: &str) -> bool {
        name.split_once('.').is_some_and(|(package, _)| self.is_documented_package(package))
    }

    fn is_by_hand(&self, name: &str) -> bool {
        with_parents(name).skip(1).find_map(|parent| self.entries().get(parent)).is_some_and(|entry| entry.is_by_hand)
    }
}

/// Whether a name without a package cannot lead into another project's docs.
///
/// Of other projects' objects, only Python's built-ins have such short names. A module or an attribute may be
/// anybody's, so those roles count only after the name of a class.
pub(super) fn is_no_other_projects(reference: &ObjectReference<'_>) -> bool {
    let first = first_part(&reference.name);
    let is_telling = matches!(reference.role, Some("class" | "exc" | "func" | "meth"))
        || reference.role.is_some() && first != reference.name && first.starts_with(char::is_uppercase);
    is_telling && !is_builtin(first)
}
