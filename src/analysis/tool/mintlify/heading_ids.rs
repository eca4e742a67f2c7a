//! The ids that Mintlify gives a page's headings and components.

use std::collections::HashMap;

use crate::analysis::language::MarkdownFlavour;
use crate::analysis::language::ids::{Certainty, Outline, PageIds};
use crate::analysis::language::{FrontMatter, Noun};
use crate::analysis::text::regex;

/// A deeper heading has no id in the versions that were tried.
const MAX_LEVEL: usize = 4;

pub(super) fn of(text: &str) -> PageIds {
    let outline = Outline::markdown(text, MarkdownFlavour::Mdx);
    let mut page = PageIds::from_html(&outline);
    let mut uses: HashMap<String, usize> = HashMap::new();
    for heading in &outline.headings {
        if let Some(id) = heading.explicit_id() {
            page.add(Noun::Id, heading.at, id, Certainty::Certain);
            continue;
        }
        let title = heading.text();
        let slug = slug(&title);
        if heading.is_html || heading.level > MAX_LEVEL {
            page.add_heading(heading, slug, Certainty::Possible);
            continue;
        }
        // The page turns quotes and dashes into typographic ones and drops some signs, which has varied by version.
        let is_plain = !title.contains("--")
            && title.chars().all(|sign| sign.is_alphanumeric() || " -_.&/()".contains(sign))
            && !title.contains("..");
        let count = uses.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(1);
        let id = if *count == 1 { slug } else { format!("{slug}-{count}") };
        page.add_heading(heading, id, if is_plain { Certainty::Certain } else { Certainty::Likely });
        if !is_plain {
            page.add_unclear(&heading.text_with_gaps());
        }
    }
    let titled =
        regex!(r#"<(?:Accordion|Tab|Step|Update|View|Expandable)\s[^>]*?(?:title|label)=(?:"([^"]*)"|'([^']*)')"#);
    for found in titled.captures_iter(text) {
        page.add_unclear(&found.extract::<1>().1[0].replace('&', "*"));
    }
    if text.contains("<Param") || text.contains("<ResponseField") {
        page.add_unclear("param*");
    }
    // The page of an operation or a schema gets its sections from the API's description.
    let settings = FrontMatter::of(text);
    let keys = ["openapi", "openapi-schema", "asyncapi", "api"];
    page.is_incomplete = settings.is_unreadable() || keys.iter().any(|key| settings.get(key).is_some());
    page
}

/// `Parcel.json (size & weight)` becomes `parcel-json-size-&-weight`.
fn slug(title: &str) -> String {
    let title = title.to_lowercase().replace('\'', "’");
    let words = title.split(|sign: char| sign.is_whitespace() || "-.!~*()".contains(sign));
    let mut slug = String::new();
    // A lone `s` or `t` is taken for the end of a word such as "it's".
    let mut may_join = false;
    for word in words.filter(|word| !word.is_empty()) {
        let joins = may_join && ["s", "t"].contains(&word);
        if !slug.is_empty() && !joins {
            slug.push('-');
        }
        slug.push_str(word);
        may_join = !joins && !word.ends_with('_');
    }
    slug.replace(['?', ',', ';', ':', '"', '[', ']', '{', '}'], "")
}
