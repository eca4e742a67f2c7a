//! The links in Markdown.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::{Scanner, bytes_regex, holds_code};
use crate::analysis::language::written::Syntax;
use crate::analysis::text::regex;

/// Of directives inside directives.
const DEEPEST: usize = 6;

impl Scanner<'_> {
    pub(super) fn markdown(&mut self, range: Range<usize>, depth: usize) {
        // CommonMark takes what is indented below `!!! note` or `=== "Tab"` for code, but not what is below a list's dash.
        let text = regex!(r"(?m)^( *)(?:!!! |\?\?\?[ +]|===[ +!]) ?[!-~]")
            .replace_all(self.slice(range.clone()), as_list_item);
        let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_MATH | Options::ENABLE_TABLES;
        let in_file = |part: &Range<usize>| range.start + part.start..range.start + part.end;
        let mut events = Parser::new_ext(&text, options).into_offset_iter();
        let mut used = std::collections::HashSet::new();
        while let Some((event, part)) = events.next() {
            let part = in_file(&part);
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => self.fenced(part, &info, depth),
                Event::Start(Tag::CodeBlock(_)) | Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                    self.blank(part)
                }
                Event::Start(
                    Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
                ) => match link_type {
                    LinkType::Inline => self.inline_link(part, &dest_url),
                    LinkType::Autolink | LinkType::Email => {}
                    _ => {
                        let definition = events.reference_definitions().get(&id).map(|found| in_file(&found.span));
                        let unseen = definition.filter(|found| !dest_url.is_empty() && used.insert(found.start));
                        let address = bytes_regex!(r"\]:\s*(?:<([^<>\n]+)>|(\S+))");
                        if let Some(span) = unseen.and_then(|found| self.find(found, address).into_iter().next()) {
                            self.add(span, dest_url.into_string(), Syntax::Markdown);
                        }
                    }
                },
                _ => {}
            }
        }
        // The all-contributors bot writes links such as `#code-alice`, which only carry a tooltip.
        self.hide(range.clone(), bytes_regex!(r"(?s)ALL-CONTRIBUTORS-LIST:START.*?(?:ALL-CONTRIBUTORS-LIST:END|\z)"));
        self.hide(range, bytes_regex!(r"(?ms)^ *:{3,}\{(?:code|literal)[\w-]*\}.*?(?:^ *:{3,}\s*$|\z)"));
    }

    /// MyST writes a directive as a fence: "```{note}".
    fn fenced(&mut self, block: Range<usize>, info: &str, depth: usize) {
        let text = self.slice(block.clone());
        let body = text.find('\n').zip(text.trim_end().rfind('\n')).filter(|(first, last)| first < last);
        let Some((first, last)) = body.filter(|_| depth < DEEPEST) else { return self.blank(block) };
        let body = block.start + first + 1..block.start + last;
        match info.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some(("eval-rst", _)) => self.rst(body.clone()),
            Some(("raw", format)) if format.trim() == "html" => {}
            Some((name, _)) if is_prose_directive(name) => self.markdown(body.clone(), depth + 1),
            _ => return self.blank(block),
        }
        self.blank(block.start..body.start);
        self.blank(body.end..block.end);
    }

    fn inline_link(&mut self, whole: Range<usize>, url: &str) {
        let Some((text, rest)) = self.slice(whole.clone()).rsplit_once("](") else { return };
        if url.is_empty() {
            // A badge that leads nowhere, an anchor such as `[](){#id}` and code such as `handlers[0]()` are meant so.
            let is_meant = text.len() <= 1
                || text.contains("![")
                || text.contains("<img")
                || self.slice(whole.end..self.text.len()).starts_with('{')
                || self
                    .slice(0..whole.start)
                    .ends_with(|last: char| last.is_ascii_alphanumeric() || ")]".contains(last));
            if !is_meant {
                self.add(whole, String::new(), Syntax::Markdown);
            }
            return;
        }
        let address = bytes_regex!(r"\A\s*(?:<([^<>\n]+)>|(\S+))");
        if let Some(span) = self.find(whole.end - rest.len()..whole.end - 1, address).pop() {
            self.add(span, url.to_owned(), Syntax::Markdown);
            self.taken.push(whole);
        }
    }
}

/// Keeps every offset.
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
