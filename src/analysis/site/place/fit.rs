//! How well some text in the sources accounts for a link in a page.

use super::route::{self, parts};
use super::spots::{self, LinkSpot};
use crate::analysis::model::address::Address;
use crate::analysis::text::{paths, percent_decoded};
use crate::analysis::tool::page_names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// The text is the end of the link: `setup.md` for `/guide/setup/`.
    Tail,
    /// The same path in another spelling: `guide/setup.md` for `../guide/setup/`.
    SamePath,
    Exact,
}

/// The ways in which a link may be written.
pub(crate) struct Spellings {
    href: String,
    anchor: String,
    /// The parts of the link, of its target, and of its target's source.
    paths: Vec<Vec<String>>,
    is_to_own_page: bool,
    is_to_folder: bool,
    /// The target page exists.
    has_page: bool,
}

impl Spellings {
    pub(crate) fn new(
        page: &str,
        href: &str,
        target: &Address,
        has_page: bool,
        source_of_target: Option<&str>,
    ) -> Self {
        let paths = [route::split(href).0, &target.page].into_iter().chain(source_of_target).map(parts).collect();
        Self {
            href: decoded(page_names().find_map(|names| (names.unresolved_name)(href)).unwrap_or(href)),
            anchor: target.anchor.clone().unwrap_or_default(),
            paths,
            has_page,
            is_to_own_page: href.starts_with('#') || parts(page) == parts(&target.page),
            is_to_folder: target.page.is_empty() || target.page.ends_with('/') || route::is_index(&target.page),
        }
    }

    /// The index keys for finding this link in the sources.
    pub(super) fn keys(&self) -> Vec<String> {
        let last_parts = self.paths.iter().map(|parts| parts.last().cloned().unwrap_or_default());
        let mut keys: Vec<_> =
            last_parts.chain([spots::key(&self.href), spots::key(&format!("#{}", self.anchor))]).collect();
        keys.sort_unstable();
        keys.dedup();
        // Only a folder is written as `../` or `index.md`.
        keys.retain(|key| !key.is_empty() || self.is_to_folder);
        keys
    }

    pub(crate) fn fit(&self, spot: &LinkSpot<'_>) -> Option<Fit> {
        let text = decoded(&spot.address());
        if text == self.href {
            return Some(Fit::Exact);
        }
        let (path, anchor) = route::split(&text);
        let has_anchor = anchor.to_lowercase() == self.anchor.to_lowercase()
            || anchor.is_empty() && !self.has_page && spot.is_followed_by(&self.anchor);
        if !has_anchor || path.contains("//") {
            return None;
        }
        let written = parts(path);
        if path.is_empty() {
            return (self.is_to_own_page || self.has_page && spot.follows_template()).then_some(Fit::Tail);
        } else if written.is_empty() {
            // Without an anchor or an extension, text such as `/` or `./` is too common to identify a link.
            let is_telling = !anchor.is_empty() || paths::extension(path).is_some();
            return (self.is_to_folder && is_telling).then_some(Fit::Tail);
        }
        let fit = |parts: &Vec<String>| {
            parts.ends_with(&written).then(|| if *parts == written { Fit::SamePath } else { Fit::Tail })
        };
        self.paths.iter().filter_map(fit).max()
    }
}

pub(super) fn decoded(link: &str) -> String {
    percent_decoded(link).replace("&amp;", "&")
}
