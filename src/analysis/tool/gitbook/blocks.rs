//! The links in GitBook's own blocks.

use crate::analysis::language::{after_front_matter, outside_fences};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::regex;
use crate::analysis::tool::addresses::OwnLink;

/// `{% content-ref url="a.md" %}`, `{% file src="a.pdf" %}`, `{% include "a.md" %}`, and the front matter's `cover`.
pub(super) fn links(path: &str, files: &dyn Files) -> Vec<OwnLink> {
    let text = files.text(path).unwrap_or_default();
    let block = regex!(
        r#"(?m)^[ \t>]*\{% *(?:(?:content-ref|page-ref|file|openapi|swagger) [^\n%]*?(?:url|page|src)=|include +)"([^"\n]+)""#
    );
    let in_blocks = block.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()));
    let mut spans = outside_fences(text, in_blocks.collect());
    let settings = text.strip_suffix(after_front_matter(text)).unwrap_or_default();
    let cover = regex!(r"(?mR)^cover: ([./0-9A-Za-z].*[0-9A-Za-z])$").captures(settings);
    spans.extend(cover.and_then(|found| Some(found.get(1)?.range())));
    spans.into_iter().map(|span| OwnLink { holder: path.to_owned(), span, noun: "link" }).collect()
}
