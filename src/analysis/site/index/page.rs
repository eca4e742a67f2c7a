//! What is kept of one HTML page.

use std::collections::BTreeMap;

use encoding_rs::Encoding;

use super::hash::hash;
use super::html;
use super::roles::RenderedRole;
use crate::analysis::text::regex;

#[derive(Debug, Default)]
pub(crate) struct Page {
    /// The text of `<title>`.
    pub(crate) title: String,
    /// `<base href>`.
    pub(crate) base: Option<String>,
    /// Where `<meta http-equiv="refresh">` leads.
    pub(crate) refresh: Option<String>,
    /// A script reads the anchor of the address. A refresh alone does not carry the anchor along.
    pub(crate) reads_anchor: bool,
    /// The anchors that a script redirects, each with its `#`.
    pub(crate) anchor_redirects: BTreeMap<String, String>,
    pub(crate) canonical: Option<String>,
    /// The first style sheet or script that is named from the server's root.
    pub(crate) asset_from_root: Option<String>,
    /// The number of `<h1>` elements.
    pub(crate) top_headings: usize,
    /// The page has a script and no prose, so its anchors may appear only in a browser.
    pub(crate) is_drawn_by_script: bool,
    pub(super) roles: Vec<RenderedRole>,
    /// The links, one on each line. A `String` for each link would take three times the memory.
    pub(super) links: String,
    pub(super) ids: String,
    /// One for each line of `ids`.
    pub(super) id_details: Vec<(AnchorRole, u32)>,
    /// Sorted.
    pub(super) id_hashes: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor<'a> {
    /// Percent-decoded.
    pub(crate) id: &'a str,
    pub(crate) role: AnchorRole,
    /// A hash of the first words below it, headings aside. It stays the same when a heading is reworded or moved.
    pub(crate) text: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnchorRole {
    /// On or in a heading, just before one that has no id, or on a term such as an API object.
    Heading,
    /// On another element that authors write, such as a figure.
    Content,
    /// On a control, a list item or the like.
    Other,
}

impl Page {
    pub(super) fn parse(bytes: &[u8]) -> Self {
        html::read(&declared_encoding(bytes).unwrap_or(encoding_rs::UTF_8).decode(bytes).0).finish()
    }

    /// As the page spells them, in its order. Schemes other than the web's are left out.
    pub(crate) fn links(&self) -> impl Iterator<Item = &str> {
        lines(&self.links)
    }

    /// In the page's order.
    pub(crate) fn anchors(&self) -> impl Iterator<Item = Anchor<'_>> {
        lines(&self.ids).zip(&self.id_details).map(|(id, &(role, text))| Anchor { id, role, text })
    }

    pub(crate) fn has_id(&self, id: &str) -> bool {
        self.id_hashes.binary_search(&hash(id.as_bytes())).is_ok()
    }

    pub(crate) fn has_ids(&self) -> bool {
        !self.id_hashes.is_empty()
    }

    pub(crate) fn has_same_ids(&self, other: &Self) -> bool {
        self.id_hashes == other.id_hashes
    }

    /// The same ids, above the same text.
    pub(crate) fn has_same_anchors(&self, other: &Self) -> bool {
        self.ids == other.ids && self.id_details == other.id_details
    }
}

/// The encoding that `<meta>` or `<?xml?>` declares near the page's start. A byte order mark overrules it.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    /// The HTML standard wants the declaration within so many bytes.
    const MAX_START: usize = 1024;
    let start = String::from_utf8_lossy(bytes.get(..MAX_START).unwrap_or(bytes));
    let declaration = regex!(
        r#"(?i-u)<!--(?su:.)*?-->|<(?:meta\s(?u:[^>])*?charset|\?xml\s(?u:[^>])*?encoding)\s*=\s*["']?[\w:.-]+"#
    );
    let found = declaration.find_iter(&start).find(|found| !found.as_str().starts_with("<!--"))?;
    let label = found.as_str().rsplit(['=', '"', '\'', ' ']).next()?;
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

/// A large site has millions of short lines, for which `str::lines` is slow.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes())
        .filter_map(move |end| text.get(std::mem::replace(&mut start, end + 1)..end))
}
