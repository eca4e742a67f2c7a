//! The addresses that the change takes off the main site.

use std::collections::HashMap;

use super::change::Change;
use super::destination::{Answer, Destination, MAIN_SITE};
use super::doubts::Doubts;
use super::successor::Successors;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::finding::{AddedText, Excerpt, Layout, Redirect, Removed, RemovedKind};
use crate::analysis::model::lines::Head;
use crate::analysis::repo::Tree;
use crate::analysis::settings::Insertion;
use crate::analysis::site::lookup::Lookup;
use crate::analysis::tool::addresses::Output;

/// Two built sites show pages, anchors and names. The sources show only pages.
pub(super) fn removed<'a>(
    change: Change<'_, 'a>,
    successors: &Successors<'_, 'a>,
    doubts: &Doubts<'_, 'a>,
) -> Vec<Removed> {
    let pages = change.base.answerer.project(MAIN_SITE).map_or(&[][..], |project| &project.pages);
    let mut removed = match change.sites {
        Some(sites) => sites.removed(),
        None => pages.iter().filter_map(|page| removed_page(change, successors, doubts, page)).collect(),
    };
    // The sources know that a heading was reworded even where the text below it changed too.
    for entry in removed.iter_mut().filter(|entry| entry.kind == RemovedKind::Anchor && entry.moved_to.is_none()) {
        let old = Destination::Site(MAIN_SITE, Address::from_root(&entry.target));
        let new = successors.of(&old).filter(|new| change.head.answerer.ask(new) == Answer::Works);
        entry.moved_to = new.and_then(|new| Some(new.address()?.to_string()));
    }
    add_redirects(change, pages, &mut removed);
    removed
}

fn removed_page<'a>(
    change: Change<'_, 'a>,
    successors: &Successors<'_, 'a>,
    doubts: &Doubts<'_, 'a>,
    page: &Output,
) -> Option<Removed> {
    let (head, address) = (&change.head.answerer, Address::new(&*page.address, None));
    let destination = Destination::Site(MAIN_SITE, address.clone());
    if !head.tree.is_whole()
        || head.lookup(&destination).missing() != Some(Missing::Page)
        || head.ask(&destination) == Answer::Works
        || doubts.about_removal(&destination, Missing::Page, Lookup::file(&page.source).target()?).is_some()
    {
        return None;
    }
    let moved_to = successors.of(&destination).and_then(|new| Some(new.address()?.to_string()));
    Some(Removed { kind: RemovedKind::Page, target: address.to_string(), moved_to, redirect: None })
}

/// Gives each page that moved a redirect: for the list that the project already keeps, or else for its generator.
fn add_redirects(change: Change<'_, '_>, old_pages: &[Output], removed: &mut [Removed]) {
    fn by_address(pages: &[Output]) -> HashMap<&str, &Output> {
        pages.iter().map(|page| (&*page.address, page)).collect()
    }
    let head = &change.head.answerer;
    let Some(site) = head.sites.get(MAIN_SITE) else { return };
    let project = site.project.as_ref();
    let host = head.built.map_or(&site.host, |built| &built.served.rules);
    let (old, new) = (by_address(old_pages), by_address(project.map_or(&[], |project| &project.pages)));
    for removed in removed.iter_mut().filter(|removed| removed.kind == RemovedKind::Page) {
        let Some(moved_to) = removed.moved_to.as_deref() else { continue };
        let by_generator = || {
            let (conventions, old, new) = (&project?.conventions, old.get(&*removed.target)?, new.get(moved_to)?);
            Some((conventions.redirect(old, new), conventions.insert_redirect(old, new, head.tree)))
        };
        let by_host = || host.new_rule(&removed.target, moved_to, head.tree);
        let has_own_list = project.is_some_and(|project| !project.redirects.is_empty());
        let found = if has_own_list { by_generator().or_else(by_host) } else { by_host().or_else(by_generator) };
        removed.redirect = found.map(|(redirect, insertion)| Redirect {
            edit: insertion.and_then(|it| added_text(it, head.tree)),
            ..redirect
        });
    }
}

fn added_text(Insertion { path, offset, text }: Insertion, tree: &Tree<'_, Head>) -> Option<AddedText> {
    let source = tree.source(&path).filter(|source| !source.is_fragment())?;
    let excerpt = Excerpt { layout: Layout::Free, ..source.excerpt(&(offset..offset))? };
    Some(AddedText { line: source.line_of(offset), path, excerpt, text })
}
