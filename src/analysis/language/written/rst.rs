//! The links in reStructuredText.

use std::ops::Range;

use super::{Scanner, bytes_regex, holds_code};
use crate::analysis::language::offsets::indentation;
use crate::analysis::language::written::Syntax;
use crate::analysis::text::{group, regex};

impl Scanner<'_> {
    pub(super) fn rst(&mut self, range: Range<usize>) {
        self.rst_blocks(range.clone());
        self.rst_inline(range);
    }

    /// Reads what `rst_blocks` has left.
    pub(super) fn rst_inline(&mut self, range: Range<usize>) {
        self.directive_addresses(range.clone());
        // A literal, a role, or a link: "`text <url>`_". None crosses a blank line.
        let inline = bytes_regex!(r"``(?:[^\n]|\n[ \t]*\S)+?``|`[^\s`](?:[^`\n]|\n[ \t]*[^\s`])*`_{0,2}");
        for quoted in self.find(range.clone(), inline) {
            let address = bytes_regex!(r"(?:\A`|\s)<([^<>]+)>`__?\z");
            let is_link = self.slice(quoted.clone()).ends_with('_');
            let url = if is_link { self.find(quoted.clone(), address).pop() } else { None };
            match url {
                Some(span) => {
                    self.rst_link(span, Syntax::Rst);
                    self.taken.push(quoted);
                }
                None => self.blank(quoted),
            }
        }
        // A long URL may go on in the next line, which is indented.
        let wrapped = bytes_regex!(r"(?mR)^\.\. +_[^\n]*?:\s+(https?://\S+(?:\r?\n[ \t]+\S+$)+)");
        for span in self.find(range.clone(), wrapped) {
            self.rst_link(span, Syntax::Rst);
        }
        // `.. _name: url`, `.. __: url`, `__ url`, `:target: url`
        let target = bytes_regex!(r"(?mR)^[ \t]*(?:\.\. +_[^\n]*?:|__|:target:)[ \t]+(\S+)[ \t]*$");
        let image = bytes_regex!(r"(?mR)^[ \t]*\.\. +(?:\|[^|\n]+\| +)?(?:image|figure)::[ \t]+(\S+)[ \t]*$");
        for (pattern, syntax) in [(target, Syntax::Rst), (image, Syntax::RstImage)] {
            self.find(range.clone(), pattern).into_iter().for_each(|span| self.rst_link(span, syntax));
        }
    }

    /// An address that ends in an underscore names another target, which docutils checks. Line breaks in a URL are
    /// ignored.
    fn rst_link(&mut self, span: Range<usize>, syntax: Syntax) {
        let url: String = self.slice(span.clone()).split_whitespace().collect();
        let is_mail = url.contains('@') && !url.contains('/');
        if !url.is_empty() && !url.ends_with('_') && !is_mail {
            self.add(span, url, syntax);
        }
    }

    /// Blanks comments and samples, and reads raw HTML.
    pub(super) fn rst_blocks(&mut self, range: Range<usize>) {
        let mut lines = self.slice(range.clone()).split_inclusive('\n').peekable();
        let mut end = range.start;
        while let Some(line) = lines.next() {
            let (start, text) = (end, line.trim());
            end += line.len();
            if !text.starts_with("..") && !text.starts_with(">>> ") && !text.ends_with("::") {
                continue;
            }
            let directive = regex!(r"^\.\. +(?:\|[^|]+\| +)?(?<name>[\w:.+-]+?) ?::(?<argument>.*)").captures(text);
            let hidden_from = match &directive {
                Some(found) if holds_code(group(found, "name")) => start,
                Some(_) => continue,
                None if regex!(r"^(?:\.\.(?:$| +[^_\[|\s])|>>> )").is_match(text) => start,
                None if text.ends_with("::") => end,
                None => continue,
            };
            let is_inside = |next: &&str| match text.starts_with(">>> ") {
                true => !next.trim().is_empty(),
                false => next.trim().is_empty() || indentation(next) > indentation(line),
            };
            end += std::iter::from_fn(|| lines.next_if(is_inside)).map(str::len).sum::<usize>();
            match directive {
                Some(found) if group(&found, "name") == "raw" && group(&found, "argument").trim() == "html" => {
                    self.html(start..end, false);
                    self.masked.push((start..end, b' '));
                }
                _ => self.blank(hidden_from..end),
            }
        }
    }
}
