//! How the other links of a folder are written. That shows how a new link there is meant to be read.

use std::collections::HashMap;

use super::destination::Destination;
use super::link::Link;
use crate::analysis::language::written::Markup;
use crate::analysis::model::address::Missing;
use crate::analysis::model::lines::Head;
use crate::analysis::repo::Tree;
use crate::analysis::site::audience::top_folder;
use crate::analysis::text::paths;

/// Fewer links of one form may work by chance.
const MIN_LINKS: usize = 5;
/// Any project has a few dead links. For each of those, so many must work.
const WORKING_PER_DEAD: usize = 10;

/// By top folder and form, the relative links that are read as paths of the repository.
pub(super) struct Habits<'a> {
    tallies: HashMap<(&'a str, PathForm), Tally>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PathForm {
    /// `#cones`
    Anchor,
    /// `setup.md`
    Page,
    /// `img/cone.png`
    OtherFile,
    /// It names no kind of file, or starts at the root: `../setup/`, `setup.html`, `/img/cone.png`.
    SiteAddress,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    working: usize,
    /// Only the links that the change leaves alone.
    dead: usize,
    new_and_dead: usize,
}

impl<'a> Habits<'a> {
    pub(super) fn of(links: &[Link<'a>], head: &Tree<'_, Head>) -> Self {
        let mut tallies: HashMap<_, Tally> = HashMap::new();
        for link in links {
            let Some(key) = folder_and_form(link) else { continue };
            let tally = tallies.entry(key).or_default();
            let is_dead = link.answer.missing().is_some_and(|it| it == Missing::Page || key.1 == PathForm::Anchor);
            if !is_dead {
                tally.working += 1;
            } else if link.is_touched(head) {
                tally.new_and_dead += 1;
            } else {
                tally.dead += 1;
            }
        }
        Self { tallies }
    }

    /// Whether the link looks like a site's address, in a folder whose older links look the same and are dead on GitHub.
    /// Another repository then publishes that folder.
    pub(super) fn is_written_for_another_site(&self, link: &Link<'a>) -> bool {
        let Some((folder, PathForm::SiteAddress)) = folder_and_form(link) else { return false };
        let Tally { working, dead, .. } = self.tally(folder, PathForm::SiteAddress);
        !folder.is_empty() && dead > 1 && dead * 2 > working
    }

    /// Whether so many anchors in the link's folder are dead on GitHub that its files must be read elsewhere. A script
    /// may join them into one page, or give them ids of its own.
    pub(super) fn has_anchors_for_elsewhere(&self, link: &Link<'a>) -> bool {
        let Some((folder, PathForm::Anchor)) = folder_and_form(link) else { return false };
        let Tally { working, dead, .. } = self.tally(folder, PathForm::Anchor);
        !folder.is_empty() && dead >= MIN_LINKS && dead * 2 > working
    }

    /// Whether the other links show that this link must be the path of a file, whatever publishes its folder.
    pub(super) fn must_be_path(&self, link: &Link<'a>) -> bool {
        let Some((folder, form)) = folder_and_form(link) else { return false };
        if form != PathForm::SiteAddress {
            return self.tally(folder, form).shows_paths();
        }
        // Many addresses at once may be the start of a site.
        let (pages, addresses) = (self.tally(folder, PathForm::Page), self.tally(folder, form));
        pages.shows_paths() && addresses.dead == 0 && pages.working >= addresses.new_and_dead * MIN_LINKS
    }

    fn tally(&self, folder: &'a str, form: PathForm) -> Tally {
        self.tallies.get(&(folder, form)).copied().unwrap_or_default()
    }
}

impl Tally {
    fn shows_paths(self) -> bool {
        self.working >= MIN_LINKS && self.working >= self.dead * WORKING_PER_DEAD
    }
}

fn folder_and_form<'a>(link: &Link<'a>) -> Option<(&'a str, PathForm)> {
    let (Destination::File(address), Some(written)) = (&link.destination, &link.written) else { return None };
    if written.is_full_url() {
        return None;
    }
    let form = match paths::extension(&address.page) {
        _ if written.url.starts_with('#') => PathForm::Anchor,
        _ if written.url.starts_with('/') => PathForm::SiteAddress,
        None | Some("html") => PathForm::SiteAddress,
        _ if Markup::of(&address.page).is_some() => PathForm::Page,
        _ => PathForm::OtherFile,
    };
    Some((top_folder(link.holder()?), form))
}
