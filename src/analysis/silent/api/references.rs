//! The references to API objects in a project's pages, and in the docstrings that its pages show.

use std::ops::Range;

use super::object_reference::{NameSearch, ObjectReference};
use super::objects::Objects;
use super::python::with_parents;
use crate::analysis::language::Noun;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::text::{group, regex};

/// `is_wanted` gets the file's path and the name, before any file is parsed.
pub(super) fn all<'a, V: Revision>(
    objects: &Objects<'_, 'a, V>,
    is_wanted: &dyn Fn(&str, &str) -> bool,
) -> Vec<ObjectReference<'a>> {
    let mut references = Vec::new();
    for source in objects.pages().iter().copied().chain(objects.code_files()) {
        for mut reference in written_in(source, objects.has_default_role()) {
            let start = reference.place.span.start;
            let is_judged = is_wanted(source.path, &reference.name) && !objects.is_excused(&reference.name);
            // The language's own scanner knows which text is a sample.
            if !is_judged || source.mention_around(start).is_none() {
                continue;
            }
            if !source.is_code() {
                reference.scopes = scopes_in_page(source, start);
                if source.current_module(start).is_none() {
                    reference.scopes.extend(objects.outer_modules(source.path).map(String::from));
                }
            } else if let Some((owner, scopes)) = objects.docstring_around(source, start) {
                (reference.owner, reference.scopes) = (Some(owner), scopes);
            } else {
                continue;
            }
            references.push(reference);
        }
    }
    references
}

fn written_in<'a>(source: &'a SourceFile<'a>, has_default_role: bool) -> Vec<ObjectReference<'a>> {
    let quoted = regex!(r"``[^`]+``|`(?:[^`<\n]|\n[ \t]*[^\s`<])+(?:<[^`<>]+>)?`");
    let mut references = Vec::new();
    for found in quoted.find_iter(source.text()).filter(|found| !found.as_str().starts_with("``")) {
        let front = source.slice(source.text().floor_char_boundary(found.start().saturating_sub(24))..found.start());
        let after = source.slice(found.end()..source.text().len());
        let (domain, role) = role_before(front).unzip();
        let takes_default_role = has_default_role && front.ends_with([' ', '(']) && !after.starts_with(['_', ':']);
        if role.is_none() && !takes_default_role {
            continue;
        }
        let Some((span, has_dot)) = target_in(source, found.start() + 1..found.end() - 1) else { continue };
        let search = match domain {
            Some("c" | "cpp" | "js") => NameSearch::OtherLanguage,
            _ if has_dot => NameSearch::Everywhere,
            _ => NameSearch::InScopes,
        };
        references.push(ObjectReference {
            name: source.slice(span.clone()).replace("::", "."),
            place: Occurrence { source, span },
            search,
            scopes: Vec::new(),
            owner: None,
            role,
        });
    }
    references
}

/// The domain and the name of the role for objects that a text ends with. The default domain is empty.
fn role_before(front: &str) -> Option<(&str, &str)> {
    if !front.ends_with([':', '}']) {
        return None;
    }
    let role = regex!(
        r"(?x) (?:^|[^\w:`+]) [:{] (?:(?<domain>py|c|cpp|js):)?
        (?<role> func | meth | class | attr | mod | exc | data | const | obj | type | deco
        | member | struct | enum | enumerator | union | macro | var ) [:}] $"
    );
    role.captures(front).map(|found| (group(&found, "domain"), group(&found, "role")))
}

/// The name in `title <~.name()>`, and whether a dot leads it.
fn target_in(source: &SourceFile<'_>, body: Range<usize>) -> Option<(Range<usize>, bool)> {
    let target =
        regex!(r"(?s)^(?:[^!][^<]*<)?~?(?<dot>\.)?(?<name>[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)(?:\(\))?>?$");
    let found = target.captures(source.slice(body.clone()))?;
    let name = found.name("name")?;
    Some((body.start + name.start()..body.start + name.end(), found.name("dot").is_some()))
}

fn scopes_in_page(source: &SourceFile<'_>, offset: usize) -> Vec<String> {
    let mut scopes = Vec::from_iter(source.current_module(offset).map(|module| module.name.clone()));
    if let Some(entry) = source.entry_around(offset).filter(|entry| entry.noun == Noun::Entry) {
        scopes.extend(with_parents(&entry.name).map(String::from));
    }
    scopes
}
