//! The pages, anchors and inventory names that the base published and the head does not.

use std::collections::{HashMap, HashSet};

use super::moves::Moves;
use super::sides::BuiltSites;
use crate::analysis::model::address::{Address, Addresses, Existence, Missing};
use crate::analysis::model::finding::{Removed, RemovedKind};
use crate::analysis::site::index::{Anchor, AnchorRole, InventoryEntry, Page};
use crate::analysis::site::served::ServedSite;
use crate::analysis::text::{paths, regex};

pub(super) fn removed(sites: BuiltSites<'_>, moves: &Moves<'_>) -> Vec<Removed> {
    let (base, head) = (sites.base.served, sites.head.served);
    let entry = |kind, address: Address| {
        let moved_to = moves.address_in_head(&address).map(|address| address.to_string());
        Removed { kind, target: address.to_string(), moved_to, redirect: None }
    };
    let mut removed = Vec::new();
    for &(file, page) in base.pages.iter().filter(|(file, page)| !is_generated(file) && !base.is_copy(file, page)) {
        if is_gone(head, file) {
            removed.push(entry(RemovedKind::Page, Address::of_file(file)));
        } else if head.site.page(file).is_none_or(|new| !new.has_same_ids(page)) {
            let lost = page.anchors().filter(|anchor| is_worth_a_link(anchor, page)).filter_map(|anchor| {
                let address = Address { anchor: Some(anchor.id.to_owned()), ..Address::of_file(file) };
                let is_theme = || anchor.role != AnchorRole::Heading && moves.is_everywhere(anchor.id);
                // A page that redirects has not been removed, even if its redirect drops the anchor.
                let arrival = head.follow(&address);
                let is_lost = arrival.existence == Existence::No(Missing::Anchor) && !arrival.loses_anchor;
                (is_lost && !is_theme()).then_some(address)
            });
            removed.extend(lost.map(|address| entry(RemovedKind::Anchor, address)));
        }
    }
    let removed = without_theme_headings(removed, moves, base.pages.len());
    removed.into_iter().chain(names(sites, moves)).collect()
}

/// Whether the file's address was removed. A redirect to a missing page is reported as a broken link instead.
pub(super) fn is_gone(site: &ServedSite<'_>, file: &str) -> bool {
    let address = Address::of_file(file);
    let is_redirected = |page: &str| site.follow(&Address::new(page, None)).address.page != page;
    site.site.file_for(&address).is_none()
        && site.has(&address) == Existence::No(Missing::Page)
        && !is_redirected(&address.page)
        && !is_redirected(address.page.trim_end_matches(".html"))
}

/// Whether the page is an index, whose anchors are its letters, or a numbered page of a list that may have grown
/// shorter.
fn is_generated(file: &str) -> bool {
    regex!(r"(?:^|/)(?:genindex[^/]*|\w+-modindex|404|page/[0-9]+)(?:\.html|/index\.html)$").is_match(file)
}

/// Numbered ids shift with every edit, and nobody links to a footnote from elsewhere.
fn is_worth_a_link(anchor: &Anchor<'_>, page: &Page) -> bool {
    // id3, index-0, fn:note, footnote-a, __codelineno-0-1, :R1a:
    let is_made_up =
        regex!(r"^(?:(?:id|index-|_)[0-9]+$|(?:user-content-)?(?:fn|fnref|fr|footnote)[-:_0-9]|__[a-z]+[-_][0-9]|\W)");
    // The second "Usage" is `usage-1` or `usage_1`.
    let first = regex!(r"^(.+)[-_][0-9]{1,2}$").captures(anchor.id);
    let is_duplicate = first.is_some_and(|found| page.has_id(&found[1]));
    let is_named = anchor.role == AnchorRole::Heading
        || anchor.role == AnchorRole::Content && !regex!(r"^_|[0-9]$|[0-9a-f]{8}|^.$").is_match(anchor.id);
    is_named && !is_duplicate && !is_made_up.is_match(anchor.id) && paths::file_name(anchor.id) == anchor.id
}

/// Leaves out the headings that most pages lose at once, since those belong to the theme. A common heading that only
/// some pages lose, such as "See also", was written by an author.
fn without_theme_headings(mut removed: Vec<Removed>, moves: &Moves<'_>, pages: usize) -> Vec<Removed> {
    let id = |entry: &Removed| entry.target.split_once('#').map(|(_, id)| id.to_owned());
    let mut losses: HashMap<_, usize> = HashMap::new();
    removed.iter().filter_map(id).for_each(|id| *losses.entry(id).or_default() += 1);
    removed.retain(|entry| id(entry).is_none_or(|id| !moves.is_everywhere(&id) || losses[&id] * 2 <= pages));
    removed.dedup();
    removed
}

fn names(sites: BuiltSites<'_>, moves: &Moves<'_>) -> Vec<Removed> {
    let (old, new) = (sites.base.served.site.inventory(), sites.head.served.site.inventory());
    let [old_names, new_names] = [old, new].map(|all| all.iter().map(|it| &*it.name).collect::<HashSet<_>>());
    let gained = new.iter().filter(|entry| !old_names.contains(&*entry.name));
    let gained: HashMap<_, _> = gained.map(|entry| ((&entry.role, entry.address.to_string()), &entry.name)).collect();
    let mut seen = HashSet::new();
    // A page's name stands for its address, which a redirect keeps alive.
    let is_redirected_page = |entry: &InventoryEntry| {
        let file = sites.base.served.site.file_for(&entry.address);
        entry.role == "std:doc" && file.is_some_and(|file| !is_gone(sites.head.served, file))
    };
    let lost = old.iter().filter(|entry| !new_names.contains(&*entry.name) && !is_redirected_page(entry));
    let lost = lost.filter(|entry| seen.insert(&entry.name));
    let lost = lost.map(|entry| {
        let successor = moves.address_in_head(&entry.address).and_then(|to| gained.get(&(&entry.role, to.to_string())));
        let moved_to = successor.map(|name| (*name).clone());
        Removed { kind: RemovedKind::Name, target: entry.name.clone(), moved_to, redirect: None }
    });
    lost.collect()
}
