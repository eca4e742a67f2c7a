//! Entries that a role finds by their exact name: environment variables, settings, and the types that a project adds.

use super::{Linked, NamedEntries, Objects};
use crate::analysis::choice::only;
use crate::analysis::repo::Revision;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::silent::api::object_reference::{NameSearch, ObjectReference};
use crate::analysis::text::{group, regex};

impl<'a, V: Revision> Objects<'_, 'a, V> {
    /// The directive that makes the entries for a role.
    pub(in crate::analysis::silent::api) fn directive_for(&self, role: &str) -> Option<&str> {
        self.settings.iter().find_map(|settings| settings.directives_by_role.get(role)).map(String::as_str)
    }

    /// Where a page writes the entry that a reference names. For an extension's role, any directive may be that entry.
    pub(in crate::analysis::silent::api) fn named_entry(
        &self,
        reference: &ObjectReference<'_>,
    ) -> Option<Occurrence<'a>> {
        let entries = self.named_entries.get_or_init(|| self.read_named_entries()).get(reference.place.text())?;
        let entry = match reference.search {
            NameSearch::ByExtension => only(entries.iter()),
            _ => {
                let wanted = self.directive_for(reference.role?)?;
                entries.iter().find(|(directive, _)| *directive == wanted)
            }
        };
        entry.map(|(_, place)| place.clone())
    }

    pub(super) fn lists_named_entry(&self, reference: &ObjectReference<'_>) -> Linked {
        let directive = reference.role.and_then(|role| self.directive_for(role)).unwrap_or_default();
        let is_listed = self.listed_by_directive.contains(&(directive, reference.place.text()));
        if is_listed { Linked::Yes } else { Linked::No }
    }

    fn read_named_entries(&self) -> NamedEntries<'a> {
        let opening = regex!(
            r"(?mR)^[ \t]*(?:\.\. +|[`:]{3,}\{)(?:std:)?(?<directive>[\w-]+(?::[\w-]+)?)(?:::|\}) +(?<name>\S(?:.*\S)?)"
        );
        let mut entries = NamedEntries::new();
        for &source in &self.pages {
            for found in opening.captures_iter(source.text()) {
                let Some(name) = found.name("name") else { continue };
                let place = Occurrence { source, span: name.range() };
                entries.entry(name.as_str()).or_default().push((group(&found, "directive"), place));
            }
        }
        entries
    }
}
