//! Where the pages and anchors went that the head no longer has under their old address.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::sides::BuiltSites;
use crate::analysis::choice::{only, typos};
use crate::analysis::model::address::{Address, Addresses, Existence};
use crate::analysis::site::index::{Anchor, AnchorRole, Page};
use crate::analysis::site::place::route;
use crate::analysis::site::served::ServedSite;
use crate::analysis::text::{paths, words};

/// A lost anchor is compared with at most this many new anchors.
const MAX_CANDIDATES: usize = 200;

pub(super) struct Moves<'a> {
    sites: BuiltSites<'a>,
    /// From a file of the base to one of the head, and back.
    forward: HashMap<&'a str, &'a str>,
    backward: HashMap<&'a str, &'a str>,
    /// By id, the head's anchors that the same file lacks in the base.
    gained: HashMap<&'a str, Vec<(&'a str, Anchor<'a>)>>,
    /// For each id, the number of the base's pages that have it.
    uses: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(sites: BuiltSites<'a>) -> Self {
        let (base, head) = (sites.base.served, sites.head.served);
        let mut gained: HashMap<_, Vec<_>> = HashMap::new();
        for &(file, page) in head.pages.iter().filter(|(file, page)| !head.is_copy(file, page)) {
            let before = base.site.page(file);
            if before.is_none_or(|before| !before.has_same_ids(page)) {
                let new = page.anchors().filter(|anchor| before.is_none_or(|before| !before.has_id(anchor.id)));
                new.for_each(|anchor| gained.entry(anchor.id).or_default().push((file, anchor)));
            }
        }
        let mut moves =
            Self { sites, forward: HashMap::new(), backward: HashMap::new(), gained, uses: OnceCell::new() };
        let (old_titles, new_titles) = (unique_titles(base), unique_titles(head));
        for &(file, page) in base.pages.iter().filter(|(file, page)| page.refresh.is_none() && !has_content(head, file))
        {
            let by_title = || {
                let was_unique = old_titles.get(&*page.title).is_some_and(Option::is_some);
                if !was_unique {
                    return None;
                }
                new_titles.get(&*page.title).copied().flatten().filter(|new| !has_content(base, new))
            };
            let by_redirect = head.follow(&Address::of_file(file)).file.filter(|new| has_content(head, new));
            let found =
                by_redirect.or_else(|| moves.by_source(file)).or_else(|| moves.by_anchors(page)).or_else(by_title);
            if let Some(new) = found {
                moves.forward.insert(file, new);
                moves.backward.entry(new).or_insert(file);
            }
        }
        moves
    }

    /// The head's file with the content of a file of the base.
    pub(super) fn file_in_head(&self, file: &str) -> Option<&'a str> {
        let site = self.sites.head.served.site;
        let same = || site.file_for(&Address::new(file, None)).filter(|found| *found == file);
        self.forward.get(file).copied().or_else(same).or_else(|| self.renamed_asset(file))
    }

    /// The base's page with the content of a page of the head.
    pub(super) fn page_in_base(&self, file: &'a str) -> &'a str {
        match self.backward.get(file) {
            Some(&old) if !has_content(self.sites.base.served, file) => old,
            _ => file,
        }
    }

    /// The head's address for what an address led to in the base.
    pub(super) fn address_in_head(&self, address: &Address) -> Option<Address> {
        let arrival = self.sites.base.served.follow(address);
        let (old_file, id) = (arrival.file?, arrival.address.anchor.as_deref());
        let new_file = self.file_in_head(old_file);
        let same = new_file.map(|file| Address::new(file, id));
        same.filter(|same| self.sites.head.served.has(same) == Existence::Yes).or_else(|| {
            let old = self.sites.base.served.site.page(old_file)?;
            let lost = old.anchors().find(|anchor| Some(anchor.id) == id)?;
            let within = |same_text| self.renamed(lost, old, new_file?, same_text);
            within(true).or_else(|| self.on_other_page(lost)).or_else(|| within(false))
        })
    }

    /// Whether most of the base's pages have the id, so that it is the theme's.
    pub(super) fn is_everywhere(&self, id: &str) -> bool {
        self.uses(id) >= 3 && self.uses(id) * 2 > self.sites.base.served.pages.len()
    }

    fn uses(&self, id: &str) -> usize {
        let base = self.sites.base.served;
        let uses = self.uses.get_or_init(|| {
            let mut uses = HashMap::new();
            let originals = base.pages.iter().filter(|(file, page)| !base.is_copy(file, page));
            originals.flat_map(|(_, page)| page.anchors()).for_each(|anchor| *uses.entry(anchor.id).or_default() += 1);
            uses
        });
        uses.get(id).copied().unwrap_or_default()
    }

    fn by_source(&self, file: &str) -> Option<&'a str> {
        let source = self.sites.base.origins.source_of(file)?;
        self.sites.head.origins.page_of(self.sites.patch.map_or(source, |patch| patch.renamed(source)))
    }

    /// The page that gained most of the old one's headings, each with its text.
    fn by_anchors(&self, page: &Page) -> Option<&'a str> {
        let headings: Vec<_> =
            page.anchors().filter(|it| it.role == AnchorRole::Heading && !self.is_everywhere(it.id)).collect();
        let mut votes: HashMap<&str, usize> = HashMap::new();
        for heading in &headings {
            let same = self.gained(heading.id).filter(|(_, anchor)| anchor.text == heading.text);
            same.for_each(|(file, _)| *votes.entry(file).or_default() += 1);
        }
        only(votes.into_iter().filter(|(_, count)| count * 2 > headings.len()).map(|(file, _)| file))
    }

    fn renamed_asset(&self, file: &str) -> Option<&'a str> {
        let source = self.sites.base.source_of(file)?;
        let new_source = self.sites.patch?.by_old_path(source)?.new_path.as_deref()?;
        let new_file = new_source.strip_prefix(source.strip_suffix(file)?)?;
        self.sites.head.served.site.file_for(&Address::new(new_file, None))
    }

    /// A new anchor in the same page: above the same text, or else with most of the same words in its name.
    fn renamed(&self, lost: Anchor<'_>, old: &Page, new_file: &str, same_text: bool) -> Option<Address> {
        let new = self.sites.head.served.site.page(new_file)?;
        let gained = new.anchors().filter(|anchor| anchor.role == lost.role && !old.has_id(anchor.id));
        let is_other_ones = |gained: &Anchor<'_>| old.anchors().any(|it| it.text == gained.text && !new.has_id(it.id));
        let candidates = gained.take(MAX_CANDIDATES).filter(|gained| match same_text {
            true => gained.text == lost.text,
            false => has_like_words(lost.id, gained.id) && !is_other_ones(gained),
        });
        let likeness = |gained: &Anchor<'_>| strsim::sorensen_dice(lost.id, gained.id);
        let best = match same_text {
            true => candidates.max_by(|a, b| likeness(a).total_cmp(&likeness(b))),
            false => only(candidates),
        };
        Some(Address::new(new_file, Some(best?.id)))
    }

    /// Many pages have a section "Examples", so a common id must have brought its text along.
    fn on_other_page(&self, lost: Anchor<'_>) -> Option<Address> {
        let with_text = only(self.gained(lost.id).filter(|(_, anchor)| anchor.text == lost.text));
        let by_id_alone = || match only(self.gained(lost.id)) {
            Some(found) if self.uses(lost.id) == 1 => Some(found),
            _ => None,
        };
        let (file, _) = with_text.or_else(by_id_alone)?;
        Some(Address::new(file, Some(lost.id)))
    }

    fn gained(&self, id: &str) -> impl Iterator<Item = (&'a str, Anchor<'a>)> {
        self.gained.get(id).into_iter().flatten().take(MAX_CANDIDATES).copied()
    }
}

fn has_content(site: &ServedSite<'_>, file: &str) -> bool {
    site.site.page(file).is_some_and(|page| page.refresh.is_none())
}

/// `None` for a title that several pages have.
fn unique_titles<'a>(site: &ServedSite<'a>) -> HashMap<&'a str, Option<&'a str>> {
    let mut titles = HashMap::new();
    let titled = site.pages.iter().filter(|(file, page)| !page.title.is_empty() && !site.is_copy(file, page));
    for &(file, page) in titled {
        titles.entry(&*page.title).and_modify(|file| *file = None).or_insert(Some(file));
    }
    titles
}

/// Whether one name has all the words of the other, or differs by a typo. `carrying` and `carrying-tens` match.
/// `step-2` and `step-3` do not, and neither do `Kiln.open` and `Kiln.close`.
fn has_like_words(old: &str, new: &str) -> bool {
    let own = |id: &str| words(paths::extension(id).unwrap_or(id)).map(route::letters).collect::<Vec<_>>();
    let (old, new) = (own(old), own(new));
    let holds = |all: &[String], some: &[String]| some.len() * 2 >= all.len() && some.iter().all(|it| all.contains(it));
    holds(&old, &new) || holds(&new, &old) || typos(&old.concat(), &new.concat()).is_some()
}
