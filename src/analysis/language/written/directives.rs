//! The addresses that directives take, in reST and MyST alike: sphinx-design's cards and buttons.

use std::ops::Range;

use super::{Scanner, Syntax, bytes_regex};
use crate::analysis::text::regex;

impl Scanner<'_> {
    pub(super) fn directive_addresses(&mut self, range: Range<usize>) {
        if self.holds(&range, "button-link") {
            for opening in self.find(range.clone(), bytes_regex!(r"(?m)^[ \t]*(?:\.\. +|:{3,} ?\{)button-link.*")) {
                self.button_address(opening);
            }
        }
        if self.holds(&range, ":link:") {
            for options in self.find(range, bytes_regex!(r"(?m)(?:^[ \t]*:[\w-]+:.*\n?)+")) {
                self.card_address(options);
            }
        }
    }

    /// `opening` is the directive's first line.
    pub(super) fn button_address(&mut self, opening: Range<usize>) {
        for span in self.find(opening, bytes_regex!(r"button-link(?:::|\})[ \t]+(\S+)")) {
            self.add(span.clone(), self.slice(span).to_owned(), Syntax::Rst);
        }
    }

    /// With another `link-type` than `url`, the link is a reference, which the build resolves and reports.
    fn card_address(&mut self, options: Range<usize>) {
        if regex!(r":link-type:[ \t]+(?:ref|doc|any)").is_match(self.slice(options.clone())) {
            return;
        }
        for span in self.find(options, bytes_regex!(r#"(?mR)^[ \t]*:link:[ \t]+["']?([^\s"']+)["']?[ \t]*$"#)) {
            self.add(span.clone(), self.slice(span).to_owned(), Syntax::Rst);
        }
    }
}
