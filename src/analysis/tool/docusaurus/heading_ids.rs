//! The ids that Docusaurus gives a page's headings.

use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::Noun;
use crate::analysis::language::ids::slug::{self, Numbering};
use crate::analysis::language::ids::{Certainty, Heading, Outline, PageIds, Piece};
use crate::analysis::language::written::Markup;
use crate::analysis::repo::SourceFile;

pub(super) struct DocusaurusIds {
    /// `markdown.anchors.maintainCase`. `None` where its value is computed.
    pub(super) keeps_case: Option<bool>,
}

impl DocusaurusIds {
    pub(super) fn of(&self, source: &SourceFile<'_>) -> PageIds {
        if Markup::of(source.path) != Some(Markup::Markdown) {
            return PageIds { is_incomplete: true, ..PageIds::default() };
        }
        let outline = Outline::markdown(source.text(), MarkdownFlavour::Mdx);
        let mut page = PageIds::from_html(&outline);
        let mut numbering = Numbering::default();
        for heading in outline.headings.iter().filter(|heading| !heading.is_html) {
            if let Some(id) = heading.explicit_id() {
                page.add(Noun::Id, heading.at, id, Certainty::Certain);
                continue;
            }
            let title = title(heading);
            let slug = match self.keeps_case {
                Some(true) => slug::github_keeping_case(&title),
                _ => slug::github(&title),
            };
            let has_expression = heading.prose().any(|text| text.contains(['{', '$']));
            let has_comment = heading.pieces.iter().any(|piece| matches!(piece, Piece::Comment(_)));
            let is_unclear = has_expression || has_comment || self.keeps_case.is_none();
            let certainty = match heading.level {
                // The classic theme leaves the id off a page's title, and other themes may not.
                1 => Certainty::Possible,
                _ if is_unclear => Certainty::Likely,
                _ => Certainty::Certain,
            };
            page.add_heading(heading, numbering.with_hyphen(slug), certainty);
            if is_unclear {
                page.add_unclear(&heading.text_with_gaps());
            }
        }
        page
    }
}

/// Unlike GitHub, Docusaurus counts an image's alternative text.
fn title(heading: &Heading) -> String {
    let words = heading.pieces.iter().filter_map(|piece| match piece {
        Piece::Text(text) | Piece::Code(text) | Piece::Image(text) => Some(text.as_str()),
        _ => None,
    });
    words.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_counts_and_a_written_id_takes_no_number() {
        let text = "# Go\n## Go\n## ![Hot](a.svg) kiln\n## Go {#go-2}\n<Tabs>\n  ## Go\n</Tabs>\n## A {/* #b */}";
        let page = DocusaurusIds { keeps_case: Some(false) }.of(&SourceFile::whole("a.md", text.into()));
        let certain = page.ids.iter().filter(|id| id.certainty == Certainty::Certain);
        assert_eq!(certain.map(|id| &id.name).collect::<Vec<_>>(), ["go-1", "hot-kiln", "go-2", "go-2", "b"]);
    }
}
