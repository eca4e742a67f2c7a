//! One place that holds an address, with all that the sources, the built pages and the log show of it.

use super::destination::{Answer, Destination};
use super::resolver::WrittenLink;
use crate::analysis::language::written::Syntax;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::site::broken::BrokenLink;
use crate::analysis::site::place::LinkSpot;
use crate::analysis::site::role::FileRole;

pub(super) struct Link<'a> {
    /// `None` for a link in a built page that the sources do not show.
    pub(super) place: Option<Occurrence<'a>>,
    /// `None` where no scanner knows the syntax, as in a template.
    pub(super) written: Option<WrittenLink<'a>>,
    pub(super) rendered: Option<RenderedLink<'a>>,
    pub(super) logged: Option<Logged>,
    pub(super) destination: Destination,
    pub(super) answer: Answer,
    pub(super) mistake: Option<Mistake>,
}

/// The broken links in built pages that one place became.
pub(super) struct RenderedLink<'a> {
    pub(super) spot: Option<LinkSpot<'a>>,
    /// The link that stands for them all.
    pub(super) first: &'a BrokenLink<'a>,
    /// Their positions in the site's list of broken links.
    pub(super) positions: Vec<usize>,
    /// The link works on its own page, and breaks only where another page repeats it.
    pub(super) is_repeat: bool,
}

/// What the comparison of the logs says about a link that a log reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Logged {
    /// Only this side's log reports the link. The number is the position of the log's finding.
    OnThisSide(usize),
    OnBothSides,
}

/// A link that cannot be meant as an address of the site, although the sources cannot show all that a site has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mistake {
    /// `` `text <a-label>`_ ``
    Label,
    /// `<a href="setup.md">`
    SourceFile,
    /// `[text](www.example.org)`
    NoScheme,
    /// `setup` for `setup.html`, on a host that does not add the ending.
    NoEnding,
}

impl<'a> Link<'a> {
    /// The address as the author wrote it, or as the built page has it.
    pub(super) fn text(&self) -> &'a str {
        match (&self.place, &self.rendered) {
            (Some(place), _) => place.text(),
            (None, Some(rendered)) => rendered.first.href,
            (None, None) => "",
        }
    }

    pub(super) fn holder(&self) -> Option<&'a str> {
        Some(self.place.as_ref()?.source.path)
    }

    pub(super) fn role(&self) -> Option<FileRole> {
        Some(self.written.as_ref()?.role)
    }

    /// Whether only the link's generator knows its form, as with a menu entry.
    pub(super) fn is_generators_own(&self) -> bool {
        self.written.as_ref().is_some_and(|written| matches!(written.syntax, Syntax::Own(_)))
    }

    /// Whether the change added this link to the head, or removed it from the base.
    pub(super) fn is_touched<V: Revision>(&self, tree: &Tree<'_, V>) -> bool {
        self.place.as_ref().is_some_and(|place| place.is_touched(tree))
    }
}
