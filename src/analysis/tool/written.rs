//! The exact places of references, for tools that must find them in the sources before the log makes sense.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::analysis::choice::only;
use crate::analysis::language::Language;
use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::{Origin, Reference, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;

/// Each reference's target as the file writes it, with its place, in the file's order.
pub(super) fn references<'a>(path: &str, text: &'a str) -> Vec<(&'a str, Origin)> {
    let mentions = Language::of(path).map(|language| (language.mentions)(text)).unwrap_or_default();
    placed(path, text, mentions.into_iter().map(|mention| mention.span).collect())
}

pub(super) fn placed<'a>(path: &str, text: &'a str, mut spans: Vec<Range<usize>>) -> Vec<(&'a str, Origin)> {
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    let file: Arc<str> = path.into();
    let (mut read, mut line, mut column) = (0, 1_u32, 1_u32);
    let place = |span: Range<usize>| {
        for character in text.get(read..span.start)?.chars() {
            (line, column) =
                if character == '\n' { (line.saturating_add(1), 1) } else { (line, column.saturating_add(1)) };
        }
        read = span.start;
        let origin = Origin {
            file: Some(file.clone()),
            line: Some(Line::new(line)),
            column: Some(column),
            is_from_sources: true,
            ..Origin::default()
        };
        Some((text.get(span)?, origin))
    };
    spans.into_iter().filter_map(place).collect()
}

/// The place of each string literal in a program or a template that holds exactly `value`.
pub(super) fn literals(path: &str, text: &str, value: &str) -> Vec<Origin> {
    let is_quoted = |span: &Range<usize>| {
        let (before, after) = (text.get(..span.start).unwrap_or_default(), text.get(span.end..).unwrap_or_default());
        ['"', '\'', '`'].into_iter().any(|quote| before.ends_with(quote) && after.starts_with(quote))
    };
    let spans = text.match_indices(value).map(|(start, _)| start..start + value.len()).filter(is_quoted);
    placed(path, text, spans.collect()).into_iter().map(|(_, origin)| origin).collect()
}

/// Moves each broken reference to a place that `find` lists for it. Identical warnings get successive places.
pub(super) fn assign(warnings: &mut [Warning], mut find: impl FnMut(&Warning, &Reference) -> Vec<Origin>) {
    /// Each search may read every page. The references beyond this number are left to the usual search.
    const MAX_SEARCHES: usize = 500;
    let mut places = HashMap::new();
    for warning in warnings {
        let Some(reference) = &warning.reference else { continue };
        let key = (warning.origin.clone(), warning.message.clone());
        if places.len() >= MAX_SEARCHES && !places.contains_key(&key) {
            continue;
        }
        if let Some(place) = places.entry(key).or_insert_with(|| find(warning, reference).into_iter()).next() {
            warning.origin = place;
        }
    }
}

/// Completes the paths that a tool prints from its folder of pages, where just one of the `folders` has the file.
pub(super) fn complete_paths(warnings: &mut [Warning], folders: &[String], files: &dyn Files) {
    for origin in warnings.iter_mut().map(|warning| &mut warning.origin) {
        let Some(file) = origin.file.as_deref().filter(|file| !paths::is_absolute(file)) else { continue };
        let candidates = folders.iter().map(|folder| paths::join(folder, file));
        if let Some(path) = only(candidates.filter(|path| files.has(path))) {
            origin.file = Some(path.into());
        }
    }
}
