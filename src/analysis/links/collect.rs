//! Gathers one side's links from the sources, the built pages and the log, and merges those that stand in one place.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::destination::{Answer, Destination, MAIN_SITE};
use super::link::{Link, Logged, RenderedLink};
use super::resolver::{Resolver, WrittenLink};
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Missing;
use crate::analysis::model::finding::Finding;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::broken::{BrokenLink, LinkFault};
use crate::analysis::site::built::BuiltSite;
use crate::analysis::site::place::{LinkPlace, route};
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{paths, percent_decoded};

/// A log's finding whose bytes are not known is compared with this many links at most.
const MAX_CANDIDATES: usize = 2000;

/// The links of one side. Each place has one link, however many witnesses show that link.
pub(super) struct Collection<'a> {
    pub(super) links: Vec<Link<'a>>,
    /// The position of each link that has a place, by its file and its first byte.
    by_place: BTreeMap<(&'a str, usize), usize>,
    /// The positions of the links that have no place.
    unplaced: Vec<usize>,
}

impl<'a> Collection<'a> {
    pub(super) fn new<V: Revision>(
        resolver: &Resolver<'a, V>,
        written: Vec<WrittenLink<'a>>,
        rendered: Vec<LinkPlace<'a>>,
    ) -> Self {
        let mut collection = Self { links: Vec::new(), by_place: BTreeMap::new(), unplaced: Vec::new() };
        for link in written {
            collection.push(from_sources(resolver, link));
        }
        if let Some(site) = resolver.answerer.built {
            let suspects: Vec<_> =
                collection.positions_of(|link| link.answer.missing().is_some() || is_respelled(link));
            for place in rendered {
                collection.add_rendered(site, place, &suspects);
            }
        }
        collection
    }

    fn positions_of(&self, is_wanted: impl Fn(&Link<'a>) -> bool) -> Vec<usize> {
        self.links.iter().enumerate().filter(|(_, link)| is_wanted(link)).map(|(position, _)| position).collect()
    }

    fn push(&mut self, link: Link<'a>) {
        match &link.place {
            Some(place) => drop(self.by_place.insert((place.source.path, place.span.start), self.links.len())),
            None => self.unplaced.push(self.links.len()),
        }
        self.links.push(link);
    }

    /// The position of the link that shares a byte with a span.
    fn at(&self, path: &'a str, span: &Range<usize>) -> Option<usize> {
        let (_, &position) = self.by_place.range((path, 0)..(path, span.end.max(span.start + 1))).next_back()?;
        (self.links[position].place.as_ref()?.span.end > span.start).then_some(position)
    }

    /// `suspects` are the written links that may be a rendered link which could not be placed.
    fn add_rendered<V: Revision>(&mut self, site: &'a BuiltSite<'a, V>, place: LinkPlace<'a>, suspects: &[usize]) {
        let LinkPlace { spot, links: positions, is_repeat } = place;
        // A template's link is shown as the page nearest the root has it. The page for errors is served from anywhere.
        let all = positions.iter().filter_map(|&position| site.broken.get(position));
        let Some(first) = all.min_by_key(|link| (link.page.starts_with("404"), link.page.len())) else { return };
        let (destination, answer) = as_built(site, first);
        let twin = match &spot {
            Some(spot) => self.at(spot.source.path, &spot.span),
            None => suspects.iter().copied().take(MAX_CANDIDATES).find(|&at| may_have_become(&self.links[at], first)),
        };
        let place = spot.as_ref().map(|spot| spot.occurrence());
        let rendered = RenderedLink { spot, first, positions, is_repeat };
        let Some(link) = twin.map(|position| &mut self.links[position]) else {
            let rendered = Some(rendered);
            return self.push(Link {
                place,
                written: None,
                rendered,
                logged: None,
                destination,
                answer,
                mistake: None,
            });
        };
        match &mut link.rendered {
            Some(known) => known.positions.extend(rendered.positions),
            None => (link.rendered, link.destination, link.answer) = (Some(rendered), destination, answer),
        }
    }

    /// Marks the link that a log's finding is about. A finding about a name, such as a label, has no such link.
    pub(super) fn add_logged<V: Revision>(&mut self, tree: &'a Tree<'a, V>, finding: &Finding<V>, logged: Logged) {
        if let Some(link) = self.logged_link(tree, finding).map(|position| &mut self.links[position]) {
            link.logged.get_or_insert(logged);
        }
    }

    fn logged_link<V: Revision>(&self, tree: &'a Tree<'a, V>, finding: &Finding<V>) -> Option<usize> {
        let (path, target) = (finding.path.as_deref()?, finding.target.as_deref()?);
        let is_free = |position: &usize| self.links[*position].logged.is_none();
        let source = tree.source(path);
        if let Some((source, line, excerpt)) = source.zip(finding.line).zip(finding.excerpt.as_ref()).map(flatten) {
            let start = source.line(line.get())?.start;
            if let Some(position) = self.at(source.path, &(start + excerpt.span.start..start + excerpt.span.end)) {
                return Some(position);
            }
        } else if let Some(source) = source {
            let in_file = self.by_place.range((source.path, 0)..(source.path, usize::MAX)).map(|(_, at)| *at);
            let mut free = in_file.take(MAX_CANDIDATES).filter(is_free);
            if let Some(position) = free.find(|&at| names_same_target(self.links[at].text(), target)) {
                return Some(position);
            }
        }
        // Without the sources, the only place that both witnesses give is the page.
        let page = route::parts(path);
        let mut unplaced = self.unplaced.iter().copied().take(MAX_CANDIDATES).filter(is_free);
        unplaced.find(|&at| {
            let broken = self.links[at].rendered.as_ref().map(|rendered| rendered.first);
            broken.is_some_and(|it| names_same_target(it.href, target) && page.ends_with(&route::parts(it.page)))
        })
    }

    /// The files that hold a link which does not work, and which the log has not been asked about.
    pub(super) fn files_in_question(&self) -> HashSet<&'a str> {
        let in_question = self.links.iter().filter(|link| link.answer.missing().is_some() && link.logged.is_none());
        in_question.filter_map(Link::holder).collect()
    }
}

fn flatten<A, B, C>(((a, b), c): ((A, B), C)) -> (A, B, C) {
    (a, b, c)
}

pub(super) fn from_sources<'a, V: Revision>(resolver: &Resolver<'a, V>, written: WrittenLink<'a>) -> Link<'a> {
    let mut answer = written.destination.as_ref().map_or(Answer::Unknown, |it| resolver.answerer.ask(it));
    let is_missing = answer.missing() == Some(Missing::Page);
    let mistake =
        if is_missing { resolver.mistake_in_link(&written) } else { resolver.mistake_in_link_to_namesake(&written) };
    // A built site has the namesake too, and knows nothing of what lies outside it. So it cannot show those mistakes.
    let is_beyond_built_site =
        mistake.is_some() && (!is_missing || resolver.answerer.built_link_leaves_site(written.holder(), &written.url));
    if is_shown_by_built_site(resolver, &written) && !is_beyond_built_site {
        // If the link is broken after all, its rendered self overrules this answer.
        answer = Answer::Works;
    } else if mistake.is_some() {
        answer = Answer::Dead(Missing::Page);
    }
    let destination = written.destination.clone().unwrap_or(Destination::Empty);
    let place = Some(written.place.clone());
    Link { place, written: Some(written), rendered: None, logged: None, destination, answer, mistake }
}

/// A built site shows a page's relative links as they really are. From the sources, where they start is a guess.
fn is_shown_by_built_site<V: Revision>(resolver: &Resolver<'_, V>, link: &WrittenLink<'_>) -> bool {
    let Some(site) = resolver.answerer.built else { return false };
    // A generator may leave an empty link, or a menu entry that has no page, out of the site.
    let is_left_out = link.url.is_empty() || matches!(link.syntax, Syntax::Own(_));
    let leaves_site = matches!(link.destination, Some(Destination::Misspelt(_) | Destination::Unreached(_)));
    if link.is_full_url() || is_left_out || leaves_site {
        return false;
    }
    match link.role {
        FileRole::Page(index) => index == MAIN_SITE,
        // A file that no page is known to come from may be included in one. Its links to source files mean the same anywhere.
        FileRole::Document if resolver.answerer.project(MAIN_SITE).is_none() => {
            site.origins.page_of(link.holder()).is_some() || !route::is_markup(paths::without_fragment(&link.url))
        }
        // The README at the top is read on GitHub, even if it is the site's front page too.
        _ => link.holder().contains('/') && site.origins.page_of(link.holder()).is_some(),
    }
}

fn as_built<V: Revision>(site: &BuiltSite<'_, V>, link: &BrokenLink<'_>) -> (Destination, Answer) {
    let inside = Destination::Site(MAIN_SITE, link.target.clone());
    match link.fault {
        LinkFault::NoAnchor | LinkFault::AnchorDropped => (inside, Answer::Dead(Missing::Anchor)),
        LinkFault::NoPage | LinkFault::EndlessRedirects => (inside, Answer::Dead(Missing::Page)),
        LinkFault::DoubtfulRedirect => {
            (inside, site.existence(&link.target).1.map_or(Answer::Unknown, Answer::Doubtful))
        }
        LinkFault::AboveRoot | LinkFault::NoPageAboveRoot => {
            (Destination::AboveSite(MAIN_SITE, link.target.clone()), Answer::Dead(Missing::Page))
        }
    }
}

/// Whether the markup takes spaces or escapes out of a link, so that the page's link is not found in the sources.
fn is_respelled(link: &Link<'_>) -> bool {
    link.written.as_ref().is_some_and(|written| !written.url.is_empty() && written.url != link.text())
}

/// Whether a written link can account for a link in a page: a menu entry for a link of the menu, or a URL for itself.
fn may_have_become(link: &Link<'_>, broken: &BrokenLink<'_>) -> bool {
    let is_same_url = link.text() == broken.href || link.written.as_ref().is_some_and(|it| it.url == broken.href);
    is_same_url || link.is_generators_own() && names_same_target(link.text(), &broken.target.to_string())
}

/// Whether two spellings end in the same page's name and have the same anchor. Either may leave the page out.
fn names_same_target(a: &str, b: &str) -> bool {
    let [(a_page, a_anchor), (b_page, b_anchor)] = [a, b].map(route::split);
    let name = |page: &str| route::parts(page).pop();
    if paths::without_fragment(a).is_empty() || paths::without_fragment(b).is_empty() {
        return !a_anchor.is_empty() && percent_decoded(a_anchor) == percent_decoded(b_anchor);
    }
    let anchors_agree = a_anchor.is_empty() || b_anchor.is_empty() || a_anchor == b_anchor;
    anchors_agree && name(a_page) == name(b_page)
}
