//! The links in HTML elements and in JSX components.

use std::ops::Range;

use super::{Scanner, Syntax, bytes_regex};
use crate::analysis::text::regex;

impl Scanner<'_> {
    pub(super) fn hide_html_samples(&mut self, range: Range<usize>, shows_comments: bool) {
        if !shows_comments && (self.holds(&range, "<!--") || self.holds(&range, "{/*")) {
            self.hide(range.clone(), bytes_regex!(r"(?s)<!--.*?(?:-->|\z)|\{/\*.*?(?:\*/\}|\z)"));
        }
        if memchr::memchr3(b'<', b'`', b'{', self.prose.get(range.clone()).unwrap_or_default()).is_none() {
            return;
        }
        // Markdown inside an element has its fences still.
        let samples = bytes_regex!(
            r"(?sx) <pre[\s>] .*? (?:</pre>|\z) | <code[\s>] .*? (?:</code>|\z) | <textarea .*? (?:</textarea>|\z)
            | <script .*? (?:</script>|\z) | <CodeBlock .*? (?:</CodeBlock>|\z) | ``` .*? (?:```|\z) | `[^`\n]+`
            | \{%\s*highlight .*? (?:endhighlight|\z) | \{\{[<%]\s*highlight .*? (?:/\s*highlight|\z)"
        );
        self.hide(range, samples);
    }

    pub(super) fn html(&mut self, range: Range<usize>, shows_comments: bool) {
        self.hide_html_samples(range.clone(), shows_comments);
        if !self.holds(&range, "<") {
            return;
        }
        // A component's property may hold an element of its own: `icon={<Star />}`.
        let tags = bytes_regex!(
            r"(?-u)<(?:a|img|source|video|audio|iframe|embed|object)\s[^<>]*>|<[A-Z][\w.]*\s(?:[^<>{}]|\{(?:[^{}]|\{[^{}]*\})*\})*>"
        );
        for tag in self.find(range, tags) {
            self.attributes(tag);
        }
    }

    fn attributes(&mut self, tag: Range<usize>) {
        let text = self.slice(tag.clone());
        let element = text.split(['<', ' ', '\t', '\r', '\n']).nth(1).unwrap_or_default();
        let attribute = regex!(r#"\s([\w:-]+)\s*=\s*(?:\{?"\s*([^"]*?)\s*"(\s*\+)?|\{?'([^']*)'(\s*\+)?|([^\s"'>]+))"#);
        for found in attribute.captures_iter(text) {
            let (Some(name), Some(value)) = (found.get(1), found.get(2).or(found.get(4)).or(found.get(6))) else {
                continue;
            };
            let is_computed = found.get(3).or(found.get(5)).is_some();
            let (name, span) = (name.as_str().to_lowercase(), tag.start + value.start()..tag.start + value.end());
            if name == "srcset" {
                self.image_candidates(span);
            } else if holds_address(element, &name) && !is_computed {
                self.html_link(span);
            }
        }
    }

    /// `a.png 1x,b.png 2x`. A comma inside an address belongs to that address.
    fn image_candidates(&mut self, list: Range<usize>) {
        for span in self.find(list, bytes_regex!(r"[\s,]*([^\s,](?:\S*[^\s,])?)(?:,|[^,]*)")) {
            self.html_link(span);
        }
    }

    fn html_link(&mut self, span: Range<usize>) {
        if !span.is_empty() {
            self.add(span.clone(), self.slice(span).replace("&amp;", "&"), Syntax::Html);
        }
    }
}

/// A component may mean anything by `to` and `src`, so its name must say that it is a link or shows a file.
fn holds_address(element: &str, attribute: &str) -> bool {
    match attribute {
        "href" | "poster" => true,
        "data" => element.eq_ignore_ascii_case("object"),
        "to" => regex!("Link|Button|Card|Redirect").is_match(element),
        "src" => regex!("(?i)im(?:g|age)|picture|figure|video|audio|frame|^source$|^embed$").is_match(element),
        _ => false,
    }
}
