//! What is worth a request to a preview, for a caller that does not have the whole site.

use std::collections::BTreeSet;

use super::affected::Affected;
use super::object_reference::ObjectReference;
use super::objects::{Linked, Objects};
use super::references;
use crate::analysis::model::lines::Head;
use crate::analysis::silent::dialects::{Dialects, SideWithSite};
use crate::analysis::site::Site;
use crate::analysis::text::paths;

pub(in crate::analysis::silent) fn has_references_to_judge(dialects: &Dialects<'_, Head>) -> bool {
    let Some(head) = Objects::unchecked(dialects, None) else { return false };
    let affected = Affected::by(dialects.tree.patch());
    !references::all(&head, &|it| affected.includes(dialects.tree, it)).is_empty()
        || !references::written_by_change(&head).is_empty()
}

/// A role that the inventory does not resolve may still be a link, by an extension or into another project's docs.
pub(in crate::analysis::silent) fn pages_with_new_roles((dialects, site): SideWithSite<'_, '_, Head>) -> Vec<String> {
    let Some((head, site)) = Objects::unchecked(dialects, site).zip(site) else { return Vec::new() };
    let mut written = references::written_by_change(&head);
    written.retain(|reference| head.linked(reference) != Linked::Yes);
    let pages: BTreeSet<_> = written.iter().filter_map(|reference| page_showing(reference, site)).collect();
    pages.into_iter().map(String::from).collect()
}

fn page_showing<'s>(reference: &ObjectReference<'_>, site: &'s Site) -> Option<&'s str> {
    let mut entries = site.inventory().iter();
    let entry = match &reference.owner {
        Some(owner) => entries.find(|entry| entry.name == *owner && entry.role.starts_with("py:")),
        None => {
            let document = paths::without_extension(reference.place.source.path);
            let pages = entries.filter(|entry| entry.role == "std:doc" && paths::ends_with(document, &entry.name));
            pages.max_by_key(|entry| entry.name.len())
        }
    };
    entry.map(|entry| entry.address.page.as_str())
}
