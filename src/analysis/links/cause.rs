//! The file or line of the base whose change broke a link.

use super::change::Change;
use super::destination::{Answer, Destination};
use super::link::Link;
use super::successor::Successors;
use crate::analysis::model::address::Missing;
use crate::analysis::model::address::stem;
use crate::analysis::model::finding::Cause;
use crate::analysis::model::lines::Line;
use crate::analysis::repo::patch::Edit;
use crate::analysis::site::lookup::LinkTarget;
use crate::analysis::text::regex;

pub(super) struct Causes<'c, 'a> {
    pub(super) change: Change<'c, 'a>,
    pub(super) successors: &'c Successors<'c, 'a>,
}

impl<'a> Causes<'_, 'a> {
    /// `link` led to `led_to` in the base, and `successor` is where that target is now.
    pub(super) fn of(&self, link: &Link<'a>, led_to: &Destination, successor: Option<&Destination>) -> Option<Cause> {
        let head = &self.change.head.answerer;
        let missing = link.answer.missing()?;
        let needed = if missing == Missing::Page { led_to.with_anchor(None) } else { led_to.clone() };
        // The target is where it was, so the link itself has moved, with its file or with its paragraph.
        if head.ask(&needed) == Answer::Works && *led_to != link.destination {
            return self.of_moved_link(link);
        }
        self.of_loss(led_to, missing, successor)
    }

    /// Why the head lacks the page or the anchor of a destination that the base had.
    pub(super) fn of_loss(
        &self,
        led_to: &Destination,
        missing: Missing,
        successor: Option<&Destination>,
    ) -> Option<Cause> {
        let base = &self.change.base.answerer;
        let gone = base.lookup_lost(led_to, missing);
        let in_built_sites = || self.change.sites?.cause(&base.address_in_main_site(led_to)?, missing);
        gone.and_then(|gone| self.in_sources(led_to, &gone, successor)).or_else(in_built_sites)
    }

    fn of_moved_link(&self, link: &Link<'a>) -> Option<Cause> {
        let of_file = || {
            let holder = link.holder()?;
            let old =
                self.change.head.answerer.tree.change(holder)?.old_path.as_deref().filter(|old| *old != holder)?;
            Some(cause(old, None, "file", old, Some(holder.to_owned())))
        };
        let of_page = || self.change.sites?.cause_of_move(link.rendered.as_ref()?.first.page);
        of_file().or_else(of_page).or_else(|| {
            let (path, line) = self.changed_setting(&link.destination)?;
            Some(cause(&path, Some(line), "address", link.text(), None))
        })
    }

    fn in_sources(&self, led_to: &Destination, gone: &LinkTarget, successor: Option<&Destination>) -> Option<Cause> {
        if let Some(line) = gone.line {
            return Some(cause(&gone.path, Some(line), gone.noun.word(), &gone.name, self.new_anchor(gone, successor)));
        }
        if gone.name != gone.path {
            return Some(cause(&gone.path, None, "folder", &gone.name, self.successors.page_of(led_to)));
        }
        let new_path = self.successors.path_in_head(&gone.path);
        if new_path != Some(&gone.path) {
            return Some(cause(&gone.path, None, "file", &gone.path, new_path.map(String::from)));
        }
        self.of_lost_address(led_to, &gone.path)
    }

    /// The new id alone if the anchor stays in its file, and else the new address.
    fn new_anchor(&self, gone: &LinkTarget, successor: Option<&Destination>) -> Option<String> {
        let successor = successor?;
        let file = self.change.head.answerer.lookup(successor).target().map(|target| target.path.clone());
        let stays = file.is_none_or(|file| Some(&*file) == self.successors.path_in_head(&gone.path));
        if stays { successor.anchor().map(String::from) } else { Some(successor.address()?.to_string()) }
    }

    /// The file stays. Its front matter or a setting gives it another address, or a redirect to the file is dropped.
    fn of_lost_address(&self, led_to: &Destination, file: &str) -> Option<Cause> {
        let base = &self.change.base.answerer;
        let old = &led_to.address()?.page;
        let in_front_matter =
            self.removed_line(file, |text| regex!(r"^(?:slug|url|permalink|id)\s*[:=]").is_match(text));
        let redirect =
            || self.removed_line(&base.project(led_to.site()?)?.configuration, |text| text.contains(stem(old)));
        let place = in_front_matter.or_else(redirect).or_else(|| self.changed_setting(led_to));
        let renamed_to = self.successors.page_of(led_to);
        match place {
            Some((path, line)) => Some(cause(&path, Some(line), "address", old, renamed_to)),
            None => base.tree.change(file).map(|_| cause(file, None, "address", old, renamed_to)),
        }
    }

    /// The setting of a destination's site that decides addresses, and that the change edits.
    fn changed_setting(&self, destination: &Destination) -> Option<(String, u32)> {
        let (base, head, index) = (&self.change.base.answerer, &self.change.head.answerer, destination.site()?);
        let mut old = base.project(index)?.address_settings.iter();
        if let Some(edited) = old.find(|(path, line)| base.tree.is_touched(path, Line::new(*line))) {
            return Some(edited.clone());
        }
        // A setting that the change adds has no line in the base, so the line above stands for it.
        head.project(index)?.address_settings.iter().find_map(|(path, line)| {
            let change = head.tree.change(path)?;
            let row = change.head_row(Line::new(*line)).filter(|row| row.edit == Edit::Added)?;
            Some((change.old_path.clone()?, row.old.saturating_sub(1).max(1)))
        })
    }

    fn removed_line(&self, path: &str, is_wanted: impl Fn(&str) -> bool) -> Option<(String, u32)> {
        Some((path.to_owned(), self.change.base.answerer.tree.change(path)?.removed_row(is_wanted)?.old))
    }
}

fn cause(path: &str, line: Option<u32>, noun: &'static str, name: &str, renamed_to: Option<String>) -> Cause {
    Cause { path: path.to_owned(), line: line.map(Line::new), noun, name: name.to_owned(), renamed_to }
}
