//! The text and the address of something that may be meant as a Markdown link.

use regex::Captures;

use crate::analysis::repo::SourceFile;
use crate::analysis::text::regex;

/// Whether text can only be a URL, or the path of a page, a picture or a heading.
pub(super) fn is_address(text: &str) -> bool {
    let address = regex!(
        r"(?x) ^(?: https?://[^\s<>{}]+ | \.\.?/[\w./%\#-]+ | \#[a-z][\w-]*[a-z][\w-]*
        | [\w./%-]+ \.(?:mdx?|rst|html|ipynb|pdf|png|jpe?g|gif|svg) (?:\#[\w-]+)? | /[\w-]+/[\w./\#-]* )$"
    );
    address.is_match(text)
}

/// The text of a group as the file has it, with its code spans and tags.
pub(super) fn written<'s>(source: &'s SourceFile<'_>, found: &Captures<'_>, name: &str) -> &'s str {
    found.name(name).map_or("", |part| source.slice(part.range()))
}
