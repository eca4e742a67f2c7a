//! The addresses in a page's own CSS.

use crate::analysis::text::regex;

/// Those of `url()` and `@import`, as they are written.
pub(super) fn urls(css: &str) -> Vec<&str> {
    let has_url = memchr::memchr_iter(b'(', css.as_bytes())
        .any(|at| css.get(at.saturating_sub(3)..at).is_some_and(|name| name.eq_ignore_ascii_case("url")));
    if !has_url && !css.contains("@import") {
        return Vec::new();
    }
    // Comments and strings hold no link. An address in a custom property counts from the style sheet that uses it.
    let token = regex!(
        r#"(?sx) /\*.*?\*/ | "[^"]*" | '[^']*' | (?:^|[{;\s]) --[-_0-9A-Za-z]+ \s*: (?:"[^"]*" | '[^']*' | [^;}])*
        | (?i-u: url\( | @import\s+url\( | @import ) \s* (?: "([^"]*)" | '([^']*)' | ([^\s"'()]+) \s*\) )"#
    );
    let urls = token.captures_iter(css).filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    // `url(#shade)` names a part of a drawing, and a backslash starts an escape.
    urls.filter(|url| !url.starts_with('#') && !url.contains('\\')).collect()
}
