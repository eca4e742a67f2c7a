//! One warning of Zensical's. It names no target, but underlines it:
//!
//! ```text
//! Warning: page does not exist
//!    ╭─[ faq.md:3:10 ]
//!    │
//!  3 │ See [it](wiring.md).
//!    │          ────┬────
//! ```

use unicode_width::UnicodeWidthChar;

use super::checks::{ANCHORS, FOOTNOTES, LINKS, NAMED_LINKS};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::{group, paths, percent_decoded, regex};

#[derive(Default)]
pub(super) struct Drawing {
    message: String,
    origin: Option<Origin>,
    /// The quoted source line. After the underline is read, this is only the text before the underlined part.
    before: String,
    /// The underlined text.
    marked: String,
}

impl Drawing {
    pub(super) fn new(message: &str) -> Self {
        Self { message: message.trim_end().to_owned(), ..Self::default() }
    }

    /// Whether the line is part of the box.
    pub(super) fn take_in(&mut self, line: &str) -> bool {
        if self.origin.is_none() {
            let place = regex!(r"^ *╭─\[ ?(?<file>.+):(?<line>[0-9]+):(?<column>[0-9]+) ?\]").captures(line);
            self.origin = place.map(|place| Origin {
                column: group(&place, "column").parse().ok(),
                ..Origin::at(&group(&place, "file").replace('\\', "/"), group(&place, "line"))
            });
            return self.origin.is_some();
        }
        let Some(row) = regex!(r"^ *(?<number>[0-9]*) *[│┆] ?(?<text>.*)").captures(line) else { return false };
        match group(&row, "text") {
            text if !group(&row, "number").is_empty() => self.quote(text),
            underline if self.marked.is_empty() && underline.contains('┬') => self.mark(underline),
            _ => {}
        }
        true
    }

    /// A label that runs over two lines has an arrow at each, and no underline.
    fn quote(&mut self, text: &str) {
        if let Some(first) = text.strip_prefix("╭─▶ ") {
            first.rsplit('[').next().unwrap_or(first).clone_into(&mut self.marked);
        } else if let Some(last) = text.strip_prefix("├─▶ ") {
            self.marked.extend([" ", last.split(']').next().unwrap_or(last).trim()]);
        } else {
            text.clone_into(&mut self.before);
        }
    }

    /// The underline is drawn in a terminal's cells, of which some characters take two.
    fn mark(&mut self, underline: &str) {
        let start = underline.chars().take_while(|cell| *cell == ' ').count();
        let end = underline.trim_end().chars().count();
        let mut cell = 0;
        for character in std::mem::take(&mut self.before).chars() {
            if cell < start {
                self.before.push(character);
            } else if cell < end {
                self.marked.push(character);
            }
            cell += character.width().unwrap_or(1);
        }
    }

    /// `None` if no box followed, since the message was another program's.
    pub(super) fn finish(self) -> Option<Warning> {
        let Self { message, origin, before, marked } = self;
        let origin = origin?;
        let (kind, check, target) = match message.as_str() {
            "page does not exist" => (Kind::Page, Some(&LINKS), marked),
            "image does not exist" => (Kind::File, Some(&LINKS), marked),
            // Only the part after `#` is underlined. The page is what stands between the link's opening and that.
            "anchor does not exist" => {
                let page = regex!(r#"(?:<[^<>]*|[^\s(<"']*)$"#).find(&before).map_or("", |page| page.as_str());
                (Kind::Anchor, Some(&ANCHORS), format!("{}{marked}", page.trim_start_matches('<')))
            }
            "unresolved link reference" => (Kind::Any, Some(&NAMED_LINKS), marked),
            "unresolved footnote reference" => (Kind::Footnote, Some(&FOOTNOTES), marked),
            "unresolved autoref" => (Kind::Any, None, marked),
            _ => return Some(Warning::other(origin, &format!("{message}: {marked}"))),
        };
        let mut warning = Warning { check, ..Warning::broken(kind, &target, origin, &format!("{message}: {target}")) };
        if let (Kind::Page | Kind::File | Kind::Anchor, Some(page)) = (kind, warning.origin.file.clone()) {
            warning = warning.identified_as(destination(&page, &target, kind));
        }
        Some(warning)
    }
}

/// The link's destination as a path from the docs folder. A link thus keeps its identity when its page moves and the
/// link is adjusted.
fn destination(page: &str, link: &str, kind: Kind) -> String {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let folder = if file.starts_with('/') { "" } else { paths::folder(page) };
    let file = if file.is_empty() { page.to_owned() } else { paths::join(folder, &percent_decoded(file)) };
    if kind == Kind::Anchor { format!("{file}#{anchor}") } else { file }
}
