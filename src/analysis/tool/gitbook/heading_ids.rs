//! The ids that GitBook gives a page's headings. GitBook does not publish its rule, which is inferred from examples.

use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::ids::slug::{self, Numbering};
use crate::analysis::language::ids::{Certainty, Outline, PageIds, Piece};
use crate::analysis::text::regex;

pub(super) fn of(text: &str) -> PageIds {
    let outline = Outline::markdown(text, MarkdownFlavour::CommonMark);
    let mut page = PageIds::from_html(&outline);
    page.add_attribute_ids(&outline, Certainty::Possible);
    let (mut in_gitbook, mut in_github) = (Numbering::default(), Numbering::default());
    for heading in &outline.headings {
        let title = heading.text();
        let own = in_gitbook.with_hyphen(inferred_slug(&title));
        let github = in_github.with_hyphen(slug::github(&title));
        // `## Title <a href="#id" id="id"></a>`, or `## Title {#id}` in the first GitBook.
        let has_anchor = heading.pieces.iter().any(|piece| matches!(piece, Piece::Tag(Some(_))));
        let explicit = heading.explicit_id();
        if !has_anchor && own == github && heading.level > 1 && title.is_ascii() {
            page.add_heading(heading, own, Certainty::Certain);
            continue;
        }
        page.add_heading(heading, explicit.unwrap_or_default(), Certainty::Likely);
        let certainty = if has_anchor || explicit.is_some() { Certainty::Possible } else { Certainty::Likely };
        // Older pages have no `id-` before a number.
        page.add_heading(heading, own.as_str(), certainty);
        page.add_heading(heading, own.strip_prefix("id-").unwrap_or_default(), Certainty::Possible);
        page.add_heading(heading, github, certainty);
        add_unclear(&mut page, &title);
    }
    // A tab and a block that folds have an id too.
    for found in regex!(r#"\{% *tab +title="([^"\n]*)"|<summary>(.*?)</summary>"#).captures_iter(text) {
        add_unclear(&mut page, &regex!("<[^<>]*>").replace_all(found.extract::<1>().1[0], ""));
    }
    // GitBook writes an annotation as a link to its footnote.
    page.add_unclear("user-content-fn*");
    page.is_incomplete = regex!(r#"\{% *(?:openapi|swagger|api-method|include +"https?:)"#).is_match(text);
    page
}

/// `1. Mix & pour` becomes `id-1.-mix-and-pour`.
fn inferred_slug(title: &str) -> String {
    let title = title.to_lowercase().replace('&', " and ").replace(['\'', '’'], "");
    let words = title.split(|sign: char| !sign.is_alphanumeric() && !matches!(sign, '.' | '_'));
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let slug = slug.trim_end_matches('.');
    if slug.starts_with(|first: char| first.is_ascii_digit()) { format!("id-{slug}") } else { slug.to_owned() }
}

/// GitBook spells out signs such as `&` and `<`, and writes other scripts in Latin letters.
fn add_unclear(page: &mut PageIds, title: &str) {
    let is_spelled_out = |sign: char| "&<>|$%".contains(sign) || !sign.is_ascii() && sign.is_alphabetic();
    let pattern = title.replace('*', "").replace(is_spelled_out, "*");
    if !title.starts_with(|first: char| first.is_ascii_digit()) {
        page.add_unclear(&pattern);
    }
    if !title.starts_with(char::is_alphabetic) {
        page.add_unclear(&format!("id {pattern}"));
    }
}
