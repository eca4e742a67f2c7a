//! The links to other sites that a change writes, for a link checker.

use std::collections::HashSet;

use super::escape;
use crate::analysis::model::finding::Report;

/// One URL a line, and each only once.
pub(super) fn report(report: &Report) -> String {
    let mut seen = HashSet::new();
    let urls = report.added_urls.iter().map(|added| &added.url).filter(|url| seen.insert(*url));
    urls.map(|url| format!("{}\n", escape::terminal(url))).collect()
}
