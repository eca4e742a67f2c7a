//! Recognises the links in a page that cannot be meant as an address.

use super::destination::Destination;
use super::link::Mistake;
use super::resolver::{Resolver, WrittenLink};
use super::slips::with_missing_scheme;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::Address;
use crate::analysis::repo::Revision;
use crate::analysis::site::role::{FileRole, is_readme};

impl<V: Revision> Resolver<'_, V> {
    /// `link` leads to a page that is missing.
    pub(super) fn mistake_in_link(&self, link: &WrittenLink<'_>) -> Option<Mistake> {
        if with_missing_scheme(&link.url).is_some() && !matches!(link.syntax, Syntax::Own(_)) {
            return Some(Mistake::NoScheme);
        }
        let (FileRole::Page(index), Some(Destination::Site(..) | Destination::AboveSite(..))) =
            (link.role, &link.destination)
        else {
            return None;
        };
        let names_source = match link.url.starts_with('/') {
            true => self.source_from_root(index, &Address::from_root(&link.url)).is_some(),
            false => {
                let file = Address::in_repository(link.holder(), &link.url).page;
                self.answerer.sites.get(index)?.page_of(&file).is_some()
                    || self.climbs_past_source(index, link.holder(), &link.url)
            }
        };
        // A README among the pages is written for GitHub too, where a source file is a good address.
        if names_source && !is_readme(link.holder()) {
            return Some(Mistake::SourceFile);
        }
        let may_be_label = link.syntax == Syntax::Rst && !link.url.ends_with(".html");
        (may_be_label && self.answerer.is_label(&link.url)).then_some(Mistake::Label)
    }

    /// A link to `cones` beside a page `cones.html`. Most hosts add that ending, but Read the Docs does not.
    pub(super) fn mistake_in_link_to_namesake(&self, link: &WrittenLink<'_>) -> Option<Mistake> {
        let Some(Destination::Site(index, address)) = &link.destination else { return None };
        let site = self.answerer.sites.get(*index)?;
        // A generator may add the ending to a Markdown link or a menu entry.
        let is_as_written = link.is_full_url() || matches!(link.syntax, Syntax::Rst | Syntax::Html);
        if !site.location.lacks_clean_urls || !is_as_written || !site.needs_ending(&address.page) {
            return None;
        }
        let is_label = link.syntax == Syntax::Rst && self.answerer.is_label(&link.url);
        Some(if is_label { Mistake::Label } else { Mistake::NoEnding })
    }
}
