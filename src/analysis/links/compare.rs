//! Sorts the links into new, uncertain, fixed and unchanged.

use super::advice::Adviser;
use super::destination::{AddressStatus, Destination, ResolvedLink};
use super::doubts::{Doubts, NOT_SHOWN, UNKNOWN_TOOL};
use super::history::{self, Pair};
use super::message::describe;
use super::mistakes::{Mistake, Mistakes};
use super::outcome::Outcome;
use super::resolver::Resolver;
use crate::analysis::language::written::Markup;
use crate::analysis::model::address::{Address, Existence, Missing};
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::repo::Revision;
use crate::analysis::site::lookup::LinkTarget;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::regex;

#[derive(PartialEq)]
enum Judgement {
    New,
    Uncertain(String),
    Unchanged,
}

struct Rules<'v, 'a> {
    base: &'v Resolver<'a, MergeBase>,
    head: &'v Resolver<'a, Head>,
    doubts: Doubts<'v, 'a>,
}

pub(super) fn compare<'a>(
    base: &Resolver<'a, MergeBase>,
    head: &Resolver<'a, Head>,
    adviser: &Adviser<'_, 'a>,
) -> Outcome {
    let rules = Rules { base, head, doubts: Doubts::new(head) };
    let (old_mistakes, mistakes) = (Mistakes::new(base), Mistakes::new(head));
    let mut outcome = Outcome::default();
    for Pair { old, new } in history::pairs(base, head) {
        if new.iter().chain(&old).any(|link| rules.is_left_to_sites(link)) {
            continue;
        }
        let new = new.map(|link| (head.status(&link.destination), link));
        let Some((now, link)) = new.filter(|(now, _)| !now.works()) else {
            outcome.fixed.extend(old.and_then(|link| broken(base, &old_mistakes, &link)));
            continue;
        };
        let Some(missing) = now.missing() else { continue };
        let before = old.as_ref().map(|old| &old.destination);
        let led_to = before.unwrap_or(&link.destination);
        let (lost, mistake) = (lost_target(base, led_to, &now), mistakes.in_link(&link));
        let Some(judgement) = rules.judge(&link, before, &now, lost.as_ref(), mistake) else { continue };
        let mut finding = describe(&link, missing, mistake, now.is_broken());
        match &lost {
            _ if judgement == Judgement::Unchanged => {}
            Some(gone) => adviser.about_loss(&mut finding, &link, led_to, gone),
            None if mistake == Some(Mistake::Label) => drop(adviser.about_label(&mut finding, &link)),
            None => adviser.about_slip(&mut finding, &link),
        }
        match judgement {
            Judgement::New => outcome.new.push(finding),
            Judgement::Uncertain(reason) => outcome.uncertain.push(Finding { reason: Some(reason), ..finding }),
            Judgement::Unchanged => outcome.unchanged.push(finding),
        }
    }
    outcome
}

/// First what the change removed, then what it wrote and the sources do not show, then all else that it wrote.
pub(super) fn questions<'a>(base: &Resolver<'a, MergeBase>, head: &Resolver<'a, Head>) -> Vec<Address> {
    let question = |Pair { old, new }| {
        let destination = new?.destination;
        let Destination::Site(0, address) = &destination else { return None };
        let now = head.status(&destination);
        let is_lost = lost_target(base, old.as_ref().map_or(&destination, |old| &old.destination), &now).is_some();
        let is_asked = is_lost || old.is_none() && (now.works() || !is_other_version(address));
        is_asked.then(|| (!is_lost, now.works(), address.clone()))
    };
    let mut questions: Vec<_> = history::pairs(base, head).into_iter().filter_map(question).collect();
    questions.sort();
    questions.into_iter().map(|(.., address)| address).collect()
}

/// What the base's sources had at an address, if the link no longer finds it.
fn lost_target(base: &Resolver<'_, MergeBase>, led_to: &Destination, now: &AddressStatus) -> Option<LinkTarget> {
    let whole = base.lookup(led_to);
    let found = match now.sources.missing()? {
        Missing::Anchor => whole,
        // An anchor that a site's sources do not show may have been generated.
        Missing::Page if whole.missing().is_none() || matches!(led_to, Destination::Site(..)) => {
            base.lookup(&led_to.without_anchor())
        }
        Missing::Page => return None,
    };
    found.target().cloned()
}

/// The finding for a link that is certainly broken, whatever it was before.
pub(super) fn broken<V: Revision>(
    resolver: &Resolver<'_, V>,
    mistakes: &Mistakes<'_, '_, V>,
    link: &ResolvedLink<'_>,
) -> Option<Finding<V>> {
    let (status, mistake) = (resolver.status(&link.destination), mistakes.in_link(link));
    let missing = status.missing().filter(|_| mistake.is_some() || status.is_broken() && is_surely_resolved(link))?;
    Some(describe(link, missing, mistake, true))
}

/// Whether the link is surely read as it was resolved here. In a document, a path may be the address of an unknown tool.
fn is_surely_resolved(link: &ResolvedLink<'_>) -> bool {
    let is_path = matches!(link.destination, Destination::File(_)) && !link.is_full_url();
    match link.role {
        // A step of the build may write the page.
        _ if link.is_in_menu() => false,
        FileRole::Document => !is_path,
        // `[a link](url)` is for the author to fill in.
        FileRole::Form => !is_path || regex!(r"\.(?:md|rst|txt)(?:$|#)").is_match(&link.link.url),
        _ => true,
    }
}

impl Rules<'_, '_> {
    /// Two built sites show a page's relative links as they are. From the sources, where they start is a guess.
    fn is_left_to_sites(&self, link: &ResolvedLink<'_>) -> bool {
        let is_relative = link.destination != Destination::Empty && !link.is_full_url();
        let may_be_page = link.role == FileRole::Document && self.head.main_site().project.is_none();
        (link.role == FileRole::Page(0) || may_be_page || link.is_in_menu())
            && is_relative
            && self.base.built.is_some()
            && self.head.built.is_some()
    }

    /// For a link whose address is missing, or not shown.
    fn judge(
        &self,
        link: &ResolvedLink<'_>,
        before: Option<&Destination>,
        now: &AddressStatus,
        lost: Option<&LinkTarget>,
        mistake: Option<Mistake>,
    ) -> Option<Judgement> {
        let was = self.base.status(before.unwrap_or(&link.destination));
        let is_certain = now.is_broken() || mistake.is_some();
        let doubted = |doubt: Option<String>| {
            Some(doubt.or_else(|| self.doubts.about_holder(link)).map_or(Judgement::New, Judgement::Uncertain))
        };
        if was.certain == Existence::Yes && now.is_broken() {
            return doubted(self.doubts.about_document(link).or_else(|| self.doubts.about_menu(link)));
        }
        if let Some(gone) = lost.filter(|_| !was.is_broken()) {
            let Destination::Site(index, address) = &link.destination else {
                return doubted(self.doubts.about_document(link));
            };
            return doubted(self.doubts.about_removal(*index, address, gone).filter(|_| !is_certain));
        }
        if before.is_some() {
            return (is_certain && is_surely_resolved(link)).then_some(Judgement::Unchanged);
        }
        match (&link.destination, link.role) {
            (Destination::Site(_, address), _) if is_other_version(address) => None,
            (Destination::Site(index, _), _)
                if link.link.url.starts_with('/') && self.head.sites[*index].url.is_none() =>
            {
                None
            }
            (Destination::Site(..), _) => doubted((!is_certain).then(|| NOT_SHOWN.to_owned())),
            (Destination::AboveSite, _) => {
                doubted(Some("Another site on the same server may have this address.".into()))
            }
            (Destination::Empty, _) => doubted(None),
            _ if link.is_in_menu() => doubted(Some(NOT_SHOWN.to_owned())),
            (Destination::File(address), FileRole::Document) if !link.is_full_url() => {
                let names_source = Markup::of(&address.page).is_some() && !link.link.url.starts_with('/');
                let page = self.head.repository.headings(&address.page).zip(address.required_id());
                let has_other_ids = page.is_some_and(|(headings, id)| headings.may_have(id));
                doubted(Some(UNKNOWN_TOOL.to_owned())).filter(|_| names_source && !has_other_ids)
            }
            (Destination::File(_), _) if !is_surely_resolved(link) => None,
            (Destination::File(_), FileRole::Readme | FileRole::Form) => doubted(self.doubts.about_readme(link)),
            (Destination::File(_), _) => {
                doubted(Some("The base branch may have gained this since the change began.".into()))
            }
        }
    }
}

/// A site whose configured address leaves the version out has others below it: `en/stable/`, `v2.1/`.
fn is_other_version(address: &Address) -> bool {
    let version = regex!(
        r"^(?:projects/|page/|(?:[a-z]{2}(?:[-_][A-Za-z]+)?/)?(?:latest|stable|dev|main|master|next|v?[0-9][\w.]*)(?:/|$))"
    );
    version.is_match(&address.page)
}
