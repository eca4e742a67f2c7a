//! The line that gives a place in a page a second name, so that links to its old name keep working.

use super::file::SourceFile;
use crate::analysis::language::written::Markup;
use crate::analysis::model::finding::{AddedText, Excerpt, Layout};
use crate::analysis::text::{group, regex};

impl SourceFile<'_> {
    /// A label for the section whose label or title is on the given line. `None` where one line will not do.
    pub(crate) fn second_label(&self, line: u32, label: &str) -> Option<AddedText> {
        let excerpt = self.start_of_line(line)?;
        let own_label = regex!(r"^(?<indent> *)(?:(?<rst>\.\. +_[^:`]+:)|\([^()]+\)=)\s*$").captures(&excerpt.text);
        let text = match own_label {
            Some(found) if found.name("rst").is_some() => format!("{}.. _{label}:\n", group(&found, "indent")),
            Some(found) => format!("{}({label})=\n", group(&found, "indent")),
            None if self.is_markdown_heading(&excerpt) => format!("({label})=\n"),
            None if excerpt.layout == (Layout::Title { has_overline: false }) => format!(".. _{label}:\n\n"),
            None => return None,
        };
        self.insertion(line, excerpt, label, text)
    }

    /// An anchor for the section whose label or title is on the given line.
    pub(crate) fn second_anchor(&self, line: u32, id: &str) -> Option<AddedText> {
        let excerpt = self.start_of_line(line)?;
        // Nothing may come between a label and its heading.
        let above = excerpt.before.iter().rfind(|line| !line.trim().is_empty());
        if !self.is_markdown_heading(&excerpt) || above.is_some_and(|line| line.trim_end().ends_with(")=")) {
            return self.second_label(line, id);
        }
        self.insertion(line, excerpt, id, format!("<a id=\"{id}\"></a>\n\n"))
    }

    fn start_of_line(&self, line: u32) -> Option<Excerpt> {
        let start = self.line(line)?.start;
        self.excerpt(&(start..start)).filter(|excerpt| !excerpt.text.starts_with('\u{feff}'))
    }

    fn is_markdown_heading(&self, excerpt: &Excerpt) -> bool {
        Markup::of(self.path) == Some(Markup::Markdown) && regex!("^#{1,6} ").is_match(&excerpt.text)
    }

    fn insertion(&self, line: u32, excerpt: Excerpt, name: &str, text: String) -> Option<AddedText> {
        // Any other name would need the markup's escapes.
        if !regex!(r"^\w[\w. -]*$").is_match(name) {
            return None;
        }
        // The line itself keeps its width, so a title's underline still fits.
        let excerpt = Excerpt { layout: Layout::Free, ..excerpt };
        Some(AddedText { path: self.path.to_owned(), line, excerpt, text })
    }
}
