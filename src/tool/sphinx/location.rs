//! The part of a warning before its level.

use std::sync::Arc;

use crate::lines::Line;
use crate::paths;
use crate::text::regex;
use crate::warning::Origin;

#[derive(Default)]
pub(super) struct Reader {
    /// Warnings come file by file, so most can share the name of the one before.
    last_file: Option<Arc<str>>,
}

pub(super) struct Place {
    pub(super) origin: Origin,
    /// It has a shape that only Sphinx and docutils print.
    pub(super) names_source: bool,
    pub(super) in_table: bool,
}

impl Reader {
    /// Reads `FILE`, `FILE:`, `FILE:12`, `FILE:docstring of a.b:3`, `FILE:14:<autosummary>:1` and `<unknown>:1`.
    pub(super) fn read(&mut self, location: &str) -> Place {
        let (mut file, mut line) = split_line(without_progress(location));
        let table = file.strip_suffix(":<autosummary>");
        if let Some(directive) = table {
            (file, line) = split_line(directive);
        }
        let mut owner = None;
        if let Some((front, name)) =
            file.rsplit_once(' ').and_then(|(front, name)| Some((front.strip_suffix("docstring of")?, name)))
        {
            // For an attribute, what stands before is nothing or the working folder.
            (file, owner) = (front.strip_suffix(':').unwrap_or_default(), Some(Arc::from(name)));
        }
        // Sphinx 8.2 adds `.rst` to the names of some MyST pages.
        let file =
            file.strip_suffix(".rst").filter(|file| file.ends_with(".md") || file.ends_with(".ipynb")).unwrap_or(file);
        let is_file = !file.ends_with('>') && file.contains(['.', '/']);
        let is_page =
            paths::extension(file).is_some_and(|extension| ["rst", "md", "ipynb", "txt", "inc"].contains(&extension));
        Place {
            names_source: is_page || owner.is_some(),
            in_table: table.is_some(),
            origin: Origin {
                file: is_file.then(|| self.shared(file)),
                line: line.parse().ok().filter(|&line| line > 0).map(Line::new),
                column: None,
                line_in_owner: owner.is_some(),
                owner,
            },
        }
    }

    fn shared(&mut self, file: &str) -> Arc<str> {
        let last = self.last_file.take().filter(|last| **last == *file);
        self.last_file.insert(last.unwrap_or_else(|| file.into())).clone()
    }
}

fn split_line(location: &str) -> (&str, &str) {
    location
        .rsplit_once(':')
        .filter(|(_, line)| line.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or((location, ""))
}

/// A warning can follow progress text, or another program's prefix, on its line.
fn without_progress(location: &str) -> &str {
    let location = location.trim_start();
    if paths::is_absolute(location) {
        return location;
    }
    let front =
        regex!(r"^(?:.*?(?: |\.\.\.)()(?:/|[A-Za-z]:[\\/]|<unknown>)|.*(?:\.\.\.|[\]}|>]) ())").captures(location);
    let start = front.and_then(|found| found.get(1).or(found.get(2))).map_or(0, |start| start.end());
    location.get(start..).unwrap_or(location)
}
