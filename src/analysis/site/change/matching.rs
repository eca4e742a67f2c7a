//! Matches the broken links of two sites page by page. This needs no sources.

use foldhash::{HashMap, HashSet};

use crate::analysis::model::address::Address;
use crate::analysis::repo::Revision;
use crate::analysis::site::broken::{BrokenLink, LinkFault};
use crate::analysis::site::built::BuiltSite;
use crate::analysis::site::place::route;

/// Gives the name that a file of one site has in another.
pub(super) type Renaming<'r, 'a> = &'r dyn Fn(&'a str) -> &'a str;

/// How the broken links of one site relate to those of the other site.
pub(crate) struct Matches<'a> {
    /// For each broken link, whether the same page has at least as many equal links in the other site.
    on_same_page: Vec<bool>,
    other_hrefs: HashSet<&'a str>,
    other_targets: HashSet<&'a Address>,
}

/// One of the two sites, with the way from its files to the head's.
pub(super) struct Matched<'r, 'a, V> {
    pub(super) site: &'a BuiltSite<'a, V>,
    pub(super) to_head: Renaming<'r, 'a>,
}

impl<'a> Matches<'a> {
    /// `to_other` gives the other site's file for a page of this site.
    pub(super) fn new<V: Revision, O: Revision>(
        this: &Matched<'_, 'a, V>,
        other: &Matched<'_, 'a, O>,
        to_other: Renaming<'_, 'a>,
    ) -> Self {
        let mut on_same_page = Vec::new();
        for links in this.site.broken.chunk_by(|a, b| a.page == b.page) {
            let others = other.site.broken_on(to_other(links[0].page));
            if links.iter().all(|link| has_twin(link, others)) {
                on_same_page.extend(links.iter().map(|_| true));
                continue;
            }
            let mut surplus: HashMap<_, isize> = HashMap::default();
            for link in links {
                *surplus.entry(this.target_in_head(link)).or_default() += link.count.cast_signed();
            }
            for link in others {
                *surplus.entry(other.target_in_head(link)).or_default() -= link.count.cast_signed();
            }
            on_same_page
                .extend(links.iter().map(|link| has_twin(link, others) || surplus[&this.target_in_head(link)] <= 0));
        }
        Self {
            on_same_page,
            other_hrefs: other.site.broken.iter().map(|link| link.href).collect(),
            other_targets: other.site.broken.iter().map(|link| &link.target).collect(),
        }
    }

    /// `position` counts in [`BuiltSite::broken`].
    pub(crate) fn is_on_same_page(&self, position: usize) -> bool {
        self.on_same_page.get(position).copied().unwrap_or(false)
    }

    /// Whether any page of the other site has a broken link with the same spelling or the same target.
    pub(crate) fn is_on_any_page(&self, link: &BrokenLink<'_>) -> bool {
        self.other_targets.contains(&link.target) || self.other_hrefs.contains(link.href)
    }
}

impl<'a, V: Revision> Matched<'_, 'a, V> {
    /// A link's target in one spelling, under the address that its page has in the head.
    fn target_in_head(&self, link: &BrokenLink<'a>) -> (Vec<String>, Option<String>, bool) {
        let file = self.site.file_at(&link.target).map(self.to_head);
        let page = route::parts(file.unwrap_or(&link.target.page));
        (page, link.target.anchor.clone(), link.fault == LinkFault::NoAnchor)
    }
}

/// Whether the other site has the same broken link. A missing anchor and a missing page count as different faults.
fn has_twin(link: &BrokenLink<'_>, others: &[BrokenLink<'_>]) -> bool {
    let twin = others.binary_search_by_key(&link.href, |other| other.href).ok().and_then(|at| others.get(at));
    twin.is_some_and(|twin| twin.count >= link.count && twin.fault == link.fault)
}
