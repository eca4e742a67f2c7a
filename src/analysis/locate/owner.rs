//! Finds a warning's owner: the object whose documentation holds the reference.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::placed::Placed;
use crate::analysis::language::Definition;
use crate::analysis::model::lines::Line;
use crate::analysis::normalize::Entry;
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::name::{Name, NameFit};

/// At most this many definitions with the owner's name are tried. Overloads share a name, as do a property's getter and
/// setter.
const MAX_NAMESAKES: usize = 16;
/// More members than this are not searched for each of a class's warnings.
const MAX_MEMBERS: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub(super) source: &'a SourceFile<'a>,
    /// The owner's position among the file's definitions. `None` if the owner is the file's module.
    position: Option<usize>,
}

/// The candidates for each owner, the likeliest first. The key is its name and the file that the tool names.
#[derive(Default)]
pub(super) struct Owners<'a>(HashMap<(&'a str, Option<&'a str>), Vec<Owner<'a>>>);

impl<'a> Owners<'a> {
    /// Looks in the file that the tool names, and then, for an inherited or re-exported object, in all the others.
    pub(super) fn find<V: Revision>(entries: impl Iterator<Item = &'a Entry<'a>>, tree: &'a Tree<'a, V>) -> Self {
        let mut owners = HashMap::new();
        let mut extensions = HashSet::new();
        for entry in entries {
            // The route `/docs/fire` names a page, and not the function `fire`.
            let Some(name) = entry.warning.origin.owner.as_deref().filter(|name| !name.starts_with('/')) else {
                continue;
            };
            let file = entry.file.as_deref();
            extensions.extend(entry.tool().sources);
            owners
                .entry((name, file))
                .or_insert_with(|| likeliest(&Name::object(name), file.and_then(|file| tree.source(file)), false));
        }
        // A member's class comes first, since its name is rarer than the member's own.
        let spellings =
            |name: &str| Name::object(name).parents().take(1).chain([Name::object(name)]).collect::<Vec<_>>();
        let missing = owners.iter().filter(|(_, found)| found.is_empty()).flat_map(|((name, _), _)| spellings(name));
        let holders = tree.holders(tree.with_extensions(&Vec::from_iter(extensions)), missing);
        for ((name, _), found) in owners.iter_mut().filter(|(_, found)| found.is_empty()) {
            let mut tried =
                spellings(name).into_iter().map(|it| likeliest(&Name::object(name), holders.of(&[it]), true));
            *found = tried.find(|found| !found.is_empty()).unwrap_or_default();
        }
        Self(owners)
    }

    pub(super) fn of(&self, entry: &'a Entry<'a>) -> &[Owner<'a>] {
        let name = entry.warning.origin.owner.as_deref();
        name.and_then(|name| self.0.get(&(name, entry.file.as_deref()))).map_or(&[], Vec::as_slice)
    }

    /// Turns the line that the tool printed into a line of the owner's file. That line is used unless the reference is
    /// found.
    pub(super) fn place<V: Revision>(&self, placed: &mut Placed<'a, V>, tree: &'a Tree<'a, V>) {
        let (entry, origin) = (placed.entry, &placed.entry.warning.origin);
        if let Some(owner) = self.of(entry).first() {
            let is_signature = entry.reference().is_some() && owner.may_be_in_signature(entry);
            let offset = if is_signature { owner.signature().start } else { owner.paragraph(entry).start };
            (placed.path, placed.line) = (Some(owner.source.path), Some(Line::new(owner.source.line_of(offset))));
        } else if let Some(name) = &origin.owner {
            placed.lacks_owner = tree.is_whole();
            // A line of an inherited member's documentation means nothing in the subclass's file.
            let class = if origin.line_in_owner { Name::object(name).parents().next() } else { None };
            let source = placed.path.and_then(|path| tree.source(path));
            let class = class.and_then(|class| likeliest(&class, source, false).first().copied());
            let printed = if placed.path.is_none() && placed.lacks_owner { None } else { placed.line };
            placed.line = class.map(|class| Line::new(class.source.line_of(class.signature().start))).or(printed);
        }
    }
}

impl<'a> Owner<'a> {
    /// A module's documentation is what stands before its first object.
    pub(super) fn docs(&self) -> Range<usize> {
        let first_object = || self.source.definitions().iter().find(|it| !it.signature.is_empty());
        let of_module = || 0..first_object().map_or(self.source.text().len(), |first| first.extent().start);
        self.definition().map_or_else(of_module, |definition| definition.docs.clone())
    }

    pub(super) fn signature(&self) -> Range<usize> {
        self.definition().map_or(0..0, |definition| definition.signature.clone())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &'a Definition> {
        let prefix = self.definition().map(|class| format!("{}.", class.name));
        let later =
            self.position.and_then(|position| self.source.definitions().get(position + 1..)).unwrap_or_default();
        let objects = later.iter().take(MAX_MEMBERS).filter(|later| !later.signature.is_empty());
        objects.take_while(move |later| prefix.as_ref().is_some_and(|prefix| later.name.starts_with(prefix)))
    }

    /// The documentation of the other names that the owner's file gives it, which a tool reports as the owner's own.
    pub(super) fn docs_of_aliases(&self) -> Vec<Range<usize>> {
        let uses = self.definition().map(|own| self.source.occurrences(&own.name, true)).unwrap_or_default();
        let aliases = uses.into_iter().take(MAX_MEMBERS).filter_map(|span| self.source.alias_around(span.start));
        aliases.map(|alias| alias.docs.clone()).collect()
    }

    /// A tool reports a type in a signature with no line, or with the first line of the documentation.
    pub(super) fn may_be_in_signature(&self, entry: &Entry<'_>) -> bool {
        entry.warning.origin.line.is_none_or(|line| line.get() == 1)
    }

    /// The bytes from the tool's line to the end of its paragraph, kept within the documentation.
    pub(super) fn paragraph(&self, entry: &Entry<'_>) -> Range<usize> {
        let (origin, docs) = (&entry.warning.origin, self.docs());
        let first = self.source.line_of(docs.start);
        let line = match origin.line.map(Line::get) {
            Some(line) if origin.line_in_owner => first.saturating_add(line.saturating_sub(1)),
            Some(line) if entry.file.as_deref() == Some(self.source.path) => line,
            _ => first,
        };
        let start = self.source.line(line).map_or(docs.end, |line| line.start).min(docs.end).max(docs.start);
        start..self.source.paragraph_end(start).min(docs.end)
    }

    fn definition(&self) -> Option<&'a Definition> {
        self.source.definitions().get(self.position?)
    }
}

/// The definitions that a name most likely means. The name may go through a re-export, so its module need not be the
/// file's. If the tool does not name the file, the name and the file must at least share a package.
fn likeliest<'a>(
    name: &Name,
    sources: impl IntoIterator<Item = &'a SourceFile<'a>>,
    needs_package: bool,
) -> Vec<Owner<'a>> {
    let mut found = Vec::new();
    for source in sources.into_iter().filter(|source| !source.is_fragment()) {
        let module = source.module().map(|module| Name::object(&module));
        let shared_packages = module.iter().flat_map(Name::parts).filter(|part| name.parts().contains(part)).count();
        if module.as_ref().is_some_and(|module| module.ends_with(name)) {
            found.push(((name.parts().len(), usize::MAX), Owner { source, position: None }));
        }
        for (local, position) in source.definitions_under(&name.key()) {
            let owner = Owner { source, position: Some(*position) };
            let names_package = module.is_some() && name.parts().len() > local.parts().len() + 1;
            let is_foreign = needs_package && names_package && shared_packages == 0;
            if local.fit(name).is_some_and(|fit| fit <= NameFit::Tail) && !is_foreign && !owner.signature().is_empty() {
                found.push(((local.shared_tail(name), shared_packages), owner));
            }
        }
    }
    found.sort_by_key(|(agreement, _)| Reverse(*agreement));
    found.into_iter().take(MAX_NAMESAKES).map(|(_, owner)| owner).collect()
}
