//! The links in Markdown.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::{MASK, Scanner, Syntax, bytes_regex, holds_code, is_list_of_definitions, label_key};
use crate::analysis::language::flavour::{CommonMark, MarkdownFlavour};
use crate::analysis::language::front_matter::after_front_matter;
use crate::analysis::text::regex;

/// How deeply directives inside directives are read.
const MAX_DEPTH: usize = 6;

impl<'a> Scanner<'a> {
    pub(super) fn markdown_file(&mut self, flavour: MarkdownFlavour, shows_comments: bool) {
        let all = self.after_byte_order_mark();
        let body = self.text.len() - after_front_matter(self.text).len();
        self.blank(all.start..body);
        self.markdown(body..all.end, flavour, 0);
        self.html(all.clone(), shows_comments);
        self.directive_addresses(all);
    }

    fn markdown(&mut self, range: Range<usize>, flavour: MarkdownFlavour, depth: usize) {
        let text = self.with_admonitions_as_lists(&range);
        let source = CommonMark::of(&text, flavour);
        for line in &source.sample_lines {
            self.blank(range.start + line.start..range.start + line.end);
        }
        let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_MATH | Options::ENABLE_TABLES;
        let in_file =
            |part: &Range<usize>| range.start + source.original(part.start)..range.start + source.original(part.end);
        let mut events = Parser::new_ext(&source.text, options).into_offset_iter();
        // The start of each definition that a link uses.
        let mut used = HashSet::new();
        while let Some((event, part)) = events.next() {
            let part = in_file(&part);
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.fenced(part, &info, depth),
                Event::Start(Tag::CodeBlock(_)) => self.blank(part),
                Event::Code(_) => self.code_span(part),
                Event::InlineMath(_) | Event::DisplayMath(_) => {
                    self.masked.push((part.clone(), MASK));
                    self.blank(part);
                }
                Event::InlineHtml(_) => self.masked.push((part, MASK)),
                Event::Start(Tag::HtmlBlock) => {
                    self.masked.push((part.clone(), b' '));
                    self.html_blocks.push(part);
                }
                Event::Start(Tag::Link { .. }) if flavour == MarkdownFlavour::Mdx && self.may_be_index(&part) => {
                    self.masked.push((part, MASK));
                }
                Event::Start(
                    Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
                ) => {
                    self.masked.push((part.clone(), MASK));
                    if link_type == LinkType::Inline {
                        self.inline_link(part, &dest_url);
                    } else if let Some(definition) = events.reference_definitions().get(&id)
                        && used.insert(definition.span.start)
                    {
                        self.definition(in_file(&definition.span), &dest_url);
                    }
                }
                _ => {}
            }
        }
        let mut unused = Vec::new();
        for (label, definition) in events.reference_definitions().iter() {
            self.masked.push((in_file(&definition.span), b' '));
            if !used.contains(&definition.span.start) {
                unused.push((label, in_file(&definition.span)));
            }
        }
        self.hide_unused_definitions(unused);
        // The all-contributors bot writes links such as `#code-alice`, which only carry a tooltip.
        if self.holds(&range, "ALL-CONTRIBUTORS-LIST:START") {
            let list = bytes_regex!(r"(?s)ALL-CONTRIBUTORS-LIST:START.*?(?:ALL-CONTRIBUTORS-LIST:END|\z)");
            self.hide(range.clone(), list);
        }
        if self.holds(&range, ":::{") {
            self.hide(range, bytes_regex!(r"(?ms)^ *:{3,}\{(?:code|literal)[\w-]*\}.*?(?:^ *:{3,}\s*$|\z)"));
        }
    }

    /// The samples and comments in the HTML must already be blanked.
    pub(super) fn markdown_links_in_html(&self) -> Vec<Range<usize>> {
        // The first branches pass over quoted text, the attributes of a tag, and an index in code.
        let link = bytes_regex!(r"`[^`\n]*`|<[^<>]*>|\w\[|!?\[[^\[\]\n]+\]\([^\s()]*[./#][^\s()]+\)");
        let blocks = self.html_blocks.iter().filter(|block| self.holds(block, "]("));
        let found = blocks.flat_map(|block| self.find(block.clone(), link));
        found.filter(|span| self.slice(span.clone()).ends_with(')')).collect()
    }

    fn code_span(&mut self, span: Range<usize>) {
        self.masked.push((span.clone(), b'`'));
        self.masked.push((span.start + 1..span.end - 1, MASK));
        self.blank(span);
    }

    fn definition(&mut self, whole: Range<usize>, url: &str) {
        let Some(colon) = self.slice(whole.clone()).find("]:") else { return };
        if let Some(span) = self.address_in(whole.start + colon + "]:".len()..whole.end)
            && !url.is_empty()
        {
            self.add(span, url.to_owned(), Syntax::Markdown);
        }
    }

    /// Nobody can click on a definition that no link uses. A use may also stand where this parser sees none, as in HTML.
    fn hide_unused_definitions(&mut self, unused: Vec<(&str, Range<usize>)>) {
        if unused.is_empty() || is_list_of_definitions(self.text) {
            return;
        }
        let mut counts = HashMap::new();
        for in_brackets in regex!(r"\[[^\[\]]+\]").find_iter(self.text) {
            *counts.entry(label_key(in_brackets.as_str().trim_matches(['[', ']']))).or_insert(0) += 1;
        }
        for (label, definition) in unused {
            if counts.get(&label_key(label)).is_none_or(|&count| count < 2) {
                self.blank(definition);
            }
        }
    }

    /// The address at the start of a range, without its angle brackets or the title after it.
    fn address_in(&self, range: Range<usize>) -> Option<Range<usize>> {
        let rest = self.slice(range.clone()).trim_start();
        let start = range.end - rest.len();
        if let Some((address, _)) = rest.strip_prefix('<').and_then(|inside| inside.split_once('>')) {
            return (!address.is_empty()).then(|| start + 1..start + 1 + address.len());
        }
        rest.split_whitespace().next().map(|address| start..start + address.len())
    }

    /// MyST writes a directive as a fence: "```{note}".
    fn fenced(&mut self, block: Range<usize>, info: &str, depth: usize) {
        let text = self.slice(block.clone());
        if info.starts_with("{button-link}") {
            self.button_address(block.start..block.start + text.find('\n').unwrap_or(text.len()));
        }
        let (first, last) = (text.find('\n').unwrap_or(0), text.trim_end().rfind('\n').unwrap_or(0));
        if first >= last || depth >= MAX_DEPTH {
            return self.blank(block);
        }
        let body = block.start + first + 1..block.start + last;
        match info.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some(("eval-rst", _)) => {
                self.rst(body.clone());
                self.masked.push((body.clone(), b' '));
            }
            Some(("raw", format)) if format.trim() == "html" => self.masked.push((body.clone(), b' ')),
            Some((name, _)) if is_prose_directive(name) => {
                self.markdown(body.clone(), MarkdownFlavour::CommonMark, depth + 1)
            }
            _ => return self.blank(block),
        }
        self.blank(block.start..body.start);
        self.blank(body.end..block.end);
    }

    fn inline_link(&mut self, whole: Range<usize>, url: &str) {
        // The text may hold a picture, and an author may have pasted a whole link as the address.
        let written = self.slice(whole.clone());
        let Some((end, _)) = written.rmatch_indices("](").nth(url.matches("](").count()) else { return };
        let (text, rest) = (&written[..end], &written[end + "](".len()..]);
        if url.is_empty() {
            // An empty address is intended in a badge, in an anchor such as `[](){#id}`, and in code such as
            // `handlers[0]()`.
            let is_meant = text.len() <= 1
                || text.contains("![")
                || text.contains("<img")
                || self.slice(whole.end..self.text.len()).starts_with('{')
                || self.may_be_index(&whole);
            if !is_meant {
                self.add(whole, String::new(), Syntax::Markdown);
            }
            return;
        }
        if let Some(span) = self.address_in(whole.end - rest.len()..whole.end - 1) {
            self.add(span, url.to_owned(), Syntax::Markdown);
            self.taken.push(whole);
        }
    }

    /// Whether brackets follow a name at once, as they do in code: `handlers[0](event)`.
    fn may_be_index(&self, link: &Range<usize>) -> bool {
        self.slice(0..link.start).ends_with(|last: char| last.is_ascii_alphanumeric() || ")]".contains(last))
    }

    /// CommonMark takes what is indented below `!!! note` or `=== "Tab"` for code, but not what is below a list's dash.
    fn with_admonitions_as_lists(&self, range: &Range<usize>) -> Cow<'a, str> {
        let text = self.slice(range.clone());
        if !["!!! ", "???", "=== ", "===+", "===!"].iter().any(|opening| self.holds(range, opening)) {
            return text.into();
        }
        regex!(r"(?m)^( *)(?:!!! |\?\?\?[ +]|===[ +!]) ?[!-~]").replace_all(text, as_list_item)
    }
}

/// Rewrites an admonition's opening as a list item of the same length, so that offsets stay valid.
fn as_list_item(found: &regex::Captures<'_>) -> String {
    let (whole, [indent]) = found.extract();
    format!("{indent}-   {}", "x".repeat(whole.len() - indent.len() - 4))
}

/// Other dialects name a sample's language in braces, as in "```{r}", so only well-known directives are read.
fn is_prose_directive(name: &str) -> bool {
    let names = regex!(
        r"(?x) note | warning | tip | hint | important | caution | attention | danger | admonition | seealso
        | ^tab | grid | card | dropdown | topic | sidebar | margin | version | deprecated | table | figure"
    );
    names.is_match(name) && !holds_code(name)
}
