//! The one destination that a link which never worked was clearly meant for.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::answerer::Answerer;
use super::destination::{Answer, Destination};
use super::link::Link;
use crate::analysis::choice::{near_miss, only};
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::lines::Head;
use crate::analysis::site::place::route::{self, letters};
use crate::analysis::text::{paths, percent_decoded};

/// Each search looks at every page, so the number of searches is limited to keep the work linear.
const MAX_SEARCHES: usize = 500;

pub(super) struct Typos<'c, 'a> {
    head: &'c Answerer<'a, Head>,
    searches: Cell<usize>,
    /// By the index of their site. `None` stands for the repository.
    pages: RefCell<HashMap<Option<usize>, Rc<PageIndex>>>,
}

/// The pages and files of one site, or of the repository.
struct PageIndex {
    all: Vec<String>,
    /// Positions in `all` with the parts of their paths, by the last part.
    by_name: HashMap<String, Vec<(usize, Vec<String>)>>,
}

impl<'c, 'a> Typos<'c, 'a> {
    pub(super) fn new(head: &'c Answerer<'a, Head>) -> Self {
        Self { head, searches: Cell::new(0), pages: RefCell::default() }
    }

    pub(super) fn meant(&self, link: &Link<'a>) -> Option<Destination> {
        let written = link.destination.with_anchor(link.destination.anchor());
        if written != link.destination && self.head.ask(&written) == Answer::Works {
            // The address is right, and the front of the link is not.
            return Some(written);
        }
        if self.searches.replace(self.searches.get() + 1) >= MAX_SEARCHES {
            return None;
        }
        let page = match link.answer.missing()? {
            Missing::Anchor => written.clone(),
            Missing::Page => self.in_another_folder(link).or_else(|| self.with_similar_name(link))?,
        };
        if self.head.ask(&page.with_anchor(None)) != Answer::Works || self.is_unrendered_markup(&page) {
            return None;
        }
        let whole = page.with_anchor(written.anchor());
        if whole != written && self.head.ask(&whole).missing().is_none() {
            return Some(whole);
        }
        Some(page.with_anchor(Some(&self.similar_id(&page, written.anchor()?)?)))
    }

    /// A generator copies a file in a markup that it does not read, and no link to a page is meant for that copy.
    fn is_unrendered_markup(&self, destination: &Destination) -> bool {
        let Destination::Source(index, file) = destination else { return false };
        route::is_markup(&file.page)
            && self.head.sites.get(*index).is_some_and(|site| site.page_of(&file.page).is_none())
    }

    fn similar_id(&self, page: &Destination, wanted: &str) -> Option<String> {
        let mut ids = self.head.ids_in(page);
        ids.sort_unstable();
        ids.dedup();
        let wanted_letters = letters(wanted);
        let with_same_letters =
            only(ids.iter().filter(|id| !wanted_letters.is_empty() && letters(id) == wanted_letters));
        with_same_letters
            .map(String::as_str)
            .or_else(|| near_miss(wanted, ids.iter().map(String::as_str)))
            .map(String::from)
    }

    /// The file that the link would name if it started at its own file, at the top or at the docs folder.
    fn in_another_folder(&self, link: &Link<'a>) -> Option<Destination> {
        let (within, path) = (&link.destination, percent_decoded(paths::without_fragment(link.text())));
        let page = &within.address()?.page;
        let mut folders = vec![paths::folder(link.holder()?), ""];
        if within.site().is_some() {
            folders.extend(self.head.docs_folders());
        }
        let below_top = page.starts_with("../").then(|| page.trim_start_matches("../").to_owned());
        let files = below_top.into_iter().chain(folders.into_iter().map(|folder| paths::join(folder, &path)));
        files.filter(|file| self.head.tree.has(file)).find_map(|file| match within {
            Destination::Site(index, _) | Destination::AboveSite(index, _) => {
                Some(within.at(Address::new(self.head.address_of_file(*index, &file)?, None)))
            }
            _ => Some(within.at(Address::new(file, None))),
        })
    }

    /// The one page that the link misses by its case, its extension, its starting point or a typo.
    fn with_similar_name(&self, link: &Link<'a>) -> Option<Destination> {
        let (within, wanted) = (&link.destination, &link.destination.address()?.page);
        let site = if within.is_path() { None } else { within.site() };
        let pages = self.pages.borrow_mut().entry(site).or_insert_with(|| Rc::new(self.index(site))).clone();
        let (target, written) = (route::parts(wanted), route::parts(paths::without_fragment(link.text())));
        let namesakes = target.last().and_then(|name| pages.by_name.get(name)).map_or(&[][..], Vec::as_slice);
        let unique = |is_near: &dyn Fn(&[String]) -> bool| {
            only(namesakes.iter().filter(|(_, parts)| is_near(parts)))
                .map(|(position, _)| pages.all[*position].as_str())
        };
        // A repository has many unrelated files of one name, so only a site's page is known by the end of its path.
        let by_tail = || unique(&|parts| within.site().is_some() && !written.is_empty() && parts.ends_with(&written));
        let by_typo = || {
            let other_form =
                if wanted.ends_with('/') { wanted.trim_end_matches('/').into() } else { format!("{wanted}/") };
            let forms = [wanted.clone(), other_form, format!("{wanted}.html")];
            forms.iter().find_map(|form| near_miss(form, pages.all.iter().map(String::as_str)))
        };
        let page = unique(&|parts| parts == target).or_else(by_tail).or_else(by_typo)?;
        Some(within.at(Address::new(page, None)))
    }

    fn index(&self, site: Option<usize>) -> PageIndex {
        let mut all: Vec<String> = match (site, site.and_then(|index| self.head.built_site(index))) {
            (_, Some(built)) => built.linkable_files().map(|file| Address::of_file(file).page).collect(),
            (Some(index), None) => {
                let outputs = self.head.project(index).into_iter().flat_map(|it| it.pages.iter().chain(&it.assets));
                outputs.map(|output| output.address.clone()).collect()
            }
            (None, None) => self.head.tree.all_paths().map(String::from).collect(),
        };
        all.sort_unstable();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (position, parts) in all.iter().map(|page| route::parts(page)).enumerate() {
            if let Some(name) = parts.last() {
                by_name.entry(name.clone()).or_default().push((position, parts));
            }
        }
        PageIndex { all, by_name }
    }
}
