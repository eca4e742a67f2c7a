//! The roles that a page from Sphinx shows, such as ``:class:`Shelf` ``, and whether each became a link.
//!
//! Sphinx writes `<code class="xref …">` for such a role, and puts a link around that element if the target exists.

use std::ops::Range;

use super::hash::hash;
use super::tag::{Attribute, Tag};
use crate::analysis::text::words;

/// The class of a role's element starts so.
const ROLE_CLASS: &str = "xref ";

#[derive(Debug)]
pub(crate) struct RenderedRole {
    /// As [`role_text`] gives it.
    pub(crate) text: Box<str>,
    pub(crate) neighbours: Neighbours,
    pub(crate) link: RoleLink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RoleLink {
    None,
    IntoSite,
    ToOtherSite,
}

/// The hashes of the word before a role and of the word after it. They tell roles with the same text apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Neighbours {
    pub(crate) before: Option<u64>,
    pub(crate) after: Option<u64>,
}

impl Neighbours {
    pub(crate) fn between(before: &str, after: &str) -> Self {
        let hashed = |word: &str| hash(word.to_lowercase().as_bytes());
        Self { before: words(before).next_back().map(hashed), after: words(after).next().map(hashed) }
    }
}

/// A role's text without the signs that Sphinx may add, and with single spaces.
pub(crate) fn role_text(shown: &str) -> String {
    let text = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    text.trim_start_matches('@').trim_end_matches("()").to_owned()
}

#[derive(Default)]
pub(super) struct RoleReader {
    roles: Vec<RenderedRole>,
    /// The text of the open paragraph, heading or cell.
    block: Vec<u8>,
    /// The roles in that block, each with its bytes.
    in_block: Vec<(Range<usize>, RoleLink)>,
    /// Where the text of the open link starts, and where the link leads.
    open_link: Option<(usize, RoleLink)>,
    /// Where the text of the open role starts.
    open_role: Option<usize>,
}

impl RoleReader {
    /// `None` for a page that cannot have a role, so that other tools' pages cost nothing.
    pub(super) fn for_page(html: &str) -> Option<Self> {
        memchr::memmem::find(html.as_bytes(), ROLE_CLASS.as_bytes()).map(|_| Self::default())
    }

    pub(super) fn start_tag(&mut self, tag: &Tag) {
        if tag.name == b"a" {
            let is_elsewhere = |href: &str| href.contains("://");
            let link = |href| if is_elsewhere(href) { RoleLink::ToOtherSite } else { RoleLink::IntoSite };
            self.open_link = tag.get(Attribute::Href).map(|href| (self.block.len(), link(href)));
        } else if tag.get(Attribute::Class).is_some_and(|class| class.starts_with(ROLE_CLASS)) {
            self.open_role = Some(self.block.len());
        } else if is_block(&tag.name) {
            self.close_block();
        }
    }

    pub(super) fn end_tag(&mut self, name: &[u8]) {
        match name {
            b"a" => self.close_link(),
            b"code" => {
                let (end, link) = (self.block.len(), self.open_link.map_or(RoleLink::None, |(_, link)| link));
                self.in_block.extend(self.open_role.take().map(|start| (start..end, link)));
            }
            _ if is_block(name) => self.close_block(),
            _ => {}
        }
    }

    pub(super) fn text(&mut self, text: &[u8]) {
        self.block.extend_from_slice(text);
    }

    pub(super) fn finish(mut self) -> Vec<RenderedRole> {
        self.close_block();
        self.roles
    }

    /// A role's own link holds nothing but the role. Any other link is a menu's copy of a heading with a role in it.
    fn close_link(&mut self) {
        let Some((start, _)) = self.open_link.take() else { return };
        let whole = start..self.block.len();
        while self.in_block.pop_if(|(span, _)| span.start >= start && *span != whole).is_some() {}
    }

    fn close_block(&mut self) {
        /// The neighbouring words are sought within this many bytes.
        const MAX_REACH: usize = 120;
        let text = |range: Range<usize>| String::from_utf8_lossy(self.block.get(range).unwrap_or_default());
        for (span, link) in self.in_block.drain(..) {
            let before = text(span.start.saturating_sub(MAX_REACH)..span.start);
            let after = text(span.end..self.block.len().min(span.end + MAX_REACH));
            let neighbours = Neighbours::between(&before, &after);
            self.roles.push(RenderedRole { text: role_text(&text(span)).into(), neighbours, link });
        }
        self.block.clear();
        self.open_role = None;
    }
}

fn is_block(element: &[u8]) -> bool {
    matches!(element, b"p" | b"li" | b"dt" | b"dd" | b"td" | b"th" | b"div" | [b'h', b'1'..=b'6'])
}
