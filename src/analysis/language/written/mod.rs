//! Finds the links that a file certainly holds.
//!
//! A language's `mentions` lists everything that might be a reference, because a log has already said that one is
//! broken. No log confirms the links found here, so anything that might be a sample, a comment or a template is left
//! out.

mod directives;
mod html;
mod markdown;
pub(crate) mod other_formats;
mod rst;
#[cfg(test)]
mod tests;

use std::ops::Range;

use regex::bytes::Regex;

use super::flavour::MarkdownFlavour;
use crate::analysis::text::{paths, regex};

/// A longer URL holds data, not an address.
const MAX_URL_LENGTH: usize = 2000;

/// Stands in [`ScannedMarkup::running_text`] for something that is shown, but not as it is written.
pub(crate) const MASK: u8 = 1;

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
pub(crate) struct ScannedLink {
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
    /// `<a href="url">`, `<img src="url">`, and AsciiDoc's `link:url[]`, which becomes such a tag unchanged.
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
            "md" | "mdx" | "markdown" | "qmd" => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::Rst),
            _ => None,
        }
    }
}

/// The file's links, in order. Set `shows_comments` for a file whose readers see its source, including the comments.
pub(crate) fn links(path: &str, text: &str, markup: Option<Markup>, shows_comments: bool) -> Vec<ScannedLink> {
    scanned(path, text, markup, shows_comments).finish()
}

/// The links, and the text with spaces in place of its samples and comments.
pub(crate) fn links_and_prose(path: &str, text: &str, markup: Markup) -> (Vec<ScannedLink>, Vec<u8>) {
    let scanner = scanned(path, text, Some(markup), false);
    let prose = scanner.prose.clone();
    (scanner.finish(), prose)
}

/// What one pass over a file in Markdown or reST finds.
#[derive(Debug)]
pub(crate) struct ScannedMarkup {
    /// In the order of the text.
    pub(crate) links: Vec<ScannedLink>,
    /// What would be a Markdown link if it did not stand in a block of HTML.
    pub(crate) links_in_html: Vec<Range<usize>>,
    /// What the running text has in place of some bytes. This takes less memory than a copy of the text.
    overwritten: Vec<(Range<usize>, u8)>,
}

impl ScannedMarkup {
    pub(crate) fn of(path: &str, text: &str, markup: Markup) -> Self {
        let mut scanner = Scanner::new(text);
        let all = scanner.after_byte_order_mark();
        match markup {
            Markup::Markdown => scanner.markdown_file(MarkdownFlavour::of(path), false),
            Markup::Rst => scanner.rst_blocks(all.clone()),
        }
        let links_in_html = scanner.markdown_links_in_html();
        let blanked = scanner.blanked.drain(..).map(|range| (range, b' '));
        let overwritten = blanked.chain(scanner.masked.drain(..)).collect();
        if markup == Markup::Rst {
            scanner.rst_inline(all);
        }
        Self { links: scanner.finish(), links_in_html, overwritten }
    }

    /// What a reader sees as running text, at the offsets that it has in the file. Markup that is still there is no link.
    ///
    /// Samples, comments and definitions have become spaces. In Markdown, each link, tag and formula has become a run of
    /// [`MASK`], and so has the inside of each code span. Inline markup in reST is left as it is.
    pub(crate) fn running_text(&self, text: &str) -> String {
        let mut running = text.as_bytes().to_vec();
        for (range, filler) in &self.overwritten {
            fill(&mut running, range.clone(), *filler);
        }
        String::from_utf8(running).unwrap_or_default()
    }
}

/// The label and the place of each line that looks like a Markdown link definition, whether or not it works as one.
pub(crate) fn definition_lines(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let definition = regex!(r"(?m)^[ \t>\u{feff}]*(?:[-*+] +)?\[((?:[^\[\]\\\n]|\\.)+)\]:.*");
    definition.captures_iter(text).filter_map(|found| Some((label_key(found.get(1)?.as_str()), found.get(0)?.range())))
}

/// Markdown compares labels without regard to case and spacing.
pub(crate) fn label_key(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether a file holds little else than link definitions, which must then be meant for other pages.
pub(crate) fn is_list_of_definitions(text: &str) -> bool {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.starts_with(['<', '#', '*', '{']);
    definition_lines(text).count() * 5 >= text.lines().filter(is_content).count() * 4
}

/// Line breaks stay, so that paragraphs keep their shape.
fn fill(text: &mut [u8], range: Range<usize>, filler: u8) {
    for byte in text.get_mut(range).unwrap_or_default() {
        *byte = if *byte == b'\n' { b'\n' } else { filler };
    }
}

fn scanned<'a>(path: &str, text: &'a str, markup: Option<Markup>, shows_comments: bool) -> Scanner<'a> {
    let mut scanner = Scanner::new(text);
    let all = scanner.after_byte_order_mark();
    match (markup, paths::extension(path).unwrap_or_default()) {
        (Some(Markup::Markdown), _) => scanner.markdown_file(MarkdownFlavour::of(path), shows_comments),
        (Some(Markup::Rst), _) => scanner.rst(all),
        (None, "html" | "htm") => scanner.hide_html_samples(all, shows_comments),
        (None, "adoc" | "asciidoc") => scanner.hide_asciidoc_listings(),
        (None, "ipynb") => {
            scanner.hide(all, bytes_regex!(r#"(?s)"cell_type": *"code".*?(?:"cell_type": *"markdown"|\z)"#))
        }
        // The samples in a docstring or a documentation comment.
        (None, _) if scanner.holds(&all, "://") => scanner.hide(all, bytes_regex!(r"(?m)^[ \t]*>>> .*|(?s:```.*?```)")),
        (None, _) => {}
    }
    scanner
}

struct Scanner<'a> {
    text: &'a str,
    /// The text, with spaces in place of what holds no link.
    prose: Vec<u8>,
    links: Vec<ScannedLink>,
    /// The spans of the links found so far, including their text. A URL inside such a span is not a second link.
    taken: Vec<Range<usize>>,
    /// What `prose` has spaces for.
    blanked: Vec<Range<usize>>,
    /// What else the running text overwrites, and with which byte.
    masked: Vec<(Range<usize>, u8)>,
    html_blocks: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Self {
        let prose = text.as_bytes().to_vec();
        let (links, taken, blanked, masked, html_blocks) = Default::default();
        Self { text, prose, links, taken, blanked, masked, html_blocks }
    }

    fn after_byte_order_mark(&self) -> Range<usize> {
        self.text.len() - self.text.trim_start_matches('\u{feff}').len()..self.text.len()
    }

    /// Most files lack most constructs, and this search is far cheaper than compiling and running their patterns.
    fn holds(&self, range: &Range<usize>, needle: &str) -> bool {
        memchr::memmem::find(self.prose.get(range.clone()).unwrap_or_default(), needle.as_bytes()).is_some()
    }

    fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    fn add(&mut self, span: Range<usize>, url: String, syntax: Syntax) {
        self.taken.push(span.clone());
        self.links.push(ScannedLink { span, url, syntax });
    }

    fn blank(&mut self, range: Range<usize>) {
        fill(&mut self.prose, range.clone(), b' ');
        self.blanked.push(range);
    }

    /// For each match in the prose, the last group that took part, or else the whole match.
    fn find(&self, range: Range<usize>, pattern: &Regex) -> Vec<Range<usize>> {
        let prose = self.prose.get(range.clone()).unwrap_or_default();
        let in_file = |found: regex::bytes::Match<'_>| range.start + found.start()..range.start + found.end();
        if pattern.captures_len() == 1 {
            return pattern.find_iter(prose).map(in_file).collect();
        }
        pattern.captures_iter(prose).filter_map(|found| found.iter().flatten().last()).map(in_file).collect()
    }

    fn hide(&mut self, range: Range<usize>, samples: &Regex) {
        self.find(range, samples).into_iter().for_each(|sample| self.blank(sample));
    }

    fn finish(mut self) -> Vec<ScannedLink> {
        let prose = &self.prose;
        // A sample in HTML may enclose what Markdown took for a link. The backticks of a link in reST are no sample,
        // and neither are those around a page's name in a Markdown link, for which the bracket in front decides.
        self.links.retain(|link| {
            let is_quoted_page = link.syntax == Syntax::Markdown && is_page_in_backticks(&link.url);
            let start = link.span.start.saturating_sub(usize::from(is_quoted_page));
            link.syntax == Syntax::Rst || prose.get(start).is_some_and(|byte| *byte != b' ')
        });
        std::mem::take(&mut self.taken).into_iter().for_each(|range| self.blank(range));
        if self.holds(&(0..self.text.len()), "://") {
            self.bare_urls();
        }
        self.links.retain(|link| link.url.len() <= MAX_URL_LENGTH && !is_template(&link.url));
        // Of two links that start at one place, the one that was found first stays.
        self.links.sort_by_key(|link| link.span.start);
        self.links.dedup_by_key(|link| link.span.start);
        self.links
    }

    fn bare_urls(&mut self) {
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
    }
}

/// Backticks in an address become a part of that address. Only rustdoc takes them off, from the name of an item.
fn is_page_in_backticks(url: &str) -> bool {
    url.starts_with('`') && regex!(r"^`[\w./-]+\.(?:mdx?|rst|html)(?:#[\w-]+)?`$").is_match(url)
}

/// Whether an address has a part that a program or the reader fills in, such as `{page}`, `/:path` or `/XXXX`.
pub(crate) fn is_template(url: &str) -> bool {
    let leaves_out_a_part = url.contains("...") && !regex!(r"/compare/[\w./-]*\w\.\.\.\w").is_match(url);
    // A backslash is an escape, unless it parts a path in the style of Windows.
    let has_escape = url.contains('\\') && !regex!(r"^[\w./-]+(?:\\[\w./-]+)+\.[a-z]{2,5}$").is_match(url);
    leaves_out_a_part
        || has_escape
        || regex!(r"[{}$<*|…]|>.|%[sd(](?:[^0-9A-Fa-f]|$)|%s|@\w+@|/:[a-z]\w*(?:/|$)|/X{3,}\b").is_match(url)
}

/// Whether a directive of reST or MyST holds code or a program's output.
fn holds_code(directive: &str) -> bool {
    let names = regex!(
        r"(?x) code | literal | test | output | console | prompt | python | jupyter | plot | graph | mermaid | math | uml
        | example | run | exec | sample | session | shell | bash | terminal | http | raw | highlight | demo"
    );
    names.is_match(directive)
}
