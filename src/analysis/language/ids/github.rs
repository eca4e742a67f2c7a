//! The ids of a Markdown or reST file, as GitHub shows it.

use super::heading::Piece;
use super::outline::{IdForm, Outline};
use super::page_ids::{Certainty, PageIds};
use super::slug::{self, Numbering};
use crate::analysis::language::flavour::MarkdownFlavour;
use crate::analysis::language::noun::Noun;
use crate::analysis::language::rst;
use crate::analysis::language::written::Markup;

pub(crate) fn github_ids(path: &str, text: &str) -> PageIds {
    match Markup::of(path) {
        Some(Markup::Markdown) => {
            let dialect = MarkdownFlavour::of(path);
            markdown_ids(&Outline::markdown(text, dialect))
        }
        Some(Markup::Rst) => rst_ids(text),
        None => PageIds { is_incomplete: true, ..PageIds::default() },
    }
}

/// An id in another renderer's syntax shows that the file is meant for that renderer, so a link may use it too.
fn markdown_ids(outline: &Outline) -> PageIds {
    let mut page = PageIds::default();
    let mut numbering = Numbering::default();
    for heading in &outline.headings {
        let is_unclear = heading.has_template() || heading.pieces.contains(&Piece::Footnote);
        let explicit = heading.explicit_id();
        let certainty = if is_unclear || explicit.is_some() { Certainty::Likely } else { Certainty::Certain };
        if let Some(id) = explicit {
            page.add(Noun::Id, heading.at, id, Certainty::Likely);
        }
        page.add_heading(heading, numbering.with_hyphen(slug::github(&heading.text())), certainty);
        if is_unclear {
            page.add_unclear(&heading.text_with_gaps());
        }
    }
    page.ids.extend(PageIds::from_html(outline).ids);
    page.add_attribute_ids(outline, Certainty::Likely);
    for label in outline.written_ids.iter().filter(|written| written.form == IdForm::Label) {
        page.add(Noun::Label, label.at, label.name.as_str(), Certainty::Likely);
    }
    page
}

/// GitHub keeps the ids that docutils makes, and adds its own.
fn rst_ids(text: &str) -> PageIds {
    let mut page = PageIds::default();
    let mut numbering = Numbering::default();
    let numbers_sections = text.contains(".. sectnum::") || text.contains(".. section-numbering::");
    for title in rst::titles(text) {
        let (shown, with_gaps) = (title.text_with(|_, body| body.to_owned()), title.text_with_gaps());
        let is_clear = with_gaps.is_none() && !numbers_sections && !title.is_nested;
        let certainty = if is_clear { Certainty::Certain } else { Certainty::Likely };
        page.add(Noun::Heading, title.at, numbering.with_hyphen(slug::github(&shown)), certainty);
        page.add(Noun::Heading, title.at, slug::docutils(&shown), Certainty::Likely);
        if !is_clear {
            page.add_unclear(&with_gaps.unwrap_or(shown));
        }
    }
    for label in rst::definitions(text).into_iter().filter(|definition| definition.noun == Noun::Label) {
        page.add(Noun::Label, label.at, slug::docutils(&label.name), Certainty::Certain);
        page.add(Noun::Label, label.at, label.name, Certainty::Likely);
    }
    page.ids.extend(PageIds::from_html(&rst::raw_html(text)).ids);
    page
}
