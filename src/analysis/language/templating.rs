//! The references in the template tags of a page. Generators fill those in before they read the Markdown, so a tag
//! counts inside a code sample too.

use std::ops::Range;

use super::mention::{Mention, captured};
use super::offsets::is_within;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::regex;

pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let mut mentions = liquid_tags(text);
    mentions.extend(page_shortcodes(text));
    // `{{#include a.rs:part}}`, unless a backslash stands before it.
    let include = regex!(r"(?:^|[^\\])\{\{\s*#(?:include|rustdoc_include|playground)\s+([^\s:}]+)");
    mentions.extend(captured(include, text, Kind::File));
    // `{{< include _a.qmd >}}`
    mentions.extend(captured(regex!(r#"\{\{<\s*include\s+["']?([^\s"'>]+)"#), text, Kind::File));
    // `<<< @/a.js#part`, `<!--@include: ./a.md-->`
    let snippet = regex!(r"(?m)(?:^[ \t]*<<<|<!--\s*@include:)[ \t]*@?([^\s#{\[>]*[^\s#{\[>-])");
    mentions.extend(captured(snippet, text, Kind::File));
    mentions
}

/// `{{< relref "a.md#b" >}}`, `{{% ref path="a.md" %}}`
pub(crate) fn page_shortcodes(text: &str) -> impl Iterator<Item = Mention> {
    let reference = regex!(r#"\{\{[<%]\s*(?:rel)?ref\s+(?:[^{}]*?path=)?["`]?([^\s"`>%]+)"#);
    captured(reference, text, Kind::Page)
}

/// The addresses in `{{ "/a/" | relative_url }}` and `{{ site.baseurl }}/a/`, outside raw text and comments.
pub(crate) fn liquid_addresses(text: &str) -> Vec<Range<usize>> {
    let filtered = regex!(
        r#"\{\{-?\s*["'](/[^\s"']*)["']\s*\|\s*(?:relative_url|absolute_url|prepend:\s*site\.baseurl)\s*-?\}\}["')]"#
    );
    let prefixed = regex!(r#"\{\{-?\s*site\.baseurl\s*-?\}\}(/[^\s"'(){}<>]*)["')]"#);
    let hidden = hidden_from_liquid(text);
    let addresses = [filtered, prefixed].into_iter().flat_map(|form| captured(form, text, Kind::Page));
    addresses.map(|address| address.span).filter(|span| !is_within(&hidden, span.start)).collect()
}

/// `{% link a.md %}`, `{% post_url 2020-01-02-a %}` and `{% include a.html %}`, outside raw text and comments.
pub(crate) fn liquid_tags(text: &str) -> Vec<Mention> {
    let pages = captured(regex!(r"\{%-?\s*(?:link|post_url)\s+([^{}%\n]*?[^\s{}%])\s*-?%\}"), text, Kind::Page);
    let includes = captured(regex!(r#"\{%-?\s*include(?:_relative)?\s+([^\s{}%"']+)"#), text, Kind::File);
    let hidden = hidden_from_liquid(text);
    pages.chain(includes).filter(|tag| !is_within(&hidden, tag.span.start)).collect()
}

fn hidden_from_liquid(text: &str) -> Vec<Range<usize>> {
    let blocks = regex!(r"(?s)\{%-?\s*(?:raw|comment)\s*-?%\}.*?(?:\{%-?\s*end(?:raw|comment)\s*-?%\}|\z)");
    blocks.find_iter(text).map(|block| block.range()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::markdown::LANGUAGE;
    use super::super::testing::mentioned;

    #[test]
    fn a_tag_gives_its_target_and_the_link_around_it_gives_none() {
        let text =
            "[a]({% link a b.md %}) [c]({{< relref \"c.md#d\" >}})\n```\n{{#include e.rs:f}}\n```\n<<< @/g.js{2}";
        assert_eq!(mentioned(&LANGUAGE, text), ["a b.md", "c.md#d", "e.rs", "/g.js"]);
    }

    #[test]
    fn an_escaped_tag_is_no_reference() {
        let text = "{% raw %}{% link a.md %}{% endraw %} {{</* ref \"b.md\" */>}} \\{{#include c.rs}}";
        assert!(mentioned(&LANGUAGE, text).is_empty());
    }
}
