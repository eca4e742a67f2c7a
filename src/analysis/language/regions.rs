//! Marked regions, which a page can include from a file in any language.

use super::definition::Definition;
use super::noun::Noun;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::regex;

/// AsciiDoc's `tag::name[]`, and the `--8<-- [start:name]` of MkDocs' snippets.
pub(crate) fn regions(text: &str) -> impl Iterator<Item = Definition> {
    let marks = regex!(r"tag::([\w.-]+)\[\]|8<-+[ \t]+\[[ \t]*start[ \t]*:[ \t]*([\w-]+)[ \t]*\]");
    let names = marks.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    names.map(|name| Definition::new(Kind::Anchor, Noun::MarkedRegion, name.as_str(), name.start()))
}
