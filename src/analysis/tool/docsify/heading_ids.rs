//! The ids that docsify gives a page's headings. An id is certain where the versions 4 and 5 agree on it.

use std::collections::HashMap;

use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::Noun;
use crate::analysis::language::ids::{Certainty, Outline, PageIds, Piece};
use crate::analysis::text::regex;

pub(super) fn of(text: &str) -> PageIds {
    let outline = Outline::markdown(text, MarkdownFlavour::CommonMark);
    let mut page = PageIds::from_html(&outline);
    let mut uses: HashMap<String, usize> = HashMap::new();
    for heading in outline.headings.iter().filter(|heading| !heading.is_html) {
        let title = heading.text();
        if let Some(found) = regex!(r"(?:^| ):id=([-_%0-9A-Za-z]+)").captures(&title) {
            page.add(Noun::Id, heading.at, slug(found.extract::<1>().1[0]), Certainty::Certain);
            continue;
        }
        let slug = slug(&title);
        let repeats = *uses.entry(slug.clone()).and_modify(|count| *count += 1).or_default();
        let numbered = |slug: &str| if repeats == 0 { slug.to_owned() } else { format!("{slug}-{repeats}") };
        // Version 4 starts from the heading's HTML and joins hyphens. Version 5 starts from its Markdown and drops emoji.
        let has_markup = heading.pieces.iter().any(|piece| !matches!(piece, Piece::Text(_) | Piece::Code(_)));
        let has_special_sign = title.contains(|sign: char| "&<>'\"{".contains(sign) || is_symbol(sign));
        let has_option = title.starts_with(':') || title.contains(" :");
        let has_underscore = text
            .get(heading.at..)
            .and_then(|rest| rest.lines().next())
            .is_some_and(|line| line.matches('_').count() != title.matches('_').count() || line.contains("]["));
        if !has_markup && !has_special_sign && !has_option && !has_underscore && !slug.contains("--") {
            page.add_heading(heading, numbered(&slug), Certainty::Certain);
            continue;
        }
        page.add_heading(heading, numbered(&slug), Certainty::Likely);
        page.add_heading(heading, numbered(&regex!("-+").replace_all(&slug, "-")), Certainty::Likely);
        let gaps = heading.text_with_gaps().replace(['&', '<', '>', '"'], "*");
        page.add_unclear(&if has_markup || has_option || has_underscore { format!("*{gaps}*") } else { gaps });
    }
    // An included file brings its headings.
    page.is_incomplete = text.contains(":include");
    page
}

/// `10 things, in all` becomes `_10-things-in-all`. Only ASCII letters are put in lower case.
fn slug(title: &str) -> String {
    let is_dropped = |sign: char| sign.is_ascii_punctuation() && !matches!(sign, '-' | '_') || is_dropped_mark(sign);
    let slug = title.trim().to_ascii_lowercase().replace(is_dropped, "").replace(char::is_whitespace, "-");
    if slug.starts_with(|first: char| first.is_ascii_digit()) { format!("_{slug}") } else { slug }
}

/// Unicode's general and supplemental punctuation.
fn is_dropped_mark(sign: char) -> bool {
    matches!(sign, '\u{2000}'..='\u{206f}' | '\u{2e00}'..='\u{2e7f}')
}

/// Whether a sign may be an emoji, or a part of one.
fn is_symbol(sign: char) -> bool {
    let is_asian_punctuation = matches!(sign, '\u{3001}'..='\u{3011}' | '\u{ff01}'..='\u{ff65}');
    !sign.is_ascii() && (!sign.is_alphanumeric() || sign == 'ℹ') && !is_asian_punctuation
}
