//! Markup in Markdown that a typo, or a habit from reST, keeps from being a link.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::dialects::Dialects;
use super::fault::Fault;
use super::link_parts::{is_address, written};
use super::markdown_roles::{misshapen_roles, roles_with_code_in_title, rst_markup};
use crate::analysis::language::written::{Markup, is_template};
use crate::analysis::repo::{Revision, SourceFile};
use crate::analysis::text::{group, paths, regex};

/// The faults in one file, before it is known which tool reads the file.
#[derive(Default)]
pub(super) struct MarkdownFaults {
    in_any_dialect: Vec<Fault>,
    addresses_with_spaces: Vec<Fault>,
    rst_markup: Vec<Fault>,
}

impl MarkdownFaults {
    /// `running` is the file's running text, in which the links that work are masked.
    pub(super) fn find(source: &SourceFile<'_>, running: &str) -> Self {
        let mut found = Self::default();
        if running.contains(['[', ']', '】']) {
            found.in_any_dialect.extend(misshapen_links(source, running));
            found.addresses_with_spaces = addresses_with_spaces(source, running);
        }
        if running.contains('`') {
            found.in_any_dialect.extend(misshapen_roles(source, running));
            found.in_any_dialect.extend(roles_with_code_in_title(source, running));
            found.in_any_dialect.extend(links_ending_in_code(source, running));
            found.rst_markup = rst_markup(source, running);
        }
        found
    }

    /// Leaves out what a tool that reads the file at `path` accepts.
    pub(super) fn in_dialects<V: Revision>(self, path: &str, dialects: &Dialects<'_, V>) -> Vec<Fault> {
        let mut faults = self.in_any_dialect;
        if !self.addresses_with_spaces.is_empty() && !dialects.any_has(path, |dialect| dialect.is_lenient) {
            faults.extend(self.addresses_with_spaces);
        }
        if !self.rst_markup.is_empty() && !dialects.any_has(path, |dialect| dialect.reads_rst_in_markdown) {
            faults.extend(self.rst_markup);
        }
        faults
    }
}

fn misshapen_links(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let shapes = [
        (
            regex!(r"\[(?<text>[^\[\]\n]+)\](?:[ \t]+|[ \t]*\r?\n[ \t]*)\((?<url>[^\s()]+)\)"),
            "a space or a line break stands between `]` and `(`",
        ),
        (regex!(r"\[(?<text>[^\[\]\n]+)\][)\].,:\\]\((?<url>[^\s()]+)\)"), "a sign stands between `]` and `(`"),
        (regex!(r"\[(?<text>[^\[\]\n]+)\](?<url>[\w.#][^\s()]+)\)"), "its opening `(` is missing"),
        (regex!(r"\[(?<text>[^\[\]\n]+)\]\(\((?<url>[^\s()]+)\)"), "its opening `(` is doubled"),
        (regex!(r"\[(?<text>[^\[\]\n]+)\]\[(?<url>[^\s()\[\]]+)\)"), "its address opens with `[` instead of `(`"),
        (regex!(r"\((?<text>[^()\n]+)\)\[(?<url>[^\s\[\]]+)\]"), "its round and square brackets are swapped"),
        (
            regex!(r"\[(?<text>[^\[\]\n]+)\]\{(?<url>[^\s{}#][^\s{}]*)\}"),
            "the address stands in braces instead of round brackets",
        ),
        (
            regex!(r"[\[【](?<text>[^\[\]【】\n]+)(?:\]（|】[(（])(?<url>[^\s()（）]+)[)）]"),
            "it has full-width brackets",
        ),
        (regex!(r"\[(?<text>[^\[\]\n]+)\]\((?<url>[^\s()\[\]]*[\w/])[\]}）]?"), "its closing bracket is missing"),
    ];
    let mut faults = Vec::new();
    for (position, (shape, problem)) in shapes.iter().enumerate() {
        for found in shape.captures_iter(running) {
            let (span, text, url) = (found.get_match().range(), written(source, &found, "text"), group(&found, "url"));
            let (before, after) = (source.slice(0..span.start), running.get(span.end..).unwrap_or_default());
            // A check box, a citation's number, a footnote, an index, and brackets that are escaped.
            let is_no_text = regex!(r"^(?:.|[0-9, -]+|\^.*|.*\\)$").is_match(text);
            let continues_code = before.ends_with(|last: char| last.is_ascii_alphanumeric() || "\\])".contains(last));
            let is_closed_later = position == shapes.len() - 1 && closes_bracket(after);
            if is_address(url) && !is_no_text && !continues_code && !is_closed_later && !after.starts_with(['(', '[']) {
                faults.push(Fault::in_markup(span, problem, Some(format!("[{text}]({url})"))));
            }
        }
    }
    faults.extend(links_spread_by_translation(running));
    faults.extend(unopened_links(source, running));
    faults.extend(links_with_unclosed_text(source, running));
    faults
}

/// `[the guide] (../setup / #wiring)`. A translation program puts such spaces around each sign, and may have translated
/// the address too, so there is no fix.
fn links_spread_by_translation(running: &str) -> Vec<Fault> {
    let links = regex!(
        r"(?x) \[ [^\[\]\n]{2,} \] \ + \( (?: https?:\ ?// | \.{0,2}/ ) [^\s()]* (?: (?: \ [/\#]\ ? | [/\#]\ ) [^\s()]* )+ \)"
    );
    let spread = links.find_iter(running).filter(|found| found.as_str().matches('/').count() > 1);
    spread.map(|found| Fault::in_markup(found.range(), "spaces stand before and inside its address", None)).collect()
}

/// Whether the rest of the paragraph closes a round bracket that it does not open.
fn closes_bracket(after: &str) -> bool {
    let paragraph =
        after.lines().take(3).enumerate().take_while(|(number, line)| *number == 0 || !line.trim().is_empty());
    paragraph.flat_map(|(_, line)| line.chars()).find(|sign| matches!(sign, '(' | ')')) == Some(')')
}

/// `the guide](guide.md)`. Only the author knows where its text starts, so there is no fix.
fn unopened_links(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    /// No link's text is longer.
    const MAX_LINES: usize = 8;
    let ends = regex!(r"[^\s\\\]](?<end>\]\((?<url>[^\s()]+)\))").captures_iter(running);
    let unopened = ends.filter(|found| is_address(group(found, "url"))).filter_map(|found| {
        let span = found.name("end")?.range();
        let before = source.slice(source.text().floor_char_boundary(span.start.saturating_sub(2000))..span.start);
        let lines = before.rsplit('\n').take(MAX_LINES).take_while(|line| !line.trim().is_empty());
        let depth: isize =
            lines.flat_map(str::bytes).map(|byte| isize::from(byte == b'[') - isize::from(byte == b']')).sum();
        (depth == 0).then(|| Fault::in_markup(span, "its opening `[` is missing", None))
    });
    unopened.collect()
}

/// `[the guide(guide.md)`, where no later bracket in the paragraph closes the text.
fn links_with_unclosed_text(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let links =
        regex!(r"(?:^|[\s(])(?<whole>\[(?<text>[^\[\]\n]*[^\s\[\]])\((?<url>[^\s()]+)\))").captures_iter(running);
    let faults = links.filter_map(|found| {
        let (span, url) = (found.name("whole")?.range(), group(&found, "url"));
        let rest = running.get(span.end..source.paragraph_end(span.end))?;
        let is_closed_later = rest.bytes().take(2000).find(|byte| matches!(byte, b'[' | b']')) == Some(b']');
        let fix = format!("[{}]({url})", written(source, &found, "text"));
        (is_address(url) && !is_closed_later).then(|| Fault::in_markup(span, "its closing `]` is missing", Some(fix)))
    });
    faults.collect()
}

/// ``[`fire](kiln.md)` ``. The code span takes in the end of the link, and the first bracket is never closed.
fn links_ending_in_code(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let openings = regex!(r"(?:^|[\s(])(?<whole>\[`\x01+`)(?<rest>[^\[\]\n]*\])?").captures_iter(running);
    let faults = openings.filter(|found| found.name("rest").is_none()).filter_map(|found| {
        let span = found.name("whole")?.range();
        let link = regex!(r"^\[`(?<text>[^`\[\]]+)\]\((?<url>[^\s()`]+)\)`$").captures(source.slice(span.clone()))?;
        let (text, url) = (group(&link, "text"), group(&link, "url"));
        let problem = "its closing backquote stands after the address instead of before `]`";
        is_address(url).then(|| Fault::in_markup(span, problem, Some(format!("[`{text}`]({url})"))))
    });
    faults.collect()
}

/// Links that work are masked, so here the round brackets hold more than an address and its title.
fn addresses_with_spaces(source: &SourceFile<'_>, running: &str) -> Vec<Fault> {
    let links =
        regex!(r"\[(?<text>(?:[^\[\]\n]|\n[ \t]*[^\s\[\]])*)\]\((?<url>[^\s()]+\s(?:[^()\n]|\n[ \t]*[^\s()])*)\)");
    let headings = OnceCell::new();
    let faults = links.captures_iter(running).filter_map(|found| {
        let (span, text, url) = (found.get_match().range(), written(source, &found, "text"), group(&found, "url"));
        let continues_code =
            source.slice(0..span.start).ends_with(|last: char| last.is_ascii_alphanumeric() || last == '\\');
        // Some renderers take a picture's size, as in `=200x100`.
        if continues_code || is_template(url) || url.contains(" =") {
            return None;
        }
        let is_heading = || headings.get_or_init(|| heading_texts(source)).contains(url);
        let as_heading = || is_heading().then_some(("it has a heading's text in place of an address", None));
        let (problem, meant) = slip_in_address(text, url).or_else(as_heading)?;
        Some(Fault::in_markup(span, problem, meant))
    });
    faults.collect()
}

fn heading_texts<'s>(source: &'s SourceFile<'_>) -> HashSet<&'s str> {
    let headings = source.text().lines().filter(|line| line.starts_with('#'));
    headings.map(|line| line.trim_start_matches('#').trim()).collect()
}

/// What is wrong with an address that holds white space, and the link that is meant. `None` for prose in brackets.
fn slip_in_address(text: &str, url: &str) -> Option<(&'static str, Option<String>)> {
    let parts: Vec<_> = url.split_whitespace().collect();
    let (first, joined, escaped) = (*parts.first()?, parts.concat(), parts.join("%20"));
    let is_cut_off = first.ends_with(['.', '-', '#']) || !is_address(first);
    if url.contains('\n') && parts.len() == 2 && is_cut_off && is_address(&joined) {
        return Some(("a line break stands inside its address", Some(format!("[{text}]({joined})"))));
    }
    if is_address(&escaped) || is_address(first) || regex!(r"^#+ ?\pL").is_match(url) {
        // In a heading's id, a space would be a dash. After a whole address, the words are more likely a title.
        let is_file_name = paths::extension(&escaped).is_some() && paths::extension(first).is_none();
        let fix = (is_file_name && !url.contains(['#', ':', '\n'])).then(|| format!("[{text}]({escaped})"));
        return Some(("its address holds a space", fix));
    }
    // Words in brackets after a file's name may be a remark, unless they spell out that name.
    let spells_out_name = Markup::of(text).is_some() && parts.iter().all(|word| text.contains(&word.to_lowercase()));
    let is_swapped = is_address(text) && (text.contains('/') || spells_out_name);
    is_swapped.then(|| ("its text and its address are swapped", Some(format!("[{url}]({text})"))))
}

/// Markdown has no effect in a block of HTML, and such a block goes on until the next blank line.
pub(super) fn links_in_html(source: &SourceFile<'_>) -> Vec<Fault> {
    // Some renderers do read the Markdown in an element that has this attribute.
    if regex!(r"<\w[^<>]*\smarkdown\b").is_match(source.text()) {
        return Vec::new();
    }
    let problem = "it stands in a block of HTML. Put a blank line between the tags and the Markdown";
    let spans = source.markup().into_iter().flat_map(|markup| &markup.links_in_html);
    spans.map(|span| Fault::in_markup(span.clone(), problem, None)).collect()
}
