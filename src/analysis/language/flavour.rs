//! Rewrites the other dialects of Markdown, line by line, so that a CommonMark parser finds their headings and links.

use std::borrow::Cow;
use std::ops::Range;

use super::offsets::offset_in;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkdownFlavour {
    CommonMark,
    /// A heading needs no space after its `#`, and may stand in an admonition, in a tab or right below a tag.
    PythonMarkdown,
    /// Indentation makes no code sample, and the text between tags is Markdown.
    Mdx,
}

impl MarkdownFlavour {
    /// The flavour that a file's name shows.
    pub(crate) fn of(path: &str) -> Self {
        if path.ends_with(".mdx") { Self::Mdx } else { Self::CommonMark }
    }
}

/// Stands before a tag that starts a line, where CommonMark would take the following lines for HTML too.
pub(super) const FILLER: char = '\u{1}';

/// The indentation of the text in an admonition or a tab.
const INDENT: usize = 4;

pub(super) struct CommonMark<'a> {
    pub(super) text: Cow<'a, str>,
    original: &'a str,
    /// The bytes of each line, here and in the original. This is empty if nothing was rewritten.
    lines: Vec<(Range<usize>, Range<usize>)>,
    /// The lines of the original that belong to fenced samples, and are empty here.
    pub(super) sample_lines: Vec<Range<usize>>,
}

impl<'a> CommonMark<'a> {
    pub(super) fn of(original: &'a str, dialect: MarkdownFlavour) -> Self {
        let (mut lines, mut sample_lines) = (Vec::new(), Vec::new());
        if dialect == MarkdownFlavour::CommonMark {
            return Self { text: original.into(), original, lines, sample_lines };
        }
        let mut text = String::with_capacity(original.len());
        let mut blocks = OpenBlocks::default();
        for line in original.split_inclusive('\n') {
            let (start, old_start) = (text.len(), offset_in(original, line));
            let old = old_start..old_start + line.len();
            let was_in_sample = blocks.fence.is_some();
            blocks.rewrite(line, dialect, &mut text);
            if was_in_sample || blocks.fence.is_some() {
                sample_lines.push(old.clone());
            }
            lines.push((start..text.len(), old));
        }
        Self { text: text.into(), original, lines, sample_lines }
    }

    /// The same place in the original. Only the front of a line is rewritten, so a place counts from the line's end.
    pub(super) fn original(&self, offset: usize) -> usize {
        let position = self.lines.partition_point(|(line, _)| line.start <= offset).checked_sub(1);
        let Some((line, old)) = position.and_then(|position| self.lines.get(position)) else { return offset };
        let from_end = old.end.saturating_sub(line.end.saturating_sub(offset));
        self.original.floor_char_boundary(from_end.max(old.start))
    }
}

/// The blocks that are open at a line.
#[derive(Default)]
struct OpenBlocks<'a> {
    /// The indentation of the first line of each admonition and tab.
    admonitions: Vec<usize>,
    fence: Option<&'a str>,
    /// What ends the comment or the raw element that is open.
    raw_until: Option<&'static str>,
}

impl<'a> OpenBlocks<'a> {
    fn rewrite(&mut self, line: &'a str, dialect: MarkdownFlavour, text: &mut String) {
        let content = line.trim_start_matches([' ', '\t']);
        if self.hides(content, dialect, text) || content.trim().is_empty() {
            text.push('\n');
            return;
        }
        let mut indent = 0;
        if dialect == MarkdownFlavour::PythonMarkdown {
            let margin = line.bytes().take(line.len() - content.len());
            let written: usize = margin.map(|byte| if byte == b'\t' { INDENT } else { 1 }).sum();
            while self.admonitions.pop_if(|outer| written < *outer + INDENT).is_some() {}
            indent = written.saturating_sub(INDENT * self.admonitions.len());
            if opens_admonition(content) {
                self.admonitions.push(written);
                text.push('\n');
                return;
            }
        }
        text.extend(std::iter::repeat_n(' ', indent));
        let title = content.trim_start_matches('#');
        if dialect == MarkdownFlavour::PythonMarkdown && indent == 0 && title.len() < content.len() {
            text.extend([content.strip_suffix(title).unwrap_or_default(), " ", title]);
            return;
        }
        if content.starts_with('<') && !content.starts_with("<!--") {
            text.push(FILLER);
        }
        text.push_str(content);
    }

    /// Whether the line belongs to a fenced sample, a comment of MDX or an element whose text is no Markdown.
    fn hides(&mut self, content: &'a str, dialect: MarkdownFlavour, text: &mut String) -> bool {
        if let Some(opening) = self.fence {
            if fence_of(content).is_some_and(|fence| fence.starts_with(opening) && fence == content.trim_end()) {
                self.fence = None;
            }
            return true;
        }
        if let Some(end) = self.raw_until {
            if content.contains(end) {
                self.raw_until = None;
            }
            return true;
        }
        // A fence may follow the mark of a list's item.
        let in_item = content.trim_start_matches(|sign: char| sign.is_ascii_digit() || "-*+.) ".contains(sign));
        self.fence = fence_of(in_item);
        if self.fence.is_some() {
            return true;
        }
        let raw = [("<pre", "</pre>"), ("<script", "</script>"), ("<style", "</style>"), ("<!--", "-->")];
        let comment = (dialect == MarkdownFlavour::Mdx).then_some(("{/*", "*/"));
        let is_opened = |(start, end): &(&str, &str)| {
            let Some(rest) = content.strip_prefix(start) else { return false };
            let is_other_tag = start.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
            !is_other_tag && !rest.contains(end)
        };
        let Some((start, end)) = raw.into_iter().chain(comment).find(is_opened) else {
            return comment.is_some() && content.starts_with("{/*") && content.trim_end().ends_with("*/}");
        };
        self.raw_until = Some(end);
        // The element itself may have an id.
        if start.ends_with(char::is_alphabetic) {
            text.extend([content.trim_end(), end]);
        }
        true
    }
}

/// The backticks or tildes that open or close a sample.
fn fence_of(content: &str) -> Option<&str> {
    let sign = content.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = content.trim_start_matches(sign);
    if sign == '`' && info.contains('`') {
        return None;
    }
    content.strip_suffix(info).filter(|fence| fence.len() >= 3)
}

/// `!!! note`, `???+ tip`, `=== "Linux"`
fn opens_admonition(content: &str) -> bool {
    content.starts_with("!!!") || content.starts_with("???") || content.starts_with("===") && content.contains('"')
}
