//! The links that a file holds.
//!
//! `language` lists all that might be a reference, since there a log has said that one is. Here nothing else vouches
//! for a link, so whatever might be a sample, a comment or a template is left out.

mod markdown;
mod rst;
#[cfg(test)]
mod tests;

use std::ops::Range;

use regex::bytes::Regex;

use super::front_matter::after_front_matter;
use crate::analysis::text::{paths, regex};

/// A longer one holds data, not an address.
const LONGEST_URL: usize = 2000;

/// A `&'static` pattern over bytes, since blanking works on those.
macro_rules! bytes_regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<regex::bytes::Regex> =
            std::sync::LazyLock::new(|| regex::bytes::Regex::new($pattern).expect("a built-in pattern is valid"));
        &*REGEX
    }};
}
use bytes_regex;

#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// The bytes of the address, or of the whole link where that has none.
    pub(crate) span: Range<usize>,
    /// Without the escapes of its markup.
    pub(crate) url: String,
    pub(crate) syntax: Syntax,
}

/// How a link is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `[text](url)`, `![text](url)`, `[name]: url`
    Markdown,
    /// `` `text <url>`_ ``, `.. _name: url`, `:target: url`
    Rst,
    /// `.. image:: url`
    RstImage,
    /// `<a href="url">`, `<img src="url">`
    Html,
    /// A full URL in running text or in code.
    Bare,
    /// A link that only its generator can find, with the word for it: "menu entry", "redirect", "import".
    Own(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup {
    Markdown,
    Rst,
}

impl Markup {
    pub(crate) fn of(path: &str) -> Option<Self> {
        match &*paths::extension(path)?.to_lowercase() {
            "md" | "mdx" | "markdown" => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::Rst),
            _ => None,
        }
    }
}

/// In the order of the text. `shows_comments` is for a form whose reader sees its source.
pub(crate) fn links(path: &str, text: &str, markup: Option<Markup>, shows_comments: bool) -> Vec<Link> {
    scanned(path, text, markup, shows_comments).finish()
}

/// The links, and the text with spaces in place of its samples and comments.
pub(crate) fn links_and_prose(path: &str, text: &str, markup: Markup) -> (Vec<Link>, Vec<u8>) {
    let scanner = scanned(path, text, Some(markup), false);
    let prose = scanner.prose.clone();
    (scanner.finish(), prose)
}

fn scanned<'a>(path: &str, text: &'a str, markup: Option<Markup>, shows_comments: bool) -> Scanner<'a> {
    let mut scanner = Scanner { text, prose: text.as_bytes().to_vec(), links: Vec::new(), taken: Vec::new() };
    let all = text.len() - text.trim_start_matches('\u{feff}').len()..text.len();
    match (markup, paths::extension(path).unwrap_or_default()) {
        (Some(Markup::Markdown), _) => {
            let body = text.len() - after_front_matter(text).len();
            scanner.blank(all.start..body);
            scanner.markdown(body..all.end, 0);
            scanner.html(all, shows_comments);
        }
        (Some(Markup::Rst), _) => scanner.rst(all),
        (None, "html" | "htm") => scanner.hide_html_samples(all, shows_comments),
        (None, "adoc" | "asciidoc") => {
            scanner.hide(all, bytes_regex!(r"(?msR)^(?:-{4}|\.{4})$.*?(?:^(?:-{4}|\.{4})$|\z)"))
        }
        (None, "ipynb") => {
            scanner.hide(all, bytes_regex!(r#"(?s)"cell_type": *"code".*?(?:"cell_type": *"markdown"|\z)"#))
        }
        // The samples in a docstring or a documentation comment.
        (None, _) => scanner.hide(all, bytes_regex!(r"(?m)^[ \t]*>>> .*|(?s:```.*?```)")),
    }
    scanner
}

struct Scanner<'a> {
    text: &'a str,
    /// The text, with spaces in place of what holds no link.
    prose: Vec<u8>,
    links: Vec<Link>,
    /// The links found so far, with their text, in which a URL is no second link.
    taken: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    fn add(&mut self, span: Range<usize>, url: String, syntax: Syntax) {
        self.taken.push(span.clone());
        self.links.push(Link { span, url, syntax });
    }

    fn blank(&mut self, range: Range<usize>) {
        self.prose.get_mut(range).into_iter().flatten().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }

    /// For each match in the prose, the last group that took part, or else the whole match.
    fn find(&self, range: Range<usize>, pattern: &Regex) -> Vec<Range<usize>> {
        let all = pattern.captures_iter(self.prose.get(range.clone()).unwrap_or_default());
        let groups = all.filter_map(|found| found.iter().flatten().last());
        groups.map(|group| range.start + group.start()..range.start + group.end()).collect()
    }

    fn hide(&mut self, range: Range<usize>, samples: &Regex) {
        self.find(range, samples).into_iter().for_each(|sample| self.blank(sample));
    }

    fn hide_html_samples(&mut self, range: Range<usize>, shows_comments: bool) {
        if !shows_comments {
            self.hide(range.clone(), bytes_regex!(r"(?s)<!--.*?(?:-->|\z)|\{/\*.*?(?:\*/\}|\z)"));
        }
        // Markdown inside an element has its fences still.
        let samples = bytes_regex!(
            r"(?sx) <pre[\s>] .*? (?:</pre>|\z) | <code[\s>] .*? (?:</code>|\z) | <textarea .*? (?:</textarea>|\z)
            | <script .*? (?:</script>|\z) | <CodeBlock .*? (?:</CodeBlock>|\z) | ``` .*? (?:```|\z) | `[^`\n]+`
            | \{%\s*highlight .*? (?:endhighlight|\z) | \{\{[<%]\s*highlight .*? (?:/\s*highlight|\z)"
        );
        self.hide(range, samples);
    }

    fn html(&mut self, range: Range<usize>, shows_comments: bool) {
        self.hide_html_samples(range.clone(), shows_comments);
        let attribute = bytes_regex!(r#"(?i)\s(?:href|src|poster)\s*=\s*(?:"\s*([^"]*?)\s*"|'([^']*)'|([^\s"'>]+))"#);
        for tag in self.find(range, bytes_regex!(r"<(?:a|A|img|IMG|source|video|audio|iframe|embed)\s[^<>]*>")) {
            // `srcset="a.png 1x, b.png 2x"`
            let lists = self.find(tag.clone(), bytes_regex!(r#"\ssrcset\s*=\s*["']([^"']*)"#));
            let listed = lists.into_iter().flat_map(|list| self.find(list, bytes_regex!(r"(?:^\s*|,\s+)(\S*[^\s,])")));
            for span in self.find(tag, attribute).into_iter().chain(listed).collect::<Vec<_>>() {
                if !span.is_empty() {
                    self.add(span.clone(), self.slice(span).replace("&amp;", "&"), Syntax::Html);
                }
            }
        }
    }

    fn finish(mut self) -> Vec<Link> {
        let prose = &self.prose;
        // A sample in HTML may enclose what Markdown took for a link. The backticks of a link in reST are no sample.
        self.links
            .retain(|link| link.syntax == Syntax::Rst || prose.get(link.span.start).is_some_and(|byte| *byte != b' '));
        std::mem::take(&mut self.taken).into_iter().for_each(|range| self.blank(range));
        // Parentheses belong to a URL only in pairs, and a sentence's last sign does not.
        let url = bytes_regex!(r#"https?://(?:[^\s<>"'`\\|()\[\]，。、；）]|\([^\s<>"'()]*\))+"#);
        // A placeholder follows, or the rest of the URL in another string.
        let goes_on = regex!(r#"^(?:<[\w-]+>|\\[\r\n.]|["'`]\s*(?:\+|%|\.format|\n\s*f?["'][^\s"']))"#);
        for found in self.find(0..self.text.len(), url) {
            let url = self.slice(found.clone());
            let url = if url.ends_with("...") {
                url
            } else {
                url.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_', '~'])
            };
            let after = self.slice(found.start + url.len()..self.text.ceil_char_boundary(found.end + 100));
            if !goes_on.is_match(after) {
                self.add(found.start..found.start + url.len(), url.to_owned(), Syntax::Bare);
            }
        }
        self.links.retain(|link| link.url.len() <= LONGEST_URL);
        self.links.retain(|link| !regex!(r"[{}$<>*|…\\]|\.\.\.|%[sd(](?:[^0-9A-Fa-f]|$)|%s|@\w+@").is_match(&link.url));
        self.links.sort_by_key(|link| link.span.start);
        self.links.dedup_by_key(|link| link.span.start);
        self.links
    }
}

/// Whether a directive of reST or MyST holds code or a program's output.
fn holds_code(directive: &str) -> bool {
    let names = regex!(
        r"(?x) code | literal | test | output | console | prompt | python | jupyter | plot | graph | mermaid | math | uml
        | example | run | exec | sample | session | shell | bash | terminal | http | raw | highlight | demo"
    );
    names.is_match(directive)
}
