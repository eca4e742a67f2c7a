//! From a link in a page back to where it is written: the page's own source, an include, a template or a menu.

pub(super) mod fit;
pub(crate) mod origins;
pub(crate) mod route;
mod spots;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use self::fit::{Fit, Spellings};
pub(crate) use self::spots::LinkSpot;
use self::spots::Spots;
use super::broken::BrokenLink;
use super::built::BuiltSite;
use crate::analysis::repo::Revision;
use crate::analysis::text::{paths, regex, words};

/// The search for a link outside its page's own source looks at this many spots at most.
const MAX_SPOTS: usize = 1000;

/// One place in the sources, with the broken links that it became.
pub(crate) struct LinkPlace<'a> {
    /// `None` for a link that the sources do not show.
    pub(crate) spot: Option<LinkSpot<'a>>,
    /// Positions in [`BuiltSite::broken`]. Where the source is a page whose own link is broken, only that one.
    pub(crate) links: Vec<usize>,
    /// The link works on the page that the source is, and breaks only where another page repeats it.
    pub(crate) is_repeat: bool,
}

/// How a file can have put a link on a page that is not its own, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    Included,
    Template,
    /// It is another page, of which this one shows a summary.
    Summarised,
    /// The page has no known source, and the file no known page.
    Unmatched,
}

struct SpotSearch<'s, 'a, V> {
    side: &'s BuiltSite<'a, V>,
    spots: &'s Spots<'a>,
    link: &'s BrokenLink<'a>,
    spellings: &'s Spellings,
    /// Every link on the page, decoded.
    neighbours: &'s HashSet<String>,
    own_source: Option<&'a str>,
}

pub(crate) fn places<'a, V: Revision>(side: &BuiltSite<'a, V>) -> Vec<LinkPlace<'a>> {
    let unplaced = |link| LinkPlace { spot: None, links: vec![link], is_repeat: false };
    if side.broken.is_empty() || side.tree.all_paths().next().is_none() {
        return (0..side.broken.len()).map(unplaced).collect();
    }
    let spellings: Vec<_> = side.broken.iter().map(|link| side.spellings(link.page, link.href, &link.target)).collect();
    let readable =
        side.tree.all_paths().filter(|path| side.origins.page_of(path).is_some() || may_hold_links(side, path));
    let spots = &Spots::new(
        readable.filter_map(|path| side.tree.source(path)),
        &spellings.iter().flat_map(Spellings::keys).collect(),
    );

    let (mut placed, mut others) = (BTreeMap::new(), Vec::new());
    let mut positions = spellings.iter().enumerate();
    for on_page in side.broken.chunk_by(|a, b| a.page == b.page) {
        let page = on_page[0].page;
        let (neighbours, own_source) = (&side.links_on(page).map(fit::decoded).collect(), side.origins.source_of(page));
        for (link, (position, spellings)) in on_page.iter().zip(&mut positions) {
            let found = SpotSearch { side, spots, link, spellings, neighbours, own_source }.spots();
            others.extend(found.is_empty().then(|| unplaced(position)));
            for spot in found {
                let place = || LinkPlace { spot: Some(spot.clone()), links: Vec::new(), is_repeat: false };
                placed.entry((spot.source.path, spot.span.start)).or_insert_with(place).links.push(position);
            }
        }
    }
    for ((source, _), place) in &mut placed {
        let own_page = side.origins.page_of(source);
        let own: Vec<_> =
            place.links.iter().copied().filter(|&link| Some(side.broken[link].page) == own_page).collect();
        place.is_repeat = own.is_empty() && own_page.is_some();
        if !own.is_empty() {
            place.links = own;
        }
    }
    placed.into_values().chain(others).collect()
}

fn may_hold_links<V>(side: &BuiltSite<'_, V>, path: &str) -> bool {
    let never =
        regex!(r"(?:^|/)(?:\.github|node_modules)/|\.(?:min\.js|css|scss|svg|map|lock|log|patch|diff|snap|pot?)$");
    !never.is_match(path) && !side.origins.is_built(path)
}

impl<'s, 'a, V: Revision> SpotSearch<'s, 'a, V> {
    fn spots(&self) -> Vec<LinkSpot<'a>> {
        let keys = self.spellings.keys();
        let own = self.own_source.into_iter().flat_map(|source| self.spots.in_file(&keys, source));
        let mut own: Vec<_> = own.filter_map(|spot| Some((self.fit(spot)?, spot))).collect();
        own.sort_by_key(|&(fit, spot)| {
            Reverse((fit, spot.is_attribute(), spot.occurrence().is_touched(self.side.tree)))
        });
        let (samples, own): (Vec<_>, Vec<_>) =
            own.into_iter().map(|(_, spot)| spot.clone()).partition(|it| it.looks_like_sample);
        let mut found: Vec<_> = own.into_iter().take(self.link.count).collect();
        if found.len() < self.link.count {
            found.extend(self.elsewhere(&keys, found.len()));
        }
        if found.is_empty() && samples.len() <= self.link.count { samples } else { found }
    }

    fn fit(&self, spot: &LinkSpot<'_>) -> Option<Fit> {
        // Text that exactly matches another link on this page became that other link.
        let is_other_link = || self.neighbours.contains(&fit::decoded(spot.text()));
        // A link to a source file becomes a link to that file's page, so it cannot have become a link to another page.
        let names_other_page = || {
            if spot.text().starts_with('#') {
                return false;
            }
            let source = paths::join(paths::folder(spot.source.path), route::split(spot.text()).0);
            let page = self.side.origins.page_of(&source);
            page.is_some_and(|page| route::parts(page) != route::parts(&self.link.target.page))
        };
        self.spellings.fit(spot).filter(|fit| match fit {
            Fit::Exact => true,
            // The generator rewrites every link in a menu, so its text may equal one link and still have become another
            // link.
            Fit::SamePath => !(route::may_be_page(spot.source.path) && is_other_link()),
            Fit::Tail => !is_other_link() && !names_other_page(),
        })
    }

    fn elsewhere(&self, keys: &[String], found_in_own: usize) -> Vec<LinkSpot<'a>> {
        let others = self
            .spots
            .anywhere(keys)
            .take(MAX_SPOTS)
            .filter(|spot| Some(spot.source.path) != self.own_source && !spot.looks_like_sample);
        let rated = others.filter_map(|spot| {
            // Many files link to some `index.md`, so such text counts only if it matches exactly.
            let fit = self.fit(spot).filter(|fit| *fit == Fit::Exact || !spots::key(spot.text()).is_empty())?;
            // A link that was found in the page's own source may be repeated by a table of contents, so only includes
            // count then. A link in a template is still found from the other pages.
            let relation = self.relation(spot, fit).filter(|it| found_in_own == 0 || *it == Relation::Included)?;
            Some(((Reverse(relation), fit, self.shared_words(spot)), spot))
        });
        let rated: Vec<_> = rated.collect();
        let Some(best @ (Reverse(relation), fit, _)) = rated.iter().map(|(rank, _)| *rank).max() else {
            return Vec::new();
        };
        let mut spots: Vec<_> =
            rated.into_iter().filter(|(rank, _)| *rank == best).map(|(_, spot)| spot.clone()).collect();
        // An `href` from the root is broken in every template that holds it, so all of those spots are reported.
        let is_each_broken = (relation, fit) == (Relation::Template, Fit::Exact)
            && self.link.href.starts_with('/')
            && spots.iter().all(LinkSpot::is_attribute);
        let wanted = self.link.count - found_in_own;
        if spots.len() > wanted && !is_each_broken {
            spots.retain(|spot| fit == Fit::Exact && spot.occurrence().is_touched(self.side.tree));
        }
        spots
    }

    fn relation(&self, spot: &LinkSpot<'_>, fit: Fit) -> Option<Relation> {
        let (side, path) = (self.side, spot.source.path);
        let own_text = self.own_source.and_then(|source| side.tree.source(source)).map(|source| source.text());
        if let Some(page) = side.origins.page_of(path) {
            let is_broken_there = side.broken_on(page).iter().any(|link| link.target == self.link.target);
            let is_there =
                || side.served.site.page(page).is_some_and(|page| page.links().any(|it| it == self.link.href));
            return (is_broken_there || fit == Fit::Exact && is_there()).then_some(Relation::Summarised);
        }
        let shared =
            regex!(r"(?i)(?:^|/)(?:_[^/]*|includes?|partials?|snippets?|shared|reus\w+|layouts?|SUMMARY\.md)(?:/|$)");
        let is_code = regex!(r"\.(?:py|rs|go|rb|java|c|cc|cpp|h|hpp|sh)$").is_match(path);
        let is_in_shared_folder = shared.is_match(path) && !route::is_index(path) && !path.contains("_posts/");
        match route::is_markup(path) {
            _ if is_code => (fit == Fit::Exact).then_some(Relation::Template),
            _ if own_text.is_some_and(|text| text.contains(paths::file_name(path))) => Some(Relation::Included),
            // A page without text is a symbolic link, mostly to a file at the top.
            true if self.own_source.is_some() && own_text.is_none() && !path.contains('/') && fit > Fit::Tail => {
                Some(Relation::Included)
            }
            true if !is_in_shared_folder => {
                (own_text.is_none() && fit > Fit::Tail && path.contains('/')).then_some(Relation::Unmatched)
            }
            _ => Some(Relation::Template),
        }
    }

    /// How many words the spot's path shares with the page's top folder. This picks `menu.de.toml` for the pages below
    /// `de/`.
    fn shared_words(&self, spot: &LinkSpot<'_>) -> usize {
        let top = self.link.page.split_once('/').map_or("", |(top, _)| top);
        words(top).filter(|word| words(spot.source.path).any(|other| other == *word)).count()
    }
}
