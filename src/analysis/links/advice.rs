//! What broke a link, and what to write in its place.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use super::destination::{Destination, ResolvedLink};
use super::resolver::Resolver;
use super::respell::respell;
use crate::analysis::choice::near_miss;
use crate::analysis::explain::Explainer;
use crate::analysis::language::Noun;
use crate::analysis::model::address::stem;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::finding::{Cause, Finding, Suggestion};
use crate::analysis::model::lines::{Head, Line, MergeBase};
use crate::analysis::site::anchors::Anchors;
use crate::analysis::site::lookup::LinkTarget;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{group, paths, regex};

/// Each search for a near miss looks at every file, so their number is bounded to keep the work linear.
const MOST_SEARCHES: usize = 500;

type FileLine<'a> = (&'a str, u32);

pub(super) struct Adviser<'v, 'a> {
    base: &'v Resolver<'a, MergeBase>,
    head: &'v Resolver<'a, Head>,
    explainer: &'v Explainer<'a>,
    successors: OnceCell<HashMap<FileLine<'a>, FileLine<'a>>>,
    searches: Cell<usize>,
}

impl<'v, 'a> Adviser<'v, 'a> {
    pub(super) fn new(
        base: &'v Resolver<'a, MergeBase>,
        head: &'v Resolver<'a, Head>,
        explainer: &'v Explainer<'a>,
    ) -> Self {
        Self { base, head, explainer, successors: OnceCell::new(), searches: Cell::new(0) }
    }

    /// For a link that no longer finds `gone`, which stood at `led_to`.
    pub(super) fn about_loss(
        &self,
        finding: &mut Finding<Head>,
        link: &ResolvedLink<'a>,
        led_to: &Destination,
        gone: &LinkTarget,
    ) {
        let moved_to = self.moved_to(led_to);
        let holder = link.source.path;
        finding.cause = if self.head.lookup(led_to).exists() {
            // The target is where it was, so the link itself has moved, with its file or with its paragraph.
            let old = self.head.tree.change(holder).and_then(|change| change.old_path.as_deref());
            old.filter(|old| *old != holder).map(|old| cause(old, None, "file", old, Some(holder.to_owned())))
        } else {
            Some(self.cause(led_to, gone, moved_to.as_ref()))
        };
        self.suggest(finding, link, moved_to);
    }

    /// For a link that never worked.
    pub(super) fn about_slip(&self, finding: &mut Finding<Head>, link: &ResolvedLink<'a>) {
        if self.searches.replace(self.searches.get() + 1) < MOST_SEARCHES {
            self.suggest(finding, link, self.meant(link));
        }
    }

    /// The fix replaces the whole link, since a label takes another form of link.
    pub(super) fn about_label(&self, finding: &mut Finding<Head>, link: &ResolvedLink<'a>) -> Option<()> {
        let (FileRole::Page(index), Some(excerpt)) = (link.role, &mut finding.excerpt) else { return None };
        let mut on_line = regex!(r"`(?<text>[^`<]*?)\s*<(?<label>[^<>`]+)>`__?").captures_iter(&excerpt.text);
        let found = on_line.find(|found| found.get_match().range().contains(&excerpt.span.start))?;
        let conventions = &self.head.sites.get(index)?.project.as_ref()?.conventions;
        let (span, fix) =
            (found.get_match().range(), conventions.link_to_label(group(&found, "text"), group(&found, "label"))?);
        excerpt.span = span;
        finding.suggestion = Some(Suggestion { target: fix.clone(), replacement: Some(fix) });
        Some(())
    }

    fn suggest(&self, finding: &mut Finding<Head>, link: &ResolvedLink<'a>, meant: Option<Address>) {
        let meant = meant.filter(|meant| !self.head.status(&link.destination.at(meant.clone())).is_broken());
        let start = self.head.start_of(link.source.path, &link.destination);
        let respelled = meant.and_then(|meant| respell(link.written(), start, &link.destination, &meant));
        let is_shown = finding.excerpt.is_some();
        finding.suggestion =
            respelled.map(|target| Suggestion { replacement: is_shown.then(|| target.clone()), target });
    }

    fn cause(&self, led_to: &Destination, gone: &LinkTarget, moved_to: Option<&Address>) -> Cause {
        let old = led_to.address().map(|address| &*address.page).unwrap_or_default();
        let (new_path, new_page) = (self.new_path(&gone.path), moved_to.map(|new| new.page.clone()));
        match gone.line {
            Some(line) => {
                let new =
                    moved_to.and_then(|new| if new.page == old { new.anchor.clone() } else { Some(new.to_string()) });
                cause(&gone.path, Some(line), gone.noun.word(), &gone.name, new)
            }
            None if gone.name != gone.path => cause(&gone.path, None, "folder", &gone.name, new_page),
            None if new_path != Some(&gone.path) => {
                cause(&gone.path, None, "file", &gone.path, new_path.map(String::from))
            }
            // The file stays. Its front matter gives it another address, or the configuration drops a redirect to it.
            None => {
                let configuration = self.base.main_site().project.as_ref().map(|project| &*project.configuration);
                let slug = self.removed_line(&gone.path, |text| text.starts_with("slug:") || text.starts_with("id:"));
                let redirect = || self.removed_line(configuration?, |text| text.contains(stem(old)));
                let (path, line) = slug.or_else(redirect).unzip();
                cause(path.unwrap_or(&gone.path), line, "address", old, new_page)
            }
        }
    }

    fn removed_line<'p>(&self, path: &'p str, is_wanted: impl Fn(&str) -> bool) -> Option<(&'p str, u32)> {
        Some((path, self.base.tree.change(path)?.removed_row(is_wanted)?.old))
    }

    /// What a file of the base is called in the head.
    fn new_path<'p>(&'p self, old: &'p str) -> Option<&'p str> {
        self.base.tree.change(old).and(self.base.tree.patch()).map_or(Some(old), |patch| patch.successor(old))
    }

    /// Where the head has what the base had at an address.
    pub(super) fn moved_to(&self, led_to: &Destination) -> Option<Address> {
        let (old, page) = (led_to.address()?, led_to.without_anchor());
        let new_page = match self.head.lookup(&page).exists() {
            true => Some(old.page.clone()),
            false => self.base.lookup(&page).target().and_then(|file| self.new_address(led_to, file)),
        };
        let same_anchor = new_page.map(|page| Address { page, anchor: old.anchor.clone() });
        let anchor = self.base.lookup(led_to).target().and_then(|found| Some((found.path.clone(), found.line?)));
        let still_works = |new: &Address| self.head.lookup(&led_to.at(new.clone())).exists();
        let Some((path, line)) = anchor.filter(|_| !same_anchor.as_ref().is_some_and(still_works)) else {
            return same_anchor;
        };
        let successors = self.successors.get_or_init(|| self.explainer.successors());
        let &(new_path, new_line) = successors.get(&(self.base.tree.source(&path)?.path, line))?;
        let pages = same_anchor.map(|same| same.page).into_iter().chain(self.address_of(led_to, new_path));
        pages.into_iter().find_map(|page| {
            let is_there = |found: &&LinkTarget| found.path == new_path && found.line == Some(new_line);
            let id = self.with_anchors(led_to, &page, |anchors| {
                anchors.all().iter().find(is_there).map(|found| found.name.clone())
            })?;
            Some(Address::new(page, Some(&id)))
        })
    }

    fn new_address(&self, within: &Destination, old: &LinkTarget) -> Option<String> {
        let moved = self.new_path(&old.path)?;
        match old.path.strip_prefix(&old.name).filter(|inner| !inner.is_empty()) {
            Some(inner) => moved.strip_suffix(inner).map(String::from),
            None => self.address_of(within, moved),
        }
    }

    fn address_of(&self, within: &Destination, path: &str) -> Option<String> {
        match within {
            Destination::Site(index, _) => self.head.sites.get(*index)?.address_of(path).map(String::from),
            _ => Some(path.to_owned()),
        }
    }

    fn with_anchors<T>(&self, within: &Destination, page: &str, read: impl FnOnce(&Anchors) -> Option<T>) -> Option<T> {
        match within {
            Destination::Site(index, _) => read(self.head.sites.get(*index)?.anchors(page)?),
            _ => read(&self.head.repository.headings(&self.head.repository.page_at(page)?)?.anchors),
        }
    }

    /// The one address that a slip of the pen, or a path from the wrong folder, clearly meant.
    fn meant(&self, link: &ResolvedLink<'a>) -> Option<Address> {
        let (within, written) = (&link.destination, link.destination.address()?);
        if self.head.lookup(within).missing()? == Missing::Anchor {
            let id = self.with_anchors(within, &written.page, |anchors| {
                let ids = anchors.all().iter().filter(|found| found.noun != Noun::Entry).map(|found| &*found.name);
                near_miss(written.anchor.as_deref()?, ids).map(String::from)
            })?;
            return Some(Address::new(&*written.page, Some(&id)));
        }
        let path = paths::without_fragment(&link.link.url);
        let of_docs = self.head.docs_folders().filter(|_| matches!(within, Destination::Site(..)));
        let folders = [paths::folder(link.source.path), ""].into_iter().chain(of_docs);
        let below_top = written.page.starts_with("../").then(|| written.page.trim_start_matches("../").to_owned());
        let files = below_top.into_iter().chain(folders.map(|folder| paths::join(folder, path)));
        let mut files = files.filter(|file| self.head.tree.has(file));
        let page = files.find_map(|file| self.address_of(within, &file)).or_else(|| match within {
            Destination::Site(index, _) => {
                let pages = self.head.sites.get(*index)?.pages().iter().map(|page| &*page.address);
                near_miss(&written.page, pages).map(String::from)
            }
            _ => near_miss(&written.page, self.head.tree.all_paths()).map(String::from),
        })?;
        Some(Address { page, anchor: written.anchor.clone() })
    }
}

fn cause(path: &str, line: Option<u32>, noun: &'static str, name: &str, renamed_to: Option<String>) -> Cause {
    Cause { path: path.to_owned(), line: line.map(Line::new), noun, name: name.to_owned(), renamed_to }
}
