//! The pages that the change takes off the site, as far as the sources show them.

use std::collections::HashMap;

use super::advice::Adviser;
use super::destination::Destination;
use super::doubts::Doubts;
use super::resolver::Resolver;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::finding::{Removed, RemovedKind};
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::site::lookup::Lookup;
use crate::analysis::tool::addresses::Output;

pub(super) fn pages<'a>(
    base: &Resolver<'a, MergeBase>,
    head: &Resolver<'a, Head>,
    adviser: &Adviser<'_, 'a>,
) -> Vec<Removed> {
    let doubts = Doubts::new(head);
    let removed = |page: &Output| {
        let address = Address::new(&*page.address, None);
        let destination = Destination::Site(0, address.clone());
        head.lookup(&destination).missing().filter(|missing| *missing == Missing::Page)?;
        let is_certain = doubts.about_removal(0, &address, Lookup::file(&page.source).target()?).is_none();
        (is_certain && !head.status(&destination).works()).then(|| Removed {
            kind: RemovedKind::Page,
            target: address.to_string(),
            moved_to: adviser.moved_to(&destination).map(|new| new.to_string()),
            redirect: None,
        })
    };
    base.main_site().pages().iter().filter_map(removed).collect()
}

/// Gives each page that moved the redirect to paste, where the site's tool is known.
pub(super) fn add_redirects(base: &Resolver<'_, MergeBase>, head: &Resolver<'_, Head>, removed: &mut [Removed]) {
    fn by_address(pages: &[Output]) -> HashMap<&str, &Output> {
        pages.iter().map(|page| (&*page.address, page)).collect()
    }
    let Some(project) = &head.main_site().project else { return };
    let (old, new) = (by_address(base.main_site().pages()), by_address(&project.pages));
    for removed in removed.iter_mut().filter(|removed| removed.kind == RemovedKind::Page) {
        let pages = old.get(&*removed.target).zip(removed.moved_to.as_deref().and_then(|address| new.get(address)));
        removed.redirect = pages.map(|(old, new)| project.conventions.redirect(old, new));
    }
}
