//! The references to API objects in a project's pages, and in the docstrings that its pages show.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::module_names::with_parents;
use super::object_reference::{NameSearch, ObjectReference};
use super::objects::Objects;
use super::rendering::{Rendering, displayed};
use crate::analysis::language::Noun;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::text::{group, regex};

/// `is_wanted` is asked before any file is parsed.
pub(super) fn all<'a, V: Revision>(
    objects: &Objects<'_, 'a, V>,
    is_wanted: &dyn Fn(&ObjectReference<'a>) -> bool,
) -> Vec<ObjectReference<'a>> {
    let files = objects.pages().iter().copied().chain(objects.code_files());
    let (wanted, others): (Vec<_>, Vec<_>) = files
        .flat_map(|source| written_in(source, objects))
        .partition(|reference| is_wanted(reference) && !objects.is_excused(&reference.name));
    let (mut references, mut without_owner) = (Vec::new(), Vec::new());
    for mut reference in wanted {
        let (source, start) = (reference.place.source, reference.place.span.start);
        reference.rendering = objects.rendering_of(&reference);
        let is_unknown_role = reference.search == NameSearch::ByExtension && reference.rendering.copies == 0;
        // The language's own scanner knows which text is a sample.
        if is_unknown_role || source.mention_around(start).is_none() {
            continue;
        }
        if find_scopes(&mut reference, objects) {
            references.push(reference);
        } else if reference.rendering.copies > 0 {
            without_owner.push(reference);
        }
    }
    let is_shown = which_are_shown(&without_owner, references.iter().chain(&others));
    references.extend(without_owner.into_iter().zip(is_shown).filter_map(|(it, is_shown)| is_shown.then_some(it)));
    references
}

/// The references that the change writes, with the roles that only a built page can tell from other markup.
pub(super) fn written_by_change<'a, V: Revision>(objects: &Objects<'_, 'a, V>) -> Vec<ObjectReference<'a>> {
    let files = objects.pages().iter().copied().chain(objects.code_files());
    let changed = files.filter(|source| objects.tree.change(source.path).is_some());
    let mut references: Vec<_> = changed.flat_map(|source| written_in(source, objects)).collect();
    references.retain_mut(|it| it.role.is_some() && it.place.is_touched(objects.tree) && find_scopes(it, objects));
    references
}

/// Fills in the reference's scopes and owner. `false` for a text in the code that is no docstring of a listed object.
fn find_scopes<'a, V: Revision>(reference: &mut ObjectReference<'a>, objects: &Objects<'_, 'a, V>) -> bool {
    let (source, start) = (reference.place.source, reference.place.span.start);
    if source.is_code() {
        let Some((owner, scopes)) = objects.docstring_around(source, start) else { return false };
        (reference.owner, reference.scopes) = (Some(owner), scopes);
        return true;
    }
    reference.scopes = scopes_in_page(source, start);
    if source.current_module(start).is_none() {
        reference.scopes.extend(objects.outer_modules(source.path).map(String::from));
    }
    true
}

/// The site may show a text from the code that is no docstring of a listed object, because the code hands that text on
/// as it runs. But the site may also show only another copy of the text. So the site must have room for every copy.
fn which_are_shown<'r, 'a: 'r>(
    candidates: &'r [ObjectReference<'a>],
    others: impl Iterator<Item = &'r ObjectReference<'a>>,
) -> Vec<bool> {
    let mut copies: HashMap<_, _> = candidates.iter().map(|it| (it.appearance(), 0)).collect();
    let texts: HashSet<_> = candidates.iter().map(|it| displayed(it.body)).collect();
    for reference in others.filter(|it| texts.contains(displayed(it.body))).chain(candidates) {
        copies.entry(reference.appearance()).and_modify(|count| *count += 1);
    }
    candidates
        .iter()
        .map(|it| copies.get(&it.appearance()).is_some_and(|count| *count <= it.rendering.copies))
        .collect()
}

fn written_in<'a, V: Revision>(source: &'a SourceFile<'a>, objects: &Objects<'_, 'a, V>) -> Vec<ObjectReference<'a>> {
    const MAX_ROLE_NAME: usize = 32;
    let quoted = regex!(r"``[^`]+``|`(?:[^`<\n]|\n[ \t]*[^\s`<])+(?:<[^`<>]+>)?`");
    let mut references = Vec::new();
    for found in quoted.find_iter(source.text()).filter(|found| !found.as_str().starts_with("``")) {
        let front_start = source.text().floor_char_boundary(found.start().saturating_sub(MAX_ROLE_NAME));
        let front = source.slice(front_start..found.start());
        let after = source.slice(found.end()..source.text().len());
        let written_role = role_before(front);
        let takes_default_role =
            objects.has_default_role() && front.ends_with([' ', '(']) && !after.starts_with(['_', ':']);
        let search = match written_role {
            Some(role) => search_for(role, objects),
            None => takes_default_role.then_some(NameSearch::InScopes),
        };
        let body = found.start() + 1..found.end() - 1;
        let Some((span, search)) = search.and_then(|search| target_in(source, body.clone(), search)) else { continue };
        references.push(ObjectReference {
            name: source.slice(span.clone()).replace("::", "."),
            place: Occurrence { source, span },
            markup: found.start() - written_role.map_or(0, |role| role.len() + "::".len())..found.end(),
            body: source.slice(body),
            search,
            scopes: Vec::new(),
            owner: None,
            role: written_role.and_then(|role| role.rsplit(':').next()),
            rendering: Rendering::default(),
        });
    }
    references
}

/// The role that a text ends with, such as `py:class`.
fn role_before(front: &str) -> Option<&str> {
    if !front.ends_with([':', '}']) {
        return None;
    }
    let role = regex!(r"(?:^|[^\w:`+])[:{](?<role>[a-z][\w-]*(?::[\w-]+)?)[:}]$");
    role.captures(front).map(|found| group(&found, "role"))
}

/// `None` for a role that makes no link, or whose misses the log reports in any case.
fn search_for<V: Revision>(written_role: &str, objects: &Objects<'_, '_, V>) -> Option<NameSearch> {
    let (domain, role) = written_role.split_once(':').unwrap_or(("", written_role));
    let names_code = regex!(
        r"(?x) ^(?: func | meth | class | attr | mod | exc | data | const | obj | type | deco
        | member | struct | enum | enumerator | union | macro | var )$"
    );
    match (domain, role) {
        ("", _) if names_code.is_match(role) && objects.has_other_default_language() => Some(NameSearch::OtherLanguage),
        ("" | "py", _) if names_code.is_match(role) => Some(NameSearch::InScopes),
        ("c" | "cpp" | "js", _) if names_code.is_match(role) => Some(NameSearch::OtherLanguage),
        ("" | "std", "ref" | "numref" | "doc" | "download" | "term" | "any" | "option" | "keyword") => None,
        ("" | "std", _) if objects.directive_for(role).is_some() => Some(NameSearch::Exactly),
        ("", "issue" | "pr" | "pull" | "user" | "commit" | "pep" | "rfc" | "math" | "code" | "file" | "samp") => None,
        _ => Some(NameSearch::ByExtension),
    }
}

/// The name in `title <~.name()>`. A dot in front of a Python name widens the search.
fn target_in(source: &SourceFile<'_>, body: Range<usize>, search: NameSearch) -> Option<(Range<usize>, NameSearch)> {
    let target = match search {
        NameSearch::Exactly | NameSearch::ByExtension => regex!(r"^(?:[^!][^<]*<)?~?(?<name>[^!<>\s][^<>\n]*)>?$"),
        _ => regex!(r"(?s)^(?:[^!][^<]*<)?~?(?<dot>\.)?(?<name>[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)(?:\(\))?>?$"),
    };
    let found = target.captures(source.slice(body.clone()))?;
    let name = found.name("name")?;
    let is_widened = search == NameSearch::InScopes && found.name("dot").is_some();
    Some((body.start + name.start()..body.start + name.end(), if is_widened { NameSearch::Everywhere } else { search }))
}

fn scopes_in_page(source: &SourceFile<'_>, offset: usize) -> Vec<String> {
    let mut scopes = Vec::from_iter(source.current_module(offset).map(|module| module.name.clone()));
    if let Some(entry) = source.entry_around(offset).filter(|entry| entry.noun == Noun::Entry) {
        scopes.extend(with_parents(&entry.name).map(String::from));
    }
    scopes
}
