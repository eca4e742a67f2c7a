//! One reference to an API object, and where the docs tool looks for that object.

use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::text::regex;

pub(super) struct ObjectReference<'a> {
    pub(super) place: Occurrence<'a>,
    /// As written, with its parts joined by dots.
    pub(super) name: String,
    pub(super) search: NameSearch,
    /// The modules and classes from which a short name may start.
    pub(super) scopes: Vec<String>,
    /// The object whose docstring holds the reference.
    pub(super) owner: Option<String>,
    /// Such as `class`, without its domain. Without a role, the backquotes may only be meant to set a word off.
    pub(super) role: Option<&'a str>,
}

/// Where the tool looks for a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameSearch {
    InScopes,
    /// The name has a leading dot, so it may be the end of any Python object's name.
    Everywhere,
    /// C, C++ and JavaScript have rules of their own, so any name that ends so is taken to fit.
    OtherLanguage,
}

impl ObjectReference<'_> {
    /// Whether the text tells of earlier versions, as a changelog or a note on a deprecation does.
    pub(super) fn is_in_history(&self) -> bool {
        let source = self.place.source;
        let is_log = regex!(
            r"(?i)change|history|news|release|whats.?new|migrat|upgrad|deprecat|(?:^|/)versions\.|(?:^|/)v?[0-9]+\.[0-9]"
        );
        let start = source.text().floor_char_boundary(self.place.span.start.saturating_sub(400));
        let lines = source.slice(start..self.place.span.start).rsplit('\n');
        let mut block = lines.scan(false, |has_ended, line| {
            let is_inside = !*has_ended;
            *has_ended |= line.trim_start().starts_with(".. ") || line.starts_with(char::is_alphanumeric);
            is_inside.then_some(line)
        });
        !source.is_code() && is_log.is_match(source.path)
            || block.any(|line| regex!(r"version(?:changed|removed)|deprecated(?:::|\})").is_match(line))
    }
}
