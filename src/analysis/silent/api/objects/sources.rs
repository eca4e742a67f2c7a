//! Which objects the entries on the pages put into the docs, as far as the pages and the code show it.

use std::collections::HashMap;

use super::{
    ApiEntry, ByLastPart, Linked, Objects, by_last_part, ends_with, first_part, in_scopes, is_native, last_part,
    with_parents,
};
use crate::analysis::language::{Definition, Members, Noun};
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::silent::api::object_reference::{NameSearch, ObjectReference};
use crate::analysis::silent::api::python::InCode;
use crate::analysis::text::{regex, words};

impl<V: Revision> Objects<'_, '_, V> {
    pub(in crate::analysis::silent::api) fn linked_by_sources(&self, reference: &ObjectReference<'_>) -> Linked {
        let name = &reference.name;
        let mut names: Vec<_> = in_scopes(reference).collect();
        if reference.search != NameSearch::InScopes {
            names.extend(self.entries_ending_in(name).filter(|entry| ends_with(entry, name)).cloned());
        }
        match reference.search {
            NameSearch::OtherLanguage => return self.in_other_language(name, &names),
            NameSearch::Everywhere => {
                names.extend(self.python.names_ending_with(name));
                // An inherited member is defined under another class's name.
                let classes = self.entries_ending_in(first_part(name));
                names.extend(classes.filter_map(|class| Some(format!("{class}.{}", name.split_once('.')?.1))));
            }
            NameSearch::Exactly if self.named_entry(reference).is_some() => return Linked::Yes,
            NameSearch::Exactly => return Linked::No,
            NameSearch::ByExtension => return Linked::Unknown,
            NameSearch::InScopes => {}
        }
        names.iter().map(|name| self.shows(name)).max().unwrap_or(Linked::No)
    }

    /// Whether the sources put an object with this whole name into the docs.
    pub(in crate::analysis::silent::api) fn shows(&self, name: &str) -> Linked {
        if let Some(&known) = self.known.borrow().get(name) {
            return known;
        }
        let linked = self.work_out(name);
        self.known.borrow_mut().insert(name.to_owned(), linked);
        linked
    }

    fn work_out(&self, name: &str) -> Linked {
        let entry = self.entries().get(name);
        if entry.is_some_and(|entry| entry.is_by_hand) {
            return Linked::Yes;
        }
        let shows_inherited = || self.settings.iter().any(|settings| settings.shows_inherited_members);
        let object = match (self.python.find(name), entry) {
            (InCode::Missing, _) | (InCode::Foreign, None) => return Linked::No,
            (_, Some(_)) => return Linked::Yes,
            (InCode::MaybeInherited, None) if !shows_inherited() => return Linked::No,
            (InCode::Defined(source, definition), None) => Some((source, definition)),
            _ => None,
        };
        if object.is_some_and(|(source, definition)| self.is_shown_as_member(name, source, definition)) {
            return Linked::Yes;
        }
        let is_public = !name.split('.').any(|part| part.starts_with('_'));
        if self.is_generated(name) && is_public && matches!(self.python.find(name), InCode::Module) {
            return Linked::Yes;
        }
        // The tool also knows a class by the module that defines it, wherever the docs show the class.
        let has_other_name =
            with_parents(name).take(2).any(|part| self.entries_ending_in(part).any(|other| other != part));
        let may_show_members = |parent: &str| {
            self.entries().get(parent).is_some_and(|entry| entry.is_open_ended || entry.members > Members::None)
                || self.python.documents_its_members(parent) && self.entries().contains_key(parent)
        };
        let may_be_shown =
            self.is_generated(name) || has_other_name || with_parents(name).skip(1).any(may_show_members);
        if may_be_shown { Linked::Unknown } else { Linked::No }
    }

    fn is_shown_as_member(&self, name: &str, source: &SourceFile<'_>, object: &Definition) -> bool {
        let Some((parent, own)) = name.rsplit_once('.') else { return false };
        if own.starts_with('_') || source.is_internal(object) || self.shows(parent) != Linked::Yes {
            return false;
        }
        // A module shows what it imports only if its `__all__` lists that, and a class does not show what it inherits.
        let is_own_member = match self.python.find(parent) {
            InCode::Defined(file, class) => file.path == source.path && object.name == format!("{}.{own}", class.name),
            _ => self.python.exports(parent, own, source),
        };
        let needed = if object.docs.is_empty() { Members::Public } else { Members::Described };
        let nearest = with_parents(parent)
            .take(if object.noun.is_member() { 2 } else { 1 })
            .find_map(|it| self.entries().get(it));
        let is_asked_for = match nearest {
            Some(entry) if !entry.is_open_ended => entry.members >= needed,
            Some(_) => needed == Members::Described,
            None => needed == Members::Described && self.is_generated(name),
        };
        is_own_member && is_asked_for
    }

    /// `names` are those that the reference may mean.
    fn in_other_language(&self, name: &str, names: &[String]) -> Linked {
        let entry = names.iter().find_map(|name| self.entries().get(name));
        let (last, is_from_code) = (last_part(name), self.settings.iter().any(|settings| settings.documents_c));
        if entry.is_some_and(|entry| entry.is_by_hand || self.is_in_native_code(last)) {
            return Linked::Yes;
        }
        if entry.is_some() || self.entries_ending_in(name).next().is_some() {
            // The code that an entry names may be generated, or in another repository.
            let is_gone = entry.is_some() && self.was_in_native_code(last);
            return if is_gone { Linked::No } else { Linked::Unknown };
        }
        let holders = if is_from_code { self.native_code().holders(last) } else { Vec::new() };
        let is_described = |source: &&SourceFile<'_>| {
            source.definitions().iter().any(|it| !it.docs.is_empty() && ends_with(&it.name, name))
        };
        let shows_in_bulk =
            || self.pages.iter().any(|page| regex!("doxygen(?:group|file|index|namespace)").is_match(page.text()));
        let has_class_entry =
            || name.rsplit_once('.').is_some_and(|(class, _)| self.entries_ending_in(class).next().is_some());
        match holders.iter().any(is_described) {
            _ if holders.is_empty() => Linked::No,
            true if has_class_entry() || shows_in_bulk() => Linked::Yes,
            _ => Linked::Unknown,
        }
    }

    fn was_in_native_code(&self, word: &str) -> bool {
        let changes = self.tree.patch().into_iter().flat_map(|patch| patch.files());
        let in_code = changes.filter(|change| change.old_path.as_deref().is_some_and(is_native));
        in_code.flat_map(|change| &change.rows).any(|row| words(&row.text).any(|it| it == word))
    }

    pub(super) fn read_entries(&self) -> (HashMap<String, ApiEntry>, ByLastPart) {
        let default_members =
            self.settings.iter().map(|settings| settings.default_members).max().unwrap_or(Members::None);
        let mut entries: HashMap<String, ApiEntry> = HashMap::new();
        for page in &self.pages {
            for definition in page.definitions().iter().filter(|it| matches!(it.noun, Noun::Entry | Noun::ModuleEntry))
            {
                let line = page.slice(page.line_around(definition.at));
                let directive = regex!(r"^\s*(?:\.\. +|[`:]{3,}\{)(?:\w+:)?([\w-]+)").captures(line);
                let directive = directive.map_or("", |found| found.extract::<1>().1[0]);
                let is_by_hand =
                    !directive.is_empty() && !directive.starts_with("auto") && !directive.starts_with("doxygen");
                let is_plain = is_by_hand
                    || regex!("^auto(?:module|class|exception|function|method|attribute|data)$").is_match(directive);
                let members = if is_by_hand { Members::None } else { definition.members.max(default_members) };
                let entry = ApiEntry { is_by_hand, members, is_open_ended: !is_plain };
                let merged = entries.entry(definition.name.clone()).or_insert(entry);
                merged.is_by_hand |= entry.is_by_hand;
                merged.is_open_ended |= entry.is_open_ended;
                merged.members = merged.members.max(entry.members);
            }
        }
        let by_last_part = by_last_part(entries.keys().cloned());
        (entries, by_last_part)
    }
}
