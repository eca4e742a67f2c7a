//! Says what each broken link of the head was in the base, and which of the base's broken links are gone.

use std::collections::HashSet;

use super::change::Change;
use super::collect;
use super::destination::{Answer, Destination, MAIN_SITE};
use super::link::{Link, Mistake, RenderedLink};
use super::pairs::Pairs;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::site::change::SiteChange;
use crate::analysis::site::repository::address_from;
use crate::analysis::site::role::FileRole;

/// What a link that does not work in the head was in the base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Past {
    /// The link did not work in the base either, as far as anybody can tell.
    Broken,
    /// The base has what the link is meant for, at this destination.
    Worked(Destination),
    /// The change wrote the link. If the author edited a link that worked, this is where that link led.
    Written(Option<Destination>),
    /// Nothing in the change accounts for the link.
    Unexplained,
}

pub(super) struct History<'c, 'a> {
    change: Change<'c, 'a>,
    old: &'c [Link<'a>],
    new: &'c [Link<'a>],
    pairs: Pairs<'c, 'a>,
    /// The page and the target of each broken link of the base's site whose address the author has edited.
    edited: HashSet<(&'a str, &'a Address)>,
}

impl<'c, 'a> History<'c, 'a> {
    pub(super) fn new(change: Change<'c, 'a>, old: &'c [Link<'a>], new: &'c [Link<'a>]) -> Self {
        let mut history = Self { change, old, new, pairs: Pairs::new(change, old, new), edited: HashSet::new() };
        for (link, partner) in old.iter().zip(&history.pairs.new_selves) {
            if let Some((rendered, partner)) = link.rendered.as_ref().zip(*partner)
                && !history.has_same_address(link, &new[partner])
            {
                history.edited.insert((rendered.first.page, &rendered.first.target));
            }
        }
        history
    }

    /// Whether two links of a pair are meant for the same thing, although the author may have edited the address.
    fn has_same_address(&self, old: &Link<'a>, new: &Link<'a>) -> bool {
        if old.text() == new.text() || old.destination == new.destination && old.destination != Destination::Empty {
            return true;
        }
        let lacks_page = |link: &Link<'a>| link.answer == Answer::Dead(Missing::Page);
        if lacks_page(old) && lacks_page(new) && self.pairs.mass_edits.include(old.text(), new.text()) {
            return true;
        }
        // The author made the link follow its page, and the anchor was dead all along.
        let lacks_anchor = |link: &Link<'a>| link.answer.missing() == Some(Missing::Anchor);
        if !lacks_anchor(old) || !lacks_anchor(new) || old.destination.anchor() != new.destination.anchor() {
            return false;
        }
        let (base, head) = (&self.change.base.answerer, &self.change.head.answerer);
        let Some(old_file) = base.file_behind(&old.destination) else {
            return head.ask(&old.destination.with_anchor(None)) != Answer::Works;
        };
        !head.tree.has(&old_file) || head.file_behind(&new.destination) == Some(old_file)
    }

    /// `position` is that of a link of the head that does not work.
    pub(super) fn past(&self, position: usize) -> Past {
        let link = &self.new[position];
        let reread = self.reread_in_base(position);
        let old = self.pairs.old_selves[position].map(|old| &self.old[old]).or(reread.as_ref());
        let (same, edited) = match old {
            Some(old) if self.has_same_address(old, link) => (Some(old), None),
            old => (None, old),
        };
        let written =
            || Past::Written(edited.filter(|old| old.answer == Answer::Works).map(|it| it.destination.clone()));
        if let Some((rendered, sites)) = link.rendered.as_ref().zip(self.change.sites) {
            return match self.past_in_sites(link, rendered, sites, same).unwrap_or_else(written) {
                Past::Broken => {
                    same.and_then(|old| self.lost_outside_site(old, link)).map_or(Past::Broken, Past::Worked)
                }
                past => past,
            };
        }
        // A built page may show more of a link than its text does, so the head's destination is asked about too.
        let destinations = same.map(|old| &old.destination).into_iter();
        let mut destinations =
            destinations.chain((same.is_none() || link.rendered.is_some()).then_some(&link.destination));
        if let Some(lost) = destinations.find_map(|destination| self.lost(destination, link)) {
            return Past::Worked(lost);
        }
        if let Some(lost) = same.and_then(|old| self.lost_on_github(old, link)) {
            return Past::Worked(lost);
        }
        if let Some(lost) = same.and_then(|_| self.lost_by_setting(link)) {
            return Past::Worked(lost);
        }
        if same.is_none() && link.is_touched(self.change.head.answerer.tree) {
            return written();
        }
        // With no site of the base, nobody knows whether a link in a built page worked.
        if link.rendered.is_some() { Past::Unexplained } else { Past::Broken }
    }

    /// An edit nearby can turn a code sample into a link. The change did not write such a link.
    fn reread_in_base(&self, position: usize) -> Option<Link<'a>> {
        let (link, base) = (&self.new[position], self.change.base);
        if self.pairs.old_selves[position].is_some()
            || link.rendered.is_some()
            || link.is_touched(self.change.head.answerer.tree)
        {
            return None;
        }
        Some(collect::from_sources(base, base.reread(link.written.as_ref()?)))
    }

    /// `led_to`, if the base has there what `link` no longer finds.
    /// A link whose page goes has lost that page, even if its anchor was dead before.
    fn lost(&self, led_to: &Destination, link: &Link<'a>) -> Option<Destination> {
        let base = &self.change.base.answerer;
        // The target is still there, and a link with such a mistake never reached it.
        if link.mistake.is_some() && self.change.head.answerer.ask(&link.destination) == Answer::Works {
            return None;
        }
        let whole = match led_to {
            Destination::File(_) | Destination::Source(..) | Destination::Site(..) => led_to.clone(),
            Destination::AboveSite(..) | Destination::Unreached(_) | Destination::Misspelt(_) | Destination::Empty => {
                return None;
            }
        };
        let needed = if link.answer.missing()? == Missing::Page { whole.with_anchor(None) } else { whole.clone() };
        // Where the head's sources merely do not show the target, the base's sources must have shown it.
        let is_comparable = link.answer.is_dead() || base.lookup(&needed).target().is_some();
        (base.ask(&needed) == Answer::Works && is_comparable).then_some(whole)
    }

    /// A page's link may never have worked in the site, and yet have led to a file where GitHub shows that page.
    fn lost_on_github(&self, old: &Link<'a>, new: &Link<'a>) -> Option<Destination> {
        let file_of = |link: &Link<'a>| {
            let written = link.written.as_ref().filter(|it| it.syntax == Syntax::Markdown && !it.is_full_url())?;
            Some(Address::new(address_from(written.holder(), &written.url)?.page, None))
        };
        let (was, is) = (file_of(old)?, file_of(new)?);
        let is_lost = new.answer == Answer::Dead(Missing::Page)
            && self.change.base.answerer.tree.has(&was.page)
            && self.change.head.answerer.repository.lookup(&is).missing().is_some();
        is_lost.then_some(Destination::File(was))
    }

    /// A setting can stop the generator from turning a link to a source file into a link to that file's page.
    fn lost_by_setting(&self, link: &Link<'a>) -> Option<Destination> {
        let written = link.written.as_ref().filter(|_| link.mistake == Some(Mistake::SourceFile))?;
        let FileRole::Page(index) = written.role else { return None };
        let (before, after) =
            (self.change.base.answerer.conventions(index)?, self.change.head.answerer.conventions(index)?);
        let is_no_longer_resolved = before.reports_missing_page(written.syntax, &written.url)
            && !after.reports_missing_page(written.syntax, &written.url);
        let source =
            Destination::Source(index, Address::new(Address::in_repository(written.holder(), &written.url).page, None));
        (is_no_longer_resolved && self.change.base.answerer.ask(&source) == Answer::Works).then_some(source)
    }

    /// A file such as a README is read on GitHub, even if a site shows that file too, and with the link always dead.
    fn lost_outside_site(&self, old: &Link<'a>, new: &Link<'a>) -> Option<Destination> {
        let on_github = |link: &Link<'a>| {
            let written = link.written.as_ref().filter(|written| written.role == FileRole::OnGitHub)?;
            written.destination.clone().filter(|destination| matches!(destination, Destination::File(_)))
        };
        let (was, is) = (on_github(old)?, on_github(new)?);
        let is_lost =
            self.change.base.answerer.ask(&was) == Answer::Works && self.change.head.answerer.ask(&is).is_dead();
        is_lost.then_some(was)
    }

    /// The past of a link that the head's built site has broken. `None` if the change wrote the link.
    fn past_in_sites(
        &self,
        link: &Link<'a>,
        rendered: &RenderedLink<'a>,
        sites: &SiteChange<'a>,
        same: Option<&Link<'a>>,
    ) -> Option<Past> {
        let (tree, broken) = (self.change.head.answerer.tree, rendered.first);
        let is_touched = link.is_touched(tree);
        let in_site = |address| Past::Worked(Destination::Site(MAIN_SITE, address));

        let is_on_same_page = rendered.positions.iter().any(|&position| sites.of_head.is_on_same_page(position));
        let replaces_repaired =
            is_touched && same.is_none() && self.edited.contains(&(sites.page_in_base(broken.page), &broken.target));
        if is_on_same_page && !replaces_repaired {
            return Some(Past::Broken);
        }
        let was_broken =
            same.is_some_and(|old| old.rendered.is_some() && old.answer.missing() <= link.answer.missing());
        if was_broken && !is_touched {
            return Some(Past::Broken);
        }
        if let Some(address) = sites.target_in_base(broken).or_else(|| sites.target_from_old_page(broken)) {
            return Some(in_site(address));
        }
        if let Some(lost) = self.lost(&link.destination, link) {
            return Some(Past::Worked(lost));
        }
        if was_broken {
            return Some(Past::Broken);
        }
        // The same text leads elsewhere once its page has moved.
        let lost_by_old_self = || {
            let old = same.map(|old| &old.destination).filter(|old| old.site().is_some())?;
            self.lost(old, link).map(Past::Worked)
        };
        if is_touched {
            return lost_by_old_self();
        }
        // A file that GitHub showed has moved into the site, so its links are as new there as if just written.
        let worked_on_github = |old: &Link<'a>| old.role() == Some(FileRole::OnGitHub) && old.answer == Answer::Works;
        if same.is_some_and(|old| worked_on_github(old) && old.holder() != link.holder()) {
            return None;
        }
        if let Some(address) = rendered.spot.as_ref().and_then(|spot| sites.target_as_rewritten(broken, spot)) {
            return Some(in_site(address));
        }
        if sites.of_head.is_on_any_page(broken) {
            return Some(Past::Broken);
        }
        let may_be_written = tree.patch().is_none() && (link.place.is_some() || !tree.is_whole());
        lost_by_old_self().or((!may_be_written).then_some(Past::Unexplained))
    }

    /// Whether a broken link of the base works in the head, or is no longer there.
    pub(super) fn is_gone(&self, position: usize) -> bool {
        let link = &self.old[position];
        let new = self.pairs.new_selves[position].map(|new| &self.new[new]);
        match new {
            Some(new) if !self.has_same_address(link, new) => return true,
            Some(new) if new.answer != Answer::Works => return false,
            _ => {}
        }
        let Some((rendered, sites)) = link.rendered.as_ref().zip(self.change.sites) else { return true };
        if rendered.is_repeat || rendered.positions.iter().any(|&position| sites.of_base.is_on_same_page(position)) {
            return false;
        }
        link.is_touched(self.change.base.answerer.tree)
            || self.change.head.answerer.ask(&link.destination) == Answer::Works
            || !sites.of_base.is_on_any_page(rendered.first)
    }
}
