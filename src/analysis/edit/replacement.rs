//! One piece of new text for one place in a file.

use crate::analysis::model::finding::{Excerpt, Finding};
use crate::analysis::model::lines::Head;

/// New text for the span of an excerpt. An empty span makes it an insertion, and the text may hold whole lines.
#[derive(Clone, Copy)]
pub(crate) struct Replacement<'a> {
    pub(crate) path: &'a str,
    pub(crate) line: u32,
    pub(crate) excerpt: &'a Excerpt,
    pub(crate) text: &'a str,
}

impl<'a> Replacement<'a> {
    pub(super) fn of_finding(finding: &'a Finding<Head>) -> Option<Self> {
        let replacement = Self {
            path: finding.own_path()?,
            line: finding.line?.get(),
            excerpt: finding.excerpt.as_ref()?,
            text: finding.suggestion.as_ref()?.replacement.as_deref()?,
        };
        // The name of a target comes from a log or a site, and must not add lines to a file.
        let is_one_line = !replacement.text.contains(['\r', '\n']);
        (is_one_line && replacement.written()? != replacement.text).then_some(replacement)
    }

    /// Whether the text is added for its own sake, as a redirect is, and takes the place of nothing.
    pub(crate) fn is_insertion(&self) -> bool {
        self.excerpt.span.is_empty()
    }

    /// The text that is replaced.
    pub(crate) fn written(&self) -> Option<&'a str> {
        self.excerpt.text.get(self.excerpt.span.clone())
    }
}
