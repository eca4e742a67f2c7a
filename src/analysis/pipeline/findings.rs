//! Turns places into the findings of a report.

use std::collections::HashMap;

use crate::analysis::locate::Placed;
use crate::analysis::model::finding::{Cause, Finding, Suggestion};
use crate::analysis::repo::Revision;
use crate::analysis::text::digest;

/// A finding that still points into the logs and the sources.
pub(super) struct Draft<'a, V> {
    pub(super) placed: Placed<'a, V>,
    pub(super) cause: Option<Cause>,
    pub(super) suggestion: Option<Suggestion>,
    pub(super) reason: Option<String>,
}

impl<'a, V> Draft<'a, V> {
    pub(super) fn new(placed: Placed<'a, V>) -> Self {
        Self { placed, cause: None, suggestion: None, reason: None }
    }
}

/// Sorted by place, so that the order of a log never shows.
pub(super) fn finish<V: Revision>(mut drafts: Vec<Draft<'_, V>>) -> Vec<Finding<V>> {
    drafts.sort_by_key(|Draft { placed, .. }| {
        let start = placed.spot.as_ref().map(|spot| spot.span.start);
        (placed.path.is_none(), placed.path, placed.line, start, &placed.entry.key.text, &placed.entry.warning.message)
    });
    let mut uses: HashMap<_, u32> = HashMap::new();
    let findings = drafts.into_iter().map(|Draft { placed, cause, suggestion, reason }| {
        let (entry, key) = (placed.entry, &placed.entry.key);
        let noun = key.kind.map_or("warning", |kind| kind.noun());
        let ordinal = uses.entry((key.tool, noun, &key.text, placed.path)).and_modify(|uses| *uses += 1).or_default();
        let excerpt = placed.spot.as_ref().and_then(|spot| spot.source.excerpt(&spot.span));
        let replacement = |suggestion: Suggestion| Suggestion {
            replacement: if excerpt.is_some() { suggestion.replacement } else { None },
            ..suggestion
        };
        Finding {
            tool: key.tool.to_owned(),
            target: placed.target().map(String::from),
            noun,
            repository: None,
            path: placed.path.map(String::from),
            line: placed.line,
            message: entry.warning.message.clone(),
            cause,
            suggestion: suggestion.map(replacement),
            excerpt,
            moved_from: None,
            keep_alive: None,
            reason,
            fingerprint: digest(&[key.tool, noun, &key.text, placed.path.unwrap_or_default(), &ordinal.to_string()]),
        }
    });
    findings.collect()
}
