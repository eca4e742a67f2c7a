//! The addresses that the change takes off the main site.

use std::collections::HashMap;

use super::change::Change;
use super::destination::{Answer, Destination, MAIN_SITE};
use super::doubts::Doubts;
use super::successor::Successors;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::finding::{Removed, RemovedKind};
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

/// Gives each page that moved the redirect to paste, where the site's generator is known.
fn add_redirects(change: Change<'_, '_>, old_pages: &[Output], removed: &mut [Removed]) {
    fn by_address(pages: &[Output]) -> HashMap<&str, &Output> {
        pages.iter().map(|page| (&*page.address, page)).collect()
    }
    let Some(project) = change.head.answerer.project(MAIN_SITE) else { return };
    let (old, new) = (by_address(old_pages), by_address(&project.pages));
    for removed in removed.iter_mut().filter(|removed| removed.kind == RemovedKind::Page) {
        let pages = old.get(&*removed.target).zip(removed.moved_to.as_deref().and_then(|address| new.get(address)));
        removed.redirect = pages.map(|(old, new)| project.conventions.redirect(old, new));
    }
}
