//! The relative links in notebooks and in AsciiDoc, where no generator reads those files in its own way.

use super::{ScannedLink, Scanner, Syntax, bytes_regex};
use crate::analysis::language::notebook;

/// Only the Markdown cells are read.
pub(crate) fn links_in_notebook(text: &str) -> Vec<ScannedLink> {
    let cells = notebook::unwrapped(text);
    let mut scanner = Scanner::new(&cells);
    // The lines keep the indentation of the JSON around them, which a Markdown parser would take for code.
    let all = 0..cells.len();
    scanner.hide(all.clone(), bytes_regex!(r"(?s)```.*?```|<!--.*?-->|`[^`\n]+`|\$[^$\n]+\$"));
    for span in scanner.find(all, bytes_regex!(r"\]\(([^\s()\\]+)\)")) {
        scanner.add(span.clone(), scanner.slice(span).to_owned(), Syntax::Markdown);
    }
    scanner.finish()
}

pub(crate) fn links_in_asciidoc(text: &str) -> Vec<ScannedLink> {
    let mut scanner = Scanner::new(text);
    let all = 0..text.len();
    scanner.hide_asciidoc_listings();
    // Comments, indented samples, quoted text, and text that only some readers get.
    scanner.hide(all.clone(), bytes_regex!(r"(?msR)^/{4}$.*?^/{4}$|^ifn?def::[^\[\n]*\[\].*?^endif::|```.*?```"));
    scanner.hide(all.clone(), bytes_regex!(r"(?m)^(?://|ifn?def::|[ \t]+[^\s*.-]).*|`[^`\n]+`"));
    // An `xref` without an extension names an id.
    let links = bytes_regex!(r"(?m)(?:^|[\s(*_])(?:link:([^\s\[+$#][^\s\[]*)|xref:([^\s\[:]+\.adoc(?:#[\w-]+)?))\[");
    let mut spans = scanner.find(all.clone(), links);
    if !text.contains(":imagesdir:") {
        spans.extend(scanner.find(all, bytes_regex!(r"(?m)(?:^|\s)image::?([^\s\[:][^\s\[]*)\[")));
    }
    for span in spans {
        scanner.add(span.clone(), scanner.slice(span).to_owned(), Syntax::Html);
    }
    scanner.finish()
}

impl Scanner<'_> {
    pub(super) fn hide_asciidoc_listings(&mut self) {
        self.hide(self.after_byte_order_mark(), bytes_regex!(r"(?msR)^(?:-{4}|\.{4})$.*?(?:^(?:-{4}|\.{4})$|\z)"));
    }
}
