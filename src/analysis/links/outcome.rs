//! What a check of links finds.

use std::ops::Range;

use crate::analysis::model::finding::{Finding, LINKS, Removed};
use crate::analysis::model::lines::{Head, Line, MergeBase};
use crate::analysis::repo::SourceFile;

/// The lists are in any order. The pipeline applies `ignore`, sorts the findings and gives them their fingerprints.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) new: Vec<Finding<Head>>,
    pub(crate) uncertain: Vec<Finding<Head>>,
    pub(crate) fixed: Vec<Finding<MergeBase>>,
    /// The links that are broken on both sides and that no log reports. `ignore` applies to them too.
    pub(crate) unchanged: Vec<Finding<Head>>,
    pub(crate) removed: Vec<Removed>,
}

/// A broken link whose place in the sources is not known.
pub(crate) fn finding<V>(target: &str, noun: &'static str, message: String) -> Finding<V> {
    Finding {
        tool: LINKS.to_owned(),
        target: Some(target.to_owned()),
        noun,
        repository: None,
        path: None,
        line: None,
        message,
        excerpt: None,
        cause: None,
        suggestion: None,
        moved_from: None,
        keep_alive: None,
        reason: None,
        fingerprint: String::new(),
    }
}

/// A broken link, whose target is the text of `span`.
pub(crate) fn finding_at<V>(
    source: &SourceFile<'_>,
    span: &Range<usize>,
    noun: &'static str,
    message: String,
) -> Finding<V> {
    Finding {
        path: Some(source.path.to_owned()),
        line: Some(Line::new(source.line_of(span.start))),
        excerpt: source.excerpt(span),
        ..finding(source.slice(span.clone()), noun, message)
    }
}
