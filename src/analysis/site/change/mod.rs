//! What two built sites show about a change: which links were broken before, what moved, and what was removed.

mod cause;
mod matching;
mod moves;
mod removed;
mod sides;
mod unfinished;

use self::matching::{Matched, Matches};
use self::moves::Moves;
pub(crate) use self::sides::BuiltSites;
pub(crate) use self::unfinished::{without_pages, without_text};
use super::broken::{BrokenLink, LinkFault};
use super::place::{LinkSpot, route};
use crate::analysis::model::address::{Address, Addresses, Existence, Missing};
use crate::analysis::model::finding::{Cause, Removed};

pub(crate) struct SiteChange<'a> {
    sites: BuiltSites<'a>,
    moves: Moves<'a>,
    /// How the head's broken links relate to the base's, and the reverse.
    pub(crate) of_head: Matches<'a>,
    pub(crate) of_base: Matches<'a>,
}

impl<'a> SiteChange<'a> {
    pub(crate) fn new(sites: BuiltSites<'a>) -> Self {
        let moves = Moves::new(sites);
        let to_base = &|file| moves.page_in_base(file);
        let to_head = &|file| moves.file_in_head(file).unwrap_or(file);
        let base = Matched { site: sites.base, to_head };
        let head = Matched { site: sites.head, to_head: &|file| file };
        let (of_head, of_base) = (Matches::new(&head, &base, to_base), Matches::new(&base, &head, to_head));
        Self { sites, moves, of_head, of_base }
    }

    /// A note, if the head lacks pages in a way that suggests that its build died.
    pub(crate) fn unexplained_loss(&self) -> Option<String> {
        unfinished::missing_pages(self.sites, &self.moves)
    }

    pub(crate) fn removed(&self) -> Vec<Removed> {
        removed::removed(self.sites, &self.moves)
    }

    /// The base's file for a page of the head.
    pub(crate) fn page_in_base(&self, page: &'a str) -> &'a str {
        self.moves.page_in_base(page)
    }

    /// The head's address for what an address led to in the base.
    pub(crate) fn successor(&self, address: &Address) -> Option<Address> {
        self.moves.address_in_head(address)
    }

    /// The address at which the base has the target of a broken link of the head.
    pub(crate) fn target_in_base(&self, link: &BrokenLink<'a>) -> Option<Address> {
        if link.fault == LinkFault::AboveRoot {
            return None;
        }
        let exists = |address: &Address| self.sites.base.served.has(address) == Existence::Yes;
        if exists(&link.target) {
            return Some(link.target.clone());
        }
        // A generator makes a link follow its page to a new address.
        let file = self.page_in_base(self.sites.head.file_at(&link.target)?);
        Some(Address::new(file, link.target.anchor.as_deref())).filter(exists)
    }

    /// Whether the same page has a link of the same spelling in the base. `None` if the base lacks the page.
    pub(crate) fn has_same_href_in_base(&self, link: &BrokenLink<'a>) -> Option<bool> {
        let page = self.sites.base.served.site.page(self.page_in_base(link.page))?;
        Some(page.links().any(|href| href == link.href))
    }

    /// Where the same link led in the base, if it worked there because its page had another address.
    pub(crate) fn target_from_old_page(&self, link: &BrokenLink<'a>) -> Option<Address> {
        let target = self.sites.base.served.working_target(self.page_in_base(link.page), link.href)?;
        self.has_same_href_in_base(link)?.then_some(target)
    }

    /// Where the link led in the base, if the generator rewrote it there.
    /// A generator rewrites `setup.md` while that file exists, and passes the text on once the file is gone.
    pub(crate) fn target_as_rewritten(&self, link: &BrokenLink<'a>, spot: &LinkSpot<'a>) -> Option<Address> {
        let (base, page) = (self.sites.base, self.page_in_base(link.page));
        let name = route::parts(&link.target.page).pop();
        let hrefs = base.served.site.page(page)?.links();
        hrefs.filter(|href| route::parts(route::split(href).0).pop() == name).find_map(|href| {
            let target = base.served.working_target(page, href)?;
            base.spellings(page, href, &target).fit(spot)?;
            Some(target)
        })
    }

    /// What took the page or the anchor at an address of the base away.
    pub(crate) fn cause(&self, address: &Address, missing: Missing) -> Option<Cause> {
        let arrival = self.sites.base.served.follow(address);
        let file = arrival.file?;
        if let (Missing::Anchor, Some(id)) = (missing, &arrival.address.anchor) {
            return cause::of_anchor(self.sites, file, id, self.successor(address).as_ref());
        }
        cause::of_file(self.sites, file, self.moves.file_in_head(file).filter(|new| *new != file))
    }

    /// What gave a page of the head its new address, if it has one.
    pub(crate) fn cause_of_move(&self, page: &'a str) -> Option<Cause> {
        let old = self.page_in_base(page);
        if old == page {
            return None;
        }
        cause::of_file(self.sites, old, Some(page))
    }
}
