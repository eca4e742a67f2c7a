//! The addresses that the change takes off the site, with the redirects that would keep them alive.

use std::collections::BTreeMap;

use super::list::{Lists, folded};
use crate::analysis::model::finding::Report;
use crate::analysis::report::escape::{self, code};
use crate::analysis::report::wording;

/// Of one entry. GitHub's limits are kept by dropping whole items, so each needs a bound.
const MAX_REDIRECT_LENGTH: usize = 500;

pub(super) fn section(report: &Report, lists: &Lists<'_>) -> Option<String> {
    if report.removed.is_empty() {
        return None;
    }
    let consequence = match report.fails_on_removed {
        true => "Links from other sites and bookmarks will break. With `removed: fail`, that fails the check.",
        false => "Links from other sites and bookmarks will break. This does not fail the check.",
    };
    let items = report.removed.iter().map(|removed| wording::removal(removed, code));
    let mut blocks = vec![consequence.to_owned(), lists.items(items)];

    let mut by_place: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let redirects = report.removed.iter().take(lists.most).filter_map(|removed| removed.redirect.as_ref());
    for redirect in redirects.filter(|redirect| redirect.entry.len() <= MAX_REDIRECT_LENGTH) {
        by_place.entry(&redirect.place).or_default().push(&redirect.entry);
    }
    blocks.extend(by_place.into_iter().filter_map(|(place, entries)| {
        let entries = escape::fenced("", &entries.join("\n"))?;
        Some(format!("To keep the old addresses working, add this to {}:\n\n{entries}", escape::note(place)))
    }));
    let title = format!("{} removed with no redirect", wording::removed(report));
    Some(folded(&title, &blocks.join("\n\n"), report.fails_on_removed || report.counted().next().is_none()))
}
