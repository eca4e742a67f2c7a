//! The ids of headings, for the generators that make a slug of the title and number repeats as GitHub does.

use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::Noun;
use crate::analysis::language::ids::slug::{Numbering, github};
use crate::analysis::language::ids::{Certainty, Outline, PageIds};
use crate::analysis::language::written::Markup;
use crate::analysis::repo::SourceFile;
use crate::analysis::text::regex;

/// `slug` is `None` where the project has a function of its own for that.
pub(super) fn by_slug(source: &SourceFile<'_>, slug: Option<fn(&str) -> String>) -> PageIds {
    if Markup::of(source.path) != Some(Markup::Markdown) {
        return PageIds { is_incomplete: true, ..PageIds::default() };
    }
    let dialect = MarkdownFlavour::of(source.path);
    let outline = Outline::markdown(source.text(), dialect);
    let mut page = PageIds::from_html(&outline);
    page.add_attribute_ids(&outline, Certainty::Likely);
    let mut numbering = Numbering::default();
    for heading in outline.headings.iter().filter(|heading| !heading.is_html) {
        if let Some(id) = heading.explicit_id() {
            numbering.reserve(id);
            page.add(Noun::Id, heading.at, id, Certainty::Certain);
            continue;
        }
        // Templates, attributes, emoji names and typographic replacements change a title before its slug is made.
        let is_rewritten = heading.prose().any(|text| regex!(r"[{$]|:[\w+-]+:|--|\.\.\.").is_match(text));
        let is_clear = slug.is_some() && !is_rewritten;
        let id = slug.unwrap_or(github)(heading.text().trim());
        let certainty = if is_clear { Certainty::Certain } else { Certainty::Likely };
        page.add_heading(heading, numbering.with_hyphen(id), certainty);
        if !is_clear {
            page.add_unclear(&heading.text_with_gaps());
        }
    }
    page
}
