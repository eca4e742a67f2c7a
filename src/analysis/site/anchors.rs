//! The anchors that a page's sources define.

use std::collections::HashMap;

use super::lookup::{LinkTarget, Lookup};
use crate::analysis::language::Noun;
use crate::analysis::language::ids::{Certainty, PageIds, letters};
use crate::analysis::model::address::Missing;
use crate::analysis::repo::SourceFile;

/// The places in one page, which may be made of several files.
#[derive(Default)]
pub(crate) struct Anchors {
    targets: Vec<(LinkTarget, Certainty)>,
    /// The position of the surest target with each id.
    by_id: HashMap<String, usize>,
    /// What is known of the ids that are not listed.
    unlisted: PageIds,
}

impl Anchors {
    /// Adds the ids of one of the page's files.
    pub(crate) fn add(&mut self, source: &SourceFile<'_>, page: PageIds) {
        self.unlisted.is_incomplete |= page.is_incomplete;
        self.unlisted.unclear.extend(page.unclear);
        for id in page.ids {
            let mut certainty = id.certainty;
            let earlier = self.by_id.get(&id.name).and_then(|&position| self.targets.get(position));
            // Which of two files' equal headings gets a number depends on where the one includes the other.
            if id.noun == Noun::Heading && earlier.is_some_and(|(earlier, _)| earlier.path != source.path) {
                certainty = certainty.max(Certainty::Likely);
                self.unlisted.add_unclear(&id.name);
            }
            let is_surer = |(earlier, its_certainty): &(LinkTarget, Certainty)| {
                (certainty, !id.is_raw_html) < (*its_certainty, !earlier.is_raw_html)
            };
            if earlier.is_none_or(is_surer) {
                self.by_id.insert(id.name.clone(), self.targets.len());
            }
            let (path, line) = (source.path.to_owned(), Some(source.line_of(id.at)));
            let target = LinkTarget { path, line, noun: id.noun, name: id.name, is_raw_html: id.is_raw_html };
            self.targets.push((target, certainty));
        }
    }

    /// Notes that the page has a part that was not read.
    pub(crate) fn mark_incomplete(&mut self) {
        self.unlisted.is_incomplete = true;
    }

    pub(crate) fn lookup(&self, id: &str) -> Lookup {
        match self.by_id.get(id).and_then(|&position| self.targets.get(position)) {
            Some((_, Certainty::Possible)) => Lookup::Unknown,
            Some((target, _)) => Lookup::Found(target.clone()),
            None if self.may_be_unlisted(id) => Lookup::Unknown,
            None => Lookup::Missing(Missing::Anchor),
        }
    }

    fn may_be_unlisted(&self, id: &str) -> bool {
        self.unlisted.is_incomplete || self.may_be_of_unclear_title(id)
    }

    fn may_be_of_unclear_title(&self, id: &str) -> bool {
        let id = letters(id);
        self.unlisted.unclear.iter().any(|title| title.may_give(&id))
    }

    /// Whether the text that was read does not give this id. A part of the page that was not read still may.
    pub(crate) fn is_absent_from_text(&self, id: &str) -> bool {
        !self.by_id.contains_key(id) && !self.may_be_of_unclear_title(id)
    }

    /// The ids that may be offered as a fix. Of the ids on one line, the preferred one comes first.
    pub(crate) fn certain(&self) -> impl Iterator<Item = &LinkTarget> {
        self.targets.iter().filter(|(_, certainty)| *certainty == Certainty::Certain).map(|(target, _)| target)
    }

    /// Every id that the page is known or thought to have.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|(target, _)| target.name.as_str())
    }
}
