//! Where the head has what the base had at a destination.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::change::Change;
use super::destination::{Answer, Destination, MAIN_SITE};
use crate::analysis::model::address::Address;
use crate::analysis::site::lookup::LinkTarget;

/// From the file and line of each label or heading that the change renamed or moved to its file and line in the head.
pub(crate) type RenamedDefinitions = HashMap<(String, u32), (String, u32)>;

pub(super) struct Successors<'c, 'a> {
    change: Change<'c, 'a>,
    find_renamed: &'c dyn Fn() -> RenamedDefinitions,
    renamed: OnceCell<RenamedDefinitions>,
}

impl<'c, 'a> Successors<'c, 'a> {
    pub(super) fn new(change: Change<'c, 'a>, find_renamed: &'c dyn Fn() -> RenamedDefinitions) -> Self {
        Self { change, find_renamed, renamed: OnceCell::new() }
    }

    /// The built sites know the head's real addresses, so their answer outranks what the sources predict.
    pub(super) fn of(&self, led_to: &Destination) -> Option<Destination> {
        self.in_built_sites(led_to).or_else(|| {
            let successor = led_to.at(self.in_sources(led_to)?);
            (!self.change.head.answerer.ask(&successor).is_dead()).then_some(successor)
        })
    }

    fn in_built_sites(&self, led_to: &Destination) -> Option<Destination> {
        let address = self.change.base.answerer.address_in_main_site(led_to)?;
        Some(Destination::Site(MAIN_SITE, self.change.sites?.successor(&address)?))
    }

    fn in_sources(&self, led_to: &Destination) -> Option<Address> {
        let (base, head) = (&self.change.base.answerer, &self.change.head.answerer);
        let same_anchor = self.page_of(led_to).map(|page| Address::new(page, led_to.anchor()));
        let works = |address: &Address| head.ask(&led_to.at(address.clone())) == Answer::Works;
        if same_anchor.as_ref().is_some_and(works) {
            return same_anchor;
        }
        // An anchor that the base's sources do not show may be generated, and then it moves with its page.
        let Some(LinkTarget { path, line: Some(line), .. }) = base.lookup(led_to).target().cloned() else {
            return same_anchor;
        };
        let (new_path, new_line) = self.renamed.get_or_init(self.find_renamed).get(&(path, line))?;
        let mut pages = same_anchor.map(|address| address.page).into_iter().chain(self.page_for(led_to, new_path));
        pages.find_map(|page| {
            let is_there = |target: &&LinkTarget| target.path == *new_path && target.line == Some(*new_line);
            let id = head.with_anchors(&led_to.at(Address::new(&*page, None)), |anchors| {
                anchors.certain().find(is_there).map(|target| target.name.clone())
            })?;
            Some(Address::new(page, Some(&id)))
        })
    }

    /// The head's name for the page, the file or the folder of a destination of the base.
    pub(super) fn page_of(&self, led_to: &Destination) -> Option<String> {
        let page = led_to.with_anchor(None);
        if self.change.head.answerer.lookup(&page).exists() {
            return Some(led_to.address()?.page.clone());
        }
        let old = self.change.base.answerer.lookup(&page).target()?.clone();
        let moved = self.path_in_head(&old.path)?;
        // A folder is known by its first file.
        match old.path.strip_prefix(&old.name).filter(|inner| !inner.is_empty()) {
            Some(inner) => moved.strip_suffix(inner).map(String::from),
            None => self.page_for(led_to, moved),
        }
    }

    /// What a file of the base is called in the head. `None` if the change deletes the file.
    pub(super) fn path_in_head<'p>(&'p self, old: &'p str) -> Option<&'p str> {
        let base = self.change.base.answerer.tree;
        if base.change(old).is_none() {
            return Some(old);
        }
        base.patch()?.successor(old)
    }

    /// What a link of the same kind as `within` has to name to reach a file of the head.
    fn page_for(&self, within: &Destination, path: &str) -> Option<String> {
        match within {
            Destination::Site(index, _) => self.change.head.answerer.address_of_file(*index, path),
            _ => Some(path.to_owned()),
        }
    }
}
