//! The ids of one page, each with how sure it is.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::heading::Heading;
use super::outline::{IdForm, Outline};
use crate::analysis::language::noun::Noun;

#[derive(Debug, Default)]
pub(crate) struct PageIds {
    /// Of the ids of one heading, the preferred one comes first.
    pub(crate) ids: Vec<PageId>,
    /// The titles whose exact ids cannot be told.
    pub(crate) unclear: Vec<UnclearTitle>,
    /// The page may have any other id too.
    pub(crate) is_incomplete: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct PageId {
    pub(crate) name: String,
    /// An offset on the line that gives the id.
    pub(crate) at: usize,
    pub(crate) noun: Noun,
    pub(crate) certainty: Certainty,
    pub(crate) is_raw_html: bool,
}

/// How sure it is that an id exists. The variants are ordered from most to least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// Only such an id is offered as a fix.
    Certain,
    /// A link that uses the id is taken to work.
    Likely,
    /// A link that uses the id is not judged.
    Possible,
}

/// The letters of a title, in the stretches between the parts that may be anything.
#[derive(Debug)]
pub(crate) struct UnclearTitle(Vec<String>);

impl PageIds {
    /// The ids in a page's raw HTML, which every renderer passes on.
    pub(crate) fn from_html(outline: &Outline) -> Self {
        let mut page = Self::default();
        for written in outline.written_ids.iter().filter(|written| !written.name.is_empty()) {
            let certainty = match written.form {
                IdForm::Html => Certainty::Certain,
                IdForm::DoubtfulHtml => Certainty::Possible,
                IdForm::Attribute | IdForm::Label => continue,
            };
            let (name, is_raw_html) = (written.name.clone(), written.form == IdForm::Html);
            page.ids.push(PageId { name, at: written.at, noun: Noun::Id, certainty, is_raw_html });
        }
        page
    }

    /// Adds the ids that paragraphs, links and the like are given as `{#id}`.
    pub(crate) fn add_attribute_ids(&mut self, outline: &Outline, certainty: Certainty) {
        let written = outline.written_ids.iter().filter(|written| written.form == IdForm::Attribute);
        for written in written {
            self.add(Noun::Id, written.at, written.name.as_str(), certainty);
        }
    }

    pub(crate) fn add(&mut self, noun: Noun, at: usize, name: impl Into<String>, certainty: Certainty) {
        let name = name.into();
        if !name.is_empty() {
            self.ids.push(PageId { name, at, noun, certainty, is_raw_html: false });
        }
    }

    pub(crate) fn add_heading(&mut self, heading: &Heading, id: impl Into<String>, certainty: Certainty) {
        self.add(Noun::Heading, heading.at, id, certainty);
    }

    /// Notes that any id with this title's letters may exist. A `*` in the title stands for any letters.
    pub(crate) fn add_unclear(&mut self, title: &str) {
        self.unclear.push(UnclearTitle(title.split('*').map(letters).collect()));
    }

    /// Adds what another renderer makes of the same page.
    pub(crate) fn add_as_possible(&mut self, other: Self) {
        let other = other.at_best(Certainty::Possible);
        self.ids.extend(other.ids);
        self.unclear.extend(other.unclear);
        self.is_incomplete |= other.is_incomplete;
    }

    /// Lowers the certainty of every id to at most `certainty`, for a page whose renderer is not known for certain.
    pub(crate) fn at_best(mut self, certainty: Certainty) -> Self {
        for id in self.ids.iter_mut().filter(|id| !id.is_raw_html) {
            id.certainty = id.certainty.max(certainty);
        }
        self
    }
}

impl UnclearTitle {
    /// `id` is what [`letters`] leaves of an id.
    pub(crate) fn may_give(&self, id: &str) -> bool {
        let Some((first, later)) = self.0.split_first() else { return false };
        let Some((last, middle)) = later.split_last() else { return id == first };
        let inner = id.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
        inner.and_then(|inner| middle.iter().try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
    }
}

/// What all ways of making an id keep of a title: its letters, in lower case and without accents.
pub(crate) fn letters(text: &str) -> String {
    text.nfkd().filter(|&sign| sign.is_alphabetic() && !is_combining_mark(sign)).flat_map(char::to_lowercase).collect()
}
