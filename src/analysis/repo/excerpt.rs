//! The line that a report shows for a place in a file.

use std::ops::Range;

use super::file::SourceFile;
use crate::analysis::language::layout::is_adornment_of;
use crate::analysis::model::finding::{Excerpt, Layout};
use crate::analysis::text::paths;

/// A longer line is generated text, which nobody reads or fixes by hand.
const MAX_LINE_LENGTH: usize = 4000;
const CONTEXT_LINES: u32 = 3;

impl SourceFile<'_> {
    /// The line on which `span` starts, and those around it.
    pub(crate) fn excerpt(&self, span: &Range<usize>) -> Option<Excerpt> {
        let number = self.line_of(span.start);
        let line = Some(self.line_around(span.start)).filter(|line| line.len() <= MAX_LINE_LENGTH)?;
        let whole = self.slice(line.clone());
        let ending = ["\r\n", "\n"].into_iter().find(|ending| whole.ends_with(ending)).unwrap_or_default();
        let text = whole.strip_suffix(ending)?;
        // Where only the patch is known, the line next to a hunk is a placeholder and must not be shown.
        let neighbour = |number: u32| {
            let is_shown = !self.is_fragment()
                || self.line(number.checked_add(1)?).is_some() && self.line(number.checked_sub(1)?).is_some();
            let line = self.line(number).filter(|line| is_shown && line.len() <= MAX_LINE_LENGTH)?;
            Some(self.slice(line).to_owned())
        };
        let mut before: Vec<_> = (1..=CONTEXT_LINES).map_while(|step| neighbour(number.checked_sub(step)?)).collect();
        before.reverse();
        let after: Vec<_> = (1..=CONTEXT_LINES).map_while(|step| neighbour(number.checked_add(step)?)).collect();
        let layout = match self.table_around(span.start) {
            Some(table) => table.layout.clone(),
            None => self.title_layout(text, before.last(), after.first()),
        };
        Some(Excerpt {
            text: text.to_owned(),
            span: (span.start - line.start).min(text.len())..(span.end - line.start).min(text.len()),
            ending,
            before,
            after,
            layout,
        })
    }

    fn title_layout(&self, line: &str, above: Option<&String>, below: Option<&String>) -> Layout {
        // In Markdown, an underline of any length will do.
        let is_markdown = matches!(paths::extension(self.path), Some("md" | "mdx" | "markdown" | "qmd"));
        match below {
            Some(below) if !is_markdown && is_adornment_of(line.trim_start_matches('\u{feff}'), below) => {
                let is_overline = |above: &String| above.trim_start_matches('\u{feff}').trim() == below.trim();
                Layout::Title { has_overline: above.is_some_and(is_overline) }
            }
            _ => Layout::Free,
        }
    }
}
