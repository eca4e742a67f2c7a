//! Folders that another tool publishes beside a site, such as `api/`. The site's older links show them.

use std::collections::{HashMap, HashSet};

use super::answerer::Answerer;
use super::destination::{Answer, Destination};
use super::link::Link;
use super::resolver::is_full_url;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::lines::Head;

/// Fewer dead addresses in one folder may be left over from a folder that is gone.
const MIN_ADDRESSES: usize = 3;

/// Each with the index of its site.
pub(super) struct NeighbourFolders(HashSet<(usize, String)>);

impl NeighbourFolders {
    /// `links` are those that the change leaves alone.
    pub(super) fn of<'c, 'a: 'c>(links: impl Iterator<Item = &'c Link<'a>>, head: &Answerer<'a, Head>) -> Self {
        let mut dead: HashMap<_, HashSet<_>> = HashMap::new();
        let mut own = HashSet::new();
        for link in links {
            let Some((index, folder, rest)) = split(link) else { continue };
            // The folder is the site's own if a page in it exists, and is a slip if the page exists without it.
            let works_without_folder =
                || !rest.is_empty() && head.ask(&Destination::Site(index, Address::new(rest, None))) == Answer::Works;
            if link.answer.missing() != Some(Missing::Page) {
                own.insert((index, folder));
            } else if !works_without_folder() {
                dead.entry((index, folder)).or_default().insert(rest);
            }
        }
        dead.retain(|folder, addresses| addresses.len() >= MIN_ADDRESSES && !own.contains(folder));
        let has_pages = |index: usize, folder: &str| {
            let mut pages = head.sites.get(index).into_iter().flat_map(|site| site.pages());
            pages.any(|page| page.address.split('/').next() == Some(folder))
                || head.built_site(index).is_some_and(|built| built.has_top_level(folder))
        };
        let folders = dead.into_keys().filter(|(index, folder)| !has_pages(*index, folder));
        Self(folders.map(|(index, folder)| (index, folder.to_owned())).collect())
    }

    pub(super) fn hold(&self, link: &Link<'_>) -> bool {
        split(link).is_some_and(|(index, folder, _)| self.0.contains(&(index, folder.to_owned())))
    }
}

/// The site, the first folder and the rest of the address that a link leads to. A plain relative link starts in the
/// site's own folder, so it is never meant for a neighbour.
fn split<'l>(link: &'l Link<'_>) -> Option<(usize, &'l str, &'l str)> {
    let Destination::Site(index, address) = &link.destination else { return None };
    let (folder, rest) = address.page.split_once('/')?;
    let text = link.text();
    (is_full_url(text) || text.starts_with('/') || text.starts_with("../")).then_some((*index, folder, rest))
}
