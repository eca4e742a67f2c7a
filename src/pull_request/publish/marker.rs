//! The hidden first line by which a later run knows what an earlier one posted. Its format is in
//! `docs/architecture.md`.

use crate::analysis::text::{digest, group, regex};

const VERSION: &str = "1";

/// Writes and reads the markers of one instance.
pub(super) struct Markers {
    /// A digest, so that no name can end the marker early.
    instance: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PostState {
    /// The text names something to fix.
    Open,
    /// The reference was fixed, or its comment is now in another place.
    Closed,
}

/// A text of this instance, taken apart.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Marked<'a> {
    /// What the text is about, and its state. `None` under another version of the format.
    pub(super) about: Option<(&'a str, PostState)>,
    pub(super) text: &'a str,
}

impl Markers {
    pub(super) fn new(name: &str) -> Self {
        Self { instance: digest(&[name]) }
    }

    pub(super) fn mark(&self, key: &str, state: PostState, text: &str) -> String {
        let state = if state == PostState::Open { "open" } else { "repaired" };
        format!("<!-- xref-guard v{VERSION} {} {key} {state} -->\n{}", self.instance, text.trim_end())
    }

    /// Only the very start counts, since quoted text further down can hold anything.
    pub(super) fn read<'a>(&self, body: &'a str) -> Option<Marked<'a>> {
        let (first_line, text) = body.split_once('\n').unwrap_or((body, ""));
        let marker = regex!("^<!-- xref-guard v(?<version>[0-9]+) (?<instance>[0-9a-f]+) (?<fields>.*)-->$");
        let marker = marker.captures(first_line).filter(|marker| group(marker, "instance") == self.instance)?;
        let about = match (group(&marker, "version"), group(&marker, "fields").trim().split_once(' ')) {
            (VERSION, Some((key, "open"))) => Some((key, PostState::Open)),
            (VERSION, Some((key, "repaired"))) => Some((key, PostState::Closed)),
            _ => None,
        };
        Some(Marked { about, text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_format_is_still_read_and_written() {
        let (markers, body) = (Markers::new("xref-guard"), "<!-- xref-guard v1 46ede2d7a44ef5cc 0a1b open -->\nText");
        assert_eq!(markers.mark("0a1b", PostState::Open, "Text\n"), body);
        assert_eq!(markers.read(body), Some(Marked { about: Some(("0a1b", PostState::Open)), text: "Text" }));
    }

    #[test]
    fn only_a_leading_marker_of_the_same_instance_counts() {
        let body = Markers::new("docs").mark("0a1b", PostState::Open, "Text");
        assert_eq!(Markers::new("docs-pdf").read(&body), None);
        assert_eq!(Markers::new("docs").read(&format!("Quoted:\n{body}")), None);
    }

    #[test]
    fn another_version_is_recognised_but_not_interpreted() {
        let markers = Markers::new("docs");
        let body = markers.mark("0a1b", PostState::Open, "Text").replace(" v1 ", " v2 ");
        assert_eq!(markers.read(&body), Some(Marked { about: None, text: "Text" }));
    }
}
