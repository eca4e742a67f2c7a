//! The part of a warning before its level.

use std::sync::Arc;

use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::Origin;
use crate::analysis::text::paths;
use crate::analysis::text::regex;

#[derive(Default)]
pub(super) struct LocationReader {
    /// The last source that was parsed, with the result. Warnings come file by file, so most can reuse it.
    last: Option<(String, WarningLocation)>,
}

#[derive(Clone)]
pub(super) struct WarningLocation {
    pub(super) origin: Origin,
    /// The location has a shape that only Sphinx and docutils print.
    pub(super) names_source: bool,
    pub(super) in_table: bool,
    /// The location is in `rst_prolog` or `rst_epilog`, which the configuration adds to every page.
    pub(super) on_every_page: bool,
}

impl LocationReader {
    /// Reads `FILE`, `FILE:`, `FILE:12`, `FILE:docstring of a.b:3`, `FILE:14:<autosummary>:1`,
    /// `FILE:4:<translated>:1` and `<unknown>:1`.
    pub(super) fn read(&mut self, location: &str) -> WarningLocation {
        let (source, line) = split_line(without_progress(location));
        let table = source.strip_suffix(":<autosummary>");
        let (source, line) = table.or(source.strip_suffix(":<translated>")).map_or((source, line), split_line);
        let last = self.last.take().filter(|(last, _)| last == source);
        let (_, place) = self.last.insert(last.unwrap_or_else(|| (source.to_owned(), of_source(source))));
        let line = if place.on_every_page { None } else { Line::parse(line) };
        WarningLocation { origin: Origin { line, ..place.origin.clone() }, in_table: table.is_some(), ..*place }
    }
}

fn of_source(source: &str) -> WarningLocation {
    let on_every_page = source.ends_with("<rst_epilog>") || source.ends_with("<rst_prolog>");
    let source = if on_every_page { "conf.py" } else { source };
    let docstring = source.rsplit_once(' ').and_then(|(front, name)| Some((front.strip_suffix("docstring of")?, name)));
    // For an attribute, the text before `docstring of` is empty or is the working folder.
    let file = docstring.map_or(source, |(front, _)| front.strip_suffix(':').unwrap_or_default());
    let owner = docstring.map(|(_, name)| Arc::from(name));
    // Sphinx 8.2 adds `.rst` to the names of some MyST pages.
    let file =
        file.strip_suffix(".rst").filter(|file| file.ends_with(".md") || file.ends_with(".ipynb")).unwrap_or(file);
    let is_file = !file.ends_with('>') && file.contains(['.', '/']);
    let is_page =
        paths::extension(file).is_some_and(|extension| ["rst", "md", "ipynb", "txt", "inc"].contains(&extension));
    WarningLocation {
        names_source: is_page || owner.is_some() || on_every_page,
        on_every_page,
        in_table: false,
        origin: Origin {
            file: is_file.then(|| file.into()),
            line_in_owner: owner.is_some(),
            owner,
            ..Origin::default()
        },
    }
}

fn split_line(location: &str) -> (&str, &str) {
    let front = location.trim_end_matches(|sign: char| sign.is_ascii_digit());
    front.strip_suffix(':').zip(location.get(front.len()..)).unwrap_or((location, ""))
}

/// A warning can follow progress text on its line: `checking consistency... /w/a.rst`, `} docs/a.rst`.
fn without_progress(location: &str) -> &str {
    let location = location.trim_start();
    if paths::is_absolute(location) {
        return location;
    }
    let front =
        regex!(r"^(?:.*?(?: |\.\.\.)()(?:/|[A-Za-z]:[\\/]|<unknown>)|.*(?:\.\.\.|[\]}]) ())").captures(location);
    let start = front.and_then(|found| found.get(1).or(found.get(2))).map_or(0, |start| start.end());
    location.get(start..).unwrap_or(location)
}
